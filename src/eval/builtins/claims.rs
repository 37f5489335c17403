//! Claims about machines and examples, and looking into claims.

use std::sync::Arc;

use crate::automata::{Dfa, Machine, SetOperation};
use crate::base::text::{counted, grouped};
use crate::base::{Alphabet, Element, Limit};
use crate::eval::convert::{Either, Function, Whole};
use crate::eval::language::Language;
use crate::eval::presentation::{InputSource, Presentation};
use crate::eval::{Claim, Interpreter, Outcome, Value};
use crate::sample::{Example, Observation, misfit};
use crate::syntax::ast::Comparison;

/// A machine, a language, or a function from inputs to what is observed of them.
type Hypothesis = Whole<Either<Machine, Either<Arc<Language>, Function<(Value,), Value>>>>;

/// The misfits that a failed `fits` names.
const N_NAMED: usize = 10;

builtins! {
    /// Whether a machine, a language or a function reproduces every example. A failure names the
    /// examples that it does not, and the event at which each goes wrong.
    /// > check fits(regex("a+"), [+"a", -""])
    fn fits(cx, hypothesis: Hypothesis, examples: Arc<Presentation>) -> Claim {
        let examples = examples.all(cx)?;
        let wrong = misfits(cx, &hypothesis.0, &examples)?;
        let Some(&(first, _)) = wrong.first() else { return Ok(true.into()) };
        let mut claim = Claim::fails(format!("it does not reproduce {} of {}", grouped(wrong.len() as u64), counted(examples.len(), "example")), examples[first].clone());
        for (position, reason) in wrong.iter().take(N_NAMED) {
            claim = claim.because(format!("{} {}: {reason}", examples[*position].brief(), examples[*position].place(*position)));
        }
        Ok(if wrong.len() > N_NAMED { claim.because("`misfits` lists them all") } else { claim })
    }

    /// The examples that a hypothesis does not reproduce, each with the reason.
    /// > check len(misfits(regex("a"), [+"a", +"b"])) == 1
    fn misfits(cx, hypothesis: Hypothesis, examples: Arc<Presentation>) -> Vec<(Example, String)> {
        let examples = examples.all(cx)?;
        Ok(misfits(cx, &hypothesis.0, &examples)?.into_iter().map(|(position, reason)| (examples[position].clone(), reason)).collect())
    }

    /// The share of the examples that a hypothesis reproduces. Unlabelled ones do not count.
    /// > check accuracy(regex("a"), [+"a", +"b"]) == 0.5
    fn accuracy(cx, hypothesis: Hypothesis, examples: Arc<Presentation>) -> f64 {
        let examples = examples.all(cx)?;
        accuracy(cx, &hypothesis.0, &examples)
    }

    /// Whether two machines, languages or functions give the same on a list of inputs, or on the
    /// words of a language up to a length. Without `on`, on all words over their alphabets.
    /// > check agree(regex("a*"), regex("a{0,5}"), up_to: 5)
    fn agree(cx, one: Hypothesis, other: Hypothesis, on: Option<InputSource>, up_to: Option<usize>) -> Claim {
        Claim::attempted(agreement(cx, one.0, other.0, on, up_to))
    }

    /// "holds", "fails" or "unknown".
    /// > check verdict(regex("a") == regex("b")) == "fails"
    fn verdict(_, claim: Claim) -> String {
        Ok(claim.verdict.name().into())
    }

    /// What settles a claim, such as the least word on which two languages differ, or `none`.
    /// > check witness(regex("a*") == regex("a+")) == ""
    fn witness(_, claim: Claim) -> Value {
        Ok(claim.witness)
    }
}

pub fn accuracy(cx: &mut Interpreter, hypothesis: &Value, examples: &[Example]) -> Outcome<f64> {
    match examples
        .iter()
        .filter(|example| example.observation != Observation::Unlabelled)
        .count()
    {
        0 => Err("there is no labelled example to measure on".into()),
        total => Ok((total - misfits(cx, hypothesis, examples)?.len()) as f64 / total as f64),
    }
}

