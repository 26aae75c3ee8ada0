//! Dividing a mesh finely, into triangles that are about as wide as they are long.
//!
//! A face's own triangles are often slivers, which would stay slivers however often they were halved. So each face is
//! triangulated afresh, between even steps along its outline and a lattice within it.

use super::builder::MeshBuilder;
use super::data::{Mesh, Vertex};
use crate::base::cancel::Cancel;
use crate::base::limits;
use crate::geometry::planar::{self, Edge, undirected};
use crate::geometry::{FLUSH, Result};
use glam::{DMat2, DVec2, DVec3};
use rustc_hash::FxHashMap;

impl Mesh {
    /// With no edge longer than `longest`. Each triangle is a face of its own.
    pub fn refined(&self, longest: f64, cancel: &Cancel) -> Result<Self> {
        let outlines: Vec<Vec<Edge>> = (0..self.faces.len()).map(|face| self.outline(face)).collect();
        let length = |&[from, to]: &Edge| self.positions[from as usize].distance(self.positions[to as usize]);
        let perimeter: f64 = outlines.iter().flatten().map(length).sum();
        limits::TRIANGLES.check((3.0 * self.area() / (longest * longest) + perimeter / longest) as usize)?;
        let builder = MeshBuilder { positions: self.positions.clone(), ..Default::default() };
        let mut refiner = Refiner { mesh: self, longest, builder, first_steps: FxHashMap::default() };
        for (face, outline) in outlines.iter().enumerate() {
            cancel.check()?;
            refiner.add_face(face, outline);
            limits::TRIANGLES.check(refiner.builder.triangles.len())?;
        }
        refiner.builder.drop_unused_positions();
        Ok(refiner.builder.finish_like(self))
    }
}

struct Refiner<'a> {
    mesh: &'a Mesh,
    longest: f64,
    builder: MeshBuilder,
    /// The first of the positions that divide an undirected edge, which the faces on both its sides share.
    first_steps: FxHashMap<Edge, u32>,
}

impl Refiner<'_> {
    fn point(&self, position: u32) -> DVec3 {
        self.builder.positions[position as usize]
    }

    fn is_too_long(&self, [from, to]: Edge) -> bool {
        self.point(from).distance(self.point(to)) > self.longest + FLUSH
    }

    fn add_face(&mut self, face: usize, outline: &[Edge]) {
        let mesh = self.mesh;
        let own = || mesh.face_triangles(face).map(|triangle| mesh.corners(triangle));
        let plane = FacePlane::of(mesh, face, outline);
        let is_fine = own().all(|corners| !planar::around(&corners).any(|edge| self.is_too_long(edge)));
        let triangles = if is_fine { own().collect() } else { self.fill(&plane, outline) };

        let vertices = mesh.triangles[mesh.face_triangles(face)].iter().flatten();
        let known: FxHashMap<u32, Vertex> = vertices
            .map(|&vertex| mesh.vertices[vertex as usize])
            .map(|vertex| (vertex.position, vertex))
            .collect();
        let mut added = FxHashMap::default();
        for corners in triangles {
            let vertices = corners.map(|position| {
                *added.entry(position).or_insert_with(|| {
                    let uv = known.get(&position).map(|vertex| vertex.uv.as_dvec2());
                    let uv = uv.unwrap_or_else(|| plane.uv(self.point(position)));
                    self.builder.vertex(position, plane.normal, uv)
                })
            });
            self.builder.triangles.push(vertices);
            self.builder.end_face(mesh.faces[face].slot);
        }
    }

    /// New triangles for a face, between positions.
    fn fill(&mut self, plane: &FacePlane, outline: &[Edge]) -> Vec<[u32; 3]> {
        let steps: Vec<Edge> = outline.iter().flat_map(|&edge| self.steps_along(edge)).collect();
        let names = planar::noding::points_of(steps.iter().copied());
        let local = |name: u32| names.partition_point(|&other| other < name) as u32;
        let mut points: Vec<DVec2> = names.iter().map(|&name| plane.flat(self.point(name))).collect();
        let edges: Vec<Edge> = steps.iter().map(|edge| edge.map(local)).collect();
        let triangles = planar::mesh_evenly(&mut points, &edges, self.longest + FLUSH);

        let first_new = self.builder.positions.len();
        self.builder.positions.extend(points[names.len()..].iter().map(|&point| plane.lift(point)));
        let name = |point: u32| {
            names.get(point as usize).copied().unwrap_or_else(|| point + (first_new - names.len()) as u32)
        };
        triangles.into_iter().map(|corners| corners.map(name)).collect()
    }

    /// An edge in equal parts.
    fn steps_along(&mut self, edge: Edge) -> Vec<Edge> {
        let ends @ [low, high] = undirected(edge);
        let [from, to] = ends.map(|end| self.point(end));
        let count = ((from.distance(to) - FLUSH) / self.longest).ceil().max(1.0) as u32;
        let positions = &mut self.builder.positions;
        let first = *self.first_steps.entry(ends).or_insert_with(|| {
            positions.extend((1..count).map(|step| from + (to - from) * f64::from(step) / f64::from(count)));
            positions.len() as u32 + 1 - count
        });
        let mut stops: Vec<u32> = [low].into_iter().chain(first..first + count - 1).chain([high]).collect();
        if edge != ends {
            stops.reverse();
        }
        stops.windows(2).map(|pair| [pair[0], pair[1]]).collect()
    }
}

