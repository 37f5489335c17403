//! Examples: all that a learner may see.

mod example;
mod replay;
mod summary;

pub use example::{Example, ExampleKind, Observation, kind_of};
pub use replay::{misfit, replay_steps};
pub use summary::summary;
