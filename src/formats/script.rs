//! Machines and examples in ilp's own notation. The interpreter reads it back.

use std::fmt::Write;

use super::{Content, Writer};
use crate::automata::{Machine, Rule, Turing, any_symbol};
use crate::base::text::{joined, quoted};
use crate::base::{Alphabet, Stop, Symbol};

pub(super) fn declaration(writer: &mut Writer, content: &Content) -> Result<String, Stop> {
    Ok(match content {
        Content::Machine(saved) => format!("machine Saved = {}\n", machine(saved)),
        Content::Examples(examples) => {
            let mut text = String::from("presentation Saved = [\n");
            for example in examples.iter() {
                writer.poll()?;
                let _ = writeln!(text, "  {example},");
            }
            text + "]\n"
        }
    })
}

/// A symbol or a state's name, in quotes if it needs them.
fn bare(text: &str) -> String {
    let is_plain = !text.is_empty()
        && text
            .chars()
            .all(|letter| letter.is_ascii_alphanumeric() || letter == '_');
    if is_plain {
        text.to_owned()
    } else {
        quoted(text)
    }
}

fn symbol(symbol: Symbol) -> String {
    if symbol == any_symbol() {
        "*".into()
    } else {
        symbol.with_text(bare)
    }
}

/// `dfa { … }`, `mealy { … }` or `turing { … }`.
pub fn machine(machine: &Machine) -> String {
    let name = |state| bare(&machine.name(state));
    let rules: Vec<Rule> = machine.rules().collect();
    let mut text = format!("{} {{\n  start {}\n", machine.kind().keyword(), name(0));
    if let Some(first) = machine.first_output() {
        let _ = writeln!(
            text,
            "  # Its output before any input, {first:?}, has no place in this notation."
        );
    }
    let mut list = |keyword: &str, items: Vec<String>| {
        if !items.is_empty() {
            let _ = writeln!(text, "  {keyword} {}", joined(items, ", "));
        }
    };
    let symbols = |alphabet: &Alphabet| alphabet.iter().copied().map(symbol).collect();
    list(
        "accept",
        machine
            .states()
            .filter(|&state| machine.is_accepting(state))
            .map(name)
            .collect(),
    );
    let read: Alphabet = rules.iter().map(|rule| rule.read).collect();
    match machine {
        Machine::Turing(turing) => {
            list(
                "alphabet",
                turing.problem_alphabet.as_ref().map_or_default(symbols),
            );
            let halting = turing.halting_states();
            let is_running = |name: &str| machine.states().any(|state| machine.name(state) == name);
            if turing.names_its_halts() {
                list("halt", symbols(&halting));
            } else if is_running(Turing::HALT) {
                // A state called `halt` only runs if another is named to halt in its place.
                let mut unused = String::from("(halt)");
                while is_running(&unused) {
                    unused.push('\'');
                }
                list("halt", vec![bare(&unused)]);
            }
        }
        _ if read != *machine.alphabet() => list("alphabet", symbols(machine.alphabet())),
        _ => {}
    }
    let mut is_named: Vec<bool> = machine
        .states()
        .map(|state| state == 0 || machine.is_accepting(state))
        .collect();
    for rule in &rules {
        is_named[rule.from as usize] = true;
        if let crate::automata::Target::State(to) = rule.to {
            is_named[to as usize] = true;
        }
    }
    list(
        "states",
        machine
            .states()
            .filter(|&state| !is_named[state as usize])
            .map(name)
            .collect(),
    );
    for rule in rules {
        let write = rule
            .write
            .map_or_default(|write| format!(" / {}", symbol(write)));
        let movement = rule
            .movement
            .map_or_default(|movement| format!(" {movement}"));
        let _ = writeln!(
            text,
            "  {}: {}{write}{movement} -> {}",
            name(rule.from),
            symbol(rule.read),
            bare(&machine.target_name(rule.to))
        );
    }
    text + "}"
}
