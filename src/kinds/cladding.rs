//! Panels and mullions.

use super::parts::{self, Part, Parts};
use super::{operands, sets};
use crate::base::digest::Digest;
use crate::base::words::readable;
use crate::geometry::boolean::{Operation, combine_figures};
use crate::geometry::build::extrude::extrude;
use crate::geometry::build::panels::{self, Cells, Quad};
use crate::geometry::mesh::cuboid;
use crate::geometry::{Bounds, FLUSH, GeometryError, Region, SURVEY, planar};
use crate::node::{Compass, Context, ModelAxes, NodeError, Result, Spec, TagNames, node};
use crate::shape::{
    Class, ElementPart, Flat, Geometry, Identity, Item, Keyed, Particulars, Record, Scalar, Shapes, Tags,
    quantised,
};
use glam::{DAffine3, DMat3, DVec2, DVec3};
use rustc_hash::FxHashMap;
use smol_str::{SmolStr, format_smolstr};
use std::sync::{Arc, LazyLock};

/// The cosine of 60°. The cladding of a steeper face is a curtain wall.
const STEEP: f64 = 0.5;

pub fn specs() -> Vec<Spec> {
    [PanelsInputs::spec, LoftPanelsInputs::spec].map(|spec| spec("Buildings").with_outputs_on_demand()).into()
}

node! {
    /// Clads each face with rows and columns of panels, cut to its outline. Each is tagged `row`, `column`, `width`,
    /// `height`, `panel_area`, `warp` (0 here) and `panel_type`, a code that equal panels share.
    Each "panels" ["cladding", "glazing", "mullions", "rainscreen"] => panels;
    role MakesSolids;
    struct PanelsInputs<'a> {
        /// Regions, such as those from `sides` or `faces`.
        shapes: &'a Item = shapes(),
        /// Of a panel, as near to this as fits.
        width: f64 = size(1.5),
        /// Likewise.
        height: f64 = size(3.0),
        /// Half of it lies on each side of the face.
        thickness: f64 = size(0.03),
        /// As it is seen from the front.
        mullion_width: f64 = size(0.06),
        /// Half of it lies on each side of the face.
        mullion_depth: f64 = size(0.15),
        /// Corners are rounded to this when panels are compared.
        tolerance: f64 = size(0.001).rare(),
        /// On a plan that is drawn askew, the rows follow its longest side and not its frame.
        align: bool = flag(true).rare(),
    }
    reads {
        axes: ModelAxes,
    }
    outputs PanelsOutput {
        /// The panels, row by row, each with its frame at its bottom centre on a wall, or its centre in plan.
        Shapes: Shapes,
        /// One solid for each face: the bars between its panels and round its edge.
        Mullions: Shapes,
    }
}

