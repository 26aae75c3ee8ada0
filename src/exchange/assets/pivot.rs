//! Where an asset stands, and its items as seen from there.
//!
//! Whatever has moved, turned or evenly scaled the whole asset since its node ran goes to its pivot, so that copies
//! share a mesh. A mirror or an uneven stretch stays in the mesh, since engines handle those badly on a node.

use crate::geometry::{Bounds, Result};
use crate::shape::{BroughtShape, Item, bucket, is_rigid, quantised_matrix, seen_from_about};
use glam::{DAffine3, DMat3, DVec3};
use indexmap::IndexMap;
use std::sync::Arc;

/// The foot of an asset is what lies within this many metres of its lowest point, or within a quarter of its height.
const FOOT: f64 = 0.5;

/// Unless this share of an asset stands square to one direction, it is rubble and has no front.
const SQUARE_SHARE: f64 = 1.0 / 3.0;

pub struct Pivot {
    /// Rigid and right-handed, and near the asset.
    axes: DAffine3,
    scale: f64,
    /// The middle of its foot, in those axes and before the scale.
    foot: DVec3,
    /// How the asset has moved since its node ran.
    motion: DAffine3,
}

impl Pivot {
    /// There must be one member at least.
    pub fn of(members: &[Item]) -> Result<Self> {
        let has_faces = |item: &&Item| item.geometry.surface().is_some();
        let first = members.iter().find(has_faces).unwrap_or(&members[0]);
        let motion = first.asset.as_ref().map_or(DAffine3::IDENTITY, |part| part.motion(&first.frame));
        let scale = motion.matrix3.determinant().abs().cbrt();
        let turn = motion.matrix3 / scale;
        let (turn, scale) = if is_rigid(&turn, 1e-9) {
            let unmirrored = turn * DMat3::from_diagonal(DVec3::new(turn.determinant().signum(), 1.0, 1.0));
            (unmirrored, if (scale - 1.0).abs() < 1e-9 { 1.0 } else { scale })
        } else {
            (DMat3::IDENTITY, 1.0)
        };
        let origin = first.matrix().transform_point3(first.geometry.bounds().far_centre());
        let axes = DAffine3::from_mat3_translation(turn * heading(members, &turn), origin);
        let mut pivot = Self { axes, scale, foot: DVec3::ZERO, motion };
        let mut near =
            members.iter().filter(has_faces).map(|item| pivot.local(item)).collect::<Result<Vec<_>>>()?;
        if near.is_empty() {
            near.push(pivot.local(first)?);
        }
        pivot.foot = quantised_matrix(DAffine3::from_translation(foot(&near))).translation;
        Ok(pivot)
    }

    /// An item with no geometry that stands for the pivot in the world.
    pub fn in_world(&self) -> Item {
        let frame = self.axes * DAffine3::from_translation(self.foot * self.scale);
        let stretch = (self.scale != 1.0).then(|| Arc::new(DMat3::IDENTITY * self.scale));
        Item { frame, stretch, ..Item::default() }
    }

    /// A member, in the asset's own coordinates.
    pub fn local(&self, item: &Item) -> Result<Item> {
        let centre = item.stretching().transform_point3(item.geometry.bounds().far_centre());
        let frame = seen_from_about(&self.axes, &item.frame, centre);
        let mut local = Item { frame, storey: None, asset: None, ..item.clone() };
        if self.scale != 1.0 {
            local = local.placed(DAffine3::from_scale(DVec3::splat(1.0 / self.scale)) * frame)?;
        }
        local.frame.translation -= self.foot;
        Ok(local)
    }

    /// Likewise, a shape of a level or a collider that the asset's node was given.
    pub fn brought(&self, shape: &BroughtShape) -> Result<Item> {
        self.local(&Item::from_brought(shape, &self.motion)?)
    }
}

/// The turn about the vertical of the first member that stands as most of the asset does. `turn` gives the vertical.
fn heading(members: &[Item], turn: &DMat3) -> DMat3 {
    // Under each direction, less any right angles: the first member's turn, and the size of all that stand so.
    let mut directions = IndexMap::<i64, (DMat3, f64)>::new();
    for item in members.iter().filter(|item| item.geometry.surface().is_some()) {
        let frame = DAffine3::from_mat3(turn.transpose() * item.frame.matrix3);
        let upright = Item { frame, ..Item::default() }.upright_frame().matrix3;
        let degrees = upright.x_axis.z.atan2(upright.x_axis.x).to_degrees();
        let size = (item.stretching().matrix3.abs() * item.geometry.bounds().size()).length_squared();
        directions.entry(bucket(degrees, 0.01).rem_euclid(9000)).or_insert((upright, 0.0)).1 += size;
    }
    let whole: f64 = directions.values().map(|(_, size)| size).sum();
    let most = directions
        .into_values()
        .reduce(|most, next| if next.1 > most.1 * (1.0 + 1e-6) { next } else { most });
    most.filter(|(_, size)| *size >= SQUARE_SHARE * whole).map_or(DMat3::IDENTITY, |(upright, _)| upright)
}

/// The middle of the lowest part of some items, at the level of their lowest point.
fn foot(items: &[Item]) -> DVec3 {
    let rough = items.iter().map(Item::rough_bounds).fold(Bounds::EMPTY, Bounds::union);
    let exact = |item: &Item| {
        let matrix = item.matrix();
        item.geometry.bounds_under(|point| matrix.transform_point3(point))
    };
    let lowest = items.iter().fold(f64::INFINITY, |lowest, item| {
        if item.rough_bounds().min.y < lowest { lowest.min(exact(item).min.y) } else { lowest }
    });
    // The odd millimetre keeps round heights off the border.
    let top = lowest + FOOT.min((rough.max.y - lowest) / 4.0) + 0.0013;
    let mut foot = Bounds::EMPTY;
    for item in items.iter().filter(|item| item.rough_bounds().min.y <= top) {
        let matrix = item.matrix();
        let points = item.geometry.surface().map_or(&[DVec3::ZERO][..], |mesh| &mesh.positions);
        let points = points.iter().map(|&point| matrix.transform_point3(point));
        foot = foot.union(Bounds::of(points.filter(|point| point.y <= top)));
    }
    if foot.is_empty() { DVec3::ZERO } else { foot.centre().with_y(lowest) }
}
