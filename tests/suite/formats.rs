//! `save` and then `load` is the identity, whatever the symbols.

use std::path::Path;
use std::sync::Arc;

use ilp::automata::{Action, Machine, Move, Turing};
use ilp::base::{Alphabet, Budget, Element, Rng, Symbol};
use ilp::formats::{self, Content, Options, Reader};
use ilp::sample::{Example, Observation};

use crate::common::Folder;
use crate::support::partial;

const HOSTILE: [&str; 26] = [
    "a", "b", "<Esc>", "\"", "\\", "a/b", "a,b", "node", " ", "ε", "\n", "\\n", "&amp;", "#", "*",
    "_", " x ", "->", "{", "halt", "start", "a\\", "=1+1", "\r", "0.5", "a | b",
];

fn symbols(rng: &mut Rng) -> Alphabet {
    let pool = if rng.below(4) == 0 {
        &HOSTILE[..2]
    } else {
        &HOSTILE
    };
    (0..3)
        .map(|_| Symbol::new(rng.pick(pool).unwrap()))
        .collect()
}

fn machine(rng: &mut Rng) -> Machine {
    let (inputs, outputs) = (symbols(rng), symbols(rng));
    let actions: Vec<Action> = outputs
        .iter()
        .zip(Move::ALL)
        .map(|(&write, movement)| Action::new(write, movement, rng.coin()))
        .collect();
    let machine: Machine = match rng.below(3) {
        0 => partial(rng, &inputs, 4, &[false, true], &[()]).into(),
        1 => partial(rng, &inputs, 4, &[()], &outputs).into(),
        _ => Turing {
            problem_alphabet: rng.coin().then_some(outputs),
            ..partial(rng, &inputs, 4, &[()], &actions).into()
        }
        .into(),
    };
    let mut names: Vec<String> = HOSTILE
        .iter()
        .filter(|&&name| name != "halt")
        .map(|&name| name.into())
        .collect();
    rng.shuffle(&mut names);
    machine.with_names(names[..machine.n_states()].to_vec())
}

fn examples(rng: &mut Rng) -> Vec<Example> {
    let (inputs, outputs, kind) = (symbols(rng), symbols(rng), rng.below(5));
    let example = |length: usize| {
        let observation = match kind {
            0 => Observation::Member,
            1 => [
                Observation::Label(true),
                Observation::Label(false),
                Observation::Unlabelled,
            ][rng.below(3)]
            .clone(),
            2 => Observation::Output(rng.word(&outputs, length), None),
            3 => Observation::Output(rng.word(&outputs, 2), Some(7)),
            _ => {
                return Example::new(
                    Element::Nat(dashu_int::UBig::from(1000u32).pow(4 * length)),
                    Observation::Member,
                );
            }
        };
        Example::new(rng.word(&inputs, length), observation)
    };
    [1, 0, 3, 2].map(example).into()
}

fn written(content: &Content, path: &Path) -> Result<String, ilp::base::Failure> {
    formats::Writer::new(&Budget::default()).write(content, path)
}

fn read_back(content: &Content, name: &str) -> Option<Content> {
    let text = written(content, Path::new(name)).ok()?;
    let mut reader = Reader {
        budget: &Budget::default(),
        text: &text,
        options: &Options::default(),
        notes: Vec::new(),
    };
    Some(
        reader
            .read(Path::new(name))
            .unwrap_or_else(|error| panic!("{error:?}\n{text}")),
    )
}

/// A cell of JFLAP's tape holds one letter.
fn has_a_long_tape_symbol(content: &Content) -> bool {
    let Content::Machine(Machine::Turing(turing)) = content else {
        return false;
    };
    turing
        .table
        .transitions()
        .flat_map(|rule| [rule.symbol, rule.output.write])
        .any(|symbol| symbol.as_char().is_none())
}

#[test]
fn machines_read_back() {
    for seed in 0..300 {
        let saved = Content::Machine(machine(&mut Rng::new(seed)));
        let script = |content: &Content| written(content, Path::new("m.ilp")).unwrap();
        assert_eq!(
            script(&read_back(&saved, "m.dot").unwrap()),
            script(&saved),
            "seed {seed}"
        );
        match read_back(&saved, "m.jff") {
            Some(loaded) => assert_eq!(script(&loaded), script(&saved), "seed {seed}"),
            None => assert!(has_a_long_tape_symbol(&saved), "seed {seed}"),
        }
        let folder = Folder::new().with("m.ilp", script(&saved));
        folder.passes("save load(\"m.ilp\") to \"again.ilp\"");
        let lines = |text: String| {
            text.lines()
                .map(|line| {
                    let mut parts: Vec<_> = line.split([' ', ',']).map(String::from).collect();
                    parts.sort();
                    parts
                })
                .collect::<std::collections::BTreeSet<_>>()
        };
        assert_eq!(
            lines(folder.read("again.ilp")),
            lines(script(&saved)),
            "seed {seed}"
        );
    }
}

#[test]
fn examples_read_back_or_are_refused() {
    let mut n_held = std::collections::BTreeMap::new();
    for seed in 0..400 {
        let saved = Arc::new(examples(&mut Rng::new(seed)));
        let content = Content::Examples(saved.clone());
        for name in ["e.jsonl", "e.dat", "e.adl", "e.csv", "e.txt"] {
            let Some(Content::Examples(loaded)) = read_back(&content, name) else {
                continue;
            };
            let said = |examples: &[Example]| {
                examples
                    .iter()
                    .map(|example| {
                        (
                            example.input.clone(),
                            example.label(),
                            example.output(),
                            example.time(),
                        )
                    })
                    .collect::<Vec<_>>()
            };
            assert_eq!(said(&loaded), said(&saved), "{name}, seed {seed}");
            *n_held.entry(name).or_insert(0) += 1;
        }
        let folder = Folder::new().with("e.ilp", written(&content, Path::new("e.ilp")).unwrap());
        folder.passes("save load(\"e.ilp\") to \"e.jsonl\"");
        assert_eq!(
            folder.read("e.jsonl"),
            written(&content, Path::new("e.jsonl")).unwrap()
        );
    }
    assert!(
        n_held["e.jsonl"] == 400 && n_held.len() == 5 && n_held.values().all(|&count| count > 20),
        "{n_held:?}"
    );
}
