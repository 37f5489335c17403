//! The terminal front end: the only code that prints, reads the command line or exits.

mod arguments;
mod editor;
mod page;
mod progress;
mod repl;
mod terminal;

use std::io::{IsTerminal, Read};
use std::sync::Arc;

use clap::{CommandFactory, Parser};
use ilp::base::{Budget, Failure};
use ilp::eval::Sink;
use ilp::session::{Session, Status};
use ilp::syntax::Source;

use arguments::{Arguments, Command};
use page::Page;
use terminal::Terminal;

pub fn main() -> Status {
    let arguments = Arguments::parse();
    let terminal = Arc::new(Terminal::new(arguments.json));
    run(arguments, &terminal).unwrap_or_else(|failure| {
        terminal.complain(&failure.to_string());
        Status::Error
    })
}

fn run(arguments: Arguments, terminal: &Arc<Terminal>) -> Result<Status, Failure> {
    let mut budget = Budget::default();
    arguments
        .limit
        .iter()
        .for_each(|&(limit, ceiling)| budget.limits.set(limit, ceiling));
    if let Some(seconds) = arguments.timeout {
        budget = budget.within_seconds(seconds);
    }
    if let Some(n_threads) = arguments.threads {
        rayon::ThreadPoolBuilder::new()
            .num_threads(n_threads.get())
            .build_global()
            .map_err(|error| error.to_string())?;
    }
    let from_file = |path: &std::path::Path| Source::from_file(&budget, path);
    let source = match (&arguments.command, &arguments.file, &arguments.eval) {
        (Some(_), Some(_), _) | (Some(_), _, Some(_)) => {
            return Err("give a command, a file or -e, and only one of them".into());
        }
        (Some(Command::Run { file } | Command::Check { file }), ..) | (None, Some(file), _) => {
            Some(from_file(file)?)
        }
        (Some(Command::Completions { shell }), ..) => {
            // clap_complete panics on a closed output, so it writes to memory.
            let mut script = Vec::new();
            clap_complete::generate(*shell, &mut Arguments::command(), "ilp", &mut script);
            terminal.say(String::from_utf8_lossy(&script).trim_end());
            return Ok(Status::Success);
        }
        (Some(Command::Learn(learn)), ..) => Some(Source::new("ilp learn", learn.script())),
        (None, None, Some(code)) => Some(Source::new("-e", code)),
        (None, None, None) if std::io::stdin().is_terminal() => None,
        (None, None, None) => Some(Source::new("stdin", standard_input()?)),
    };
    let handle = budget.clone();
    ctrlc::set_handler(move || handle.set_interrupted(true)).map_err(|error| error.to_string())?;
    let page = match (&arguments.html, &source) {
        (Some(path), Some(source)) => Some((
            path,
            Arc::new(Page::new(terminal.clone(), budget.clone(), source)),
        )),
        (Some(_), None) => return Err("--html needs a script".into()),
        (None, _) => None,
    };
    let sink: Arc<dyn Sink> = match &page {
        Some((_, page)) => page.clone(),
        None => terminal.clone(),
    };
    let mut session = Session::new(budget.clone(), sink);
    let status = match (source, &arguments.command) {
        (Some(source), Some(Command::Check { .. })) => session.check(source, &arguments.set),
        (Some(source), _) => terminal.watch(&budget, || session.run(source, &arguments.set)),
        (None, _) if !arguments.set.is_empty() => return Err("--set needs a script".into()),
        (None, _) => repl::run(&mut session, terminal).map_err(|error| error.to_string())?,
    };
    // The process ends here, and freeing a million examples one by one takes time.
    std::mem::forget(session);
    if let Some((path, page)) = page {
        page.write(path)?;
    }
    Ok(status)
}

fn standard_input() -> Result<String, String> {
    let mut bytes = Vec::new();
    std::io::stdin()
        .read_to_end(&mut bytes)
        .map_err(|error| error.to_string())?;
    ilp::formats::decode(bytes).map_err(|reason| format!("cannot read standard input: {reason}"))
}
