//! The grammar for editors.

use ilp::syntax::tokens::{CONTEXTUAL, RESERVED};

use crate::common::repository;

#[test]
fn the_textmate_grammar_has_exactly_the_keywords() {
    let text = std::fs::read_to_string(repository("grammar/ilp.tmLanguage.json")).unwrap();
    let grammar: serde_json::Value = serde_json::from_str(&text).unwrap();
    let rules = grammar["patterns"].as_array().unwrap().iter();
    let mut listed: Vec<&str> = rules
        .filter_map(|rule| {
            rule["match"]
                .as_str()?
                .strip_prefix(r"\b(")?
                .split_once(')')
        })
        .flat_map(|(words, _)| words.split('|'))
        .collect();
    let mut keywords = [RESERVED, CONTEXTUAL].concat();
    listed.sort_unstable();
    keywords.sort_unstable();
    assert_eq!(listed, keywords);
}
