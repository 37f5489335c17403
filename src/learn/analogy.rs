//! Learning a Mealy machine whose rare transitions are settled by analogy with its common ones.

use super::Tree;
use super::merging::{Beam, Bounds, Evidence};
use super::msm::compacted;
use super::tree::Draft;
use crate::automata::Kind;
use crate::base::{Budget, Stop};

pub const METHOD: &str = "a beam search that expects like states to behave alike";

/// The beam takes time in the square of a machine's cells, and compacting in the cube of its states.
const MOST_CELLS: usize = 4000;
const MOST_STATES: usize = 256;

/// With this many observed outputs for each cell of a machine, greedy passes are slow and go wrong
/// only on rare transitions.
const PLENTY_PER_CELL: usize = 1000;

/// None if the examples are no Mealy traces.
fn most_states(tree: &Tree) -> Option<usize> {
    let most = MOST_CELLS.checked_div(tree.inputs.len())?.min(MOST_STATES);
    (tree.kind == Kind::Mealy).then_some(most)
}

/// A machine for which the examples are plenty, and the work that it took.
pub fn from_plenty(
    budget: &Budget,
    tree: &Tree,
    width: usize,
    work: u64,
) -> Result<(Option<Draft>, u64), Stop> {
    let states = most_states(tree)
        .map(|most| most.min(tree.n_nodes() / PLENTY_PER_CELL / tree.inputs.len()));
    run(budget, tree, width, states, work)
}

/// A rival to a machine of `n_states`, unless that is too large, and the work that it took.
pub fn improve(
    budget: &Budget,
    tree: &Tree,
    width: usize,
    n_states: usize,
    work: u64,
) -> Result<(Option<Draft>, u64), Stop> {
    let states = most_states(tree)
        .filter(|&most| n_states <= most)
        .map(|most| most.min(2 * n_states));
    run(budget, tree, width, states, work)
}

fn run(
    budget: &Budget,
    tree: &Tree,
    width: usize,
    states: Option<usize>,
    work: u64,
) -> Result<(Option<Draft>, u64), Stop> {
    let Some(states) = states.filter(|&states| states > 0 && work > 0) else {
        return Ok((None, 0));
    };
    let beam = Beam {
        evidence: Evidence::Analogy,
        width,
        expected_states: states as f64,
        hints: &[],
        shuffle: None,
        bounds: Bounds { states, work },
    };
    let (draft, work) = beam.run(budget, tree)?;
    // It promotes freely, and leaves twins that nothing told apart.
    Ok((
        draft.map(|draft| compacted(budget, draft)).transpose()?,
        work,
    ))
}
