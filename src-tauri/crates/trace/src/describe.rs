//! A step in a line, for the window, the terminal and captions.

use crate::{Action, Direction, Step};

impl Step {
    /// Such as `Click button “Add to cart”`.
    pub fn caption(&self) -> String {
        let Some(action) = &self.action else {
            return match (&self.error, self.acted_at, self.ended_at) {
                (Some(_), None, _) => "No action taken",
                (Some(_), Some(_), _) => "No usable action",
                (None, _, None) => "Deciding…",
                (None, _, Some(_)) => "No action",
            }
            .into();
        };
        action.caption(self.target.as_deref())
    }
}

impl Action {
    /// `target` is the element that it is aimed at, in words.
    pub fn caption(&self, target: Option<&str>) -> String {
        let target = target.map(with_curly_quotes);
        let it = target.as_deref().or(self.element()).unwrap_or("the page");
        match self {
            Action::Click { .. } => format!("Click {it}"),
            Action::ClickAt { x, y } if target.is_some() => {
                format!("Click at {x:.0}, {y:.0}, on {it}")
            }
            Action::ClickAt { x, y } => format!("Click at {x:.0}, {y:.0}"),
            Action::Type { text, submit, .. } => {
                format!("Type “{text}” into {it}{}", if *submit { " and submit" } else { "" })
            }
            Action::Select { option, .. } => format!("Select “{option}” in {it}"),
            Action::Check { checked: true, .. } => format!("Check {it}"),
            Action::Check { checked: false, .. } => format!("Uncheck {it}"),
            Action::Hover { .. } => format!("Hover over {it}"),
            Action::Drag { to: Some(to), .. } => format!("Drag {it} to {to}"),
            Action::Drag { dx, dy, .. } => {
                format!("Drag {it} by {}, {}", dx.unwrap_or(0.0), dy.unwrap_or(0.0))
            }
            Action::Press { key } => format!("Press {key}"),
            Action::Scroll { direction, .. } => format!("Scroll {it} {}", way(*direction)),
            Action::Goto { url } => format!("Go to {url}"),
            Action::Back => "Go back".into(),
            Action::Tab { index } => format!("Switch to tab {index}"),
            Action::Upload { file, .. } => format!("Upload {file} to {it}"),
            Action::Dialog { accept, text } => {
                let with = text.as_ref().map(|it| format!(" with “{it}”")).unwrap_or_default();
                format!("{} the dialog{with}", if *accept { "Accept" } else { "Dismiss" })
            }
            Action::Wait { seconds: 0.0 } => "Look at the page".into(),
            Action::Wait { seconds } => format!("Wait {seconds} s"),
            Action::Skill { skill, arguments } => format!("Skill {skill}({arguments})"),
            Action::Write { path, .. } => format!("Write {path}"),
            Action::Read { path } => format!("Read {path}"),
            Action::Patch { path, .. } => format!("Patch {path}"),
            Action::Run { command } => format!("Run {}", first_line(command)),
            Action::Serve { command } => format!("Serve {}", first_line(command)),
            Action::Stop => "Stop the server".into(),
            Action::See { path } => format!("See {}", path.as_deref().unwrap_or("/")),
            Action::Done { answer: Some(answer) } if !answer.is_empty() => {
                format!("Done: “{}”", first_line(answer))
            }
            Action::Done { .. } => "Done".into(),
        }
    }
}

fn first_line(text: &str) -> String {
    text.trim()
        .split_once('\n')
        .map_or_else(|| text.into(), |(first, _)| format!("{} …", first.trim_end()))
}

fn with_curly_quotes(target: &str) -> String {
    match target.strip_suffix('"').and_then(|rest| rest.split_once('"')) {
        Some((role, name)) => format!("{role}“{name}”"),
        None => target.into(),
    }
}

fn way(direction: Direction) -> &'static str {
    match direction {
        Direction::Up => "up",
        Direction::Down => "down",
        Direction::Left => "left",
        Direction::Right => "right",
        Direction::Top => "to the top",
        Direction::Bottom => "to the bottom",
    }
}
