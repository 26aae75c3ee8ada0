//! How an item was built, as far as its mesh cannot tell: the lines of its walls, and what was cut from it.

use super::Geometry;
use crate::base::memo::Memoised;
use crate::base::memory::{self, Claim};
use crate::geometry::build::wall::Design;
use crate::geometry::{Bounds, Mesh};
use glam::DAffine3;
use std::sync::Arc;

/// Everything in it is given in the item's frame.
#[derive(Clone, Default)]
pub struct Fabric {
    /// Several, after a union.
    pub lines: Vec<Placed<Arc<WallLine>>>,
    pub cuttings: Vec<Placed<Arc<Cutting>>>,
}

#[derive(Clone)]
pub struct Placed<T> {
    pub what: T,
    pub matrix: DAffine3,
}

pub struct WallLine {
    /// A plan region or a path.
    pub line: Geometry,
    pub design: Design,
}

/// One subtraction.
pub struct Cutting {
    /// The solid before it.
    pub blank: Placed<Geometry>,
    pub cutters: Box<[Cutter]>,
    pub claim: Claim,
}

pub struct Cutter {
    pub solid: Placed<Geometry>,
    /// It was meant as an opening. Any other makes one only if a window or a door stands in it.
    pub is_opening: bool,
}

impl<T: Clone> Placed<T> {
    pub fn at_origin(what: T) -> Self {
        Self { what, matrix: DAffine3::IDENTITY }
    }

    pub fn moved(&self, change: &DAffine3) -> Self {
        Self { what: self.what.clone(), matrix: *change * self.matrix }
    }
}

impl Placed<Geometry> {
    /// They are loose if it is turned.
    pub fn bounds(&self) -> Bounds {
        self.what.bounds().transformed(&self.matrix)
    }

    pub fn volume(&self) -> f64 {
        self.what.surface().map_or(0.0, Mesh::volume) * self.matrix.matrix3.determinant().abs()
    }
}

impl Fabric {
    pub fn is_empty(&self) -> bool {
        self.lines.is_empty() && self.cuttings.is_empty()
    }

    /// Takes in another item's, whose frame lies at `place` in this one's.
    pub fn add(&mut self, other: &Self, place: &DAffine3) {
        self.lines.extend(other.lines.iter().map(|line| line.moved(place)));
        self.cuttings.extend(other.cuttings.iter().map(|cutting| cutting.moved(place)));
    }

    pub(super) fn claim_bytes(&self) -> usize {
        let lines = self.lines.iter().map(|line| memory::share_of(&line.what) + line.what.line.claim_bytes());
        let cuttings = self.cuttings.iter().map(|cutting| cutting.what.claim_bytes());
        memory::of_vec(&self.lines) + memory::of_vec(&self.cuttings) + lines.chain(cuttings).sum::<usize>()
    }
}

impl Cutting {
    fn claim_bytes(&self) -> usize {
        self.claim.once(|| {
            let cutters: usize = self.cutters.iter().map(|cutter| cutter.solid.what.claim_bytes()).sum();
            size_of::<Self>() + memory::of_slice(&self.cutters) + self.blank.what.claim_bytes() + cutters
        })
    }
}
