//! Picking items, widening the choice, and finding them again after an edit.

use super::{describing, fittings};
use crate::document::Wire;
use crate::editor::session::{Awaited, Hosts, Picked, Session, Target, Widening};
use crate::editor::wording::spaced;
use crate::geometry::Bounds;
use crate::shape::{Class, Geometry, Item};
use glam::{DAffine3, DVec3};
use rustc_hash::FxHashSet;
use smol_str::SmolStr;

/// After an edit, picked items are looked for again only in a list that is no longer than this.
const MOST_FOLLOWED: usize = 50_000;
/// Past this many fittings, their panels are highlighted in place of their parts.
const MOST_HIGHLIGHTED: usize = 1000;

pub fn is_picked(session: &Session, target: &Target) -> bool {
    session.picked().is_some_and(|picked| {
        picked.wire == target.wire
            && picked.clicked.iter().any(|(item, _)| item.identity == target.item.identity)
    })
}

/// The fitting that a solid is a part of, on its maker's wire. A sill stands for its window.
fn as_fitting(session: &Session, made: &Target) -> Option<Target> {
    let hosts = fittings::hosts_of(session, &made.wire.node);
    let host = fittings::host_of(session, &hosts, &made.item)?;
    let is_sill = made.item.class() == Some(Class::Other)
        && fittings::presence(session, &made.wire.node, Class::Window).is_some();
    let class = if is_sill { Some(Class::Window) } else { made.item.class() };
    if fittings::inputs_of(session, &made.wire.node, class).is_empty() {
        return None;
    }
    // The same part stands for it wherever it is clicked.
    let item = fittings::standing_on(session, &made.wire, &hosts, &host, class).into_iter().next()?;
    Some(Target { item, ..made.clone() })
}

/// Selects an item and the node that made it. With `adding`, it joins the picked items or leaves them.
pub fn pick(session: &mut Session, target: Target, lineage: Vec<Target>, adding: bool) {
    let is_the_solid = lineage
        .first()
        .is_some_and(|shown| shown.wire == target.wire && shown.item.identity == target.item.identity);
    let fitting = lineage.last().filter(|_| is_the_solid).and_then(|made| as_fitting(session, made));
    let placement = match (&fitting, lineage.last()) {
        (Some(_), Some(made)) => target.item.frame * made.item.frame.inverse(),
        _ => DAffine3::IDENTITY,
    };
    let hosts = fitting.as_ref().map(|fitting| Hosts {
        wires: fittings::hosts_of(session, &fitting.wire.node),
        clicked: Vec::new(),
        count: 0,
    });
    let target = fitting.unwrap_or(target);
    let was_picked = is_picked(session, &target);
    let before = session.picked().filter(|_| adding).cloned();
    if let Some(other) = before
        .as_ref()
        .filter(|picked| picked.wire != target.wire || picked.hosts.is_some() != hosts.is_some())
    {
        return session.refuse(format!("Only other such items of `{}` can be added to these.", other.wire));
    }
    let widening =
        before.as_ref().and_then(|picked| picked.widening).filter(|own| *own != Widening::OtherStoreys);
    let mut clicked = before.map(|picked| picked.clicked).unwrap_or_default();
    clicked.retain(|(item, _)| item.identity != target.item.identity);
    let is_room = target.item.class() == Some(Class::Space);
    let maker = lineage.last().filter(|_| !is_room).unwrap_or(&target).wire.node.clone();
    if !(adding && was_picked) {
        clicked.push((target.item, target.point));
    }
    session.selection = vec![maker];
    let nodes = session.selection.clone();
    settle(
        session,
        Picked { wire: target.wire, clicked, widening, items: Vec::new(), lineage, hosts, placement, nodes },
    );
}

pub fn can_widen(session: &Session, widening: Widening) -> bool {
    session.picked().is_some_and(|picked| {
        let is_one_of_many = picked.hosts.as_ref().is_none_or(|hosts| {
            hosts.wires.iter().filter_map(|wire| session.shapes_on(wire)).map(|all| all.len()).sum::<usize>()
                > 1
        });
        let suits = |(item, _): &(Item, DVec3)| widening.suits(item) && item.class() != Some(Class::Space);
        is_one_of_many
            && picked.clicked.iter().all(suits)
            && (widening != Widening::OtherStoreys || picked.clicked.len() == 1)
    })
}

/// Widens the picked items, or narrows them again if they are widened in this way.
pub fn widen(session: &mut Session, widening: Option<Widening>) {
    if let Some(picked) = session.picked().cloned() {
        let widening = widening.filter(|widening| picked.widening != Some(*widening));
        settle(session, Picked { widening, ..picked });
    }
}

