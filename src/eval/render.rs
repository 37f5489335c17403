//! `render`.

use std::sync::Arc;

use super::convert::{Either, FromValue};
use super::presentation::Presentation;
use super::{Interpreter, Outcome, Report, Value};
use crate::automata::Machine;
use crate::formats::{self, Content};

impl Interpreter {
    pub(super) fn render(&mut self, subject: Value, path: &str) -> Outcome<()> {
        if formats::extension(path.as_ref()) != "dot" {
            return Err("the extension names the format of a picture, and must be .dot".into());
        }
        let machine = match Either::<Machine, Arc<Presentation>>::from_value(self, subject)? {
            Either::Left(machine) => machine,
            Either::Right(presentation) => {
                let examples = presentation.all(self)?;
                crate::learn::Tree::new(&self.budget, &examples)?.to_machine(&self.budget)?
            }
        };
        let text = formats::write(&Content::Machine(machine.clone()), path.as_ref())?;
        formats::write_atomically(&self.resolve(path), text.as_bytes())?;
        self.report(
            Report::new(
                "render",
                self.site,
                format!("drew {} in {path}", machine.summary()),
            )
            .with("path", path),
        )
    }
}
