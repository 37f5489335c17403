//! Learning from positive examples.

use ilp::base::{Alphabet, Rng};

use crate::harness::{Bench, seeds};

fn write_words(bench: &Bench, words: impl Iterator<Item = String>) {
    bench.write(
        "words.jsonl",
        &words
            .map(|word| format!("{{\"input\":\"{word}\"}}\n"))
            .collect::<String>(),
    );
}

pub fn positive(bench: &Bench) {
    let rng = &mut Rng::new(seeds(1).start);
    let letters = Alphabet::from("abcdefghijklmnopqrstuvwxyz0123456789");
    for (title, spread) in [("of 100 characters", 0), ("of 75 to 125 characters", 9)] {
        let line = |_| {
            let lengths =
                [12, 10, 14, 18].map(|length| length - spread / 2 + rng.below(spread + 1));
            let [user, host, path, token] = lengths.map(|length| rng.word(&letters, length).text());
            format!("login {user} from {host} opened {path} with {token} as {user} (granted)")
        };
        write_words(bench, (0..100_000).map(line));
        bench.time_script(
            &format!("descriptive pattern, 100,000 lines {title}"),
            "learn H from load(\"words.jsonl\") in patterns",
        );
    }
    for (n_words, symbols) in [(5_000, "100,000"), (50_000, "1,000,000")] {
        write_words(
            bench,
            (0..n_words).map(|_| rng.word(&letters[..6], 20).text()),
        );
        for learner in ["reversible(k: 0)", "reversible(k: 2)", "testable(k: 3)"] {
            bench.time_script(
                &format!("`{learner}`, {symbols} symbols"),
                &format!("learn H from load(\"words.jsonl\") with {learner}"),
            );
        }
        bench.time_script(
            &format!("`simulate testable(k: 3)`, {symbols} symbols"),
            "print (simulate testable(k: 3) on load(\"words.jsonl\")).mind_changes",
        );
    }
    for count in [10_000, 100_000] {
        let script = format!(
            "family F = map(0..1000, fn(n) = random_dfa(8, seed: n)); let run = simulate by_telltales on text(F(999), seed: 1) in F for {count}; check run.guess == F(999)"
        );
        bench.time_script(
            &format!("`by_telltales`, 1,000 regular languages, {count} examples"),
            &script,
        );
    }
    let hopeful = "fn(seen) = if len(seen) == 1 or last(seen) != seen[len(seen) - 2] then 1 else 1 + len(seen) - len(set(seen))";
    bench.time_script(
        "Theorem 2 to stage 200",
        &format!("use angluin; print len(theorem2_stages({hopeful}, 200)[1])"),
    );
}
