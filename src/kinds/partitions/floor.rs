//! One floor: its rooms, what each of its walls is made of, and the spaces that those leave.

use crate::base::digest::Digest;
use crate::base::{memo::Memoised, memory};
use crate::geometry::boolean::{Operation, combine_regions};
use crate::geometry::build::extrude::extrude;
use crate::geometry::build::rooms::{Fabric, Layout, Leaves, Line, Stroke};
use crate::geometry::build::{shell, wall::Design};
use crate::geometry::outline::contact::{contacts, stretch_of};
use crate::geometry::{GeometryError, Plane, Region, SURVEY, planar};
use crate::kinds::build_up::BuildUp;
use crate::kinds::floors::Drawn;
use crate::kinds::{elements, landmarks, operands, parts, party};
use crate::node::{Context, Deferred, EveryTag, NodeError, OutputId, Result};
use crate::shape::{self, Class, Geometry, Item, Particulars, Placed, Record, Room, Scalar, Tags, quantised};
use glam::{DAffine3, DVec2};
use std::sync::Arc;

pub const OTHER: &str = "other_";
/// The tags that may name a room, the surest first.
const NAMES: [&str; 4] = ["room", "name", "use", "part"];
const MITRE_LIMIT: f64 = 4.0;

/// What a floor needs of the node's inputs.
pub struct Reading {
    pub outer: Deferred,
    pub inner: Deferred,
    pub slab: Deferred,
    pub every_tag: EveryTag,
}

/// A room of another building, which lies against the floor.
pub struct Neighbour {
    pub room: Item,
    pub sides: Vec<[DVec2; 2]>,
    /// The thickness of its outer wall, if the floor is an extension that shares that.
    pub shared_wall: Option<f64>,
}

pub struct Floor<'a> {
    /// Its outline, in the frame of all that follows.
    pub whole: Item,
    pub layout: Arc<Layout>,
    /// For each room of the layout, an item with its tags and identity.
    pub rooms: Vec<Item>,
    /// The layout's, each as seen from the room that has chosen its build-up.
    pub lines: Vec<Line>,
    /// For each line.
    pub build_ups: Vec<BuildUp>,
    pub outer: BuildUp,
    pub height: f64,
    /// Up to the soffit.
    pub clear_height: f64,
    pub neighbours: Vec<Neighbour>,
    /// The tags of a room beyond, all empty.
    pub outdoors: Tags,
    pub fabric: Arc<Fabric>,
    pub left_over: Vec<(usize, &'a Item)>,
}

#[derive(Clone)]
struct KnownLayout(Option<Arc<Layout>>, Digest);

#[derive(Clone)]
struct KnownFabric(Arc<Fabric>);

fn bytes_of<'a>(regions: impl Iterator<Item = &'a Region>) -> usize {
    regions.map(|region| size_of::<Region>() + region.rings.iter().map(memory::of_vec).sum::<usize>()).sum()
}

impl Memoised for KnownLayout {
    fn claim_bytes(&self) -> usize {
        // Its lines have about as many points as its rooms.
        2 * bytes_of(self.0.iter().flat_map(|layout| &layout.rooms).map(|room| &room.plan))
    }
}

impl Memoised for KnownFabric {
    fn claim_bytes(&self) -> usize {
        bytes_of(self.0.footprints.iter().flatten().chain(&self.0.spaces).flatten())
    }
}

impl Reading {
    fn named(&self, item: &Item) -> Item {
        let mut names = NAMES.iter().filter_map(|tag| self.every_tag.get(item, tag));
        let name = names.find(|name| *name != Scalar::EMPTY).unwrap_or(Scalar::EMPTY);
        item.tagged(&Tags::from([("room", name)]))
    }

    fn outer(&self, cx: &Context, item: &Item) -> Result<BuildUp> {
        BuildUp::read("outer", &cx.work_out(self.outer, item)?)
    }
}

