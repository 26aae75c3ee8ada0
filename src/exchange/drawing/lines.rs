//! Where a plane meets what has no inside: sheets, regions and paths. And segments joined into lines.

use super::layer::Line;
use crate::geometry::outline::corners_of;
use crate::geometry::planar::{self, Edge};
use crate::geometry::{Closure, FLUSH, Mesh, Path};
use crate::shape::{CuttingPlane, Geometry, Item};
use glam::{DVec2, DVec3};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use std::collections::BTreeMap;

#[derive(Default)]
pub struct Traced {
    /// In the plane's frame.
    pub lines: Vec<Line>,
    /// It is a path that passes through the plane, which leaves nothing to draw there.
    pub is_pierced: bool,
}

/// A point in the plane, named by the edge that crosses there, or by a corner twice over.
/// Neighbouring triangles find the same name, so their segments join with no tolerance.
type Crossing = Edge;

/// An item's points, in the plane's frame.
struct Points<'a> {
    points: Vec<DVec3>,
    cut: &'a CuttingPlane,
}

/// Solids give nothing here: they are filled instead.
pub fn trace(item: &Item, cut: &CuttingPlane) -> Traced {
    let placed = |points: &[DVec3]| {
        let matrix = item.matrix_in(&cut.frame);
        Points { points: points.iter().map(|&point| matrix.transform_point3(point)).collect(), cut }
    };
    match (&item.geometry, item.geometry.surface()) {
        (Geometry::Path(path), _) => placed(&path.points).along(path),
        (_, Some(sheet)) if sheet.closure == Closure::Sheet => {
            Traced { lines: placed(&sheet.positions).across(sheet), is_pierced: false }
        }
        _ => Traced::default(),
    }
}

impl Points<'_> {
    fn height(&self, index: u32) -> f64 {
        let height = self.points[index as usize].dot(self.cut.plane.facing());
        if height.abs() < FLUSH { 0.0 } else { height }
    }

    fn lie_in_plane(&self, indices: &[u32]) -> bool {
        indices.iter().all(|&index| self.height(index) == 0.0)
    }

    /// Where an edge meets the plane, not counting its end.
    fn crossing(&self, [from, to]: Edge) -> Option<Crossing> {
        if self.height(from) == 0.0 {
            return Some([from; 2]);
        }
        (self.height(from) * self.height(to) < 0.0).then(|| planar::undirected([from, to]))
    }

    fn place(&self, [from, to]: Crossing) -> DVec2 {
        let share = if from == to { 0.0 } else { self.height(from) / (self.height(from) - self.height(to)) };
        self.cut.plane.project(self.points[from as usize].lerp(self.points[to as usize], share))
    }

    /// The stretches of a path that lie in the plane.
    fn along(&self, path: &Path) -> Traced {
        let count = path.points.len();
        let edges = || planar::ring_edges(0, count).take(count - usize::from(!path.closed));
        let in_plane = edges().filter(|edge| self.lie_in_plane(edge));
        let lines = self.joined(in_plane.map(|edge| edge.map(|end| [end; 2])).collect());
        let is_met = edges().any(|[from, to]| self.height(from) * self.height(to) <= 0.0);
        Traced { is_pierced: is_met && lines.is_empty(), lines }
    }

    /// Where a sheet crosses the plane, and the rim of whatever lies in it.
    fn across(&self, sheet: &Mesh) -> Vec<Line> {
        let mut segments = Vec::new();
        let mut rim = Vec::new();
        for corners in (0..sheet.triangles.len()).map(|triangle| sheet.corners(triangle)) {
            if self.lie_in_plane(&corners) {
                rim.extend(planar::around(&corners));
                continue;
            }
            let mut crossings = planar::around(&corners).filter_map(|edge| self.crossing(edge));
            if let (Some(from), Some(to)) = (crossings.next(), crossings.next()) {
                segments.push([from, to]);
            }
        }
        planar::cancel(&mut rim);
        segments.extend(rim.into_iter().map(|edge| edge.map(|end| [end; 2])));
        self.joined(segments)
    }

    fn joined(&self, segments: Vec<[Crossing; 2]>) -> Vec<Line> {
        joined(segments, |crossing| self.place(crossing))
    }
}

/// Segments on the page, joined where their ends meet, and without corners that do not turn.
pub fn polylines(segments: &[[DVec2; 2]]) -> Vec<Line> {
    let mut places = FxHashMap::default();
    let mut name = |point: DVec2| {
        let name = point.to_array().map(|along| crate::shape::bucket(along, 10.0 * FLUSH));
        places.entry(name).or_insert(point);
        name
    };
    let named: Vec<_> =
        segments.iter().map(|ends| ends.map(&mut name)).filter(|[from, to]| from != to).collect();
    let mut lines = joined(named, |name| places[&name]);
    for Line { points, is_closed } in &mut lines {
        let ends = [points[0], points[points.len() - 1]];
        *points = corners_of(points, |point| !*is_closed && ends.contains(&point));
    }
    lines
}

/// Each segment is drawn once, in lines that are as long as they can be.
fn joined<Name: Copy + Ord>(segments: Vec<[Name; 2]>, place: impl Fn(Name) -> DVec2) -> Vec<Line> {
    let mut neighbours = BTreeMap::<Name, SmallVec<[Name; 2]>>::new();
    for [from, to] in segments.into_iter().flat_map(|[from, to]| [[from, to], [to, from]]) {
        let known = neighbours.entry(from).or_default();
        if !known.contains(&to) {
            known.push(to);
        }
    }
    // Open lines are followed from a loose end first; whatever is left is rings.
    let mut starts: Vec<Name> = neighbours.keys().copied().collect();
    starts.sort_by_key(|start| neighbours[start].len().is_multiple_of(2));
    let mut lines = Vec::new();
    for start in starts {
        while !neighbours[&start].is_empty() {
            let mut points = vec![place(start)];
            let mut last = start;
            while let Some(next) = neighbours.entry(last).or_default().pop() {
                neighbours.entry(next).or_default().retain(|other| *other != last);
                points.push(place(next));
                last = next;
            }
            let is_closed = last == start;
            points.truncate(points.len() - usize::from(is_closed));
            lines.push(Line { points, is_closed });
        }
    }
    lines
}
