//! The order in which inputs are shown.

use std::sync::Arc;

use dashu_int::ops::BitTest;
use rustc_hash::FxHashSet;

use crate::base::{Element, Rng};
use crate::check::Type;
use crate::eval::convert::{Either, FromValue, Typed};
use crate::eval::language::{Found, Language, Members, listed_members};
use crate::eval::{Interpreter, Outcome, Value};

/// Where inputs come from.
#[derive(Clone)]
pub enum InputSource {
    Language(Arc<Language>),
    List(Arc<[Element]>),
}

/// The members of a source, in plain or in seeded order.
pub struct Inputs {
    members: Box<dyn Members>,
    shuffle: Option<Shuffle>,
}

/// Shows rounds of three: the next input in plain order, and two drawn at random. So the plain
/// order's `n`th input is among the first `3n`.
struct Shuffle {
    rng: Rng,
    /// Those that were drawn before the plain order came to them.
    early: FxHashSet<Element>,
    round: Vec<Element>,
    n_rounds: usize,
}

impl Typed for InputSource {
    fn declared() -> Type {
        Either::<Arc<Language>, Vec<Element>>::declared()
    }
}

impl FromValue for InputSource {
    fn from_value(cx: &mut Interpreter, value: Value) -> Outcome<InputSource> {
        Ok(
            match Either::<Arc<Language>, Vec<Element>>::from_value(cx, value)? {
                Either::Left(language) => InputSource::Language(language),
                Either::Right(elements) => InputSource::List(elements.into()),
            },
        )
    }
}

impl InputSource {
    /// Puts a list in the plain order, unless it is to keep its own.
    pub fn ordered(mut self, keep_order: bool, seed: Option<u64>) -> Outcome<InputSource> {
        match &mut self {
            _ if keep_order && seed.is_some() => {
                return Err("give `keep_order` or `seed`, not both".into());
            }
            InputSource::List(elements) if !keep_order => Arc::make_mut(elements).sort_unstable(),
            _ => {}
        }
        Ok(self)
    }
    pub fn is_known_finite(&self, cx: &mut Interpreter) -> Outcome<bool> {
        match self {
            InputSource::Language(language) => language.is_known_finite(cx),
            InputSource::List(_) => Ok(true),
        }
    }

    pub fn open(&self, cx: &mut Interpreter, seed: Option<u64>) -> Outcome<Inputs> {
        let members = match self {
            InputSource::Language(language) => language.members(cx)?,
            InputSource::List(elements) => listed_members(elements.clone()),
        };
        let shuffle = seed.map(|seed| Shuffle {
            rng: Rng::new(seed),
            early: FxHashSet::default(),
            round: Vec::new(),
            n_rounds: 0,
        });
        Ok(Inputs { members, shuffle })
    }
}

impl Inputs {
    pub fn next(&mut self, cx: &mut Interpreter) -> Outcome<Option<Element>> {
        if let Some(input) = self
            .shuffle
            .as_mut()
            .and_then(|shuffle| shuffle.round.pop())
        {
            return Ok(Some(input));
        }
        let plain = loop {
            match self.members.next(cx)? {
                Found::End => return Ok(None),
                Found::Member(input)
                    if self
                        .shuffle
                        .as_mut()
                        .is_some_and(|shuffle| shuffle.early.remove(&input)) => {}
                Found::Member(input) => break input,
            }
        };
        let Some(shuffle) = &mut self.shuffle else {
            return Ok(Some(plain));
        };
        shuffle.n_rounds += 1;
        let least = match &plain {
            Element::Word(word) => word.len(),
            Element::Nat(nat) => nat.bit_len(),
        };
        let spread = 4 + 2 * shuffle.n_rounds.ilog2() as usize;
        for _ in 0..2 {
            let mut extra = shuffle.rng.below(spread + 1);
            // A finite language may have nothing that long.
            let drawn = loop {
                match self.members.random(cx, &mut shuffle.rng, least + extra)? {
                    None if extra > 0 => extra /= 2,
                    drawn => break drawn,
                }
            };
            shuffle.round.extend(
                drawn.filter(|drawn| *drawn > plain && shuffle.early.insert(drawn.clone())),
            );
        }
        shuffle.round.push(plain);
        shuffle.rng.shuffle(&mut shuffle.round);
        Ok(shuffle.round.pop())
    }
}
