//! A Turing machine as a Mealy machine and back (Papazov and Flammarion, Theorem 5.1). The input
//! is the symbol read, and the output is the action: `1 L`, or `1 L halt` for one that halts.

use rustc_hash::FxHashMap;

use super::{Action, Mealy, Move, Step, Turing};
use crate::base::{Symbol, Word};

impl Action {
    pub fn to_symbol(self) -> Symbol {
        Symbol::new(&format!(
            "{} {}{}",
            self.write,
            self.movement,
            if self.halt.is_some() { " halt" } else { "" }
        ))
    }

    pub fn from_symbol(symbol: Symbol) -> Option<Action> {
        symbol.with_text(|text| {
            let running = text.strip_suffix(" halt");
            let (write, movement) = running.unwrap_or(text).rsplit_once(' ')?;
            Some(Action::new(
                Symbol::new(write),
                Move::parse(movement)?,
                running.is_some(),
            ))
        })
    }
}

impl Turing {
    pub fn to_transducer(&self) -> Mealy {
        self.table
            .map(|()| (), |edge| Some((edge.to, edge.output.to_symbol())))
    }

    /// The error is an output that is not an action.
    pub fn from_transducer(mealy: &Mealy) -> Result<Turing, Symbol> {
        if let Some(edge) = mealy
            .transitions()
            .find(|edge| Action::from_symbol(edge.output).is_none())
        {
            return Err(edge.output);
        }
        Ok(mealy
            .map(
                |()| (),
                |edge| Some((edge.to, Action::from_symbol(edge.output)?)),
            )
            .into())
    }
}

/// Turns trajectories into Mealy traces.
#[derive(Default)]
pub struct TraceWriter(FxHashMap<(Symbol, Move, bool), Symbol>);

impl TraceWriter {
    /// The symbols read, and the actions. The last action halts: without that, the end of a trace
    /// would merge with anything, and the learned machine would never halt.
    pub fn trace(&mut self, steps: &[Step]) -> (Word, Word) {
        let actions = steps.iter().enumerate().map(|(position, step)| {
            let halts = position + 1 == steps.len();
            *self
                .0
                .entry((step.write, step.movement, halts))
                .or_insert_with(|| Action::new(step.write, step.movement, halts).to_symbol())
        });
        (
            steps.iter().map(|step| step.read).collect(),
            actions.collect(),
        )
    }
}
