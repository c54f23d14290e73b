//! An agent that builds a web app.
//!
//! A [`Project`] is a folder that file actions cannot leave. An [`App`] serves it at one loopback
//! address, as files or through a server in the sandbox. A [`Workshop`] lends both to one episode,
//! and a [`Case`] says how a browser judges the result.

mod app;
mod case;
mod judging;
mod net;
mod project;
mod reply;
mod sandbox;
mod workshop;

pub use app::{App, Refusal};
pub use case::{Case, CaseCheck};
pub use judging::Inspector;
pub use project::{Manifest, Project};
pub use sandbox::{Approval, Approver, SandboxSettings, find_sandbox, keep_sandbox_if_asked};
pub use workshop::{Builder, Workshop};
