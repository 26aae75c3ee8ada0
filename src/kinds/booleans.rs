//! Adding, subtracting and cutting solids and regions.

use super::{clipping, construction, operands, sets};
use crate::base::limits;
use crate::geometry::boolean::{self, Combined, INHERITED_SLOT, Method, Operand, Operation};
use crate::geometry::{Closure, FLUSH, GeometryError, Path, Plane};
use crate::node::{Context, NodeError, OutputId, Result, Spec, TagNames, choices, node};
use crate::shape::{CuttingPlane, Geometry, Identity, Item, Material, Materials, Shapes, seen_from};
use glam::{DAffine3, DVec2, DVec3};

choices!(Method { "auto" => Auto, "grid" => Grid, "general" => General });

const COMBINABLE: &str = "a solid or a region";

pub fn specs() -> Vec<Spec> {
    [
        UnionInputs::spec,
        SubtractInputs::spec,
        IntersectInputs::spec,
        SliceInputs::spec,
        TrimInputs::spec,
        RepairInputs::spec,
    ]
    .map(|spec| spec("Booleans"))
    .into()
}

node! {
    /// One solid from all the solids, or one region from regions in one plane.
    Once "union" ["add", "fuse", "boolean", "combine"] => union;
    role Combines;
    struct UnionInputs<'a> {
        /// Solids or regions. The result has the first one's frame and tags.
        shapes: &'a Shapes = shapes(),
        /// `grid` insists on the box grid, and `general` on the mesh kernel.
        method: Method = choice::<Method>(),
        /// Gives one result for each value of this tag.
        by: TagNames<'a> = text("").unkeyed(),
    }
}

fn union(cx: &mut Context, UnionInputs { shapes, method, by }: UnionInputs) -> Result {
    let items = shapes.items();
    for (identity, set) in sets::to_join(cx, &items, by)? {
        unite(cx, &set, identity, method)?;
    }
    Ok(())
}

/// Each item is given with its place in the node's list.
fn unite(cx: &mut Context, items: &[(usize, &Item)], identity: Identity, method: Method) -> Result {
    let is_region = |item: &Item| matches!(item.geometry, Geometry::Region(_));
    let first = items.iter().map(|(_, item)| *item).find(|item| is_region(item) || item.solid().is_some());
    let mut parts = Vec::new();
    for &(index, item) in items {
        let expected = match first {
            Some(first) if is_region(first) => {
                in_plane_of(first, item).is_none().then_some("a region in the plane of the first")
            }
            Some(_) => item.solid().is_none().then_some("a solid"),
            None => Some(COMBINABLE),
        };
        match expected {
            Some(expected) => cx.reject(index, item, &NodeError::wrong_item("shapes", expected, item)),
            None => parts.push(item),
        }
    }
    let Some((first, others)) = parts.split_first() else { return Ok(()) };
    let first = sets::as_joined(cx, Item::clone(first), identity);
    if others.is_empty() {
        cx.emit(first)
    } else {
        combine(cx, &first, others.iter().copied(), Operation::Union, method)
    }
}

node! {
    /// Each item less all the cutters. An item with nothing left is dropped.
    Each "subtract" ["difference", "cut", "carve", "boolean"] => subtract;
    role Subtracts;
    struct SubtractInputs<'a> {
        /// Solids, regions, or paths, which regions and solids both cut.
        shapes: &'a Item = shapes().passed_on(),
        /// What to take away. A painted cutter paints the faces that it makes.
        cutters: &'a Shapes = shapes(),
        /// `grid` insists on the box grid, and `general` on the mesh kernel.
        method: Method = choice::<Method>(),
        /// Each item is cut only by those with its value of this tag.
        by: TagNames<'a> = text("").unkeyed(),
    }
}

fn subtract(cx: &mut Context, SubtractInputs { shapes, cutters, method, by }: SubtractInputs) -> Result {
    if let Geometry::Path(path) = &shapes.geometry {
        return clip_path(cx, shapes, path, ("cutters", cutters), by, Operation::Subtract);
    }
    let cutters = within_reach(cx, shapes, "cutters", cutters, by)?;
    if cutters.is_empty() {
        cx.emit(shapes.clone())
    } else {
        combine(cx, shapes, &cutters, Operation::Subtract, method)
    }
}

