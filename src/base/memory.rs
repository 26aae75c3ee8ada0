//! Counting what values hold on the heap, for the memo's budget.

use smol_str::SmolStr;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

/// Marks a shared value, so that its bytes are counted by the first of its holders and by no other.
#[derive(Default)]
pub struct Claim(AtomicBool);

impl Claim {
    pub fn once(&self, bytes: impl FnOnce() -> usize) -> usize {
        // Reading first spares other threads' caches, as most values that are asked twice are asked often.
        if self.0.load(Relaxed) || self.0.swap(true, Relaxed) { 0 } else { bytes() }
    }
}

/// What an allocator sets aside for a request: it has four sizes for each power of two, and none below 16 bytes.
pub fn allocated(bytes: usize) -> usize {
    bytes.next_multiple_of((bytes.next_power_of_two() / 8).clamp(16, 64 << 10))
}

pub fn of_slice<T>(slice: &[T]) -> usize {
    allocated(size_of_val(slice))
}

pub fn of_vec<T>(vec: &Vec<T>) -> usize {
    allocated(vec.capacity() * size_of::<T>())
}

/// Gives back the room that a vector does not use. It copies, since an allocator seldom shrinks a block in place.
/// The spare room of a very large one has never been touched, and so costs nothing; a sixteenth is not worth the copy.
pub fn compact<T: Copy>(vec: &mut Vec<T>) {
    let needed = of_slice(vec);
    if needed + needed / 16 < of_vec(vec) && needed < 16 << 20 {
        *vec = vec.to_vec();
    }
}

/// As [`compact`], for a list that will not grow again.
pub fn boxed<T>(mut vec: Vec<T>) -> Box<[T]> {
    if of_slice(&vec) < of_vec(&vec) {
        let mut exact = Vec::with_capacity(vec.len());
        exact.append(&mut vec);
        vec = exact;
    }
    vec.into()
}

pub fn of_text(text: &SmolStr) -> usize {
    if text.is_heap_allocated() { allocated(2 * size_of::<usize>() + text.len()) } else { 0 }
}

/// Of the value itself, with its two counts.
pub fn of_arc<T: ?Sized>(arc: &Arc<T>) -> usize {
    allocated(2 * size_of::<usize>() + size_of_val(&**arc))
}

/// One holder's share of a value that is too small to have a [`Claim`].
pub fn share_of<T: ?Sized>(arc: &Arc<T>) -> usize {
    of_arc(arc).div_ceil(Arc::strong_count(arc))
}
