//! Turning a machine or examples into the text of a file.

use std::path::Path;

use super::{Content, FORMATS, Options, ReadError, Reader, by_extension, extension, script};
use crate::base::text::listed;
use crate::base::{Budget, Failure};
use crate::sample::{Example, Observation};

/// A file being written.
pub struct Writer<'a> {
    pub budget: &'a Budget,
    /// What another program would not read as it is meant.
    pub notes: Vec<String>,
}

/// Whether `save` writes files with this path's extension. Tables share theirs with examples.
pub fn check_saveable(path: &Path) -> Result<(), String> {
    let writable: Vec<&str> = FORMATS
        .iter()
        .filter(|format| format.write.is_present())
        .map(|format| format.extensions[0])
        .chain(["ilp"])
        .collect();
    match extension(path).as_str() {
        "tsv" => Err("a log is saved with commas, so as .csv".into()),
        "ilp" => Ok(()),
        _ if by_extension(path).is_some_and(|format| format.write.is_present()) => Ok(()),
        _ => {
            let dotted: Vec<String> = writable.iter().map(|name| format!(".{name}")).collect();
            Err(format!(
                "the extension names the format, and must be {}",
                listed(&dotted, "or")
            ))
        }
    }
}

impl<'a> Writer<'a> {
    pub fn new(budget: &'a Budget) -> Writer<'a> {
        Writer {
            budget,
            notes: Vec::new(),
        }
    }

    /// The text of a file for `content`, in the format that `path` ends in.
    pub fn write(&mut self, content: &Content, path: &Path) -> Result<String, Failure> {
        check_saveable(path)?;
        let Some(format) = by_extension(path) else {
            return Ok(script::declaration(content));
        };
        format
            .write
            .call(self, content)
            .map_err(|failure| match failure {
                Failure::Invalid(reason) => {
                    format!("a .{} file cannot hold this: {reason}", extension(path)).into()
                }
                Failure::Stopped(_) => failure,
            })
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
                matches!(example.observation, Observation::Steps(_)),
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