node! {
    /// The part of each item that lies inside any of the others.
    Each "intersect" ["common", "clip", "boolean"] => intersect;
    role Intersects;
    struct IntersectInputs<'a> {
        /// Solids, regions, or paths, which regions and solids both cut.
        shapes: &'a Item = shapes().passed_on(),
        /// What they must lie inside.
        with: &'a Shapes = shapes(),
        /// `grid` insists on the box grid, and `general` on the mesh kernel.
        method: Method = choice::<Method>(),
        /// Each item meets only those with its value of this tag.
        by: TagNames<'a> = text("").unkeyed(),
    }
}

fn intersect(cx: &mut Context, IntersectInputs { shapes, with, method, by }: IntersectInputs) -> Result {
    if let Geometry::Path(path) = &shapes.geometry {
        return clip_path(cx, shapes, path, ("with", with), by, Operation::Intersect);
    }
    let others = within_reach(cx, shapes, "with", with, by)?;
    if others.is_empty() { Ok(()) } else { combine(cx, shapes, &others, Operation::Intersect, method) }
}

node! {
    /// The regions where a plane meets each solid, one item for each piece.
    Each "slice" ["section", "contour"] => slice;
    struct SliceInputs<'a> {
        /// Solids.
        shapes: &'a Item = shapes(),
        /// A point of the plane, in the world.
        origin: DVec3 = offset().unkeyed(),
        /// The way that the plane faces. A level one gives plan regions, and any other wall regions.
        normal: DVec3 = vector([0.0, 1.0, 0.0]).unkeyed(),
    }
}

fn slice(cx: &mut Context, SliceInputs { shapes, origin, normal }: SliceInputs) -> Result {
    let mesh = operands::solid("shapes", shapes)?;
    let normal = normal.try_normalize().ok_or(GeometryError::Zero("normal"))?;
    let CuttingPlane { frame, plane } = CuttingPlane::new(origin, normal).beside(shapes.frame.translation);
    let matrix = shapes.matrix_in(&frame);
    let section = cx.remember(&(&shapes.geometry, matrix, plane == Plane::Plan), |_| {
        Ok(boolean::slice(&Operand { matrix, ..Operand::plain(mesh) }, plane)?.into())
    })?;
    operands::emit_pieces(cx, OutputId::FIRST, &Item { frame, ..shapes.clone() }, &section)
}

node! {
    /// Cuts each solid by a plane, and keeps what lies behind it.
    Each "trim" ["bisect", "clip", "cut by plane"] => trim;
    role Combines;
    struct TrimInputs<'a> {
        /// Solids.
        shapes: &'a Item = shapes().passed_on(),
        /// A point of the plane, in the world.
        origin: DVec3 = offset().unkeyed(),
        /// Points to the side that is removed.
        normal: DVec3 = vector([0.0, 1.0, 0.0]).unkeyed(),
    }
}

fn trim(cx: &mut Context, TrimInputs { shapes, origin, normal }: TrimInputs) -> Result {
    let mesh = operands::solid("shapes", shapes)?;
    let cancel = cx.cancel();
    let normal = normal.try_normalize().ok_or(GeometryError::Zero("normal"))?;
    let plane = seen_from(&shapes.frame, &DAffine3::from_cols(normal, DVec3::ZERO, DVec3::ZERO, origin));
    let solid = Operand { matrix: shapes.stretching(), ..Operand::plain(mesh) };
    let normal = plane.x_axis.normalize();
    let trimmed = cx.routed_mesh(&(shapes.shape_key(), plane), || {
        boolean::trim(&solid, normal, normal.dot(plane.translation), cancel)
            .map(|Combined { mesh, routes }| (mesh, routes))
    })?;
    emit_if_any(cx, shapes.holding(trimmed))
}

node! {
    /// Makes a sound solid of one that crosses itself, has overlapping shells or is inside out. It is slow.
    Each "repair" ["heal", "fix", "clean"] => repair;
    role Combines;
    struct RepairInputs<'a> {
        /// Closed meshes.
        shapes: &'a Item = shapes().passed_on(),
    }
}

