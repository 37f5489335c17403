//! Turning a machine or examples into the text of a file.

use std::path::Path;

use super::{Content, FORMATS, Options, ReadError, Reader, by_extension, extension, script};
use crate::automata::Machine;
use crate::base::text::listed;
use crate::base::{Budget, Failure, Limit, Stop};
use crate::sample::Example;

/// About what parsing and checking a large declaration take.
const MEMORY_PER_SCRIPT_BYTE: usize = 50;

/// A file being written.
pub struct Writer<'a> {
    pub budget: &'a Budget,
    /// What another program would not read as it is meant.
    pub notes: Vec<String>,
    n_polls: usize,
}

/// What is to be saved.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Subject {
    Machine,
    Examples,
    Table,
}

impl Subject {
    /// Its name in a message, and the usual extension of each format that holds it.
    fn described(self) -> (&'static str, &'static [&'static str]) {
        match self {
            Subject::Machine => ("a machine is", &["dot", "jff", "ilp"]),
            Subject::Examples => (
                "examples are",
                &["jsonl", "dat", "adl", "csv", "txt", "ilp"],
            ),
            Subject::Table => ("a table is", &["csv", "jsonl"]),
        }
    }
}

/// Whether `save` writes files with this path's extension, for the `subject` if that is known.
pub fn check_saveable(path: &Path, subject: Option<Subject>) -> Result<(), String> {
    let extension = extension(path);
    let same_format = by_extension(path).map_or_default(|format| format.extensions);
    let (named, extensions) = match subject.map(Subject::described) {
        Some((named, extensions)) => (format!("{named} saved as"), extensions.to_vec()),
        None => {
            let writable = FORMATS.iter().filter(|format| format.write.is_some());
            let extensions = writable.map(|format| format.extensions[0]).chain(["ilp"]);
            (
                "the extension names the format, and must be".into(),
                extensions.collect(),
            )
        }
    };
    let is_named = |usual: &&str| *usual == extension || same_format.contains(usual);
    match extensions.iter().any(is_named) {
        true if extension == "tsv" => Err("rows are saved with commas, so as .csv".into()),
        true if extension == "jflap" => Err("JFLAP 8 opens ilp's files as .jff".into()),
        true => Ok(()),
        false => {
            let dotted: Vec<String> = extensions.iter().map(|name| format!(".{name}")).collect();
            Err(format!("{named} {}", listed(&dotted, "or")))
        }
    }
}

impl<'a> Writer<'a> {
    pub fn new(budget: &'a Budget) -> Writer<'a> {
        Writer {
            budget,
            notes: Vec::new(),
            n_polls: 0,
        }
    }

    /// Cheap enough to call for each example.
    pub(super) fn poll(&mut self) -> Result<(), Stop> {
        self.n_polls += 1;
        self.budget.poll_at(self.n_polls)
    }

    /// The text of a file for `content`, in the format that `path` ends in.
    pub fn write(&mut self, content: &Content, path: &Path) -> Result<String, Failure> {
        check_saveable(path, None)?;
        let refusal = |reason: &str| -> Failure {
            format!("a .{} file cannot hold this: {reason}", extension(path)).into()
        };
        let text = match by_extension(path).and_then(|format| format.write) {
            Some(write) => write(self, content).map_err(|failure| match failure {
                Failure::Invalid(reason) => refusal(&reason),
                Failure::Stopped(_) => failure,
            })?,
            None => {
                if let Content::Machine(Machine::Mealy(mealy)) = content
                    && mealy.first_output().is_some()
                {
                    self.notes.push("a script has no place for a Moore machine's first output, so it is left out; .dot and .jff keep it".into());
                }
                let text = script::declaration(self, content)?;
                let n_bytes = text.len().saturating_mul(MEMORY_PER_SCRIPT_BYTE);
                if let Err(stop) = self.budget.allow(Limit::Memory, n_bytes) {
                    self.notes.push(format!(
                        "loading it may go {stop}; .dot and .jsonl need far less"
                    ));
                }
                text
            }
        };
        if text.contains('\0') {
            return Err(refusal(
                "a text file has no zero byte, but a symbol does; use .ilp",
            ));
        }
        if text.starts_with('\u{feff}') {
            return Err(refusal(
                "U+FEFF at the start would be read as a byte order mark; use .jsonl",
            ));
        }
        if let Err(stop) = self.budget.allow(Limit::FileBytes, text.len()) {
            self.notes.push(format!("loading it would go {stop}"));
        }
        Ok(text)
    }

    /// Gives `text` back only if a file of that `name` would load as `content`. What a format
    /// cannot hold is then known from its reader alone.
    pub(super) fn if_faithful(
        &self,
        content: &Content,
        text: String,
        name: &str,
    ) -> Result<String, Failure> {
        let loaded = Reader {
            budget: self.budget,
            text: &text,
            options: &Options::default(),
            notes: Vec::new(),
        }
        .read(name.as_ref());
        let said = |example: &Example| {
            (
                example.input.clone(),
                example.label(),
                example.output(),
                example.time(),
                example.trajectory().cloned(),
            )
        };
        let lost = match (content, loaded) {
            (
                _,
                Err(ReadError {
                    failure: stop @ Failure::Stopped(_),
                    ..
                }),
            ) => return Err(stop),
            (Content::Machine(saved), Ok(Content::Machine(loaded)))
                if saved.is_identical(&loaded) =>
            {
                return Ok(text);
            }
            (Content::Machine(_), _) => {
                return Err("the machine would not load back the same; use .dot".into());
            }
            (Content::Examples(saved), Ok(Content::Examples(loaded))) => {
                let lost = saved.iter().enumerate().find(|&(position, example)| {
                    loaded.get(position).map(said) != Some(said(example))
                });
                if lost.is_none() && saved.len() == loaded.len() {
                    return Ok(text);
                }
                lost.map(|(_, example)| example.brief())
            }
            (Content::Examples(_), _) => None,
        };
        let lost = lost.unwrap_or("the examples".into());
        Err(format!("{lost} would not load back the same; use .jsonl").into())
    }
}
