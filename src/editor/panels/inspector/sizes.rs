//! The sizes of what is picked: first those that can be changed, and then those that are measured.

use crate::document::Value;
use crate::editor::building::fittings::Fittings;
use crate::editor::building::parts::Building;
use crate::editor::building::rooms::{self, Room};
use crate::editor::building::{exceptions, picking};
use crate::editor::edits::exposing;
use crate::editor::session::{Picked, Session};
use crate::editor::theme::{icons, space};
use crate::editor::widgets::{self, EditField, Row, Scrub};
use crate::editor::wording::{figure, no_number, with_unit, worded};
use crate::geometry::{Bounds, SURVEY};
use crate::node::{Handle, Input, InputType, Thing};
use crate::shape::{Class, Item};
use eframe::egui::*;
use smol_str::SmolStr;

/// How many of a node's sizes are shown for what it has made. The others are in the node's fold.
const MOST_SIZES: usize = 3;

pub fn of_picked(ui: &mut Ui, session: &mut Session, picked: &Picked) {
    let room = Room::picked(session);
    widgets::heading(ui, if room.is_some() { "Room" } else { "Sizes" });
    if let Some(fittings) = Fittings::picked(session) {
        return of_fittings(ui, session, &fittings);
    }
    if let Some(room) = &room {
        room_name(ui, session, room, picked);
    }
    let Some((item, _)) = picked.last() else { return };
    for (label, node, input) in changeable(session, picked, item) {
        changeable_row(ui, session, &label, &node, &input);
    }
    let size = item.own_bounds().size();
    let volume = || picked.items.iter().map(Item::volume).sum::<f64>();
    match item.class() {
        _ if session.carries_panels(&picked.wire) => reading(ui, "Bay width", size.x, "m"),
        Some(Class::Space) => {
            reading(
                ui,
                "Floor area",
                picked.items.iter().map(|room| rooms::floor_area(session, room)).sum(),
                "m²",
            );
            reading(ui, "Clear height", size.y, "m");
        }
        Some(Class::Wall) => {
            reading(ui, "Wall height", size.y, "m");
            reading(ui, "Volume", volume(), "m³");
        }
        _ => {
            let all = picked.items.iter().map(Item::rough_bounds).fold(Bounds::EMPTY, Bounds::union);
            extent(ui, if picked.items.len() == 1 { size } else { all.size() }.to_array());
            if volume() > 0.0 {
                reading(ui, "Volume", volume(), "m³");
            }
        }
    }
}

pub fn of_model(ui: &mut Ui, session: &Session) {
    let bounds = session.evaluated.scene.bounds;
    if !bounds.is_empty() {
        widgets::heading(ui, if session.hidden().is_empty() { "Whole model" } else { "What is on show" });
        extent(ui, bounds.size().to_array());
        ui.add_space(space::MEDIUM);
        widgets::caption(
            ui,
            "Click a wall, a window or a roof to change it. Drag to orbit, and right-click for more.",
        );
    }
}

fn extent(ui: &mut Ui, [width, height, depth]: [f64; 3]) {
    for (label, length) in [("Overall width", width), ("Overall depth", depth), ("Overall height", height)] {
        reading(ui, label, length, "m");
    }
}

fn reading(ui: &mut Ui, label: &str, number: f64, unit: &str) {
    Row::new(ui, label).reading(ui, label, &with_unit(figure(number), unit));
}

/// The sizes of the node that made an item, and the height of its storeys: each with its label and its node.
fn changeable(session: &Session, picked: &Picked, item: &Item) -> Vec<(String, SmolStr, Input)> {
    let mut sizes = Vec::new();
    if item.class() != Some(Class::Space)
        && let Some(maker) = picking::maker(session, picked)
        && let Some((spec, node)) = session.typed.spec(&maker).zip(session.graph().node(&maker))
    {
        let is_own = |input: &&Input| {
            is_a_size(input) && input.of.is_none() && !input.rare && !spec.is_idle(input, node)
        };
        // A facade has many sizes that are not those of a wall, so only those with a handle are shown.
        let only_handled = session.wire_for(&maker, Thing::Panels).is_some();
        let own = spec.inputs.iter().filter(is_own).filter(|input| !only_handled || input.handle.is_some());
        sizes.extend(own.take(MOST_SIZES).map(|input| (label_of(input), maker.clone(), input.clone())));
        sizes.sort_by_key(|(.., input)| input.handle == Some(Handle::BaySpacing));
    }
    let is_a_storey_high =
        session.carries_panels(&picked.wire) || matches!(item.class(), Some(Class::Wall | Class::Space));
    if is_a_storey_high
        && let Some(storeys) = Building::of(session, picked.origin()).storeys
        && let Some(height) = session.handled(&storeys, Handle::StoreyHeight)
    {
        sizes.push(("Storey height".to_owned(), storeys.clone(), height.clone()));
    }
    sizes
}

