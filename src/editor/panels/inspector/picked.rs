//! What else is said of the picked items: how to pick more, the materials for them, and their tags.

use crate::base::words::{capitalised, rounded};
use crate::editor::building::{PLACE_TAGS, painting};
use crate::editor::commands::{Command, named};
use crate::editor::panels::command_buttons::Clicked;
use crate::editor::panels::swatches;
use crate::editor::session::{Picked, Session, Widening};
use crate::editor::widgets::{self, Fold, Row, Segment};
use crate::editor::wording::worded;
use crate::shape::Scalar;
use eframe::egui::*;
use smol_str::SmolStr;

const WIDENINGS: [(Widening, &Command, &str); 5] = [
    (Widening::Column, named("Whole column"), "Column"),
    (Widening::Side, named("Whole side"), "Side"),
    (Widening::Storey, named("Whole storey"), "Storey"),
    (Widening::OtherStoreys, named("Other storeys"), "Others"),
    (Widening::All, named("All of them"), "All"),
];

pub fn widenings(ui: &mut Ui, session: &Session) -> Clicked {
    let current = session.picked()?.widening;
    let possible: Vec<_> =
        WIDENINGS.into_iter().filter(|(_, command, _)| command.is_possible(session)).collect();
    if possible.is_empty() {
        return None;
    }
    widgets::heading(ui, "Select more");
    let segment = |&(widening, command, label): &(Widening, &Command, &str)| {
        Segment::new(label, current == Some(widening)).named(command.name)
    };
    let rect = widgets::take_row(ui);
    let index =
        widgets::segments(ui, rect, Id::new("widenings"), &Vec::from_iter(possible.iter().map(segment)))?;
    Some(possible[index].1)
}

pub fn materials(ui: &mut Ui, session: &mut Session) {
    let Some(subject) = painting::subject(session) else { return };
    widgets::heading(ui, "Material");
    let colour = painting::shared_colour(session);
    if let Some(swatch) = swatches::show(ui, |swatch| Some(swatch.colour) == colour) {
        painting::apply(session, swatch);
    }
    widgets::caption(ui, capitalised(&format!("paints {subject}.")));
}

/// Those that all the items share.
pub fn tags(ui: &mut Ui, picked: &Picked) {
    Fold::closed("Tags").show(ui, |ui| {
        let last = picked.last().map(|(item, _)| item.tags.clone()).unwrap_or_default();
        let shared = picked.items.iter().fold(last, |shared, item| shared.shared_with(&item.tags));
        tag_rows(ui, shared.iter());
    });
}

pub fn tag_rows(ui: &mut Ui, tags: impl Iterator<Item = (SmolStr, Scalar)>) {
    let mut tags: Vec<_> = tags.filter(|(_, value)| *value != Scalar::EMPTY).collect();
    tags.sort_by_key(|(name, _)| {
        PLACE_TAGS.iter().position(|place| place == name).unwrap_or(PLACE_TAGS.len())
    });
    if tags.is_empty() {
        ui.weak("There are none.");
    }
    ui.scope(|ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        for (name, value) in tags {
            let value = value.as_number().map_or_else(|| value.to_string(), |number| rounded(number, 3));
            Row::full(ui, &worded(&name)).explained(&name, String::new).reading(ui, &worded(&name), &value);
        }
    });
}
