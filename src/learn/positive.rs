//! Regular languages from positive words. Each learner gives the least language of its class that
//! holds the sample.

use rustc_hash::FxHashMap;

use super::Learned;
use super::congruence::Congruence;
use crate::automata::{Dfa, State, Transition};
use crate::base::{Alphabet, Budget, Failure, Limit, Symbol, Word};
use crate::sample::Example;

/// The least strictly `k`-testable language (García and Vidal 1990): a word is in it if the sample
/// shows its first `k - 1` symbols, its last `k - 1`, and each `k` in a row.
pub fn testable(budget: &Budget, sample: &[Example], k: usize) -> Result<Learned, Failure> {
    let memory = k.checked_sub(1).ok_or("`k` is at least 1")?;
    let (words, alphabet) = positive_words(sample)?;
    let mut dfa = Dfa::new(alphabet.clone(), false);
    let mut states: FxHashMap<&[Symbol], State> = FxHashMap::from_iter([(&[][..], 0)]);
    // A long sparse row is slow to fill out of order, so those transitions wait.
    let mut waiting: FxHashMap<(State, usize), State> = FxHashMap::default();
    let mut n_steps = 0;
    for word in words {
        let mut state = 0;
        for (end, column) in
            (1usize..).zip(word.iter().filter_map(|&symbol| alphabet.column(symbol)))
        {
            n_steps += 1;
            budget.poll_at(n_steps)?;
            let known = dfa.cell(state, column).map(|(next, ())| next);
            if let Some(next) = known.or_else(|| waiting.get(&(state, column)).copied()) {
                state = next;
                continue;
            }
            let fresh = states.len() as State;
            let next = *states
                .entry(&word[end.saturating_sub(memory)..end])
                .or_insert(fresh);
            if next == fresh {
                dfa.add_state(budget, false)?;
            }
            if alphabet.is_wide() {
                waiting.insert((state, column), next);
            } else {
                dfa.set(state, column, Some((next, ())));
            }
            state = next;
        }
        dfa.set_label(state, true);
    }
    drop(states);
    let transitions = waiting.into_iter().map(|((from, column), to)| Transition {
        from,
        symbol: alphabet[column],
        output: (),
        to,
    });
    dfa.extend(budget, transitions)?;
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
    let mut graph = Congruence::new(&alphabet);
    let root = graph.add_node();
    let mut finals: FxHashMap<&[Symbol], u32> = FxHashMap::default();
    for word in words {
        budget.allow(Limit::Cells, graph.n_nodes() + word.len())?;
        let mut node = graph.root(root);
        for (index, &symbol) in word.iter().enumerate() {
            budget.poll_at(index + 1)?;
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
        graph.merge(budget, twin, node)?;
    }
    let accepting: rustc_hash::FxHashSet<u32> =
        finals.values().map(|&node| graph.root(node)).collect();
    let start = graph.root(root);
    let edges = |&node: &u32, edges: &mut Vec<_>| {
        let forwards = graph.edges(node).filter(|(key, _)| key % 2 == 0);
        edges.extend(forwards.map(|(key, to)| (key as usize / 2, to, ())));
        edges
            .iter_mut()
            .for_each(|edge| edge.1 = graph.root(edge.1));
        edges.sort_unstable();
        Ok(())
    };
    let label = |node: &u32| accepting.contains(node);
    let dfa = Dfa::explore_edges(budget, alphabet.clone(), start, label, edges)?.0;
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
