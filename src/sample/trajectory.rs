//! What an onlooker sees of a Turing machine's run: its steps, and how it ends.

use std::collections::VecDeque;
use std::ops::Deref;
use std::sync::Arc;

use crate::automata::{Ending, Step, Turing};
use crate::base::{Budget, Stop, Symbol, Word};

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Debug)]
pub struct Trajectory {
    steps: Arc<[Step]>,
    pub end: End,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Debug)]
pub enum End {
    /// The last step halts. Where no halting state is named, any will do.
    Halted(Option<Symbol>),
    /// After the last step, if there is one, no rule reads this symbol.
    Stuck(Symbol),
}

impl Trajectory {
    /// A run on `input` that halts in the state `halt`, or is `stuck` on a symbol, or with neither
    /// just halts. The error says why no machine could have made it.
    pub fn new(
        input: &[Symbol],
        steps: Vec<Step>,
        halt: Option<Symbol>,
        stuck: Option<Symbol>,
    ) -> Result<Trajectory, String> {
        let end = match (halt, stuck) {
            (Some(_), Some(_)) => return Err("a run has `halt` or `stuck`, not both".into()),
            (None, Some(symbol)) => End::Stuck(symbol),
            (halt, None) => End::Halted(halt),
        };
        let trajectory = Trajectory {
            steps: steps.into(),
            end,
        };
        trajectory.tape(input)?;
        Ok(trajectory)
    }

    /// The run of `machine` on `input`, or none if it has not ended after `most` steps.
    pub fn observed(
        budget: &Budget,
        machine: &Turing,
        input: &[Symbol],
        most: u64,
    ) -> Result<Option<Trajectory>, Stop> {
        let (mut execution, mut steps) = (machine.start(budget, input)?, Vec::new());
        // Being stuck at once is only found out by trying a step.
        let ending = execution.advance_watched(budget, most.max(1), |step| steps.push(step))?;
        Ok(ending.map(|ending| Trajectory {
            steps: steps.into(),
            end: match ending {
                Ending::Halted(name) => End::Halted(machine.names_its_halts().then_some(name)),
                Ending::Stuck => End::Stuck(execution.cell(execution.head())),
            },
        }))
    }

    /// The halting state, if it halts in a named one.
    pub fn halt(&self) -> Option<Symbol> {
        match self.end {
            End::Halted(name) => name,
            End::Stuck(_) => None,
        }
    }

    /// The symbol that it is stuck on, if it is.
    pub fn stuck(&self) -> Option<Symbol> {
        match self.end {
            End::Halted(_) => None,
            End::Stuck(symbol) => Some(symbol),
        }
    }

    /// Plays the steps on a tape that holds `input`, and gives that tape without the blanks at its
    /// ends. The error says what no tape could have produced.
    pub fn tape(&self, input: &[Symbol]) -> Result<Word, String> {
        if self.steps.is_empty() && self.stuck().is_none() {
            return Err("a trajectory has at least one step, the one that halts".into());
        }
        let mut tape: VecDeque<Symbol> = input.iter().copied().chain([Symbol::BLANK]).collect();
        let mut head = 0usize;
        for (number, step) in (1..).zip(self.steps.iter()) {
            if tape[head] != step.read {
                return Err(format!(
                    "step {number} reads {:?}, but the tape holds {:?} there",
                    step.read, tape[head]
                ));
            }
            tape[head] = step.write;
            match head.checked_add_signed(step.movement.offset()) {
                Some(next) => head = next,
                None => tape.push_front(Symbol::BLANK),
            }
            if head == tape.len() {
                tape.push_back(Symbol::BLANK);
            }
        }
        if let Some(symbol) = self.stuck().filter(|&symbol| symbol != tape[head]) {
            return Err(format!(
                "it is stuck on {symbol:?}, but the tape holds {:?} there",
                tape[head]
            ));
        }
        let is_written = |&symbol: &Symbol| symbol != Symbol::BLANK;
        let start = tape.iter().position(is_written).unwrap_or(0);
        let end = tape.iter().rposition(is_written).map_or(0, |last| last + 1);
        Ok(tape.range(start..end).copied().collect())
    }

    /// The word that it leaves on the tape, if it halts and leaves one.
    pub fn output(&self, input: &[Symbol]) -> Option<Word> {
        let tape = self.tape(input).ok()?;
        (self.stuck().is_none() && !tape.contains(&Symbol::BLANK)).then_some(tape)
    }
}

impl Deref for Trajectory {
    type Target = [Step];

    fn deref(&self) -> &[Step] {
        &self.steps
    }
}
