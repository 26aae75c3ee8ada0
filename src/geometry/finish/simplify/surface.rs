//! A mesh while it is being simplified.

use super::quadric::Quadric;
use super::shells::Shells;
use crate::base::cancel::{Cancel, Cancelled};
use crate::geometry::mesh::HalfEdges;
use crate::geometry::planar::{self, Edge};
use crate::geometry::query::crossing_triangles;
use crate::geometry::triangle::cross;
use crate::geometry::{Bounds, Closure, FLUSH, Mesh, MeshBuilder, Vertex};
use glam::{DVec2, DVec3, Vec2, Vec3, Vec3Swizzles};
use rustc_hash::{FxHashMap, FxHashSet};

/// How much more a border's place counts than the surface's.
const BORDER_WEIGHT: f64 = 10.0;

/// The corners of a triangle that has collapsed.
pub const GONE: [u32; 3] = [u32::MAX; 3];

#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Freedom {
    Inner,
    /// On the border of a paint or of a UV island.
    Seam,
    /// On the border of a sheet.
    Border,
    /// On a border that must stay as it is. Other points may collapse into it.
    Locked,
    /// On an edge along which a solid touches itself.
    Fixed,
}

/// Whether the outer borders of a mesh may be simplified too. Tiles whose borders are locked do not part.
#[derive(Clone, Copy, PartialEq)]
pub enum Borders {
    Free,
    Locked,
}

/// What a triangle shows.
#[derive(Clone, Copy)]
pub struct Shading {
    /// Zero if it is shaded flat.
    pub normals: [Vec3; 3],
    pub uvs: [Vec2; 3],
    slot: u32,
    pub shell: u32,
}

/// How far the surface may move.
#[derive(Clone, Copy)]
pub enum Limit {
    /// No point's deviation may exceed this.
    Deviation(f64),
    /// The error that is allowed dwarfs the mesh, so points need only stay this near to its centre.
    Radius(f64),
}

impl Limit {
    pub fn new(mesh: &Mesh, error: f64) -> Self {
        if error > 2.0 * mesh.bounds().size().length() {
            Self::Radius(error / 2.0)
        } else {
            Self::Deviation(error.max(FLUSH))
        }
    }
}

#[derive(Clone)]
pub struct Surface {
    /// About the centre of the mesh, since a quadric squares its coordinates.
    pub points: Vec<DVec3>,
    pub quadrics: Vec<Quadric>,
    pub freedoms: Vec<Freedom>,
    /// For each point, as [`deviation`](super::deviation) defines it. They stay zero under [`Limit::Radius`].
    pub deviations: Vec<f64>,
    /// For each point, its index in the mesh.
    names: Vec<u32>,
    pub triangles: Vec<[u32; 3]>,
    pub shadings: Vec<Shading>,
    pub shells: Shells,
    pub limit: Limit,
    is_mapped: bool,
}

impl Surface {
    pub fn of(mesh: &Mesh, limit: Limit, borders: Borders) -> Self {
        let centre = mesh.bounds().centre();
        let count = mesh.positions.len();
        let edges = HalfEdges::of(mesh);
        let (shells, shell_of) = Shells::of(mesh, &edges);
        let mut surface = Self {
            points: mesh.positions.iter().map(|point| point - centre).collect(),
            quadrics: vec![Quadric::default(); count],
            freedoms: vec![Freedom::Inner; count],
            deviations: vec![0.0; count],
            names: (0..count as u32).collect(),
            triangles: (0..mesh.triangles.len()).map(|triangle| mesh.corners(triangle)).collect(),
            shadings: Vec::with_capacity(mesh.triangles.len()),
            shells,
            limit,
            is_mapped: mesh.is_mapped,
        };
        for (triangle, shell) in shell_of.into_iter().enumerate() {
            let (normal, twice_area) = mesh.cross(triangle).normalize_and_length();
            let corners = surface.triangles[triangle];
            let plane = Quadric::of_plane(normal, surface.points[corners[0] as usize], twice_area);
            corners.iter().for_each(|&corner| surface.quadrics[corner as usize] += plane);
            (3 * triangle..3 * triangle + 3)
                .for_each(|edge| surface.hold_if_border(mesh, &edges, edge, normal));

            let vertices = mesh.triangles[triangle].map(|vertex| mesh.vertices[vertex as usize]);
            let is_flat = vertices.iter().all(|vertex| vertex.normal.abs_diff_eq(vertices[0].normal, 1e-4));
            surface.shadings.push(Shading {
                normals: vertices.map(|vertex| if is_flat { Vec3::ZERO } else { vertex.normal }),
                uvs: vertices.map(|vertex| vertex.uv),
                slot: mesh.faces[edges.face(3 * triangle)].slot,
                shell,
            });
        }
        if borders == Borders::Locked {
            surface.lock_borders(mesh);
        }
        surface
    }

