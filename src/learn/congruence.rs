//! A graph in which merging two nodes merges their targets under each key.

use rustc_hash::FxHashMap;

use crate::automata::find_root;
use crate::base::{Alphabet, Budget, Stop};

pub struct Congruence {
    parents: Vec<u32>,
    /// For each root, its edges.
    lists: Vec<List>,
    edges: Vec<Edge>,
    /// Over a wide alphabet, the target for each root and key, since a list may be long.
    index: Option<FxHashMap<(u32, u32), u32>>,
    pending: Vec<(u32, u32)>,
}

#[derive(Clone, Copy)]
struct List {
    first: u32,
    len: u32,
}

const END: u32 = u32::MAX;
const EMPTY: List = List { first: END, len: 0 };

#[derive(Clone, Copy)]
struct Edge {
    key: u32,
    to: u32,
    next: u32,
}

impl Congruence {
    pub fn new(alphabet: &Alphabet) -> Congruence {
        Congruence {
            parents: Vec::new(),
            lists: Vec::new(),
            edges: Vec::new(),
            index: alphabet.is_wide().then(FxHashMap::default),
            pending: Vec::new(),
        }
    }

    pub fn n_nodes(&self) -> usize {
        self.parents.len()
    }

    pub fn add_node(&mut self) -> u32 {
        self.lists.push(EMPTY);
        self.parents.push(self.parents.len() as u32);
        self.parents.len() as u32 - 1
    }

    pub fn root(&mut self, node: u32) -> u32 {
        find_root(&mut self.parents, node)
    }

    /// `from` is a root that has no edge under `key`.
    pub fn connect(&mut self, from: u32, key: u32, to: u32) {
        self.edges.push(Edge { key, to, next: END });
        self.attach(from, self.edges.len() as u32 - 1);
    }

    fn attach(&mut self, from: u32, number: u32) {
        let (list, edge) = (
            &mut self.lists[from as usize],
            &mut self.edges[number as usize],
        );
        edge.next = std::mem::replace(&mut list.first, number);
        list.len += 1;
        if let Some(index) = &mut self.index {
            index.insert((from, edge.key), edge.to);
        }
    }

    /// The keys and targets of a root, in any order. A target need not be a root.
    pub fn edges(&self, from: u32) -> impl Iterator<Item = (u32, u32)> {
        let first = self.edges.get(self.lists[from as usize].first as usize);
        std::iter::successors(first, |last| self.edges.get(last.next as usize))
            .map(|edge| (edge.key, edge.to))
    }

    pub fn target(&mut self, from: u32, key: u32) -> Option<u32> {
        let to = match &self.index {
            Some(index) => *index.get(&(from, key))?,
            None => self.edges(from).find(|edge| edge.0 == key)?.1,
        };
        Some(self.root(to))
    }

    pub fn merge(&mut self, budget: &Budget, one: u32, other: u32) -> Result<(), Stop> {
        self.pending.push((one, other));
        let mut n_merges = 0;
        while let Some((one, other)) = self.pending.pop() {
            n_merges += 1;
            budget.poll_at(n_merges)?;
            let (one, other) = (self.root(one), self.root(other));
            if one == other {
                continue;
            }
            // The shorter list moves, and of two alike the later.
            let rank = |node: u32| (self.lists[node as usize].len, std::cmp::Reverse(node));
            let (kept, gone) = if rank(one) > rank(other) {
                (one, other)
            } else {
                (other, one)
            };
            self.parents[gone as usize] = kept;
            let mut number = std::mem::replace(&mut self.lists[gone as usize], EMPTY).first;
            while let Some(&Edge { key, to, next }) = self.edges.get(number as usize) {
                if let Some(index) = &mut self.index {
                    index.remove(&(gone, key));
                }
                match self.target(kept, key) {
                    Some(twin) => self.pending.push((twin, to)),
                    None => self.attach(kept, number),
                }
                number = next;
            }
        }
        Ok(())
    }
}
