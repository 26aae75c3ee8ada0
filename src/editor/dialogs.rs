//! Opening, saving and exporting, with the questions that they ask.

use super::session::{Notice, OpenError, Session};
use super::{exporter::Exporter, theme};
use crate::base::files;
use crate::document::{Graph, ReadError};
use crate::exchange::{Format, schedule::Schedule};
use crate::model::examples::EXAMPLES;
use eframe::egui::*;
use std::path::{Path, PathBuf};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

/// With no dialog service, the system's file chooser "is cancelled" faster than a person could do it.
const TOO_QUICK: Duration = Duration::from_millis(400);

/// What drops the document, and so must wait until it is saved or given up.
#[derive(Clone, Copy, PartialEq)]
pub enum Leaving {
    New,
    Open,
    /// For the file that has been named.
    File,
    Example(usize),
    Quit,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Purpose {
    Open,
    Save(Option<Leaving>),
    Export,
    Schedule,
}

impl Purpose {
    /// The first is the usual one.
    fn endings(self) -> Vec<&'static str> {
        match self {
            Self::Open | Self::Save(_) => vec!["ron"],
            Self::Export => Format::ALL.map(Format::ending).into_iter().chain(["svg", "dxf"]).collect(),
            Self::Schedule => vec!["csv"],
        }
    }
}

enum Dialog {
    Unsaved(Leaving),
    System(Purpose, JoinHandle<Option<PathBuf>>, Instant),
    Path {
        purpose: Purpose,
        text: String,
        message: String,
        may_replace: bool,
    },
    /// A file that is not RON, to be mended as text.
    Mend {
        path: PathBuf,
        text: String,
        error: ReadError,
    },
}

/// Asks in a modal box, and gives the index of the answer once there is one.
pub fn question<const N: usize>(ctx: &Context, title: &str, text: &str, answers: [&str; N]) -> Option<usize> {
    let ask = |ui: &mut Ui| {
        ui.set_width(440.0);
        ui.spacing_mut().item_spacing.y = 10.0;
        ui.spacing_mut().button_padding.x = 12.0;
        ui.heading(title);
        ui.label(text);
        ui.horizontal(|ui| answers.map(|answer| ui.button(answer).clicked())).inner
    };
    Modal::new(Id::new(title))
        .frame(Frame::popup(&ctx.global_style()).inner_margin(16.0))
        .show(ctx, ask)
        .inner
        .iter()
        .position(|clicked| *clicked)
}

#[derive(Default)]
pub struct Files {
    /// Whether to try the system's own file chooser.
    pub use_system: bool,
    pub may_close: bool,
    /// Where the editor keeps files of its own.
    pub home: Option<PathBuf>,
    /// What [`Leaving::File`] opens.
    named: PathBuf,
    /// What [`Purpose::Schedule`] writes.
    pub schedule: Schedule,
    dialog: Option<Dialog>,
    pub exporter: Exporter,
}

impl Files {
    pub fn is_asking(&self) -> bool {
        self.dialog.is_some()
    }

    pub fn is_busy(&self) -> bool {
        self.exporter.is_busy() || matches!(self.dialog, Some(Dialog::System(..)))
    }

    pub fn leave(&mut self, leaving: Leaving, session: &mut Session) {
        if session.is_dirty {
            self.dialog = Some(Dialog::Unsaved(leaving))
        } else {
            self.go(leaving, session)
        }
    }

    pub fn leave_for(&mut self, path: PathBuf, session: &mut Session) {
        self.named = path;
        self.leave(Leaving::File, session);
    }

    fn go(&mut self, leaving: Leaving, session: &mut Session) {
        match leaving {
            Leaving::New => session.start(Graph::default(), None, true),
            Leaving::Open => self.ask(Purpose::Open, session),
            Leaving::File => self.carry_out(Purpose::Open, self.named.clone(), session),
            Leaving::Example(index) => {
                let (example, folder) =
                    (&EXAMPLES[index], self.home.clone().unwrap_or_else(std::env::temp_dir).join("examples"));
                let written =
                    std::fs::create_dir_all(&folder).and_then(|()| example.write_companions(&folder));
                session.start_from(
                    Graph::parse(example.text).unwrap_or_default(),
                    Some(folder.join(example.name).with_extension("ron")),
                    true,
                );
                written.err().into_iter().for_each(|cause| {
                    session.refuse(format!("Cannot write the files that it reads: {cause}"))
                });
            }
            Leaving::Quit => self.may_close = true,
        }
    }

