//! No reader may panic, and a machine that one gives must load back the same from every format
//! that agrees to save it.

#![no_main]

use ilp::base::{Budget, Failure, Limit};
use ilp::formats::{Content, Options, Reader, Writer};

const EXTENSIONS: [&str; 10] = [
    "adl", "bb", "csv", "dat", "dot", "jff", "jsonl", "morphett", "txt", "yaml",
];

fn read(budget: &Budget, text: &str, name: &str) -> Result<Content, Failure> {
    let mut reader = Reader {
        budget,
        text,
        options: &Options::default(),
        notes: Vec::new(),
    };
    reader.read(name.as_ref()).map_err(|error| error.failure)
}

libfuzzer_sys::fuzz_target!(|text: &str| {
    let budget = Budget::default().capped(Limit::States, 1000);
    for extension in EXTENSIONS {
        let Ok(content) = read(&budget, text, &format!("a.{extension}")) else {
            continue;
        };
        for name in ["a.dot", "a.jff", "a.jsonl"] {
            let Ok(saved) = Writer::new(&budget).write(&content, name.as_ref()) else {
                continue;
            };
            match (&content, read(&Budget::default(), &saved, name)) {
                (Content::Machine(one), Ok(Content::Machine(other))) => {
                    assert!(one.is_identical(&other), "{saved}");
                }
                (Content::Examples(one), Ok(Content::Examples(other))) => {
                    assert_eq!(one.len(), other.len(), "{saved}");
                }
                (_, loaded) => panic!("{saved}\nloads as {loaded:?}"),
            }
        }
    }
});
