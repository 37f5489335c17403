//! The command line.

use std::io::Write;
use std::process::Stdio;

use crate::common::Folder;

const FOREVER: &str = "for a in 0..100000 { for b in 0..100000 { let c = a + b } }";

#[test]
fn exit_statuses() {
    let unknown =
        "check turing { start s; s: a / R -> halt } == turing { start s; s: a / L -> halt }";
    for (script, status) in [
        ("check true", 0),
        ("check false; check true", 1),
        ("print x", 2),
        ("check false; print 1 / 0", 2),
        (unknown, 3),
        (&format!("{unknown}; check false"), 1),
    ] {
        assert_eq!(Folder::new().ilp(&["-e", script]).0, status, "{script}");
    }
    for usage in [
        &["--nonsense"][..],
        &["missing.ilp"],
        &["-e", "1", "--limit", "size=3"],
        &["-e", "1", "--set", "n=1"],
        &["-e", "1", "--threads", "0"],
    ] {
        let (status, output, errors) = Folder::new().ilp(usage);
        assert!(
            status == 2 && output.is_empty() && errors.starts_with("error"),
            "{usage:?}: {errors}"
        );
    }
}

#[test]
fn nothing_runs_before_the_whole_script_is_checked() {
    let folder = Folder::new()
        .with("bad.ilp", "print 1\nprint x\nprint 1 + \"a\"")
        .with("good.ilp", "print 1 / 0");
    let (status, output, errors) = folder.ilp(&["run", "bad.ilp"]);
    assert_eq!(
        (status, output.as_str(), errors.matches("error:").count()),
        (2, "", 2)
    );
    assert_eq!(
        folder.ilp(&["check", "good.ilp"]),
        (0, String::new(), String::new())
    );
}

#[test]
fn paths_are_relative_to_their_script() {
    let folder = Folder::new()
        .with(
            "a/main.ilp",
            "use \"b/lib.ilp\"\nsave data() to \"out/copy.jsonl\"\nprint files(\"out/*\")",
        )
        .with("a/b/lib.ilp", "fn data() = load(\"d.jsonl\")")
        .with("a/b/d.jsonl", "{\"input\":\"x\"}\n");
    assert!(
        folder
            .ilp(&["./a/main.ilp"])
            .1
            .ends_with("[\"out/copy.jsonl\"]\n")
    );
    assert_eq!(folder.read("a/out/copy.jsonl"), folder.read("a/b/d.jsonl"));
}

#[test]
fn set_replaces_a_let_and_json_gives_an_object_a_result() {
    let script = "let n = 1\nprint n * 10 ^ 30, word(\"SYN\", \"ACK\")\ncheck regex(\"a\") == regex(\"a|b\")\nlearn H from [+\"\", -\"a\"] with rpni\nsimulate H on \"\"";
    let (status, output, _) = Folder::new().ilp(&["-e", script, "--set", "n=2 + 1", "--json"]);
    assert_eq!(status, 1);
    insta::assert_snapshot!(output);
}

#[test]
fn standard_input_is_a_script() {
    let folder = Folder::new();
    let mut child = folder
        .command(&[])
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    child
        .stdin
        .take()
        .unwrap()
        .write_all(b"let n = 2\r\nprint n +\r\n  1")
        .unwrap();
    assert_eq!(child.wait_with_output().unwrap().stdout, b"3\n");
}

#[test]
fn learn_needs_no_script() {
    let folder = Folder::new()
        .with("a \"b\".dat", "4 1\n1 0\n0 1 a\n1 2 a a\n0 3 a a a\n")
        .with(
            "test.jsonl",
            "{\"input\":\"aaaa\",\"label\":true}\n{\"input\":\"a\",\"label\":true}",
        );
    let (status, output, _) = folder.ilp(&[
        "learn",
        "a \"b\".dat",
        "--with",
        "edsm",
        "--test",
        "test.jsonl",
        "-o",
        "out/m.dot",
    ]);
    assert_eq!((status, output.lines().last()), (0, Some("accuracy 0.5")));
    folder.passes("check load(\"out/m.dot\") == regex(\"(aa)*\")");
}

#[test]
fn a_timeout_is_neither_a_yes_nor_a_no() {
    let (status, output, errors) =
        Folder::new().ilp(&["--timeout", "0.2", "-e", &format!("print 1; {FOREVER}")]);
    assert!(
        status == 3 && output == "1\n" && errors.contains("the time ran out"),
        "{errors}"
    );
}

#[test]
fn a_search_that_runs_out_of_work_leaves_the_guess_unknown() {
    let script = "learn H from [\"0\" -> \"11111111111111111111\", \"1\" -> \"0\"] with enumeration(time: fn(n) = 1)";
    let (status, output, _) = Folder::new().ilp(&["--limit", "work=100000", "-e", script]);
    assert!(
        status == 3 && output.contains("no guess") && output.contains("--limit work=N"),
        "{output}"
    );
}

#[test]
fn a_closed_pipe_ends_the_program_quietly() {
    let folder = Folder::new();
    let mut child = folder
        .command(&["-e", "for n in 0..1000000 { print n }"])
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    drop(child.stdout.take());
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(0), Vec::new()));
}

#[cfg(unix)]
#[test]
fn an_interrupt_gives_130() {
    let folder = Folder::new();
    let mut child = folder
        .command(&["-e", &format!("print 1; {FOREVER}")])
        .stdout(Stdio::piped())
        .stderr(Stdio::null())
        .spawn()
        .unwrap();
    std::io::Read::read_exact(child.stdout.as_mut().unwrap(), &mut [0; 2]).unwrap();
    std::process::Command::new("sh")
        .args(["-c", &format!("kill -INT {}", child.id())])
        .status()
        .unwrap();
    assert_eq!(child.wait().unwrap().code(), Some(130));
}
