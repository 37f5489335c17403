//! JSON Lines: one example a line, of any kind.

use std::cell::RefCell;
use std::fmt;

use serde::Deserialize;
use serde::de::{self, Deserializer, SeqAccess, Visitor};
use serde_json::{Map, Value, json};

use super::{Content, Format, ReadError, Reader, lines};
use crate::automata::{Move, Step};
use crate::base::{Element, Symbol, SymbolCache, Word};
use crate::sample::{Example, Observation, replay_steps};

pub(super) const FORMAT: Format = Format {
    name: "jsonl",
    extensions: &["jsonl", "ndjson"],
    recognises: |text| text.trim_start().starts_with("{\""),
    read,
    write: Some(write),
};

thread_local! {
    /// Serde gives a field no way to reach state of the caller's.
    static CACHE: RefCell<SymbolCache> = RefCell::default();
}

/// Other keys are the user's own, and are passed over, unless they look like slips.
#[derive(Deserialize)]
struct Line {
    input: Field,
    #[serde(default, deserialize_with = "present")]
    label: Option<Value>,
    output: Option<Field>,
    time: Option<u64>,
    steps: Option<Vec<(Letter, Letter, Letter)>>,
}

/// Tells `"label": null` from no label at all.
fn present<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<Value>, D::Error> {
    Value::deserialize(deserializer).map(Some)
}

struct Field(Element);

struct Letter(Symbol);

impl<'de> Deserialize<'de> for Letter {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Letter, D::Error> {
        struct Text;
        impl Visitor<'_> for Text {
            type Value = Letter;
            fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
                f.write_str("a symbol")
            }
            fn visit_str<E: de::Error>(self, text: &str) -> Result<Letter, E> {
                if text.is_empty() {
                    return Err(E::custom("a symbol cannot be empty"));
                }
                Ok(Letter(CACHE.with_borrow_mut(|cache| cache.get(text))))
            }
            fn visit_u64<E: de::Error>(self, number: u64) -> Result<Letter, E> {
                self.visit_str(&number.to_string())
            }
        }
        deserializer.deserialize_any(Text)
    }
}

impl<'de> Deserialize<'de> for Field {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Field, D::Error> {
        struct Any;
        impl<'de> Visitor<'de> for Any {
            type Value = Field;
            fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
                f.write_str("a string, an array of symbols or a natural")
            }
            fn visit_str<E>(self, text: &str) -> Result<Field, E> {
                Ok(Field(Word::from(text).into()))
            }
            fn visit_u64<E>(self, number: u64) -> Result<Field, E> {
                Ok(Field(Element::Nat(number.into())))
            }
            fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Field, A::Error> {
                let mut symbols = Vec::with_capacity(32);
                while let Some(Letter(symbol)) = items.next_element()? {
                    symbols.push(symbol);
                }
                Ok(Field(Word::from(symbols).into()))
            }
            /// A number too long for 64 bits arrives as a map.
            fn visit_map<A: de::MapAccess<'de>>(self, map: A) -> Result<Field, A::Error> {
                let number =
                    serde_json::Number::deserialize(de::value::MapAccessDeserializer::new(map))
                        .ok();
                let nat = number.and_then(|number| number.as_str().parse().ok());
                nat.map(|nat| Field(Element::Nat(nat))).ok_or_else(|| {
                    de::Error::custom("expected a string, an array of symbols or a natural")
                })
            }
        }
        deserializer.deserialize_any(Any)
    }
}

fn read(reader: &mut Reader) -> Result<Content, ReadError> {
    let read_line = |(): &mut (), number, line| Ok(example(line)?.on_line(number));
    Ok(lines::read_each(reader.budget, lines::filled(reader.text), read_line)?.into())
}

