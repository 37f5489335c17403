//! Equality and inclusion.

use super::Language;
use crate::eval::{Claim, Interpreter, Outcome};

impl Language {
    pub fn subset(&self, cx: &mut Interpreter, other: &Language) -> Outcome<Claim> {
        Ok(match self.dfa.least_outside(&cx.budget, &other.dfa)? {
            None => true.into(),
            Some(word) => Claim::fails(
                format!(
                    "{} is in {} but not in {}",
                    word.abbreviated(),
                    self.name,
                    other.name
                ),
                word,
            ),
        })
    }

    pub fn equals(&self, cx: &mut Interpreter, other: &Language) -> Outcome<Claim> {
        Ok(match self.dfa.least_difference(&cx.budget, &other.dfa)? {
            None => true.into(),
            Some(word) => Claim::fails(
                format!(
                    "{} is in only the {}",
                    word.abbreviated(),
                    if self.dfa.accepts(&word) {
                        "first"
                    } else {
                        "second"
                    }
                ),
                word,
            ),
        })
    }

    pub fn proper_subset(&self, cx: &mut Interpreter, other: &Language) -> Outcome<Claim> {
        self.subset(cx, other)?
            .connect(crate::syntax::ast::Logic::And, || {
                Ok(other.subset(cx, self)?.negated())
            })
    }
}
