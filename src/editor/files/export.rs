//! Exports from the window. They are written on another thread, once the model has caught up with the graph.

use crate::editor::background::Background;
use crate::editor::session::{Notice, Session};
use crate::engine::Severity;
use crate::exchange::{self, ExportError, Format, Grouping, Options, Unit, drawing};
use crate::shape::CuttingPlane;
use clap::ValueEnum;
use eframe::egui::*;
use std::path::PathBuf;

#[derive(Default)]
pub struct Exporter {
    pub options: Options,
    /// The view's section plane, which a drawing is cut by.
    pub cut: Option<CuttingPlane>,
    /// The last export, and the document that it was of.
    last: Option<(PathBuf, u64)>,
    queued: Option<PathBuf>,
    writing: Option<Background<Notice>>,
}

impl Exporter {
    pub fn is_busy(&self) -> bool {
        self.queued.is_some() || self.writing.is_some()
    }

    pub fn last(&self, session: &Session) -> Option<PathBuf> {
        self.last.clone().filter(|(_, document)| *document == session.document).map(|(path, _)| path)
    }

    pub fn queue(&mut self, path: PathBuf, session: &Session) -> Result<(), String> {
        match (drawing::check_name(&path), self.cut) {
            (Ok(()), None) => {
                return Err("A drawing is of the section plane. Turn that on first, with C.".to_owned());
            }
            (Ok(()), Some(_)) => {}
            (Err(_), _) => _ = Format::of(&path).map_err(|error| error.to_string())?,
        }
        self.last = Some((path.clone(), session.document));
        self.queued = Some(path);
        Ok(())
    }

    pub fn settings(&mut self, ui: &mut Ui) {
        ui.horizontal(|ui| {
            ui.label("Unit");
            for &unit in Unit::value_variants().iter().filter(|unit| **unit != Unit::Km) {
                ui.selectable_value(&mut self.options.unit, unit, format!("{unit:?}").to_lowercase());
            }
        });
        ui.horizontal(|ui| {
            ui.label("One mesh for each");
            for grouping in [Grouping::Item, Grouping::Output, Grouping::Material] {
                ui.selectable_value(
                    &mut self.options.grouping,
                    grouping,
                    format!("{grouping:?}").to_lowercase(),
                );
            }
        });
        ui.weak("An .svg at 1:100, or a .dxf, draws the section plane.");
    }

    pub fn update(&mut self, session: &mut Session) {
        if let Some(done) = self.writing.take_if(|export| export.is_finished()) {
            let notice = done.join().unwrap_or_else(|cause| {
                Notice::Refused(format!("Not exported, because of a bug in Corbel: {cause}."))
            });
            session.notice = Some(notice);
        }
        // Building again would only panic again, for ever.
        if session.has_panicked() && self.queued.take().is_some() {
            return session
                .refuse("Not exported: a bug in Corbel stopped the build. F5 or any edit tries again.");
        }
        if self.queued.is_some() && session.is_stopped() {
            session.rebuild();
        }
        let Some(path) = self.queued.take_if(|_| session.busy_for().is_none() && self.writing.is_none())
        else {
            return;
        };
        let report = &session.evaluated.report;
        if report.outputs.iter().any(|(_, flow)| flow.is_none()) {
            return session.refuse("Not exported: an error blocks an output.");
        }
        if let Err(cause) = crate::base::files::refuse_if_source(&path, &report.files) {
            return session.refuse(format!("Not exported: {cause}."));
        }
        let is_partial = report.problems.iter().any(|problem| problem.severity == Severity::ItemFault);
        let outputs = report.shapes();
        let options = self.options;
        let cut = self.cut.filter(|_| drawing::check_name(&path).is_ok());
        let sources = report.files.clone();
        self.writing = Some(Background::spawn(move || {
            let written: Result<Vec<String>, ExportError> = match cut {
                Some(cut) => drawing::export_section(&outputs, &cut, 100.0, &path),
                None => exchange::export_meshes(&outputs, &path, options, &sources),
            };
            match written {
                Ok(warnings) if is_partial => {
                    let outcome = format!("Exported {} without the items that fail", path.display());
                    Notice::Refused([vec![outcome], warnings].concat().join("; "))
                }
                Ok(warnings) => {
                    Notice::Done([vec![format!("Exported {}", path.display())], warnings].concat().join("; "))
                }
                Err(error) => Notice::Refused(error.to_string()),
            }
        }));
    }

    /// Lets an export that is being written end.
    pub fn finish(&mut self) {
        self.writing.take().map(Background::join);
    }
}
