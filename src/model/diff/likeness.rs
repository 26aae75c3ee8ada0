//! Digests that say whether two things look the same.

use super::labels::Labels;
use crate::base::digest::{Digest, Digester};
use crate::geometry::{Mesh, triangle};
use crate::shape::{Geometry, Identity, Item, bucket};
use glam::{DAffine3, DVec3};
use smallvec::SmallVec;
use std::collections::BTreeMap;

/// In metres, or in square or cubic ones. A smaller difference may go unseen.
const STEP: f64 = 1e-6;

/// An item, or an element with all its parts.
pub struct Thing<'a> {
    pub identity: Identity,
    pub frame: DAffine3,
    pub parts: &'a [Item],
    /// A digest of its parts' labels.
    pub labels: u64,
    /// A digest of the storey that it is tagged with, which may change when it only moves.
    pub storey: Digest,
}

impl<'a> Thing<'a> {
    pub fn new(identity: Identity, frame: DAffine3, parts: &'a [Item], labels: &Labels) -> Self {
        // However many parts it has, a label that they share counts once.
        let mut digests: SmallVec<[u64; 4]> = parts.iter().map(|part| labels.digest(&part.tags)).collect();
        digests.sort_unstable();
        digests.dedup();
        let storey = Digest::of(&parts.first().and_then(|part| part.tags.get("storey")));
        Self { identity, frame, parts, labels: digests.into_iter().fold(0, u64::wrapping_add), storey }
    }

    /// A digest of all the tags that are compared.
    pub fn tags(&self) -> Digest {
        Digest::of(&(self.labels, self.storey))
    }

    /// A digest of how it was made and where it is. It costs little, and settles nearly all things.
    pub fn making(&self) -> Digest {
        let mut key = Digester::default();
        for part in self.parts {
            key.add(&part.shape_key()).add(&part.frame).add(&part.materials).add(&kind(part));
        }
        key.finish()
    }

    /// A digest of its corners, its volume and where each paint lies, however it was made and triangulated.
    pub fn form_in(&self, frame: &DAffine3) -> Digest {
        let back = frame.inverse();
        let forms = self.parts.iter().map(|part| form(part, &(back * part.matrix())));
        Digest::of(&in_any_order(forms))
    }
}

/// The class and the type of the element that an item is a part of.
fn kind(item: &Item) -> Option<(u8, &str)> {
    let record = &item.element.as_ref()?.record;
    Some((record.class? as u8, &record.type_name))
}

fn form(item: &Item, matrix: &DAffine3) -> Digest {
    let mesh = item.geometry.surface();
    let points = match (&item.geometry, mesh) {
        (_, Some(mesh)) => &mesh.positions[..],
        (Geometry::Path(path), _) => &path.points,
        _ => &[DVec3::ZERO, DVec3::X, DVec3::Y, DVec3::Z],
    };
    let corners = points.iter().map(|&point| Digest::of(&in_steps(matrix.transform_point3(point))));
    let paints = mesh.into_iter().flat_map(|mesh| patches(mesh, matrix)).map(|(slot, patch)| {
        let centroid = matrix.translation + patch.moment / patch.area.max(f64::MIN_POSITIVE);
        let spread =
            patch.spread / patch.area.max(f64::MIN_POSITIVE) - (centroid - matrix.translation).powf(2.0);
        let figures = [DVec3::splat(patch.area), patch.facing, centroid, spread].map(in_steps);
        Digest::of(&(item.materials.look(slot), figures))
    });
    let sizes = in_steps(DVec3::new(item.volume(), item.length(), 0.0));
    Digest::of(&([in_any_order(corners), in_any_order(paints)], sizes, kind(item)))
}

/// Integrals over the faces of one slot, about their item's origin.
#[derive(Default)]
struct Patch {
    area: f64,
    /// Of the normal, which tells the two sides of a sheet apart.
    facing: DVec3,
    moment: DVec3,
    /// Of each coordinate's square.
    spread: DVec3,
}

fn patches(mesh: &Mesh, matrix: &DAffine3) -> BTreeMap<u32, Patch> {
    let handedness = matrix.matrix3.determinant().signum();
    let mut patches = BTreeMap::<u32, Patch>::new();
    for (face, slot) in mesh.faces.iter().map(|face| face.slot).enumerate() {
        let patch = patches.entry(slot).or_default();
        for [a, b, c] in
            mesh.face_triangles(face).map(|index| mesh.points(index).map(|point| matrix.matrix3 * point))
        {
            let facing = triangle::cross([a, b, c]) * handedness / 2.0;
            let sum = a + b + c;
            patch.area += facing.length();
            patch.facing += facing;
            patch.moment += sum * facing.length() / 3.0;
            patch.spread += (a * a + b * b + c * c + sum * sum) * facing.length() / 12.0;
        }
    }
    patches
}

fn in_steps(figures: DVec3) -> [u64; 3] {
    figures.to_array().map(|figure| bucket(figure, STEP) as u64)
}

fn in_any_order(digests: impl Iterator<Item = Digest>) -> u64 {
    digests.map(Digest::bits).fold(0, u64::wrapping_add)
}
