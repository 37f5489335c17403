//! The files that ilp reads and writes. Each format is one module with one entry in `FORMATS`.

mod abbadingo;
mod acceptor;
mod bbchallenge;
mod csv;
pub mod disk;
mod dot;
mod jflap;
mod jsonl;
mod lines;
mod morphett;
mod options;
mod program;
pub mod script;
mod stamina;
mod words;
mod writer;
mod yaml;

use std::path::Path;
use std::sync::Arc;

pub use self::csv::rows_text as csv_text;
pub use disk::{decode, read_text, write_atomically};
pub use jsonl::{element_json, example_json, word_json};
pub use options::{Advised, Caller, Labels, Options};
pub use writer::{Subject, Writer, check_saveable};

use crate::automata::Machine;
use crate::base::text::listed;
use crate::base::{Budget, Failure, Stop, Word};
use crate::sample::Example;

/// What a file holds.
#[derive(Clone, Debug)]
pub enum Content {
    Machine(Machine),
    Examples(Arc<Vec<Example>>),
}

#[derive(Debug)]
pub struct ReadError {
    /// Counted from 1.
    pub line: Option<usize>,
    pub failure: Failure,
}

/// A file being read.
pub struct Reader<'a> {
    pub budget: &'a Budget,
    pub text: &'a str,
    pub options: &'a Options,
    /// Which reading was taken wherever there were two, and how to choose the other.
    pub notes: Vec<String>,
}

type Write = fn(&mut Writer, &Content) -> Result<String, Failure>;

struct Format {
    name: &'static str,
    extensions: &'static [&'static str],
    /// Whether a text has this format's shape; asked when the extension does not say.
    recognises: fn(&str) -> bool,
    read: fn(&mut Reader) -> Result<Content, ReadError>,
    /// The error says what the format cannot hold.
    write: Option<Write>,
}

/// In the order in which they are asked to recognise a text.
const FORMATS: &[Format] = &[
    dot::FORMAT,
    jsonl::FORMAT,
    jflap::FORMAT,
    abbadingo::FORMAT,
    stamina::FORMAT,
    bbchallenge::FORMAT,
    morphett::FORMAT,
    yaml::FORMAT,
    csv::FORMAT,
    words::FORMAT,
];

impl ReadError {
    pub fn at(line: usize, message: impl Into<String>) -> ReadError {
        ReadError {
            line: Some(line),
            failure: Failure::Invalid(message.into()),
        }
    }
}

impl<T: Into<Failure>> From<T> for ReadError {
    fn from(failure: T) -> ReadError {
        ReadError {
            line: None,
            failure: failure.into(),
        }
    }
}

impl From<Vec<Example>> for Content {
    fn from(examples: Vec<Example>) -> Content {
        Content::Examples(Arc::new(examples))
    }
}

impl Content {
    fn machine(&self) -> Result<&Machine, String> {
        match self {
            Content::Machine(machine) => Ok(machine),
            Content::Examples(_) => Err("it holds machines, not examples".into()),
        }
    }

    fn examples(&self) -> Result<&[Example], String> {
        match self {
            Content::Examples(examples) => Ok(examples),
            Content::Machine(_) => Err("it holds examples, not machines".into()),
        }
    }
}

/// The extension of `path` in lower case, or the empty text.
pub fn extension(path: &Path) -> String {
    path.extension()
        .map(|extension| extension.to_string_lossy().to_lowercase())
        .unwrap_or_default()
}

fn by_extension(path: &Path) -> Option<&'static Format> {
    FORMATS
        .iter()
        .find(|format| format.extensions.contains(&extension(path).as_str()))
}

impl Reader<'_> {
    /// Reads the text in the format that the options name, that `path` ends in, or that it has
    /// the shape of.
    pub fn read(&mut self, path: &Path) -> Result<Content, ReadError> {
        let names = || {
            listed(
                &FORMATS
                    .iter()
                    .map(|format| format!("\"{}\"", format.name))
                    .collect::<Vec<_>>(),
                "or",
            )
        };
        let format = match &self.options.format {
            Some(name) => FORMATS
                .iter()
                .find(|format| format.name == name)
                .ok_or_else(|| format!("there is no format \"{name}\"; choose {}", names()))?,
            None => self.recognised(path).ok_or_else(|| {
                format!(
                    "the format is not clear; name it with {}, as {}",
                    self.advice("format", Advised::Unspecified),
                    names()
                )
            })?,
        };
        let content = (format.read)(self)?;
        if content.examples().is_ok_and(<[_]>::is_empty) {
            self.notes.push("it holds no examples".into());
        }
        Ok(content)
    }

    fn recognised(&mut self, path: &Path) -> Option<&'static Format> {
        let by_shape = || FORMATS.iter().find(|format| (format.recognises)(self.text));
        match by_extension(path) {
            _ if self.options.columns.iter().any(Option::is_some) => Some(&csv::FORMAT),
            _ if self.options.tokens.is_some() => Some(&words::FORMAT),
            // Every tool saves as `.txt`.
            Some(format)
                if format.name == words::FORMAT.name
                    && let Some(shaped) = by_shape() =>
            {
                self.notes.push(format!("it has the shape of the format \"{}\"; `format: \"words\"` reads one word a line", shaped.name));
                Some(shaped)
            }
            named => named.or_else(by_shape),
        }
    }

    /// How the user would give this option.
    fn advice(&self, option: &str, value: Advised) -> String {
        self.options.caller.advice(option, value)
    }

    fn poll(&self, counter: usize) -> Result<(), Stop> {
        self.budget.count(crate::base::Limit::Items, counter)
    }
}

/// The text of a file for `content`, in the format that `path` ends in.
pub fn write(content: &Content, path: &Path) -> Result<String, String> {
    Writer::new(&Budget::default())
        .write(content, path)
        .map_err(|failure| failure.to_string())
}

fn word_of(example: &Example) -> Result<&Word, String> {
    example
        .input
        .as_word()
        .ok_or_else(|| format!("{} is not a word; use .jsonl", example.brief()))
}
