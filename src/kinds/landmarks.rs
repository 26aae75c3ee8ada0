//! Keys for the pieces of one shape, which stay as they are when other pieces come and go.
//!
//! A piece goes by its landmark: the point within it that lies on the coarsest of a series of grids, each half as wide
//! as the last. Pieces do not overlap, so no two share one, and a small change of shape seldom moves it.

use crate::geometry::{Bounds, Region, planar};
use crate::shape::Identity;
use glam::{DAffine3, DVec2, DVec3, Vec2Swizzles, Vec3Swizzles};
use rustc_hash::FxHashMap;

/// The grids' common point. It is no round number, so that outlines seldom pass through a landmark.
const GRID_ORIGIN: f64 = std::f64::consts::FRAC_1_PI;
/// A sliver that misses a grid of so many points goes by its bounds.
const MOST_POINTS: f64 = 4096.0;

/// `matrix` leads from the region's frame to the coordinates of the grids.
pub fn of_region(region: &Region, matrix: &DAffine3) -> Identity {
    find(region, matrix).0
}

/// The key of a plan region, and its landmark as a round point in its own plan, if it has one. `frame` must not turn it.
pub fn within_plan(region: &Region, frame: &DAffine3) -> (Identity, Option<DVec2>) {
    let (key, landmark) = find(region, frame);
    // On a plan's grids, z comes before x.
    (key, landmark.map(|point| point.yx() - frame.translation.xz()))
}

fn find(region: &Region, matrix: &DAffine3) -> (Identity, Option<DVec2>) {
    let across = matrix.transform_vector3(region.plane.facing()).abs().max_position();
    let flat = |point: DVec2| {
        let point = matrix.transform_point3(region.plane.lift(point)) - GRID_ORIGIN;
        DVec2::new(point[(across + 1) % 3], point[(across + 2) % 3])
    };
    let sides: Vec<[DVec2; 2]> = region.sides().map(|ends| ends.map(flat)).collect();
    let [min, max] = planar::extent(sides.iter().map(|side| side[0]));
    let mut step = coarsest_step((max - min).max_element());
    loop {
        let first = (min / step).ceil();
        let counts = (max / step).floor() - first + 1.0;
        if !(..=MOST_POINTS).contains(&counts.max(DVec2::ONE).element_product()) {
            return (of_bounds(Bounds::of_flat([min, max])), None);
        }
        let row =
            |row: usize| (0..counts.x as usize).map(move |column| DVec2::new(column as f64, row as f64));
        let mut points = (0..counts.y as usize).flat_map(row).map(|place| (first + place) * step);
        if let Some(landmark) = points.find(|&point| planar::winding(sides.iter().copied(), point) != 0) {
            return (Identity::of(&landmark), Some(landmark));
        }
        step /= 2.0;
    }
}

/// Goes by the middle half of the bounds, which those of a neighbour seldom reach.
pub fn of_bounds(bounds: Bounds) -> Identity {
    // Flat bounds are given some depth, so that rounding does not decide.
    let span = (bounds.size() / 2.0).max(DVec3::splat(1e-3));
    let high = bounds.centre() + span / 2.0 - GRID_ORIGIN;
    let along = |axis: usize| {
        let step = coarsest_step(span[axis]);
        let on_grid = |step: f64| (high[axis] / step).floor() * step;
        if on_grid(step) >= high[axis] - span[axis] { on_grid(step) } else { on_grid(step / 2.0) }
    };
    Identity::of(&[0, 1, 2].map(along))
}

/// The least power of two that is over a length, so that at most one point of its grid lies along that.
fn coarsest_step(length: f64) -> f64 {
    (length.log2().floor() + 1.0).exp2()
}

/// The keys, with any that an earlier piece has taken told apart by a count.
pub fn distinct(keys: impl Iterator<Item = Identity>) -> impl Iterator<Item = Identity> {
    let mut earlier = FxHashMap::<Identity, usize>::default();
    keys.map(move |key| key.child(*earlier.entry(key).and_modify(|count| *count += 1).or_default()))
}
