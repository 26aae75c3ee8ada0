//! Stairs that fit their rooms.

use super::parts::{Part, Parts};
use super::surroundings::Surroundings;
use super::{elements, floors, party};
use crate::base::cancel::Cancel;
use crate::base::digest::Digest;
use crate::base::{limits, memo::Memoised};
use crate::document::{EXCEPT, Table, Value, WHERE};
use crate::geometry::build::extrude::extrude;
use crate::geometry::build::stair::{self, Course, Design, Fit, Form, RAMP_RUN, Railing};
use crate::geometry::mesh::cuboid;
use crate::geometry::outline::contact::{both_ways, free_stretches};
use crate::geometry::query::silhouette::silhouette;
use crate::geometry::{FLUSH, GeometryError, Path, Plane, Region, SURVEY};
use crate::node::{Context, NodeError, Result, Spec, Tag, choices, node};
use crate::shape::{
    Class, Construction, ElementPart, Geometry, Item, Keyed, Placed, Record, Room, Shapes, Swept, Tags,
    quantised, seen_from,
};
use glam::{DAffine3, DMat3, DVec2, DVec3};
use std::sync::Arc;

choices!(Form { "auto" => Auto, "straight" => Straight, "quarter" => Quarter, "dog_leg" => DogLeg, "ramp" => Ramp });

/// How far the cutter reaches below and above the upper floor, in metres.
const WELL: [f64; 2] = [0.6, 0.3];
/// For the limits, which are checked before anything is built. The first counts those of its balusters too.
const POINTS_OF_A_STEP: f64 = 100.0;
const BARS_IN_A_METRE: f64 = 40.0;

const USUAL: Design = Design { height: 3.0, width: 1.0, riser: 0.18, going: 0.27, is_ramp: false };

pub fn specs() -> Vec<Spec> {
    vec![StairInputs::spec("Buildings")]
}