    /// Locks the border of a sheet, and the rims of the upright sides in which a solid tile ends.
    fn lock_borders(&mut self, mesh: &Mesh) {
        let Bounds { min, max } = mesh.bounds();
        let tolerance = FLUSH + mesh.tolerance;
        // A bit for each of the four sides of its bounds that a point lies in.
        let sides = |position: u32| {
            let point = mesh.positions[position as usize];
            let near = |corner: DVec3| (point - corner).xz().abs().cmplt(DVec2::splat(tolerance)).bitmask();
            near(min) | near(max) << 2
        };
        let shared = |corners: &[u32; 3]| corners.iter().fold(u32::MAX, |all, &corner| all & sides(corner));
        let flat_sides = self.triangles.iter().fold(0, |all, corners| all | shared(corners));
        for corners in &self.triangles {
            for &corner in corners {
                let freedom = &mut self.freedoms[corner as usize];
                let is_on_rim = sides(corner) & flat_sides & !shared(corners) != 0;
                if *freedom == Freedom::Border || (is_on_rim && *freedom != Freedom::Fixed) {
                    *freedom = Freedom::Locked;
                }
            }
        }
    }

    /// The border of a sheet, of a paint or of a UV island is held by a plane that stands square on it.
    fn hold_if_border(&mut self, mesh: &Mesh, edges: &HalfEdges, edge: usize, normal: DVec3) {
        let slot = |edge: usize| mesh.faces[edges.face(edge)].slot;
        let uvs = |edge: usize| {
            let next = HalfEdges::next(edge);
            [edge, next, HalfEdges::next(next)].map(|edge| mesh.vertices[edges.vertex(edge)].uv)
        };
        let is_seam = |twin: usize| {
            let [to, from, apex] = uvs(twin);
            is_uv_seam(uvs(edge), [from, to, apex])
        };
        let freedom = match edges.twin(edge) {
            None if mesh.closure == Closure::Sheet => Freedom::Border,
            None => Freedom::Fixed,
            Some(twin) if slot(edge) != slot(twin) || (mesh.is_mapped && is_seam(twin)) => Freedom::Seam,
            Some(_) => return,
        };
        let ends = edges.ends(edge).map(|end| end as usize);
        let along = self.points[ends[1]] - self.points[ends[0]];
        let weight = BORDER_WEIGHT * along.length_squared();
        let plane = Quadric::of_plane(along.cross(normal).normalize_or_zero(), self.points[ends[0]], weight);
        for end in ends {
            self.quadrics[end] += plane;
            if freedom > self.freedoms[end] {
                self.freedoms[end] = freedom;
            }
        }
    }

    /// Whether the two triangles on an edge have different paints, or are in different UV islands.
    pub fn is_seam(&self, [from, to]: Edge, triangles: [u32; 2]) -> bool {
        let [left, right] = triangles.map(|triangle| triangle as usize);
        let uvs = |triangle: usize| {
            let corner = |end| self.triangles[triangle].iter().position(|&corner| corner == end).unwrap_or(0);
            let [from, to] = [from, to].map(corner);
            [from, to, 3 - from - to].map(|corner| self.shadings[triangle].uvs[corner])
        };
        self.shadings[left].slot != self.shadings[right].slot
            || (self.is_mapped && is_uv_seam(uvs(left), uvs(right)))
    }

