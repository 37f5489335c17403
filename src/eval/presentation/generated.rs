//! Presentations of what is seen on each input of a source.

use std::sync::Arc;

use super::{InputSource, Presentation, Stream};
use crate::base::text::counted;
use crate::base::{Element, Limit};
use crate::check::Shape;
use crate::eval::language::Language;
use crate::eval::{Cause, Interpreter, Outcome};
use crate::sample::{Example, ExampleKind, Observation};

impl Presentation {
    pub fn text(
        cx: &mut Interpreter,
        language: Arc<Language>,
        seed: Option<u64>,
    ) -> Outcome<Presentation> {
        if language.least_member(cx)?.is_none() {
            return Err(format!("{} is empty, so it has no text", language.brief()).into());
        }
        Presentation::observed(
            cx,
            ExampleKind::Positive,
            InputSource::Language(language),
            seed,
            |_, _| Ok(Some(Observation::Member)),
        )
    }

    pub fn informant(
        cx: &mut Interpreter,
        language: Arc<Language>,
        inputs: InputSource,
        seed: Option<u64>,
    ) -> Outcome<Presentation> {
        Presentation::observed(cx, ExampleKind::Labelled, inputs, seed, move |cx, input| {
            Ok(Some(Observation::Label(language.contains(cx, input)?)))
        })
    }

    /// Shows what `observe` sees of each input, passing over those of which it sees nothing.
    pub fn observed(
        cx: &mut Interpreter,
        kind: ExampleKind,
        source: InputSource,
        seed: Option<u64>,
        observe: impl Fn(&mut Interpreter, &Element) -> Outcome<Option<Observation>>
        + Send
        + Sync
        + 'static,
    ) -> Outcome<Presentation> {
        let shape = Shape {
            kind: Some(kind),
            is_endless: !source.is_known_finite(cx)?,
        };
        let observe = Arc::new(observe);
        Ok(Presentation::generated(
            shape,
            move |cx| -> Outcome<Stream> {
                let (mut inputs, observe) = (source.open(cx, seed)?, observe.clone());
                Ok(Box::new(move |cx| {
                    let mut n_symbols = 0;
                    for n_passed in 1.. {
                        let Some(input) = inputs.next(cx)? else { break };
                        if let Some(observation) = observe(cx, &input)? {
                            return Ok(Some(Example::new(input, observation)));
                        }
                        n_symbols += input.size();
                        if shape.is_endless
                            && cx
                                .budget
                                .allow(Limit::Search, n_passed)
                                .and(cx.budget.allow(Limit::Cells, n_symbols))
                                .is_err()
                        {
                            return Err(Cause::Undecided(format!(
                                "there was no output on any of the next {}",
                                counted(n_passed, "input")
                            ))
                            .into());
                        }
                    }
                    Ok(None)
                }))
            },
        ))
    }
}
