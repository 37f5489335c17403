//! Red-blue state merging. One engine serves DFAs, Mealy machines and trajectories; learners
//! differ only in the order of their merges and in how they score them.

mod analogy;
mod beam;
mod binary;
mod counted;
mod engine;
mod exact;
mod graph;
mod greedy;
mod hashed;
mod linked;

pub(super) use beam::{Beam, Evidence};

pub(super) use exact::{Exact, fewer_than};
pub(super) use greedy::{Bounds, Order, Score, merge_greedily};

use super::{Learned, Tree};
use crate::base::{Budget, Failure};
use crate::sample::Example;

/// Evidence is counted in whole sixteenths of a bit.
const PER_BIT: f64 = 16.0;

/// Evaluates `$body` with `$graph` bound to the tree in the layout that suits it.
macro_rules! with_graph {
    ($tree:expr, $worth:expr, $graph:ident => $body:expr) => {
        if !$tree.marks_edges() && $tree.inputs.len() <= 2 {
            let $graph = super::binary::Binary::new($tree, $worth);
            $body
        } else if $tree.inputs.is_wide() {
            let $graph = super::hashed::Hashed::new($tree, $worth);
            $body
        } else {
            let $graph = super::linked::Linked::new($tree, $worth);
            $body
        }
    };
}
use with_graph;

/// RPNI (Oncina and García 1992): the blue state with the least word goes to the first red state
/// that takes it.
pub fn rpni(budget: &Budget, sample: &[Example]) -> Result<Learned, Failure> {
    learn(budget, sample, Order::Canonical)
}

/// Blue-fringe EDSM (Lang, Pearlmutter and Price 1998): all blue states compete, and the merge
/// that the most observations agree with wins.
pub fn edsm(budget: &Budget, sample: &[Example]) -> Result<Learned, Failure> {
    learn(budget, sample, Order::BestOfAll)
}

fn learn(budget: &Budget, sample: &[Example], order: Order) -> Result<Learned, Failure> {
    let tree = Tree::for_merging(budget, sample)?;
    let outcome = merge_greedily(budget, &tree, order, Score::Count, Default::default())?;
    tree.conclude(
        budget,
        &outcome.ok_or("a fault in ilp: merging without a bound gave up")?,
    )
}
