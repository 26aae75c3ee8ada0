//! Stairs that fit their rooms.

use super::parts::{Part, Parts};
use super::party::USUAL_HEIGHT;
use super::{elements, floors};
use crate::base::cancel::Cancel;
use crate::base::digest::Digest;
use crate::base::{limits, memo::Memoised};
use crate::geometry::build::extrude::extrude;
use crate::geometry::build::stair::{self, Course, Design, Form, Railing};
use crate::geometry::mesh::cuboid;
use crate::geometry::outline::contact::free_stretches;
use crate::geometry::query::silhouette::silhouette;
use crate::geometry::{FLUSH, GeometryError, Path, Plane, Region, SURVEY};
use crate::node::{Context, NodeError, Result, Spec, Tag, choices, node};
use crate::shape::{
    Class, Construction, ElementPart, Geometry, Item, Keyed, Particulars, Placed, Record, Swept, Tags,
    quantised,
};
use glam::{DAffine3, DMat3, DVec2, DVec3};
use std::sync::Arc;

choices!(Form { "auto" => Auto, "straight" => Straight, "quarter" => Quarter, "dog_leg" => DogLeg, "ramp" => Ramp });

/// How far the cutter reaches below and above the upper floor, in metres.
const WELL: [f64; 2] = [0.6, 0.3];

pub fn specs() -> Vec<Spec> {
    vec![StairInputs::spec("Buildings")]
}

node! {
    /// In each room, a stair up to the next floor, with landings and an open underside. The top storey gets none.
    Each "stair" ["stairs", "steps", "staircase", "ramp", "dog-leg"] => stair;
    struct StairInputs<'a> {
        /// Plan regions, or spaces from `partitions`. A path is the stair's centre line, from its foot to its head.
        shapes: &'a Item = shapes(),
        /// `auto` takes the first stair that fits, with room to step on and off. A ramp rises 1 in 12.
        form: Form = choice::<Form>(),
        /// Of a flight.
        width: f64 = size(1.0).within(0.3, 100.0),
        /// The highest that a step may be.
        riser: f64 = size(0.18).within(0.02, 1.0),
        /// The depth of a step. Along a path it may differ by a quarter.
        going: f64 = size(0.27).within(0.05, 10.0),
        /// If it is empty: the rise of a path, or the tag `storey_height`, or 3 m.
        height: Option<f64> = size(0.0).within(0.02, 1000.0).or_empty().rare().unkeyed(),
    }
    reads {
        storey: Tag,
        storey_count: Tag,
        storey_height: Tag,
    }
    outputs StairOutput {
        /// The stairs.
        Shapes: Shapes,
        /// A handrail on each side, and a guard round the well. No gap in them reaches 100 mm.
        Railings: Shapes,
        /// For the well in the floor above, as the `voids` of `slabs`.
        Cutter: Shapes,
        /// The rooms and the paths in which no stair fits.
        Rest: Shapes,
    }
}

/// A stair in the frame of its room.
#[derive(Clone)]
struct Built {
    solid: Geometry,
    line: Geometry,
    well: Geometry,
    /// The bars of each railing, with its length.
    railings: Vec<(Parts, f64)>,
}

/// `None` if it does not fit.
#[derive(Clone)]
struct Known(Option<Built>);

impl Memoised for Known {
    fn claim_bytes(&self) -> usize {
        let of = |built: &Built| {
            let railings = built.railings.iter().map(|(bars, _)| bars.claim_bytes());
            [&built.solid, &built.line, &built.well]
                .map(Geometry::claim_bytes)
                .into_iter()
                .chain(railings)
                .sum()
        };
        self.0.as_ref().map_or(0, of)
    }

    fn triangles_worth(&self) -> usize {
        self.0.iter().flat_map(|built| &built.railings).map(|(bars, _)| bars.triangles_worth()).sum()
    }
}

