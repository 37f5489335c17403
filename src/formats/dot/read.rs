//! A DOT graph as a machine, by the conventions of the tools that write them.

use super::graph::{Attributes, Edge, Graph};
use super::{ALPHABET, EXACT, KIND, labels};
use crate::automata::{Action, Automaton, Builder, Kind, Label, Machine, Move, Turing};
use crate::base::text::{counted, quoted};
use crate::base::{Alphabet, Symbol};
use crate::formats::acceptor::Acceptor;
use crate::formats::{Content, ReadError, Reader, lines};

pub fn read(reader: &mut Reader) -> Result<Content, ReadError> {
    let graph = Graph::parse(reader.budget, reader.text)?;
    let drawing = Drawing::new(reader, &graph)?;
    let written_kind = Kind::ALL
        .into_iter()
        .find(|kind| graph.attributes.is(KIND, kind.keyword()));
    let machine = match reader
        .options
        .kind
        .or(written_kind)
        .map_or_else(|| drawing.guess_kind(reader), Ok)?
    {
        Kind::Dfa => drawing.acceptor(reader)?,
        Kind::Mealy => drawing.mealy(reader)?,
        Kind::Turing => drawing.turing(reader)?,
    };
    Ok(Content::Machine(machine))
}

/// A graph without the marks that only point at the start.
struct Drawing<'a> {
    graph: &'a Graph<'a>,
    source: &'a str,
    /// The name of each node that is a state.
    names: Vec<Option<String>>,
    starts: Vec<usize>,
    edges: Vec<&'a Edge<'a>>,
    is_own: bool,
}

/// The texts that ilp stored for a label that would not read back.
fn exact(attributes: &Attributes, key: &str) -> Option<Vec<String>> {
    serde_json::from_str(&labels::unescaped(&attributes.get(key)?.raw)).ok()
}

fn label_text(attributes: &Attributes) -> String {
    attributes
        .get("label")
        .map(labels::shown)
        .unwrap_or_default()
        .trim()
        .to_owned()
}

