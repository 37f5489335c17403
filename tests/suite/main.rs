//! The tests that need nothing but Rust. They are one program, so that they are linked once.

mod automata;
mod cli;
#[path = "../common/mod.rs"]
mod common;
mod docs;
mod editors;
mod experiments;
mod formats;
mod fuzz;
mod golden;
mod languages;
mod limits;
mod logic;
mod merging;
mod pictures;
mod readers;
#[cfg(unix)]
mod repl;
mod search;
mod support;
