//! Equality and inclusion: exact for regular languages, and otherwise settled where a proof or a
//! witness is found.

use std::sync::Arc;

use super::{Form, Found, Language, Universe};
use crate::automata::SetOperation;
use crate::base::text::counted;
use crate::base::{Alphabet, Element};
use crate::eval::{Claim, Interpreter, Outcome, Value};
use crate::languages::patterns::Pattern;
use crate::syntax::ast::Logic;

/// The members that a search for a witness tries.
const N_TRIED: usize = 5_000;

impl Language {
    /// Whether it holds `sample`, is not empty, and is a proper subset of `ceiling`.
    pub fn lies_between(
        self: &Arc<Self>,
        cx: &mut Interpreter,
        sample: &[Element],
        ceiling: &Arc<Language>,
    ) -> Outcome<Claim> {
        if !self.holds_all(cx, sample)? {
            return Ok(false.into());
        }
        let is_proper = self.proper_subset(cx, ceiling)?;
        if sample.is_empty() {
            is_proper.connect(Logic::And, || Ok(self.is_empty(cx)?.negated()))
        } else {
            Ok(is_proper)
        }
    }

    pub fn subset(self: &Arc<Self>, cx: &mut Interpreter, other: &Arc<Language>) -> Outcome<Claim> {
        let [one, two] = self.meet(other);
        let claim = Claim::attempted(cx.nested(|cx| one.decide_subset(cx, &two)))?;
        let operands = || [Value::from(self.clone()), other.clone().into()];
        if claim.truth().is_some() {
            Ok(claim)
        } else {
            Ok(cx.assumed("<=", &operands())?.unwrap_or(claim))
        }
    }

    pub fn equals(self: &Arc<Self>, cx: &mut Interpreter, other: &Arc<Language>) -> Outcome<Claim> {
        let [one, two] = self.meet(other);
        if one.is_identical(&two) {
            return Ok(true.into());
        }
        if one.universe.join(&two.universe).is_some()
            && let (Ok(left), Ok(right)) = (one.dfa(cx)?, two.dfa(cx)?)
        {
            let refute = |word: crate::base::Word| {
                if left.accepts(&word) {
                    one.lacked_by(&two, one.element(word))
                } else {
                    two.lacked_by(&one, two.element(word))
                }
            };
            return Claim::attempted(
                left.least_difference(&cx.budget, &right)
                    .map(|word| word.map_or(true.into(), refute))
                    .map_err(Into::into),
            );
        }
        let (forth, back) = (self.subset(cx, other)?, other.subset(cx, self)?);
        let is_back_less = back.truth() == Some(false)
            && back
                .witness
                .order(&forth.witness)
                .is_some_and(|order| order.is_lt());
        let claim = if is_back_less { back } else { forth.and(back) };
        if claim.truth().is_some() {
            Ok(claim)
        } else {
            Ok(cx
                .assumed("==", &[self.clone().into(), other.clone().into()])?
                .unwrap_or(claim))
        }
    }

    /// Where it holds, the witness is a member of `other` that this one lacks.
    pub fn proper_subset(
        self: &Arc<Self>,
        cx: &mut Interpreter,
        other: &Arc<Language>,
    ) -> Outcome<Claim> {
        self.subset(cx, other)?.connect(Logic::And, || {
            let back = other.subset(cx, self)?.negated();
            Ok(if back.truth() == Some(false) {
                back.because("the two are equal")
            } else {
                back
            })
        })
    }

    pub fn is_empty(self: &Arc<Self>, cx: &mut Interpreter) -> Outcome<Claim> {
        let claim = self.subset(cx, &Arc::new(Language::finite(Vec::new())?))?;
        Ok(if claim.truth() == Some(false) {
            Claim::fails(format!("it holds {}", claim.witness.brief()), claim.witness)
        } else {
            claim
        })
    }

    fn lacked_by(&self, other: &Language, member: Element) -> Claim {
        Claim::fails(
            format!(
                "{member} is in {} but not in {}",
                self.brief(),
                other.brief()
            ),
            member,
        )
    }

