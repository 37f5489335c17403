//! YAML as a tree that keeps lines, and leaves scalars as they were written: `0` is `'0'`.

use std::rc::Rc;

use rustc_hash::FxHashMap;
use yaml_rust2::parser::{Event, Parser};
use yaml_rust2::scanner::TScalarStyle;

use crate::base::{Budget, Limit};
use crate::formats::ReadError;

#[derive(Clone)]
pub struct Node {
    pub line: usize,
    pub shape: Shape,
}

#[derive(Clone)]
pub enum Shape {
    Empty,
    Text(Rc<str>),
    List(Rc<[Node]>),
    /// Keys and values in turn.
    Map(Rc<[Node]>),
}

impl Node {
    pub fn error(&self, message: impl Into<String>) -> ReadError {
        ReadError::at(self.line, message)
    }

    pub fn text(&self, expected: &str) -> Result<&str, ReadError> {
        match &self.shape {
            Shape::Text(text) => Ok(text),
            _ => Err(self.error(format!("expected {expected}"))),
        }
    }

    pub fn entries(&self, expected: &str) -> Result<&[[Node; 2]], ReadError> {
        match &self.shape {
            Shape::Map(nodes) => Ok(nodes.as_chunks().0),
            Shape::Empty => Ok(&[]),
            _ => Err(self.error(format!("expected {expected}"))),
        }
    }

    pub fn get(&self, wanted: &str) -> Option<&Node> {
        let is_wanted = |[key, _]: &&[Node; 2]| key.text("").is_ok_and(|key| key == wanted);
        self.entries("")
            .ok()?
            .iter()
            .find(is_wanted)
            .map(|[_, value]| value)
    }
}

/// The first document of a text that has `lines_above` it in its file.
pub fn parse(budget: &Budget, text: &str, lines_above: usize) -> Result<Node, ReadError> {
    let mut parser = Parser::new_from_str(text);
    let mut open: Vec<(usize, usize, Vec<Node>)> = Vec::new();
    let mut anchors: FxHashMap<usize, Node> = FxHashMap::default();
    for counter in 0.. {
        budget.count(Limit::Items, counter)?;
        let (event, marker) = parser.next_token().map_err(|error| {
            ReadError::at(
                lines_above + error.marker().line(),
                format!("this is not YAML: {}", error.info()),
            )
        })?;
        let here = lines_above + marker.line();
        let (line, anchor, shape) = match event {
            Event::StreamEnd => break,
            Event::Scalar(text, TScalarStyle::Plain, anchor, _)
                if ["", "~", "null"].contains(&text.as_str()) =>
            {
                (here, anchor, Shape::Empty)
            }
            Event::Scalar(text, _, anchor, _) => (here, anchor, Shape::Text(text.into())),
            Event::Alias(anchor) => (
                here,
                0,
                anchors
                    .get(&anchor)
                    .ok_or_else(|| ReadError::at(here, "this alias stands inside what it names"))?
                    .shape
                    .clone(),
            ),
            Event::SequenceStart(anchor, _) | Event::MappingStart(anchor, _) => {
                open.push((here, anchor, Vec::new()));
                budget.allow(Limit::Nesting, open.len())?;
                continue;
            }
            Event::SequenceEnd | Event::MappingEnd
                if let Some((line, anchor, nodes)) = open.pop() =>
            {
                (
                    line,
                    anchor,
                    if event == Event::SequenceEnd {
                        Shape::List(nodes.into())
                    } else {
                        Shape::Map(nodes.into())
                    },
                )
            }
            _ => continue,
        };
        let node = Node { line, shape };
        if anchor != 0 {
            anchors.insert(anchor, node.clone());
        }
        match open.last_mut() {
            Some((.., nodes)) => nodes.push(node),
            None => return Ok(node),
        }
    }
    Err("the file is empty".into())
}
