//! The REPL, through a real terminal.

use rexpect::session::{PtySession, spawn_command};

use crate::common::Folder;

struct Repl(PtySession);

impl Repl {
    fn start(folder: &Folder, has_colour: bool) -> Repl {
        let mut command = folder.command(&[]);
        command
            .env("TERM", "xterm")
            .env("NO_COLOR", if has_colour { "" } else { "1" });
        let mut session = spawn_command(command, Some(60_000)).unwrap();
        session.exp_string("ilp> ").unwrap();
        Repl(session)
    }

    fn press(&mut self, keys: &str) {
        self.0.send(keys).unwrap();
        self.0.flush().unwrap();
    }

    /// Types an entry, and waits for `expected` and then for the next prompt.
    fn answers(&mut self, keys: &str, expected: &str) {
        self.press(&format!("{keys}\r"));
        // The editor turns bracketed paste off when it hands an entry over.
        for text in ["\x1b[?2004l", expected, "ilp> "] {
            self.0.exp_string(text).unwrap();
        }
    }

    fn quit(mut self) {
        self.press(":quit\r");
        self.0.exp_eof().unwrap();
    }
}

#[test]
fn entries_commands_and_completion() {
    let folder = Folder::new().with(
        "definitions.ilp",
        "# Twice as much.\nfn double(n: nat) = 2 * n",
    );
    let mut repl = Repl::start(&folder, false);
    repl.answers("6 * 7", "42");
    repl.answers(
        "machine Long = dfa {\r start s\r accept s\r s: a -> s\r}",
        "",
    );
    repl.answers("Lon\t(\"aaa\")", "true");
    repl.answers(":load defin\t", "");
    repl.answers("doub\t(50 +\r 5)", "110");
    repl.answers("len(lines(\"defin\t\")) * 111", "222");
    repl.answers(":type map([1], double)", "list<nat>");
    repl.answers(":help double", "Twice as much.");
    repl.answers(":help minimize", "fewest states");
    repl.answers(":help minimise", "did you mean `minimize`?");
    repl.answers(":nonsense", "there is no command");
    repl.quit();
}

#[test]
fn a_failed_entry_defines_nothing_and_an_interrupt_keeps_the_rest() {
    let folder = Folder::new();
    let mut repl = Repl::start(&folder, false);
    repl.answers("let kept = 12", "");
    repl.answers(
        "let kept = 0; let lost = 1; print 1 / 0",
        "division by zero",
    );
    repl.answers("lost", "unknown name `lost`");
    repl.answers(
        "fn forever(n: nat) = forever(n + 1); forever(0)",
        "--limit depth=N",
    );
    repl.press("print 11 * 11; for a in 0..100000 { for b in 0..100000 { let c = a + b } }\r");
    repl.0.exp_string("121").unwrap();
    repl.0.send_control('c').unwrap();
    repl.0.exp_string("interrupted").unwrap();
    repl.0.exp_string("ilp> ").unwrap();
    repl.answers("kept * kept", "144");
    repl.quit();
}

#[test]
fn history_outlasts_the_program_and_keywords_are_coloured() {
    let folder = Folder::new();
    let mut repl = Repl::start(&folder, false);
    repl.answers("print 13 * 13", "169");
    repl.quit();
    let mut repl = Repl::start(&folder, true);
    repl.press("\x1b[A\x1b[A");
    repl.0.exp_string("\x1b[35mprint\x1b[0m").unwrap();
    repl.answers("", "169");
    repl.quit();
}

#[test]
fn ctrl_c_at_a_plain_prompt_does_not_stop_the_next_entry() {
    let folder = Folder::new();
    let mut command = folder.command(&[]);
    command.env("TERM", "dumb");
    let mut session = spawn_command(command, Some(60_000)).unwrap();
    session.exp_string("ilp> ").unwrap();
    session.send_control('c').unwrap();
    // Nothing shows that the signal has been handled.
    std::thread::sleep(std::time::Duration::from_secs(1));
    session.send_line("6 * 7").unwrap();
    session.exp_string("42").unwrap();
}
