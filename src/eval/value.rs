//! Values. None ever changes, and whatever is large is shared.

use std::cmp::Ordering;
use std::ops::Deref;
use std::sync::Arc;

use dashu_int::UBig;

use super::Claim;
use super::family::Family;
use super::language::Language;
use super::learner::Learner;
use super::picture::Picture;
use super::presentation::Presentation;
use super::run::Run;
use super::table::Table;
use crate::automata::Machine;
use crate::base::{Alphabet, Element, Symbol, Word};
use crate::check::tree::Function;
use crate::check::{FunctionType, Type};
use crate::sample::{Example, Observation};

#[derive(Clone, Default)]
#[repr(u64)]
pub enum Value {
    #[default]
    Unit,
    None,
    Bool(bool),
    Nat(u64),
    Real(f64),
    /// The first of the builtins that share a name.
    Builtin(usize),
    /// A natural that does not fit in [`Value::Nat`].
    Big(Arc<UBig>),
    Word(Word),
    List(Items),
    /// In order, without repeats.
    Set(Items),
    Tuple(Items),
    Function(Arc<Closure>),
    Alphabet(Alphabet),
    Language(Arc<Language>),
    Family(Arc<Family>),
    Machine(Machine),
    Example(Arc<Example>),
    Presentation(Arc<Presentation>),
    Learner(Arc<Learner>),
    Claim(Arc<Claim>),
    Run(Arc<Run>),
    Table(Arc<Table>),
    Picture(Arc<Picture>),
    /// Stands for many values while a definition is read as a formula. No script ever holds one.
    Symbolic(Arc<super::automatic::Term>),
}

/// A shared run of values.
#[derive(Clone, Default)]
pub struct Items(Arc<Nested>);

/// Values can nest as deeply as a `fold` is long, so whatever walks into them grows the stack.
#[derive(Clone, Default)]
pub struct Nested(pub Vec<Value>);

pub struct Closure {
    pub function: Arc<Function>,
    pub captured: Nested,
}

pub(super) fn deeper<T>(walk: impl FnOnce() -> T) -> T {
    stacker::maybe_grow(64 << 10, 16 << 20, walk)
}

impl Drop for Nested {
    fn drop(&mut self) {
        // Most long lists hold naturals, which are not worth a call each.
        let release = |value| {
            if let Value::Nat(_) = value {
                std::mem::forget(value)
            }
        };
        deeper(|| self.0.drain(..).for_each(release));
    }
}

impl Items {
    /// The values to change: these if nothing else shares them, and otherwise a copy.
    pub fn make_mut(&mut self) -> &mut Vec<Value> {
        &mut Arc::make_mut(&mut self.0).0
    }

    pub fn into_vec(mut self) -> Vec<Value> {
        std::mem::take(self.make_mut())
    }
}

impl Deref for Items {
    type Target = [Value];

    fn deref(&self) -> &[Value] {
        &self.0.0
    }
}

impl From<Vec<Value>> for Items {
    fn from(values: Vec<Value>) -> Items {
        Items(Arc::new(Nested(values)))
    }
}

impl Value {
    pub fn tuple(parts: impl Into<Vec<Value>>) -> Value {
        Value::Tuple(parts.into().into())
    }

    /// A word of one symbol.
    pub fn symbol(symbol: Symbol) -> Value {
        Value::Word(Word::from(&[symbol][..]))
    }

    /// A positive example read from a file is its input, with a line number besides.
    pub fn plain(self) -> Value {
        match &self {
            Value::Example(example) if example.observation == Observation::Member => {
                example.input.clone().into()
            }
            _ => self,
        }
    }

    pub fn is_none(&self) -> bool {
        matches!(self, Value::None)
    }

    pub fn to_nat(&self) -> Option<UBig> {
        match self {
            Value::Nat(small) => Some((*small).into()),
            Value::Big(big) => Some(UBig::clone(big)),
            _ => None,
        }
    }

    pub fn to_real(&self) -> Option<f64> {
        match self {
            Value::Real(real) => Some(*real),
            _ => Some(self.to_nat()?.to_f64().value()),
        }
    }

