//! DOT as Graphviz and AALpy read it.

use std::collections::BTreeSet;
use std::process::Command;

use ilp::automata::Machine;
use ilp::base::{Budget, Rng};
use ilp::formats::{Content, Options, Reader};

use crate::common::Folder;
use crate::output_of;

fn nodes(rng: &mut Rng, depth: usize) -> String {
    match rng.below(if depth < 3 { 8 } else { 5 }) {
        0 => format!("\"n\" + \"{}\"", rng.below(6)),
        1 => format!("n{}:port, <n{}>", rng.below(6), rng.below(6)),
        2..5 => format!("n{}", rng.below(6)),
        5 => format!("{{ {} }}", statements(rng, depth + 1)),
        _ => format!(
            "subgraph s{} {{ {} }}",
            rng.below(2),
            statements(rng, depth + 1)
        ),
    }
}

fn statements(rng: &mut Rng, depth: usize) -> String {
    let statement = |rng: &mut Rng| {
        let shape = ["circle", "doublecircle"][rng.below(2)];
        // With the head in each label, the graph is a DFA.
        let label = format!("\"\\Hx{}\"", rng.below(3));
        match rng.below(7) {
            0 => format!("node [shape={shape}]"),
            1 => format!("edge [label={label}]"),
            2 => format!("{} [shape={shape}]", nodes(rng, depth)),
            3 => format!("n{} -> {}", rng.below(6), nodes(rng, depth)),
            4 => format!(
                "{} -> n{} -> n0 [label={label}]",
                nodes(rng, depth),
                rng.below(6)
            ),
            _ => format!("n{} -> n{} [label={label}]", rng.below(6), rng.below(6)),
        }
    };
    Vec::from_iter((0..rng.below(5) + 1).map(|_| statement(rng))).join("; ")
}

/// The accepting nodes and the edges.
const LISTING: &str = r#"
BEG_G { print("graph") }
N [shape == "doublecircle"] { print(name) }
E [tail.name != "__start0"] { print(tail.name, " ", label, " ", head.name) }"#;

#[test]
fn random_graphs_are_those_that_gvpr_sees() {
    let mut rng = Rng::new(1);
    let graphs = Vec::from_fn(300, |_| {
        let head = ["digraph", "strict digraph"][rng.below(2)];
        let body = statements(&mut rng, 0);
        format!("{head} {{ node [shape=circle] edge [label=\"\\H\"] __start0 -> n0; {body} }}\n")
    });
    let folder = Folder::new().with("all.dot", graphs.concat());
    let listings = output_of(
        Command::new("gvpr")
            .arg(LISTING)
            .arg(folder.path("all.dot")),
    );
    let listings: Vec<&str> = listings.split("graph\n").skip(1).collect();
    assert_eq!(listings.len(), graphs.len());
    for (text, listing) in graphs.iter().zip(listings) {
        let mut reader = Reader {
            budget: &Budget::default(),
            text,
            options: &Options::default(),
            notes: Vec::new(),
        };
        let Ok(Content::Machine(machine @ Machine::Dfa(_))) = reader.read("m.dot".as_ref()) else {
            panic!("{text}");
        };
        let accepting = machine
            .states()
            .filter(|&state| machine.is_accepting(state));
        let rules = machine
            .rules()
            .map(|rule| machine.rule_texts(rule).join(" "));
        let ours: BTreeSet<String> = accepting
            .map(|state| machine.name(state))
            .chain(rules)
            .collect();
        let shown = |line: &str| line.replace("\\H", line.rsplit(' ').next().unwrap());
        assert_eq!(ours, listing.lines().map(shown).collect(), "{text}");
    }
}

/// For each file, the input and output of its one transition, or null.
const AALPY_TRANSITIONS: &str = "
import contextlib, io, json, sys
from aalpy.utils import load_automaton_from_file
for path in sys.argv[1:]:
    try:
        with contextlib.redirect_stdout(io.StringIO()):
            [pair] = load_automaton_from_file(path, 'mealy').initial_state.output_fun.items()
        print(json.dumps([str(part) for part in pair]))
    except Exception:
        print('null')
";

#[test]
fn saving_gives_a_note_exactly_where_aalpy_misreads() {
    let symbols = [
        "GET /a", "a b", " a", "\"", "\\", "a\nb", "007", "7", "a,b", "a->b", "ε", "&lt;", "{",
    ];
    let pairs = symbols
        .iter()
        .flat_map(|&symbol| [[symbol, "}"], ["x", symbol]]);
    let (folder, mut python) = (Folder::new(), Command::new("python3"));
    python.args(["-c", AALPY_TRANSITIONS]);
    let save = |(number, pair @ [input, output]): (usize, [&'static str; 2])| {
        python.arg(folder.path(&format!("{number}.dot")));
        let script =
            format!("save mealy {{ start s; s: {input:?} / {output:?} -> s }} to \"{number}.dot\"");
        (pair, folder.passes(&script).contains("AALpy"))
    };
    let saved: Vec<_> = pairs.enumerate().map(save).collect();
    let read = output_of(&mut python);
    assert_eq!(read.lines().count(), saved.len());
    for ((pair, is_noted), line) in saved.into_iter().zip(read.lines()) {
        let is_right =
            serde_json::from_str::<serde_json::Value>(line).unwrap() == serde_json::json!(pair);
        assert_ne!(is_noted, is_right, "{pair:?}: {line}");
    }
}
