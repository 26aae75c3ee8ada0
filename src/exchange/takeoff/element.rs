//! One whole element.

use crate::base::digest::{Digest, Digester};
use crate::geometry::{Bounds, Mesh};
use crate::shape::{Class, Geometry, Identity, Item, Material, Placed, Record, Scalar};
use glam::{DAffine3, DMat3, DVec3};
use smol_str::SmolStr;
use std::sync::Arc;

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
    /// What equal windows or doors share, as in `W2`.
    pub mark: SmolStr,
}

/// The numbers of a building, and of a storey there.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Place {
    pub building: usize,
    pub storey: usize,
}

/// In the frame of the element's first part.
pub struct WallSide {
    /// The solid before its openings were cut.
    pub blank: Placed<Geometry>,
    /// Its foot, half way between its faces.
    pub axis: Vec<[DVec3; 2]>,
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
    pub fn new(class: Option<Class>, output: SmolStr, identity: Identity, parts: Vec<Item>) -> Self {
        Self {
            class,
            output,
            identity,
            bounds: parts.iter().map(bounds_of).fold(Bounds::EMPTY, Bounds::union),
            frame: if class.is_some_and(Class::fills_opening) {
                facing_frame(&parts)
            } else {
                upright(&parts[0].frame)
            },
            parts,
            place: None,
            side: None,
            size: Size::default(),
            mark: SmolStr::default(),
        }
    }

    pub fn is(&self, class: Class) -> bool {
        self.class == Some(class)
    }

    pub fn fills_opening(&self) -> bool {
        self.class.is_some_and(Class::fills_opening)
    }

    pub fn record(&self) -> Option<&Record> {
        self.parts[0].element.as_ref().map(|element| &*element.record)
    }

    /// As the designer gave it, or else empty.
    pub fn type_name(&self) -> &str {
        self.record().filter(|_| self.class.is_some()).map_or("", |record| &record.type_name)
    }

    pub fn tag(&self, name: &str) -> Option<Scalar> {
        self.parts[0].tags.get(name)
    }

    /// What a space is called in a plan.
    pub fn room_name(&self) -> Option<String> {
        let given = Some(self.type_name().to_owned()).filter(|name| !name.is_empty());
        given.or_else(|| ["name", "use"].iter().find_map(|tag| self.tag(tag)).map(|name| name.to_string()))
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
