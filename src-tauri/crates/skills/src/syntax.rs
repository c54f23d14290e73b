//! Small helps for reading a syntax tree.

use tree_sitter::{Language, Node, Parser, Tree};

pub fn parse(source: &str, language: impl Into<Language>) -> Tree {
    let mut parser = Parser::new();
    parser.set_language(&language.into()).expect("the grammar is built with its parser");
    parser.parse(source, None).expect("nothing cancels a parse")
}

/// Comments are among them.
pub fn children(node: Node) -> Vec<Node> {
    node.named_children(&mut node.walk()).collect()
}

/// The node and all within it, in the source's order.
pub fn descendants(node: Node) -> Vec<Node> {
    let (mut all, mut open) = (Vec::new(), vec![node]);
    while let Some(node) = open.pop() {
        all.push(node);
        open.extend(children(node).into_iter().rev());
    }
    all
}

pub fn text<'a>(node: Node, source: &'a str) -> &'a str {
    &source[node.byte_range()]
}

/// Empty if the node has no such part.
pub fn field<'a>(node: Node, name: &str, source: &'a str) -> &'a str {
    node.child_by_field_name(name).map_or("", |part| text(part, source))
}

/// Counts from 1.
pub fn line(node: Node) -> u32 {
    node.start_position().row as u32 + 1
}
