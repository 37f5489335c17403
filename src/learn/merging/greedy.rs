//! The greedy orders: each makes one pass, and never takes a merge back.

use std::cmp::Reverse;

use super::engine::{Choice, Merger, Scratch};
use super::graph::{Graph, NodeId};
use super::with_graph;
use crate::base::{Budget, Limit, Stop};
use crate::learn::Tree;
use crate::learn::tree::Draft;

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
    with_graph!(tree, &score.worth(tree), graph => {
        let mut merger = Merger::new(graph, tree.inputs.len());
        merger.keeps_weights = order != Order::Canonical;
        let mut scratch = Scratch::default();
        while !merger.blues.is_empty() {
            budget.poll()?;
            budget.allow(Limit::Cells, merger.n_cells())?;
            merger.advance(&mut scratch, order);
            if merger.n_reds() > bounds.states || scratch.work > bounds.work {
                return Ok(None);
            }
        }
        merger.draft(budget, &tree.inputs).map(Some)
    })
}

impl<G: Graph> Merger<G> {
    /// Makes one merge or one promotion.
    pub(super) fn advance(&mut self, scratch: &mut Scratch<G>, order: Order) {
        let (blue, choice) = match order {
            Order::Canonical => {
                let blue = (0..self.blues.len()).min_by(|&left, &right| {
                    self.compare_words(&self.blues[left], &self.blues[right])
                });
                let blue = blue.unwrap_or_default();
                if self
                    .candidates(scratch, blue, 0)
                    .into_iter()
                    .any(|rank| self.merge(scratch, blue, rank).is_some())
                {
                    return;
                }
                (blue, None)
            }
            Order::Heaviest => {
                let blue = self.heaviest(|_| 1);
                (blue, self.best_choice(scratch, blue))
            }
            Order::BestOfAll => self.best_of_all(scratch),
        };
        match choice {
            Some(choice) => drop(self.merge(scratch, blue, choice.rank)),
            None => self.promote(blue),
        }
    }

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
    fn best_of_all(&mut self, scratch: &mut Scratch<G>) -> (usize, Option<Choice>) {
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
            match self.best_choice(scratch, blue) {
                None => return (blue, None),
                Some(choice) if Some(i64::from(choice.score)) > lead => best = (blue, Some(choice)),
                Some(_) => {}
            }
        }
        best
    }
}