fn example(text: &str) -> Result<Example, String> {
    if !text.starts_with('{') {
        return Err(
            "expected an object such as {\"input\": \"ab\", \"label\": true}, one to a line".into(),
        );
    }
    let line: Line = serde_json::from_str(text).map_err(|error| {
        let problem = error
            .to_string()
            .replace(" at line 1 column", ", at column")
            .replace("expected ident", "expected true, false or null");
        if error.is_data() {
            problem
        } else {
            format!("this is not JSON: {problem}")
        }
    })?;
    let word = |Field(element): Field, key: &str| {
        element
            .as_word()
            .cloned()
            .ok_or(format!("`{key}` must be a string or an array of symbols"))
    };
    let input = line.input.0;
    let observation = match (line.label, line.output, line.time, line.steps) {
        (None, None, None, None) => {
            refuse_slips(text)?;
            Observation::Member
        }
        (Some(label), None, None, None) => match (label.as_bool(), label.as_u64()) {
            (Some(label), _) => Observation::Label(label),
            (_, Some(digit @ 0..=1)) => Observation::Label(digit == 1),
            _ if label.is_null() => Observation::Unlabelled,
            _ => return Err(format!("`label` must be true, false or null, not {label}")),
        },
        (None, Some(output), time, None) => Observation::Output(word(output, "output")?, time),
        (None, output, _, Some(steps)) => {
            let step = |(read, write, movement): (Letter, Letter, Letter)| {
                let movement = movement
                    .0
                    .with_text(Move::parse)
                    .ok_or(format!("a move is L, R or S, not {:?}", movement.0))?;
                Ok(Step {
                    read: read.0,
                    write: write.0,
                    movement,
                })
            };
            let steps: Vec<Step> = steps.into_iter().map(step).collect::<Result<_, String>>()?;
            let left = replay_steps(&word(Field(input.clone()), "input")?, &steps)?;
            if let Some(output) = output
                && Some(word(output, "output")?) != left
            {
                return Err("the steps do not leave `output` on the tape".into());
            }
            Observation::Steps(steps.into())
        }
        (None, None, Some(_), None) => return Err("`time` needs an `output`".into()),
        (Some(_), ..) => return Err("an example has a `label` or an `output`, not both".into()),
    };
    Ok(Example::new(input, observation))
}

/// A misspelt `label` would turn a negative example into a positive one.
fn refuse_slips(text: &str) -> Result<(), String> {
    if text.matches(':').count() == 1 {
        return Ok(());
    }
    let object: Map<String, Value> =
        serde_json::from_str(text).map_err(|error| error.to_string())?;
    let keys = object.keys().filter(|key| *key != "input");
    match keys
        .filter_map(|key| {
            Some((
                key,
                crate::base::text::nearest(key, ["label", "output", "steps"])?,
            ))
        })
        .find(|(key, meant)| key != meant)
    {
        Some((key, meant)) => Err(format!("unknown key `{key}`; did you mean `{meant}`?")),
        None => Ok(()),
    }
}

/// A string if every symbol is a character, and otherwise an array.
pub fn word_json(word: &Word) -> Value {
    if word.is_plain() {
        word.text().into()
    } else {
        word.iter().map(Symbol::to_string).collect()
    }
}

pub fn element_json(element: &Element) -> Value {
    match element {
        Element::Word(word) => word_json(word),
        Element::Nat(nat) => nat.to_string().parse().map_or(Value::Null, Value::Number),
    }
}

pub fn example_json(example: &Example) -> Value {
    let input = element_json(&example.input);
    match &example.observation {
        Observation::Member => json!({ "input": input }),
        Observation::Label(label) => json!({ "input": input, "label": label }),
        Observation::Unlabelled => json!({ "input": input, "label": null }),
        Observation::Output(output, None) => json!({ "input": input, "output": word_json(output) }),
        Observation::Output(output, Some(time)) => {
            json!({ "input": input, "output": word_json(output), "time": time })
        }
        Observation::Steps(steps) => {
            let steps = steps.iter().map(|step| {
                json!([
                    step.read.to_string(),
                    step.write.to_string(),
                    step.movement.letter()
                ])
            });
            json!({ "input": input, "steps": steps.collect::<Value>() })
        }
    }
}

fn write(_: &mut super::Writer, content: &Content) -> Result<String, crate::base::Failure> {
    Ok(content
        .examples()?
        .iter()
        .map(|example| example_json(example).to_string() + "\n")
        .collect())
}
