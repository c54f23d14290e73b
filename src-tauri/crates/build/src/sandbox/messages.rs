//! How Lurelab talks to a sandbox's keeper. Each request brings a socket of its own for the reply,
//! so no path is shared that the agent's code could replace.

use std::io::{self, IoSlice, IoSliceMut};
use std::mem::MaybeUninit;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};

use rustix::net::{
    RecvAncillaryBuffer, RecvAncillaryMessage, RecvFlags, SendAncillaryBuffer,
    SendAncillaryMessage, SendFlags,
};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

const LONGEST: usize = 128 << 10;

#[derive(Serialize, Deserialize)]
pub(super) enum Request {
    /// Also brings the pipe for its output. The reply is its `Exit`, and shutting the reply's socket ends it.
    Start {
        command: String,
    },
    /// The reply brings a TCP socket, which stays in the sandbox's network whoever holds it.
    Socket {
        v6: bool,
    },
    Listening,
}

pub(super) fn send(
    to: impl AsFd,
    message: &impl Serialize,
    files: &[BorrowedFd],
) -> io::Result<()> {
    let json = serde_json::to_vec(message)?;
    if json.len() > LONGEST {
        return Err(io::Error::new(io::ErrorKind::InvalidInput, "it is too long"));
    }
    let mut space = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(2))];
    let mut attached = SendAncillaryBuffer::new(&mut space);
    if !files.is_empty() {
        attached.push(SendAncillaryMessage::ScmRights(files));
    }
    rustix::net::sendmsg(to, &[IoSlice::new(&json)], &mut attached, SendFlags::NOSIGNAL)?;
    Ok(())
}

/// An error of the kind `UnexpectedEof` when the other side has gone.
pub(super) fn receive<T: DeserializeOwned>(from: impl AsFd) -> io::Result<(T, Vec<OwnedFd>)> {
    let (mut json, mut space) =
        (vec![0; LONGEST], [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(2))]);
    let mut attached = RecvAncillaryBuffer::new(&mut space);
    let got = rustix::net::recvmsg(
        from,
        &mut [IoSliceMut::new(&mut json)],
        &mut attached,
        RecvFlags::CMSG_CLOEXEC,
    )?;
    let mut files = Vec::new();
    for message in attached.drain() {
        if let RecvAncillaryMessage::ScmRights(given) = message {
            files.extend(given);
        }
    }
    Ok((serde_json::from_slice(&json[..got.bytes])?, files))
}
