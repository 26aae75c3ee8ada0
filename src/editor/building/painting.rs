//! Giving a material to what has been pointed at.
//!
//! The node that gave it its colour is asked for another, by an exception. Only where none can do that is a node added.

use super::exceptions::{self, Choice};
use super::fittings::Fittings;
use super::parts::Building;
use super::{floors, picking, placing};
use crate::base::words::counted;
use crate::document::{Value, Wire};
use crate::editor::edits::adding::Arrival;
use crate::editor::edits::materials::{self, Swatch};
use crate::editor::session::{Notice, Picked, Session};
use crate::editor::wording::{class_noun, floor_name};
use crate::kinds::idioms;
use crate::node::{Handle, Input, InputType, Job, Thing};
use crate::shape::{Class, Colour, Item};
use rustc_hash::FxHashSet;
use smol_str::SmolStr;

/// The inputs by which a node colours its items of one class.
struct Painter {
    wire: Wire,
    colour: Input,
    pattern: Option<Input>,
}

impl Painter {
    fn of(session: &Session, wire: Wire, class: Option<Class>) -> Option<Self> {
        let inputs = &session.typed.spec(&wire.node)?.inputs;
        // A roof's ridge tiles and fascias go with it.
        let class = if class == Some(Class::Other) && session.wire_for(&wire.node, Thing::Roofs).is_some() {
            Some(Class::Roof)
        } else {
            class
        };
        let find = |handle| {
            inputs
                .iter()
                .find(|input| input.handle == Some(handle) && (input.of.is_none() || input.of == class))
                .cloned()
        };
        Some(Self { colour: find(Handle::Colour)?, pattern: find(Handle::Pattern), wire })
    }

    /// The nearest one behind the picked solids.
    fn behind(session: &Session, picked: &Picked) -> Option<Self> {
        let class = picked.last()?.0.class();
        let made = &picked.lineage.last()?.wire;
        let passed =
            session.upstream(made).take_while(|wire| session.role(&wire.node).job.stands_in()).count();
        let wires = picked
            .lineage
            .iter()
            .map(|target| target.wire.clone())
            .chain(session.upstream(made).take(passed + 1));
        wires.into_iter().find_map(|wire| Self::of(session, wire, class))
    }

    /// The values that give a material. `None` if it has no such pattern.
    fn values(&self, session: &Session, swatch: &Swatch) -> Option<Vec<(SmolStr, Value)>> {
        let spec = session.typed.spec(&self.wire.node)?;
        if spec.role.job == Job::Paints {
            let value = |(input, value): (&str, Option<Value>)| {
                Some((input.into(), value.or_else(|| Some(spec.input(input)?.default.clone()))?))
            };
            return swatch.inputs().chain([("name", Some(swatch.name.into()))]).map(value).collect();
        }
        let colour = (self.colour.name.clone(), swatch.colour.to_string().as_str().into());
        let pattern = swatch.pattern.map_or("none", |kind| kind.name());
        match &self.pattern {
            _ if !swatch.is_matt() => None,
            Some(Input { name, takes: InputType::Choice(choices), .. })
                if choices.iter().any(|choice| choice == pattern) =>
            {
                Some(vec![colour, (name.clone(), pattern.into())])
            }
            _ => swatch.pattern.is_none().then(|| vec![colour]),
        }
    }

    /// Its own items that the picked ones were made from.
    fn choice(&self, session: &Session, picked: &Picked) -> Option<Choice> {
        if !session.typed.can_except(&self.wire.node, &self.colour) {
            return Some(Choice::everything());
        }
        let mut all = session.items_on(&self.wire);
        match self.colour.of {
            Some(class) => all.retain(|item| item.class() == Some(class)),
            None => all = with_tags_as_given(session, &self.wire, all),
        }
        let clicked = picked.clicked_items();
        let is_picked = |item: &&Item| {
            clicked.iter().any(|own| own.seed.is_related_to(item.seed) && own.class() == item.class())
        };
        let chosen: Vec<Item> = all.iter().filter(is_picked).cloned().collect();
        if chosen.is_empty() {
            return None;
        }
        Choice::new(session, &chosen, picked.widening, all)
    }

    fn apply(&self, session: &mut Session, swatch: &Swatch, choice: &Choice) -> Option<()> {
        let node = &self.wire.node;
        if session.role(node).job == Job::Paints && choice.is_everything() {
            materials::apply_swatch(session, node, swatch);
            return Some(());
        }
        for (input, value) in self.values(session, swatch)? {
            exceptions::set_or_make_usual(session, node, &input, value, choice);
        }
        Some(())
    }
}

