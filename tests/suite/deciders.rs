//! Turing machines that accept, reject or get stuck, and the claim that a machine is minimal.

use std::collections::BTreeMap;

use ilp::automata::{Action, Automaton, Label, Machine, Move, State, Step, Turing};
use ilp::base::{Alphabet, Budget, Failure, Rng, Symbol, Word};
use ilp::learn::{self, Learned};
use ilp::sample::{Example, Observation, Trajectory, misfit};
use ilp::session::Status;

use crate::common::{Folder, repository};
use crate::support::{partial, words_up_to};

/// One of its halting states has the name that a learner gives to a running one.
fn random_decider(rng: &mut Rng, symbols: &str, most_states: usize) -> Turing {
    let symbols = Alphabet::from(symbols);
    let mut actions = Vec::new();
    for &write in symbols.iter() {
        for movement in [Move::Left, Move::Right, Move::Right] {
            for halt in [None, None, None, None, Some("accept"), Some("q0")] {
                let halt = halt.map(Symbol::new);
                actions.push(Action {
                    write,
                    movement,
                    halt,
                });
            }
        }
    }
    let table = partial(rng, &symbols, most_states, &[()], &actions);
    let names: Vec<String> = table.states().map(|state| format!("s{state}")).collect();
    table.with_names(names).into()
}

/// A run on the plainest of tapes, if it ends soon.
fn simulated(machine: &Turing, input: &Word) -> Option<Example> {
    let mut tape: BTreeMap<isize, Symbol> = (0..).zip(input.iter().copied()).collect();
    let (mut state, mut head, mut steps) = (0, 0, Vec::new());
    let (halt, stuck) = loop {
        let read = *tape.get(&head).unwrap_or(&Symbol::BLANK);
        let Some((
            next,
            Action {
                write,
                movement,
                halt,
            },
        )) = machine.table.step(state, read)
        else {
            break (None, Some(read));
        };
        tape.insert(head, write);
        (state, head) = (next, head + movement.offset());
        steps.push(Step {
            read,
            write,
            movement,
        });
        if halt.is_some() {
            break (halt, None);
        }
        if steps.len() > 40 {
            return None;
        }
    };
    let trajectory = Trajectory::new(input, steps, halt, stuck).unwrap();
    Some(Example::new(input.clone(), Observation::Steps(trajectory)))
}

fn runs(machine: &Turing, inputs: &[Word]) -> Vec<Example> {
    inputs
        .iter()
        .filter_map(|input| simulated(machine, input))
        .collect()
}

type Learner = fn(&Budget, &[Example]) -> Result<Learned, Failure>;

#[test]
fn every_learner_reproduces_how_runs_end() {
    let (budget, inputs) = (Budget::default(), words_up_to(&"ab".into(), 3));
    let learners: [Learner; 5] = [
        learn::rpni,
        learn::edsm,
        learn::msm,
        learn::minimal,
        learn::auto,
    ];
    let mut n_stuck = 0;
    for seed in 0..60 {
        let sample = runs(&random_decider(&mut Rng::new(seed), "ab_", 4), &inputs);
        n_stuck += sample
            .iter()
            .filter_map(|run| run.trajectory()?.stuck())
            .count();
        for learner in learners.iter().filter(|_| !sample.is_empty()) {
            let Machine::Turing(learned) = learner(&budget, &sample).unwrap().machine else {
                panic!("seed {seed}: not a Turing machine");
            };
            for example in &sample {
                let run = simulated(&learned, example.input.as_word().unwrap());
                assert_eq!(run.as_ref(), Some(example), "seed {seed}");
            }
        }
    }
    assert!(n_stuck > 100);
}

