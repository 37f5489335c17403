//! The vocabulary that every other layer shares: symbols, words, budgets and seeded randomness.

mod alphabet;
mod budget;
mod element;
pub mod memory;
mod rng;
mod symbol;
pub mod text;
mod word;

pub use alphabet::Alphabet;
pub use budget::{Budget, Failure, Limit, Limits, Stop};
pub use element::Element;
pub use rng::Rng;
pub use symbol::{Symbol, SymbolCache};
pub use word::{Word, shortlex};
