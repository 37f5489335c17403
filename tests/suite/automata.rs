//! The algorithms on machines, held against brute force.

use std::collections::BTreeSet;

use ilp::automata::regex::Regex;
use ilp::automata::{Action, Dfa, Execution, Mealy, Move, SetOperation, Turing, Words};
use ilp::base::{Alphabet, Budget, Rng, Symbol, Word};

use crate::support::{partial, words_up_to};

fn dfa(rng: &mut Rng, most: usize) -> Dfa {
    let alphabet = Alphabet::from(*rng.pick(&["ab", "ab", "a", "b"]).unwrap());
    partial(rng, &alphabet, most, &[false, true], &[()])
}

fn mealy(rng: &mut Rng) -> Mealy {
    partial(
        rng,
        &"ab".into(),
        4,
        &[()],
        &[Symbol::from('x'), 'x'.into(), 'x'.into(), 'y'.into()],
    )
}

#[test]
fn the_generator_is_pinned() {
    let mut rng = Rng::new(1);
    let mut items = [0, 1, 2, 3, 4];
    rng.shuffle(&mut items);
    insta::assert_snapshot!(format!(
        "{items:?} {} {}",
        rng.below(1000),
        Rng::for_task(1, 2).below(1000)
    ));
}

#[test]
fn a_minimal_dfa_has_a_state_for_each_residual() {
    let (budget, words) = (Budget::default(), words_up_to(&"ab".into(), 6));
    for seed in 0..300 {
        let dfa = dfa(&mut Rng::new(seed), 6);
        let minimal = dfa.minimize(&budget).unwrap();
        let residual = |prefix: &Word| {
            words
                .iter()
                .map(|suffix| dfa.accepts(&[&prefix[..], suffix].concat()))
                .collect::<Vec<_>>()
        };
        let residuals: BTreeSet<_> = words
            .iter()
            .map(residual)
            .filter(|residual| residual.contains(&true))
            .collect();
        assert_eq!(minimal.n_states(), residuals.len().max(1), "seed {seed}");
        assert!(
            words
                .iter()
                .all(|word| minimal.accepts(word) == dfa.accepts(word)),
            "seed {seed}"
        );
    }
}

/// Few states accept, so most are told apart only by long words, or not at all.
#[test]
fn minimising_agrees_with_moores_refinement_where_differences_lie_deep() {
    let (budget, mut deepest) = (Budget::default(), 0);
    for seed in 0..200 {
        let rng = &mut Rng::new(seed);
        let (period, n_states) = (2 + rng.below(20), 20 + rng.below(60));
        let mut dfa = Dfa::new("ab".into(), true);
        for state in 1..n_states {
            dfa.add_state(&budget, state % period == 0).unwrap();
        }
        for state in 0..n_states {
            let jump = if rng.below(40) == 0 {
                rng.below(n_states)
            } else {
                state % period
            };
            dfa.set(state as u32, 0, Some((((state + 1) % n_states) as u32, ())));
            dfa.set(state as u32, 1, Some((jump as u32, ())));
        }
        let mut classes: Vec<usize> = dfa.states().map(|state| dfa.label(state).into()).collect();
        for depth in 0..n_states {
            let row = |state: u32| {
                Vec::from_iter(
                    dfa.successors(state)
                        .chain([state])
                        .map(|to| classes[to as usize]),
                )
            };
            let rows: Vec<_> = dfa.states().map(row).collect();
            let finer: Vec<usize> = rows
                .iter()
                .filter_map(|row| rows.iter().position(|other| other == row))
                .collect();
            if std::mem::replace(&mut classes, finer) != classes {
                deepest = deepest.max(depth);
            }
        }
        let minimal = dfa.minimize(&budget).unwrap();
        assert_eq!(
            minimal.n_states(),
            BTreeSet::from_iter(classes).len(),
            "seed {seed}"
        );
        assert_eq!(minimal.least_difference(&budget, &dfa).unwrap(), None);
    }
    assert!(deepest > 20);
}

#[test]
fn a_minimal_mealy_machine_has_a_state_for_each_behaviour() {
    let (budget, words) = (Budget::default(), words_up_to(&"ab".into(), 5));
    for seed in 0..300 {
        let mealy = mealy(&mut Rng::new(seed));
        let minimal = mealy.minimize(&budget).unwrap();
        let after = |prefix: &Word, suffix: &Word| {
            mealy
                .translate(&[&prefix[..], suffix].concat())
                .map(|output| output[prefix.len()..].to_vec())
        };
        let prefixes = words
            .iter()
            .filter(|prefix| mealy.translate(prefix).is_some());
        let behaviours: BTreeSet<Vec<_>> = prefixes
            .map(|prefix| words.iter().map(|suffix| after(prefix, suffix)).collect())
            .collect();
        assert_eq!(minimal.n_states(), behaviours.len(), "seed {seed}");
        assert!(
            words
                .iter()
                .all(|word| minimal.translate(word) == mealy.translate(word)),
            "seed {seed}"
        );
    }
}

