//! An acceptor that a file lists state by state, which may or may not be deterministic.

use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxBuildHasher;

use super::Reader;
use super::diagram::{Arrow, Diagram, Path};
use crate::automata::{Dfa, State};
use crate::base::{Alphabet, Stop, Symbol};

/// An acceptor whose states are given by name, and whose arrows read one symbol or none.
#[derive(Default)]
pub struct Acceptor {
    /// Whether each state accepts.
    states: IndexMap<String, bool, FxBuildHasher>,
    starts: Vec<State>,
    arrows: Vec<Arrow>,
    labels: IndexSet<Option<Symbol>, FxBuildHasher>,
}

impl Acceptor {
    pub fn state(&mut self, name: &str, starts: bool, accepts: bool) {
        let state = self.number(name);
        self.states[state as usize] |= accepts;
        self.starts.extend(starts.then_some(state));
    }

    fn number(&mut self, name: &str) -> State {
        self.states
            .get_index_of(name)
            .unwrap_or_else(|| self.states.insert_full(name.to_owned(), false).0) as State
    }

    pub fn connect(&mut self, from: &str, symbol: Option<Symbol>, to: &str) {
        let arrow = Arrow {
            from: self.number(from),
            to: self.number(to),
            label: self.labels.insert_full(symbol).0 as u32,
            offset: 0,
        };
        self.arrows.push(arrow);
    }

    pub fn has_state(&self, name: &str) -> bool {
        self.states.contains_key(name)
    }

    /// Some state must start.
    pub fn finish(self, reader: &mut Reader) -> Result<Dfa, Stop> {
        let path = |symbol: &Option<Symbol>| vec![symbol.iter().map(|&it| (it, ())).collect()];
        let paths: Vec<Vec<Path<()>>> = self.labels.iter().map(path).collect();
        let diagram = Diagram {
            name: &|state| {
                self.states
                    .get_index(state as usize)
                    .map_or_default(|(name, _)| name.into())
            },
            n_states: self.states.len(),
            starts: &self.starts,
            arrows: &self.arrows,
            extra_symbols: Alphabet::default(),
        };
        diagram.acceptor(reader, |state| self.states[state as usize], &paths)
    }
}
