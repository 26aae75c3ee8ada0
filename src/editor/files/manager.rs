//! Opening, saving and exporting, and which dialog each needs next.

use super::export::{Content, Exporter};
use super::import::importer;
use super::picture::PictureExporter;
use super::purpose::{Leaving, Purpose};
use crate::document::{Graph, ReadError};
use crate::editor::background::Background;
use crate::editor::building::wholes;
use crate::editor::edits::materials;
use crate::editor::session::disk;
use crate::editor::session::{OpenError, Session};
use crate::exchange::{drawing::Drawing, quantities::Schedule};
use crate::model::examples::EXAMPLES;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Instant;

pub(super) enum Dialog {
    Unsaved(Leaving),
    /// Holds the document open until its exports have been written.
    Exporting(Leaving),
    System(Purpose, Background<Option<PathBuf>>, Instant),
    Path {
        purpose: Purpose,
        text: String,
        message: String,
        may_replace: bool,
    },
    /// A file that is not RON, to be corrected as text.
    SyntaxError {
        path: PathBuf,
        text: String,
        error: ReadError,
    },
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
    /// A file that has been chosen, and waits for its node.
    pub to_import: Option<PathBuf>,
    /// What [`Purpose::Schedule`] writes.
    pub schedule: Schedule,
    /// What [`Purpose::Set`] and [`Purpose::Sheet`] write.
    pub drawings: Vec<Arc<Drawing>>,
    pub(super) dialog: Option<Dialog>,
    /// Of the format that was last chosen in a dialog.
    pub(super) ending: Option<&'static str>,
    pub exporter: Exporter,
    pub pictures: PictureExporter,
}

impl Files {
    pub fn new(home: Option<PathBuf>, use_system: bool) -> Self {
        Self { home, use_system, ..Self::default() }
    }

    pub fn is_asking(&self) -> bool {
        self.dialog.is_some() || self.exporter.is_asking()
    }

