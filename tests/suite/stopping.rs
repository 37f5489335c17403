//! Timeouts, Ctrl-C and the memory limit. Work that is not stopped here would not end at all.

use std::io::Read;
use std::process::{Child, Command, Stdio};

use crate::common::Folder;

fn interrupt(child: &Child) {
    let kill = format!("kill -INT {}", child.id());
    assert!(
        Command::new("sh")
            .args(["-c", &kill])
            .status()
            .unwrap()
            .success()
    );
}

/// Starts a script that first prints one digit, and waits for that.
fn started(folder: &Folder, arguments: &[&str]) -> Child {
    let mut command = folder.command(arguments);
    let mut child = command
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    child
        .stdout
        .as_mut()
        .unwrap()
        .read_exact(&mut [0; 2])
        .unwrap();
    child
}

/// Waits without reading standard output or closing standard input.
fn ending(mut child: Child) -> (Option<i32>, String) {
    let mut errors = String::new();
    child
        .stderr
        .take()
        .unwrap()
        .read_to_string(&mut errors)
        .unwrap();
    (child.wait().unwrap().code(), errors)
}

const BLOCKED: [&str; 5] = [
    "load(\"idle.dot\")",
    "load(\"-\")",
    "lines(\"idle.dot\")",
    "save regex(\"a\") to \"idle.dot\"",
    "for n in 0..1000000 { print n }",
];

#[test]
fn blocked_work_is_stopped_at_its_place() {
    let is_stopped = |work: &str| {
        let folder = Folder::new().with_pipe("idle.dot");
        let script = format!("print 1\n{work}");
        let child = started(&folder, &["-e", &script]);
        interrupt(&child);
        assert_eq!(ending(child).0, Some(130), "{work}");

        let (status, errors) = ending(started(&folder, &["--timeout", "2", "-e", &script]));
        assert!(
            status == Some(3) && errors.contains("the time ran out") && errors.contains("-e:2:"),
            "{work}: {errors}"
        );
    };
    // They mostly wait, so they can do it side by side.
    std::thread::scope(|scope| {
        for work in BLOCKED {
            scope.spawn(move || is_stopped(work));
        }
    });
}

#[test]
fn a_script_that_never_arrives_is_stopped() {
    let folder = Folder::new().with_pipe("idle.ilp");
    assert_eq!(folder.ilp(&["--timeout", "0.1", "idle.ilp"]).0, 3);
}

#[test]
fn a_failed_check_outranks_a_timeout_that_ends_blocked_work() {
    let script = format!("check false\n{}", BLOCKED[4]);
    let child = started(&Folder::new(), &["--timeout", "2", "-e", &script]);
    assert_eq!(ending(child).0, Some(1));
}

#[test]
fn a_page_with_a_picture_cut_short_is_unknown() {
    use std::os::unix::fs::PermissionsExt;

    let folder = Folder::new().with("dot", "#!/bin/sh\nexec /bin/sleep 1000\n");
    std::fs::set_permissions(folder.path("dot"), PermissionsExt::from_mode(0o755)).unwrap();
    let script = "dfa { start s; s: a -> s }";
    let mut command = folder.command(&["--timeout", "2", "--html", "page.html", "-e", script]);
    let output = command.env("PATH", folder.path("")).output().unwrap();
    assert_eq!(output.status.code(), Some(3));
    assert!(folder.read("page.html").contains("no picture"));
}

#[test]
fn the_memory_limit_gives_a_located_error() {
    for work in [
        "len(map(0..1000, fn(i) = repeat(\"a\", 1000000)))",
        "len(map(0..100000, fn(i) = 2 ^ 399999 + i))",
        "len(0..9000000)",
        "states(random_dfa(3000000))",
        "fn f(n: nat) -> nat = 1 + f(n + 1); f(0)",
    ] {
        let script = format!("print 1\n{work}");
        let limits = ["--limit", "memory=30000000", "--limit", "depth=1000000000"];
        let (status, _, errors) = Folder::new().ilp(&[&limits[..], &["-e", &script]].concat());
        assert!(
            status == 2 && errors.contains("--limit memory=N") && errors.contains("-e:2:"),
            "{work}: {errors}"
        );
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_cap_on_addresses_gives_an_error_or_a_result() {
    let folder = Folder::new();
    let hungry = "len(map(0..1000, fn(i) = repeat(\"a\", 1000000)))";
    let (status, _, errors) = folder.ilp_within(250_000, &["-e", hungry]);
    assert!(
        status == 2 && errors.contains("out of memory") && errors.contains("-e:1:1"),
        "{errors}"
    );

    let study = "len(experiment([regex(\"(ab)*\")], [rpni], sizes: [20], seeds: 0..40))";
    for (kilobytes, option) in [
        (250_000, "--threads=2"),
        (250_000, "--limit=nesting=100000"),
        (4_000_000, "--threads=32"),
    ] {
        let (status, output, errors) = folder.ilp_within(kilobytes, &[option, "-e", study]);
        assert_eq!((status, output.as_str()), (0, "40\n"), "{option}: {errors}");
    }
}
