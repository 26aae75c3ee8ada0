//! Editing a layout by pointing: a flat's type, cores, the corridor, and the programmes to start from.

use super::floors::{self, Floor};
use super::parts::{self, Building};
use super::{describing, filters, joining};
use crate::document::{Table, Value, WHERE, Wire};
use crate::editor::edits::adding;
use crate::editor::session::Session;
use crate::expression::{Template, quoted};
use crate::geometry::Plane;
use crate::node::{Handle, Thing};
use crate::planning::brief::Mix;
use crate::planning::usual;
use crate::shape::{Item, Scalar};
use glam::DVec3;
use smol_str::SmolStr;

/// A node's mix, if it has one that is plain text.
fn mix_of(session: &Session, node: &str) -> Option<Mix> {
    let input = session.handled(node, Handle::Mix)?;
    Mix::parse_entries(session.written(node, &input.name)?.as_text()?).ok()
}

fn having(session: &Session, tag: &str, value: &str) -> String {
    format!("{} == {}", describing::reading(tag, session.graph()), quoted(value))
}

/// The nodes that divide a node's flats into rooms.
pub fn dividers(session: &Session, flats: &str) -> Vec<SmolStr> {
    let follows = |wire: &Wire| session.upstream(wire).any(|wire| wire.node == flats);
    parts::all_giving(session, Thing::Layout).filter(follows).map(|wire| wire.node).collect()
}

/// Keeps the programmes of a node's flats in step with an edit of its mix: a type has been renamed, added or removed.
pub fn follow_mix(session: &mut Session, flats: &str, before: &Mix, after: &Mix) {
    let only_in = |one: &Mix, other: &Mix| {
        let own = one.0.iter().find(|own| other.0.iter().all(|other| other.name != own.name))?;
        Some((having(session, "unit", &own.name), usual::of_flat(&own.name, own.area)))
    };
    let (gone, new) = (only_in(before, after), only_in(after, before));
    for rooms in dividers(session, flats) {
        let Some(input) = session.handled(&rooms, Handle::Programme).map(|input| input.name.clone()) else {
            continue;
        };
        let Some((gone, _)) = &gone else {
            let is_new = |own: &(String, String)| Some(own) == new.as_ref();
            for (condition, programme) in missing_programmes(session, &rooms).into_iter().filter(is_new) {
                session.edit(|graph| {
                    _ = graph.set_exception(&rooms, &condition, 0, &input, programme.as_str().into())
                });
            }
            continue;
        };
        let follow = |_, fields: &mut Table| {
            if fields.get(WHERE).and_then(Value::as_text).is_some_and(|condition| condition == gone) {
                match &new {
                    Some((renamed, _)) => fields.set(WHERE, renamed.as_str().into()),
                    None => fields.remove(&input),
                }
            }
        };
        session.edit(|graph| graph.change_exceptions(&rooms, follow));
    }
}

/// A flat, a corridor or a core that has been clicked, or any room of one.
pub struct Unit {
    /// The node that has laid it out.
    pub node: SmolStr,
    floor: Floor,
    point: DVec3,
    region: Item,
}

fn holds(region: &Item, point: DVec3) -> bool {
    let local = region.frame.inverse().transform_point3(point);
    local.y.abs() < 0.5
        && region.geometry.region().is_some_and(|plan| plan.contains(Plane::Plan.project(local)))
}

impl Unit {
    pub fn picked(session: &Session) -> Option<Self> {
        let (_, point) = session.picked().filter(|picked| picked.clicked.len() == 1)?.last()?;
        let floor = floors::under(session, *point)?;
        let point = point.with_y(floor.level());
        parts::all_giving(session, Thing::Units).find_map(|wire| {
            let region = session.shapes_on(&wire)?.iter().find(|region| holds(region, point))?;
            Some(Self { node: wire.node, floor: floor.clone(), point, region })
        })
    }

    /// `None` unless it is a flat.
    pub fn flat_type(&self) -> Option<String> {
        self.region.tags.get("unit").filter(|name| *name != Scalar::EMPTY).map(|name| name.to_string())
    }

    pub fn figure(&self, tag: &str) -> Option<f64> {
        self.region.tags.get(tag)?.as_number()
    }

    pub fn types(&self, session: &Session) -> Vec<SmolStr> {
        mix_of(session, &self.node).into_iter().flat_map(|mix| mix.0).map(|own| own.name).collect()
    }

    /// The point that fixes its type.
    pub fn pin(&self, session: &Session) -> Option<SmolStr> {
        let is_in_it = |wire: &Wire| {
            session.items_on(wire).iter().any(|point| holds(&self.region, point.frame.translation))
        };
        let mut pins = parts::taken(session, &self.node, Thing::Labels).into_iter();
        pins.find(|wire| session.handled(&wire.node, Handle::Name).is_some() && is_in_it(wire))
            .map(|wire| wire.node)
    }

