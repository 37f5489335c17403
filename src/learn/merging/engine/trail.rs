//! Moves that can be taken back, so that a search needs one graph and not a copy for each branch.

use super::{Blue, Merger, Scratch};
use crate::learn::merging::graph::{Graph, NodeId, Standing};

/// A blue node's merge with the red node of a rank, or else its promotion.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Play {
    pub blue: u32,
    pub rank: Option<u32>,
}

/// A merger, with all that it takes to go back to where it started.
pub struct Trail<G: Graph> {
    pub merger: Merger<G>,
    pub scratch: Scratch<G>,
    steps: Vec<Step>,
    changes: Vec<G::Change>,
    reweighed: Vec<(NodeId, Standing)>,
}

/// A move, and the lengths of the lists before it.
#[derive(Clone)]
struct Step {
    play: Play,
    blue: Blue,
    n_blues: usize,
    n_changes: usize,
    n_reweighed: usize,
}

impl<G: Graph> Trail<G> {
    pub fn new(merger: Merger<G>) -> Trail<G> {
        Trail {
            merger,
            scratch: Scratch::default(),
            steps: Vec::new(),
            changes: Vec::new(),
            reweighed: Vec::new(),
        }
    }

    /// Another trail that stands at the same place.
    pub fn fork(&self) -> Trail<G> {
        Trail {
            merger: self.merger.clone(),
            scratch: Scratch::default(),
            steps: self.steps.clone(),
            changes: self.changes.clone(),
            reweighed: self.reweighed.clone(),
        }
    }

    /// Goes to where `path` leads from the start. Its merges must be valid.
    pub fn follow(&mut self, path: &[Play]) {
        let n_shared = self
            .steps
            .iter()
            .zip(path)
            .take_while(|(step, play)| step.play == **play)
            .count();
        while self.steps.len() > n_shared
            && let Some(step) = self.steps.pop()
        {
            self.retract(step);
        }
        path[n_shared..].iter().for_each(|&play| self.play(play));
    }

    fn play(&mut self, play: Play) {
        let (merger, blue) = (&mut self.merger, play.blue as usize);
        self.steps.push(Step {
            play,
            blue: merger.blues[blue].clone(),
            n_blues: merger.blues.len(),
            n_changes: self.changes.len(),
            n_reweighed: self.reweighed.len(),
        });
        let Some(rank) = play.rank else {
            return merger.promote(blue);
        };
        merger.merge(&mut self.scratch, blue, rank);
        self.changes.extend_from_slice(self.scratch.log.as_slice());
        self.reweighed.extend_from_slice(&self.scratch.reweighed);
    }

    fn retract(&mut self, step: Step) {
        let merger = &mut self.merger;
        merger.blues.truncate(step.n_blues - 1);
        let Blue { node, edge, .. } = step.blue;
        merger.blues.push(step.blue);
        merger.blues.swap(step.play.blue as usize, step.n_blues - 1);
        if step.play.rank.is_none() {
            merger.reds.pop();
            merger.graph.unmake_red(node);
            return;
        }
        self.changes
            .drain(step.n_changes..)
            .rev()
            .for_each(|change| merger.graph.undo(change));
        merger.graph.redirect(
            merger.reds[edge.rank as usize].node,
            edge.column as usize,
            node,
        );
        self.reweighed
            .drain(step.n_reweighed..)
            .rev()
            .for_each(|(node, standing)| merger.graph.restore(node, standing));
    }
}