fn panels(cx: &mut Context, inputs: PanelsInputs) -> Result {
    let PanelsInputs { shapes, width, height, thickness, mullion_width, mullion_depth, tolerance, .. } =
        inputs;
    if matches!(shapes.geometry, Geometry::Mesh(_)) {
        return Err(NodeError::wrong_item("shapes", "a region (`faces` gives those of a solid)", shapes));
    }
    let drawn = operands::region("shapes", shapes)?;
    let aligned = if inputs.align { parts::aligned(&drawn)? } else { None };
    let (face, frame) = match &aligned {
        Some((face, turn)) => (face, shapes.frame * *turn),
        None => (&*drawn, shapes.frame),
    };
    let cells = Cells::over(face, DVec2::new(width, height))?;
    let is_mirrored = inputs.axes.is_mirrored(&shapes.frame);
    let cancel = cx.cancel();
    let panels = Parts::remembered(cx, &(&shapes.geometry, is_mirrored), || {
        let searchable = Flat::from(face.clone());
        let mut solids = FxHashMap::default();
        let mut panels = Vec::new();
        let least_width = SURVEY.min(width.min(height) / 100.0);
        let is_no_sliver = |piece: &Region| 2.0 * piece.area() / piece.perimeter() > least_width;
        for place in cells.places() {
            cancel.check()?;
            let extent @ [min, max] = cells.extent(place);
            let figures = [searchable.figure_within(extent), Region::between(face.plane, min, max).figure()];
            let cell = combine_figures(face.plane, figures, Operation::Intersect)?;
            for (index, piece) in cell.iter().flat_map(Region::pieces).filter(is_no_sliver).enumerate() {
                let (origin, _) = parts::origin_and_size(&piece);
                let outline = parts::about(&piece, origin);
                let Some(region) = outline.region() else { continue };
                let key = Digest::of(&("panel", &outline, thickness));
                let solid =
                    || Geometry::Mesh(Keyed::new(key, extrude(region, -thickness / 2.0, thickness / 2.0)));
                let seen =
                    |point: DVec2| if is_mirrored { point.with_x(-point.x) } else { point }.extend(0.0);
                let corners: Vec<DVec3> = region.points().map(seen).collect();
                let place_tags = Tags::from([("row", place[1].into()), ("column", place[0].into())]);
                panels.push(Part {
                    geometry: solids.entry(key).or_insert_with(solid).clone(),
                    frame: DAffine3::from_translation(face.plane.lift(origin)),
                    tags: place_tags.under(&panel_tags(&corners, region.area(), 0.0, tolerance)),
                    key: Some(Identity::of(&(place, index))),
                    ..Part::default()
                });
            }
        }
        Ok(panels)
    })?;
    let is_upright = frame.transform_vector3(face.plane.facing()).y.abs() < STEEP;
    let [panel, mullion] = cladding_of(cx, shapes.identity, is_upright);
    panels.emit_as(cx, PanelsOutput::Shapes, shapes, &frame, |_, child| as_part_of(&panel, child))?;
    if cx.is_wanted(PanelsOutput::Mullions) {
        let bars = cx.mesh(&("mullions", &shapes.geometry), || {
            let bars = cells.bars(face, mullion_width, cancel)?.ok_or(GeometryError::NoArea)?;
            Ok::<_, GeometryError>(extrude(&bars, -mullion_depth / 2.0, mullion_depth / 2.0))
        })?;
        cx.emit_to(PanelsOutput::Mullions, as_part_of(&mullion, Item { frame, ..shapes.holding(bars) }))?;
    }
    Ok(())
}

/// The records of the panels and of the mullions of one face or skin.
fn cladding_of(cx: &Context, face: Identity, is_upright: bool) -> [ElementPart; 2] {
    let particulars = if is_upright { Particulars::CurtainWall } else { Particulars::None };
    [Class::Panel, Class::Mullion].map(|class| {
        let record = Record::new(Some(class), Default::default(), None).with_particulars(particulars.clone());
        ElementPart::new(record, face.child(cx.setting.lineage.label), Identity::default())
    })
}

fn as_part_of(cladding: &ElementPart, item: Item) -> Item {
    let class = cladding.record.class.map(|class| class as u8);
    Item { element: Some(cladding.as_part(item.identity.child(class))), ..item }
}

/// `corners` are in a frame in which the panel faces +Z.
fn panel_tags(corners: &[DVec3], area: f64, warp: f64, tolerance: f64) -> Tags {
    let size = Bounds::of(corners.iter().copied()).size();
    Tags::from([
        ("width", quantised(size.x).into()),
        ("height", quantised(size.y).into()),
        ("panel_area", quantised(area).into()),
        ("warp", quantised(warp).into()),
        ("panel_type", Scalar::Text(type_code(corners, tolerance))),
    ])
}

