//! The transition table that DFAs, Mealy machines and Turing machines share.

use std::hash::Hash;
use std::sync::Arc;

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::cells::Cells;
use super::groups::Groups;
use crate::base::{Alphabet, Budget, Limit, Stop, Symbol};

/// A state's number. The start state is 0.
pub type State = u32;

/// What can stand on a state or a transition.
pub trait Label: Copy + Eq + Hash {}

impl<T: Copy + Eq + Hash> Label for T {}

/// A partial deterministic automaton with an `S` on each state and an `O` on each transition.
#[derive(Clone, Debug)]
pub struct Automaton<S, O> {
    alphabet: Alphabet,
    /// One for each state; never empty.
    labels: Vec<S>,
    cells: Cells<O>,
    names: Option<Arc<[String]>>,
    /// In an observation tree, whether no example labels a state.
    unlabelled: Option<Arc<[bool]>>,
    /// What a Moore machine gives before any input, which its transitions cannot say.
    first_output: Option<Symbol>,
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Transition<O> {
    pub from: State,
    pub symbol: Symbol,
    pub output: O,
    pub to: State,
}

impl<S: Label, O: Label> Automaton<S, O> {
    /// An automaton with a start state and no transition.
    pub fn new(alphabet: Alphabet, start: S) -> Self {
        let mut cells = Cells::new(&alphabet);
        cells.add_row();
        Automaton {
            alphabet,
            labels: vec![start],
            cells,
            names: None,
            unlabelled: None,
            first_output: None,
        }
    }

    /// The automaton whose states are the keys that `step` reaches from `start`, numbered
    /// breadth first, which is the canonical numbering. Also gives the key of each state.
    pub fn explore<K: Eq + Hash>(
        budget: &Budget,
        alphabet: Alphabet,
        start: K,
        label: impl Fn(&K) -> S,
        mut step: impl FnMut(&K, usize) -> Result<Option<(K, O)>, Stop>,
    ) -> Result<(Self, Vec<K>), Stop> {
        let (width, mut n_steps) = (alphabet.len(), 0);
        Self::explore_edges(budget, alphabet, start, label, |key, edges| {
            for column in 0..width {
                n_steps += 1;
                budget.poll_at(n_steps)?;
                if let Some((to, output)) = step(key, column)? {
                    edges.push((column, to, output));
                }
            }
            Ok(())
        })
    }

    /// The same, in time that does not grow with the alphabet: `edges` adds the column, the target
    /// and the output of each transition of a key to an empty list, in the order of their columns.
    pub fn explore_edges<K: Eq + Hash>(
        budget: &Budget,
        alphabet: Alphabet,
        start: K,
        label: impl Fn(&K) -> S,
        edges: impl FnMut(&K, &mut Vec<(usize, K, O)>) -> Result<(), Stop>,
    ) -> Result<(Self, Vec<K>), Stop> {
        let mut keys = IndexSet::<K, FxBuildHasher>::from_iter([start]);
        let automaton = Self::explore_keys(budget, alphabet, &mut keys, label, edges)?;
        Ok((automaton, keys.into_iter().collect()))
    }

    /// `keys` holds the start.
    fn explore_keys<K>(
        budget: &Budget,
        alphabet: Alphabet,
        keys: &mut impl Keys<K>,
        label: impl Fn(&K) -> S,
        mut edges: impl FnMut(&K, &mut Vec<(usize, K, O)>) -> Result<(), Stop>,
    ) -> Result<Self, Stop> {
        let mut automaton = Self::new(alphabet, label(keys.key(0)));
        let (mut from, mut row, mut n_edges) = (0, Vec::new(), 0);
        while from < automaton.n_states() {
            budget.poll_at(from + 1)?;
            edges(keys.key(from), &mut row)?;
            for (column, key, output) in row.drain(..) {
                n_edges += 1;
                budget.count(Limit::Cells, n_edges)?;
                let to = keys.number(key);
                if to == automaton.n_states() {
                    automaton.add_state(budget, label(keys.key(to)))?;
                }
                automaton.set(from as State, column, Some((to as State, output)));
            }
            from += 1;
        }
        Ok(automaton)
    }

    pub fn add_state(&mut self, budget: &Budget, label: S) -> Result<State, Stop> {
        budget.count(Limit::States, self.labels.len() + 1)?;
        budget.allow(Limit::Cells, self.cells.n_stored_with_row())?;
        self.labels.push(label);
        self.cells.add_row();
        self.names = None;
        self.unlabelled = None;
        Ok(self.labels.len() as State - 1)
    }

