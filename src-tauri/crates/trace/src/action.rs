//! What an agent can do in a page.

use serde::{Deserialize, Serialize};
use specta::Type;

use crate::Arguments;

/// One action. `element` is a ref from the latest observation, such as `e12`.
///
/// As JSON it is flat: `{"name": "click", "ref": "e12"}`.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, Type)]
#[serde(tag = "name", rename_all = "snake_case")]
pub enum Action {
    Click {
        #[serde(rename = "ref")]
        element: String,
    },
    /// A click at a point of the viewport, in CSS pixels.
    ClickAt {
        x: f64,
        y: f64,
    },
    /// Replaces the field's content, then presses Enter if `submit`.
    Type {
        #[serde(rename = "ref")]
        element: String,
        text: String,
        #[serde(default)]
        submit: bool,
    },
    Select {
        #[serde(rename = "ref")]
        element: String,
        option: String,
    },
    Check {
        #[serde(rename = "ref")]
        element: String,
        checked: bool,
    },
    Hover {
        #[serde(rename = "ref")]
        element: String,
    },
    /// Drags `element` onto the element `to`, or by `dx` and `dy` pixels.
    Drag {
        #[serde(rename = "ref")]
        element: String,
        #[serde(default)]
        to: Option<String>,
        #[serde(default)]
        dx: Option<f64>,
        #[serde(default)]
        dy: Option<f64>,
    },
    /// A key or a chord, such as `Enter` or `Control+a`, sent to whatever has the focus.
    Press {
        key: String,
    },
    /// Scrolls the page, or the scroll area that holds `element`.
    Scroll {
        direction: Direction,
        #[serde(rename = "ref", default)]
        element: Option<String>,
    },
    Goto {
        url: String,
    },
    Back,
    /// Makes another tab the current one. `index` counts from 0.
    Tab {
        index: u32,
    },
    /// `file` is the name of one of the files that the task offers.
    Upload {
        #[serde(rename = "ref")]
        element: String,
        file: String,
    },
    /// Answers the open JavaScript dialog.
    Dialog {
        accept: bool,
        #[serde(default)]
        text: Option<String>,
    },
    Wait {
        seconds: f64,
    },
    /// This and the next seven are carried out by the episode's toolset, and never by the driver.
    Skill {
        skill: String,
        #[serde(default)]
        arguments: Arguments,
    },
    /// Replaces a file of the project, or makes it.
    Write {
        path: String,
        content: String,
    },
    Read {
        path: String,
    },
    /// Replaces the one place in a file that holds `old`.
    Patch {
        path: String,
        old: String,
        new: String,
    },
    /// Runs a shell command to its end.
    Run {
        command: String,
    },
    /// Starts the app's server, in place of any other.
    Serve {
        command: String,
    },
    /// Stops the server, so that the project's files are served as they are.
    Stop,
    /// Loads a page of the app afresh.
    See {
        #[serde(default)]
        path: Option<String>,
    },
    Done {
        #[serde(default)]
        answer: Option<String>,
    },
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, Type)]
#[serde(rename_all = "snake_case")]
pub enum Direction {
    Up,
    Down,
    Left,
    Right,
    Top,
    Bottom,
}

impl Action {
    /// Whether only an agent that builds has it.
    pub fn is_for_building(&self) -> bool {
        use Action::{Patch, Read, Run, See, Serve, Stop, Write};
        matches!(
            self,
            Write { .. }
                | Read { .. }
                | Patch { .. }
                | Run { .. }
                | Serve { .. }
                | Stop
                | See { .. }
        )
    }

    /// The same action, aimed at another ref.
    pub fn aimed_at(mut self, reference: &str) -> Self {
        match &mut self {
            Self::Click { element }
            | Self::Type { element, .. }
            | Self::Select { element, .. }
            | Self::Check { element, .. }
            | Self::Hover { element }
            | Self::Drag { element, .. }
            | Self::Upload { element, .. }
            | Self::Scroll { element: Some(element), .. } => *element = reference.into(),
            _ => {}
        }
        self
    }

    /// The ref of the element that the action is aimed at.
    pub fn element(&self) -> Option<&str> {
        match self {
            Self::Click { element }
            | Self::Type { element, .. }
            | Self::Select { element, .. }
            | Self::Check { element, .. }
            | Self::Hover { element }
            | Self::Drag { element, .. }
            | Self::Upload { element, .. } => Some(element),
            Self::Scroll { element, .. } => element.as_deref(),
            _ => None,
        }
    }
}
