//! Reading items as the kinds of geometry that nodes need.

use super::landmarks;
use crate::base::{digest::Digest, limits};
use crate::geometry::{self, Closure, Mesh, Path, Plane, Region};
use crate::node::{Context, NodeError, OutputId, Result};
use crate::shape::{Geometry, Item, Tags, quantised_matrix};
use glam::{DAffine3, DVec2};
use std::borrow::Cow;

/// A region; or a closed path, if it lies in one of its frame's planes.
pub fn region<'a>(input: &str, item: &'a Item) -> Result<Cow<'a, Region>> {
    let wrong = || NodeError::wrong_item(input, "a region", item);
    match &item.geometry {
        Geometry::Region(region) => Ok(Cow::Borrowed(region)),
        Geometry::Path(path) if path.closed => {
            let lies_in = |plane: &Plane| {
                path.points.iter().all(|point| point.dot(plane.facing()).abs() < geometry::FLUSH)
            };
            let plane = [Plane::Plan, Plane::Wall].into_iter().find(lies_in).ok_or_else(wrong)?;
            Ok(Cow::Owned(Region::new(
                plane,
                path.points.iter().map(|&point| plane.project(point)).collect(),
                Vec::new(),
            )?))
        }
        _ => Err(wrong()),
    }
}

/// A path, or a region's outlines.
pub fn paths<'a>(input: &str, item: &'a Item) -> Result<Cow<'a, [Path]>> {
    match &item.geometry {
        Geometry::Path(_) | Geometry::Region(_) => Ok(item.geometry.paths()),
        _ => Err(NodeError::wrong_item(input, "a path or a region", item)),
    }
}

pub fn solid<'a>(input: &str, item: &'a Item) -> Result<&'a Mesh> {
    item.solid().ok_or_else(|| NodeError::wrong_item(input, "a solid", item))
}

/// The regions that a loft passes through, unless they are too few. Each is given with its place in the node's list.
pub fn sections<'a>(cx: &mut Context, items: &[(usize, &'a Item)]) -> Result<Option<Vec<Cow<'a, Region>>>> {
    if let &[(index, only)] = items {
        cx.warn_of(index, only, "a loft needs two sections or more");
    }
    if items.len() < 2 {
        return Ok(None);
    }
    let read = |&(index, item): &(usize, &'a Item)| {
        region("sections", item).map_err(|_| NodeError::bad_operand("sections", "a region", index, item))
    };
    items.iter().map(read).collect::<Result<_>>().map(Some)
}

/// A lathe's or a sweep's profile, read where it lies and projected on its plane.
pub struct Profile<'a> {
    pub geometry: &'a Geometry,
    pub place: DAffine3,
}

pub enum Drawn {
    Closed(Region),
    Open(Vec<DVec2>),
}

impl<'a> Profile<'a> {
    pub const EXPECTED: &'static str = "a region or a path";

    pub fn of(item: &'a Item) -> Option<Self> {
        let is_flat = matches!(item.geometry, Geometry::Region(_) | Geometry::Path(_));
        is_flat.then(|| Self { geometry: &item.geometry, place: quantised_matrix(item.frame) })
    }

    pub fn drawn(&self) -> geometry::Result<Drawn> {
        match self.geometry {
            Geometry::Region(region) => region
                .mapped(|point| region.plane.project(self.place.transform_point3(region.plane.lift(point))))
                .map(Drawn::Closed),
            Geometry::Path(path) => {
                let mut points: Vec<_> =
                    path.points.iter().map(|&point| self.place.transform_point3(point).truncate()).collect();
                points.dedup_by(|a, b| a.distance(*b) < geometry::FLUSH);
                if path.closed {
                    Region::new(Plane::Wall, points, Vec::new()).map(Drawn::Closed)
                } else if points.len() > 1 {
                    Ok(Drawn::Open(points))
                } else {
                    Err(geometry::GeometryError::NoLength)
                }
            }
            Geometry::None | Geometry::Mesh(_) => Err(geometry::GeometryError::NoArea),
        }
    }
}

/// A region that lies in plan.
pub fn plan<'a>(input: &str, item: &'a Item) -> Result<Cow<'a, Region>> {
    match region(input, item)? {
        region if region.plane == Plane::Plan => Ok(region),
        _ => Err(NodeError::Expected {
            expected: "a plan region".to_owned(),
            found: "a wall region".to_owned(),
        }
        .in_input(input)),
    }
}

