//! Machines and the algorithms on them. Nothing here knows of scripts or prints.

mod builder;
mod compare;
mod dfa;
mod machine;
mod mealy;
mod minimize;
mod nfa;
mod numbering;
pub mod random;
pub mod regex;
mod table;
mod tape;
mod transducer;
mod turing;
mod words;

pub use builder::{Builder, Clash};
pub use compare::find_root;
pub use dfa::{Dfa, SetOperation};
pub use machine::{Kind, Machine, Rule, Target};
pub use mealy::Mealy;
pub use nfa::Nfa;
pub use numbering::Numbering;
pub use table::{Automaton, Label, State, Transition, spell};
pub use tape::{Ending, Execution};
pub use transducer::TraceWriter;
pub use turing::{Action, Move, Step, Turing, any_symbol};
pub use words::Words;
