//! Reading the files that nodes name.

use crate::base::digest::{Content, Digest};
use crate::base::memo::Memoised;
use crate::node::{Context, NodeError, Result};
use std::fmt::Display;
use std::path::Path;

/// What a reader makes of a file, kept by the file's bytes, and whether that is new.
/// The reader is given the bytes, the ending and the key.
pub fn load<T: Memoised, E: Display>(
    cx: &mut Context,
    path: &Path,
    rest: &impl Content,
    read: impl FnOnce(Vec<u8>, &str, Digest) -> std::result::Result<T, E>,
) -> Result<(T, bool)> {
    let failed = |cause: &dyn Display| NodeError::Unreadable(path.to_owned(), cause.to_string());
    let sources = cx.setting.resources.sources;
    let ending = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
    let digest = cx.digest_of_file(path).map_err(|cause| failed(&cause))?;
    cx.look_up(&(digest, &ending, rest), |key| {
        read(sources.read(path).map_err(|cause| failed(&cause))?, &ending, key)
            .map_err(|cause| failed(&cause))
    })
}
