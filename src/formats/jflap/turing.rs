//! JFLAP's Turing machines.

use rustc_hash::FxHashSet;

use super::structure::{Structure, child, text};
use crate::automata::{Move, any_symbol};
use crate::base::Symbol;
use crate::formats::program::{Instruction, Program, halting_start};
use crate::formats::{Content, ReadError, Reader};

/// The symbol that the author uses as the blank, where that is not JFLAP's.
fn own_blank(reader: &mut Reader, structure: &Structure) -> Option<Symbol> {
    if let Some(chosen) = &reader.options.blank {
        return (!chosen.is_empty()).then(|| Symbol::new(chosen));
    }
    let mentions = |symbol: &str| {
        structure
            .transitions
            .iter()
            .any(|&(node, ..)| text(node, "read") == symbol || text(node, "write") == symbol)
    };
    if structure.is_literal || mentions("") || !mentions("#") {
        return None;
    }
    reader.notes.push("no rule mentions JFLAP's blank, so `#` was taken for the blank; `blank: \"\"` keeps JFLAP's".into());
    Some('#'.into())
}

pub fn read(reader: &mut Reader, structure: &Structure) -> Result<Content, ReadError> {
    if let Some(tapes) = child(structure.root, "tapes")
        && let count = tapes.text().unwrap_or("1").trim()
        && count != "1"
    {
        return Err(structure.error(
            tapes,
            format!("this Turing machine has {count} tapes, and ilp runs only those with one"),
        ));
    }
    let start = &structure.states[structure.start];
    if start.is_final {
        return Err(halting_start(structure.line(start.node), &start.name));
    }
    let has_underscore = structure
        .transitions
        .iter()
        .any(|&(node, ..)| text(node, "read") == "_" || text(node, "write") == "_");
    let blank = own_blank(reader, structure).unwrap_or(if has_underscore {
        '□'.into()
    } else {
        Symbol::BLANK
    });
    let mut program = Program::new(&start.name, blank);
    program.problem_alphabet = structure.alphabet();
    structure
        .states
        .iter()
        .filter(|state| !state.is_final)
        .for_each(|state| program.state(&state.name));
    let reads: FxHashSet<(usize, &str)> = structure
        .transitions
        .iter()
        .map(|&(node, from, _)| (from, text(node, "read")))
        .collect();
    // JFLAP stops in a final state, whatever leaves it.
    for &(node, from, to) in structure
        .transitions
        .iter()
        .filter(|&&(_, from, _)| !structure.states[from].is_final)
    {
        let symbol = |label: &str| match label {
            "" => Ok(blank),
            "~" => Ok(any_symbol()),
            _ if structure.is_literal || label.chars().count() == 1 => Ok(Symbol::new(label)),
            _ if label.contains('}') => Err(structure.error(
                node,
                format!("`{label}` binds a variable, which ilp cannot run"),
            )),
            _ => Err(structure.error(
                node,
                format!("a cell holds one character, but `{label}` is more"),
            )),
        };
        let read = match text(node, "read") {
            label
                if !structure.is_literal
                    && let Some(excepted) =
                        label.strip_prefix('!').filter(|rest| !rest.is_empty()) =>
            {
                if !reads.contains(&(from, excepted)) {
                    return Err(structure.error(node, format!("`{label}` needs a rule for `{excepted}` in the same state, since ilp's wildcard takes every symbol without a rule")));
                }
                any_symbol()
            }
            label => symbol(label)?,
        };
        let movement = Move::parse(text(node, "move").trim())
            .ok_or_else(|| structure.error(node, "a move is L, R or S"))?;
        let instruction = Instruction {
            line: structure.line(node),
            write: symbol(text(node, "write"))?,
            movement,
            next: structure.name(to),
            halts: structure.states[to].is_final,
        };
        program.rule(structure.name(from), read, instruction)?;
    }
    program.finish(reader)
}
