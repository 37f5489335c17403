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

/// Beams alone leave these partly memorised.
#[test]
fn near_misses_are_repaired() {
    let script = "use abbadingo
        for seed in [9, 10, 18] {
          let (Target, Training, Test) = abbadingo_problem(64, 1521, seed: seed)
          learn H from Training with search(effort: 1)
          check accuracy(H, Test) >= 0.98 and states(H) <= states(Target) + 5
        }";
    let (status, output, _) = Folder::new().ilp(&["-e", script]);
    assert!(
        status == 0 && output.matches("belief propagation").count() == 3,
        "{output}"
    );
}

#[test]
fn auto_keeps_its_best_machine_when_a_beam_outgrows_the_limit() {
    let folder = Folder::new();
    folder.passes("use abbadingo; save abbadingo_problem(64, 400, seed: 1)[1] to \"few.dat\"");
    let outcome = folder.ilp(&["--limit", "cells=3000", "learn", "few.dat"]);
    assert!(outcome.0 == 0, "{outcome:?}");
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

/// Three flags that inputs set in any order, and a counter that is rarely far from 0.
const FLAGS: &str = r#"fn rules(s: nat) = {
      let (count, flags) = (s / 8, s % 8)
      fn raised(bit: nat) = if flags / bit % 2 == 0 then s + bit else s
      [(s, "a", "ok", raised(1)), (s, "b", "ok", raised(2)), (s, "c", "ok", raised(4)),
       (s, "u", if count == 3 then "full" else "ok", if count == 3 then s else s + 8),
       (s, "d", if count == 0 then "empty" else "ok", if count == 0 then s else s - 8),
       (s, "q", "f" + str(flags), s), (s, "r", "ok", 0), (s, "z", "ok", flags)]
    }
    let Target = mealy(flatten(map(0..32, rules)))
"#;

#[test]
fn analogy_beats_edsm_on_a_machine_that_repeats_itself_with_any_number_of_threads() {
    let script = format!(
        "{FLAGS}let (Training, Test) = (walks(Target, 1500, seed: 1), walks(Target, 3000, seed: 2))
        learn H from Training
        print accuracy(H, Test), accuracy(guess(edsm, Training), Test), H
        check 2 * len(misfits(H, Test)) < len(misfits(guess(edsm, Training), Test))"
    );
    let [one, three] =
        ["1", "3"].map(|threads| Folder::new().ilp(&["--threads", threads, "-e", &script]));
    assert!(one.0 == 0 && one.1.contains("like states"), "{one:?}");
    assert_eq!(one, three);
}

/// Analogy goes first on a large sample, and must hand over when the machine is too large for it.
#[test]
fn large_samples_of_small_and_of_large_machines_are_learned() {
    Folder::new().passes(
        r#"for n in [5, 200] {
          let M = random_mealy(n, "abcd", "xyz", seed: n)
          check guess(auto, walks(M, 30000)) == M
        }"#,
    );
}

/// Nearly all outputs are the same, so a large subtree holds few bits.
#[test]
fn a_large_sample_with_rare_outputs_is_learned() {
    Folder::new().passes(
        r#"let M = mealy(flatten(map(0..12, fn(s) = [(s, "a", if s == 11 then "y" else "x", (s + 1) % 12), (s, "b", "x", s), (s, "c", "x", s * 5 % 12)])))
        check guess(auto, walks(M, 9000, 50..51)) == M"#,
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
