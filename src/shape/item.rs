//! One thing in a model.

use super::frame::{is_rigid, quantised_matrix, seen_from_about};
use super::{
    AssetPart, BroughtShape, Class, ElementPart, Geometry, Identity, Materials, Particulars, Placed, Record,
    Room, Seed, Storey, Tags, WallLine,
};
use crate::base::digest::{Content, Digest, Digester};
use crate::base::{limits, memo::Memoised, memory};
use crate::geometry::{Bounds, Closure, GeometryError, Mesh, Path, Plane, Result};
use crate::texture::Legend;
use glam::{DAffine3, DMat3, DVec3};
use std::sync::Arc;

/// The default is a bare frame at the origin.
#[derive(Clone, Default)]
pub struct Item {
    pub geometry: Geometry,
    /// Scale and shear of a mesh within the frame. It never mirrors. Regions and paths have theirs baked in.
    pub stretch: Option<Arc<DMat3>>,
    /// Rigid, perhaps mirrored.
    pub frame: DAffine3,
    pub materials: Materials,
    pub tags: Tags,
    pub seed: Seed,
    pub identity: Identity,
    pub element: Option<ElementPart>,
    pub storey: Option<Storey>,
    pub asset: Option<AssetPart>,
}

impl Content for Item {
    fn feed(&self, digester: &mut Digester) {
        digester.add(&self.shape_key()).add(&self.frame).add(&self.materials).add(&self.tags);
        digester.add(&self.seed).add(&self.identity).add(&self.element).add(&self.storey).add(&self.asset);
    }
}

impl Item {
    /// Something made from this item: it has all but its shape. The outline of a solid is not that solid's element,
    /// and is not in its asset.
    pub fn holding(&self, geometry: Geometry) -> Self {
        let is_outline = matches!(self.geometry, Geometry::Mesh(_)) && !matches!(geometry, Geometry::Mesh(_));
        Self {
            element: self.element.clone().filter(|_| !is_outline),
            asset: self.asset.clone().filter(|_| !is_outline),
            geometry,
            stretch: None,
            frame: self.frame,
            materials: self.materials.clone(),
            tags: self.tags.clone(),
            seed: self.seed,
            identity: self.identity,
            storey: self.storey.clone(),
        }
    }

    /// One of several things made from this item, with more tags. Only a piece of a mesh is still an element,
    /// and in its asset.
    pub fn child(&self, index: usize, geometry: Geometry, frame: DAffine3, tags: &Tags) -> Self {
        let is_piece = matches!((&self.geometry, &geometry), (Geometry::Mesh(_), Geometry::Mesh(_)));
        Self {
            element: self.element.as_ref().filter(|_| is_piece).map(|element| element.copy(index)),
            asset: self
                .asset
                .as_ref()
                .filter(|_| is_piece)
                .map(|part| part.reframed(&(self.frame.inverse() * frame))),
            geometry,
            stretch: None,
            frame,
            materials: self.materials.clone(),
            tags: self.tags.under(tags),
            seed: self.seed.child(index),
            identity: self.identity.child(index),
            storey: self.storey.clone(),
        }
    }

    /// Makes this child of `parent` go by a key that is steadier than its position.
    pub fn known_as(mut self, parent: &Self, key: Identity) -> Self {
        self.identity = parent.identity.child(key);
        if !parent.seed.is_of_format_1() {
            self.seed = parent.seed.child(key);
        }
        if self.element.is_some() {
            self.element = parent.element.as_ref().map(|element| element.copy(key));
        }
        self
    }

    /// One of several copies of this item, with more tags.
    pub fn copy(&self, index: usize, frame: DAffine3, tags: &Tags) -> Self {
        Self {
            geometry: self.geometry.clone(),
            stretch: self.stretch.clone(),
            element: self.element.as_ref().map(|element| element.copy(index)),
            storey: self.storey.as_ref().map(|storey| storey.copy(index, &(frame * self.frame.inverse()))),
            asset: self.asset.as_ref().map(|part| part.copy(index)),
            ..self.child(index, Geometry::None, frame, tags)
        }
    }

    /// This item as a hand-made level or collider, where it stood before its asset moved by `motion`.
    pub fn into_brought(self, motion: &DAffine3) -> BroughtShape {
        let matrix = motion.inverse() * self.matrix();
        BroughtShape { geometry: self.geometry, matrix, materials: self.materials, element: self.element }
    }