fn stair(cx: &mut Context, inputs: StairInputs) -> Result {
    let StairInputs { shapes, form, width, riser, going, height, storey, storey_count, storey_height } =
        inputs;
    let number = |tag: Tag| tag.of(shapes)?.as_number();
    let floors_above = number(storey).zip(number(storey_count)).map(|(own, count)| count - own - 1.0);
    if floors_above.is_some_and(|above| above < 1.0) {
        return Ok(());
    }
    let is_path = matches!(shapes.geometry, Geometry::Path(_));
    let is_room =
        shapes.solid().is_some() || shapes.geometry.region().is_some_and(|own| own.plane == Plane::Plan);
    if !is_path && !is_room {
        return Err(NodeError::wrong_item("shapes", "a plan region, a space or a path", shapes));
    }
    let frame = floors::level_frame(shapes);
    let matrix = shapes.matrix_in(&frame);
    let rise = shapes.geometry.bounds().transformed(&matrix).size().y;
    let height = height.or((is_path && rise > 2.0 * SURVEY).then_some(rise)).or(number(storey_height));
    let design = Design {
        height: quantised(height.unwrap_or(USUAL_HEIGHT)),
        width,
        riser,
        going,
        is_ramp: form == Form::Ramp,
    };
    limits::POINTS.check((100.0 * design.height / riser) as usize)?;
    let site = Site { item: shapes, matrix, has_next: floors_above.is_some_and(|above| above > 1.0) };

    let cube = cx.mesh(&"bar", || Ok::<_, GeometryError>(cuboid(DVec3::ONE)))?;
    let cancel = cx.cancel();
    let key = ((&shapes.geometry, matrix), site.open_sides(), (design.height, site.has_next));
    let Known(built) = cx.remember(&key, |key| Ok(Known(site.build(form, &design, &cube, key, cancel)?)))?;
    let Some(built) = built else {
        let place = if is_path { "along the path" } else { "in the room, with a place to step on and off" };
        cx.warn(format_args!("no stair fits {place}; it goes to `rest`"));
        return cx.emit_to(StairOutput::Rest, shapes.clone());
    };
    cx.count_mesh(&built.solid, false)?;
    built.emit(cx, &Item { frame, element: None, ..shapes.holding(Geometry::None) })
}

/// Where a stair is wanted.
struct Site<'a> {
    item: &'a Item,
    /// From its geometry to a level frame at its foot.
    matrix: DAffine3,
    /// Another stair stands on this one.
    has_next: bool,
}

struct Place {
    /// Along the middle, from the foot to the head.
    line: Vec<DVec2>,
    /// Those that the stair may stand against.
    walls: Vec<[DVec2; 2]>,
}

impl Site<'_> {
    fn in_plan(&self, point: DVec3) -> DVec2 {
        Plane::Plan.project(self.matrix.transform_point3(point))
    }

    /// `None` unless it is a room that knows its walls.
    fn open_sides(&self) -> Option<Vec<[DVec2; 2]>> {
        let Particulars::Room(room) = &self.item.record()?.particulars else { return None };
        Some(room.open_sides.iter().map(|ends| ends.map(|end| self.in_plan(Plane::Plan.lift(end)))).collect())
    }

    fn place(&self, form: Form, design: &Design) -> Result<Option<Place>> {
        if let Geometry::Path(path) = &self.item.geometry {
            let mut points: Vec<DVec3> =
                path.true_corners().into_iter().map(|index| path.points[index]).collect();
            let level = |point: &DVec3| self.matrix.transform_point3(*point).y;
            if level(&points[0]) > level(&points[points.len() - 1]) + SURVEY {
                points.reverse();
            }
            let mut line: Vec<DVec2> = points.into_iter().map(|point| self.in_plan(point)).collect();
            line.dedup_by(|a, b| a.distance(*b) < FLUSH);
            return Ok(Some(Place { line, walls: Vec::new() }));
        }
        let plan = silhouette(self.item.geometry.surface().zip(Some(self.matrix)), Plane::Plan)?;
        let plan = plan.ok_or(GeometryError::NoArea)?.straightened();
        let open_sides = self.open_sides();
        let room = stair::Room { plan: &plan, open_sides: open_sides.as_deref().unwrap_or_default() };
        let walls = open_sides.as_ref().map(|open| walled_sides(&plan, open)).unwrap_or_default();
        Ok(stair::fit(&room, form, design).map(|line| Place { line, walls }))
    }

    fn build(
        &self,
        form: Form,
        design: &Design,
        cube: &Geometry,
        key: Digest,
        cancel: &Cancel,
    ) -> Result<Option<Built>> {
        let Some(Place { line, walls }) = self.place(form, design)? else { return Ok(None) };
        let Some(course) = Course::along(&line, design) else { return Ok(None) };
        let well = course.well(cancel)?.ok_or(GeometryError::NoArea)?;
        let keyed = |name: &str, mesh| Geometry::Mesh(Keyed::new(Digest::of(&(key, name)), mesh));
        let guard = course.needs_well().then(|| course.guard(&well, &walls, self.has_next));
        let railings = course.handrails(&walls).into_iter().chain(guard);
        Ok(Some(Built {
            solid: keyed("stair", course.solid(cancel)?),
            line: course.centre_line()?.into(),
            well: keyed("well", extrude(&well, design.height - WELL[0], design.height + WELL[1])),
            railings: railings.map(|railing| (bars(&railing, cube), railing.length)).collect(),
        }))
    }
}

