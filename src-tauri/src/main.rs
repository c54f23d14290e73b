//! Lurelab's window. Each command passes its arguments to the api crate, and holds no logic.

#![cfg_attr(all(not(debug_assertions), windows), windows_subsystem = "windows")]

mod agents;
mod bindings;
mod building;
mod choices;
mod design;
mod desktop;
mod edits;
mod episodes;
mod live;
mod maps;
mod prompts;
mod replay;
mod results;
mod secrets;
mod settings;
mod sites;
mod skills;
mod studies;

use std::path::PathBuf;
use std::process::ExitCode;

use clap::Parser;
use lurelab_api::Workspace;
use lurelab_api::window::Workbench;
use tauri::{RunEvent, State, Url};

type Bench<'a> = State<'a, Workbench>;

/// Opens Lurelab's window. `lurelab` does the same work in a terminal.
#[derive(Parser)]
#[command(name = "lurelab-app", version)]
struct Arguments {
    /// The folder of studies and episodes [default: LURELAB_WORKSPACE, else your data directory]
    #[arg(long, value_name = "DIR")]
    workspace: Option<PathBuf>,
}

fn main() -> ExitCode {
    lurelab_api::build::keep_sandbox_if_asked();
    match open_window(Arguments::parse()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("lurelab-app: {error}");
            ExitCode::FAILURE
        }
    }
}

fn open_window(arguments: Arguments) -> Result<(), Box<dyn std::error::Error>> {
    let workspace = arguments.workspace.map(Workspace::at).map_or_else(Workspace::locate, Ok)?;
    let workbench = Workbench::new(workspace);
    let stay_home = tauri::plugin::Builder::<_, ()>::new("stay-home")
        .on_navigation(|_, url| is_own_page(url))
        .build();
    let (commands, watched) = (bindings::commands(), workbench.clone());
    let app = tauri::Builder::default()
        .plugin(tauri_plugin_dialog::init())
        .plugin(tauri_plugin_shell::init())
        .plugin(tauri_plugin_window_state::Builder::default().build())
        .plugin(stay_home)
        .manage(workbench.clone())
        .invoke_handler(commands.invoke_handler())
        .on_window_event(desktop::ask_before_closing)
        .setup(move |app| {
            commands.mount_events(app);
            desktop::announce_endings(app.handle().clone(), watched);
            Ok(())
        })
        .build(context())?;
    app.run(move |_, event| {
        if let RunEvent::Exit = event {
            tauri::async_runtime::block_on(async {
                tokio::join!(workbench.stop_own_runs(), workbench.dismiss_export())
            });
        }
    });
    Ok(())
}

/// A link in a replayed page, or a dropped file, must not take the window elsewhere.
fn is_own_page(url: &Url) -> bool {
    matches!(url.scheme(), "tauri" | "about") || url.host_str() == Some("tauri.localhost")
}

#[cfg(not(test))]
fn context() -> tauri::Context {
    tauri::generate_context!()
}

/// The macro compresses the screens into a cache that has no lock. Expanded for the test binary at
/// the same time, it leaves the window with half a script.
#[cfg(test)]
fn context() -> tauri::Context {
    unreachable!("no unit test opens the window")
}
