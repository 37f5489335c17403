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

    /// Symbol by symbol, so that the reader can stop a word of many long symbols.
    fn write_symbols(
        &self,
        f: &mut fmt::Formatter,
        separator: &str,
        write: fn(&Symbol, &mut fmt::Formatter) -> fmt::Result,
    ) -> fmt::Result {
        self.iter().enumerate().try_for_each(|(position, symbol)| {
            f.write_str(if position == 0 { "" } else { separator })?;
            write(symbol, f)
        })
    }

    /// Where `part`, which is not empty, starts in it, from the left and without overlap. This is
    /// the search of Knuth, Morris and Pratt, and takes linear time.
    pub fn occurrences(&self, part: &[Symbol]) -> impl Iterator<Item = usize> {
        // `borders[n]` is the length of the longest proper prefix of `part[..=n]` that ends it too.
        let extend = move |borders: &[usize], mut n_matched: usize, symbol: Symbol| {
            while n_matched > 0 && part[n_matched] != symbol {
                n_matched = borders[n_matched - 1];
            }
            n_matched + usize::from(part[n_matched] == symbol)
        };
        let mut borders = vec![0; part.len()];
        for end in 1..part.len() {
            borders[end] = extend(&borders, borders[end - 1], part[end]);
        }
        let mut n_matched = 0;
        self.iter()
            .enumerate()
            .filter_map(move |(position, &symbol)| {
                n_matched = extend(&borders, n_matched, symbol);
                (n_matched == part.len()).then(|| position + 1 - std::mem::take(&mut n_matched))
            })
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
        if Arc::ptr_eq(&self.0, &other.0) {
            return Ordering::Equal;
        }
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
        if f.width().is_some() || f.precision().is_some() {
            return f.pad(&super::text::joined(self.iter(), " "));
        }
        self.write_symbols(f, " ", fmt::Display::fmt)
    }
}

/// The form that a script can read back.
impl fmt::Debug for Word {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if self.is_plain() {
            return f.write_str(&quoted(&self.text()));
        }
        f.write_str("word(")?;
        self.write_symbols(f, ", ", fmt::Debug::fmt)?;
        f.write_str(")")
    }
}
