//! Dividing a floor into rooms, and naming those.

use super::floors::{self, Floor};
use super::parts::{self, Building};
use super::{describing, filters, joining};
use crate::document::{Table, Wire, free_name};
use crate::editor::edits::adding::{self, Arrival};
use crate::editor::edits::{conditions, nodes};
use crate::editor::session::Session;
use crate::exchange::takeoff::area_of_wells;
use crate::expression::{Template, quoted};
use crate::geometry::{Bounds, SURVEY};
use crate::kinds::idioms;
use crate::node::{Handle, Thing};
use crate::shape::{Class, Item, Scalar};
use glam::DVec3;
use smol_str::SmolStr;

/// What a room is called that gets a stair before it has a name.
const STAIR_ROOM: &str = "Hall";

/// A place on a floor that has been clicked.
pub struct Room {
    pub floor: Floor,
    pub point: DVec3,
    /// The space there with its wire, unless the floor has none yet.
    space: Option<(Wire, Item)>,
}

/// Whether a point is within a space in plan, and between its floor and its ceiling.
pub fn holds(space: &Item, point: DVec3) -> bool {
    let local = space.matrix().inverse().transform_point3(point);
    space.solid().is_some_and(|mesh| {
        mesh.bounds().grown(SURVEY).gap_squared(local) == 0.0
            && mesh.contains(local.with_y(mesh.bounds().centre().y))
    })
}

/// A space is its floor, raised straight up.
pub fn floor_area(session: &Session, space: &Item) -> f64 {
    let height = space.own_bounds().size().y;
    let whole = if height > 0.0 { space.volume() / height } else { space.area() };
    let lists = parts::all_giving(session, Thing::Slabs).filter_map(|wire| session.shapes_on(&wire));
    let slabs: Vec<Item> = lists.flat_map(|slabs| slabs.near(&space.rough_bounds().grown(SURVEY))).collect();
    whole - area_of_wells(space, &slabs).unwrap_or_default()
}

/// Every room that reaches into some bounds.
pub fn near(session: &Session, bounds: &Bounds) -> Vec<Item> {
    let lists = parts::all_giving(session, Thing::Rooms).filter_map(|wire| session.shapes_on(&wire));
    lists.flat_map(|rooms| rooms.near(bounds)).collect()
}

/// The room that a point is in, on its wire.
pub fn at(session: &Session, point: DVec3) -> Option<(Wire, Item)> {
    parts::all_giving(session, Thing::Rooms).find_map(|wire| {
        let near = session.shapes_on(&wire)?.near(&Bounds::of([point]).grown(SURVEY));
        Some((wire, near.into_iter().find(|space| holds(space, point))?))
    })
}

/// The node that divides a building's floors into rooms. One is added if there is none.
pub fn divider(session: &mut Session, floors: &Wire) -> Option<SmolStr> {
    if let Some(socket) = Building::of(session, floors).taking(session, Thing::Divisions).into_iter().next() {
        return Some(socket.node);
    }
    let (_, fields, spec) = session.libraries.step(Thing::Divisions, Thing::Rooms)?;
    let node = adding::add_node(session, &spec.kind.replace('_', " "), fields, Arrival::after(floors))?;
    joining::join(session, &node);
    Some(node)
}

/// Makes inner walls of a path that lies on a floor.
pub fn divide(session: &mut Session, line: &Wire) -> Option<SmolStr> {
    let floors = Building::of(session, line).wire(session, Thing::Floors)?;
    let divider = divider(session, &floors)?;
    joining::connect(session, line, &parts::socket(session, &divider, Thing::Divisions)?);
    adding::hide(session, line);
    session.selection = vec![line.node.clone()];
    Some(divider)
}

/// How many rooms have a name.
fn namesakes(session: &Session, rooms: &Wire, name: &str) -> usize {
    session.items_on(rooms).iter().filter(|room| room.tags.get("room") == Some(name.into())).count()
}

