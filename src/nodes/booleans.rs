use super::operands;
use crate::geometry::boolean::{self, Combined, INHERITED_SLOT, Method, Operand, Operation};
use crate::geometry::{Closure, FLUSH, GeometryError, Plane, Region};
use crate::node::{Context, NodeError, Result, choices, nodes};
use crate::shape::{Geometry, Item, Knife, Material, Materials, Shapes, seen_from};
use glam::{DAffine3, DVec3};

choices!(Method { "auto" => Auto, "grid" => Grid, "general" => General });

const COMBINABLE: &str = "a solid or a region";

nodes! {
    family "Booleans";

    /// One solid from all the solids, or one region from regions in one plane.
    Once "union" ["add", "fuse", "boolean", "combine"] (
        /// Solids or regions. The result has the first one's frame and tags.
        shapes: &Shapes = shapes(),
        /// `grid` insists on the box grid, and `general` on the mesh kernel.
        method: Method = choice::<Method>(),
    ) |cx| {
        let is_region = |item: &Item| matches!(item.geometry, Geometry::Region(_));
        let first = shapes.iter().find(|item| is_region(item) || item.solid().is_some());
        let mut parts = Vec::new();
        for (index, item) in shapes.iter().enumerate() {
            let expected = match first {
                Some(first) if is_region(first) => in_plane_of(first, item).is_none().then_some("a region in the plane of the first"),
                Some(_) => item.solid().is_none().then_some("a solid"),
                None => Some(COMBINABLE),
            };
            match expected {
                Some(expected) => cx.reject(index, item, &NodeError::wrong_item("shapes", expected, item)),
                None => parts.push(item),
            }
        }
        match parts[..] {
            [] => Ok(()),
            [only] => cx.emit(only.clone()),
            _ => combine(cx, &parts, Operation::Union, method),
        }
    }

    /// Each item less all the cutters. An item with nothing left is dropped.
    Each "subtract" ["difference", "cut", "carve", "boolean"] (
        /// Solids or regions.
        shapes: &Item = shapes(),
        /// What to take away. A painted cutter paints the faces that it makes.
        cutters: &Shapes = shapes(),
        /// `grid` insists on the box grid, and `general` on the mesh kernel.
        method: Method = choice::<Method>(),
    ) |cx| {
        match &within_reach(cx, shapes, "cutters", cutters)?[..] {
            [_] => cx.emit(shapes.clone()),
            parts => combine(cx, parts, Operation::Subtract, method),
        }
    }

    /// The part of each item that lies inside any of the others.
    Each "intersect" ["common", "clip", "boolean"] (
        /// Solids or regions.
        shapes: &Item = shapes(),
        /// What they must lie inside.
        with: &Shapes = shapes(),
        /// `grid` insists on the box grid, and `general` on the mesh kernel.
        method: Method = choice::<Method>(),
    ) |cx| {
        match &within_reach(cx, shapes, "with", with)?[..] {
            [_] => Ok(()),
            parts => combine(cx, parts, Operation::Intersect, method),
        }
    }

    /// The regions where a plane meets each solid, one item for each piece.
    Each "slice" ["section", "contour"] (
        /// Solids.
        shapes: &Item = shapes(),
        /// A point of the plane, in the world.
        origin: DVec3 = offset(),
        /// The way that the plane faces. A level one gives plan regions, and any other wall regions.
        normal: DVec3 = vector([0.0, 1.0, 0.0]),
    ) |cx| {
        let mesh = operands::solid("shapes", shapes)?;
        let normal = normal.try_normalize().ok_or(GeometryError::Zero("normal"))?;
        let Knife { frame, plane } = Knife::new(origin, normal).beside(shapes.frame.translation);
        let matrix = shapes.matrix_in(&frame);
        let (section, _) = cx.remember(&(&shapes.geometry, matrix), |_| {
            Ok(boolean::slice(&Operand { matrix, ..Operand::plain(mesh) }, plane).into())
        })?;
        operands::emit_pieces(cx, 0, &Item { frame, ..shapes.clone() }, &section)
    }

    /// Cuts each solid by a plane, and keeps what lies behind it.
    Each "trim" ["bisect", "clip", "cut by plane"] (
        /// Solids.
        shapes: &Item = shapes(),
        /// A point of the plane, in the world.
        origin: DVec3 = offset(),
        /// Points to the side that is removed.
        normal: DVec3 = vector([0.0, 1.0, 0.0]),
    ) |cx| {
        let (mesh, cancel) = (operands::solid("shapes", shapes)?, cx.cancel());
        let normal = normal.try_normalize().ok_or(GeometryError::Zero("normal"))?;
        let plane = seen_from(&shapes.frame, &DAffine3::from_cols(normal, DVec3::ZERO, DVec3::ZERO, origin));
        let solid = Operand { matrix: shapes.stretching(), ..Operand::plain(mesh) };
        let normal = plane.x_axis.normalize();
        let trimmed = cx.routed_mesh(&(shapes.shape_key(), plane), || {
            boolean::trim(&solid, normal, normal.dot(plane.translation), cancel).map(|Combined { mesh, routes }| (mesh, routes))
        })?;
        emit_if_any(cx, shapes.holding(trimmed))
    }

    /// Makes a sound solid of one that crosses itself, has overlapping shells or is inside out. It is slow.
    Each "repair" ["heal", "fix", "clean"] (
        /// Closed meshes.
        shapes: &Item = shapes(),
    ) |cx| {
        let mesh = match &shapes.geometry {
            Geometry::Mesh(mesh) if mesh.closure != Closure::Sheet => mesh,
            _ => return Err(NodeError::wrong_item("shapes", "a closed mesh", shapes)),
        };
        let cancel = cx.cancel();
        let geometry = cx.mesh(&shapes.geometry, || boolean::repair(mesh, cancel))?;
        emit_if_any(cx, Item { geometry, ..shapes.clone() })
    }
}

