//! What every kind of JFLAP machine has: states, and transitions between them.

use indexmap::IndexMap;
use roxmltree::{Document, Node};
use rustc_hash::FxHashSet;

use crate::base::{Alphabet, Symbol};
use crate::formats::ReadError;

pub struct Structure<'a> {
    pub kind: &'a str,
    pub root: Node<'a, 'a>,
    pub states: Vec<State<'a>>,
    pub start: usize,
    /// Each with its source and its target.
    pub transitions: Vec<(Node<'a, 'a>, usize, usize)>,
    /// It was saved by ilp, so each label is one symbol, exactly as it stands.
    pub is_literal: bool,
    line_starts: Vec<usize>,
    lines_above: usize,
}

pub struct State<'a> {
    pub node: Node<'a, 'a>,
    /// Differs from every other state's.
    pub name: String,
    pub is_final: bool,
}

pub fn child<'a>(node: Node<'a, 'a>, name: &str) -> Option<Node<'a, 'a>> {
    node.children().find(|child| child.has_tag_name(name))
}

/// Empty if the child is missing.
pub fn text<'a>(node: Node<'a, 'a>, name: &str) -> &'a str {
    child(node, name)
        .and_then(|child| child.text())
        .unwrap_or_default()
}

impl<'a> Structure<'a> {
    pub fn new(document: &'a Document<'a>, lines_above: usize) -> Result<Structure<'a>, ReadError> {
        let root = document.root_element();
        let mut structure = Structure {
            kind: text(root, "type").trim(),
            root,
            states: Vec::new(),
            start: 0,
            transitions: Vec::new(),
            is_literal: child(root, "ilp").is_some(),
            line_starts: document
                .input_text()
                .match_indices('\n')
                .map(|(offset, _)| offset + 1)
                .collect(),
            lines_above,
        };
        let held = match structure.kind {
            "fa" | "mealy" | "moore" | "turing" | "turingbb" => None,
            "pda" => Some("a pushdown automaton".into()),
            "re" => Some("a regular expression".into()),
            "" => Some("no <type>".into()),
            kind => Some(format!("a {kind}")),
        };
        if let Some(held) = held {
            let message = format!(
                "the file holds {held}; ilp reads JFLAP's finite automata and its Mealy, Moore and Turing machines"
            );
            return Err(structure.error(child(root, "type").unwrap_or(root), message));
        }
        structure.gather(child(root, "automaton").unwrap_or(root))?;
        Ok(structure)
    }

    fn gather(&mut self, automaton: Node<'a, 'a>) -> Result<(), ReadError> {
        let (mut ids, mut names, mut start) = (IndexMap::new(), FxHashSet::default(), None);
        for node in automaton
            .children()
            .filter(|node| node.has_tag_name("state") || node.has_tag_name("block"))
        {
            let id = node
                .attribute("id")
                .ok_or_else(|| self.error(node, "the state has no id"))?
                .trim();
            if ids.insert(id, ()).is_some() {
                return Err(self.error(node, format!("two states have the id {id}")));
            }
            let inner = child(node, "tag").and_then(|tag| child(automaton, tag.text()?.trim()));
            if inner.is_some_and(|inner| inner.first_element_child().is_some()) {
                return Err(self.error(node, "this block is a sub-machine, which ilp cannot run"));
            }
            if child(node, "initial").is_some() && start.replace(self.states.len()).is_some() {
                return Err(self.error(node, "this is a second initial state"));
            }
            let mut name = node
                .attribute("name")
                .filter(|name| !name.is_empty())
                .map_or_else(|| format!("q{id}"), String::from);
            while !names.insert(name.clone()) {
                name = format!("{name}#{id}");
            }
            self.states.push(State {
                node,
                name,
                is_final: child(node, "final").is_some(),
            });
        }
        self.start = start.ok_or_else(|| self.error(automaton, "no state is marked as initial"))?;
        for node in automaton
            .children()
            .filter(|node| node.has_tag_name("transition"))
        {
            let end = |tag: &str| {
                let id = text(node, tag).trim();
                ids.get_index_of(id).ok_or_else(|| {
                    self.error(
                        child(node, tag).unwrap_or(node),
                        format!("<{tag}> names the state `{id}`, but no state has that id"),
                    )
                })
            };
            let (from, to) = (end("from")?, end("to")?);
            self.transitions.push((node, from, to));
        }
        Ok(())
    }

    pub fn line(&self, node: Node) -> usize {
        self.lines_above
            + 1
            + self
                .line_starts
                .partition_point(|&start| start <= node.range().start)
    }

    pub fn error(&self, node: Node, message: impl Into<String>) -> ReadError {
        ReadError::at(self.line(node), message)
    }

    pub fn name(&self, state: usize) -> &str {
        &self.states[state].name
    }

    /// JFLAP declares none, so ilp saves it in an element of its own.
    pub fn alphabet(&self) -> Option<Alphabet> {
        let symbols = child(child(self.root, "ilp")?, "alphabet")?
            .children()
            .filter(Node::is_element);
        Some(
            symbols
                .filter_map(|symbol| symbol.text())
                .map(Symbol::new)
                .collect(),
        )
    }
}