    pub fn is_busy(&self) -> bool {
        let is_waiting = match self.dialog {
            Some(Dialog::System(..)) => true,
            Some(Dialog::Exporting(_)) => !self.exporter.is_asking(),
            _ => false,
        };
        is_waiting || self.exporter.is_busy() || self.pictures.is_busy()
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

    pub(super) fn go(&mut self, leaving: Leaving, session: &mut Session) {
        if self.exporter.is_busy() {
            self.dialog = Some(Dialog::Exporting(leaving))
        } else {
            self.go_at_once(leaving, session)
        }
    }

    pub(super) fn go_at_once(&mut self, leaving: Leaving, session: &mut Session) {
        match leaving {
            Leaving::New => session.start(Graph::default(), None, true),
            Leaving::House => {
                session.start(Graph::default(), None, true);
                wholes::start_house(session);
            }
            Leaving::Open => self.ask(Purpose::Open, session),
            Leaving::File => self.carry_out(Purpose::Open, self.named.clone(), session),
            Leaving::Example(index) => {
                let example = &EXAMPLES[index];
                let folder = self.home.clone().unwrap_or_else(std::env::temp_dir).join("examples");
                let written =
                    std::fs::create_dir_all(&folder).and_then(|()| example.write_companions(&folder));
                session.start_from(
                    Graph::parse(example.text).unwrap_or_default(),
                    Some(folder.join(example.name).with_extension("ron")),
                    true,
                );
                if let Err(cause) = written {
                    session.refuse(format!("Cannot write the files that it reads: {cause}"));
                }
            }
            Leaving::Quit => self.may_close = true,
        }
    }

    pub fn save(&mut self, then: Option<Leaving>, session: &mut Session) {
        match session.storage.path.clone() {
            Some(path) => self.carry_out(Purpose::Save(then), path, session),
            None => self.ask(Purpose::Save(then), session),
        }
    }

    pub fn export_again(&mut self, session: &mut Session) {
        match self.exporter.recall(session) {
            Some(path) => self.carry_out(Purpose::Export, path, session),
            None => self.ask(Purpose::Export, session),
        }
    }

    pub fn ask(&mut self, purpose: Purpose, session: &Session) {
        let path = session
            .storage
            .path
            .clone()
            .unwrap_or_else(|| session.storage.name().into())
            .with_extension(purpose.endings()[0]);
        match purpose {
            // An export has settings too, so it starts in the window.
            Purpose::Export => {
                let path = self.exporter.recall(session).unwrap_or(path);
                self.ask_here(purpose, &path, String::new())
            }
            Purpose::Picture | Purpose::Sheet => self.ask_here(purpose, &path, String::new()),
            _ if purpose.reads() && !self.use_system => {
                self.ask_here(purpose, &path.with_file_name(""), String::new())
            }
            _ if self.use_system => self.browse(purpose, path),
            _ => self.ask_here(purpose, &path, String::new()),
        }
    }

    pub(super) fn browse(&mut self, purpose: Purpose, path: PathBuf) {
        let choose = move || {
            let mut chooser = rfd::FileDialog::new();
            match purpose {
                Purpose::Import => {
                    chooser = chooser.add_filter("Plans, meshes and heightmaps", &purpose.endings())
                }
                Purpose::Texture => chooser = chooser.add_filter("Pictures", &purpose.endings()),
                _ => {}
            }
            let chooser = purpose
                .endings()
                .iter()
                .fold(chooser, |chooser, ending| chooser.add_filter(ending.to_uppercase(), &[ending]));
            let path = std::path::absolute(&path).unwrap_or(path);
            let chooser = chooser.set_directory(path.parent().unwrap_or(&path));
            match purpose {
                _ if purpose.reads() => chooser.pick_file(),
                _ => {
                    chooser.set_file_name(path.file_name().unwrap_or_default().to_string_lossy()).save_file()
                }
            }
        };
        self.dialog = Some(Dialog::System(purpose, Background::spawn(choose), Instant::now()));
    }

    /// The width over the height of the picture that is being asked about.
    pub fn picture_shape(&self) -> Option<f32> {
        let [width, height] = self.pictures.size();
        matches!(self.dialog, Some(Dialog::Path { purpose: Purpose::Picture, .. }))
            .then_some(width as f32 / height as f32)
    }

    fn ask_here(&mut self, purpose: Purpose, path: &Path, message: String) {
        // Joining keeps the slash at the end of a folder.
        let text = std::env::current_dir().unwrap_or_default().join(path).display().to_string();
        self.dialog = Some(Dialog::Path { purpose, text, message, may_replace: false });
    }

    /// If it fails, the path is asked for again with the reason.
    pub fn carry_out(&mut self, purpose: Purpose, path: PathBuf, session: &mut Session) {
        let failure = match purpose {
            Purpose::Open | Purpose::Import
                if path.is_file() && importer(&path, &session.storage.folder()).is_some() =>
            {
                return self.to_import = Some(path);
            }
            Purpose::Import if path.is_file() => {
                Some(format!("Corbel imports .{}.", purpose.endings().join(", .")))
            }
            Purpose::Texture if path.is_file() => {
                return materials::selected_paint(session)
                    .into_iter()
                    .for_each(|node| materials::apply_picture(session, &node, &path));
            }
            _ if purpose.reads() && path.is_dir() => {
                Some("That is a folder. Choose a file in it.".to_owned())
            }
            _ if purpose.reads() && !path.exists() => Some("There is no such file.".to_owned()),
            Purpose::Library => disk::open_library(session, &path).err(),
            Purpose::Import | Purpose::Texture => Some("That is not a file.".to_owned()),
            Purpose::Picture => self.pictures.queue(path.clone(), session).err(),
            Purpose::Open => match disk::open(session, &path) {
                Err(OpenError::Malformed(text, error)) => {
                    self.dialog = Some(Dialog::SyntaxError { path, text, error });
                    return;
                }
                Err(OpenError::Unreadable(cause)) => Some(format!("Cannot read it: {cause}")),
                Ok(()) => None,
            },
            Purpose::Save(then) => match disk::save_to(session, &path) {
                Ok(()) => {
                    self.exporter.follow_save(session);
                    if let Some(leaving) = then {
                        self.go(leaving, session);
                    }
                    None
                }
                Err(cause) => Some(format!("Not saved: {cause}. Any earlier file is as it was.")),
            },
            Purpose::Schedule => {
                self.exporter.queue(path.clone(), Content::Schedule(self.schedule.clone()), session).err()
            }
            Purpose::Set | Purpose::Sheet => {
                self.exporter.queue(path.clone(), Content::Drawings(self.drawings.clone()), session).err()
            }
            Purpose::Export => self.exporter.queue_model(path.clone(), session).err(),
        };
        if let Some(message) = failure {
            self.ask_here(purpose, &path, message);
        }
    }
}
