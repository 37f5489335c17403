//! Finding a blue node in the merger's list, in which each move swaps one out and adds others.

use rustc_hash::FxHashMap;

use super::Blue;
use crate::learn::merging::graph::NodeId;

#[derive(Default)]
pub struct Places(FxHashMap<NodeId, u32>);

impl Places {
    pub fn get(&self, node: NodeId) -> Option<usize> {
        self.0.get(&node).map(|&place| place as usize)
    }

    /// Follows the move that settled `node`.
    pub fn remove(&mut self, node: NodeId, blues: &[Blue]) {
        if let Some(place) = self.0.remove(&node)
            && (place as usize) < self.0.len()
        {
            self.0.insert(blues[place as usize].node, place);
        }
    }

    /// Takes in the blue nodes that are new, and gives them.
    pub fn catch_up<'a>(&mut self, blues: &'a [Blue]) -> &'a [Blue] {
        let new = &blues[self.0.len()..];
        let places = self.0.len() as u32..;
        self.0.extend(new.iter().map(|blue| blue.node).zip(places));
        new
    }
}
