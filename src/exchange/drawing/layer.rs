//! What every writer of drawings is handed. All places are in the model's metres, with y up the page.

use super::font;
use super::hatch::Hatch;
use crate::geometry::planar;
use glam::DVec2;
use std::borrow::Cow;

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
    /// Lies over their fill.
    pub hatch: Option<Hatch>,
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
    pub line_type: LineType,
}

#[derive(Clone, Copy, PartialEq)]
pub enum LineType {
    Continuous,
    /// For what is overhead, or opens away from the viewer.
    Dashed,
    /// Long and short, for a boundary.
    Chain,
}

impl LineType {
    /// Dashes and gaps by turns, in millimetres on the page.
    pub fn pattern(self) -> &'static [f64] {
        match self {
            Self::Continuous => &[],
            Self::Dashed => &[1.2, 0.8],
            Self::Chain => &[8.0, 1.5, 1.0, 1.5],
        }
    }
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
    pub const NOTE: Self = Self { width: 0.13, ink: 0, fill: 0, line_type: LineType::Continuous };
    pub const CUT_STRUCTURE: Self = Self { width: 0.35, fill: 0x38, ..Self::NOTE };
    pub const CUT_MASS: Self = Self { width: 0.35, fill: 0xb4, ..Self::NOTE };
    pub const CUT_JOINERY: Self = Self { fill: 0xff, ..Self::NOTE };
    /// For sheets and paths.
    pub const CUT_LINE: Self = Self { width: 0.25, fill: 0x55, ..Self::NOTE };
    pub const BEYOND: Self = Self { ink: 0x30, fill: 0xff, ..Self::NOTE };
    pub const OVERHEAD: Self = Self { line_type: LineType::Dashed, ..Self::BEYOND };
    pub const HATCHING: Self = Self { width: 0.09, ..Self::NOTE };
    /// For courses of masonry, contours and the context.
    pub const FAINT: Self = Self { width: 0.09, ink: 0x88, ..Self::NOTE };
    /// Blanks out what is behind a text.
    pub const PAPER: Self = Self { ink: 0xff, fill: 0xff, ..Self::NOTE };
    pub const FIRM: Self = Self { width: 0.5, ..Self::NOTE };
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

    /// With each hatch as the lines that follow its solids, for a format that has no hatches of its own.
    pub fn with_hatch_lines<'a>(
        &self,
        stroke_sets: impl IntoIterator<Item = &'a StrokeSet>,
    ) -> Vec<Cow<'a, StrokeSet>> {
        let mut all = Vec::new();
        for stroke_set in stroke_sets {
            let lines = |hatch: Hatch| {
                let segments =
                    stroke_set.solids.iter().flat_map(|rings| hatch.within(rings, self.scale / 1000.0));
                Cow::Owned(StrokeSet::of_segments(Pen::HATCHING, segments))
            };
            all.extend([Cow::Borrowed(stroke_set)].into_iter().chain(stroke_set.hatch.map(lines)));
        }
        all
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

pub fn circle(centre: DVec2, radius: f64) -> impl Iterator<Item = DVec2> {
    (0..36).map(move |step| centre + DVec2::from_angle((10.0 * f64::from(step)).to_radians()) * radius)
}

impl StrokeSet {
    pub fn new(pen: Pen) -> Self {
        Self { pen, solids: Vec::new(), hatch: None, lines: Vec::new(), labels: Vec::new() }
    }

    pub fn of_segments(pen: Pen, segments: impl IntoIterator<Item = [DVec2; 2]>) -> Self {
        let lines = segments.into_iter().map(|ends| Line { points: ends.into(), is_closed: false });
        Self { lines: lines.collect(), ..Self::new(pen) }
    }

    /// Paper to lie under its labels.
    pub fn backing(&self) -> Self {
        Self {
            solids: self.labels.iter().map(|label| vec![label.footprint().into()]).collect(),
            ..Self::new(Pen::PAPER)
        }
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
        self.labels.push(Label::level(text, at, size, align));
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
            .chain(self.labels.iter().flat_map(Label::footprint))
    }
}

impl Label {
    pub fn level(text: &str, at: DVec2, size: f64, align: Align) -> Self {
        Self { text: text.replace(char::is_control, " "), at, along: DVec2::X, size, align }
    }

    /// About a point, along a direction but never upside down.
    pub fn centred(text: &str, middle: DVec2, along: DVec2, size: f64) -> Self {
        let along = readable_way(along);
        Self {
            along,
            ..Self::level(text, middle - along.perp() * size * font::CAPITALS / 2.0, size, Align::Middle)
        }
    }

    /// The rectangle that it needs to itself, with its tails and a margin.
    pub fn footprint(&self) -> [DVec2; 4] {
        self.footprint_grown(0.0)
    }

    /// By a share of its size.
    pub fn footprint_grown(&self, share: f64) -> [DVec2; 4] {
        let width = font::width(&self.text);
        let [min, max] = [DVec2::new(-0.12, -0.2) - share, DVec2::new(width + 0.12, 0.86) + share];
        planar::rectangle(min, max)
            .map(|corner| self.start(width * self.size) + self.along.rotate(corner * self.size))
    }

    /// Where its baseline starts, if it is so wide.
    pub fn start(&self, width: f64) -> DVec2 {
        self.at - self.along * width * f64::from(self.align as u8) / 2.0
    }
}
