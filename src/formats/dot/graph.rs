//! DOT text to nodes and edges with their attributes. Knows nothing of automata.

use std::borrow::Cow;

use indexmap::IndexMap;
use pest::Parser;
use pest::iterators::Pair;
use rustc_hash::FxBuildHasher;

use crate::base::text::listed;
use crate::base::{Budget, Limit};
use crate::formats::{ReadError, lines};

#[derive(pest_derive::Parser)]
#[grammar = "grammar/dot.pest"]
struct Grammar;

/// An identifier or a value, without its quotes. Backslashes are kept, as Graphviz keeps them.
#[derive(Clone, Default)]
pub struct Text<'a> {
    pub raw: Cow<'a, str>,
    pub is_html: bool,
}

/// Later entries override earlier ones.
#[derive(Clone, Default)]
pub struct Attributes<'a>(Vec<(Cow<'a, str>, Text<'a>)>);

pub struct Node<'a> {
    pub attributes: Attributes<'a>,
    /// Whether it has a statement of its own, besides standing in edges.
    pub is_declared: bool,
    pub offset: usize,
}

pub struct Edge<'a> {
    pub from: usize,
    pub to: usize,
    pub attributes: Attributes<'a>,
    pub offset: usize,
}

#[derive(Default)]
pub struct Graph<'a> {
    pub attributes: Attributes<'a>,
    /// In the order in which they are first named.
    pub nodes: IndexMap<Cow<'a, str>, Node<'a>, FxBuildHasher>,
    pub edges: Vec<Edge<'a>>,
}

#[derive(Clone, Default)]
struct Defaults<'a> {
    node: Attributes<'a>,
    edge: Attributes<'a>,
    depth: usize,
}

impl<'a> Attributes<'a> {
    pub fn get(&self, name: &str) -> Option<&Text<'a>> {
        self.0
            .iter()
            .rev()
            .find(|(key, _)| key == name)
            .map(|(_, value)| value)
    }

    pub fn is(&self, name: &str, value: &str) -> bool {
        self.get(name)
            .is_some_and(|text| text.raw.eq_ignore_ascii_case(value))
    }

    fn add(&mut self, attribute: Pair<'a, Rule>) {
        let mut parts = attribute.into_inner();
        let name = parts.next().map(text).unwrap_or_default().raw;
        self.0.push((
            name,
            parts
                .find(|part| part.as_rule() == Rule::value)
                .map(value)
                .unwrap_or_default(),
        ));
    }
}

fn text(id: Pair<Rule>) -> Text {
    let all = id.as_str();
    match id.as_rule() {
        Rule::bare => Text {
            raw: all.into(),
            is_html: false,
        },
        rule => {
            let inner = &all[1..all.len() - 1];
            let is_html = rule == Rule::html;
            let has_escapes = !is_html && inner.contains(['\\', '\r']);
            let raw = if has_escapes {
                inner
                    .replace("\r\n", "\n")
                    .replace("\\\n", "")
                    .replace("\\\"", "\"")
                    .into()
            } else {
                inner.into()
            };
            Text { raw, is_html }
        }
    }
}

/// The text after `=`, with its `+` parts joined.
fn value(pair: Pair<Rule>) -> Text {
    let mut parts = pair.into_inner();
    let mut whole = parts.next().map(text).unwrap_or_default();
    parts.for_each(|part| whole.raw.to_mut().push_str(&text(part).raw));
    whole
}

