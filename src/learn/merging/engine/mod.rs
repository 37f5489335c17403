//! The red-blue engine: trying, making and refusing merges.

mod trail;

use std::cmp::Ordering;

pub use trail::{Play, Trail};

use super::graph::{BATCH, Graph, NodeId, Pairs, Pile, Sieve, Standing};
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
    /// For each rank and column, whether that edge has been given its blue node.
    is_seen: Vec<bool>,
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

/// An edge out of a red node.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Default)]
pub struct Edge {
    pub rank: u32,
    pub column: u32,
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

#[derive(Clone, Copy)]
pub struct Choice {
    pub rank: u32,
    pub score: i32,
}

/// Buffers that outlive a fold, and a count of the work done in them.
pub struct Scratch<G: Graph> {
    pairs: Pairs,
    log: Pile<G::Change>,
    sieve: Sieve,
    /// The nodes that the last merge reweighed, parents first, and how they stood before.
    reweighed: Vec<(NodeId, Standing)>,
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
            is_seen: Vec::new(),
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

    /// Compares the words that now reach two blue nodes, by length and then by alphabet.
    pub fn compare_words(&self, left: &Blue, right: &Blue) -> Ordering {
        let (mut left, mut right) = (left.edge, right.edge);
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
        self.is_seen.resize(self.reds.len() * self.width, false);
        self.find_blues(rank);
    }

    fn find_blues(&mut self, rank: u32) {
        for column in 0..self.width {
            let is_seen = &mut self.is_seen[rank as usize * self.width + column];
            if !*is_seen
                && let Some((node, _)) = self.graph.edge(self.reds[rank as usize].node, column)
            {
                *is_seen = true;
                let edge = Edge {
                    rank,
                    column: column as u32,
                };
                self.blues.push(Blue {
                    node,
                    edge,
                    options: Vec::new(),
                    n_tried: 0,
                    scored_at: self.n_merges,
                });
            }
        }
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
        let mut ranks = self.note_touched(scratch);
        scratch
            .reweighed
            .iter()
            .rev()
            .for_each(|&(node, _)| self.graph.reweigh(node));
        ranks.sort_unstable();
        ranks.into_iter().for_each(|rank| self.find_blues(rank));
        Some(score)
    }

    /// Lists the nodes that the last fold went into, once each: the ranks of the red ones as the
    /// result, and the others in `reweighed`. A parent is first met before any of its children.
    fn note_touched(&self, scratch: &mut Scratch<G>) -> Vec<u32> {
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
        let mut ranks = Vec::new();
        reweighed.retain(|&(node, standing)| {
            is_touched[node as usize / 64] = 0;
            let rank = standing.rank();
            ranks.extend(rank);
            rank.is_none() && self.keeps_weights
        });
        ranks
    }

    /// The ranks from `first` on that a blue node may merge with, in order. Some may still fail.
    pub fn candidates(&self, scratch: &mut Scratch<G>, blue: usize, first: u32) -> Vec<u32> {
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
    pub fn best_choice(&mut self, scratch: &mut Scratch<G>, blue: usize) -> Option<Choice> {
        let mut options = std::mem::take(&mut self.blues[blue].options);
        if self.blues[blue].scored_at != self.n_merges {
            options.retain_mut(|choice| {
                self.try_merge(scratch, blue, choice.rank)
                    .map(|score| choice.score = score)
                    .is_some()
            });
        }
        for rank in self.candidates(scratch, blue, self.blues[blue].n_tried) {
            options.extend(
                self.try_merge(scratch, blue, rank)
                    .map(|score| Choice { rank, score }),
            );
        }
        let best = options
            .iter()
            .rev()
            .max_by_key(|choice| choice.score)
            .copied();
        let blue = &mut self.blues[blue];
        (blue.options, blue.n_tried, blue.scored_at) =
            (options, self.reds.len() as u32, self.n_merges);
        best
    }

    /// The red core as a machine, numbered canonically. There must be no blue node left.
    pub fn draft(&self, budget: &Budget, inputs: &Alphabet) -> Result<Draft, Stop> {
        let label = |&node: &NodeId| self.graph.state_mark(node);
        Ok(
            Draft::explore(budget, inputs.clone(), ROOT, label, |&node, column| {
                Ok(self.graph.edge(node, column))
            })?
            .0,
        )
    }
}
