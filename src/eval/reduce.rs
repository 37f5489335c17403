//! The kinds of expression that loops and recursion spend their time in. Results travel packed in a
//! register, since most are small naturals.

use std::borrow::Cow;
use std::sync::Arc;

use super::operators::small_arithmetic;
use super::value::Closure;
use super::{Frame, Interpreter, Outcome, Value};
use crate::check::Type;
use crate::check::tree::{Expression, Kind};

/// A natural, or [`Packed::ASIDE`]. That must be unpacked before anything else is evaluated.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Packed(u64);

impl Packed {
    /// The value lies in the interpreter's `aside`.
    const ASIDE: Packed = Packed(u64::MAX);

    #[inline(always)]
    fn nat(self) -> Option<u64> {
        (self != Packed::ASIDE).then_some(self.0)
    }
}

impl Interpreter {
    #[inline(always)]
    pub(super) fn evaluate(&mut self, frame: Frame, expression: &Expression) -> Outcome {
        let packed = self.reduce(frame, expression)?;
        Ok(self.unpack(packed))
    }

    #[inline(always)]
    pub(super) fn pack(&mut self, value: Value) -> Packed {
        match value {
            Value::Nat(nat) if Packed(nat) != Packed::ASIDE => {
                // It owns nothing, and forgetting it spares a call.
                std::mem::forget(value);
                Packed(nat)
            }
            _ => {
                // What lay there has been taken.
                std::mem::forget(std::mem::replace(&mut self.aside, value));
                Packed::ASIDE
            }
        }
    }

    #[inline(always)]
    pub(super) fn unpack(&mut self, packed: Packed) -> Value {
        packed
            .nat()
            .map_or_else(|| std::mem::take(&mut self.aside), Value::Nat)
    }

    /// Variables, constants and one operation on them, which most operands are, need no call.
    #[inline(always)]
    pub(super) fn reduce(&mut self, frame: Frame, expression: &Expression) -> Outcome<Packed> {
        let small = match &expression.kind {
            Kind::Arithmetic(operator, left, right) => self
                .operands(frame, left, right)
                .and_then(|(left, right)| small_arithmetic(*operator, left, right)),
            _ => self.operand(frame, expression),
        };
        match small.map(Packed) {
            Some(packed) if packed != Packed::ASIDE => Ok(packed),
            _ => self.reduce_fully(frame, expression),
        }
    }

    #[inline(always)]
    fn operand(&self, frame: Frame, expression: &Expression) -> Option<u64> {
        match expression.kind {
            Kind::Nat(nat) => Some(nat),
            Kind::Local(slot) if let Value::Nat(nat) = self.stack[frame.base + slot] => Some(nat),
            Kind::Captured(index) if let Value::Nat(nat) = frame.closure?.captured.0[index] => {
                Some(nat)
            }
            _ => None,
        }
    }

    #[inline(always)]
    fn operands(&self, frame: Frame, left: &Expression, right: &Expression) -> Option<(u64, u64)> {
        Some((self.operand(frame, left)?, self.operand(frame, right)?))
    }

    fn reduce_fully(&mut self, frame: Frame, mut expression: &Expression) -> Outcome<Packed> {
        loop {
            return match &expression.kind {
                Kind::If(condition, then, otherwise) => {
                    expression = if self.test(frame, condition)? {
                        then
                    } else {
                        otherwise
                    };
                    match self.operand(frame, expression).map(Packed) {
                        Some(packed) if packed != Packed::ASIDE => Ok(packed),
                        _ => continue,
                    }
                }
                Kind::Arithmetic(operator, left, right) => {
                    let left = self.reduce(frame, left)?;
                    let Some(one) = left.nat() else {
                        return self.operate(frame, expression, left, None);
                    };
                    let right = self.reduce(frame, right)?;
                    match right
                        .nat()
                        .and_then(|other| small_arithmetic(*operator, one, other))
                        .map(Packed)
                    {
                        Some(packed) if packed != Packed::ASIDE => Ok(packed),
                        _ => self.operate(frame, expression, left, Some(right)),
                    }
                }
                Kind::Convert(inner, declared) => match self.reduce(frame, inner)? {
                    packed if packed != Packed::ASIDE && matches!(declared, Type::Nat) => {
                        Ok(packed)
                    }
                    packed => self
                        .conform_packed(packed, declared)
                        .map_err(|fault| fault.at(expression.span)),
                },
                Kind::Call {
                    callee,
                    arguments,
                    labels,
                } if labels.is_empty()
                    && let Some(closure) = self.named_function(frame, callee)
                    && arguments.len() == closure.function.parameters.len() =>
                {
                    let base = self.push_arguments(frame, arguments)?;
                    let result = self.enter(base, &closure);
                    self.pop_to(base);
                    result.map_err(|fault| self.blame(fault, expression.span))
                }
                Kind::Compare(comparison, left, right) => {
                    let left = self.reduce(frame, left)?;
                    let Some(one) = left.nat() else {
                        return self.operate(frame, expression, left, None);
                    };
                    let right = self.reduce(frame, right)?;
                    let Some(other) = right.nat() else {
                        return self.operate(frame, expression, left, Some(right));
                    };
                    Ok(self.pack(Value::Bool(comparison.holds(one.cmp(&other)))))
                }
                _ => self.reduce_value(frame, expression),
            };
        }
    }

