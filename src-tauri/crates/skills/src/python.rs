//! SkillWeaver's libraries, which are Python. They are read, and never run.

use std::path::{Path, PathBuf};

use serde::Serialize;
use serde_json::Value;
use specta::Type;
use tree_sitter::Node;

use crate::LibraryError;
use crate::library::read_text;
use crate::syntax::{self, children, descendants, field, line, text};

const CODE: &str = "_code.py";

#[derive(Debug, Clone, PartialEq, Serialize, Type)]
pub struct PythonLibrary {
    pub file: String,
    pub functions: Vec<PythonFunction>,
    /// Its `_semantic_knowledge.txt`.
    pub notes: String,
    pub warnings: Vec<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Type)]
pub struct PythonFunction {
    pub name: String,
    /// Those after `page`.
    pub parameters: Vec<PythonParameter>,
    pub docstring: String,
    pub is_async: bool,
    /// A port has to find other locators for these.
    pub uses_selectors: bool,
    /// The other functions of the library that it calls.
    pub calls: Vec<String>,
    /// None without `_metadata.json`, as with the next.
    pub version: Option<u32>,
    /// Calls that threw nothing, which is all that SkillWeaver tests.
    pub test_count: Option<u32>,
    pub source: String,
}

#[derive(Debug, Clone, PartialEq, Serialize, Type)]
pub struct PythonParameter {
    pub name: String,
    pub annotation: Option<String>,
    pub default: Option<String>,
}

impl PythonLibrary {
    pub fn is_at(path: &Path) -> bool {
        let code = PathBuf::from(format!("{}{CODE}", path.display()));
        !path.is_dir()
            && (code.is_file() || path.is_file() && path.extension().is_some_and(|it| it == "py"))
    }

    /// `path` is the common prefix of its files, or the Python file itself.
    pub fn read(path: &Path) -> Result<Self, LibraryError> {
        let written = path.to_string_lossy();
        let prefix = written.strip_suffix(CODE).unwrap_or(&written);
        let beside = |ending: &str| PathBuf::from(format!("{prefix}{ending}"));
        let file = if path.is_file() { path.to_owned() } else { beside(CODE) };
        let missing = || {
            LibraryError::new(
                &file,
                "no such file: give a SkillWeaver library's prefix, such as iter_159/kb_post",
            )
        };
        let source = read_text(&file)?.ok_or_else(missing)?;
        let metadata_file = beside("_metadata.json");
        let metadata =
            read_text(&metadata_file)?.map(|text| serde_json::from_str::<Value>(&text)).transpose();
        let metadata =
            metadata.map_err(|error| LibraryError::new(&metadata_file, error))?.unwrap_or_default();

        let tree = syntax::parse(&source, tree_sitter_python::LANGUAGE);
        let (mut functions, mut warnings) = (Vec::<PythonFunction>::new(), Vec::new());
        for node in children(tree.root_node()) {
            let node = node.child_by_field_name("definition").unwrap_or(node);
            if node.has_error() {
                warnings.push(format!(
                    "what begins on line {} is not valid Python, and is left out",
                    line(node)
                ));
            } else if node.kind() == "function_definition" {
                let function = read_function(node, &source, &metadata);
                // As in Python, the later of two definitions holds.
                functions.retain(|earlier| earlier.name != function.name);
                functions.push(function);
            }
        }
        if functions.is_empty() {
            return Err(LibraryError::new(&file, "it holds no Python function"));
        }
        let names = Vec::from_iter(functions.iter().map(|it| it.name.clone()));
        for PythonFunction { name, calls, .. } in &mut functions {
            calls.retain(|called| called != name && names.contains(called));
        }
        let notes = read_text(&beside("_semantic_knowledge.txt"))?.unwrap_or_default();
        Ok(Self { file: file.display().to_string(), functions, notes, warnings })
    }
}

impl PythonFunction {
    pub fn signature(&self) -> String {
        let names = self
            .parameters
            .iter()
            .map(|it| format!("{}{}", it.name, if it.default.is_some() { "?" } else { "" }));
        format!("{}({})", self.name, names.collect::<Vec<_>>().join(", "))
    }
}

fn read_function(node: Node, source: &str, metadata: &Value) -> PythonFunction {
    let name = field(node, "name", source);
    let part = |name| {
        node.child_by_field_name(name)
            .map(children)
            .unwrap_or_default()
            .into_iter()
            .filter(|it| it.kind() != "comment")
    };
    let opening = part("body")
        .next()
        .and_then(|first| first.named_child(0))
        .filter(|it| it.kind() == "string");
    let content = opening
        .map(children)
        .unwrap_or_default()
        .into_iter()
        .filter(|it| it.kind() == "string_content");
    let docstring: String = content.map(|it| text(it, source)).collect();
    let callees = descendants(node).into_iter().filter(|it| it.kind() == "call");
    let mut calls = Vec::from_iter(callees.map(|call| field(call, "function", source).to_owned()));
    calls.sort();
    calls.dedup();
    let selecting = [
        ".locator",
        ".query_selector",
        ".query_selector_all",
        ".wait_for_selector",
        "page.click",
        "page.fill",
    ];
    let counted = |key: &str| metadata["functions"][name][key].as_u64().map(|it| it as u32);
    PythonFunction {
        name: name.into(),
        parameters: part("parameters")
            .filter_map(|it| read_parameter(it, source))
            .filter(|it| it.name != "page")
            .collect(),
        docstring: docstring.trim().lines().map(str::trim).collect::<Vec<_>>().join("\n"),
        is_async: text(node, source).starts_with("async"),
        uses_selectors: calls.iter().any(|call| selecting.iter().any(|it| call.ends_with(it))),
        calls,
        version: counted("version"),
        test_count: counted("test_count"),
        source: text(node, source).into(),
    }
}

/// None for a bare `*` or `/`.
fn read_parameter(node: Node, source: &str) -> Option<PythonParameter> {
    let name = descendants(node).into_iter().find(|it| it.kind() == "identifier")?;
    let part = |name| node.child_by_field_name(name).map(|it| text(it, source).to_owned());
    Some(PythonParameter {
        name: text(name, source).into(),
        annotation: part("type"),
        default: part("value"),
    })
}
