//! Furniture for a room, against its walls.
//!
//! A [`catalogue`] has the sizes of the pieces. [`suites`] puts those that go together side by side, with the floor that they
//! need in front, and lists what each room wants. [`placing`] takes the wants in turn in a beam search. It keeps the doors
//! and windows of the [`room`] clear, and checks on a grid of the [`floor`] that every door and piece can still be walked to.

mod catalogue;
mod floor;
mod placing;
mod room;
mod suites;

pub use catalogue::{Catalogue, Model};
pub use placing::{Furnished, Placed, furnish};
pub use room::{Door, Room, Window};
pub use suites::Serves;
