//! `assume`: facts from the literature, and finding the ones that bear on a claim.

use std::sync::Arc;

use super::value::Closure;
use super::{Claim, Frame, Interpreter, Outcome, Value, builtins};
use crate::base::Alphabet;
use crate::check::Type;
use crate::check::tree::{Domain, Expression, Kind};
use crate::syntax::ast::{Comparison, Logic, Quantity};

pub struct Assumption {
    claim: Arc<Closure>,
    source: String,
}

/// That a builtin claim or a comparison holds, or fails, of these values.
struct Fact {
    predicate: &'static str,
    operands: Vec<Value>,
    truth: bool,
}

/// The alphabets on which an assumption about all of them is put to the test.
const TRIAL_ALPHABETS: [&str; 3] = ["0", "01", "012"];

impl Interpreter {
    pub(super) fn assume(&mut self, claim: Arc<Closure>, source: String) -> Outcome<()> {
        // The library's own are put to the test by the test suite, and not at every start.
        if !self.sources.get(claim.function.span.source).is_library {
            for alphabet in TRIAL_ALPHABETS.map(Alphabet::from) {
                let is_schema = self.in_frame(&claim, [], |cx, frame| {
                    cx.try_to_refute(frame, &claim.function.body, &alphabet)
                })?;
                if !is_schema {
                    break;
                }
            }
        }
        self.assumptions
            .push(Arc::new(Assumption { claim, source }));
        Ok(())
    }

    /// An error if the claim fails, or is open and of no use. Says whether it is about all alphabets.
    fn try_to_refute(
        &mut self,
        frame: Frame,
        claim: &Expression,
        alphabet: &Alphabet,
    ) -> Outcome<bool> {
        if let Kind::Quantifier(all) = &claim.kind
            && matches!(
                (all.quantity, &all.domain),
                (Quantity::Forall, Domain::Alphabets)
            )
        {
            self.stack[frame.base + all.slot] = alphabet.clone().into();
            return self.try_to_refute(frame, &all.body, alphabet).map(|_| true);
        }
        let found: Claim = self.evaluate_as(frame, claim)?;
        let refusal = match found.truth() {
            Some(false) => format!("this assumption is refuted: {found}"),
            None if self.facts_in(frame, claim, true, Some(alphabet))?.is_empty() => {
                "ilp has no use for an assumption of this form; it takes conditions of families, tell-tales, `==` and `<=`, under `not`, `and` and `implies`".into()
            }
            _ => return Ok(false),
        };
        Err(super::Fault::from(refusal).at(claim.span))
    }