impl Room {
    pub fn picked(session: &Session) -> Option<Self> {
        let picked = session.picked().filter(|picked| picked.clicked.len() == 1)?;
        let (item, point) = picked.last()?;
        let floor = floors::under(session, *point)?;
        let space = (item.class() == Some(Class::Space)).then(|| (picked.wire.clone(), item.clone()));
        let is_on_floor = (point.y - floor.level()).abs() < SURVEY && item.class() != Some(Class::Wall);
        // A region of a layout lies on the floor, and has no walls to be named between.
        let is_of_layout =
            [Thing::Units, Thing::Layout].into_iter().any(|thing| session.gives(&picked.wire, thing));
        if is_of_layout || (space.is_none() && !is_on_floor) {
            return None;
        }
        Some(Self { floor, point: *point, space: space.or_else(|| at(session, *point)) })
    }

    pub fn space(&self) -> Option<&Item> {
        self.space.as_ref().map(|(_, space)| space)
    }

    /// Empty if it has none.
    pub fn name(&self) -> SmolStr {
        let name = self.space.as_ref().and_then(|(_, space)| space.tags.get("room"));
        name.filter(|name| *name != Scalar::EMPTY).map(|name| name.to_string().into()).unwrap_or_default()
    }

    /// The node that gives it its name, if that is a point in it.
    pub fn label(&self, session: &Session) -> Option<SmolStr> {
        let (wire, space) = self.space.as_ref()?;
        let is_in_it =
            |label: &Wire| session.items_on(label).iter().any(|point| holds(space, point.frame.translation));
        let mut labels = parts::taken(session, &wire.node, Thing::Labels).into_iter().rev();
        Some(
            labels
                .find(|label| session.handled(&label.node, Handle::Name).is_some() && is_in_it(label))?
                .node,
        )
    }

    /// The fields of a point where it was clicked.
    pub fn spot(&self, session: &mut Session) -> Table {
        filters::spot_on(session, &self.floor, self.point)
    }

    /// Names it. The conditions that found it by its old name follow.
    pub fn rename(&self, session: &mut Session, name: &str) -> Option<Wire> {
        let divider = match &self.space {
            Some((wire, _)) => wire.node.clone(),
            None => divider(session, &self.floor.wire)?,
        };
        let rooms = session.wire_for(&divider, Thing::Rooms)?;
        let old = self.name();
        if !old.is_empty() && namesakes(session, &rooms, &old) == 1 {
            let before = session.graph().clone();
            conditions::rename_values(session, &before, &divider, "room", &[(old.clone(), name.into())]);
        }
        let label = match self.label(session) {
            Some(label) => label,
            None => {
                let fields = self.spot(session);
                let label = adding::insert_node(session, &name.to_lowercase(), fields);
                joining::connect(
                    session,
                    &Wire::first_of(&label),
                    &parts::socket(session, &divider, Thing::Labels)?,
                );
                label
            }
        };
        let input = session.handled(&label, Handle::Name)?.name.clone();
        session.set_input(&label, &input, Some(Template::escaped(name).as_str().into()));
        if label == old.to_lowercase() && session.graph().node(&name.to_lowercase()).is_none() {
            nodes::rename_node(session, &label, &name.to_lowercase());
        }
        session.selection = vec![divider];
        Some(rooms)
    }

    /// A wire that carries just this room. It goes by the room's name, so a room that has none gets one.
    pub fn wire(&self, session: &mut Session, name: &str) -> Option<Wire> {
        let tag = describing::reading("room", session.graph());
        let told = self.space.as_ref().filter(|_| !self.name().is_empty()).and_then(|(rooms, space)| {
            let all = session.items_on(rooms);
            let alike: Vec<Item> = all
                .iter()
                .filter(|other| other.tags.get("room") == space.tags.get("room"))
                .cloned()
                .collect();
            let others = describing::condition(std::slice::from_ref(space), &alike, None, session.graph())?;
            Some((rooms.clone(), format!("{tag} == {} && {others}", quoted(&self.name()))))
        });
        let (rooms, keep) = match told {
            Some(told) => told,
            None => {
                let wanted = Some(self.name()).filter(|name| !name.is_empty()).unwrap_or(STAIR_ROOM.into());
                let is_taken = |name: &str| {
                    self.space.as_ref().is_some_and(|(rooms, _)| namesakes(session, rooms, name) > 0)
                };
                let room = free_name(&wanted, is_taken);
                (self.rename(session, &room)?, format!("{tag} == {}", quoted(&room)))
            }
        };
        Some(adding::find_or_insert(session, &format!("{name} room"), idioms::filter(&rooms, &keep)))
    }
}
