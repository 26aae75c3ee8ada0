//! The window that sums the outputs by tags or material.

use crate::base::words::{grouped, rounded};
use crate::editor::files::Purpose;
use crate::editor::workspace::Workspace;
use crate::exchange::quantities::{Schedule, columns};
use crate::render::Scene;
use eframe::egui::*;
use smol_str::SmolStr;
use std::sync::{Arc, Weak};

const MOST_ROWS: usize = 300;

#[derive(Default)]
pub struct ScheduleWindow {
    by: Vec<SmolStr>,
    /// Tells which evaluation the columns and the schedule are of.
    source: Weak<Scene>,
    columns: Vec<SmolStr>,
    schedule: Schedule,
}

impl ScheduleWindow {
    pub fn show(&mut self, ctx: &Context, workspace: &mut Workspace) {
        let Workspace { session, files, shows_schedule: is_open, .. } = workspace;
        let source = Arc::downgrade(&session.evaluated.scene);
        if *is_open && !(source.ptr_eq(&self.source) && self.by == self.schedule.by) {
            let outputs = session.evaluated.report.shapes();
            self.source = source;
            self.columns = columns(&outputs);
            self.by.retain(|column| self.columns.contains(column));
            self.schedule = Schedule::new(&outputs, &self.by).unwrap_or_default();
        }
        Window::new("Schedule")
            .open(is_open)
            .collapsible(false)
            .default_pos([24.0, 44.0])
            .default_width(440.0)
            .show(ctx, |ui| {
                ui.horizontal_wrapped(|ui| {
                    ui.label("Group by");
                    for column in &self.columns {
                        match (
                            self.by.contains(column),
                            ui.selectable_label(self.by.contains(column), column.as_str()).clicked(),
                        ) {
                            (true, true) => self.by.retain(|other| other != column),
                            (false, true) => self.by.push(column.clone()),
                            _ => {}
                        }
                    }
                });
                ui.separator();
                ScrollArea::both().max_height(300.0).show(ui, |ui| {
                    Grid::new("rows")
                        .striped(true)
                        .min_col_width(56.0)
                        .show(ui, |ui| table(ui, &self.schedule))
                });
                ui.separator();
                if ui.button("Save as CSV…").clicked() {
                    files.schedule = self.schedule.clone();
                    files.ask(Purpose::Schedule, session);
                }
            });
    }
}

fn table(ui: &mut Ui, schedule: &Schedule) {
    for title in ["output"].into_iter().chain(schedule.by.iter().map(SmolStr::as_str)).chain([
        "count",
        "length m",
        "area m²",
        "volume m³",
    ]) {
        ui.strong(title);
    }
    for row in schedule.rows.iter().take(MOST_ROWS) {
        ui.end_row();
        let keys = row.keys.iter().map(|key| key.as_ref().map(ToString::to_string).unwrap_or_default());
        for cell in [row.output.to_string()]
            .into_iter()
            .chain(keys)
            .chain([grouped(row.count)])
            .chain(row.sums.map(|sum| rounded(sum, 2)))
        {
            ui.label(cell);
        }
    }
    if schedule.rows.len() > MOST_ROWS {
        ui.end_row();
        ui.weak(format!("{} more in the CSV", grouped(schedule.rows.len() - MOST_ROWS)));
    }
}
