//! The practical learner. It searches partial machines, and defines a transition only when a run
//! reaches it, so one failed run discards every machine that agrees on the transitions used.
//!
//! Three reductions lose no function, no state and no step: states are numbered as they are first
//! used; a halting step does not move; and no other step stays, since it could do at once what the
//! step after it does.

use super::{Enumeration, Pair, Standing};
use crate::automata::{Action, Automaton, Move, Turing};
use crate::base::{Alphabet, Budget, Limit, Stop, Symbol};

pub struct Partial {
    symbols: Alphabet,
    blank: u8,
    schedule: Box<dyn Iterator<Item = (usize, u64)>>,
    most_states: usize,
    constant: u64,
    /// A row for each state.
    rules: Vec<Option<Rule>>,
    /// The transitions defined, in order. Entries past `depth` are spare buffers.
    choices: Vec<Choice>,
    depth: usize,
    run: Run,
    /// The input and the output of each pair, as columns.
    spelt: Vec<(Vec<u8>, Vec<u8>)>,
}

#[derive(Clone, Copy)]
struct Rule {
    write: u8,
    is_right: bool,
    /// None halts.
    next: Option<u8>,
}

#[derive(Default)]
struct Choice {
    /// As it stood when it reached the transition.
    run: Run,
    /// The number of the next rule to try for it.
    option: usize,
    /// The states in use before it, and whether some rule before it halts.
    n_states: usize,
    can_halt: bool,
}

#[derive(Clone, Default)]
struct Run {
    pair: usize,
    /// Empty before the pair has been begun.
    tape: Vec<u8>,
    head: usize,
    state: usize,
    n_steps: u64,
}

enum Halt {
    /// On a transition that is not defined.
    Undefined,
    Right,
    Wrong,
}

/// Stages of a number of states and a constant. A stage comes after those with fewer states and a
/// constant as large, and every pair of the two is reached. Few states with a large constant are
/// far cheaper than one state more, so the constants run ahead.
fn schedule() -> impl Iterator<Item = (usize, u64)> {
    (1usize..60).flat_map(|round| {
        let earlier = (1..round).map(move |n_states| (n_states, 4 << round));
        earlier.chain((0..=round + 1).map(move |doublings| (round, 1 << doublings)))
    })
}

impl Partial {
    /// Every pair must be over `tape` and the blank, which are at most 256 symbols.
    pub fn new(tape: &[Symbol]) -> Partial {
        let symbols: Alphabet = tape.iter().copied().chain([Symbol::BLANK]).collect();
        let blank = symbols.column(Symbol::BLANK).unwrap_or_default() as u8;
        let mut search = Partial {
            symbols,
            blank,
            schedule: Box::new(schedule()),
            most_states: 0,
            constant: 0,
            rules: Vec::new(),
            choices: Vec::new(),
            depth: 0,
            run: Run::default(),
            spelt: Vec::new(),
        };
        search.next_stage();
        search
    }

    fn next_stage(&mut self) {
        (self.most_states, self.constant) = self
            .schedule
            .next()
            .unwrap_or((self.most_states, self.constant));
        self.rules = vec![None; self.most_states * self.symbols.len()];
        self.run = Run::default();
    }

    fn cell(&self, run: &Run) -> usize {
        run.state * self.symbols.len() + usize::from(run.tape[run.head])
    }

    /// Runs on the present pair until it halts, is too slow, or needs a transition.
    fn proceed(&mut self, bound: u64) -> Halt {
        const MARGIN: usize = 8;
        let (input, output) = &self.spelt[self.run.pair];
        let (run, blank, width) = (&mut self.run, self.blank, self.symbols.len());
        if run.tape.is_empty() {
            run.tape
                .extend([blank; MARGIN].iter().chain(input).chain(&[blank; MARGIN]));
            (run.head, run.state, run.n_steps) = (MARGIN, 0, 0);
        }
        while run.n_steps < bound {
            let Some(rule) = self.rules[run.state * width + usize::from(run.tape[run.head])] else {
                return Halt::Undefined;
            };
            run.tape[run.head] = rule.write;
            run.n_steps += 1;
            let Some(next) = rule.next else {
                let start = run.tape.iter().position(|&cell| cell != blank).unwrap_or(0);
                let rest = run.tape[start..].strip_prefix(&output[..]);
                return if rest.is_some_and(|rest| rest.iter().all(|&cell| cell == blank)) {
                    Halt::Right
                } else {
                    Halt::Wrong
                };
            };
            run.state = next.into();
            run.head = run.head + 2 * usize::from(rule.is_right) - 1;
            if run.head == 0 || run.head + 1 == run.tape.len() {
                if runs_away(
                    &self.rules[usize::from(blank)..],
                    width,
                    run.state,
                    run.head > 0,
                ) {
                    return Halt::Wrong;
                }
                let margin = std::iter::repeat_n(blank, run.tape.len());
                let end = if run.head == 0 { 0 } else { run.tape.len() };
                run.head += if end == 0 { margin.len() } else { 0 };
                run.tape.splice(end..end, margin);
            }
        }
        Halt::Wrong
    }

