//! What the merging engine needs of the memory that holds a half-merged tree.

use crate::learn::tree::Mark;

/// A node's number; 0 stands for none.
pub type NodeId = u32;

/// An edge out of a red node.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Default)]
pub struct Edge {
    pub rank: u32,
    pub column: u32,
}

/// The pairs that are fetched at once.
pub const BATCH: usize = 64;

/// A red core, with trees hanging from it.
pub trait Graph: Clone + Send + Sync {
    /// Enough to take back one change.
    type Change: Copy + Send + Sync;

    /// Whether it has a `sift` of its own.
    const SIFTS: bool = false;

    /// Reads what absorbing these pairs will need, so that the waits for memory overlap.
    fn fetch(&self, _pairs: &[(NodeId, NodeId)]) {}

    /// Gives `into` the mark and the children of `from`, and queues the pairs of children that
    /// must follow. The result is the worth of the marks that agree, or none if any disagree.
    fn absorb(
        &mut self,
        into: NodeId,
        from: NodeId,
        pairs: &mut Pairs,
        log: &mut Pile<Self::Change>,
    ) -> Option<i32>;

    /// Weights are left as they are.
    fn undo(&mut self, change: Self::Change);

    /// Drops red nodes that `blue` cannot merge with, where that is quicker than folding each, and
    /// gives the work in folded pairs. Those that are left may still fail.
    fn sift(&self, _blue: NodeId, _reds: &mut Vec<NodeId>, _sieve: &mut Sieve) -> u64 {
        0
    }

    /// The edges that a change of the last merge gave to red nodes. Some may come twice.
    fn opened(&self, change: Self::Change) -> impl Iterator<Item = Edge>;

    /// The columns in which a red node may have an edge, in any order.
    fn columns(&self, red: NodeId) -> impl Iterator<Item = u32>;

    /// The target of a red node's edge, and the edge's mark.
    fn edge(&self, red: NodeId, column: usize) -> Option<(NodeId, Mark)>;

    fn redirect(&mut self, red: NodeId, column: usize, target: NodeId);

    fn state_mark(&self, node: NodeId) -> Mark;

    fn standing(&self, node: NodeId) -> Standing;

    /// Ranks must be given in order, from 0.
    fn make_red(&mut self, node: NodeId, rank: u32);

    /// Takes back the last `make_red`.
    fn unmake_red(&mut self, node: NodeId) {
        self.reweigh(node);
    }

    /// Recomputes the weight of a node that is not red from its children's.
    fn reweigh(&mut self, node: NodeId);

    /// Takes back a `reweigh`.
    fn restore(&mut self, node: NodeId, standing: Standing);
}

/// A red node's rank, or another node's weight: the worth of the marks in its subtree, which no
/// merge of that node can score more than.
#[derive(Clone, Copy, Default)]
pub struct Standing(u32);

const RED: u32 = 1 << 31;

impl Standing {
    pub fn red(rank: u32) -> Standing {
        Standing(RED | rank)
    }

    pub fn weighing(weight: i64) -> Standing {
        Standing(weight.min(i64::from(RED) - 1) as u32)
    }

    #[inline]
    pub fn rank(self) -> Option<u32> {
        (self.0 & RED != 0).then_some(self.0 & !RED)
    }

    pub fn weight(self) -> i64 {
        self.0.into()
    }
}

/// The pairs of one fold, in the order met.
pub type Pairs = Pile<(NodeId, NodeId)>;

/// A list whose `push_if` does not branch on the data, since whether two nodes share a child is as
/// good as random.
#[derive(Clone)]
pub struct Pile<T> {
    slots: Vec<T>,
    len: usize,
}

impl<T> Default for Pile<T> {
    fn default() -> Self {
        Pile {
            slots: Vec::new(),
            len: 0,
        }
    }
}

impl<T> Pile<T> {
    pub fn clear(&mut self) {
        self.len = 0;
    }

    #[inline]
    pub fn push_if(&mut self, wanted: bool, item: T) {
        match self.slots.get_mut(self.len) {
            Some(slot) => *slot = item,
            None => self.slots.push(item),
        }
        self.len += usize::from(wanted);
    }

    #[inline]
    pub fn push(&mut self, item: T) {
        self.push_if(true, item);
    }

    #[inline]
    pub fn as_slice(&self) -> &[T] {
        &self.slots[..self.len]
    }
}

/// Buffers for [`Graph::sift`], which walks down from many red nodes in step with one blue node.
#[derive(Default)]
pub struct Sieve {
    /// A red node's position in the list, and the node that its walk has come to.
    pub walkers: Vec<(u32, NodeId)>,
    /// Nodes below the blue one that are still to visit, each with its run of `walkers`.
    pub waiting: Vec<(NodeId, usize, usize)>,
    pub is_refuted: Vec<bool>,
}
