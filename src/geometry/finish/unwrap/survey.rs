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

/// A patch with more of its surface's area is regular, whatever the rest is.
const LARGE_SHARE: f64 = 0.12;

/// Unless this share of a surface is in patches, the small ones are accidents of a rough one.
const MOSTLY: f64 = 0.75;

/// How many times larger a face is than the bevels round it.
const STANDING_OUT: f64 = 3.0;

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

    /// The chart whose u and v are this one's times two factors. Lifting the mesh does not change them.
    pub fn scaled(&self, by: DVec2) -> Self {
        Self { right: self.right * by.x, up: self.up * by.y, shift: self.shift * by, rise: 0.0 }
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
    /// `linear` stretches and turns the mesh about `centre`, into a frame whose +Y is up.
    pub fn of(mesh: &'a Mesh, linear: &DMat3, centre: DVec3) -> Self {
        let cofactors = linear.inverse().transpose() * linear.determinant().abs();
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
            points: mesh.positions.iter().map(|&point| *linear * (point - centre)).collect(),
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
        // Each with its surface, and its share of that.
        let mut meant: Vec<(Vec<u32>, usize, f64)> = Vec::new();
        let mut meant_shares = vec![0.0; count];
        for patch in patches.sets() {
            let surface = surfaces.first(patch[0]) as usize;
            let area: f64 = patch.iter().map(|&face| self.facets[face as usize].area).sum();
            let share = area / surface_areas[surface];
            if self.seems_meant(&patch, area, share) {
                meant_shares[surface] += share;
                meant.push((patch, surface, share));
            }
        }
        meant.retain(|&(_, surface, share)| share > LARGE_SHARE || meant_shares[surface] > MOSTLY);
        meant.into_iter().map(|(patch, ..)| patch).collect()
    }

    /// Whether a patch is a wall, a slope or the like, and not flat only because every triangle is.
    fn seems_meant(&self, patch: &[u32], area: f64, share: f64) -> bool {
        let faces = || patch.iter().map(|&face| face as usize);
        let edges = || {
            faces()
                .flat_map(|face| self.mesh.face_triangles(face))
                .flat_map(|triangle| 3 * triangle..3 * triangle + 3)
        };
        let gentle_neighbour = |edge: usize| {
            let other = self.edges.face(self.edges.twin(edge)?);
            self.is_gentle(self.edges.face(edge), other).then_some(other)
        };
        let has_eaves = || edges().any(|edge| gentle_neighbour(edge).is_none() && self.is_level(edge));
        // As a face does among its bevels.
        let stands_out = || {
            let others = edges()
                .filter_map(gentle_neighbour)
                .filter(|&other| patch.binary_search(&(other as u32)).is_err());
            others.map(|other| self.facets[other].area).all(|other| STANDING_OUT * other < area)
        };
        let is_lone_triangle = edges().nth(3).is_none() && self.facets.len() > SIMPLE;
        area > 0.0
            && (faces().any(|face| self.facets[face].attitude == Attitude::Upright)
                || has_eaves()
                || (!is_lone_triangle && share > LARGE_SHARE)
                || ((!is_lone_triangle || edges().any(|edge| self.is_level(edge))) && stands_out()))
    }
}
