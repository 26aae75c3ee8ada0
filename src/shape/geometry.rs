//! Immutable geometry that items share.

use crate::base::digest::{Content, Digest, Digester};
use crate::base::memo::Memoised;
use crate::geometry::{Bounds, Closure, Mesh, Path, Plane, Region};
use glam::DVec3;
use std::ops::Deref;
use std::sync::{Arc, OnceLock};

/// A value with a digest that stands for it in memo keys.
pub struct Keyed<T> {
    pub key: Digest,
    value: T,
}

impl<T> Keyed<T> {
    pub fn new(key: Digest, value: T) -> Arc<Self> {
        Arc::new(Self { key, value })
    }
}

impl<T> Deref for Keyed<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.value
    }
}

/// A region, with the sheet that shows it once somebody asks.
pub struct Flat {
    region: Region,
    sheet: OnceLock<Box<Mesh>>,
}

impl Deref for Flat {
    type Target = Region;

    fn deref(&self) -> &Region {
        &self.region
    }
}

/// A mesh is keyed by how it was made, which costs nothing; a region or a path by its points.
#[derive(Clone, Default)]
pub enum Geometry {
    #[default]
    None,
    Mesh(Arc<Keyed<Mesh>>),
    Region(Arc<Keyed<Flat>>),
    Path(Arc<Keyed<Path>>),
}

impl From<Region> for Geometry {
    fn from(region: Region) -> Self {
        let key = Digest::of(&("region", region.plane == Plane::Plan, &region.rings));
        Self::Region(Keyed::new(key, Flat { region, sheet: OnceLock::new() }))
    }
}

impl From<Option<Region>> for Geometry {
    fn from(region: Option<Region>) -> Self {
        region.map_or(Self::None, Self::from)
    }
}

impl From<Path> for Geometry {
    fn from(path: Path) -> Self {
        Self::Path(Keyed::new(Digest::of(&("path", path.closed, &path.points)), path))
    }
}

impl Geometry {
    pub fn key(&self) -> Digest {
        match self {
            Self::None => Digest::default(),
            Self::Mesh(mesh) => mesh.key,
            Self::Region(region) => region.key,
            Self::Path(path) => path.key,
        }
    }

    pub fn region(&self) -> Option<&Region> {
        if let Self::Region(region) = self { Some(region) } else { None }
    }

    /// What it is, for messages.
    pub fn noun(&self) -> &'static str {
        match self {
            Self::None => "a bare frame",
            Self::Mesh(mesh) => match mesh.closure {
                Closure::Sheet => "a sheet",
                _ if mesh.is_tangled() => "a solid that crosses itself (pass it through `repair`)",
                _ if mesh.volume() < 0.0 => "an inside-out solid (pass it through `repair`)",
                _ => "a solid",
            },
            Self::Region(_) => "a region",
            Self::Path(_) => "a path",
        }
    }

    /// The triangles that draw it.
    pub fn surface(&self) -> Option<&Mesh> {
        match self {
            Self::Mesh(mesh) => Some(mesh),
            Self::Region(flat) => Some(flat.sheet.get_or_init(|| Box::new(flat.region.sheet()))),
            Self::None | Self::Path(_) => None,
        }
    }

    /// The bounds of its points after a map.
    pub fn bounds_under(&self, map: impl Fn(DVec3) -> DVec3) -> Bounds {
        match self {
            Self::None => Bounds::of([map(DVec3::ZERO)]),
            Self::Mesh(mesh) => Bounds::of(mesh.positions.iter().copied().map(map)),
            Self::Region(region) => Bounds::of(region.points().map(|point| map(region.plane.lift(point)))),
            Self::Path(path) => Bounds::of(path.points.iter().copied().map(map)),
        }
    }

    pub fn bounds(&self) -> Bounds {
        match self {
            Self::Mesh(mesh) => mesh.bounds(),
            _ => self.bounds_under(|point| point),
        }
    }
}

impl Content for Geometry {
    fn feed(&self, digester: &mut Digester) {
        digester.add(&self.key());
    }
}

impl Memoised for Geometry {
    fn bytes(&self) -> usize {
        match self {
            Self::None => 0,
            Self::Mesh(mesh) => mesh.bytes(),
            Self::Region(region) => {
                size_of::<Keyed<Flat>>()
                    + region.rings.iter().map(|ring| 24 + size_of_val(&ring[..])).sum::<usize>()
            }
            Self::Path(path) => size_of::<Keyed<Path>>() + size_of_val(&path.points[..]),
        }
    }

    fn is_in_use(&self) -> bool {
        matches!(self, Self::Mesh(mesh) if Arc::strong_count(mesh) > 1)
    }
}
