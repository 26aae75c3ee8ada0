//! What `f32` does to coordinates far from the origin: at map coordinates its steps are half a metre.

use super::part::Part;
use crate::base::words::{readable, rounded};
use crate::exchange::Unit;
use crate::geometry::Bounds;
use glam::DVec3;

/// Rounding may move a point by this many metres without a word.
const HARMLESS: f64 = 0.0005;

/// How far `f32` moves the worst of these points, along any axis.
pub fn rounding_error(points: impl Iterator<Item = DVec3>) -> f64 {
    points.map(|point| (point.as_vec3().as_dvec3() - point).abs().max_element()).fold(0.0, f64::max)
}

/// `error` is in metres.
pub fn warning(error: f64) -> Option<String> {
    let millimetres = rounded(error * 1000.0, 1);
    (error > HARMLESS).then(|| {
        format!("the format keeps seven digits, which moved points by up to {millimetres} mm; OBJ and PLY keep all")
    })
}

/// What was done to parts so that their coordinates fit `f32`.
pub struct Shift {
    /// The point that now lies at the origin, in the file's axes and unit.
    pub origin: DVec3,
    /// What rounding still does to them, in metres.
    error: f64,
}

impl Shift {
    pub fn warnings(&self) -> impl Iterator<Item = String> + use<> {
        let [x, y, z] = self.origin.to_array().map(readable);
        let moved = format!(
            "the format keeps seven digits, so its point ({x}, {y}, {z}) was brought to the origin; GLB, OBJ and PLY keep the place"
        );
        (self.origin != DVec3::ZERO).then_some(moved).into_iter().chain(warning(self.error))
    }
}

/// For a format with nowhere to put a far placement. Parts move only if that saves their shapes.
pub fn bring_near(parts: &mut [Part], unit: Unit) -> Shift {
    let points = || {
        parts
            .iter()
            .flat_map(|part| part.mesh.positions.iter().map(|&point| part.matrix.transform_point3(point)))
    };
    let error_about = |origin: DVec3| rounding_error(points().map(|point| point - origin)) / unit.per_metre();
    let in_place = Shift { origin: DVec3::ZERO, error: error_about(DVec3::ZERO) };
    if in_place.error <= HARMLESS {
        return in_place;
    }
    // A round shift is easy to undo, and likely the same for other exports of the site.
    let kilometre = 1000.0 * unit.per_metre();
    let origin = (Bounds::of(points()).centre() / kilometre).round() * kilometre + 0.0;
    let error = error_about(origin);
    if error > HARMLESS && error > in_place.error / 10.0 {
        return in_place;
    }
    for part in parts {
        part.matrix.translation -= origin;
    }
    Shift { origin, error }
}
