//! Scripts and what they write.

use std::fmt::Write;
use std::path::Path;

use ilp::session::Status;
use rayon::prelude::*;

use crate::common::{Folder, files_in, repository};

fn assert_golden(path: &Path, text: &str) {
    let folder = path
        .parent()
        .unwrap()
        .file_name()
        .unwrap()
        .to_str()
        .unwrap();
    let name = format!("{folder}-{}", path.file_stem().unwrap().to_str().unwrap());
    insta::with_settings!({ prepend_module_to_snapshot => false, omit_expression => true }, { insta::assert_snapshot!(name, text) });
}

fn each_script(folder: &str, run: impl Fn(&str) -> String + Sync) {
    let paths = files_in(&repository(folder), "ilp");
    let texts: Vec<String> = paths
        .par_iter()
        .map(|path| run(&std::fs::read_to_string(path).unwrap()))
        .collect();
    paths
        .iter()
        .zip(texts)
        .for_each(|(path, text)| assert_golden(path, &text));
}

#[test]
fn examples() {
    let with_data = || {
        let paths = repository("examples/data")
            .read_dir()
            .unwrap()
            .map(|entry| entry.unwrap().path());
        paths.fold(Folder::new(), |folder, path| {
            folder.with(
                &format!("data/{}", path.file_name().unwrap().display()),
                std::fs::read(&path).unwrap(),
            )
        })
    };
    each_script("examples", |script| with_data().passes(script));
}

#[test]
fn acceptance() {
    each_script("tests/acceptance", |script| Folder::new().passes(script));
}

/// Scripts that carry their own assertions.
#[test]
fn scripts() {
    files_in(&repository("tests/scripts"), "ilp")
        .par_iter()
        .for_each(|path| {
            let (status, text) = Folder::new().run(&std::fs::read_to_string(path).unwrap());
            let unexpected: Vec<&str> = text
                .lines()
                .filter(|line| !line.starts_with("holds"))
                .collect();
            assert_eq!(
                status,
                Status::Success,
                "{}\n{}",
                path.display(),
                unexpected.join("\n")
            );
        });
}

/// Each paragraph is a script that must not go well. One that starts with lines `#| NAME TEXT`
/// first writes TEXT, with `\n` for a line end, to that file.
#[test]
fn diagnostics() {
    each_script("tests/diagnostics", |cases| {
        let mut transcript = String::new();
        for case in cases.trim_end().split("\n\n") {
            let files = case
                .lines()
                .filter_map(|line| line.strip_prefix("#| ")?.split_once(' '));
            let (status, text) = files
                .fold(Folder::new(), |folder, (name, text)| {
                    folder.with(name, text.replace("\\n", "\n"))
                })
                .run(case);
            assert_ne!(status, Status::Success, "{case}\n{text}");
            // The frame of a snippet says nothing.
            let lines = text
                .lines()
                .filter(|line| !line.trim().trim_matches(['│', '─', '╯']).is_empty());
            writeln!(
                transcript,
                "{}\n(status {})\n",
                lines.collect::<Vec<_>>().join("\n"),
                status as u8
            )
            .unwrap();
        }
        transcript
    });
}