/// The connected pieces of a region; none if it is no region.
pub fn pieces_of(geometry: &Geometry) -> Vec<Geometry> {
    match geometry.region() {
        Some(region) if region.rings.len() > 1 => region.pieces().into_iter().map(Geometry::from).collect(),
        Some(_) => vec![geometry.clone()],
        None => Vec::new(),
    }
}

/// Emits each piece of a region as a child of an item. An only piece stays itself however its shape changes.
pub fn emit_pieces(
    cx: &mut Context,
    output: impl Into<OutputId>,
    parent: &Item,
    geometry: &Geometry,
) -> Result {
    match &pieces_of(geometry)[..] {
        [only] => {
            cx.announce(1)?;
            cx.emit_to(output, parent.child(0, only.clone(), parent.frame, &Tags::default()))
        }
        pieces => emit_by_landmarks(cx, output.into(), parent, pieces, &DAffine3::IDENTITY),
    }
}

/// Emits pieces as the children of an item. `matrix` leads from its frame to the coordinates of their landmarks.
pub fn emit_by_landmarks(
    cx: &mut Context,
    output: OutputId,
    parent: &Item,
    pieces: &[Geometry],
    matrix: &DAffine3,
) -> Result {
    let landmark = |piece: &Geometry| match piece.region() {
        Some(region) => landmarks::of_region(region, matrix),
        None => landmarks::of_bounds(piece.bounds().transformed(matrix)),
    };
    cx.announce(pieces.len())?;
    for (index, (piece, key)) in
        pieces.iter().zip(landmarks::distinct(pieces.iter().map(landmark))).enumerate()
    {
        let child = parent.child(index, piece.clone(), parent.frame, &Tags::default());
        cx.emit_to(output, if parent.seed.is_of_format_1() { child } else { child.known_as(parent, key) })?;
    }
    Ok(())
}

/// A path or a region without the points that a survey has left along its straight sides.
pub fn straightened(geometry: &Geometry) -> Result<Geometry> {
    Ok(match geometry {
        Geometry::Region(region) => region.straightened().into(),
        Geometry::Path(path) => Path::new(path.corner_points(), path.closed)?.into(),
        Geometry::None | Geometry::Mesh(_) => geometry.clone(),
    })
}

/// An item [`straightened`], if that is wanted. The result is kept for all nodes and all equal items.
pub fn straight<'a>(cx: &Context, item: &'a Item, is_wanted: bool) -> Result<Cow<'a, Item>> {
    if !is_wanted || item.geometry.point_count() == 0 {
        return Ok(Cow::Borrowed(item));
    }
    let geometry = cx.share(Digest::of(&("straight", &item.geometry)), || straightened(&item.geometry))?;
    Ok(if geometry.key() == item.geometry.key() {
        Cow::Borrowed(item)
    } else {
        Cow::Owned(item.holding(geometry))
    })
}

pub fn warn_if_self_intersecting(cx: &mut Context, geometry: &Geometry) {
    if matches!(geometry, Geometry::Mesh(mesh) if mesh.closure == Closure::SelfIntersecting) {
        cx.warn("the solid crosses itself; a `repair` node makes it sound");
    }
}

/// Refuses outlines and paths that are cheap as copies, but too many to lay side by side.
pub fn check_segments<'a>(items: impl IntoIterator<Item = &'a Item>) -> Result {
    Ok(limits::SEGMENTS.check(items.into_iter().map(|item| item.geometry.point_count()).sum())?)
}

/// An item with its mesh made anew, at its true size. Any other item stays as it is.
pub fn remade(
    cx: &mut Context,
    item: &Item,
    change: impl Fn(&Mesh) -> geometry::Result<Mesh>,
) -> Result<Item> {
    let Geometry::Mesh(mesh) = &item.geometry else { return Ok(item.clone()) };
    let geometry = cx.mesh(&item.shape_key(), || match item.stretch {
        Some(_) => change(&mesh.transformed(&item.stretching())),
        None => change(mesh),
    })?;
    Ok(item.holding(geometry))
}

/// Emits what [`remade`] gives.
pub fn remake(cx: &mut Context, item: &Item, change: impl Fn(&Mesh) -> geometry::Result<Mesh>) -> Result {
    let item = remade(cx, item, change)?;
    cx.emit(item)
}
