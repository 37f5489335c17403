//! The learners that look for a small machine: `auto` within a fixed amount of work, and `minimal`
//! whatever it takes.

use super::merging::{Bounds, Exact, Order, Score, fewer_than, merge_greedily};
use super::search::Search;
use super::tree::Draft;
use super::{Learned, Tree, analogy};
use crate::base::{Budget, Failure, Stop};
use crate::sample::Example;

/// The pairs of nodes that each pass after the first may fold.
const WORK_PER_PASS: u64 = 50_000_000;
/// The same for each node, if that is more and the best machine so far is doubtful.
const WORK_PER_NODE: u64 = 600;
/// The pairs that the exact search in `auto` may fold.
const EXACT_WORK: u64 = 30_000_000;
/// The exact search may keep a copy of the tree for each transition. Over a wide alphabet a copied
/// node counts as a pair, and so many of them is all that it may keep.
const MOST_COPIED_NODES: u64 = 2_000_000;
/// Beyond these, the exact search would only use up its work.
const MOST_EXACT_STATES: usize = 64;
const MOST_EXACT_NODES: usize = 300_000;

/// For the search that follows a doubtful result.
const SEARCH_EFFORT: u64 = 3;
const WIDEST_BEAM: usize = 1024;

/// For all of the beams by analogy outside that search.
const ANALOGY_WORK: u64 = 50_000_000;
const ANALOGY_BEAM: usize = 64;

/// No greedy order is safe on every machine.
const PASSES: [(&str, Order, Score); 4] = [
    (
        "merging the heaviest state first",
        Order::Heaviest,
        Score::Surprise,
    ),
    (
        "edsm, weighing rare outcomes more",
        Order::BestOfAll,
        Score::Surprise,
    ),
    ("edsm", Order::BestOfAll, Score::Count),
    ("rpni", Order::Canonical, Score::Count),
];

/// The smallest consistent machine found within a fixed, reproducible amount of work.
pub fn auto(budget: &Budget, sample: &[Example]) -> Result<Learned, Failure> {
    let tree = Tree::for_merging(budget, sample)?;
    let mut work_left = ANALOGY_WORK;
    if tree.n_nodes() > MOST_EXACT_NODES {
        let (draft, work) = analogy::from_plenty(budget, &tree, ANALOGY_BEAM, work_left)?;
        if let Some(draft) = draft.filter(|draft| !tree.looks_memorised(draft)) {
            return Ok(Learned {
                method: Some(analogy::METHOD),
                ..tree.conclude(budget, &draft)?
            });
        }
        work_left = work_left.saturating_sub(work);
    }
    let (greedy, ending) = greedy_passes(budget, &tree)?;
    within_limits(ending)?;
    if greedy.1.n_states() <= MOST_EXACT_STATES && tree.n_nodes() <= MOST_EXACT_NODES {
        let n_copied = (greedy.1.n_cells() * tree.n_nodes()) as u64;
        let work = if tree.inputs.is_wide() && n_copied > MOST_COPIED_NODES {
            MOST_COPIED_NODES
        } else {
            EXACT_WORK
        };
        let learned = within_limits(search_exactly(budget, &tree, greedy.clone(), Some(work)))?;
        if let Some(learned) = learned.filter(|learned| learned.proved_minimal) {
            return Ok(learned);
        }
    }
    let n_states = greedy.1.n_states();
    let is_doubtful = tree.is_doubtful(&greedy.1);
    let mut search = Search::new(&tree, greedy, SEARCH_EFFORT);
    if is_doubtful {
        within_limits(search.widen(budget, WIDEST_BEAM))?;
    } else if let Some((Some(draft), _)) = within_limits(analogy::improve(
        budget,
        &tree,
        ANALOGY_BEAM,
        n_states,
        work_left,
    ))? {
        search.keep(analogy::METHOD, draft);
    }
    search.conclude(budget)
}

/// None for an attempt at a better machine that outgrew a limit, since that ends only the attempt.
fn within_limits<T>(attempt: Result<T, impl Into<Failure>>) -> Result<Option<T>, Failure> {
    match attempt.map_err(Into::into) {
        Ok(result) => Ok(Some(result)),
        Err(Failure::Stopped(Stop::Exceeded(..))) => Ok(None),
        Err(failure) => Err(failure),
    }
}

/// A consistent machine with the fewest states, where a transition may be missing.
pub fn minimal(budget: &Budget, sample: &[Example]) -> Result<Learned, Failure> {
    let tree = Tree::for_merging(budget, sample)?;
    Ok(Learned {
        method: None,
        ..search_exactly(budget, &tree, smallest_greedy(budget, &tree)?, None)?
    })
}

/// A machine, and the method that found it.
type Named = (&'static str, Draft);

fn smallest_greedy(budget: &Budget, tree: &Tree) -> Result<Named, Failure> {
    let (best, ending) = greedy_passes(budget, tree)?;
    ending?;
    Ok(best)
}

/// The smallest machine of the passes that finished, and what stopped the others, if anything did.
pub(super) fn greedy_passes(
    budget: &Budget,
    tree: &Tree,
) -> Result<(Named, Result<(), Stop>), Failure> {
    let mut best = None;
    let mut bounds = Bounds::default();
    for (method, order, score) in PASSES {
        match merge_greedily(budget, tree, order, score, bounds) {
            Ok(Some(draft)) => {
                let n_nodes = if tree.is_doubtful(&draft) {
                    tree.n_nodes() as u64
                } else {
                    0
                };
                bounds = Bounds {
                    states: draft.n_states() - 1,
                    work: WORK_PER_PASS.max(WORK_PER_NODE * n_nodes),
                };
                best = Some((method, draft));
            }
            Ok(None) => {}
            Err(stop) => return Ok((best.ok_or(stop)?, Err(stop))),
        }
    }
    Ok((
        best.ok_or("a fault in ilp: merging without a bound gave up")?,
        Ok(()),
    ))
}

fn search_exactly(
    budget: &Budget,
    tree: &Tree,
    (method, draft): Named,
    most_work: Option<u64>,
) -> Result<Learned, Failure> {
    let (method, draft, proved_minimal) =
        match fewer_than(budget, tree, draft.n_states(), most_work)? {
            Exact::Found(smaller) => ("exact search", smaller, true),
            Exact::Unproved(smaller) => ("exact search", smaller, false),
            Exact::Refuted => (method, draft, true),
            Exact::OutOfWork => (method, draft, false),
        };
    Ok(Learned {
        method: Some(method),
        proved_minimal,
        ..tree.conclude(budget, &draft)?
    })
}
