//! Exports from the window. They are written on another thread, once the model has caught up with the graph.

use crate::editor::background::Background;
use crate::editor::session::{Notice, Session};
use crate::engine::{Report, Severity};
use crate::exchange::drawing::{self, Drawing, DrawingError, DrawingFormat};
use crate::exchange::{self, Format, Grouping, Options, Unit};
use crate::shape::{CuttingPlane, Shapes};
use clap::ValueEnum;
use eframe::egui::*;
use smol_str::SmolStr;
use std::path::{Path, PathBuf};
use std::sync::Arc;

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
        match (DrawingFormat::of(&path), self.cut) {
            (Ok(DrawingFormat::Pdf), _) | (Ok(_), None) => {
                return Err("Drawings are made in File, Drawings. From here, an .svg or a .dxf is the bare cut of the section plane; turn that on first, with C.".to_owned());
            }
            (Ok(_), Some(_)) => {}
            (Err(_), _) => _ = Format::of(&path).map_err(|error| error.to_string())?,
        }
        self.last = Some((path.clone(), session.document));
        self.queued = Some(path);
        Ok(())
    }

    pub fn save_drawings(
        &mut self,
        drawings: Vec<Arc<Drawing>>,
        path: &Path,
        session: &Session,
    ) -> Result<(), String> {
        DrawingFormat::of_set(path, drawings.len()).map_err(|error| error.to_string())?;
        let report = &session.evaluated.report;
        crate::base::files::refuse_if_source(path, &report.files)
            .map_err(|cause| format!("Not saved: {cause}."))?;
        if self.is_busy() {
            return Err("The last export is still being written.".to_owned());
        }
        let is_partial = is_partial(report);
        let path = path.to_owned();
        self.writing = Some(Background::spawn(move || {
            let written = drawing::save(&Vec::from_iter(drawings.iter().map(Arc::as_ref)), &path);
            notice(written.map(Vec::from_iter).map_err(|error| error.to_string()), &path, is_partial)
        }));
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
        ui.weak(
            "An .ifc is a building model, in metres. For plans, sections and elevations, see File, Drawings.",
        );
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
        let is_partial = is_partial(report);
        let outputs = report.shapes();
        let options = self.options;
        let cut = self.cut.filter(|_| DrawingFormat::of(&path).is_ok());
        let provenance = report.provenance();
        self.writing = Some(Background::spawn(move || {
            let written = match cut {
                Some(cut) => bare_section(&outputs, cut, &path).map_err(|error| error.to_string()),
                None => exchange::export_model(&outputs, &path, options, &provenance)
                    .map_err(|error| error.to_string()),
            };
            notice(written, &path, is_partial)
        }));
    }

    /// Lets an export that is being written end.
    pub fn finish(&mut self) {
        self.writing.take().map(Background::join);
    }
}

fn is_partial(report: &Report) -> bool {
    report.problems.iter().any(|problem| problem.severity == Severity::ItemFault)
}

fn bare_section(
    outputs: &[(SmolStr, Shapes)],
    cut: CuttingPlane,
    path: &Path,
) -> Result<Vec<String>, DrawingError> {
    let (section, warning) = drawing::plain_section(outputs, cut, drawing::USUAL_SCALE)?;
    Ok(warning.into_iter().chain(drawing::save(&[&section], path)?).collect())
}

/// `written` has the warnings, or why nothing was written.
fn notice(written: Result<Vec<String>, String>, path: &Path, is_partial: bool) -> Notice {
    let told = |outcome: String, warnings: Vec<String>| [vec![outcome], warnings].concat().join("; ");
    let path = path.display();
    match written {
        Ok(warnings) if is_partial => {
            Notice::Refused(told(format!("Exported {path} without the items that fail"), warnings))
        }
        Ok(warnings) => Notice::Done(told(format!("Exported {path}"), warnings)),
        Err(cause) => Notice::Refused(cause),
    }
}
