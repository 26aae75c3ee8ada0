//! What the user chooses of a drawing.

use super::paper::Paper;
use clap::ValueEnum;
use std::path::Path;

/// What can be left out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum Annotation {
    Fills,
    /// The lines past a cut.
    Beyond,
    Swings,
    /// The regions and paths that lie in the plane.
    Outlines,
    /// The names and areas of spaces.
    Spaces,
    /// The type marks of windows and doors.
    Marks,
    Dimensions,
    /// Of storeys, with the ground line.
    Levels,
    /// Where a set's sections are, in its plans.
    SectionLines,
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
    pub without: Vec<Annotation>,
    /// Only the model's own lines are drawn, and each solid keeps its outline.
    pub is_bare: bool,
    /// For the title block.
    pub project: String,
    pub date: String,
}

impl Layout {
    /// A project's name, from that of its graph: `Hill town` for `hill_town.ron`.
    pub fn project_of(graph: &Path) -> String {
        let name = graph.file_stem().unwrap_or_default().to_string_lossy().replace('_', " ");
        let mut letters = name.chars();
        letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
    }

    pub fn shows(&self, annotation: Annotation) -> bool {
        let is_note = !matches!(annotation, Annotation::Fills | Annotation::Beyond | Annotation::Outlines);
        let is_left_out = self.without.contains(&annotation) || (self.is_bare && is_note);
        !is_left_out
    }
}
