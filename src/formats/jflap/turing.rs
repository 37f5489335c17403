//! JFLAP's Turing machines.

use rustc_hash::{FxHashMap, FxHashSet};

use super::BLANK;
use super::structure::{Label, Structure};
use crate::automata::{Move, State, any_symbol};
use crate::base::Symbol;
use crate::formats::diagram::{Arrow, note_once};
use crate::formats::program::{Instruction, Program, halting_start};
use crate::formats::{Advised, Content, ReadError, Reader};

/// Which cells a transition applies to.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Test {
    Is(Symbol),
    /// `!x`.
    IsNot(Symbol),
    /// `~`.
    Any,
}

impl Test {
    fn passes(self, symbol: Symbol) -> bool {
        match self {
            Test::Is(only) => symbol == only,
            Test::IsNot(excepted) => symbol != excepted,
            Test::Any => true,
        }
    }
}

/// The symbol that the author uses as the blank, or one that can stand for JFLAP's.
fn blank(reader: &mut Reader, structure: &Structure) -> Symbol {
    let mentions = |symbol: &str| {
        let mut labels = structure.labels.iter();
        labels.any(|it| {
            it.read == symbol || it.write == symbol || it.read.strip_prefix('!') == Some(symbol)
        })
    };
    let own = match reader.options.blank.as_deref() {
        Some("" | BLANK) => None,
        Some(chosen) => Some(Symbol::new(chosen)),
        None if structure.is_literal || mentions("") || mentions(BLANK) || !mentions("#") => None,
        None => {
            let advice = reader.advice("blank", Advised::Text(""));
            reader.notes.push(format!("no rule mentions JFLAP's blank, so `#` was taken for the blank; {advice} keeps JFLAP's"));
            Some('#'.into())
        }
    };
    let usual = if !structure.is_literal && mentions("_") {
        Symbol::new(BLANK)
    } else {
        Symbol::BLANK
    };
    own.unwrap_or(usual)
}

struct Cells<'a> {
    structure: &'a Structure<'a>,
    blank: Symbol,
}

impl Cells<'_> {
    fn symbol(&self, arrow: &Arrow, text: &str) -> Result<Symbol, ReadError> {
        let message = match text {
            "" => return Ok(self.blank),
            "~" => return Ok(any_symbol()),
            _ if self.structure.is_literal => return Ok(Symbol::new(text)),
            BLANK => return Ok(self.blank),
            _ if text.chars().count() == 1 => return Ok(Symbol::new(text)),
            _ if text.contains('}') => format!("`{text}` binds a variable, which ilp cannot run"),
            _ => format!("a cell holds one character, but `{text}` is more"),
        };
        Err(self.structure.error(arrow.offset, message))
    }

    fn test(&self, arrow: &Arrow) -> Result<Test, ReadError> {
        let Label { read, exact, .. } = self.structure.label(arrow);
        let symbol = match (exact, read.strip_prefix('!')) {
            (Some(symbol), _) => *symbol,
            // JFLAP looks only at the first character after `!`.
            (None, Some(rest)) if !self.structure.is_literal => {
                let first = &rest[..rest.ceil_char_boundary(1)];
                return Ok(Test::IsNot(if first == "~" {
                    '~'.into()
                } else {
                    self.symbol(arrow, first)?
                }));
            }
            (None, _) => self.symbol(arrow, read)?,
        };
        Ok(if symbol == any_symbol() {
            Test::Any
        } else {
            Test::Is(symbol)
        })
    }
}

pub fn read(reader: &mut Reader, structure: &Structure) -> Result<Content, ReadError> {
    let line_ends: Vec<usize> = memchr::memchr_iter(b'\n', reader.text.as_bytes()).collect();
    let line = |offset: u32| 1 + line_ends.partition_point(|&end| end < offset as usize);
    let start = structure.state(structure.start);
    if start.is_final {
        return Err(halting_start(line(start.offset), &start.name));
    }
    let blank = blank(reader, structure);
    let cells = Cells { structure, blank };
    let mut program = Program::new(&start.name, blank);
    program.problem_alphabet = structure.alphabet.clone();
    let running = structure.states.iter().filter(|state| !state.is_final);
    running.for_each(|state| program.state(&state.name));

    let mut wildcards = FxHashMap::<State, (Test, &Arrow)>::default();
    let mut tested = FxHashSet::<(State, Symbol)>::default();
    let mut overruled = None;
    for (number, arrow) in structure.arrows.iter().enumerate() {
        reader.budget.poll_at(number)?;
        let (from, to) = (structure.state(arrow.from), structure.state(arrow.to));
        if from.is_final {
            note_once(
                reader,
                "JFLAP stops in a final state, so the rules that leave one were left out",
            );
            continue;
        }
        let (test, label) = (cells.test(arrow)?, structure.label(arrow));
        if let Some(&(earlier, rival)) = wildcards.get(&arrow.from) {
            match test {
                Test::Is(symbol) if earlier.passes(symbol) => {
                    overruled = overruled.or(Some((rival, arrow)));
                }
                Test::IsNot(_) | Test::Any if test != earlier => {
                    return Err(structure.error(arrow.offset, format!(
                        "state {} has another wildcard on line {}, so the machine is nondeterministic",
                        from.name, line(rival.offset)
                    )));
                }
                Test::Is(_) | Test::IsNot(_) | Test::Any => {}
            }
        }
        let read = match test {
            Test::Is(symbol) => {
                tested.insert((arrow.from, symbol));
                symbol
            }
            Test::IsNot(_) | Test::Any => {
                wildcards.insert(arrow.from, (test, arrow));
                any_symbol()
            }
        };
        let instruction = Instruction {
            line: line(arrow.offset),
            write: cells.symbol(arrow, &label.write)?,
            movement: Move::parse(label.movement.trim())
                .ok_or_else(|| structure.error(arrow.offset, "a move is L, R or S"))?,
            next: &to.name,
            halts: to.is_final,
        };
        program.rule(&from.name, read, instruction)?;
    }

    let overlaps = |&(state, symbol): &(State, Symbol)| {
        wildcards.get(&state).is_some_and(|it| it.0.passes(symbol))
    };
    if let Some((wildcard, rule)) = overruled {
        reader.notes.push(format!(
            "the wildcard on line {} overlaps the rule on line {}, which wins here; JFLAP calls that nondeterministic and takes the first, so put the wildcard last",
            line(wildcard.offset), line(rule.offset)
        ));
    } else if !structure.is_literal && tested.iter().any(overlaps) {
        reader.notes.push("a wildcard follows rules that it overlaps, so it takes only what they leave, though JFLAP calls that nondeterministic".into());
    }
    let mut wildcards: Vec<(Test, &Arrow)> = wildcards.into_values().collect();
    wildcards.sort_unstable_by_key(|(_, arrow)| arrow.offset);
    let mut stuck = String::from("stuck");
    while structure.states.iter().any(|state| state.name == stuck) {
        stuck.push('\'');
    }
    for (test, arrow) in wildcards {
        if let Test::IsNot(excepted) = test
            && !tested.contains(&(arrow.from, excepted))
        {
            note_once(
                reader,
                &format!(
                    "where `!x` has no rule for `x` beside it, `x` takes one more step, to a state {stuck} that has no rules"
                ),
            );
            let instruction = Instruction {
                line: line(arrow.offset),
                write: excepted,
                movement: Move::Stay,
                next: &stuck,
                halts: false,
            };
            program.rule(&structure.state(arrow.from).name, excepted, instruction)?;
        }
    }
    program.finish(reader)
}
