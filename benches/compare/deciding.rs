//! Deciding learnability, against MONA.

use crate::harness::{Bench, median, seeds, setting};
use crate::random_families::{RandomFamily, mona_verdict};

pub fn random(bench: &Bench) {
    let has_mona = bench.measure("sh", &["-c", "command -v mona"]).has_finished;
    let (mut ours, mut theirs, mut n_unfinished) = (Vec::new(), Vec::new(), 0);
    let patience = setting("ILP_BENCH_PATIENCE", 20).min(20).to_string();
    let first = seeds(1).start;
    for family in (first..first + 300).map(RandomFamily::new) {
        bench.write("family.ilp", &format!("{}print learnable(F)", family.ilp));
        bench.write("family.mona", &family.mona("learnable"));
        // Both start under `timeout`, so that both pay for it.
        let own = bench.measure("timeout", &[&patience, crate::harness::ILP, "family.ilp"]);
        assert!(
            own.has_finished && !own.output.starts_with("unknown"),
            "{}{}",
            family.ilp,
            own.output
        );
        ours.push(own.seconds);
        if has_mona {
            let run = bench.measure("timeout", &[&patience, "mona", "-q", "family.mona"]);
            match mona_verdict(&run.output) {
                Some(verdict) => assert!(own.output.starts_with(verdict), "{}", family.ilp),
                None => n_unfinished += 1,
            }
            theirs.push(run.seconds);
        }
    }
    let summary = |times: &[f64]| {
        format!(
            "{:.2} s in all, median {:.4} s, slowest {:.2} s",
            times.iter().sum::<f64>(),
            median(times.to_vec()),
            times.iter().copied().fold(0.0, f64::max)
        )
    };
    println!("- 300 random families, ilp: {}", summary(&ours));
    println!(
        "- 300 random families, MONA: {}",
        if has_mona {
            format!("{}; {n_unfinished} unfinished", summary(&theirs))
        } else {
            "absent".into()
        }
    );
}

/// `count` intervals, each with its own two indices, and perhaps a ray.
fn intervals(name: &str, count: usize, has_ray: bool) -> String {
    let indices = (0..count)
        .map(|n| format!("a{n}: nat, b{n}: nat"))
        .chain(has_ray.then(|| "c: nat".into()));
    let parts = (0..count)
        .map(|n| format!("(a{n} <= x and x <= b{n})"))
        .chain(has_ray.then(|| "x >= c".into()));
    format!(
        "family {name}({}) = {{ x: nat | {} }}\n",
        indices.collect::<Vec<_>>().join(", "),
        parts.collect::<Vec<_>>().join(" or ")
    )
}

pub fn hard(bench: &Bench) {
    let residues = "family A(a: nat, b: nat) = { x: nat | a <= x and x <= b and x % 7 == a % 7 }\nfamily B(a: nat) = { x: nat | x % 14 == a % 14 }\nfamily F = union(A, B)\n";
    let mut families = vec![(
        "residues of 7 between bounds, with residues of 14".to_owned(),
        residues.to_owned(),
    )];
    for count in 2..=4 {
        families.push((
            format!("unions of {count} intervals"),
            intervals("F", count, false),
        ));
        families.push((
            format!(
                "unions of {count} intervals, with those of {} and a ray",
                count - 1
            ),
            intervals("A", count, false)
                + &intervals("B", count - 1, true)
                + "family F = union(A, B)\n",
        ));
    }
    for (title, family) in families {
        let (patience, script) = (
            setting("ILP_BENCH_PATIENCE", 120).to_string(),
            format!("{family}print verdict(learnable(F))"),
        );
        let run = bench.typical(|| {
            bench.measure(
                crate::harness::ILP,
                &["--timeout", &patience, "-e", &script],
            )
        });
        println!(
            "- {title}: {:.3} s, {:.0} MB; {}",
            run.seconds,
            run.megabytes,
            run.output.lines().next().unwrap_or_default()
        );
    }
}
