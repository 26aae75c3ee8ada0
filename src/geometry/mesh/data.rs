//! What a mesh holds, and its measures.

use super::chart::Chart;
use super::derived::Derived;
use crate::base::digest::{Content, Digest, Digester};
use crate::base::memory;
use crate::geometry::bvh::Occluder;
use crate::geometry::planar::{self, Edge};
use crate::geometry::{Bounds, Bvh};
use glam::{DMat3, DVec3, Vec2, Vec3};
use smallvec::{SmallVec, smallvec};
use std::collections::BTreeMap;
use std::ops::Range;

/// A position as one or more faces see it. `uv` has v upward.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Vertex {
    pub position: u32,
    pub normal: Vec3,
    pub uv: Vec2,
}

/// A run of triangles that fill one flat polygon.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Face {
    /// Where its triangles end; they start where the previous face's end.
    pub end: u32,
    pub slot: u32,
}

/// What a mesh's maker knows it to be.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Closure {
    #[default]
    Solid,
    Sheet,
    /// Closed, but self-intersecting.
    SelfIntersecting,
    /// Closed, but from outside: whether it passes through itself is found out when that matters.
    Unproven,
}

/// Immutable once built, so what is derived from it is worked out once.
#[derive(Default)]
pub struct Mesh {
    /// Shared by all faces that meet there: they alone define the topology.
    pub positions: Vec<DVec3>,
    pub vertices: Vec<Vertex>,
    /// Indices of vertices, counter-clockwise from outside.
    pub triangles: Vec<[u32; 3]>,
    pub faces: Vec<Face>,
    pub closure: Closure,
    /// How far the rounding in a file may have moved its points. Zero for what is made here.
    pub tolerance: f64,
    /// Its UVs place a picture, so faces must not be merged across their seams.
    pub is_mapped: bool,
    pub(in crate::geometry) derived: Derived,
}

impl Mesh {
    /// For keeping: without the room that it had to grow in.
    pub fn compacted(mut self) -> Self {
        memory::compact(&mut self.positions);
        memory::compact(&mut self.vertices);
        memory::compact(&mut self.triangles);
        memory::compact(&mut self.faces);
        self
    }

    /// The indices of a triangle's positions.
    // Written out, since `map` is not inlined and this is in every hot loop.
    #[inline]
    pub fn corners(&self, triangle: usize) -> [u32; 3] {
        let [a, b, c] = self.triangles[triangle];
        [
            self.vertices[a as usize].position,
            self.vertices[b as usize].position,
            self.vertices[c as usize].position,
        ]
    }

    #[inline]
    pub fn points(&self, triangle: usize) -> [DVec3; 3] {
        let [a, b, c] = self.corners(triangle);
        [self.positions[a as usize], self.positions[b as usize], self.positions[c as usize]]
    }

    pub fn face_triangles(&self, face: usize) -> Range<usize> {
        let start = face.checked_sub(1).map_or(0, |previous| self.faces[previous].end);
        start as usize..self.faces[face].end as usize
    }

    /// A triangle's normal, as long as twice its area.
    pub fn cross(&self, triangle: usize) -> DVec3 {
        let [a, b, c] = self.points(triangle);
        (b - a).cross(c - a)
    }

    /// The UV that a triangle has, or would have if it reached so far, square across from a point.
    pub fn uv_at(&self, triangle: usize, point: DVec3) -> Vec2 {
        let uvs = self.triangles[triangle].map(|vertex| self.vertices[vertex as usize].uv);
        let chart = Chart::new(self.points(triangle), uvs);
        chart.uv(chart.weights(point)).as_vec2()
    }

    pub fn face_normal(&self, face: usize) -> DVec3 {
        self.face_triangles(face).map(|triangle| self.cross(triangle)).sum::<DVec3>().normalize_or_zero()
    }

    /// A triangle's corners after a matrix, still counter-clockwise from outside if that mirrors.
    pub fn placed_points(&self, triangle: usize, matrix: &glam::DAffine3) -> [DVec3; 3] {
        let [a, b, c] = self.points(triangle).map(|point| matrix.transform_point3(point));
        if matrix.matrix3.determinant() < 0.0 { [a, c, b] } else { [a, b, c] }
    }

    /// Those of all its triangles.
    pub fn placed_triangles(&self, matrix: glam::DAffine3) -> impl Iterator<Item = [DVec3; 3]> {
        (0..self.triangles.len()).map(move |triangle| self.placed_points(triangle, &matrix))
    }

    /// The edges around a face, between positions.
    pub fn outline(&self, face: usize) -> Vec<Edge> {
        let mut edges = Vec::with_capacity(3 * self.face_triangles(face).len());
        for triangle in self.face_triangles(face) {
            edges.extend(planar::around(&self.corners(triangle)));
        }
        planar::cancel(&mut edges);
        edges
    }

    pub fn bounds(&self) -> Bounds {
        *self.derived.bounds.get_or_init(|| Bounds::of(self.positions.iter().copied()))
    }

