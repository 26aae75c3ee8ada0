//! Standing a door or the like on a wall, and making its opening there.

use super::exceptions::{self, Choice};
use super::parts::{self, Building};
use super::{filters, fittings, joining, picking, sides};
use crate::document::{Table, Value, Wire};
use crate::editor::edits::names::is_usable;
use crate::editor::edits::{adding, exposing};
use crate::editor::session::{Awaited, Notice, Picked, Session, Widening};
use crate::kinds::idioms;
use crate::node::{Handle, Job, Spec, Thing};
use crate::shape::{Class, Item};
use glam::DVec3;
use smol_str::SmolStr;

/// How far from the line of its wall a click may be, in metres.
const ON_THE_WALL: f64 = 1.0;
/// A fitting that is placed by a click stands at a multiple of this from its panel's middle.
const PLACING_STEP: f64 = 0.1;

/// A wall that has been clicked where it has no panel.
pub struct BareWall {
    /// The node that made it.
    pub node: SmolStr,
    /// The plan or the path that it stands on.
    pub line: Wire,
    pub solid: Item,
    point: DVec3,
}

impl BareWall {
    pub fn picked(session: &Session) -> Option<Self> {
        let picked = session
            .picked()
            .filter(|picked| picked.hosts.is_none() && !session.carries_panels(&picked.wire))?;
        let made = picked
            .lineage
            .last()
            .filter(|made| !made.item.wall_lines().is_empty() && picked.items.len() == 1)?;
        let node = session
            .upstream(&made.wire)
            .map(|wire| wire.node)
            .find(|node| session.wire_for(node, Thing::Walls).is_some())?;
        let lines = [Thing::Divisions, Thing::Lines]
            .into_iter()
            .flat_map(|thing| parts::taken(session, &node, thing));
        let gap = |line: &Wire| {
            let near = session.shapes_on(line)?.near(&made.item.rough_bounds().grown(ON_THE_WALL / 2.0));
            Some(sides::nearest(&sides::of_items(&near), made.point)?.0.distance_to(made.point))
        };
        let lines = lines.filter_map(|line| Some((gap(&line).filter(|gap| *gap < ON_THE_WALL)?, line)));
        let (_, line) = lines.min_by(|a, b| a.0.total_cmp(&b.0))?;
        Some(Self { node, line, solid: made.item.clone(), point: made.point })
    }

    pub fn is_inner(&self) -> bool {
        self.solid.wall_lines()[0].what.is_external == Some(false)
    }

    /// Makes a panel on the side that was clicked, and sets the new node's fields so that it stands at the click.
    fn panel(&self, session: &mut Session, name: &str, spec: &Spec, fields: &mut Table) -> Option<Wire> {
        let all = sides::of_items(&session.items_on(&self.line));
        let (side, chosen) = sides::nearest(&all, self.point)?;
        let [back, front] = self.solid.wall_lines()[0].what.design.faces;
        let shared = session.handled(&self.node, Handle::InnerThickness).map(|input| input.name.clone());
        let shared = shared.and_then(|input| {
            exposing::shared_value(session, &self.node, &input, Handle::InnerThickness.name())
        });
        let offset = match shared.as_ref().and_then(Value::as_text) {
            Some(thickness) if is_usable(thickness) => Some(format!("{thickness} / 2").as_str().into()),
            _ => (front != 0.0).then(|| front.into()),
        };
        let [from, to] = side.ends;
        let along = (self.point - from.midpoint(to)).dot((from - to).with_y(0.0).normalize_or_zero());
        let along = (along / PLACING_STEP).round() / PLACING_STEP.recip();
        for input in &spec.inputs {
            match input.handle {
                Some(Handle::Along) if along != 0.0 => fields.set(&input.name, along.into()),
                Some(Handle::WallThickness) => {
                    fields.set(&input.name, shared.clone().unwrap_or((front - back).into()))
                }
                _ => {}
            }
        }
        let panels = adding::find_or_insert(
            session,
            &format!("{} sides", self.line.node),
            idioms::sides(&self.line, offset),
        );
        // Even a line's only side is named, so that a new corner in the line makes no second door.
        let items: Vec<Item> = all.iter().map(|(_, item)| item.clone()).collect();
        Some(filters::keeping(
            session,
            &format!("{name} side"),
            &panels,
            std::slice::from_ref(chosen),
            &items,
            None,
        ))
    }
}

/// A wire of the picked panels for a new node to stand on, and the node that made their wall if that is known.
pub fn picked_panels(
    session: &mut Session,
    name: &str,
    spec: &Spec,
    fields: &mut Table,
) -> Option<(Wire, Option<SmolStr>)> {
    if let Some(wall) = BareWall::picked(session) {
        return Some((wall.panel(session, name, spec, fields)?, Some(wall.node)));
    }
    let picked = picking::panels(session)?;
    let owner = session.wire_for(&picked.wire.node, Thing::Walls).map(|walls| walls.node);
    if owner.is_none() && session.shapes_on(&picked.wire)?.len() == 1 {
        return Some((picked.wire, owner));
    }
    let filter = filters::of_picked(session, &picked, &format!("{name} bays"));
    let is_stacked = matches!(picked.widening, Some(Widening::Column | Widening::Side | Widening::All));
    if spec.role.input_for(Thing::Doorways).is_some() && is_stacked {
        let keep = session.written(&filter.node, idioms::KEEP)?;
        let upstairs = format!("({}) && tag('storey', 1) > 0", keep.as_text()?);
        session.set_input(&filter.node, idioms::KEEP, Some(upstairs.as_str().into()));
    }
    Some((filter, owner))
}

