//! What is seen on one sheet, whatever its scale. All places are on the page.

use super::clearance::{Drawn, Obstacles};
use super::hatch::Hatch;
use super::layer::{Layer, StrokeSet};
use super::subject::Subject;
use super::view::Sheet;
use crate::geometry::Region;
use glam::DVec2;
use indexmap::IndexMap;
use smol_str::SmolStr;
use std::sync::{Arc, OnceLock};

pub struct Picture {
    pub sheet: Sheet,
    /// What is seen beyond, and then what is cut.
    pub layers: Vec<Layer>,
    /// Of the layers.
    pub extent: [DVec2; 2],
    /// All the faces that are cut. No text lies on them.
    pub solids: Vec<Region>,
    /// The materials that are cut.
    pub hatches: IndexMap<SmolStr, Hatch>,
    /// Some structure is cut that names no material.
    pub has_plain_structure: bool,
    pub walls: Walls,
    /// The spaces that are cut, each by its number in the take-off, with its outline.
    pub rooms: Vec<(usize, Region)>,
    pub facade: Facade,
    pub slopes: Vec<Slope>,
    pub site: Site,
    pub shows_beyond: bool,
    /// It shows ground that is modelled, so it needs no ground line.
    pub has_ground: bool,
    pub warning: Option<String>,
    /// What it shows in place of the model itself, whose buildings stand at different levels.
    pub levelled: Option<Arc<Subject>>,
    pub obstacles: OnceLock<Drawn>,
}

/// What a plan's dimensions are taken from: its walls, or else all that is cut.
#[derive(Default)]
pub struct Walls {
    pub cut: Vec<Region>,
    /// The same together, as if they had no openings. A town is too large to have it.
    pub unpierced: Option<Region>,
}

/// What an elevation shows besides its edges.
#[derive(Default)]
pub struct Facade {
    pub courses: Vec<Courses>,
    /// Each material, with places at which it is seen.
    pub materials: Vec<(SmolStr, Vec<DVec2>)>,
    /// The windows and doors that are seen, each by its number in the take-off, with its corners.
    pub fillings: Vec<(usize, [DVec2; 2])>,
    /// The lines that say how those open, where that is toward the viewer.
    pub opening_out: Vec<[DVec2; 2]>,
    pub opening_in: Vec<[DVec2; 2]>,
}

/// The joints of masonry, tiles or boards.
pub struct Courses {
    pub spacing: f64,
    /// Each after the number of its course.
    pub lines: Vec<(i64, [DVec2; 2])>,
}

/// One face of a roof, in plan.
pub struct Slope {
    pub middle: DVec2,
    /// `None` if it is flat.
    pub downhill: Option<DVec2>,
    /// In degrees.
    pub pitch: f64,
    /// Its lowest and its highest.
    pub levels: [f64; 2],
}

/// What a site plan shows besides its buildings.
#[derive(Default)]
pub struct Site {
    /// Each level, with its lines.
    pub contours: Vec<(f64, Vec<[DVec2; 2]>)>,
    pub boundaries: Vec<Vec<DVec2>>,
}

impl Picture {
    pub fn obstacles(&self) -> &Drawn {
        self.obstacles.get_or_init(|| {
            let stroke_sets = self.layers.iter().flat_map(|layer| &layer.stroke_sets);
            let lines = Obstacles::of_segments(stroke_sets.flat_map(StrokeSet::segments));
            Drawn { solids: Obstacles::of_regions(&self.solids), lines }
        })
    }
}
