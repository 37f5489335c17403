//! The red-blue engine: trying, making and refusing merges.

mod agenda;
mod places;
mod queue;
mod trail;
mod watches;

use std::cmp::Ordering;

pub use agenda::Agenda;
pub use queue::Queue;
pub use trail::{Play, Trail};

use super::graph::{BATCH, Edge, Graph, NodeId, Pairs, Pile, Sieve, Standing};
use crate::base::{Alphabet, Budget, Stop};
use crate::learn::tree::{Draft, Mark, ROOT, UNMARKED};

/// A half-merged tree. Red nodes are the states found so far; blue nodes are their other
/// children, and each is the root of a tree.
#[derive(Clone)]
pub struct Merger<G> {
    graph: G,
    width: usize,
    /// In the order of their promotion, which is their rank.
    reds: Vec<Red>,
    pub blues: Vec<Blue>,
    n_merges: u32,
    /// Keeping weights takes time, which an order that never asks for them can save.
    pub keeps_weights: bool,
}

#[derive(Clone, Copy)]
struct Red {
    node: NodeId,
    access: Edge,
    depth: u32,
}

#[derive(Clone)]
pub struct Blue {
    pub node: NodeId,
    pub edge: Edge,
    /// The red nodes that it has not failed to merge with, among the first `n_tried`. A merge that
    /// failed once fails for good.
    pub options: Vec<Choice>,
    n_tried: u32,
    /// The number of merges that had been made when `options` were scored.
    scored_at: u32,
}

impl Blue {
    fn new(node: NodeId, edge: Edge, n_merges: u32) -> Blue {
        Blue {
            node,
            edge,
            options: Vec::new(),
            n_tried: 0,
            scored_at: n_merges,
        }
    }
}

#[derive(Clone, Copy)]
pub struct Choice {
    pub rank: u32,
    pub score: i32,
}

/// Of options in the order of their ranks. A tie goes to the oldest red node.
fn best_of(options: &[Choice]) -> Option<Choice> {
    options
        .iter()
        .rev()
        .max_by_key(|choice| choice.score)
        .copied()
}

/// Buffers that outlive a fold, and a count of the work done in them.
pub struct Scratch<G: Graph> {
    pairs: Pairs,
    log: Pile<G::Change>,
    sieve: Sieve,
    /// The nodes that the last merge reweighed, parents first, and how they stood before.
    reweighed: Vec<(NodeId, Standing)>,
    opened: Vec<Edge>,
    /// A bit for each node, set only within `note_touched`.
    is_touched: Vec<u64>,
    /// Pairs of nodes folded, which measures time without a clock.
    pub work: u64,
}

impl<G: Graph> Default for Scratch<G> {
    fn default() -> Self {
        Scratch {
            pairs: Pairs::default(),
            log: Pile::default(),
            sieve: Sieve::default(),
            reweighed: Vec::new(),
            opened: Vec::new(),
            is_touched: Vec::new(),
            work: 0,
        }
    }
}

impl<G: Graph> Merger<G> {
    pub fn new(graph: G, width: usize) -> Merger<G> {
        let mut merger = Merger {
            graph,
            width,
            reds: Vec::new(),
            blues: Vec::new(),
            n_merges: 0,
            keeps_weights: true,
        };
        merger.add_red(Red {
            node: ROOT,
            access: Edge::default(),
            depth: 0,
        });
        merger
    }

    pub fn n_reds(&self) -> usize {
        self.reds.len()
    }

    pub fn n_cells(&self) -> usize {
        self.reds.len() * self.width
    }

    /// The tree's numbers for a blue node and a red one.
    pub fn nodes(&self, blue: usize, rank: u32) -> [NodeId; 2] {
        [self.blues[blue].node, self.reds[rank as usize].node]
    }

    /// The edge by which a red node was promoted. The root has none.
    pub fn access(&self, rank: u32) -> Option<Edge> {
        (rank > 0).then(|| self.reds[rank as usize].access)
    }

    /// For each rank and column, the rank that the edge leads to if that is settled, and its mark.
    pub fn cells(&self) -> impl Iterator<Item = (Option<usize>, Mark)> {
        let cell = |red: &Red, column| {
            self.graph
                .edge(red.node, column)
                .map_or((None, UNMARKED), |(target, mark)| {
                    (
                        self.graph.standing(target).rank().map(|rank| rank as usize),
                        mark,
                    )
                })
        };
        self.reds
            .iter()
            .flat_map(move |red| (0..self.width).map(move |column| cell(red, column)))
    }

