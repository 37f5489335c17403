//! The orders by evidence over a wide alphabet, where there are too many blue nodes to look at each
//! for every move. They wait in order of what they may score, and a score stands until a merge
//! changes something that its fold read.
//!
//! The moves are those of the plain scan in `greedy`. That promotes a blue node with no merge once
//! no heavier one scores its weight, so here such a node scores its weight.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use super::places::Places;
use super::watches::Watches;
use super::{Choice, Merger, Scratch, best_of};
use crate::base::{Budget, Stop};
use crate::learn::merging::graph::{Edge, Graph, NodeId};
use crate::learn::merging::hashed::{Change, Hashed, Spot};

pub struct Agenda {
    places: Places,
    /// In step with the merger's blue nodes.
    entries: Vec<Entry>,
    waiting: BTreeSet<Priority>,
    /// None if the heaviest blue node is always next, so that no score is kept.
    watches: Option<Watches>,
    /// For each column, the blue nodes with a child there, and some that are blue no more. Each of
    /// their folds begins by reading that column of its red node, which so needs no watch.
    readers: Vec<Vec<NodeId>>,
    /// The blue nodes whose scores stood until the last move.
    doubted: Vec<usize>,
}

/// The greatest is next.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Priority {
    /// Until it is known, the weight.
    score: u32,
    weight: u32,
    edge: Reverse<Edge>,
    node: NodeId,
}

struct Entry {
    priority: Priority,
    doubt: Doubt,
}

/// Which of a blue node's options must be scored again.
#[derive(PartialEq)]
enum Doubt {
    None,
    Ranks(Vec<u32>),
    All,
}

impl Agenda {
    /// The best merge of the heaviest blue node is next.
    pub fn heaviest_first() -> Agenda {
        Agenda {
            places: Places::default(),
            entries: Vec::new(),
            waiting: BTreeSet::new(),
            watches: None,
            readers: Vec::new(),
            doubted: Vec::new(),
        }
    }

    /// The best merge of all is next. Past `most_watches` reads, every score is worked out anew.
    pub fn best_first(most_watches: usize) -> Agenda {
        Agenda {
            watches: Some(Watches::new(most_watches)),
            ..Agenda::heaviest_first()
        }
    }

    /// Makes one merge or one promotion.
    pub fn advance(
        &mut self,
        budget: &Budget,
        merger: &mut Merger<Hashed>,
        scratch: &mut Scratch<Hashed>,
    ) -> Result<(), Stop> {
        self.catch_up(merger);
        let blue = loop {
            let first = self.waiting.last().expect("a blue node is left");
            let blue = self.places.get(first.node).expect("only blue nodes wait");
            if self.entries[blue].doubt == Doubt::None {
                break blue;
            }
            self.score(budget, merger, scratch, blue)?;
            if self.watches.is_none() {
                break blue;
            }
        };
        let Priority { node, edge, .. } = self.entries[blue].priority;
        self.waiting
            .remove(&self.entries.swap_remove(blue).priority);
        let choice = best_of(&merger.blues[blue].options);
        match choice {
            Some(choice) => drop(merger.merge(scratch, blue, choice.rank)),
            None => merger.promote(blue),
        }
        self.places.remove(node, &merger.blues);
        if choice.is_some() {
            self.doubt_after_merge(merger, scratch, edge.0);
        } else if self.watches.is_some() {
            let is_scored = |&blue: &usize| self.entries[blue].doubt == Doubt::None;
            self.doubted
                .extend((0..self.entries.len()).filter(is_scored));
        }
        // These were worth scoring before, and most stay where they are in the queue.
        while let Some(blue) = self.doubted.pop() {
            budget.poll_at(blue)?;
            self.score(budget, merger, scratch, blue)?;
        }
        Ok(())
    }

    fn catch_up(&mut self, merger: &Merger<Hashed>) {
        self.readers.resize_with(merger.width, Vec::new);
        for blue in self.places.catch_up(&merger.blues) {
            for column in merger
                .graph
                .columns(blue.node)
                .filter(|_| self.watches.is_some())
            {
                self.readers[column as usize].push(blue.node);
            }
            let weight = merger.weight(blue) as u32;
            let priority = Priority {
                score: weight,
                weight,
                edge: Reverse(blue.edge),
                node: blue.node,
            };
            self.waiting.insert(priority);
            self.entries.push(Entry {
                priority,
                doubt: Doubt::All,
            });
        }
    }

    /// Moves a blue node to where its weight and its `score`, if it has one, put it.
    fn requeue(&mut self, merger: &Merger<Hashed>, blue: usize, score: Option<i32>) {
        let weight = merger.weight(&merger.blues[blue]) as u32;
        let priority = &mut self.entries[blue].priority;
        let new = Priority {
            score: score.map_or(weight, |score| score as u32),
            weight,
            ..*priority
        };
        if new != *priority {
            self.waiting.remove(&std::mem::replace(priority, new));
            self.waiting.insert(new);
        }
    }

