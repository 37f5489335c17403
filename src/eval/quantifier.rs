//! `exists` and `forall`.

use std::sync::Arc;

use dashu_int::UBig;

use super::convert::FromValue;
use super::language::{Found, Members, Universe};
use super::value::Closure;
use super::{Claim, Frame, Interpreter, Outcome, Value, builtins};
use crate::base::text::counted;
use crate::base::{Element, Limit, Rng};
use crate::check::tree::{Domain, Expression, Kind, Quantifier};
use crate::syntax::ast::{Arithmetic, Comparison, Logic, Quantity};

/// The values that are tried where nothing bounds a variable.
const N_TRIED: usize = 10_000;
/// Up to so many values, trying each is quicker than building an automaton.
const N_QUICKER_BY_TRYING: usize = 200;

/// The parts of an expression that `and` joins.
fn conjuncts(expression: &Expression) -> Vec<&Expression> {
    match &expression.kind {
        Kind::Logic(Logic::And, left, right) => [conjuncts(left), conjuncts(right)].concat(),
        _ => vec![expression],
    }
}

fn mentions(expression: &Expression, slot: usize) -> bool {
    matches!(expression.kind, Kind::Local(own) if own == slot)
        || expression
            .children()
            .into_iter()
            .any(|child| mentions(child, slot))
}

impl Quantifier {
    /// What must hold of the variable for it to settle the claim.
    fn guards(&self) -> Vec<&Expression> {
        match (self.quantity, &self.body.kind) {
            (Quantity::Exists, _) => conjuncts(&self.body),
            (Quantity::Forall, Kind::Logic(Logic::Implies, premise, _)) => conjuncts(premise),
            _ => Vec::new(),
        }
    }

    /// Each guard of a natural variable that compares a term with it to a term without it, as
    /// `with`, comparison, `without`.
    fn bounds(&self) -> Vec<(&Expression, Comparison, &Expression)> {
        let guards = self
            .guards()
            .into_iter()
            .filter(|_| matches!(self.domain, Domain::Nat));
        guards
            .filter_map(|guard| match &guard.kind {
                Kind::Compare(comparison, left, right) if !mentions(right, self.slot) => {
                    Some((&**left, *comparison, &**right))
                }
                Kind::Compare(comparison, left, right) if !mentions(left, self.slot) => {
                    Some((&**right, comparison.flipped(), &**left))
                }
                _ => None,
            })
            .collect()
    }
}

impl Interpreter {
    pub(super) fn universe(&mut self, frame: Frame, domain: &Domain) -> Outcome<Universe> {
        match domain {
            Domain::Nat => Ok(Universe::Nats),
            Domain::Words(alphabet) => Ok(Universe::Words(
                alphabet
                    .as_ref()
                    .map(|alphabet| self.evaluate_as(frame, alphabet))
                    .transpose()?,
            )),
            _ => Err("outside `assume`, a variable here ranges over naturals or words".into()),
        }
    }

    pub(super) fn quantify(&mut self, frame: Frame, quantifier: &Quantifier) -> Outcome<Claim> {
        let is_existential = quantifier.quantity == Quantity::Exists;
        let mut n_values = None;
        for (term, comparison, limit) in quantifier.bounds() {
            if matches!(
                comparison,
                Comparison::Equal | Comparison::Less | Comparison::AtMost
            ) && self.is_increasing(frame, term, quantifier.slot)?
            {
                let limit = self.evaluate(frame, limit)?;
                let first = self.first_reaching(frame, term, quantifier.slot, &limit)?;
                if comparison == Comparison::Equal {
                    self.stack[frame.base + quantifier.slot] = first.into();
                    return self.evaluate_as(frame, &quantifier.body);
                }
                let count = usize::try_from(first)
                    .unwrap_or(usize::MAX)
                    .saturating_add(1);
                n_values = Some(n_values.map_or(count, |other: usize| other.min(count)));
            }
        }
        let n_values = n_values.filter(|&count| self.budget.allow(Limit::Items, count).is_ok());
        let mut obstacle = String::new();
        if n_values.is_none_or(|count| count > N_QUICKER_BY_TRYING) {
            match self.decide_quantifier(frame, quantifier) {
                Ok(claim) => return Ok(claim),
                Err(fault) => obstacle = fault.into_open_question()?,
            }
        }
        let mut values = self.universe(frame, &quantifier.domain)?.members(self)?;
        let mut so_far = Claim::from(!is_existential);
        for _ in 0..n_values.unwrap_or(N_TRIED) {
            self.budget.poll()?;
            let Found::Item(value) = values.next(self)? else {
                return Ok(so_far);
            };
            self.stack[frame.base + quantifier.slot] = value.clone().into();
            let claim: Claim = self.evaluate_as(frame, &quantifier.body)?;
            match claim.truth() {
                Some(truth) if truth == is_existential => return Ok(claim.settled_by(value)),
                Some(_) => {}
                // Each further value would cost a whole search too.
                None if n_values.is_none() => return Ok(claim),
                None => so_far = claim,
            }
        }
        Ok(if n_values.is_some() {
            so_far
        } else {
            Claim::unknown(obstacle).because(format!(
                "none of the first {} settles it",
                counted(N_TRIED, "value")
            ))
        })
    }

