//! One whole element.

use crate::base::digest::{Digest, Digester};
use crate::base::words::{rounded, shortened};
use crate::geometry::{Bounds, Mesh};
use crate::shape::{
    Class, Filling, Geometry, Identity, Item, Layer, Material, Particulars, Placed, Record, Scalar, WallLine,
};
use glam::{DAffine3, DMat3, DVec2, DVec3};
use smol_str::SmolStr;
use std::sync::Arc;

/// No storey is lower, in metres. A lower wall is a parapet or a fence.
pub const HEADROOM: f64 = 1.8;
/// About the vertical.
pub const HALF_TURN: DAffine3 = DAffine3::from_cols(DVec3::NEG_X, DVec3::Y, DVec3::NEG_Z, DVec3::ZERO);

#[derive(Clone)]
pub struct Element {
    /// `None` for an item that is no element.
    pub class: Option<Class>,
    pub output: SmolStr,
    /// No other element has it.
    pub identity: Identity,
    /// One at least. The first gives the element its tags.
    pub parts: Vec<Item>,
    /// In the world; loose in plan if it is turned, but true in height.
    pub bounds: Bounds,
    /// Never mirrored. It is upright, unless it is that of a window in a slope.
    pub frame: DAffine3,
    /// `None` if it belongs to the site.
    pub place: Option<Place>,
    /// For one side of a wall.
    pub side: Option<Arc<WallSide>>,
    pub size: Size,
    /// What equal windows or doors share, as in `W1215`.
    pub mark: SmolStr,
    /// Of a space, the number of the smallest one that it lies in, as a room does in a flat.
    pub within: Option<usize>,
    /// An upper floor of a space that has several, and is counted on its lowest.
    pub is_upper_floor: bool,
}

/// The numbers of a building, and of a storey there.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Place {
    pub building: usize,
    pub storey: usize,
}

/// In the frame of the element's first part.
#[derive(Clone)]
pub struct WallSide {
    /// The solid before its openings were cut.
    pub blank: Placed<Geometry>,
    /// Its foot, half way between its faces.
    pub axis: Vec<[DVec3; 2]>,
    pub thickness: f64,
    pub line: Arc<WallLine>,
    /// How many of the element's parts lie in it. Any others are piers or mouldings.
    pub layers: usize,
}

#[derive(Clone, Copy, Default)]
pub struct Size {
    /// Turns the element's frame about its Y, so that X runs along its width.
    pub turn: DMat3,
    /// Along those axes.
    pub bounds: Bounds,
    pub length: f64,
    /// Of one side.
    pub area: f64,
    pub volume: f64,
    /// Of a wall or a slab, before anything was cut from it.
    pub thickness: f64,
    /// Of a slab, round the outside only.
    pub outer_perimeter: f64,
    /// Of a space, with its wells and its share of the walls.
    pub gross_area: f64,
    /// Of a roof's upper faces.
    pub slope_area: f64,
    /// How far the corners of a window or a door lie from its middle, across and up. It tells one pattern of bars from another.
    pub spread: DVec2,
}

impl Size {
    pub fn width(&self) -> f64 {
        self.bounds.size().x
    }

    pub fn height(&self) -> f64 {
        self.bounds.size().y
    }
}

impl Element {
    pub fn is_upright(&self) -> bool {
        self.frame.y_axis.y > 0.99
    }

    /// It is part of a building, and no plain item.
    pub fn is_built(&self) -> bool {
        self.class.is_some() && self.place.is_some()
    }

    pub fn new(class: Option<Class>, output: SmolStr, identity: Identity, parts: Vec<Item>) -> Self {
        Self {
            class,
            output,
            identity,
            bounds: parts.iter().map(bounds_of).fold(Bounds::EMPTY, Bounds::union),
            frame: if class.is_some_and(Class::fills_opening) || class == Some(Class::Panel) {
                facing_frame(&parts)
            } else {
                upright(&parts[0].frame)
            },
            parts,
            place: None,
            side: None,
            size: Size::default(),
            mark: SmolStr::default(),
            within: None,
            is_upper_floor: false,
        }
    }

