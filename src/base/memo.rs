//! Results kept by the digest of what they were made from.

use super::{digest::Digest, memory};
use rustc_hash::FxHashMap;
use std::any::Any;
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard, PoisonError};

/// How often the memo looks whether what kept it over its budget has been let go.
const ROUNDS_BETWEEN_REVIEWS: u64 = 64;

/// A result worth keeping. Clones must be cheap.
pub trait Memoised: Any + Clone + Send + Sync {
    /// What it holds on the heap. A part that is shared counts only the first time that any holder is asked.
    fn claim_bytes(&self) -> usize;

    /// Whether something outside its entry holds it too, so that dropping the entry would free nothing.
    fn is_in_use(&self) -> bool {
        false
    }

    /// What it counts toward the limit on triangles, if it is large and no mesh.
    fn triangles_worth(&self) -> usize {
        0
    }
}

impl<T: Memoised, const N: usize> Memoised for [T; N] {
    fn claim_bytes(&self) -> usize {
        self.iter().map(T::claim_bytes).sum()
    }

    fn is_in_use(&self) -> bool {
        self.iter().any(T::is_in_use)
    }

    fn triangles_worth(&self) -> usize {
        self.iter().map(T::triangles_worth).sum()
    }
}

impl Memoised for f64 {
    fn claim_bytes(&self) -> usize {
        0
    }
}

struct Entry {
    value: Box<dyn Any + Send + Sync>,
    bytes: usize,
    last_used: u64,
    is_in_use: fn(&dyn Any) -> bool,
}

impl Entry {
    fn is_idle(&self) -> bool {
        !(self.is_in_use)(&*self.value)
    }
}

type Shard = FxHashMap<Digest, Entry>;

/// Nobody ever waits for a result here: with rayon's work stealing that could deadlock. Two threads may
/// compute the same one, and both then use the first.
pub struct Memo {
    shards: [Mutex<Shard>; 16],
    bytes: AtomicUsize,
    round: AtomicU64,
    budget: usize,
    /// The size at which it is next trimmed: the budget, unless more than that is in use.
    ceiling: AtomicUsize,
}

impl Memo {
    /// `memory` is how many bytes it may cost the process.
    pub fn new(memory: usize) -> Self {
        // Measured: after many edits, the allocator's pages are about three quarters full.
        let budget = memory / 4 * 3;
        Self {
            shards: Default::default(),
            bytes: AtomicUsize::new(0),
            round: AtomicU64::new(0),
            budget,
            ceiling: AtomicUsize::new(budget),
        }
    }

    fn shard(&self, key: Digest) -> MutexGuard<'_, Shard> {
        locked(&self.shards[key.bits() as usize % self.shards.len()])
    }

    pub fn get<T: Memoised>(&self, key: Digest) -> Option<T> {
        let mut shard = self.shard(key);
        let entry = shard.get_mut(&key)?;
        entry.last_used = self.round.load(Relaxed);
        entry.value.downcast_ref().cloned()
    }

    /// Gives the value that is now kept, and whether it is the new one.
    pub fn insert<T: Memoised>(&self, key: Digest, value: T) -> (T, bool) {
        // A hash table is about half full.
        let slot = 2 * size_of::<(Digest, Entry)>();
        let bytes = value.claim_bytes() + memory::allocated(size_of::<T>()) + slot;
        let mut shard = self.shard(key);
        if let Some(first) = shard.get(&key).and_then(|entry| entry.value.downcast_ref::<T>()) {
            return (first.clone(), false);
        }
        let entry = Entry {
            value: Box::new(value.clone()),
            bytes,
            last_used: self.round.load(Relaxed),
            is_in_use: |value| value.downcast_ref().is_some_and(T::is_in_use),
        };
        shard.insert(key, entry);
        self.bytes.fetch_add(bytes, Relaxed);
        (value, true)
    }

    pub fn bytes(&self) -> usize {
        self.bytes.load(Relaxed)
    }

    /// Ends a round of use. Over budget, it drops what has gone longest unused, with room to spare so that the
    /// next rounds need not search again.
    pub fn trim(&self) {
        let round = self.round.fetch_add(1, Relaxed) + 1;
        let is_review = round.is_multiple_of(ROUNDS_BETWEEN_REVIEWS);
        let allowed = if is_review { self.budget } else { self.ceiling.load(Relaxed) };
        if self.bytes() > allowed {
            let spare = self.budget / 8;
            // Dropping a group's result sets its meshes free for the next pass.
            while self.drop_oldest(self.budget - spare) {}
            self.ceiling.store(self.budget.max(self.bytes() + spare), Relaxed);
        }
    }

    /// Gives whether another pass could do more.
    fn drop_oldest(&self, wanted: usize) -> bool {
        let mut idle = Vec::new();
        for shard in &self.shards {
            let shard = locked(shard);
            idle.extend(
                shard.iter().filter(|(_, entry)| entry.is_idle()).map(|(key, entry)| (entry.last_used, *key)),
            );
        }
        idle.sort_unstable();
        for (_, key) in &idle {
            if self.bytes() <= wanted {
                return false;
            }
            let dropped = self.shard(*key).remove(key);
            self.bytes.fetch_sub(dropped.map_or(0, |entry| entry.bytes), Relaxed);
        }
        !idle.is_empty()
    }
}

fn locked(shard: &Mutex<Shard>) -> MutexGuard<'_, Shard> {
    shard.lock().unwrap_or_else(PoisonError::into_inner)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[derive(Clone, Debug, PartialEq)]
    struct Block(u32);

    impl Memoised for Block {
        fn claim_bytes(&self) -> usize {
            1000
        }
    }

    impl Memoised for std::sync::Arc<Block> {
        fn claim_bytes(&self) -> usize {
            1000
        }

        fn is_in_use(&self) -> bool {
            Self::strong_count(self) > 1
        }
    }

    #[test]
    fn what_is_in_use_stays_whatever_the_budget() {
        let memo = Memo::new(0);
        let key = |number: u32| Digest::of(&number);
        let (shown, _) = memo.insert(key(1), std::sync::Arc::new(Block(1)));
        memo.insert(key(2), std::sync::Arc::new(Block(2)));
        memo.trim();
        assert_eq!([1, 2].map(|number| memo.get(key(number))), [Some(shown), None]);
    }

    #[test]
    fn the_first_result_stays_and_the_least_recently_used_goes() {
        let memo = Memo::new(3740);
        let key = |number: u32| Digest::of(&number);
        assert_eq!(memo.insert(key(1), Block(1)), (Block(1), true));
        assert_eq!(memo.insert(key(1), Block(9)), (Block(1), false));
        memo.insert(key(2), Block(2));
        memo.trim();
        memo.get::<Block>(key(1));
        memo.insert(key(3), Block(3));
        memo.trim();
        assert_eq!([1, 2, 3].map(|number| memo.get(key(number))), [Some(Block(1)), None, Some(Block(3))]);
    }
}
