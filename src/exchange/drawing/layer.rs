//! What every writer of drawings is handed.

use glam::DVec2;

/// The cut through one output.
pub struct Layer<'a> {
    /// Not yet escaped: it holds whatever the user typed.
    pub name: &'a str,
    /// The rings of each solid that is cut, in metres, with y up the page.
    pub solids: Vec<Vec<Vec<DVec2>>>,
    /// Of what has no inside to fill: sheets, regions and paths.
    pub lines: Vec<Line>,
}

pub struct Line {
    pub points: Vec<DVec2>,
    pub is_closed: bool,
}

impl Layer<'_> {
    pub fn points(&self) -> impl Iterator<Item = DVec2> {
        let on_lines = self.lines.iter().flat_map(|line| &line.points);
        self.solids.iter().flatten().flatten().chain(on_lines).copied()
    }
}
