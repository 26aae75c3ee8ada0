//! The dialogs of opening, saving and exporting.

use super::manager::{Dialog, Files};
use super::purpose::{Leaving, Purpose};
use super::{export_settings, listing};
use crate::base::files;
use crate::document::{Graph, ReadError};
use crate::editor::background::Background;
use crate::editor::session::Session;
use crate::editor::widgets::{self, Fold, PushButton};
use crate::engine::Severity;
use crate::exchange;
use eframe::egui::*;
use std::path::PathBuf;
use std::time::{Duration, Instant};

/// With no dialog service, the system's file chooser "is cancelled" faster than a person could do it.
const TOO_QUICK: Duration = Duration::from_millis(400);

impl Files {
    pub fn show(&mut self, ctx: &Context, session: &mut Session) {
        self.exporter.update(ctx, session);
        // The exporter's question comes first.
        if self.exporter.is_asking() {
            return;
        }
        let Some(dialog) = self.dialog.take() else { return };
        let title = match &dialog {
            Dialog::Unsaved(_) => format!("Save the changes to {}?", session.storage.name()),
            Dialog::Exporting(_) => format!("Exporting {}", session.storage.name()),
            Dialog::System(purpose, ..) | Dialog::Path { purpose, .. } => purpose.title().to_owned(),
            Dialog::SyntaxError { path, .. } => {
                format!("{} needs mending", path.file_name().unwrap_or_default().display())
            }
        };
        let width = match dialog {
            Dialog::SyntaxError { .. } => Some(680.0),
            Dialog::Path { purpose: Purpose::Export, .. } => Some(580.0),
            Dialog::Path { purpose: Purpose::Picture, .. } => None,
            _ => Some(440.0),
        };
        let contents = |ui: &mut Ui| match dialog {
            Dialog::Unsaved(leaving) => self.unsaved(ui, leaving, session),
            Dialog::Exporting(leaving) => self.exporting(ui, leaving, session),
            Dialog::System(purpose, chooser, since) => self.system(ui, purpose, chooser, since, session),
            Dialog::Path { purpose, text, message, may_replace } => {
                self.path(ui, purpose, text, message, may_replace, session)
            }
            Dialog::SyntaxError { path, text, error } => self.syntax_error(ui, path, text, error, session),
        };
        let shown = match width {
            Some(width) => widgets::modal(ctx, &title, width, contents),
            None => widgets::modal_aside(ctx, &title, contents),
        };
        if shown.is_top_modal && widgets::is_pressed(ctx, Key::Escape) {
            self.dialog = None;
        }
    }

    fn unsaved(&mut self, ui: &mut Ui, leaving: Leaving, session: &mut Session) {
        ui.label("Changes that are not saved will be lost.");
        let answers = [
            PushButton::primary("Save changes"),
            PushButton::plain("Cancel"),
            PushButton::dangerous("Discard changes"),
        ];
        match widgets::answers(ui, answers) {
            [saves, ..] if saves || widgets::is_pressed(ui.ctx(), Key::Enter) => {
                self.save(Some(leaving), session)
            }
            [_, true, _] => {}
            [.., true] => self.go(leaving, session),
            _ => self.dialog = Some(Dialog::Unsaved(leaving)),
        }
    }

