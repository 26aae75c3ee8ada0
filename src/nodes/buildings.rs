use super::operands;
use crate::base::memo::Memoised;
use crate::expression::Pattern;
use crate::geometry::boolean::{Operation, combine_regions};
use crate::geometry::roof::{self, Design, Style};
use crate::geometry::{GeometryError, Plane, Region, extrude::extrude, planar, skeleton, wall};
use crate::node::{NodeError, Result, choices, nodes};
use crate::shape::{Geometry, Item, Scalar, steady};
use glam::{DAffine3, DVec2, DVec3, dvec2};
use rustc_hash::FxHashMap;
use smol_str::{SmolStr, format_smolstr};
use std::sync::Arc;

#[derive(Clone, Copy)]
enum Along {
    U,
    V,
}

#[derive(Clone, Copy)]
enum Side {
    Inside,
    Centre,
    Outside,
}

choices!(Along { "u" => U, "v" => V });
choices!(Side { "inside" => Inside, "centre" => Centre, "outside" => Outside });
choices!(Style { "hip" => Hip, "gable" => Gable, "mansard" => Mansard, "shed" => Shed, "flat" => Flat });

nodes! {
    family "Buildings";

    /// Grows or shrinks each region, with mitred corners. There is one item for each piece that is left.
    Each "offset" ["inset", "outset", "setback", "buffer"] (
        /// Regions.
        shapes: &Item = shapes(),
        /// Negative shrinks.
        distance: f64 = distance(-0.3),
    ) -> (
        /// The new regions.
        shapes: Shapes,
        /// The strip between the old outline and the new.
        band: Shapes,
    ) |cx| {
        let (region, cancel) = (operands::region("shapes", shapes)?, cx.cancel());
        let (made, _) = cx.remember(&shapes.geometry, |_| {
            let moved = skeleton::offset(&region, distance, cancel)?;
            let mut both: Vec<Region> = [Region::clone(&region)].into_iter().chain(moved.clone()).collect();
            if distance > 0.0 {
                both.reverse();
            }
            Ok([moved, combine_regions(&both, Operation::Subtract)].map(Geometry::from))
        })?;
        made.iter().enumerate().try_for_each(|(output, geometry)| operands::emit_pieces(cx, output, shapes, geometry))
    }

    /// An upright wall with mitred corners, around each plan region or along each path.
    Each "wall" ["partition", "parapet", "kerb"] (
        /// Plan regions or paths.
        shapes: &Item = shapes(),
        /// Square to the line.
        thickness: f64 = size(0.3),
        /// Above the line, which may slope.
        height: f64 = size(3.0),
        /// Where it lies. The inside of a path is on its right.
        side: Side = choice::<Side>(),
    ) |cx| {
        let faces = match side {
            Side::Inside => [-thickness, 0.0],
            Side::Centre => [-thickness / 2.0, thickness / 2.0],
            Side::Outside => [0.0, thickness],
        };
        let cancel = cx.cancel();
        let solid = match &shapes.geometry {
            Geometry::Path(path) => cx.mesh(&shapes.geometry, || wall::along(path, faces, height, cancel))?,
            _ => {
                let plan = operands::plan("shapes", shapes)?;
                cx.mesh(&shapes.geometry, || Ok(extrude(&wall::band(&plan, faces, cancel)?.ok_or(GeometryError::NoArea)?, 0.0, height)))?
            }
        };
        operands::warn_if_tangled(cx, &solid);
        cx.emit(shapes.holding(solid))
    }

    /// An upright panel on each side of each plan region, with its frame at its bottom centre and +Z facing out.
    /// Each is tagged `side`, `width`, `height`, `bearing` (degrees from north toward east) and `facing`
    /// (`'north'`, `'east'`, `'south'` or `'west'`).
    Each "sides" ["facade", "elevation", "faces"] (
        /// Plan regions. Their holes have sides too.
        shapes: &Item = shapes(),
        /// Of the panels.
        height: f64 = size(3.0),
    ) |cx| {
        let plan = operands::plan("shapes", shapes)?.without_idle_points()?;
        cx.announce(plan.points().count())?;
        for (index, [from, to]) in plan.rings.iter().flat_map(|ring| planar::around(ring)).enumerate() {
            let (right, width) = Plane::Plan.lift(from - to).normalize_and_length();
            let (width, out) = (steady(width), right.cross(DVec3::Y));
            let frame = shapes.frame * DAffine3::from_cols(right, DVec3::Y, out, Plane::Plan.lift(from.midpoint(to)));
            let bearing = steady(frame.z_axis.x.atan2(-frame.z_axis.z).to_degrees()).rem_euclid(360.0);
            let facing = ["north", "east", "south", "west"][(bearing / 90.0).round() as usize % 4];
            let tags: [(&str, Scalar); 5] =
                [("side", index.into()), ("width", width.into()), ("height", height.into()), ("bearing", bearing.into()), ("facing", facing.into())];
            let panel = Region::between(Plane::Wall, dvec2(-width / 2.0, 0.0), dvec2(width / 2.0, height));
            cx.emit(shapes.child(index, panel.into(), frame, &tags.map(|(name, value)| (name.into(), value))))?;
        }
        Ok(())
    }

    /// Cuts each region into strips by a pattern. Each is tagged `part`, `width` and `height`, and has its frame
    /// at its bottom centre on a wall, or its centre in plan.
    Each "split" ["bays", "subdivide", "storeys", "lots"] (
        /// Regions.
        shapes: &Item = shapes(),
        /// The direction in which the pattern runs.
        axis: Along = choice::<Along>(),
        /// Sizes between `|`. `~` stretches, `*` repeats as often as fits best, and `:name` sets the tag `part`.
        pattern: &SmolStr = text("0.6 | ~3:bay* | 0.6"),
        /// Each strip gets its index among those of its name in this tag, and their count in the same name with `_count`.
        tag: &SmolStr = text("i"),
    ) |cx| {
        let region = operands::region("shapes", shapes)?;
        let (Strips(strips), _) = cx.remember(&shapes.geometry, |_| Strips::of(&region, axis as usize, pattern, tag))?;
        cx.announce(strips.len())?;
        strips.iter().enumerate().try_for_each(|(index, strip)| {
            cx.emit(shapes.child(index, strip.geometry.clone(), shapes.frame * DAffine3::from_translation(strip.origin), &strip.tags))
        })
    }

    /// A solid roof on each plan region, courtyards included.
    Each "roof" ["hip", "gable", "mansard", "straight skeleton"] (
        /// Plan regions.
        shapes: &Item = shapes(),
        /// Of the slopes, from the level.
        pitch: f64 = angle(35.0, 0.1, 89.0),
        /// Carries the slopes on down, this far past the outline.
        overhang: f64 = size_or_zero(0.0),
        /// `gable` stands the triangular faces of a `hip` upright.
        style: Style = choice::<Style>(),
        /// How far above the region the roof stands.
        lift: f64 = distance(0.0).unkeyed(),
        /// The lower pitch of a mansard.
        steep: f64 = angle(70.0, 0.1, 89.0).rare(),
        /// The height at which a mansard's pitch changes.
        knee: f64 = size(2.4).rare(),
        /// A shed rises away from the longest side; this turns its slope.
        turn: f64 = angle(0.0, -360.0, 360.0).rare(),
        /// Of a flat roof.
        thickness: f64 = size(0.25).rare(),
    ) |cx| {
        let (plan, cancel) = (operands::plan("shapes", shapes)?, cx.cancel());
        let design = Design { style, pitch, overhang, steep, knee, turn, thickness };
        let solid = cx.mesh(&shapes.geometry, || roof::roof(&plan, &design, cancel))?;
        cx.emit(Item { frame: shapes.frame * DAffine3::from_translation(DVec3::Y * lift), ..shapes.holding(solid) })
    }
}

