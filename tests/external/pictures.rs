//! Pictures, as Graphviz and a browser see them.

use std::process::Command;
use std::time::Instant;

use crate::common::{Folder, repository};
use crate::output_of;

const ODD_SYMBOLS: &str = r#"["<Esc>", "\"", "\\", "\\N", "&", "&lt;", "</script>", "a b", "ε"]"#;

fn example() -> String {
    std::fs::read_to_string(repository("examples/pictures.ilp")).unwrap()
}

/// What `probe`, a JavaScript expression, gives on the script's page.
fn in_browser(script: &str, probe: &str) -> serde_json::Value {
    let folder = Folder::new().with("lesson.ilp", script);
    output_of(&mut folder.command(&["run", "lesson.ilp", "--html", "page.html"]));
    let probe = format!(
        "<script>const all = (query, root = document) => [...root.querySelectorAll(query)];\
        document.documentElement.textContent = [...new TextEncoder().encode(JSON.stringify({probe}))].join(' ')</script>"
    );
    let probed = folder.read("page.html") + &probe;
    let folder = folder.with("probed.html", probed);
    let dump = output_of(
        Command::new("chromium")
            .args([
                "--headless",
                "--no-sandbox",
                "--disable-gpu",
                "--disable-background-networking",
                "--dump-dom",
            ])
            .arg(format!(
                "--user-data-dir={}",
                folder.path("profile").display()
            ))
            .arg(folder.path("probed.html")),
    );
    let bytes: Vec<u8> = dump
        .split(['<', '>', ' '])
        .filter_map(|byte| byte.parse().ok())
        .collect();
    serde_json::from_slice(&bytes).unwrap_or_else(|error| panic!("{error}: {dump}"))
}

#[test]
fn every_kind_of_picture_comes_in_every_format() {
    for (extension, start) in [
        ("png", &b"\x89PNG"[..]),
        ("pdf", b"%PDF"),
        ("svg", b"<"),
        ("dot", b"digraph"),
    ] {
        let folder = Folder::new();
        let results = folder.passes(&example().replace(".svg", &format!(".{extension}")));
        let files = crate::common::files_in(&folder.path("out"), extension);
        assert_eq!(
            files.len(),
            example().matches("\nrender ").count(),
            "{results}"
        );
        for file in files {
            assert!(
                std::fs::read(&file).unwrap().starts_with(start),
                "{}",
                file.display()
            );
            if extension == "dot" {
                assert!(output_of(Command::new("dot").arg("-Tsvg").arg(file)).contains("<text"));
            }
        }
    }
}

#[test]
fn a_dense_machine_is_laid_out_by_springs() {
    let (folder, started) = (Folder::new(), Instant::now());
    let results = folder.passes(r#"render random_mealy(150, "abcdefgh") to "dense.svg""#);
    assert_eq!(
        results,
        "drew a Mealy machine with 150 states in dense.svg\n"
    );
    assert!(started.elapsed().as_secs() < 10, "layers were tried");
}

#[test]
fn graphviz_is_stopped_when_the_time_runs_out() {
    let (script, started) = (r#"render random_dfa(30000) to "huge.svg""#, Instant::now());
    let (status, _, messages) = Folder::new().ilp(&["--timeout", "2", "-e", script]);
    assert!(
        status == 3 && messages.contains("the time ran out"),
        "{messages}"
    );
    assert!(started.elapsed().as_secs() < 10);
}

#[test]
fn symbols_stay_text_through_graphviz_and_the_browser() {
    let script =
        format!("picture(dfa(map({ODD_SYMBOLS}, fn(s) = (0, s, \"to \" + s)), accept: []))");
    let found = in_browser(
        &script,
        "[all('svg text').map(text => text.textContent), all('script').length, all('.source')[0].textContent]",
    );
    for symbol in serde_json::from_str::<Vec<String>>(ODD_SYMBOLS).unwrap() {
        assert!(
            found[0]
                .as_array()
                .unwrap()
                .contains(&format!("to {symbol}").into()),
            "{symbol} in {found}"
        );
    }
    assert_eq!(found[1], 1, "only the probe is a script");
    assert_eq!(found[2], script);
}

#[test]
fn runs_and_merges_can_be_stepped_through() {
    let probe = "all('.steps').map(steps => {
        const shown = () => all('.step', steps).filter(step => step.offsetHeight > 0)
            .map(step => [step.querySelector('pre').textContent, all('svg', step).length]);
        const before = shown();
        all('label', steps)[1].click();
        return [before, shown()];
    })";
    let script =
        "use machines\nsimulate Increment on \"1\"\nmerges([\"aab\" -> \"xxy\", \"b\" -> \"y\"])";
    let found = in_browser(script, probe);
    assert_eq!(
        found[0],
        serde_json::json!([[["step 0   scan   [1]", 1]], [["step 1   scan   1 [_]", 1]]])
    );
    for (shown, caption) in found[1]
        .as_array()
        .unwrap()
        .iter()
        .zip(["merge 1,", "merge 2,"])
    {
        assert_eq!(shown.as_array().unwrap().len(), 1, "{found}");
        assert!(
            shown[0][0].as_str().unwrap().starts_with(caption) && shown[0][1] == 1,
            "{found}"
        );
    }
}
