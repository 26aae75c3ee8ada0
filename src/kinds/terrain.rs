//! Meshes from fields, and items that follow a field.

use super::{draping, fields, operands};
use crate::base::{digest::Digest, limits};
use crate::field::{Field, Member, Solids};
use crate::geometry::query::{Shadow, mark_self_intersection};
use crate::geometry::{Bounds, FLUSH, Mesh, mesh::normals::smoothed, planar};
use crate::node::{Context, Draft, NodeError, Result, Spec, choices, node};
use crate::shape::{Geometry, Item, Shapes, Tags, quantised, quantised_matrix};
use crate::voxel::{self, Contour, Grid, Normals, Placement};
use glam::{DAffine3, DVec2, DVec3, dvec2};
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

pub fn specs() -> Vec<Spec> {
    [VoxelMeshInputs::spec, VoxeliseInputs::spec, DropInputs::spec, SampleInputs::spec, DisplaceInputs::spec]
        .map(|spec| spec("Terrain"))
        .into()
}

node! {
    /// A field's body as a closed solid, cut off flat at the bounds.
    Once "voxel_mesh" ["contour", "isosurface", "field to mesh", "marching cubes"] => voxel_mesh;
    role MakesSolids;
    struct VoxelMeshInputs<'a> {
        /// It is inside where negative.
        field: &'a Field = field(),
        /// The least corner of the bounds.
        min: DVec3 = corner([-32.0, -16.0, -32.0]),
        /// The greatest.
        max: DVec3 = corner([32.0, 16.0, 32.0]),
        /// The side of a voxel. Anything thinner may be lost.
        cell: f64 = size(0.5),
        /// Cells merge where the surface moves by less than this. The topology stays.
        tolerance: f64 = size_or_zero(0.0),
        /// `sharp` keeps edges and corners, `average` softens them, and `centre` gives blocks.
        points: Placement = choice::<Placement>(),
        /// From the `field`, with creases kept, or from the `faces`.
        normals: Normals = choice::<Normals>().rare(),
        /// Cells are finer within the bounds of each of these.
        detail: &'a Shapes = optional_shapes(),
        /// How often those cells are halved.
        levels: usize = whole(2, 0, 6).rare(),
    }
    reads {
        draft: Draft,
    }
}

fn voxel_mesh(cx: &mut Context, inputs: VoxelMeshInputs) -> Result {
    let VoxelMeshInputs { field, min, max, cell, tolerance, points, normals, detail, levels, draft } = inputs;
    let bounds = Bounds { min, max };
    let cancel = cx.cancel();
    let task = cx.task();
    let detail: Vec<Bounds> = detail.iter().map(|item| item.rough_bounds()).collect();
    let key: Vec<_> = detail.iter().map(|bounds| [bounds.min, bounds.max]).collect();
    let mut grid = Grid::new(bounds, cell, &detail, levels as u32)?;
    let coarser = (voxel::face_cells(&bounds, cell) / DRAFT_CELLS).sqrt();
    let is_draft = coarser > 1.4 && cx.settles_for_draft(draft, &(&key, false));
    if is_draft {
        grid = Grid::new(bounds, cell * coarser, &[], 0)?;
    }
    let memo = Some(cx.setting.resources.memo);
    let contour = Contour {
        field,
        grid: &grid,
        placement: points,
        normals,
        tolerance,
        anchors: &[],
        memo,
        cancel,
        task: &task,
    };
    let solid = cx.mesh(&(&key, is_draft), || contour.mesh())?;
    // The first test spares summing the volume of nearly every mesh.
    let is_the_box = |mesh: &Mesh| {
        !mesh.positions.iter().any(|&point| grid.holds(point))
            && mesh.volume() >= bounds.size().element_product() * (1.0 - 1e-12)
    };
    if solid.surface().is_some_and(is_the_box) {
        cx.warn("the field has no surface within the bounds: it is inside everywhere");
        return Ok(());
    }
    emit_unless_empty(
        cx,
        Item { geometry: solid, ..cx.item.clone() },
        "the field has no surface within the bounds: it is outside everywhere",
    )
}

