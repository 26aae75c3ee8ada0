//! Standing the side of a roof upright where it is pointed at.

use super::parts::{self, Building};
use super::{filters, joining, sides};
use crate::document::{Value, Wire};
use crate::editor::edits::adding;
use crate::editor::session::Session;
use crate::kinds::idioms;
use crate::node::Thing;
use crate::shape::Item;
use glam::DVec3;
use smol_str::SmolStr;

/// The roof that a wire comes from, or that stands on the same building, if it can have gables.
pub fn roof_of(session: &Session, wire: &Wire) -> Option<SmolStr> {
    let mut behind =
        session.upstream(wire).filter_map(|wire| parts::socket(session, &wire.node, Thing::Gables));
    let socket = behind
        .next()
        .or_else(|| Building::of(session, wire).taking(session, Thing::Gables).into_iter().next())?;
    let (spec, node) = session.typed.spec(&socket.node).zip(session.graph().node(&socket.node))?;
    let style = node.get("style").and_then(Value::as_text).map(|style| style.to_lowercase());
    let is_one_plane = matches!(style.as_deref(), Some("shed" | "flat"));
    (!is_one_plane && !spec.is_idle(spec.input(&socket.input)?, node)).then_some(socket.node)
}

/// Makes a gable of each side that has a picked item on it, or else an item of the wire.
pub fn add(session: &mut Session, wire: &Wire) {
    let found = roof_of(session, wire)
        .and_then(|roof| parts::socket(session, &roof, Thing::Gables).zip(session.subject_wire(&roof)));
    let Some((socket, plan)) = found else {
        return session.refuse("A gable needs a pitched roof. Add one first.");
    };
    // A panel's frame is at the middle of its foot, which is clear of the corners.
    let foot = |item: &Item| item.geometry.region().map(|_| item.frame.translation);
    let places: Vec<DVec3> = match session.picked() {
        Some(picked) => picked.clicked.iter().map(|(item, point)| foot(item).unwrap_or(*point)).collect(),
        None if session.carries_panels(wire) => session.items_on(wire).iter().filter_map(foot).collect(),
        None => Vec::new(),
    };
    // The roof's plan is on one storey only, so that needs no saying.
    let without_storey = |plan: Item| Item {
        tags: plan.tags.only(&Vec::from_iter(plan.tags.names().filter(|name| name != "storey"))),
        ..plan
    };
    let sides = sides::of_items(&Vec::from_iter(session.items_on(&plan).into_iter().map(without_storey)));
    let chosen: Vec<Item> =
        places.iter().filter_map(|place| Some(sides::nearest(&sides, *place)?.1.clone())).collect();
    if chosen.is_empty() {
        return session.refuse("Click the wall or the slope that should be a gable first.");
    }
    let panels = adding::find_or_insert(session, "roof sides", idioms::sides(&plan, None));
    let all: Vec<Item> = sides.into_iter().map(|(_, item)| item).collect();
    let filter = filters::keeping(session, "gable", &panels, &chosen, &all, None);
    joining::connect(session, &filter, &socket);
    session.selection = vec![socket.node];
}
