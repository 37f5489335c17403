//! The manual says what the product does.

use ilp::session::{library_modules, reference};
use rayon::prelude::*;

use crate::common::{Folder, files_in, repository};

/// Each fenced block's language and text.
fn blocks(page: &str) -> Vec<(&str, &str)> {
    page.split("```")
        .skip(1)
        .step_by(2)
        .map(|block| block.split_once('\n').unwrap())
        .collect()
}

/// An `ilp` block must pass, and an `output` block right after it is what it writes. A block
/// tagged `file=NAME` is written to that file. The blocks of a page share a folder.
#[test]
fn every_script_in_the_manual_runs() {
    let pages = [
        files_in(&repository("docs"), "md"),
        vec![repository("README.md")],
    ]
    .concat();
    pages.par_iter().for_each(|path| {
        let page = std::fs::read_to_string(path).unwrap();
        let (mut folder, mut written) = (Folder::new(), String::new());
        for (tag, text) in blocks(&page) {
            if let Some((_, name)) = tag.split_once("file=") {
                folder = folder.with(name, text);
            }
            match tag.split(' ').collect::<Vec<_>>()[..] {
                ["ilp", "fails"] => {
                    let (status, text) = folder.run(text);
                    assert_eq!(status, ilp::session::Status::CheckFailed, "{text}");
                    written = text;
                }
                ["ilp", ..] => written = folder.passes(text),
                ["output"] => assert_eq!(written, text, "{}", path.display()),
                _ => {}
            }
        }
    });
}

/// `UPDATE_REFERENCE=1 cargo test reference` rewrites the page.
#[test]
fn the_reference_is_current() {
    let path = repository("docs/reference.md");
    if std::env::var_os("UPDATE_REFERENCE").is_some() {
        std::fs::write(&path, reference()).unwrap();
    }
    assert!(
        std::fs::read_to_string(path).unwrap() == reference(),
        "run `UPDATE_REFERENCE=1 cargo test reference`"
    );
    for (tag, example) in blocks(&reference()) {
        assert!(
            tag == "ilp" && example.contains("check "),
            "an example must check something: {example}"
        );
    }
}

#[test]
fn every_module_is_embedded_and_loads_alone() {
    assert_eq!(
        library_modules().count(),
        files_in(&repository("stdlib"), "ilp").len()
    );
    library_modules()
        .skip(1)
        .for_each(|(name, _)| assert_eq!(Folder::new().passes(&format!("use {name}")), ""));
}

#[test]
fn no_reserved_word_is_a_name() {
    for word in ilp::syntax::tokens::RESERVED {
        assert!(
            Folder::new()
                .run(&format!("let {word} = 1"))
                .1
                .contains("is a keyword"),
            "{word}"
        );
    }
    for word in ilp::syntax::tokens::CONTEXTUAL {
        Folder::new().passes(&format!("let {word} = 1; check {word} == 1"));
    }
}
