//! Windows' job objects. A job holds a process and all its descendants, orphans included.

use std::io;
use std::os::windows::io::{AsRawHandle, FromRawHandle, OwnedHandle};

use tokio::process::{Child, Command};
use windows_sys::Win32::Foundation::{HANDLE, INVALID_HANDLE_VALUE};
use windows_sys::Win32::System::Diagnostics::ToolHelp::{
    CreateToolhelp32Snapshot, TH32CS_SNAPTHREAD, THREADENTRY32, Thread32First, Thread32Next,
};
use windows_sys::Win32::System::JobObjects::{
    AssignProcessToJobObject, CreateJobObjectW, JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE,
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION, JobObjectExtendedLimitInformation,
    SetInformationJobObject,
};
use windows_sys::Win32::System::Threading::{
    CREATE_NEW_PROCESS_GROUP, CREATE_NO_WINDOW, CREATE_SUSPENDED, OpenThread, ResumeThread,
    THREAD_SUSPEND_RESUME,
};

pub(crate) const DETACHED: u32 = CREATE_NEW_PROCESS_GROUP | CREATE_NO_WINDOW;

/// The system kills its processes when it is dropped, and when Lurelab dies.
pub struct Job(OwnedHandle);

impl Job {
    /// The process is held until it is in the job, so that it can start nothing outside.
    pub fn spawn(command: &mut Command) -> io::Result<(Child, Self)> {
        let job = Self::new()?;
        let mut child = command.creation_flags(DETACHED | CREATE_SUSPENDED).spawn()?;
        let (process, id) = child.raw_handle().zip(child.id()).expect("it was not waited for");
        // SAFETY: both handles are open.
        let assigned =
            succeeded(unsafe { AssignProcessToJobObject(job.0.as_raw_handle(), process) });
        if let Err(error) = assigned.and_then(|()| resume(id)) {
            let _ = child.start_kill();
            return Err(error);
        }
        Ok((child, job))
    }

    fn new() -> io::Result<Self> {
        let mut limits = JOBOBJECT_EXTENDED_LIMIT_INFORMATION::default();
        limits.BasicLimitInformation.LimitFlags = JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE;
        // SAFETY: the handle is new, and `limits` has the type and the size that are named with it.
        unsafe {
            let job = own(CreateJobObjectW(std::ptr::null(), std::ptr::null()))?;
            succeeded(SetInformationJobObject(
                job.as_raw_handle(),
                JobObjectExtendedLimitInformation,
                (&raw const limits).cast(),
                size_of_val(&limits) as u32,
            ))?;
            Ok(Self(job))
        }
    }
}

/// The standard library keeps the handle of a new process's thread to itself.
fn resume(process: u32) -> io::Result<()> {
    let mut entry =
        THREADENTRY32 { dwSize: size_of::<THREADENTRY32>() as u32, ..Default::default() };
    let mut outcome = Err(io::Error::other("the new process has no thread"));
    // SAFETY: each handle is new and stays open while it is used, and `entry` states its size.
    unsafe {
        let threads = own(CreateToolhelp32Snapshot(TH32CS_SNAPTHREAD, 0))?;
        let mut found = Thread32First(threads.as_raw_handle(), &mut entry);
        while found != 0 {
            if entry.th32OwnerProcessID == process {
                let thread = own(OpenThread(THREAD_SUSPEND_RESUME, 0, entry.th32ThreadID))?;
                if ResumeThread(thread.as_raw_handle()) == u32::MAX {
                    return Err(io::Error::last_os_error());
                }
                outcome = Ok(());
            }
            found = Thread32Next(threads.as_raw_handle(), &mut entry);
        }
    }
    outcome
}

/// # Safety
///
/// `handle` is what a call that opens one has just returned.
unsafe fn own(handle: HANDLE) -> io::Result<OwnedHandle> {
    if handle.is_null() || handle == INVALID_HANDLE_VALUE {
        return Err(io::Error::last_os_error());
    }
    // SAFETY: it is open, and nothing else owns it.
    Ok(unsafe { OwnedHandle::from_raw_handle(handle) })
}

fn succeeded(result: i32) -> io::Result<()> {
    if result == 0 { Err(io::Error::last_os_error()) } else { Ok(()) }
}