    fn decide_subset(
        self: &Arc<Self>,
        cx: &mut Interpreter,
        other: &Arc<Language>,
    ) -> Outcome<Claim> {
        let verdict = |outside: Option<Element>| {
            outside.map_or(true.into(), |member| self.lacked_by(other, member))
        };
        let are_alike = self.universe.join(&other.universe).is_some();
        match (&self.form, &other.form) {
            _ if self.is_identical(other) => return Ok(true.into()),
            (Form::Finite(elements), _) => {
                return Ok(verdict(other.first_missing(cx, elements.iter())?.cloned()));
            }
            (Form::Multiples(own), Form::Multiples(theirs)) => {
                return Ok(verdict(
                    own.iter()
                        .find(|prime| !theirs.contains(prime))
                        .map(|&prime| Element::Nat(prime.into())),
                ));
            }
            (Form::Pattern(own), Form::Pattern(theirs))
                if let Some(claim) = self.pattern_subset(cx, own, other, theirs)? =>
            {
                return Ok(claim);
            }
            _ => {}
        }
        let obstacle = match (
            self.dfa(cx)?,
            other.dfa(cx)?,
            &self.form,
            self.universe.alphabet(),
        ) {
            (Ok(own), Ok(theirs), ..) if are_alike => {
                return Ok(verdict(
                    own.least_outside(&cx.budget, &theirs)?
                        .map(|word| self.element(word)),
                ));
            }
            (_, Ok(theirs), Form::Pattern(pattern), Some(alphabet)) if are_alike => {
                match pattern.word_outside(&cx.budget, alphabet, &theirs) {
                    Ok(outside) => return Ok(verdict(outside.map(Element::from))),
                    Err(stop) => crate::eval::Fault::from(stop).into_open_question()?,
                }
            }
            (own, theirs, ..) => own.and(theirs).err().unwrap_or_default(),
        };
        if self.is_subset_by_parts(cx, other)? || self.is_covered_by(cx, other)? {
            return Ok(true.into());
        }
        let mut members = self.listable().members(cx)?;
        for n_tried in 0..N_TRIED {
            match members.next(cx)? {
                Found::Item(member) if !other.contains(cx, &member)? => {
                    return Ok(verdict(Some(member)));
                }
                Found::Item(_) if n_tried + 1 < N_TRIED => {}
                Found::End => return Ok(true.into()),
                _ => {
                    let tried = format!(
                        "the first {} of {} are in {}",
                        counted(n_tried, "member"),
                        self.brief(),
                        other.brief()
                    );
                    return Ok(Claim::unknown(format!("{tried}, but no proof was found"))
                        .because(obstacle));
                }
            }
        }
        Ok(Claim::unknown(obstacle))
    }

    /// A pattern without an alphabet can still show words, over its constants and two symbols more.
    fn listable(self: &Arc<Self>) -> Arc<Language> {
        match (&self.form, &self.universe) {
            (Form::Pattern(pattern), Universe::Words(None)) => {
                Language::of_pattern(Pattern::clone(pattern), Some("01".into())).into()
            }
            _ => self.clone(),
        }
    }

    /// Substitution proves inclusion. Where the lengths are equal it is also needed, and then one
    /// of a few words shows its absence.
    fn pattern_subset(
        self: &Arc<Self>,
        cx: &mut Interpreter,
        own: &Pattern,
        other: &Arc<Language>,
        theirs: &Pattern,
    ) -> Outcome<Option<Claim>> {
        let is_within = self.universe.join(&other.universe).as_ref() == Some(&other.universe);
        if is_within && own.is_instance_of(&cx.budget, theirs)? {
            return Ok(Some(true.into()));
        }
        let alphabet: Alphabet = self
            .listable()
            .universe
            .alphabet()
            .cloned()
            .unwrap_or_default();
        let [plain, odd, ..] = alphabet[..] else {
            return Ok(None);
        };
        let mut probes: Vec<Element> = own
            .probes(plain, odd)
            .chain(own.probes(odd, plain))
            .map(Element::from)
            .collect();
        probes.sort();
        Ok(other
            .first_missing(cx, &probes)?
            .map(|member| self.lacked_by(other, member.clone())))
    }

    /// Whether `other` is regular, and holds everything that could be in this one.
    fn is_covered_by(&self, cx: &mut Interpreter, other: &Arc<Language>) -> Outcome<bool> {
        let (Ok(everything), Ok(theirs)) = (self.universe.language(), other.dfa(cx)?) else {
            return Ok(false);
        };
        let Ok(all) = everything.dfa(cx)? else {
            return Ok(false);
        };
        Ok(self.universe.join(&other.universe).is_some()
            && all.least_outside(&cx.budget, &theirs)?.is_none())
    }

    fn is_subset_by_parts(
        self: &Arc<Self>,
        cx: &mut Interpreter,
        other: &Arc<Language>,
    ) -> Outcome<bool> {
        let mut holds = |one: &Arc<Language>, other: &Arc<Language>| -> Outcome<bool> {
            Ok(one.subset(cx, other)?.truth() == Some(true))
        };
        if let Form::Combined(operation, both) = &self.form {
            let first = holds(&both.parts[0], other)?;
            let needs_second = first == (*operation == SetOperation::Union)
                && *operation != SetOperation::Difference;
            if if needs_second {
                holds(&both.parts[1], other)?
            } else {
                first
            } {
                return Ok(true);
            }
        }
        Ok(match &other.form {
            Form::Combined(SetOperation::Union, both) => {
                holds(self, &both.parts[0])? || holds(self, &both.parts[1])?
            }
            Form::Combined(SetOperation::Intersection, both) => {
                holds(self, &both.parts[0])? && holds(self, &both.parts[1])?
            }
            _ => false,
        })
    }
}
