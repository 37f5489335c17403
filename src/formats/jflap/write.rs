//! Writing a machine for JFLAP.

use std::fmt::Write;

use crate::automata::{Kind, Machine, Target, any_symbol};
use crate::base::{Failure, Symbol};
use crate::formats::{Content, Writer};

/// The distance between states, which are laid out in a square.
const SPACING: usize = 150;

fn escaped(text: &str) -> String {
    let escape = |letter: char| match letter {
        '<' | '>' | '&' | '"' | '\n' | '\r' | '\t' => format!("&#{};", u32::from(letter)),
        _ => letter.into(),
    };
    text.chars().map(escape).collect()
}

pub fn write(writer: &mut Writer, content: &Content) -> Result<String, Failure> {
    let machine = content.machine()?;
    let (halting, alphabet) = match machine {
        Machine::Turing(turing) => (turing.halting_states(), turing.problem_alphabet.as_ref()),
        _ => (Default::default(), Some(machine.alphabet())),
    };
    let is_turing = machine.kind() == Kind::Turing;
    let cell = |symbol: Symbol| match symbol {
        Symbol::BLANK if is_turing => String::new(),
        _ if symbol == any_symbol() => "~".into(),
        _ => symbol.with_text(escaped),
    };
    let kind = if machine.kind() == Kind::Dfa {
        "fa"
    } else {
        machine.kind().keyword()
    };
    let mut text = format!(
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<structure>\n<type>{kind}</type>\n<automaton>\n"
    );
    let running = machine
        .states()
        .map(|state| (machine.name(state), machine.is_accepting(state)));
    let width = (machine.n_states() + halting.len()).isqrt() + 1;
    for (id, (name, is_final)) in running
        .chain(halting.iter().map(|name| (name.to_string(), true)))
        .enumerate()
    {
        let (x, y) = (SPACING * (1 + id % width), SPACING * (1 + id / width));
        let (initial, last) = (
            if id == 0 { "<initial/>" } else { "" },
            if is_final { "<final/>" } else { "" },
        );
        let _ = writeln!(
            text,
            "  <state id=\"{id}\" name=\"{}\"><x>{x}</x><y>{y}</y>{initial}{last}</state>",
            escaped(&name)
        );
    }
    for rule in machine.rules() {
        let to = match rule.to {
            Target::State(state) => state as usize,
            Target::Halt(name) => machine.n_states() + halting.column(name).unwrap_or_default(),
        };
        let action = match (rule.write.map(cell), rule.movement) {
            (Some(write), Some(movement)) => {
                format!("<write>{write}</write><move>{movement}</move>")
            }
            (Some(output), None) => format!("<transout>{output}</transout>"),
            _ => String::new(),
        };
        let _ = writeln!(
            text,
            "  <transition><from>{}</from><to>{to}</to><read>{}</read>{action}</transition>",
            rule.from,
            cell(rule.read)
        );
    }
    let symbols = alphabet.map(|alphabet| {
        let symbols: String = alphabet
            .iter()
            .map(|symbol| format!("<symbol>{}</symbol>", symbol.with_text(escaped)))
            .collect();
        format!("<alphabet>{symbols}</alphabet>")
    });
    let _ = writeln!(
        text,
        "</automaton>\n<ilp>{}</ilp>\n</structure>",
        symbols.unwrap_or_default()
    );
    writer.if_faithful(content, text, "x.jff")
}