/// Away from its node, `spacing` or `thickness` would not say of what.
fn label_of(input: &Input) -> String {
    match input.handle {
        Some(handle @ (Handle::BaySpacing | Handle::WallThickness)) => worded(handle.name()),
        _ => worded(&input.name),
    }
}

pub fn is_a_size(input: &Input) -> bool {
    input.takes == InputType::Number && !input.unit.is_empty()
}

/// It shows the number, and moves the parameter if the input names one.
fn changeable_row(ui: &mut Ui, session: &mut Session, label: &str, node: &str, input: &Input) -> Option<()> {
    let written = session.written(node, &input.name)?;
    let old = session.number_in(node, &written)?;
    let row = Row::new(ui, label).explained(&input.name, || input.explained());
    let id = Id::new(("size", node, &input.name));
    let typed = widgets::number(ui, row.field, id, label, &old.into(), Scrub::of(input), &input.default)?;
    let value = match typed.as_number() {
        Some(new) => exposing::moved_number(session, &written, old, new),
        None if session.number_in(node, &typed).is_some() => typed,
        None => {
            session.refuse(no_number(&typed));
            return None;
        }
    };
    session.set_input(node, &input.name, Some(value));
    Some(())
}

/// A change is an exception for just these fittings.
fn of_fittings(ui: &mut Ui, session: &mut Session, fittings: &Fittings) {
    let mut inputs: Vec<Input> = fittings.inputs(session).into_iter().cloned().collect();
    inputs.retain(|input| input.handle != Some(Handle::Presence));
    inputs
        .sort_by_key(|input| (!is_a_size(input), input.handle.map_or(usize::MAX, |handle| handle as usize)));
    let mut asked_width = None;
    for input in inputs {
        let Some(value) = fittings.value(session, &input.name) else { continue };
        let label = worded(&input.name);
        let row = Row::new(ui, &label).explained(&input.name, || input.explained());
        let shown = as_built(session, fittings, &input, &value);
        if let Some(new) =
            widgets::input(ui, row.field, Id::new(("fitting", &input.name)), &label, &input, &shown)
        {
            let number = exceptions::number_of(session, &fittings.node, &new, &fittings.host);
            if is_a_size(&input) && number.is_none() {
                session.refuse(no_number(&new));
            } else {
                fittings.set(session, &input.name, Some(new));
            }
        }
        let usual = session.written(&fittings.node, &input.name);
        let reset = format!("Give it the usual {}", label.to_lowercase());
        if usual.as_ref() != Some(&value) && row.lasting_button(ui, icons::RESET, &reset).clicked() {
            fittings.set(session, &input.name, usual);
        }
        if input.handle == Some(Handle::Width) {
            asked_width = exceptions::number_of(session, &fittings.node, &value, &fittings.host);
        }
    }
    let built = built_width(session, fittings);
    let is_current = session.build.busy_for().is_none();
    if is_current && built > 0.0 && asked_width.is_some_and(|asked| asked > built + SURVEY) {
        widgets::caption(ui, format!("Its bay has room for a width of only {} m.", figure(built)));
    }
}

fn built_width(session: &Session, fittings: &Fittings) -> f64 {
    let width = fittings.parts(session).iter().map(|part| part.own_bounds().size().x).fold(0.0, f64::max);
    (width * 1e3).round() / 1e3
}

/// A width of zero leaves it to the node, so the one that has come of that is shown.
fn as_built(session: &Session, fittings: &Fittings, input: &Input, value: &Value) -> Value {
    if input.handle != Some(Handle::Width) || value.as_number() != Some(0.0) {
        return value.clone();
    }
    built_width(session, fittings).into()
}

fn room_name(ui: &mut Ui, session: &mut Session, room: &Room, picked: &Picked) {
    let rect = Row::new(ui, "Name").field;
    let typed = EditField::text(widgets::room_name_field(), "Room name", &room.name()).typed(ui, rect);
    if let Some(name) = typed.as_deref().map(str::trim).filter(|name| !name.is_empty()) {
        room.rename(session, name);
        picking::settle(session, picked.clone());
    }
}