impl<'a> Floor<'a> {
    /// `None` if what is drawn closes no room.
    pub fn new(
        cx: &mut Context,
        drawn: &Drawn<'a>,
        neighbours: &[&Item],
        reading: &Reading,
    ) -> Result<Option<Self>> {
        let first = reading.named(drawn.first());
        let outer = reading.outer(cx, &first)?;
        let height = reading
            .every_tag
            .get(&first, "storey_height")
            .and_then(|height| height.as_number())
            .unwrap_or(party::USUAL_HEIGHT);
        let clear_height = quantised(height - cx.work_out(reading.slab, &first)?.number()?);
        if clear_height < SURVEY {
            return Err(
                NodeError::Other("it leaves nothing of the storey's height".to_owned()).in_input("slab")
            );
        }
        let KnownLayout(Some(layout), layout_key) = layout(cx, drawn, 1.5 * outer.thickness.max(0.1))? else {
            return Ok(None);
        };
        let (rooms, left_over) = rooms(drawn, &layout);
        let neighbour = |room: &&Item| {
            let room = reading.named(room);
            let is_house = party::is_extension_of(&first, &room);
            let shared_wall =
                is_house.then(|| reading.outer(cx, &room)).transpose()?.map(|wall| wall.thickness);
            Ok(Neighbour { sides: party::sides_in(&room, &drawn.frame), room, shared_wall })
        };
        let neighbours: Vec<Neighbour> = neighbours.iter().map(neighbour).collect::<Result<_>>()?;

        // Every room has every tag, so that a formula can name any.
        let mut rooms: Vec<Item> = rooms.iter().map(|room| reading.named(room)).collect();
        let blank = reading.every_tag.blank(rooms.iter(), "");
        let outdoors =
            reading.every_tag.blank(rooms.iter().chain(neighbours.iter().map(|own| &own.room)), OTHER);
        let tags = blank.under(&reading.every_tag.shared(rooms.iter()));
        let whole = whole(drawn, &layout.outline, tags);
        for room in &mut rooms {
            (room.tags, room.storey) = (blank.under(&room.tags), whole.storey.clone());
        }

        let (lines, build_ups): (Vec<Line>, Vec<BuildUp>) = layout
            .lines
            .iter()
            .map(|line| built(cx, line, &rooms, &outer, reading))
            .collect::<Result<_>>()?;
        let leaves: Vec<Leaves> = lines.iter().zip(&build_ups).map(|(line, own)| leaves(line, own)).collect();
        let house = house_sides(&neighbours);
        let senses: Vec<usize> = lines.iter().map(|line| line.room).collect();
        let key = Digest::of(&((layout_key, outer.thickness, &house), &leaves, senses));
        let cancel = cx.cancel();
        let KnownFabric(fabric) = cx.remember(&key, |_| {
            let legs = shell::legs(&layout.outline, &house);
            let has_wall = outer.thickness > 0.0;
            let wall = has_wall.then(|| {
                shell::footprint(&layout.outline, legs.as_deref(), &outer_design(&outer, height), cancel)
            });
            let both: Vec<Region> =
                [layout.outline.clone()].into_iter().chain(wall.transpose()?.flatten()).collect();
            let interior = combine_regions(&both, Operation::Subtract)?;
            Ok(KnownFabric(Arc::new(Fabric::new(&layout, &lines, &leaves, interior.as_ref())?)))
        })?;
        let floor = Self {
            whole,
            layout,
            rooms,
            lines,
            build_ups,
            outer,
            height,
            clear_height,
            neighbours,
            outdoors,
            fabric,
            left_over,
        };
        Ok(Some(floor))
    }

    pub fn emit_spaces(&self, cx: &mut Context, output: OutputId) -> Result {
        for (index, (room, plan)) in self.rooms.iter().zip(&self.fabric.spaces).enumerate() {
            let Some(plan) = plan else {
                cx.warn("the walls of a room leave no space in it");
                continue;
            };
            if !cx.is_wanted(output) {
                continue;
            }
            let (origin, _) = parts::origin_and_size(plan);
            let own = parts::about(plan, origin);
            let solid = cx.mesh(&(&own, self.clear_height), || {
                own.region().map(|plan| extrude(plan, 0.0, self.clear_height)).ok_or(GeometryError::NoArea)
            })?;
            let open_sides =
                self.open_sides(index, plan).map(|ends| ends.map(|end| (end - origin).map(quantised)));
            let gross_area = quantised(self.layout.rooms[index].plan.area());
            let record = Record::new(Some(Class::Space), Default::default(), None).with_particulars(
                Particulars::Room(Arc::new(Room { gross_area, open_sides: open_sides.collect() })),
            );
            let frame = self.whole.frame * DAffine3::from_translation(Plane::Plan.lift(origin));
            let space = elements::whole(
                cx,
                Item { frame, materials: Default::default(), ..room.holding(solid) },
                record,
            );
            cx.emit_to(output, space)?;
        }
        Ok(())
    }

    fn open_sides(&self, room: usize, space: &Region) -> impl Iterator<Item = [DVec2; 2]> {
        let open = self.lines.iter().zip(&self.build_ups).filter(|(_, build_up)| build_up.thickness == 0.0);
        let own = open.filter(|(line, _)| line.room == room || line.other == Some(room));
        let both_ways: Vec<_> = own
            .flat_map(|(line, _)| line.segments())
            .flat_map(|[from, to]| [[from, to], [to, from]])
            .collect();
        space.sides().flat_map(move |side| {
            contacts(side, &both_ways).into_iter().map(move |stretch| stretch_of(side, stretch))
        })
    }
}

pub fn outer_design(outer: &BuildUp, height: f64) -> Design {
    Design { faces: [-outer.thickness, 0.0], height, mitre_limit: MITRE_LIMIT, cuts: [None; 2] }
}

