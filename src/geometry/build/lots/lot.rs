//! What is asked of a block's lots, and what each one is.

use crate::geometry::Region;
use glam::DVec2;

pub struct Layout<'a> {
    pub width: f64,
    pub depth: f64,
    /// Widths are multiples of it.
    pub module: Option<f64>,
    /// How far a boundary may stray, as a share of half a lot's width.
    pub jitter: f64,
    /// A share from 0 to 1 for each street and each boundary along it.
    pub chance: &'a dyn Fn(usize, usize) -> f64,
    /// For each side of the block, whether it lies along a street.
    pub fronts: &'a [bool],
    pub joins_slivers: bool,
}

pub struct Lot {
    pub region: Region,
    /// The straight pieces of its street front, in order, with the lot on their left.
    pub fronts: Vec<[DVec2; 2]>,
    pub is_corner: bool,
    /// Its outline, divided wherever what lies beyond it changes.
    pub sides: Vec<([DVec2; 2], Boundary)>,
}

/// What lies beyond a side of a lot.
#[derive(Clone, Copy, PartialEq)]
pub enum Boundary {
    Street,
    /// The next lot along the street.
    Party,
    Rear,
}

impl Boundary {
    pub fn name(self) -> &'static str {
        ["street", "party", "rear"][self as usize]
    }
}

fn length(&[from, to]: &[DVec2; 2]) -> f64 {
    from.distance(to)
}

impl Lot {
    pub fn frontage(&self) -> f64 {
        self.fronts.iter().map(length).sum()
    }

    /// The longest of its fronts; the first, if several are as long.
    pub fn front(&self) -> [DVec2; 2] {
        let longer =
            |best, front| if length(&front) > length(&best) + crate::geometry::FLUSH { front } else { best };
        self.fronts.iter().copied().reduce(longer).unwrap_or_default()
    }
}
