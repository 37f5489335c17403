//! Which of the labels that a file spells are positive, and which negative.

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::{Advised, ReadError, Reader, named_few};
use crate::base::Symbol;
use crate::base::text::quoted;
use crate::sample::{Example, Observation};

/// An example, with the text of its label if it has one.
pub type Spelt = (Example, Option<Symbol>);

/// What the label -1 means in a format, where the user does not say.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum MinusOne {
    Unlabelled,
    NegativeWithoutZero,
}

/// One text for all the ways to spell a label.
pub fn canonical(label: &str) -> String {
    let label = label.trim().to_lowercase();
    match (label.as_str(), label.parse::<f64>()) {
        ("+" | "true" | "yes", _) | (_, Ok(1.0)) => "1".into(),
        ("-" | "false" | "no", _) | (_, Ok(0.0)) => "0".into(),
        ("", _) => "?".into(),
        (_, Ok(number)) => number.to_string(),
        _ => label,
    }
}

/// Gives each example the observation that its label stands for. That depends on all the labels
/// of the file. `source` names them for a message, as in `the column "label"`.
pub fn classify(
    reader: &mut Reader,
    examples: Vec<Spelt>,
    minus_one: MinusOne,
    source: &str,
) -> Result<Vec<Example>, ReadError> {
    let mut labels: IndexMap<Symbol, (String, Option<u32>), FxBuildHasher> = IndexMap::default();
    for (position, (example, label)) in examples.iter().enumerate() {
        reader.budget.poll_at(position)?;
        if let Some(label) = label {
            labels
                .entry(*label)
                .or_insert_with(|| (label.with_text(canonical), example.line));
        }
    }
    let spelt = |is_wanted: &dyn Fn(&str) -> bool| -> Vec<String> {
        let wanted = labels.iter().filter(|(_, (label, _))| is_wanted(label));
        wanted.map(|(label, _)| label.to_string()).collect()
    };
    let has = |wanted: &str| labels.values().any(|(label, _)| label == wanted);
    let naming = |label: &str| reader.advice("positive", Advised::Text(label));
    let mut positive = vec!["1".to_owned()];
    let mut withheld = vec!["?"];
    let note = if let Some(given) = &reader.options.positive {
        positive = given.iter().map(|label| canonical(label)).collect();
        let negative = spelt(&|label| label != "?" && !positive.iter().any(|other| other == label));
        let has_positive = positive.iter().any(|label| has(label));
        match negative.len() {
            0 if labels.is_empty() => Some(format!(
                "it has no labels, so there is no use for {}",
                reader.advice("positive", Advised::Unspecified)
            )),
            2.. if !has_positive => {
                return Err(format!(
                    "no example has a label that {} names; {source} has {}",
                    reader.advice("positive", Advised::Unspecified),
                    named_few(&negative)
                )
                .into());
            }
            1 if !has_positive => Some(format!(
                "every label is {}, so no example is positive",
                named_few(&negative)
            )),
            2.. => Some(format!(
                "the labels {} were all read as negative",
                named_few(&negative)
            )),
            0 | 1 => None,
        }
    } else if let Some((label, (_, line))) = labels
        .iter()
        .find(|(_, (label, _))| !["1", "0", "-1", "?"].contains(&label.as_str()))
    {
        let without = match minus_one {
            MinusOne::Unlabelled => String::new(),
            MinusOne::NegativeWithoutZero => format!(
                ", or leave the labels out with {}",
                reader.advice("label", Advised::NoColumn)
            ),
        };
        return Err(ReadError {
            line: line.map(|line| line as usize),
            failure: format!(
                "expected the label 1, 0, true, false or ?, found {}; {source} has {}: name the positive one with {}{without}",
                label.with_text(quoted),
                named_few(spelt(&|_| true)),
                reader.advice("positive", Advised::Unspecified),
            ).into(),
        });
    } else if !has("-1") {
        None
    } else if minus_one == MinusOne::NegativeWithoutZero && !has("0") {
        Some("no label is 0, so -1 was read as negative; the label ? is withheld".into())
    } else {
        withheld.push("-1");
        // In Abbadingo's format, that is what -1 beside 0 always means.
        (minus_one == MinusOne::NegativeWithoutZero || !has("0")).then(|| {
            format!(
                "-1 was read as unlabelled; {} reads it as negative",
                naming("1")
            )
        })
    };
    reader.notes.extend(note);
    let observations: Vec<Observation> = labels
        .values()
        .map(|(label, _)| match withheld.contains(&label.as_str()) {
            true => Observation::Unlabelled,
            false => Observation::Label(positive.contains(label)),
        })
        .collect();
    let observed =
        |(example, label): Spelt| match label.and_then(|label| labels.get_index_of(&label)) {
            Some(index) => Example {
                observation: observations[index].clone(),
                ..example
            },
            None => example,
        };
    Ok(examples.into_iter().map(observed).collect())
}
