//! The items that are picked in the view: a fitting's sizes, a room's name, the materials for a solid, and their tags.

use super::swatches;
use crate::base::words::{capitalised, counted, rounded};
use crate::editor::building::fittings::Fittings;
use crate::editor::building::rooms::Room;
use crate::editor::building::{PLACE_TAGS, floors, painting, picking};
use crate::editor::session::{Picked, Session};
use crate::editor::theme;
use crate::editor::widgets::{self, EditField, heading, plain};
use crate::node::{Handle, Input};
use crate::shape::Scalar;
use eframe::egui::*;

/// The later ones are mostly a group's own workings, and show on hover.
const MOST_TAGS: usize = 12;

pub fn show(ui: &mut Ui, session: &mut Session) -> Option<()> {
    let picked = session.picked()?.clone();
    if let Some(fittings) = Fittings::picked(session) {
        fitting(ui, session, &fittings, &picked);
    } else {
        heading(ui, &format!("{} of {}", counted(picked.items.len(), "item"), picked.wire));
    }
    if let Some(room) = Room::picked(session) {
        room_name(ui, session, &room, &picked);
    }
    if let Some(subject) = painting::subject(session) {
        ui.label(format!("A material for {subject}:"));
        swatches::show(ui, |_| false).into_iter().for_each(|swatch| painting::apply(session, swatch));
    }
    tags(ui, &picked)
}

fn fitting(ui: &mut Ui, session: &mut Session, fittings: &Fittings, picked: &Picked) {
    let noun = fittings.class.map_or(fittings.node.as_str(), |class| class.name());
    let count = picked.hosts.as_ref().map_or(0, |hosts| hosts.count);
    let floor = fittings.host.storey.as_ref().map(|storey| format!(", {}", floors::name_of(storey.number)));
    heading(
        ui,
        &if count == 1 { capitalised(noun) + &floor.unwrap_or_default() } else { counted(count, noun) },
    );
    let mut inputs: Vec<Input> = fittings.inputs(session).into_iter().cloned().collect();
    inputs.retain(|input| input.handle != Some(Handle::Presence));
    inputs.sort_by_key(|input| input.handle.map_or(usize::MAX, |handle| handle as usize));
    for input in inputs {
        let Some(value) = fittings.value(session, &input.name) else { continue };
        let usual = session.written(&fittings.node, &input.name);
        let differs = usual.as_ref() != Some(&value);
        let (label, mut rect) =
            widgets::row(ui, &input.name, if differs { theme::accent() } else { theme::text() });
        label.on_hover_ui(|ui| drop(ui.label(plain(&input.explained()))));
        if differs
            && widgets::end_button(ui, &mut rect, "⟲", &format!("Give it the usual {}", input.name)).clicked()
        {
            fittings.set(session, &input.name, usual);
        }
        if let Some(new) =
            widgets::input(ui, rect, Id::new(("fitting", &input.name)), &input.name, &input, &value)
        {
            fittings.set(session, &input.name, Some(new));
        }
    }
}

fn room_name(ui: &mut Ui, session: &mut Session, room: &Room, picked: &Picked) {
    let (_, rect) = widgets::row(ui, "room name", theme::text());
    let typed = EditField::text(widgets::room_name_field(), "room name", &room.name()).typed(ui, rect);
    if let Some(name) = typed.as_deref().map(str::trim).filter(|name| !name.is_empty()) {
        room.rename(session, name);
        picking::settle(session, picked.clone());
    }
}

fn tags(ui: &mut Ui, picked: &Picked) -> Option<()> {
    let (last, _) = picked.last()?;
    let is_shared = |name: &str, value: &Scalar| {
        picked.items.iter().all(|item| item.tags.get(name).as_ref() == Some(value))
    };
    let mut tags: Vec<_> =
        last.tags.iter().filter(|(name, value)| *value != Scalar::EMPTY && is_shared(name, value)).collect();
    tags.sort_by_key(|(name, _)| {
        PLACE_TAGS.iter().position(|place| place == name).unwrap_or(PLACE_TAGS.len())
    });
    let told = tags.into_iter().map(|(name, value)| match value {
        Scalar::Number(number) => format!("{name}\u{a0}=\u{a0}{}", rounded(number, 3)),
        text => format!("{name}\u{a0}=\u{a0}{text}"),
    });
    let told: Vec<String> = told.collect();
    match told.split_at(told.len().min(MOST_TAGS)) {
        (first, []) if !first.is_empty() => ui.weak(first.join(",  ")),
        (first, rest) if !rest.is_empty() => {
            ui.weak(format!("{}  and {} more", first.join(",  "), rest.len())).on_hover_text(rest.join(",  "))
        }
        _ if last.tags.is_empty() => ui.weak("It has no tags."),
        _ => ui.weak("They share no tag."),
    };
    ui.separator();
    Some(())
}
