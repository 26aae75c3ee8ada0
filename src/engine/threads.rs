//! The engine's own threads. Groups within groups, and work stolen while waiting, need deeper stacks than rayon's.

use rayon::{ThreadPool, ThreadPoolBuilder};
use rustc_hash::FxHashMap;
use std::sync::{Arc, LazyLock, Mutex, PoisonError};

const STACK_BYTES: usize = 16 << 20;

/// Runs `work` on as many deep threads as the caller's rayon pool has.
pub fn on_deep_threads<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    match pool(rayon::current_num_threads()) {
        Some(pool) => pool.install(work),
        None => work(),
    }
}

/// `None` if the system has no threads to give.
fn pool(threads: usize) -> Option<Arc<ThreadPool>> {
    static POOLS: LazyLock<Mutex<FxHashMap<usize, Option<Arc<ThreadPool>>>>> = LazyLock::new(Mutex::default);
    let start = || {
        let builder = ThreadPoolBuilder::new().num_threads(threads).stack_size(STACK_BYTES);
        builder.thread_name(|index| format!("corbel-{index}")).build().ok().map(Arc::new)
    };
    POOLS.lock().unwrap_or_else(PoisonError::into_inner).entry(threads).or_insert_with(start).clone()
}
