//! Listing the members of a language.

use std::sync::Arc;

use super::Language;
use crate::automata::Words;
use crate::base::{Element, Rng};
use crate::eval::{Interpreter, Outcome};

pub enum Found {
    Member(Element),
    End,
}

pub trait Members {
    /// In order: naturals by size, words by length and then by alphabet.
    fn next(&mut self, cx: &mut Interpreter) -> Outcome<Found>;

    /// Some member of about `size` symbols or binary digits, if one is easily found.
    fn random(
        &mut self,
        cx: &mut Interpreter,
        rng: &mut Rng,
        size: usize,
    ) -> Outcome<Option<Element>>;
}

impl Language {
    pub fn members(self: &Arc<Self>, cx: &mut Interpreter) -> Outcome<Box<dyn Members>> {
        Ok(Box::new(Words::new(&cx.budget, &self.dfa)?))
    }
}

impl Members for Words {
    fn next(&mut self, cx: &mut Interpreter) -> Outcome<Found> {
        Ok(Words::next(self, &cx.budget)?.map_or(Found::End, |word| Found::Member(word.into())))
    }

    fn random(
        &mut self,
        cx: &mut Interpreter,
        rng: &mut Rng,
        size: usize,
    ) -> Outcome<Option<Element>> {
        Ok(Words::random(self, &cx.budget, rng, size)?.map(Element::from))
    }
}

struct Listed {
    elements: Arc<[Element]>,
    next: usize,
}

/// The elements in the order given.
pub fn listed_members(elements: Arc<[Element]>) -> Box<dyn Members> {
    Box::new(Listed { elements, next: 0 })
}

impl Members for Listed {
    fn next(&mut self, _: &mut Interpreter) -> Outcome<Found> {
        self.next += 1;
        Ok(self
            .elements
            .get(self.next - 1)
            .cloned()
            .map_or(Found::End, Found::Member))
    }

    fn random(&mut self, _: &mut Interpreter, rng: &mut Rng, _: usize) -> Outcome<Option<Element>> {
        Ok(rng.pick(&self.elements).cloned())
    }
}
