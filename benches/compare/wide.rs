//! Logs with thousands of activities.

use std::collections::HashSet;

use ilp::automata::random;
use ilp::base::{Alphabet, Budget, Rng, Symbol, Word};

use crate::harness::{Bench, Measure, seeds};

const N_EVENTS: usize = 8;
const N_TARGET_STATES: usize = 5;

#[derive(Clone, Copy, Debug)]
enum Observed {
    Nothing,
    RandomLabels,
    Labels,
    Outputs,
}

#[derive(Clone, Copy, Debug)]
enum Spread {
    Uniform,
    Zipf,
}

/// Writes `log.csv`, without the traces that were drawn before.
fn write_log(
    bench: &Bench,
    observed: Observed,
    spread: Spread,
    n_activities: usize,
    n_traces: usize,
) {
    let (budget, rng) = (Budget::default(), &mut Rng::new(seeds(1).start));
    let activities: Alphabet = (0..n_activities)
        .map(|number| Symbol::new(&format!("act{number}")))
        .collect();
    let outputs = Alphabet::from("wxyz");
    let target =
        random::mealy(&budget, rng, N_TARGET_STATES, activities.clone(), &outputs).unwrap();
    let mut total = 0.0;
    let totals = Vec::from_fn(n_activities, |rank| {
        total += match spread {
            Spread::Uniform => 1.0,
            Spread::Zipf => 1.0 / (rank + 1) as f64,
        };
        total
    });
    let mut text = String::from(match observed {
        Observed::Nothing => "case,activity\n",
        Observed::RandomLabels | Observed::Labels => "case,activity,label\n",
        Observed::Outputs => "case,activity,output\n",
    });
    let mut drawn = HashSet::new();
    for case in 0..n_traces {
        let points = (0..N_EVENTS).map(|_| rng.unit() * total);
        let trace: Word = points
            .map(|point| activities[totals.partition_point(|&total| total < point)])
            .collect();
        if !drawn.insert(trace.clone()) {
            continue;
        }
        let (coin, end) = (rng.coin(), target.walk(0, &trace).unwrap());
        for (event, output) in trace.iter().zip(target.outputs(trace.iter().copied())) {
            text += &match observed {
                Observed::Nothing => format!("{case},{event}\n"),
                Observed::RandomLabels => format!("{case},{event},{}\n", u8::from(coin)),
                Observed::Labels => format!("{case},{event},{}\n", end % 2),
                Observed::Outputs => format!("{case},{event},{output}\n"),
            };
        }
    }
    bench.write("log.csv", &text);
}

fn learn(bench: &Bench, learner: &str) -> Measure {
    bench.typical(|| bench.script(&format!("learn H from load(\"log.csv\") with {learner}")))
}

pub fn wide(bench: &Bench) {
    let labelled = [Observed::RandomLabels, Observed::Labels, Observed::Outputs];
    println!(
        "| Observed | Activities | Learner | 1,000 traces over 1,000 | 10,000 over 1,000 | 10,000 over 10,000 | Last to first |"
    );
    println!("|---|---|---|---|---|---|---|");
    for observed in labelled {
        for spread in [Spread::Uniform, Spread::Zipf] {
            let learners = ["rpni", "edsm"];
            let sizes = [(1_000, 1_000), (1_000, 10_000), (10_000, 10_000)];
            let times = sizes.map(|(n_activities, n_traces)| {
                write_log(bench, observed, spread, n_activities, n_traces);
                learners.map(|learner| learn(bench, learner).seconds)
            });
            for (number, learner) in learners.iter().enumerate() {
                let [small, dense, large] = times.map(|times| times[number]);
                println!(
                    "| {observed:?} | {spread:?} | `{learner}` | {small:.3} s | {dense:.3} s | {large:.3} s | {:.1}× |",
                    large / small
                );
            }
        }
    }
    println!("\n`ilp learn` on 20,000 traces over 20,000 activities:\n");
    for observed in [Observed::Nothing].into_iter().chain(labelled) {
        for spread in [Spread::Uniform, Spread::Zipf] {
            write_log(bench, observed, spread, 20_000, 20_000);
            let Measure {
                seconds, megabytes, ..
            } = bench.typical(|| bench.ilp(&["learn", "log.csv"]));
            println!("- {observed:?}, {spread:?}: {seconds:.2} s, {megabytes:.0} MB");
        }
    }
}
