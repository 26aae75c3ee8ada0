//! Choosing the storey that the view looks into.

use crate::base::words::capitalised;
use crate::editor::building::floors;
use crate::editor::session::Session;
use crate::editor::viewport::Viewport;
use crate::editor::widgets::{self, Segment};
use eframe::egui::*;

/// A building with more has a list.
const MOST_SEGMENTS: usize = 4;

pub fn show(ui: &mut Ui, viewport: &mut Viewport, session: &Session) {
    let floors = floors::to_choose_from(session);
    if floors.is_empty() {
        return;
    }
    let current = viewport.chosen_floor(session).map(|floor| floor.number());
    let choices: Vec<_> = [None].into_iter().chain(floors.iter().map(Some)).collect();
    let number = |index: usize| choices[index].map(|floor| floor.number());
    let name =
        |index: usize| choices[index].map_or("All storeys".to_owned(), |floor| capitalised(&floor.name()));
    let indices = 0..choices.len();
    let chosen = widgets::padded(ui, |ui| {
        let rect = widgets::take_row(ui);
        let id = Id::new("storeys");
        if floors.len() > MOST_SEGMENTS {
            let current = indices.clone().find(|index| number(*index) == current).unwrap_or_default();
            return widgets::choice(
                ui,
                rect,
                id,
                "Storey",
                (&current, &name(current)),
                indices.map(|index| (index, name(index))),
            );
        }
        let segment = |index: usize| {
            let label = match number(index) {
                None => "All".to_owned(),
                Some(0) => "Ground".to_owned(),
                Some(number) => number.to_string(),
            };
            Segment::new(&label, number(index) == current).named(name(index))
        };
        widgets::segments(ui, rect, id, &Vec::from_iter(indices.map(segment)))
    });
    if let Some(index) = chosen {
        viewport.choose_floor(choices[index], session);
    }
}