    fn open_choice(&mut self) {
        let (n_states, can_halt) = match self.depth.checked_sub(1).map(|last| {
            (
                &self.choices[last],
                self.rules[self.cell(&self.choices[last].run)],
            )
        }) {
            Some((last, Some(rule))) => (
                last.n_states
                    .max(rule.next.map_or(0, |next| usize::from(next) + 1)),
                last.can_halt || rule.next.is_none(),
            ),
            _ => (1, false),
        };
        if self.depth == self.choices.len() {
            self.choices.push(Choice::default());
        }
        let choice = &mut self.choices[self.depth];
        std::mem::swap(&mut choice.run, &mut self.run);
        (choice.option, choice.n_states, choice.can_halt) = (0, n_states, can_halt);
        self.depth += 1;
    }

    /// Gives the latest transition that has one its next rule, and puts the run back there.
    fn next_option(&mut self) {
        let width = self.symbols.len();
        while let Some(last) = self.depth.checked_sub(1) {
            let cell = self.cell(&self.choices[last].run);
            let choice = &mut self.choices[last];
            // The last free transition of a machine that cannot halt yet must halt.
            let must_halt = !choice.can_halt && self.depth == self.rules.len();
            let n_targets = if must_halt {
                0
            } else {
                self.most_states.min(choice.n_states + 1)
            };
            let (write, kind) = (choice.option % width, choice.option / width);
            choice.option += 1;
            self.rules[cell] = (kind <= 2 * n_targets).then(|| Rule {
                write: write as u8,
                is_right: kind % 2 == 1,
                next: kind.checked_sub(1).map(|kind| (kind / 2) as u8),
            });
            if self.rules[cell].is_some() {
                let tape = std::mem::take(&mut self.run.tape);
                self.run = Run { tape, ..choice.run };
                self.run.tape.clone_from(&choice.run.tape);
                return;
            }
            self.depth = last;
        }
        self.next_stage();
    }

    fn machine(&self, budget: &Budget) -> Result<Turing, Stop> {
        let step = |&state: &u8, column: usize| {
            Ok(
                self.rules[usize::from(state) * self.symbols.len() + column].map(|rule| {
                    let movement = if rule.next.is_none() {
                        Move::Stay
                    } else if rule.is_right {
                        Move::Right
                    } else {
                        Move::Left
                    };
                    (
                        rule.next.unwrap_or(0),
                        Action::new(
                            self.symbols[usize::from(rule.write)],
                            movement,
                            rule.next.is_none(),
                        ),
                    )
                }),
            )
        };
        Ok(
            Automaton::explore(budget, self.symbols.clone(), 0, |_| (), step)?
                .0
                .into(),
        )
    }
}

/// Whether, with only blanks ahead, it keeps moving that way through more states than there are.
fn runs_away(on_blank: &[Option<Rule>], width: usize, mut state: usize, is_right: bool) -> bool {
    (0..on_blank.len().div_ceil(width)).all(|_| {
        on_blank[state * width]
            .filter(|rule| rule.is_right == is_right)
            .and_then(|rule| rule.next)
            .map(|next| state = next.into())
            .is_some()
    })
}

impl Enumeration for Partial {
    fn advance(
        &mut self,
        budget: &Budget,
        pairs: &[Pair],
        most_work: u64,
    ) -> Result<Standing, Stop> {
        let spell = |word: &[Symbol]| {
            word.iter()
                .map(|&symbol| self.symbols.column(symbol).unwrap_or_default() as u8)
                .collect()
        };
        self.spelt.extend(Vec::from_iter(
            pairs[self.spelt.len()..]
                .iter()
                .map(|pair| (spell(&pair.input), spell(&pair.output))),
        ));
        let (mut work, mut next_poll) = (0, 0);
        while work < most_work
            && let Some(pair) = pairs.get(self.run.pair)
        {
            if work >= next_poll {
                budget.poll()?;
                next_poll = work + 100_000;
            }
            let before = if self.run.tape.is_empty() {
                0
            } else {
                self.run.n_steps
            };
            let halt = self.proceed(
                self.constant
                    .saturating_mul(pair.bound)
                    .min(budget.ceiling(Limit::Steps)),
            );
            work += self.run.n_steps - before + 1;
            match halt {
                Halt::Right => {
                    self.run.pair += 1;
                    self.run.tape.clear();
                }
                Halt::Wrong => self.next_option(),
                Halt::Undefined => {
                    self.open_choice();
                    self.next_option();
                }
            }
        }
        Ok(Standing {
            machine: self.machine(budget)?,
            constant: self.constant,
            fits: self.run.pair == pairs.len(),
        })
    }
}