#[test]
fn a_machine_fits_just_the_runs_that_it_makes() {
    let (budget, inputs) = (Budget::default(), words_up_to(&"ab".into(), 3));
    let mut n_by_verdict = [0, 0];
    for seed in 0..300 {
        let rng = &mut Rng::new(seed);
        let target = random_decider(rng, "ab_", 3);
        let mut mutant = target.clone();
        let (state, column) = (rng.below(target.table.n_states()) as State, rng.below(3));
        let halt = *rng.pick(&[None, Some("accept"), Some("q0")]).unwrap();
        let halt = halt.map(Symbol::new);
        let cell = target.table.cell(state, column).filter(|_| rng.coin());
        mutant.table.set(
            state,
            column,
            cell.map(|(to, action)| (to, Action { halt, ..action })),
        );
        for (one, other) in [(&target, &mutant), (&mutant, &target)] {
            for example in runs(one, &inputs) {
                let input = example.input.as_word().unwrap();
                let seen = Trajectory::observed(&budget, one, input, 50).unwrap();
                assert_eq!(seen.as_ref(), example.trajectory(), "seed {seed}");
                let fits = misfit(&budget, &other.clone().into(), &example)
                    .unwrap()
                    .is_none();
                assert_eq!(
                    fits,
                    simulated(other, input).as_ref() == Some(&example),
                    "seed {seed}"
                );
                n_by_verdict[usize::from(fits)] += 1;
            }
        }
    }
    assert!(n_by_verdict.iter().all(|&count| count > 1000));
}

/// Whether any partial machine with so many states satisfies `fits`.
fn any_machine<S: Label, O: Label>(
    n_states: usize,
    symbols: &Alphabet,
    (labels, outputs): (&[S], &[O]),
    fits: impl Fn(&Automaton<S, O>) -> bool,
) -> bool {
    let mut machine = Automaton::new(symbols.clone(), labels[0]);
    for _ in 1..n_states {
        machine.add_state(&Budget::default(), labels[0]).unwrap();
    }
    let targets = machine
        .states()
        .flat_map(|to| outputs.iter().map(move |&output| Some((to, output))));
    let cells: Vec<_> = targets.chain([None]).collect();
    let n_machines = (labels.len() * cells.len().pow(symbols.len() as u32)).pow(n_states as u32);
    (0..n_machines).any(|mut number| {
        let mut digit = |base: usize| (number % base, number /= base).0;
        for state in machine.states() {
            machine.set_label(state, labels[digit(labels.len())]);
            for column in 0..symbols.len() {
                machine.set(state, column, cells[digit(cells.len())]);
            }
        }
        fits(&machine)
    })
}

/// Holds both learners that claim it against `exists`, which tries all machines of up to `most` states.
fn minimal_states(sample: &[Example], most: usize, exists: impl Fn(usize) -> bool) -> usize {
    let fewest = (1..=most)
        .find(|&n_states| exists(n_states))
        .unwrap_or(most + 1);
    for learner in [learn::minimal, learn::auto] {
        let learned = learner(&Budget::default(), sample).unwrap();
        assert!(learned.proved_minimal, "{sample:?}");
        assert_eq!(
            learned.machine.n_states().min(most + 1),
            fewest,
            "{sample:?}"
        );
    }
    fewest
}

fn random_words(rng: &mut Rng, symbols: &Alphabet, count: usize) -> Vec<Word> {
    let word = |_| {
        let length = rng.below(6);
        rng.word(symbols, length)
    };
    (0..count).map(word).collect()
}

#[test]
fn no_partial_dfa_is_smaller_than_one_proved_minimal() {
    let mut sizes = BTreeMap::new();
    for seed in 0..120 {
        let (symbols, most) = if seed % 3 == 0 { ("abc", 2) } else { ("ab", 3) };
        let (rng, symbols) = (&mut Rng::new(seed), Alphabet::from(symbols));
        let target = partial(rng, &symbols, 5, &[false, true], &[()]);
        let words = random_words(rng, &symbols, 16);
        if words.iter().all(|word| target.accepts(word)) {
            continue;
        }
        let labelled =
            |word: &Word| Example::new(word.clone(), Observation::Label(target.accepts(word)));
        let sample: Vec<Example> = words.iter().map(labelled).collect();
        let fewest = minimal_states(&sample, most, |n_states| {
            any_machine(n_states, &symbols, (&[false, true], &[()]), |dfa| {
                words
                    .iter()
                    .all(|word| dfa.accepts(word) == target.accepts(word))
            })
        });
        *sizes.entry(fewest).or_insert(0) += 1;
    }
    assert!((1..=3).all(|size| sizes[&size] > 5), "{sizes:?}");
}

