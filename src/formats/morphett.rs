//! Morphett's Turing machines: `STATE READ WRITE MOVE NEXT` on each line, with `*` as a wildcard.

use indexmap::IndexMap;

use super::program::{Instruction, Program, overruled_note};
use super::{Content, Format, ReadError, Reader, lines};
use crate::automata::{Move, any_symbol};
use crate::base::Symbol;
use crate::base::text::counted;

pub(super) const FORMAT: Format = Format {
    name: "morphett",
    extensions: &["morphett"],
    // One bad line should be blamed, and not turn the file into a word list.
    recognises: |text| {
        let are_rules: Vec<bool> = statements(text)
            .filter(|(_, line)| line.contains(char::is_alphanumeric))
            .take(50)
            .map(|(number, line)| rule(number, line).is_ok())
            .collect();
        2 * are_rules.iter().filter(|&&is_rule| is_rule).count() > are_rules.len()
    },
    read,
    write: None,
};

const START: &str = "0";

fn statements(text: &str) -> impl Iterator<Item = (usize, &str)> {
    lines::filled(text).filter_map(|(number, line)| {
        Some((
            number,
            line.split(';').next().filter(|line| !line.is_empty())?,
        ))
    })
}

fn halts(state: &str) -> bool {
    state.to_lowercase().starts_with("halt")
}

fn rule(line: usize, text: &str) -> Result<(&str, Symbol, Instruction<'_>), ReadError> {
    let refuse = |message: &str| ReadError::at(line, message);
    let ([state, read, write, movement, next] | [state, read, write, movement, next, "!"]) =
        text.split_whitespace().collect::<Vec<_>>()[..]
    else {
        return Err(refuse(
            "expected a state, the symbol read, the symbol written, a move and the next state; a comment begins with `;`",
        ));
    };
    let symbol = |text: &str| match text {
        "*" => Ok(any_symbol()),
        _ if text.chars().count() == 1 => Ok(Symbol::new(text)),
        _ => Err(refuse(&format!(
            "a symbol is one character, but `{text}` is more"
        ))),
    };
    let movement = match movement {
        "l" | "L" => Move::Left,
        "r" | "R" => Move::Right,
        "*" => Move::Stay,
        _ => return Err(refuse("a move is l, r or *")),
    };
    Ok((
        state,
        symbol(read)?,
        Instruction {
            line,
            write: symbol(write)?,
            movement,
            next,
            halts: halts(next),
        },
    ))
}

fn read(reader: &mut Reader) -> Result<Content, ReadError> {
    let mut states: IndexMap<&str, IndexMap<Symbol, Instruction>> =
        IndexMap::from_iter([(START, IndexMap::new())]);
    let (mut overruled, mut idle) = (Vec::new(), Vec::new());
    for (number, line) in statements(reader.text) {
        reader.poll(number)?;
        let (state, read, instruction) = rule(number, line)?;
        if halts(state) {
            idle.push((state, number));
            continue;
        }
        let earlier = states.entry(state).or_default().insert(read, instruction);
        overruled.extend(earlier.map(|earlier| (state, read, earlier.line, number)));
        states.entry(instruction.next).or_default();
    }
    reader
        .notes
        .extend(overruled_note(&overruled, "as in Morphett's simulator"));
    if let Some((state, line)) = idle.first() {
        reader.notes.push(format!(
            "passed over {} from line {line} on, since a state such as {state}, whose name begins with `halt`, halts",
            counted(idle.len(), "rule")
        ));
    }
    let shared = states.shift_remove("*").unwrap_or_default();
    if states[START].is_empty() && shared.is_empty() {
        return Err("the machine starts in state 0, which has no rule".into());
    }
    let mut program = Program::new(START, Symbol::BLANK);
    for (&state, own) in states.iter().filter(|(state, _)| !halts(state)) {
        reader.budget.poll()?;
        program.state(state);
        // A state's own wildcard comes before any rule for all states.
        let inherited = shared
            .iter()
            .filter(|(read, _)| !own.contains_key(*read) && !own.contains_key(&any_symbol()));
        for (&read, &instruction) in own.iter().chain(inherited) {
            let next = if instruction.next == "*" {
                state
            } else {
                instruction.next
            };
            program.rule(
                state,
                read,
                Instruction {
                    next,
                    ..instruction
                },
            )?;
        }
    }
    program.finish(reader)
}