    /// Over a wide alphabet, this is quickest in the order of a state's columns.
    #[inline]
    pub fn set(&mut self, from: State, column: usize, cell: Option<(State, O)>) {
        self.cells.set(from, column, cell);
    }

    /// Sets many transitions, given in any order. Their symbols must be in the alphabet. Of two for
    /// one cell, the later counts.
    pub fn extend(
        &mut self,
        budget: &Budget,
        transitions: impl Iterator<Item = Transition<O>>,
    ) -> Result<(), Stop> {
        let alphabet = self.alphabet.clone();
        let mut waiting = Vec::new();
        for (
            number,
            Transition {
                from,
                symbol,
                output,
                to,
            },
        ) in (1..).zip(transitions)
        {
            budget.count(Limit::Cells, number)?;
            let column = alphabet.column(symbol).expect("a symbol of the alphabet");
            if alphabet.is_wide() {
                waiting.push((column as u32, from, (to, output)));
            } else {
                self.set(from, column, Some((to, output)));
            }
        }
        // In this order a sparse row only grows at its end.
        let by_column = Groups::new(
            || budget.poll(),
            alphabet.len(),
            || {
                // A group holds its items last first.
                let indices = (0..waiting.len() as u32).rev();
                indices.map(|index| (waiting[index as usize].0, index))
            },
        )?;
        for (number, &index) in by_column.all().iter().enumerate() {
            budget.poll_at(number)?;
            let (column, from, cell) = waiting[index as usize];
            self.set(from, column as usize, Some(cell));
        }
        Ok(())
    }

    pub fn set_label(&mut self, state: State, label: S) {
        self.labels[state as usize] = label;
    }

    /// Names the states, in order. The names must differ.
    pub fn with_names(mut self, names: impl IntoIterator<Item = String>) -> Self {
        self.names = Some(names.into_iter().collect())
            .filter(|names: &Arc<[String]>| names.len() == self.n_states());
        self
    }

    pub(super) fn without_names(self) -> Self {
        Automaton {
            names: None,
            ..self
        }
    }

    /// Marks the states of an observation tree that no example labels, in order.
    pub fn with_unlabelled(mut self, marks: impl IntoIterator<Item = bool>) -> Self {
        self.unlabelled = Some(marks.into_iter().collect());
        self
    }

    pub fn is_unlabelled(&self, state: State) -> bool {
        self.unlabelled
            .as_ref()
            .is_some_and(|marks| marks[state as usize])
    }

    pub fn with_first_output(self, first_output: Option<Symbol>) -> Self {
        Automaton {
            first_output,
            ..self
        }
    }

    pub fn first_output(&self) -> Option<Symbol> {
        self.first_output
    }

    pub fn alphabet(&self) -> &Alphabet {
        &self.alphabet
    }

    pub fn n_states(&self) -> usize {
        self.labels.len()
    }

    pub fn states(&self) -> std::ops::Range<State> {
        0..self.labels.len() as State
    }

    pub fn label(&self, state: State) -> S {
        self.labels[state as usize]
    }

    pub fn name(&self, state: State) -> String {
        self.names.as_ref().map_or_else(
            || format!("q{state}"),
            |names| names[state as usize].clone(),
        )
    }

    /// What the `cells` limit counts: a cell for each state and symbol, or over a wide alphabet one
    /// for each transition.
    pub fn n_cells(&self) -> usize {
        self.cells.n_stored()
    }

    /// The target and the output of a transition, by the column of its symbol.
    #[inline]
    pub fn cell(&self, state: State, column: usize) -> Option<(State, O)> {
        self.cells.get(state, column)
    }

    /// The column, the target and the output of each transition of `state`, by column.
    #[inline]
    pub fn edges(&self, state: State) -> impl Iterator<Item = (usize, State, O)> {
        self.cells.row(state)
    }

    /// The states that `state` has a transition to.
    pub fn successors(&self, state: State) -> impl Iterator<Item = State> {
        self.edges(state).map(|(_, to, _)| to)
    }

    #[inline]
    pub fn step(&self, state: State, symbol: Symbol) -> Option<(State, O)> {
        self.cell(state, self.alphabet.column(symbol)?)
    }

    /// The state that `word` leads to from `state`.
    pub fn walk(&self, state: State, word: &[Symbol]) -> Option<State> {
        word.iter()
            .try_fold(state, |state, &symbol| Some(self.step(state, symbol)?.0))
    }

    /// By state, then by symbol.
    pub fn transitions(&self) -> impl Iterator<Item = Transition<O>> {
        self.states().flat_map(|from| self.transitions_from(from))
    }

