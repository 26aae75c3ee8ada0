//! Running loops with the widest vector instructions that the processor has.
//!
//! The code is the same for all of them, and Rust fuses no multiplication with an addition, so the results are too.

#![allow(unsafe_code, reason = "vector instructions, which the processor is first asked about")]

/// Only what is inlined into `work` gains: mark it, and what it calls, `#[inline(always)]`.
#[inline(always)]
pub fn widest<T>(work: impl FnOnce() -> T) -> T {
    #[cfg(target_arch = "x86_64")]
    if is_x86_feature_detected!("avx2") && !is_held_back() {
        #[target_feature(enable = "avx2")]
        fn with_avx2<T>(work: impl FnOnce() -> T) -> T {
            work()
        }
        // SAFETY: the processor has just said that it has these instructions.
        return unsafe { with_avx2(work) };
    }
    work()
}

#[cfg(all(target_arch = "x86_64", not(test)))]
fn is_held_back() -> bool {
    false
}

#[cfg(all(target_arch = "x86_64", test))]
fn is_held_back() -> bool {
    IS_PORTABLE.get()
}

#[cfg(test)]
thread_local!(static IS_PORTABLE: std::cell::Cell<bool> = const { std::cell::Cell::new(false) });

/// Runs as on a processor with no wider instructions.
#[cfg(test)]
pub fn portably<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    let threads = rayon::ThreadPoolBuilder::new().num_threads(2).start_handler(|_| IS_PORTABLE.set(true));
    threads.build().unwrap().install(work)
}
