//! The merging engine, held against merging by partitions of the tree's words.

use std::collections::{BTreeMap, BTreeSet};

use ilp::automata::{Machine, Numbering, random};
use ilp::base::{Alphabet, Budget, Rng, Symbol, Word};
use ilp::learn;
use ilp::sample::{Example, Observation, misfit};

/// A quotient of the observation tree, kept the slow way.
#[derive(Clone)]
pub struct Quotient {
    /// The tree's nodes, by length and then by alphabet.
    pub words: Vec<Word>,
    /// The least node of each node's block.
    pub block: Vec<usize>,
    labels: Vec<Option<bool>>,
    /// Parent, symbol, output and child.
    edges: Vec<(usize, Symbol, Option<Symbol>, usize)>,
}

impl Quotient {
    pub fn new(sample: &[Example]) -> Quotient {
        let input = |example: &Example| example.input.as_word().unwrap().clone();
        let prefixes = sample.iter().flat_map(|example| {
            (0..=input(example).len()).map(move |length| Word::from(&input(example)[..length]))
        });
        let words: Vec<Word> = prefixes.collect::<BTreeSet<_>>().into_iter().collect();
        let node = |word: &[Symbol]| words.binary_search(&word.into()).unwrap();
        let (mut labels, mut edges) = (vec![None; words.len()], BTreeSet::new());
        for example in sample {
            let (word, output) = (input(example), example.output());
            labels[node(&word)] = example.label();
            edges.extend((0..word.len()).map(|at| {
                (
                    node(&word[..at]),
                    word[at],
                    output.as_ref().map(|output| output[at]),
                    node(&word[..=at]),
                )
            }));
        }
        Quotient {
            block: (0..words.len()).collect(),
            words,
            labels,
            edges: edges.into_iter().collect(),
        }
    }

    /// Merges two blocks and whatever that forces, or gives none if observations then disagree.
    pub fn merged(&self, one: usize, other: usize) -> Option<Quotient> {
        let mut next = self.clone();
        let mut forced = Some((one, other));
        while let Some((one, other)) = forced.take() {
            let (kept, gone) = (
                next.block[one].min(next.block[other]),
                next.block[one].max(next.block[other]),
            );
            next.block
                .iter_mut()
                .filter(|block| **block == gone)
                .for_each(|block| *block = kept);
            let mut seen = BTreeMap::new();
            for &(parent, symbol, output, child) in &next.edges {
                let (first_output, first_child) = *seen
                    .entry((next.block[parent], symbol))
                    .or_insert((output, child));
                if first_output != output {
                    return None;
                }
                if next.block[first_child] != next.block[child] {
                    forced = Some((first_child, child));
                }
            }
        }
        let labelled: BTreeSet<_> = next
            .block
            .iter()
            .zip(&next.labels)
            .filter_map(|(&block, label)| Some((block, (*label)?)))
            .collect();
        (!labelled
            .iter()
            .any(|&(block, label)| labelled.contains(&(block, !label))))
        .then_some(next)
    }

    pub fn n_blocks(&self) -> usize {
        self.block.iter().collect::<BTreeSet<_>>().len()
    }

    /// The labels and outputs that are left when those of one block count once.
    fn n_observations(&self) -> usize {
        let labels = self
            .block
            .iter()
            .zip(&self.labels)
            .filter(|(_, label)| label.is_some())
            .map(|(&block, _)| (block, None));
        let outputs = self
            .edges
            .iter()
            .filter(|edge| edge.2.is_some())
            .map(|edge| (self.block[edge.0], Some(edge.1)));
        labels.chain(outputs).collect::<BTreeSet<_>>().len()
    }

    /// Each blue node with its red parent's rank and the symbol.
    fn blues(&self, reds: &[(usize, Word)]) -> Vec<(usize, usize, Symbol)> {
        let rank = |node: usize| {
            reds.iter()
                .position(|&(red, _)| self.block[red] == self.block[node])
        };
        let edges = self.edges.iter().filter(|edge| rank(edge.3).is_none());
        edges
            .filter_map(|edge| Some((self.block[edge.3], rank(edge.0)?, edge.1)))
            .collect()
    }

    /// Whether `machine` puts the tree's nodes in just these blocks.
    pub fn is_quotient_of(&self, machine: &Machine) -> bool {
        let state = |word: &Word| match machine {
            Machine::Dfa(dfa) => dfa.walk(0, word),
            Machine::Mealy(mealy) => mealy.walk(0, word),
            Machine::Turing(_) => unreachable!(),
        };
        let pairs: BTreeSet<_> = self.words.iter().map(state).zip(&self.block).collect();
        pairs.len() == self.n_blocks() && pairs.len() == machine.n_states()
    }
}

