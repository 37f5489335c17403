//! Languages: sets of words or of naturals, with decidable membership.

mod members;
mod relations;

use std::sync::Arc;

pub use members::{Found, Members, listed_members};

use super::{Interpreter, Outcome};
use crate::automata::{Dfa, Machine, SetOperation};
use crate::base::Element;

pub struct Language {
    /// As it prints.
    pub name: String,
    dfa: Arc<Dfa>,
}

impl Language {
    pub fn regular(name: String, dfa: Arc<Dfa>) -> Language {
        Language { name, dfa }
    }

    pub fn of_dfa(dfa: Arc<Dfa>) -> Language {
        Language::regular(Machine::Dfa(dfa.clone()).summary(), dfa)
    }

    pub fn combine(
        &self,
        cx: &mut Interpreter,
        operation: SetOperation,
        other: &Language,
    ) -> Outcome<Language> {
        let name = format!("{}({}, {})", operation.name(), self.name, other.name);
        Ok(Language::regular(
            name,
            self.dfa.combine(&cx.budget, operation, &other.dfa)?.into(),
        ))
    }

    pub fn contains(&self, _: &mut Interpreter, element: &Element) -> Outcome<bool> {
        Ok(element.as_word().is_some_and(|word| self.dfa.accepts(word)))
    }

    pub fn machine(&self, _: &mut Interpreter) -> Outcome<Arc<Dfa>> {
        Ok(self.dfa.clone())
    }

    pub fn is_known_finite(&self, _: &mut Interpreter) -> Outcome<bool> {
        Ok(self.dfa.is_finite())
    }

    /// The language of everything that could be in this one.
    pub fn universe(&self) -> Outcome<Arc<Language>> {
        Ok(Language::of_dfa(Dfa::universal(self.dfa.alphabet().clone()).into()).into())
    }
}
