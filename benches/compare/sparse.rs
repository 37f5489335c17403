//! Learning from few examples, and from the shapes of real systems.

use std::collections::BTreeSet;
use std::path::PathBuf;

use ilp::base::Rng;

use crate::harness::{Bench, seeds};
use crate::merging::{abbadingo, compare};

fn solve(bench: &Bench, size: u32, count: u32, learner: &str, n_problems: u64) {
    let (mut n_solved, mut outcomes) = (0, Vec::new());
    for seed in seeds(n_problems) {
        bench.script(&format!(
            "let seed = {seed}; {}; save Training to \"training.dat\"; save Test to \"test.dat\"",
            abbadingo(size, count)
        ));
        let run = bench.ilp(&[
            "learn",
            "training.dat",
            "--with",
            learner,
            "--test",
            "test.dat",
            "-o",
            "ilp.dot",
        ]);
        let accuracy: f64 = run
            .output
            .split_whitespace()
            .last()
            .unwrap()
            .parse()
            .unwrap();
        n_solved += usize::from(accuracy >= 0.99);
        outcomes.push(format!("{:.1}% in {:.1} s", 100.0 * accuracy, run.seconds));
    }
    println!(
        "- {size} / {count}, `{learner}`: {n_solved} of {} solved; {}",
        outcomes.len(),
        outcomes.join(", ")
    );
}

pub fn auto(bench: &Bench) {
    solve(bench, 64, 2499, "edsm", 10);
    solve(bench, 64, 2499, "auto", 10);
}

pub fn search_64(bench: &Bench) {
    solve(bench, 64, 1521, "search(seconds: 60)", 10);
}

pub fn search_128(bench: &Bench) {
    solve(bench, 128, 4382, "search(seconds: 60)", 10);
}

pub fn search_256(bench: &Bench) {
    solve(bench, 256, 11_255, "search(seconds: 600)", 3);
}

/// A file in the folder that `ILP_BENCH_CORPUS` names.
fn corpus(name: &str) -> Option<PathBuf> {
    let path = std::env::var_os("ILP_BENCH_CORPUS")
        .and_then(|folder| PathBuf::from(folder).join(name).canonicalize().ok());
    if path.is_none() {
        println!("- {name}: absent");
    }
    path
}

/// A fifth of the distinct words are held out, with all their repeats.
pub fn stamina(bench: &Bench) {
    for (number, path) in [8, 41, 96]
        .into_iter()
        .filter_map(|number| Some((number, corpus(&format!("abbadingo/stamina_{number}.dat"))?)))
    {
        let text = std::fs::read_to_string(path).unwrap();
        let lines = || text.lines().skip(1).map(str::trim);
        for learner in ["edsm", "auto"] {
            let scores = seeds(3).map(|seed| {
                let mut distinct: Vec<&str> =
                    lines().collect::<BTreeSet<_>>().into_iter().collect();
                Rng::new(seed).shuffle(&mut distinct);
                let held: BTreeSet<&str> = distinct[..distinct.len() / 5].iter().copied().collect();
                let write = |name: &str, lines: Vec<&str>| {
                    bench.write(name, &format!("{} 1\n{}", lines.len(), lines.join("\n")))
                };
                write(
                    "training.dat",
                    lines().filter(|line| !held.contains(line)).collect(),
                );
                ["0", "1"].into_iter().for_each(|label| {
                    write(
                        &format!("{label}.dat"),
                        held.iter()
                            .copied()
                            .filter(|line| line.starts_with(label))
                            .collect(),
                    )
                });
                let run = bench.ilp(&["learn", "training.dat", "--with", learner, "-o", "ilp.dot"]);
                let [one, other] = ["0", "1"].map(|label| {
                    bench
                        .script(&format!(
                            "print accuracy(load(\"ilp.dot\"), load(\"{label}.dat\"))"
                        ))
                        .output
                        .trim()
                        .parse::<f64>()
                        .unwrap()
                });
                format!(
                    "{:.1}% in {:.2} s",
                    200.0 * one * other / (one + other),
                    run.seconds
                )
            });
            println!(
                "- problem {number}, `{learner}`: {}",
                scores.collect::<Vec<_>>().join(", ")
            );
        }
    }
}

/// FlexFringe reads only symbols of letters, digits and `_`.
const PLAIN: &str = "let letters = regex(\"[A-Za-z0-9]\"); fn plain(s: word) = join(map(s, fn(c) = if c in letters then c else \"_\"))";

pub fn mealy(bench: &Bench) {
    for name in ["mqtt_mosquitto", "tcp_server_ubuntu"] {
        let Some(path) = corpus(&format!("dot/{name}.dot")) else {
            continue;
        };
        let problem = format!(
            "{PLAIN}; machine Target = rename(load({path:?}), plain); let (Training, Test) = (walks(Target, 100000, seed: seed), walks(Target, 20000, seed: seed + 1000))"
        );
        compare(
            bench,
            &format!("{name}, rpni"),
            &problem,
            "dat",
            "rpni",
            &["LEARNLIB_RPNI", "FLEXFRINGE_MEALY"],
        );
        compare(
            bench,
            &format!("{name}, auto"),
            &problem,
            "dat",
            "auto",
            &["LEARNLIB_RPNI"],
        );
    }
}
