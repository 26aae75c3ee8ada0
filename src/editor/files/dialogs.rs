//! The dialogs of opening, saving and exporting.

use super::listing;
use super::manager::{Dialog, Files};
use super::purpose::{Leaving, Purpose};
use crate::base::files;
use crate::document::{Graph, ReadError};
use crate::editor::background::Background;
use crate::editor::session::Session;
use crate::editor::{theme, widgets};
use eframe::egui::*;
use std::path::PathBuf;
use std::time::{Duration, Instant};

/// With no dialog service, the system's file chooser "is cancelled" faster than a person could do it.
const TOO_QUICK: Duration = Duration::from_millis(400);

impl Files {
    pub fn show(&mut self, ctx: &Context, session: &mut Session) {
        self.exporter.update(ctx, session);
        let Some(dialog) = self.dialog.take() else { return };
        let width = if matches!(dialog, Dialog::SyntaxError { .. }) { 680.0 } else { 440.0 };
        let shown = widgets::modal(ctx, Id::new("dialog"), width, |ui| match dialog {
            Dialog::Unsaved(leaving) => self.unsaved(ui, leaving, session),
            Dialog::System(purpose, chooser, since) => self.system(ui, purpose, chooser, since, session),
            Dialog::Path { purpose, text, message, may_replace } => {
                self.path(ui, purpose, text, message, may_replace, session)
            }
            Dialog::SyntaxError { path, text, error } => self.syntax_error(ui, path, text, error, session),
        });
        if shown.is_top_modal && ctx.input_mut(|input| input.consume_key(Modifiers::NONE, Key::Escape)) {
            self.dialog = None;
        }
    }

    fn unsaved(&mut self, ui: &mut Ui, leaving: Leaving, session: &mut Session) {
        ui.heading(format!("Save the changes to {}?", session.storage.name()));
        ui.horizontal(|ui| {
            match ["Save changes", "Discard changes", "Cancel"].map(|label| ui.button(label).clicked()) {
                [true, ..] => self.save(Some(leaving), session),
                [_, true, _] => self.go(leaving, session),
                [.., true] => {}
                _ => self.dialog = Some(Dialog::Unsaved(leaving)),
            }
        });
    }

    fn system(
        &mut self,
        ui: &mut Ui,
        purpose: Purpose,
        chooser: Background<Option<PathBuf>>,
        since: Instant,
        session: &mut Session,
    ) {
        ui.label("Choose a file in the system's dialog.");
        let by_hand = ui.button("Type a path instead").clicked();
        if !chooser.is_finished() && !by_hand {
            return self.dialog = Some(Dialog::System(purpose, chooser, since));
        }
        let answer = if by_hand { None } else { chooser.join().ok() };
        match answer {
            Some(Some(path)) => self.chosen(purpose, path, true, session),
            Some(None) if since.elapsed() >= TOO_QUICK => {}
            // It was passed over, has panicked, or is not there.
            _ => {
                self.use_system = false;
                self.ask(purpose, session);
            }
        }
    }

    /// Adds a missing ending, and asks before another file is replaced.
    fn chosen(&mut self, purpose: Purpose, typed: PathBuf, confirmed: bool, session: &mut Session) {
        let path = match purpose {
            Purpose::Save(_) if !files::has_ending(&typed, "ron") => typed.with_added_extension("ron"),
            Purpose::Export | Purpose::Schedule | Purpose::Set | Purpose::Sheet | Purpose::Picture
                if typed.extension().is_none() =>
            {
                typed.with_extension(purpose.endings()[0])
            }
            _ => typed.clone(),
        };
        let is_own = matches!(purpose, Purpose::Save(_)) && session.storage.path.as_ref() == Some(&path);
        let is_harmless = purpose.reads() || is_own || (confirmed && path == typed);
        if path.exists() && !is_harmless {
            let message = "That file exists. Confirm again to replace it.".to_owned();
            return self.dialog =
                Some(Dialog::Path { purpose, text: path.display().to_string(), message, may_replace: true });
        }
        self.carry_out(purpose, path, session);
    }

