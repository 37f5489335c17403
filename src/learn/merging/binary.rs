//! The layout for DFAs over two symbols: a node is 8 bytes, and merging one never branches.

use std::hint::select_unpredictable;

use super::graph::{Edge, Graph, NodeId, Pairs, Pile, Sieve, Standing};
use crate::learn::Tree;
use crate::learn::tree::{ACCEPT, Mark, REJECT, ROOT, UNMARKED};

/// The steps of a sieve that take as long as folding one pair.
const STEPS_PER_PAIR: u64 = 4;
/// A sieve cannot be stopped, so after this many steps it leaves the rest to the folds.
const MOST_STEPS: u64 = 1 << 25;

#[derive(Clone)]
pub struct Binary {
    nodes: Vec<Node>,
    standings: Vec<Standing>,
    worth: [i32; 4],
}

/// For each column, twice the child's number, plus one bit of the mark.
#[derive(Clone, Copy, PartialEq)]
pub struct Node([u32; 2]);

impl Node {
    #[inline]
    fn child(self, column: usize) -> NodeId {
        self.0[column] >> 1
    }

    #[inline]
    fn mark(self) -> Mark {
        (self.0[0] & 1) | (self.0[1] & 1) << 1
    }
}

impl Binary {
    pub fn new(tree: &Tree, worth: &[i32]) -> Binary {
        let mut graph = Binary {
            nodes: vec![Node([0; 2]); tree.n_nodes() + 1],
            standings: vec![Standing::default(); tree.n_nodes() + 1],
            worth: [0, worth[1], worth[2], 0],
        };
        tree.for_each_node(|node| {
            graph.nodes[node.id as usize] = Node([node.mark & 1, node.mark >> 1]);
            if node.id != ROOT {
                graph.redirect(node.parent, node.column as usize, node.id);
            }
        });
        (ROOT..=tree.n_nodes() as NodeId)
            .rev()
            .for_each(|id| graph.reweigh(id));
        graph
    }
}

impl Graph for Binary {
    type Change = (NodeId, Node);

    const SIFTS: bool = true;

    #[inline(always)]
    fn absorb(
        &mut self,
        into: NodeId,
        from: NodeId,
        pairs: &mut Pairs,
        log: &mut Pile<Self::Change>,
    ) -> Option<i32> {
        let from = self.nodes[from as usize];
        let node = &mut self.nodes[into as usize];
        let old = *node;
        if old.mark() | from.mark() == ACCEPT | REJECT {
            return None;
        }
        let new = Node([0, 1].map(|column| {
            let (kept, offered) = (old.child(column), from.child(column));
            pairs.push_if(kept.min(offered) != 0, (kept, offered));
            old.0[column] | (from.0[column] & select_unpredictable(kept == 0, !0, 1))
        }));
        *node = new;
        log.push_if(
            (new.0[0] ^ old.0[0]) | (new.0[1] ^ old.0[1]) != 0,
            (into, old),
        );
        Some(self.worth[(old.mark() & from.mark()) as usize])
    }

    #[inline]
    fn undo(&mut self, (id, old): Self::Change) {
        self.nodes[id as usize] = old;
    }

    /// Depth first, since most labels lie deep. A label that a walk contradicts would be met by the
    /// fold too. The steps do not wait for one another, and write nothing.
    fn sift(&self, blue: NodeId, reds: &mut Vec<NodeId>, sieve: &mut Sieve) -> u64 {
        let Sieve {
            walkers,
            waiting,
            is_refuted,
        } = sieve;
        is_refuted.clear();
        is_refuted.resize(reds.len(), false);
        walkers.splice(
            ..reds.len().min(walkers.len()),
            (0..).zip(reds.iter().copied()),
        );
        waiting.clear();
        waiting.push((blue, 0, reds.len()));
        let (mut n_left, mut n_steps) = (reds.len(), 0);
        while n_left > 1
            && n_steps < MOST_STEPS
            && let Some((id, start, end)) = waiting.pop()
        {
            let node = self.nodes[id as usize];
            if node.mark() != UNMARKED {
                let opposite = usize::from(node.mark() == ACCEPT);
                for &(red, at) in &walkers[start..end] {
                    let was_refuted = is_refuted[red as usize];
                    let clashes = self.nodes[at as usize].0[opposite] & 1 != 0;
                    n_left -= usize::from(clashes & !was_refuted);
                    is_refuted[red as usize] = was_refuted | clashes;
                }
            }
            if walkers.len() < end + 2 * (end - start) {
                walkers.resize(end + 2 * (end - start), (0, 0));
            }
            let mut free = end;
            for column in (0..2).filter(|&column| node.child(column) != 0) {
                let (old, new) = walkers.split_at_mut(free);
                let mut n_new = 0;
                for &(red, at) in &old[start..end] {
                    let next = self.nodes[at as usize].child(column);
                    new[n_new] = (red, next);
                    n_new += usize::from((next != 0) & !is_refuted[red as usize]);
                }
                if n_new > 0 {
                    waiting.push((node.child(column), free, free + n_new));
                }
                free += n_new;
                n_steps += (end - start) as u64 + STEPS_PER_PAIR;
            }
        }
        let mut verdicts = is_refuted.iter();
        reds.retain(|_| verdicts.next() == Some(&false));
        n_steps / STEPS_PER_PAIR
    }

    fn opened(&self, (id, old): Self::Change) -> impl Iterator<Item = Edge> {
        let new = self.nodes[id as usize];
        self.standing(id).rank().into_iter().flat_map(move |rank| {
            (0..2)
                .filter(move |&column| {
                    old.child(column as usize) == 0 && new.child(column as usize) != 0
                })
                .map(move |column| Edge { rank, column })
        })
    }

    fn columns(&self, _: NodeId) -> impl Iterator<Item = u32> {
        0..2
    }

    fn edge(&self, red: NodeId, column: usize) -> Option<(NodeId, Mark)> {
        let target = self.nodes[red as usize].child(column);
        (target != 0).then_some((target, UNMARKED))
    }

    #[inline]
    fn redirect(&mut self, red: NodeId, column: usize, target: NodeId) {
        let link = &mut self.nodes[red as usize].0[column];
        *link = target << 1 | (*link & 1);
    }

    fn state_mark(&self, node: NodeId) -> Mark {
        self.nodes[node as usize].mark()
    }

    #[inline]
    fn standing(&self, node: NodeId) -> Standing {
        self.standings[node as usize]
    }

    fn make_red(&mut self, node: NodeId, rank: u32) {
        self.standings[node as usize] = Standing::red(rank);
    }

    #[inline]
    fn restore(&mut self, node: NodeId, standing: Standing) {
        self.standings[node as usize] = standing;
    }

    #[inline]
    fn reweigh(&mut self, id: NodeId) {
        let node = self.nodes[id as usize];
        let below = self.standing(node.child(0)).weight() + self.standing(node.child(1)).weight();
        self.standings[id as usize] =
            Standing::weighing(below + i64::from(self.worth[node.mark() as usize]));
    }
}
