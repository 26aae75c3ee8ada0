//! The command line. Results go to standard output, and everything else to standard error.

mod arguments;
mod baking;
mod commands;
mod progress;
mod summary;

use crate::model::{Error, Fault};
use arguments::{Arguments, Command};
use clap::Parser;
use std::io::{self, Write};
use std::process::ExitCode;

const FAULTY_GRAPH: u8 = 1;
const WRONG_CALL: u8 = 2;
const INTERRUPTED: i32 = 130;

pub fn main() -> ExitCode {
    let arguments = Arguments::parse();
    let threads = arguments.command.as_ref().and_then(Command::threads).unwrap_or(0);
    // Without the handler an old file is just as safe, but a temporary one may be left beside it.
    ctrlc::set_handler(|| crate::base::files::abandon(INTERRUPTED)).ok();
    // A panic within a node is told as that node's error, so it is not told here as well.
    let usual = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        if !crate::base::guard::is_guarded() || std::env::var_os("RUST_BACKTRACE").is_some() {
            usual(panic)
        }
    }));
    // Groups within groups, and work stolen while waiting for them, go deep.
    let pool =
        rayon::ThreadPoolBuilder::new().num_threads(threads.into()).stack_size(16 << 20).build_global();
    let done = pool
        .map_err(|cause| Fault::Unavailable(format!("cannot start threads: {cause}")).into())
        .and_then(|()| commands::run(arguments));
    let Err(error) = done else { return ExitCode::SUCCESS };
    match &*error.0 {
        // Whoever was reading has all that they wanted.
        Fault::Unwritable(_, cause) if cause.kind() == io::ErrorKind::BrokenPipe => return ExitCode::SUCCESS,
        Fault::Faulty(problems) => problems.iter().for_each(|problem| tell("error", problem)),
        other => tell("error", &other.to_string()),
    }
    ExitCode::from(if error.is_the_graphs() { FAULTY_GRAPH } else { WRONG_CALL })
}

/// Names come from users' files, so control characters are shown and not obeyed.
fn printable(text: &str) -> String {
    text.chars()
        .map(
            |letter| {
                if letter.is_control() { letter.escape_default().to_string() } else { letter.to_string() }
            },
        )
        .collect()
}

fn tell(label: &str, message: &str) {
    // With standard error closed there is nobody left to tell.
    progress::aside(|| writeln!(io::stderr(), "{label}: {}", printable(message))).ok();
}

fn print(text: &str) -> Result<(), Error> {
    progress::aside(|| writeln!(io::stdout(), "{}", text.trim_end()))
        .map_err(|cause| Fault::Unwritable("standard output".into(), cause).into())
}
