//! A sample in the two forms that state merging knows: labelled words, and Mealy traces.

use crate::automata::{Kind, TraceWriter};
use crate::base::{Failure, Word};
use crate::sample::{Example, ExampleKind, Observation, kind_of, replay_steps};

pub(super) struct Trace {
    pub input: Word,
    pub seen: Seen,
    /// Where its example stands in the sample.
    pub position: usize,
}

pub(super) enum Seen {
    Label(bool),
    /// As long as the input.
    Output(Word),
}

/// The kind of machine that explains `sample`, and its traces. Unlabelled words are left out.
pub(super) fn traces(sample: &[Example]) -> Result<(Kind, Vec<Trace>), Failure> {
    let kind = match kind_of(sample)?.ok_or("there are no examples to learn from")? {
        ExampleKind::Positive | ExampleKind::Labelled => Kind::Dfa,
        ExampleKind::Pairs | ExampleKind::Timed => Kind::Mealy,
        ExampleKind::Trajectories => Kind::Turing,
    };
    let mut writer = TraceWriter::default();
    let mut traces = Vec::with_capacity(sample.len());
    for (position, example) in sample.iter().enumerate() {
        let named = || format!("{} {}", example.brief(), example.place(position));
        let word = example
            .input
            .as_word()
            .ok_or_else(|| format!("a machine reads words, but {} is a natural", named()))?;
        let (input, seen) = match &example.observation {
            Observation::Unlabelled => continue,
            Observation::Member => (word.clone(), Seen::Label(true)),
            Observation::Label(label) => (word.clone(), Seen::Label(*label)),
            Observation::Output(output, _) if output.len() == word.len() => {
                (word.clone(), Seen::Output(output.clone()))
            }
            Observation::Output(..) => {
                return Err(format!("{} is not a Mealy trace, since its input and output differ in length; {FUNCTION_HINT}", named()).into());
            }
            Observation::Steps(steps) => {
                replay_steps(word, steps).map_err(|problem| {
                    format!("no tape could have produced {}: {problem}", named())
                })?;
                let (reads, actions) = writer.trace(steps);
                (reads, Seen::Output(actions))
            }
        };
        traces.push(Trace {
            input,
            seen,
            position,
        });
    }
    Ok((kind, traces))
}

const FUNCTION_HINT: &str =
    "to learn a Turing machine from the pairs of a function, use `enumeration(time: fn(n) = …)`";

/// Says how two traces contradict each other, having read the same first `length` symbols.
pub(super) fn contradiction(
    sample: &[Example],
    kind: Kind,
    traces: [&Trace; 2],
    length: usize,
) -> Failure {
    let [first, second] = if traces[0].position < traces[1].position {
        traces
    } else {
        [traces[1], traces[0]]
    };
    let input = Word::from(&first.input[..length]).abbreviated();
    let claim = |trace: &Trace| {
        let place = sample[trace.position].place(trace.position);
        match &trace.seen {
            Seen::Label(true) => format!("positive {place}"),
            Seen::Label(false) => format!("negative {place}"),
            Seen::Output(output) => format!("{:?} {place}", output[length - 1]),
        }
    };
    let (one, other) = (claim(first), claim(second));
    Failure::Invalid(match kind {
        Kind::Dfa => format!("the examples contradict each other: {input} is {one} and {other}"),
        Kind::Mealy if first.input == second.input => format!(
            "the examples contradict each other: the last output for {input} is {one} and {other}"
        ),
        Kind::Mealy => format!(
            "the examples contradict each other as Mealy traces: the last output for {input} is {one} and {other}; {FUNCTION_HINT}"
        ),
        Kind::Turing => format!(
            "the trajectories contradict each other: after reading {input}, the action is {one} and {other}"
        ),
    })
}
