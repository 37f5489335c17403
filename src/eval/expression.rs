//! Evaluating expressions. The common kinds come first, and keep the stack frame small.

use std::sync::Arc;

use super::convert::FromValue;
use super::family::Family;
use super::language::{Form, Language};
use super::operators::small_arithmetic;
use super::value::{Closure, Nested};
use super::{Claim, Frame, Interpreter, Outcome, Value};
use crate::base::{Element, Word};
use crate::check::tree::{Expression, Function, Kind};
use crate::sample::{Example, Observation};
use crate::syntax::ast::Logic;

impl Interpreter {
    /// Variables and small naturals, which most operands are, need no call.
    #[inline(always)]
    pub(super) fn evaluate(&mut self, frame: Frame, expression: &Expression) -> Outcome {
        match self.small(frame, expression) {
            Some(nat) => Ok(Value::Nat(nat)),
            None => self.evaluate_fully(frame, expression),
        }
    }

    #[inline(always)]
    fn small(&self, frame: Frame, expression: &Expression) -> Option<u64> {
        match expression.kind {
            Kind::Nat(nat) => Some(nat),
            Kind::Local(slot) => {
                if let Value::Nat(nat) = self.stack[frame.base + slot] {
                    Some(nat)
                } else {
                    None
                }
            }
            _ => None,
        }
    }

    fn evaluate_fully(&mut self, frame: Frame, mut expression: &Expression) -> Outcome {
        loop {
            return match &expression.kind {
                Kind::Local(slot) => Ok(self.stack[frame.base + slot].clone()),
                Kind::Nat(nat) => Ok(Value::Nat(*nat)),
                Kind::If(condition, then, otherwise) => {
                    expression = if self.test(frame, condition)? {
                        then
                    } else {
                        otherwise
                    };
                    continue;
                }
                Kind::Arithmetic(operator, left, right) => {
                    let (left, right) = (self.evaluate(frame, left)?, self.evaluate(frame, right)?);
                    if let (Value::Nat(one), Value::Nat(other)) = (&left, &right)
                        && let Some(nat) = small_arithmetic(*operator, *one, *other)
                    {
                        // Neither owns anything, and forgetting them spares two calls.
                        std::mem::forget((left, right));
                        return Ok(Value::Nat(nat));
                    }
                    self.arithmetic(*operator, left, right)
                        .map_err(|fault| fault.at(expression.span))
                }
                Kind::Compare(comparison, left, right) => {
                    let (left, right) = (self.evaluate(frame, left)?, self.evaluate(frame, right)?);
                    if let (Value::Nat(one), Value::Nat(other)) = (&left, &right) {
                        let truth = comparison.holds(one.cmp(other));
                        std::mem::forget((left, right));
                        return Ok(Value::Bool(truth));
                    }
                    self.compare(*comparison, left, right)
                        .map_err(|fault| fault.at(expression.span))
                }
                Kind::Call {
                    callee,
                    arguments,
                    labels,
                } => {
                    let callee = self.evaluate(frame, callee)?;
                    let base = self.push_arguments(frame, arguments)?;
                    self.call_from(base, &callee, labels)
                        .map_err(|fault| self.blame(fault, expression.span))
                }
                Kind::CallBuiltin {
                    candidates,
                    arguments,
                } => {
                    let base = self.push_arguments(frame, arguments)?;
                    let outer = std::mem::replace(&mut self.site, expression.span);
                    let result = self.call_builtin(base, candidates, arguments);
                    self.site = outer;
                    self.stack.truncate(base);
                    result.map_err(|fault| self.blame(fault, expression.span))
                }
                Kind::Block(statements, last) => {
                    statements
                        .iter()
                        .try_for_each(|statement| self.execute(frame, statement))?;
                    expression = last;
                    continue;
                }
                Kind::Captured(index) => Ok(frame
                    .closure
                    .map_or(Value::Unit, |closure| closure.captured.0[*index].clone())),
                Kind::Global(slot) => Ok(self.globals[*slot].clone()),
                _ => self
                    .evaluate_rarely(frame, expression)
                    .map_err(|fault| fault.at(expression.span)),
            };
        }
    }

    #[inline(always)]
    fn test(&mut self, frame: Frame, condition: &Expression) -> Outcome<bool> {
        if let Kind::Compare(comparison, left, right) = &condition.kind
            && let (Some(left), Some(right)) = (self.small(frame, left), self.small(frame, right))
        {
            return Ok(comparison.holds(left.cmp(&right)));
        }
        self.evaluate_as(frame, condition)
    }

    #[inline(always)]
    fn push_arguments(&mut self, frame: Frame, arguments: &[Expression]) -> Outcome<usize> {
        let base = self.stack.len();
        for argument in arguments {
            let value = self
                .evaluate(frame, argument)
                .inspect_err(|_| self.stack.truncate(base))?;
            self.stack.push(value);
        }
        Ok(base)
    }

    #[inline]
    pub(super) fn evaluate_as<X: FromValue>(
        &mut self,
        frame: Frame,
        expression: &Expression,
    ) -> Outcome<X> {
        let value = self.evaluate(frame, expression)?;
        X::from_value(self, value).map_err(|fault| fault.at(expression.span))
    }

    pub(super) fn evaluate_optional<X: FromValue>(
        &mut self,
        frame: Frame,
        expression: &Option<Expression>,
    ) -> Outcome<Option<X>> {
        expression
            .as_ref()
            .map(|expression| self.evaluate_as(frame, expression))
            .transpose()
    }

