//! Regular languages from positive words. Each learner gives the least language of its class that
//! holds the sample.

use rustc_hash::FxHashMap;

use super::Learned;
use crate::automata::{Dfa, State, find_root};
use crate::base::{Alphabet, Budget, Failure, Limit, Symbol, Word};
use crate::sample::Example;

/// The least strictly `k`-testable language (García and Vidal 1990): a word is in it if the sample
/// shows its first `k - 1` symbols, its last `k - 1`, and each `k` in a row.
pub fn testable(budget: &Budget, sample: &[Example], k: usize) -> Result<Learned, Failure> {
    let memory = k.checked_sub(1).ok_or("`k` is at least 1")?;
    let (words, alphabet) = positive_words(sample)?;
    let mut dfa = Dfa::new(alphabet.clone(), false);
    let mut states: FxHashMap<&[Symbol], State> = FxHashMap::from_iter([(&[][..], 0)]);
    for (number, word) in words.iter().enumerate() {
        budget.poll_at(number)?;
        let mut state = 0;
        for (end, column) in
            (1usize..).zip(word.iter().filter_map(|&symbol| alphabet.column(symbol)))
        {
            if dfa.cell(state, column).is_none() {
                let fresh = states.len() as State;
                let next = *states
                    .entry(&word[end.saturating_sub(memory)..end])
                    .or_insert(fresh);
                if next == fresh {
                    dfa.add_state(budget, false)?;
                }
                dfa.set(state, column, Some((next, ())));
            }
            state = dfa.cell(state, column).map_or(0, |(next, ())| next);
        }
        dfa.set_label(state, true);
    }
    Learned::replayed(budget, dfa.minimize(budget)?.into(), sample)
}

/// The least `k`-reversible language (Angluin 1982): two states are one if the same `k` symbols
/// lead into both, and both accept or both go to one state on one symbol.
///
/// Only states with the same last `k` symbols ever merge, so each keeps one such word, and the two
/// rules are one congruence: over the edges forwards, and backwards by the symbol `k + 1` back.
pub fn reversible(budget: &Budget, sample: &[Example], k: usize) -> Result<Learned, Failure> {
    let (words, alphabet) = positive_words(sample)?;
    let column = |symbol| alphabet.column(symbol).unwrap_or_default() as u32;
    let mut graph = Congruence::default();
    let root = graph.add_node();
    let mut finals: FxHashMap<&[Symbol], u32> = FxHashMap::default();
    for (number, word) in words.iter().enumerate() {
        budget.poll_at(number)?;
        budget.allow(Limit::Cells, graph.parents.len() + word.len())?;
        let mut node = graph.root(root);
        for (index, &symbol) in word.iter().enumerate() {
            node = graph.target(node, 2 * column(symbol)).unwrap_or_else(|| {
                let next = graph.add_node();
                graph.connect(node, 2 * column(symbol), next);
                index
                    .checked_sub(k)
                    .into_iter()
                    .for_each(|back| graph.connect(next, 2 * column(word[back]) + 1, node));
                next
            });
        }
        let twin = *finals
            .entry(&word[word.len().saturating_sub(k)..])
            .or_insert(node);
        graph.merge(twin, node);
    }
    let accepting: rustc_hash::FxHashSet<u32> =
        finals.values().map(|&node| graph.root(node)).collect();
    let start = graph.root(root);
    let step = |&node: &u32, column: usize| {
        Ok(graph.target(node, 2 * column as u32).map(|next| (next, ())))
    };
    let dfa = Dfa::explore(
        budget,
        alphabet.clone(),
        start,
        |node| accepting.contains(node),
        step,
    )?
    .0;
    // An automaton that is deterministic in both directions is minimal already.
    let minimal = if k == 0 { dfa } else { dfa.minimize(budget)? };
    Learned::replayed(budget, minimal.into(), sample)
}

fn positive_words(sample: &[Example]) -> Result<(Vec<&Word>, Alphabet), Failure> {
    let labelled = sample
        .iter()
        .enumerate()
        .filter(|(_, example)| example.observation != crate::sample::Observation::Unlabelled);
    let words = labelled.map(|(position, example)| {
        let word = example
            .input
            .as_word()
            .filter(|_| example.label() == Some(true));
        word.ok_or_else(|| {
            format!(
                "this learner takes positive words only, but there is {} {}",
                example.brief(),
                example.place(position)
            )
        })
    });
    let words = words.collect::<Result<Vec<_>, _>>()?;
    let alphabet = words.iter().flat_map(|word| word.iter().copied()).collect();
    Ok((words, alphabet))
}

/// A graph in which merging two nodes merges their targets under each key.
#[derive(Default)]
struct Congruence {
    parents: Vec<u32>,
    first_edges: Vec<Option<u32>>,
    edges: Vec<Edge>,
}

#[derive(Clone, Copy)]
struct Edge {
    key: u32,
    to: u32,
    next: Option<u32>,
}

impl Congruence {
    fn add_node(&mut self) -> u32 {
        self.first_edges.push(None);
        self.parents.push(self.parents.len() as u32);
        self.parents.len() as u32 - 1
    }

    fn root(&mut self, node: u32) -> u32 {
        find_root(&mut self.parents, node)
    }

    fn connect(&mut self, from: u32, key: u32, to: u32) {
        let next = self.first_edges[from as usize].replace(self.edges.len() as u32);
        self.edges.push(Edge { key, to, next });
    }

    fn target(&mut self, from: u32, key: u32) -> Option<u32> {
        let edge = |index: Option<u32>| index.map(|index| self.edges[index as usize]);
        let to = std::iter::successors(edge(self.first_edges[from as usize]), |last| {
            edge(last.next)
        })
        .find(|edge| edge.key == key)?
        .to;
        Some(self.root(to))
    }

    fn merge(&mut self, one: u32, other: u32) {
        let mut pending = vec![(one, other)];
        while let Some((one, other)) = pending.pop() {
            let (one, other) = (self.root(one), self.root(other));
            let (kept, gone) = (one.min(other), one.max(other));
            self.parents[gone as usize] = kept;
            while kept != gone
                && let Some(index) = self.first_edges[gone as usize]
            {
                let Edge { key, to, next } = self.edges[index as usize];
                self.first_edges[gone as usize] = next;
                match self.target(kept, key) {
                    Some(twin) => pending.push((twin, to)),
                    None => {
                        self.edges[index as usize].next =
                            self.first_edges[kept as usize].replace(index)
                    }
                }
            }
        }
    }
}
