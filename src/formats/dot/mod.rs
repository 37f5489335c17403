//! Graphviz DOT, as automata tools exchange it.

mod graph;
mod labels;
mod read;
mod write;

use super::Format;

pub(super) const FORMAT: Format = Format {
    name: "dot",
    extensions: &["dot", "gv"],
    recognises: |text| {
        super::lines::filled(text)
            .take(20)
            .any(|(_, line)| line.starts_with("digraph") && text.contains('{'))
    },
    read: read::read,
    write: Some(|_, content| Ok(write::write(content.machine()?))),
};

/// Attributes that ilp adds so that any machine reads back exactly. Graphviz passes them over.
const KIND: &str = "ilp_kind";
const ALPHABET: &str = "ilp_alphabet";
const EXACT: &str = "ilp_exact";
