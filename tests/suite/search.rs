//! The beam search, on problems that greedy merging fails.

use crate::common::Folder;

#[test]
fn search_solves_what_edsm_memorises_with_any_number_of_threads() {
    let script = "use abbadingo
        let (_, Training, Test) = abbadingo_problem(64, 1521, seed: 8)
        learn Greedy from Training with edsm
        learn H from Training with search(effort: 1)
        check accuracy(Greedy, Test) < 0.7 and accuracy(H, Test) >= 0.99
        print H";
    let [one, three] =
        ["1", "3"].map(|threads| Folder::new().ilp(&["--threads", threads, "-e", script]));
    assert!(one.0 == 0 && one.1.contains("looks memorised"), "{one:?}");
    assert_eq!(one, three);
}

/// Every result is replayed on its sample, which a move that was wrongly taken back would fail.
#[test]
fn search_fits_and_never_beats_the_exact_learner() {
    Folder::new().passes(
        r#"for seed in 0..11 {
          let Traces = walks(random_mealy(4, "abc", "xy", seed: seed), 6, seed: seed)
          let Words = informant(random_dfa(5, "abc", seed: seed), inputs: ["", "a", "b"] + distinct_words("abc", 80, up_to: 6, seed: seed))
          for P in [Traces] + (if any(Words, fn(e) = not e.label) then [Words] else []) {
            let H = guess(search(effort: 1), P)
            check fits(H, P) and states(H) + 1 >= states(guess(minimal, P))
          }
        }"#,
    );
}

#[cfg(unix)]
#[test]
fn an_interrupted_search_shows_progress_and_keeps_its_best() {
    let script = "use abbadingo; learn H from abbadingo_problem(64, 400)[1] with search(seconds: 600); save H to \"best.dot\"";
    let folder = Folder::new();
    let mut command = folder.command(&["-e", script]);
    command.env("TERM", "xterm");
    let mut terminal = rexpect::session::spawn_command(command, Some(60_000)).unwrap();
    terminal.exp_string("states so far").unwrap();
    terminal.send_control('c').unwrap();
    terminal.exp_string("a search was interrupted").unwrap();
    assert!(folder.read("best.dot").starts_with("digraph"));
}