fn repair(cx: &mut Context, RepairInputs { shapes }: RepairInputs) -> Result {
    let mesh = match &shapes.geometry {
        Geometry::Mesh(mesh) if mesh.closure != Closure::Sheet => mesh,
        _ => return Err(NodeError::wrong_item("shapes", "a closed mesh", shapes)),
    };
    let cancel = cx.cancel();
    let geometry = cx.mesh(&shapes.geometry, || boolean::repair(mesh, cancel))?;
    emit_if_any(cx, Item { geometry, ..shapes.clone() })
}

fn emit_if_any(cx: &mut Context, item: Item) -> Result {
    if item.geometry.surface().is_some_and(|mesh| !mesh.triangles.is_empty()) {
        cx.emit(item)
    } else {
        Ok(())
    }
}

/// Those of the others that may touch an item. Only they enter the memo key, so moving a window recuts only its
/// own wall.
fn within_reach(
    cx: &mut Context,
    item: &Item,
    input: &'static str,
    others: &Shapes,
    by: TagNames,
) -> Result<Vec<Item>> {
    let is_region = matches!(item.geometry, Geometry::Region(_));
    let (expected, misfit) = match item.solid() {
        Some(_) => ("a solid", others.first_not_solid()),
        None if is_region => ("a region, to go with regions", others.first_not_region()),
        None => return Err(NodeError::wrong_item("shapes", "a solid, a region or a path", item)),
    };
    if let Some(index) = misfit {
        return Err(NodeError::bad_operand(input, expected, index, &others.get(index).unwrap_or_default()));
    }
    let mut near = others.near(&item.rough_bounds().grown(2.0 * FLUSH + construction::other_layers(item)));
    keep_alike(&mut near, item, input, by)?;
    if is_region {
        near.retain(|other| in_plane_of(item, other).is_some());
        if near.is_empty()
            && !others.is_empty()
            && others.iter().all(|other| in_plane_of(item, &other).is_none())
        {
            cx.warn(format_args!("no region of `{input}` lies in its plane"));
        }
    }
    Ok(near)
}

/// Keeps those that have an item's values of the tags `by`.
fn keep_alike(others: &mut Vec<Item>, item: &Item, input: &str, by: TagNames) -> Result {
    if !by.is_empty() {
        let own = by.values_of(item, "by")?;
        let theirs = others.iter().map(|other| by.values_of(other, input)).collect::<Result<Vec<_>>>()?;
        let mut theirs = theirs.into_iter();
        others.retain(|_| theirs.next() == Some(own));
    }
    Ok(())
}

/// Emits an item for each piece of a path that is left.
fn clip_path(
    cx: &mut Context,
    item: &Item,
    path: &Path,
    (input, others): (&'static str, &Shapes),
    by: TagNames,
    operation: Operation,
) -> Result {
    if others.first_not_solid().is_some() && others.first_not_region().is_some() {
        let is_misfit =
            |(_, other): &(usize, Item)| other.solid().is_none() && other.geometry.region().is_none();
        if let Some((index, other)) = others.iter().enumerate().find(is_misfit) {
            return Err(NodeError::bad_operand(input, COMBINABLE, index, &other));
        }
    }
    let mut near = clipping::within_reach(item, others);
    keep_alike(&mut near, item, input, by)?;
    match &clipping::clip(path, &item.frame, &near, operation == Operation::Intersect)[..] {
        [only] => cx.emit(item.holding(only.clone().into())),
        pieces => {
            let pieces: Vec<Geometry> = pieces.iter().map(|piece| piece.clone().into()).collect();
            operands::emit_by_landmarks(cx, OutputId::FIRST, item, &pieces, &DAffine3::IDENTITY)
        }
    }
}

/// From another region's coordinates to the frame of the first, if both are regions in one plane.
fn in_plane_of(first: &Item, other: &Item) -> Option<DAffine3> {
    let (Geometry::Region(host), Geometry::Region(_)) = (&first.geometry, &other.geometry) else {
        return None;
    };
    let matrix = other.matrix_in(&first.frame);
    let height = |point| matrix.transform_point3(point).dot(host.plane.facing());
    other.geometry.bounds().corners().into_iter().all(|corner| height(corner).abs() < FLUSH).then_some(matrix)
}

pub fn combine<'a>(
    cx: &mut Context,
    first: &'a Item,
    others: impl IntoIterator<Item = &'a Item>,
    operation: Operation,
    method: Method,
) -> Result {
    let parts: Vec<&Item> = std::iter::once(first).chain(others).collect();
    match &first.geometry {
        Geometry::Region(region) => combine_regions(cx, &parts, region.plane, operation),
        _ => combine_solids(cx, &parts, operation, method),
    }
}

