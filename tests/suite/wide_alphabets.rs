//! Wide alphabets: sparse tables held against dense ones, and learners against the plain procedures.

use std::collections::BTreeSet;

use ilp::automata::{Automaton, Dfa, Label, Machine, SetOperation, Transition, Words, random};
use ilp::base::{Alphabet, Budget, Failure, Limit, Rng, Stop, Symbol, Word};
use ilp::learn::{self, Learned, Patience};
use ilp::sample::{Example, Observation};

use crate::common::Folder;
use crate::merging::{plain_edsm, plain_rpni};
use crate::support::partial;

/// In alphabetical order, they fall between the letters `a`, `b` and `c`.
fn activities(count: usize) -> Alphabet {
    let name = |number: usize| format!("{}{number}", ["a", "b", "c"][number % 3]);
    (0..count)
        .map(|number| Symbol::new(&name(number)))
        .collect()
}

/// The same machine with unused symbols, and so in a sparse table, filled in a random order.
fn widened<S: Label, O: Label>(rng: &mut Rng, narrow: &Automaton<S, O>) -> Automaton<S, O> {
    let budget = Budget::default();
    let alphabet = narrow.alphabet().union(&activities(70 + rng.below(3)));
    assert!(alphabet.is_wide() && !narrow.alphabet().is_wide());
    let mut wide = Automaton::new(alphabet, narrow.label(0));
    for state in narrow.states().skip(1) {
        wide.add_state(&budget, narrow.label(state)).unwrap();
    }
    let mut transitions: Vec<_> = narrow.transitions().collect();
    rng.shuffle(&mut transitions);
    wide.extend(&budget, transitions.into_iter()).unwrap();
    wide
}

fn content<S: Label, O: Label>(automaton: &Automaton<S, O>) -> (Vec<S>, Vec<Transition<O>>) {
    let labels = automaton.states().map(|state| automaton.label(state));
    (labels.collect(), automaton.transitions().collect())
}

#[test]
fn a_sparse_table_holds_what_was_last_set() {
    let (budget, rng) = (Budget::default(), &mut Rng::new(1));
    let mut table = Automaton::<(), usize>::new(activities(70), ());
    table.add_state(&budget, ()).unwrap();
    let mut expected = [[None; 70]; 2];
    for round in 0..3000 {
        let (state, column) = (rng.below(2), rng.below(70));
        // The rows fill up, and then empty again.
        let cell = (round < 1500 || rng.below(4) == 0).then(|| (rng.below(2) as u32, round));
        table.set(state as u32, column, cell);
        expected[state][column] = cell;
        assert!((0..70).all(|column| table.cell(state as u32, column) == expected[state][column]));
        assert_eq!(table.n_cells(), expected.iter().flatten().flatten().count());
    }
}

#[test]
fn a_clash_in_a_wide_file_names_both_lines() {
    let edges = (0..70).map(|number| format!("s -> s [label=\"i{number}/x\"]\n"));
    let edges = String::from_iter(edges);
    let text = format!("digraph {{\n{edges}s -> s [label=\"i0/y\"] }}");
    let (_, said) = Folder::new().with("m.dot", text).run("load(\"m.dot\")");
    assert!(
        said.contains("line 72: ") && said.contains("on line 2,"),
        "{said}"
    );
}

#[test]
fn sparse_acceptors_give_what_dense_ones_do() {
    let budget = &Budget::default();
    for seed in 0..200 {
        let rng = &mut Rng::new(seed);
        let [one, other] =
            ["ab", "abc"].map(|letters| partial(rng, &letters.into(), 6, &[false, true], &[()]));
        let (wide, wide_other) = (widened(rng, &one), widened(rng, &other));
        let alone = |dfa: &Dfa| {
            let mut words = Words::new(budget, dfa).unwrap();
            let first: Vec<_> = (0..20).map(|_| words.next(budget).unwrap()).collect();
            let minimal = content(&dfa.minimize(budget).unwrap());
            (
                content(dfa),
                minimal,
                first,
                dfa.least_word(),
                dfa.is_finite(),
                dfa.access_words(),
            )
        };
        assert_eq!(alone(&wide), alone(&one), "seed {seed}");
        let together = |one: &Dfa, other: &Dfa| {
            let operations = [
                SetOperation::Union,
                SetOperation::Intersection,
                SetOperation::Difference,
            ];
            (
                operations
                    .map(|operation| content(&one.combine(budget, operation, other).unwrap())),
                one.least_difference(budget, other),
                one.least_outside(budget, other),
            )
        };
        assert_eq!(
            together(&wide, &wide_other),
            together(&one, &other),
            "seed {seed}"
        );
        assert_eq!(
            together(&one, &wide_other),
            together(&one, &other),
            "seed {seed}"
        );
    }
}