#[test]
fn no_partial_mealy_machine_is_smaller_than_one_proved_minimal() {
    let (symbols, outputs) = (Alphabet::from("ab"), Alphabet::from("xy"));
    let mut n_large = 0;
    for seed in 0..80 {
        let rng = &mut Rng::new(seed);
        let target = partial(rng, &symbols, 5, &[()], &outputs);
        let traced = |word: Word| {
            Some(Example::new(
                word.clone(),
                Observation::Output(target.translate(&word)?, None),
            ))
        };
        let words = random_words(rng, &symbols, 12)
            .into_iter()
            .chain([Word::default()]);
        let sample: Vec<Example> = words.filter_map(traced).collect();
        let fewest = minimal_states(&sample, 2, |n_states| {
            any_machine(n_states, &symbols, (&[()], &outputs), |mealy| {
                sample
                    .iter()
                    .all(|trace| mealy.translate(trace.input.as_word().unwrap()) == trace.output())
            })
        });
        n_large += usize::from(fewest > 1);
    }
    assert!(n_large > 20);
}

#[test]
fn no_turing_machine_is_smaller_than_one_proved_minimal() {
    let (symbols, inputs) = (Alphabet::from("a_"), words_up_to(&"a_".into(), 3));
    let mut n_large = 0;
    for seed in 0..40 {
        let target = random_decider(&mut Rng::new(seed), "a_", 3);
        let sample = runs(&target, &inputs);
        // A rule that the target lacks is of no use, since the sample shows it nowhere.
        let mut actions: Vec<Action> = target.table.transitions().map(|rule| rule.output).collect();
        actions.sort_unstable();
        actions.dedup();
        if sample.is_empty() {
            continue;
        }
        let fewest = minimal_states(&sample, 2, |n_states| {
            any_machine(n_states, &symbols, (&[()], &actions), |table| {
                let machine = Turing::from(table.clone());
                sample.iter().all(|run| {
                    simulated(&machine, run.input.as_word().unwrap()).as_ref() == Some(run)
                })
            })
        });
        n_large += usize::from(fewest > 1);
    }
    assert!(n_large > 8);
}

fn with_faults(names: &[&str]) -> Folder {
    names.iter().fold(Folder::new(), |folder, name| {
        folder.with(
            name,
            std::fs::read(repository(&format!("tests/faults/{name}"))).unwrap(),
        )
    })
}

/// Runs a script that knows three machines and their short inputs.
fn on_deciders(script: &str) -> String {
    with_faults(&["decider.yaml", "two_halts.yaml", "gap_on_tape.yaml"]).passes(&format!(
        r#"let (Stuck, Two, Gap) = (load("decider.yaml"), load("two_halts.yaml"), load("gap_on_tape.yaml"))
        let Short = regex("a{{0,15}}")
        {script}"#
    ))
}

#[track_caller]
fn assert_says(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "{part}\n{text}");
    }
}

#[test]
fn deciders_are_learned_and_compared_by_how_they_end() {
    on_deciders(
        r#"for M in [Stuck, Two, Gap] {
          let seen = trajectories(M, inputs: regex(".{0,15}", over: alphabet_of(M)))
          check len(seen) == 16
          for L in [rpni, edsm, msm, minimal, search, auto, enumeration] {
            let H = guess(L, seen)
            check states(H) == 2 and agree(H, M, up_to: 30) and accuracy(H, seen) == 1
          }
        }
        let Always = turing { start s; halt accept; s: a / R -> s; s: _ / R -> accept }
        for M in [Stuck, Two] {
          check accuracy(Always, trajectories(M, inputs: Short)) == 0.5
          check witness(agree(Always, M, up_to: 3)) == "a" and witness(Always == M) == "a"
        }
        check not agree(Two, rename(Two, halts: fn(s) = "halt"), up_to: 3)
        check not agree(Stuck, rename(Stuck, halts: fn(s) = "reject"), up_to: 3)
        check agree(Stuck, rename(Stuck, halts: fn(s) = "halt"), up_to: 3)
        check from_transducer(transducer(Two)) == Two
        check not agree(Gap, turing { start s; s: 1 / R -> s; s: _ / R -> t; t: _ / 0 R -> halt }, on: ["1"])
        check not fits(fn(w) = w, trajectories(Stuck, inputs: Short))
        let run = trajectories(Stuck, inputs: ["a"])[0]
        check run.stuck == "_" and run.halt == none and run.output == none
        check trajectories(Two, inputs: ["a"])[0].halt == "reject"
        check trajectories(Gap, inputs: ["1"])[0].tape == "1_1"
        check verdict(fits(Two, [])) == "unknown" and verdict(agree(Two, Two, on: [])) == "unknown"
        check verdict(agree(regex("a"), regex("b"), on: regex("aa"), up_to: 1)) == "unknown""#,
    );
}

