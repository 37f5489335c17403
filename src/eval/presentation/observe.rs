//! Watching a machine or a function on inputs, on some of which it may never halt.

use std::collections::VecDeque;
use std::sync::Arc;

use super::{InputSource, Inputs, Presentation, Stream};
use crate::automata::{Execution, Machine};
use crate::base::text::{counted, grouped};
use crate::base::{Element, Limit, Rng, Stop, Word};
use crate::check::Shape;
use crate::eval::{Cause, Interpreter, Outcome, Value};
use crate::sample::{Example, ExampleKind, Observation};
use crate::syntax::Severity;

/// What is watched, and how.
#[derive(Clone)]
pub struct Watching {
    pub subject: Value,
    pub kind: ExampleKind,
    /// From a function's inputs and outputs to words.
    pub encoding: Option<Value>,
    /// The clock shows the steps times `scale`, and up to `slack` times that again.
    pub scale: f64,
    pub slack: f64,
    pub seed: u64,
}

/// The steps of a machine, and the calls of a function, that a run is given at its first turn.
const SLICE: u64 = 4096;
const FIRST_CALLS: u64 = 1 << 16;

enum Run {
    Tape(Box<Execution>),
    /// A function cannot be paused, so it starts again with twice the calls.
    Calls(u64),
}

enum Progress {
    /// After so many steps, with an output or none.
    Ended(u64, Value),
    /// It used so many.
    Running(u64),
    /// It went deeper than a function may.
    Lost,
}

impl Watching {
    pub fn new(subject: Value, kind: ExampleKind) -> Watching {
        Watching {
            subject,
            kind,
            encoding: None,
            scale: 1.0,
            slack: 0.0,
            seed: 0,
        }
    }

    fn begin(&self, cx: &mut Interpreter, input: &Element) -> Outcome<Run> {
        Ok(match &self.subject {
            Value::Machine(Machine::Turing(turing)) => Run::Tape(
                Execution::new(turing, &cx.convert::<Word>(&input.clone().into())?).into(),
            ),
            _ => Run::Calls(FIRST_CALLS),
        })
    }

    fn advance(&self, cx: &mut Interpreter, input: &Element, run: &mut Run) -> Outcome<Progress> {
        match run {
            Run::Tape(execution) => Ok(match execution.advance(&cx.budget, SLICE)? {
                Some(_) => Progress::Ended(execution.n_steps(), execution.output().into()),
                None => Progress::Running(SLICE),
            }),
            Run::Calls(allowed) => {
                let before = cx.n_calls;
                match cx.within(*allowed, |cx| {
                    cx.call(&self.subject, [input.clone().into()])
                }) {
                    Ok(Some(output)) => Ok(Progress::Ended(
                        if let Value::Machine(_) = self.subject {
                            input.size() as u64
                        } else {
                            cx.n_calls - before
                        },
                        output,
                    )),
                    Ok(None) => Ok(Progress::Running(std::mem::replace(
                        allowed,
                        allowed.saturating_mul(2),
                    ))),
                    Err(fault)
                        if matches!(
                            fault.cause(),
                            Cause::Stopped(Stop::Exceeded(Limit::Depth, _))
                        ) =>
                    {
                        Ok(Progress::Lost)
                    }
                    Err(fault) => Err(fault),
                }
            }
        }
    }

    fn example(
        &self,
        cx: &mut Interpreter,
        rng: &mut Rng,
        input: Element,
        n_steps: u64,
        output: Value,
    ) -> Outcome<Example> {
        let mut word = |value: Value| {
            let encoded = self
                .encoding
                .as_ref()
                .map_or(Ok(value.clone()), |encoding| cx.call(encoding, [value]))?;
            cx.convert::<Word>(&encoded).map_err(|_| {
                format!(
                    "{} is not a word; give `encode:`, a function from inputs and outputs to words",
                    encoded.brief()
                )
                .into()
            })
        };
        let (input, output): (Word, Outcome<Word>) = (word(input.into())?, word(output));
        let observation = match (self.kind, &self.subject) {
            (ExampleKind::Trajectories, Value::Machine(Machine::Turing(turing))) => {
                Observation::Steps(
                    crate::sample::Trajectory::observed(&cx.budget, turing, &input, n_steps)?
                        .ok_or("a fault in ilp: a run ended only once")?,
                )
            }
            (ExampleKind::Timed, _) => Observation::Output(
                output?,
                Some(
                    (n_steps as f64 * self.scale * (1.0 + self.slack * rng.unit()))
                        .ceil()
                        .max(1.0) as u64,
                ),
            ),
            _ => Observation::Output(output?, None),
        };
        Ok(Example::new(input, observation))
    }

