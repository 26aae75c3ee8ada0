//! The pane that tells what has changed since the graph was saved, and has the view show it.

use crate::base::cancel::Cancel;
use crate::base::words::{capitalised, grouped, plural};
use crate::document::Graph;
use crate::editor::background::Latest;
use crate::editor::evaluation::Edition;
use crate::editor::session::Session;
use crate::editor::theme::{icons, space};
use crate::editor::widgets::{self, Fold, TableRow};
use crate::editor::wording::{class_noun, edit_in_words, figure, plain};
use crate::editor::workspace::Workspace;
use crate::engine::Severity;
use crate::model::{Changes, Difference, Model};
use crate::render::Scene;
use eframe::egui::*;
use std::sync::{Arc, Mutex, PoisonError};

const TABLE_WIDTH: f32 = 480.0;

type Count = fn(&Changes) -> usize;
const COLUMNS: [(&str, Count); 4] = [
    ("Added", |changes| changes.added),
    ("Removed", |changes| changes.removed),
    ("Changed", |changes| changes.changed),
    ("Moved", |changes| changes.moved),
];

#[derive(Default)]
pub struct ChangesPane {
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

impl ChangesPane {
    pub fn rest(&mut self, workspace: &mut Workspace) {
        workspace.viewport.stand_in = None;
        self.compared = Latest::default();
        self.saved = Arc::default();
    }

    pub fn show(&mut self, ui: &mut Ui, Workspace { session, viewport, .. }: &mut Workspace) {
        viewport.stand_in = None;
        let Some(saved) = session.storage.location().and(session.storage.saved()) else {
            let advice = "Once it is, this shows what has been added, removed and changed since.";
            return widgets::empty_state(ui, icons::CHANGES, "This graph has not been saved yet", advice);
        };
        self.compare(ui.ctx(), session, saved);
        match self.compared.value() {
            Some(Ok(Ok(_))) if !session.is_dirty => {
                let advice = "Edit the model, and what differs from the saved file is listed here and coloured in the view.";
                widgets::empty_state(ui, icons::CHANGES, "No changes since the last save", advice);
            }
            Some(Ok(Ok(Compared { difference, scene }))) => {
                let bar = widgets::title_bar(ui);
                let mut end = widgets::within_from_right(ui, bar);
                self.keeps_own_colours ^=
                    end.checkbox(&mut !self.keeps_own_colours, "Show them in the view").changed();
                widgets::title_in(
                    ui,
                    Id::new("changes"),
                    end.available_rect_before_wrap(),
                    "Since the last save",
                );
                widgets::scrolling(ui, "changes", |ui| tell(ui, difference));
                viewport.stand_in = (!self.keeps_own_colours).then(|| scene.clone());
            }
            Some(Ok(Err(cause)) | Err(cause)) => {
                widgets::empty_state(ui, icons::WARNING, "They cannot be compared", &plain(cause))
            }
            None => widgets::empty_state(ui, icons::WAITING, "Comparing…", ""),
        }
    }

    fn compare(&mut self, ctx: &Context, session: &Session, saved: &Graph) {
        self.compared.update(ctx, (session.evaluated.edition(), saved.clone()), || {
            let path = session.storage.location().map(ToOwned::to_owned).unwrap_or_default();
            let newer = Model::of(session.file().clone(), path);
            let (kept, saved, shown) = (self.saved.clone(), saved.clone(), session.evaluated.scene.clone());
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
    }
}

fn tell(ui: &mut Ui, difference: &Difference) {
    const MOST_LINES: usize = 200;
    counts(ui, difference);
    let [before, after] = difference.floor_area.map(figure);
    if before != after {
        ui.label(format!("Floor area: {before} → {after} m²"));
    }
    let folds = [
        (Fold::open("In the graph"), &difference.edits),
        (Fold::closed("By output"), &difference.output_lines()),
    ];
    for (fold, lines) in folds {
        if lines.is_empty() {
            continue;
        }
        fold.show(ui, |ui| {
            for line in lines.iter().take(MOST_LINES) {
                ui.label(edit_in_words(line));
            }
            if lines.len() > MOST_LINES {
                ui.weak(format!("and {} more", lines.len() - MOST_LINES));
            }
        });
    }
}

/// A row for each class of element that differs.
fn counts(ui: &mut Ui, difference: &Difference) {
    let mut classes: Vec<_> = difference.classes.iter().filter(|(_, changes)| changes.any()).collect();
    if classes.is_empty() {
        ui.label("No shape has changed.");
        return;
    }
    classes.sort_by_key(|(class, _)| class.is_none());
    // A column with no figure is left out, so that the rest fit a narrow pane.
    let has_figures = |(_, count): &&(&str, Count)| classes.iter().any(|(_, changes)| count(changes) > 0);
    let columns: Vec<_> = COLUMNS.iter().filter(has_figures).collect();
    let row = |index: usize| {
        let (class, changes) = classes[index];
        let counts = columns.iter().map(|(_, count)| count(changes));
        let counts = counts.map(|count| if count > 0 { grouped(count) } else { String::new() });
        let name = capitalised(&plural(&class_noun(*class)));
        TableRow { cells: [name].into_iter().chain(counts).collect(), ..TableRow::default() }
    };
    let titles = ["What"].into_iter().chain(columns.iter().map(|(title, _)| *title)).map(str::to_owned);
    let size =
        vec2(ui.available_width().min(TABLE_WIDTH), (classes.len() + 1) as f32 * space::ROW + space::MEDIUM);
    let (_, rect) = ui.allocate_space(size);
    widgets::table(
        &mut ui.new_child(UiBuilder::new().max_rect(rect)),
        titles.collect(),
        columns.len(),
        classes.len(),
        row,
    );
}
