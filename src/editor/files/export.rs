//! Exports, drawings and schedules from the window. Each waits for the outputs as a command would evaluate them, is
//! refused where a command would refuse it, and is written on another thread.

use super::preferences::{Preferences, StandingExport};
use crate::editor::background::Background;
use crate::editor::session::{Notice, Session};
use crate::editor::theme::{self, icons, space};
use crate::editor::widgets::{self, PushButton};
use crate::engine::Severity;
use crate::exchange::drawing::{self, Drawing, DrawingFormat};
use crate::exchange::{ExportCache, Format, Grouping, Options, is_kit, quantities::Schedule};
use crate::model::{Error, Evaluation, Fault};
use crate::shape::CuttingPlane;
use eframe::egui::*;
use std::collections::VecDeque;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// What a file is to hold.
pub enum Content {
    Model(Options, Arc<ExportCache>),
    BareCut(CuttingPlane),
    Drawings(Vec<Arc<Drawing>>),
    Schedule(Schedule),
}

struct Export {
    path: PathBuf,
    content: Content,
}

/// How far the export in hand has come.
enum Step {
    /// Some items fail, and the user is asked whether to leave them out.
    Asking(Export, Box<Evaluation>),
    /// With what is said once it has been written, and the work, which gives warnings.
    Writing(String, Background<Result<Vec<String>, Error>>),
}

/// The export of the model that follows saves, or else the last one.
#[derive(Clone)]
struct Last {
    path: PathBuf,
    options: Options,
    follows_saves: bool,
    document: u64,
}

#[derive(Default)]
pub struct Exporter {
    pub options: Options,
    /// Whether the export that is being asked about is to be repeated on every save.
    pub follows_saves: bool,
    /// The view's section plane, which a drawing is cut by.
    pub cut: Option<CuttingPlane>,
    last: Option<Last>,
    cache: Arc<ExportCache>,
    /// Each with the document that it is of.
    queued: VecDeque<(Export, u64)>,
    step: Option<Step>,
    has_written_the_latest: bool,
    /// Those of the last file that was written, until they are closed.
    warnings: Vec<String>,
}

impl Exporter {
    pub fn is_busy(&self) -> bool {
        !self.is_asking() && (!self.queued.is_empty() || self.step.is_some())
    }

    pub fn is_asking(&self) -> bool {
        matches!(self.step, Some(Step::Asking(..)))
    }

    /// Whether the export that was last taken up is on disk, and was not refused or cancelled.
    pub fn has_written_the_latest(&self) -> bool {
        self.has_written_the_latest
    }

    /// Gives the path of the last export, and goes back to its options from any that were tried and cancelled.
    pub fn recall(&mut self, session: &Session) -> Option<PathBuf> {
        self.follows_saves = false;
        let last = self.last.clone().filter(|last| last.document == session.document)?;
        (self.options, self.follows_saves) = (last.options, last.follows_saves);
        Some(last.path)
    }

    /// Takes up the standing export of a graph that has just been opened, or else records the one that it has now.
    /// Tells whether the preferences have changed.
    pub fn agree_with(&mut self, preferences: &mut Preferences, session: &Session) -> bool {
        let (Some(graph), document) = (&session.storage.path, session.document) else { return false };
        let Some(last) = self.last.clone().filter(|last| last.document == document) else {
            let resumed =
                |StandingExport { path, options }| Last { path, options, follows_saves: true, document };
            self.last = preferences.standing_export(graph).cloned().map(resumed);
            return false;
        };
        let standing =
            last.follows_saves.then_some(StandingExport { path: last.path, options: last.options });
        preferences.set_standing_export(graph, standing)
    }

    /// Repeats the last export, if that was asked for. The document has just been saved.
    pub fn follow_save(&mut self, session: &mut Session) {
        if let Some(path) = self.recall(session).filter(|_| self.follows_saves)
            && let Err(cause) = self.queue_model(path, session)
        {
            session.refuse(cause);
        }
    }