pub fn house_sides(neighbours: &[Neighbour]) -> Vec<[DVec2; 2]> {
    neighbours.iter().filter(|own| own.shared_wall.is_some()).flat_map(|own| own.sides.clone()).collect()
}

fn layout(cx: &mut Context, drawn: &Drawn, reach: f64) -> Result<KnownLayout> {
    let lines =
        drawn.members.iter().map(|(_, item)| *item).filter(|item| !matches!(item.geometry, Geometry::None));
    let placed: Vec<(&Geometry, DAffine3)> =
        lines.map(|item| (&item.geometry, item.matrix_in(&drawn.frame))).collect();
    cx.remember(&(&placed, reach), |key| {
        let mut strokes = Vec::new();
        for (index, (geometry, matrix)) in placed.iter().enumerate() {
            let in_plan = |point| Plane::Plan.project(matrix.transform_point3(point)).map(quantised);
            match operands::straightened(geometry)? {
                Geometry::Path(path) => {
                    let points = path.points.iter().copied().map(in_plan).collect();
                    strokes.push(Stroke { points, is_closed: path.closed, region: None });
                }
                other => {
                    let region =
                        other.region().map(|region| region.mapped(|point| in_plan(Plane::Plan.lift(point))));
                    let rings = region.transpose()?.into_iter().flat_map(|region| region.rings);
                    strokes.extend(rings.map(|points| Stroke {
                        points,
                        is_closed: true,
                        region: Some(index),
                    }));
                }
            }
        }
        Ok(KnownLayout(Layout::new(strokes, reach)?.map(Arc::new), key))
    })
}

/// With the bare frames that are in none.
fn rooms<'a>(drawn: &Drawn<'a>, layout: &Layout) -> (Vec<Item>, Vec<(usize, &'a Item)>) {
    let mut rooms = Vec::new();
    for alike in layout.rooms.chunk_by(|a, b| a.region == b.region) {
        let source = drawn.members[alike[0].region.unwrap_or(0)].1;
        if alike.len() == 1 && alike[0].region.is_some() {
            rooms.push(source.clone());
            continue;
        }
        let keys = landmarks::distinct(
            alike.iter().map(|room| landmarks::of_region(&room.plan, &DAffine3::IDENTITY)),
        );
        let piece = |(index, key)| {
            source.child(index, Geometry::None, source.frame, &Tags::default()).known_as(source, key)
        };
        rooms.extend(keys.enumerate().map(piece));
    }
    let mut left_over = Vec::new();
    for &(index, label) in drawn.members.iter().filter(|(_, item)| matches!(item.geometry, Geometry::None)) {
        let place = Plane::Plan.project(label.matrix_in(&drawn.frame).translation);
        match layout.rooms.iter().position(|room| planar::winding(room.plan.sides(), place) != 0) {
            Some(room) => rooms[room] = rooms[room].tagged(&label.tags),
            None => left_over.push((index, label)),
        }
    }
    (rooms, left_over)
}

/// It stays itself while its rooms come and go.
fn whole(drawn: &Drawn, outline: &Region, tags: Tags) -> Item {
    let first = drawn.first();
    let mut whole = Item { frame: drawn.frame, tags, element: None, ..first.holding(outline.clone().into()) };
    if let Some(storey) = &first.storey {
        whole.identity = storey.building.child(storey.number);
        if drawn.regions().any(|room| room.storey.as_ref().is_some_and(|own| own.building != storey.building))
        {
            let plan = Placed { what: whole.geometry.clone(), matrix: whole.frame };
            whole.storey = Some(shape::Floor { plan, ..shape::Floor::clone(storey) }.into());
        }
    }
    whole
}

/// A line with what is built along it, seen from the room that has chosen that.
fn built(
    cx: &Context,
    line: &Line,
    rooms: &[Item],
    outer: &BuildUp,
    reading: &Reading,
) -> Result<(Line, BuildUp)> {
    let Some(reversed) = line.reversed() else { return Ok((line.clone(), outer.clone())) };
    let chosen_by = |own: usize, other: usize| {
        let both = rooms[own].tagged(&reading.every_tag.prefixed(&rooms[other], OTHER));
        BuildUp::read("inner", &cx.work_out(reading.inner, &both)?)
    };
    let [own, theirs] = [chosen_by(line.room, reversed.room)?, chosen_by(reversed.room, line.room)?];
    let is_theirs = own.thickness > 0.0 && (theirs.thickness == 0.0 || theirs.thickness > own.thickness);
    Ok(if is_theirs { (reversed, theirs) } else { (line.clone(), own) })
}

fn leaves(line: &Line, build_up: &BuildUp) -> Leaves {
    if line.other.is_none() || build_up.thickness == 0.0 {
        Leaves::new()
    } else if build_up.layers.is_empty() {
        vec![build_up.thickness]
    } else {
        build_up.layers.iter().map(|layer| layer.thickness).collect()
    }
}
