//! Abbadingo and FlexFringe traces: a header `WORDS SYMBOLS`, then `LABEL LENGTH SYMBOL…` lines.

use std::fmt::Write;

use rustc_hash::FxHashMap;

use super::classes::{MinusOne, Spelt, classify};
use super::{Advised, Content, Format, ReadError, Reader, Writer, lines};
use crate::base::text::counted;
use crate::base::{Alphabet, Failure, Symbol, SymbolCache, Word};
use crate::sample::{Example, Observation};

pub(super) const FORMAT: Format = Format {
    name: "abbadingo",
    extensions: &["abbadingo", "dat"],
    recognises,
    read,
    write: Some(write),
};

fn fields(line: &str) -> impl Iterator<Item = &str> {
    let blanks = memchr::memchr3_iter(b' ', b'\t', b'\r', line.as_bytes());
    lines::split_at(line, blanks).filter(|field| !field.is_empty())
}

/// A number, perhaps with FlexFringe's attributes after it.
fn number(field: &str) -> Option<usize> {
    field
        .parse()
        .ok()
        .or_else(|| field.split([':', '/']).next()?.parse().ok())
}

fn header(line: &str) -> Option<usize> {
    match fields(line).map(number).collect::<Vec<_>>()[..] {
        [Some(n_words), Some(_)] => Some(n_words),
        _ => None,
    }
}

/// Whether the field at `position` counts the fields after it.
fn has_length_at(line: &str, position: usize) -> bool {
    let mut fields = fields(line).skip(position);
    fields.next().and_then(number) == Some(fields.count())
}

fn recognises(text: &str) -> bool {
    let mut lines = lines::filled(text).map(|(_, line)| line);
    lines.next().and_then(header).is_some()
        && lines
            .next()
            .is_some_and(|line| has_length_at(line, 1) || has_length_at(line, 0))
}

fn read(reader: &mut Reader) -> Result<Content, ReadError> {
    let body = || lines::filled(reader.text).skip(1);
    let (header_line, first) = lines::filled(reader.text)
        .next()
        .ok_or("the file is empty")?;
    let expected = header(first).ok_or_else(|| {
        ReadError::at(
            header_line,
            "expected a header with the number of words and the number of symbols",
        )
    })?;
    // The reading that more of the first lines bear out is taken, so that one bad line is blamed.
    let support = |position| {
        body()
            .take(1000)
            .filter(|(_, line)| has_length_at(line, position))
            .count()
    };
    let has_labels = support(1) >= support(0);
    let symbols = || body().flat_map(|(_, line)| fields(line).skip(1 + usize::from(has_labels)));
    let read_with = |has_outputs| {
        let layout = Layout {
            has_labels,
            has_outputs,
            has_attributes: first.contains(':'),
        };
        let read_line = |buffers: &mut _, number, line| {
            let (example, label) = layout.read_line(buffers, line)?;
            Ok((example.on_line(number), label))
        };
        lines::read_each(reader.budget, body(), read_line)
    };
    // Lines are traces if every symbol has a slash, which need not be checked where reading them so succeeds.
    let has_slash = |symbol: &str| symbol.contains('/');
    let (examples, has_outputs) = match symbols()
        .next()
        .is_some_and(has_slash)
        .then(|| read_with(true))
    {
        Some(traces) if traces.is_ok() || symbols().all(has_slash) => (traces?, true),
        _ => (read_with(false)?, false),
    };
    if examples.len() != expected {
        let hint = if examples.len() < expected {
            "; it may be cut short"
        } else {
            ""
        };
        return Err(ReadError::at(
            header_line,
            format!(
                "the header promises {}, but the file has {}{hint}",
                counted(expected, "word"),
                examples.len()
            ),
        ));
    }
    if first.contains([':', '/']) {
        reader
            .notes
            .push("the attributes that the header declares were not read".into());
    }
    let is_labelled =
        |text: char| move |(_, label): &Spelt| label.is_none_or(|label| label == text.into());
    let is_named = reader.options.positive.is_some();
    if has_outputs {
        if is_named || !examples.iter().all(is_labelled('1')) {
            reader.notes.push("every symbol has a slash, so the lines were read as input/output traces and their labels were left out".into());
        }
        return Ok(examples
            .into_iter()
            .map(|(example, _)| example)
            .collect::<Vec<_>>()
            .into());
    }
    if has_labels && !is_named && examples.len() > 1 && examples.iter().all(is_labelled('0')) {
        let advice = reader.advice("positive", Advised::Text("0"));
        reader.notes.push(format!(
            "every label is 0, so every word is negative; {advice} reads them as positive"
        ));
    }
    Ok(classify(reader, examples, MinusOne::Unlabelled, "the file")?.into())
}

struct Layout {
    has_labels: bool,
    has_outputs: bool,
    has_attributes: bool,
}

#[derive(Default)]
struct Buffers<'a> {
    input: Vec<Symbol>,
    output: Vec<Symbol>,
    labels: SymbolCache,
    events: FxHashMap<&'a str, (Symbol, Option<Symbol>)>,
}

