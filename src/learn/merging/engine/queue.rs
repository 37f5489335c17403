//! RPNI's order: the blue nodes by their words, by length and then by alphabet.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, VecDeque};

use super::places::Places;
use super::{Merger, Scratch};
use crate::base::{Budget, Stop};
use crate::learn::merging::graph::{Edge, Graph, NodeId};

#[derive(Default)]
pub struct Queue {
    places: Places,
    /// For each rank, its blue children by their columns.
    children: Vec<BinaryHeap<Reverse<(u32, NodeId)>>>,
    /// The ranks that have any, in the order of their words.
    parents: VecDeque<u32>,
}

impl Queue {
    /// Gives the least blue node to the first red node that takes it, or else promotes it.
    pub fn advance<G: Graph>(
        &mut self,
        budget: &Budget,
        merger: &mut Merger<G>,
        scratch: &mut Scratch<G>,
    ) -> Result<(), Stop> {
        let node = self.pop(merger).expect("a blue node is left");
        let blue = self.places.get(node).expect("the queue holds blue nodes");
        let mut is_merged = false;
        for rank in merger.candidates(scratch, blue, 0) {
            budget.poll_at(rank as usize + 1)?;
            is_merged = merger.merge(scratch, blue, rank).is_some();
            if is_merged {
                break;
            }
        }
        if !is_merged {
            merger.promote(blue);
        }
        self.places.remove(node, &merger.blues);
        Ok(())
    }

    fn pop<G: Graph>(&mut self, merger: &Merger<G>) -> Option<NodeId> {
        self.children.resize_with(merger.n_reds(), BinaryHeap::new);
        for blue in self.places.catch_up(&merger.blues) {
            let Edge { rank, column } = blue.edge;
            let siblings = &mut self.children[rank as usize];
            if siblings.is_empty() {
                let is_earlier = |&other: &u32| merger.compare_words(other, rank).is_lt();
                let place = self.parents.partition_point(is_earlier);
                self.parents.insert(place, rank);
            }
            siblings.push(Reverse((column, blue.node)));
        }
        let siblings = &mut self.children[*self.parents.front()? as usize];
        let Reverse((_, node)) = siblings.pop()?;
        if siblings.is_empty() {
            self.parents.pop_front();
        }
        Some(node)
    }
}
