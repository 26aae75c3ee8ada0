//! The normals and UVs of an operand's face, at any point of its plane.

use super::operand::{Operand, SourceFace};
use crate::geometry::face_axes;
use crate::geometry::mesh::Chart;
use glam::{DVec2, DVec3};
use rustc_hash::FxHashMap;

pub struct Surface {
    /// Of the plane, outward from the operand.
    pub normal: DVec3,
    /// To the right and upward in the plane, as seen from outside.
    pub axes: [DVec3; 2],
    pub slot: u32,
    shading: Shading,
}

enum Shading {
    /// One normal and one UV map.
    Even(Chart),
    /// A facet of a round surface: each triangle has its own maps.
    Varying(Vec<(Chart, [DVec3; 3])>),
}

impl Shading {
    fn varying(operand: &Operand, face: u32) -> Self {
        let mesh = operand.mesh;
        let turn = operand.normal_matrix();
        let normal =
            |vertex: u32| (turn * mesh.vertices[vertex as usize].normal.as_dvec3()).normalize_or_zero();
        let maps =
            |triangle| (LooseChart::of(operand, triangle).on(operand), mesh.triangles[triangle].map(normal));
        Self::Varying(mesh.face_triangles(face as usize).map(maps).collect())
    }
}

/// A triangle's chart, which is the same for all copies of an operand that are only moved.
struct LooseChart {
    chart: Chart,
    /// The position of its first corner.
    anchor: u32,
}

impl LooseChart {
    #[inline(always)]
    fn of(operand: &Operand, triangle: usize) -> Self {
        let mesh = operand.mesh;
        let [a, b, c] = mesh.triangles[triangle].map(|vertex| &mesh.vertices[vertex as usize]);
        let offset = |position: u32| {
            operand.matrix.matrix3 * (mesh.positions[position as usize] - mesh.positions[a.position as usize])
        };
        let corners = [DVec3::ZERO, offset(b.position), offset(c.position)];
        Self { chart: Chart::new(corners, [a.uv, b.uv, c.uv]), anchor: a.position }
    }

    #[inline(always)]
    fn on(&self, operand: &Operand) -> Chart {
        self.chart.moved_to(operand.point(self.anchor))
    }
}

/// Whether one normal and one UV map serve the whole face.
fn is_even(operand: &Operand, face: u32) -> bool {
    let mesh = operand.mesh;
    let corners = mesh.triangles[mesh.face_triangles(face as usize)].as_flattened();
    let first = mesh.vertices[corners[0] as usize].normal;
    corners.iter().all(|&vertex| mesh.vertices[vertex as usize].normal.distance_squared(first) < 1e-10)
}

/// Whether neighbouring faces that lie in one plane and face one way may become one.
pub fn may_merge(operands: &[Operand], a: SourceFace, b: SourceFace) -> bool {
    let finish = |source: SourceFace| {
        let operand = &operands[source.operand as usize];
        is_even(operand, source.face)
            .then(|| operand.result_slot(operand.mesh.faces[source.face as usize].slot))
    };
    a == b || (finish(a).is_some_and(|slot| finish(b) == Some(slot)) && !has_seam(operands, a, b))
}

/// Whether a picture breaks off between two faces.
fn has_seam(operands: &[Operand], a: SourceFace, b: SourceFace) -> bool {
    let [ours, theirs] = [a, b].map(|source| &operands[source.operand as usize]);
    if !ours.mesh.is_mapped && !theirs.mesh.is_mapped {
        return false;
    }
    let surface = Surface::of(operands, a);
    let corners = theirs.mesh.triangles[theirs.mesh.face_triangles(b.face as usize)].as_flattened();
    let mut vertices = corners.iter().map(|&vertex| theirs.mesh.vertices[vertex as usize]);
    vertices
        .any(|vertex| !surface.at(theirs.point(vertex.position)).1.abs_diff_eq(vertex.uv.as_dvec2(), 1e-4))
}

/// What a face has in common with its copies that are only moved.
struct FaceShape {
    normal: DVec3,
    axes: [DVec3; 2],
    /// That of its largest triangle, if one serves the whole face.
    chart: Option<LooseChart>,
}

impl FaceShape {
    fn of(operand: &Operand, face: u32) -> Self {
        let triangles = operand.mesh.face_triangles(face as usize);
        let mut sum = DVec3::ZERO;
        let mut largest = (0.0, triangles.start);
        for triangle in triangles {
            let cross = operand.mesh.cross(triangle);
            sum += cross;
            if cross.length_squared() > largest.0 {
                largest = (cross.length_squared(), triangle);
            }
        }
        let normal = (operand.normal_matrix() * sum).normalize_or(DVec3::Y);
        let chart = is_even(operand, face).then(|| LooseChart::of(operand, largest.1));
        Self { normal, axes: face_axes(normal), chart }
    }
}

/// Gives the surfaces of many faces. Cutters in a row are mostly copies, whose faces are then measured once.
pub struct Surfaces<'a> {
    operands: &'a [Operand<'a>],
    /// By face, for the last operand and its copies.
    shapes: FxHashMap<u32, FaceShape>,
    last: &'a Operand<'a>,
}

impl<'a> Surfaces<'a> {
    pub fn new(operands: &'a [Operand<'a>]) -> Self {
        Self { operands, shapes: FxHashMap::default(), last: &operands[0] }
    }

    #[inline]
    pub fn of(&mut self, SourceFace { operand, face }: SourceFace) -> Surface {
        let operand = &self.operands[operand as usize];
        if !std::ptr::eq(operand, self.last) && !operand.is_moved_copy_of(self.last) {
            self.shapes.clear();
        }
        self.last = operand;
        let shape = self.shapes.entry(face).or_insert_with(|| FaceShape::of(operand, face));
        Surface::new(operand, face, shape)
    }
}

impl Surface {
    pub fn of(operands: &[Operand], source: SourceFace) -> Self {
        let operand = &operands[source.operand as usize];
        Self::new(operand, source.face, &FaceShape::of(operand, source.face))
    }

    #[inline(always)]
    fn new(operand: &Operand, face: u32, &FaceShape { normal, axes, ref chart }: &FaceShape) -> Self {
        let shading = match chart {
            Some(chart) => Shading::Even(chart.on(operand)),
            None => Shading::varying(operand, face),
        };
        Self { normal, axes, slot: operand.result_slot(operand.mesh.faces[face as usize].slot), shading }
    }

    /// The shading normal and the UV.
    #[inline(always)]
    pub fn at(&self, point: DVec3) -> (DVec3, DVec2) {
        match &self.shading {
            Shading::Even(chart) => (self.normal, chart.uv(chart.weights(point))),
            Shading::Varying(charts) => self.among(charts, point),
        }
    }

    fn among(&self, charts: &[(Chart, [DVec3; 3])], point: DVec3) -> (DVec3, DVec2) {
        let depth = |index: usize| charts[index].0.weights(point).min_element();
        let holder = (0..charts.len()).max_by(|&a, &b| depth(a).total_cmp(&depth(b))).unwrap_or(0);
        let (chart, normals) = &charts[holder];
        let weights = chart.weights(point);
        let normal = normals[0] * weights.x + normals[1] * weights.y + normals[2] * weights.z;
        (normal.normalize_or(self.normal), chart.uv(weights))
    }
}