struct Strip {
    /// About its own origin, so that equal strips are one.
    geometry: Geometry,
    origin: DVec3,
    tags: [(SmolStr, Scalar); 5],
}

#[derive(Clone)]
struct Strips(Arc<[Strip]>);

impl Memoised for Strips {
    fn bytes(&self) -> usize {
        self.0.iter().map(|strip| size_of::<Strip>() + strip.geometry.bytes()).sum()
    }
}

impl Strips {
    fn of(region: &Region, axis: usize, pattern: &str, tag: &SmolStr) -> Result<Self> {
        let pattern = Pattern::parse(pattern).map_err(|error| NodeError::from(error).in_input("pattern"))?;
        let [min, max] = region.extent();
        let is_rectangle =
            region.points().count() == 4 && region.area() >= (max - min).element_product() * (1.0 - 1e-12);
        let mut cut = Vec::new();
        for span in pattern.lay_out(max[axis] - min[axis])? {
            let (mut from, mut to) = (min, max);
            (from[axis], to[axis]) = (min[axis] + span.from, min[axis] + span.to);
            let window = Region::between(region.plane, from, to);
            let piece = if is_rectangle {
                Some(window)
            } else {
                combine_regions(&[region.clone(), window], Operation::Intersect)
            };
            cut.extend(piece.map(|piece| (span.name, piece)));
        }
        let mut counts: FxHashMap<&SmolStr, [usize; 2]> = FxHashMap::default();
        cut.iter().for_each(|(name, _)| counts.entry(name).or_default()[1] += 1);
        let (mut strips, count_tag) = (Vec::with_capacity(cut.len()), format_smolstr!("{tag}_count"));
        for (name, piece) in &cut {
            let [min, max] = piece.extent();
            let origin =
                if piece.plane == Plane::Wall { min.midpoint(max).with_y(min.y) } else { min.midpoint(max) };
            let [index, count] = counts.entry(name).or_default();
            let tags = [
                ("part".into(), Scalar::Text(name.clone())),
                ("width".into(), steady(max.x - min.x).into()),
                ("height".into(), steady(max.y - min.y).into()),
                (tag.clone(), (*index).into()),
                (count_tag.clone(), (*count).into()),
            ];
            *index += 1;
            let about_origin =
                |ring: &Vec<DVec2>| ring.iter().map(|point| (point - origin).map(steady)).collect();
            let geometry =
                Region { plane: piece.plane, rings: piece.rings.iter().map(about_origin).collect() }.into();
            strips.push(Strip { geometry, origin: piece.plane.lift(origin), tags });
        }
        Ok(Self(strips.into()))
    }
}