/// The node that made the wall on which some panels lie.
fn wall_behind(session: &Session, panels: &Wire) -> Option<SmolStr> {
    let makes_walls = |node: &SmolStr| session.wire_for(node, Thing::Walls).is_some();
    let has_panels = session.upstream(panels).any(|wire| session.gives(&wire, Thing::Panels));
    let beside = |wire: Wire| {
        let mut fed =
            session.graph().nodes().filter(|(name, node)| makes_walls(name) && node.wires().contains(&wire));
        Some(wire.node.clone()).filter(makes_walls).or_else(|| fed.next().map(|(name, _)| name.clone()))
    };
    let found =
        session.upstream(panels).find_map(beside).or_else(|| Building::of(session, panels).facade(session));
    found.filter(|_| has_panels)
}

/// Opens the wall for a node that stands on some panels.
pub fn open_wall(session: &mut Session, node: &SmolStr, panels: &Wire, wall: Option<SmolStr>) -> Option<()> {
    let wall = wall.or_else(|| wall_behind(session, panels))?;
    if session.role(node).input_for(Thing::Doorways).is_some() {
        joining::connect(session, panels, &parts::socket(session, &wall, Thing::Doorways)?);
    }
    let cutter = session.wire_for(node, Thing::WallCutters)?;
    if parts::socket(session, &wall, Thing::WallCutters)
        .is_some_and(|socket| joining::connect(session, &cutter, &socket))
    {
        return Some(());
    }
    let is_used = |wire: &Wire| {
        session.output_of(wire).is_some()
            || session.fed_by(wire).any(|other| session.role(&other).job != Job::Filters)
    };
    let walls =
        session.wire_for(&wall, Thing::Walls).filter(is_used).unwrap_or_else(|| Wire::first_of(&wall));
    joining::cut(session, &walls, &cutter);
    Some(())
}

/// Whether the node that gives some panels has put a fitting of a class on one of them.
fn has_fitting(session: &Session, panels: &Wire, host: &Item, class: Class) -> bool {
    let made = Wire::first_of(&panels.node);
    !fittings::standing_on(session, &made, std::slice::from_ref(panels), host, Some(class)).is_empty()
}

/// Whether the node whose panels are picked can put a fitting of a class on them, and has not done so.
pub fn can_fill(session: &Session, panels: &Picked, class: Class) -> bool {
    let has = |host: &Item, class| has_fitting(session, &panels.wire, host, class);
    let is_free = |(host, _): &(Item, DVec3)| !has(host, class) && !has(host, Class::Door);
    fittings::presence(session, &panels.wire.node, class).is_some()
        && (panels.widening.is_some() || panels.clicked.iter().any(is_free))
}

/// Has the node whose panels are picked put a fitting of its own on them.
pub fn add_fitting(session: &mut Session, class: Class) {
    if fill(session, class).is_none() {
        session.refuse("No tag tells this panel from the others.");
    }
}

fn fill(session: &mut Session, class: Class) -> Option<()> {
    let panels = picking::panels(session)?;
    let input = fittings::presence(session, &panels.wire.node, class)?.name.clone();
    let choice =
        Choice::new(session, &panels.clicked_items(), panels.widening, session.items_on(&panels.wire))?;
    if class == Class::Door {
        keep_entrance(session, &panels, &input);
    }
    exceptions::set(session, &panels.wire.node, &input, Some("yes".into()), &choice);
    session.awaited =
        Some(Awaited { node: panels.wire.node.clone(), class: Some(class), point: panels.last()?.1 });
    Some(())
}

/// A door that is asked for on the ground floor takes the place of the usual one, so that is asked for too.
fn keep_entrance(session: &mut Session, panels: &Picked, presence: &str) -> Option<()> {
    let node = &panels.wire.node;
    let ground_floor_of =
        |item: &Item| Some(item.storey.as_ref().filter(|storey| storey.number == 0)?.building);
    let building = panels.items.iter().find_map(ground_floor_of)?;
    let all = session.items_on(&panels.wire);
    let usual = session.written(node, presence);
    let is_entrance = |panel: &&Item| {
        ground_floor_of(panel) == Some(building)
            && panel.tags.get("external").is_none_or(|external| external.as_number() != Some(0.0))
            && exceptions::value_for(session, node, presence, panel) == usual
            && has_fitting(session, &panels.wire, panel, Class::Door)
    };
    let entrance = all.iter().find(is_entrance)?.clone();
    let choice = Choice::new(session, &[entrance], None, all)?;
    exceptions::set(session, node, presence, Some("yes".into()), &choice);
    Some(())
}

/// A bay holds one window or door, so a click for another picks the one that is there.
pub fn pick_what_is_there(session: &mut Session, wanted: Class) {
    let Some(panels) = picking::panels(session) else { return };
    let Some((host, point)) = panels.last() else { return };
    let has = |class: &Class| has_fitting(session, &panels.wire, host, *class);
    let class = [Class::Door, Class::Window].into_iter().find(has).unwrap_or(wanted);
    session.awaited = Some(Awaited { node: panels.wire.node.clone(), class: Some(class), point: *point });
    picking::follow(session);
    session.notice = Some(Notice::Done(format!(
        "Selected the {} that this bay has. A wall with a smaller bay spacing has room for more.",
        class.name()
    )));
}
