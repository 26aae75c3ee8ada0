//! The window that tells what has changed since the graph was saved, and has the view show it.

use crate::base::cancel::Cancel;
use crate::document::Graph;
use crate::editor::background::Latest;
use crate::editor::evaluation::Edition;
use crate::editor::workspace::Workspace;
use crate::editor::{theme, widgets};
use crate::engine::Severity;
use crate::model::{Difference, Model};
use crate::render::Scene;
use eframe::egui::*;
use std::sync::{Arc, Mutex, PoisonError};

#[derive(Default)]
pub struct ChangesWindow {
    /// It is kept for its memo.
    saved: Arc<Mutex<Option<Model>>>,
    /// By the model on show and the saved graph.
    compared: Latest<(Edition, Graph), Result<Compared, String>>,
    keeps_own_colours: bool,
}

struct Compared {
    difference: Difference,
    scene: Arc<Scene>,
}

impl ChangesWindow {
    pub fn show(&mut self, ctx: &Context, workspace: &mut Workspace) {
        let Workspace { session, viewport, shows_changes: is_open, .. } = workspace;
        viewport.stand_in = None;
        if !*is_open {
            *self = Self::default();
            return;
        }
        let window = Window::new("Changes since the last save").open(is_open).collapsible(false);
        window.default_pos([24.0, 70.0]).default_width(340.0).show(ctx, |ui| {
            let Some(saved) = session.storage.saved() else {
                return drop(ui.label("This graph has not been saved yet."));
            };
            self.compared.update(ctx, (session.evaluated.edition(), saved.clone()), || {
                let path = session.storage.location().map(ToOwned::to_owned).unwrap_or_default();
                let newer = Model::of(session.file().clone(), path);
                let (kept, saved, shown) =
                    (self.saved.clone(), saved.clone(), session.evaluated.scene.clone());
                move |cancel: &Cancel| {
                    let mut kept = kept.lock().unwrap_or_else(PoisonError::into_inner);
                    let older = kept.get_or_insert_with(|| Model::of(Graph::default(), Default::default()));
                    older.graph = saved;
                    older.path = newer.path.clone();
                    older.cancel = cancel.clone();
                    let difference =
                        older.diff_up_to(&newer, Severity::ItemFault).map_err(|error| error.to_string())?;
                    let scene = Arc::new(shown.followed_by(std::slice::from_ref(&difference.picture)));
                    Ok(Compared { difference, scene })
                }
            });
            match self.compared.value() {
                Some(Ok(Ok(Compared { difference, scene }))) => {
                    tell(ui, difference);
                    viewport.stand_in = (!self.keeps_own_colours).then(|| scene.clone());
                }
                Some(Ok(Err(cause)) | Err(cause)) => {
                    ui.colored_label(
                        theme::bad(),
                        widgets::plain(&format!("They cannot be compared: {cause}")),
                    );
                }
                None => {}
            }
            ui.separator();
            ui.horizontal(|ui| {
                let mut shows = !self.keeps_own_colours;
                ui.checkbox(&mut shows, "Show them in the view");
                self.keeps_own_colours = !shows;
                if self.compared.is_busy() {
                    ui.spinner();
                }
            });
        });
    }
}

fn tell(ui: &mut Ui, difference: &Difference) {
    const MOST_LINES: usize = 200;
    ui.strong(difference.summary());
    ScrollArea::vertical().max_height(260.0).show(ui, |ui| {
        for (title, lines) in [("In the graph", &difference.edits), ("By output", &difference.output_lines())]
        {
            if !lines.is_empty() {
                CollapsingHeader::new(title).default_open(true).show(ui, |ui| {
                    // The window's font has no arrow.
                    lines
                        .iter()
                        .take(MOST_LINES)
                        .for_each(|line| _ = ui.label(widgets::plain(&line.replace('→', "to"))));
                    if lines.len() > MOST_LINES {
                        ui.weak(format!("and {} more", lines.len() - MOST_LINES));
                    }
                });
            }
        }
    });
}
