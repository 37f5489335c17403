//! Mealy machines: one output symbol for each input symbol.

use super::{Automaton, Dfa, Label, State};
use crate::base::{Budget, Stop, Symbol, Word};

pub type Mealy = Automaton<(), Symbol>;

impl<O: Label> Automaton<(), O> {
    /// The outputs along `word`, up to the first missing transition.
    pub fn outputs(&self, word: impl IntoIterator<Item = Symbol>) -> impl Iterator<Item = O> {
        word.into_iter().scan(0, |state, symbol| {
            let (next, output) = self.step(*state, symbol)?;
            *state = next;
            Some(output)
        })
    }

    /// The smallest machine with the same outputs and the same missing transitions.
    pub fn minimize(&self, budget: &Budget) -> Result<Self, Stop> {
        self.merge_equivalent(budget)
    }
}

impl Mealy {
    /// Accepts the words that the two translate differently.
    pub fn disagreement(&self, budget: &Budget, other: &Mealy) -> Result<Dfa, Stop> {
        type Pair = (Option<State>, Option<State>, bool);
        let alphabet = self.alphabet().union(other.alphabet());
        let step = |&(left, right, has_differed): &Pair, column: usize| {
            let left = left.and_then(|state| self.step(state, alphabet[column]));
            let right = right.and_then(|state| other.step(state, alphabet[column]));
            let differs = has_differed || left.map(|cell| cell.1) != right.map(|cell| cell.1);
            Ok(left.or(right).map(|_| {
                (
                    (left.map(|cell| cell.0), right.map(|cell| cell.0), differs),
                    (),
                )
            }))
        };
        Ok(Dfa::explore(
            budget,
            alphabet.clone(),
            (Some(0), Some(0), false),
            |pair| pair.2,
            step,
        )?
        .0)
    }
    /// The output for `word`, or none if a transition is missing.
    pub fn translate(&self, word: &[Symbol]) -> Option<Word> {
        let mut output = Vec::with_capacity(word.len());
        output.extend(self.outputs(word.iter().copied()));
        (output.len() == word.len()).then(|| output.into())
    }
}
