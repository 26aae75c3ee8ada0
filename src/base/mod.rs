//! Small tools that every layer uses.

pub mod angle;
pub mod cancel;
pub mod digest;
pub mod files;
pub mod limits;
pub mod memo;
pub mod words;
