//! How an item was built, as far as its mesh cannot tell: the lines of its walls, its swept paths, and what was cut from it.

use super::{Geometry, Layers};
use crate::base::digest::Digest;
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
    pub paths: Vec<Placed<Swept>>,
}

#[derive(Clone)]
pub struct Placed<T> {
    pub what: T,
    pub matrix: DAffine3,
}

#[derive(Clone)]
pub struct WallLine {
    /// A plan region or a path.
    pub line: Geometry,
    /// Of the whole wall, with all its layers.
    pub design: Design,
    pub layers: Layers,
    /// Which of those the item is, if it is only one.
    pub layer: Option<usize>,
    /// The plan region that the item stands on, where junctions have shaped that. The wall then has only one side.
    pub footprint: Option<Geometry>,
    /// `None` where its line does not tell.
    pub is_external: Option<bool>,
}

/// The line that a member follows.
#[derive(Clone)]
pub struct Swept {
    /// A path, or a region's outlines.
    pub path: Geometry,
    /// The key of the member's mesh before anything was cut from it.
    pub solid: Digest,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Purpose {
    /// It makes an opening only if a window or a door stands in it.
    Cut,
    Opening,
    /// An opening that goes right through.
    Through,
}

impl WallLine {
    pub fn plain(line: Geometry, design: Design) -> Self {
        Self { line, design, layers: Layers::default(), layer: None, footprint: None, is_external: None }
    }

    /// Of just the item's own layer.
    pub fn own_design(&self) -> Design {
        let own = |layer| self.layers.faces_of(layer, self.design.faces[1]);
        Design { faces: self.layer.map_or(self.design.faces, own), ..self.design }
    }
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
    pub purpose: Purpose,
}

/// The windows of one side differ only in their places, so the rest is stored once for each run of such copies.
pub struct Cutters {
    runs: Box<[CutterRun]>,
    places: Box<[DVec3]>,
}

struct CutterRun {
    geometry: Geometry,
    turn: DMat3,
    purpose: Purpose,
    count: u32,
}

impl FromIterator<Cutter> for Cutters {
    fn from_iter<I: IntoIterator<Item = Cutter>>(cutters: I) -> Self {
        let mut runs: Vec<CutterRun> = Vec::new();
        let mut places = Vec::new();
        for Cutter { solid: Placed { what: geometry, matrix }, purpose } in cutters {
            let turn = matrix.matrix3;
            places.push(matrix.translation);
            match runs.last_mut() {
                Some(run)
                    if (run.geometry.key(), run.turn, run.purpose) == (geometry.key(), turn, purpose) =>
                {
                    run.count += 1;
                }
                _ => runs.push(CutterRun { geometry, turn, purpose, count: 1 }),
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
            purpose: run.purpose,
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
        self.lines.is_empty() && self.cuttings.is_empty() && self.paths.is_empty()
    }

    /// Takes in another item's, whose frame lies at `place` in this one's.
    pub fn add(&mut self, other: &Self, place: &DAffine3) {
        self.lines.extend(other.lines.iter().map(|line| line.moved(place)));
        self.cuttings.extend(other.cuttings.iter().map(|cutting| cutting.moved(place)));
        self.paths.extend(other.paths.iter().map(|path| path.moved(place)));
    }

    pub(super) fn claim_bytes(&self) -> usize {
        let lines = self.lines.iter().map(|line| memory::share_of(&line.what) + line.what.line.claim_bytes());
        let cuttings = self.cuttings.iter().map(|cutting| cutting.what.claim_bytes());
        let paths = self.paths.iter().map(|swept| swept.what.path.claim_bytes());
        let own = memory::of_vec(&self.lines) + memory::of_vec(&self.cuttings) + memory::of_vec(&self.paths);
        own + lines.chain(cuttings).chain(paths).sum::<usize>()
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
