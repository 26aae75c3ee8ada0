//! Small operations on plans and their sides.

use crate::geometry::boolean::{Operation, combine_regions};
use crate::geometry::outline::contact::{seen_along, stretch_of};
use crate::geometry::planar::{self, Edge, overlay::Overlay};
use crate::geometry::triangle::to_side_squared;
use crate::geometry::{Plane, Region, Result, SURVEY};
use glam::DVec2;

/// From one point to another. A side of a plan has the plan on its left.
pub type Side = [DVec2; 2];

/// A rectangle along the axes. It may have no width, and so stand for a stretch of wall.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rect {
    pub min: DVec2,
    pub max: DVec2,
}

impl Rect {
    pub const NOTHING: Self = Self { min: DVec2::INFINITY, max: DVec2::NEG_INFINITY };

    pub fn new([left, right]: [f64; 2], [near, far]: [f64; 2]) -> Self {
        Self { min: DVec2::new(left, near), max: DVec2::new(right, far) }
    }

    pub fn around(points: impl IntoIterator<Item = DVec2>) -> Self {
        let [min, max] = planar::extent(points);
        Self { min, max }
    }

    /// It is negative along an axis on which the rectangle is inside out.
    pub fn size(self) -> DVec2 {
        self.max - self.min
    }

    pub fn centre(self) -> DVec2 {
        self.min.midpoint(self.max)
    }

    /// It is inside out if they are apart.
    pub fn within(self, other: Self) -> Self {
        Self { min: self.min.max(other.min), max: self.max.min(other.max) }
    }

    pub fn with(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    pub fn grown(self, by: f64) -> Self {
        Self { min: self.min - by, max: self.max + by }
    }

    pub fn corners(self) -> [DVec2; 4] {
        planar::rectangle(self.min, self.max)
    }
}

pub fn length([from, to]: Side) -> f64 {
    from.distance(to)
}

pub fn total_length(sides: &[Side]) -> f64 {
    sides.iter().map(|&side| length(side)).sum()
}

pub fn direction([from, to]: Side) -> DVec2 {
    (to - from).normalize_or(DVec2::X)
}

pub fn middle([from, to]: Side) -> DVec2 {
    from.midpoint(to)
}

pub fn distance_to(point: DVec2, sides: impl IntoIterator<Item = Side>) -> f64 {
    sides.into_iter().map(|side| to_side_squared(point, side)).fold(f64::INFINITY, f64::min).sqrt()
}

pub fn longest(sides: &[Side]) -> Option<Side> {
    sides.iter().copied().reduce(|best, side| if length(side) > length(best) + 1e-4 { side } else { best })
}

/// The stretches of a plan's outline that lie on any of some lines, whichever way those run.
pub fn stretches_on(plan: &Region, lines: &[Side]) -> Vec<Side> {
    let mut stretches = Vec::new();
    for side in plan.sides() {
        let (seen, whole) = (seen_along(side), length(side));
        let shared = |line: &Side| {
            let [first, second] = line.map(&seen);
            let span = [first.x.min(second.x).max(0.0), first.x.max(second.x).min(whole)];
            let gap = |at: f64| first.y + (second.y - first.y) * (at - first.x) / (second.x - first.x);
            (span[1] - span[0] > 1e-4 && span.iter().all(|&at| gap(at).abs() < 2.0 * SURVEY)).then_some(span)
        };
        let spans = planar::joined_spans(lines.iter().filter_map(shared), SURVEY);
        stretches.extend(spans.into_iter().map(|span| stretch_of(side, span)));
    }
    stretches
}

pub fn sides_of(plan: &Region) -> Vec<Side> {
    plan.sides().collect()
}

/// How far a ray goes before it meets one of some sides. Those that it starts on do not count.
pub fn reach(from: DVec2, way: DVec2, sides: impl IntoIterator<Item = Side>) -> Option<f64> {
    let crossing = |[start, end]: Side| {
        let across = way.perp_dot(end - start);
        let share = (start - from).perp_dot(way) / across;
        let ahead = (start - from).perp_dot(end - start) / across;
        (across.abs() > 1e-9 && (-1e-9..=1.0 + 1e-9).contains(&share) && ahead > 1e-4).then_some(ahead)
    };
    sides.into_iter().filter_map(crossing).reduce(f64::min)
}

/// Each corner of a plan, as the side that ends there and the side that starts there.
pub fn corners(plan: &Region) -> impl Iterator<Item = [Side; 2]> + '_ {
    plan.rings.iter().flat_map(|ring| {
        let point = |index: usize| ring[index % ring.len()];
        (0..ring.len()).map(move |at| [[point(at), point(at + 1)], [point(at + 1), point(at + 2)]])
    })
}

/// In degrees, to the left. It is negative at a re-entrant corner.
pub fn turn([before, after]: [Side; 2]) -> f64 {
    direction(before).angle_to(direction(after)).to_degrees()
}

/// Of points that run either way round.
pub fn polygon(mut ring: Vec<DVec2>) -> Region {
    if planar::ring_area(&ring) < 0.0 {
        ring.reverse();
    }
    Region { plane: Plane::Plan, rings: vec![ring] }
}

pub fn union(plans: &[Region]) -> Result<Option<Region>> {
    combine_regions(plans, Operation::Union)
}

pub fn common(one: &Region, other: &Region) -> Result<Option<Region>> {
    combine_regions(&[one.clone(), other.clone()], Operation::Intersect)
}

pub fn without(plan: &Region, cutters: &[Region]) -> Result<Option<Region>> {
    combine_regions(&[std::slice::from_ref(plan), cutters].concat(), Operation::Subtract)
}

/// For each of some owners, the part of a plan that lies in its rectangles. Where those overlap, the first owner has it.
pub fn carved(plan: &Region, owners: usize, rects: &[(usize, Rect)]) -> Result<Vec<Option<Region>>> {
    let bounds = Rect::around(plan.points()).grown(1.0);
    let mut overlay = Overlay::default();
    plan.rings.iter().for_each(|ring| overlay.add_ring(0, ring));
    for &(owner, rect) in rects {
        let rect = rect.within(bounds);
        if rect.size().min_element() > 0.0 {
            overlay.add_ring(owner as u32 + 1, &rect.corners());
        }
    }
    overlay.node()?;
    let mut outlines: Vec<Vec<Edge>> = vec![Vec::new(); owners];
    let borders = overlay.borders(|cover| if cover.winding(0) > 0 { cover.layers().nth(1) } else { None });
    for border in borders {
        for (layer, edge) in [(border.left, border.edge), (border.right, planar::reversed(border.edge))] {
            layer.into_iter().for_each(|layer| outlines[layer as usize - 1].push(edge));
        }
    }
    Ok(outlines.iter().map(|edges| Region::within(Plane::Plan, edges, |name| overlay.point(name))).collect())
}

/// The short and the long side of the smallest rectangle that holds a plan.
pub fn tightest_size(plan: &Region) -> [f64; 2] {
    let hull = planar::convex_hull(&Vec::from_iter(plan.points()));
    let size = |side: Side| Rect::around(hull.iter().copied().map(seen_along(side))).size();
    let sizes = planar::around(&hull).map(size);
    let size = sizes.min_by(|a, b| a.element_product().total_cmp(&b.element_product())).unwrap_or_default();
    [size.min_element(), size.max_element()]
}