    /// What follows from `claim` having the given truth, for `alphabet` where it speaks of all.
    fn facts_in(
        &mut self,
        frame: Frame,
        claim: &Expression,
        truth: bool,
        alphabet: Option<&Alphabet>,
    ) -> Outcome<Vec<Fact>> {
        let fact = |predicate, operands, truth| {
            vec![Fact {
                predicate,
                operands,
                truth,
            }]
        };
        Ok(match (&claim.kind, truth) {
            (Kind::Not(inner), _) => self.facts_in(frame, inner, !truth, alphabet)?,
            (Kind::Logic(Logic::And, left, right), true)
            | (Kind::Logic(Logic::Or, left, right), false) => {
                let mut facts = self.facts_in(frame, left, truth, alphabet)?;
                facts.extend(self.facts_in(frame, right, truth, alphabet)?);
                facts
            }
            (Kind::Logic(Logic::Implies, premise, conclusion), true) => {
                match self.evaluate_as::<Claim>(frame, premise)? {
                    premise if premise.truth() == Some(true) && !premise.is_tested => {
                        self.facts_in(frame, conclusion, true, alphabet)?
                    }
                    _ => Vec::new(),
                }
            }
            (Kind::Quantifier(all), true)
                if matches!(
                    (all.quantity, &all.domain),
                    (Quantity::Forall, Domain::Alphabets)
                ) && let Some(chosen) = alphabet =>
            {
                self.stack[frame.base + all.slot] = chosen.clone().into();
                self.facts_in(frame, &all.body, true, alphabet)?
            }
            (Kind::Compare(comparison, left, right), _) => {
                let (left, right) = (self.evaluate(frame, left)?, self.evaluate(frame, right)?);
                let forth =
                    |predicate, truth| fact(predicate, vec![left.clone(), right.clone()], truth);
                let back =
                    |predicate, truth| fact(predicate, vec![right.clone(), left.clone()], truth);
                let groups = match (comparison, truth) {
                    (Comparison::Equal, true) | (Comparison::Unequal, false) => vec![
                        forth("==", true),
                        back("==", true),
                        forth("<=", true),
                        back("<=", true),
                    ],
                    (Comparison::Equal, false) | (Comparison::Unequal, true) => {
                        vec![forth("==", false), back("==", false)]
                    }
                    (Comparison::AtMost, _) => vec![forth("<=", truth)],
                    (Comparison::AtLeast, _) => vec![back("<=", truth)],
                    (Comparison::Less, true) => vec![forth("<=", true), back("<=", false)],
                    (Comparison::Greater, true) => vec![back("<=", true), forth("<=", false)],
                    _ => Vec::new(),
                };
                groups.into_iter().flatten().collect()
            }
            (
                Kind::CallBuiltin {
                    candidates,
                    arguments,
                },
                _,
            ) => {
                let signature = &builtins::library().signatures[candidates[0].builtin];
                if !signature
                    .parameters
                    .iter()
                    .any(|parameter| parameter.accepts == Type::Family)
                {
                    return Ok(Vec::new());
                }
                let mut operands = vec![Value::None; signature.parameters.len()];
                for (argument, &target) in arguments.iter().zip(&candidates[0].targets) {
                    let value = self.evaluate(frame, argument)?;
                    operands[target] =
                        self.conform(value, &signature.parameters[target].accepts)?;
                }
                fact(signature.name, operands, truth)
            }
            _ => Vec::new(),
        })
    }

    /// What has been assumed of `predicate` on these operands, with its source.
    pub(super) fn assumed(
        &mut self,
        predicate: &str,
        operands: &[Value],
    ) -> Outcome<Option<Claim>> {
        Ok(self
            .assumed_of(operands)?
            .into_iter()
            .find(|(name, _)| *name == predicate)
            .map(|(_, claim)| claim))
    }

    /// Every predicate that has been assumed to hold or to fail of these operands.
    pub(super) fn assumed_of(&mut self, operands: &[Value]) -> Outcome<Vec<(&'static str, Claim)>> {
        let alphabet = operands.iter().find_map(|operand| {
            if let Value::Family(family) = operand {
                family.alphabet()
            } else {
                None
            }
        });
        let are_same = |one: &Value, other: &Value| match (one, other) {
            (Value::Machine(crate::automata::Machine::Dfa(dfa)), Value::Language(language)) => {
                language.is_identical(&super::language::Language::of_dfa(dfa.clone()))
            }
            _ => one.is_identical(other),
        };
        let all = std::mem::take(&mut self.assumptions);
        let mut found = Vec::new();
        let result = self.uncounted(|cx| {
            all.iter().try_for_each(|assumption| {
                // A premise may rest on earlier assumptions only, so nothing rests on itself.
                let facts = cx.in_frame(&assumption.claim, [], |cx, frame| {
                    cx.facts_in(
                        frame,
                        &assumption.claim.function.body,
                        true,
                        alphabet.as_ref(),
                    )
                })?;
                let bearing = facts.into_iter().filter(|fact| {
                    fact.operands.len() == operands.len()
                        && fact
                            .operands
                            .iter()
                            .zip(operands)
                            .all(|(one, other)| are_same(one, other))
                });
                found.extend(bearing.map(|fact| {
                    (
                        fact.predicate,
                        Claim::from(fact.truth).because(format!("assumed: {}", assumption.source)),
                    )
                }));
                cx.assumptions.push(assumption.clone());
                Ok(())
            })
        });
        self.assumptions = all;
        result.map(|()| found)
    }
}
