//! One word a line.

use super::{Content, Format, ReadError, Reader, Writer};
use crate::base::Failure;
use crate::base::{SymbolCache, Word};
use crate::sample::{Example, Observation};

pub(super) const FORMAT: Format = Format {
    name: "words",
    extensions: &["txt"],
    // Every text has this shape.
    recognises: |_| false,
    read,
    write: Some(write),
};

fn read(reader: &mut Reader) -> Result<Content, ReadError> {
    let (mut examples, mut cache) = (Vec::new(), SymbolCache::default());
    let (mut first_blank, mut has_blanks) = (None, false);
    let body = reader.text.trim_end();
    if reader.text[body.len()..].matches('\n').count() > usize::from(!body.is_empty()) {
        reader.notes.push(
            "the blank lines at the end were left out; for the empty word, put one before a word"
                .into(),
        );
    }
    for (number, line) in (1..).zip(body.lines().map(str::trim)) {
        reader.poll(number)?;
        let word: Word = match reader.options.tokens {
            Some(true) => line
                .split_whitespace()
                .map(|token| cache.get(token))
                .collect(),
            _ => line.into(),
        };
        first_blank = first_blank.or(line.is_empty().then_some(number));
        has_blanks = has_blanks || line.contains([' ', '\t']);
        examples.push(Example::new(word, Observation::Member).on_line(number));
    }
    if let Some(number) = first_blank {
        reader.notes.push(format!(
            "line {number} is blank, and was read as the empty word; remove it if that is not meant"
        ));
    }
    if has_blanks && reader.options.tokens.is_none() {
        reader.notes.push(
            "each character was read as a symbol, blanks too; `tokens: true` splits at the blanks"
                .into(),
        );
    }
    Ok(examples.into())
}

fn write(writer: &mut Writer, content: &Content) -> Result<String, Failure> {
    let line = |example| Ok(super::word_of(example)?.text() + "\n");
    let text = content
        .examples()?
        .iter()
        .map(line)
        .collect::<Result<_, String>>()?;
    writer.if_faithful(content, text, "x.txt")
}
