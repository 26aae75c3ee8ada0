//! Why a file cannot be read.

use crate::base::limits::OverLimit;
use crate::base::words::shortened;

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum ImportError {
    #[error("its name must end in one of .{}", .0.join(", ."))]
    UnknownEnding(&'static [&'static str]),
    #[error("it is not {0}, or it is cut off or damaged: {1}")]
    Malformed(&'static str, String),
    #[error("line {0} has a number with a comma; if that is a decimal comma, set `decimal_comma`")]
    DecimalComma(usize),
    #[error("its coordinates lie off the map that its `crs` names; set `unit` to read them as plain lengths")]
    OffTheMap,
    /// It may be sound, but cannot be read as it is asked for.
    #[error("{0}")]
    Refused(String),
    #[error(transparent)]
    OverLimit(#[from] OverLimit),
}

pub type Result<T> = std::result::Result<T, ImportError>;

/// Wraps a reader's own error.
pub fn malformed<E: ToString>(format: &'static str) -> impl Fn(E) -> ImportError {
    move |cause| ImportError::Malformed(format, shortened(&cause.to_string().replace('\n', " ")))
}

/// Runs a crate's reader that may panic on a damaged file.
pub fn guarded<T>(format: &'static str, read: impl FnOnce() -> Result<T>) -> Result<T> {
    crate::base::guard::guarded(read)
        .unwrap_or_else(|_| Err(malformed(format)("its parts do not fit together")))
}
