//! Running Graphviz, for a bounded time.

use std::io::{self, Read, Write};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::time::{Duration, Instant};

use wait_timeout::ChildExt;

use super::Graph;
use crate::base::{Budget, Failure};

pub const HOW_TO_INSTALL: &str = "this picture needs Graphviz, and `dot` was not found: install it \
    with `apt install graphviz`, `brew install graphviz` or `winget install graphviz`";

pub struct Engine {
    arguments: &'static [&'static str],
    seconds: u64,
}

const LAYERS: Engine = Engine {
    arguments: &["-Kdot"],
    seconds: 10,
};
const SPRINGS: Engine = Engine {
    arguments: &[
        "-Ksfdp",
        "-Goverlap=prism",
        "-Goverlap_scaling=-12",
        "-Goutputorder=edgesfirst",
    ],
    seconds: 60,
};
/// For DOT that names its own engine, and has every place in it.
pub const PLACED: &[Engine] = &[Engine {
    arguments: &[],
    seconds: 60,
}];

/// The engines to try, in order. Layers read best, but take minutes on a dense graph.
pub fn engines_for(graph: &Graph) -> &'static [Engine] {
    let n_links = graph
        .edges
        .iter()
        .filter(|edge| edge.from != edge.to)
        .count();
    if graph.nodes.len() <= 1000 && n_links <= graph.nodes.len() + 300 {
        &[LAYERS, SPRINGS]
    } else {
        &[SPRINGS]
    }
}

/// The image from the first engine that gives one, or none if Graphviz is not installed.
pub fn run(
    budget: &Budget,
    engines: &[Engine],
    dot: &str,
    format: &str,
) -> Result<Option<Vec<u8>>, Failure> {
    let mut problem = String::new();
    for engine in engines {
        let mut command = Command::new("dot");
        command.arg(format!("-T{format}")).args(engine.arguments);
        if format == "png" {
            // A bitmap is shrunk to 6,000 pixels a side, so that it fits in memory.
            command.args(["-Gdpi=120", "-Gsize=50,50"]);
        }
        let child = match command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
        {
            Ok(child) => child,
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(None),
            Err(error) => return Err(format!("cannot run Graphviz's `dot`: {error}").into()),
        };
        match converse(budget, child, dot, engine.seconds) {
            Err(Failure::Invalid(reason)) => problem = reason,
            outcome => return outcome.map(Some),
        }
    }
    Err(problem.into())
}

/// Each pipe has a thread, so that a full one cannot hold up the wait.
fn converse(
    budget: &Budget,
    mut child: Child,
    dot: &str,
    seconds: u64,
) -> Result<Vec<u8>, Failure> {
    fn drained(pipe: Option<impl Read + Send + 'static>) -> impl FnOnce() -> Vec<u8> {
        let reader = std::thread::spawn(|| {
            let mut bytes = Vec::new();
            pipe.and_then(|mut pipe| pipe.read_to_end(&mut bytes).ok())
                .map(|_| bytes)
        });
        || reader.join().ok().flatten().unwrap_or_default()
    }
    let (input, dot) = (child.stdin.take(), dot.to_owned());
    std::thread::spawn(move || input.map(|mut input| input.write_all(dot.as_bytes())));
    let (image, complaint) = (drained(child.stdout.take()), drained(child.stderr.take()));
    let status = wait(budget, &mut child, seconds).inspect_err(|_| {
        let _ = child.kill();
        let _ = child.wait();
    })?;
    // Ctrl-C at a terminal ends the child too, which is then no failure of its own.
    budget.poll()?;
    let (image, complaint) = (image(), complaint());
    let complaint = String::from_utf8_lossy(&complaint);
    // Without the GTS library, sfdp leaves nodes overlapping, writes the picture and exits with 1.
    let lacks_gts = |line: &str| line.contains("not built with triangulation library");
    let mut others = complaint.lines().filter(|line| !lacks_gts(line));
    let error = others.clone().find(|line| line.starts_with("Error"));
    let is_whole = status.code() == Some(1) && complaint.lines().any(lacks_gts) && error.is_none();
    if status.success() || is_whole && !image.is_empty() {
        return Ok(image);
    }
    let reason = error
        .or(others.next())
        .map_or(status.to_string(), str::to_owned);
    Err(format!("Graphviz failed: {reason}").into())
}

fn wait(budget: &Budget, child: &mut Child, seconds: u64) -> Result<ExitStatus, Failure> {
    let started = Instant::now();
    while started.elapsed().as_secs() < seconds {
        budget.poll()?;
        let status = child.wait_timeout(Duration::from_millis(50));
        if let Some(status) =
            status.map_err(|error| format!("cannot wait for Graphviz: {error}"))?
        {
            return Ok(status);
        }
    }
    Err(format!("Graphviz found no layout in {seconds} seconds").into())
}
