//! Keeping text off walls, off lines and off other text.

use super::layer::{Label, StrokeSet};
use crate::geometry::bvh::GrowingBvh;
use crate::geometry::{Bounds, Region, planar};
use glam::DVec2;
use smallvec::SmallVec;

/// A segment, a triangle or a rectangle.
type Convex = SmallVec<[DVec2; 4]>;

pub struct Obstacles(GrowingBvh<Convex>);

impl Obstacles {
    fn new(figures: impl Iterator<Item = Convex>) -> Self {
        Self(GrowingBvh::new(
            figures.map(|figure| (Bounds::of_flat(figure.iter().copied()), figure)).collect(),
        ))
    }

    pub fn of_segments(segments: impl Iterator<Item = [DVec2; 2]>) -> Self {
        Self::new(segments.map(|ends| Convex::from_slice(&ends)))
    }

    pub fn of_regions(regions: &[Region]) -> Self {
        let triangles = |region: &Region| {
            let sheet = region.sheet();
            (0..sheet.triangles.len())
                .map(move |index| sheet.points(index).map(|point| point.truncate()).into_iter().collect())
        };
        Self::new(regions.iter().flat_map(triangles))
    }

    fn push(&mut self, figure: &[DVec2]) {
        self.0.push(Bounds::of_flat(figure.iter().copied()), figure.into());
    }

    pub fn meet(&self, figure: &[DVec2]) -> bool {
        let mut is_met = false;
        self.0.touching(&Bounds::of_flat(figure.iter().copied()), |other| {
            is_met = is_met || overlap(figure, other)
        });
        is_met
    }
}

/// Of two convex figures, by the theorem of the separating axis.
pub fn overlap(a: &[DVec2], b: &[DVec2]) -> bool {
    let separates = |[from, to]: [DVec2; 2]| {
        let span = |figure: &[DVec2]| {
            let places = figure.iter().map(|point| (to - from).perp_dot(point - from));
            places.fold([f64::INFINITY, f64::NEG_INFINITY], |[min, max], place| {
                [min.min(place), max.max(place)]
            })
        };
        let [ours, theirs] = [span(a), span(b)];
        ours[1] < theirs[0] || theirs[1] < ours[0]
    };
    !planar::around(a).chain(planar::around(b)).any(separates)
}

#[derive(Clone, Copy, PartialEq)]
pub enum Avoid {
    Everything,
    /// It may lie over lines.
    WallsAndText,
}

/// What a picture has before any note.
pub struct Drawn {
    pub solids: Obstacles,
    pub lines: Obstacles,
}

/// What is on a sheet so far.
pub struct Clearance<'a> {
    /// Of the picture.
    extent: Bounds,
    /// It is only sorted if some text comes near.
    picture: &'a (dyn Fn() -> &'a Drawn + 'a),
    texts: Obstacles,
    lines: Obstacles,
}

impl<'a> Clearance<'a> {
    pub fn new(extent: [DVec2; 2], picture: &'a (dyn Fn() -> &'a Drawn + 'a)) -> Self {
        let none = || Obstacles::new(std::iter::empty());
        Self { extent: Bounds::of_flat(extent), picture, texts: none(), lines: none() }
    }

    pub fn is_clear(&self, figure: &[DVec2], avoid: Avoid) -> bool {
        let drawn = self.extent.touches(&Bounds::of_flat(figure.iter().copied())).then(self.picture);
        let meets_solids = || drawn.is_some_and(|drawn| drawn.solids.meet(figure));
        let meets_lines = || self.lines.meet(figure) || drawn.is_some_and(|drawn| drawn.lines.meet(figure));
        !(self.texts.meet(figure) || meets_solids() || (avoid == Avoid::Everything && meets_lines()))
    }

    pub fn add_lines(&mut self, stroke_set: &StrokeSet) {
        stroke_set.segments().for_each(|ends| self.lines.push(&ends));
    }

    /// No text may lie on these lines.
    pub fn reserve(&mut self, stroke_set: &StrokeSet) {
        stroke_set.segments().for_each(|ends| self.texts.push(&ends));
    }

    pub fn add_text(&mut self, label: &Label) {
        self.texts.push(&label.footprint());
    }

    /// Takes the first of some places that is clear of everything, or else the first that lies only over lines.
    pub fn place(&mut self, places: impl Iterator<Item = Label> + Clone) -> Option<Label> {
        self.place_avoiding(places.clone(), Avoid::Everything)
            .or_else(|| self.place_avoiding(places, Avoid::WallsAndText))
    }

    pub fn place_avoiding(&mut self, mut places: impl Iterator<Item = Label>, avoid: Avoid) -> Option<Label> {
        // The paper under a text must not nibble at a line beside it.
        let margin = if avoid == Avoid::Everything { 0.08 } else { 0.0 };
        let label = places.find(|label| self.is_clear(&label.footprint_grown(margin), avoid))?;
        self.add_text(&label);
        Some(label)
    }
}
