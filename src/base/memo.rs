//! Results kept by the digest of what they were made from.

use super::digest::Digest;
use rustc_hash::FxHashMap;
use std::any::Any;
use std::collections::hash_map::Entry::Occupied;
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard, PoisonError};

/// A result worth keeping. Clones must be cheap.
pub trait Memoised: Any + Clone + Send + Sync {
    fn bytes(&self) -> usize;

    /// Whether something outside its entry holds it too, so that dropping the entry would free nothing.
    fn is_in_use(&self) -> bool {
        false
    }
}

impl<T: Memoised, const N: usize> Memoised for [T; N] {
    fn bytes(&self) -> usize {
        self.iter().map(T::bytes).sum()
    }

    fn is_in_use(&self) -> bool {
        self.iter().any(T::is_in_use)
    }
}

struct Entry {
    value: Box<dyn Any + Send + Sync>,
    bytes: usize,
    last_used: u64,
    is_in_use: fn(&dyn Any) -> bool,
}

/// Nobody ever waits for a result here: with rayon's work stealing that could deadlock. Two threads may
/// compute the same one, and both then use the first.
pub struct Memo {
    shards: [Mutex<FxHashMap<Digest, Entry>>; 16],
    bytes: AtomicUsize,
    round: AtomicU64,
    budget: usize,
    /// The size at which it is next trimmed: the budget, unless more than that is in use.
    ceiling: usize,
}

impl Memo {
    pub fn new(budget: usize) -> Self {
        Self {
            shards: Default::default(),
            bytes: AtomicUsize::new(0),
            round: AtomicU64::new(0),
            budget,
            ceiling: budget,
        }
    }

    fn shard(&self, key: Digest) -> MutexGuard<'_, FxHashMap<Digest, Entry>> {
        self.shards[key.bits() as usize % self.shards.len()].lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn get<T: Memoised>(&self, key: Digest) -> Option<T> {
        let mut shard = self.shard(key);
        let entry = shard.get_mut(&key)?;
        entry.last_used = self.round.load(Relaxed);
        entry.value.downcast_ref().cloned()
    }

    /// Gives the value that is now kept, and whether it is the new one.
    pub fn insert<T: Memoised>(&self, key: Digest, value: T) -> (T, bool) {
        let bytes = value.bytes() + size_of::<(Digest, Entry, T)>();
        let mut shard = self.shard(key);
        if let Some(first) = shard.get(&key).and_then(|entry| entry.value.downcast_ref::<T>()) {
            return (first.clone(), false);
        }
        shard.insert(
            key,
            Entry {
                value: Box::new(value.clone()),
                bytes,
                last_used: self.round.load(Relaxed),
                is_in_use: |value| value.downcast_ref().is_some_and(T::is_in_use),
            },
        );
        self.bytes.fetch_add(bytes, Relaxed);
        (value, true)
    }

    pub fn bytes(&self) -> usize {
        self.bytes.load(Relaxed)
    }

    /// Ends a round of use. Over budget, it drops what has gone longest unused, with room to spare so that the
    /// next rounds need not search again.
    pub fn trim(&mut self) {
        *self.round.get_mut() += 1;
        // What was in use when the ceiling was raised may have been let go since.
        let allowed = if self.round.get_mut().is_multiple_of(64) { self.budget } else { self.ceiling };
        if self.bytes() > allowed {
            // Dropping a group's result sets its meshes free for the next pass.
            while self.drop_oldest(self.budget - self.budget / 8) {}
            self.ceiling = self.budget.max(self.bytes() + self.budget / 8);
        }
    }

    /// Gives whether another pass could do more.
    fn drop_oldest(&mut self, wanted: usize) -> bool {
        let (mut ages, before) = (Vec::new(), self.bytes());
        for shard in &mut self.shards {
            let entries = shard.get_mut().unwrap_or_else(PoisonError::into_inner);
            ages.extend(entries.iter().map(|(key, entry)| (entry.last_used, *key)));
        }
        ages.sort_unstable();
        for (_, key) in ages {
            if self.bytes() <= wanted {
                return false;
            }
            if let Occupied(entry) = self.shard(key).entry(key)
                && !(entry.get().is_in_use)(&*entry.get().value)
            {
                self.bytes.fetch_sub(entry.remove().bytes, Relaxed);
            }
        }
        self.bytes() < before
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[derive(Clone, Debug, PartialEq)]
    struct Block(u32);

    impl Memoised for Block {
        fn bytes(&self) -> usize {
            1000
        }
    }

    impl Memoised for std::sync::Arc<Block> {
        fn bytes(&self) -> usize {
            1000
        }

        fn is_in_use(&self) -> bool {
            Self::strong_count(self) > 1
        }
    }

    #[test]
    fn what_is_in_use_stays_whatever_the_budget() {
        let (mut memo, key) = (Memo::new(0), |number: u32| Digest::of(&number));
        let (shown, _) = memo.insert(key(1), std::sync::Arc::new(Block(1)));
        memo.insert(key(2), std::sync::Arc::new(Block(2)));
        memo.trim();
        assert_eq!([1, 2].map(|number| memo.get(key(number))), [Some(shown), None]);
    }

    #[test]
    fn the_first_result_stays_and_the_least_recently_used_goes() {
        let mut memo = Memo::new(2600);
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