    /// The options that the dialog shows for a file.
    fn options_for(&self, path: &Path, format: Format) -> Options {
        let engine = self.options.engine.filter(|_| format == Format::Glb);
        let grouping = if engine.is_some() || is_kit(path) { Grouping::Item } else { self.options.grouping };
        if format.is_of_meshes() { Options { engine, grouping, ..self.options } } else { Options::default() }
    }

    /// Queues the model, or the bare cut of the section plane if the path is a drawing's.
    pub fn queue_model(&mut self, path: PathBuf, session: &Session) -> Result<(), String> {
        let content = match (DrawingFormat::of(&path), self.cut) {
            (Ok(DrawingFormat::Pdf), _) | (Ok(_), None) => {
                return Err("Drawings are made in the Drawings tab. From here, an .svg or a .dxf is the bare cut of the section plane; turn on the Section tool first.".to_owned());
            }
            (Ok(_), Some(cut)) => Content::BareCut(cut),
            (Err(_), _) => {
                let format = Format::of(&path).map_err(|error| error.to_string())?;
                Content::Model(self.options_for(&path, format), self.cache.clone())
            }
        };
        let (options, follows_saves, document) = (self.options, self.follows_saves, session.document);
        let stands_elsewhere =
            |last: &Last| last.document == document && last.follows_saves && last.path != path;
        if follows_saves || !self.last.as_ref().is_some_and(stands_elsewhere) {
            self.last = Some(Last { path: path.clone(), options, follows_saves, document });
        }
        self.queue(path, content, session)
    }

    pub fn queue(&mut self, path: PathBuf, content: Content, session: &Session) -> Result<(), String> {
        if let Content::Drawings(drawings) = &content {
            DrawingFormat::of_set(&path, drawings.len()).map_err(|error| error.to_string())?;
        }
        self.queued.retain(|(earlier, _)| earlier.path != path);
        self.queued.push_back((Export { path, content }, session.document));
        Ok(())
    }

    pub fn update(&mut self, ctx: &Context, session: &mut Session) {
        self.step = match self.step.take() {
            None => self.start_next(session),
            Some(Step::Asking(export, evaluation)) => ask(ctx, export, evaluation),
            Some(Step::Writing(done, writing)) if writing.is_finished() => {
                session.notice = Some(match writing.join() {
                    Ok(Ok(warnings)) => {
                        self.warnings = warnings;
                        self.has_written_the_latest = true;
                        Notice::Done(done)
                    }
                    Ok(Err(error)) => Notice::Refused(format!("Not exported: {error}.")),
                    Err(cause) => {
                        Notice::Refused(format!("Not exported, because of a bug in Corbel: {cause}."))
                    }
                });
                None
            }
            writing => writing,
        };
        self.show_warnings(ctx);
    }

    fn start_next(&mut self, session: &mut Session) -> Option<Step> {
        let (_, document) = self.queued.front()?;
        self.has_written_the_latest = false;
        if *document != session.document {
            self.queued.pop_front();
            session.refuse("Not exported: the graph was closed before its model was built.");
            return None;
        }
        // Building again would only panic again, for ever.
        if session.build.has_panicked() {
            self.queued.clear();
            session.refuse("Not exported: a bug in Corbel stopped the build. F5 or any edit tries again.");
            return None;
        }
        if session.build.is_stopped() {
            session.rebuild();
        }
        let (evaluation, verdict) = session.build.take_for_export()?;
        let (export, _) = self.queued.pop_front()?;
        self.warnings.clear();
        if verdict.is_ok() {
            return Some(export.start(evaluation, ""));
        }
        match evaluation.report.problems.iter().find(|problem| problem.severity == Severity::Error) {
            Some(error) => {
                session.refuse(format!("Not exported: {error}."));
                None
            }
            None => Some(Step::Asking(export, Box::new(evaluation))),
        }
    }

