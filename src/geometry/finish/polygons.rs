//! A mesh as whole flat polygons that know their neighbours, with no point in the middle of a straight edge.

use crate::geometry::mesh::HalfEdges;
use crate::geometry::triangle::{greatest_height, to_segment_squared};
use crate::geometry::{FLUSH, Mesh};
use glam::{DVec3, Vec3};

#[derive(Clone)]
pub struct Polygon {
    pub normal: DVec3,
    pub area: f64,
    pub slot: u32,
    /// The triangle of the mesh whose UVs it continues.
    pub sample: usize,
    /// In no order. They may form several rings.
    pub sides: Vec<usize>,
}

/// A half-edge, with its polygon on its left.
#[derive(Clone, Copy)]
pub struct Side {
    /// The position at which it starts.
    pub from: u32,
    /// For shading, at its start.
    pub normal: Vec3,
    pub polygon: usize,
    pub previous: usize,
    pub next: usize,
    /// None on a sheet's border, or where more than two polygons meet.
    pub twin: Option<usize>,
}

#[derive(Clone)]
pub struct Polygons {
    pub positions: Vec<DVec3>,
    pub polygons: Vec<Polygon>,
    pub sides: Vec<Side>,
}

impl Polygons {
    pub fn of(mesh: &Mesh) -> Self {
        let edges = HalfEdges::of(mesh);
        let (mut polygons, polygon_of_face) = coplanar_sets(mesh, &edges);
        let borders = Borders { mesh, edges, polygon_of_face };
        let count = 3 * mesh.triangles.len();
        // For each half-edge of a border, the one that follows it.
        let following: Vec<Option<usize>> =
            (0..count).map(|edge| borders.is_border(edge).then(|| borders.following(edge))).collect();
        let follow = |edge: usize| following[edge].unwrap_or(edge);
        let mut starts_side: Vec<bool> = following.iter().map(Option::is_some).collect();
        for edge in (0..count).filter(|&edge| following[edge].is_some()) {
            // Decided once for both ways, so that they agree.
            if let Some(back) = borders.edges.twin(follow(edge)).filter(|&back| edge < back)
                && borders.edges.twin(edge) == Some(follow(back))
                && borders.runs_straight(edge, follow(edge))
            {
                starts_side[follow(edge)] = false;
                starts_side[follow(back)] = false;
            }
        }

        let firsts: Vec<usize> = (0..count).filter(|&edge| starts_side[edge]).collect();
        let side_of = |edge: usize| firsts.partition_point(|&first| first < edge);
        let side = |&first: &usize| {
            let mut last = first;
            while !starts_side[follow(last)] {
                last = follow(last);
            }
            let vertex = mesh.vertices[borders.edges.vertex(first)];
            Side {
                from: vertex.position,
                normal: vertex.normal,
                polygon: borders.polygon(first),
                previous: 0,
                next: side_of(follow(last)),
                twin: borders.edges.twin(last).map(side_of),
            }
        };
        let mut sides: Vec<Side> = firsts.iter().map(side).collect();
        for index in 0..sides.len() {
            let Side { next, polygon, .. } = sides[index];
            sides[next].previous = index;
            polygons[polygon].sides.push(index);
        }
        Self { positions: mesh.positions.clone(), polygons, sides }
    }

    /// Where a side starts and ends.
    pub fn ends(&self, side: usize) -> [DVec3; 2] {
        [side, self.sides[side].next].map(|side| self.positions[self.sides[side].from as usize])
    }

    pub fn direction(&self, side: usize) -> DVec3 {
        let [from, to] = self.ends(side);
        (to - from).normalize_or_zero()
    }

    /// Of the polygon on a side's left.
    pub fn normal(&self, side: usize) -> DVec3 {
        self.polygons[self.sides[side].polygon].normal
    }

    /// The next side that starts at the same point, counter-clockwise.
    pub fn rotated(&self, side: usize) -> Option<usize> {
        self.sides[self.sides[side].previous].twin
    }

