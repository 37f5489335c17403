//! The tests that need other programs, or the corpus in `../shared`. `.ci/run` installs the former.

#[allow(dead_code)]
#[path = "../common/mod.rs"]
mod common;
mod corpus;
mod learning;
mod mona;
mod peers;
mod pictures;
#[path = "../common/random_families.rs"]
mod random_families;
mod sweep;

use std::path::PathBuf;
use std::process::Command;

fn corpus(path: &str) -> PathBuf {
    common::repository("../shared/corpus").join(path)
}

/// What a program writes. It must succeed.
#[track_caller]
fn output_of(command: &mut Command) -> String {
    let output = command
        .output()
        .unwrap_or_else(|error| panic!("{command:?}: {error}"));
    assert!(
        output.status.success(),
        "{command:?}: {}",
        String::from_utf8_lossy(&output.stderr)
    );
    String::from_utf8(output.stdout).unwrap()
}
