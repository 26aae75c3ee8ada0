//! How an item was built, as far as its mesh cannot tell: the lines of its walls, and what was cut from it.

use super::Geometry;
use crate::base::memo::Memoised;
use crate::base::memory::{self, Claim};
use crate::geometry::build::wall::Design;
use crate::geometry::{Bounds, Mesh};
use glam::{DAffine3, DMat3, DVec3};
use std::sync::Arc;

/// Everything in it is given in the item's frame.
#[derive(Clone, Default)]
pub struct Construction {
    /// The lines of its walls. A union has several.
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
    pub cutters: Cutters,
    pub claim: Claim,
}

pub struct Cutter {
    pub solid: Placed<Geometry>,
    /// The cutter was meant as an opening. Any other makes one only if a window or a door stands in it.
    pub is_opening: bool,
}

/// The windows of one side differ only in their places, so the rest is stored once for each run of such copies.
pub struct Cutters {
    runs: Box<[CutterRun]>,
    places: Box<[DVec3]>,
}

struct CutterRun {
    geometry: Geometry,
    turn: DMat3,
    is_opening: bool,
    count: u32,
}

impl FromIterator<Cutter> for Cutters {
    fn from_iter<I: IntoIterator<Item = Cutter>>(cutters: I) -> Self {
        let mut runs: Vec<CutterRun> = Vec::new();
        let mut places = Vec::new();
        for Cutter { solid: Placed { what: geometry, matrix }, is_opening } in cutters {
            let turn = matrix.matrix3;
            places.push(matrix.translation);
            match runs.last_mut() {
                Some(run)
                    if (run.geometry.key(), run.turn, run.is_opening)
                        == (geometry.key(), turn, is_opening) =>
                {
                    run.count += 1;
                }
                _ => runs.push(CutterRun { geometry, turn, is_opening, count: 1 }),
            }
        }
        Self { runs: memory::boxed(runs), places: memory::boxed(places) }
    }
}

impl Cutters {
    pub fn iter(&self) -> impl Iterator<Item = Cutter> {
        let runs = self.runs.iter().flat_map(|run| std::iter::repeat_n(run, run.count as usize));
        runs.zip(&self.places).map(|(run, &translation)| Cutter {
            solid: Placed { what: run.geometry.clone(), matrix: DAffine3 { matrix3: run.turn, translation } },
            is_opening: run.is_opening,
        })
    }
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
    /// The bounds are loose if the geometry is turned.
    pub fn bounds(&self) -> Bounds {
        self.what.bounds().transformed(&self.matrix)
    }

    pub fn volume(&self) -> f64 {
        self.what.surface().map_or(0.0, Mesh::volume) * self.matrix.matrix3.determinant().abs()
    }
}

impl Construction {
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
            let Cutters { runs, places } = &self.cutters;
            let solids = runs.iter().map(|run| &run.geometry).chain([&self.blank.what]);
            let own = size_of::<Self>() + memory::of_slice(runs) + memory::of_slice(places);
            own + solids.map(Geometry::claim_bytes).sum::<usize>()
        })
    }
}
