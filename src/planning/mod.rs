//! Plans from a brief: [`flats`] in a floor, [`rooms`] in a flat or a house, and [`furniture`] in a room.
//!
//! Each step tries a counted number of arrangements and keeps the cheapest, so no result depends on time or on threads.
//! Each works in the plan's own [`pose`], so a plan that is turned or mirrored gets the same layout. [`brief`] reads
//! what the designer asks for, [`usual`] suggests it, and [`shapes`] has the small operations on plans that all three use.
//!
//! [`streets`] shares out a site among roads and blocks.

pub mod brief;
pub mod flats;
pub mod furniture;
pub mod pose;
pub mod rooms;
pub mod shapes;
pub mod streets;
pub mod usual;
