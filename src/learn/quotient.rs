//! Merging any two states of any partial machine, with whatever that forces (Papazov and
//! Flammarion, Definitions 2.2 and 5.5). Unlike a red-blue fold, neither side need be a tree.

use super::tree::{Mark, UNMARKED};
use crate::automata::{Automaton, Label, State};
use crate::base::{Budget, Stop};

/// The blocks of a partition of a machine's states, as a union-find forest that can be taken back.
pub struct Quotient<S, O> {
    /// The row and the label of a root are those of its whole block.
    machine: Automaton<S, O>,
    parents: Vec<State>,
    sizes: Vec<u32>,
    /// The label that says nothing, if there is one.
    unknown: Option<S>,
    log: Vec<Change<S>>,
    pending: Vec<(State, State)>,
    /// The transitions of the state that is being merged away.
    offered: Vec<(usize, State, O)>,
}

enum Change<S> {
    Joined(State),
    Filled(State, usize),
    Labelled(State, S),
}

impl Quotient<Mark, Mark> {
    pub(super) fn of_draft(draft: super::tree::Draft) -> Self {
        Quotient::new(draft, Some(UNMARKED))
    }
}

impl<S: Label, O: Label> Quotient<S, O> {
    pub fn new(machine: Automaton<S, O>, unknown: Option<S>) -> Self {
        Quotient {
            parents: machine.states().collect(),
            sizes: vec![1; machine.n_states()],
            machine,
            unknown,
            log: Vec::new(),
            pending: Vec::new(),
            offered: Vec::new(),
        }
    }

    /// As it was given, when no merge stands.
    pub(super) fn machine(&self) -> &Automaton<S, O> {
        &self.machine
    }

    fn root(&self, mut state: State) -> State {
        while self.parents[state as usize] != state {
            state = self.parents[state as usize];
        }
        state
    }

    /// Merges two states, and gives the number of states that this removes, or none if two outputs
    /// or labels then clash. Either way, [`Quotient::take_back`] undoes it.
    pub fn merge(&mut self, one: State, other: State) -> Option<usize> {
        self.pending.clear();
        self.pending.push((one, other));
        let (mut n_removed, mut next) = (0, 0);
        while let Some(&(one, other)) = self.pending.get(next) {
            next += 1;
            let (one, other) = (self.root(one), self.root(other));
            if one == other {
                continue;
            }
            let (kept, gone) = if self.sizes[one as usize] >= self.sizes[other as usize] {
                (one, other)
            } else {
                (other, one)
            };
            match (self.machine.label(kept), self.machine.label(gone)) {
                (own, offered) if own == offered || Some(offered) == self.unknown => {}
                (own, offered) if Some(own) == self.unknown => {
                    self.log.push(Change::Labelled(kept, own));
                    self.machine.set_label(kept, offered);
                }
                _ => return None,
            }
            self.offered.clear();
            self.offered.extend(self.machine.edges(gone));
            for &(column, to, output) in &self.offered {
                match self.machine.cell(kept, column) {
                    None => {
                        self.log.push(Change::Filled(kept, column));
                        self.machine.set(kept, column, Some((to, output)));
                    }
                    Some(own) if own.1 == output => self.pending.push((own.0, to)),
                    Some(_) => return None,
                }
            }
            self.parents[gone as usize] = kept;
            self.sizes[kept as usize] += self.sizes[gone as usize];
            self.log.push(Change::Joined(gone));
            n_removed += 1;
        }
        Some(n_removed)
    }

    /// Undoes every merge.
    pub fn take_back(&mut self) {
        while let Some(change) = self.log.pop() {
            match change {
                Change::Joined(gone) => {
                    let kept = std::mem::replace(&mut self.parents[gone as usize], gone);
                    self.sizes[kept as usize] -= self.sizes[gone as usize];
                }
                Change::Filled(state, column) => self.machine.set(state, column, None),
                Change::Labelled(state, label) => self.machine.set_label(state, label),
            }
        }
    }

    /// The machine of the blocks, in the order of their first states, and each block's first state.
    pub fn finish(&self, budget: &Budget) -> Result<(Automaton<S, O>, Vec<State>), Stop> {
        let (mut numbers, mut firsts) = (vec![None; self.parents.len()], Vec::new());
        let blocks: Vec<State> = self
            .machine
            .states()
            .map(|state| {
                *numbers[self.root(state) as usize].get_or_insert_with(|| {
                    firsts.push(state);
                    firsts.len() as State - 1
                })
            })
            .collect();
        let mut merged = Automaton::new(
            self.machine.alphabet().clone(),
            self.machine.label(self.root(0)),
        );
        for (block, root) in (0..).zip(firsts.iter().map(|&first| self.root(first))) {
            if block > 0 {
                merged.add_state(budget, self.machine.label(root))?;
            }
            for (column, to, output) in self.machine.edges(root) {
                merged.set(block, column, Some((blocks[to as usize], output)));
            }
        }
        Ok((merged, firsts))
    }
}