    pub(super) fn evaluate_all(
        &mut self,
        frame: Frame,
        expressions: &[Expression],
    ) -> Outcome<Vec<Value>> {
        let mut values = Vec::with_capacity(expressions.len());
        for expression in expressions {
            values.push(self.evaluate(frame, expression)?);
        }
        Ok(values)
    }

    pub(super) fn close(
        &mut self,
        frame: Frame,
        function: &Arc<Function>,
    ) -> Outcome<Arc<Closure>> {
        Ok(Arc::new(Closure {
            function: function.clone(),
            captured: Nested(self.evaluate_all(frame, &function.captures)?),
        }))
    }

    /// A set-builder as it was written, with the naturals and words that it has captured put in.
    fn describe_builder(&self, condition: &Closure) -> String {
        let plain = condition
            .function
            .captures
            .iter()
            .zip(&condition.captured.0)
            .filter(|(_, value)| matches!(value, Value::Nat(_) | Value::Big(_) | Value::Word(_)));
        let values: Vec<(&str, String)> = plain
            .map(|(capture, value)| (self.sources.text(capture.span), value.brief()))
            .collect();
        self.sources.quote_with(condition.function.span, &values)
    }

    #[inline(never)]
    fn evaluate_rarely(&mut self, frame: Frame, expression: &Expression) -> Outcome {
        let on_its_line = |cx: &Self, input: Element, observation| {
            Example::new(input, observation)
                .on_line(cx.sources.line(expression.span))
                .into()
        };
        Ok(match &expression.kind {
            Kind::Unit => Value::Unit,
            Kind::None => Value::None,
            Kind::Bool(truth) => Value::Bool(*truth),
            Kind::Big(nat) => Value::Big(nat.clone()),
            Kind::Real(real) => Value::Real(*real),
            Kind::Word(word) => Value::Word(word.clone()),
            Kind::Machine(machine) => Value::Machine(machine.clone()),
            Kind::Itself => frame.closure.cloned().map_or(Value::Unit, Value::Function),
            Kind::Builtin(builtin) => Value::Builtin(*builtin),
            Kind::List(items) => Value::List(self.evaluate_all(frame, items)?.into()),
            Kind::Tuple(parts) => Value::Tuple(self.evaluate_all(frame, parts)?.into()),
            Kind::Labelled(label, input) => {
                let input = self.evaluate_as(frame, input)?;
                on_its_line(self, input, Observation::Label(*label))
            }
            Kind::Pair(input, output) => {
                let (input, output): (Word, Word) = (
                    self.evaluate_as(frame, input)?,
                    self.evaluate_as(frame, output)?,
                );
                on_its_line(self, input.into(), Observation::Output(output, None))
            }
            Kind::Not(operand) => match self.evaluate(frame, operand)? {
                Value::Bool(truth) => Value::Bool(!truth),
                claim => Claim::from_value(self, claim)?.negated().into(),
            },
            Kind::Logic(logic, left, right) => match (logic, self.evaluate(frame, left)?) {
                (Logic::And, Value::Bool(false)) => Value::Bool(false),
                (Logic::Or, Value::Bool(true)) | (Logic::Implies, Value::Bool(false)) => {
                    Value::Bool(true)
                }
                (_, Value::Bool(_)) => match self.evaluate(frame, right)? {
                    truth @ Value::Bool(_) => truth,
                    claim => Claim::from_value(self, claim)?.into(),
                },
                (_, claim) => Claim::from_value(self, claim)?
                    .connect(*logic, || self.evaluate_as(frame, right))?
                    .into(),
            },
            Kind::In(item, container) => {
                let (item, container) = (
                    self.evaluate(frame, item)?,
                    self.evaluate(frame, container)?,
                );
                self.contains(container, item)?
            }
            Kind::Range(start, end) => {
                let (start, end) = (
                    self.evaluate_as(frame, start)?,
                    self.evaluate_as(frame, end)?,
                );
                self.range(start, end)?
            }
            Kind::Index(subject, index) => {
                let (subject, index) = (
                    self.evaluate(frame, subject)?,
                    self.evaluate_as(frame, index)?,
                );
                self.index(subject, index)?
            }
            Kind::Field(subject, name) => {
                let subject = self.evaluate(frame, subject)?;
                self.field(subject, name)?
            }
            Kind::Convert(inner, declared) => {
                let value = self.evaluate(frame, inner)?;
                self.conform(value, declared)?
            }
            Kind::Function(function) => Value::Function(self.close(frame, function)?),
            Kind::Simulate { clauses, is_shown } => {
                self.simulate(frame, clauses, is_shown.then_some(expression.span))?
            }
            Kind::Builder(domain, condition) => {
                let (universe, condition) =
                    (self.universe(frame, domain)?, self.close(frame, condition)?);
                Language::new(
                    self.describe_builder(&condition),
                    universe,
                    Form::Builder(condition),
                )
                .into()
            }
            Kind::Quantifier(quantifier) => self.quantify(frame, quantifier)?.into(),
            Kind::Family(family) => self.declare_family(frame, family)?.into(),
            Kind::Named(family, name) => self
                .evaluate_as::<Arc<Family>>(frame, family)?
                .renamed(name)
                .into(),
            Kind::Nat(_)
            | Kind::Local(_)
            | Kind::Captured(_)
            | Kind::Global(_)
            | Kind::If(..)
            | Kind::Block(..) => self.evaluate_fully(frame, expression)?,
            Kind::Arithmetic(..)
            | Kind::Compare(..)
            | Kind::Call { .. }
            | Kind::CallBuiltin { .. } => self.evaluate_fully(frame, expression)?,
        })
    }
}
