//! How a beam scores and prunes when it expects the target to repeat itself. The constants, here and
//! in `votes`, were fitted on walks of two models of TCP.

mod votes;

use super::beam::Move;
use super::engine::{Merger, Scratch};
use super::graph::Graph;
use super::{PER_BIT, Score};
use crate::learn::Tree;
use votes::likely_targets;

/// Trees this many bits behind the best are dropped.
pub const MARGIN: f64 = 30.0;
/// Only the best tree's moves are kept beyond this many, since going back is slow in a large tree.
pub const MEMORY: usize = 48;
/// A blue node with more bits below it is slow to merge, and narrows the beam in proportion.
const LOAD: f64 = 2000.0;
/// With more bits than this the likeliest move is right, and rivals would only be slow.
const PLENTY: f64 = 12_000.0;
/// States of a real system agree on most outputs, so agreement tells only this share of what it
/// would among random ones.
const TRUST: f64 = 1.0 / 128.0;
/// Outputs are scaled to be worth this many bits on average, so that bits also measure size.
const BITS_PER_OUTPUT: f64 = 1.4;

pub fn worth(tree: &Tree) -> Vec<i32> {
    let worth = Score::Surprise.worth(tree);
    let total: f64 = worth
        .iter()
        .zip(&tree.mark_counts)
        .map(|(&worth, &count)| f64::from(worth) * count as f64)
        .sum();
    let scale = BITS_PER_OUTPUT * PER_BIT * tree.n_nodes() as f64 / total.max(1.0);
    worth
        .iter()
        .map(|&worth| (f64::from(worth) * scale).round() as i32)
        .collect()
}

/// The width of the beam while it settles a blue node of this weight.
pub fn narrowed(width: usize, weight: i64) -> usize {
    let bits = weight as f64 / PER_BIT;
    if bits > PLENTY {
        1
    } else {
        (width as f64 / (bits / LOAD).max(1.0)).ceil() as usize
    }
}

/// A move is charged for the evidence that it passes up. A new state costs more the less was seen
/// of it, since nothing could refute it.
pub fn score<G: Graph>(
    merger: &Merger<G>,
    scratch: &mut Scratch<G>,
    blue: usize,
    moves: &mut [Move],
) {
    let blue = &merger.blues[blue];
    let chances = likely_targets(merger, blue.edge);
    scratch.work += merger.n_cells() as u64 / 4;
    let most = moves
        .iter()
        .map(|&(_, evidence)| evidence)
        .max()
        .unwrap_or(0);
    let seen = (1.0 + merger.weight(blue) as f64 / PER_BIT).log2();
    for (rank, gain) in moves {
        let bits = match *rank {
            Some(rank) => chances[rank as usize].log2(),
            None => chances[merger.n_reds()].log2() - 1.0 - 3.0 * (8.0 - seen).max(0.0),
        };
        *gain = (PER_BIT * bits + TRUST * (*gain - most) as f64) as i64;
    }
}
