//! A proxy mesh: a box of twelve triangles that stands in for a mesh at its coarsest level of detail.

use super::vertex::Vertex;
use glam::{Vec2, Vec3};

pub const PROXY_TRIANGLES: usize = 12;

/// A mesh with no more triangles than this gains too little from a proxy.
pub const FEW_TRIANGLES: usize = 2 * PROXY_TRIANGLES;

/// A mesh with less of its proxy's area than this is a frame or a railing, and the proxy would hide what lies behind it.
const LEAST_COVER: f32 = 0.6;

/// Each of four directions a right angle apart finds another corner of a rectangle, however that is turned. The first
/// is at no round angle, so that it meets no side squarely.
const FIRST_DIRECTION: Vec2 = Vec2::new(0.73, 0.68);

/// The proxy's six quads. The lower corners are 0 to 3, and the upper ones 4 to 7.
const SIDES: [[usize; 4]; 6] =
    [[0, 1, 2, 3], [7, 6, 5, 4], [0, 4, 5, 1], [1, 5, 6, 2], [2, 6, 7, 3], [3, 7, 4, 0]];

/// The indices of the vertices of a mesh that reach farthest in eight directions. So walls become a box, and a roof a wedge.
#[derive(Clone, Copy)]
pub struct Proxy([usize; 8]);

impl Proxy {
    /// Gives `None` if the mesh has few triangles, or would not fill its proxy.
    pub fn of(vertices: &[Vertex], indices: &[u32]) -> Option<Self> {
        if indices.len() <= 3 * FEW_TRIANGLES {
            return None;
        }
        let points = || vertices.iter().map(|vertex| Vec3::from(vertex[0]));
        let size = points().fold(Vec3::MIN, Vec3::max) - points().fold(Vec3::MAX, Vec3::min);
        // Height counts as much as breadth, or the eaves of a low roof would win over its ridge.
        let steepness = size.x.max(size.z) / size.y.max(1e-3 * size.max_element());
        let level = [FIRST_DIRECTION, FIRST_DIRECTION.perp(), -FIRST_DIRECTION, -FIRST_DIRECTION.perp()];
        let farthest = |which: usize| {
            let rise = if which < 4 { -steepness } else { steepness };
            let direction = Vec3::new(level[which % 4].x, rise, level[which % 4].y);
            let reaches = points().map(|point| point.dot(direction)).enumerate();
            reaches.max_by(|a, b| a.1.total_cmp(&b.1)).map_or(0, |(index, _)| index)
        };
        let proxy = Self(std::array::from_fn(farthest));
        proxy.is_filled(vertices, indices).then_some(proxy)
    }

    /// Whether the mesh covers enough of its proxy. Only upright area counts, because a ring of walls has an open top.
    fn is_filled(self, vertices: &[Vertex], indices: &[u32]) -> bool {
        let normal = |triangle: [usize; 3]| cross(triangle.map(|index| vertices[index]));
        let upright_area = |triangle| normal(triangle).with_y(0.0).length();
        let own = indices
            .as_chunks()
            .0
            .iter()
            .map(|triangle: &[u32; 3]| upright_area(triangle.map(|at| at as usize)));
        let place = |index: usize| Vec3::from(vertices[index][0]) - Vec3::from(vertices[self.0[0]][0]);
        let volume: f32 = self.triangles().map(|triangle| place(triangle[0]).dot(normal(triangle))).sum();
        let area: f32 = self.triangles().map(upright_area).sum();
        // The proxy of a flat face has a front and a back.
        let sides = if volume < 1e-4 * area.powf(1.5) { 2.0 } else { 1.0 };
        sides * own.sum::<f32>() >= LEAST_COVER * area
    }

    fn triangles(self) -> impl Iterator<Item = [usize; 3]> {
        SIDES
            .into_iter()
            .map(move |side| side.map(|corner| self.0[corner]))
            .flat_map(|[a, b, c, d]| [[a, b, c], [a, c, d]])
    }

    /// The proxy's vertices, three for each triangle, taken from those of its mesh.
    pub fn vertices(self, of_mesh: &[Vertex]) -> impl Iterator<Item = Vertex> {
        self.triangles().flat_map(|triangle| {
            let vertices = triangle.map(|index| of_mesh[index]);
            let normal = cross(vertices).normalize_or(Vec3::Y).to_array();
            vertices.map(|[position, _, uv]| [position, normal, uv])
        })
    }
}

/// A vector along a triangle's normal, as long as twice its area.
fn cross(vertices: [Vertex; 3]) -> Vec3 {
    let [a, b, c] = vertices.map(|vertex| Vec3::from(vertex[0]));
    (b - a).cross(c - a)
}
