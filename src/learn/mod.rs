//! Learners that need nothing but their examples. Nothing here knows of scripts or prints.

mod auto;
mod merging;
mod traces;
mod tree;

pub use auto::auto;
pub use merging::{edsm, rpni};
pub use tree::Tree;

use crate::automata::Machine;

/// A learned machine, and what is known of it.
#[derive(Clone, Debug)]
pub struct Learned {
    pub machine: Machine,
    /// The method that found it, where a learner tries several.
    pub method: Option<&'static str>,
    /// Every machine with fewer states was refuted.
    pub proved_minimal: bool,
    /// It takes more bits to write down than the observations that it explains.
    pub looks_memorised: bool,
}
