//! What is asked of a floor.

use crate::planning::brief::Mix;
use glam::DVec2;

/// A flat has at most so many times its type's least area.
pub const LARGEST: f64 = 1.3;
/// A metre of facade is needed for so many square metres of flat. Bedrooms of a good width need the second.
pub const AREA_PER_FACADE: f64 = 10.0;
pub const EASY_AREA_PER_FACADE: f64 = 7.9;
/// In metres, of corridor along a flat.
pub const DOORWAY: f64 = 1.45;
/// The depth of a row, in metres, in which flats have good rooms. Past the greatest, a floor is too deep for one corridor.
pub const SHALLOWEST_ROW: f64 = 5.1;
pub const DEEPEST_ROW: f64 = 9.6;

#[derive(Clone, PartialEq)]
pub struct Terms {
    pub mix: Mix,
    /// The corridor's width.
    pub corridor: f64,
    /// The longest walk from a flat to a core.
    pub travel: f64,
    /// The thickness of the outer wall.
    pub wall: f64,
}

/// The flat at a point must be of one type.
#[derive(Clone, Copy)]
pub struct Pin {
    pub point: DVec2,
    /// Its place in the mix.
    pub flat_type: usize,
}

impl Terms {
    /// With no share for the types that are larger than an area, unless all are.
    pub fn with_types_up_to(&self, area: f64) -> Self {
        let mut terms = self.clone();
        if self.smallest_area() <= area {
            terms.mix.0.iter_mut().filter(|own| own.area > area).for_each(|own| own.percent = 0.0);
        }
        terms
    }

    pub fn smallest_area(&self) -> f64 {
        self.mix.areas().fold(f64::INFINITY, f64::min)
    }

    /// The area of the largest type of which there are enough to stand at some ends, on a floor of some area.
    pub fn area_for_ends(&self, ends: usize, floor_area: f64) -> f64 {
        let flats = 0.72 * floor_area / self.mix.mean_area();
        let share_from = |area: f64| -> f64 {
            (0..self.mix.0.len())
                .filter(|&own| self.mix.0[own].area >= area)
                .map(|own| self.mix.share(own))
                .sum()
        };
        let plentiful = self.mix.areas().filter(|&area| share_from(area) * flats >= ends as f64 + 0.5);
        plentiful.fold(self.smallest_area(), f64::max)
    }
}
