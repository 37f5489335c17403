//! Holding a hypothesis against examples, and two against each other.

use std::sync::Arc;

use super::language::{Found, Language, Universe};
use super::presentation::InputSource;
use super::{Claim, Interpreter, Outcome, Value};
use crate::automata::{Dfa, Machine, SetOperation};
use crate::base::text::counted;
use crate::base::{Element, Limit};
use crate::sample::{Example, Observation, misfit};
use crate::syntax::ast::Comparison;

/// The inputs that are compared where they have no end.
const N_COMPARED: usize = 10_000;

impl Interpreter {
    pub(super) fn accuracy(&mut self, hypothesis: &Value, examples: &[Example]) -> Outcome<f64> {
        match examples
            .iter()
            .filter(|example| example.observation != Observation::Unlabelled)
            .count()
        {
            0 => Err("there is no labelled example to measure on".into()),
            total => Ok((total - self.misfits(hypothesis, examples)?.len()) as f64 / total as f64),
        }
    }

    /// The position of each example that `hypothesis` does not reproduce, with the reason.
    pub(super) fn misfits(
        &mut self,
        hypothesis: &Value,
        examples: &[Example],
    ) -> Outcome<Vec<(usize, String)>> {
        if !hypothesis.is_callable() {
            return Err(format!(
                "expected a machine, a language or a function, found {}",
                hypothesis.type_of().described()
            )
            .into());
        }
        let mut wrong = Vec::new();
        for (position, example) in examples.iter().enumerate() {
            self.budget.poll_at(position + 1)?;
            let reason = match hypothesis {
                Value::Machine(machine) => misfit(&self.budget, machine, example)?,
                _ if let Some(expected) = example
                    .label()
                    .map(Value::from)
                    .or_else(|| example.output().map(Value::from)) =>
                {
                    match self.call(hypothesis, [example.input.clone().into()])? {
                        given if given.is_identical(&expected) => None,
                        Value::Bool(is_in) => Some(format!(
                            "it is {}in the language",
                            if is_in { "" } else { "not " }
                        )),
                        given => Some(format!("it gives {}", given.brief())),
                    }
                }
                _ => None,
            };
            wrong.extend(reason.map(|reason| (position, reason)));
        }
        Ok(wrong)
    }

    /// On naturals, `up_to` is the greatest one.
    pub(super) fn agreement(
        &mut self,
        one: Value,
        other: Value,
        on: Option<InputSource>,
        up_to: Option<usize>,
    ) -> Outcome<Claim> {
        let source = match on {
            Some(source) => source,
            None if up_to.is_none() => {
                let equal = self.compare(Comparison::Equal, one, other)?;
                return self.convert(&equal);
            }
            None => InputSource::Language(all_inputs(&one, &other)?),
        };
        let is_short = |input: &Element| {
            up_to.is_none_or(|most| {
                input
                    .as_nat()
                    .map_or(input.size() <= most, |nat| *nat <= most.into())
            })
        };
        if let InputSource::Language(language) = &source
            && let Some(differing) = self.disagreement(&one, &other)?
            && let Ok(inputs) = language.machine(self)
        {
            let least = differing
                .combine(&self.budget, SetOperation::Intersection, &inputs)?
                .least_word()
                .map(Element::from)
                .filter(is_short);
            return least.map_or(Ok(true.into()), |input| self.agree_on(&one, &other, input));
        }
        let is_bounded = up_to.is_some() || source.is_known_finite(self)?;
        let mut inputs = source.ordered(false, None)?.open(self, None)?;
        let mut n_agreed = 0;
        loop {
            self.budget.count(Limit::Items, n_agreed)?;
            match inputs.next_new(self)? {
                Found::Item(input) if !is_short(&input) => break,
                Found::End => break,
                Found::Item(input) if is_bounded || n_agreed < N_COMPARED => {
                    match self.agree_on(&one, &other, input)? {
                        claim if claim.decided()? => n_agreed += 1,
                        refuted => return Ok(refuted),
                    }
                }
                _ => {
                    return Ok(Claim::unknown(format!(
                        "they agree on the first {}, but the inputs have no known end; bound them with `up_to:` or a list",
                        counted(n_agreed, "input")
                    )));
                }
            }
        }
        Ok(Claim::holds(format!("on {}", counted(n_agreed, "input"))))
    }

    /// The inputs on which two finite-state machines differ.
    fn disagreement(&mut self, one: &Value, other: &Value) -> Outcome<Option<Dfa>> {
        Ok(match (self.convert(one), self.convert(other)) {
            (Ok(Machine::Mealy(one)), Ok(Machine::Mealy(other))) => {
                Some(one.disagreement(&self.budget, &other)?)
            }
            (Ok(Machine::Dfa(one)), Ok(Machine::Dfa(other))) => {
                let only = |one: &Dfa, other: &Dfa| {
                    one.combine(&self.budget, SetOperation::Difference, other)
                };
                Some(only(&one, &other)?.combine(
                    &self.budget,
                    SetOperation::Union,
                    &only(&other, &one)?,
                )?)
            }
            _ => None,
        })
    }
}

fn all_inputs(one: &Value, other: &Value) -> Outcome<Arc<Language>> {
    let universe = |value: &Value| match value {
        Value::Machine(machine) => Some(Universe::Words(Some(machine.input_alphabet()))),
        Value::Language(language) => {
            Some(language.universe.clone()).filter(|universe| *universe != Universe::Words(None))
        }
        _ => None,
    };
    let both = [one, other]
        .into_iter()
        .filter_map(universe)
        .map(Some)
        .reduce(|one, other| one?.join(&other?));
    both.flatten()
        .ok_or("they share no alphabet, so say which inputs to compare them on, with `on:`")?
        .language()
}
