//! State merging against its peers.

use crate::harness::{Bench, Measure, median, peer, seeds};

/// States and words: the densest Abbadingo problems, and those of the third column.
const DENSE: [(u32, u32); 3] = [(128, 13_894), (256, 36_992), (512, 115_000)];
const THIRD: [(u32, u32); 3] = [(128, 7_553), (256, 19_834), (512, 60_000)];

pub fn edsm(bench: &Bench) {
    let peers = ["GO_EDSM", "FLEXFRINGE_ALL_BLUE", "FLEXFRINGE_ONE_BLUE"];
    for (size, count) in DENSE.into_iter().chain(THIRD) {
        compare(
            bench,
            &format!("{size} / {count}"),
            &abbadingo(size, count),
            "dat",
            "edsm",
            &peers,
        );
    }
}

pub fn rpni(bench: &Bench) {
    compare(
        bench,
        "512 / 115000",
        &abbadingo(512, 115_000),
        "dat",
        "rpni",
        &["GO_RPNI"],
    );
}

/// A script that, given `seed`, defines `Target`, `Training` and `Test`.
pub fn abbadingo(size: u32, count: u32) -> String {
    format!(
        "use abbadingo; let (Target, Training, Test) = abbadingo_problem({size}, {count}, seed)"
    )
}

/// The states and the test accuracy of a model, and whether it equals ilp's.
type Judgement = Option<(f64, f64, bool)>;

fn judge(bench: &Bench, model: &str) -> Judgement {
    let script = format!(
        "machine M = load({model:?}); print states(M), accuracy(M, load(\"test.jsonl\")), verdict(M == load(\"ilp.dot\"))"
    );
    let judged = Some(bench.measure(crate::harness::ILP, &["-e", &script]))
        .filter(|judged| judged.has_finished)?;
    let fields: Vec<&str> = judged.output.lines().last()?.split(' ').collect();
    Some((
        fields[0].parse().ok()?,
        fields[1].parse().ok()?,
        fields[2] == "holds",
    ))
}

/// Prints a row for ilp and for each peer, with medians over the seeds.
pub fn compare(
    bench: &Bench,
    title: &str,
    problem: &str,
    extension: &str,
    learner: &str,
    peers: &[&str],
) {
    let data = format!("training.{extension}");
    let mut rows: Vec<Vec<(Measure, Judgement)>> = vec![Vec::new(); peers.len() + 1];
    for seed in seeds(3) {
        bench.script(&format!(
            "let seed = {seed}; {problem}; save Training to {data:?}; save Test to \"test.jsonl\""
        ));
        rows[0].push((
            bench.typical(|| bench.ilp(&["learn", &data, "--with", learner, "-o", "ilp.dot"])),
            judge(bench, "ilp.dot"),
        ));
        for (name, row) in peers.iter().zip(&mut rows[1..]) {
            // A peer that ran out of time once is not waited for again.
            if let Some(command) = peer(name, &data, "peer.dot")
                .filter(|_| row.iter().all(|(measure, _)| measure.has_finished))
            {
                let _ = std::fs::remove_file(bench.path("peer.dot"));
                row.push((bench.measure_peer(&command), judge(bench, "peer.dot")));
            }
        }
    }
    for (name, row) in ["ilp"].iter().chain(peers).zip(&rows) {
        let middle = |part: fn(&Measure) -> f64| {
            median(row.iter().map(|(measure, _)| part(measure)).collect())
        };
        match row.iter().find(|(measure, _)| !measure.has_finished) {
            _ if row.is_empty() => println!("- {title}, {name}: absent"),
            Some((measure, _)) => println!(
                "- {title}, {name}: no result after {:.0} s",
                measure.seconds
            ),
            None => {
                let ratio = median(
                    row.iter()
                        .zip(&rows[0])
                        .map(|((theirs, _), (ours, _))| theirs.seconds / ours.seconds)
                        .collect(),
                );
                let model = |(states, accuracy, is_same): (f64, f64, bool)| {
                    format!(
                        "{states} at {:.2}%{}",
                        accuracy * 100.0,
                        if is_same && *name != "ilp" {
                            " (same)"
                        } else {
                            ""
                        }
                    )
                };
                let models: Vec<String> = row
                    .iter()
                    .map(|(_, judged)| judged.map_or("unread".into(), model))
                    .collect();
                println!(
                    "- {title}, {name}: {:.3} s ({ratio:.1}×), {:.1} MB; states {}",
                    middle(|run| run.seconds),
                    middle(|run| run.megabytes),
                    models.join(", ")
                );
            }
        }
    }
}