#[test]
fn the_end_of_a_run_survives_saving() {
    let folder = with_faults(&["two_halts.yaml"]);
    let runs = r#"trajectories(rename(load("two_halts.yaml"), halts: fn(s) = if s == "accept" then "q1" else "no, R"), inputs: regex("[ab]{0,3}"))"#;
    folder.passes(&format!(
        r#"let seen = {runs}
        save seen to "runs.jsonl"
        save seen to "runs.ilp"
        save guess(auto, seen) to "learned.ilp"
        check load("runs.jsonl") == seen"#
    ));
    folder.passes(&format!("{}check Saved == {runs}", folder.read("runs.ilp")));
    folder.passes(&format!(
        "{}check fits(Saved, {runs})",
        folder.read("learned.ilp")
    ));
}

#[test]
fn a_run_that_names_no_halting_state_may_end_in_any() {
    let bare = r#"example("", steps: [("_", "_", "R")])"#;
    on_deciders(&format!(
        r#"check fits(Two, [{bare}]) and fits(Stuck, [{bare}])
        check transitions(guess(auto, [{bare}])) == [("q0", "_", "_", "R", "halt")]
        check states(guess(minimal, [{bare}] + take(trajectories(Stuck, inputs: Short), 4))) == 2"#
    ));
}

#[test]
fn whatever_skips_inputs_says_how_many_and_why() {
    let said = on_deciders(
        r#"print len(io(Stuck, inputs: Short)), len(timed(Gap, inputs: regex("1{0,3}"))), len(io(Two, inputs: Short))
        print len(io(mealy { start s; s: a / x -> s }, inputs: ["a", "b", "ab"]))
        print len(io(fn(w) = if w == "a" then none else w, inputs: Short))
        print len(io(turing { start s; alphabet a; s: a / b R -> halt }, inputs: ["a"]))
        print take(trajectories(turing { start s; s: a / S -> s; s: b / S -> halt }, inputs: ["a", "b"]), 1)
        print accuracy(regex("a"), [+"a", unlabelled("b")])
        learn H from trajectories(Stuck, inputs: Short) for 200
        check agree(H, Stuck, on: Short)"#,
    );
    assert_says(
        &said,
        &[
            r#"left out 8 inputs, "a" first, on which the machine is stuck"#,
            r#"left out 3 inputs, "1" first, on which the machine leaves a gap"#,
            r#"pairs do not show whether the machine halts in "accept" or "reject""#,
            r#"left out 2 inputs, "b" first, on which a transition is missing"#,
            r#"left out 1 input, "a" first, on which the function gives none"#,
            "on which the machine leaves a symbol outside its alphabet",
            "on which the run had not ended yet",
            "left out 1 example without a label",
            "the examples repeat: the presentation ends after 16 examples",
            "on 8 of them, both are stuck",
        ],
    );
}