/// Works out all the items that the clicked ones stand for, and keeps them.
pub fn settle(session: &mut Session, mut picked: Picked) {
    let widened = |starts: &[Item], wires: &[Wire], is_alike: &dyn Fn(&Item) -> bool| match picked.widening {
        Some(widening) => {
            let all: Vec<Item> =
                wires.iter().flat_map(|wire| session.items_on(wire)).filter(is_alike).collect();
            describing::widened(starts, &all, widening)
        }
        None => starts.to_vec(),
    };
    let starts = picked.clicked_items();
    let class = starts.last().and_then(Item::class);
    picked.items = match &mut picked.hosts {
        Some(Hosts { wires, clicked, count }) => {
            *clicked = starts.iter().filter_map(|item| fittings::host_of(session, wires, item)).collect();
            let chosen = widened(clicked, wires, &|_| true);
            let parts = |host: &Item| fittings::standing_on(session, &picked.wire, wires, host, class);
            let is_many = chosen.len() > MOST_HIGHLIGHTED;
            let each = chosen.iter().map(|host| if is_many { vec![host.clone()] } else { parts(host) });
            let each: Vec<Vec<Item>> = each.filter(|parts| !parts.is_empty()).collect();
            *count = each.len();
            each.concat()
        }
        None => widened(&starts, std::slice::from_ref(&picked.wire), &|item| item.class() == class),
    };
    session.set_picked(Some(picked).filter(|picked| !picked.items.is_empty()));
}

fn as_built(session: &Session, Awaited { node, class, point }: Awaited) -> Option<Target> {
    const REACH: f64 = 3.0;
    let wire = session.selected_wire().filter(|wire| wire.node == node)?;
    let mut near = session.shapes_on(&wire)?.near(&Bounds::of([point]).grown(REACH));
    near.retain(|item| class.is_none() || item.class() == class);
    let gap = |item: &Item| item.rough_bounds().gap_squared(point);
    let item = near.into_iter().min_by(|a, b| gap(a).total_cmp(&gap(b)))?;
    as_fitting(session, &Target { wire, item, point })
}

/// Finds the picked items again in a new evaluation.
pub fn follow(session: &mut Session) {
    if session.evaluated.graph.evaluates_like(session.file())
        && let Some(awaited) = session.awaited.take()
    {
        let made = session.shapes_on(&Wire::first_of(&awaited.node));
        if made.is_some_and(|made| made.is_empty()) && session.problems().next().is_none() {
            session.refuse(format!(
                "There is no room for the {} there. Make it smaller.",
                spaced(&awaited.node)
            ));
        } else if let Some(target) = as_built(session, awaited) {
            return pick(session, target.clone(), vec![target], false);
        }
    }
    let Some(mut picked) = session.picked().cloned() else { return };
    let Some(shapes) = session.shapes_on(&picked.wire).filter(|shapes| shapes.len() <= MOST_FOLLOWED) else {
        return session.set_picked(None);
    };
    let anew = |(old, point): (Item, DVec3)| {
        let new = shapes.iter().find(|item| item.identity == old.identity)?;
        let point = (new.frame * old.frame.inverse()).transform_point3(point);
        Some((new, point))
    };
    picked.clicked = picked.clicked.into_iter().filter_map(anew).collect();
    settle(session, picked);
}

/// The node that made the picked items, and not one that has only cut or painted them since.
pub fn maker(session: &Session, picked: &Picked) -> Option<SmolStr> {
    session.upstream(picked.origin()).map(|wire| wire.node).find(|node| !session.role(node).job.stands_in())
}

/// The picked bays or sides, or those on which the picked fittings stand.
pub fn panels(session: &Session) -> Option<Picked> {
    let picked = session.picked()?;
    match &picked.hosts {
        Some(Hosts { wires, clicked, .. }) => {
            let clicked =
                clicked.iter().cloned().zip(picked.clicked.iter().map(|(_, point)| *point)).collect();
            Some(Picked { wire: wires.first()?.clone(), clicked, hosts: None, ..picked.clone() })
        }
        None => session.carries_panels(&picked.wire).then(|| picked.clone()),
    }
}

/// The solids that are picked, or the walls on which picked panels lie. A storey's wall is one solid all round.
pub fn solids(session: &Session) -> Option<Picked> {
    let picked = session.picked()?;
    let wall = picked.lineage.first().filter(|shown| matches!(shown.item.geometry, Geometry::Mesh(_)));
    let Some(wall) = wall.filter(|_| session.carries_panels(&picked.wire)) else {
        return Some(picked.clone());
    };
    let floor = |item: &Item| item.storey.as_ref().map(|storey| (storey.building, storey.number));
    let floors: FxHashSet<_> = picked.items.iter().filter_map(floor).collect();
    let is_behind = |solid: &Item| match floor(solid) {
        Some(own) if !floors.is_empty() => floors.contains(&own),
        _ => solid.identity == wall.item.identity,
    };
    let around = picked.items.iter().map(Item::rough_bounds).fold(wall.item.rough_bounds(), Bounds::union);
    let mut items = session.shapes_on(&wall.wire)?.near(&around);
    items.retain(|solid| {
        solid.class() == wall.item.class()
            && solid.tags.get("layer") == wall.item.tags.get("layer")
            && solid.tags.get("external") == wall.item.tags.get("external")
            && is_behind(solid)
    });
    // The other storeys are told by the one that they are not, so that a new storey is among them.
    let widening = picked.widening.filter(|widening| *widening == Widening::OtherStoreys);
    let starts = if widening.is_some() { std::slice::from_ref(&wall.item) } else { &items[..] };
    let clicked = starts.iter().map(|item| (item.clone(), wall.point)).collect();
    Some(Picked { wire: wall.wire.clone(), clicked, widening, items, ..picked.clone() })
}