/// Width and height in millimetres, and unless it is a flat rectangle a digest of its corners. So a code needs no
/// other panel, and outlives edits to them.
fn type_code(corners: &[DVec3], tolerance: f64) -> SmolStr {
    /// Round sizes often lie just halfway between steps, where the least error would part equal panels.
    const BIAS: f64 = 0.013_7;
    let least = Bounds::of(corners.iter().copied()).min;
    let rounded = |corner: &DVec3| ((corner - least) / tolerance + BIAS).round().to_array();
    let mut steps: Vec<[f64; 3]> = corners.iter().map(rounded).collect();
    steps.sort_by(|a, b| a.partial_cmp(b).unwrap_or(std::cmp::Ordering::Equal));
    let [x, y, _] = Bounds::of(steps.iter().copied().map(DVec3::from)).max.to_array();
    let [width, height] = [x, y].map(|steps| readable(quantised(steps * tolerance * 1000.0)));
    if steps == [[0.0, 0.0, 0.0], [0.0, y, 0.0], [x, 0.0, 0.0], [x, y, 0.0]] {
        format_smolstr!("{width}x{height}")
    } else {
        format_smolstr!("{width}x{height}-{:08X}", Digest::of(&steps).bits() as u32)
    }
}

node! {
    /// Clads the skin that `loft` would give with rows and columns of panels. They have the tags of the section below
    /// them, `bearing`, `facing`, and those that `panels` sets. `warp` is how far one corner lies from the plane of
    /// the other three.
    Once "loft_panels" ["curtain wall", "cladding", "mullions", "twisted tower"] => loft_panels;
    role MakesSolids;
    struct LoftPanelsInputs<'a> {
        /// Two or more regions, in order.
        sections: &'a Shapes = shapes(),
        /// Of a panel, as near to this as fits between corners. All rows have the same columns, up to a step.
        width: f64 = size(1.5),
        /// Likewise, between two sections.
        height: f64 = size(3.0),
        /// Half of it lies on each side of the skin.
        thickness: f64 = size(0.03),
        /// As it is seen from the front.
        mullion_width: f64 = size(0.06),
        /// Half of it lies on each side of the skin.
        mullion_depth: f64 = size(0.15),
        /// Corners are rounded to this when panels are compared.
        tolerance: f64 = size(0.001).rare(),
        /// Gives one skin for each value of this tag.
        by: TagNames<'a> = text("").unkeyed(),
    }
    reads {
        axes: ModelAxes,
        compass: Compass,
    }
    outputs LoftPanelsOutput {
        /// The panels, row by row, each with its frame at its bottom centre and +Z out.
        Shapes: Shapes,
        /// A bar on each joint, tagged `row`, `column` and `part`, which is `'mullion'` or `'transom'`.
        Mullions: Shapes,
    }
}

fn loft_panels(cx: &mut Context, inputs: LoftPanelsInputs) -> Result {
    let sections = inputs.sections.items();
    for (identity, set) in sets::to_join(cx, &sections, inputs.by)? {
        let Some(regions) = operands::sections(cx, &set)? else { continue };
        let base = set[0].1.upright_frame();
        let [panel, mullion] = cladding_of(cx, identity, true);
        let placed: Vec<_> =
            regions.iter().zip(&set).map(|(region, (_, item))| (&**region, item.matrix_in(&base))).collect();
        for (index, row) in panels::rows(&placed, DVec2::new(inputs.width, inputs.height))?.iter().enumerate()
        {
            cx.cancel().check()?;
            // In the frame of its first panel, a row that has only been turned is one that is known.
            let within = quads(&row.joints[0]).next().map_or(DAffine3::IDENTITY, Quad::frame);
            let seen = |joint: &[DVec3; 2]| joint.map(|point| seen_in(&within, point));
            let joints: Vec<Vec<_>> = row.joints.iter().map(|ring| ring.iter().map(seen).collect()).collect();
            let below = set[row.section].1;
            let tags = Tags::from([("row", index.into())]);
            let whole = Item {
                identity: identity.child(index),
                ..below.child(index, Geometry::None, base * within, &tags)
            };
            let is_mirrored = inputs.axes.is_mirrored(&base);
            let panels = Parts::remembered(cx, &("panels", &joints, is_mirrored), || {
                Ok(panels_of_row(&joints, is_mirrored, &inputs))
            })?;
            panels.emit_as(cx, LoftPanelsOutput::Shapes, &whole, &whole.frame, |part, child| {
                as_part_of(&panel, part.with_bearing(child, &whole.frame, inputs.compass))
            })?;
            if cx.is_wanted(LoftPanelsOutput::Mullions) {
                let bars = Parts::remembered(cx, &("bars", &joints, row.is_last), || {
                    Ok(bars_of_row(&joints, row.is_last, &inputs))
                })?;
                bars.emit_as(cx, LoftPanelsOutput::Mullions, &whole, &whole.frame, |_, bar| {
                    as_part_of(&mullion, bar)
                })?;
            }
        }
    }
    Ok(())
}

