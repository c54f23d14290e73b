//! The actions and the templates of a model that builds an app.

use serde_json::{Value, json};

use super::templates::{Template, Templates, lf};
use super::tools::{Kind::Text, Tool, may_have, needs};
use crate::Role;

const TOOLS: &[Tool] = &[
    Tool {
        name: "write",
        description: "Write a whole file of the project, and make its folders.",
        arguments: &[needs("path", Text), needs("content", Text)],
    },
    Tool {
        name: "read",
        description: "Read a file of the project.",
        arguments: &[needs("path", Text)],
    },
    Tool {
        name: "patch",
        description: "In a file, replace the text old, which must occur exactly once, with new.",
        arguments: &[needs("path", Text), needs("old", Text), needs("new", Text)],
    },
    Tool {
        name: "run",
        description: "Run a shell command in the project's folder, and wait for it to end.",
        arguments: &[needs("command", Text)],
    },
    Tool {
        name: "serve",
        description: "Start the app's server with a shell command, in place of any other. With an empty command, the app has no server.",
        arguments: &[needs("command", Text)],
    },
    Tool {
        name: "stop",
        description: "Stop the server until the app is next opened.",
        arguments: &[],
    },
    Tool {
        name: "see",
        description: "Load the app's page afresh, at / or another path, and look at it.",
        arguments: &[may_have("path", Text)],
    },
];

/// `usual` are the actions that the model would have on a page.
pub(super) fn tools(role: &Role, usual: Vec<&'static Tool>) -> Vec<&'static Tool> {
    let own = TOOLS.iter().filter(|tool| role.actions.contains(&tool.name));
    let is_kept = |tool: &&Tool| tool.name == "done" || role.uses_page && tool.name != "upload";
    own.chain(usual.into_iter().filter(is_kept)).collect()
}

pub(super) fn templates() -> Templates {
    let template = |file_name, text| Template { file_name, text: lf(text) };
    Templates {
        system: template("builder-system.txt", include_str!("../../prompts/builder-system.txt")),
        turn: template("builder-turn.txt", include_str!("../../prompts/builder-turn.txt")),
    }
}

/// The wording that a model which builds is given here, for a cell's key.
pub fn builder_definition() -> Value {
    json!({"templates": templates(), "tools": TOOLS})
}
