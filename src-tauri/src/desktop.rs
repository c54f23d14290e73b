//! What the desktop itself shows: the notification at a run's end, and the question before closing.

use lurelab_api::window::{RunEnding, Workbench};
use serde::Serialize;
use specta::Type;
use tauri::{AppHandle, Manager, UserAttentionType, Window, WindowEvent};
use tauri_plugin_dialog::{DialogExt, MessageDialogButtons, MessageDialogKind};
use tauri_specta::Event;

#[derive(Clone, Serialize, Type, Event)]
pub struct RunEnded(RunEnding);

/// A desktop without notifications still gets the window's own notice, so failures are let pass.
pub fn announce_endings(app: AppHandle, workbench: Workbench) {
    #[cfg(target_os = "macos")]
    let _ = notify_rust::set_application(&app.config().identifier);
    std::thread::spawn(move || {
        workbench.watch_endings(|ending| {
            let _ = RunEnded(ending.clone()).emit(&app);
            for window in app.webview_windows().values() {
                if !window.is_focused().unwrap_or(true) {
                    let _ = window.request_user_attention(Some(UserAttentionType::Informational));
                }
            }
            // Only the body may be read as markup, and the study's name is not in it.
            let mut notification = notify_rust::Notification::new();
            let _ =
                notification.appname("Lurelab").summary(&ending.title).body(&ending.text).show();
        })
    });
}

pub fn ask_before_closing(window: &Window, event: &WindowEvent) {
    let WindowEvent::CloseRequested { api, .. } = event else { return };
    let studies = window.state::<Workbench>().own_runs();
    if studies.is_empty() {
        return;
    }
    api.prevent_close();
    let message = format!(
        "Closing the window stops {}. Finished episodes are kept, and Resume runs the rest.",
        studies.join(" and ")
    );
    let buttons =
        MessageDialogButtons::OkCancelCustom("Stop and close".into(), "Keep running".into());
    let (dialog, app) = (window.dialog().message(message), window.app_handle().clone());
    let dialog = dialog.title("A study is running").kind(MessageDialogKind::Warning).parent(window);
    dialog.buttons(buttons).show(move |close| {
        if close {
            app.exit(0);
        }
    });
}
