//! Learners as values, and the one driver that runs them all.

mod function;
mod passive;

use std::sync::Arc;

pub use passive::{AUTO, passive};

use super::presentation::Presentation;
use super::{Frame, Interpreter, Outcome, Report, Value, Verdict};
use crate::base::text::counted;
use crate::check::Suits;
use crate::check::tree::Clauses;
use crate::sample::{Example, ExampleKind};

/// A learner at work on one presentation.
pub trait Learning {
    /// The guess after `seen`. Each call's examples begin with those of the call before.
    fn guess(&mut self, cx: &mut Interpreter, seen: &[Example]) -> Outcome<Guess>;
}

#[derive(Clone)]
pub struct Guess {
    /// `none` if there is no guess yet.
    pub value: Value,
    /// What is known of it, or why there is none.
    pub notes: Vec<String>,
    pub proved_minimal: bool,
    pub looks_memorised: bool,
}

/// All that a learner is told besides the examples.
#[derive(Clone)]
pub struct Task {
    pub kind: Option<ExampleKind>,
}

type Start = dyn Fn(&mut Interpreter, &Task) -> Outcome<Box<dyn Learning>> + Send + Sync;

pub struct Learner {
    pub name: String,
    suits: Option<&'static Suits>,
    start: Box<Start>,
}

impl Guess {
    pub fn of(value: impl Into<Value>) -> Guess {
        Guess {
            value: value.into(),
            notes: Vec::new(),
            proved_minimal: false,
            looks_memorised: false,
        }
    }

    pub fn none(reason: impl Into<String>) -> Guess {
        Guess::of(Value::None).noting(reason)
    }

    pub fn noting(mut self, note: impl Into<String>) -> Guess {
        self.notes.push(note.into());
        self
    }
}

impl Learner {
    pub fn new(
        suits: &'static Suits,
        start: impl Fn(&mut Interpreter, &Task) -> Outcome<Box<dyn Learning>> + Send + Sync + 'static,
    ) -> Learner {
        Learner {
            name: suits.name.into(),
            suits: Some(suits),
            start: Box::new(start),
        }
    }

    pub fn start(&self, cx: &mut Interpreter, task: &Task) -> Outcome<Box<dyn Learning>> {
        self.suits
            .map_or(Ok(()), |suits| suits.admit(task.kind, false))?;
        (self.start)(cx, task)
    }

    /// The learner for a `learn` without `with`.
    fn default_for(_: &Task) -> Learner {
        passive(&AUTO, crate::learn::auto)
    }
}

impl Interpreter {
    /// The examples that the clauses of `learn` or `simulate` give, and the task that they set.
    pub(super) fn reading(
        &mut self,
        frame: Frame,
        clauses: &Clauses,
    ) -> Outcome<(Arc<Vec<Example>>, Task)> {
        let presentation: Arc<Presentation> = self.evaluate_as(frame, &clauses.input)?;
        let count = self.evaluate_optional(frame, &clauses.count)?;
        let examples = presentation
            .read(self, count)
            .map_err(|fault| fault.at(clauses.input.span))?;
        let task = Task {
            kind: crate::sample::kind_of(&examples)?.or(presentation.shape.kind),
        };
        Ok((examples, task))
    }

    pub(super) fn learn(&mut self, frame: Frame, name: &str, clauses: &Clauses) -> Outcome {
        let (examples, task) = self.reading(frame, clauses)?;
        let learner: Arc<Learner> = self
            .evaluate_optional(frame, &clauses.subject)?
            .unwrap_or_else(|| Learner::default_for(&task).into());
        let blamed = clauses
            .subject
            .as_ref()
            .map_or(self.site, |learner| learner.span);
        let guess = learner
            .start(self, &task)
            .map_err(|fault| fault.at(blamed))?
            .guess(self, &examples)?;
        let how = format!(
            "by {} from {}",
            learner.name,
            counted(examples.len(), "example")
        );
        let text = if guess.value.is_none() {
            self.note_verdict(Verdict::Unknown);
            format!("unknown: no guess for {name}, {how}")
        } else {
            format!("learned {name}: {}, {how}", guess.value.brief())
        };
        let n_states = if let Value::Machine(machine) = &guess.value {
            Some(machine.n_states())
        } else {
            None
        };
        let report = Report::new("learn", self.site, text)
            .with("name", name)
            .with("learner", learner.name.as_str())
            .with("examples", examples.len())
            .with("states", n_states)
            .with("proved_minimal", guess.proved_minimal)
            .with("looks_memorised", guess.looks_memorised)
            .with("guess", guess.value.clone());
        self.report(report.with_details(&guess.notes))?;
        Ok(guess.value)
    }
}
