//! What the checker knows of a builtin, and how arguments find their parameters.

use std::fmt;
use std::ops::Range;

use rustc_hash::FxHashMap;

use super::Type;
use crate::base::Word;
use crate::base::text::{counted, joined, listed, nearest};

#[derive(Clone, PartialEq, Debug)]
pub struct Parameter {
    /// Empty in a function type, where only the position counts.
    pub name: String,
    pub accepts: Type,
    /// As it is shown, if the argument may be left out.
    pub default: Option<&'static str>,
    /// Whether it takes all the remaining arguments.
    pub is_rest: bool,
}

pub struct Signature {
    pub name: &'static str,
    pub parameters: Vec<Parameter>,
    pub result: Type,
    /// The description, and then an example, each of whose lines starts with `>`.
    pub documentation: &'static [&'static str],
    pub refine: Option<Refine>,
}

/// Given what is evident of the argument for each parameter, gives a sharper type for the result,
/// or refuses the first argument.
pub type Refine = fn(&[Option<Evident>]) -> Result<Type, String>;

#[derive(Clone)]
pub struct Evident {
    pub found: Type,
    pub literal: Option<Word>,
}

/// Every builtin's signature. Those that share a name stand together.
pub struct Library {
    pub signatures: Vec<Signature>,
    by_name: FxHashMap<&'static str, Range<usize>>,
}

impl Library {
    pub fn new(signatures: Vec<Signature>) -> Library {
        let mut by_name: FxHashMap<_, Range<usize>> = FxHashMap::default();
        for (index, signature) in signatures.iter().enumerate() {
            by_name.entry(signature.name).or_insert(index..index).end = index + 1;
        }
        Library {
            signatures,
            by_name,
        }
    }

    /// The numbers of the builtins with this name.
    pub fn named(&self, name: &str) -> Range<usize> {
        self.by_name.get(name).cloned().unwrap_or_default()
    }
}

impl Parameter {
    pub fn new(name: &str, accepts: Type) -> Parameter {
        Parameter {
            name: name.to_owned(),
            accepts,
            default: None,
            is_rest: false,
        }
    }
}

impl Signature {
    /// Whether its bare name is a value, as `rpni` is, and not a function.
    pub fn is_value(&self) -> bool {
        matches!(self.result, Type::Learner(_) | Type::Family)
            && self
                .parameters
                .iter()
                .all(|parameter| parameter.default.is_some())
    }
}

impl fmt::Display for Parameter {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.default {
            _ if self.is_rest => write!(f, "{}: {}, …", self.name, self.accepts),
            Some("none") => write!(f, "{}: {} = none", self.name, self.accepts.present()),
            Some(default) => write!(f, "{}: {} = {default}", self.name, self.accepts),
            None => write!(f, "{}: {}", self.name, self.accepts),
        }
    }
}

impl fmt::Display for Signature {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if self.is_value() && self.parameters.is_empty() {
            return write!(f, "{}: {}", self.name, self.result);
        }
        write!(
            f,
            "{}({}) -> {}",
            self.name,
            joined(&self.parameters, ", "),
            self.result
        )
    }
}

/// The parameter that each argument is for. The error has the argument at fault, if one is.
pub fn bind_arguments(
    parameters: &[Parameter],
    labels: &[Option<&str>],
) -> Result<Vec<usize>, (Option<usize>, String)> {
    let mut targets: Vec<usize> = Vec::with_capacity(labels.len());
    let mut next = 0;
    for (index, label) in labels.iter().enumerate() {
        let target = match label {
            Some(label) => parameters
                .iter()
                .position(|parameter| parameter.name == *label && !parameter.is_rest)
                .ok_or_else(|| unknown_label(parameters, label)),
            None if next < parameters.len() => Ok(next),
            None => Err(format!(
                "too many arguments: it takes {}",
                counted(parameters.len(), "argument")
            )),
        };
        let target = target.map_err(|message| (Some(index), message))?;
        if !parameters[target].is_rest {
            if targets.contains(&target) {
                return Err((
                    Some(index),
                    format!("`{}` is given twice", parameters[target].name),
                ));
            }
            next += usize::from(label.is_none());
        }
        targets.push(target);
    }
    let is_missing = |&(index, parameter): &(usize, &Parameter)| {
        parameter.default.is_none() && !parameter.is_rest && !targets.contains(&index)
    };
    match parameters.iter().enumerate().find(is_missing) {
        Some((_, missing)) if missing.name.is_empty() => Err((
            None,
            format!("an argument is missing: {}", missing.accepts.described()),
        )),
        Some((_, missing)) => Err((None, format!("the argument `{missing}` is missing"))),
        None => Ok(targets),
    }
}

fn unknown_label(parameters: &[Parameter], label: &str) -> String {
    let names = || {
        parameters
            .iter()
            .filter(|parameter| !parameter.is_rest && !parameter.name.is_empty())
            .map(|parameter| parameter.name.as_str())
    };
    let known: Vec<String> = names().map(|name| format!("`{name}`")).collect();
    match nearest(label, names()) {
        Some(meant) => format!("there is no argument `{label}`; did you mean `{meant}`?"),
        None if known.is_empty() => format!("there is no argument `{label}`"),
        None => format!(
            "there is no argument `{label}`, only {}",
            listed(&known, "and")
        ),
    }
}