    /// Over its triangles.
    pub fn tree(&self) -> &Bvh {
        let bounds = |triangle| Bounds::of(self.points(triangle));
        self.derived.tree.get_or_init(|| Box::new(Bvh::new((0..self.triangles.len()).map(bounds))))
    }

    pub fn occluder(&self) -> &Occluder {
        let triangle = |index| {
            let slot = if self.slot_count() > 1 { self.faces[self.face_of(index)].slot } else { 0 };
            (self.points(index), slot)
        };
        let build = || Occluder::new(self.triangles.len(), self.bounds().centre(), triangle);
        self.derived.occluder.get_or_init(|| Box::new(build()))
    }

    pub fn face_of(&self, triangle: usize) -> usize {
        self.faces.partition_point(|face| face.end as usize <= triangle)
    }

    /// What to take off the positions before they become `f32`: nothing, unless the mesh is far from its origin.
    pub fn far_centre(&self) -> DVec3 {
        self.bounds().far_centre()
    }

    /// By the divergence theorem: negative if the mesh is inside out, and zero for a sheet.
    pub fn volume(&self) -> f64 {
        *self.derived.volume.get_or_init(|| {
            if self.closure == Closure::Sheet {
                return 0.0;
            }
            let centre = self.bounds().centre();
            let cone = |triangle| (self.points(triangle)[0] - centre).dot(self.cross(triangle));
            (0..self.triangles.len()).map(cone).sum::<f64>() / 6.0
        })
    }

    pub fn area(&self) -> f64 {
        *self.derived.area.get_or_init(|| self.stretched_area(&DMat3::IDENTITY))
    }

    pub fn stretched_area(&self, stretch: &DMat3) -> f64 {
        let cofactors = stretch.inverse().transpose() * stretch.determinant();
        (0..self.triangles.len()).map(|triangle| (cofactors * self.cross(triangle)).length()).sum::<f64>()
            / 2.0
    }

    /// A digest of every number in the mesh.
    pub fn digest(&self) -> Digest {
        *self.derived.digest.get_or_init(|| {
            Digester::default()
                .add(&self.positions)
                .add(&self.vertices)
                .add(&self.triangles)
                .add(&self.faces)
                .finish()
        })
    }

    pub fn slot_count(&self) -> usize {
        *self
            .derived
            .slots
            .get_or_init(|| self.faces.iter().map(|face| face.slot as usize + 1).max().unwrap_or(0))
    }

    /// The slots that its faces have, in rising order.
    pub fn used_slots(&self) -> impl Iterator<Item = u32> + use<> {
        let mut slots: SmallVec<[u32; 8]> = match self.slot_count() {
            1 => smallvec![0],
            _ => self.faces.chunk_by(|a, b| a.slot == b.slot).map(|run| run[0].slot).collect(),
        };
        slots.sort_unstable();
        slots.dedup();
        slots.into_iter()
    }

    pub fn triangles_by_slot(&self) -> BTreeMap<u32, Vec<[u32; 3]>> {
        let mut slots: BTreeMap<u32, Vec<_>> = BTreeMap::new();
        for (index, face) in self.faces.iter().enumerate() {
            slots
                .entry(face.slot)
                .or_default()
                .extend_from_slice(&self.triangles[self.face_triangles(index)]);
        }
        slots
    }

    /// Each slot with the vertices that it uses, and its triangles in terms of those: what a GPU draws.
    pub fn batches(&self) -> impl Iterator<Item = (u32, Vec<Vertex>, Vec<u32>)> + '_ {
        self.batches_of(|vertex| self.vertices[vertex])
    }

    /// As [`Self::batches`], with any value for the index of each vertex.
    pub fn batches_of<T>(&self, value: impl Fn(usize) -> T) -> impl Iterator<Item = (u32, Vec<T>, Vec<u32>)> {
        self.triangles_by_slot().into_iter().map(move |(slot, triangles)| {
            let mut indices = triangles.into_flattened();
            let mut vertices = Vec::new();
            let mut place = vec![u32::MAX; self.vertices.len()];
            for index in &mut indices {
                if place[*index as usize] == u32::MAX {
                    place[*index as usize] = vertices.len() as u32;
                    vertices.push(value(*index as usize));
                }
                *index = place[*index as usize];
            }
            (slot, vertices, indices)
        })
    }

    /// A face's centroid, and its normal as long as its area.
    pub fn face_centre(&self, face: usize) -> (DVec3, DVec3) {
        let mut moment = DVec3::ZERO;
        let mut weight = f64::MIN_POSITIVE;
        let mut cross = DVec3::ZERO;
        for triangle in self.face_triangles(face) {
            let own = self.cross(triangle);
            moment += self.points(triangle).iter().sum::<DVec3>() * own.length();
            weight += 3.0 * own.length();
            cross += own;
        }
        (moment / weight, cross / 2.0)
    }
}

impl Content for Vertex {
    fn feed(&self, digester: &mut Digester) {
        digester.add(&self.position).add(&self.normal.to_array()).add(&self.uv.to_array());
    }
}

impl Content for Face {
    fn feed(&self, digester: &mut Digester) {
        digester.add(&[self.end, self.slot]);
    }
}
