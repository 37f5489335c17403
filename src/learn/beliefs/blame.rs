//! Which transitions are at fault when the likeliest machine gets some words wrong.

use super::machine::{START, SoftMachine, UNKNOWN};
use super::messages::Node;
use crate::learn::tree::{ACCEPT, UNMARKED};

const MOST_SUSPECTS: usize = 16;

pub struct Blame {
    /// Leaves out the empty word, which no transition bears on.
    pub n_wrong: usize,
    /// Cells that the wrong words pass through, those that explain the most first.
    pub suspects: Vec<usize>,
}

impl Blame {
    pub fn new(nodes: &[Node], machine: &SoftMachine) -> Blame {
        let mut n_words = vec![0.0f32; machine.n_cells()];
        let (mut path, mut wrong) = (Vec::new(), Vec::new());
        for node in &nodes[1..] {
            path.truncate(node.depth - 1);
            let from = path.last().map_or(START, |&cell| machine.likeliest(cell));
            let cell = node.column * machine.n_states + from;
            path.push(cell);
            n_words[cell] += node.n_labels;
            let accepts = machine.acceptance[machine.likeliest(cell)] > 0.5;
            if node.mark != UNMARKED && accepts != (node.mark == ACCEPT) {
                wrong.push(path.clone());
            }
        }
        let (n_wrong, mut suspects) = (wrong.len(), Vec::new());
        while !wrong.is_empty() && suspects.len() < MOST_SUSPECTS {
            let mut n_faults = vec![0.0; machine.n_cells()];
            wrong
                .iter()
                .flatten()
                .for_each(|&cell| n_faults[cell] += 1.0);
            let rate = wrong.len() as f32 / nodes[0].n_labels;
            // The log-likelihood ratio of two Poisson rates.
            let excess = |&cell: &usize| {
                let (seen, expected): (f32, f32) = (n_faults[cell], rate * n_words[cell]);
                if seen > expected {
                    seen * (seen / expected).ln() - (seen - expected)
                } else {
                    0.0
                }
            };
            let worst = (0..n_faults.len())
                .filter(|&cell| n_faults[cell] > 0.0)
                .max_by(|one, other| excess(one).total_cmp(&excess(other)));
            wrong.retain(|path| !path.iter().any(|&cell| Some(cell) == worst));
            suspects.extend(worst);
        }
        suspects.retain(|cell| cell % machine.n_states != UNKNOWN);
        Blame { n_wrong, suspects }
    }
}
