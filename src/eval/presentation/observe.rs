//! Watching a Turing machine on inputs, on some of which it may never halt.

use std::collections::VecDeque;
use std::sync::Arc;

use super::{Inputs, Stream};
use crate::automata::{Execution, Turing};
use crate::base::text::{counted, grouped};
use crate::base::{Limit, Word};
use crate::eval::{Cause, Interpreter, Outcome};
use crate::sample::{Example, Observation};
use crate::syntax::Severity;

/// What is seen of a run that gave an output, from its input, its output and its length.
pub type Watch = Box<dyn FnMut(&mut Interpreter, &Word, Word, u64) -> Outcome<Observation>>;

/// The steps that a run is given at each turn.
const SLICE: u64 = 4096;

/// Dovetails the runs: each new input gets a slice of steps, and so does the run that has waited
/// longest. So every run that halts is shown in the end, and none that does not holds others up.
pub fn observe_turing(machine: Arc<Turing>, mut inputs: Inputs, mut watch: Watch) -> Stream {
    let mut waiting: VecDeque<(Word, Execution)> = VecDeque::new();
    let (mut has_inputs, mut is_new_turn) = (true, false);
    Box::new(move |cx| {
        let (mut n_steps, mut n_inputs) = (0, 0);
        while n_steps < cx.budget.ceiling(Limit::Steps)
            && n_inputs < cx.budget.ceiling(Limit::Search)
        {
            is_new_turn = has_inputs && (!is_new_turn || waiting.is_empty());
            let run = if is_new_turn {
                n_inputs += 1;
                let input = inputs
                    .next(cx)?
                    .map(|input| cx.convert::<Word>(&input.into()))
                    .transpose()?;
                has_inputs = input.is_some();
                input.map(|input| (input.clone(), Execution::new(&machine, &input)))
            } else {
                waiting.pop_front()
            };
            let Some((input, mut execution)) = run else {
                if waiting.is_empty() {
                    return Ok(None);
                }
                continue;
            };
            if execution.advance(&cx.budget, SLICE)?.is_none() {
                n_steps += SLICE;
                waiting.push_back((input, execution));
            } else if let Some(output) = execution.output() {
                let observation = watch(cx, &input, output, execution.n_steps())?;
                return Ok(Some(Example::new(input, observation)));
            }
        }
        if has_inputs {
            return Err(Cause::Undecided(format!(
                "the machine gave no output on the next {} in {} steps",
                counted(n_inputs as usize, "input"),
                grouped(n_steps)
            ))
            .into());
        }
        let least = waiting
            .iter()
            .map(|(input, _)| input)
            .min()
            .map(Word::abbreviated)
            .unwrap_or_default();
        let left_out = counted(std::mem::take(&mut waiting).len(), "input");
        cx.remark(Severity::Warning, format!("left out {left_out}, {least} first, on which the machine was still running after {} steps in all", grouped(n_steps)));
        Ok(None)
    })
}
