//! JFLAP's files: finite automata, Mealy and Moore machines, and Turing machines with one tape.

mod finite;
mod structure;
mod turing;
mod write;

use super::{Content, Format, ReadError, Reader};
use crate::base::Limit;
use structure::Structure;

pub(super) const FORMAT: Format = Format {
    name: "jflap",
    extensions: &["jff"],
    recognises: |text| text.trim_start().starts_with('<') && text.contains("<structure"),
    read,
    write: Some(write::write),
};

fn read(reader: &mut Reader) -> Result<Content, ReadError> {
    // The XML parser recurses.
    let mut depth = 0usize;
    for tag in reader
        .text
        .split('<')
        .skip(1)
        .filter_map(|rest| rest.split('>').next())
    {
        match tag {
            _ if tag.starts_with('/') => depth = depth.saturating_sub(1),
            _ if tag.starts_with(['!', '?']) || tag.ends_with('/') => {}
            _ => depth += 1,
        }
        reader.budget.allow(Limit::Nesting, depth)?;
    }
    let text = reader.text.trim_start();
    let lines_above = super::lines::number_at(reader.text, reader.text.len() - text.len()) - 1;
    let document = roxmltree::Document::parse(text).map_err(|error| {
        let is_cut = matches!(
            error,
            roxmltree::Error::UnclosedRootNode | roxmltree::Error::UnexpectedEndOfStream
        );
        let line = if is_cut {
            text.lines().count().max(1)
        } else {
            error.pos().row as usize
        };
        ReadError::at(lines_above + line, format!("this is not XML: {error}"))
    })?;
    let structure = Structure::new(&document, lines_above)?;
    match structure.kind {
        "fa" => finite::acceptor(reader, &structure),
        "turing" | "turingbb" => turing::read(reader, &structure),
        _ => finite::transducer(reader, &structure),
    }
}
