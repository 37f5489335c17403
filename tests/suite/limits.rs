//! Past a limit there is a refusal that names it, and below it the stack holds.

use crate::common::Folder;

#[cfg(unix)]
#[test]
fn each_limit_refuses_within_four_gigabytes() {
    let deep = |open: &str, close: &str| open.repeat(100_000) + &close.repeat(100_000);
    let folder = Folder::new()
        .with("deep.jff", deep("<a>", "</a>"))
        .with("deep.dot", format!("digraph {}", deep("{", "}")))
        .with("deep.yaml", "- ".repeat(100_000))
        .with("deep.ilp", format!("print {}", deep("[", "]")));
    std::fs::File::create(folder.path("huge.dat"))
        .unwrap()
        .set_len(1 << 31)
        .unwrap();
    for (script, limit) in [
        ("use \"deep.ilp\"", "nesting"),
        ("load(\"deep.jff\")", "nesting"),
        ("load(\"deep.dot\")", "nesting"),
        ("load(\"deep.yaml\")", "nesting"),
        ("fn f(n: nat) -> nat = 1 + f(n + 1); f(0)", "depth"),
        ("2 ^ (2 ^ 40)", "bits"),
        ("0..(10 ^ 12)", "items"),
        ("states(regex(\"((a{1000}){1000}){1000}\"))", "states"),
        ("turing { start s; s: _ / R -> s }(\"\")", "steps"),
        ("load(\"huge.dat\")", "file_bytes"),
    ] {
        let (status, _, said) = folder.ilp_within(4_000_000, &["--threads", "2", "-e", script]);
        assert!(
            status == 2 && said.contains(&format!("--limit {limit}=N")),
            "{script}: {status}\n{said}"
        );
    }
}

#[test]
fn a_million_symbols_and_a_million_states() {
    Folder::new().passes(
        r#"let w = repeat("ab", 500000)
        let Chain = minimize(finite([w]))
        check states(Chain) == 1000001 and Chain(w) and Chain != finite([w + "a"])
        learn H from [+w, -(w + "a"), -"a"] with rpni
        check H(w)"#,
    );
}

#[test]
fn the_greatest_small_naturals_are_naturals() {
    Folder::new().passes("check map(1..5, fn(k) = str(2 ^ 64 - k)) == map([15, 14, 13, 12], fn(k) = \"184467440737095516\" + str(k))\nlet top = 2 ^ 64 - 5\ncheck map(1..5, fn(k) = top + k - top) == 1..5");
    Folder::new().passes("fn f(n: nat, k: nat) -> nat = if k == 0 then n else f(n + 1, k - 1)\ncheck f(2 ^ 64 - 3, 2) == 2 ^ 64 - 1 and f(2 ^ 64 - 3, 4) - 2 == 18446744073709551615");
}

#[test]
fn saving_a_script_too_large_to_load_gives_a_note() {
    let notes = |n_states: usize| {
        let script = format!("save random_dfa({n_states}) to \"m.ilp\"");
        let (status, _, notes) = Folder::new().ilp(&["--limit", "memory=30000000", "-e", &script]);
        assert_eq!(status, 0, "{notes}");
        notes
    };
    assert_eq!(notes(1000), "");
    assert!(notes(20_000).contains("--limit memory=N"));
}