    /// By symbol.
    #[inline]
    pub fn transitions_from(&self, from: State) -> impl Iterator<Item = Transition<O>> {
        let symbols = &self.alphabet[..];
        self.edges(from)
            .map(move |(column, to, output)| Transition {
                from,
                symbol: symbols[column],
                output,
                to,
            })
    }

    /// The same graph with other labels. A transition that `output` gives nothing for is dropped.
    pub fn map<T: Label, P: Label>(
        &self,
        label: impl Fn(S) -> T,
        mut output: impl FnMut(Transition<O>) -> Option<(State, P)>,
    ) -> Automaton<T, P> {
        let cells = self.cells.map(|from, column, to, old| {
            output(Transition {
                from,
                symbol: self.alphabet[column],
                output: old,
                to,
            })
        });
        Automaton {
            cells,
            alphabet: self.alphabet.clone(),
            labels: self.labels.iter().map(|&old| label(old)).collect(),
            names: self.names.clone(),
            unlabelled: None,
            first_output: self.first_output,
        }
    }

    /// The reachable part, started at `start`, over `alphabet`, numbered canonically.
    pub fn restricted(
        &self,
        budget: &Budget,
        start: State,
        alphabet: &Alphabet,
    ) -> Result<Self, Stop> {
        let columns: Vec<_> = self
            .alphabet
            .iter()
            .map(|&symbol| alphabet.column(symbol))
            .collect();
        let edges = |&state: &State, edges: &mut Vec<_>| {
            for (column, to, output) in self.edges(state) {
                edges.extend(columns[column].map(|column| (column, to, output)));
            }
            Ok(())
        };
        let mut old = OldStates {
            states: Vec::new(),
            numbers: vec![State::MAX; self.n_states()],
        };
        old.number(start);
        let mut automaton = Self::explore_keys(
            budget,
            alphabet.clone(),
            &mut old,
            |&state| self.label(state),
            edges,
        )?;
        automaton.first_output = self.first_output;
        if self.unlabelled.is_some() {
            automaton = automaton
                .with_unlabelled(old.states.iter().map(|&state| self.is_unlabelled(state)));
        }
        Ok(match self.names {
            Some(_) => automaton.with_names(old.states.into_iter().map(|state| self.name(state))),
            None => automaton,
        })
    }

    /// The least word that reaches each state, as the last step of it; none for the start and
    /// for states that cannot be reached.
    pub fn access_steps(&self) -> Vec<Option<(State, Symbol)>> {
        let mut steps = vec![None; self.n_states()];
        let mut queue = std::collections::VecDeque::from([0]);
        while let Some(from) = queue.pop_front() {
            for Transition { symbol, to, .. } in self.transitions_from(from) {
                if to != 0 && steps[to as usize].is_none() {
                    steps[to as usize] = Some((from, symbol));
                    queue.push_back(to);
                }
            }
        }
        steps
    }

    /// The least word that reaches each state, if any does.
    pub fn access_words(&self) -> Vec<Option<crate::base::Word>> {
        let steps = self.access_steps();
        let word_to = |state: State| spell(&steps, state as usize);
        self.states()
            .map(|state| (state == 0 || steps[state as usize].is_some()).then(|| word_to(state)))
            .collect()
    }
}

/// Numbers keys in the order in which they are met.
trait Keys<K> {
    fn number(&mut self, key: K) -> usize;

    fn key(&self, number: usize) -> &K;
}

impl<K: Eq + Hash> Keys<K> for IndexSet<K, FxBuildHasher> {
    #[inline]
    fn number(&mut self, key: K) -> usize {
        self.insert_full(key).0
    }

    #[inline]
    fn key(&self, number: usize) -> &K {
        &self[number]
    }
}

/// Keys that are the states of another automaton, and need no hashing.
struct OldStates {
    states: Vec<State>,
    numbers: Vec<State>,
}

impl Keys<State> for OldStates {
    #[inline]
    fn number(&mut self, state: State) -> usize {
        let number = &mut self.numbers[state as usize];
        if *number == State::MAX {
            *number = self.states.len() as State;
            self.states.push(state);
        }
        *number as usize
    }

    #[inline]
    fn key(&self, number: usize) -> &State {
        &self.states[number]
    }
}

/// The word spelt by following last steps back from `end`.
pub fn spell(steps: &[Option<(State, Symbol)>], end: usize) -> crate::base::Word {
    let back = std::iter::successors(steps[end], |&(from, _)| steps[from as usize]);
    let mut symbols: Vec<Symbol> = back.map(|(_, symbol)| symbol).collect();
    symbols.reverse();
    symbols.into()
}
