use super::{fields, operands};
use crate::base::digest::Digest;
use crate::field::{Field, Solids};
use crate::geometry::{Bounds, FLUSH, boolean, normals::smoothed};
use crate::node::{Context, NodeError, Result, choices, nodes};
use crate::shape::{Geometry, Item, Shapes, steadied, steady};
use crate::voxel::{self, Contour, Grid, Normals, Placement};
use glam::{DAffine3, DVec3};
use rayon::prelude::*;
use smol_str::SmolStr;

/// A draft has at most this many cells in its largest side, which meshes in a few frames.
const DRAFT_CELLS: f64 = 80.0 * 80.0;

#[derive(Clone, Copy)]
enum Rest {
    Lowest,
    Middle,
    Highest,
}

choices!(Placement { "sharp" => Sharp, "average" => Average, "centre" => Centre });
choices!(Normals { "field" => Field, "faces" => Faces });
choices!(Rest { "lowest" => Lowest, "middle" => Middle, "highest" => Highest });

nodes! {
    family "Terrain";

    /// A field's body as a closed solid, cut off flat at the bounds.
    Once "voxel_mesh" ["contour", "isosurface", "field to mesh", "marching cubes"] (
        /// It is inside where negative.
        field: &Field = field(),
        /// The least corner of the bounds.
        min: DVec3 = corner([-32.0, -16.0, -32.0]),
        /// The greatest.
        max: DVec3 = corner([32.0, 16.0, 32.0]),
        /// The side of a voxel. Anything thinner may be lost.
        cell: f64 = size(0.5).drafts(),
        /// Cells merge where the surface moves by less than this. The topology stays.
        tolerance: f64 = size_or_zero(0.0),
        /// `sharp` keeps edges and corners, `average` softens them, and `centre` gives blocks.
        points: Placement = choice::<Placement>(),
        /// From the `field`, with creases kept, or from the `faces`.
        normals: Normals = choice::<Normals>().rare(),
        /// Cells are finer within the bounds of each of these.
        detail: &Shapes = optional_shapes(),
        /// How often those cells are halved.
        levels: usize = whole(2, 0, 6).rare(),
    ) |cx| {
        let (bounds, cancel, task) = (Bounds { min, max }, cx.cancel(), cx.task());
        let detail: Vec<Bounds> = detail.iter().map(Item::rough_bounds).collect();
        let key: Vec<_> = detail.iter().map(|bounds| [bounds.min, bounds.max]).collect();
        let mut grid = Grid::new(bounds, cell, &detail, levels as u32)?;
        let coarser = (voxel::face_cells(&bounds, cell) / DRAFT_CELLS).sqrt();
        let is_draft = coarser > 1.4 && cx.settles_for_draft(&(&key, false));
        if is_draft {
            grid = Grid::new(bounds, cell * coarser, &[], 0)?;
        }
        let contour = Contour { field, grid, placement: points, normals, tolerance, anchors: &[], cancel, task: &task };
        let solid = cx.any_mesh(&(&key, is_draft), || contour.mesh())?;
        if solid.surface().is_some_and(|mesh| mesh.volume() >= bounds.size().element_product() * (1.0 - 1e-12)) {
            cx.warn("the field has no surface within the bounds: it is inside everywhere");
            return Ok(());
        }
        emit_unless_empty(cx, Item { geometry: solid, ..cx.item.clone() }, "the field has no surface within the bounds: it is outside everywhere")
    }

    /// Each solid again, from its voxels. A vertex that has a cell on the surface to itself stays exactly where it was.
    Each "voxelise" ["remesh", "voxelize", "blocks"] (
        /// Solids.
        shapes: &Item = shapes(),
        /// The side of a voxel, along the axes of the item's frame.
        cell: f64 = size(0.25),
        /// `sharp` keeps edges and corners, `average` softens them, and `centre` gives blocks.
        points: Placement = choice::<Placement>(),
        /// From the `field`, with creases kept, or from the `faces`.
        normals: Normals = choice::<Normals>().rare(),
    ) |cx| {
        let (mesh, cancel, task) = (operands::solid("shapes", shapes)?, cx.cancel(), cx.task());
        let field = &Field::new(Digest::default(), Solids::new(vec![(fields::measurable(cx, shapes)?, DAffine3::IDENTITY)]))?;
        let solid = cx.any_mesh(&shapes.shape_key(), || {
            let corners: Vec<DVec3> = mesh.positions.iter().map(|&point| shapes.stretching().transform_point3(point)).collect();
            let grid = Grid::new(Bounds::of(corners.iter().copied()).grown(2.0 * cell), cell, &[], 0)?;
            let anchors = if points == Placement::Centre { &[] } else { &corners[..] };
            Contour { field, grid, placement: points, normals, tolerance: 0.0, anchors, cancel, task: &task }.mesh()
        })?;
        emit_unless_empty(cx, shapes.holding(solid), "the solid is thinner than a `cell`, so nothing is left")
    }

    /// Moves each item up or down until it stands on the ground. It is tagged `ground_low` and `ground_high`,
    /// the heights of the lowest and highest ground under it.
    Each "drop" ["place on terrain", "project", "snap to ground"] (
        /// Anything. To keep a building together, drop its lot and build on that.
        shapes: &Item = shapes(),
        /// A body. Its topmost surface counts.
        field: &Field = field(),
        /// Where the item's underside comes to lie. At the `lowest` ground, nothing floats.
        rest: Rest = choice::<Rest>(),
        /// The height from which it looks down; set it under a roof to reach a cave's floor.
        from: f64 = distance(10_000.0).rare(),
        /// The ground is found at this many points each way across the item's bounds.
        samples: usize = whole(5, 2, 64).rare(),
    ) |cx| {
        let own = shapes.geometry.bounds().transformed(&shapes.stretching());
        let (count, mut heights) = (if own.size().with_y(0.0).length() < FLUSH { 1 } else { samples }, Bounds::EMPTY);
        for index in 0..count * count {
            let share = DVec3::new((index % count) as f64, 0.0, (index / count) as f64) / (samples - 1) as f64;
            let top = shapes.frame.transform_point3(own.min + own.size() * share).with_y(from);
            let none = || NodeError::Other(format!("there is no ground under x = {:.2}, z = {:.2}", top.x, top.z));
            heights = heights.union(Bounds::of([DVec3::Y * steady(field.ground_under(top, from.abs() + 10_000.0)?.ok_or_else(none)?)]));
        }
        let level = match rest {
            Rest::Lowest => heights.min.y,
            Rest::Middle => heights.centre().y,
            Rest::Highest => heights.max.y,
        };
        let (matrix, mut frame) = (shapes.matrix(), shapes.frame);
        frame.translation.y = level - shapes.geometry.bounds_under(|point| matrix.matrix3 * point).min.y;
        let tags = shapes.tags.with(&[("ground_low".into(), heights.min.y.into()), ("ground_high".into(), heights.max.y.into())]);
        cx.emit(shapes.copied(frame, tags, shapes.id))
    }

    /// Tags each item with a field's value at the origin of its frame.
    Each "sample" ["probe", "evaluate field", "attractor"] (
        /// Anything.
        shapes: &Item = shapes(),
        /// Any field.
        field: &Field = field(),
        /// The tag to set.
        name: &SmolStr = text("value"),
    ) |cx| {
        let tags = shapes.tags.with(&[(name.clone(), field.sample(shapes.frame.translation)?.into())]);
        cx.emit(shapes.copied(shapes.frame, tags, shapes.id))
    }

    /// Divides each mesh finely, and pushes it outward by a field's value in the world.
    Each "displace" ["roughen", "weather", "bump"] (
        /// Solids or sheets.
        shapes: &Item = shapes(),
        /// Such as a noise in three dimensions.
        field: &Field = field(),
        /// No edge is left longer than this.
        edge: f64 = size(0.25),
        /// Faces that meet at a sharper angle keep their edge in the shading.
        crease: f64 = angle(40.0, 0.0, 180.0).rare(),
    ) |cx| {
        let Geometry::Mesh(mesh) = &shapes.geometry else { return Err(NodeError::wrong_item("shapes", "a solid or a sheet", shapes)) };
        let (frame, cancel) = (steadied(shapes.frame), cx.cancel());
        let rough = cx.any_mesh(&(shapes.shape_key(), frame), || -> Result<_> {
            let fine = mesh.transformed(&shapes.stretching()).refined(edge, cancel)?;
            let values: Vec<_> = fine.positions.par_iter().map(|&point| field.sample(frame.transform_point3(point))).collect();
            let distances = values.into_iter().collect::<std::result::Result<Vec<f64>, _>>()?;
            crate::base::limits::COORDINATE.check(distances.iter().fold(0.0, |most, distance| distance.abs().max(most)) as usize)?;
            Ok(boolean::judged(smoothed(&fine.pushed(&distances), crease), cancel)?)
        })?;
        operands::warn_if_tangled(cx, &rough);
        cx.emit(shapes.holding(rough))
    }
}

fn emit_unless_empty(cx: &mut Context, item: Item, warning: &str) -> Result {
    if item.geometry.surface().is_some_and(|mesh| mesh.triangles.is_empty()) {
        cx.warn(warning);
        return Ok(());
    }
    cx.emit(item)
}