    pub fn is(&self, class: Class) -> bool {
        self.class == Some(class)
    }

    pub fn fills_opening(&self) -> bool {
        self.class.is_some_and(Class::fills_opening)
    }

    pub fn record(&self) -> Option<&Record> {
        self.parts[0].record()
    }

    pub fn lines(&self) -> impl Iterator<Item = &WallLine> {
        self.parts[0].wall_lines().iter().map(|line| &*line.what)
    }

    /// A wall along a line, which is as high as a room.
    pub fn is_full_wall(&self) -> bool {
        self.is(Class::Wall) && self.lines().next().is_some() && self.bounds.size().y >= HEADROOM
    }

    /// Whether it shows that people stand on its floor.
    pub fn is_lived_in(&self) -> bool {
        self.is(Class::Space) || self.is_full_wall()
    }

    /// Whether it makes a building, and is not just in one.
    pub fn is_structure(&self) -> bool {
        self.is_lived_in() || matches!(self.class, Some(Class::Slab | Class::Roof))
    }

    /// Whether nearly all of a wall is as high as its highest point, as a gable is not.
    pub(super) fn is_level_topped(&self) -> bool {
        let Some(mesh) = self.parts[0].geometry.surface() else { return false };
        let upward =
            (0..mesh.faces.len()).map(|face| mesh.face_centre(face).1).filter(|normal| normal.y > 0.0);
        let [level, all] = upward.fold([0.0; 2], |[level, all], normal| {
            [level + if normal.y > 0.999 * normal.length() { normal.y } else { 0.0 }, all + normal.y]
        });
        level > 0.5 * all
    }

    /// Of the parts of one side of a wall that lie within that side; of any other element, of all its parts.
    pub fn volume_of_side(&self) -> f64 {
        self.own_parts().iter().map(Item::volume).sum()
    }

    /// Without the piers and mouldings of one side of a wall.
    pub fn own_parts(&self) -> &[Item] {
        &self.parts[..self.side.as_ref().map_or(usize::MAX, |side| side.layers).min(self.parts.len())]
    }

    pub fn filling(&self) -> Option<&Filling> {
        match &self.record()?.particulars {
            Particulars::Filling(filling) => Some(filling),
            _ => None,
        }
    }

    /// Of a wall, from the outside in: those that it has parts for, or all of them if it is one solid.
    pub fn layers(&self) -> Vec<(&Layer, &Item)> {
        let mut layers = Vec::new();
        for part in self.own_parts() {
            let Some(line) = part.wall_lines().first() else {
                continue;
            };
            let line =
                self.side.as_ref().filter(|side| side.layers == 1).map_or(&line.what, |side| &side.line);
            let is_own = |(index, _): &(usize, &Layer)| line.layer.is_none_or(|own| own == *index);
            layers.extend(
                line.layers.iter().enumerate().filter(is_own).map(|(index, layer)| (index, layer, part)),
            );
        }
        layers.sort_by_key(|(index, ..)| *index);
        layers.dedup_by_key(|(index, ..)| *index);
        layers.into_iter().map(|(_, layer, part)| (layer, part)).collect()
    }

    /// The same element so much higher.
    pub fn raised(&self, rise: f64) -> Self {
        let shift = DAffine3::from_translation(DVec3::Y * rise);
        let parts =
            self.parts.iter().map(|part| Item { frame: shift * part.frame, ..part.clone() }).collect();
        Self { parts, bounds: self.bounds.transformed(&shift), frame: shift * self.frame, ..self.clone() }
    }

    /// As the designer gave it, or else empty.
    pub fn type_name(&self) -> &str {
        self.record().filter(|_| self.class.is_some()).map_or("", |record| &record.type_name)
    }

    pub fn tag(&self, name: &str) -> Option<Scalar> {
        self.parts[0].tags.get(name)
    }