#[test]
fn witnesses_are_the_least_words() {
    let (budget, words) = (Budget::default(), words_up_to(&"ab".into(), 10));
    let least = |test: &dyn Fn(&Word) -> bool| words.iter().find(|word| test(word)).cloned();
    for seed in 0..400 {
        let rng = &mut Rng::new(seed);
        let (one, other) = (dfa(rng, 3), dfa(rng, 3));
        assert_eq!(one.least_word(), least(&|word| one.accepts(word)));
        assert_eq!(
            one.least_difference(&budget, &other).unwrap(),
            least(&|word| one.accepts(word) != other.accepts(word))
        );
        assert_eq!(
            one.least_outside(&budget, &other).unwrap(),
            least(&|word| one.accepts(word) && !other.accepts(word))
        );
        let (one, other) = (mealy(rng), mealy(rng));
        let expected = least(&|word| one.translate(word) != other.translate(word));
        assert_eq!(
            one.least_output_difference(&budget, &other).unwrap(),
            expected
        );
        assert_eq!(
            one.disagreement(&budget, &other).unwrap().least_word(),
            expected
        );
    }
}

#[test]
fn set_operations_and_listing_agree_with_membership() {
    let (budget, words) = (Budget::default(), words_up_to(&"ab".into(), 8));
    for seed in 0..200 {
        let rng = &mut Rng::new(seed);
        let (one, other) = (dfa(rng, 4), dfa(rng, 4));
        for operation in [
            SetOperation::Union,
            SetOperation::Intersection,
            SetOperation::Difference,
        ] {
            let both = one.combine(&budget, operation, &other).unwrap();
            assert!(words.iter().all(|word| both.accepts(word)
                == operation.apply(one.accepts(word), other.accepts(word))));
        }
        let members: Vec<Word> = words
            .iter()
            .filter(|word| one.accepts(word))
            .cloned()
            .collect();
        let mut listing = Words::new(&budget, &one).unwrap();
        let listed: Vec<Word> = std::iter::from_fn(|| listing.next(&budget).unwrap())
            .take_while(|word| word.len() <= 8)
            .collect();
        assert_eq!(listed, members, "seed {seed}");
        assert_eq!(
            one.is_finite(),
            members.iter().all(|word| word.len() < 4),
            "seed {seed}"
        );
    }
}

/// A random expression, and its words of up to five symbols, by the definition.
fn expression(rng: &mut Rng, depth: usize) -> (String, BTreeSet<String>) {
    let join = |left: &BTreeSet<String>, right: &BTreeSet<String>| -> BTreeSet<String> {
        left.iter()
            .flat_map(|one| right.iter().map(move |other| format!("{one}{other}")))
            .filter(|word| word.len() <= 5)
            .collect()
    };
    if depth == 0 {
        let (text, words) = *rng
            .pick(&[("a", "a"), ("b", "b"), ("[ab]", "a b"), ("()", "")])
            .unwrap();
        return (text.into(), words.split(' ').map(String::from).collect());
    }
    let ((left, one), (right, other)) = (expression(rng, depth - 1), expression(rng, depth - 1));
    let (suffix, counts) = match rng.below(8) {
        0 | 1 => return (format!("({left}|{right})"), &one | &other),
        2 | 3 => return (format!("{left}{right}"), join(&one, &other)),
        choice => [
            ("*", 0..=6),
            ("+", 1..=6),
            ("{0,2}", 0..=2),
            ("{2,}", 2..=6),
        ][choice - 4]
            .clone(),
    };
    let power = |count| {
        (0..count).fold(BTreeSet::from([String::new()]), |so_far, _| {
            join(&so_far, &one)
        })
    };
    (
        format!("({left}){suffix}"),
        counts.flat_map(power).collect(),
    )
}

#[test]
fn regular_expressions_mean_what_they_say() {
    let words = words_up_to(&"ab".into(), 5);
    for seed in 0..300 {
        let (text, expected) = expression(&mut Rng::new(seed), 3);
        let dfa = Regex::parse(&text)
            .unwrap()
            .compile(&Budget::default(), None)
            .unwrap();
        assert_eq!(
            words
                .iter()
                .filter(|word| dfa.accepts(word))
                .map(Word::text)
                .collect::<BTreeSet<_>>(),
            expected,
            "{text}"
        );
    }
}

#[test]
fn running_and_stepping_agree_with_a_plain_tape() {
    let (budget, symbols) = (Budget::default(), Alphabet::from("01_"));
    let kinds = symbols
        .iter()
        .flat_map(|&write| Move::ALL.map(|movement| Action::new(write, movement, false)));
    let actions: Vec<Action> = kinds
        .chain([Action::new('1'.into(), Move::Left, true)])
        .collect();
    for seed in 0..300 {
        let machine = Turing::from(partial(&mut Rng::new(seed), &symbols, 3, &[()], &actions));
        let input = Word::from("0110");
        let mut tape: std::collections::BTreeMap<isize, Symbol> =
            (0..).zip(input.iter().copied()).collect();
        let (mut state, mut head, mut n_steps) = (0, 0, 0);
        while n_steps < 200
            && let Some((next, action)) = machine
                .table
                .step(state, *tape.get(&head).unwrap_or(&Symbol::BLANK))
        {
            tape.insert(head, action.write);
            (state, head, n_steps) = (next, head + action.movement.offset(), n_steps + 1);
            if action.halt.is_some() {
                break;
            }
        }
        let (mut run, mut stepped) = (
            Execution::new(&machine, &input),
            Execution::new(&machine, &input),
        );
        run.advance(&budget, 200).unwrap();
        (0..200).for_each(|_| _ = stepped.advance(&budget, 1).unwrap());
        for execution in [run, stepped] {
            assert_eq!(
                (execution.n_steps(), execution.head()),
                (n_steps, head),
                "seed {seed}"
            );
            assert!(
                tape.iter()
                    .all(|(&position, &symbol)| execution.cell(position) == symbol),
                "seed {seed}"
            );
        }
    }
}
