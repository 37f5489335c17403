//! Where ilp writes, and where it refuses to.

use crate::common::Folder;

const LOG: &str = "case,activity\n1,a\n1,b\n2,a\n";
const SAVE: &str = "print \"working\"; save regex(\"a\") to \"m.dot\"";

/// The command must end in an error that says `reason`, before it prints any result.
#[track_caller]
fn assert_refused(folder: &Folder, arguments: &[&str], reason: &str) {
    let (status, output, errors) = folder.ilp(arguments);
    assert!(
        status == 2 && output.is_empty() && errors.contains(reason),
        "{arguments:?}: {status}\n{output}{errors}"
    );
}

#[test]
fn no_input_or_script_is_written_over() {
    let files = [
        ("log.csv", LOG),
        ("test.csv", LOG),
        ("log.dot", LOG),
        ("plain.ilp", "print 1"),
        ("self.ilp", "print 1\nsave regex(\"a\") to \"./self.ilp\""),
        (
            "user.ilp",
            "use \"plain.ilp\"\nsave regex(\"a\") to \"plain.ilp\"",
        ),
        ("loads.ilp", "print 1\nprint len(load(\"log.csv\"))"),
    ];
    let folder = files.iter().fold(Folder::new(), |folder, (name, text)| {
        folder.with(name, text)
    });
    std::fs::hard_link(folder.path("log.csv"), folder.path("twin.html")).unwrap();
    for arguments in [
        &["learn", "log.csv", "--html", "log.csv"][..],
        &["learn", "log.csv", "--html", "twin.html"],
        &["learn", "log.csv", "--html", "new/../log.csv"],
        &[
            "learn", "log.csv", "--test", "test.csv", "--html", "test.csv",
        ],
        &["learn", "log.dot", "--format", "csv", "-o", "log.dot"],
        &["learn", "log.csv", "-o", "m.dot", "--html", "./m.dot"],
        &["plain.ilp", "--html", "plain.ilp"],
        &["self.ilp"],
        &["user.ilp"],
        &["loads.ilp", "--html", "log.csv"],
    ] {
        assert_refused(&folder, arguments, "will not write over");
    }
    // These paths are known only when the script runs.
    for arguments in [
        &[
            "-e",
            "fn f() = { save regex(\"a\") to \"p.dot\" }; f()",
            "--html",
            "p.dot",
        ][..],
        &[
            "-e",
            "let text = lines(\"twin.html\")",
            "--html",
            "twin.html",
        ],
    ] {
        assert_refused(&folder, arguments, "will not write over");
    }
    let from_standard_input = folder
        .command(&["learn", "-", "-o", "log.dot"])
        .stdin(std::fs::File::open(folder.path("log.dot")).unwrap())
        .output()
        .unwrap();
    assert_eq!(from_standard_input.status.code(), Some(2));
    for (name, text) in files {
        assert_eq!(folder.read(name), text);
    }
}

#[test]
fn a_script_may_load_a_file_and_save_it_back() {
    Folder::new().passes(
        "save regex(\"a\") to \"m.ilp\"
        let M: machine = load(\"m.ilp\")
        save minimize(union(M, regex(\"b\"))) to \"m.ilp\"
        check load(\"m.ilp\") == regex(\"a|b\")",
    );
}

#[test]
fn a_guess_that_is_no_machine_is_saved_as_what_it_is() {
    Folder::new().passes(
        "fn inputs(seen: list<example>) = map(seen, fn(e) = e.input)
        learn H from [\"a\", \"b\"] with inputs
        save H to \"h.txt\"
        check len(load(\"h.txt\")) == 2",
    );
}

#[test]
fn every_output_path_is_checked_before_any_work() {
    let folder = Folder::new().with("log.csv", LOG).with("full.dot/x", "");
    for (path, reason) in [
        ("model.json", "a machine is"),
        ("model.csv", "a machine is"),
        ("log.csv/model.dot", "not a directory"),
        ("full.dot", "is a directory"),
        ("new.dot/", "is a directory"),
    ] {
        assert_refused(&folder, &["learn", "log.csv", "-o", path], reason);
        let script = format!(
            "let out = \"{path}\"\nlearn H from [\"a\"]\nif true then {{ save H to \"./\" + out }}"
        );
        assert_refused(&folder, &["-e", &script], reason);
    }
    assert_refused(
        &folder,
        &["-e", "print 1; render regex(\"a\") to \"a.gif\""],
        "extension",
    );
    assert_refused(
        &folder,
        &["-e", "print 1", "--html", "log.csv/page.html"],
        "not a directory",
    );
    // The check itself leaves nothing behind.
    folder.ilp(&["-e", "print 1 / 0; save regex(\"a\") to \"new/m.dot\""]);
    assert_eq!(folder.path("").read_dir().unwrap().count(), 2);
}

#[test]
fn a_read_only_file_is_kept() {
    let folder = Folder::new().with("m.dot", "kept");
    let mut permissions = folder.path("m.dot").metadata().unwrap().permissions();
    permissions.set_readonly(true);
    std::fs::set_permissions(folder.path("m.dot"), permissions).unwrap();
    assert_refused(&folder, &["-e", SAVE], "read-only");
    assert_eq!(folder.read("m.dot"), "kept");
}

#[cfg(unix)]
#[test]
fn links_are_written_through() {
    use std::os::unix::fs::symlink;

    let folder = Folder::new().with("store/usual", "");
    symlink("store/link", folder.path("m.dot")).unwrap();
    symlink("target.dot", folder.path("store/link")).unwrap();
    folder.passes(SAVE);
    let permissions = |name| folder.path(name).metadata().unwrap().permissions();
    assert!(folder.path("m.dot").is_symlink() && folder.path("store/link").is_symlink());
    assert_eq!(permissions("store/target.dot"), permissions("store/usual"));

    std::fs::hard_link(folder.path("store/target.dot"), folder.path("twin.dot")).unwrap();
    folder.passes("save regex(\"b\") to \"m.dot\"; check load(\"twin.dot\") == regex(\"b\")");

    symlink("loop.dot", folder.path("loop.dot")).unwrap();
    assert_refused(
        &folder,
        &["-e", "save regex(\"a\") to \"loop.dot\""],
        "cannot write",
    );
}

#[cfg(unix)]
#[test]
fn pipes_and_devices_are_written_through() {
    use std::os::unix::fs::FileTypeExt;

    let folder = Folder::new().with_pipe("m.dot");
    let pipe = folder.path("m.dot");
    let reader = std::thread::spawn(|| std::fs::read_to_string(pipe).unwrap());
    folder.passes(SAVE);
    assert!(reader.join().unwrap().contains("digraph"));
    assert!(
        folder
            .path("m.dot")
            .metadata()
            .unwrap()
            .file_type()
            .is_fifo()
    );

    let (status, output, _) = folder.ilp(&["-e", "print 1", "--html", "/dev/stdout"]);
    assert!(status == 0 && output.starts_with("1\n<!DOCTYPE html>"));
}

#[test]
fn a_table_does_not_replace_the_log_that_it_describes() {
    let folder = Folder::new().with("log.csv", LOG);
    let script = "save summary(load(\"log.csv\")) to \"./log.csv\"";
    assert_refused(&folder, &["-e", script], "will not write over");
    assert_eq!(folder.read("log.csv"), LOG);
}