impl<'a> Graph<'a> {
    pub fn parse(budget: &Budget, source: &'a str) -> Result<Graph<'a>, ReadError> {
        let mut graph = Graph::default();
        for pair in
            Grammar::parse(Rule::file, source).map_err(|error| syntax_error(source, &error))?
        {
            match pair.as_rule() {
                Rule::graph => {
                    return Err(ReadError::at(
                        lines::number_at(source, pair.as_span().start()),
                        "the graph is undirected, but a machine is a `digraph`",
                    ));
                }
                Rule::body => drop(graph.body(budget, pair, Defaults::default())?),
                _ => {}
            }
        }
        Ok(graph)
    }

    /// Reads the statements of a graph or a subgraph, and gives the nodes that they name.
    fn body(
        &mut self,
        budget: &Budget,
        body: Pair<'a, Rule>,
        mut defaults: Defaults<'a>,
    ) -> Result<Vec<usize>, ReadError> {
        defaults.depth += 1;
        budget.allow(Limit::Nesting, defaults.depth)?;
        let mut named = Vec::new();
        for (number, statement) in body.into_inner().enumerate() {
            budget.poll_at(number)?;
            match statement.as_rule() {
                Rule::defaults => {
                    let mut parts = statement.into_inner();
                    let target = match parts.next().map(|keyword| keyword.as_rule()) {
                        Some(Rule::node) => &mut defaults.node,
                        Some(Rule::edge) => &mut defaults.edge,
                        _ => &mut self.attributes,
                    };
                    parts
                        .filter(|part| part.as_rule() == Rule::attribute)
                        .for_each(|attribute| target.add(attribute));
                }
                Rule::chain
                    if statement
                        .clone()
                        .into_inner()
                        .any(|part| part.as_rule() == Rule::value) =>
                {
                    self.attributes.add(statement)
                }
                Rule::chain => named.extend(self.chain(budget, statement, &defaults)?),
                _ => {}
            }
        }
        Ok(named)
    }

    fn chain(
        &mut self,
        budget: &Budget,
        chain: Pair<'a, Rule>,
        defaults: &Defaults<'a>,
    ) -> Result<Vec<usize>, ReadError> {
        let offset = chain.as_span().start();
        let mut ends = vec![Vec::new()];
        let mut own = Attributes::default();
        for part in chain.into_inner() {
            match part.as_rule() {
                Rule::attribute => own.add(part),
                Rule::arrow => ends.push(Vec::new()),
                _ => {
                    let last = ends.len() - 1;
                    self.name_nodes(budget, part, defaults, &mut ends[last])?;
                }
            }
        }
        if let [only] = &ends[..] {
            for &index in only {
                self.nodes[index].attributes.0.extend(own.0.iter().cloned());
                self.nodes[index].is_declared = true;
            }
        }
        for link in ends.windows(2) {
            budget.allow(
                Limit::Items,
                self.edges.len() + link[0].len() * link[1].len(),
            )?;
            for (&from, &to) in link[0]
                .iter()
                .flat_map(|from| link[1].iter().map(move |to| (from, to)))
            {
                let attributes = Attributes([&defaults.edge.0[..], &own.0].concat());
                self.edges.push(Edge {
                    from,
                    to,
                    attributes,
                    offset,
                });
            }
        }
        Ok(ends.concat())
    }

    fn name_nodes(
        &mut self,
        budget: &Budget,
        part: Pair<'a, Rule>,
        defaults: &Defaults<'a>,
        named: &mut Vec<usize>,
    ) -> Result<(), ReadError> {
        match part.as_rule() {
            Rule::bare | Rule::quoted | Rule::html => {
                let offset = part.as_span().start();
                let entry = self.nodes.entry(text(part).raw);
                named.push(entry.index());
                entry.or_insert_with(|| Node {
                    attributes: defaults.node.clone(),
                    is_declared: false,
                    offset,
                });
            }
            Rule::end | Rule::sibling => part
                .into_inner()
                .try_for_each(|part| self.name_nodes(budget, part, defaults, named))?,
            Rule::subgraph => {
                if let Some(body) = part.into_inner().next_back() {
                    let mut inner = self.body(budget, body, defaults.clone())?;
                    inner.sort_unstable();
                    inner.dedup();
                    named.extend(inner);
                }
            }
            _ => {}
        }
        Ok(())
    }
}

fn syntax_error(source: &str, error: &pest::error::Error<Rule>) -> ReadError {
    let (pest::error::InputLocation::Pos(offset) | pest::error::InputLocation::Span((offset, _))) =
        error.location;
    let pest::error::ErrorVariant::ParsingError { positives, .. } = &error.variant else {
        return ReadError::at(
            lines::number_at(source, offset),
            "the graph is nested too deeply",
        );
    };
    let mut expected: Vec<&str> = positives
        .iter()
        .filter_map(|rule| match rule {
            Rule::digraph => Some("`digraph`"),
            Rule::open | Rule::body => Some("`{`"),
            Rule::close => Some("`}`"),
            Rule::end_attributes => Some("`]`"),
            Rule::arrow => Some("`->`"),
            Rule::bare | Rule::quoted | Rule::attribute | Rule::chain | Rule::end | Rule::value => {
                Some("a name")
            }
            Rule::EOI => Some("the end of the file"),
            _ => None,
        })
        .collect();
    expected.sort_unstable();
    expected.dedup();
    let rest = source.get(offset..).unwrap_or_default().trim();
    let hint = match rest.chars().next() {
        None => "; the file may be cut short",
        Some('"') => "; a quote may not be closed",
        _ => "",
    };
    ReadError::at(
        lines::number_at(source, offset.min(source.trim_end().len())),
        format!(
            "this is not DOT: expected {}{hint}",
            listed(&expected, "or")
        ),
    )
}
