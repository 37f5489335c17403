//! Interned symbols.

use std::borrow::Cow;
use std::cmp::Ordering;
use std::fmt;
use std::sync::{LazyLock, PoisonError, RwLock};

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};

/// One letter of a word: a character, or a longer text such as `SYN`. Symbols are ordered by
/// their text, so the order in which they were first met never shows.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Symbol(u32);

/// Numbers below this are characters, and need no table.
const FIRST_INTERNED: u32 = char::MAX as u32 + 1;

static TEXTS: LazyLock<RwLock<IndexSet<&'static str, FxBuildHasher>>> =
    LazyLock::new(RwLock::default);

impl Symbol {
    /// The blank of a Turing machine's tape.
    pub const BLANK: Symbol = Symbol('_' as u32);

    pub fn new(text: &str) -> Symbol {
        let mut chars = text.chars();
        if let (Some(only), None) = (chars.next(), chars.next()) {
            return only.into();
        }
        let mut texts = TEXTS.write().unwrap_or_else(PoisonError::into_inner);
        let index = match texts.get_index_of(text) {
            Some(index) => index,
            None => texts.insert_full(Box::leak(text.into())).0,
        };
        Symbol(FIRST_INTERNED + index as u32)
    }

    pub fn as_char(self) -> Option<char> {
        char::from_u32(self.0)
    }

    /// A small number that is the symbol's own within this process. Its order means nothing.
    pub(super) fn id(self) -> u32 {
        self.0
    }

    /// Sorts with one look at the shared table for each symbol, and not two for each comparison.
    pub(super) fn sort(symbols: &mut [Symbol]) {
        if symbols.iter().all(|symbol| symbol.0 < FIRST_INTERNED) {
            symbols.sort_unstable();
        } else {
            symbols.sort_by_cached_key(|symbol| symbol.text());
        }
    }

    fn text(self) -> Cow<'static, str> {
        self.as_char().map_or_else(
            || self.interned_text().into(),
            |only| only.to_string().into(),
        )
    }

    fn interned_text(self) -> &'static str {
        TEXTS.read().unwrap_or_else(PoisonError::into_inner)[(self.0 - FIRST_INTERNED) as usize]
    }

    pub fn with_text<T>(self, read: impl FnOnce(&str) -> T) -> T {
        match self.as_char() {
            Some(only) => read(only.encode_utf8(&mut [0; 4])),
            None => read(self.interned_text()),
        }
    }
}

impl From<char> for Symbol {
    fn from(only: char) -> Symbol {
        Symbol(only as u32)
    }
}

impl Ord for Symbol {
    fn cmp(&self, other: &Symbol) -> Ordering {
        if self == other || self.0.max(other.0) < FIRST_INTERNED {
            return self.0.cmp(&other.0);
        }
        self.with_text(|left| other.with_text(|right| left.cmp(right)))
    }
}

impl PartialOrd for Symbol {
    fn partial_cmp(&self, other: &Symbol) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl fmt::Display for Symbol {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.with_text(|text| f.pad(text))
    }
}

impl fmt::Debug for Symbol {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.with_text(|text| f.write_str(&super::text::quoted(text)))
    }
}

/// Interns without taking the shared lock again, for readers that meet each symbol many times.
#[derive(Default)]
pub struct SymbolCache(FxHashMap<Box<str>, Symbol>);

impl SymbolCache {
    #[inline]
    pub fn get(&mut self, text: &str) -> Symbol {
        if let [byte] = text.as_bytes() {
            return char::from(*byte).into();
        }
        match self.0.get(text) {
            Some(&symbol) => symbol,
            None => *self.0.entry(text.into()).or_insert(Symbol::new(text)),
        }
    }
}
