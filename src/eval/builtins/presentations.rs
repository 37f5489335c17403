//! Generated presentations.

use std::sync::Arc;

use crate::automata::Machine;
use crate::base::Word;
use crate::check::{Evident, Shape, Type};
use crate::eval::Value;
use crate::eval::convert::{Either, FromValue, Function, List, Whole};
use crate::eval::language::Language;
use crate::eval::presentation::{InputSource, Presentation, observe_turing};
use crate::sample::{Example, ExampleKind, Observation};

builtins! {
    /// The members of a language, by length and then by alphabet. With a `seed`, in a random order
    /// that shows long ones early and still leaves none out. While the search for the next member
    /// of a set-builder finds nothing, earlier ones come again.
    /// > check take(text(regex("a*b")), 3) == ["b", "ab", "aab"]
    #[refine(|arguments| shaped(ExampleKind::Positive, &arguments[0]))]
    fn text(cx, language: Arc<Language>, seed: Option<u64>) -> Presentation {
        Presentation::text(cx, language, seed)
    }

    /// Every word or natural, or each of `inputs`, labelled by whether it is in the language.
    /// > check take(informant(regex("(aa)*")), 3) == [+"", -"a", +"aa"]
    #[refine(|arguments| shaped(ExampleKind::Labelled, if arguments[1].is_some() { &arguments[1] } else { &EVERYTHING }))]
    fn informant(cx, language: Arc<Language>, inputs: Option<InputSource>, seed: Option<u64>, keep_order: bool = false) -> Presentation {
        let inputs = inputs.map_or_else(|| language.universe.language().map(InputSource::Language), Ok)?;
        Presentation::informant(cx, language, inputs.ordered(keep_order, seed)?, seed)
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
                let language = cx.convert(&acceptor)?;
                Presentation::informant(cx, language, inputs, seed)
            }
            _ => Presentation::observed(cx, ExampleKind::Pairs, inputs, seed, move |cx, input| {
                Ok(subject.call(cx, [input.clone().into()])?.map(|output| Observation::Output(output, None)))
            }),
        }
    }

    /// The presentation whose example number `n`, from 0, is `nth(n)`. It ends where that is `none`.
    /// It may be as hostile as it likes, and nothing makes it fair.
    /// > check take(stream(fn(n) = n / 2), 4) == [0, 0, 1, 1]
    fn stream(_, nth: Function<(u64,), Option<Example>>) -> Presentation {
        Ok(Presentation::generated(UNKNOWN, move |_| {
            let (nth, mut numbers) = (nth.clone(), 0u64..);
            Ok(Box::new(move |cx| nth.call(cx, [numbers.next().into()])))
        }))
    }

    /// The presentation that `step` unfolds from `start`: for a state it gives an example and the
    /// next state, or `none` to end.
    /// > check take(unfold((1, 1), fn(s) = (s[0], (s[1], s[0] + s[1]))), 5) == [1, 1, 2, 3, 5]
    fn unfold(_, start: Value, step: Function<(Value,), Option<(Example, Value)>>) -> Presentation {
        Ok(Presentation::generated(UNKNOWN, move |_| {
            let (step, mut state) = (step.clone(), start.clone());
            Ok(Box::new(move |cx| Ok(step.call(cx, [std::mem::take(&mut state)])?.map(|(example, next)| (example, state = next).0))))
        }))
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
const UNKNOWN: Shape = Shape {
    kind: None,
    is_endless: true,
};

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
