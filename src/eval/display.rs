//! Values as text and as JSON.

use std::fmt;

use serde_json::json;

use super::Value;
use super::value::deeper;
use crate::automata::Machine;
use crate::base::text::clipped;
use crate::formats::{element_json, example_json, script, word_json};

/// The form that `print` gives: a word stands without quotes.
impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.clone().plain() {
            Value::Word(word) => fmt::Display::fmt(&word, f),
            other => fmt::Debug::fmt(&other, f),
        }
    }
}

/// The form that a script can read back, where there is one.
impl fmt::Debug for Value {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let mut enclosed = |open: &str, items: &[Value], close: &str| {
            f.write_str(open)?;
            for (position, item) in items.iter().enumerate() {
                deeper(|| write!(f, "{}{item:?}", if position == 0 { "" } else { ", " }))?;
            }
            f.write_str(close)
        };
        match self {
            Value::List(items) => enclosed("[", items, "]"),
            Value::Set(items) => enclosed("set(", items, ")"),
            Value::Tuple(parts) => enclosed("(", parts, ")"),
            Value::Unit | Value::Symbolic(_) => f.write_str("()"),
            Value::None => f.write_str("none"),
            Value::Bool(truth) => write!(f, "{truth}"),
            Value::Nat(nat) => write!(f, "{nat}"),
            Value::Big(nat) => write!(f, "{nat}"),
            Value::Real(real) => write!(f, "{real:?}"),
            Value::Word(word) => write!(f, "{word:?}"),
            Value::Builtin(builtin) => {
                f.write_str(super::builtins::library().signatures[*builtin].name)
            }
            Value::Function(closure) => {
                f.write_str(closure.function.name.as_deref().unwrap_or("a function"))
            }
            Value::Alphabet(alphabet) => write!(f, "{alphabet:?}"),
            Value::Language(language) => f.write_str(&language.name),
            Value::Family(family) => f.write_str(&family.name),
            Value::Machine(machine) => f.write_str(&script::machine(machine)),
            Value::Example(example) => write!(f, "{example}"),
            Value::Presentation(presentation) => write!(f, "{presentation}"),
            Value::Learner(learner) => f.write_str(&learner.name),
            Value::Claim(claim) => write!(f, "{claim}"),
            Value::Run(run) => write!(f, "{run}"),
            Value::Table(table) => write!(f, "{table}"),
            Value::Picture(picture) => write!(f, "a picture of {}", picture.subject),
        }
    }
}

impl Value {
    /// One short line, for messages.
    pub fn brief(&self) -> String {
        match self {
            Value::Word(word) => word.abbreviated(),
            Value::Machine(machine) => machine.summary(),
            Value::Example(example) => example.brief(),
            Value::Claim(claim) => claim.verdict.name().into(),
            _ => clipped(&format!("{self:?}"), 160).replace('\n', " "),
        }
    }

    pub fn to_json(&self) -> serde_json::Value {
        self.json_within(100)
    }

    /// JSON readers refuse deep nesting, so what lies below `levels` is given as text.
    fn json_within(&self, levels: u8) -> serde_json::Value {
        match self {
            Value::Unit | Value::None => serde_json::Value::Null,
            Value::Bool(truth) => json!(truth),
            Value::Nat(nat) => json!(nat),
            Value::Big(nat) => element_json(&crate::base::Element::Nat((**nat).clone())),
            Value::Real(real) => json!(real),
            Value::Word(word) => word_json(word),
            Value::List(items) | Value::Set(items) | Value::Tuple(items) if levels > 0 => items
                .iter()
                .map(|item| item.json_within(levels - 1))
                .collect(),
            Value::Alphabet(alphabet) => alphabet.iter().map(|symbol| symbol.to_string()).collect(),
            Value::Example(example) => example_json(example),
            Value::Table(table) => table.json_rows().collect(),
            Value::Machine(machine) => machine_json(machine),
            Value::Claim(claim) => {
                json!({ "verdict": claim.verdict.name(), "witness": claim.witness.to_json(), "details": claim.reasons })
            }
            _ => self.to_string().into(),
        }
    }
}

fn machine_json(machine: &Machine) -> serde_json::Value {
    let names = |keep: &dyn Fn(u32) -> bool| {
        machine
            .states()
            .filter(|&state| keep(state))
            .map(|state| machine.name(state))
            .collect::<Vec<_>>()
    };
    json!({
        "kind": machine.kind().keyword(),
        "states": names(&|_| true),
        "start": machine.name(0),
        "accept": names(&|state| machine.is_accepting(state)),
        "transitions": machine.rules().map(|rule| machine.rule_texts(rule)).collect::<Vec<_>>(),
    })
}
