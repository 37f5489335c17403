//! Which scores a merge may have changed: those of the folds that read what it wrote.

use rustc_hash::FxHashMap;

use crate::learn::merging::graph::NodeId;
use crate::learn::merging::hashed::Spot;

/// For each spot, a linked list of the trial merges that have read it.
pub struct Watches {
    firsts: FxHashMap<Spot, u32>,
    watches: Vec<Watch>,
    capacity: usize,
}

#[derive(Clone, Copy)]
struct Watch {
    blue: NodeId,
    rank: u32,
    next: u32,
}

const END: u32 = u32::MAX;

impl Watches {
    pub fn new(capacity: usize) -> Watches {
        Watches {
            firsts: FxHashMap::default(),
            watches: Vec::new(),
            capacity: capacity.min(END as usize),
        }
    }

    /// Once it is full it misses reads, so any score may have changed.
    pub fn is_full(&self) -> bool {
        self.watches.len() >= self.capacity
    }

    pub fn clear(&mut self) {
        self.firsts.clear();
        self.watches.clear();
    }

    #[inline]
    pub fn add(&mut self, spot: Spot, blue: NodeId, rank: u32) {
        if !self.is_full() {
            let next = self.firsts.insert(spot, self.watches.len() as u32);
            let next = next.unwrap_or(END);
            self.watches.push(Watch { blue, rank, next });
        }
    }

    /// The blue node and the rank of each trial merge that has read `spot` since it last changed.
    pub fn take(&mut self, spot: Spot) -> impl Iterator<Item = (NodeId, u32)> {
        let first = self.firsts.remove(&spot).unwrap_or(END);
        let watch = |index: u32| self.watches.get(index as usize);
        std::iter::successors(watch(first), move |last| watch(last.next))
            .map(|watch| (watch.blue, watch.rank))
    }
}