    /// Dovetails the runs: each new input gets a turn, and so does the run that has waited longest.
    /// So every run that halts is shown in the end, and none that does not holds others up.
    fn stream(self: Arc<Self>, mut inputs: Inputs) -> Stream {
        let mut waiting: VecDeque<(Element, Run)> = VecDeque::new();
        let (mut has_inputs, mut is_new_turn, mut lost, mut rng) =
            (true, false, Vec::new(), Rng::for_task(self.seed, 1));
        Box::new(move |cx| {
            let (mut n_steps, mut n_inputs) = (0, 0);
            while n_steps < cx.budget.ceiling(Limit::Steps)
                && (!has_inputs || n_inputs < cx.budget.ceiling(Limit::Search))
            {
                is_new_turn = has_inputs && (!is_new_turn || waiting.is_empty());
                let (input, mut run) = if is_new_turn {
                    let Some(input) = inputs.next(cx)? else {
                        has_inputs = false;
                        continue;
                    };
                    (n_inputs, n_steps) = (n_inputs + 1, n_steps + input.size() as u64);
                    self.begin(cx, &input).map(|run| (input, run))?
                } else if let Some(oldest) = waiting.pop_front() {
                    oldest
                } else {
                    break;
                };
                match self.advance(cx, &input, &mut run)? {
                    Progress::Ended(n_used, Value::None) => n_steps += n_used.min(SLICE),
                    Progress::Ended(n_used, output) => {
                        return self.example(cx, &mut rng, input, n_used, output).map(Some);
                    }
                    Progress::Running(n_used) => {
                        n_steps += n_used;
                        waiting.push_back((input, run));
                    }
                    Progress::Lost => lost.push(input),
                }
            }
            if has_inputs {
                return Err(Cause::Undecided(format!(
                    "there was no output on the next {} in {} steps",
                    counted(n_inputs as usize, "input"),
                    grouped(n_steps)
                ))
                .into());
            }
            lost.extend(waiting.drain(..).map(|(input, _)| input));
            if let Some(least) = lost.iter().min() {
                cx.remark(Severity::Warning, format!("left out {}, {least} first, on which the run had not ended within the limits", counted(lost.len(), "input")));
            }
            Ok(None)
        })
    }
}

impl Presentation {
    /// Shows only the inputs on which there is an output. A DFA gives labels.
    pub fn watched(
        cx: &mut Interpreter,
        watching: Watching,
        source: InputSource,
        seed: Option<u64>,
    ) -> Outcome<Presentation> {
        match (&watching.subject, watching.kind) {
            (
                acceptor @ (Value::Machine(Machine::Dfa(_)) | Value::Language(_)),
                ExampleKind::Pairs,
            ) => {
                let language = cx.convert(acceptor)?;
                return Presentation::informant(cx, language, source, seed);
            }
            (Value::Machine(Machine::Turing(_)), _)
            | (_, ExampleKind::Pairs | ExampleKind::Timed) => {}
            _ => return Err(
                "only a Turing machine has trajectories; `io` gives the traces of a Mealy machine"
                    .into(),
            ),
        }
        let shape = Shape {
            kind: Some(watching.kind),
            is_endless: !source.is_known_finite(cx)?,
        };
        let watching = Arc::new(watching);
        Ok(Presentation::generated(shape, move |cx| {
            Ok(watching.clone().stream(source.open(cx, seed)?))
        }))
    }
}
