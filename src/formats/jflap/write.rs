//! Writing a machine so that JFLAP runs it as ilp does.

use std::fmt::Write;

use super::{BLANK, EXACT};
use crate::automata::{Kind, Machine, Rule, Target, any_symbol};
use crate::base::text::{joined, quoted};
use crate::base::{Failure, Symbol};
use crate::draw::is_xml_character;
use crate::formats::{Content, Writer};

/// The distance between states, which are laid out in a square.
const SPACING: usize = 150;

fn escaped(text: &str) -> Result<String, String> {
    let mut content = String::with_capacity(text.len());
    for letter in text.chars() {
        match letter {
            '<' | '>' | '&' | '"' | '\n' | '\r' | '\t' => {
                _ = write!(content, "&#{};", u32::from(letter))
            }
            _ if is_xml_character(letter) => content.push(letter),
            _ => {
                let (code, text) = (u32::from(letter), quoted(text));
                return Err(format!(
                    "XML has no way to write the U+{code:04X} in {text}; use .dot"
                ));
            }
        }
    }
    Ok(content)
}

/// A symbol that is read or written, if JFLAP would take it for that symbol.
fn cell(kind: Kind, symbol: Symbol, is_read: bool) -> Result<String, String> {
    let text = symbol.to_string();
    let trouble = match (kind, text.as_str()) {
        (Kind::Turing, "_") => return Ok(String::new()),
        (Kind::Turing, "") => return Ok("~".into()),
        (Kind::Turing, "~" | BLANK) => "has a meaning of its own in JFLAP",
        (Kind::Turing, "!" | "}") if is_read => "has a meaning of its own in JFLAP",
        (Kind::Turing, _) if text.encode_utf16().count() > 1 => {
            "does not fit a cell of JFLAP's tape"
        }
        (Kind::Dfa, _) if text.contains('[') && text.len() > 1 => "would begin a range in JFLAP",
        (Kind::Dfa | Kind::Mealy, "") => "would be no symbol in JFLAP",
        (Kind::Dfa | Kind::Mealy | Kind::Turing, _) => return escaped(&text),
    };
    Err(format!(
        "the symbol {symbol:?} {trouble}; rename it, or use .dot"
    ))
}

/// The `<read>` of a rule. `others` are the state's rules for single symbols.
fn read_element(kind: Kind, read: Symbol, others: &[Rule]) -> Result<String, String> {
    let text = cell(kind, read, true)?;
    Ok(match kind {
        // JFLAP's `~` overlaps every other rule. `!a,b` overlaps neither of those for a and b, and
        // after them applies to the rest.
        Kind::Turing if read == any_symbol() && !others.is_empty() => {
            let name = |rule: &Rule| match rule.read {
                Symbol::BLANK => BLANK.into(),
                symbol => symbol.to_string(),
            };
            let excepted = escaped(&joined(others.iter().map(name), ","))?;
            format!("<read {EXACT}=\"\">!{excepted}</read>")
        }
        Kind::Dfa if text == "[" => format!("<read {EXACT}=\"[\">[[-[]</read>"),
        Kind::Dfa | Kind::Mealy | Kind::Turing => format!("<read>{text}</read>"),
    })
}

pub fn write(writer: &mut Writer, content: &Content) -> Result<String, Failure> {
    let machine = content.machine()?;
    let kind = machine.kind();
    let (halting, alphabet, first_output) = match machine {
        Machine::Dfa(dfa) => (Default::default(), Some(dfa.alphabet()), None),
        Machine::Mealy(mealy) => (
            Default::default(),
            Some(mealy.alphabet()),
            mealy.first_output(),
        ),
        Machine::Turing(turing) => (
            turing.halting_states(),
            turing.problem_alphabet.as_ref(),
            None,
        ),
    };
    let type_name = if kind == Kind::Dfa {
        "fa"
    } else {
        kind.keyword()
    };
    let mut text = format!(
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<structure>\n<type>{type_name}</type>\n<automaton>\n"
    );
    let running = machine
        .states()
        .map(|state| (machine.name(state), machine.is_accepting(state)));
    let width = (machine.n_states() + halting.len()).isqrt() + 1;
    for (id, (name, is_final)) in running
        .chain(halting.iter().map(|name| (name.to_string(), true)))
        .enumerate()
    {
        writer.budget.poll_at(id)?;
        let (x, y) = (SPACING * (1 + id % width), SPACING * (1 + id / width));
        let (initial, last) = (
            if id == 0 { "<initial/>" } else { "" },
            if is_final { "<final/>" } else { "" },
        );
        let name = escaped(&name)?;
        let _ = writeln!(
            text,
            "  <state id=\"{id}\" name=\"{name}\"><x>{x}</x><y>{y}</y>{initial}{last}</state>"
        );
    }
    let (mut n_rules, mut long_input, any) = (0, None, any_symbol());
    for from in machine.states() {
        writer.budget.poll_at(from as usize)?;
        let (wildcard, others): (Vec<Rule>, Vec<Rule>) =
            machine.rules_from(from).partition(|rule| rule.read == any);
        for rule in others.iter().chain(&wildcard) {
            n_rules += 1;
            writer.budget.poll_at(n_rules)?;
            long_input =
                long_input.or(Some(rule.read).filter(|&it| it != any && it.as_char().is_none()));
            let to = match rule.to {
                Target::State(state) => state as usize,
                Target::Halt(name) => machine.n_states() + halting.column(name).unwrap_or_default(),
            };
            let read = read_element(kind, rule.read, &others)?;
            let action = match (
                rule.write.map(|it| cell(kind, it, false)).transpose()?,
                rule.movement,
            ) {
                (Some(write), Some(movement)) => {
                    format!("<write>{write}</write><move>{movement}</move>")
                }
                (Some(output), None) => format!("<transout>{output}</transout>"),
                (None, _) => String::new(),
            };
            let _ = writeln!(
                text,
                "  <transition><from>{from}</from><to>{to}</to>{read}{action}</transition>"
            );
        }
    }
    text.push_str("</automaton>\n<ilp>");
    if let Some(alphabet) = alphabet {
        text.push_str("<alphabet>");
        for symbol in alphabet.iter() {
            let _ = write!(text, "<symbol>{}</symbol>", symbol.with_text(escaped)?);
        }
        text.push_str("</alphabet>");
    }
    if let Some(output) = first_output {
        let _ = write!(text, "<first>{}</first>", output.with_text(escaped)?);
        writer.notes.push(format!(
            "JFLAP reads it as a Mealy machine, without the first output, {output:?}"
        ));
    }
    writer.notes.extend(long_input.map(|symbol| {
        format!("JFLAP has only letters, so it reads a symbol such as {symbol:?} letter by letter")
    }));
    Ok(text + "</ilp>\n</structure>\n")
}