/// A node's exceptions are tested on the items that it is given, so the tags that it adds itself are of no use.
fn with_tags_as_given(session: &Session, wire: &Wire, made: Vec<Item>) -> Vec<Item> {
    let given = session.subject_wire(&wire.node).map(|given| session.items_on(&given)).unwrap_or_default();
    let names: FxHashSet<SmolStr> = given.iter().flat_map(|item| item.tags.names()).collect();
    let as_given = |item: Item| Item {
        tags: item.tags.iter().filter(|(name, _)| names.contains(name)).collect(),
        ..item
    };
    made.into_iter().map(as_given).collect()
}

/// What a material would go on, in words. `None` if nothing that is picked can have one.
pub fn subject(session: &Session) -> Option<String> {
    let solids = picking::solids(session)
        .filter(|picked| picked.hosts.is_none() && !picked.items.iter().any(Item::is_air))?;
    let first = solids.items.first()?;
    let noun = class_noun(first.class());
    let is_a_storey = session.carries_panels(&session.picked()?.wire);
    Some(match (&first.storey, solids.items.len()) {
        (Some(storey), 1) if is_a_storey => {
            let floor = floor_name(storey.number);
            format!("the wall all round {}{floor}", if floor.ends_with("floor") { "the " } else { "" })
        }
        (_, 1) => format!("this {noun}"),
        (_, count) => counted(count, &noun),
    })
}

/// The colour that all the picked solids have, by which their swatch is known.
pub fn shared_colour(session: &Session) -> Option<Colour> {
    let solids = picking::solids(session)?;
    let mut colours = solids.items.iter().map(|item| item.materials.look(0).colour);
    let first = colours.next()?;
    colours.all(|colour| colour == first).then_some(first)
}

pub fn apply(session: &mut Session, swatch: &Swatch) {
    if let Some(fittings) = Fittings::picked(session)
        && let Some(input) = fittings.handled(session, Handle::Colour)
    {
        return fittings.set(session, &input.name, Some(swatch.colour.to_string().as_str().into()));
    }
    let subject = subject(session);
    let solids = picking::solids(session);
    let painter = solids.as_ref().and_then(|solids| Some((Painter::behind(session, solids)?, solids)));
    let is_done = painter.is_some_and(|(painter, solids)| {
        let is_done = painter
            .choice(session, solids)
            .and_then(|choice| painter.apply(session, swatch, &choice))
            .is_some();
        let is_top_wall = |wall: &Item| wall.class() == Some(Class::Wall) && floors::is_uppermost(wall);
        let building = Building::of(session, &painter.wire);
        if is_done
            && let Some(top_wall) = solids.items.iter().rfind(|wall| is_top_wall(wall))
            && building.facade(session).as_ref() == Some(&painter.wire.node)
        {
            match_gables(session, &building, Some(top_wall));
        }
        is_done
    });
    if !is_done && add_paint(session, swatch).is_none() {
        return session.refuse("Click what should be painted first.");
    }
    if let Some(subject) = subject {
        session.notice = Some(Notice::Done(format!("Painted {subject} in {}.", swatch.name)));
    }
}

fn add_paint(session: &mut Session, swatch: &Swatch) -> Option<()> {
    let node = match materials::selected_paint(session).filter(|_| session.picked().is_none()) {
        Some(node) => node,
        None => {
            let after = session.selected_wire_in_use()?;
            placing::add(session, swatch.name, idioms::paint(), Arrival::after(&after), true)?
        }
    };
    materials::apply_swatch(session, &node, swatch);
    Some(())
}

/// Gives a building's gables the material that its facade has for a wall, or else for any.
pub fn match_gables(session: &mut Session, building: &Building, wall: Option<&Item>) -> Option<()> {
    let facade = Painter::of(session, Wire::first_of(&building.facade(session)?), Some(Class::Wall))?;
    for roof in building.giving(session, Thing::Roofs) {
        let Some(gables) =
            Painter::of(session, roof, Some(Class::Wall)).filter(|own| own.colour.of.is_some())
        else {
            continue;
        };
        let patterns = facade.pattern.as_ref().zip(gables.pattern.as_ref());
        for (from, to) in [(&facade.colour, &gables.colour)].into_iter().chain(patterns) {
            let value = exceptions::value_for(
                session,
                &facade.wire.node,
                &from.name,
                wall.unwrap_or(&Item::default()),
            );
            if value != session.written(&gables.wire.node, &to.name) {
                session.set_input(&gables.wire.node, &to.name, value);
            }
        }
    }
    Some(())
}