fn walled_sides(plan: &Region, open: &[[DVec2; 2]]) -> Vec<[DVec2; 2]> {
    let both_ways: Vec<[DVec2; 2]> = open.iter().flat_map(|&[from, to]| [[from, to], [to, from]]).collect();
    plan.sides().flat_map(|side| free_stretches(side, &both_ways)).collect()
}

fn bars(railing: &Railing, cube: &Geometry) -> Parts {
    let part = |bar: &DAffine3| {
        let frame = DAffine3::from_translation(bar.translation);
        // A stretch never mirrors, and a cube is its own mirror image.
        let stretch =
            bar.matrix3 * DMat3::from_diagonal(DVec3::new(1.0, 1.0, bar.matrix3.determinant().signum()));
        Part { geometry: cube.clone(), stretch: Some(Arc::new(stretch)), frame, ..Part::default() }
    };
    railing.bars.iter().map(part).collect()
}

fn following(class: Class, type_name: &str, path: Geometry, solid: &Geometry) -> Record {
    let key = Digest::of(&(&path, solid));
    let paths = vec![Placed::at_origin(Swept { path, solid: solid.key() })];
    Record::new(Some(class), type_name.into(), None)
        .with_construction(Construction { paths, ..Construction::default() }, key)
}

impl Built {
    /// `room` is a bare frame at its foot.
    fn emit(&self, cx: &mut Context, room: &Item) -> Result {
        elements::emit_whole(
            cx,
            room.holding(self.solid.clone()),
            following(Class::Stair, "", self.line.clone(), &self.solid),
        )?;
        let void = Record::new(Some(Class::Opening), Default::default(), None);
        let cutter =
            elements::whole(cx, room.child(0, self.well.clone(), room.frame, &Tags::default()), void);
        cx.emit_to(StairOutput::Cutter, cutter)?;
        for (number, (bars, length)) in self.railings.iter().enumerate() {
            let Some(cube) = bars.geometries().next() else { continue };
            let railing = room.child(number + 1, Geometry::None, room.frame, &Tags::default());
            // Only the length of its line is of use, so the line is given straight.
            let line = Path::new(vec![DVec3::ZERO, DVec3::X * *length], false)?;
            let record =
                following(Class::Railing, if number < 2 { "Handrail" } else { "Guard" }, line.into(), cube);
            let element = ElementPart::new(
                record,
                railing.identity.child(cx.setting.lineage.label),
                Default::default(),
            );
            let finished = |_: &Part, bar: Item| Item { element: Some(element.as_part(bar.identity)), ..bar };
            bars.emit_as(cx, StairOutput::Railings, &railing, &room.frame, finished)?;
        }
        Ok(())
    }
}