    /// A hand-made level or collider, where it stands once its asset has moved by `motion`.
    pub fn from_brought(shape: &BroughtShape, motion: &DAffine3) -> Result<Self> {
        let BroughtShape { geometry, matrix, materials, element } = shape.clone();
        let at_origin = Self { geometry, materials, ..Self::default() };
        // The element's record has been stretched already.
        let placed = Self { element, ..at_origin.placed(matrix)? };
        placed.placed(*motion * placed.frame)
    }

    /// A space with no paint. It is seen only by its edges, and hides nothing.
    pub fn is_air(&self) -> bool {
        self.class() == Some(Class::Space) && self.materials.paint(0).is_none()
    }

    pub fn legend(&self) -> Option<Legend> {
        self.materials.paint(0)?.legend
    }

    /// A cell of a study's map. It is no part of the building, and casts no shade.
    pub fn is_map_cell(&self) -> bool {
        matches!(self.legend(), Some(Legend::Scale(_)))
    }

    pub fn record(&self) -> Option<&Record> {
        self.element.as_ref().map(|element| &*element.record)
    }

    /// Those along which it was built, if it is a wall.
    pub fn wall_lines(&self) -> &[Placed<Arc<WallLine>>] {
        self.record().map_or(&[], |record| &record.construction.lines)
    }

    /// The record of a space from `partitions`.
    pub fn room(&self) -> Option<&Room> {
        let Particulars::Room(room) = &self.record()?.particulars else { return None };
        Some(room)
    }

    /// How it opens, if it is a window or a door.
    pub fn swing(&self) -> Option<super::Swing> {
        let Particulars::Filling(filling) = &self.record()?.particulars else { return None };
        Some(filling.swing)
    }

    pub fn class(&self) -> Option<Class> {
        self.record()?.class
    }

    pub fn is_context(&self) -> bool {
        self.class() == Some(Class::Context)
    }

    /// Its storey, once the item has been moved to this place.
    pub(super) fn storey_at(&self, place: &DAffine3) -> Option<Storey> {
        self.storey.as_ref().map(|storey| storey.moved(&(*place * self.frame.inverse())))
    }

    /// A panel or a bare frame that is moved in its own frame, as up to a sill, is still on the same floor.
    pub(super) fn is_a_place_on_a_floor(&self) -> bool {
        match &self.geometry {
            Geometry::None => true,
            Geometry::Region(region) => region.plane == Plane::Wall,
            Geometry::Mesh(_) | Geometry::Path(_) => false,
        }
    }

    /// The same item with more tags.
    pub fn tagged(&self, tags: &Tags) -> Self {
        Self { tags: self.tags.under(tags), ..self.clone() }
    }

    /// What it holds on the heap that nothing has counted yet.
    pub fn claim_bytes(&self) -> usize {
        let stretch = self.stretch.as_ref().map_or(0, memory::share_of);
        let element = self.element.as_ref().map_or(0, ElementPart::claim_bytes);
        let shared = self.geometry.claim_bytes() + self.materials.share_of_bytes() + self.tags.claim_bytes();
        let asset = self.asset.as_ref().map_or(0, AssetPart::share_of_bytes);
        shared + stretch + element + asset + self.storey.as_ref().map_or(0, Storey::claim_bytes)
    }

    /// The transform from the geometry's coordinates to the item's frame.
    pub fn stretching(&self) -> DAffine3 {
        self.stretch.as_deref().map_or(DAffine3::IDENTITY, |stretch| DAffine3::from_mat3(*stretch))
    }

    /// The transform from the geometry's coordinates to the world.
    pub fn matrix(&self) -> DAffine3 {
        if self.stretch.is_some() { self.frame * self.stretching() } else { self.frame }
    }

    /// The transform from the geometry's coordinates to another item's frame.
    pub fn matrix_in(&self, frame: &DAffine3) -> DAffine3 {
        seen_from_about(frame, &self.matrix(), self.geometry.bounds().far_centre())
    }

    /// As [`Self::matrix_in`], for what its record holds, which has been stretched already.
    pub fn frame_in(&self, frame: &DAffine3) -> DAffine3 {
        Self { stretch: None, ..self.clone() }.matrix_in(frame)
    }

