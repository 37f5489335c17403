//! What a near miss says about the merges of a DFA. It has most of the target's states, but many of
//! them twice and some wrongly joined. Twins still behave much alike, so likeness is a better guide
//! than identity.

use super::PER_BIT;
use super::graph::{Graph, NodeId};
use super::linked::Linked;
use crate::automata::State;
use crate::base::Rng;
use crate::learn::Tree;
use crate::learn::tree::{ACCEPT, Draft, ROOT, UNMARKED};

/// The evidence, in bits, when two states behave the same.
const STRONGEST: f64 = 6.0;
/// The likeness that speaks neither for a merge nor against it.
const NEUTRAL: f64 = 0.6;
/// Fewer labels than this cannot single out a state.
const LEAST_LABELS: i64 = 16;
const NOWHERE: State = State::MAX;

/// A state's behaviour, as one bit for each of some random words.
type Signature = [u64; 8];
const N_PROBES: usize = 8 * size_of::<Signature>();

pub struct Hints {
    /// For each node of the tree.
    states: Vec<State>,
    signatures: Vec<Signature>,
}

impl Hints {
    pub fn new(tree: &Tree, draft: &Draft) -> Hints {
        let near_miss = NearMiss {
            tree,
            graph: Linked::new(tree, &[0, 1, 1]),
            draft,
        };
        Hints {
            states: near_miss.likeliest_states(),
            signatures: near_miss.signatures(),
        }
    }

    /// The evidence for merging two nodes, or against it.
    pub fn evidence(&self, nodes: [NodeId; 2]) -> i64 {
        let [Some(one), Some(other)] =
            nodes.map(|node| self.signatures.get(self.states[node as usize] as usize))
        else {
            return 0;
        };
        let n_alike: u32 = one
            .iter()
            .zip(other)
            .map(|(one, other)| (one ^ other).count_zeros())
            .sum();
        (PER_BIT * STRONGEST * (f64::from(n_alike) / N_PROBES as f64 - NEUTRAL) / (1.0 - NEUTRAL))
            as i64
    }
}

struct NearMiss<'a> {
    tree: &'a Tree<'a>,
    /// The tree, in which a node weighs as much as it has labels below it.
    graph: Linked,
    draft: &'a Draft,
}

impl NearMiss<'_> {
    fn step(&self, state: State, column: usize) -> State {
        (state != NOWHERE)
            .then(|| self.draft.row(state)[column])
            .flatten()
            .map_or(NOWHERE, |(to, _)| to)
    }

    fn accepts(&self, state: State) -> bool {
        state != NOWHERE && self.draft.label(state) == ACCEPT
    }

    fn signatures(&self) -> Vec<Signature> {
        let (mut signatures, mut rng) = (
            vec![Signature::default(); self.draft.n_states()],
            Rng::new(0),
        );
        for probe in 0..N_PROBES {
            let word: Vec<usize> = (0..8 + probe % 4)
                .map(|_| rng.below(self.tree.inputs.len()))
                .collect();
            for (state, signature) in (0..).zip(&mut signatures) {
                let end = word
                    .iter()
                    .fold(state, |state, &column| self.step(state, column));
                signature[probe / 64] |= u64::from(self.accepts(end)) << (probe % 64);
            }
        }
        signatures
    }

    /// How many labels below `node` are wrong when it is taken for `state`, if too few for chance.
    fn n_errors(
        &self,
        waiting: &mut Vec<(NodeId, State)>,
        node: NodeId,
        state: State,
    ) -> Option<u32> {
        let (mut n_seen, mut n_wrong) = (0, 0);
        waiting.clear();
        waiting.push((node, state));
        while let Some((node, state)) = waiting.pop() {
            let mark = self.graph.state_mark(node);
            n_seen += u32::from(mark != UNMARKED);
            n_wrong += u32::from(mark != UNMARKED && (mark == ACCEPT) != self.accepts(state));
            if n_wrong > 5 + n_seen / 4 {
                return None;
            }
            waiting.extend(
                self.graph
                    .branches(node)
                    .map(|(child, column)| (child, self.step(state, column))),
            );
        }
        // By Hoeffding's bound, guessing gives such a lead to few of the states.
        let lead = 0.5 - f64::from(n_wrong) / f64::from(n_seen);
        (lead >= 0.25
            && 2.0 * lead * lead * f64::from(n_seen) > (self.draft.n_states() as f64).ln() + 1.0)
            .then_some(n_wrong)
    }

    /// The state that a node leads to fits the labels below it even if they were only memorised, so
    /// another state that fits most of them is more telling.
    fn likeliest_states(&self) -> Vec<State> {
        let NearMiss { tree, graph, draft } = self;
        let (mut own, mut likeliest) = (vec![0; tree.n_nodes() + 1], vec![0; tree.n_nodes() + 1]);
        let (mut traffic, mut waiting) = (vec![0; draft.n_states()], Vec::new());
        for node in ROOT..=tree.n_nodes() as NodeId {
            let reached = own[node as usize];
            if reached != NOWHERE {
                traffic[reached as usize] += 1;
            }
            if graph.standing(node).weight() >= LEAST_LABELS {
                let others = draft.states().filter(|&state| state != reached);
                let best = others
                    .filter_map(|state| Some((self.n_errors(&mut waiting, node, state)?, state)))
                    .min();
                likeliest[node as usize] =
                    best.map_or(likeliest[node as usize], |(_, state)| state);
            }
            for (child, column) in graph.branches(node) {
                own[child as usize] = self.step(reached, column);
                likeliest[child as usize] = self.step(likeliest[node as usize], column);
            }
        }
        // A state that few nodes lead to was made to fit them.
        let is_trusted = |state: State| {
            state != NOWHERE && 2 * traffic[state as usize] * draft.n_states() >= tree.n_nodes()
        };
        likeliest
            .into_iter()
            .map(|state| if is_trusted(state) { state } else { NOWHERE })
            .collect()
    }
}
