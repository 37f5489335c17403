//! The Turing machines of turingmachine.io.

mod document;

use rustc_hash::FxHashMap;

use super::program::{Instruction, Program, halting_start};
use super::{Content, Format, ReadError, Reader};
use crate::automata::{Move, any_symbol};
use crate::base::Symbol;
use document::{Node, Shape, parse};

pub(super) const FORMAT: Format = Format {
    name: "yaml",
    extensions: &["yaml", "yml"],
    recognises: |text| {
        text.lines()
            .take(200)
            .any(|line| line.trim_start().starts_with("start state:"))
    },
    read,
    write: None,
};

/// Whether each state halts.
type States<'a> = FxHashMap<&'a str, bool>;

fn read(reader: &mut Reader) -> Result<Content, ReadError> {
    let mut root = parse(reader.budget, reader.text, 0)?;
    if let Some(source) = root.get("source code") {
        root = parse(
            reader.budget,
            source.text("the machine as a block of text")?,
            source.line - 1,
        )?;
    }
    let field = |name: &str| {
        root.get(name)
            .ok_or_else(|| root.error(format!("a machine of turingmachine.io needs `{name}:`")))
    };
    let table = field("table")?.entries("the states, each with its rules")?;
    let mut states = States::default();
    for [state, rules] in table {
        let name = state.text("the name of a state")?;
        if states
            .insert(name, rules.entries("a rule for each symbol")?.is_empty())
            .is_some()
        {
            return Err(state.error(format!("state {name} stands twice in the table")));
        }
    }
    let start = field("start state")?;
    let (name, halts) = declared(&states, start)?;
    if halts {
        return Err(halting_start(start.line, name));
    }
    let mut program = Program::new(name, symbol(field("blank")?)?);
    for [state, rules] in table {
        reader.budget.poll()?;
        let state = state.text("")?;
        for [key, written] in rules.entries("")? {
            let synonym = written
                .text("")
                .ok()
                .and_then(|name| root.get("synonyms")?.get(name));
            let instruction = Instruction {
                line: key.line,
                ..instruction(&states, state, synonym.unwrap_or(written))?
            };
            for read in symbols(key)? {
                program.rule(state, read, instruction)?;
            }
        }
    }
    program.finish(reader)
}

fn declared<'a>(states: &States, node: &'a Node) -> Result<(&'a str, bool), ReadError> {
    let name = node.text("the name of a state")?;
    let halts = states
        .get(name)
        .ok_or_else(|| node.error(format!("the table has no state {name}")))?;
    Ok((name, *halts))
}

fn symbol(node: &Node) -> Result<Symbol, ReadError> {
    match node.text("a symbol")? {
        text if text.chars().count() == 1 => Ok(Symbol::new(text)),
        text => Err(node.error(format!("a symbol is one character, but '{text}' is not"))),
    }
}

fn symbols(key: &Node) -> Result<Vec<Symbol>, ReadError> {
    match &key.shape {
        Shape::List(nodes) => nodes.iter().map(symbol).collect(),
        Shape::Text(text) if text.len() > 1 => text
            .split(',')
            .map(|part| {
                symbol(&Node {
                    line: key.line,
                    shape: Shape::Text(part.into()),
                })
            })
            .collect(),
        _ => Ok(vec![symbol(key)?]),
    }
}

fn instruction<'a>(
    states: &States,
    state: &'a str,
    node: &'a Node,
) -> Result<Instruction<'a>, ReadError> {
    const EXPECTED: &str = "L, R, a synonym, or an instruction such as `{write: 1, R: next}`";
    let parsed = |text: &str| Move::parse(text).filter(|&movement| movement != Move::Stay);
    let (mut write, mut target, mut movement) = (
        any_symbol(),
        (state, false),
        node.text("").ok().and_then(parsed),
    );
    if movement.is_none() {
        for [key, value] in node.entries(EXPECTED)? {
            match key.text(EXPECTED)? {
                "write" => write = symbol(value)?,
                text if let (Some(given), None) = (parsed(text), movement) => {
                    movement = Some(given);
                    if !matches!(value.shape, Shape::Empty) {
                        target = declared(states, value)?;
                    }
                }
                text => return Err(key.error(format!("an instruction has one of L and R, and perhaps `write`, so `{text}` has no place here"))),
            }
        }
    }
    let movement = movement.ok_or_else(|| node.error("the instruction needs L or R"))?;
    Ok(Instruction {
        line: node.line,
        write,
        movement,
        next: target.0,
        halts: target.1,
    })
}
