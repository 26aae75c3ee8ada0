//! What is most likely to be added next, by the steps that kinds and groups declare.

use super::briefs::Unit;
use super::districts::{self, District};
use super::fittings::Fittings;
use super::openings::{self, BareWall};
use super::parts::{self, Building};
use super::placing::Place;
use super::rooms::Room;
use super::{fittings, floors, gables, picking, placing, wholes};
use crate::document::{BUNDLED, Table, Value, Wire};
use crate::editor::edits::materials::Swatch;
use crate::editor::session::{Session, is_same_template};
use crate::geometry::Plane;
use crate::geometry::outline::curves::plane_of_drawing;
use crate::node::{Job, Thing};
use crate::planning::rooms::Purpose;
use crate::shape::{Class, Geometry, Item};
use smol_str::{SmolStr, format_smolstr};
use std::path::Path;

const GABLE: &str = "gable";
const EXTENSION: &str = "extension";
const STREET: &str = "street";
const CORRIDOR: &str = "corridor";
const CORE: &str = "core";

/// What choosing an offer or an entry of the palette does.
#[derive(Clone)]
pub enum Addition {
    /// By its name and fields.
    Node(SmolStr, Table),
    /// The node whose panels are picked puts one of its own there.
    Fitting(Class),
    Material(&'static Swatch),
    House,
    Extension,
    Gable,
    Street,
    /// A drawn path becomes the corridor of a block of flats.
    Corridor,
    /// A core goes where a block of flats has been clicked.
    Core,
}

impl Addition {
    /// A node that is named after its kind.
    pub fn of_kind(fields: Table) -> Self {
        Self::Node(fields.get("kind").and_then(Value::as_text).cloned().unwrap_or_default(), fields)
    }

    /// Whether it adds a node of the same kind or group as these fields would, or else a facade's own in place of a bundled one.
    pub fn stands_for(&self, name: &str, fields: &Table) -> bool {
        match self {
            Self::Node(_, own) => is_same_template(own, fields),
            Self::Fitting(class) => class.name() == name && fields.get("file") == Some(&BUNDLED.into()),
            _ => false,
        }
    }
}

/// A node as it is offered for what is picked, if it is.
pub fn as_offered(session: &Session, wire: &Wire, name: &str, fields: &Table) -> Option<Addition> {
    offers(session, wire)
        .into_iter()
        .map(|offer| offer.addition)
        .find(|addition| addition.stands_for(name, fields))
}

#[derive(Clone)]
pub struct Offer {
    pub name: SmolStr,
    pub addition: Addition,
}

/// A name with that of its library, unless that is the bundled one.
pub fn qualified(name: &str, fields: &Table) -> SmolStr {
    match fields.get("file").and_then(Value::as_text).filter(|file| *file != BUNDLED) {
        Some(file) => {
            format_smolstr!("{name} ({})", Path::new(file).file_stem().unwrap_or_default().display())
        }
        None => name.into(),
    }
}

fn steps_after(session: &Session, thing: Thing) -> impl Iterator<Item = (Offer, Option<Thing>)> + use<'_> {
    session.libraries.offered_after(thing).map(|(name, fields, spec)| {
        let is_own = fields.get("group").is_some() && fields.get("file").is_none();
        let label = if is_own { format_smolstr!("{name} (this graph)") } else { qualified(name, &fields) };
        (
            Offer { name: label, addition: Addition::Node(name.clone(), fields) },
            spec.role.gives.first().map(|(thing, _)| *thing),
        )
    })
}

/// The step that adds a door, a window or a stair: its name and its fields.
pub fn step_that_adds(session: &Session, class: Class) -> Option<(SmolStr, Table)> {
    let place = if class.fills_opening() { Thing::Panels } else { Thing::Rooms };
    let (name, fields, _) =
        session.libraries.offered_after(place).find(|(name, ..)| *name == class.name())?;
    Some((name.clone(), fields))
}

/// A part that any building may have.
pub struct BuildingPart {
    pub offer: Offer,
    pub asks: Option<Asks>,
}

/// How a part gets its place, when that is not picked already.
#[derive(Clone, Copy)]
pub enum Asks {
    Click(Place),
    Footprint,
}

