//! `family NAME(indices) where CONDITION = LANGUAGE`.

use std::sync::Arc;

use super::indices::Indices;
use super::{Catalogue, Family, Listing};
use crate::base::Limit;
use crate::base::text::{counted, joined};
use crate::check::{Parameter, tree};
use crate::eval::language::{Found, Language};
use crate::eval::value::Closure;
use crate::eval::{Frame, Interpreter, Outcome, Value};

pub struct Declared {
    name: String,
    pub indices: Vec<Indices>,
    pub condition: Option<Arc<Closure>>,
    pub body: Arc<Closure>,
}

impl Interpreter {
    pub(in crate::eval) fn declare_family(
        &mut self,
        frame: Frame,
        family: &tree::Family,
    ) -> Outcome<Family> {
        let declared = Declared {
            name: family.name.clone(),
            indices: family
                .domains
                .iter()
                .map(|domain| Indices::of(self, frame, domain))
                .collect::<Outcome<_>>()?,
            condition: family
                .condition
                .as_ref()
                .map(|condition| self.close(frame, condition))
                .transpose()?,
            body: self.close(frame, &family.language)?,
        };
        Ok(Family::new(family.name.clone(), declared))
    }
}

impl Declared {
    fn allows(&self, cx: &mut Interpreter, index: &[Value]) -> Outcome<bool> {
        let Some(condition) = &self.condition else {
            return Ok(true);
        };
        let truth = cx.call(&Value::Function(condition.clone()), index.iter().cloned())?;
        cx.convert(&truth)
            .map_err(|fault| fault.at(condition.function.span))
    }

    fn written(&self, index: &[Value]) -> String {
        format!(
            "{}({})",
            self.name,
            joined(index.iter().map(|part| format!("{part:?}")), ", ")
        )
    }

    /// The language of an index that meets the `where`.
    pub fn member(&self, cx: &mut Interpreter, mut index: Vec<Value>) -> Outcome<Arc<Language>> {
        let body = cx.call(&Value::Function(self.body.clone()), index.iter().cloned())?;
        let language: Arc<Language> = cx
            .convert(&body)
            .map_err(|fault| fault.at(self.body.function.span))?;
        let name = self.written(&index);
        Ok(language
            .named(
                name,
                if index.len() == 1 {
                    index.remove(0)
                } else {
                    Value::tuple(index)
                },
            )
            .into())
    }
}

impl Catalogue for Declared {
    fn language(
        &self,
        cx: &mut Interpreter,
        _: &Family,
        mut index: Vec<Value>,
    ) -> Outcome<Arc<Language>> {
        // What `index_of` gives can be handed back as it is.
        if let [Value::Tuple(parts)] = &index[..]
            && self.indices.len() > 1
        {
            index = parts.to_vec();
        }
        if index.len() != self.indices.len() {
            return Err(format!(
                "{} takes {}, not {}",
                self.name,
                counted(self.indices.len(), "argument"),
                index.len()
            )
            .into());
        }
        for ((part, kind), parameter) in index
            .iter_mut()
            .zip(&self.indices)
            .zip(&self.body.function.parameters)
        {
            *part = cx.conform(std::mem::take(part), &parameter.accepts)?;
            if !kind.holds(part) {
                return Err(format!(
                    "{} is outside the range of the index `{}` of {}",
                    part.brief(),
                    parameter.name,
                    self.name
                )
                .into());
            }
        }
        if let Some(condition) = &self.condition
            && !self.allows(cx, &index)?
        {
            return Err(format!(
                "{} is outside the family: it does not meet `where {}`",
                self.written(&index),
                cx.sources.quote(condition.function.span)
            )
            .into());
        }
        self.member(cx, index)
    }

    fn listing(self: Arc<Self>, _: &mut Interpreter, _: &Family) -> Outcome<Listing> {
        let (all, mut numbers) = (Indices::Tuples(self.indices.clone()), 0..);
        Ok(Box::new(move |cx| {
            for number in numbers
                .by_ref()
                .take(cx.budget.ceiling(Limit::Search) as usize)
            {
                if let Value::Tuple(index) = all.nth(number)?
                    && self.allows(cx, &index)?
                {
                    return self.member(cx, index.into_vec()).map(Found::Item);
                }
            }
            Ok(Found::Stalled)
        }))
    }

    fn parameters(&self) -> Option<&[Parameter]> {
        Some(&self.body.function.parameters)
    }
}
