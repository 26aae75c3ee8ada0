//! 128-bit digests of content, which key the memo.

use glam::{DAffine3, DMat3, DVec2, DVec3};
use smol_str::SmolStr;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::{fmt, sync::Arc};
use xxhash_rust::xxh3::xxh3_128;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Digest([u64; 2]);

impl Digest {
    pub fn of_bytes(bytes: &[u8]) -> Self {
        let hash = xxh3_128(bytes);
        Self([(hash >> 64) as u64, hash as u64])
    }

    pub fn of(content: &(impl Content + ?Sized)) -> Self {
        let mut digester = Digester::default();
        content.feed(&mut digester);
        digester.finish()
    }

    /// As a number from 0 up to 1. `random` is made of this, so it is part of the file format.
    pub fn share(self) -> f64 {
        (self.bits() >> 11) as f64 / (1u64 << 53) as f64
    }

    pub fn bits(self) -> u64 {
        self.0[0]
    }

    /// Eight hexadecimal digits of it, for a name.
    pub fn short(self) -> String {
        format!("{:08x}", self.bits() >> 32)
    }

    pub fn all_bits(self) -> u128 {
        u128::from(self.0[0]) << 64 | u128::from(self.0[1])
    }
}

impl fmt::Display for Digest {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{:016x}{:016x}", self.0[0], self.0[1])
    }
}

/// Gathers bytes and hashes them in blocks: most keys are short, and a streaming hasher is slow to start.
pub struct Digester {
    /// What has been gathered is `spilled`, and then the first `filled` of these.
    latest: [u8; Self::ROOM],
    filled: usize,
    spilled: Vec<u8>,
}

impl Default for Digester {
    fn default() -> Self {
        Self { latest: [0; Self::ROOM], filled: 0, spilled: Vec::new() }
    }
}

impl Digester {
    const ROOM: usize = 384;
    const BLOCK: usize = 16 << 10;

    pub fn add(&mut self, content: &(impl Content + ?Sized)) -> &mut Self {
        content.feed(self);
        self
    }

    /// Inlined, so that adding a number is one store.
    #[inline(always)]
    pub fn bytes(&mut self, bytes: &[u8]) {
        let end = self.filled + bytes.len();
        match self.latest.get_mut(self.filled..end) {
            Some(room) if self.spilled.len() + end <= Self::BLOCK => {
                room.copy_from_slice(bytes);
                self.filled = end;
            }
            _ => self.spill(bytes),
        }
    }

    #[inline(never)]
    fn spill(&mut self, bytes: &[u8]) {
        self.spilled.reserve(4 * Self::ROOM);
        self.spilled.extend_from_slice(&self.latest[..std::mem::take(&mut self.filled)]);
        self.spilled.extend_from_slice(bytes);
        if self.spilled.len() > Self::BLOCK {
            let so_far = xxh3_128(&self.spilled);
            self.spilled.clear();
            self.spilled.extend_from_slice(&so_far.to_le_bytes());
        }
    }

    pub fn finish(&self) -> Digest {
        let latest = &self.latest[..self.filled];
        if self.spilled.is_empty() {
            Digest::of_bytes(latest)
        } else {
            Digest::of_bytes(&[&self.spilled, latest].concat())
        }
    }
}

/// A digest that is worked out when it is first asked for. It is smaller than a `OnceLock`, and nobody waits for it.
#[derive(Default)]
pub struct LazyDigest([AtomicU64; 2]);

impl LazyDigest {
    pub fn is_known(&self) -> bool {
        self.0.iter().all(|half| half.load(Relaxed) != 0)
    }

    pub fn get_or(&self, work_out: impl FnOnce() -> Digest) -> Digest {
        // Every thread stores the same halves, so any that is not zero is right.
        let known = self.0.each_ref().map(|half| half.load(Relaxed));
        if !known.contains(&0) {
            return Digest(known);
        }
        let digest = work_out();
        self.0.iter().zip(digest.0).for_each(|(half, value)| half.store(value, Relaxed));
        digest
    }
}

/// A value that can be digested. Unlike `Hash` it covers floats and is the same on every platform.
pub trait Content {
    fn feed(&self, digester: &mut Digester);
}

macro_rules! content {
    ($($type:ty => |$value:ident| $bytes:expr;)*) => {$(
        impl Content for $type {
            #[inline]
            fn feed(&self, digester: &mut Digester) {
                let $value = *self;
                digester.bytes(&$bytes);
            }
        }
    )*};
}

content! {
    bool => |value| [u8::from(value)];
    u8 => |value| [value];
    u32 => |value| value.to_le_bytes();
    u64 => |value| value.to_le_bytes();
    usize => |value| (value as u64).to_le_bytes();
    // Adding zero makes −0 and 0 one value.
    f32 => |value| (value + 0.0).to_le_bytes();
    f64 => |value| (value + 0.0).to_le_bytes();
}

macro_rules! content_as {
    ($($type:ty => |$value:ident| $other:expr;)*) => {$(
        impl Content for $type {
            #[inline]
            fn feed(&self, digester: &mut Digester) {
                let $value = self;
                $other.feed(digester);
            }
        }
    )*};
}

content_as! {
    Digest => |value| value.0;
    DVec2 => |value| value.to_array();
    DVec3 => |value| value.to_array();
    DMat3 => |value| value.to_cols_array();
    DAffine3 => |value| value.to_cols_array();
    String => |value| value.as_str();
    SmolStr => |value| value.as_str();
}

impl Content for str {
    fn feed(&self, digester: &mut Digester) {
        digester.add(&self.len()).bytes(self.as_bytes());
    }
}

impl<T: Content, const N: usize> Content for [T; N] {
    fn feed(&self, digester: &mut Digester) {
        self.iter().for_each(|part| part.feed(digester));
    }
}

impl<T: Content> Content for [T] {
    fn feed(&self, digester: &mut Digester) {
        digester.add(&self.len());
        self.iter().for_each(|part| part.feed(digester));
    }
}

impl<T: Content> Content for Vec<T> {
    fn feed(&self, digester: &mut Digester) {
        self.as_slice().feed(digester);
    }
}

impl<T: Content> Content for Option<T> {
    fn feed(&self, digester: &mut Digester) {
        self.as_slice().feed(digester);
    }
}

impl<T: Content + ?Sized> Content for &T {
    fn feed(&self, digester: &mut Digester) {
        (**self).feed(digester);
    }
}

impl<T: Content + ?Sized> Content for Arc<T> {
    fn feed(&self, digester: &mut Digester) {
        (**self).feed(digester);
    }
}

impl Content for () {
    fn feed(&self, _: &mut Digester) {}
}

impl<A: Content, B: Content> Content for (A, B) {
    fn feed(&self, digester: &mut Digester) {
        digester.add(&self.0).add(&self.1);
    }
}

impl<A: Content, B: Content, C: Content> Content for (A, B, C) {
    fn feed(&self, digester: &mut Digester) {
        digester.add(&self.0).add(&self.1).add(&self.2);
    }
}

/// A float's bits as a key for a hash map. Round numbers differ only in their top bits, which a fast hash
/// would all but ignore.
pub fn float_key(number: f64) -> u64 {
    let bits = (number + 0.0).to_bits();
    bits ^ bits >> 32
}