    /// Brings a blue node's options up to date, as far as the first that nothing can beat.
    fn score(
        &mut self,
        budget: &Budget,
        merger: &mut Merger<Hashed>,
        scratch: &mut Scratch<Hashed>,
        blue: usize,
    ) -> Result<(), Stop> {
        let mut options = std::mem::take(&mut merger.blues[blue].options);
        let mut doubted = match std::mem::replace(&mut self.entries[blue].doubt, Doubt::None) {
            Doubt::None => Vec::new(),
            Doubt::Ranks(ranks) => ranks,
            Doubt::All => options.iter().map(|choice| choice.rank).collect(),
        };
        doubted.sort_unstable();
        doubted.dedup();
        for rank in doubted {
            budget.poll_at(rank as usize + 1)?;
            if let Ok(place) = options.binary_search_by_key(&rank, |choice| choice.rank) {
                match self.try_merge(merger, scratch, blue, rank) {
                    Some(choice) => options[place] = choice,
                    None => drop(options.remove(place)),
                }
            }
        }
        let weight = merger.weight(&merger.blues[blue]);
        let mut best = best_of(&options).map(|choice| choice.score);
        while best.is_none_or(|best| i64::from(best) < weight)
            && let rank = merger.blues[blue].n_tried
            && (rank as usize) < merger.n_reds()
        {
            budget.poll_at(rank as usize + 1)?;
            merger.blues[blue].n_tried += 1;
            let choice = self.try_merge(merger, scratch, blue, rank);
            best = best.max(choice.map(|choice| choice.score));
            options.extend(choice);
        }
        merger.blues[blue].options = options;
        self.requeue(merger, blue, best);
        Ok(())
    }

    /// A merge that fails needs no watching, since it fails for good.
    fn try_merge(
        &mut self,
        merger: &mut Merger<Hashed>,
        scratch: &mut Scratch<Hashed>,
        blue: usize,
        rank: u32,
    ) -> Option<Choice> {
        let score = merger.try_merge(scratch, blue, rank)?;
        if let Some(watches) = &mut self.watches {
            let node = merger.blues[blue].node;
            let (graph, pairs) = (&merger.graph, scratch.pairs.as_slice());
            for &(into, from) in &pairs[1..] {
                graph
                    .unsettled_edges(into, from)
                    .for_each(|spot| watches.add(spot, node, rank));
            }
            for spot in pairs
                .iter()
                .filter_map(|&(into, from)| graph.unsettled_mark(into, from))
            {
                watches.add(spot, node, rank);
            }
        }
        Some(Choice { rank, score })
    }

    /// Follows the merge that redirected `edge`.
    fn doubt_after_merge(
        &mut self,
        merger: &Merger<Hashed>,
        scratch: &Scratch<Hashed>,
        edge: Edge,
    ) {
        // Whatever changes in the tree of a blue node, the fold came in by that node.
        for &(node, _) in &scratch.reweighed {
            if let Some(blue) = self.places.get(node) {
                self.doubt(merger, blue, None);
            }
        }
        let Some(mut watches) = self.watches.take() else {
            return;
        };
        if watches.is_full() {
            watches.clear();
            (0..self.entries.len()).for_each(|blue| self.doubt(merger, blue, None));
        }
        let redirected = Spot::edge(merger.reds[edge.rank as usize].node, edge.column);
        let written = scratch.log.as_slice().iter().map(|change| change.spot());
        for spot in written.chain([redirected]) {
            for (node, rank) in watches.take(spot) {
                if let Some(blue) = self.places.get(node) {
                    self.doubt(merger, blue, Some(rank));
                }
            }
        }
        self.watches = Some(watches);
        self.doubt_readers(merger, edge);
        for &change in scratch.log.as_slice() {
            for edge in merger.graph.opened(change) {
                self.doubt_readers(merger, edge);
            }
            if let Change::Adopted { parent, column, .. } = change
                && self.places.get(parent).is_some()
            {
                self.readers[column as usize].push(parent);
            }
        }
    }

    fn doubt_readers(&mut self, merger: &Merger<Hashed>, edge: Edge) {
        let mut readers = std::mem::take(&mut self.readers[edge.column as usize]);
        readers.retain(|&node| {
            let blue = self.places.get(node);
            blue.inspect(|&blue| self.doubt(merger, blue, Some(edge.rank)))
                .is_some()
        });
        self.readers[edge.column as usize] = readers;
    }

    /// Doubts the option of one rank, or all.
    fn doubt(&mut self, merger: &Merger<Hashed>, blue: usize, rank: Option<u32>) {
        if self.entries[blue].doubt == Doubt::None {
            self.doubted.push(blue);
        } else if rank.is_none() {
            self.requeue(merger, blue, None);
        }
        match (&mut self.entries[blue].doubt, rank) {
            (doubt, None) => *doubt = Doubt::All,
            (doubt @ Doubt::None, Some(rank)) => *doubt = Doubt::Ranks(vec![rank]),
            (Doubt::Ranks(ranks), Some(rank)) => ranks.push(rank),
            (Doubt::All, Some(_)) => {}
        }
    }
}
