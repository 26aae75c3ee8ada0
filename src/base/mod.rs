//! Small tools that every layer uses.

pub mod angle;
pub mod cancel;
pub mod digest;
pub mod files;
pub mod guard;
pub mod interval;
pub mod limits;
pub mod memo;
pub mod memory;
pub mod parallel;
pub mod progress;
pub mod simd;
pub mod sources;
pub mod text;
pub mod words;
