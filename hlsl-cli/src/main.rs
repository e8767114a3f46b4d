//! `hlslc`: the compiler behind DXC's command line.

mod assembly;
mod command;
mod input;
mod job;
mod json;
mod output;

use std::io::Write;
use std::process::ExitCode;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;

use command::{Command, Request};
use job::Outcome;

const INPUT_ERROR: u8 = 1;
const USAGE_ERROR: u8 = 2;

fn main() -> ExitCode {
    let printed = match command::parse(std::env::args_os().skip(1)) {
        Ok(Request::Compile(command)) => report(&command, run_all(&command)),
        Ok(Request::Print(text)) => output::print(text.as_bytes()).map(|()| true),
        Ok(Request::Unsupported(message)) => Err(message),
        Err(message) => return fail(&format!("{message}\nsee `hlslc --help`"), USAGE_ERROR),
    };
    match printed {
        Ok(true) => ExitCode::SUCCESS,
        Ok(false) => ExitCode::from(INPUT_ERROR),
        Err(message) => fail(&message, INPUT_ERROR),
    }
}

fn fail(message: &str, status: u8) -> ExitCode {
    // There is nowhere left to say that standard error is closed.
    let _ = writeln!(std::io::stderr(), "error: {message}");
    ExitCode::from(status)
}

/// Compiles the inputs on all cores. The outcomes are in the order of the inputs.
fn run_all(command: &Command) -> Vec<Outcome> {
    if let [input] = &command.inputs[..] {
        return vec![job::run(command, input)];
    }
    let next = AtomicUsize::new(0);
    let work = || {
        let claim = || {
            let index = next.fetch_add(1, Ordering::Relaxed);
            Some((index, job::run(command, command.inputs.get(index)?)))
        };
        std::iter::from_fn(claim).collect::<Vec<_>>()
    };
    let cores = command.jobs.or(thread::available_parallelism().ok()).map_or(1, usize::from);
    let mut outcomes = thread::scope(|scope| {
        let spawn = |_| thread::Builder::new().spawn_scoped(scope, work).ok();
        let helpers: Vec<_> = (1..cores.min(command.inputs.len())).filter_map(spawn).collect();
        let mut outcomes = work();
        for helper in helpers {
            outcomes.extend(helper.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
        }
        outcomes
    });
    outcomes.sort_by_key(|outcome| outcome.0);
    outcomes.into_iter().map(|outcome| outcome.1).collect()
}

/// Prints what the jobs left to print, and says whether they all succeeded.
fn report(command: &Command, outcomes: Vec<Outcome>) -> Result<bool, String> {
    let messages: String = outcomes.iter().map(|outcome| outcome.messages.as_str()).collect();
    match &command.message_file {
        Some(path) => output::write_file(path, messages.as_bytes())?,
        None => drop(std::io::stderr().write_all(messages.as_bytes())),
    }
    outcomes.iter().try_for_each(|outcome| output::print(&outcome.printed))?;
    Ok(outcomes.iter().all(|outcome| outcome.succeeded))
}
