//! An acceptor as a file draws it, which may or may not be deterministic.

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::Reader;
use crate::automata::{Builder, Dfa, Nfa, State};
use crate::base::text::counted;
use crate::base::{Alphabet, Stop, Symbol};

#[derive(Default)]
pub struct Acceptor {
    /// Whether each state accepts.
    states: IndexMap<String, bool, FxBuildHasher>,
    starts: Vec<State>,
    moves: Vec<(State, Option<Symbol>, State)>,
    /// Symbols of the alphabet that no move may read.
    pub extra_symbols: Alphabet,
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
        let (from, to) = (self.number(from), self.number(to));
        self.moves.push((from, symbol, to));
    }

    /// Reads several symbols, or none, on the way from one state to another.
    pub fn connect_by(&mut self, from: &str, path: &[Symbol], to: &str) {
        let mut from = from.to_owned();
        for &symbol in &path[..path.len().saturating_sub(1)] {
            let between = (self.states.len()..)
                .map(|number| format!("~{number}"))
                .find(|name| !self.has_state(name))
                .unwrap_or_default();
            self.connect(&from, Some(symbol), &between);
            from = between;
        }
        self.connect(&from, path.last().copied(), to);
    }

    pub fn has_state(&self, name: &str) -> bool {
        self.states.contains_key(name)
    }

    /// The acceptor as drawn if it is deterministic, and otherwise determinised.
    pub fn finish(self, reader: &mut Reader) -> Result<Dfa, Stop> {
        if let Some(builder) = self.as_drawn() {
            return builder.finish(reader.budget);
        }
        let mut nfa = Nfa::default();
        for &accepts in self.states.values() {
            let state = nfa.add_state(reader.budget)?;
            if accepts {
                nfa.accept(state);
            }
        }
        self.moves
            .iter()
            .for_each(|&(from, symbol, to)| nfa.connect(from, symbol, to));
        nfa.starts = self.starts;
        let dfa = nfa.determinize(reader.budget, &self.extra_symbols)?;
        let (before, after) = (counted(self.states.len(), "state"), dfa.n_states());
        reader.notes.push(format!(
            "the acceptor is nondeterministic, so it was determinised, from {before} to {after}"
        ));
        Ok(dfa)
    }

    fn as_drawn(&self) -> Option<Builder<bool, (), ()>> {
        let [start] = self.starts[..] else {
            return None;
        };
        let mut builder = Builder::new(self.states.get_index(start as usize)?.0);
        let number = |(name, &accepts): (&String, &bool)| {
            builder.label(name, accepts);
            builder.state(name)
        };
        let numbers: Vec<State> = self.states.iter().map(number).collect();
        self.extra_symbols
            .iter()
            .for_each(|&symbol| builder.symbol(symbol));
        for &(from, symbol, to) in &self.moves {
            let (from, to) = (numbers[from as usize], numbers[to as usize]);
            if builder
                .rule(from, symbol?, (), to, ())
                .is_err_and(|clash| !clash.is_repeat)
            {
                return None;
            }
        }
        Some(builder)
    }
}