    /// What an edge is called however the points are renumbered.
    pub fn lasting_name(&self, edge: Edge) -> Edge {
        planar::undirected(edge.map(|end| self.names[end as usize]))
    }

    /// Drops what has collapsed. The rest keeps its order, and so its nearness in memory.
    pub fn compact(&mut self) {
        let remains: Vec<bool> = self.triangles.iter().map(|corners| *corners != GONE).collect();
        keep(&mut self.triangles, &remains);
        keep(&mut self.shadings, &remains);
        let mut is_used = vec![false; self.points.len()];
        self.triangles.as_flattened().iter().for_each(|&corner| is_used[corner as usize] = true);
        let place =
            |next: &mut u32, &is_used: &bool| Some(std::mem::replace(next, *next + u32::from(is_used)));
        let places: Vec<u32> = is_used.iter().scan(0, place).collect();
        self.triangles.as_flattened_mut().iter_mut().for_each(|corner| *corner = places[*corner as usize]);
        keep(&mut self.points, &is_used);
        keep(&mut self.quadrics, &is_used);
        keep(&mut self.freedoms, &is_used);
        keep(&mut self.deviations, &is_used);
        keep(&mut self.names, &is_used);
    }

    /// The corners of all triangles that pass through others.
    pub fn crossing_points(&self, cancel: &Cancel) -> Result<FxHashSet<u32>, Cancelled> {
        let vertex = |position| Vertex { position, normal: Vec3::ZERO, uv: Vec2::ZERO };
        let mut builder = MeshBuilder {
            positions: self.points.clone(),
            vertices: (0..self.points.len() as u32).map(vertex).collect(),
            ..MeshBuilder::default()
        };
        for &corners in self.triangles.iter().filter(|corners| **corners != GONE) {
            builder.triangles.push(corners);
            builder.end_face(0);
        }
        let mesh = builder.finish(Closure::Unproven);
        let crossing = crossing_triangles(&mesh, cancel)?;
        Ok(crossing.into_iter().flatten().flat_map(|triangle| mesh.triangles[triangle]).collect())
    }

    pub fn into_mesh(self, source: &Mesh) -> Mesh {
        let centre = source.bounds().centre();
        // A point that has not moved keeps its every digit.
        let restored = |(&point, &name): (&DVec3, &u32)| {
            Some(source.positions[name as usize])
                .filter(|old| old - centre == point)
                .unwrap_or(point + centre)
        };
        let positions = self.points.iter().zip(&self.names).map(restored).collect();
        let mut builder = MeshBuilder { positions, ..MeshBuilder::default() };
        let mut known = FxHashMap::default();
        for (corners, shading) in self.triangles.iter().zip(&self.shadings) {
            let own =
                cross(corners.map(|corner| self.points[corner as usize])).normalize_or(DVec3::Y).as_vec3();
            let triangle = [0, 1, 2].map(|corner| {
                let normal =
                    Some(shading.normals[corner].normalize_or_zero()).filter(|normal| normal.dot(own) > 0.0);
                let vertex = Vertex {
                    position: corners[corner],
                    normal: normal.unwrap_or(own),
                    uv: shading.uvs[corner],
                };
                let bits =
                    (vertex.normal.to_array().map(f32::to_bits), vertex.uv.to_array().map(f32::to_bits));
                *known.entry((vertex.position, bits)).or_insert_with(|| {
                    builder.vertices.push(vertex);
                    builder.vertices.len() as u32 - 1
                })
            });
            builder.triangles.push(triangle);
            builder.end_face(shading.slot);
        }
        builder.finish_like(source)
    }
}

/// Whether a picture jumps or is mirrored at an edge. Each triangle's UVs are at the edge's start, its end and the apex.
fn is_uv_seam(left: [Vec2; 3], right: [Vec2; 3]) -> bool {
    let side = |[from, to, apex]: [Vec2; 3]| (to - from).perp_dot(apex - from);
    left[..2] != right[..2] || side(left) * side(right) > 0.0
}

fn keep<T>(values: &mut Vec<T>, wanted: &[bool]) {
    let mut wanted = wanted.iter();
    values.retain(|_| wanted.next() == Some(&true));
}
