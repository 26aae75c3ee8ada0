//! What one export keeps for the next.

use crate::base::digest::Digest;
use crate::base::memo::{Memo, Memoised};
use std::sync::Arc;

/// Enough for the patterns and the descriptions of a large town.
const BYTES: usize = 256 << 20;

/// An export gives the same files with a new cache as with a used one.
pub struct ExportCache(Memo);

struct Kept<T> {
    value: Arc<T>,
    bytes: usize,
}

impl Default for ExportCache {
    fn default() -> Self {
        Self(Memo::new(BYTES))
    }
}

impl ExportCache {
    pub fn get<T: Send + Sync + 'static>(&self, key: Digest) -> Option<Arc<T>> {
        self.0.get::<Kept<T>>(key).map(|kept| kept.value)
    }

    /// `bytes` is roughly what the value holds on the heap.
    pub fn keep<T: Send + Sync + 'static>(&self, key: Digest, value: T, bytes: usize) -> Arc<T> {
        self.0.insert(key, Kept { value: Arc::new(value), bytes: size_of::<T>() + bytes }).0.value
    }

    /// The value under a key, which is made if there is none. `make` also gives its size, as for [`Self::keep`].
    pub fn remember<T: Send + Sync + 'static>(
        &self,
        key: Digest,
        make: impl FnOnce() -> (T, usize),
    ) -> Arc<T> {
        self.get(key).unwrap_or_else(|| {
            let (value, bytes) = make();
            self.keep(key, value, bytes)
        })
    }

    /// Ends an export. Over its budget, it drops what has gone longest unused.
    pub fn trim(&self) {
        self.0.trim();
    }
}

impl<T> Clone for Kept<T> {
    fn clone(&self) -> Self {
        Self { value: self.value.clone(), bytes: self.bytes }
    }
}

impl<T: Send + Sync + 'static> Memoised for Kept<T> {
    fn claim_bytes(&self) -> usize {
        self.bytes
    }
}
