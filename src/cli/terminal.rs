//! Results to standard output, and diagnostics to standard error.

use std::io::{self, IsTerminal, Write};

use ilp::base::Budget;
use ilp::eval::{Report, Sink};
use ilp::syntax::{Diagnostic, Severity, Sources};

use super::progress::Progress;

pub struct Terminal {
    json: bool,
    progress: Progress,
}

/// Whether a stream wants colour.
pub fn is_coloured(stream: &impl IsTerminal) -> bool {
    stream.is_terminal()
        && std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty())
        && std::env::var_os("TERM").is_none_or(|term| term != "dumb")
}

pub fn painted(code: u8, text: &str) -> String {
    format!("\x1b[{code}m{text}\x1b[0m")
}

impl Terminal {
    pub fn new(json: bool) -> Terminal {
        Terminal {
            json,
            progress: Progress::default(),
        }
    }

    /// Does `work`, with a line of progress if it takes long.
    pub fn watch<T>(&self, budget: &Budget, work: impl FnOnce() -> T) -> T {
        self.progress.during(budget, work)
    }

    /// An error that has no place in a script.
    pub fn complain(&self, message: &str) {
        self.diagnose(
            &Sources::default(),
            &Diagnostic::new(Severity::Error, message),
        );
    }

    /// For the REPL's own words. A closed output ends it at the next prompt.
    pub fn say(&self, text: &str) {
        let _ = writeln!(io::stdout(), "{text}");
    }
}

impl Sink for Terminal {
    fn report(&self, sources: &Sources, report: &Report) -> io::Result<()> {
        let _pause = self.progress.pause();
        let mut out = io::stdout().lock();
        if self.json {
            return writeln!(out, "{}", report.to_json(sources));
        }
        let verdicts = [("holds", 32), ("fails", 31), ("unknown", 33)]
            .into_iter()
            .filter(|_| report.kind == "check" && is_coloured(&out));
        match verdicts
            .into_iter()
            .find_map(|(word, code)| Some((painted(code, word), report.text.strip_prefix(word)?)))
        {
            Some((verdict, rest)) => writeln!(out, "{verdict}{rest}"),
            None => writeln!(out, "{}", report.text),
        }
    }

    fn diagnose(&self, sources: &Sources, diagnostic: &Diagnostic) {
        let _pause = self.progress.pause();
        let _ = io::stderr().write_all(
            diagnostic
                .render(sources, is_coloured(&io::stderr()))
                .as_bytes(),
        );
    }
}