    fn path(
        &mut self,
        ui: &mut Ui,
        purpose: Purpose,
        mut text: String,
        mut message: String,
        mut may_replace: bool,
        session: &mut Session,
    ) {
        let (title, verb) = match purpose {
            Purpose::Open => ("Open a graph".to_owned(), "Open it"),
            Purpose::Import => ("Import a plan, a mesh or a heightmap".to_owned(), "Import it"),
            Purpose::Save(_) => ("Save the graph as".to_owned(), "Save it"),
            Purpose::Schedule => ("Save the schedule as".to_owned(), "Save it"),
            Purpose::Set => ("Save the set of drawings as .pdf".to_owned(), "Save it"),
            Purpose::Sheet => ("Save the sheet as .pdf, .svg or .dxf".to_owned(), "Save it"),
            Purpose::Picture => ("Export the view as a picture".to_owned(), "Export it"),
            Purpose::Texture => ("Paint with a PNG or JPEG picture".to_owned(), "Use it"),
            Purpose::Library => ("Use the groups of a library".to_owned(), "Use it"),
            Purpose::Export => (format!("Export as .{}", purpose.endings().join(", .")), "Export it"),
        };
        ui.heading(title);
        let id = Id::new("path");
        let entered = ui.input_mut(|input| input.consume_key(Modifiers::NONE, Key::Enter));
        if ui.memory(|memory| memory.focused().is_none()) && !ui.input(|input| input.pointer.any_down()) {
            widgets::start_typing(ui, id, &text);
        }
        if ui.add(TextEdit::singleline(&mut text).id(id).desired_width(f32::INFINITY)).changed() {
            message = String::new();
            may_replace = false;
        }
        if let Some(clicked) = listing::show(ui, &typed_path(&text), &purpose.endings()) {
            text = clicked.display().to_string();
            message = String::new();
            may_replace = false;
        }
        match purpose {
            Purpose::Export => self.exporter.settings(ui),
            Purpose::Picture => self.pictures.settings(ui),
            _ => {}
        }
        if !message.is_empty() {
            ui.colored_label(theme::bad(), widgets::plain(&message));
        }
        ui.horizontal(|ui| {
            match [if may_replace { "Replace it" } else { verb }, "Cancel"]
                .map(|label| ui.button(label).clicked())
            {
                [_, true] => {}
                _ if self.use_system && ui.button("Browse…").clicked() => {
                    self.browse(purpose, text.trim().into())
                }
                [confirmed, _] if (confirmed || entered) && !text.trim().is_empty() => {
                    self.chosen(purpose, typed_path(&text), may_replace, session);
                }
                _ => self.dialog = Some(Dialog::Path { purpose, text, message, may_replace }),
            }
        });
    }

    fn syntax_error(
        &mut self,
        ui: &mut Ui,
        path: PathBuf,
        mut text: String,
        mut error: ReadError,
        session: &mut Session,
    ) {
        ui.heading(format!("{} needs mending", path.display()));
        ui.colored_label(theme::bad(), widgets::plain(&error.to_string()));
        let id = Id::new("mend");
        ScrollArea::both().max_height(ui.ctx().content_rect().height() * 0.55).show(ui, |ui| {
            let is_new = ui.memory(|memory| memory.focused().is_none())
                && !ui.input(|input| input.pointer.any_down() || input.pointer.any_released());
            let mut shown =
                TextEdit::multiline(&mut text).id(id).code_editor().desired_width(f32::INFINITY).show(ui);
            if is_new {
                let before: usize =
                    text.split('\n').take(error.line as usize - 1).map(|line| line.chars().count() + 1).sum();
                let fault = text::CCursor::new(before + error.column as usize - 1);
                shown.state.cursor.set_char_range(Some(text::CCursorRange::two(fault, fault + 1)));
                shown.state.store(ui.ctx(), id);
                ui.scroll_to_rect(
                    shown.galley.pos_from_cursor(fault).translate(shown.galley_pos.to_vec2()),
                    Some(Align::Center),
                );
                ui.memory_mut(|memory| memory.request_focus(id));
            }
        });
        let [retry, cancel] = ui
            .horizontal(|ui| ["Open the mended text", "Cancel"].map(|label| ui.button(label).clicked()))
            .inner;
        match retry.then(|| Graph::parse(&text)) {
            Some(Ok(graph)) => return session.start(graph, Some(path), false),
            Some(Err(next)) => error = next,
            None => {}
        }
        self.dialog = (!cancel).then_some(Dialog::SyntaxError { path, text, error });
    }
}

/// Without quotes, and with `~` as the home folder.
fn typed_path(text: &str) -> PathBuf {
    let typed = text.trim().trim_matches('"');
    let in_home = typed.strip_prefix("~/").zip(std::env::home_dir()).map(|(rest, home)| home.join(rest));
    in_home.unwrap_or_else(|| typed.into())
}
