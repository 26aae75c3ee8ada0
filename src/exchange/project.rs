//! What a model is called in the files that are handed over.

use crate::base::digest::Digest;

#[derive(Clone, Default)]
pub struct Project {
    /// Empty for a graph that has no file and no name.
    pub name: String,
    /// Tells it from other projects, and outlives edits.
    pub identity: Digest,
}
