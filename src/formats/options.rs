//! What the user can say about a file, and how a message advises saying it.

use crate::automata::Kind;
use crate::base::text::quoted;

/// What the user can say where a file does not speak for itself.
#[derive(Clone, Default)]
pub struct Options {
    pub caller: Caller,
    pub format: Option<String>,
    /// The kind of machine that a DOT file holds.
    pub kind: Option<Kind>,
    /// The node of a DOT file that is the start state.
    pub start: Option<String>,
    /// The names of a log's columns for the case, the symbol, the output and the label.
    pub columns: [Option<Vec<String>>; 4],
    /// Whether the words of a list are split at blanks, and not into characters.
    pub tokens: Option<bool>,
    pub labels: Option<Labels>,
    /// The blank of a JFLAP Turing machine. The empty text is JFLAP's own.
    pub blank: Option<String>,
    /// Which of several machines in a file, from 0.
    pub index: Option<usize>,
}

/// What the label of a transition is.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Labels {
    /// One symbol, whatever it holds.
    Symbols,
    /// One symbol for each character.
    Strings,
    /// Several symbols with commas or bars between them, any one of which takes the transition.
    Lists,
}

/// Where the options come from. Advice is spelt so that it can be typed there as it stands.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Caller {
    #[default]
    Script,
    CommandLine,
}

/// The value that a message advises for an option.
#[derive(Clone, Copy)]
pub enum Advised<'a> {
    /// The user must fill it in.
    Unspecified,
    Text(&'a str),
    Number(usize),
    Flag(bool),
    /// No column at all.
    NoColumn,
}

impl Caller {
    /// An option with its value in backquotes: `kind: "dfa"` or `--kind dfa`.
    pub fn advice(self, option: &str, value: Advised) -> String {
        match (self, value) {
            (Caller::Script, Advised::Unspecified) => format!("`{option}:`"),
            (Caller::Script, Advised::Text(text)) => format!("`{option}: {}`", quoted(text)),
            (Caller::Script, Advised::Number(number)) => format!("`{option}: {number}`"),
            (Caller::Script, Advised::Flag(flag)) => format!("`{option}: {flag}`"),
            (Caller::Script, Advised::NoColumn) => format!("`{option}: []`"),
            (Caller::CommandLine, Advised::Unspecified | Advised::Flag(true)) => {
                format!("`--{option}`")
            }
            (Caller::CommandLine, Advised::Text(text)) => {
                format!("`--{option} {}`", shell_words::quote(text))
            }
            (Caller::CommandLine, Advised::Number(number)) => format!("`--{option} {number}`"),
            (Caller::CommandLine, Advised::Flag(false)) => format!("`--{option}=false`"),
            (Caller::CommandLine, Advised::NoColumn) => format!("`--{option} ''`"),
        }
    }
}
