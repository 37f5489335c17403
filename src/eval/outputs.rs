//! The files that a script writes, and those that it must not.

use std::path::Path;

use super::{Interpreter, Outcome};
use crate::formats;

impl Interpreter {
    /// Every file that a statement writes goes through here.
    pub(super) fn write_file(&self, path: &str, bytes: Vec<u8>) -> Outcome<()> {
        let path = self.resolve(path);
        self.check_unprotected(&path)?;
        Ok(formats::write_atomically(&path, &bytes)?)
    }

    fn check_unprotected(&self, output: &Path) -> Result<(), String> {
        let scripts = self
            .sources
            .iter()
            .filter_map(|source| Some((source.path.as_ref()?, "a script that ilp runs")));
        let others = self.protected.iter().map(|(path, role)| (path, *role));
        match scripts.chain(others).find(|(path, _)| output == *path) {
            Some((_, role)) => Err(format!(
                "will not write over {}: it is {role}",
                output.display()
            )),
            None => Ok(()),
        }
    }
}
