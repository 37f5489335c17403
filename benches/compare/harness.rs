//! Running and measuring processes.

use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::time::Instant;

use wait4::Wait4;

pub const ILP: &str = env!("CARGO_BIN_EXE_ilp");

pub struct Bench {
    folder: tempfile::TempDir,
}

#[derive(Clone)]
pub struct Measure {
    /// Wall-clock time.
    pub seconds: f64,
    pub megabytes: f64,
    pub has_finished: bool,
    pub output: String,
}

/// A number from the environment.
pub fn setting(name: &str, default: u64) -> u64 {
    std::env::var(name).map_or(default, |text| text.parse().expect("a whole number"))
}

/// The seeds of the reported figures start here. Nothing was tuned on them.
pub fn seeds(default_count: u64) -> std::ops::Range<u64> {
    let first = setting("ILP_BENCH_FIRST_SEED", 4001);
    first..first + setting("ILP_BENCH_SEEDS", default_count)
}

/// The command in `ILP_PEER_<NAME>`, with its placeholders filled.
pub fn peer(name: &str, data: &str, model: &str) -> Option<String> {
    Some(
        std::env::var(format!("ILP_PEER_{name}"))
            .ok()?
            .replace("{data}", data)
            .replace("{model}", model),
    )
}

pub fn median(mut numbers: Vec<f64>) -> f64 {
    numbers.sort_by(f64::total_cmp);
    numbers[numbers.len() / 2]
}

impl Bench {
    pub fn new() -> Bench {
        Bench {
            folder: tempfile::tempdir().unwrap(),
        }
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn write(&self, name: &str, text: &str) {
        std::fs::write(self.path(name), text).unwrap();
    }

    pub fn measure(&self, program: &str, arguments: &[&str]) -> Measure {
        let log = std::fs::File::create(self.path("output")).unwrap();
        let mut command = Command::new(program);
        command
            .args(arguments)
            .current_dir(self.folder.path())
            .stdin(Stdio::null())
            .stderr(log.try_clone().unwrap())
            .stdout(log);
        let start = Instant::now();
        let usage = command.spawn().and_then(|child| child.wait4()).unwrap();
        let seconds = start.elapsed().as_secs_f64();
        let output = String::from_utf8_lossy_owned(std::fs::read(self.path("output")).unwrap());
        Measure {
            seconds,
            megabytes: usage.rusage.maxrss as f64 / 1e6,
            has_finished: usage.status.success(),
            output,
        }
    }

    /// A peer's command, stopped after `ILP_BENCH_PATIENCE` seconds.
    pub fn measure_peer(&self, command: &str) -> Measure {
        self.measure(
            "timeout",
            &[
                &setting("ILP_BENCH_PATIENCE", 120).to_string(),
                "sh",
                "-c",
                command,
            ],
        )
    }

    /// Runs ilp, which must succeed.
    pub fn ilp(&self, arguments: &[&str]) -> Measure {
        let measure = self.measure(ILP, arguments);
        assert!(
            measure.has_finished,
            "ilp {arguments:?}: {}",
            measure.output
        );
        measure
    }

    pub fn script(&self, text: &str) -> Measure {
        self.ilp(&["-e", text])
    }

    /// The run with the median time, of five, or of one if it takes over two seconds.
    pub fn typical(&self, run: impl Fn() -> Measure) -> Measure {
        let mut runs = vec![run()];
        if runs[0].seconds < 2.0 {
            runs.extend((0..4).map(|_| run()));
        }
        runs.sort_by(|one, other| one.seconds.total_cmp(&other.seconds));
        runs.swap_remove(runs.len() / 2)
    }

    pub fn time_script(&self, title: &str, text: &str) -> Measure {
        self.write("timed.ilp", text);
        let measure = self.typical(|| self.ilp(&["timed.ilp"]));
        println!(
            "- {title}: {:.3} s, {:.0} MB",
            measure.seconds, measure.megabytes
        );
        measure
    }
}
