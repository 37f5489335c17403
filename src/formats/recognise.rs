//! Which format a text is read in.

use std::path::Path;

use super::{Advised, FORMATS, Format, Reader, by_extension, csv, extension, jsonl, words};
use crate::base::text::{listed, quoted};

const XES: &str = "ilp does not read XES; export the log as CSV";

/// Refuses a file whose name shows a format that ilp is likely to be given, and does not read.
pub fn check_readable(path: &Path) -> Result<(), String> {
    match extension(path).as_str() {
        "xes" => Err(XES.into()),
        "gz" => Err("ilp does not read gzip; unpack the file, or pipe it in and name `-`".into()),
        packed @ ("zip" | "bz2" | "xz" | "zst") => {
            Err(format!("ilp does not read .{packed} files; unpack it"))
        }
        table @ ("xlsx" | "xls" | "ods" | "parquet") => Err(format!(
            "ilp does not read .{table} files; export it as CSV"
        )),
        _ => Ok(()),
    }
}

impl Reader<'_> {
    /// The format that the options name, that `path` ends in, or that the text has the shape of.
    pub(super) fn format(&mut self, path: &Path) -> Result<&'static Format, String> {
        let names = || {
            listed(
                &FORMATS
                    .iter()
                    .map(|format| quoted(format.name))
                    .collect::<Vec<_>>(),
                "or",
            )
        };
        if let Some(name) = &self.options.format {
            let named = FORMATS.iter().find(|format| format.name == name);
            return named
                .ok_or_else(|| format!("there is no format {}; choose {}", quoted(name), names()));
        }
        let text = self.text;
        let named = by_extension(path);
        // Every tool saves as `.txt`.
        let is_txt = named.is_some_and(|format| format.name == words::FORMAT.name);
        let (named, shaped) = match named {
            Some(format) if !is_txt => (named, (format.recognises)(text).then_some(format)),
            _ => (
                None,
                FORMATS.iter().find(|format| (format.recognises)(text)),
            ),
        };
        if named.is_none()
            && text.trim_start().starts_with('<')
            && text.contains("<log")
            && text.contains("<trace")
        {
            return Err(XES.into());
        }
        let columns = &self.options.columns;
        let has_columns = [
            &columns.id,
            &columns.symbol,
            &columns.output,
            &columns.label,
        ]
        .into_iter()
        .any(Option::is_some);
        let names_a_log = columns.id.is_some() || columns.symbol.is_some();
        let has_tokens = self.options.tokens.is_some();
        let as_words = self.advice("format", Advised::Text("words"));
        let (format, note) = match (named, shaped) {
            (Some(format), Some(_)) => (format, None),
            _ if names_a_log && csv::has_header(self) => (&csv::FORMAT, None),
            (None, _) if has_tokens => (&words::FORMAT, None),
            (Some(_), None) if has_tokens && words::is_plain(text) => (&words::FORMAT, None),
            (Some(format), None) => (format, None),
            (None, Some(format)) => {
                let note = format!(
                    "it has the shape of the format \"{}\"; {as_words} reads one word a line",
                    format.name
                );
                (format, is_txt.then_some(note))
            }
            (None, None) if !is_txt && text.trim_start().starts_with('{') => (&jsonl::FORMAT, None),
            (None, None) if has_columns => (&csv::FORMAT, None),
            (None, None) if is_txt || text.trim().is_empty() => {
                let [id, symbol] =
                    ["id", "symbol"].map(|option| self.advice(option, Advised::Unspecified));
                let note = format!(
                    "it looks like a table, but was read as one word a line; {id} and {symbol} read it as a log"
                );
                (&words::FORMAT, csv::is_table(text).then_some(note))
            }
            (None, None) if words::is_plain(text) && text.lines().any(words::has_gaps) => (
                &words::TOKENS,
                Some(format!(
                    "each line was read as a word, split at its blanks; {} says so",
                    self.advice("format", Advised::Text("tokens"))
                )),
            ),
            (None, None) if words::is_plain(text) => (
                &words::FORMAT,
                Some(format!(
                    "each line was read as a word, one symbol a character; {as_words} says so"
                )),
            ),
            (None, None) if csv::is_table(text) => (&csv::FORMAT, None),
            (None, None) => {
                let advice = self.advice("format", Advised::Unspecified);
                return Err(format!(
                    "the format is not clear; name it with {advice}, as {}",
                    names()
                ));
            }
        };
        self.notes.extend(note);
        Ok(format)
    }
}
