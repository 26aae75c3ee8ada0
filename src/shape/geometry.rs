//! Immutable geometry that items share.

use crate::base::digest::{Content, Digest, Digester};
use crate::base::memo::Memoised;
use crate::base::memory::{self, Claim};
use crate::geometry::planar::{Edge, EdgeTree};
use crate::geometry::query::proximity::Figure;
use crate::geometry::{Bounds, Bvh, Closure, Mesh, Path, Plane, Region, SURVEY};
use glam::{DVec2, DVec3};
use std::borrow::Cow;
use std::ops::Deref;
use std::sync::{Arc, OnceLock};

/// An outline of more points is worth a tree, and counts toward the limit on geometry.
const LONG_OUTLINE: usize = 64;

/// A value with a digest that stands for it in memo keys.
pub struct Keyed<T> {
    pub key: Digest,
    value: T,
    claim: Claim,
}

impl<T> Keyed<T> {
    pub fn new(key: Digest, value: T) -> Arc<Self> {
        Arc::new(Self { key, value, claim: Claim::default() })
    }
}

impl<T> Deref for Keyed<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.value
    }
}

/// A region with its measures, and with the sheet that shows it and the tree that searches it once somebody asks.
pub struct Flat {
    region: Region,
    extent: [DVec2; 2],
    points: usize,
    sheet: OnceLock<Box<Mesh>>,
    tree: OnceLock<Box<EdgeTree>>,
}

impl From<Region> for Flat {
    fn from(region: Region) -> Self {
        let points = region.rings.iter().map(Vec::len).sum();
        Self { extent: region.extent(), points, region, sheet: OnceLock::new(), tree: OnceLock::new() }
    }
}

impl Flat {
    /// A figure that is the same as the region within a window of its (u, v).
    pub fn figure_within(&self, window: [DVec2; 2]) -> (Vec<DVec2>, Vec<Edge>) {
        if self.points <= LONG_OUTLINE {
            return self.region.loose_figure();
        }
        let tree = self.tree.get_or_init(|| Box::new(EdgeTree::new(self.region.figure())));
        // Its frame must not come near what lies in the window.
        tree.excerpt([window[0] - SURVEY, window[1] + SURVEY])
    }
}

impl Deref for Flat {
    type Target = Region;

    fn deref(&self) -> &Region {
        &self.region
    }
}

/// A path with its bounds, and a tree over its segments once somebody asks.
pub struct Line {
    path: Path,
    bounds: Bounds,
    tree: OnceLock<Box<Bvh>>,
}

impl Deref for Line {
    type Target = Path;

    fn deref(&self) -> &Path {
        &self.path
    }
}

/// A mesh is keyed by how it was made, which costs nothing; a region or a path by its points.
#[derive(Clone, Default)]
pub enum Geometry {
    #[default]
    None,
    Mesh(Arc<Keyed<Mesh>>),
    Region(Arc<Keyed<Flat>>),
    Path(Arc<Keyed<Line>>),
}

impl From<Region> for Geometry {
    fn from(region: Region) -> Self {
        let key = Digest::of(&("region", region.plane == Plane::Plan, &region.rings));
        Self::Region(Keyed::new(key, region.into()))
    }
}

impl From<Option<Region>> for Geometry {
    fn from(region: Option<Region>) -> Self {
        region.map_or(Self::None, Self::from)
    }
}

impl From<Path> for Geometry {
    fn from(path: Path) -> Self {
        let key = Digest::of(&("path", path.closed, &path.points));
        Self::Path(Keyed::new(
            key,
            Line { bounds: Bounds::of(path.points.iter().copied()), path, tree: OnceLock::new() },
        ))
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

    /// A path, or the outlines of a region. Anything else has none.
    pub fn paths(&self) -> Cow<'_, [Path]> {
        match self {
            Self::Path(path) => Cow::Borrowed(std::slice::from_ref::<Path>(path)),
            other => Cow::Owned(other.region().map(Region::outlines).unwrap_or_default()),
        }
    }

    /// What it is, for messages.
    pub fn noun(&self) -> &'static str {
        match self {
            Self::None => "a bare frame",
            Self::Mesh(mesh) => match mesh.closure {
                Closure::Sheet => "a sheet",
                _ if mesh.is_self_intersecting() => "a solid that crosses itself (pass it through `repair`)",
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

    /// What distances to it are measured on.
    pub fn figure(&self) -> Figure<'_> {
        match (self, self.surface()) {
            (_, Some(mesh)) => Figure::Mesh(mesh),
            (Self::Path(line), _) => Figure::Path(
                line,
                line.tree.get_or_init(|| Box::new(Bvh::new(line.segments().map(Bounds::of)))),
            ),
            _ => Figure::Origin,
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
            Self::Region(flat) => Bounds::of(flat.extent.map(|corner| flat.plane.lift(corner))),
            Self::Path(line) => line.bounds,
            Self::None => Bounds::of([DVec3::ZERO]),
        }
    }

    /// How many points a region or a path has.
    pub fn point_count(&self) -> usize {
        match self {
            Self::Region(flat) => flat.points,
            Self::Path(path) => path.points.len(),
            Self::None | Self::Mesh(_) => 0,
        }
    }
}

impl Content for Geometry {
    fn feed(&self, digester: &mut Digester) {
        digester.add(&self.key());
    }
}

impl Memoised for Geometry {
    fn claim_bytes(&self) -> usize {
        match self {
            Self::None => 0,
            Self::Mesh(mesh) => mesh.claim.once(|| {
                let buffers = [
                    memory::of_vec(&mesh.positions),
                    memory::of_vec(&mesh.vertices),
                    memory::of_vec(&mesh.triangles),
                    memory::of_vec(&mesh.faces),
                ];
                memory::of_arc(mesh) + buffers.iter().sum::<usize>()
            }),
            Self::Region(region) => region.claim.once(|| {
                let points: usize = region.rings.iter().map(memory::of_vec).sum();
                memory::of_arc(region) + memory::of_vec(&region.rings) + points
            }),
            Self::Path(path) => path.claim.once(|| memory::of_arc(path) + memory::of_vec(&path.points)),
        }
    }

    /// A long outline has a triangle for each point once it is shown or extruded.
    fn triangles_worth(&self) -> usize {
        Some(self.point_count()).filter(|&points| points > LONG_OUTLINE).unwrap_or(0)
    }

    fn is_in_use(&self) -> bool {
        match self {
            Self::None => false,
            Self::Mesh(mesh) => Arc::strong_count(mesh) > 1,
            Self::Region(region) => Arc::strong_count(region) > 1,
            Self::Path(path) => Arc::strong_count(path) > 1,
        }
    }
}
