//! What every writer of drawings is handed. All places are in the model's metres, with y up the page.

use super::font;
use crate::geometry::planar;
use glam::DVec2;

pub struct Drawing {
    pub title: String,
    /// 100 for 1:100.
    pub scale: f64,
    /// The least and the greatest corner of the paper.
    pub page: [DVec2; 2],
    /// It is geometry for another program to work on, so a DXF of it has no hatches and no line weights.
    pub is_bare: bool,
    /// The lowest first.
    pub layers: Vec<Layer>,
}

#[derive(Clone)]
pub struct Layer {
    /// Not yet escaped: it holds whatever the user typed.
    pub name: String,
    pub stroke_sets: Vec<StrokeSet>,
}

/// What is drawn with one pen.
#[derive(Clone)]
pub struct StrokeSet {
    pub pen: Pen,
    /// The rings of each filled figure.
    pub solids: Vec<Vec<Vec<DVec2>>>,
    pub lines: Vec<Line>,
    pub labels: Vec<Label>,
}

#[derive(Clone, Copy, PartialEq)]
pub struct Pen {
    /// In millimetres on the page. It is one of those that DXF allows.
    pub width: f64,
    /// Greys, from black at 0.
    pub ink: u8,
    pub fill: u8,
}

#[derive(Clone)]
pub struct Line {
    pub points: Vec<DVec2>,
    pub is_closed: bool,
}

#[derive(Clone)]
pub struct Label {
    /// One line.
    pub text: String,
    /// On its baseline.
    pub at: DVec2,
    /// The way that it reads, of length one.
    pub along: DVec2,
    /// Of its font, in metres.
    pub size: f64,
    pub align: Align,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Align {
    Start,
    Middle,
    End,
}

impl Pen {
    pub const CUT_STRUCTURE: Self = Self { width: 0.35, ink: 0, fill: 0x38 };
    pub const CUT_MASS: Self = Self { width: 0.35, ink: 0, fill: 0xb4 };
    pub const CUT_JOINERY: Self = Self { width: 0.13, ink: 0, fill: 0xff };
    /// For sheets and paths.
    pub const CUT_LINE: Self = Self { width: 0.25, ink: 0, fill: 0x55 };
    pub const BEYOND: Self = Self { width: 0.13, ink: 0x30, fill: 0xff };
    pub const NOTE: Self = Self { width: 0.13, ink: 0, fill: 0 };
    /// Blanks out what is behind a text.
    pub const PAPER: Self = Self { width: 0.5, ink: 0xff, fill: 0xff };
    pub const FIRM: Self = Self { width: 0.5, ink: 0, fill: 0 };
}

impl Drawing {
    /// In millimetres.
    pub fn paper_size(&self) -> DVec2 {
        (self.page[1] - self.page[0]) * 1000.0 / self.scale
    }

    /// In millimetres from the paper's top left corner.
    pub fn on_paper(&self, point: DVec2) -> DVec2 {
        DVec2::new(point.x - self.page[0].x, self.page[1].y - point.y) * 1000.0 / self.scale
    }

    pub fn stroke_sets(&self) -> impl Iterator<Item = &StrokeSet> {
        self.layers.iter().flat_map(|layer| &layer.stroke_sets)
    }
}

impl Layer {
    /// `None` if nothing is drawn on it.
    pub fn of(name: impl Into<String>, stroke_sets: impl IntoIterator<Item = StrokeSet>) -> Option<Self> {
        let stroke_sets: Vec<StrokeSet> =
            stroke_sets.into_iter().filter(|stroke_set| stroke_set.points().next().is_some()).collect();
        (!stroke_sets.is_empty()).then(|| Self { name: name.into(), stroke_sets })
    }
}

pub fn extent<'a>(layers: impl IntoIterator<Item = &'a Layer>) -> [DVec2; 2] {
    planar::extent(layers.into_iter().flat_map(|layer| &layer.stroke_sets).flat_map(StrokeSet::points))
}

/// A direction or its opposite, whichever lets text be read from the bottom or from the right.
pub fn readable_way(along: DVec2) -> DVec2 {
    if along.x < -1e-6 || (along.x < 1e-6 && along.y < 0.0) { -along } else { along }
}

impl StrokeSet {
    pub fn new(pen: Pen) -> Self {
        Self { pen, solids: Vec::new(), lines: Vec::new(), labels: Vec::new() }
    }

    pub fn line(&mut self, points: impl IntoIterator<Item = DVec2>) {
        self.lines.push(Line { points: points.into_iter().collect(), is_closed: false });
    }

    pub fn outline(&mut self, points: impl IntoIterator<Item = DVec2>) {
        self.lines.push(Line { points: points.into_iter().collect(), is_closed: true });
    }

    pub fn solid(&mut self, points: impl IntoIterator<Item = DVec2>) {
        self.solids.push(vec![points.into_iter().collect()]);
    }

    /// Level text.
    pub fn label(&mut self, text: &str, at: DVec2, size: f64, align: Align) {
        let text = text.replace(char::is_control, " ");
        self.labels.push(Label { text, at, along: DVec2::X, size, align });
    }

    /// Text about a point, along a direction but never upside down.
    pub fn centred_label(&mut self, text: &str, middle: DVec2, along: DVec2, size: f64) {
        let along = readable_way(along);
        self.label(text, middle - along.perp() * size * font::CAPITALS / 2.0, size, Align::Middle);
        self.labels.last_mut().into_iter().for_each(|label| label.along = along);
    }

    /// Its rings, and then its lines, each with whether it is closed.
    pub fn polylines(&self) -> impl Iterator<Item = (&[DVec2], bool)> {
        let rings = self.solids.iter().flatten().map(|ring| (&ring[..], true));
        rings.chain(self.lines.iter().map(|line| (&line.points[..], line.is_closed)))
    }

    pub fn segments(&self) -> impl Iterator<Item = [DVec2; 2]> {
        self.polylines().flat_map(|(points, is_closed)| {
            planar::around(points).take(points.len() - usize::from(!is_closed))
        })
    }

    fn points(&self) -> impl Iterator<Item = DVec2> {
        self.polylines()
            .flat_map(|(points, _)| points)
            .copied()
            .chain(self.labels.iter().flat_map(Label::corners))
    }
}

impl Label {
    /// Where its baseline starts, if it is so wide.
    pub fn start(&self, width: f64) -> DVec2 {
        self.at - self.along * width * f64::from(self.align as u8) / 2.0
    }

    pub fn corners(&self) -> [DVec2; 4] {
        let width = font::width(&self.text) * self.size;
        let corners = [DVec2::ZERO, DVec2::X, DVec2::ONE, DVec2::Y];
        corners.map(|corner| {
            self.start(width) + self.along.rotate(corner * DVec2::new(width, font::CAPITALS * self.size))
        })
    }
}
