//! Work that is worth a second thread only when it is large.

/// As `rayon::join` if the work `is_large`, and otherwise one after the other.
#[inline]
pub fn join_if<A: Send, B: Send>(
    is_large: bool,
    first: impl FnOnce() -> A + Send,
    second: impl FnOnce() -> B + Send,
) -> (A, B) {
    if is_large { rayon::join(first, second) } else { (first(), second()) }
}
