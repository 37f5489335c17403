//! A Turing machine as another tool writes it, with a blank of its own.

use super::{Content, ReadError, Reader};
use crate::automata::{Action, Builder, Move, Turing, any_symbol};
use crate::base::text::counted;
use crate::base::{Alphabet, Symbol};

pub struct Program {
    builder: Builder<(), Action, usize>,
    blank: Symbol,
    has_underscore: bool,
    pub problem_alphabet: Option<Alphabet>,
}

/// What a rule does. `write` may be the wildcard.
#[derive(Clone, Copy)]
pub struct Instruction<'a> {
    pub line: usize,
    pub write: Symbol,
    pub movement: Move,
    pub next: &'a str,
    pub halts: bool,
}

impl Program {
    pub fn new(start: &str, blank: Symbol) -> Program {
        Program {
            builder: Builder::new(start),
            blank,
            has_underscore: false,
            problem_alphabet: None,
        }
    }

    pub fn state(&mut self, name: &str) {
        self.builder.state(name);
    }

    /// The file's blank and ilp's change places, so that no two symbols become one.
    fn translated(&mut self, symbol: Symbol) -> Symbol {
        match symbol {
            _ if symbol == self.blank => Symbol::BLANK,
            Symbol::BLANK => {
                self.has_underscore = true;
                self.blank
            }
            _ => symbol,
        }
    }

    pub fn rule(
        &mut self,
        from: &str,
        read: Symbol,
        instruction: Instruction,
    ) -> Result<(), ReadError> {
        let Instruction {
            line,
            write,
            movement,
            next,
            halts,
        } = instruction;
        let write = self.translated(if write == any_symbol() { read } else { write });
        let action = Action {
            write,
            movement,
            halt: halts.then(|| Symbol::new(next)),
        };
        let (state, to) = (
            self.builder.state(from),
            if halts { 0 } else { self.builder.state(next) },
        );
        let column = self.translated(read);
        match self.builder.rule(state, column, action, to, line) {
            Err(clash) if !clash.is_repeat => {
                let message = format!(
                    "state {from} has a rule for {read:?} on line {} already, and ilp runs only deterministic Turing machines",
                    clash.first
                );
                Err(ReadError::at(line, message))
            }
            _ => Ok(()),
        }
    }

    pub fn finish(self, reader: &mut Reader) -> Result<Content, ReadError> {
        let blank = self.blank;
        if blank != Symbol::BLANK {
            let exchange = if self.has_underscore {
                format!(", and its \"_\" is written {blank:?}")
            } else {
                String::new()
            };
            reader.notes.push(format!(
                "its blank {blank:?} is written \"_\" here, in inputs too{exchange}"
            ));
        }
        let turing = Turing {
            problem_alphabet: self.problem_alphabet,
            ..self.builder.finish(reader.budget)?.into()
        };
        Ok(Content::Machine(turing.into()))
    }
}

/// Names the rules that gave way to others, each as its state, its symbol, its line and the line that counts.
pub fn overruled_note(
    overruled: &[(&str, Symbol, usize, usize)],
    authority: &str,
) -> Option<String> {
    let &(state, read, lost, taken) = overruled.first()?;
    let read = if read == any_symbol() {
        '*'.into()
    } else {
        read
    };
    let others = match overruled.len() - 1 {
        0 => String::new(),
        count => format!("; so too for {} more", counted(count, "rule")),
    };
    Some(format!(
        "state {state} has rules for {read:?} on lines {lost} and {taken}, and that on line {taken} counts, {authority}{others}"
    ))
}

/// A run takes at least one step.
pub fn halting_start(line: usize, name: &str) -> ReadError {
    ReadError::at(
        line,
        format!("the start state {name} halts, so the machine would never take a step"),
    )
}
