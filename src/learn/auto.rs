//! `auto`: the smallest consistent machine found within a fixed amount of work. No greedy order
//! is safe on every machine, so it tries several.

use super::merging::{Bounds, Order, Score, merge_greedily};
use super::{Learned, Tree};
use crate::base::{Budget, Failure};
use crate::sample::Example;

/// The pairs of nodes that each pass after the first may fold.
const WORK_PER_PASS: u64 = 50_000_000;

const PASSES: [(&str, Order, Score); 4] = [
    ("heaviest first", Order::Heaviest, Score::Surprise),
    ("weighted edsm", Order::BestOfAll, Score::Surprise),
    ("edsm", Order::BestOfAll, Score::Count),
    ("rpni", Order::Canonical, Score::Count),
];

pub fn auto(budget: &Budget, sample: &[Example]) -> Result<Learned, Failure> {
    let tree = Tree::for_merging(budget, sample)?;
    let mut best = None;
    let mut bounds = Bounds::default();
    for (method, order, score) in PASSES {
        if let Some(draft) = merge_greedily(budget, &tree, order, score, bounds)? {
            bounds = Bounds {
                states: draft.n_states() - 1,
                work: WORK_PER_PASS,
            };
            best = Some((method, draft));
        }
    }
    let (method, draft) = best.ok_or("a fault in ilp: merging without a bound gave up")?;
    Ok(Learned {
        method: Some(method),
        ..tree.conclude(budget, &draft)?
    })
}
