//! STAMINA's files: a sample has a sign and then symbols on each line; an automaton has a header,
//! its states and its edges.

use super::acceptor::Acceptor;
use super::{Content, Format, ReadError, Reader, Writer, lines};
use crate::base::{Failure, Symbol, SymbolCache, Word};
use crate::sample::{Example, Observation};

pub(super) const FORMAT: Format = Format {
    name: "stamina",
    extensions: &["adl"],
    recognises: |text| {
        is_automaton(text)
            || statements(text).next().is_some()
                && statements(text)
                    .take(20)
                    .all(|(_, line)| sign(line).is_some())
    },
    read,
    write: Some(write),
};

/// Later in a line, `#` is a symbol.
fn statements(text: &str) -> impl Iterator<Item = (usize, &str)> {
    lines::filled(text).filter(|(_, line)| !line.starts_with('#'))
}

fn sign(line: &str) -> Option<Observation> {
    match line.split_whitespace().next()? {
        "+" => Some(Observation::Label(true)),
        "-" => Some(Observation::Label(false)),
        "?" => Some(Observation::Unlabelled),
        _ => None,
    }
}

/// The first fields of an automaton's line. A comment may follow them.
fn fields<const N: usize>(line: &str) -> Option<[&str; N]> {
    let mut fields = line.split_whitespace();
    let first = fields
        .by_ref()
        .take(N)
        .collect::<Vec<_>>()
        .try_into()
        .ok()?;
    fields
        .next()
        .is_none_or(|next| next.starts_with('#'))
        .then_some(first)
}

fn header(line: &str) -> Option<(usize, usize)> {
    let [n_states, n_edges] = fields(line)?;
    n_states.parse().ok().zip(n_edges.parse().ok())
}

/// Its name, and whether it starts, accepts and is an error state.
fn state(line: &str) -> Option<(&str, [bool; 3])> {
    let without_error =
        fields(line).map(|[name, starts, accepts]| [name, starts, accepts, "false"]);
    let [name, starts, accepts, is_error] = without_error.or_else(|| fields(line))?;
    Some((
        name,
        [
            starts.parse().ok()?,
            accepts.parse().ok()?,
            is_error.parse().ok()?,
        ],
    ))
}

fn is_automaton(text: &str) -> bool {
    let mut lines = statements(text).map(|(_, line)| line);
    lines.next().and_then(header).is_some() && lines.next().and_then(state).is_some()
}

fn read(reader: &mut Reader) -> Result<Content, ReadError> {
    if is_automaton(reader.text) {
        return read_automaton(reader);
    }
    let (mut examples, mut cache) = (Vec::new(), SymbolCache::default());
    for (number, line) in statements(reader.text) {
        reader.poll(examples.len())?;
        let observation = sign(line)
            .ok_or_else(|| ReadError::at(number, "expected +, - or ?, and then a blank"))?;
        let word: Word = line
            .split_whitespace()
            .skip(1)
            .map(|symbol| cache.get(symbol))
            .collect();
        examples.push(Example::new(word, observation).on_line(number));
    }
    Ok(examples.into())
}

fn read_automaton(reader: &mut Reader) -> Result<Content, ReadError> {
    let lines: Vec<_> = statements(reader.text).collect();
    let (n_states, n_edges) = header(lines[0].1).unwrap_or_default();
    if n_states.checked_add(n_edges) != Some(lines.len() - 1) {
        let message = format!(
            "the header promises {n_states} states and {n_edges} edges, but {} lines follow",
            lines.len() - 1
        );
        return Err(ReadError::at(lines[0].0, message));
    }
    let (states, edges) = lines[1..].split_at(n_states);
    let mut acceptor = Acceptor::default();
    let (mut has_start, mut errors) = (false, Vec::new());
    for &(number, line) in states {
        reader.poll(number)?;
        let (name, [starts, accepts, is_error]) = state(line).ok_or_else(|| {
            ReadError::at(
                number,
                "expected a state, whether it starts and whether it accepts, as in `0 true false`",
            )
        })?;
        if acceptor.has_state(name) {
            return Err(ReadError::at(
                number,
                format!("the state {name} is listed twice"),
            ));
        }
        acceptor.state(name, starts, accepts && !is_error);
        has_start |= starts;
        errors.extend(is_error.then_some(name));
    }
    if !has_start {
        return Err("no state is marked as a start".into());
    }
    if !errors.is_empty() {
        let errors = super::named_few(&errors);
        reader.notes.push(format!(
            "an error state was read as a state that rejects: {errors}"
        ));
    }
    for &(number, line) in edges {
        reader.poll(number)?;
        let [from, to, symbol] = fields(line)
            .ok_or_else(|| ReadError::at(number, "expected two states and a symbol"))?;
        if let Some(name) = [from, to]
            .into_iter()
            .find(|name| !acceptor.has_state(name))
        {
            return Err(ReadError::at(number, format!("there is no state {name}")));
        }
        acceptor.connect(from, Some(Symbol::new(symbol)), to);
    }
    Ok(Content::Machine(acceptor.finish(reader)?.into()))
}

fn write(writer: &mut Writer, content: &Content) -> Result<String, Failure> {
    let mut text = String::new();
    for example in content.examples()? {
        writer.poll()?;
        text.push(
            example
                .label()
                .map_or('?', |label| if label { '+' } else { '-' }),
        );
        for symbol in super::word_of(example)?.iter() {
            text.push(' ');
            symbol.with_text(|symbol| text.push_str(symbol));
        }
        text.push('\n');
    }
    writer
        .notes
        .push("FlexFringe does not read STAMINA's format; it reads .dat".into());
    writer.if_faithful(content, text, "x.adl")
}
