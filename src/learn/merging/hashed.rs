//! The layout for wide alphabets: no node has a full row, and a child is found by hashing.

use rustc_hash::FxHashMap;

use super::graph::{Edge, Graph, NodeId, Pairs, Pile, Standing};
use crate::learn::Tree;
use crate::learn::tree::{Mark, ROOT, UNMARKED};

/// An edge is kept in the node that it first led to, even after that has been merged away.
#[derive(Clone)]
pub struct Hashed {
    nodes: Vec<Node>,
    /// By parent and column, every child but the first of its list. So a chain needs no hashing.
    later_children: FxHashMap<(NodeId, u32), NodeId>,
    worth: Vec<i32>,
    marks_edges: bool,
}

#[derive(Clone, Copy, Default)]
struct Node {
    column: u32,
    mark: Mark,
    first_child: NodeId,
    next_sibling: NodeId,
    /// Where the edge into it leads now: to itself, or to the red node that it was merged with.
    target: NodeId,
    standing: Standing,
}

#[derive(Clone, Copy)]
pub enum Change {
    Marked(NodeId),
    Adopted {
        parent: NodeId,
        column: u32,
        old_sibling: NodeId,
    },
}

/// A part of a node that a fold reads, and that a merge may change.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Spot(NodeId, u32);

impl Spot {
    fn mark(node: NodeId) -> Spot {
        Spot(node, u32::MAX)
    }

    pub fn edge(node: NodeId, column: u32) -> Spot {
        Spot(node, column)
    }
}

impl Change {
    pub fn spot(self) -> Spot {
        match self {
            Change::Marked(node) => Spot::mark(node),
            Change::Adopted { parent, column, .. } => Spot::edge(parent, column),
        }
    }
}

impl Hashed {
    pub fn new(tree: &Tree, worth: &[i32]) -> Hashed {
        let mut graph = Hashed {
            nodes: Vec::with_capacity(tree.n_nodes() + 1),
            later_children: FxHashMap::default(),
            worth: worth.to_vec(),
            marks_edges: tree.marks_edges(),
        };
        graph.nodes.push(Node::default());
        tree.for_each_node(|node| {
            graph.nodes.push(Node {
                column: node.column,
                mark: node.mark,
                target: node.id,
                ..Node::default()
            });
            if node.id != ROOT {
                graph.adopt(node.parent, node.id);
            }
        });
        (ROOT..=tree.n_nodes() as NodeId)
            .rev()
            .for_each(|id| graph.reweigh(id));
        graph
    }

    #[inline]
    fn children(&self, id: NodeId) -> impl Iterator<Item = &Node> {
        let node = |id: NodeId| (id != 0).then(|| &self.nodes[id as usize]);
        let first = node(self.nodes[id as usize].first_child);
        std::iter::successors(first, move |last| node(last.next_sibling))
    }

    #[inline]
    fn child(&self, parent: NodeId, column: u32) -> Option<NodeId> {
        let id = self.nodes[parent as usize].first_child;
        let first = &self.nodes[id as usize];
        if id != 0 && first.column == column {
            Some(id)
        } else if first.next_sibling == 0 {
            None
        } else {
            self.later_children.get(&(parent, column)).copied()
        }
    }

    /// Makes `child` the first of `parent`'s.
    #[inline]
    fn adopt(&mut self, parent: NodeId, child: NodeId) {
        let sibling = std::mem::replace(&mut self.nodes[parent as usize].first_child, child);
        self.nodes[child as usize].next_sibling = sibling;
        if sibling != 0 {
            let column = self.nodes[sibling as usize].column;
            self.later_children.insert((parent, column), sibling);
        }
    }

    #[inline]
    fn edge_mark(&self, child: &Node) -> Mark {
        if self.marks_edges {
            child.mark
        } else {
            UNMARKED
        }
    }

    /// The mark of `into`, if absorbing `from` reads it and it may yet change.
    #[inline]
    pub fn unsettled_mark(&self, into: NodeId, from: NodeId) -> Option<Spot> {
        (self.state_mark(from) != UNMARKED && self.state_mark(into) == UNMARKED)
            .then_some(Spot::mark(into))
    }

