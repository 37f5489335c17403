//! The greedy orders: each makes one pass, and never takes a merge back.

use std::cmp::Reverse;

use super::engine::{Agenda, Choice, Merger, Queue, Scratch};
use super::graph::{Graph, NodeId};
use super::hashed::Hashed;
use super::with_graph;
use crate::base::{Budget, Limit, Stop};
use crate::learn::Tree;
use crate::learn::tree::Draft;

/// What an agenda may remember of the folds that it has tried, for each node of the tree and at least.
const WATCHES_PER_NODE: usize = 16;
const LEAST_WATCHES: usize = 1 << 22;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Order {
    /// The blue node with the least word, to the first red node that takes it.
    Canonical,
    /// The best merge of any blue node.
    BestOfAll,
    /// The best merge of the blue node with the most evidence below it.
    Heaviest,
}

/// What an agreement between two marks is worth.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Score {
    /// One each.
    Count,
    /// The information in the mark, so that agreeing on the usual counts for little.
    Surprise,
}

/// When a pass may give up.
#[derive(Clone, Copy)]
pub struct Bounds {
    pub states: usize,
    pub work: u64,
}

impl Default for Bounds {
    fn default() -> Bounds {
        Bounds {
            states: usize::MAX,
            work: u64::MAX,
        }
    }
}

impl Score {
    pub(super) fn worth(self, tree: &Tree) -> Vec<i32> {
        let worth = |(mark, bits): (usize, f64)| match self {
            _ if mark == 0 => 0,
            Score::Count => 1,
            Score::Surprise => ((bits * super::PER_BIT).round() as i32).max(1),
        };
        tree.surprises()
            .into_iter()
            .enumerate()
            .map(worth)
            .collect()
    }
}

/// The merged tree, or none if it goes past `bounds`.
pub fn merge_greedily(
    budget: &Budget,
    tree: &Tree,
    order: Order,
    score: Score,
    bounds: Bounds,
) -> Result<Option<Draft>, Stop> {
    let worth = score.worth(tree);
    let pass = Pass {
        budget,
        tree,
        bounds,
    };
    match (order, tree.inputs.is_wide()) {
        (Order::Canonical, _) => with_graph!(tree, &worth, graph => {
            let (mut merger, mut queue) = (Merger::new(graph, tree.inputs.len()), Queue::default());
            merger.keeps_weights = false;
            pass.run(merger, |merger, scratch| queue.advance(budget, merger, scratch))
        }),
        (Order::Heaviest, true) => pass.follow(&worth, Agenda::heaviest_first()),
        (Order::BestOfAll, true) => {
            let most_watches = (WATCHES_PER_NODE * tree.n_nodes())
                .max(LEAST_WATCHES)
                .min(budget.ceiling(Limit::Cells) as usize);
            pass.follow(&worth, Agenda::best_first(most_watches))
        }
        (Order::Heaviest | Order::BestOfAll, false) => with_graph!(tree, &worth, graph => {
            pass.run(Merger::new(graph, tree.inputs.len()), |merger, scratch| {
                let (blue, choice) = if order == Order::Heaviest {
                    let blue = merger.heaviest(|_| 1);
                    (blue, merger.best_option(budget, scratch, blue)?)
                } else {
                    merger.best_of_all(budget, scratch)?
                };
                match choice {
                    Some(choice) => drop(merger.merge(scratch, blue, choice.rank)),
                    None => merger.promote(blue),
                }
                Ok(())
            })
        }),
    }
}

struct Pass<'a> {
    budget: &'a Budget,
    tree: &'a Tree<'a>,
    bounds: Bounds,
}

impl Pass<'_> {
    /// Each `advance` makes one merge or one promotion.
    fn run<G: Graph>(
        &self,
        mut merger: Merger<G>,
        mut advance: impl FnMut(&mut Merger<G>, &mut Scratch<G>) -> Result<(), Stop>,
    ) -> Result<Option<Draft>, Stop> {
        let mut scratch = Scratch::default();
        while !merger.blues.is_empty() {
            self.budget.poll()?;
            if !self.tree.inputs.is_wide() {
                self.budget.allow(Limit::Cells, merger.n_cells())?;
            }
            advance(&mut merger, &mut scratch)?;
            if merger.n_reds() > self.bounds.states || scratch.work > self.bounds.work {
                return Ok(None);
            }
        }
        merger.draft(self.budget, &self.tree.inputs).map(Some)
    }

    fn follow(&self, worth: &[i32], mut agenda: Agenda) -> Result<Option<Draft>, Stop> {
        let merger = Merger::new(Hashed::new(self.tree, worth), self.tree.inputs.len());
        self.run(merger, |merger, scratch| {
            agenda.advance(self.budget, merger, scratch)
        })
    }
}

impl<G: Graph> Merger<G> {
    /// The blue node whose weight is greatest when multiplied by its `factor`.
    pub(super) fn heaviest(&self, factor: impl Fn(NodeId) -> i64) -> usize {
        let key = |&number: &usize| {
            let blue = &self.blues[number];
            (Reverse(self.weight(blue) * factor(blue.node)), blue.edge)
        };
        (0..self.blues.len()).min_by_key(key).unwrap_or_default()
    }

    /// The best merge, or a blue node that has none. Blue nodes are scored heaviest first, and
    /// those too light to win are not scored at all.
    fn best_of_all(
        &mut self,
        budget: &Budget,
        scratch: &mut Scratch<G>,
    ) -> Result<(usize, Option<Choice>), Stop> {
        let keys = self
            .blues
            .iter()
            .enumerate()
            .map(|(index, blue)| (self.weight(blue), Reverse(blue.edge), index));
        let mut waiting: std::collections::BinaryHeap<_> = keys.collect();
        let mut best: (usize, Option<Choice>) = (0, None);
        while let Some((weight, _, blue)) = waiting.pop() {
            let lead = best.1.map(|choice| i64::from(choice.score));
            if lead.is_some_and(|lead| lead >= weight) {
                break;
            }
            match self.best_option(budget, scratch, blue)? {
                None => return Ok((blue, None)),
                Some(choice) if Some(i64::from(choice.score)) > lead => best = (blue, Some(choice)),
                Some(_) => {}
            }
        }
        Ok(best)
    }
}
