//! A thing's corners, volume and paints, however it was made and triangulated.
//!
//! Everything is measured from the thing's own middle and compared within a tolerance, so that neither map coordinates
//! nor rounding can tell two equal things apart.

use crate::base::digest::Digest;
use crate::geometry::{Mesh, SURVEY, triangle};
use crate::shape::{Geometry, Item, bucket};
use glam::{DAffine3, DVec3};
use std::collections::BTreeMap;

/// In metres, or in square or cubic ones. A smaller difference goes unseen.
const TOLERANCE: f64 = 1e-6;
/// The share of a large figure that is only rounding.
const ROUNDING: f64 = 1e-8;

/// Corners are sorted along each of these. No ordinary edge is square to one, so a moved corner shows.
const SKEW_AXES: [DVec3; 3] =
    [DVec3::new(0.893, 0.379, 0.241), DVec3::new(-0.331, 0.911, 0.247), DVec3::new(0.229, -0.353, 0.907)];

pub struct Form {
    /// The mean of its corners.
    middle: DVec3,
    /// From the middle, in the order of the meshes.
    corners: Vec<DVec3>,
    /// By a digest of the paint and the element's kind.
    patches: BTreeMap<u64, Patch>,
    parts: usize,
    volume: f64,
    length: f64,
}

/// Integrals over the faces of one paint.
#[derive(Default)]
struct Patch {
    area: f64,
    /// Of the normal, which tells the two sides of a sheet apart.
    facing: DVec3,
    moment: DVec3,
    /// Of each coordinate's square.
    spread: DVec3,
}

impl Form {
    /// As seen from a rigid frame.
    pub fn of(parts: &[Item], frame: &DAffine3) -> Self {
        let back = frame.matrix3.transpose();
        let seen = |part: &Item| {
            let DAffine3 { matrix3, translation } = part.matrix();
            DAffine3::from_mat3_translation(back * matrix3, back * (translation - frame.translation))
        };
        let mut corners = Vec::new();
        for part in parts {
            let matrix = seen(part);
            corners.extend(points(part).iter().map(|&point| matrix.transform_point3(point)));
        }
        let first = corners.first().copied().unwrap_or_default();
        let middle =
            first + corners.iter().map(|corner| corner - first).sum::<DVec3>() / corners.len().max(1) as f64;
        corners.iter_mut().for_each(|corner| *corner -= middle);
        let mut patches = BTreeMap::<u64, Patch>::new();
        for part in parts {
            let name = |slot: Option<u32>| {
                Digest::of(&(slot.map(|slot| part.materials.look(slot)), kind(part))).bits()
            };
            let Some(mesh) = part.geometry.surface() else {
                patches.entry(name(None)).or_default();
                continue;
            };
            let names: Vec<u64> = (0..mesh.slot_count() as u32).map(Some).map(name).collect();
            let matrix = DAffine3::from_translation(-middle) * seen(part);
            for (index, face) in mesh.faces.iter().enumerate() {
                patches.entry(names[face.slot as usize]).or_default().add_face(mesh, index, &matrix);
            }
        }
        let [volume, length] = [Item::volume, Item::length].map(|measure| parts.iter().map(measure).sum());
        Self { middle, corners, patches, parts: parts.len(), volume, length }
    }

    /// Equal forms in one place share it, and few others do.
    pub fn rough_key(&self) -> Digest {
        let reach = self.corners.iter().map(|corner| corner.length_squared()).fold(0.0, f64::max).sqrt();
        let figures = self.middle.extend(reach).to_array().map(|figure| bucket(figure, SURVEY) as u64);
        Digest::of(&(figures, self.corners.len(), Vec::from_iter(self.patches.keys().copied())))
    }

    /// An upright frame at its middle, with +X toward the first corner that lies off the axis.
    pub fn own_frame(&self) -> DAffine3 {
        let mut level = self.corners.iter().map(|corner| corner.with_y(0.0));
        let right = level.find(|way| way.length() > 10.0 * SURVEY).map_or(DVec3::X, DVec3::normalize);
        DAffine3::from_cols(right, DVec3::Y, right.cross(DVec3::Y), self.middle)
    }

    pub fn coincides_with(&self, other: &Self) -> bool {
        self.middle.abs_diff_eq(other.middle, TOLERANCE) && self.has_shape_of(other)
    }

    /// Wherever its middle is.
    pub fn has_shape_of(&self, other: &Self) -> bool {
        self.parts == other.parts
            && self.patches.keys().eq(other.patches.keys())
            && self.figures().zip(other.figures()).all(is_same)
            && self.has_corners_of(other)
    }

    pub fn has_corners_of(&self, other: &Self) -> bool {
        let agree_along = |&axis: &DVec3| self.sorted_along(axis).zip(other.sorted_along(axis)).all(is_same);
        self.corners.len() == other.corners.len() && SKEW_AXES.iter().all(agree_along)
    }

    fn sorted_along(&self, axis: DVec3) -> impl Iterator<Item = f64> {
        let mut places: Vec<f64> = self.corners.iter().map(|corner| corner.dot(axis)).collect();
        places.sort_unstable_by(f64::total_cmp);
        places.into_iter()
    }

    fn figures(&self) -> impl Iterator<Item = f64> {
        [self.volume, self.length].into_iter().chain(self.patches.values().flat_map(Patch::figures))
    }
}

/// The class and the type of the element that an item is a part of.
pub fn kind(item: &Item) -> Option<(u8, &str)> {
    let record = &item.element.as_ref()?.record;
    Some((record.class? as u8, &record.type_name))
}

fn is_same((a, b): (f64, f64)) -> bool {
    (a - b).abs() <= TOLERANCE + ROUNDING * a.abs()
}

/// A bare frame is known by its axes.
fn points(item: &Item) -> &[DVec3] {
    match (&item.geometry, item.geometry.surface()) {
        (_, Some(mesh)) => &mesh.positions,
        (Geometry::Path(path), _) => &path.points,
        _ => &[DVec3::ZERO, DVec3::X, DVec3::Y, DVec3::Z],
    }
}

impl Patch {
    fn add_face(&mut self, mesh: &Mesh, face: usize, matrix: &DAffine3) {
        for index in mesh.face_triangles(face) {
            let [a, b, c] = mesh.placed_points(index, matrix);
            let facing = triangle::cross([a, b, c]) / 2.0;
            let sum = a + b + c;
            self.area += facing.length();
            self.facing += facing;
            self.moment += sum * facing.length() / 3.0;
            self.spread += (a * a + b * b + c * c + sum * sum) * facing.length() / 12.0;
        }
    }

    /// Its area, its mean normal, its centroid and its radii of gyration.
    fn figures(&self) -> impl Iterator<Item = f64> {
        let mean = |sum: DVec3| sum / self.area.max(f64::MIN_POSITIVE);
        let means = [mean(self.facing), mean(self.moment), mean(self.spread).map(f64::sqrt)];
        [self.area].into_iter().chain(means.into_iter().flat_map(|mean| mean.to_array()))
    }
}