/// Rounded, so that equal shapes are the same.
fn seen_in(frame: &DAffine3, point: DVec3) -> DVec3 {
    (frame.matrix3.transpose() * (point - frame.translation)).map(quantised)
}

fn quads(joints: &[[DVec3; 2]]) -> impl Iterator<Item = Quad> {
    planar::around(joints).map(|[left, right]| Quad([left[0], right[0], right[1], left[1]]))
}

fn panels_of_row(joints: &[Vec<[DVec3; 2]>], is_mirrored: bool, inputs: &LoftPanelsInputs) -> Vec<Part> {
    let &LoftPanelsInputs { thickness, tolerance, .. } = inputs;
    let mut known = FxHashMap::default();
    let panel = |(column, quad): (usize, Quad)| {
        let frame = quad.frame();
        let own = Quad(quad.0.map(|corner| seen_in(&frame, corner)));
        let key = Digest::of(&("quad", own.0, thickness));
        let (geometry, tags) = known.entry(key).or_insert_with(|| {
            let solid = Geometry::Mesh(Keyed::new(key, own.solid(thickness)));
            let corners = own.0.map(|corner| if is_mirrored { corner.with_x(-corner.x) } else { corner });
            (solid, panel_tags(&corners, own.area(), own.warp(), tolerance))
        });
        Part {
            geometry: geometry.clone(),
            frame,
            tags: Tags::from([("column", column.into())]).under(tags),
            facing: Some(frame.z_axis),
            ..Part::default()
        }
    };
    joints.iter().flat_map(|ring| quads(ring)).enumerate().map(panel).collect()
}

/// The mullions run through, and the transoms lie between them.
fn bars_of_row(joints: &[Vec<[DVec3; 2]>], is_last: bool, inputs: &LoftPanelsInputs) -> Vec<Part> {
    static CUBE: LazyLock<Geometry> =
        LazyLock::new(|| Geometry::Mesh(Keyed::new(Digest::of("bar"), cuboid(DVec3::ONE))));
    let &LoftPanelsInputs { mullion_width, mullion_depth, .. } = inputs;
    let bar = |[from, to]: [DVec3; 2], out: DVec3, shorter: f64, tags: Tags| {
        let (along, length) = (to - from).normalize_and_length();
        let out = out.reject_from_normalized(along).normalize_or(along.any_orthonormal_vector());
        let size = DVec3::new(mullion_width, quantised(length - shorter), mullion_depth);
        (size.y > FLUSH).then(|| Part {
            geometry: CUBE.clone(),
            stretch: Some(Arc::new(DMat3::from_diagonal(size))),
            frame: DAffine3::from_cols(along.cross(out), along, out, from.midpoint(to)),
            tags,
            ..Part::default()
        })
    };
    let rings: Vec<Vec<Quad>> = joints.iter().map(|ring| quads(ring).collect()).collect();
    let mut bars = Vec::new();
    for (column, [quad, next]) in rings.iter().flat_map(|ring| planar::around(ring)).enumerate() {
        let [a, b, c, d] = quad.0;
        let [mullion, transom] =
            ["mullion", "transom"].map(|part| Tags::from([("column", column.into()), ("part", part.into())]));
        bars.extend(bar([b, c], quad.normal() + next.normal(), 0.0, mullion));
        for edge in [[a, b], [d, c]].into_iter().take(1 + usize::from(is_last)) {
            bars.extend(bar(edge, quad.normal(), mullion_width, transom.clone()));
        }
    }
    bars
}
