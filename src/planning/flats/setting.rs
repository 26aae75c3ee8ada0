//! What one floor must fit in with.

use super::rows::Plate;
use super::terms::{Pin, Terms};
use crate::geometry::Region;
use glam::DVec2;

pub struct Setting<'a> {
    pub plate: &'a Plate,
    pub terms: &'a Terms,
    /// The cores of the floor above.
    pub above: &'a [Region],
    pub below: &'a [&'a Region],
    /// Where the designer has put cores. With any, there are no others.
    pub placed: &'a [DVec2],
    pub pins: &'a [Pin],
}