impl<'a> Drawing<'a> {
    fn new<'r: 'a>(
        reader: &mut Reader<'r>,
        graph: &'a Graph<'a>,
    ) -> Result<Drawing<'a>, ReadError> {
        // A pointer has edges that go out, and none that comes in or has a label.
        let mut is_pointer = vec![false; graph.nodes.len()];
        graph
            .edges
            .iter()
            .for_each(|edge| is_pointer[edge.from] = true);
        for edge in &graph.edges {
            is_pointer[edge.to] = false;
            is_pointer[edge.from] &=
                label_text(&edge.attributes).is_empty() && edge.attributes.get(EXACT).is_none();
        }
        let is_own = graph.attributes.get(KIND).is_some();
        let mut names: Vec<Option<String>> = graph
            .nodes
            .iter()
            .zip(is_pointer)
            .map(|((id, node), is_pointer)| {
                let own_name = || {
                    exact(&node.attributes, EXACT)
                        .and_then(|mut texts| texts.pop())
                        .unwrap_or_else(|| label_text(&node.attributes))
                };
                (!is_pointer && !id.starts_with("__start")).then(|| {
                    if is_own && node.is_declared {
                        own_name()
                    } else {
                        id.to_string()
                    }
                })
            })
            .collect();
        // Names must differ, and a file edited by hand may have lost that.
        if names
            .iter()
            .flatten()
            .collect::<rustc_hash::FxHashSet<_>>()
            .len()
            < names.iter().flatten().count()
        {
            names = names
                .iter()
                .zip(graph.nodes.keys())
                .map(|(name, id)| name.as_ref().map(|_| id.to_string()))
                .collect();
        }
        let (pointing, edges): (Vec<&Edge>, Vec<&Edge>) = graph
            .edges
            .iter()
            .filter(|edge| names[edge.to].is_some())
            .partition(|edge| names[edge.from].is_none());
        let states = || (0..names.len()).filter(|&node| names[node].is_some());
        let mut starts: Vec<usize> = pointing.iter().map(|edge| edge.to).collect();
        starts.sort_unstable();
        starts.dedup();
        if starts.is_empty() {
            let red: Vec<usize> = states()
                .filter(|&node| graph.nodes[node].attributes.is("color", "red"))
                .collect();
            let start = if let [only] = red[..] {
                only
            } else {
                states().next().ok_or("the graph has no states")?
            };
            if red.len() != 1 {
                let name = quoted(names[start].as_deref().unwrap_or_default());
                reader.notes.push(format!("no start state is marked, so the first node, {name}, was taken; an edge `__start0 -> STATE` marks another"));
            } else if states().next() != Some(start) {
                let name = quoted(names[start].as_deref().unwrap_or_default());
                reader.notes.push(format!("the red node, {name}, was taken for the start; an edge `__start0 -> STATE` marks another"));
            }
            starts.push(start);
        }
        Ok(Drawing {
            graph,
            source: reader.text,
            names,
            starts,
            edges,
            is_own,
        })
    }

    fn name(&self, node: usize) -> &str {
        self.names[node].as_deref().unwrap_or_default()
    }

    fn states(&self) -> impl Iterator<Item = (usize, &Attributes<'a>)> {
        let all = self
            .graph
            .nodes
            .values()
            .map(|node| &node.attributes)
            .enumerate();
        all.filter(|&(node, _)| self.names[node].is_some())
    }

    fn error(&self, offset: usize, message: impl Into<String>) -> ReadError {
        ReadError::at(lines::number_at(self.source, offset), message)
    }

    fn is_moore(&self) -> bool {
        !self.is_own
            && self
                .states()
                .all(|(_, node)| node.get("label").and_then(labels::moore_output).is_some())
    }

    fn is_flexfringe(&self) -> bool {
        !self.is_own
            && self
                .states()
                .any(|(_, node)| node.get("label").and_then(labels::final_types).is_some())
    }

    fn guess_kind(&self, reader: &mut Reader) -> Result<Kind, ReadError> {
        let texts = || self.edges.iter().map(|edge| label_text(&edge.attributes));
        let chance = |text: &str| {
            text.trim_end_matches(')')
                .rsplit([':', '('])
                .next()
                .and_then(|last| last.parse::<f64>().ok())
                .filter(|chance| (0.0..=1.0).contains(chance))
        };
        if texts().all(|text| chance(&text).is_some())
            && texts().any(|text| chance(&text).is_some_and(|chance| chance.fract() != 0.0))
        {
            return Err(self.error(self.edges[0].offset, "this is a probabilistic model, which ilp cannot run; to read its labels as plain symbols, give `kind: \"dfa\"`"));
        }
        let is_every =
            |test: fn(&str) -> bool| !self.edges.is_empty() && texts().all(|text| test(&text));
        let has_stack_rules = is_every(|text| {
            text.split_once(',')
                .is_some_and(|(_, rest)| rest.contains("->") || rest.contains('→'))
        });
        if has_stack_rules
            || texts().any(|text| text.contains("push("))
                && texts().any(|text| text.contains("pop("))
        {
            return Err("this is a pushdown automaton, which ilp cannot run; to read its labels as plain symbols, give `kind:`".into());
        }
        if self.is_flexfringe() {
            return Ok(Kind::Dfa);
        }
        if self.is_moore() {
            return Ok(Kind::Mealy);
        }
        if is_every(|text| {
            text.split_once('/')
                .and_then(|(_, action)| labels::write_and_move(action.trim()))
                .is_some()
        }) {
            reader.notes.push("every label ends in a move, so it was read as a Turing machine; `kind:` names another".into());
            return Ok(Kind::Turing);
        }
        if let Some(text) = texts().find(|text| labels::looks_like_several(text)) {
            reader.notes.push(format!(
                "the label {} was read as one transition; for several, give each its own edge",
                quoted(&text)
            ));
        }
        let n_paired = self
            .edges
            .iter()
            .filter(|edge| {
                edge.attributes
                    .get("label")
                    .and_then(labels::inputs_and_output)
                    .is_some()
            })
            .count();
        let marks_acceptance = self.states().any(|(_, node)| is_accepting(node));
        if marks_acceptance && n_paired > 0 && n_paired == self.edges.len() {
            reader.notes.push("some states accept, so it was read as a DFA whose symbols have a slash; `kind: \"mealy\"` splits them".into());
        }
        if !marks_acceptance
            && let Some(text) = texts().find(|text| labels::looks_like_a_path(text))
        {
            reader.notes.push(format!(
                "the label {} was split at its first slash; `kind: \"dfa\"` keeps labels whole",
                quoted(&text)
            ));
        }
        if !marks_acceptance && n_paired == 0 {
            reader.notes.push("no state is a `doublecircle` and no label is `input/output`, so it was read as a DFA that accepts nothing".into());
        }
        Ok(if n_paired > 0 && !marks_acceptance {
            Kind::Mealy
        } else {
            Kind::Dfa
        })
    }

    fn extra_symbols(&self) -> Option<Alphabet> {
        Some(
            exact(&self.graph.attributes, ALPHABET)?
                .iter()
                .map(|text| Symbol::new(text))
                .collect(),
        )
    }

    fn acceptor(&self, reader: &mut Reader) -> Result<Machine, ReadError> {
        let is_flexfringe = self.is_flexfringe();
        let types = |node: &Attributes| {
            node.get("label")
                .and_then(labels::final_types)
                .unwrap_or_default()
        };
        let positive = if self
            .states()
            .any(|(_, node)| types(node).contains(&"1".into()))
        {
            "1"
        } else {
            "0"
        };
        if is_flexfringe {
            reader.notes.push(format!("FlexFringe marks no acceptance, so a state accepts if its `fin:` counts traces of type {positive}"));
        }
        let mut acceptor = Acceptor::default();
        acceptor.extra_symbols = self.extra_symbols().unwrap_or_default();
        for (node, attributes) in self.states() {
            let accepts = if is_flexfringe {
                types(attributes).contains(&positive.into())
            } else {
                is_accepting(attributes)
            };
            acceptor.state(self.name(node), self.starts.contains(&node), accepts);
        }
        let mut n_empty = 0;
        for edge in &self.edges {
            let text = label_text(&edge.attributes);
            let text = if is_flexfringe {
                text.lines().next().unwrap_or_default().trim()
            } else {
                &text
            };
            let symbol = match exact(&edge.attributes, EXACT).as_deref() {
                Some([symbol]) => Some(Symbol::new(symbol)),
                _ if text.is_empty() || (!self.is_own && labels::is_empty_word(text)) => None,
                _ => Some(Symbol::new(text)),
            };
            n_empty += usize::from(symbol.is_none());
            acceptor.connect(self.name(edge.from), symbol, self.name(edge.to));
        }
        if n_empty > 0 {
            reader.notes.push(format!(
                "{} with ε, λ or no label read the empty word",
                counted(n_empty, "edge")
            ));
        }
        Ok(acceptor.finish(reader)?.into())
    }

    fn mealy(&self, reader: &mut Reader) -> Result<Machine, ReadError> {
        let is_moore = self.is_moore();
        if is_moore {
            reader.notes.push("this Moore machine was read as a Mealy machine that gives the output of each state it enters, so the start state's output before any input is left out".into());
        }
        let symbols = |edge: &Edge| {
            let label = edge.attributes.get("label");
            let (inputs, output) = match exact(&edge.attributes, EXACT).as_deref() {
                Some([input, output]) => (vec![input.clone()], output.clone()),
                _ if is_moore => {
                    let input =
                        Some(label_text(&edge.attributes)).filter(|input| !input.is_empty())?;
                    (
                        vec![input],
                        labels::moore_output(self.graph.nodes[edge.to].attributes.get("label")?)?,
                    )
                }
                _ => labels::inputs_and_output(label?)?,
            };
            Some((inputs, Symbol::new(&output)))
        };
        Ok(self
            .table(reader, "input/output", |_| true, symbols)?
            .into())
    }

    fn turing(&self, reader: &mut Reader) -> Result<Machine, ReadError> {
        let halts = |node: usize| is_accepting(&self.graph.nodes[node].attributes);
        let symbols = |edge: &Edge| {
            let (read, write, movement) = match exact(&edge.attributes, EXACT).as_deref() {
                Some([read, write, movement]) => {
                    (vec![read.clone()], write.clone(), Move::parse(movement)?)
                }
                _ => {
                    let (read, action) = labels::inputs_and_output(edge.attributes.get("label")?)?;
                    let (write, movement) = labels::write_and_move(&action)?;
                    (read, write.to_owned(), movement)
                }
            };
            let halt = halts(edge.to).then(|| Symbol::new(self.name(edge.to)));
            Some((
                read,
                Action {
                    write: Symbol::new(&write),
                    movement,
                    halt,
                },
            ))
        };
        let table = self.table(reader, "read/write move", |node| !halts(node), symbols)?;
        Ok(Turing {
            problem_alphabet: self.extra_symbols(),
            ..table.into()
        }
        .into())
    }

    fn table<O: Label>(
        &self,
        reader: &Reader,
        form: &str,
        is_running: impl Fn(usize) -> bool,
        symbols: impl Fn(&Edge) -> Option<(Vec<String>, O)>,
    ) -> Result<Automaton<(), O>, ReadError> {
        let [start] = self.starts[..] else {
            return Err(self.error(
                self.graph.nodes[self.starts[1]].offset,
                "this is a second start state, and only an acceptor may have several",
            ));
        };
        let mut builder = Builder::new(self.name(start));
        self.states()
            .filter(|&(node, _)| is_running(node))
            .for_each(|(node, _)| builder.label(self.name(node), ()));
        if !self.graph.attributes.is(KIND, Kind::Turing.keyword()) {
            self.extra_symbols()
                .unwrap_or_default()
                .iter()
                .for_each(|&symbol| builder.symbol(symbol));
        }
        for edge in &self.edges {
            let (inputs, output) = symbols(edge).ok_or_else(|| self.error(edge.offset, format!("expected a label of the form `{form}`; if this is an acceptor, give `kind: \"dfa\"`")))?;
            let from = builder.state(self.name(edge.from));
            let to = if is_running(edge.to) {
                builder.state(self.name(edge.to))
            } else {
                0
            };
            for input in inputs {
                if let Err(clash) = builder.rule(from, Symbol::new(&input), output, to, edge.offset)
                    && !clash.is_repeat
                {
                    let (state, first) = (
                        quoted(self.name(edge.from)),
                        lines::number_at(self.source, clash.first),
                    );
                    return Err(self.error(edge.offset, format!("state {state} has another transition on {}, on line {first}, and ilp cannot run a nondeterministic transducer", quoted(&input))));
                }
            }
        }
        Ok(builder.finish(reader.budget)?)
    }
}

fn is_accepting(node: &Attributes) -> bool {
    node.is("shape", "doublecircle")
        || node.is("shape", "doubleoctagon")
        || node.is("peripheries", "2")
}
