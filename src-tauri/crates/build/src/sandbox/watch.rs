//! What the keeper can tell of its sandbox, whose `/proc` holds nothing else.

use std::fs;
use std::io;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr};
use std::os::unix::fs::MetadataExt;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use walkdir::WalkDir;

use super::SandboxSettings;
use crate::project::INSIDE;

pub(super) struct Watch {
    settings: SandboxSettings,
    has_outgrown_disk: Arc<AtomicBool>,
}

impl Watch {
    pub fn start(settings: &SandboxSettings) -> Self {
        let has_outgrown_disk = Arc::<AtomicBool>::default();
        let (flag, most) = (has_outgrown_disk.clone(), u64::from(settings.disk_mb) << 20);
        std::thread::spawn(move || {
            let mut before = disk_use();
            loop {
                let (began, used) = (Instant::now(), disk_use());
                // Only growth counts, so that a command can still make room.
                flag.fetch_or(used > most.max(before), Ordering::Relaxed);
                before = used;
                std::thread::sleep(Duration::from_millis(200).max(10 * began.elapsed()));
            }
        });
        Self { settings: settings.clone(), has_outgrown_disk }
    }

    /// Why every process must be stopped, if that is so.
    pub fn breach(&self) -> io::Result<Option<String>> {
        let (mut kilobytes, mut threads) = (0, 0);
        for entry in fs::read_dir("/proc")?.flatten() {
            let id = entry.file_name().to_str().and_then(|it| it.parse::<u32>().ok());
            let status =
                id.filter(|id| *id > 1).and_then(|_| fs::read(entry.path().join("status")).ok());
            for (name, value) in String::from_utf8_lossy(&status.unwrap_or_default())
                .lines()
                .filter_map(|it| it.split_once(':'))
            {
                let number = || value.trim().trim_end_matches(" kB").parse::<u64>().unwrap_or(0);
                match name {
                    "RssAnon" | "RssShmem" | "VmSwap" => kilobytes += number(),
                    "Threads" => threads += number(),
                    _ => {}
                }
            }
        }
        let SandboxSettings { memory_mb, processes, disk_mb, .. } = self.settings;
        Ok(if kilobytes > u64::from(memory_mb) << 10 {
            Some(format!("for using more than {memory_mb} MB of memory"))
        } else if threads > processes.into() {
            Some(format!("for having more than {processes} processes and threads"))
        } else {
            let is_full = self.has_outgrown_disk.swap(false, Ordering::Relaxed);
            is_full.then(|| format!("for filling more than {disk_mb} MB of disk"))
        })
    }
}

fn disk_use() -> u64 {
    let entries = [INSIDE, "/tmp"].into_iter().flat_map(WalkDir::new).flatten();
    entries.filter_map(|it| it.metadata().ok()).map(|it| it.blocks() * 512).sum()
}

pub(super) fn listening() -> Vec<SocketAddr> {
    let tables =
        ["/proc/net/tcp", "/proc/net/tcp6"].map(|it| fs::read_to_string(it).unwrap_or_default());
    tables.iter().flat_map(|it| it.lines()).filter_map(listener_in).collect()
}

/// Of a line such as `0: 0100007F:1F40 00000000:0000 0A`.
fn listener_in(line: &str) -> Option<SocketAddr> {
    let columns = Vec::from_iter(line.split_whitespace());
    let [_, local, _, "0A", ..] = columns[..] else { return None };
    let (host, port) = local.split_once(':')?;
    // Each 32 bits are written in the machine's own byte order.
    let word = |at| Some(u32::from_str_radix(host.get(at..at + 8)?, 16).ok()?.to_ne_bytes());
    let bytes = (0..host.len()).step_by(8).map(word).collect::<Option<Vec<_>>>()?.concat();
    let host = match <[u8; 4]>::try_from(bytes) {
        Ok(four) => IpAddr::from(four),
        Err(bytes) => IpAddr::from(<[u8; 16]>::try_from(bytes).ok()?).to_canonical(),
    };
    let host = match host {
        IpAddr::V4(Ipv4Addr::UNSPECIFIED) => Ipv4Addr::LOCALHOST.into(),
        IpAddr::V6(Ipv6Addr::UNSPECIFIED) => Ipv6Addr::LOCALHOST.into(),
        host => host,
    };
    Some(SocketAddr::new(host, u16::from_str_radix(port, 16).ok()?))
}
