//! An outline as a few rectangles, so that the part of it within any rectangle is measured in a few steps.
//! A side that is askew becomes a flight of steps.

use crate::geometry::{Region, Result};
use crate::planning::pose::Pose;
use crate::planning::shapes::{self, Rect, Side};
use glam::{DVec2, dvec2};

/// In metres: the most by which a side strays within one step, and the least width of a step.
const STRAY: f64 = 0.5;
const NARROWEST_STEP: f64 = 0.2;
const MOST_STEPS: f64 = 8.0;
/// A stretch of wall is moved so far inward, so that it lies in one room only.
const INWARD: f64 = 0.02;
/// Smaller details of an outline are not surveyed.
const DETAIL: f64 = 0.08;

/// Something that the hall must reach.
#[derive(Clone)]
pub struct Entry {
    /// Any one of them will do.
    pub sides: Vec<Side>,
    /// In metres, of the hall along it.
    pub width: f64,
}

/// An outline to lay out, and what lies round it.
#[derive(Clone)]
pub struct Outline {
    pub plan: Region,
    pub facade: Vec<Side>,
    pub entries: Vec<Entry>,
    /// The least area of its hall.
    pub least_hall: f64,
}

pub struct Survey {
    pub pose: Pose,
    /// From left to right.
    cells: Vec<Rect>,
    pub bounds: Rect,
    pub facade: Vec<Rect>,
    /// For each entry, its stretches of wall and its width.
    pub entries: Vec<(Vec<Rect>, f64)>,
    /// Where the re-entrant corners are, along x and along y.
    pub corners: [Vec<f64>; 2],
    pub area: f64,
    pub least_hall: f64,
}

/// The part of an outline that lies within some rectangles.
#[derive(Clone, Copy)]
pub struct Piece {
    pub area: f64,
    pub bounds: Rect,
    /// The length of its facade that runs along x, and along y.
    pub facade: DVec2,
}

impl Piece {
    pub const NOTHING: Self = Self { area: 0.0, bounds: Rect::NOTHING, facade: DVec2::ZERO };

    pub fn with(self, other: Self) -> Self {
        let bounds = self.bounds.with(other.bounds);
        Self { area: self.area + other.area, bounds, facade: self.facade + other.facade }
    }
}

/// A side in pieces, each of which keeps near to one axis.
fn steps([from, to]: Side) -> impl Iterator<Item = Side> {
    let count = ((to - from).abs().min_element() / STRAY).ceil().clamp(1.0, MOST_STEPS);
    (0..count as usize).map(move |step| [step, step + 1].map(|end| from.lerp(to, end as f64 / count)))
}

fn runs_along_x([from, to]: Side) -> bool {
    (to.x - from.x).abs() >= (to.y - from.y).abs()
}

fn walls(sides: &[Side]) -> Vec<Rect> {
    let wall = |side: Side| {
        let middle = shapes::middle(side) + shapes::direction(side).perp() * INWARD;
        Rect::around(
            side.map(|end| if runs_along_x(side) { end.with_y(middle.y) } else { end.with_x(middle.x) }),
        )
    };
    sides.iter().copied().flat_map(steps).map(wall).collect()
}

fn cells(plan: &Region) -> Vec<Rect> {
    let bounds = Rect::around(plan.points());
    let mut stops = Vec::new();
    for step in plan.sides().flat_map(steps) {
        if runs_along_x(step) {
            stops.extend(step.map(|end| end.x));
        } else {
            stops.push(shapes::middle(step).x);
        }
    }
    stops.sort_by(f64::total_cmp);
    stops.dedup_by(|later, earlier| *later - *earlier < NARROWEST_STEP);
    let mut cells: Vec<Rect> = Vec::new();
    for &[left, right] in stops.array_windows() {
        let line = [bounds.min.y - 1.0, bounds.max.y + 1.0].map(|y| dvec2(left.midpoint(right), y));
        for span in plan.spans_along(line) {
            let cell = Rect::new([left, right], span.map(|share| line[0].lerp(line[1], share).y));
            let is_alike = |last: &&mut Rect| {
                (last.min.y - cell.min.y).abs() < DETAIL && (last.max.y - cell.max.y).abs() < DETAIL
            };
            match cells.last_mut().filter(is_alike) {
                Some(last) => last.max.x = right,
                None => cells.push(cell),
            }
        }
    }
    cells
}