    pub fn save(&mut self, then: Option<Leaving>, session: &mut Session) {
        match session.path.clone() {
            Some(path) => self.carry_out(Purpose::Save(then), path, session),
            None => self.ask(Purpose::Save(then), session),
        }
    }

    pub fn export_again(&mut self, session: &mut Session) {
        match self.exporter.last(session) {
            Some(path) => self.carry_out(Purpose::Export, path, session),
            None => self.ask(Purpose::Export, session),
        }
    }

    pub fn ask(&mut self, purpose: Purpose, session: &Session) {
        let path = session
            .path
            .clone()
            .unwrap_or_else(|| session.name().into())
            .with_extension(purpose.endings()[0]);
        match purpose {
            // An export has settings too, so it starts in the window.
            Purpose::Export => {
                self.ask_here(purpose, &self.exporter.last(session).unwrap_or(path), String::new())
            }
            _ if self.use_system => self.browse(purpose, path),
            _ => self.ask_here(purpose, &path, String::new()),
        }
    }

    fn browse(&mut self, purpose: Purpose, path: PathBuf) {
        let choose = move || {
            let chooser = purpose.endings().iter().fold(rfd::FileDialog::new(), |chooser, ending| {
                chooser.add_filter(ending.to_uppercase(), &[ending])
            });
            let path = std::path::absolute(&path).unwrap_or(path);
            let chooser = chooser.set_directory(path.parent().unwrap_or(&path));
            match purpose {
                Purpose::Open => chooser.pick_file(),
                _ => {
                    chooser.set_file_name(path.file_name().unwrap_or_default().to_string_lossy()).save_file()
                }
            }
        };
        self.dialog = Some(Dialog::System(purpose, std::thread::spawn(choose), Instant::now()));
    }

    fn ask_here(&mut self, purpose: Purpose, path: &Path, message: String) {
        self.dialog =
            Some(Dialog::Path { purpose, text: path.display().to_string(), message, may_replace: false });
    }

    /// If it fails, the path is asked for again with the reason.
    pub fn carry_out(&mut self, purpose: Purpose, path: PathBuf, session: &mut Session) {
        let failure = match purpose {
            Purpose::Open => match session.open(&path) {
                Err(OpenError::Malformed(text, error)) => {
                    return self.dialog = Some(Dialog::Mend { path, text, error });
                }
                Err(OpenError::Unreadable(cause)) => Some(format!("Cannot read it: {cause}")),
                Ok(()) => None,
            },
            Purpose::Save(then) => match session.save_to(&path) {
                Ok(()) => return then.into_iter().for_each(|leaving| self.go(leaving, session)),
                Err(cause) => Some(format!("Not saved: {cause}. Any earlier file is as it was.")),
            },
            Purpose::Schedule => match files::replace(&path, |file| self.schedule.write_csv(file)) {
                Ok(()) => return session.notice = Some(Notice::Done(format!("Saved {}", path.display()))),
                Err(cause) => Some(format!("Not saved: {cause}.")),
            },
            Purpose::Export => self.exporter.queue(path.clone(), session).err(),
        };
        failure.into_iter().for_each(|message| self.ask_here(purpose, &path, message));
    }

