//! Examples: all that a learner may see.

mod example;
mod replay;
mod summary;
mod trajectory;

pub use example::{Example, ExampleKind, Observation, kind_of};
pub use replay::misfit;
pub use summary::summary;
pub use trajectory::{End, Trajectory};
