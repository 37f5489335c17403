//! A beam search over merges, in which half-merged trees compete by their posterior probability.
//!
//! The evidence for a merge is the logarithm of how much likelier it makes the observations. Its
//! cost is that of its prior: with `r` red nodes, an edge goes to each of them with a probability of
//! `1 / (r + a)`, and to a new state with the rest; `a` falls as `r` nears the states that are expected.
//! A wrong merge survives `k` bits of evidence about once in `2^k` times, so trees that made different moves can be compared fairly.

use rayon::prelude::*;

use super::Hints;
use super::counted::Counted;
use super::engine::{Merger, Play, Trail};
use super::graph::Graph;
use super::{Bounds, PER_BIT, Score, with_graph};
use crate::base::{Budget, Limit, Stop};
use crate::learn::Tree;
use crate::learn::tree::Draft;

/// Trees this many bits behind the best are dropped, so a beam that has found its way is narrow.
const MARGIN: f64 = 500.0;
/// What it costs to reach a member, counted as pairs of nodes folded.
const WORK_PER_MEMBER: u64 = 200;
/// Fewer trees than this are not worth another thread.
const LEAST_SHARE: usize = 16;

/// What the examples are taken to tell.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Evidence {
    /// Only the labels or outputs, since the inputs were chosen without the target.
    Marks,
    /// Also which positive words there are, and how often.
    Walks,
}

#[derive(Clone, Copy)]
pub struct Beam<'a> {
    /// From earlier machines. Their evidence is averaged.
    pub hints: &'a [&'a Hints],
    pub evidence: Evidence,
    pub width: usize,
    pub expected_states: f64,
    pub bounds: Bounds,
}

struct Member {
    path: Vec<Play>,
    score: i64,
}

/// A member and its next move, which is none if it is finished.
struct Offer {
    member: u32,
    play: Option<Play>,
    score: i64,
}

impl Beam<'_> {
    /// The likeliest machine within the bounds, and the work that it took. Neither depends on the
    /// number of threads.
    pub fn run(&self, budget: &Budget, tree: &Tree) -> Result<(Option<Draft>, u64), Stop> {
        match self.evidence {
            Evidence::Marks => {
                with_graph!(tree, &Score::Surprise.worth(tree), graph => self.search(budget, tree, graph))
            }
            Evidence::Walks => self.search(budget, tree, Counted::new(tree)),
        }
    }

    fn search<G: Graph>(
        &self,
        budget: &Budget,
        tree: &Tree,
        graph: G,
    ) -> Result<(Option<Draft>, u64), Stop> {
        let n_trails = rayon::current_num_threads().min(self.width.div_ceil(LEAST_SHARE));
        let mut trails: Vec<Trail<G>> =
            std::iter::repeat_n(Merger::new(graph, tree.inputs.len()), n_trails)
                .map(Trail::new)
                .collect();
        let mut members = vec![Member {
            path: Vec::new(),
            score: 0,
        }];
        let (mut finished, mut work) = (None::<Member>, 0);
        while !members.is_empty() && work <= self.bounds.work {
            budget.allow(Limit::Cells, members.len() * members[0].path.len())?;
            // Members stand in the order of their paths, so that a trail has little way to go.
            let share = members.len().div_ceil(n_trails).max(LEAST_SHARE);
            let shares = members.par_chunks(share).zip(&mut trails).enumerate().map(
                |(number, (members, trail))| self.offers(budget, trail, members, number * share),
            );
            let mut offers = Vec::new();
            for (more, cost) in shares.collect::<Result<Vec<_>, _>>()? {
                offers.extend(more);
                work += cost;
            }
            for offer in offers.extract_if(.., |offer| offer.play.is_none()) {
                if finished
                    .as_ref()
                    .is_none_or(|best| offer.score > best.score)
                {
                    finished = Some(Member {
                        path: members[offer.member as usize].path.clone(),
                        score: offer.score,
                    });
                }
            }
            // The first moves decide, so the beam narrows after them.
            let halvings = (1.5 * members[0].path.len() as f64 / self.expected_states).min(5.0);
            let width = self.width.div_ceil(1 << halvings as u32);
            keep_best(&mut offers, width, finished.as_ref().map(|best| best.score));
            let extended = |offer: &Offer| Member {
                path: [&members[offer.member as usize].path, offer.play.as_slice()].concat(),
                score: offer.score,
            };
            members = offers.iter().map(extended).collect();
        }
        let draft = finished.map(|best| {
            trails[0].follow(&best.path);
            trails[0].merger.draft(budget, &tree.inputs)
        });
        Ok((draft.transpose()?, work))
    }

    /// Every way to settle the heaviest blue node of each member, and the work of scoring them.
    fn offers<G: Graph>(
        &self,
        budget: &Budget,
        trail: &mut Trail<G>,
        members: &[Member],
        first: usize,
    ) -> Result<(Vec<Offer>, u64), Stop> {
        let (mut offers, mut work) = (Vec::new(), 0);
        for (member, Member { path, score }) in (first as u32..).zip(members) {
            budget.poll()?;
            trail.follow(path);
            let Trail {
                merger, scratch, ..
            } = trail;
            if merger.blues.is_empty() {
                offers.push(Offer {
                    member,
                    play: None,
                    score: *score,
                });
                continue;
            }
            let (blue, n_reds) = (merger.heaviest(), merger.n_reds());
            let novelty = 1.0
                + self.expected_states * (-(n_reds as f64 / self.expected_states).powi(4)).exp();
            let base = score - (PER_BIT * (n_reds as f64 + novelty).log2()) as i64;
            let offer = |rank, gain: i64| Offer {
                member,
                play: Some(Play {
                    blue: blue as u32,
                    rank,
                }),
                score: base + gain,
            };
            scratch.work = WORK_PER_MEMBER;
            for rank in merger.candidates(scratch, blue, 0) {
                if let Some(evidence) = merger.try_merge(scratch, blue, rank) {
                    let hint = self
                        .hints
                        .iter()
                        .map(|hints| hints.evidence(merger.nodes(blue, rank)))
                        .sum::<i64>()
                        / self.hints.len().max(1) as i64;
                    offers.push(offer(Some(rank), i64::from(evidence) + hint));
                }
            }
            offers.extend(
                (n_reds < self.bounds.states)
                    .then(|| offer(None, (PER_BIT * novelty.log2()) as i64)),
            );
            work += scratch.work;
        }
        Ok((offers, work))
    }
}

/// Keeps the order. Among equals the first are kept.
fn keep_best(offers: &mut Vec<Offer>, width: usize, finished: Option<i64>) {
    let best = offers
        .iter()
        .map(|offer| offer.score)
        .chain(finished)
        .max()
        .unwrap_or(0);
    offers.retain(|offer| offer.score >= best - (MARGIN * PER_BIT) as i64);
    if offers.len() > width {
        let mut keys: Vec<(i64, usize)> = offers
            .iter()
            .enumerate()
            .map(|(position, offer)| (-offer.score, position))
            .collect();
        let (_, &mut first_dropped, _) = keys.select_nth_unstable(width);
        let mut positions = 0..;
        offers.retain(|offer| (-offer.score, positions.next().unwrap_or_default()) < first_dropped);
    }
}
