//! Maximum-similarity merging (Papazov and Flammarion 2025). All pairs of states compete, and the
//! merge that removes the most states is made, until none is valid. A state stands where the least
//! word of its block does, and a tie goes to the pair whose first state, and then second, is earliest.

use std::cmp::Reverse;

use petgraph::graph::DiGraph;

use super::tree::{Draft, Mark};
use super::{Learned, Quotient, Tree};
use crate::automata::{Machine, State};
use crate::base::{Budget, Failure, Stop, Word};
use crate::sample::Example;

/// One merge, with the least words of its two states.
pub struct Merge {
    pub words: (Word, Word),
    pub score: usize,
    pub n_states: usize,
    /// The machine after it, if it is small enough to look at.
    pub machine: Option<Machine>,
}

const MOST_STATES_KEPT: usize = 60;

pub fn msm(budget: &Budget, sample: &[Example]) -> Result<Learned, Failure> {
    let tree = Tree::for_merging(budget, sample)?;
    tree.conclude(budget, &compacted(budget, tree.draft(budget)?)?)
}

/// The merges that [`msm`] makes, in order.
pub fn msm_merges(budget: &Budget, sample: &[Example]) -> Result<Vec<Merge>, Failure> {
    let tree = Tree::for_merging(budget, sample)?;
    let whole = tree.draft(budget)?;
    let (steps, mut merges) = (whole.access_steps(), Vec::new());
    run(budget, whole, |nodes, score, after| {
        let machine = (after.n_states() <= MOST_STATES_KEPT).then(|| tree.machine(after));
        merges.push(Merge {
            words: (
                crate::automata::spell(&steps, nodes.0 as usize),
                crate::automata::spell(&steps, nodes.1 as usize),
            ),
            score,
            n_states: after.n_states(),
            machine,
        });
    })?;
    Ok(merges)
}

/// Merges states of a machine for as long as any two agree wherever both have a transition.
pub(super) fn compacted(budget: &Budget, draft: Draft) -> Result<Draft, Stop> {
    let draft = run(budget, draft, |_, _, _| {})?;
    draft.restricted(budget, 0, draft.alphabet())
}

/// Shows `watch` the first tree nodes of each merged pair, its score, and the result.
fn run(
    budget: &Budget,
    mut draft: Draft,
    mut watch: impl FnMut((State, State), usize, &Draft),
) -> Result<Draft, Stop> {
    let mut nodes: Vec<State> = draft.states().collect();
    loop {
        let mut quotient = Quotient::of_draft(draft);
        let Some((score, Reverse((one, other)))) = best_merge(budget, &mut quotient)? else {
            return Ok(quotient.machine().clone());
        };
        quotient.merge(one, other);
        let (merged, firsts) = quotient.finish(budget)?;
        watch((nodes[one as usize], nodes[other as usize]), score, &merged);
        (draft, nodes) = (
            merged,
            firsts.iter().map(|&first| nodes[first as usize]).collect(),
        );
    }
}

/// The greater is the better.
type Candidate = (usize, Reverse<(State, State)>);

/// Pairs are tried in the order of a bound on their scores, and those that cannot win are not tried.
///
/// A merge touches only what its two states reach. And where one of them is the root of a tree, each
/// state that it removes can be charged to a node of that tree.
fn best_merge(
    budget: &Budget,
    quotient: &mut Quotient<Mark, Mark>,
) -> Result<Option<Candidate>, Stop> {
    let (reach, is_tree) = extents(quotient.machine());
    let mut order: Vec<State> = quotient.machine().states().collect();
    order.sort_by_key(|&state| (is_tree[state as usize], Reverse(reach[state as usize])));
    let mut best: Option<Candidate> = None;
    let mut n_tried = 0;
    let n_knots = order.partition_point(|&state| !is_tree[state as usize]);
    // The trees go first: their bounds are tight, and a good score spares most pairs of the rest.
    for position in (n_knots..order.len()).chain(0..n_knots) {
        let other = order[position];
        for &one in &order[..position] {
            let bound = reach[other as usize]
                + if is_tree[other as usize] {
                    0
                } else {
                    reach[one as usize]
                };
            let pair = Reverse((one.min(other), one.max(other)));
            if best.is_some_and(|(score, _)| bound < score) {
                break;
            }
            if Some((bound, pair)) > best {
                n_tried += 1;
                budget.poll_at(n_tried)?;
                best = best.max(quotient.merge(one, other).map(|score| (score, pair)));
                quotient.take_back();
            }
        }
    }
    Ok(best)
}

/// For each state, at least as many states as it reaches, and whether it is the root of a tree that
/// nothing else leads into.
fn extents(draft: &Draft) -> (Vec<usize>, Vec<bool>) {
    let mut graph = DiGraph::<(), ()>::with_capacity(draft.n_states(), draft.n_states());
    let mut n_incoming = vec![0u32; draft.n_states()];
    draft.states().for_each(|_| _ = graph.add_node(()));
    for edge in draft.transitions() {
        graph.add_edge(edge.from.into(), edge.to.into(), ());
        n_incoming[edge.to as usize] += 1;
    }
    let (mut reach, mut is_tree) = (vec![0; draft.n_states()], vec![false; draft.n_states()]);
    let mut counted_for = vec![usize::MAX; draft.n_states()];
    let mut leaders: Vec<usize> = (0..draft.n_states()).collect();
    // Each component comes after those that it leads to.
    for (number, component) in petgraph::algo::kosaraju_scc(&graph).iter().enumerate() {
        let states = || component.iter().map(|node| node.index());
        let leader = component[0].index();
        states().for_each(|state| leaders[state] = leader);
        let successors = || {
            states()
                .flat_map(|state| draft.successors(state as State))
                .map(|to| to as usize)
        };
        let beyond: usize = successors()
            .filter(|&to| std::mem::replace(&mut counted_for[leaders[to]], number) != number)
            .map(|to| reach[to])
            .sum();
        is_tree[leader] = n_incoming[leader] == 1 && successors().all(|to| is_tree[to]);
        states().for_each(|state| reach[state] = (component.len() + beyond).min(draft.n_states()));
    }
    (reach, is_tree)
}