pub fn plain_rpni(sample: &[Example]) -> Quotient {
    let (mut quotient, mut reds) = (Quotient::new(sample), vec![(0, Word::default())]);
    loop {
        let access = |(blue, rank, symbol): (usize, usize, Symbol)| {
            (
                reds[rank]
                    .1
                    .iter()
                    .copied()
                    .chain([symbol])
                    .collect::<Word>(),
                blue,
            )
        };
        let Some((word, blue)) = quotient.blues(&reds).into_iter().map(access).min() else {
            return quotient;
        };
        match reds.iter().find_map(|&(red, _)| quotient.merged(red, blue)) {
            Some(merged) => quotient = merged,
            None => reds.push((blue, word)),
        }
    }
}

/// Scores every pair in every round. A blue node that no red one takes is promoted once it is
/// heavier than the best merge of the heavier ones.
pub fn plain_edsm(sample: &[Example]) -> Quotient {
    let (mut quotient, mut reds) = (Quotient::new(sample), vec![(0, Word::default())]);
    loop {
        let weight = |blue: usize| {
            let mut below = BTreeSet::from([blue]);
            while let Some(edge) = quotient.edges.iter().find(|edge| {
                below.contains(&quotient.block[edge.0]) && !below.contains(&quotient.block[edge.3])
            }) {
                below.insert(quotient.block[edge.3]);
            }
            let has_label = |block: &&usize| {
                quotient
                    .block
                    .iter()
                    .zip(&quotient.labels)
                    .any(|(other, label)| other == *block && label.is_some())
            };
            if quotient.edges[0].2.is_some() {
                below.len() - 1
            } else {
                below.iter().filter(has_label).count()
            }
        };
        let mut blues = quotient.blues(&reds);
        blues.sort_by_cached_key(|&(blue, rank, symbol)| {
            (std::cmp::Reverse(weight(blue)), rank, symbol)
        });
        let (mut best, mut promoted) = (None::<(usize, Quotient)>, None);
        for &(blue, ..) in &blues {
            let merges: Vec<Quotient> = reds
                .iter()
                .filter_map(|&(red, _)| quotient.merged(red, blue))
                .collect();
            if merges.is_empty() && best.as_ref().is_none_or(|&(score, _)| score < weight(blue)) {
                promoted = Some(blue);
                break;
            }
            let n_before = quotient.n_observations();
            for merged in merges {
                let score = n_before - merged.n_observations();
                if best.as_ref().is_none_or(|&(lead, _)| score > lead) {
                    best = Some((score, merged));
                }
            }
        }
        match (promoted, best) {
            (Some(blue), _) => reds.push((blue, Word::default())),
            (None, Some((_, merged))) => quotient = merged,
            (None, None) => return quotient,
        }
    }
}

/// Labelled words over two or three symbols, or Mealy traces, from a small random machine.
pub fn sample(seed: u64, count: usize, longest: usize) -> Vec<Example> {
    let (budget, rng) = (Budget::default(), &mut Rng::new(seed));
    let alphabet = Alphabet::from(if seed.is_multiple_of(2) { "ab" } else { "abc" });
    let dfa = random::dfa(&budget, rng, 5, alphabet.clone()).unwrap();
    let mealy = random::mealy(&budget, rng, 4, alphabet.clone(), &Alphabet::from("xy")).unwrap();
    let example = |_| {
        let length = 1 + rng.below(longest);
        let word = rng.word(&alphabet, length);
        let observation = if seed.is_multiple_of(3) {
            Observation::Output(mealy.translate(&word).unwrap(), None)
        } else {
            Observation::Label(dfa.accepts(&word))
        };
        Example::new(word, observation)
    };
    let sample: Vec<Example> = (0..count).map(example).collect();
    if sample.iter().all(|example| example.label() == Some(true)) {
        self::sample(seed + 6000, count, longest)
    } else {
        sample
    }
}

#[test]
fn rpni_and_edsm_make_the_merges_of_the_plain_procedures() {
    let budget = Budget::default();
    for seed in 0..150 {
        let sample = sample(seed, 14, 6);
        assert!(
            plain_rpni(&sample).is_quotient_of(&learn::rpni(&budget, &sample).unwrap().machine),
            "rpni, seed {seed}"
        );
        assert!(
            plain_edsm(&sample).is_quotient_of(&learn::edsm(&budget, &sample).unwrap().machine),
            "edsm, seed {seed}"
        );
    }
}

#[test]
fn every_learner_fits_its_sample_in_any_order() {
    let budget = Budget::default();
    for seed in 0..40 {
        let sample = sample(seed, 30, 7);
        let mut shuffled = sample.clone();
        Rng::new(seed).shuffle(&mut shuffled);
        for learner in [
            learn::rpni,
            learn::edsm,
            learn::msm,
            learn::minimal,
            learn::auto,
        ] {
            let machine = learner(&budget, &sample).unwrap().machine;
            assert!(
                sample
                    .iter()
                    .all(|example| misfit(&budget, &machine, example).unwrap().is_none()),
                "seed {seed}"
            );
            assert!(
                machine.is_identical(&learner(&budget, &shuffled).unwrap().machine),
                "seed {seed}"
            );
        }
    }
}