fn combine_regions(cx: &mut Context, parts: &[&Item], plane: Plane, operation: Operation) -> Result {
    let placed: Vec<_> = parts.iter().map(|part| (&part.geometry, part.matrix_in(&parts[0].frame))).collect();
    let combined = cx.remember(&placed, |_| {
        let mut figures = Vec::new();
        let mut segments = 0;
        for (geometry, matrix) in &placed {
            let Geometry::Region(region) = geometry else { continue };
            let (points, mut edges) = if operation == Operation::Union || figures.is_empty() {
                region.loose_figure()
            } else {
                let reach = parts[0].geometry.bounds().transformed(&matrix.inverse());
                region.figure_within([reach.min, reach.max].map(|corner| region.plane.project(corner)))
            };
            segments += edges.len();
            limits::SEGMENTS.check(segments)?;
            let [u, v] =
                DVec2::AXES.map(|axis| plane.project(matrix.transform_vector3(region.plane.lift(axis))));
            if u.perp_dot(v) < 0.0 {
                edges.iter_mut().for_each(|edge| edge.reverse());
            }
            let moved = |point| plane.project(matrix.transform_point3(region.plane.lift(point)));
            figures.push((points.into_iter().map(moved).collect(), edges));
        }
        Ok(boolean::combine_figures(plane, figures, operation)?.into())
    })?;
    if matches!(combined, Geometry::None) { Ok(()) } else { cx.emit(parts[0].holding(combined)) }
}

fn combine_solids(cx: &mut Context, parts: &[&Item], operation: Operation, method: Method) -> Result {
    // One slot for each distinct paint. The key holds the slots alone, so a new colour builds nothing.
    let mut paints: Vec<Option<&Material>> = Vec::new();
    let mut slots = Vec::new();
    let mut meshes = Vec::with_capacity(parts.len());
    let mut matrices = Vec::with_capacity(parts.len());
    let mut inherited = 0;
    for (index, part) in parts.iter().enumerate() {
        let mesh = operands::solid("shapes", part)?;
        let first_slot = slots.len();
        for paint in (0..mesh.slot_count() as u32).map(|slot| part.materials.paint(slot)) {
            slots.push(match paints.iter().position(|known| *known == paint) {
                _ if paint.is_none() && index > 0 && operation != Operation::Union => inherited,
                Some(slot) => slot as u32,
                None => {
                    paints.push(paint);
                    paints.len() as u32 - 1
                }
            });
        }
        if index == 0 && paints.len() > 1 {
            inherited = INHERITED_SLOT;
        }
        matrices.push(if index == 0 { part.stretching() } else { part.matrix_in(&parts[0].frame) });
        meshes.push((mesh, first_slot..slots.len()));
    }
    if operation == Operation::Subtract {
        construction::deepen_cutters(cx, parts, &mut matrices)?;
    }
    let key: Vec<_> = parts.iter().map(|part| &part.geometry).zip(&matrices).collect();
    let cancel = cx.cancel();
    let combined = cx.routed_mesh(&(key, &slots), || {
        let operands: Vec<_> = meshes
            .iter()
            .zip(&matrices)
            .map(|((mesh, own), matrix)| Operand { mesh, matrix: *matrix, slots: &slots[own.clone()] })
            .collect();
        boolean::combine(&operands, operation, method, cancel).map(|Combined { mesh, routes }| (mesh, routes))
    })?;
    let materials = Materials::new(paints.into_iter().map(Option::<&Material>::cloned));
    let element = match operation {
        Operation::Subtract => construction::after_subtraction(parts, &matrices, combined.key()),
        Operation::Union => construction::after_union(parts),
        Operation::Intersect => parts[0].element.clone(),
    };
    emit_if_any(cx, Item { materials, element, ..parts[0].holding(combined) })
}