    /// Its type, judging a list by its first item.
    pub fn type_of(&self) -> Type {
        self.type_within(8)
    }

    fn type_within(&self, levels: u8) -> Type {
        let inner = |value: &Value| {
            levels
                .checked_sub(1)
                .map_or(Type::Any, |levels| value.type_within(levels))
        };
        let item = |items: &Items| items.first().map_or(Type::Never, inner);
        match self {
            Value::Unit => Type::Unit,
            Value::None => Type::Never.optional(),
            Value::Bool(_) => Type::Bool,
            Value::Nat(_) | Value::Big(_) => Type::Nat,
            Value::Real(_) => Type::Real,
            Value::Word(_) => Type::Word,
            Value::List(items) => item(items).list(),
            Value::Set(items) => Type::Set(item(items).into()),
            Value::Tuple(parts) => Type::Tuple(parts.iter().map(inner).collect()),
            Value::Function(closure) => Type::Function(
                FunctionType {
                    parameters: closure.function.parameters.clone(),
                    result: Type::Any,
                }
                .into(),
            ),
            Value::Builtin(builtin) => {
                let erased = |parameter: &crate::check::Parameter| crate::check::Parameter {
                    accepts: Type::Any,
                    ..parameter.clone()
                };
                let parameters = super::builtins::library().signatures[*builtin]
                    .parameters
                    .iter()
                    .map(erased)
                    .collect();
                Type::Function(
                    FunctionType {
                        parameters,
                        result: Type::Any,
                    }
                    .into(),
                )
            }
            Value::Alphabet(_) => Type::Alphabet,
            Value::Language(_) => Type::LANGUAGE,
            Value::Family(_) => Type::Family,
            Value::Machine(machine) => Type::Machine(Some(machine.kind())),
            Value::Example(example) => Type::Example(Some(example.kind())),
            Value::Presentation(_) => Type::PRESENTATION,
            Value::Learner(_) => Type::LEARNER,
            Value::Claim(_) => Type::Claim,
            Value::Run(_) => Type::Run,
            Value::Table(_) => Type::Table,
            Value::Picture(_) => Type::Picture,
            Value::Symbolic(_) => Type::Any,
        }
    }

    /// Whether the two are one thing, by their making alone. It may miss, but never errs.
    pub fn is_identical(&self, other: &Value) -> bool {
        let all = |one: &[Value], other: &[Value]| {
            one.len() == other.len()
                && one
                    .iter()
                    .zip(other)
                    .all(|(one, other)| deeper(|| one.is_identical(other)))
        };
        match (self, other) {
            (Value::List(one), Value::List(other)) | (Value::Tuple(one), Value::Tuple(other)) => {
                all(one, other)
            }
            (Value::Function(one), Value::Function(other)) => {
                Arc::ptr_eq(one, other)
                    || (Arc::ptr_eq(&one.function, &other.function)
                        && all(&one.captured.0, &other.captured.0))
            }
            (Value::Builtin(one), Value::Builtin(other)) => one == other,
            (Value::Language(one), Value::Language(other)) => {
                Arc::ptr_eq(one, other) || one.is_identical(other)
            }
            (Value::Family(one), Value::Family(other)) => one.is_identical(other),
            (Value::Machine(one), Value::Machine(other)) => one.is_identical(other),
            (Value::Learner(one), Value::Learner(other)) => Arc::ptr_eq(one, other),
            (Value::Real(_), Value::Nat(_)) | (Value::Nat(_), Value::Real(_)) => false,
            _ => self.order(other) == Some(Ordering::Equal),
        }
    }

    /// Whether two guesses are one hypothesis: the same index or the same table, and not merely
    /// the same language.
    pub fn is_same_guess(&self, other: &Value) -> bool {
        match (self, other) {
            (Value::Language(one), Value::Language(other)) => {
                Arc::ptr_eq(one, other)
                    || (one.name == other.name
                        && match (&one.index, &other.index) {
                            (Some(one), Some(other)) => one.is_identical(other),
                            _ => one.is_identical(other),
                        })
            }
            _ => self.is_identical(other),
        }
    }