    /// No merge of this blue node can score more.
    pub fn weight(&self, blue: &Blue) -> i64 {
        self.graph.standing(blue.node).weight()
    }

    /// Compares the words that reach two red nodes, by length and then by alphabet.
    fn compare_words(&self, left: u32, right: u32) -> Ordering {
        let [mut left, mut right] = [left, right].map(|rank| Edge { rank, column: 0 });
        let red = |edge: Edge| self.reds[edge.rank as usize];
        red(left).depth.cmp(&red(right).depth).then_with(|| {
            while left.rank != right.rank {
                (left, right) = (red(left).access, red(right).access);
            }
            left.column.cmp(&right.column)
        })
    }

    pub fn promote(&mut self, blue: usize) {
        let Blue { node, edge, .. } = self.blues.swap_remove(blue);
        self.add_red(Red {
            node,
            access: edge,
            depth: self.reds[edge.rank as usize].depth + 1,
        });
    }

    fn add_red(&mut self, red: Red) {
        let rank = self.reds.len() as u32;
        self.graph.make_red(red.node, rank);
        self.reds.push(red);
        let n_blues = self.blues.len();
        let columns = self.graph.columns(red.node);
        let blues = columns.filter_map(|column| {
            let (node, _) = self.graph.edge(red.node, column as usize)?;
            Some(Blue::new(node, Edge { rank, column }, self.n_merges))
        });
        self.blues.extend(blues);
        self.blues[n_blues..].sort_unstable_by_key(|blue| blue.edge);
    }

    /// Lists the blue nodes that the last merge hung on red ones.
    fn find_blues(&mut self, scratch: &mut Scratch<G>) {
        for &change in scratch.log.as_slice() {
            self.graph
                .opened(change)
                .for_each(|edge| scratch.opened.push(edge));
        }
        scratch.opened.sort_unstable();
        scratch.opened.dedup();
        self.blues
            .extend(scratch.opened.drain(..).filter_map(|edge| {
                let red = self.reds[edge.rank as usize].node;
                let (node, _) = self.graph.edge(red, edge.column as usize)?;
                Some(Blue::new(node, edge, self.n_merges))
            }));
    }

    /// Folds the tree of `node` into a red node, breadth first, since conflicts are mostly near
    /// the top. Leaves its changes in the log, whether it succeeds or not.
    #[inline]
    fn fold(
        &mut self,
        scratch: &mut Scratch<G>,
        node: NodeId,
        edge: Edge,
        rank: u32,
    ) -> Option<i32> {
        let red = self.reds[rank as usize].node;
        self.graph.redirect(
            self.reds[edge.rank as usize].node,
            edge.column as usize,
            red,
        );
        scratch.log.clear();
        scratch.pairs.clear();
        scratch.pairs.push((red, node));
        let (mut score, mut next) = (0i32, 0);
        let is_valid = loop {
            let Some(&(into, from)) = scratch.pairs.as_slice().get(next) else {
                break true;
            };
            if next % BATCH == 0
                && let Some(batch) = scratch.pairs.as_slice().get(next..next + BATCH)
            {
                self.graph.fetch(batch);
            }
            next += 1;
            let Some(gain) = self
                .graph
                .absorb(into, from, &mut scratch.pairs, &mut scratch.log)
            else {
                break false;
            };
            score = score.saturating_add(gain);
        };
        scratch.work += next as u64;
        is_valid.then_some(score)
    }

    /// The score of a merge, or none if it is not valid. Changes nothing.
    pub fn try_merge(&mut self, scratch: &mut Scratch<G>, blue: usize, rank: u32) -> Option<i32> {
        let Blue { node, edge, .. } = self.blues[blue];
        let score = self.fold(scratch, node, edge, rank);
        self.take_back(scratch, node, edge);
        score
    }

    #[inline]
    fn take_back(&mut self, scratch: &Scratch<G>, node: NodeId, edge: Edge) {
        scratch
            .log
            .as_slice()
            .iter()
            .rev()
            .for_each(|&change| self.graph.undo(change));
        self.graph.redirect(
            self.reds[edge.rank as usize].node,
            edge.column as usize,
            node,
        );
    }

