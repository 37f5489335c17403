//! The least word on which two automata part, found by a search over pairs of states.

use rustc_hash::FxHashSet;

use super::product::Product;
use super::table::spell;
use super::{Automaton, Label, State};
use crate::base::{Budget, Limit, Stop, Symbol, Word};

/// What a walk through one automaton has just seen; `None` once it has left the table.
pub(super) type Sight<S, O> = Option<(S, Option<O>)>;

/// Which pairs of states a search need not visit.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Relation {
    /// Those that follow from the visited ones by transitivity (Hopcroft and Karp).
    Equivalence,
    /// Only the visited ones, and those without a left state: the two never part there.
    Other,
}

impl<S: Label, O: Label> Automaton<S, O> {
    /// The least word after which `parts` holds of what the two automata show, from `starts`.
    pub(super) fn least_word_where(
        &self,
        budget: &Budget,
        other: &Self,
        starts: (State, State),
        relation: Relation,
        parts: impl Fn(Sight<S, O>, Sight<S, O>) -> bool,
    ) -> Result<Option<Word>, Stop> {
        if parts(
            Some((self.label(starts.0), None)),
            Some((other.label(starts.1), None)),
        ) {
            return Ok(Some(Word::default()));
        }
        let mut product = Product::new(self, other);
        if relation == Relation::Other {
            product.lead_by_left();
        }
        let mut seen = Seen::new(relation, self.n_states(), other.n_states());
        let mut pairs = vec![(Some(starts.0), Some(starts.1))];
        let mut steps: Vec<Option<(State, Symbol)>> = vec![None];
        seen.insert(pairs[0]);
        let (alphabet, mut index, mut n_edges) = (product.alphabet().clone(), 0, 0);
        while let Some(&(left, right)) = pairs.get(index) {
            budget.count(Limit::Cells, index * 4)?;
            for (column, left, right) in product.edges(left, right) {
                n_edges += 1;
                budget.poll_at(n_edges)?;
                let sight = |side: &Self, cell: Option<(State, O)>| {
                    cell.map(|(to, output)| (side.label(to), Some(output)))
                };
                let pair = (left.map(|cell| cell.0), right.map(|cell| cell.0));
                let has_parted = parts(sight(self, left), sight(other, right));
                if has_parted || seen.insert(pair) {
                    pairs.push(pair);
                    steps.push(Some((index as State, alphabet[column])));
                }
                if has_parted {
                    return Ok(Some(spell(&steps, steps.len() - 1)));
                }
            }
            index += 1;
        }
        Ok(None)
    }

    /// The least word on which the two give different outputs, or only one gives any.
    pub fn least_output_difference(
        &self,
        budget: &Budget,
        other: &Self,
    ) -> Result<Option<Word>, Stop> {
        self.least_word_where(
            budget,
            other,
            (0, 0),
            Relation::Equivalence,
            |left, right| left != right,
        )
    }

    /// The least word that both states can read and on which they differ, if they are apart.
    pub fn apart(&self, budget: &Budget, left: State, right: State) -> Result<Option<Word>, Stop> {
        self.apart_by(budget, left, right, |one, other| one != other)
    }

    /// The same, where `clash` says which labels differ.
    pub fn apart_by(
        &self,
        budget: &Budget,
        left: State,
        right: State,
        clash: impl Fn(S, S) -> bool,
    ) -> Result<Option<Word>, Stop> {
        self.least_word_where(
            budget,
            self,
            (left, right),
            Relation::Other,
            |left, right| {
                left.zip(right)
                    .is_some_and(|(left, right)| clash(left.0, right.0) || left.1 != right.1)
            },
        )
    }
}

enum Seen {
    /// A union-find forest over the left states, the right states and one state for "outside".
    Classes {
        parents: Vec<u32>,
        n_left: u32,
    },
    Pairs(FxHashSet<(Option<State>, Option<State>)>),
}

impl Seen {
    fn new(relation: Relation, n_left: usize, n_right: usize) -> Seen {
        match relation {
            Relation::Equivalence => Seen::Classes {
                parents: (0..=(n_left + n_right) as u32).collect(),
                n_left: n_left as u32,
            },
            Relation::Other => Seen::Pairs(FxHashSet::default()),
        }
    }

    fn insert(&mut self, pair: (Option<State>, Option<State>)) -> bool {
        match self {
            Seen::Pairs(pairs) => pairs.insert(pair),
            Seen::Classes { parents, n_left } => {
                let outside = parents.len() as u32 - 1;
                let left = find_root(parents, pair.0.unwrap_or(outside));
                let right = find_root(parents, pair.1.map_or(outside, |state| state + *n_left));
                parents[left as usize] = right;
                left != right
            }
        }
    }
}

/// The root of `item` in a union-find forest, halving the path on the way.
pub fn find_root(parents: &mut [u32], mut item: u32) -> u32 {
    while parents[item as usize] != item {
        parents[item as usize] = parents[parents[item as usize] as usize];
        item = parents[item as usize];
    }
    item
}
