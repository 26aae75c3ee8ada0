//! How each face of a mesh stands, and which faces make up regular patches.

use crate::geometry::mesh::HalfEdges;
use crate::geometry::{Mesh, Partition};
use glam::{DMat3, DVec2, DVec3};

/// The cosine of the sharpest edge that a texture runs over, 35°.
const GENTLE: f64 = 0.819;

/// The cosine of the steepest slope that counts as level, 2°. Survey noise would spin the fall line of such a face.
const LEVEL: f64 = 0.999_39;

/// Normals that differ by less are the same, even from a file of `f32`.
pub const SAME_NORMAL: f64 = 1e-4;

/// A patch with less of its surface's area is an accident of a rough one.
const LEAST_SHARE: f64 = 0.02;

/// A mesh of no more faces is too simple to be rough.
const SIMPLE: usize = 12;

/// A linear map from points to metres.
#[derive(Clone, Copy, Default)]
pub struct Chart {
    pub right: DVec3,
    pub up: DVec3,
    pub shift: DVec2,
    /// What v gains for each metre by which the mesh is lifted.
    pub rise: f64,
}

impl Chart {
    /// As seen from a direction along an axis.
    pub fn facing(normal: DVec3) -> Self {
        let [right, up] = crate::geometry::face_axes(normal);
        Self { right, up, shift: DVec2::ZERO, rise: up.y }
    }

    pub fn uv(&self, point: DVec3) -> DVec2 {
        DVec2::new(self.right.dot(point), self.up.dot(point)) + self.shift
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Attitude {
    Level,
    Sloping,
    Upright,
}

pub struct Facet {
    pub normal: DVec3,
    pub area: f64,
    pub attitude: Attitude,
}

impl Facet {
    /// The level direction to the right, for someone who faces it.
    pub fn right(&self) -> DVec3 {
        DVec3::Y.cross(self.normal).normalize_or(DVec3::X)
    }
}

pub struct Survey<'a> {
    pub mesh: &'a Mesh,
    pub edges: HalfEdges<'a>,
    /// The mesh's positions as they stand.
    pub points: Vec<DVec3>,
    /// For each face.
    pub facets: Vec<Facet>,
    /// Sets of faces over which courses can run on, level and true.
    pub patches: Vec<Vec<u32>>,
    /// For each face, whether it is in no patch.
    pub is_rough: Vec<bool>,
}

impl<'a> Survey<'a> {
    pub fn of(mesh: &'a Mesh, stance: &DMat3) -> Self {
        let centre = mesh.far_centre();
        let cofactors = stance.inverse().transpose() * stance.determinant().abs();
        let facet = |face: usize| {
            let (normal, area) = (cofactors * mesh.face_centre(face).1).normalize_and_length();
            let attitude = match normal.y.abs() {
                LEVEL.. => Attitude::Level,
                SAME_NORMAL.. => Attitude::Sloping,
                _ => Attitude::Upright,
            };
            Facet { normal, area, attitude }
        };
        let mut survey = Self {
            mesh,
            edges: HalfEdges::of(mesh),
            points: mesh.positions.iter().map(|&point| *stance * (point - centre)).collect(),
            facets: (0..mesh.faces.len()).map(facet).collect(),
            patches: Vec::new(),
            is_rough: vec![true; mesh.faces.len()],
        };
        survey.patches = survey.find_patches();
        for &face in survey.patches.iter().flatten() {
            survey.is_rough[face as usize] = false;
        }
        survey
    }

    pub fn is_gentle(&self, a: usize, b: usize) -> bool {
        self.facets[a].normal.dot(self.facets[b].normal) > GENTLE
    }

    /// Where a half-edge starts.
    pub fn start(&self, edge: usize) -> DVec3 {
        self.points[self.edges.ends(edge)[0] as usize]
    }

    /// The faces onto which v can run on from a face, each with the half-edge between.
    pub fn continuations(&self, face: usize) -> impl Iterator<Item = (usize, usize)> + '_ {
        self.edges.neighbours(face).filter(move |&(other, edge)| {
            let [own, theirs] = [face, other].map(|face| &self.facets[face]);
            let runs_on = || match [own, theirs].map(|facet| facet.attitude == Attitude::Level) {
                [true, true] => true,
                // Over a ridge, up turns round.
                [false, false] if own.right().dot(theirs.right()) > 0.0 => {
                    (own.normal.y - theirs.normal.y).abs() < SAME_NORMAL || self.is_level(edge)
                }
                _ => false,
            };
            self.is_gentle(face, other) && runs_on()
        })
    }

    fn is_level(&self, edge: usize) -> bool {
        let along = self.start(HalfEdges::next(edge)) - self.start(edge);
        along.y * along.y < 1e-10 * along.length_squared()
    }

    fn find_patches(&self) -> Vec<Vec<u32>> {
        let count = self.facets.len();
        let mut surfaces = Partition::new(count);
        let mut patches = Partition::new(count);
        for face in 0..count {
            for (other, _) in self.edges.neighbours(face).filter(|&(other, _)| self.is_gentle(face, other)) {
                surfaces.join(face as u32, other as u32);
            }
            self.continuations(face).for_each(|(other, _)| patches.join(face as u32, other as u32));
        }
        let mut surface_areas = vec![0.0; count];
        for (face, facet) in (0u32..).zip(&self.facets) {
            surface_areas[surfaces.first(face) as usize] += facet.area;
        }
        let mut patches = patches.sets();
        patches.retain(|patch| {
            let area: f64 = patch.iter().map(|&face| self.facets[face as usize].area).sum();
            area > LEAST_SHARE * surface_areas[surfaces.first(patch[0]) as usize]
                && !self.is_stray_triangle(patch)
        });
        patches
    }

    /// A gable stands upright and a hip has level eaves. Any other lone triangle is flat only because all are.
    fn is_stray_triangle(&self, patch: &[u32]) -> bool {
        let &[face] = patch else { return false };
        let triangles = self.mesh.face_triangles(face as usize);
        self.facets.len() > SIMPLE
            && triangles.len() == 1
            && self.facets[face as usize].attitude != Attitude::Upright
            && !(3 * triangles.start..3 * triangles.end).any(|edge| self.is_level(edge))
    }
}