    fn add_point(&self, session: &mut Session, name: &str, at: DVec3, taken_as: Thing) -> Option<SmolStr> {
        let fields = filters::spot_on(session, &self.floor, at);
        let point = adding::insert_node(session, name, fields);
        joining::connect(session, &Wire::first_of(&point), &parts::socket(session, &self.node, taken_as)?);
        Some(point)
    }

    /// With `None`, it is left to the mix again.
    pub fn fix(&self, session: &mut Session, flat_type: Option<&str>) -> Option<()> {
        let selection = session.selection.clone();
        let Some(flat_type) = flat_type else {
            let pin = self.pin(session)?;
            session.edit(|graph| graph.remove_nodes(&[pin]));
            return Some(());
        };
        let pin =
            self.pin(session).or_else(|| self.add_point(session, "fixed flat", self.point, Thing::Labels))?;
        let input = session.handled(&pin, Handle::Name)?.name.clone();
        session.set_input(&pin, &input, Some(Template::escaped(flat_type).as_str().into()));
        session.selection = selection;
        Some(())
    }

    /// A floor with a placed core gets no others, so the first one fixes those that stand.
    pub fn place_core(&self, session: &mut Session) {
        let mut places = Vec::new();
        if parts::taken(session, &self.node, Thing::Spots).is_empty() {
            let regions = session.items_on(&Wire::first_of(&self.node));
            let cores = regions.iter().filter(|region| region.tags.get("use") == Some("core".into()));
            let others = cores.filter(|core| core.identity != self.region.identity);
            let middles = others.map(|core| core.rough_bounds().centre());
            places.extend(middles.filter(|middle| (middle.y - self.point.y).abs() < 0.5));
        }
        for at in places.into_iter().chain([self.point]) {
            self.add_point(session, "core", at, Thing::Spots);
        }
    }
}

/// Wires a drawn path to each node that lays out flats, which follows it on the floors that it lies over.
pub fn make_corridor(session: &mut Session, line: &Wire) {
    for units in Vec::from_iter(parts::all_giving(session, Thing::Units)) {
        parts::socket(session, &units.node, Thing::Lines)
            .map(|socket| joining::connect(session, line, &socket));
    }
    adding::hide(session, line);
}

/// For what a node is given: conditions on tags, each with a programme that suits. An empty condition is for all the rest.
pub fn usual_programmes(session: &Session, node: &str) -> Vec<(String, String)> {
    let Some(source) = session.subject_wire(node) else { return Vec::new() };
    let is = |tag: &str, value: &str| having(session, tag, value);
    if let Some(mix) = session.upstream(&source).find_map(|wire| mix_of(session, &wire.node)) {
        let flats = mix.0.iter().map(|own| (is("unit", &own.name), usual::of_flat(&own.name, own.area)));
        return flats.chain([(is("use", "core"), usual::CORE.to_owned())]).collect();
    }
    let plan = Building::of(session, &source).plan;
    let floors = session.items_on(&source);
    let Some(first) = floors.first().cloned().or_else(|| session.shapes_on(&plan)?.first()) else {
        return Vec::new();
    };
    if first.storey.as_ref().map_or(floors.len() == 1, |storey| storey.count == 1) {
        return vec![(String::new(), usual::of_bungalow(first.area()))];
    }
    let [ground, upstairs] = usual::of_house(first.area());
    vec![
        (String::new(), ground),
        (format!("{} > 0", describing::reading("storey", session.graph())), upstairs),
    ]
}

/// Those of the usual programmes for which a node has none yet.
pub fn missing_programmes(session: &Session, node: &str) -> Vec<(String, String)> {
    let Some((input, own)) = session.handled(node, Handle::Programme).zip(session.graph().node(node)) else {
        return Vec::new();
    };
    if own.get(&input.name).is_some_and(|value| !value.is_empty()) {
        return Vec::new();
    }
    let mut usual = usual_programmes(session, node);
    usual.retain(|(condition, _)| own.exceptions().all(|known| known.condition() != condition));
    usual
}

pub fn add_missing_programmes(session: &mut Session, node: &str) {
    let Some(input) = session.handled(node, Handle::Programme).map(|input| input.name.clone()) else {
        return;
    };
    for (condition, programme) in missing_programmes(session, node) {
        let value = Value::from(programme.as_str());
        session.edit(|graph| {
            if condition.is_empty() {
                graph.set_input(node, &input, value);
            } else {
                graph.set_exception(node, &condition, 0, &input, value);
            }
        });
    }
}
