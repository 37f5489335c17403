//! The layout for narrow alphabets: children are linked lists, and only red nodes have a full row.

use super::graph::{BATCH, Edge, Graph, NodeId, Pairs, Pile, Standing};
use crate::learn::Tree;
use crate::learn::tree::{Mark, ROOT, UNMARKED};

/// How far `fetch` reads along a list of children.
const N_FETCHED_SIBLINGS: usize = 6;
/// A chain counts as one pair of work, so it must not take much longer.
const LONGEST_CHAIN: usize = 9;

#[derive(Clone)]
pub struct Linked {
    nodes: Vec<Node>,
    /// For each red rank and column, the target and the edge's mark.
    rows: Vec<(NodeId, Mark)>,
    width: usize,
    worth: Vec<i32>,
    marks_edges: bool,
}

#[derive(Clone, Copy, Default)]
struct Node {
    column: u32,
    mark: Mark,
    first_child: NodeId,
    next_sibling: NodeId,
    standing: Standing,
}

#[derive(Clone, Copy)]
pub enum Change {
    Marked(NodeId),
    Filled { cell: u32 },
    Adopted { parent: NodeId, old_sibling: NodeId },
}

impl Linked {
    pub fn new(tree: &Tree, worth: &[i32]) -> Linked {
        let mut graph = Linked {
            nodes: Vec::with_capacity(tree.n_nodes() + 1),
            rows: Vec::new(),
            width: tree.inputs.len(),
            worth: worth.to_vec(),
            marks_edges: tree.marks_edges(),
        };
        graph.nodes.push(Node::default());
        tree.for_each_node(|node| {
            graph.nodes.push(Node {
                column: node.column,
                mark: node.mark,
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
    fn children(&self, id: NodeId) -> impl Iterator<Item = (NodeId, &Node)> {
        let mut next = self.nodes[id as usize].first_child;
        std::iter::from_fn(move || {
            let id = std::num::NonZeroU32::new(next)?.get();
            let node = &self.nodes[id as usize];
            next = node.next_sibling;
            Some((id, node))
        })
    }

    /// Makes `child` the first of `parent`'s.
    #[inline]
    fn adopt(&mut self, parent: NodeId, child: NodeId) {
        let sibling = std::mem::replace(&mut self.nodes[parent as usize].first_child, child);
        self.nodes[child as usize].next_sibling = sibling;
    }

    /// A child of a node that is not red.
    #[inline]
    pub fn child(&self, parent: NodeId, column: u32) -> Option<NodeId> {
        self.children(parent)
            .find(|(_, child)| child.column == column)
            .map(|(id, _)| id)
    }

    /// The children of a node that is not red, each with its column.
    #[inline]
    pub fn branches(&self, id: NodeId) -> impl Iterator<Item = (NodeId, usize)> {
        self.children(id)
            .map(|(id, child)| (id, child.column as usize))
    }

    /// Where a chain of only children below `from` leads while the red core gives its outputs, and
    /// their worth. Most of a large sample is such chains, and each is one run of memory.
    #[inline]
    fn agreed_chain(&self, into: NodeId, from: NodeId) -> Option<((NodeId, NodeId), i32)> {
        let (mut rest, mut score) = ((into, from), 0);
        for _ in 0..if self.marks_edges { LONGEST_CHAIN } else { 0 } {
            if let Some(row) = self.row(rest.0)
                && let Some((id, child)) = self.children(rest.1).next()
                && let (twin, mark) = self.rows[row + child.column as usize]
                && child.next_sibling == 0
                && mark == child.mark
            {
                rest = (twin, id);
                score += self.worth[mark as usize];
            } else {
                break;
            }
        }
        (rest.1 != from).then_some((rest, score))
    }

    #[inline]
    fn edge_mark(&self, child: &Node) -> Mark {
        if self.marks_edges {
            child.mark
        } else {
            UNMARKED
        }
    }

    /// The edge that a cell of the red rows holds.
    pub fn edge_at(&self, cell: u32) -> Edge {
        Edge {
            rank: cell / self.width as u32,
            column: cell % self.width as u32,
        }
    }

    #[inline]
    pub fn row(&self, id: NodeId) -> Option<usize> {
        self.standing(id)
            .rank()
            .map(|rank| rank as usize * self.width)
    }
}

impl Graph for Linked {
    type Change = Change;

    #[inline]
    fn fetch(&self, pairs: &[(NodeId, NodeId)]) {
        let mut reached = [[0; 2]; BATCH];
        for (both, &(into, from)) in reached.iter_mut().zip(pairs) {
            *both = [into, from].map(|id| self.nodes[id as usize].first_child);
            for step in (3..=LONGEST_CHAIN).step_by(3) {
                std::hint::black_box(self.nodes.get(from as usize + step).map(|node| node.mark));
            }
        }
        for _ in 0..N_FETCHED_SIBLINGS {
            for id in reached[..pairs.len()].as_flattened_mut() {
                *id = self.nodes[*id as usize].next_sibling;
            }
        }
        std::hint::black_box(reached);
    }

    #[inline(always)]
    fn absorb(
        &mut self,
        into: NodeId,
        from: NodeId,
        pairs: &mut Pairs,
        log: &mut Pile<Change>,
    ) -> Option<i32> {
        if let Some((rest, score)) = self.agreed_chain(into, from) {
            pairs.push(rest);
            return Some(score);
        }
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
        let row = self.row(into);
        let mut id = self.nodes[from as usize].first_child;
        while id != 0 {
            let child = self.nodes[id as usize];
            let mark = self.edge_mark(&child);
            let (twin, twin_mark) = match row {
                Some(row) => self.rows[row + child.column as usize],
                None => self
                    .child(into, child.column)
                    .map_or((0, UNMARKED), |twin| {
                        (twin, self.edge_mark(&self.nodes[twin as usize]))
                    }),
            };
            if twin != 0 {
                if twin_mark != mark {
                    return None;
                }
                score += self.worth[mark as usize];
                pairs.push((twin, id));
            } else if let Some(row) = row {
                let cell = row as u32 + child.column;
                self.rows[cell as usize] = (id, mark);
                log.push(Change::Filled { cell });
            } else {
                self.adopt(into, id);
                log.push(Change::Adopted {
                    parent: into,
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
            Change::Filled { cell } => self.rows[cell as usize] = (0, UNMARKED),
            Change::Adopted {
                parent,
                old_sibling,
            } => {
                let child = self.nodes[parent as usize].first_child;
                let sibling =
                    std::mem::replace(&mut self.nodes[child as usize].next_sibling, old_sibling);
                self.nodes[parent as usize].first_child = sibling;
            }
        }
    }

    fn opened(&self, change: Change) -> impl Iterator<Item = Edge> {
        let edge = match change {
            Change::Filled { cell } => Some(self.edge_at(cell)),
            Change::Marked(_) | Change::Adopted { .. } => None,
        };
        edge.into_iter()
    }

    fn columns(&self, _: NodeId) -> impl Iterator<Item = u32> {
        0..self.width as u32
    }

    fn edge(&self, red: NodeId, column: usize) -> Option<(NodeId, Mark)> {
        Some(self.rows[self.row(red)? + column]).filter(|&(target, _)| target != 0)
    }

    #[inline]
    fn redirect(&mut self, red: NodeId, column: usize, target: NodeId) {
        if let Some(row) = self.row(red) {
            self.rows[row + column].0 = target;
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
        let mut row = vec![(0, UNMARKED); self.width];
        self.children(node)
            .for_each(|(id, child)| row[child.column as usize] = (id, self.edge_mark(child)));
        self.rows.extend(row);
        self.nodes[node as usize].standing = Standing::red(rank);
    }

    fn unmake_red(&mut self, node: NodeId) {
        self.rows.truncate(self.rows.len() - self.width);
        self.reweigh(node);
    }

    #[inline]
    fn restore(&mut self, node: NodeId, standing: Standing) {
        self.nodes[node as usize].standing = standing;
    }

    fn reweigh(&mut self, id: NodeId) {
        let worth = |mark: Mark| i64::from(self.worth[mark as usize]);
        let below: i64 = self
            .children(id)
            .map(|(_, child)| child.standing.weight() + worth(self.edge_mark(child)))
            .sum();
        self.nodes[id as usize].standing = Standing::weighing(below + worth(self.state_mark(id)));
    }
}
