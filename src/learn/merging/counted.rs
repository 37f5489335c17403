//! The layout for words that were drawn by walking a machine, as those of a log are. How often the
//! positive words take each way out of a node is evidence too, and a way that none takes is no
//! transition.

use std::sync::Arc;

use super::PER_BIT;
use super::graph::{Edge, Graph, NodeId, Pairs, Pile, Standing};
use super::linked::{self, Linked};
use crate::learn::Tree;
use crate::learn::tree::{Mark, ROOT};

/// Jeffreys's prior for the ways out of a state.
const PSEUDOCOUNT: f64 = 0.5;

#[derive(Clone)]
pub struct Counted {
    linked: Linked,
    /// For each node the words that visit it, then for each node those that end there, and then
    /// for each cell of a red row those that take it.
    counts: Vec<u32>,
    n_nodes: usize,
    width: usize,
    /// The logarithms of the rising factorials in the Dirichlet-multinomial likelihood: for one
    /// way out of a node, and for all of them.
    rising: Arc<[Vec<i64>; 2]>,
    inner_log: Pile<linked::Change>,
}

#[derive(Clone, Copy)]
pub enum Change {
    Linked(linked::Change),
    Added {
        slot: u32,
        count: u32,
    },
    /// The first words took a cell of a red row.
    Opened {
        slot: u32,
    },
}

impl Counted {
    pub fn new(tree: &Tree) -> Counted {
        let (mut ends, mut parents) = (vec![0], vec![0]);
        tree.for_each_node(|node| {
            ends.push(node.n_positive);
            parents.push(node.parent as usize);
        });
        let mut visits = ends.clone();
        for node in (ROOT as usize + 1..visits.len()).rev() {
            visits[parents[node]] += visits[node];
        }
        let total: usize = visits.iter().map(|&count| count as usize).sum();
        let rising = |base: f64| {
            let sums = (0..=total).scan(0.0, |sum, count| {
                Some(std::mem::replace(sum, *sum + (base + count as f64).log2()))
            });
            sums.map(|bits: f64| (bits * PER_BIT).round() as i64)
                .collect()
        };
        let width = tree.inputs.len();
        Counted {
            linked: Linked::new(tree, &[0; 3]),
            n_nodes: visits.len(),
            counts: [visits, ends].concat(),
            width,
            rising: Arc::new([
                rising(PSEUDOCOUNT),
                rising(PSEUDOCOUNT * (width + 1) as f64),
            ]),
            inner_log: Pile::default(),
        }
    }

    /// How much likelier two counts are under one distribution than under two, in one factor.
    #[inline]
    fn pooled(&self, factor: usize, one: u32, other: u32) -> i64 {
        let rising = &self.rising[factor];
        rising[(one + other) as usize] - rising[one as usize] - rising[other as usize]
    }

    /// Adds to a count, and gives what it was.
    #[inline]
    fn add(&mut self, slot: usize, count: u32, log: &mut Pile<Change>) -> u32 {
        log.push(Change::Added {
            slot: slot as u32,
            count,
        });
        self.counts[slot] += count;
        self.counts[slot] - count
    }

    fn row(&self, node: NodeId) -> Option<usize> {
        Some(2 * self.n_nodes + self.linked.row(node)?)
    }
}

impl Graph for Counted {
    type Change = Change;

    #[inline]
    fn absorb(
        &mut self,
        into: NodeId,
        from: NodeId,
        pairs: &mut Pairs,
        log: &mut Pile<Change>,
    ) -> Option<i32> {
        let mut gain = 0;
        let (visits, ends) = (
            self.counts[from as usize],
            self.counts[self.n_nodes + from as usize],
        );
        if visits > 0 {
            let row = self.row(into);
            for (child, column) in self.linked.branches(from) {
                let count = self.counts[child as usize];
                let twin = || {
                    self.linked
                        .child(into, column as u32)
                        .map(|twin| twin as usize)
                };
                let Some(slot) = row
                    .map(|row| row + column)
                    .or_else(twin)
                    .filter(|_| count > 0)
                else {
                    continue;
                };
                gain += self.pooled(0, self.counts[slot], count);
                if row.is_some() {
                    log.push(match (self.counts[slot], slot as u32) {
                        (0, slot) => Change::Opened { slot },
                        (_, slot) => Change::Added { slot, count },
                    });
                    self.counts[slot] += count;
                }
            }
            let (old_visits, old_ends) = (
                self.add(into as usize, visits, log),
                self.add(self.n_nodes + into as usize, ends, log),
            );
            gain += self.pooled(0, old_ends, ends) - self.pooled(1, old_visits, visits);
        }
        let agreed = self.linked.absorb(into, from, pairs, &mut self.inner_log);
        self.inner_log
            .as_slice()
            .iter()
            .for_each(|&change| log.push(Change::Linked(change)));
        self.inner_log.clear();
        agreed.map(|_| gain as i32)
    }

    #[inline]
    fn undo(&mut self, change: Change) {
        match change {
            Change::Linked(change) => self.linked.undo(change),
            Change::Added { slot, count } => self.counts[slot as usize] -= count,
            Change::Opened { slot } => self.counts[slot as usize] = 0,
        }
    }

    fn opened(&self, change: Change) -> impl Iterator<Item = Edge> {
        let edge = match change {
            Change::Opened { slot } => Some(self.linked.edge_at(slot - 2 * self.n_nodes as u32)),
            Change::Linked(_) | Change::Added { .. } => None,
        };
        edge.into_iter()
    }

    fn columns(&self, red: NodeId) -> impl Iterator<Item = u32> {
        self.linked.columns(red)
    }

    fn edge(&self, red: NodeId, column: usize) -> Option<(NodeId, Mark)> {
        self.linked.edge(red, column).filter(|_| {
            self.row(red)
                .is_some_and(|row| self.counts[row + column] > 0)
        })
    }

    fn redirect(&mut self, red: NodeId, column: usize, target: NodeId) {
        self.linked.redirect(red, column, target);
    }

    fn state_mark(&self, node: NodeId) -> Mark {
        self.linked.state_mark(node)
    }

    fn standing(&self, node: NodeId) -> Standing {
        self.linked.standing(node).rank().map_or(
            Standing::weighing(self.counts[node as usize].into()),
            Standing::red,
        )
    }

    fn make_red(&mut self, node: NodeId, rank: u32) {
        let row = self.counts.len();
        self.counts.resize(row + self.width, 0);
        for (child, column) in self.linked.branches(node) {
            self.counts[row + column] = self.counts[child as usize];
        }
        self.linked.make_red(node, rank);
    }

    fn unmake_red(&mut self, node: NodeId) {
        self.counts.truncate(self.counts.len() - self.width);
        self.linked.unmake_red(node);
    }

    fn restore(&mut self, _: NodeId, _: Standing) {}

    fn reweigh(&mut self, _: NodeId) {}
}
