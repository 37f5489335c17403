//! The layout for DFAs over two symbols: a node is 16 bytes, and merging one never branches.

use super::graph::{Graph, NodeId, Pairs, Standing};
use crate::learn::Tree;
use crate::learn::tree::{ACCEPT, Mark, REJECT, UNMARKED};

#[derive(Clone)]
pub struct Binary {
    nodes: Vec<Node>,
    worth: [i32; 4],
}

#[derive(Clone, Copy, Default)]
pub struct Node {
    next: [NodeId; 2],
    mark: Mark,
    standing: Standing,
}

impl Binary {
    pub fn new(tree: &Tree, worth: &[i32]) -> Binary {
        let mut graph = Binary {
            nodes: vec![Node::default(); tree.nodes.len()],
            worth: [0, worth[1], worth[2], 0],
        };
        for id in (1..tree.nodes.len() as NodeId).rev() {
            let node = &mut graph.nodes[id as usize];
            node.mark = tree.nodes[id as usize].mark;
            tree.children(id)
                .for_each(|child| node.next[tree.nodes[child as usize].column as usize] = child);
            graph.reweigh(id);
        }
        graph
    }
}

impl Graph for Binary {
    type Change = (NodeId, Node);

    const UNDOES_WEIGHTS: bool = true;

    #[inline(always)]
    fn absorb(
        &mut self,
        into: NodeId,
        from: NodeId,
        pairs: &mut Pairs,
        log: &mut Vec<Self::Change>,
    ) -> Option<i32> {
        let from = self.nodes[from as usize];
        let node = &mut self.nodes[into as usize];
        let old = *node;
        if old.mark | from.mark == ACCEPT | REJECT {
            return None;
        }
        log.push((into, old));
        let next = [0, 1].map(|column| {
            let (kept, offered) = (old.next[column], from.next[column]);
            pairs.push_if(kept.min(offered) != 0, (kept, offered));
            std::hint::select_unpredictable(kept != 0, kept, offered)
        });
        *node = Node {
            next,
            mark: old.mark | from.mark,
            standing: old.standing,
        };
        Some(self.worth[(old.mark & from.mark & 3) as usize])
    }

    #[inline]
    fn undo(&mut self, (id, old): Self::Change) {
        self.nodes[id as usize] = old;
    }

    fn edge(&self, red: NodeId, column: usize) -> Option<(NodeId, Mark)> {
        let target = self.nodes[red as usize].next[column];
        (target != 0).then_some((target, UNMARKED))
    }

    #[inline]
    fn redirect(&mut self, red: NodeId, column: usize, target: NodeId) {
        self.nodes[red as usize].next[column] = target;
    }

    fn state_mark(&self, node: NodeId) -> Mark {
        self.nodes[node as usize].mark
    }

    #[inline]
    fn standing(&self, node: NodeId) -> Standing {
        self.nodes[node as usize].standing
    }

    fn make_red(&mut self, node: NodeId, rank: u32) {
        self.nodes[node as usize].standing = Standing::red(rank);
    }

    fn reweigh(&mut self, id: NodeId) {
        let node = self.nodes[id as usize];
        let below: i64 = node
            .next
            .iter()
            .map(|&child| self.standing(child).weight())
            .sum();
        self.nodes[id as usize].standing =
            Standing::weighing(below + i64::from(self.worth[node.mark as usize]));
    }
}