    /// The order of plain data, with `none` first. Other values have none.
    pub fn order(&self, other: &Value) -> Option<Ordering> {
        use Value::*;
        match (self, other) {
            (Nat(left), Nat(right)) => Some(left.cmp(right)),
            (Word(left), Word(right)) => Some(left.cmp(right)),
            (Bool(left), Bool(right)) => Some(left.cmp(right)),
            (None, _) | (_, None) => Some(other.is_none().cmp(&self.is_none())),
            (Unit, Unit) => Some(Ordering::Equal),
            (Nat(_) | Big(_), Nat(_) | Big(_)) => Some(self.to_nat()?.cmp(&other.to_nat()?)),
            (Real(_), Nat(_) | Big(_) | Real(_)) | (Nat(_) | Big(_), Real(_)) => {
                self.to_real()?.partial_cmp(&other.to_real()?)
            }
            (List(left), List(right)) | (Set(left), Set(right)) | (Tuple(left), Tuple(right)) => {
                deeper(|| {
                    let mut orders = left
                        .iter()
                        .zip(right.iter())
                        .map(|(left, right)| left.order(right));
                    orders
                        .find(|order| *order != Some(Ordering::Equal))
                        .unwrap_or(Some(left.len().cmp(&right.len())))
                })
            }
            (Alphabet(left), Alphabet(right)) => Some(left[..].cmp(right)),
            (Example(left), Example(right)) => {
                Some((&left.input, &left.observation).cmp(&(&right.input, &right.observation)))
            }
            (Example(example), Nat(_) | Big(_) | Word(_)) => Some(
                Value::from(example.input.clone())
                    .order(other)?
                    .then(example.observation.cmp(&Observation::Member)),
            ),
            (Nat(_) | Big(_) | Word(_), Example(_)) => other.order(self).map(Ordering::reverse),
            _ => Option::None,
        }
    }
}

macro_rules! value_from {
    ($($source:ty => |$value:ident| $make:expr,)*) => {$(
        impl From<$source> for Value {
            #[inline]
            fn from($value: $source) -> Value {
                $make
            }
        }
    )*};
}

value_from! {
    bool => |truth| Value::Bool(truth),
    u64 => |nat| Value::Nat(nat),
    usize => |nat| Value::Nat(nat as u64),
    UBig => |nat| u64::try_from(&nat).map_or_else(|_| Value::Big(nat.into()), Value::Nat),
    f64 => |real| Value::Real(real),
    Word => |word| Value::Word(word),
    &str => |text| Value::Word(text.into()),
    String => |text| text.as_str().into(),
    Symbol => |symbol| Value::symbol(symbol),
    Element => |element| match element {
        Element::Nat(nat) => nat.into(),
        Element::Word(word) => word.into(),
    },
    Alphabet => |alphabet| Value::Alphabet(alphabet),
    Machine => |machine| Value::Machine(machine),
    Language => |language| Value::Language(language.into()),
    Arc<Language> => |language| Value::Language(language),
    Family => |family| Value::Family(family.into()),
    Arc<Family> => |family| Value::Family(family),
    Presentation => |presentation| Value::Presentation(presentation.into()),
    Learner => |learner| Value::Learner(learner.into()),
    Claim => |claim| Value::Claim(claim.into()),
    Table => |table| Value::Table(table.into()),
    Picture => |picture| Value::Picture(picture.into()),
    Run => |run| Value::Run(run.into()),
    Example => |example| match example {
        Example { input, observation: Observation::Member, line: None } => input.into(),
        _ => Value::Example(example.into()),
    },
}

impl<T: Into<Value>> From<Option<T>> for Value {
    fn from(value: Option<T>) -> Value {
        value.map_or(Value::None, T::into)
    }
}

impl<T: Into<Value>> From<Vec<T>> for Value {
    fn from(items: Vec<T>) -> Value {
        items.into_iter().map(T::into).collect()
    }
}

impl<A: Into<Value>, B: Into<Value>> From<(A, B)> for Value {
    fn from((first, second): (A, B)) -> Value {
        Value::tuple([first.into(), second.into()])
    }
}

impl FromIterator<Value> for Value {
    fn from_iter<I: IntoIterator<Item = Value>>(items: I) -> Value {
        Value::List(Vec::from_iter(items).into())
    }
}