    /// The edges of `into` that absorbing `from` reads, but for those that lead to a red node.
    #[inline]
    pub fn unsettled_edges(&self, into: NodeId, from: NodeId) -> impl Iterator<Item = Spot> {
        let is_settled = move |column: u32| {
            self.edge(into, column as usize)
                .is_some_and(|(target, _)| self.standing(target).rank().is_some())
        };
        self.columns(from)
            .filter(move |&column| !is_settled(column))
            .map(move |column| Spot::edge(into, column))
    }
}

impl Graph for Hashed {
    type Change = Change;

    #[inline]
    fn absorb(
        &mut self,
        into: NodeId,
        from: NodeId,
        pairs: &mut Pairs,
        log: &mut Pile<Change>,
    ) -> Option<i32> {
        let mut score = 0;
        match (self.state_mark(into), self.state_mark(from)) {
            (_, UNMARKED) => {}
            (UNMARKED, offered) => {
                self.nodes[into as usize].mark = offered;
                log.push(Change::Marked(into));
            }
            (kept, offered) if kept == offered => score = self.worth[kept as usize],
            _ => return None,
        }
        let mut id = self.nodes[from as usize].first_child;
        while id != 0 {
            let child = self.nodes[id as usize];
            if let Some(twin) = self.child(into, child.column) {
                let (twin, mark) = (&self.nodes[twin as usize], self.edge_mark(&child));
                if self.edge_mark(twin) != mark {
                    return None;
                }
                score += self.worth[mark as usize];
                pairs.push((twin.target, id));
            } else {
                self.adopt(into, id);
                log.push(Change::Adopted {
                    parent: into,
                    column: child.column,
                    old_sibling: child.next_sibling,
                });
            }
            id = child.next_sibling;
        }
        Some(score)
    }

    #[inline]
    fn undo(&mut self, change: Change) {
        match change {
            Change::Marked(id) => self.nodes[id as usize].mark = UNMARKED,
            Change::Adopted {
                parent,
                old_sibling,
                ..
            } => {
                let child = self.nodes[parent as usize].first_child;
                let sibling =
                    std::mem::replace(&mut self.nodes[child as usize].next_sibling, old_sibling);
                self.nodes[parent as usize].first_child = sibling;
                if sibling != 0 {
                    let column = self.nodes[sibling as usize].column;
                    self.later_children.remove(&(parent, column));
                }
            }
        }
    }

    fn opened(&self, change: Change) -> impl Iterator<Item = Edge> {
        let edge = match change {
            Change::Marked(_) => None,
            Change::Adopted { parent, column, .. } => self
                .standing(parent)
                .rank()
                .map(|rank| Edge { rank, column }),
        };
        edge.into_iter()
    }

    fn columns(&self, red: NodeId) -> impl Iterator<Item = u32> {
        self.children(red).map(|child| child.column)
    }

    fn edge(&self, red: NodeId, column: usize) -> Option<(NodeId, Mark)> {
        let child = &self.nodes[self.child(red, column as u32)? as usize];
        Some((child.target, self.edge_mark(child)))
    }

    #[inline]
    fn redirect(&mut self, red: NodeId, column: usize, target: NodeId) {
        if let Some(child) = self.child(red, column as u32) {
            self.nodes[child as usize].target = target;
        }
    }

    #[inline]
    fn state_mark(&self, node: NodeId) -> Mark {
        if self.marks_edges {
            UNMARKED
        } else {
            self.nodes[node as usize].mark
        }
    }

    #[inline]
    fn standing(&self, node: NodeId) -> Standing {
        self.nodes[node as usize].standing
    }

    fn make_red(&mut self, node: NodeId, rank: u32) {
        self.nodes[node as usize].standing = Standing::red(rank);
    }

    #[inline]
    fn restore(&mut self, node: NodeId, standing: Standing) {
        self.nodes[node as usize].standing = standing;
    }

    fn reweigh(&mut self, id: NodeId) {
        let worth = |mark: Mark| i64::from(self.worth[mark as usize]);
        let below: i64 = self
            .children(id)
            .map(|child| child.standing.weight() + worth(self.edge_mark(child)))
            .sum();
        self.nodes[id as usize].standing = Standing::weighing(below + worth(self.state_mark(id)));
    }
}