node! {
    /// Each solid again, from its voxels. A vertex that has a cell on the surface to itself stays exactly where it was.
    Each "voxelise" ["remesh", "voxelize", "blocks"] => voxelise;
    struct VoxeliseInputs<'a> {
        /// Solids.
        shapes: &'a Item = shapes().passed_on(),
        /// The side of a voxel, along the axes of the item's frame.
        cell: f64 = size(0.25),
        /// `sharp` keeps edges and corners, `average` softens them, and `centre` gives blocks.
        points: Placement = choice::<Placement>(),
        /// From the `field`, with creases kept, or from the `faces`.
        normals: Normals = choice::<Normals>().rare(),
    }
}

fn voxelise(cx: &mut Context, VoxeliseInputs { shapes, cell, points, normals }: VoxeliseInputs) -> Result {
    let mesh = operands::solid("shapes", shapes)?;
    let cancel = cx.cancel();
    let task = cx.task();
    let field = &Field::new(
        Digest::default(),
        Solids::new(vec![Member {
            solid: fields::measurable(cx, shapes)?,
            frame: DAffine3::IDENTITY,
            key: Digest::default(),
        }]),
    )?;
    let solid = cx.mesh(&shapes.shape_key(), || {
        let corners: Vec<DVec3> =
            mesh.positions.iter().map(|&point| shapes.stretching().transform_point3(point)).collect();
        let grid = Grid::new(Bounds::of(corners.iter().copied()).grown(2.0 * cell), cell, &[], 0)?;
        let anchors = if points == Placement::Centre { &[] } else { &corners[..] };
        Contour {
            field,
            grid: &grid,
            placement: points,
            normals,
            tolerance: 0.0,
            anchors,
            memo: None,
            cancel,
            task: &task,
        }
        .mesh()
    })?;
    emit_unless_empty(cx, shapes.holding(solid), "the solid is thinner than a `cell`, so nothing is left")
}

node! {
    /// Moves each item up or down until it stands on the ground. It is tagged `ground_low` and `ground_high`,
    /// the heights of the lowest and highest ground under it.
    Each "drop" ["place on terrain", "project", "snap to ground"] => drop_to_ground;
    struct DropInputs<'a> {
        /// Anything. To keep a building together, drop its lot and build on that.
        shapes: &'a Item = shapes().passed_on(),
        /// A body. Its topmost surface counts. Without one, each item stays where it is.
        field: &'a Field = field().read_at_items(),
        /// Where the item's underside comes to lie. At the `lowest` ground, nothing floats.
        rest: Rest = choice::<Rest>(),
        /// The height from which it looks down; set it under a roof to reach a cave's floor.
        from: f64 = distance(10_000.0).rare(),
        /// The ground is found under this many lines each way across the item, and under its corners.
        samples: usize = whole(5, 2, 64).rare(),
    }
}

fn drop_to_ground(cx: &mut Context, DropInputs { shapes, field, rest, from, samples }: DropInputs) -> Result {
    let matrix = shapes.matrix();
    let underside = shapes.geometry.bounds_under(|point| matrix.matrix3 * point).min.y;
    let tags = |low: f64, high: f64| Tags::from([("ground_low", low.into()), ("ground_high", high.into())]);
    if field.is_unwired() {
        let level = quantised(shapes.frame.translation.y + underside);
        return cx.emit(shapes.tagged(&tags(level, level)));
    }
    let points = points_under(shapes, samples);
    let middle = Bounds::of(points.iter().copied()).centre();
    let cast = |point: DVec3| field.ground_under(point.with_y(from), from.abs() + 10_000.0);
    let mut heights = Bounds::EMPTY;
    for point in points {
        let mut landing = cast(point)?;
        // An item that is flush with the edge of a slab stands on it, and one that is beside it does not.
        if landing.has_grazed {
            landing = cast(point.move_towards(middle, 10.0 * FLUSH))?;
        }
        let height = landing.height.ok_or_else(|| draping::no_ground_under(point))?;
        heights = heights.union(Bounds::of([DVec3::Y * quantised(height)]));
    }
    let level = match rest {
        Rest::Lowest => heights.min.y,
        Rest::Middle => heights.centre().y,
        Rest::Highest => heights.max.y,
    };
    let mut frame = shapes.frame;
    frame.translation.y = level - underside;
    cx.emit(Item { frame, ..shapes.tagged(&tags(heights.min.y, heights.max.y)) })
}