impl Layout {
    fn read_line<'a>(&self, buffers: &mut Buffers<'a>, line: &'a str) -> Result<Spelt, String> {
        let Buffers {
            input,
            output,
            labels,
            events,
        } = buffers;
        let mut fields = fields(line);
        let label = self
            .has_labels
            .then(|| fields.next())
            .flatten()
            .map(|label| labels.get(label));
        let length = fields
            .next()
            .and_then(number)
            .ok_or("expected the length of the word")?;
        input.clear();
        output.clear();
        for field in fields {
            let event = match field.as_bytes() {
                &[byte] if !self.has_outputs && byte != b':' => (char::from(byte).into(), None),
                _ if let Some(&event) = events.get(field) => event,
                _ => *events.entry(field).or_insert(self.read_event(field)?),
            };
            input.push(event.0);
            output.extend(event.1);
        }
        if input.len() != length {
            return Err(format!(
                "the length is given as {length}, but the line has {}",
                counted(input.len(), "symbol")
            ));
        }
        let observation = if self.has_outputs {
            Observation::Output(output[..].into(), None)
        } else {
            Observation::Member
        };
        Ok((Example::new(Word::from(&input[..]), observation), label))
    }

    fn read_event(&self, field: &str) -> Result<(Symbol, Option<Symbol>), String> {
        let (name, data) = if self.has_outputs {
            field.split_once('/').unwrap_or((field, ""))
        } else {
            (field, "")
        };
        let name = if self.has_attributes {
            name.split(':').next().unwrap_or(name)
        } else {
            name
        };
        if name.is_empty() || (self.has_outputs && data.is_empty()) {
            return Err(format!("`{field}` lacks its input or its output"));
        }
        Ok((
            Symbol::new(name),
            self.has_outputs.then(|| Symbol::new(data)),
        ))
    }
}

fn write(writer: &mut Writer, content: &Content) -> Result<String, Failure> {
    let examples = content.examples()?;
    let mut body = String::new();
    let words = || {
        examples
            .iter()
            .filter_map(|example| example.input.as_word())
    };
    let inputs: Alphabet = words().flat_map(|word| word.iter().copied()).collect();
    let has_outputs = examples
        .iter()
        .any(|example| matches!(example.observation, Observation::Output(..)));
    for example in examples {
        writer.poll()?;
        let refuse = |reason: &str| format!("{} {reason}; use .jsonl", example.brief());
        let input = super::word_of(example)?;
        let (label, output): (_, &[Symbol]) = match &example.observation {
            Observation::Member | Observation::Label(true) => ("1", &[]),
            Observation::Label(false) => ("0", &[]),
            Observation::Unlabelled => ("-1", &[]),
            Observation::Output(output, None) if output.len() == input.len() => ("1", output),
            _ => return Err(refuse("is neither a labelled word nor a Mealy trace").into()),
        };
        let _ = write!(body, "{label} {}", input.len());
        for (position, symbol) in input.iter().enumerate() {
            body.push(' ');
            symbol.with_text(|text| body.push_str(text));
            if let Some(output) = output.get(position) {
                body.push('/');
                output.with_text(|text| body.push_str(text));
            }
        }
        body.push('\n');
    }
    let outputs: Alphabet = examples
        .iter()
        .filter_map(Example::output)
        .flat_map(|word| word.to_vec())
        .collect();
    let is_unfit = |symbol: &&Symbol| {
        symbol.with_text(|text| {
            text.is_empty()
                || text.contains(|letter: char| letter.is_whitespace() || letter == '\0')
        })
    };
    let has_slash = |symbol: &&Symbol| symbol.with_text(|text| text.contains('/'));
    let slashed = inputs
        .iter()
        .find(has_slash)
        .filter(|_| has_outputs || inputs.iter().all(|symbol| has_slash(&symbol)));
    if let Some(symbol) = inputs
        .iter()
        .chain(outputs.iter())
        .find(is_unfit)
        .or(slashed)
    {
        return Err(format!("the symbol {symbol:?} would be read back as two; use .jsonl").into());
    }
    if has_outputs && inputs.is_empty() {
        return Err("empty traces would be read back as labelled words; use .jsonl".into());
    }
    let is_foreign = |symbol: &&Symbol| {
        symbol.with_text(|text| {
            !text
                .chars()
                .all(|letter| letter.is_ascii_alphanumeric() || letter == '_')
        })
    };
    if let Some(symbol) = inputs.iter().chain(outputs.iter()).find(is_foreign) {
        writer.notes.push(format!("FlexFringe would not read the symbol {symbol:?} as it is: it takes only ASCII letters, digits and `_`"));
    }
    if examples
        .iter()
        .any(|example| example.observation == Observation::Unlabelled)
    {
        writer
            .notes
            .push("FlexFringe cannot read the label -1, which an unlabelled word has".into());
    }
    Ok(format!("{} {}\n{body}", examples.len(), inputs.len()))
}
