//! The command line.
//!
//! `arguments` declares the commands, `values` reads their flags, and `commands` runs them, the larger ones from files of
//! their own.
//! They open and evaluate graphs through `evaluating`, and print through `output`: as `summary` tables, or as `json`.
//! `signals` cleans up when the program is stopped.

mod arguments;
mod check;
mod commands;
mod diff;
mod drawings;
mod evaluating;
mod export;
mod json;
mod output;
mod progress;
#[cfg(feature = "editor")]
mod render;
mod signals;
mod summary;
mod text;
mod values;
mod variants;
mod watch;

use crate::model::{Error, Fault};
use arguments::{Arguments, Command};
use clap::Parser;
use output::{is_closed_pipe, tell_error, unprinted};
use std::process::ExitCode;

const FAULTY_GRAPH: u8 = 1;
const WRONG_CALL: u8 = 2;

pub fn main() -> ExitCode {
    let done = match Arguments::try_parse() {
        Ok(arguments) => start(arguments),
        Err(wrong_call) if wrong_call.use_stderr() => wrong_call.exit(),
        // Clap's own exit would pass over a failure to print the help or the version.
        Err(help) => help.print().map_err(unprinted),
    };
    match done {
        Ok(()) => ExitCode::SUCCESS,
        // Whoever was reading has all that they wanted.
        Err(error) if is_closed_pipe(&error) => ExitCode::SUCCESS,
        Err(error) => fail(&error),
    }
}

fn start(arguments: Arguments) -> Result<(), Error> {
    let threads = arguments.command.as_ref().and_then(Command::threads).unwrap_or(0);
    signals::clean_up_on_signals();
    // A panic within a node is told as that node's error, so it is not told here as well.
    let usual = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        if !crate::base::guard::is_guarded() || std::env::var_os("RUST_BACKTRACE").is_some() {
            usual(panic)
        }
    }));
    // The engine takes as many threads as this pool has.
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads.into()).build_global();
    pool.map_err(|cause| Fault::Unavailable(format!("cannot start threads: {cause}")))?;
    commands::run(arguments)
}

fn fail(error: &Error) -> ExitCode {
    tell_error(error);
    ExitCode::from(if error.is_the_graphs() { FAULTY_GRAPH } else { WRONG_CALL })
}
