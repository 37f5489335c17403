//! The layout for any alphabet: children are linked lists, so that memory does not grow with the
//! number of symbols, and only red nodes have a full row.

use super::graph::{Graph, NodeId, Pairs, Standing};
use crate::learn::Tree;
use crate::learn::tree::{Mark, UNMARKED};

#[derive(Clone)]
pub struct Linked {
    nodes: Vec<Node>,
    /// For each red rank and column, the target and the edge's mark.
    rows: Vec<(NodeId, Mark)>,
    width: usize,
    worth: Vec<i32>,
    marks_edges: bool,
}

#[derive(Clone, Copy)]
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
        let nodes = tree.nodes.iter().map(|node| Node {
            column: node.column,
            mark: node.mark,
            first_child: node.first_child,
            next_sibling: node.next_sibling,
            standing: Standing::default(),
        });
        let (width, marks_edges) = (tree.inputs.len(), tree.marks_edges());
        let mut graph = Linked {
            nodes: nodes.collect(),
            rows: Vec::new(),
            width,
            worth: worth.to_vec(),
            marks_edges,
        };
        (1..tree.nodes.len() as NodeId)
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

    /// The children of a node that is not red, each with its column.
    #[inline]
    pub fn branches(&self, id: NodeId) -> impl Iterator<Item = (NodeId, usize)> {
        self.children(id)
            .map(|(id, child)| (id, child.column as usize))
    }

    #[inline]
    fn edge_mark(&self, child: &Node) -> Mark {
        if self.marks_edges {
            child.mark
        } else {
            UNMARKED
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

    const UNDOES_WEIGHTS: bool = false;

    #[inline(always)]
    fn absorb(
        &mut self,
        into: NodeId,
        from: NodeId,
        pairs: &mut Pairs,
        log: &mut Vec<Change>,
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
        let row = self.row(into);
        let mut id = self.nodes[from as usize].first_child;
        while id != 0 {
            let child = self.nodes[id as usize];
            let mark = self.edge_mark(&child);
            let (twin, twin_mark) = match row {
                Some(row) => self.rows[row + child.column as usize],
                None => self
                    .children(into)
                    .find(|(_, twin)| twin.column == child.column)
                    .map_or((0, UNMARKED), |(id, twin)| (id, self.edge_mark(twin))),
            };
            if twin != 0 {
                if twin_mark != mark {
                    return None;
                }
                score += self.worth[mark as usize];
                pairs.push_if(true, (twin, id));
            } else if let Some(row) = row {
                let cell = row as u32 + child.column;
                self.rows[cell as usize] = (id, mark);
                log.push(Change::Filled { cell });
            } else {
                self.nodes[id as usize].next_sibling =
                    std::mem::replace(&mut self.nodes[into as usize].first_child, id);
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
                self.nodes[parent as usize].first_child =
                    std::mem::replace(&mut self.nodes[child as usize].next_sibling, old_sibling);
            }
        }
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

    fn reweigh(&mut self, id: NodeId) {
        let worth = |mark: Mark| i64::from(self.worth[mark as usize]);
        let below: i64 = self
            .children(id)
            .map(|(_, child)| child.standing.weight() + worth(self.edge_mark(child)))
            .sum();
        self.nodes[id as usize].standing = Standing::weighing(below + worth(self.state_mark(id)));
    }
}
