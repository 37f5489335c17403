//! The fewest states, by backtracking over red-blue merges (after Lang's exbar, 1999). In any
//! machine that fits, a blue node is in the state of some red node or in a new one, so trying each
//! of those misses nothing.

use std::cmp::Reverse;

use rayon::prelude::*;

use super::engine::{Merger, Scratch};
use super::graph::Graph;
use super::{Score, with_graph};
use crate::base::{Budget, Stop};
use crate::learn::Tree;
use crate::learn::tree::Draft;

/// The heaviest blue nodes, among which the one with the fewest options is decided next.
const N_COMPARED: usize = 4;
/// Branches this close to the root are searched side by side.
const N_PARALLEL_LEVELS: usize = 6;

pub enum Exact {
    Found(Draft),
    /// Every machine with so few states fails the sample.
    Refuted,
    OutOfWork,
}

/// The smallest machine with fewer than `ceiling` states. With a limit on the work it runs on one
/// thread, so that the limit falls in the same place every time.
pub fn fewer_than(
    budget: &Budget,
    tree: &Tree,
    ceiling: usize,
    most_work: Option<u64>,
) -> Result<Exact, Stop> {
    with_graph!(tree, &Score::Surprise.worth(tree), graph => {
        let root = Merger::new(graph, tree.inputs.len());
        let mut scratch = Scratch::default();
        for most_states in 1..ceiling {
            let search = Search { budget, most_states, most_work, copy_work: tree.n_nodes() as u64 / 16 };
            if let Some(merger) = search.complete(&mut scratch, root.clone(), 0)? {
                return merger.draft(budget, &tree.inputs).map(Exact::Found);
            }
            if search.is_spent(&scratch) {
                return Ok(Exact::OutOfWork);
            }
        }
        Ok(Exact::Refuted)
    })
}

struct Search<'a> {
    budget: &'a Budget,
    most_states: usize,
    most_work: Option<u64>,
    /// What a copy of the graph costs, in folded pairs.
    copy_work: u64,
}

impl Search<'_> {
    fn is_spent<G: Graph>(&self, scratch: &Scratch<G>) -> bool {
        self.most_work.is_some_and(|most| scratch.work > most)
    }

    /// The first way to finish `merger` within the states allowed.
    fn complete<G: Graph>(
        &self,
        scratch: &mut Scratch<G>,
        mut merger: Merger<G>,
        level: usize,
    ) -> Result<Option<Merger<G>>, Stop> {
        while !merger.blues.is_empty() {
            self.budget.poll()?;
            if self.is_spent(scratch) {
                return Ok(None);
            }
            let (blue, moves) = self.tightest(scratch, &mut merger);
            let play =
                |scratch: &mut Scratch<G>, merger: &mut Merger<G>, red: Option<u32>| match red {
                    Some(rank) => drop(merger.merge(scratch, blue, rank)),
                    None => merger.promote(blue),
                };
            let branch = |scratch: &mut Scratch<G>, &red: &Option<u32>| {
                let mut copy = merger.clone();
                scratch.work += self.copy_work;
                play(scratch, &mut copy, red);
                stacker::maybe_grow(128 << 10, 4 << 20, || {
                    self.complete(scratch, copy, level + 1)
                })
                .transpose()
            };
            let Some((&last, others)) = moves.split_last() else {
                return Ok(None);
            };
            if !others.is_empty() && level < N_PARALLEL_LEVELS && self.most_work.is_none() {
                return moves
                    .par_iter()
                    .find_map_first(|red| branch(&mut Scratch::default(), red))
                    .transpose();
            }
            if let Some(found) = others.iter().find_map(|red| branch(scratch, red)) {
                return found.map(Some);
            }
            play(scratch, &mut merger, last);
        }
        Ok(Some(merger))
    }

    /// A blue node with few options, and those options, likeliest first. None is its promotion.
    fn tightest<G: Graph>(
        &self,
        scratch: &mut Scratch<G>,
        merger: &mut Merger<G>,
    ) -> (usize, Vec<Option<u32>>) {
        let has_room = merger.n_reds() < self.most_states;
        let mut blues: Vec<usize> = (0..merger.blues.len()).collect();
        blues.sort_unstable_by_key(|&blue| {
            (
                Reverse(merger.weight(&merger.blues[blue])),
                merger.blues[blue].edge,
            )
        });
        let mut best = (usize::MAX, 0);
        for blue in blues
            .into_iter()
            .take(if has_room { N_COMPARED } else { usize::MAX })
        {
            merger.best_choice(scratch, blue);
            if merger.blues[blue].options.len() < best.0 {
                best = (merger.blues[blue].options.len(), blue);
            }
            if best.0 + usize::from(has_room) <= 1 {
                break;
            }
        }
        let mut options = merger.blues[best.1].options.clone();
        options.sort_by_key(|choice| Reverse(choice.score));
        (
            best.1,
            options
                .iter()
                .map(|choice| Some(choice.rank))
                .chain(has_room.then_some(None))
                .collect(),
        )
    }
}
