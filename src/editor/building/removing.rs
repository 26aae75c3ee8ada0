//! Deleting what has been pointed at, and no more.

use super::exceptions;
use super::fittings::{self, Fittings};
use super::openings::BareWall;
use super::rooms::Room;
use super::{parts, placing};
use crate::document::{Node, OMIT, Wire};
use crate::editor::edits::nodes;
use crate::editor::session::Session;
use crate::kinds::idioms;
use crate::node::{Job, Thing};
use rustc_hash::FxHashSet;
use smol_str::SmolStr;

/// Whether Delete would take away something that is picked.
pub fn can_remove(session: &Session) -> bool {
    Fittings::picked(session).is_some() || inner_wall(session).is_some() || is_all_of_its_node(session)
}

/// The node that draws the line of a picked inner wall.
pub fn inner_wall(session: &Session) -> Option<SmolStr> {
    let wall = BareWall::picked(session).filter(BareWall::is_inner)?;
    Some(wall.line.node).filter(|line| session.role(line).job == Job::Drawn)
}

fn is_all_of_its_node(session: &Session) -> bool {
    let Some(picked) = session.picked() else { return false };
    let made = session.selected_wire().and_then(|maker| session.shapes_on(&maker));
    made.is_some_and(|made| {
        made.len() == picked.items.len() && {
            let identities: FxHashSet<_> = picked.items.iter().map(|item| item.identity).collect();
            made.iter().all(|item| identities.contains(&item.identity))
        }
    })
}

/// Deletes what is picked, or else the selected nodes.
pub fn delete(session: &mut Session) {
    let Some(wire) = session.picked().map(|picked| picked.wire.clone()) else {
        return nodes::delete_selection(session);
    };
    if let Some(fittings) = Fittings::picked(session) {
        remove_fittings(session, &fittings);
    } else if let Some(line) = inner_wall(session) {
        let on_it = |node: &&SmolStr| session.upstream(&Wire::first_of(node)).any(|wire| wire.node == line);
        let gone = session.graph().nodes().map(|(name, _)| name).filter(on_it).cloned().collect();
        remove_with_helpers(session, gone);
    } else if let Some(label) = Room::picked(session).and_then(|room| room.label(session)) {
        remove_with_helpers(session, vec![label]);
    } else if is_all_of_its_node(session) {
        remove_with_helpers(session, session.selection.clone());
    } else {
        session
            .refuse(format!("That is a part of `{}`. To delete the node, click it in the graph.", wire.node));
    }
}

fn remove_fittings(session: &mut Session, fittings: &Fittings) -> Option<()> {
    let choice = fittings.choice(session)?;
    let node = &fittings.node;
    let presence = fittings.class.and_then(|class| fittings::presence(session, node, class));
    if let Some(input) = presence.map(|input| input.name.clone()) {
        exceptions::set(session, node, &input, Some("no".into()), &choice);
    } else if choice.is_everything() {
        remove_with_helpers(session, vec![node.clone()]);
    } else {
        // A balcony's panels also give it a door, which must go with it.
        let needs_door = session.role(node).input_for(Thing::Doorways).is_some();
        let filter = session
            .subject_wire(node)
            .filter(|panels| needs_door && session.role(&panels.node).job == Job::Filters);
        exceptions::set(
            session,
            filter.as_ref().map_or(node, |filter| &filter.node),
            OMIT,
            Some(true.into()),
            &choice,
        );
    }
    session.selection.clear();
    Some(())
}

/// Removes some nodes, with those that only chose their places or cut their openings.
fn remove_with_helpers(session: &mut Session, mut gone: Vec<SmolStr>) {
    while !gone.is_empty() {
        let graph = session.graph().clone();
        let sources: Vec<Wire> = gone.iter().filter_map(|node| session.subject_wire(node)).collect();
        let had_door = gone.iter().any(|node| {
            session.role(node).input_for(Thing::Doorways).is_some() && session.typed.subject(node).is_some()
        });
        let is_cut_by_them = |name: &&SmolStr| {
            let cutters =
                graph.node(name).and_then(|node| node.get(idioms::CUTTERS)).map(|cutters| cutters.wires());
            session.role(name).job == Job::Subtracts
                && cutters
                    .is_some_and(|all| !all.is_empty() && all.iter().all(|wire| gone.contains(&wire.node)))
        };
        session.selection = graph.nodes().map(|(name, _)| name).filter(is_cut_by_them).cloned().collect();
        nodes::dissolve(session);
        session.edit(|graph| graph.remove_nodes(&gone));
        let is_spare = |source: &SmolStr| {
            let role = session.role(source);
            let is_helper = role.job == Job::Filters
                || placing::is_drawn_on_a_floor(session, &Wire::first_of(source))
                || (role.job == Job::Other
                    && [Thing::Panels, Thing::Spots].iter().any(|thing| role.output_for(*thing).is_some()));
            let is_its = |wire: &Wire| wire.node == *source;
            let is_used = |(name, node): (&SmolStr, Node)| {
                let only_opens_doors = had_door
                    && parts::taken(session, name, Thing::Doorways).iter().any(is_its)
                    && session.typed.subject(name).is_none();
                !only_opens_doors && node.wires().iter().any(is_its)
            };
            is_helper
                && !session.graph().nodes().any(is_used)
                && !session.graph().outputs().any(|(_, wire)| is_its(&wire))
        };
        gone = sources.into_iter().map(|wire| wire.node).filter(is_spare).collect();
    }
}