/// In an order that never changes. Only those for which the model has a place ask for one.
pub fn building_parts(session: &Session) -> Vec<BuildingPart> {
    let step = |(name, fields): (SmolStr, Table)| BuildingPart {
        asks: placing::place_for(session, &fields).map(Asks::Click),
        offer: Offer { name: name.clone(), addition: Addition::Node(name, fields) },
    };
    let after = |things: &'static [Thing]| {
        let steps = things.iter().flat_map(|thing| session.libraries.offered_after(*thing));
        let bundled = steps.filter(|(name, fields, _)| {
            fields.get("file") == Some(&BUNDLED.into())
                && !Class::named(name).is_some_and(Class::fills_opening)
        });
        bundled.map(|(name, fields, _)| step((name.clone(), fields)))
    };
    let own =
        |name: &str, addition, asks| BuildingPart { offer: Offer { name: name.into(), addition }, asks };
    let has = |thing| parts::all_giving(session, thing).next().is_some();
    let placed = [Class::Door, Class::Window, Class::Stair].map(|class| step_that_adds(session, class));
    after(&[Thing::Floors, Thing::Top])
        .chain(placed.into_iter().flatten().map(step))
        .chain(after(&[Thing::Panels]))
        .chain([own(GABLE, Addition::Gable, has(Thing::Roofs).then_some(Asks::Click(Place::Wall)))])
        .chain(after(&[Thing::Slopes, Thing::Attic]))
        .chain([own(EXTENSION, Addition::Extension, has(Thing::Walls).then_some(Asks::Footprint))])
        .chain([own(STREET, Addition::Street, None)])
        .collect()
}

/// Whether the node whose panels are picked has fittings of a class among its own.
pub fn is_built_in(session: &Session, class: Class) -> bool {
    picking::panels(session)
        .is_some_and(|panels| fittings::presence(session, &panels.wire.node, class).is_some())
}

/// What fits the picked items, or else what the building that a wire is a part of still lacks.
pub fn offers(session: &Session, wire: &Wire) -> Vec<Offer> {
    let wire = session.picked().map_or(wire, |picked| &picked.wire);
    let after = |thing: Thing| steps_after(session, thing).map(|(offer, _)| offer);
    let offer = |name: &str, addition| Offer { name: name.into(), addition };
    if let Some(district) = District::of(session, wire) {
        return district
            .lacking(session)
            .map(|(name, fields)| Offer {
                name: qualified(&name, &fields),
                addition: Addition::Node(name, fields),
            })
            .collect();
    }
    let wall = BareWall::picked(session);
    let mut offers: Vec<Offer> = Vec::new();
    if wall.as_ref().is_some_and(BareWall::is_inner) {
        return after(Thing::InnerPanels).collect();
    }
    // What stands on an inner wall is no place for a balcony or a gable.
    if Fittings::picked(session).is_some()
        && session.upstream(wire).any(|wire| placing::is_drawn_on_a_floor(session, &wire))
    {
        return Vec::new();
    }
    if let Some(room) = Room::picked(session) {
        if !floors::is_uppermost(&room.floor.item) {
            offers.extend(after(Thing::Rooms));
        }
        offers.extend(Unit::picked(session).map(|_| offer(CORE, Addition::Core)));
        offers.extend(next_stages(session, &Building::of(session, wire)));
        return offers;
    }
    let is_on_a_wall = wall.is_some() || session.carries_panels(wire) || picking::panels(session).is_some();
    if is_on_a_wall {
        offers.extend(on_panels(session));
        offers.extend(next_stages(session, &Building::of(session, wire)));
    } else {
        offers.extend(wholes::house_beside(session, wire).map(|_| offer(EXTENSION, Addition::Extension)));
        let drawn_as = of_drawing(session, wire);
        if drawn_as.contains(&Thing::Lines) && parts::all_giving(session, Thing::Units).next().is_some() {
            offers.push(offer(CORRIDOR, Addition::Corridor));
        }
        let streets = districts::streets_for(session, wire)
            .map(|(name, fields)| Offer { name: name.clone(), addition: Addition::Node(name, fields) });
        offers.extend(drawn_as.into_iter().flat_map(after).chain(streets));
        offers.extend(Unit::picked(session).map(|_| offer(CORE, Addition::Core)));
        offers.extend(lacking(session, wire));
    }
    let is_indoors = wall.is_some_and(|wall| !session.carries_plans(&wall.line))
        || session.picked().is_some_and(|picked| picked.items[0].class() == Some(Class::Stair));
    if (is_on_a_wall || session.picked().is_some()) && !is_indoors && gables::roof_of(session, wire).is_some()
    {
        offers.push(offer(GABLE, Addition::Gable));
    }
    let on_roofs = [Thing::Slopes, Thing::Attic].into_iter();
    let roof = session.upstream(wire).find(|wire| !session.role(&wire.node).job.stands_in());
    offers.extend(
        on_roofs
            .filter(|thing| roof.as_ref().is_some_and(|roof| session.wire_for(&roof.node, *thing).is_some()))
            .flat_map(after),
    );
    if !is_on_a_wall && session.trail().is_empty() && is_a_lone_house(session, wire) {
        offers.push(offer(STREET, Addition::Street));
    }
    offers
}

