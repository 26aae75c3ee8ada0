//! Flat panes in the place of windows and doors.

use super::stand_ins::{item_of, main_material, points};
use crate::geometry::build::extrude::extrude;
use crate::geometry::outline::corners::coarse_ring;
use crate::geometry::{Bounds, Closure, MeshBuilder, Plane, Region, face_axes, planar};
use crate::shape::{Class, Identity, Item, Material, Materials};
use glam::{DAffine3, DVec2, DVec3, FloatExt};
use rustc_hash::FxHashMap;
use smol_str::format_smolstr;

/// A window that is deeper than this, in metres, is a bay and no flat thing.
const DEEPEST: f64 = 0.5;

/// An outline with more corners, such as an arch's, gives way to the rectangle round it.
const MOST_CORNERS: usize = 5;

/// A pane lies this many metres before a mass, so that the two do not flicker.
const PROUD: f64 = 0.03;

/// It is laid on a mass that it is no further from than this.
const NEAR: f64 = 0.2;

/// A mass that is further before one part of a pane than before its middle is another wing.
const BULGE: f64 = 0.4;

pub struct Pane {
    /// Its origin is the middle of the pane, which lies in XY.
    pub frame: DAffine3,
    outline: Vec<DVec2>,
    material: Material,
    pub is_door: bool,
}

/// A pane for each window and door, and the items that are in none.
pub fn divide(items: &[Item]) -> (Vec<Pane>, Vec<&Item>) {
    let mut others = Vec::from_iter(items.iter().filter(|item| !is_filling(item)));
    let mut panes = Vec::new();
    for parts in fillings(items) {
        match Pane::of(&parts) {
            Some(pane) => panes.push(pane),
            None => others.extend(parts),
        }
    }
    (panes, others)
}

/// The parts of each window and door.
pub fn fillings(items: &[Item]) -> Vec<Vec<&Item>> {
    let mut fillings: Vec<Vec<&Item>> = Vec::new();
    let mut latest = FxHashMap::<Identity, usize>::default();
    for item in items.iter().filter(|item| is_filling(item)) {
        let Some(element) = &item.element else { continue };
        // Two elements may share an identity, and then have each part twice.
        let has_part = |own: &&Item| own.element.as_ref().is_some_and(|own| own.part == element.part);
        match latest.get(&element.identity).filter(|&&known| !fillings[known].iter().any(has_part)) {
            Some(&known) => fillings[known].push(item),
            None => {
                latest.insert(element.identity, fillings.len());
                fillings.push(vec![item]);
            }
        }
    }
    fillings
}

fn is_filling(item: &Item) -> bool {
    item.class().is_some_and(Class::fills_opening)
}

/// Glass that hides the rooms behind it, so that they need not be there.
pub fn opaque(material: &Material) -> Material {
    if material.opacity == 1.0 {
        return material.clone();
    }
    Material { name: format_smolstr!("{} far", material.label()), opacity: 1.0, ..material.clone() }
}

impl Pane {
    /// It lies in the largest face of the largest part, such as the glass or the leaf.
    pub fn of(parts: &[&Item]) -> Option<Self> {
        let main = parts.iter().max_by(|a, b| a.area().total_cmp(&b.area()))?;
        let mesh = main.geometry.surface()?;
        let faces = (0..mesh.faces.len()).map(|face| mesh.face_centre(face));
        let (centre, normal) = faces.max_by(|a, b| a.1.length_squared().total_cmp(&b.1.length_squared()))?;
        let matrix = main.matrix();
        let normal = (matrix.matrix3.inverse().transpose() * normal).try_normalize()?;
        let [right, up] = face_axes(normal);
        let mut frame = DAffine3::from_cols(right, up, normal, matrix.transform_point3(centre));
        let into_frame = frame.inverse();
        let seen: Vec<DVec3> = parts
            .iter()
            .flat_map(|part| points(part))
            .map(|point| into_frame.transform_point3(point))
            .collect();
        let bounds = Bounds::of(seen.iter().copied());
        let middle = bounds.centre().with_z(0.0);
        frame.translation = frame.transform_point3(middle);
        let flat: Vec<DVec2> = seen.iter().map(|point| (point - middle).truncate()).collect();
        let hull = planar::convex_hull(&flat);
        let half = bounds.size().truncate() / 2.0;
        // The second tolerance straightens the sides of what has been bent.
        let mut outlines = [0.01, 0.04].into_iter().map(|tolerance| coarse_ring(&hull, tolerance));
        let outline = outlines
            .find(|ring| (3..=MOST_CORNERS).contains(&ring.len()))
            .unwrap_or_else(|| planar::rectangle(-half, half).into());
        let is_door = main.class() == Some(Class::Door);
        let is_flat = bounds.size().z <= DEEPEST && bounds.size().truncate().min_element() > 0.01;
        is_flat.then(|| Self { frame, outline, material: opaque(&main_material(main)), is_door })
    }