    /// If the export fails, the document stays open, so that the reason can be read.
    fn exporting(&mut self, ui: &mut Ui, leaving: Leaving, session: &mut Session) {
        ui.label("The graph will close when its export has been written.");
        match widgets::answers(ui, [PushButton::plain("Cancel"), PushButton::dangerous("Do not wait")]) {
            [true, _] => {}
            [_, true] => self.go_at_once(leaving, session),
            _ if self.exporter.is_busy() => self.dialog = Some(Dialog::Exporting(leaving)),
            _ if self.exporter.has_written_the_latest() => self.go_at_once(leaving, session),
            _ => {}
        }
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
        let [by_hand] = widgets::answers(ui, [PushButton::plain("Type a path instead")]);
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
            _ if !purpose.reads() && typed.extension().is_none() => {
                typed.with_extension(self.ending_for(purpose))
            }
            _ => typed.clone(),
        };
        let is_own = matches!(purpose, Purpose::Save(_)) && session.storage.path.as_ref() == Some(&path);
        let is_harmless = purpose.reads() || is_own || (confirmed && path == typed);
        if exchange::main_file(&path).exists() && !is_harmless {
            let message = if exchange::is_kit(&path) {
                "That folder has assets already. Its layout, and files of the same names, will be replaced if you go on."
            } else {
                "That file exists. It will be replaced if you go on."
            };
            let message = message.to_owned();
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
        let before = text.clone();
        let entered = widgets::is_pressed(ui.ctx(), Key::Enter);
        self.settings(ui, purpose, &mut text);
        let id = Id::new("path");
        if ui.memory(|memory| memory.focused().is_none())
            && !ui.input(|input| input.pointer.any_down())
            && !widgets::is_menu_open(ui.ctx())
        {
            widgets::start_typing(ui, id, &text);
        }
        widgets::heading(ui, "File");
        widgets::name_field(ui, id, "Path of the file", &mut text, "");
        let folder = if purpose.reads() {
            Fold::open("Files to choose from")
        } else {
            Fold::closed("Choose the folder")
        };
        if self.use_system {
            if ui.add(PushButton::plain("Browse…")).clicked() {
                return self.browse(purpose, text.trim().into());
            }
        } else if let Some(clicked) =
            folder.show(ui, |ui| listing::show(ui, &typed_path(&text), &purpose.endings())).flatten()
        {
            text = clicked.display().to_string();
        }
        if text != before {
            message.clear();
            may_replace = false;
        }
        if !message.is_empty() {
            widgets::message(ui, if may_replace { Severity::Warning } else { Severity::Error }, &message);
        }
        let verb = if may_replace { "Replace it" } else { purpose.verb() };
        match widgets::answers(ui, [PushButton::primary(verb), PushButton::plain("Cancel")]) {
            [_, true] => {}
            [confirmed, _] if (confirmed || entered) && !text.trim().is_empty() => {
                self.chosen(purpose, typed_path(&text), may_replace, session);
            }
            _ => self.dialog = Some(Dialog::Path { purpose, text, message, may_replace }),
        }
    }

    /// What is asked besides the path. A choice of format changes the path's ending.
    fn settings(&mut self, ui: &mut Ui, purpose: Purpose, text: &mut String) {
        let endings = purpose.endings();
        if let Some(typed) = endings.iter().find(|ending| files::has_ending(&typed_path(text), ending)) {
            self.ending = Some(typed);
        }
        let current = self.ending_for(purpose);
        let mut path = typed_path(text);
        let chosen = match purpose {
            Purpose::Export => export_settings::of_model(ui, current, &mut path, &mut self.exporter),
            Purpose::Sheet => export_settings::of_sheet(ui, current),
            Purpose::Picture => return self.pictures.settings(ui),
            _ => None,
        };
        if let Some(ending) = chosen {
            self.ending = Some(ending);
            path.set_extension(ending);
        }
        if path != typed_path(text) {
            *text = path.display().to_string();
        }
    }

    /// That of the format which was last chosen, if it suits.
    fn ending_for(&self, purpose: Purpose) -> &'static str {
        let endings = purpose.endings();
        self.ending.filter(|ending| endings.contains(ending)).unwrap_or(endings[0])
    }

    fn syntax_error(
        &mut self,
        ui: &mut Ui,
        path: PathBuf,
        mut text: String,
        mut error: ReadError,
        session: &mut Session,
    ) {
        widgets::message(ui, Severity::Error, &error.to_string());
        let id = Id::new("mend");
        ScrollArea::both().max_height(ui.ctx().content_rect().height() * 0.55).show(ui, |ui| {
            let is_new = ui.memory(|memory| memory.focused().is_none())
                && !ui.input(|input| input.pointer.any_down() || input.pointer.any_released());
            let mut shown =
                TextEdit::multiline(&mut text).id(id).code_editor().desired_width(f32::INFINITY).show(ui);
            ui.ctx().accesskit_node_builder(id, |node| node.set_label("Text of the file"));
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
        let [retry, cancel] =
            widgets::answers(ui, [PushButton::primary("Open the mended text"), PushButton::plain("Cancel")]);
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
