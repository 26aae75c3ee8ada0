//! Results go to standard output, and everything else to standard error.

use super::progress;
use super::text::printable;
use crate::model::{Error, Fault};
use std::io::{self, Write};

pub fn tell(label: &str, message: &str) {
    // With standard error closed there is nobody left to tell.
    progress::aside(|| writeln!(io::stderr(), "{label}: {}", printable(message))).ok();
}

pub fn print(text: &str) -> Result<(), Error> {
    progress::aside(|| writeln!(io::stdout(), "{}", text.trim_end()))
        .map_err(|cause| Fault::Unwritable("standard output".into(), cause).into())
}