    pub fn has_warnings(&self) -> bool {
        !self.warnings.is_empty()
    }

    pub fn dismiss_warnings(&mut self) {
        self.warnings.clear();
    }

    fn show_warnings(&mut self, ctx: &Context) {
        if self.warnings.is_empty() {
            return;
        }
        let corner = vec2(-space::LARGE, -space::BAR - space::SMALL);
        let card = |ui: &mut Ui| {
            ui.set_width(400.0);
            let title = |ui: &mut Ui| widgets::strong(ui, "Warnings of the last export");
            let (_, close) = Sides::new()
                .show(ui, title, |ui| ui.add(PushButton::icon(icons::CLOSE, "Close the warnings")));
            list(ui, self.warnings.iter().cloned(), Severity::Warning);
            close.clicked()
        };
        let area = Area::new(Id::new("export warnings")).anchor(Align2::RIGHT_BOTTOM, corner);
        if area
            .show(ctx, |ui| theme::floating(ui.style()).inner_margin(space::LARGE).show(ui, card).inner)
            .inner
        {
            self.warnings.clear();
        }
    }

    /// Lets an export that is being written end.
    pub fn finish(&mut self) {
        if let Some(Step::Writing(_, writing)) = self.step.take() {
            writing.join().ok();
        }
    }
}

/// Offers what `--keep-going` does.
fn ask(ctx: &Context, export: Export, evaluation: Box<Evaluation>) -> Option<Step> {
    let shown = widgets::modal(ctx, "Not exported: some items fail", 440.0, |ui| {
        let faults =
            evaluation.report.problems.iter().filter(|problem| problem.severity == Severity::ItemFault);
        list(ui, faults.map(ToString::to_string), Severity::ItemFault);
        widgets::answers(ui, [PushButton::primary("Export without them"), PushButton::plain("Cancel")])
    });
    let [keeps_going, cancels] = shown.inner;
    if keeps_going {
        Some(export.start(*evaluation, " without the items that fail"))
    } else if cancels || widgets::is_pressed(ctx, Key::Escape) {
        None
    } else {
        Some(Step::Asking(export, evaluation))
    }
}

fn list(ui: &mut Ui, messages: impl Iterator<Item = String>, severity: Severity) {
    ScrollArea::vertical().max_height(200.0).show(ui, |ui| {
        for message in messages {
            widgets::message(ui, severity, &message);
        }
    });
}

impl Export {
    /// `remark` follows the path in the status line.
    fn start(self, evaluation: Evaluation, remark: &str) -> Step {
        let done = match self.path.parent().filter(|_| is_kit(&self.path)) {
            Some(folder) => format!("Exported the assets to {}{remark}", folder.display()),
            None => format!("Exported {}{remark}", self.path.display()),
        };
        Step::Writing(done, Background::spawn(move || self.content.write(&evaluation, &self.path)))
    }
}

impl Content {
    /// Gives warnings of what the file lacks.
    fn write(self, evaluation: &Evaluation, path: &Path) -> Result<Vec<String>, Error> {
        evaluation.spare(path)?;
        let save = |drawings: &[&Drawing]| drawing::save(drawings, path).map_err(Fault::Drawing);
        match self {
            Self::Model(options, cache) => Ok(evaluation.export_with(path, options, &cache)?.warnings),
            Self::BareCut(cut) => {
                let section = drawing::bare_section(&evaluation.report.shapes(), cut, drawing::USUAL_SCALE);
                let (section, warning) = section.map_err(Fault::Drawing)?;
                Ok(warning.into_iter().chain(save(&[&section])?).collect())
            }
            Self::Drawings(drawings) => {
                Ok(Vec::from_iter(save(&Vec::from_iter(drawings.iter().map(Arc::as_ref)))?))
            }
            Self::Schedule(schedule) => {
                schedule.save_csv(path).map_err(|cause| Fault::Unwritable(path.to_owned(), cause))?;
                Ok(Vec::new())
            }
        }
    }
}