#[test]
fn sparse_mealy_machines_give_what_dense_ones_do() {
    let budget = &Budget::default();
    for seed in 0..200 {
        let rng = &mut Rng::new(seed);
        let outputs = ['x', 'x', 'x', 'y'].map(Symbol::from);
        let [one, other] = [(); 2].map(|()| partial(rng, &"ab".into(), 5, &[()], &outputs));
        let results = |one: &Automaton<(), Symbol>, other| {
            (
                content(&one.minimize(budget).unwrap()),
                one.least_output_difference(budget, other),
                one.apart(budget, 0, one.n_states() as u32 - 1),
                content(&one.disagreement(budget, other).unwrap()),
            )
        };
        let (wide, wide_other) = (widened(rng, &one), widened(rng, &other));
        assert_eq!(
            results(&wide, &wide_other),
            results(&one, &other),
            "seed {seed}"
        );
    }
}

/// Words in which a few symbols are common and 65 occur once, with labels or outputs from a small
/// machine.
fn skewed_sample(seed: u64) -> Vec<Example> {
    let (budget, rng) = (Budget::default(), &mut Rng::new(seed));
    let (common, rare) = (Alphabet::from("abc"), activities(65));
    let alphabet = common.union(&rare);
    let dfa = random::dfa(&budget, rng, 5, alphabet.clone()).unwrap();
    let mealy = random::mealy(&budget, rng, 4, alphabet, &Alphabet::from("xy")).unwrap();
    let mut words: Vec<Vec<Symbol>> =
        Vec::from_fn(24, |number| rng.word(&common, 1 + number % 5).to_vec());
    for run in rare.chunks(13) {
        let word = &mut words[rng.below(24)];
        let place = rng.below(word.len());
        word.splice(place..place, run.iter().copied());
    }
    let example = |word: Vec<Symbol>| {
        let observation = if seed.is_multiple_of(2) {
            Observation::Output(mealy.translate(&word).unwrap(), None)
        } else {
            Observation::Label(dfa.accepts(&word))
        };
        Example::new(Word::from(word), observation)
    };
    let sample: Vec<Example> = words.into_iter().map(example).collect();
    if sample.iter().all(|example| example.label() == Some(true)) {
        skewed_sample(seed + 1000)
    } else {
        sample
    }
}

#[test]
fn rpni_and_edsm_make_the_merges_of_the_plain_procedures() {
    let budget = Budget::default();
    for seed in 0..24 {
        let sample = skewed_sample(seed);
        let rpni = learn::rpni(&budget, &sample).unwrap().machine;
        assert!(rpni.alphabet().is_wide());
        assert!(
            plain_rpni(&sample).is_quotient_of(&rpni),
            "rpni, seed {seed}"
        );
        let edsm = learn::edsm(&budget, &sample).unwrap().machine;
        assert!(
            plain_edsm(&sample).is_quotient_of(&edsm),
            "edsm, seed {seed}"
        );
    }
}

/// Traces of eight events, each with what `observe` makes up.
fn log(
    alphabet: &[Symbol],
    n_traces: usize,
    observe: impl Fn(&mut Rng) -> Observation,
) -> Vec<Example> {
    let rng = &mut Rng::new(n_traces as u64);
    Vec::from_fn(n_traces, |_| {
        Example::new(rng.word(alphabet, 8), observe(rng))
    })
}

/// With no room to remember what its folds read, it scores every merge anew in every round.
#[test]
fn edsm_makes_the_same_merges_whether_or_not_it_keeps_its_scores() {
    let alphabet = activities(80);
    let skewed = [&alphabet[..], &alphabet[..4].repeat(20)].concat();
    for n_traces in 100..120 {
        let sample = log(&skewed, n_traces, |rng| Observation::Label(rng.coin()));
        let budget = Budget::default();
        let n_nodes = learn::Tree::new(&budget, &sample).unwrap().n_nodes();
        let forgetful = learn::edsm(&budget.capped(Limit::Cells, n_nodes as u64), &sample);
        let machine = learn::edsm(&budget, &sample).unwrap().machine;
        assert!(machine.alphabet().is_wide());
        assert!(
            machine.is_identical(&forgetful.unwrap().machine),
            "{n_traces} traces"
        );
    }
}

