//! What a model is called in the files that are handed over.

use crate::base::digest::Digest;

#[derive(Clone, Default)]
pub struct Project {
    /// Empty for a graph that has no file and no name.
    pub name: String,
    /// Tells it from other projects, and outlives edits.
    pub identity: Digest,
    /// Of a map that it was made from.
    pub credit: Option<&'static str>,
}

impl Project {
    /// The credit in ASCII, for the header of a file.
    pub fn plain_credit(&self) -> Option<String> {
        self.credit.map(|credit| credit.replace('©', "(c)"))
    }
}