/// Coordinates in a face's plane, which start from its longest side so that they go wherever the face does.
struct FacePlane {
    origin: DVec3,
    axes: [DVec3; 2],
    normal: DVec3,
    /// The UVs of the face's largest triangle are carried on over all of it.
    uv_at_origin: DVec2,
    uv_gradient: DMat2,
}

impl FacePlane {
    fn of(mesh: &Mesh, face: usize, outline: &[Edge]) -> Self {
        let normal = mesh.face_normal(face).normalize_or(DVec3::Y);
        let sides = outline.iter().map(|edge| edge.map(|end| mesh.positions[end as usize]));
        let longest =
            sides.reduce(|a, b| if b[0].distance(b[1]) > a[0].distance(a[1]) + FLUSH { b } else { a });
        let [origin, end] = longest.unwrap_or_default();
        let along =
            (end - origin).reject_from_normalized(normal).normalize_or(normal.any_orthonormal_vector());
        let axes = [along, normal.cross(along)];
        let mut plane = Self { origin, axes, normal, uv_at_origin: DVec2::ZERO, uv_gradient: DMat2::ZERO };

        let size = |triangle: &usize| mesh.cross(*triangle).length_squared();
        if let Some(largest) = mesh.face_triangles(face).max_by(|a, b| size(a).total_cmp(&size(b))) {
            let [a, b, c] = mesh.points(largest).map(|point| plane.flat(point));
            let uvs = mesh.triangles[largest].map(|vertex| mesh.vertices[vertex as usize].uv.as_dvec2());
            let into_shares = DMat2::from_cols(b - a, c - a).inverse_or_zero();
            plane.uv_gradient = DMat2::from_cols(uvs[1] - uvs[0], uvs[2] - uvs[0]) * into_shares;
            plane.uv_at_origin = uvs[0] - plane.uv_gradient * a;
        }
        plane
    }

    fn flat(&self, point: DVec3) -> DVec2 {
        DVec2::from(self.axes.map(|axis| axis.dot(point - self.origin)))
    }

    fn lift(&self, point: DVec2) -> DVec3 {
        self.origin + (self.axes[0] * point.x + self.axes[1] * point.y)
    }

    fn uv(&self, point: DVec3) -> DVec2 {
        self.uv_at_origin + self.uv_gradient * self.flat(point)
    }
}
