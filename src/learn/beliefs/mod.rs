//! What a near miss knows of a DFA, found by belief propagation.
//!
//! A machine that is partly memorised has a core that is right. With every transition held as a
//! distribution, the memorised ones melt away, and the core grows into the room that they leave.

mod blame;
mod lanes;
mod machine;
mod messages;

use std::cmp::Reverse;

use blame::Blame;
use machine::{START, SoftMachine, UNKNOWN};
use messages::{Census, Guess, Messages};

use super::Tree;
use super::tree::{ACCEPT, Draft, REJECT, ROOT};
use crate::automata::State;
use crate::base::{Budget, Limit, Rng, Stop};

/// After so many rounds states die and, once melting is over, are born.
const ROUNDS_PER_CENSUS: usize = 3;
const MOST_ROUNDS: usize = 150;
/// Over these first rounds, the trust in the evidence rises from `FIRST_TRUST` to 1.
const MELTING_ROUNDS: usize = 12;
const FIRST_TRUST: f32 = 0.6;
/// The rounds that may pass without progress.
const PATIENCE: usize = 24;
/// The share of the nodes that send in a round. If all did, the beliefs would swing.
const SENDING_SHARE: f64 = 0.6;

/// A state with less weight of visits dies, and a transition with less traffic bears none.
const LEAST_VISITS: f32 = 4.0;
const LEAST_TRAFFIC: f32 = 15.0;
const MOST_BIRTHS: usize = 8;
const MOST_SPLITS: usize = 4;

/// Beliefs have caught on when they make less than this share of the errors of guessing one label.
const CAUGHT_ON: f32 = 0.4;
/// The memory that a node takes whatever the number of states.
const NUMBERS_PER_NODE: usize = 20;
/// The numbers of a round that take as long as folding one pair of nodes.
const NUMBERS_PER_PAIR: usize = 3;

/// The state that each node of the tree is believed to be in.
pub struct Beliefs {
    guesses: Vec<Guess>,
    n_states: usize,
    /// The labels that the likeliest machine gets wrong.
    pub n_wrong: usize,
    pub has_caught_on: bool,
}

impl Beliefs {
    /// The beliefs that grow from `draft`, and the work that they took. Where memory or `most_work`
    /// is short, they start from its busiest states; there are none if that is under a third.
    pub fn grow(
        budget: &Budget,
        tree: &Tree,
        draft: &Draft,
        seed: u64,
        most_work: u64,
    ) -> Result<(Option<Beliefs>, u64), Stop> {
        let n_numbers =
            |n_states: usize| (tree.n_nodes() + n_states * tree.inputs.len()) * n_states;
        let work_per_round = |n_states| (n_numbers(n_states) / NUMBERS_PER_PAIR) as u64;
        let fits_in_memory = |n_states| {
            budget
                .allow(
                    Limit::Cells,
                    n_numbers(n_states) + NUMBERS_PER_NODE * tree.n_nodes(),
                )
                .is_ok()
        };
        let is_affordable = |&n_states: &usize| {
            fits_in_memory(n_states)
                && MELTING_ROUNDS as u64 * work_per_round(n_states) <= most_work
        };
        let Some(n_kept) = (draft.n_states().div_ceil(3)..=draft.n_states()).rfind(is_affordable)
        else {
            return Ok((None, 0));
        };
        budget.allow_allocation(2 * size_of::<f32>() * n_numbers(n_kept))?;
        let [n_accepted, n_rejected] =
            [ACCEPT, REJECT].map(|mark| tree.mark_counts[mark as usize] as f32 + 1.0);
        let mut machine = SoftMachine::new(
            draft,
            &busiest(tree, draft, n_kept),
            n_accepted / (n_accepted + n_rejected),
        );
        let mut messages = Messages::new(tree, machine.n_states);
        let (mut rng, mut work, mut chosen) = (Rng::new(seed), 0, None::<Beliefs>);
        let (mut last_round, mut to_beat) = (MOST_ROUNDS, usize::MAX);
        for round in 1..=MOST_ROUNDS {
            budget.poll()?;
            let melted = ((round - 1) as f32 / MELTING_ROUNDS as f32).min(1.0);
            machine.weigh(FIRST_TRUST + (1.0 - FIRST_TRUST) * melted);
            messages.ascend(budget, &machine)?;
            let census = messages.descend(
                budget,
                &mut machine,
                if round == 1 { 1.0 } else { SENDING_SHARE },
                &mut rng,
            )?;
            work += work_per_round(machine.n_states);
            if round % ROUNDS_PER_CENSUS != 0 {
                continue;
            }
            let survivors = (0..machine.n_states)
                .filter(|&state| state <= START || census.visits[state] >= LEAST_VISITS);
            let (mut origins, mut births): (Vec<usize>, _) = (survivors.collect(), Vec::new());
            if round >= MELTING_ROUNDS {
                let blame = Blame::new(&messages.nodes, &machine);
                let n_wrong = blame.n_wrong;
                let has_caught_on = (n_wrong as f32) < CAUGHT_ON * n_accepted.min(n_rejected);
                births = unexplained(&machine, &census);
                if has_caught_on {
                    // Two states that behave almost alike stay one until something parts them.
                    let splits: Vec<usize> = blame
                        .suspects(&messages.nodes, &machine)
                        .into_iter()
                        .filter(|cell| !births.contains(cell) && rng.coin())
                        .take(MOST_SPLITS)
                        .collect();
                    births.extend(splits);
                }
                if n_wrong < to_beat {
                    (last_round, to_beat) = (
                        round + PATIENCE,
                        n_wrong - n_wrong / if has_caught_on { 10 } else { 40 },
                    );
                }
                // The latest beliefs until they catch on, and from then on the best.
                if chosen
                    .as_ref()
                    .is_none_or(|held| !held.has_caught_on || n_wrong <= held.n_wrong)
                {
                    chosen = Some(Beliefs {
                        guesses: census.guesses,
                        n_states: machine.n_states,
                        n_wrong,
                        has_caught_on,
                    });
                }
                if n_wrong == 0 || round >= last_round || work > most_work {
                    break;
                }
            }
            if !fits_in_memory(origins.len() + births.len()) {
                births.clear();
            }
            origins.extend(births.iter().map(|_| UNKNOWN));
            machine.renumber(&origins, &births);
            messages.renumber(&origins);
        }
        Ok((chosen, work))
    }

