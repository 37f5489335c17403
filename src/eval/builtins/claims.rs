//! Claims about machines and examples, and looking into claims.

use std::sync::Arc;

use crate::automata::Machine;
use crate::base::text::{counted, grouped};
use crate::eval::convert::{Either, Function, Whole};
use crate::eval::language::Language;
use crate::eval::presentation::{InputSource, Presentation};
use crate::eval::{Claim, Value};
use crate::sample::Example;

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
        let wrong = cx.misfits(&hypothesis.0, &examples)?;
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
        Ok(cx.misfits(&hypothesis.0, &examples)?.into_iter().map(|(position, reason)| (examples[position].clone(), reason)).collect())
    }

    /// The share of the examples that a hypothesis reproduces. Unlabelled ones do not count.
    /// > check accuracy(regex("a"), [+"a", +"b"]) == 0.5
    fn accuracy(cx, hypothesis: Hypothesis, examples: Arc<Presentation>) -> f64 {
        let examples = examples.all(cx)?;
        cx.accuracy(&hypothesis.0, &examples)
    }

    /// Whether two machines, languages or functions give the same on a list of inputs, or on the
    /// words of a language up to a length. Without `on`, on all words over their alphabets.
    /// > check agree(regex("a*"), regex("a{0,5}"), up_to: 5)
    fn agree(cx, one: Hypothesis, other: Hypothesis, on: Option<InputSource>, up_to: Option<usize>) -> Claim {
        Claim::attempted(cx.agreement(one.0, other.0, on, up_to))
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
