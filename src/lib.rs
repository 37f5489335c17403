//! Learning in the limit: machines, learners, and the language that drives them.

pub mod automata;
pub mod base;
pub mod check;
pub mod draw;
pub mod eval;
pub mod formats;
pub mod languages;
pub mod learn;
pub mod logic;
pub mod sample;
pub mod session;
pub mod syntax;