    /// Whether the form of `term` shows that it grows strictly with the natural in `slot`.
    fn is_increasing(&mut self, frame: Frame, term: &Expression, slot: usize) -> Outcome<bool> {
        let at_least = |cx: &mut Self, constant: &Expression, least: u64| -> Outcome<bool> {
            Ok(!mentions(constant, slot)
                && match cx.evaluate(frame, constant)? {
                    Value::Word(word) => word.len() as u64 >= least,
                    other => other.to_nat().is_some_and(|nat| nat >= least.into()),
                })
        };
        let (left, right, least_left, least_right) = match &term.kind {
            Kind::Local(own) => return Ok(*own == slot),
            Kind::Arithmetic(Arithmetic::Add, left, right) => (&**left, &**right, 0, 0),
            Kind::Arithmetic(Arithmetic::Multiply, left, right) => (&**left, &**right, 1, 1),
            Kind::Arithmetic(Arithmetic::Power, left, right)
                if !mentions(left, slot) || !mentions(right, slot) =>
            {
                (&**left, &**right, 2, 1)
            }
            Kind::CallBuiltin {
                candidates,
                arguments,
            } if builtins::library().signatures[candidates[0].builtin].name == "repeat"
                && candidates[0].targets == [0, 1] =>
            {
                (&arguments[0], &arguments[1], 1, 1)
            }
            _ => return Ok(false),
        };
        Ok(
            match (
                self.is_increasing(frame, left, slot)?,
                self.is_increasing(frame, right, slot)?,
            ) {
                (true, true) => true,
                (true, false) => at_least(self, right, least_right)?,
                (false, true) => at_least(self, left, least_left)?,
                (false, false) => false,
            },
        )
    }

    /// The least value of the variable at which an increasing `term` is `limit` or more.
    fn first_reaching(
        &mut self,
        frame: Frame,
        term: &Expression,
        slot: usize,
        limit: &Value,
    ) -> Outcome<UBig> {
        let mut falls_short = |value: &UBig| -> Outcome<bool> {
            self.stack[frame.base + slot] = value.clone().into();
            Ok(self
                .evaluate(frame, term)?
                .order(limit)
                .is_some_and(|order| order.is_lt()))
        };
        let (mut low, mut high) = (UBig::ZERO, UBig::ZERO);
        while falls_short(&high)? {
            (low, high) = (&high + 1u8, high * 2u8 + 1u8);
        }
        while low < high {
            let middle = (&low + &high) / 2u8;
            if falls_short(&middle)? {
                low = middle + 1u8
            } else {
                high = middle
            }
        }
        Ok(low)
    }
}

/// The candidates for `{ x: T | exists k: nat | x == TERM and … }` where the term grows with `k`:
/// its values, which may lie far apart.
pub struct Image {
    condition: Arc<Closure>,
    next: u64,
}

impl Image {
    pub fn of(cx: &mut Interpreter, condition: &Arc<Closure>) -> Outcome<Option<Image>> {
        let image = Image {
            condition: condition.clone(),
            next: 0,
        };
        let is_increasing = image.with_term(cx, |cx, frame, term, slot| {
            cx.is_increasing(frame, term, slot)
        })?;
        Ok((is_increasing == Some(true)).then_some(image))
    }

    fn with_term<X>(
        &self,
        cx: &mut Interpreter,
        work: impl FnOnce(&mut Interpreter, Frame, &Expression, usize) -> Outcome<X>,
    ) -> Outcome<Option<X>> {
        let function = &self.condition.function;
        let found = conjuncts(&function.body)
            .into_iter()
            .find_map(|part| match &part.kind {
                Kind::Quantifier(quantifier) if quantifier.quantity == Quantity::Exists => {
                    let equations =
                        quantifier
                            .bounds()
                            .into_iter()
                            .filter(|&(term, comparison, _)| {
                                comparison == Comparison::Equal && !mentions(term, 0)
                            });
                    equations
                        .into_iter()
                        .find(|(.., other)| matches!(other.kind, Kind::Local(0)))
                        .map(|(term, ..)| (term, quantifier.slot))
                }
                _ => None,
            });
        found
            .map(|(term, slot)| {
                cx.in_frame(&self.condition, [], |cx, frame| work(cx, frame, term, slot))
            })
            .transpose()
    }

    fn at(&self, cx: &mut Interpreter, value: u64) -> Outcome<Option<Element>> {
        self.with_term(cx, |cx, frame, term, slot| {
            cx.stack[frame.base + slot] = value.into();
            let element = cx.evaluate(frame, term)?;
            Element::from_value(cx, element)
        })
    }
}

impl Members for Image {
    fn next(&mut self, cx: &mut Interpreter) -> Outcome<Found> {
        self.next += 1;
        Ok(self.at(cx, self.next - 1)?.map_or(Found::End, Found::Item))
    }

    fn random(
        &mut self,
        cx: &mut Interpreter,
        rng: &mut Rng,
        size: usize,
    ) -> Outcome<Option<Element>> {
        self.at(cx, self.next + rng.below(size + 1) as u64)
    }
}