/// Places in plan that the item covers. Their grid is square to its frame, as far as that is level.
fn points_under(item: &Item, lines: usize) -> Vec<DVec3> {
    let upright = item.upright_frame();
    let [along, _, across] = DVec3::AXES.map(|axis| upright.transform_vector3(axis));
    let linear = item.matrix().matrix3;
    let flat = |point: &DVec3| dvec2(along.dot(linear * *point), across.dot(linear * *point));
    let (points, triangles) = match (&item.geometry, item.geometry.surface()) {
        (_, Some(mesh)) => {
            (&mesh.positions[..], (0..mesh.triangles.len()).map(|triangle| mesh.corners(triangle)).collect())
        }
        (Geometry::Path(path), _) => {
            let edges = planar::ring_edges(0, path.points.len()).take(path.segments().count());
            (&path.points[..], edges.map(|[from, to]| [from, to, to]).collect())
        }
        _ => return vec![item.frame.translation],
    };
    let shadow = Shadow { points: points.iter().map(flat).collect(), triangles };
    let in_world = |point: DVec2| item.frame.translation + along * point.x + across * point.y;
    shadow.samples(lines).into_iter().map(in_world).collect()
}

node! {
    /// Tags each item with a field's value at the origin of its frame.
    Each "sample" ["probe", "evaluate field", "attractor"] => sample;
    struct SampleInputs<'a> {
        /// Anything.
        shapes: &'a Item = shapes().passed_on(),
        /// Any field.
        field: &'a Field = field().read_at_items(),
        /// The tag to set.
        name: &'a SmolStr = text("value"),
    }
}

fn sample(cx: &mut Context, SampleInputs { shapes, field, name }: SampleInputs) -> Result {
    let tags = Tags::from([(name.clone(), field.sample(shapes.frame.translation)?.into())]);
    cx.emit(shapes.tagged(&tags))
}

node! {
    /// Divides each mesh finely, and pushes it outward by a field's value in the world.
    Each "displace" ["roughen", "weather", "bump"] => displace;
    role Changes;
    struct DisplaceInputs<'a> {
        /// Solids or sheets.
        shapes: &'a Item = shapes().passed_on(),
        /// Such as a noise in three dimensions.
        field: &'a Field = field(),
        /// No edge is left longer than this.
        edge: f64 = size(0.25),
        /// Faces that meet at a sharper angle keep their edge in the shading.
        crease: f64 = angle(40.0, 0.0, 180.0).rare(),
    }
}

fn displace(cx: &mut Context, DisplaceInputs { shapes, field, edge, crease }: DisplaceInputs) -> Result {
    let Geometry::Mesh(mesh) = &shapes.geometry else {
        return Err(NodeError::wrong_item("shapes", "a solid or a sheet", shapes));
    };
    let frame = quantised_matrix(shapes.frame);
    let cancel = cx.cancel();
    let rough = cx.mesh(&(shapes.shape_key(), frame), || -> Result<_> {
        let fine = mesh.transformed(&shapes.stretching()).refined(edge, cancel)?;
        let values: Vec<_> =
            fine.positions.par_iter().map(|&point| field.sample(frame.transform_point3(point))).collect();
        let distances = values.into_iter().collect::<std::result::Result<Vec<f64>, _>>()?;
        limits::COORDINATE
            .check(distances.iter().fold(0.0, |most, distance| distance.abs().max(most)) as usize)?;
        Ok(mark_self_intersection(smoothed(&fine.displaced(&distances, edge), crease), cancel)?)
    })?;
    operands::warn_if_self_intersecting(cx, &rough);
    cx.emit(shapes.holding(rough))
}

fn emit_unless_empty(cx: &mut Context, item: Item, warning: &str) -> Result {
    if item.geometry.surface().is_some_and(|mesh| mesh.triangles.is_empty()) {
        cx.warn(warning);
        return Ok(());
    }
    cx.emit(item)
}
