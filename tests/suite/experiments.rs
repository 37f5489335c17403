//! Comparing learners.

use ilp::session::Status;

use crate::common::Folder;

#[test]
fn a_row_says_what_the_statements_say() {
    Folder::new().passes(
        r#"
        let Target = random_dfa(6, seed: 2)
        let results = experiment([("six", Target)], [rpni, edsm], sizes: [10, 90], seeds: [4, 5],
            test: fn(target, seed) = take(informant(target), 200))
        check len(results) == 8 and set(column(results, "equivalent")) == set(true, false)
        for row in results {
            let (name, by, size, seed, n_states, share, same, changes, status) = row
            let student = if by == "rpni" then rpni else edsm
            let sample = take(informant(Target, seed: seed), size)
            let H = guess(student, sample)
            let run = simulate student on sample for size
            check name == "six" and status == "ok" and n_states == states(H)
            check share == accuracy(H, take(informant(Target), 200))
            check same == (verdict(H == Target) == "holds") and changes == run.mind_changes
        }
        "#,
    );
}

#[test]
fn threads_change_neither_the_table_nor_what_learners_print() {
    let script = r#"
        fn noisy(seen: list<example>) = { print len(seen); guess(rpni, seen) }
        let targets = [random_dfa(8, seed: 1), random_mealy(4, seed: 1)]
        experiment(targets, [edsm, noisy], sizes: [60, 30], seeds: 0..3, mind_changes: false)
    "#;
    let [one, many] = ["1", "5"].map(|n| Folder::new().ilp(&["--threads", n, "-e", script]));
    assert_eq!((one.0, one.1.lines().count()), (0, 12 + 25), "{one:?}");
    assert_eq!(one, many);
}

#[test]
fn a_run_that_goes_wrong_is_a_row() {
    Folder::new().passes(
        r#"
        fn slow(n: nat) = if n == 0 then 0 else slow(n - 1) + slow(n - 1)
        let stuck = experiment([regex("a*b")], [fn(seen) = slow(90)], sizes: [9], timeout: 0.05, seconds: true)
        check column(stuck, "status") == ["timed out"] and column(stuck, "seconds")[0] > 0.04
        let status = column(experiment([regex("a*b")], [descriptive, fn(seen) = none, rpni], sizes: [20]), "status")
        check starts_with(status[0], "error: ") and status[1] == "no guess" and status[2] == "ok"
        "#,
    );
}

#[test]
fn the_deadline_of_the_script_is_no_row() {
    let script = r#"
        fn slow(n: nat) = if n == 0 then 0 else slow(n - 1) + slow(n - 1)
        experiment([regex("a*b")], [fn(seen) = slow(90)], sizes: [9], seeds: 0..1000)
    "#;
    let (status, written, _) = Folder::new().ilp(&["--timeout", "0.5", "-e", script]);
    assert_eq!((status, written.as_str()), (3, ""));
}

#[test]
fn the_default_test_is_unseen_and_has_both_labels() {
    Folder::new().passes(
        r#"
        fn memorise(seen: list<example>) = finite(map(filter(seen, fn(e) = e.label), fn(e) = e.input))
        check column(experiment([regex("[ab]*")], [memorise], sizes: [5, 50], mind_changes: false), "accuracy") == [0.0, 0.0]
        family Upto(n: nat) = { x: nat | x <= n }
        let results = experiment([Upto(7)], [fn(seen) = max(seen), fn(seen) = 10 ^ 30], sizes: [8], family: Upto)
        check column(results, "equivalent") == [true, false] and column(results, "accuracy")[1] < 0.5
        "#,
    );
}

#[test]
fn a_turing_machine_shows_its_trajectories() {
    Folder::new().passes(
        r#"
        let Flip = turing { start s; s: 0 / 1 R -> s; s: 1 / 0 R -> s; s: _ / S -> halt }
        let row = experiment([Flip], [minimal], sizes: [10])[0]
        check row[4] == 1 and row[5] == 1.0 and row[8] == "ok"
        "#,
    );
}

#[test]
fn a_split_keeps_every_example_and_shares_no_input() {
    Folder::new().passes(
        r#"
        let words = random_words("ab", count: 200, lengths: 0..4, seed: 1)
        fn tested(seed: nat) = set(take(split(words, test: 0.2, seed: seed)[1], 200))
        let (training, test) = split(words, test: 0.2, seed: 1)
        check sort(take(training, 200) + take(test, 200)) == sort(words)
        check len(intersection(set(take(training, 200)), tested(1))) == 0
        check len(tested(1)) == 3 and tested(1) == tested(1) and tested(1) != tested(2)
        "#,
    );
}

#[test]
fn bad_arguments_are_errors() {
    for (script, message) in [
        (r#"split(["a"], test: 2)"#, "from 0 to 1"),
        (r#"split(text(regex("a*")), test: 0.5)"#, "end"),
        ("experiment([1], [rpni], [5])", "a machine or a language"),
        (r#"experiment([regex("a")], [1], [5])"#, "learner"),
        ("experiment([], [], [], timeout: 0)", "above 0"),
        (r#"column(experiment([], [], []), "x")"#, "no column `x`"),
        (
            r#"experiment([regex("a")], [rpni], [5], examples: fn(t, s) = error("mine"))"#,
            "mine",
        ),
    ] {
        let (status, text) = Folder::new().run(script);
        assert!(status == Status::Error && text.contains(message), "{text}");
    }
}
