//! One thing in a model.

use super::{Geometry, Materials, Scalar, Tags};
use crate::base::digest::{Content, Digest, Digester};
use crate::geometry::{Bounds, Closure, GeometryError, Mesh, Path, Plane, Result};
use glam::{DAffine3, DMat3, DVec3};
use smol_str::SmolStr;
use std::sync::Arc;

/// Where an item came from. It keys `random`, so how it is derived is part of the file format.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Id(u64);

impl Id {
    /// For something with a name of its own, such as an imported feature.
    pub fn named(name: &impl Content) -> Self {
        Self(Digest::of(&("named", name)).bits())
    }

    pub fn child(self, index: usize) -> Self {
        Self(Digest::of(&(self.0, index)).bits())
    }
}

impl Content for Id {
    fn feed(&self, digester: &mut Digester) {
        digester.add(&self.0);
    }
}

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
    pub id: Id,
}

/// Adding and taking away this number rounds to a whole one, without a call to the C library.
const WHOLE: f64 = 6_755_399_441_055_744.0;

/// A length rounded to a nanometre, so that equal things found in two ways compare equal.
pub fn steady(length: f64) -> f64 {
    ((length * 1e9 + WHOLE) - WHOLE) / 1e9
}

/// A matrix rounded to a nanometre, so that a placement found by way of two different frames is one memo key.
pub fn steadied(matrix: DAffine3) -> DAffine3 {
    let round = |vector: DVec3, steps: f64| ((vector * steps + WHOLE) - WHOLE) / steps;
    let DMat3 { x_axis, y_axis, z_axis } = matrix.matrix3;
    DAffine3::from_cols(
        round(x_axis, 1e12),
        round(y_axis, 1e12),
        round(z_axis, 1e12),
        round(matrix.translation, 1e9),
    )
}

/// A placement in the world as one within a frame, steadied.
pub fn seen_from(frame: &DAffine3, matrix: &DAffine3) -> DAffine3 {
    let back = frame.matrix3.transpose();
    // Subtracting first keeps the precision of map coordinates.
    steadied(DAffine3::from_mat3_translation(
        back * matrix.matrix3,
        back * (matrix.translation - frame.translation),
    ))
}

impl Content for Item {
    fn feed(&self, digester: &mut Digester) {
        digester.add(&self.shape_key()).add(&self.frame).add(&self.materials).add(&self.tags).add(&self.id);
    }
}

impl Item {
    /// Something made from this item: it has its frame, paint, tags and id.
    pub fn holding(&self, geometry: Geometry) -> Self {
        Self {
            geometry,
            stretch: None,
            frame: self.frame,
            materials: self.materials.clone(),
            tags: self.tags.clone(),
            id: self.id,
        }
    }

    /// One of several things made from this item, with more tags.
    pub fn child(
        &self,
        index: usize,
        geometry: Geometry,
        frame: DAffine3,
        tags: &[(SmolStr, Scalar)],
    ) -> Self {
        Self {
            geometry,
            stretch: None,
            frame,
            materials: self.materials.clone(),
            tags: self.tags.with(tags),
            id: self.id.child(index),
        }
    }

    /// The same shape and paint as another item.
    pub fn copied(&self, frame: DAffine3, tags: Tags, id: Id) -> Self {
        Self {
            geometry: self.geometry.clone(),
            stretch: self.stretch.clone(),
            frame,
            materials: self.materials.clone(),
            tags,
            id,
        }
    }

    /// A copy in a host's frame, as the host's child with this index. Its own tags win over the host's.
    pub fn put_on(&self, host: &Self, index: usize) -> Self {
        self.copied(host.frame * self.frame, host.tags.under(&self.tags), host.id.child(index))
    }

    /// From the geometry's coordinates to the item's frame.
    pub fn stretching(&self) -> DAffine3 {
        self.stretch.as_deref().map_or(DAffine3::IDENTITY, |stretch| DAffine3::from_mat3(*stretch))
    }

    /// From the geometry's coordinates to the world.
    pub fn matrix(&self) -> DAffine3 {
        if self.stretch.is_some() { self.frame * self.stretching() } else { self.frame }
    }

    /// From the geometry's coordinates to another item's frame.
    pub fn matrix_in(&self, frame: &DAffine3) -> DAffine3 {
        seen_from(frame, &self.matrix())
    }

    /// The item in a new place. Any scale or shear in it goes to the geometry, and the frame stays rigid.
    pub fn placed(&self, place: DAffine3) -> Result<Self> {
        let linear = place.matrix3;
        if (linear.transpose() * linear).abs_diff_eq(DMat3::IDENTITY, 1e-11) {
            return Ok(Self { frame: place, ..self.clone() });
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
        let stretch = steadied(DAffine3::from_mat3(rigid.transpose() * linear)).matrix3;
        let mut item =
            Self { frame: DAffine3::from_mat3_translation(rigid, place.translation), ..self.clone() };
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
        crate::base::limits::COORDINATE.check(item.rough_bounds().reach() as usize)?;
        Ok(item)
    }

    /// Its mesh, if a boolean can take it.
    pub fn solid(&self) -> Option<&Mesh> {
        match &self.geometry {
            Geometry::Mesh(mesh)
                if mesh.closure != Closure::Sheet && !mesh.is_tangled() && mesh.volume() >= 0.0 =>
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
