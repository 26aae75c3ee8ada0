//! The pane: what to vary on the left, and the sheet on the right.

use super::ranges::{self, Ranges};
use super::sheet::Sheet;
use super::sweep::Sweep;
use crate::base::words::counted;
use crate::document::Graph;
use crate::editor::session::{Notice, Session};
use crate::editor::theme::{self, icons, space};
use crate::editor::widgets::{self, PushButton};
use crate::editor::workspace::Workspace;
use crate::engine::Severity;
use crate::model::setting;
use eframe::egui::*;

/// Each keeps its model for its thumbnail.
const MOST_OPTIONS: usize = 400;

#[derive(Default)]
pub struct OptionsPane {
    document: u64,
    ranges: Ranges,
    sheet: Sheet,
    sweep: Option<Sweep>,
}

impl OptionsPane {
    pub fn rest(&self) {
        self.sweep.iter().for_each(Sweep::stop);
    }

    pub fn show(&mut self, ui: &mut Ui, Workspace { session, viewport, .. }: &mut Workspace) {
        const COLUMN: f32 = 184.0;
        if self.document != session.document {
            *self = Self { document: session.document, ..Self::default() };
        }
        if !ranges::has_any(session.file()) {
            let advice = "Add a parameter to the graph, and its values can be tried side by side here.";
            return widgets::empty_state(ui, icons::OPTIONS, "There is nothing to vary", advice);
        }
        self.sweep.iter_mut().for_each(|sweep| sweep.update(ui.ctx(), viewport));
        let (left, right) = ui.max_rect().split_left_right_at_x(ui.max_rect().left() + COLUMN);
        let (top, foot) = left.split_top_bottom_at_y(left.bottom() - space::BAR - 2.0 * space::LARGE);
        widgets::scrolling(&mut widgets::zone(ui, "ranges", top), "ranges", |ui| {
            widgets::heading(ui, "Vary");
            self.ranges.show(ui, session.file());
        });
        widgets::padded(&mut widgets::zone(ui, "running", foot), |ui| self.running(ui, session));
        ui.painter().rect_filled(right, 0.0, theme::ground());
        widgets::padded(&mut widgets::zone(ui, "options", right), |ui| self.results(ui, session));
    }

    fn running(&mut self, ui: &mut Ui, session: &mut Session) {
        ui.add_space(space::LARGE);
        let size = vec2(ui.available_width(), space::BAR);
        if let Some(sweep) = self.sweep.as_ref().filter(|sweep| sweep.is_running()) {
            let label = format!("Stop at {} of {}", sweep.cards.len(), sweep.variations.count());
            if ui.add(PushButton::plain(&label).named("Stop").at_least(size)).clicked() {
                sweep.stop();
            }
            return;
        }
        let variations = self.ranges.variations(session.file());
        let options = counted(variations.count(), "option");
        let label =
            if variations.0.is_empty() { "Try the options".to_owned() } else { format!("Try {options}") };
        if !ui.add_enabled(!variations.0.is_empty(), PushButton::primary(&label).at_least(size)).clicked() {
            return;
        }
        if variations.count() > MOST_OPTIONS {
            session.refuse(format!(
                "That is {options}, and a sheet holds {MOST_OPTIONS}. For more, use corbel stats --vary."
            ));
        } else {
            self.sweep = Some(Sweep::start(session, variations));
        }
    }

    fn results(&mut self, ui: &mut Ui, session: &mut Session) {
        let Some(sweep) = &self.sweep else {
            let advice = "Every combination gets a picture, its figures and the checks' verdicts.";
            return widgets::empty_state(
                ui,
                icons::OPTIONS,
                "Tick what to vary, then try the options",
                advice,
            );
        };
        ui.add_space(space::MEDIUM);
        if let Some(failure) = &sweep.failure {
            widgets::message(ui, Severity::Error, failure);
        }
        let first = |graph: &Graph| sweep.variations.applied(0, graph).ok();
        if !first(session.file())
            .zip(first(&sweep.graph))
            .is_some_and(|(now, then)| now.evaluates_like(&then))
        {
            widgets::message(ui, Severity::Warning, "The graph has changed since these were tried.");
        }
        let has_value = |(name, value): (&str, &str)| {
            let now = session.file().parameter(name).and_then(|parameter| parameter.value().as_scalar());
            let mut tried = session.file().clone();
            setting::set(&mut tried, name, value).is_ok()
                && tried.parameter(name).and_then(|parameter| parameter.value().as_scalar()) == now
        };
        let present = (0..sweep.cards.len())
            .find(|&number| sweep.variations.combination(number).into_iter().all(has_value));
        match self
            .sheet
            .show(ui, sweep, present)
            .map(|number| sweep.variations.applied(number, session.file()))
        {
            Some(Ok(adopted)) => {
                session.edit_file(|file| *file = adopted);
                session.notice =
                    Some(Notice::Done("Adopted the option. Undo brings back the last.".to_owned()));
            }
            Some(Err(fault)) => session.refuse(fault),
            None => {}
        }
    }
}
