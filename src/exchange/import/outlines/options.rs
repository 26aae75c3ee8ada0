//! How the user asks for a drawing to be read.

use crate::exchange::import::error::{ImportError, Result};
use crate::exchange::{MapOrigin, Unit};
use crate::shape::Tags;
use glam::DVec2;

#[derive(Clone, Copy, PartialEq)]
pub enum DrawingUnit {
    Length(Unit),
    Degrees,
}

/// What is brought to the model's origin.
#[derive(Clone, Copy, PartialEq)]
pub enum Anchor {
    /// In the file's coordinates.
    Point(DVec2),
    /// The middle of a map's contents.
    Middle,
    /// The graph's origin. If it has none yet, a map chooses one.
    Graph(Option<MapOrigin>),
}

pub struct OutlineOptions {
    /// The file's own, if `None`.
    pub unit: Option<DrawingUnit>,
    pub scale: f64,
    pub anchor: Anchor,
    /// How far, in metres, a curve's straight pieces may stray, and loose ends may lie apart.
    pub tolerance: f64,
    pub decimal_comma: bool,
    /// A GeoJSON file gives north before east.
    pub swap_axes: bool,
    /// A feature with no `id` goes by its place in the file, and not by its first point.
    pub identifies_by_index: bool,
    /// Points become bare frames, and are not left out.
    pub reads_points: bool,
    /// The lines and points of a map keep their heights.
    pub keeps_heights: bool,
    /// For the tags that a feature lacks.
    pub defaults: Tags,
}

impl OutlineOptions {
    /// The metres to a unit that the user has named, or else these; scaled either way.
    pub(super) fn metres_or(&self, own: f64) -> Result<f64> {
        match self.unit {
            Some(DrawingUnit::Degrees) => {
                Err(ImportError::Refused("only GeoJSON can be in degrees; change `unit`".to_owned()))
            }
            Some(DrawingUnit::Length(unit)) => Ok(self.scale / unit.per_metre()),
            None => Ok(self.scale * own),
        }
    }
}