/// A node that has windows and doors of its own puts those on its panels, in place of the bundled ones.
fn on_panels(session: &Session) -> Vec<Offer> {
    let panels = picking::panels(session);
    let own = |class: &Class| is_built_in(session, *class);
    let classes: Vec<Class> = [Class::Door, Class::Window].into_iter().filter(own).collect();
    let is_free =
        |class: &&Class| panels.as_ref().is_some_and(|panels| openings::can_fill(session, panels, **class));
    let fitting = |&class: &Class| Offer { name: class.name().into(), addition: Addition::Fitting(class) };
    let others = steps_after(session, Thing::Panels).map(|(offer, _)| offer);
    let others = others.filter(|offer| !classes.iter().any(|class| class.name() == offer.name));
    classes.iter().filter(is_free).map(fitting).chain(others).collect()
}

/// What a drawn outline may be, unless something has been made of it.
fn of_drawing(session: &Session, wire: &Wire) -> Vec<Thing> {
    let is_used = session.graph().nodes().any(|(_, node)| node.wires().contains(wire));
    let first = session.shapes_on(wire).and_then(|all| all.first()).filter(|_| !is_used);
    match first.map(|item| item.geometry) {
        Some(Geometry::Path(path)) if plane_of_drawing(&path.points) == Plane::Wall => vec![Thing::Profile],
        Some(Geometry::Path(_)) if placing::is_on_a_floor(session, wire) => {
            vec![Thing::Divisions, Thing::Lines]
        }
        Some(Geometry::Path(_)) if session.role(&wire.node).job != Job::Imports => vec![Thing::Lines],
        _ => Vec::new(),
    }
}

/// The parts that every building has, and this one has not.
fn lacking(session: &Session, wire: &Wire) -> Vec<Offer> {
    let building = Building::of(session, wire);
    if !session.carries_plans(&building.plan) || placing::is_drawn_on_a_floor(session, wire) {
        return Vec::new();
    }
    let is_raised = session.fed_by(&building.plan).any(|node| parts::rise_of(session, &node).is_some());
    let is_extension = building.storeys.is_some() && !floors::touched_by(session, &building.plan).is_empty();
    let things = [
        (Thing::Plan, !is_raised),
        (Thing::Floors, !is_raised),
        (Thing::Top, true),
        (Thing::Extension, is_extension),
    ];
    let lacks = |gives: Option<Thing>| match gives {
        // A layout brings its own outer walls.
        Some(Thing::Walls | Thing::Units | Thing::Layout) => {
            building.facade(session).is_none()
                && [Thing::Units, Thing::Layout]
                    .iter()
                    .all(|&stage| building.giving(session, stage).is_empty())
        }
        gives => gives.is_none_or(|thing| building.giving(session, thing).is_empty()),
    };
    let steps =
        things.into_iter().filter(|(_, fits)| *fits).flat_map(|(thing, _)| steps_after(session, thing));
    steps
        .filter(|(_, gives)| lacks(*gives))
        .map(|(offer, _)| offer)
        .chain(next_stages(session, &building))
        .collect()
}

/// What takes a building's layout a stage further: rooms for its flats, walls for its rooms, and then what stands in those.
fn next_stages(session: &Session, building: &Building) -> Vec<Offer> {
    let mut offers = Vec::new();
    for (stage, taken) in placing::STAGES {
        let Some(source) =
            building.giving(session, stage).pop().and_then(|last| session.wire_for(&last.node, taken))
        else {
            continue;
        };
        let has_room_for = |name: &str| {
            let is_for = |room: Item| {
                room.tags.get("room").is_some_and(|own| Purpose::of(&own.to_string()) == Purpose::of(name))
            };
            !Purpose::of(name).is_shaft()
                || session.shapes_on(&source).is_some_and(|rooms| rooms.iter().any(is_for))
        };
        let is_there = |kind: &SmolStr| {
            let mut nodes = session.graph().nodes().map(|(node, _)| node);
            nodes.any(|node| {
                session.typed.spec(node).is_some_and(|spec| spec.kind == *kind) && building.has(session, node)
            })
        };
        let steps = session
            .libraries
            .offered_after(stage)
            .filter(|(name, _, spec)| !is_there(&spec.kind) && has_room_for(name));
        offers.extend(steps.map(|(name, fields, _)| Offer {
            name: qualified(name, &fields),
            addition: Addition::Node(name.clone(), fields),
        }));
    }
    offers
}

fn is_a_lone_house(session: &Session, wire: &Wire) -> bool {
    let building = Building::of(session, wire);
    let is_alone = session
        .upstream(wire)
        .last()
        .and_then(|plan| session.shapes_on(&plan))
        .is_some_and(|plans| plans.len() == 1);
    let is_inside = session
        .upstream(wire)
        .any(|wire| session.gives(&wire, Thing::Rooms) || parts::is_drawn_line(session, &wire));
    is_alone
        && !is_inside
        && session.picked().is_none_or(|picked| !picked.items.iter().any(Item::is_air))
        && building.storeys.is_some()
        && building.facade(session).is_some()
        && !building.giving(session, Thing::Roofs).is_empty()
}
