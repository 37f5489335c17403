//! A machine as DOT, one edge for each transition, as AALpy and LearnLib exchange it.

use petgraph::dot::{Config, Dot};
use petgraph::graph::{DiGraph, EdgeReference, NodeIndex};

use super::{ALPHABET, EXACT, KIND};
use crate::automata::{Machine, Rule, Target};
use crate::base::{Alphabet, Symbol};
use crate::draw::dot_escaped as escaped;

/// An attribute that holds `texts` as JSON, which no reader trims or splits.
fn exact(key: &str, texts: &[String]) -> String {
    format!(
        "{key}=\"{}\"",
        serde_json::Value::from(texts)
            .to_string()
            .replace('\\', "\\\\")
            .replace('"', "\\\"")
    )
}

/// The label, and the exact `parts` too unless the label alone would give them back.
fn labelled(label: &str, parts: &[String], is_split: bool) -> String {
    let is_plain = |part: &String| {
        !part.is_empty()
            && part.trim() == part
            && escaped(part) == *part
            && !(is_split && part.contains(['/', ',']))
    };
    let attribute = format!("label=\"{}\"", escaped(label));
    if parts.iter().all(is_plain) {
        attribute
    } else {
        format!("{attribute} {}", exact(EXACT, parts))
    }
}

fn edge_attributes(machine: &Machine, rule: Rule) -> String {
    let texts = machine.rule_texts(rule);
    let parts = &texts[1..texts.len() - 1];
    labelled(&rule.to_string(), parts, parts.len() > 1)
}

pub fn write(machine: &Machine) -> String {
    let mut graph = DiGraph::<String, String>::new();
    let mut add_node = |name: String, is_final: bool| {
        let shape = if is_final { "doublecircle" } else { "circle" };
        graph.add_node(format!(
            "{} shape=\"{shape}\"",
            labelled(&name, std::slice::from_ref(&name), false)
        ))
    };
    machine
        .states()
        .for_each(|state| _ = add_node(machine.name(state), machine.is_accepting(state)));
    let read: Alphabet = machine.rules().map(|rule| rule.read).collect();
    let (halting, alphabet) = match machine {
        Machine::Turing(turing) => (turing.halting_states(), turing.problem_alphabet.as_ref()),
        _ => (
            Alphabet::default(),
            Some(machine.alphabet()).filter(|&alphabet| *alphabet != read),
        ),
    };
    halting
        .iter()
        .for_each(|name| _ = add_node(name.to_string(), true));
    for rule in machine.rules() {
        let to = match rule.to {
            Target::State(state) => state as usize,
            Target::Halt(name) => machine.n_states() + halting.column(name).unwrap_or_default(),
        };
        graph.add_edge(
            NodeIndex::new(rule.from as usize),
            NodeIndex::new(to),
            edge_attributes(machine, rule),
        );
    }
    // AALpy cannot read petgraph's own `label = "a"`, so labels go through the attribute getters.
    let config = [
        Config::GraphContentOnly,
        Config::NodeNoLabel,
        Config::EdgeNoLabel,
    ];
    let edge = |_, edge: EdgeReference<String>| edge.weight().clone();
    let node = |_, (_, attributes): (NodeIndex, &String)| attributes.clone();
    let body = Dot::with_attr_getters(&graph, &config, &edge, &node);
    let texts = |alphabet: &Alphabet| alphabet.iter().map(Symbol::to_string).collect::<Vec<_>>();
    let alphabet = alphabet
        .map(|alphabet| format!("    {}\n", exact(ALPHABET, &texts(alphabet))))
        .unwrap_or_default();
    let kind = machine.kind().keyword();
    format!(
        "digraph machine {{\n    rankdir=LR\n    {KIND}={kind}\n{alphabet}{body}    __start0 [label=\"\" shape=\"none\"]\n    __start0 -> 0\n}}\n"
    )
}
