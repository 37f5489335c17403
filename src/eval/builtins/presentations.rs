//! Generated presentations.

use std::sync::Arc;

use crate::automata::Machine;
use crate::base::{Element, Limit, Word};
use crate::check::{Evident, Shape, Type};
use crate::eval::convert::{Either, FromValue, Function, List, Whole};
use crate::eval::language::Language;
use crate::eval::presentation::{InputSource, Presentation, Stream, observe_turing};
use crate::eval::{Cause, Interpreter, Outcome, Value};
use crate::sample::{Example, ExampleKind, Observation};

builtins! {
    /// The members of a language, by length and then by alphabet. With a `seed`, in a random order
    /// that shows long ones early and still leaves none out.
    /// > check take(text(regex("a*b")), 3) == ["b", "ab", "aab"]
    #[refine(|arguments| shaped(ExampleKind::Positive, &arguments[0]))]
    fn text(cx, language: Arc<Language>, seed: Option<u64>) -> Presentation {
        if InputSource::Language(language.clone()).open(cx, None)?.next(cx)?.is_none() {
            return Err(format!("{} is empty, so it has no text", language.name).into());
        }
        observed(cx, ExampleKind::Positive, InputSource::Language(language), seed, |_, _| Ok(Some(Observation::Member)))
    }

    /// Every word or natural, or each of `inputs`, labelled by whether it is in the language.
    /// > check take(informant(regex("(aa)*")), 3) == [+"", -"a", +"aa"]
    #[refine(|arguments| shaped(ExampleKind::Labelled, if arguments[1].is_some() { &arguments[1] } else { &EVERYTHING }))]
    fn informant(cx, language: Arc<Language>, inputs: Option<InputSource>, seed: Option<u64>, keep_order: bool = false) -> Presentation {
        let inputs = inputs.map_or_else(|| language.universe().map(InputSource::Language), Ok)?.ordered(keep_order, seed)?;
        observed(cx, ExampleKind::Labelled, inputs, seed, move |cx, input| Ok(Some(Observation::Label(language.contains(cx, input)?))))
    }

    /// What a machine or a function gives on each input on which it gives anything. The inputs come
    /// by length and then by alphabet, at random with a `seed`, or as listed with `keep_order`.
    /// > check take(io(fn(w) = reverse(w), inputs: ["ab"]), 1) == ["ab" -> "ba"]
    #[refine(pairs_or_labels)]
    fn io(cx, subject: Function<(Word,), Option<Word>>, inputs: InputSource, seed: Option<u64>, keep_order: bool = false) -> Presentation {
        let inputs = inputs.ordered(keep_order, seed)?;
        match subject.0.clone() {
            Value::Machine(Machine::Turing(turing)) => {
                let shape = Shape { kind: Some(ExampleKind::Pairs), is_endless: !inputs.is_known_finite(cx)? };
                Ok(Presentation::generated(shape, move |cx| {
                    Ok(observe_turing(turing.clone(), inputs.open(cx, seed)?, Box::new(|_, _, output, _| Ok(Observation::Output(output, None)))))
                }))
            }
            acceptor @ (Value::Machine(Machine::Dfa(_)) | Value::Language(_)) => {
                let language: Arc<Language> = cx.convert(&acceptor)?;
                observed(cx, ExampleKind::Labelled, inputs, seed, move |cx, input| Ok(Some(Observation::Label(language.contains(cx, input)?))))
            }
            _ => observed(cx, ExampleKind::Pairs, inputs, seed, move |cx, input| {
                Ok(subject.call(cx, [input.clone().into()])?.map(|output| Observation::Output(output, None)))
            }),
        }
    }

    /// The first `count` examples of a presentation or items of a list, or all if there are fewer.
    /// > check len(take(informant(regex("a")), 10)) == 10 and take([4, 5, 6], 2) == [4, 5]
    #[refine(|arguments| Ok(arguments[0].as_ref().and_then(|examples| examples.found.item()).unwrap_or(Type::Any).list()))]
    fn take(cx, items: Whole<Either<Arc<Presentation>, List<Value>>>, count: usize) -> Vec<Value> {
        Ok(match items.0 {
            Value::Presentation(examples) => examples.up_to(cx, count)?.iter().take(count).cloned().map(Value::from).collect(),
            other => List::<Value>::from_value(cx, other)?.0.iter().take(count).cloned().collect(),
        })
    }
}

const EVERYTHING: Option<Evident> = Some(Evident {
    found: Type::Language {
        is_evidently_infinite: true,
    },
    literal: None,
});

/// A presentation is evidently endless if its source is evidently infinite.
pub fn shaped(kind: ExampleKind, source: &Option<Evident>) -> Result<Type, String> {
    let is_endless = source.as_ref().is_some_and(|source| {
        source.found
            == Type::Language {
                is_evidently_infinite: true,
            }
    });
    Ok(Type::Presentation(Shape {
        kind: Some(kind),
        is_endless,
    }))
}

fn pairs_or_labels(arguments: &[Option<Evident>]) -> Result<Type, String> {
    let shape = shaped(ExampleKind::Pairs, &arguments[1])?.shape();
    let may_accept = arguments[0]
        .as_ref()
        .is_some_and(|subject| Type::LANGUAGE.accepts(&subject.found));
    Ok(Type::Presentation(Shape {
        kind: shape.kind.filter(|_| !may_accept),
        ..shape
    }))
}

/// Shows what `observe` sees of each input, passing over those of which it sees nothing.
pub fn observed(
    cx: &mut Interpreter,
    kind: ExampleKind,
    source: InputSource,
    seed: Option<u64>,
    observe: impl Fn(&mut Interpreter, &Element) -> Outcome<Option<Observation>> + Send + Sync + 'static,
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
                    n_symbols += input.as_word().map_or(0, |word| word.len());
                    if shape.is_endless
                        && (cx.budget.allow(Limit::Search, n_passed).is_err()
                            || cx.budget.allow(Limit::Cells, n_symbols).is_err())
                    {
                        return Err(Cause::Undecided(format!(
                            "there was no output on any of the next {}",
                            crate::base::text::counted(n_passed, "input")
                        ))
                        .into());
                    }
                }
                Ok(None)
            }))
        },
    ))
}