/// Every pair in every round, with the first of the best.
#[test]
fn msm_makes_the_merges_of_the_literal_procedure() {
    for seed in 0..120 {
        let sample = sample(seed, 3 + seed as usize % 5, 7);
        let (mut quotient, mut expected) = (Quotient::new(&sample), Vec::new());
        loop {
            let blocks: BTreeSet<usize> = quotient.block.iter().copied().collect();
            let pairs = blocks
                .iter()
                .flat_map(|&one| blocks.range(one + 1..).map(move |&other| (one, other)));
            let merges =
                pairs.filter_map(|(one, other)| Some((one, other, quotient.merged(one, other)?)));
            let Some((one, other, merged)) = merges.min_by_key(|(.., merged)| merged.n_blocks())
            else {
                break;
            };
            expected.push((
                (quotient.words[one].clone(), quotient.words[other].clone()),
                blocks.len() - merged.n_blocks(),
            ));
            quotient = merged;
        }
        let made = learn::msm_merges(&Budget::default(), &sample).unwrap();
        assert_eq!(
            made.into_iter()
                .map(|merge| (merge.words, merge.score))
                .collect::<Vec<_>>(),
            expected,
            "seed {seed}"
        );
        assert!(
            quotient.is_quotient_of(&learn::msm(&Budget::default(), &sample).unwrap().machine),
            "seed {seed}"
        );
    }
}

#[test]
fn minimal_has_as_few_states_as_the_first_numbered_machine_that_fits() {
    let budget = Budget::default();
    // Every complete machine over two symbols with up to three states.
    let dfas = (0..2 + 64 + 5832u32).map(|number| {
        Numbering::dfas("ab".into())
            .nth(&budget, number.into())
            .unwrap()
            .into()
    });
    let transducers = (0..4 + 256 + 46_656u32).map(|number| {
        Numbering::transducers("ab".into(), &Alphabet::from("xy"))
            .nth(&budget, number.into())
            .unwrap()
            .into()
    });
    let (dfas, transducers): (Vec<Machine>, Vec<Machine>) = (dfas.collect(), transducers.collect());
    let mut n_beating_greed = 0;
    for seed in (0..240).step_by(2) {
        let sample = sample(seed, 4 + seed as usize % 7, 6);
        let fits = |machine: &&Machine| {
            sample
                .iter()
                .all(|example| misfit(&budget, machine, example).unwrap().is_none())
        };
        let fewest = if sample[0].label().is_some() {
            &dfas
        } else {
            &transducers
        }
        .iter()
        .find(fits)
        .map_or(4, Machine::n_states);
        let learned = learn::minimal(&budget, &sample).unwrap();
        // A DFA saves a state only by leaving a rejected word without a path, which costs a sink here.
        let needs_sink = matches!(&learned.machine, Machine::Dfa(dfa)
            if sample.iter().any(|example| dfa.walk(0, example.input.as_word().unwrap()).is_none()));
        let n_complete = learned.machine.n_states() + usize::from(needs_sink);
        assert!(
            learned.proved_minimal && n_complete.min(4) == fewest,
            "seed {seed}"
        );
        n_beating_greed += usize::from(
            learned.machine.n_states() < learn::edsm(&budget, &sample).unwrap().machine.n_states(),
        );
    }
    assert!(n_beating_greed > 5);
}

#[test]
fn rpni_learns_the_target_from_every_superset_of_its_characteristic_sample() {
    let budget = Budget::default();
    for seed in 0..200 {
        let (rng, alphabet) = (&mut Rng::new(seed), Alphabet::from("abc"));
        let dfa = crate::support::partial(rng, &alphabet, 8, &[false, true], &[()]);
        let mealy =
            random::mealy(&budget, rng, 6, alphabet.clone(), &Alphabet::from("xy")).unwrap();
        let extra: Vec<Word> = (0..seed as usize % 40)
            .map(|length| rng.word(&alphabet, length % 9))
            .collect();
        let learned = |target: Machine, observe: &dyn Fn(&Word) -> Observation| {
            let extra = extra
                .iter()
                .map(|word| Example::new(word.clone(), observe(word)));
            learn::rpni(
                &budget,
                &learn::characteristic_sample(&budget, &target)
                    .unwrap()
                    .into_iter()
                    .chain(extra)
                    .collect::<Vec<_>>(),
            )
        };
        match learned(dfa.clone().into(), &|word| {
            Observation::Label(dfa.accepts(word))
        })
        .map(|learned| learned.machine)
        {
            Ok(Machine::Dfa(found)) => assert_eq!(
                found.least_difference(&budget, &dfa),
                Ok(None),
                "seed {seed}"
            ),
            _ => assert_eq!(
                dfa.least_difference(&budget, &ilp::automata::Dfa::universal(alphabet.clone())),
                Ok(None),
                "seed {seed}"
            ),
        }
        let Machine::Mealy(found) = learned(mealy.clone().into(), &|word| {
            Observation::Output(mealy.translate(word).unwrap(), None)
        })
        .unwrap()
        .machine
        else {
            panic!()
        };
        assert_eq!(
            found.least_output_difference(&budget, &mealy),
            Ok(None),
            "seed {seed}"
        );
    }
}
