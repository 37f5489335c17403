//! The files that ilp reads and writes. Each format is one module with one entry in `FORMATS`.

mod abbadingo;
mod acceptor;
mod disk;
mod dot;
mod jsonl;
mod lines;
pub mod script;

use std::path::Path;
use std::sync::Arc;

pub use disk::{decode, read_text, write_atomically};
pub use dot::escaped as dot_escaped;
pub use jsonl::{element_json, example_json, word_json};

use crate::automata::{Kind, Machine};
use crate::base::text::listed;
use crate::base::{Budget, Failure, Stop};
use crate::sample::Example;

/// What a file holds.
#[derive(Clone, Debug)]
pub enum Content {
    Machine(Machine),
    Examples(Arc<Vec<Example>>),
}

/// What the user can say where a file does not speak for itself.
#[derive(Clone, Default)]
pub struct Options {
    pub format: Option<String>,
    /// The kind of machine that a DOT file holds.
    pub kind: Option<Kind>,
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

type Write = fn(&Content) -> Result<String, String>;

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
const FORMATS: &[Format] = &[dot::FORMAT, jsonl::FORMAT, abbadingo::FORMAT];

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
            None => by_extension(path)
                .or_else(|| FORMATS.iter().find(|format| (format.recognises)(self.text)))
                .ok_or_else(|| {
                    format!(
                        "the format is not clear; name it with `format:`, as {}",
                        names()
                    )
                })?,
        };
        (format.read)(self)
    }

    fn poll(&self, counter: usize) -> Result<(), Stop> {
        self.budget.count(crate::base::Limit::Items, counter)
    }
}

/// The text of a file for `content`, in the format that `path` ends in.
pub fn write(content: &Content, path: &Path) -> Result<String, String> {
    let extension = extension(path);
    if extension == "ilp" {
        return Ok(script::declaration(content));
    }
    let Some(write) = by_extension(path).and_then(|format| format.write) else {
        let writable = FORMATS
            .iter()
            .filter(|format| format.write.is_some())
            .map(|format| format.extensions[0]);
        let extensions: Vec<String> = writable
            .chain(["ilp"])
            .map(|extension| format!(".{extension}"))
            .collect();
        return Err(format!(
            "the extension names the format, and must be {}",
            listed(&extensions, "or")
        ));
    };
    write(content).map_err(|reason| format!("a .{extension} file cannot hold this: {reason}"))
}