    /// The bits for merging two nodes, or against it.
    pub fn evidence(&self, nodes: [u32; 2]) -> f64 {
        // States that are almost alike agree on hundreds of labels, which firm beliefs must outweigh.
        let (reliability, pro, contra) = if self.has_caught_on {
            (0.9999, 3.0, 10.0)
        } else {
            (0.97, 1.0, 1.0)
        };
        let [one, other] = nodes.map(|node| self.guesses[(node - ROOT) as usize]);
        let both_right = reliability * f64::from(one.1 * other.1);
        let odds = match (one.0, other.0) {
            (UNKNOWN, UNKNOWN) => 1.0,
            (one, other) if one == other => self.n_states as f64,
            _ => 0.0,
        };
        let bits = (1.0 - both_right + both_right * odds).log2();
        bits * if bits > 0.0 { pro } else { contra }
    }
}

/// The first states, and then those that the most nodes lead to.
fn busiest(tree: &Tree, draft: &Draft, count: usize) -> Vec<State> {
    let (mut reached, mut n_visits) = (vec![None, Some(0)], vec![0usize; draft.n_states()]);
    tree.for_each_node(|node| {
        if node.id != ROOT {
            let edge = reached[node.parent as usize]
                .and_then(|from| draft.cell(from, node.column as usize));
            reached.push(edge.map(|(to, _)| to));
        }
    });
    reached
        .iter()
        .flatten()
        .for_each(|&state| n_visits[state as usize] += 1);
    // Numbered breadth first, a state near the start is a way to many others however few end up there.
    let mut states: Vec<State> = draft.states().collect();
    states[count.div_ceil(4)..].sort_by_key(|&state| Reverse(n_visits[state as usize]));
    states.truncate(count);
    states
}

/// The busiest cells that fit no state that the machine has.
fn unexplained(machine: &SoftMachine, census: &Census) -> Vec<usize> {
    let mut cells: Vec<usize> = (0..machine.n_cells())
        .filter(|&cell| {
            census.traffic[cell] > LEAST_TRAFFIC && machine.chances(cell)[UNKNOWN] > 0.5
        })
        .collect();
    cells.sort_by(|&one, &other| census.traffic[other].total_cmp(&census.traffic[one]));
    cells.truncate(MOST_BIRTHS);
    cells
}
