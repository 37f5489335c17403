//! DOT text to the tokens of its statements, a stretch at a time.

use std::borrow::Cow;

use pest::Parser;
use pest::error::{Error, ErrorVariant, InputLocation};

use crate::base::text::listed;
use crate::formats::{ReadError, lines};

#[derive(pest_derive::Parser)]
#[grammar = "grammar/dot.pest"]
struct Grammar;

/// The bytes parsed at once. The parser's tokens take twenty times the room of their text.
const STRETCH: usize = 1 << 15;

/// A statement's token comes before those of its parts.
#[derive(Clone, Copy)]
pub struct Token<'a> {
    pub rule: Rule,
    pub source: &'a str,
}

/// An identifier or a value, without its quotes. Backslashes are kept, as Graphviz keeps them.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct Text<'a> {
    pub raw: Cow<'a, str>,
    pub is_html: bool,
}

impl<'a> Token<'a> {
    pub fn text(self) -> Text<'a> {
        let html = self.source.strip_circumfix('<', '>');
        let raw = match self.source.strip_circumfix('"', '"') {
            Some(inner) if inner.bytes().any(|byte| b"\"\\\r".contains(&byte)) => {
                let pieces = Grammar::parse(Rule::pieces, self.source);
                let pieces = pieces.into_iter().flatten();
                Cow::Owned(pieces.map(|piece| unquoted(piece.as_str())).collect())
            }
            inner => inner.or(html).unwrap_or(self.source).into(),
        };
        Text {
            raw,
            is_html: html.is_some(),
        }
    }
}

fn unquoted(quoted: &str) -> String {
    let inner = quoted[1..quoted.len() - 1].replace("\r\n", "\n");
    // A pair of backslashes escapes nothing after it.
    let between_pairs = inner.split(r"\\");
    let unescaped = between_pairs.map(|part| part.replace("\\\n", "").replace("\\\"", "\""));
    unescaped.collect::<Vec<_>>().join(r"\\")
}

/// Whether `text` begins with the head of a directed graph.
pub fn begins_a_digraph(text: &str) -> bool {
    Grammar::parse(Rule::head, &text[..text.floor_char_boundary(STRETCH)])
        .is_ok_and(|mut parts| parts.any(|part| part.as_rule() == Rule::digraph))
}

/// Gives the tokens of whole statements.
pub struct Stretches<'a> {
    source: &'a str,
    position: usize,
}

impl<'a> Stretches<'a> {
    pub fn new(source: &'a str) -> Stretches<'a> {
        Stretches {
            source,
            position: 0,
        }
    }

    pub fn is_finished(&self) -> bool {
        self.position == self.source.len()
    }

    pub fn read(&mut self) -> Result<Vec<Token<'a>>, ReadError> {
        let rest = &self.source[self.position..];
        let mut length = STRETCH;
        loop {
            let stretch = &rest[..rest.floor_char_boundary(length)];
            let is_last = stretch.len() == rest.len();
            let rule = if is_last {
                Rule::ending
            } else {
                Rule::statements
            };
            let pairs = Grammar::parse(rule, stretch).map_err(|error| self.explained(&error))?;
            let token = |pair: pest::iterators::Pair<'a, Rule>| Token {
                rule: pair.as_rule(),
                source: pair.as_str(),
            };
            let mut tokens: Vec<Token> = pairs.flatten().map(token).collect();
            // The last statement may go on beyond the stretch, so it begins the next one.
            let last = tokens
                .iter()
                .rposition(|token| matches!(token.rule, Rule::statement | Rule::EOI));
            if let Some(last) = last.filter(|&last| last > 0 || is_last) {
                self.position = self.offset(tokens[last]);
                tokens.truncate(last);
                return Ok(tokens);
            }
            length *= 2;
        }
    }

    fn offset(&self, token: Token) -> usize {
        offset_in(self.source, token)
    }

    fn explained(&self, error: &Error<Rule>) -> ReadError {
        let (InputLocation::Pos(offset) | InputLocation::Span((offset, _))) = error.location;
        let offset = self.position + offset;
        let ErrorVariant::ParsingError { positives, .. } = &error.variant else {
            return ReadError::at(
                lines::number_at(self.source, offset),
                "the label is nested too deeply",
            );
        };
        let has_begun = self.source[..offset].contains('{');
        let mut expected: Vec<&str> = positives
            .iter()
            .flat_map(|rule| match rule {
                Rule::open | Rule::title => &["`{`"][..],
                _ if !has_begun => &["`digraph`"],
                Rule::key => &["`]`", "a name"],
                Rule::arrow => &["`->`"],
                Rule::statement | Rule::close => &["`}`", "a name"],
                Rule::name | Rule::port | Rule::value => &["a name"],
                _ => &[],
            })
            .copied()
            .collect();
        expected.sort_unstable();
        expected.dedup();
        if expected.is_empty() {
            expected.push("a statement");
        }
        unexpected(self.source, offset, &listed(&expected, "or"))
    }
}

pub fn offset_in(source: &str, token: Token) -> usize {
    source
        .substr_range(token.source)
        .map_or(0, |range| range.start)
}

pub fn unexpected(source: &str, offset: usize, expected: &str) -> ReadError {
    let hint = match source[offset..].trim_start().chars().next() {
        None => "; the file may be cut short",
        Some('"') => "; a quote may not be closed",
        Some(_) => "",
    };
    ReadError::at(
        lines::number_at(source, offset.min(source.trim_end().len())),
        format!("this is not DOT: expected {expected}{hint}"),
    )
}
