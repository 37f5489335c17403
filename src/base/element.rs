//! What a language is a set of.

use std::fmt;

use dashu_int::UBig;

use super::Word;

/// A member of a language: a natural or a word.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Debug)]
pub enum Element {
    Nat(UBig),
    Word(Word),
}

impl Element {
    pub fn as_word(&self) -> Option<&Word> {
        match self {
            Element::Word(word) => Some(word),
            Element::Nat(_) => None,
        }
    }

    /// Its symbols, or its binary digits.
    pub fn size(&self) -> usize {
        match self {
            Element::Word(word) => word.len(),
            Element::Nat(nat) => dashu_int::ops::BitTest::bit_len(nat),
        }
    }

    /// What a message says of a natural whose digits would take long to find.
    pub fn huge(nat: &UBig) -> Option<String> {
        let n_bits = dashu_int::ops::BitTest::bit_len(nat);
        (n_bits > 1 << 18).then(|| {
            format!(
                "a natural of {}",
                super::text::counted(n_bits, "binary digit")
            )
        })
    }

    pub fn as_nat(&self) -> Option<&UBig> {
        match self {
            Element::Nat(nat) => Some(nat),
            Element::Word(_) => None,
        }
    }
}

impl From<Word> for Element {
    fn from(word: Word) -> Element {
        Element::Word(word)
    }
}

/// The form for messages: as a script writes it, abbreviated if long.
impl fmt::Display for Element {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Element::Nat(nat) if let Some(size) = Element::huge(nat) => f.write_str(&size),
            Element::Nat(nat) => f.write_str(&super::text::clipped(&nat.to_string(), 80)),
            Element::Word(word) => f.write_str(&word.abbreviated()),
        }
    }
}
