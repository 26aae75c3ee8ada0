//! Plans from a brief: [`flats`], [`rooms`] and [`furniture`]. The searches themselves are in [`crate::planning`].
//!
//! [`regions`] has what the first two share, [`sites`] finds what lies round a region, and [`openings`] the doors and
//! windows of a space.

mod flats;
mod furniture;
mod openings;
mod regions;
mod rooms;
mod sites;

use crate::node::Spec;

pub fn specs() -> Vec<Spec> {
    vec![flats::spec(), rooms::spec(), furniture::spec()]
}