fn emit_if_any(cx: &mut Context, item: Item) -> Result {
    if item.geometry.surface().is_some_and(|mesh| !mesh.triangles.is_empty()) {
        cx.emit(item)
    } else {
        Ok(())
    }
}

/// The item, then those of the others that may touch it. Only they enter the memo key, so moving a window
/// recuts only its own wall.
fn within_reach<'a>(
    cx: &mut Context,
    item: &'a Item,
    input: &'static str,
    others: &'a Shapes,
) -> Result<Vec<&'a Item>> {
    let is_region = matches!(item.geometry, Geometry::Region(_));
    let (expected, misfit) = match item.solid() {
        Some(_) => ("a solid", others.first_not_solid()),
        None if is_region => ("a region, to go with regions", others.first_not_region()),
        None => return Err(NodeError::wrong_item("shapes", COMBINABLE, item)),
    };
    if let Some(index) = misfit {
        return Err(NodeError::bad_operand(input, expected, index, &others[index]));
    }
    let mut near = others.near(&item.rough_bounds().grown(2.0 * FLUSH));
    if is_region {
        near.retain(|other| in_plane_of(item, other).is_some());
        if near.is_empty()
            && !others.is_empty()
            && others.iter().all(|other| in_plane_of(item, other).is_none())
        {
            cx.warn(format_args!("no region of `{input}` lies in its plane"));
        }
    }
    near.insert(0, item);
    Ok(near)
}

/// From another region's coordinates to the frame of the first, if both are regions in one plane.
fn in_plane_of(first: &Item, other: &Item) -> Option<DAffine3> {
    let (Geometry::Region(host), Geometry::Region(region)) = (&first.geometry, &other.geometry) else {
        return None;
    };
    let matrix = other.matrix_in(&first.frame);
    let height = |point| matrix.transform_point3(region.plane.lift(point)).dot(host.plane.facing());
    region.points().all(|point| height(point).abs() < FLUSH).then_some(matrix)
}

fn combine(cx: &mut Context, parts: &[&Item], operation: Operation, method: Method) -> Result {
    match &parts[0].geometry {
        Geometry::Region(region) => combine_regions(cx, parts, region.plane, operation),
        _ => combine_solids(cx, parts, operation, method),
    }
}

fn combine_regions(cx: &mut Context, parts: &[&Item], plane: Plane, operation: Operation) -> Result {
    let placed: Vec<_> = parts.iter().map(|part| (&part.geometry, part.matrix_in(&parts[0].frame))).collect();
    let (combined, _) = cx.remember(&placed, |_| {
        let regions = placed.iter().filter_map(|(geometry, matrix)| {
            let Geometry::Region(region) = geometry else { return None };
            let moved =
                region.mapped(|point| plane.project(matrix.transform_point3(region.plane.lift(point))));
            Some(moved.map(|moved| Region { plane, ..moved }))
        });
        let regions = regions.collect::<std::result::Result<Vec<_>, _>>()?;
        Ok(boolean::combine_regions(&regions, operation).into())
    })?;
    if matches!(combined, Geometry::None) { Ok(()) } else { cx.emit(parts[0].holding(combined)) }
}

fn combine_solids(cx: &mut Context, parts: &[&Item], operation: Operation, method: Method) -> Result {
    // One slot for each distinct paint. The key holds the slots alone, so a new colour builds nothing.
    let mut paints: Vec<Option<&Material>> = Vec::new();
    let (mut slots, mut placed) = (Vec::new(), Vec::with_capacity(parts.len()));
    let mut inherited = 0;
    for (index, part) in parts.iter().enumerate() {
        let (mesh, first_slot) = (operands::solid("shapes", part)?, slots.len());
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
        let matrix = if index == 0 { part.stretching() } else { part.matrix_in(&parts[0].frame) };
        placed.push((mesh, matrix, first_slot..slots.len()));
    }
    let key: Vec<_> =
        parts.iter().zip(&placed).map(|(part, (_, matrix, _))| (&part.geometry, matrix)).collect();
    let cancel = cx.cancel();
    let combined = cx.routed_mesh(&(key, &slots), || {
        let operands: Vec<_> = placed
            .iter()
            .map(|(mesh, matrix, own)| Operand { mesh, matrix: *matrix, slots: &slots[own.clone()] })
            .collect();
        boolean::combine(&operands, operation, method, cancel).map(|Combined { mesh, routes }| (mesh, routes))
    })?;
    let materials = Materials::new(paints.into_iter().map(Option::<&Material>::cloned));
    emit_if_any(cx, Item { materials, ..parts[0].holding(combined) })
}
