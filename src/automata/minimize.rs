//! Minimisation of partial automata in O(m log n), after Valmari and Lehtinen (2008): the states
//! and the transitions are partitioned in turn, each by the smaller halves of the other.

use std::hash::{BuildHasher, Hash, Hasher};

use rustc_hash::{FxBuildHasher, FxHashMap};

use super::groups::{Groups, for_each_polled};
use super::{Automaton, Label, State};
use crate::base::{Budget, Stop};

/// Enough to tell nearly all of a million random states apart.
const FINGERPRINT_DEPTH: usize = 5;

impl<S: Label, O: Label> Automaton<S, O> {
    /// A hash of what each state does on short words, so equivalent states have the same. It is found
    /// in passes through memory, which are much quicker than the jumps of refinement.
    fn fingerprints(&self, budget: &Budget) -> Result<Vec<u64>, Stop> {
        let mut prints: Vec<u64> = self
            .states()
            .map(|state| FxBuildHasher.hash_one(self.label(state)))
            .collect();
        for _ in 0..FINGERPRINT_DEPTH {
            let mut deeper = Vec::with_capacity(prints.len());
            for state in self.states() {
                budget.poll_at(state as usize)?;
                let mut hasher = FxBuildHasher.build_hasher();
                prints[state as usize].hash(&mut hasher);
                for (column, to, output) in self.edges(state) {
                    (column, prints[to as usize], output).hash(&mut hasher);
                }
                deeper.push(hasher.finish());
            }
            prints = deeper;
        }
        Ok(prints)
    }

    /// Merges the states that no word tells apart, counting a missing transition as a difference.
    /// The result is numbered canonically.
    pub(super) fn merge_equivalent(&self, budget: &Budget) -> Result<Self, Stop> {
        let prints = self.fingerprints(budget)?;
        let mut blocks = Partition::by_key(
            budget,
            self.states()
                .map(|state| self.label(state))
                .zip(prints.iter().map(|&print| print as u32)),
        )?;
        // A state that is alone in its block has nothing to be parted from.
        let has_company: Vec<bool> = blocks
            .places
            .iter()
            .map(|place| blocks.members(place.part as usize).len() > 1)
            .collect();
        let transitions = || {
            self.transitions()
                .filter(|edge| has_company[edge.from as usize])
        };
        let (mut sources, mut targets) = (Vec::new(), Vec::new());
        for_each_polled(
            || budget.poll(),
            transitions(),
            |edge| {
                sources.push(edge.from);
                targets.push(edge.to);
            },
        )?;
        let incoming = Groups::new(
            || budget.poll(),
            self.n_states(),
            || targets.iter().copied().zip(0..),
        )?;
        let mut cords =
            Partition::by_key(budget, transitions().map(|edge| (edge.symbol, edge.output)))?;
        // One block need not split anything: what leads into it is what leads into no other.
        let (mut block, mut cord) = (1, 0);
        while cord < cords.parts.len() {
            budget.poll_at(cord)?;
            for &transition in cords.members(cord) {
                blocks.mark(sources[transition as usize]);
            }
            blocks.split();
            cord += 1;
            while block < blocks.parts.len() {
                for &state in blocks.members(block) {
                    budget.poll_at(state as usize)?;
                    incoming
                        .get(state)
                        .iter()
                        .for_each(|&transition| cords.mark(transition));
                }
                cords.split();
                block += 1;
            }
        }
        let leaders: Vec<State> = blocks
            .places
            .iter()
            .map(|place| blocks.members(place.part as usize)[0])
            .collect();
        self.map(
            |label| label,
            |edge| Some((leaders[edge.to as usize], edge.output)),
        )
        .without_names()
        .restricted(budget, leaders[0], self.alphabet())
    }
}

/// A partition of `0..n` that can be refined in time proportional to the marked items.
struct Partition {
    /// Each part is a run, with its marked items first.
    items: Vec<u32>,
    places: Vec<Place>,
    parts: Vec<Part>,
    touched: Vec<u32>,
}

#[derive(Clone, Copy)]
struct Place {
    part: u32,
    position: u32,
}

#[derive(Clone, Copy)]
struct Part {
    start: u32,
    marked_end: u32,
    end: u32,
}

impl Partition {
    fn by_key<K: Eq + Hash>(
        budget: &Budget,
        keys: impl Iterator<Item = K>,
    ) -> Result<Partition, Stop> {
        let mut numbers = FxHashMap::default();
        let mut number = |key| {
            let next = numbers.len() as u32;
            Place {
                part: *numbers.entry(key).or_insert(next),
                position: 0,
            }
        };
        let mut places: Vec<Place> = Vec::with_capacity(keys.size_hint().0);
        for_each_polled(|| budget.poll(), keys, |key| places.push(number(key)))?;
        let groups = Groups::new(
            || budget.poll(),
            numbers.len(),
            || places.iter().map(|place| place.part).zip(0..),
        )?;
        let (mut items, mut parts) = (Vec::with_capacity(places.len()), Vec::new());
        for part in 0..numbers.len() as u32 {
            let start = items.len() as u32;
            items.extend(groups.get(part));
            parts.push(Part {
                start,
                marked_end: start,
                end: items.len() as u32,
            });
        }
        for_each_polled(
            || budget.poll(),
            (0..).zip(&items),
            |(position, &item)| {
                places[item as usize].position = position;
            },
        )?;
        Ok(Partition {
            items,
            places,
            parts,
            touched: Vec::new(),
        })
    }

    fn members(&self, part: usize) -> &[u32] {
        &self.items[self.parts[part].start as usize..self.parts[part].end as usize]
    }

    /// Determinism guarantees that no item is marked twice between splits.
    fn mark(&mut self, item: u32) {
        let Place {
            part: number,
            position,
        } = self.places[item as usize];
        let part = &mut self.parts[number as usize];
        if part.end - part.start == 1 {
            return;
        }
        if part.marked_end == part.start {
            self.touched.push(number);
        }
        let displaced = self.items[part.marked_end as usize];
        self.items.swap(position as usize, part.marked_end as usize);
        self.places[displaced as usize].position = position;
        self.places[item as usize].position = part.marked_end;
        part.marked_end += 1;
    }

    /// Separates the marked items of each part from the rest. The smaller half gets the new number.
    fn split(&mut self) {
        while let Some(number) = self.touched.pop() {
            let Part {
                start,
                marked_end,
                end,
            } = self.parts[number as usize];
            let fresh = |start, end| Part {
                start,
                marked_end: start,
                end,
            };
            let (marked, rest) = (fresh(start, marked_end), fresh(marked_end, end));
            let (small, large) = if marked_end - start <= end - marked_end {
                (marked, rest)
            } else {
                (rest, marked)
            };
            self.parts[number as usize] = large;
            if small.start < small.end {
                for &item in &self.items[small.start as usize..small.end as usize] {
                    self.places[item as usize].part = self.parts.len() as u32;
                }
                self.parts.push(small);
            }
        }
    }
}