#[test]
fn default_inputs_are_over_the_problem_alphabet() {
    let said = Folder::new().passes(
        r#"machine Counts = turing {
          start pick; halt accept
          pick: a / X R -> seek; pick: Y / R -> rest
          seek: a, Y / R -> seek; seek: b / Y L -> back
          back: a, Y / L -> back; back: X / R -> pick
          rest: Y / R -> rest; rest: _ / S -> accept
        }
        check alphabet_of(Counts) == "ab"
        check agree(guess(auto, trajectories(Counts, inputs: regex("[ab]{0,6}"))), Counts, up_to: 8)
        check witness(agree(guess(auto, trajectories(Counts, inputs: regex("a{0,6}"))), Counts, up_to: 8)) == "ab""#,
    );
    assert_says(&said, &["on 511 inputs", r#"working symbols: "X" and "Y""#]);
}

#[test]
fn equality_says_when_it_lends_an_alphabet() {
    let said = Folder::new().passes(
        "let Strict = turing { start s; alphabet a; s: a / b S -> halt }
        check Strict == turing { start s; s: a / b S -> halt }",
    );
    assert_says(&said, &["only one states an `alphabet`"]);
}

#[test]
fn a_run_that_never_ends_hides_no_later_difference() {
    Folder::new().passes(
        r#"let One = turing { start s; s: _ / S -> s; s: a / x S -> halt }
        check witness(agree(One, turing { start s; s: a / y S -> halt }, on: ["", "a"])) == "a""#,
    );
}

#[test]
fn files_mean_what_they_mean_to_their_tools() {
    let names = [
        "comma.yaml",
        "merge.yaml",
        "overlap.yaml",
        "dup.morphett",
        "spaces.bb",
    ];
    let head = "blank: ' '\nstart state: s\n";
    let said = with_faults(&names)
        .with("digit.yaml", format!("{head}table:\n  s:\n    [0, 1]: R\n    1: {{L: t}}\n  t:\n"))
        .with("synonym.yaml", format!("{head}accept: [t]\nsynonyms: {{R: L}}\ntable:\n  s: {{a: R}}\n"))
        .with("idle.morphett", "0 a a r halt\nhalt _ x r 0\n")
        .passes(
            r#"check load("comma.yaml")("a,b") == "a,b"
            check len(transitions(load("merge.yaml"))) == 5 and ("t", "_", "_", "L", "t") in transitions(load("merge.yaml"))
            check ("s", "c", "c", "L", "done") in transitions(load("overlap.yaml"))
            check ("s", "1", "1", "R", "s") in transitions(load("digit.yaml"))
            check transitions(load("synonym.yaml")) == [("s", "a", "a", "R", "s")]
            check load("dup.morphett")("a") == "y" and load("idle.morphett")("a") == "a"
            check states(load("spaces.bb")) == 2 and steps(load("spaces.bb"), "") == 6"#,
        );
    assert_says(
        &said,
        &[
            "that on line 6 counts",
            "that on line 2 counts",
            "passed over `accept`",
            "passed over 1 rule from line 2",
        ],
    );
}

#[test]
fn files_that_cannot_be_read_name_the_cause() {
    let machine = "blank: ' '\nstart state: s\ntable:\n  s: {a: R}\n";
    let folder = with_faults(&["cmt.yaml", "flow.yaml", "tab.yaml", "ruler_first.txt"])
        .with("copied.yaml", machine.replace("state: ", "state:\u{a0}"))
        .with("twice.yaml", format!("{machine}blank: '0'\n"))
        .with("second.yaml", format!("{machine}---\n{machine}"))
        .with("rule.yaml", machine.replace("a: R", "a: R, a: L"))
        .with("rows.bb", "1RB 1LB 1LA 1RC 1RA 1RA 1RD 1RA 1RA 1RA 2RA\n");
    for (name, parts) in [
        ("cmt.yaml", ["line 7", "put a space before the `#`"]),
        ("flow.yaml", ["line 5", "indent the lines"]),
        ("tab.yaml", ["line 5", "spaces in place of tabs"]),
        ("ruler_first.txt", ["line 1", "the symbol read"]),
        ("copied.yaml", ["line 2", "no-break space"]),
        ("twice.yaml", ["line 5", "`blank` stands on line 1"]),
        ("second.yaml", ["line 6", "a second document"]),
        ("rule.yaml", ["line 4", "deterministic"]),
        ("rows.bb", ["line 1", "put `_` between the rows"]),
    ] {
        let (status, said) = folder.run(&format!("print load(\"{name}\")"));
        assert_ne!(status, Status::Success, "{said}");
        assert_says(&said, &parts);
    }
}