    pub fn show(&mut self, ctx: &Context, session: &mut Session) {
        self.exporter.update(session);
        let Some(dialog) = self.dialog.take() else { return };
        let shown = Modal::new(Id::new("dialog"))
            .frame(Frame::popup(&ctx.global_style()).inner_margin(16.0))
            .show(ctx, |ui| {
                ui.set_width(if matches!(dialog, Dialog::Mend { .. }) { 680.0 } else { 440.0 });
                ui.spacing_mut().item_spacing.y = 10.0;
                ui.spacing_mut().button_padding.x = 12.0;
                match dialog {
                    Dialog::Unsaved(leaving) => self.unsaved(ui, leaving, session),
                    Dialog::System(purpose, chooser, since) => {
                        self.system(ui, purpose, chooser, since, session)
                    }
                    Dialog::Path { purpose, text, message, may_replace } => {
                        self.path(ui, purpose, text, message, may_replace, session)
                    }
                    Dialog::Mend { path, text, error } => self.mend(ui, path, text, error, session),
                }
            });
        if shown.is_top_modal && ctx.input_mut(|input| input.consume_key(Modifiers::NONE, Key::Escape)) {
            self.dialog = None;
        }
    }

    fn unsaved(&mut self, ui: &mut Ui, leaving: Leaving, session: &mut Session) {
        ui.heading(format!("Save the changes to {}?", session.name()));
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
        chooser: JoinHandle<Option<PathBuf>>,
        since: Instant,
        session: &mut Session,
    ) {
        ui.label("Choose a file in the system's dialog.");
        let by_hand = ui.button("Type a path instead").clicked();
        if !chooser.is_finished() && !by_hand {
            return self.dialog = Some(Dialog::System(purpose, chooser, since));
        }
        match (!by_hand).then(|| chooser.join().ok()).flatten().flatten() {
            Some(path) => self.chosen(purpose, path, true, session),
            None if by_hand || since.elapsed() < TOO_QUICK => {
                self.use_system = false;
                self.ask(purpose, session);
            }
            None => {}
        }
    }

    /// Adds a missing ending, and asks before another file is replaced.
    fn chosen(&mut self, purpose: Purpose, typed: PathBuf, confirmed: bool, session: &mut Session) {
        let path = match purpose {
            Purpose::Save(_) if !files::has_ending(&typed, "ron") => typed.with_added_extension("ron"),
            Purpose::Export | Purpose::Schedule if typed.extension().is_none() => {
                typed.with_extension(purpose.endings()[0])
            }
            _ => typed.clone(),
        };
        let is_own = matches!(purpose, Purpose::Save(_)) && session.path.as_ref() == Some(&path);
        if purpose != Purpose::Open && path.exists() && !is_own && !(confirmed && path == typed) {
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
            Purpose::Save(_) => ("Save the graph as".to_owned(), "Save it"),
            Purpose::Schedule => ("Save the schedule as".to_owned(), "Save it"),
            Purpose::Export => (format!("Export as .{}", purpose.endings().join(", .")), "Export it"),
        };
        ui.heading(title);
        let id = Id::new("path");
        let entered = ui.input_mut(|input| input.consume_key(Modifiers::NONE, Key::Enter));
        if ui.memory(|memory| memory.focused().is_none()) && !ui.input(|input| input.pointer.any_down()) {
            super::fields::start_typing(ui, id, &text);
        }
        if ui.add(TextEdit::singleline(&mut text).id(id).desired_width(f32::INFINITY)).changed() {
            (message, may_replace) = (String::new(), false);
        }
        if purpose == Purpose::Export {
            self.exporter.settings(ui);
        }
        if !message.is_empty() {
            ui.colored_label(theme::bad(), &message);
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
                    let typed = text.trim().trim_matches('"');
                    let home = typed
                        .strip_prefix("~/")
                        .zip(std::env::home_dir())
                        .map(|(rest, home)| home.join(rest));
                    self.chosen(purpose, home.unwrap_or_else(|| typed.into()), may_replace, session);
                }
                _ => self.dialog = Some(Dialog::Path { purpose, text, message, may_replace }),
            }
        });
    }

    fn mend(
        &mut self,
        ui: &mut Ui,
        path: PathBuf,
        mut text: String,
        mut error: ReadError,
        session: &mut Session,
    ) {
        ui.heading(format!("{} needs mending", path.display()));
        ui.colored_label(theme::bad(), error.to_string());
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
        self.dialog = (!cancel).then_some(Dialog::Mend { path, text, error });
    }
}
