//! Recognising prisms. It goes by shape, not by history, so the result of a boolean may be one too.

use crate::geometry::boolean::Operand;
use crate::geometry::mesh::Prism;
use crate::geometry::planar::{Edge, reversed};
use crate::geometry::{FLUSH, Mesh};
use glam::DVec3;

/// The sine of the largest angle between directions that count as parallel: a micrometre in a kilometre.
const PARALLEL: f64 = 1e-9;

pub fn is_parallel(a: DVec3, b: DVec3) -> bool {
    a.cross(b).length_squared() < PARALLEL * PARALLEL
}

fn find_prisms(mesh: &Mesh) -> Vec<Prism> {
    if mesh.faces.is_empty() {
        return Vec::new();
    }
    // Each face is a cap or a side, so two that are not parallel leave three choices of axis.
    let first = mesh.face_normal(0);
    let second = (1..mesh.faces.len())
        .map(|face| mesh.face_normal(face))
        .find(|normal| normal.cross(first).length() > 1e-3);
    let axes = second.into_iter().flat_map(|second| [first, second, first.cross(second).normalize()]);
    axes.filter_map(|axis| Prism::along(mesh, axis)).collect()
}

impl Prism {
    fn along(mesh: &Mesh, axis: DVec3) -> Option<Self> {
        let levels = || mesh.positions.iter().map(|point| point.dot(axis));
        let start = mesh.positions[0].dot(axis);
        let is_at = |level: f64, end: f64| (level - end).abs() < FLUSH / 10.0;
        let other = levels().find(|&level| !is_at(level, start))?;
        if !levels().all(|level| is_at(level, start) || is_at(level, other)) {
            return None;
        }
        let mut base = Vec::new();
        let mut in_base = vec![None; mesh.positions.len()];
        for (position, _) in levels().enumerate().filter(|&(_, level)| is_at(level, start.min(other))) {
            in_base[position] = Some(base.len() as u32);
            base.push(mesh.positions[position]);
        }
        let mut caps = [None; 2];
        let mut sides = Vec::new();
        for face in 0..mesh.faces.len() {
            let normal = mesh.face_normal(face);
            if is_parallel(normal, axis) {
                if caps[usize::from(normal.dot(axis) > 0.0)].replace(face as u32).is_some() {
                    return None;
                }
            } else if normal.dot(axis).abs() < PARALLEL {
                let on_base =
                    |[from, to]: Edge| Some(([in_base[from as usize]?, in_base[to as usize]?], face as u32));
                sides.extend(mesh.outline(face).into_iter().filter_map(on_base));
            } else {
                return None;
            }
        }
        let along = sides.iter().map(|&([from, to], _)| base[to as usize] - base[from as usize]);
        let longest =
            along.max_by(|a, b| a.length_squared().total_cmp(&b.length_squared())).unwrap_or_default();
        Some(Self { axis, length: (start - other).abs(), caps: [caps[0]?, caps[1]?], base, sides, longest })
    }
}

/// A prism in the working frame.
pub struct PlacedPrism<'a> {
    pub prism: &'a Prism,
    operand: &'a Operand<'a>,
    pub axis: DVec3,
    /// Where its caps lie along the axis.
    pub levels: [f64; 2],
}

/// The ways in which an operand is a prism; a shear spoils some.
pub fn prisms<'a>(operand: &'a Operand<'a>) -> impl Iterator<Item = PlacedPrism<'a>> {
    let prisms = operand.mesh.derived.prisms.get_or_init(|| find_prisms(operand.mesh));
    prisms.iter().filter_map(move |prism| {
        let (axis, stretch) = (operand.matrix.matrix3 * prism.axis).normalize_and_length();
        let is_square = is_parallel((operand.matrix.matrix3.transpose() * axis).normalize(), prism.axis);
        let near = operand.matrix.transform_point3(prism.base[0]).dot(axis);
        is_square.then_some(PlacedPrism {
            prism,
            operand,
            axis,
            levels: [near, near + prism.length * stretch],
        })
    })
}

impl PlacedPrism<'_> {
    pub fn base(&self) -> impl ExactSizeIterator<Item = DVec3> + '_ {
        self.prism.base.iter().map(|&point| self.operand.matrix.transform_point3(point))
    }

    /// The base's edges counter-clockwise about `axis`, which must be parallel to the prism's, with their faces.
    pub fn sides(&self, axis: DVec3) -> impl Iterator<Item = (Edge, u32)> + '_ {
        let rewound = self.operand.is_mirrored() != (axis.dot(self.axis) < 0.0);
        self.prism.sides.iter().map(move |&(edge, face)| (if rewound { reversed(edge) } else { edge }, face))
    }

    /// The levels and faces of the caps, in order along `axis`, if that is parallel to the prism's.
    pub fn caps_along(&self, axis: DVec3) -> Option<[(f64, u32); 2]> {
        let near = self.base().next()?;
        let far = near + self.axis * (self.levels[1] - self.levels[0]);
        let [a, b] = [(near.dot(axis), self.prism.caps[0]), (far.dot(axis), self.prism.caps[1])];
        is_parallel(axis, self.axis).then_some(if a.0 < b.0 { [a, b] } else { [b, a] })
    }

    /// A direction square to the axis in which a box fits the base snugly: that of its longest side.
    pub fn across(&self) -> DVec3 {
        (self.operand.matrix.matrix3 * self.prism.longest).normalize_or(self.axis.any_orthonormal_vector())
    }
}
