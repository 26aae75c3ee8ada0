//! The constrained Delaunay triangulation of a figure, to which points can be added.

use super::edge::Edge;
use glam::DVec2;
use spade::handles::FixedVertexHandle;
use spade::{ConstrainedDelaunayTriangulation, Point2, Triangulation};

pub struct Delaunay<'a> {
    whole: ConstrainedDelaunayTriangulation<Point2<f64>>,
    outline: &'a [Edge],
}

fn vertex(point: DVec2) -> Point2<f64> {
    spade::mitigate_underflow(Point2::new(point.x, point.y))
}

fn handle(name: u32) -> FixedVertexHandle {
    FixedVertexHandle::from_index(name as usize)
}

impl<'a> Delaunay<'a> {
    /// `None` if rounding has left the edges crossing or points coinciding.
    pub fn new(points: &[DVec2], outline: &'a [Edge]) -> Option<Self> {
        let vertices = points.iter().map(|&point| vertex(point)).collect();
        let constraints = outline.iter().map(|edge| edge.map(|end| end as usize)).collect();
        let mut is_sound = true;
        let whole =
            ConstrainedDelaunayTriangulation::try_bulk_load_cdt(vertices, constraints, |_| is_sound = false)
                .ok()?;
        (is_sound && whole.num_vertices() == points.len()).then_some(Self { whole, outline })
    }

    /// Gives whether the point is new. If so, it has the next number. `near` names a point close by.
    pub fn insert(&mut self, point: DVec2, near: u32) -> bool {
        let count = self.whole.num_vertices();
        self.whole.insert_with_hint(vertex(point), handle(near)).is_ok_and(|added| added.index() == count)
    }

    pub fn has(&self, [a, b, c]: [u32; 3]) -> bool {
        let edge = self.whole.get_edge_from_neighbors(handle(a), handle(b));
        edge.and_then(|edge| edge.opposite_vertex()).is_some_and(|apex| apex.index() == c as usize)
    }

    /// The triangles that can be reached from the left of an edge without crossing one. `None` unless they fill the figure.
    pub fn inside(&self) -> Option<Vec<[u32; 3]>> {
        let starts = self
            .outline
            .iter()
            .map(|&[from, to]| self.whole.get_edge_from_neighbors(handle(from), handle(to)));
        let mut pending = starts.collect::<Option<Vec<_>>>()?;
        let mut is_seen = vec![false; self.whole.num_all_faces()];
        let mut triangles = Vec::new();
        let mut bounding = 0;
        while let Some(edge) = pending.pop() {
            let face = edge.face().as_inner()?;
            if !std::mem::replace(&mut is_seen[face.index()], true) {
                triangles.push(face.vertices().map(|vertex| vertex.index() as u32));
                for edge in face.adjacent_edges() {
                    if edge.is_constraint_edge() {
                        bounding += 1;
                    } else {
                        pending.push(edge.rev());
                    }
                }
            }
        }
        (bounding == self.outline.len()).then_some(triangles)
    }
}