/// The position of each example that `hypothesis` does not reproduce, with the reason.
pub fn misfits(
    cx: &mut Interpreter,
    hypothesis: &Value,
    examples: &[Example],
) -> Outcome<Vec<(usize, String)>> {
    if !hypothesis.is_callable() {
        return Err(crate::eval::convert::mismatch::<Hypothesis>(hypothesis));
    }
    let mut wrong = Vec::new();
    for (position, example) in examples.iter().enumerate() {
        cx.budget.poll_at(position)?;
        let expected = example
            .label()
            .map(Value::from)
            .or_else(|| example.output().map(Value::from));
        let reason = match (hypothesis, expected) {
            (Value::Machine(machine), _) => {
                misfit(&cx.budget, machine, example)?.map(|misfit| misfit.reason)
            }
            (_, None) => None,
            (_, Some(expected)) => match cx.call(hypothesis, [example.input.clone().into()])? {
                given if given.is_same_guess(&expected) => None,
                Value::Bool(is_in) => Some(format!(
                    "it is {}in the language",
                    if is_in { "" } else { "not " }
                )),
                given => Some(format!("it gives {}", given.brief())),
            },
        };
        wrong.extend(reason.map(|reason| (position, reason)));
    }
    Ok(wrong)
}

pub fn agreement(
    cx: &mut Interpreter,
    one: Value,
    other: Value,
    on: Option<InputSource>,
    up_to: Option<usize>,
) -> Outcome<Claim> {
    let source = match on {
        Some(source) => source,
        None if up_to.is_none() => {
            let equal = cx.compare(Comparison::Equal, one, other)?;
            return cx.convert(&equal);
        }
        None => InputSource::Language(all_inputs(cx, &one, &other)?),
    };
    let is_short = |input: &Element| {
        up_to.is_none_or(|most| {
            input.as_word().map_or_else(
                || input.as_nat() <= Some(&most.into()),
                |word| word.len() <= most,
            )
        })
    };
    if let InputSource::Language(language) = &source
        && let Some(differing) = disagreement(cx, &one, &other)?
        && let Ok(inputs) = language.machine(cx)
    {
        let least = differing
            .combine(&cx.budget, SetOperation::Intersection, &inputs)?
            .least_word()
            .map(Element::from)
            .filter(is_short);
        return least.map_or(Ok(true.into()), |input| cx.agree_on(&one, &other, input));
    }
    let is_bounded = up_to.is_some() || source.is_known_finite(cx)?;
    let budget = if is_bounded {
        cx.budget.clone()
    } else {
        cx.budget.capped(Limit::Items, 10_000)
    };
    let mut inputs = source.ordered(false, None)?.open(cx, None)?;
    let mut n_agreed = 0;
    while let Some(input) = inputs.next(cx)?.filter(is_short) {
        if !is_bounded && budget.allow(Limit::Items, n_agreed + 1).is_err() {
            return Ok(Claim::unknown(format!(
                "they agree on the first {}, but the inputs have no end; bound them with `up_to:`",
                counted(n_agreed, "input")
            )));
        }
        budget.count(Limit::Items, n_agreed)?;
        let claim = cx.agree_on(&one, &other, input)?;
        if !claim.decided()? {
            return Ok(claim);
        }
        n_agreed += 1;
    }
    Ok(Claim::holds(format!("on {}", counted(n_agreed, "input"))))
}

fn all_inputs(cx: &mut Interpreter, one: &Value, other: &Value) -> Outcome<Arc<Language>> {
    let universe = |value: &Value| -> Outcome<Option<Arc<Language>>> {
        let over =
            |alphabet: Alphabet| Some(Language::of_dfa(Dfa::universal(alphabet).into()).into());
        Ok(match value {
            Value::Machine(Machine::Turing(turing)) => over(turing.input_alphabet()),
            Value::Machine(machine) => over(machine.alphabet().clone()),
            Value::Language(language) => language.universe().ok(),
            _ => None,
        })
    };
    match (universe(one)?, universe(other)?) {
        (Some(one), Some(other)) => one.combine(cx, SetOperation::Union, &other)?.universe(),
        (one, other) => Ok(one
            .or(other)
            .ok_or("neither has an alphabet, so say which inputs to compare on, with `on:`")?),
    }
}

/// The inputs on which two finite-state machines differ.
fn disagreement(cx: &mut Interpreter, one: &Value, other: &Value) -> Outcome<Option<Dfa>> {
    Ok(match (cx.convert(one), cx.convert(other)) {
        (Ok(Machine::Mealy(one)), Ok(Machine::Mealy(other))) => {
            Some(one.disagreement(&cx.budget, &other)?)
        }
        (Ok(Machine::Dfa(one)), Ok(Machine::Dfa(other))) => {
            let only =
                |one: &Dfa, other: &Dfa| one.combine(&cx.budget, SetOperation::Difference, other);
            Some(only(&one, &other)?.combine(
                &cx.budget,
                SetOperation::Union,
                &only(&other, &one)?,
            )?)
        }
        _ => None,
    })
}
