//! What the user chooses of a drawing.

use super::paper::{Paper, USUAL_SCALE};
use clap::ValueEnum;

/// What can be left out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum Annotation {
    Fills,
    /// The lines past a cut.
    Beyond,
    /// How windows and doors open.
    Swings,
    /// The arrow, the break line and the treads overhead.
    Stairs,
    /// Hatches with their key, and the courses and names in elevations.
    Materials,
    /// The regions and paths that lie in the plane.
    Outlines,
    /// The names, areas and sizes of spaces.
    Spaces,
    /// The type marks of windows and doors.
    Marks,
    Dimensions,
    /// Of storeys and roofs, with the ground line, and the falls of a roof plan.
    Levels,
    /// Where a set's sections are, in its plans.
    SectionLines,
    /// A set's sheet of the boundary, the context and the contours.
    SitePlan,
    NorthArrow,
    ScaleBar,
    TitleBlock,
    /// The tables at the end of a set.
    Schedules,
}

#[derive(Clone, Default, PartialEq)]
pub struct Layout {
    /// 100 for 1:100. `None` takes the largest usual scale that fits.
    pub scale: Option<f64>,
    /// No larger scale than this is taken to fill the paper.
    pub largest_scale: Option<f64>,
    /// `None` makes the page as large as the drawing.
    pub paper: Option<Paper>,
    /// A set takes larger paper until it fits at its `scale`, or up to A1 for the usual one.
    pub paper_may_grow: bool,
    pub without: Vec<Annotation>,
    /// Only the model's own lines are drawn, and each solid keeps its outline.
    pub is_bare: bool,
    /// For the title block.
    pub project: String,
    pub date: String,
    /// Of a map that the model was made from. It is on every sheet, whatever is left out.
    pub credit: Option<&'static str>,
    /// In degrees clockwise from the model's −Z.
    pub true_north: f64,
}

impl Layout {
    /// The scale of a picture of so many metres, as far as can be told before it is made: 100 for 1:100.
    pub(super) fn likely_scale(&self, size: f64) -> f64 {
        let paper = if self.paper_may_grow { Some(Paper::A1) } else { self.paper };
        self.scale.or(paper.map(|paper| size * 1000.0 / paper.size().x)).unwrap_or(USUAL_SCALE)
    }

    pub fn shows(&self, annotation: Annotation) -> bool {
        let is_note = !matches!(annotation, Annotation::Fills | Annotation::Beyond | Annotation::Outlines);
        let is_left_out = self.without.contains(&annotation) || (self.is_bare && is_note);
        !is_left_out
    }
}