    /// A function that calls itself is borrowed, since counting references is slow.
    #[inline(always)]
    fn named_function<'a>(
        &self,
        frame: Frame<'a>,
        callee: &Expression,
    ) -> Option<Cow<'a, Arc<Closure>>> {
        match callee.kind {
            Kind::Itself => frame.closure.map(Cow::Borrowed),
            Kind::Global(slot) if let Value::Function(named) = &self.globals[slot] => Some(
                frame
                    .closure
                    .filter(|own| Arc::ptr_eq(own, named))
                    .map_or_else(|| Cow::Owned(named.clone()), Cow::Borrowed),
            ),
            _ => None,
        }
    }

    /// Finishes arithmetic or a comparison that is not on small naturals, or has no small result.
    #[inline(never)]
    fn operate(
        &mut self,
        frame: Frame,
        whole: &Expression,
        left: Packed,
        right: Option<Packed>,
    ) -> Outcome<Packed> {
        let (Kind::Arithmetic(.., pending) | Kind::Compare(.., pending)) = &whole.kind else {
            return Ok(left);
        };
        let left = self.unpack(left);
        let right = match right {
            Some(right) => self.unpack(right),
            None => self.evaluate(frame, pending)?,
        };
        let result = match whole.kind {
            Kind::Arithmetic(operator, ..) => self.arithmetic(operator, left, right),
            Kind::Compare(comparison, ..) => self.compare(comparison, left, right),
            _ => Ok(left),
        };
        let value = result.map_err(|fault| fault.at(whole.span))?;
        Ok(self.pack(value))
    }

    #[inline(never)]
    fn conform_packed(&mut self, packed: Packed, declared: &Type) -> Outcome<Packed> {
        let value = self.unpack(packed);
        let value = self.conform(value, declared)?;
        Ok(self.pack(value))
    }

    #[inline(never)]
    fn reduce_value(&mut self, frame: Frame, expression: &Expression) -> Outcome<Packed> {
        let value = match &expression.kind {
            Kind::Local(slot) => self.stack[frame.base + slot].clone(),
            Kind::Nat(nat) => Value::Nat(*nat),
            Kind::Captured(index) => frame
                .closure
                .map_or(Value::Unit, |closure| closure.captured.0[*index].clone()),
            Kind::Global(slot) => self.globals[*slot].clone(),
            Kind::Call {
                callee,
                arguments,
                labels,
            } => {
                let callee = self.evaluate(frame, callee)?;
                let base = self.push_arguments(frame, arguments)?;
                self.call_from(base, &callee, labels)
                    .map_err(|fault| self.blame(fault, expression.span))?
            }
            Kind::CallBuiltin {
                candidates,
                arguments,
            } => {
                let base = self.push_arguments(frame, arguments)?;
                let outer = std::mem::replace(&mut self.site, expression.span);
                let result = self.call_builtin(base, candidates, arguments);
                self.site = outer;
                self.pop_to(base);
                result.map_err(|fault| self.blame(fault, expression.span))?
            }
            Kind::Block(statements, last) => {
                statements
                    .iter()
                    .try_for_each(|statement| self.execute(frame, statement))?;
                return self.reduce(frame, last);
            }
            _ => self
                .evaluate_rarely(frame, expression)
                .map_err(|fault| fault.at(expression.span))?,
        };
        Ok(self.pack(value))
    }

    #[inline(always)]
    fn test(&mut self, frame: Frame, condition: &Expression) -> Outcome<bool> {
        if let Kind::Compare(comparison, left, right) = &condition.kind
            && let Some((left, right)) = self.operands(frame, left, right)
        {
            return Ok(comparison.holds(left.cmp(&right)));
        }
        self.test_fully(frame, condition)
    }

    #[inline(never)]
    fn test_fully(&mut self, frame: Frame, condition: &Expression) -> Outcome<bool> {
        self.evaluate_as(frame, condition)
    }

    #[inline(always)]
    fn push_arguments(&mut self, frame: Frame, arguments: &[Expression]) -> Outcome<usize> {
        let base = self.stack.len();
        for argument in arguments {
            match self
                .reduce(frame, argument)
                .inspect_err(|_| self.stack.truncate(base))?
                .nat()
            {
                // Unlike `push`, this builds the value in its place.
                Some(nat) => self.stack.extend(std::iter::once(nat).map(Value::Nat)),
                None => self.stack.push(std::mem::take(&mut self.aside)),
            }
        }
        Ok(base)
    }

    /// Like `truncate`, without a call for each natural.
    #[inline(always)]
    pub(super) fn pop_to(&mut self, base: usize) {
        while self.stack.len() > base {
            if !matches!(self.stack.last(), Some(Value::Nat(_))) {
                return self.stack.truncate(base);
            }
            std::mem::forget(self.stack.pop());
        }
    }
}