node! {
    /// In each room, a stair up to the next floor, with landings and an open underside. The top storey gets none.
    Each "stair" ["stairs", "steps", "staircase", "ramp", "dog-leg"] => stair;
    role Role::from(MakesSolids)
        .taking(Thing::Rooms, "shapes")
        .taking(Thing::Lines, "shapes")
        .taking(Thing::Walls, "among")
        .taking(Thing::Doors, "among")
        .giving(Thing::Railings, "railings")
        .giving(Thing::SlabCutters, "cutter")
        .offered("stair", Thing::Rooms)
        .offered("stair", Thing::Lines)
        .offered_with("stairs", Thing::Openings, only_in_stair_rooms());
    struct StairInputs<'a> {
        /// Plan regions, or spaces from `partitions`, whose doorways it keeps clear of. A path is the stair's centre line, from its foot to its head.
        shapes: &'a Item = shapes(),
        /// The building's walls and doors. It then keeps clear of those doors, and its well has a guard wherever no wall stands above.
        among: &'a Shapes = optional_shapes().unkeyed(),
        /// `auto` takes the first stair that fits, with room to step on and off. A ramp rises 1 in 12.
        form: Form = choice::<Form>(),
        /// Of a flight.
        width: f64 = size(USUAL.width).within(0.3, 100.0),
        /// The highest that a step may be.
        riser: f64 = size(USUAL.riser).within(0.02, 1.0),
        /// The depth of a step. Along a path it may differ by a quarter.
        going: f64 = size(USUAL.going).within(0.05, 10.0),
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

/// The fields of a node that is given all the spaces of a building.
fn only_in_stair_rooms() -> Table {
    let exception = Table::record([(WHERE, "!starts_with(room, 'Stair')".into()), ("omit", true.into())]);
    Table::record([("form", "dog_leg".into()), (EXCEPT, Value::list([exception.into()]))])
}

/// A stair in the frame of its room.
#[derive(Clone)]
struct Built {
    solid: Geometry,
    line: Geometry,
    well: Geometry,
    /// The bars of each railing, with its length.
    railings: Vec<(Parts, f64)>,
    warning: Option<String>,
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
    let StairInputs { shapes, among, form, width, riser, going, height, storey, storey_count, storey_height } =
        inputs;
    let number = |tag: Tag| tag.of(shapes)?.as_number();
    let floors_above = number(storey).zip(number(storey_count)).map(|(own, count)| count - own - 1.0);
    if floors_above.is_some_and(|above| above < 1.0) {
        return Ok(());
    }
    check_is_place(shapes)?;
    let is_path = matches!(shapes.geometry, Geometry::Path(_));
    let frame = floors::level_frame(shapes);
    let matrix = shapes.matrix_in(&frame);
    let rise = shapes.geometry.bounds().transformed(&matrix).size().y;
    let drawn_rise = (is_path && rise > 2.0 * SURVEY).then_some(rise);
    let height = height.or(drawn_rise).map_or_else(|| party::storey_height(storey_height.of(shapes)), Ok)?;
    let design = Design { height: quantised(height), width, riser, going, is_ramp: form == Form::Ramp };
    limits::POINTS.check((POINTS_OF_A_STEP * height / riser) as usize)?;
    if is_path {
        limits::ITEMS.check((BARS_IN_A_METRE * shapes.length()) as usize)?;
    }
    let cancel = cx.cancel();
    let (doorways, walls, walls_above) = if among.is_empty() {
        (recorded_doorways(cx, shapes, &frame, height), Vec::new(), None)
    } else {
        let around = Surroundings::find(shapes, &frame, &design, among, cancel)?;
        (around.doorways, around.walls, Some(around.walls_above))
    };
    let open_sides = shapes.room().map(|_| sides_in(shapes, &frame, |room| &room.open_sides));
    let has_next =
        floors_above.is_some_and(|above| above > 1.0) && !next_above(cx, shapes, &frame, height).is_empty();
    let site =
        Site { geometry: &shapes.geometry, matrix, open_sides, doorways, walls, walls_above, has_next };

    let cube = cx.mesh(&"bar", || Ok::<_, GeometryError>(cuboid(DVec3::ONE)))?;
    let key = (
        (site.geometry, matrix),
        (&site.open_sides, [&site.doorways, &site.walls], &site.walls_above),
        (design.height, has_next),
    );
    let Known(built) = cx.remember(&key, |key| Ok(Known(site.build(form, &design, &cube, key, cancel)?)))?;
    let Some(built) = built else {
        let place = if is_path { "along the path" } else { "in the room, with a place to step on and off" };
        cx.warn(format_args!("no stair fits {place}; it goes to `rest`"));
        return cx.emit_to(StairOutput::Rest, shapes.clone());
    };
    built.warning.iter().for_each(|warning| cx.warn(warning));
    cx.count_mesh(&built.solid, false)?;
    built.emit(cx, &Item { frame, element: None, ..shapes.holding(Geometry::None) })
}

/// The centre line of a usual stair in a space or a plan region, near a point and clear of the doors `among` some items.
#[cfg(feature = "editor")]
pub fn stair_line(room: &Item, height: f64, among: &Shapes, near: DVec3) -> Option<Vec<DVec3>> {
    let design = Design { height, ..USUAL };
    let frame = floors::level_frame(room);
    let doorways = Surroundings::find(room, &frame, &design, among, &Cancel::default()).ok()?.doorways;
    let plan = silhouette(room.geometry.surface().zip(Some(room.matrix_in(&frame))), Plane::Plan)
        .ok()??
        .straightened();
    let open_sides = sides_in(room, &frame, |room| &room.open_sides);
    let near = Plane::Plan.project(frame.inverse().transform_point3(near));
    let line =
        stair::Room { plan: &plan, open_sides: &open_sides, doorways: &doorways }.fit_near(near, &design)?;
    Some(line.into_iter().map(|point| frame.transform_point3(Plane::Plan.lift(point))).collect())
}

/// The rooms or the paths in the node's list that lie on the next floor, over this one.
fn next_above(cx: &mut Context, place: &Item, frame: &DAffine3, height: f64) -> Vec<Item> {
    let is_path = matches!(place.geometry, Geometry::Path(_));
    // A room must not find those that only lie beside it.
    let reach = place.rough_bounds().grown(if is_path { SURVEY } else { -SURVEY });
    let level = frame.translation.y + height;
    cx.whole_list()
        .near(&reach.between_heights(level - SURVEY, level + 2.0 * SURVEY))
        .into_iter()
        .filter(|other| other.rough_bounds().min.y > level - height / 2.0)
        .collect()
}

/// Where `partitions` would put the doors of a room, and of the rooms above it.
fn recorded_doorways(cx: &mut Context, space: &Item, frame: &DAffine3, height: f64) -> Vec<[DVec2; 2]> {
    let mut doorways = sides_in(space, frame, |room| &room.doorways);
    if space.room().is_some() {
        let above = next_above(cx, space, frame, height);
        doorways.extend(above.iter().flat_map(|room| sides_in(room, frame, |room| &room.doorways)));
    }
    doorways
}

fn check_is_place(item: &Item) -> Result {
    const EXPECTED: &str = "a plan region, a path, or one of the `spaces` of `partitions`";
    match (&item.geometry, item.class()) {
        (Geometry::Path(_), _) => Ok(()),
        (Geometry::Region(region), _) if region.plane == Plane::Plan => Ok(()),
        (_, None | Some(Class::Space)) if item.solid().is_some() => Ok(()),
        (_, Some(class)) => {
            let found = format!("an element of the class `{}`", class.name());
            Err(NodeError::Expected { expected: EXPECTED.to_owned(), found }.in_input("shapes"))
        }
        _ => Err(NodeError::wrong_item("shapes", EXPECTED, item)),
    }
}

/// Some of the sides that a space has recorded, in the plan of another frame.
pub(super) fn sides_in(
    space: &Item,
    frame: &DAffine3,
    chosen: fn(&Room) -> &Vec<[DVec2; 2]>,
) -> Vec<[DVec2; 2]> {
    let matrix = seen_from(frame, &space.frame);
    let placed = |&[from, to]: &[DVec2; 2]| {
        let ends = if matrix.matrix3.determinant() > 0.0 { [from, to] } else { [to, from] };
        ends.map(|end| Plane::Plan.moved(end, &matrix))
    };
    space.room().into_iter().flat_map(chosen).map(placed).collect()
}

/// Where a stair is wanted.
struct Site<'a> {
    geometry: &'a Geometry,
    /// From that to a level frame at its foot, in whose plan the sides are given.
    matrix: DAffine3,
    /// `None` unless it is a room that knows its walls.
    open_sides: Option<Vec<[DVec2; 2]>>,
    doorways: Vec<[DVec2; 2]>,
    /// Those beside a path.
    walls: Vec<[DVec2; 2]>,
    /// With the room on their left. `None` if they are taken to be those of the room below.
    walls_above: Option<Vec<[DVec2; 2]>>,
    /// Another stair stands on this one.
    has_next: bool,
}

