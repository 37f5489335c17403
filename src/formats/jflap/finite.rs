//! JFLAP's finite automata, whose labels people use in several ways, and its transducers.

use indexmap::IndexSet;

use super::structure::{Structure, text};
use crate::automata::Builder;
use crate::base::{Limit, Symbol};
use crate::formats::acceptor::Acceptor;
use crate::formats::{Content, Labels, ReadError, Reader};

/// JFLAP's `[a-z]`.
fn range(label: &str) -> Option<std::ops::RangeInclusive<char>> {
    match label.chars().collect::<Vec<_>>()[..] {
        ['[', first, '-', last, ']'] => Some(first..=last),
        _ => None,
    }
}

/// The parts of `a, b`, or else the whole.
fn parts(label: &str) -> Vec<&str> {
    let parts: Vec<&str> = label.split(',').map(str::trim).collect();
    if parts.contains(&"") {
        vec![label]
    } else {
        parts
    }
}

pub fn acceptor(reader: &mut Reader, structure: &Structure) -> Result<Content, ReadError> {
    let mut acceptor = Acceptor::default();
    acceptor.extra_symbols = structure.alphabet().unwrap_or_default();
    for (number, state) in structure.states.iter().enumerate() {
        acceptor.state(&state.name, number == structure.start, state.is_final);
    }
    let chosen = reader
        .options
        .labels
        .or(structure.is_literal.then_some(Labels::Symbols));
    let is_lambda = |part: &str| chosen.is_none() && ["λ", "ε"].contains(&part);
    // Where some labels are letters, the longer ones are strings of them.
    let has_letters = structure
        .transitions
        .iter()
        .flat_map(|&(node, ..)| parts(text(node, "read")))
        .any(|part| part.chars().count() == 1 && !is_lambda(part));
    let reading = chosen.unwrap_or(if has_letters {
        Labels::Strings
    } else {
        Labels::Symbols
    });
    let mut notes = IndexSet::new();
    let mut n_moves = 0;
    for &(node, from, to) in &structure.transitions {
        let label = text(node, "read");
        let parts = if matches!(chosen, None | Some(Labels::Lists)) {
            parts(label)
        } else {
            vec![label]
        };
        notes.extend((parts.len() > 1).then_some("a label such as `a,b` was read as \"a or b\"; `labels: \"strings\"` reads it letter by letter, as JFLAP does"));
        for part in parts {
            let paths: Vec<Vec<Symbol>> = match range(part) {
                Some(letters) if chosen != Some(Labels::Symbols) => {
                    letters.map(|letter| vec![letter.into()]).collect()
                }
                _ if part.is_empty() => vec![Vec::new()],
                _ if is_lambda(part) => {
                    notes.insert("the label λ or ε was read as the empty word; `labels: \"strings\"` reads it as a letter, as JFLAP does");
                    vec![Vec::new()]
                }
                _ => {
                    let (path, note) = match reading {
                        Labels::Symbols | Labels::Lists => (
                            vec![Symbol::new(part)],
                            "each longer label was read as one symbol; `labels: \"strings\"` reads it letter by letter, as JFLAP does",
                        ),
                        Labels::Strings => (
                            part.chars().map(Symbol::from).collect(),
                            "each longer label was read letter by letter, as JFLAP does; `labels: \"symbols\"` reads it as one symbol",
                        ),
                    };
                    notes.extend((chosen.is_none() && part.chars().count() > 1).then_some(note));
                    vec![path]
                }
            };
            for path in paths {
                n_moves += 1;
                reader.budget.count(Limit::Items, n_moves)?;
                acceptor.connect_by(structure.name(from), &path, structure.name(to));
            }
        }
    }
    reader.notes.extend(notes.into_iter().map(String::from));
    Ok(Content::Machine(acceptor.finish(reader)?.into()))
}

/// A Moore machine's transition gives the output of the state that it enters.
pub fn transducer(reader: &mut Reader, structure: &Structure) -> Result<Content, ReadError> {
    let mut builder = Builder::<(), Symbol, usize>::new(structure.name(structure.start));
    structure
        .states
        .iter()
        .for_each(|state| builder.label(&state.name, ()));
    structure
        .alphabet()
        .unwrap_or_default()
        .iter()
        .for_each(|&symbol| builder.symbol(symbol));
    let is_moore = structure.kind == "moore";
    let (mut has_silent, mut has_lists) = (false, false);
    for &(node, from, to) in &structure.transitions {
        let read = Some(text(node, "read"))
            .filter(|read| !read.is_empty())
            .ok_or_else(|| {
                structure.error(
                    node,
                    "a transition of a Mealy or Moore machine must read a symbol",
                )
            })?;
        let output = if is_moore {
            text(structure.states[to].node, "output")
        } else {
            text(node, "transout")
        };
        has_silent |= output.is_empty();
        let (source, target) = (
            builder.state(structure.name(from)),
            builder.state(structure.name(to)),
        );
        let output = Symbol::new(if output.is_empty() { "λ" } else { output });
        let reads = if structure.is_literal || reader.options.labels.is_some() {
            vec![read]
        } else {
            parts(read)
        };
        has_lists |= reads.len() > 1;
        for read in reads {
            if let Err(clash) = builder.rule(
                source,
                Symbol::new(read),
                output,
                target,
                structure.line(node),
            ) && !clash.is_repeat
            {
                return Err(structure.error(
                    node,
                    format!(
                        "state {} has a transition on `{read}` on line {} already",
                        structure.name(from),
                        clash.first
                    ),
                ));
            }
        }
    }
    reader.notes.extend(has_lists.then(|| "a label such as `a,b` was read as \"a or b\"; `labels: \"symbols\"` reads it as one symbol".into()));
    reader
        .notes
        .extend(has_silent.then(|| "an empty output was read as the symbol λ".into()));
    reader.notes.extend(is_moore.then(|| {
        "it is a Moore machine, so each transition gives the output of the state that it enters"
            .into()
    }));
    Ok(Content::Machine(builder.finish(reader.budget)?.into()))
}