    pub fn centre(&self) -> DVec3 {
        self.frame.translation
    }

    pub fn normal(&self) -> DVec3 {
        self.frame.matrix3.z_axis
    }

    pub fn area(&self) -> f64 {
        planar::ring_area(&self.outline)
    }

    /// As one face, which looks along its normal if `side` is 1 and the other way if it is −1.
    pub fn face(&self, side: f64) -> Item {
        self.moved_face(side, |_| 0.0)
    }

    /// As [`Self::face`], laid on the outside of some solids that it is in or near. `None` if there are none.
    pub fn face_on(&self, solids: &[Item], side: Option<f64>) -> Option<Item> {
        let depth = |point: DVec3, side: f64| {
            let exit = |solid: &Item| {
                let into_solid = solid.matrix().inverse();
                let way = into_solid.transform_vector3(self.normal() * side);
                let spans = solid.solid()?.spans(into_solid.transform_point3(point), way);
                spans.into_iter().find(|[entry, exit]| *entry < PROUD && *exit > -NEAR).map(|[_, exit]| exit)
            };
            solids.iter().filter_map(exit).reduce(f64::max).filter(|&depth| depth < 2.0 * DEEPEST)
        };
        let sides = [1.0, -1.0].into_iter().filter(|&own| side.is_none_or(|side| side == own));
        let (side, usual) = sides
            .filter_map(|side| Some((side, depth(self.centre(), side)?)))
            .min_by(|a, b| a.1.total_cmp(&b.1))?;
        let depth_near =
            |point: DVec3| depth(point, side).filter(|own| (-NEAR..BULGE).contains(&(own - usual)));
        let corners =
            Vec::from_iter(self.corners().map(|corner| (corner, depth_near(corner).unwrap_or(usual))));
        // Between the corners, a round or a sagging wall may come through the pane.
        let mut bulge = 0.0;
        for (index, &(from, at_from)) in corners.iter().enumerate() {
            for &(to, at_to) in &corners[..index] {
                let through =
                    |&share: &f64| Some(depth_near(from.lerp(to, share))? - at_from.lerp(at_to, share));
                bulge = [0.25, 0.5, 0.75].iter().filter_map(through).fold(bulge, f64::max);
            }
        }
        Some(self.moved_face(side, |corner| PROUD + bulge + corners[corner].1))
    }

    fn corners(&self) -> impl Iterator<Item = DVec3> {
        self.outline.iter().map(|point| self.frame.transform_point3(point.extend(0.0)))
    }

    /// `outward` gives how far the corner of a number moves the way that it looks.
    fn moved_face(&self, side: f64, outward: impl Fn(usize) -> f64) -> Item {
        let mut builder = MeshBuilder::default();
        let moved = |(index, corner)| builder.position(corner + self.normal() * side * outward(index));
        let mut ring: Vec<u32> = self.corners().enumerate().map(moved).collect();
        if side < 0.0 {
            ring.reverse();
        }
        builder.polygon(&ring);
        // It lies on a wall or closes an opening, so nobody sees its back.
        item_of(builder.finish(Closure::Unproven), Materials::new([Some(self.material.clone())]))
    }

    /// As a solid that is thick enough to stop a body.
    pub fn slab(&self) -> Item {
        const HALF_THICKNESS: f64 = 0.04;
        let region = Region { plane: Plane::Wall, rings: vec![self.outline.clone()] };
        Item {
            frame: self.frame,
            ..item_of(extrude(&region, -HALF_THICKNESS, HALF_THICKNESS), Materials::default())
        }
    }
}
