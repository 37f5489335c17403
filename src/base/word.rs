//! Words: sequences of symbols, which also serve as text.

use std::cmp::Ordering;
use std::fmt;
use std::ops::Deref;
use std::sync::Arc;

use super::Symbol;
use super::text::quoted;

/// A shared sequence of symbols, ordered by length and then by alphabet.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct Word(Arc<[Symbol]>);

/// The order of words: by length, then by alphabet.
pub fn shortlex(left: &[Symbol], right: &[Symbol]) -> Ordering {
    left.len().cmp(&right.len()).then_with(|| left.cmp(right))
}

impl Word {
    /// Whether every symbol is one character, so that the word can be written as a string.
    pub fn is_plain(&self) -> bool {
        self.iter().all(|symbol| symbol.as_char().is_some())
    }

    /// The symbols' texts with nothing between them.
    pub fn text(&self) -> String {
        let mut text = String::with_capacity(self.len());
        for symbol in self.iter() {
            symbol.with_text(|part| text.push_str(part));
        }
        text
    }

    /// The word as a script writes it, with the middle left out if it is long.
    pub fn abbreviated(&self) -> String {
        const KEPT: usize = 24;
        if self.len() <= 3 * KEPT {
            return format!("{self:?}");
        }
        let head = Word::from(&self[..KEPT]);
        let tail = Word::from(&self[self.len() - KEPT..]);
        format!("{head:?} … {tail:?} ({} symbols)", self.len())
    }
}

impl Deref for Word {
    type Target = [Symbol];

    fn deref(&self) -> &[Symbol] {
        &self.0
    }
}

impl From<&str> for Word {
    fn from(text: &str) -> Word {
        text.chars().map(Symbol::from).collect()
    }
}

impl From<&[Symbol]> for Word {
    fn from(symbols: &[Symbol]) -> Word {
        Word(symbols.into())
    }
}

impl From<Vec<Symbol>> for Word {
    fn from(symbols: Vec<Symbol>) -> Word {
        Word(symbols.into())
    }
}

impl FromIterator<Symbol> for Word {
    fn from_iter<I: IntoIterator<Item = Symbol>>(symbols: I) -> Word {
        Word(symbols.into_iter().collect())
    }
}

impl Ord for Word {
    fn cmp(&self, other: &Word) -> Ordering {
        shortlex(self, other)
    }
}

impl PartialOrd for Word {
    fn partial_cmp(&self, other: &Word) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

/// The form that `print` gives.
impl fmt::Display for Word {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if self.is_plain() {
            return f.pad(&self.text());
        }
        f.pad(&super::text::joined(self.iter(), " "))
    }
}

/// The form that a script can read back.
impl fmt::Debug for Word {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if self.is_plain() {
            return f.write_str(&quoted(&self.text()));
        }
        let symbols = self.iter().map(|symbol| format!("{symbol:?}"));
        write!(f, "word({})", super::text::joined(symbols, ", "))
    }
}
