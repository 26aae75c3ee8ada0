//! Exports from the window. They are written on another thread, once the model has caught up with the graph.

use super::session::{Notice, Session};
use crate::engine::Severity;
use crate::exchange::{self, ExportError, Format, Options, Unit, drawing};
use crate::shape::Knife;
use clap::ValueEnum;
use eframe::egui::*;
use std::path::PathBuf;
use std::thread::JoinHandle;

#[derive(Default)]
pub struct Exporter {
    pub options: Options,
    /// The view's section plane, which a drawing is cut by.
    pub knife: Option<Knife>,
    /// The last export, and the document that it was of.
    last: Option<(PathBuf, u64)>,
    queued: Option<PathBuf>,
    writing: Option<JoinHandle<Notice>>,
}

impl Exporter {
    pub fn is_busy(&self) -> bool {
        self.queued.is_some() || self.writing.is_some()
    }

    pub fn last(&self, session: &Session) -> Option<PathBuf> {
        self.last.clone().filter(|(_, document)| *document == session.document).map(|(path, _)| path)
    }

    pub fn queue(&mut self, path: PathBuf, session: &Session) -> Result<(), String> {
        match (drawing::check_name(&path), self.knife) {
            (Ok(()), None) => {
                return Err("A drawing is of the section plane. Turn that on first, with C.".to_owned());
            }
            (Ok(()), Some(_)) => {}
            (Err(_), _) => _ = Format::of(&path).map_err(|error| error.to_string())?,
        }
        (self.last, self.queued) = (Some((path.clone(), session.document)), Some(path));
        Ok(())
    }

    pub fn settings(&mut self, ui: &mut Ui) {
        ui.horizontal(|ui| {
            ui.label("Unit");
            for &unit in Unit::value_variants().iter().filter(|unit| **unit != Unit::Km) {
                ui.selectable_value(&mut self.options.unit, unit, format!("{unit:?}").to_lowercase());
            }
        });
        ui.checkbox(&mut self.options.merge, "One mesh for each material");
        ui.weak("An .svg at 1:100, or a .dxf, draws the section plane.");
    }

    pub fn update(&mut self, session: &mut Session) {
        if let Some(done) = self.writing.take_if(|export| export.is_finished()) {
            session.notice = done.join().ok();
        }
        if self.queued.is_some() && session.is_stopped() {
            session.rebuild();
        }
        let Some(path) = self.queued.take_if(|_| session.busy_for().is_none() && self.writing.is_none())
        else {
            return;
        };
        let report = &session.baked.report;
        if report.outputs.iter().any(|(_, flow)| flow.is_none()) {
            return session.refuse("Not exported: an error blocks an output.");
        }
        if let Err(cause) = crate::base::files::spare(&path, &report.files) {
            return session.refuse(format!("Not exported: {cause}."));
        }
        let is_partial = report.problems.iter().any(|problem| problem.severity == Severity::ItemFault);
        let (outputs, options, knife) =
            (report.shapes(), self.options, self.knife.filter(|_| drawing::check_name(&path).is_ok()));
        let sources = report.files.clone();
        self.writing = Some(std::thread::spawn(move || {
            let written: Result<Vec<String>, ExportError> = match knife {
                Some(knife) => drawing::export_section(&outputs, &knife, 100.0, &path).map(|()| Vec::new()),
                None => exchange::export(&outputs, &path, options, &sources),
            };
            match written {
                Ok(_) if is_partial => {
                    Notice::Refused(format!("Exported {} without the items that fail", path.display()))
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
        self.writing.take().map(JoinHandle::join);
    }
}
