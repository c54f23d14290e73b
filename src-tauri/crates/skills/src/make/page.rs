//! A stored observation, read back as a tree.

use lurelab_agents::label;
use lurelab_browser::Node;

const FIELDS: [&str; 5] = ["textbox", "searchbox", "combobox", "spinbutton", "slider"];

/// Nodes are known by their place in the document.
#[derive(Default)]
pub(super) struct Page {
    /// As the agent was shown it, without the host.
    pub path: String,
    pub nodes: Vec<Node>,
}

impl Page {
    pub fn read(observation: &str) -> Self {
        let url = observation.lines().next().and_then(|line| line.strip_prefix("URL: "));
        Self {
            path: path_of(url.unwrap_or_default()).into(),
            nodes: observation.lines().filter_map(Node::read).collect(),
        }
    }

    pub fn all(&self) -> std::ops::Range<usize> {
        0..self.nodes.len()
    }

    /// Nearest first.
    pub fn ancestors(&self, at: usize) -> impl Iterator<Item = usize> {
        let parent =
            move |at: &usize| (0..*at).rfind(|&it| self.nodes[it].depth < self.nodes[*at].depth);
        std::iter::successors(parent(&at), parent)
    }

    pub fn within(&self, at: usize) -> impl Iterator<Item = usize> {
        (at + 1..self.nodes.len())
            .take_while(move |&it| self.nodes[it].depth > self.nodes[at].depth)
    }

    pub fn previous_sibling(&self, at: usize) -> Option<usize> {
        (0..at)
            .rfind(|&it| self.nodes[it].depth <= self.nodes[at].depth)
            .filter(|&it| self.nodes[it].depth == self.nodes[at].depth)
    }

    pub fn is_field(&self, at: usize) -> bool {
        FIELDS.contains(&self.nodes[at].role.as_str())
    }

    /// The words that it shows itself. What a field holds is not the page's text.
    pub fn words(&self, at: usize) -> &str {
        let node = &self.nodes[at];
        node.value.as_deref().filter(|_| !self.is_field(at)).unwrap_or(&node.name)
    }

    pub fn has_words(&self, words: &str) -> bool {
        self.all().any(|at| self.words(at) == words)
    }

    /// Those that a locator by this one's role and name finds, itself included.
    pub fn namesakes(&self, at: usize) -> Vec<usize> {
        let own = &self.nodes[at];
        let is_alike = |other: &Node| {
            other.role == own.role && (label(own).is_empty() || label(other) == label(own))
        };
        self.all().filter(|&it| is_alike(&self.nodes[it])).collect()
    }
}

pub(super) fn path_of(url: &str) -> &str {
    let after_scheme = url.split_once("://").map_or(url, |(_, rest)| rest);
    after_scheme.find('/').map_or("/", |start| &after_scheme[start..])
}