impl Survey {
    pub fn new(outline: &Outline, pose: Pose) -> Result<Self> {
        let exact = pose.seen_region(&outline.plan)?;
        let is_intricate = exact.points().count() > 8;
        let plan = is_intricate.then(|| exact.coarsened(DETAIL)).flatten().unwrap_or(exact);
        let cells = cells(&plan);
        let inner: Vec<DVec2> = shapes::corners(&plan)
            .filter(|&sides| shapes::turn(sides) < -30.0)
            .map(|[_, next]| next[0])
            .collect();
        let entry = |entry: &Entry| (walls(&joined(pose.seen_sides(&entry.sides))), entry.width);
        Ok(Self {
            pose,
            bounds: cells.iter().copied().fold(Rect::NOTHING, Rect::with),
            cells,
            area: outline.plan.area(),
            least_hall: outline.least_hall,
            facade: walls(&joined(pose.seen_sides(&outline.facade))),
            entries: outline.entries.iter().map(entry).collect(),
            corners: [0, 1].map(|axis| inner.iter().map(|corner| corner[axis]).collect()),
        })
    }

    /// Whether another is the same but for its place, as a rectangle is when it is turned about.
    pub fn is_like(&self, other: &Self) -> bool {
        let shift = other.bounds.min - self.bounds.min;
        let are_alike = |own: &[Rect], theirs: &[Rect]| {
            let is_at = |one: &Rect, other: &Rect| {
                (one.min + shift).abs_diff_eq(other.min, 1e-4)
                    && (one.max + shift).abs_diff_eq(other.max, 1e-4)
            };
            own.len() == theirs.len() && own.iter().all(|one| theirs.iter().any(|other| is_at(one, other)))
        };
        let mut entries = self.entries.iter().zip(&other.entries);
        are_alike(&self.cells, &other.cells)
            && are_alike(&self.facade, &other.facade)
            && entries.all(|(own, theirs)| are_alike(&own.0, &theirs.0))
    }

    #[inline]
    pub fn piece(&self, rect: Rect) -> Piece {
        let mut piece = Piece::NOTHING;
        for cell in &self.cells {
            let part = cell.within(rect);
            if part.size().min_element() > 0.0 {
                piece.area += part.size().element_product();
                piece.bounds = piece.bounds.with(part);
            }
        }
        for wall in &self.facade {
            let size = wall.within(rect).size();
            if size.min_element() >= 0.0 {
                piece.facade += size;
            }
        }
        piece
    }

    /// The x up to which a band has an area, counted from `start`.
    pub fn right_of(&self, band: [f64; 2], start: f64, mut area: f64) -> f64 {
        let rect = Rect::new([start, f64::INFINITY], band);
        for part in
            self.cells.iter().map(|cell| cell.within(rect)).filter(|part| part.size().min_element() > 0.0)
        {
            if part.size().element_product() >= area {
                return part.min.x + area / part.size().y;
            }
            area -= part.size().element_product();
        }
        self.bounds.max.x
    }
}

/// Sides with those made one that follow each other in nearly one line, as a survey's or a curve's do.
fn joined(sides: Vec<Side>) -> Vec<Side> {
    let mut all: Vec<Side> = Vec::with_capacity(sides.len());
    for side in sides {
        let through =
            |last: &Side| match (last[1].distance(side[0]) < DETAIL, side[1].distance(last[0]) < DETAIL) {
                (true, _) => Some(([last[0], side[1]], side[0])),
                (_, true) => Some(([side[0], last[1]], side[1])),
                _ => None,
            };
        let longer = all.last().and_then(through);
        match longer
            .filter(|&(whole, joint)| shapes::distance_to(joint, [whole]) < DETAIL)
            .zip(all.last_mut())
        {
            Some(((whole, _), last)) => *last = whole,
            None => all.push(side),
        }
    }
    all
}