    /// Along the axes of its own frame.
    pub fn own_bounds(&self) -> Bounds {
        match &self.stretch {
            Some(stretch) => self.geometry.bounds_under(|point| **stretch * point),
            None => self.geometry.bounds(),
        }
    }

    /// The item in a new place. Any scale or shear in it goes to the geometry, and the frame stays rigid.
    pub fn placed(&self, place: DAffine3) -> Result<Self> {
        let linear = place.matrix3;
        let storey = self.storey_at(&place);
        if is_rigid(&linear, 1e-11) {
            return Ok(Self { frame: place, storey, ..self.clone() });
        }
        // A region must stay in its plane, so that plane's axes are straightened first.
        let in_plan = matches!(&self.geometry, Geometry::Region(region) if region.plane == Plane::Plan);
        let mut axes = [DVec3::ZERO; 3];
        for axis in if in_plan { [0, 2, 1] } else { [0, 1, 2] } {
            let rest = axes.iter().fold(linear.col(axis), |rest, done| rest - done * rest.dot(*done));
            axes[axis] =
                rest.try_normalize().filter(|_| rest.length() > 1e-9).ok_or(GeometryError::Flattened)?;
        }
        let rigid = DMat3::from_cols(axes[0], axes[1], axes[2]);
        let stretch = quantised_matrix(DAffine3::from_mat3(rigid.transpose() * linear)).matrix3;
        let mut item =
            Self { frame: DAffine3::from_mat3_translation(rigid, place.translation), storey, ..self.clone() };
        item.element = item.element.map(|element| element.stretched(&DAffine3::from_mat3(stretch)));
        item.asset = item.asset.map(|part| part.reframed(&DAffine3::from_mat3(stretch.inverse())));
        match &self.geometry {
            Geometry::None => {}
            Geometry::Mesh(_) => {
                let stretch = stretch * self.stretching().matrix3;
                if stretch.determinant() < 1e-30 {
                    return Err(GeometryError::Flattened);
                }
                item.stretch = Some(Arc::new(stretch));
            }
            Geometry::Region(region) => {
                item.geometry =
                    region.mapped(|point| region.plane.project(stretch * region.plane.lift(point)))?.into();
            }
            Geometry::Path(path) => {
                item.geometry =
                    Path::new(path.points.iter().map(|&point| stretch * point).collect(), path.closed)?
                        .into();
            }
        }
        limits::COORDINATE.check(item.rough_bounds().reach() as usize)?;
        Ok(item)
    }

    /// The item's mesh, if a boolean can take it.
    pub fn solid(&self) -> Option<&Mesh> {
        match &self.geometry {
            Geometry::Mesh(mesh)
                if mesh.closure != Closure::Sheet && !mesh.is_self_intersecting() && mesh.volume() >= 0.0 =>
            {
                Some(mesh)
            }
            _ => None,
        }
    }

    /// World bounds that are quick to find, and loose if the item is turned.
    pub fn rough_bounds(&self) -> Bounds {
        self.geometry.bounds().transformed(&self.matrix())
    }

    pub fn volume(&self) -> f64 {
        match &self.geometry {
            Geometry::Mesh(mesh) => mesh.volume() * self.stretching().matrix3.determinant(),
            _ => 0.0,
        }
    }

    /// All round a solid; one side of a sheet or a region.
    pub fn area(&self) -> f64 {
        match (&self.geometry, &self.stretch) {
            (Geometry::Mesh(mesh), None) => mesh.area(),
            (Geometry::Mesh(mesh), Some(stretch)) => mesh.stretched_area(stretch),
            (Geometry::Region(region), _) => region.area(),
            _ => 0.0,
        }
    }

    /// Along a path, or around a region and its holes.
    pub fn length(&self) -> f64 {
        match &self.geometry {
            Geometry::Path(path) => path.length(),
            Geometry::Region(region) => region.perimeter(),
            _ => 0.0,
        }
    }

    /// Stands for the item's shape within its frame, in a memo key.
    pub fn shape_key(&self) -> (Digest, Option<&DMat3>) {
        (self.geometry.key(), self.stretch.as_deref())
    }
}