/// A word of fresh symbols widens the alphabet, and adds nothing to the words over the old ones.
#[test]
fn positive_learners_give_the_languages_that_they_give_over_a_narrow_alphabet() {
    let (budget, letters) = (&Budget::default(), Alphabet::from("abc"));
    for seed in 0..100 {
        let rng = &mut Rng::new(seed);
        let positive = |word: Word| Example::new(word, Observation::Member);
        let narrow = Vec::from_fn(6, |length| positive(rng.word(&letters, length + 2)));
        let wide = [&narrow[..], &[positive(activities(70)[..].into())]].concat();
        for (learner, k) in [
            (learn::testable as fn(_, _, _) -> _, 2),
            (learn::testable, 3),
            (learn::reversible, 0),
            (learn::reversible, 1),
            (learn::reversible, 2),
        ] {
            let [narrow, wide] = [&narrow[..], &wide].map(|sample| {
                let Machine::Dfa(dfa) = learner(budget, sample, k).unwrap().machine else {
                    panic!("positive words give a DFA")
                };
                dfa.restricted(budget, 0, &letters).unwrap()
            });
            assert_eq!(
                wide.least_difference(budget, &narrow),
                Ok(None),
                "seed {seed}, k {k}"
            );
        }
    }
}

#[test]
fn testable_has_a_transition_for_each_pair_of_neighbours_and_stores_no_more() {
    let sample = log(&activities(3000), 3000, |_| Observation::Member);
    let words = sample
        .iter()
        .map(|example| example.input.as_word().unwrap());
    let pairs = words.flat_map(|word| std::iter::once(&word[..1]).chain(word.windows(2)));
    let n_pairs = pairs.collect::<BTreeSet<_>>().len();
    let within = |n_cells: usize| {
        let budget = Budget::default().capped(Limit::Cells, n_cells as u64);
        learn::testable(&budget, &sample, 2).map(|learned| learned.machine.n_states())
    };
    assert!(within(n_pairs).unwrap() > 2900);
    assert_eq!(
        within(n_pairs - 1),
        Err(Stop::Exceeded(Limit::Cells, n_pairs as u64 - 1).into())
    );
}

type Learner = fn(&Budget, &[Example]) -> Result<Learned, Failure>;

#[test]
fn every_merging_learner_needs_no_cell_for_each_state_and_symbol() {
    // One symbol is counted up to 40 by the outputs, so each machine has at least 40 states.
    let mut sample = log(&activities(1000), 150, |_| {
        Observation::Output("xxxxxxxx".into(), None)
    });
    let counted = Observation::Output(("x".repeat(39) + "y").as_str().into(), None);
    sample.push(Example::new(Word::from("a".repeat(40).as_str()), counted));
    let search: Learner = |budget, sample| learn::search(budget, sample, Patience::Effort(1));
    for learner in [learn::rpni, learn::edsm, learn::auto, search] {
        let machine = learner(&Budget::default().capped(Limit::Cells, 5000), &sample)
            .unwrap()
            .machine;
        assert!(machine.n_states() >= 40 && machine.alphabet().len() > 500);
    }
}

#[test]
fn a_wide_log_is_learned_saved_and_loaded_within_its_transitions() {
    let sample = log(&activities(2000), 500, |_| Observation::Member);
    let rows = sample.iter().enumerate().flat_map(|(case, example)| {
        let events = example.input.as_word().unwrap().iter();
        events.map(move |event| format!("{case},{event}\n"))
    });
    let folder = Folder::new().with(
        "log.csv",
        format!("case,activity\n{}", String::from_iter(rows)),
    );
    let script = r#"
        let Log = load("log.csv")
        learn H from Log
        check states(H) > 1000 and fits(H, Log) and minimize(H) == H
        save H to "h.dot"; check load("h.dot") == H
        save H to "h.ilp"; check load("h.ilp") == H
        save H to "h.jff"; check load("h.jff") == H
        learn R from Log with reversible(k: 1)
        check fits(R, Log) and R <= H"#;
    let (status, out, error) = folder.ilp(&["--limit", "cells=50000", "-e", script]);
    assert_eq!(status, 0, "{out}{error}");
}