    /// Puts a point into a side that has a twin, and into that. Each keeps its start.
    pub fn split(&mut self, side: usize, twin: usize, share: f64) {
        let [from, to] = self.ends(side);
        self.positions.push(from.lerp(to, share));
        for (own, other, share) in [(side, twin, share), (twin, side, 1.0 - share)] {
            let added = self.sides.len();
            let Side { next, polygon, normal, .. } = self.sides[own];
            let normal = normal.lerp(self.sides[next].normal, share as f32).normalize_or(normal);
            let from = self.positions.len() as u32 - 1;
            self.sides.push(Side { from, normal, polygon, previous: own, next, twin: Some(other) });
            self.sides[own].next = added;
            self.sides[next].previous = added;
            self.sides[other].twin = Some(added);
            self.polygons[polygon].sides.push(added);
        }
    }
}

/// The half-edges between polygons.
struct Borders<'a> {
    mesh: &'a Mesh,
    edges: HalfEdges<'a>,
    polygon_of_face: Vec<usize>,
}

impl Borders<'_> {
    fn polygon(&self, edge: usize) -> usize {
        self.polygon_of_face[self.edges.face(edge)]
    }

    fn inner_twin(&self, edge: usize) -> Option<usize> {
        self.edges.twin(edge).filter(|&twin| self.polygon(twin) == self.polygon(edge))
    }

    fn is_border(&self, edge: usize) -> bool {
        self.inner_twin(edge).is_none()
    }

    fn following(&self, edge: usize) -> usize {
        let mut next = HalfEdges::next(edge);
        while let Some(twin) = self.inner_twin(next) {
            next = HalfEdges::next(twin);
        }
        next
    }

    fn runs_straight(&self, edge: usize, next: usize) -> bool {
        let [from, middle] = self.edges.ends(edge).map(|end| self.mesh.positions[end as usize]);
        let to = self.mesh.positions[self.edges.ends(next)[1] as usize];
        // The second test keeps a fine curve, each point of which is all but in line.
        to_segment_squared(middle, [from, to]) < (FLUSH + 2.0 * self.mesh.tolerance).powi(2)
            && (middle - from).normalize_or_zero().dot((to - middle).normalize_or_zero()) > 1.0 - 1e-8
    }
}

/// The polygons without their sides, and the one that each face is in. Each grows from its largest face, and is held
/// to that one's plane, so that a gentle curve cannot creep in.
fn coplanar_sets(mesh: &Mesh, edges: &HalfEdges) -> (Vec<Polygon>, Vec<usize>) {
    const NONE: usize = usize::MAX;
    let planes: Vec<(DVec3, DVec3)> = (0..mesh.faces.len()).map(|face| mesh.face_centre(face)).collect();
    let mut seeds: Vec<usize> = (0..mesh.faces.len()).collect();
    seeds.sort_by(|&a, &b| planes[b].1.length_squared().total_cmp(&planes[a].1.length_squared()));
    let mut polygon_of_face = vec![NONE; seeds.len()];
    let mut polygons = Vec::new();
    let mut pending = Vec::new();
    for seed in seeds {
        if polygon_of_face[seed] != NONE {
            continue;
        }
        let size = |triangle: &usize| mesh.cross(*triangle).length_squared();
        let sample = mesh.face_triangles(seed).max_by(|a, b| size(a).total_cmp(&size(b))).unwrap_or_default();
        let (centre, normal) = (planes[seed].0, planes[seed].1.normalize_or(DVec3::Y));
        let slot = mesh.faces[seed].slot;
        let belongs = |face: usize| {
            let corners = mesh.triangles[mesh.face_triangles(face)].as_flattened().iter();
            let corners = corners.map(|&vertex| mesh.vertices[vertex as usize]);
            let mut corners = corners.map(|vertex| (mesh.positions[vertex.position as usize], vertex.uv));
            mesh.faces[face].slot == slot
                && planes[face].1.dot(normal) > -FLUSH * FLUSH
                && greatest_height(corners.clone().map(|(point, _)| point), centre, normal)
                    < FLUSH + 2.0 * mesh.tolerance
                && (!mesh.is_mapped
                    || corners.all(|(point, uv)| mesh.uv_at(sample, point).abs_diff_eq(uv, 1e-4)))
        };
        let mut area = 0.0;
        polygon_of_face[seed] = polygons.len();
        pending.push(seed);
        while let Some(face) = pending.pop() {
            area += planes[face].1.length();
            for (other, _) in edges.neighbours(face) {
                if polygon_of_face[other] == NONE && belongs(other) {
                    polygon_of_face[other] = polygons.len();
                    pending.push(other);
                }
            }
        }
        polygons.push(Polygon { normal, area, slot, sample, sides: Vec::new() });
    }
    (polygons, polygon_of_face)
}
