//! Results go to standard output, and everything else to standard error.

use super::progress;
use super::text::printable;
use crate::model::{Error, Fault};
use std::io::{self, Write};

pub fn tell(label: &str, message: &str) {
    // With standard error closed there is nobody left to tell.
    progress::aside(|| writeln!(io::stderr(), "{label}: {}", printable(message))).ok();
}

/// A line for each problem.
pub fn tell_error(error: &Error) {
    match &*error.0 {
        Fault::Faulty(problems) => problems.iter().for_each(|problem| tell("error", problem)),
        Fault::Differs => {}
        other => tell("error", &other.to_string()),
    }
}

pub fn print(text: &str) -> Result<(), Error> {
    progress::aside(|| writeln!(io::stdout(), "{}", text.trim_end())).map_err(unprinted)
}

/// For a command whose status or files matter even when nobody reads on: a closed pipe is then no error.
pub fn print_if_read(text: &str) -> Result<(), Error> {
    match print(text) {
        Err(error) if is_closed_pipe(&error) => Ok(()),
        printed => printed,
    }
}

pub fn unprinted(cause: io::Error) -> Error {
    Fault::Unwritable("standard output".into(), cause).into()
}

pub fn is_closed_pipe(error: &Error) -> bool {
    matches!(&*error.0, Fault::Unwritable(_, cause) if cause.kind() == io::ErrorKind::BrokenPipe)
}
