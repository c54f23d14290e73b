//! `--set KEY=VALUE`.

use super::{Entry, Node, Origin, Typed, Value};
use crate::InputError;
use crate::error::{shorten, unknown};

impl Node {
    /// Applies one override. The key is dotted; an item of a list goes by its name or its index.
    pub fn set(&mut self, assignment: &str) -> Result<(), InputError> {
        let Some((path, text)) = assignment.split_once('=') else {
            let message = "write KEY=VALUE, such as --set limits.steps=20";
            return Err(InputError::new(format!("--set {}", shorten(assignment)), None, message));
        };
        let origin = Origin { file: format!("--set {path}").into(), line: None };
        self.set_at(path.trim(), parse_value(text.trim(), &origin)?)
    }

    /// The value of an override, for a tree of another kind.
    pub fn of_override(key: &str, text: &str) -> Result<Self, InputError> {
        parse_value(text.trim(), &Origin { file: format!("--set {key}").into(), line: None })
    }

    fn set_at(&mut self, path: &str, new: Node) -> Result<(), InputError> {
        let origin = new.origin.clone();
        let first = path.split('.').next().unwrap_or_default();
        if first.is_empty() {
            return Err(origin.error("the key is incomplete; write one such as limits.steps"));
        }
        if let Value::Null = self.value {
            *self = Node { value: Value::Map(Vec::new()), origin: origin.clone() };
        }
        let (used, child) = match &mut self.value {
            Value::List(items) => {
                let (used, index) = find_item(items, path, first).map_err(|m| origin.error(m))?;
                (used, &mut items[index])
            }
            Value::Map(entries) => {
                let index = entries.iter().position(|e| e.key == first).unwrap_or_else(|| {
                    let node = Node { value: Value::Null, origin: origin.clone() };
                    entries.push(Entry { key: first.into(), origin: origin.clone(), node });
                    entries.len() - 1
                });
                if path == first {
                    entries[index].origin = origin;
                }
                (first.len(), &mut entries[index].node)
            }
            _ => return Err(origin.error(format!("`{first}` cannot be set inside a single value"))),
        };
        match path[used..].strip_prefix('.') {
            Some(rest) => child.set_at(rest, new),
            None => {
                *child = new;
                Ok(())
            }
        }
    }

    fn move_to(&mut self, origin: &Origin) {
        self.origin = origin.clone();
        match &mut self.value {
            Value::List(items) => items.iter_mut().for_each(|item| item.move_to(origin)),
            Value::Map(entries) => entries.iter_mut().for_each(|entry| {
                entry.origin = origin.clone();
                entry.node.move_to(origin);
            }),
            _ => {}
        }
    }
}

/// The item that `path` begins with, and how much of the path names it. Names may hold dots.
fn find_item(items: &[Node], path: &str, first: &str) -> Result<(usize, usize), String> {
    let names: Vec<(usize, &str)> = items
        .iter()
        .enumerate()
        .filter_map(|(i, item)| Some((i, item.entry("name").or(item.entry("id"))?.node.text()?)))
        .collect();
    let leads =
        |name: &str| path.strip_prefix(name).is_some_and(|r| r.is_empty() || r.starts_with('.'));
    if let Some((index, name)) = names.iter().filter(|(_, n)| leads(n)).max_by_key(|(_, n)| n.len())
    {
        return Ok((name.len(), *index));
    }
    match first.parse::<usize>() {
        Ok(index) if index < items.len() => Ok((first.len(), index)),
        Ok(index) => {
            Err(format!("there is no item {index}: the list has {}, counted from 0", items.len()))
        }
        Err(_) => Err(unknown("item", first, &names.iter().map(|(_, n)| n).collect::<Vec<_>>())),
    }
}

/// Lists, mappings and quoted text are read as YAML. In anything else, `:` and `#` are just text.
fn parse_value(text: &str, origin: &Origin) -> Result<Node, InputError> {
    let parsed = Node::parse(text, &origin.file).map_err(|error| origin.error(error.message));
    let mut node = match parsed {
        _ if text.starts_with(['[', '{', '"', '\'']) => parsed?,
        Ok(node) if node.text() == Some(text) => node,
        _ if matches!(text, "" | "null" | "~") => {
            Node { value: Value::Null, origin: origin.clone() }
        }
        _ => Node {
            value: Value::Scalar { text: text.into(), typed: Typed::Text },
            origin: origin.clone(),
        },
    };
    node.move_to(origin);
    Ok(node)
}
