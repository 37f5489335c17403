//! Refusals that come before the run where they are evident, and otherwise during it.

use super::{Suits, Type};
use crate::base::text::listed;
use crate::sample::ExampleKind;
use crate::syntax::ast::Operator;

pub const ENDLESS: &str =
    "this presentation never ends; say how many examples to read with `for N`";
pub const ENDLESS_LIST: &str =
    "this presentation never ends; take its first examples with `take(P, n)`";

pub fn mismatch(expected: &Type, found: &Type) -> String {
    format!(
        "expected {}, found {}",
        expected.described(),
        found.described()
    )
}

pub fn bad_operands(operator: Operator, left: &Type, right: &Type) -> String {
    format!(
        "`{}` does not apply to {} and {}",
        operator.text(),
        left.described(),
        right.described()
    )
}

pub fn not_callable(found: &Type) -> String {
    format!("{} cannot be called", found.described())
}

pub fn no_field(found: &Type, name: &str) -> String {
    format!("{} has no `.{name}`", found.described())
}

impl Suits {
    /// The error says what the learner wants, and what suits the examples.
    pub fn admit(&self, kind: Option<ExampleKind>, has_family: bool) -> Result<(), String> {
        let name = self.name;
        let (kinds, others) = if has_family {
            (self.in_family, self.alone)
        } else {
            (self.alone, self.in_family)
        };
        match kind {
            Some(kind) if kinds.contains(&kind) => Ok(()),
            None if !kinds.is_empty() => Ok(()),
            _ if has_family && kinds.is_empty() => Err(format!(
                "`{name}` takes no family; leave out `in`, or use `by_telltales`, `descriptive` or `enumeration`"
            )),
            _ if !has_family && kind.is_none_or(|kind| others.contains(&kind)) => {
                Err(format!("`{name}` needs a family here; add `in FAMILY`"))
            }
            _ => {
                let advice = match kind {
                    Some(ExampleKind::Positive) => {
                        "; with no negative example, learn with `testable(k: 2)` or `reversible(k: 1)`, or `in` a family"
                    }
                    _ => "",
                };
                let given = kind.map_or_default(|kind| kind.to_string());
                Err(format!(
                    "`{name}` learns from {}, not from {given}{advice}",
                    listed(if kinds.is_empty() { others } else { kinds }, "or")
                ))
            }
        }
    }
}