    /// In words by which the user can find it.
    pub fn description(&self) -> String {
        let class = self.class.map_or("item", Class::name);
        let [x, y, z] = self.bounds.centre().to_array().map(|along| rounded(along, 2));
        format!("the {class} at ({x}, {y}, {z}) in the output `{}`", shortened(&self.output))
    }

    /// What a space is called in a plan.
    pub fn room_name(&self) -> Option<String> {
        let given = Some(self.type_name().to_owned()).filter(|name| !name.is_empty());
        let tagged =
            ["room", "name", "use"].iter().filter_map(|tag| self.tag(tag)).map(|name| name.to_string());
        given.into_iter().chain(tagged).find(|name| !name.is_empty())
    }

    /// The frame that `size.bounds` is in.
    pub fn measuring_frame(&self) -> DAffine3 {
        self.frame * DAffine3::from_mat3(self.size.turn)
    }

    /// The parts that have faces, each with the matrix from its mesh to the element's frame.
    pub fn meshes(&self) -> impl Iterator<Item = (&Item, &Mesh, DAffine3)> {
        self.parts
            .iter()
            .filter_map(|part| Some((part, part.geometry.surface()?, part.matrix_in(&self.frame))))
    }

    /// Those that it is painted with, each once, in the order of its parts.
    pub fn materials(&self) -> Vec<&Material> {
        let mut materials = Vec::new();
        for part in &self.parts {
            let slots = part.geometry.surface().map_or(1, Mesh::slot_count) as u32;
            for material in (0..slots).filter_map(|slot| part.materials.paint(slot)) {
                if !materials.contains(&material) {
                    materials.push(material);
                }
            }
        }
        materials
    }

    /// Stands for its geometry within its frame.
    pub fn shape_key(&self) -> Digest {
        let mut key = Digester::default();
        for part in &self.parts {
            key.add(&part.geometry).add(&part.matrix_in(&self.frame));
        }
        key.finish()
    }

    /// Stands for each part's mesh and for how that was built, wherever they lie.
    pub(super) fn build_key(&self) -> Digest {
        let mut key = Digester::default();
        for part in &self.parts {
            key.add(&part.shape_key()).add(&part.record().map(Record::construction_key));
        }
        key.finish()
    }
}

pub(super) fn is_upright(matrix: &DAffine3) -> bool {
    let heights = matrix.matrix3.row(1);
    heights.y > 0.0 && heights.x.abs() + heights.z.abs() < 1e-9 * heights.y
}

fn bounds_of(item: &Item) -> Bounds {
    let matrix = item.matrix();
    match is_upright(&matrix) {
        true => item.rough_bounds(),
        false => item.geometry.bounds_under(|point| matrix.transform_point3(point)),
    }
}

/// As near to a frame as an upright one can be.
pub fn upright(frame: &DAffine3) -> DAffine3 {
    let level =
        |axis: DVec3| Some(axis.with_y(0.0)).filter(|level| level.length() > 1e-6).map(DVec3::normalize);
    let right = level(frame.x_axis).or_else(|| level(frame.z_axis)).unwrap_or(DVec3::X);
    DAffine3::from_cols(right, DVec3::Y, right.cross(DVec3::Y), frame.translation)
}

/// With +Z that of the first part, unless they are far thinner another way. A slit may be deeper than it is wide.
fn facing_frame(parts: &[Item]) -> DAffine3 {
    let first = &parts[0].frame;
    let bounds = parts.iter().map(|part| part.geometry.bounds().transformed(&part.matrix_in(first)));
    let size = bounds.fold(Bounds::EMPTY, Bounds::union).size();
    let thinnest = if size.min_element() < size.z / 2.0 { size.min_position() } else { 2 };
    let out = first.matrix3.col(thinnest);
    let across = Some(DVec3::Y.cross(out)).filter(|across| across.length() > 1e-6);
    let right = across.unwrap_or(first.matrix3.col(usize::from(thinnest == 0))).normalize();
    DAffine3::from_cols(right, out.cross(right), out, first.translation)
}