struct Place {
    fit: Fit,
    /// Those that the stair may stand against.
    walls: Vec<[DVec2; 2]>,
}

impl Site<'_> {
    fn place(&self, form: Form, design: &Design) -> Result<Option<Place>> {
        if let Geometry::Path(path) = self.geometry {
            let corners = path.corner_points().into_iter();
            let mut points: Vec<DVec3> = corners.map(|corner| self.matrix.transform_point3(corner)).collect();
            if points[0].y > points[points.len() - 1].y + SURVEY {
                points.reverse();
            }
            let mut line: Vec<DVec2> = points.into_iter().map(|point| Plane::Plan.project(point)).collect();
            line.dedup_by(|a, b| a.distance(*b) < FLUSH);
            return Ok(Some(Place { fit: Fit { line, is_in_the_way: false }, walls: self.walls.clone() }));
        }
        let plan = silhouette(self.geometry.surface().zip(Some(self.matrix)), Plane::Plan)?;
        let plan = plan.ok_or(GeometryError::NoArea)?.straightened();
        let open_sides = self.open_sides.as_deref().unwrap_or_default();
        let room = stair::Room { plan: &plan, open_sides, doorways: &self.doorways };
        let walls = if self.open_sides.is_some() { walled_sides(&plan, open_sides) } else { Vec::new() };
        Ok(room.fit(form, design).map(|fit| Place { fit, walls }))
    }

    fn build(
        &self,
        form: Form,
        design: &Design,
        cube: &Geometry,
        key: Digest,
        cancel: &Cancel,
    ) -> Result<Option<Built>> {
        let Some(Place { fit, walls }) = self.place(form, design)? else { return Ok(None) };
        let Some(course) = Course::along(&fit.line, design) else { return Ok(None) };
        let well = course.well(cancel)?.ok_or(GeometryError::NoArea)?;
        let keyed = |name: &str, mesh| Geometry::Mesh(Keyed::new(Digest::of(&(key, name)), mesh));
        let guard = course
            .needs_well()
            .then(|| course.guard(&well, self.walls_above.as_ref().unwrap_or(&walls), self.has_next));
        let railings = course.handrails(&walls).into_iter().chain(guard);
        let warning = if fit.is_in_the_way {
            Some(
                "the stair has no place that is clear of the ways into its room and the rooms beside it"
                    .to_owned(),
            )
        } else {
            let run = 1.0 / course.gradient();
            (run < 0.99 * RAMP_RUN)
                .then(|| format!("the ramp rises 1 in {run:.1}, which is steeper than 1 in {RAMP_RUN}"))
        };
        // The cutter of a few steps spares the floor that they stand on.
        let under_floor = (design.height - WELL[0]).max(SURVEY);
        Ok(Some(Built {
            warning,
            solid: keyed("stair", course.solid(cancel)?),
            line: course.centre_line()?.into(),
            well: keyed("well", extrude(&well, under_floor, design.height + WELL[1])),
            railings: railings.map(|railing| (bars(&railing, cube), railing.length)).collect(),
        }))
    }
}

pub(super) fn walled_sides(plan: &Region, open: &[[DVec2; 2]]) -> Vec<[DVec2; 2]> {
    let open: Vec<[DVec2; 2]> = both_ways(open.iter().copied()).collect();
    plan.sides().flat_map(|side| free_stretches(side, &open)).collect()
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
