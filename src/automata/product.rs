//! Stepping through two automata at once.

use super::cells::Cell;
use super::{Automaton, Label, State};
use crate::base::Alphabet;

/// Two automata over the union of their alphabets.
pub(super) struct Product<'a, S, O> {
    sides: [&'a Automaton<S, O>; 2],
    alphabet: Alphabet,
    /// Those that `edges` goes through. Over a narrow alphabet they are all of them.
    columns: Vec<usize>,
    /// How many sides, from the left, have transitions that `edges` must not leave out.
    n_leading: usize,
}

impl<'a, S: Label, O: Label> Product<'a, S, O> {
    pub fn new(left: &'a Automaton<S, O>, right: &'a Automaton<S, O>) -> Self {
        let alphabet = left.alphabet().union(right.alphabet());
        let n_columns = if alphabet.is_wide() {
            0
        } else {
            alphabet.len()
        };
        Product {
            sides: [left, right],
            columns: (0..n_columns).collect(),
            alphabet,
            n_leading: 2,
        }
    }

    /// Lets `edges` leave out those that only the right side has, which may be far more.
    pub fn lead_by_left(&mut self) {
        self.n_leading = 1;
    }

    pub fn alphabet(&self) -> &Alphabet {
        &self.alphabet
    }

    /// Each column in which either state has a transition, in order, with the cells of both. A side
    /// that has left its table has no state.
    #[inline]
    pub fn edges(
        &mut self,
        left: Option<State>,
        right: Option<State>,
    ) -> impl Iterator<Item = (usize, Cell<O>, Cell<O>)> {
        if self.alphabet.is_wide() {
            self.columns.clear();
            let sides = self.sides.into_iter().zip([left, right]);
            for (side, state) in sides.take(self.n_leading) {
                let edges = state
                    .into_iter()
                    .flat_map(|state| side.transitions_from(state));
                self.columns
                    .extend(edges.filter_map(|edge| self.alphabet.column(edge.symbol)));
            }
            // A stable sort merges the two runs in one pass.
            self.columns.sort();
            self.columns.dedup();
        }
        let (sides, symbols) = (self.sides, &self.alphabet[..]);
        self.columns.iter().filter_map(move |&column| {
            let left = left.and_then(|state| sides[0].step(state, symbols[column]));
            let right = right.and_then(|state| sides[1].step(state, symbols[column]));
            left.or(right).map(|_| (column, left, right))
        })
    }
}