    /// Makes a merge if it is valid, and gives its score.
    pub fn merge(&mut self, scratch: &mut Scratch<G>, blue: usize, rank: u32) -> Option<i32> {
        let Blue { node, edge, .. } = self.blues[blue];
        let Some(score) = self.fold(scratch, node, edge, rank) else {
            self.take_back(scratch, node, edge);
            return None;
        };
        self.blues.swap_remove(blue);
        self.n_merges += 1;
        if self.keeps_weights {
            self.note_touched(scratch);
            let touched = scratch.reweighed.iter().rev();
            touched.for_each(|&(node, _)| self.graph.reweigh(node));
        }
        self.find_blues(scratch);
        Some(score)
    }

    /// Lists in `reweighed` the nodes that the last fold went into and that are not red, once each.
    /// A parent is first met before any of its children.
    fn note_touched(&self, scratch: &mut Scratch<G>) {
        let Scratch {
            pairs,
            reweighed,
            is_touched,
            ..
        } = scratch;
        reweighed.clear();
        for &(into, _) in pairs.as_slice() {
            let (word, bit) = (into as usize / 64, 1 << (into % 64));
            if word >= is_touched.len() {
                is_touched.resize(word + 1, 0);
            }
            if is_touched[word] & bit == 0 {
                is_touched[word] |= bit;
                reweighed.push((into, self.graph.standing(into)));
            }
        }
        reweighed.retain(|&(node, standing)| {
            is_touched[node as usize / 64] = 0;
            standing.rank().is_none()
        });
    }

    /// The ranks from `first` on that a blue node may merge with, in order. Some may still fail.
    pub fn candidates(&self, scratch: &mut Scratch<G>, blue: usize, first: u32) -> Vec<u32> {
        if !G::SIFTS {
            return (first..self.reds.len() as u32).collect();
        }
        let mut reds: Vec<NodeId> = self.reds[first as usize..]
            .iter()
            .map(|red| red.node)
            .collect();
        scratch.work += self
            .graph
            .sift(self.blues[blue].node, &mut reds, &mut scratch.sieve);
        reds.into_iter()
            .filter_map(|red| self.graph.standing(red).rank())
            .collect()
    }

    /// Brings a blue node's options up to date, and gives the best; ties go to the oldest red node.
    pub fn best_option(
        &mut self,
        budget: &Budget,
        scratch: &mut Scratch<G>,
        blue: usize,
    ) -> Result<Option<Choice>, Stop> {
        let mut options = std::mem::take(&mut self.blues[blue].options);
        if self.blues[blue].scored_at != self.n_merges {
            let mut n_kept = 0;
            for place in 0..options.len() {
                budget.poll_at(place + 1)?;
                let rank = options[place].rank;
                if let Some(score) = self.try_merge(scratch, blue, rank) {
                    options[n_kept] = Choice { rank, score };
                    n_kept += 1;
                }
            }
            options.truncate(n_kept);
        }
        for rank in self.candidates(scratch, blue, self.blues[blue].n_tried) {
            budget.poll_at(rank as usize + 1)?;
            options.extend(
                self.try_merge(scratch, blue, rank)
                    .map(|score| Choice { rank, score }),
            );
        }
        let best = best_of(&options);
        let blue = &mut self.blues[blue];
        (blue.options, blue.n_tried, blue.scored_at) =
            (options, self.reds.len() as u32, self.n_merges);
        Ok(best)
    }

    /// The red core as a machine, numbered canonically. There must be no blue node left.
    pub fn draft(&self, budget: &Budget, inputs: &Alphabet) -> Result<Draft, Stop> {
        let label = |&node: &NodeId| self.graph.state_mark(node);
        let edges = |&node: &NodeId, edges: &mut Vec<_>| {
            edges.extend(self.graph.columns(node).filter_map(|column| {
                let (target, mark) = self.graph.edge(node, column as usize)?;
                Some((column as usize, target, mark))
            }));
            edges.sort_unstable();
            Ok(())
        };
        Ok(Draft::explore_edges(budget, inputs.clone(), ROOT, label, edges)?.0)
    }
}
