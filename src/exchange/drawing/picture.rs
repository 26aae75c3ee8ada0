//! What is seen on one sheet, whatever its scale. All places are on the page.

use super::clearance::Obstacles;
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
    /// Of those.
    pub extent: [DVec2; 2],
    /// All the faces that are cut. No text lies on them.
    pub solids: Vec<Region>,
    /// The materials among those.
    pub hatches: IndexMap<SmolStr, Hatch>,
    pub walls: Walls,
    /// The spaces that are cut, each by its number in the take-off, with its outline.
    pub rooms: Vec<(usize, Region)>,
    pub facade: Facade,
    pub slopes: Vec<Slope>,
    pub site: Site,
    /// It cuts through the ground.
    pub has_ground: bool,
    pub warning: Option<String>,
    /// What it shows in place of the model itself, whose buildings stand at different levels.
    pub levelled: Option<Arc<Subject>>,
    pub obstacles: OnceLock<[Obstacles; 2]>,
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
    /// The lines that say how those open: toward the viewer, and away.
    pub operations: [Vec<[DVec2; 2]>; 2],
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
    pub downhill: DVec2,
    /// In degrees.
    pub pitch: f64,
}

/// What a site plan shows besides its buildings.
#[derive(Default)]
pub struct Site {
    /// Each level, with its lines.
    pub contours: Vec<(f64, Vec<[DVec2; 2]>)>,
    pub boundaries: Vec<Vec<DVec2>>,
}

impl Picture {
    /// Its solids, and its lines.
    pub fn obstacles(&self) -> &[Obstacles; 2] {
        self.obstacles.get_or_init(|| {
            let stroke_sets = self.layers.iter().flat_map(|layer| &layer.stroke_sets);
            [
                Obstacles::of_regions(&self.solids),
                Obstacles::of_segments(stroke_sets.flat_map(StrokeSet::segments)),
            ]
        })
    }
}
