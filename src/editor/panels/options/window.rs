//! The window: what to vary on the left, and the sheet on the right.

use super::ranges::Ranges;
use super::sheet::Sheet;
use super::sweep::Sweep;
use crate::base::words::counted;
use crate::document::Graph;
use crate::editor::session::{Notice, Session};
use crate::editor::workspace::Workspace;
use crate::editor::{theme, widgets};
use crate::model::setting;
use eframe::egui::*;

/// Each keeps its model for its thumbnail.
const MOST_OPTIONS: usize = 400;

#[derive(Default)]
pub struct OptionsWindow {
    document: u64,
    ranges: Ranges,
    sheet: Sheet,
    sweep: Option<Sweep>,
}

impl OptionsWindow {
    pub fn show(&mut self, ctx: &Context, workspace: &mut Workspace) {
        let Workspace { session, viewport, shows_options: is_open, .. } = workspace;
        if self.document != session.document {
            *self = Self { document: session.document, ..Self::default() };
        }
        if !*is_open {
            self.sweep.iter().for_each(Sweep::stop);
            return;
        }
        self.sweep.iter_mut().for_each(|sweep| sweep.update(ctx, viewport));
        let room = ctx.content_rect().shrink(48.0);
        let window = Window::new("Options").open(is_open).collapsible(false).resizable(true);
        window
            .default_pos(room.min)
            .default_size(room.size().min(vec2(1140.0, 700.0)) - vec2(0.0, 30.0))
            .show(ctx, |ui| {
                Panel::left("ranges").resizable(false).exact_size(210.0).show(ui, |ui| {
                    ScrollArea::vertical().show(ui, |ui| {
                        ui.strong("Vary");
                        self.ranges.show(ui, session.file());
                        ui.separator();
                        self.running(ui, session);
                    });
                });
                CentralPanel::default().show(ui, |ui| self.results(ui, session));
            });
    }

    fn running(&mut self, ui: &mut Ui, session: &Session) {
        if let Some(sweep) = self.sweep.as_ref().filter(|sweep| sweep.is_running()) {
            let (done, count) = (sweep.cards.len(), sweep.variations.count());
            ui.add(ProgressBar::new(done as f32 / count as f32).text(format!("{done} of {count}")));
            if ui.button("Stop").clicked() {
                sweep.stop();
            }
            return;
        }
        let variations = self.ranges.variations(session.file());
        let count = variations.count();
        if variations.0.is_empty() {
            ui.add_enabled(false, Button::new("Try the options"));
        } else if count > MOST_OPTIONS {
            let options = counted(count, "option");
            ui.colored_label(
                theme::bad(),
                format!(
                    "That is {options}, and a sheet holds {MOST_OPTIONS}. For more, use corbel stats --vary."
                ),
            );
        } else if ui.button(format!("Try {}", counted(count, "option"))).clicked() {
            self.sweep = Some(Sweep::start(session, variations));
        }
    }

    fn results(&mut self, ui: &mut Ui, session: &mut Session) {
        let Some(sweep) = &self.sweep else {
            return drop(ui.weak("Tick the parameters to vary. Every combination gets a picture, its figures and the checks' verdicts."));
        };
        if let Some(failure) = &sweep.failure {
            ui.colored_label(theme::bad(), widgets::plain(failure));
        }
        let first = |graph: &Graph| sweep.variations.applied(0, graph).ok();
        if !first(session.file())
            .zip(first(&sweep.graph))
            .is_some_and(|(now, then)| now.evaluates_like(&then))
        {
            ui.colored_label(theme::bad(), "The graph has changed since these were tried.");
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
