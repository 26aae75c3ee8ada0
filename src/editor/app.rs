//! The order of a frame: results, keys, panels, commands, and then the files.

use super::commands::{self, Command, Focus, Typeahead};
use super::dock::{Dock, Pane};
use super::files::{Autosave, Files, Leaving, Preferences, Watch};
use super::panels::Panels;
use super::session::{Notice, Session};
use super::viewport::Graphics;
use super::workspace::Workspace;
use super::{theme, widgets};
use eframe::egui::mutex::Mutex;
use eframe::egui::*;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

const NOTICE_STAYS: Duration = Duration::from_secs(12);

pub struct App {
    pub workspace: Workspace,
    pub panels: Panels,
    autosave: Autosave,
    watch: Watch,
    typeahead: Typeahead,
    tabbing: widgets::Tabbing,
    /// A command that waits a frame, for a field that was being typed in to take effect.
    deferred: Option<&'static Command>,
    /// As the last frame ended.
    focus: Focus,
    /// When the notice that is on show came.
    noticed_at: Option<Instant>,
    title: String,
    /// The file that heads the recent ones.
    remembered: Option<PathBuf>,
    /// The theme and the dock as they were last saved.
    arranged: (bool, Dock),
    /// The window that is woken when a result comes in.
    window: Arc<Mutex<Context>>,
    /// Its OpenGL context is lost, so it closes without a question, and the work goes on in another.
    pub needs_new_window: bool,
}

impl App {
    /// `home` is where preferences and unsaved work are kept.
    pub fn new(
        ctx: &Context,
        file: Option<PathBuf>,
        home: Option<PathBuf>,
        use_system_dialogs: bool,
    ) -> Self {
        let preferences = Preferences::load(home.as_deref());
        let autosave = Autosave::new(home.as_deref());
        theme::install(ctx, preferences.is_dark);
        let window = Arc::new(Mutex::new(ctx.clone()));
        let waker = window.clone();
        let session = Session::new(move || waker.lock().request_repaint());
        Self {
            arranged: (preferences.is_dark, preferences.dock.clone()),
            workspace: Workspace::new(session, Files::new(home, use_system_dialogs), preferences, file),
            panels: Panels::default(),
            autosave,
            watch: Watch::new(ctx.clone()),
            typeahead: Typeahead::default(),
            tabbing: widgets::Tabbing::default(),
            deferred: None,
            focus: Focus::Nothing,
            noticed_at: None,
            title: String::new(),
            remembered: None,
            window,
            needs_new_window: false,
        }
    }

    /// Goes on in another window, with the same graph, history and camera.
    pub fn move_to(&mut self, ctx: &Context) {
        theme::install(ctx, self.workspace.preferences.is_dark);
        *self.window.lock() = ctx.clone();
        self.workspace.viewport = self.workspace.viewport.for_another_window();
        self.workspace.session.notice =
            Some(Notice::Done("The graphics driver was reset. Nothing is lost.".to_owned()));
        (self.panels, self.watch) = (Panels::default(), Watch::new(ctx.clone()));
        self.title.clear();
        self.needs_new_window = false;
    }

    /// A notice goes after a while, and a refusal with the next click or key too. One that says that the model is out of date stays.
    fn drop_old_notice(&mut self, ctx: &Context) {
        let session = &mut self.workspace.session;
        if matches!(session.notice, None | Some(Notice::UnderWay(_))) || session.build.is_stopped() {
            return self.noticed_at = None;
        }
        let is_key = |event: &Event| matches!(event, Event::Key { pressed: true, .. });
        let has_moved_on = matches!(session.notice, Some(Notice::Refused(_)))
            && ctx.input(|input| input.pointer.any_pressed() || input.events.iter().any(is_key));
        match NOTICE_STAYS.checked_sub(self.noticed_at.get_or_insert_with(Instant::now).elapsed()) {
            Some(left) if !has_moved_on => ctx.request_repaint_after(left),
            _ => (session.notice, self.noticed_at) = (None, None),
        }
    }

    /// The commands from the keyboard that are due in this frame.
    fn keyed_commands(&mut self, ctx: &Context) -> Vec<&'static Command> {
        let mut due = Vec::from_iter(self.deferred.take());
        let keys_are_taken = self.workspace.files.is_asking()
            || self.autosave.is_asking()
            || self.watch.is_asking()
            || self.workspace.shows_shortcuts
            || self.workspace.palette.is_some()
            || self.workspace.plan_import.is_some();
        if keys_are_taken {
            return due;
        }
        let is_typing = ctx.text_edit_focused() || widgets::is_field_opening(ctx);
        let focus = if is_typing { Focus::TextField } else { self.focus };
        let pressed = commands::read_keys(&mut self.workspace, ctx, focus);
        if self.focus == Focus::TextField {
            self.deferred = pressed;
        } else {
            due.extend(pressed);
        }
        due
    }

    /// Takes files that are dropped or chosen for import, and keeps the recent ones, the watch and the autosave up to date.
    fn follow_files(&mut self, ctx: &Context) {
        let dropped = ctx.input(|input| input.raw.dropped_files.clone());
        for path in
            dropped.into_iter().filter_map(|file| file.path).chain(self.workspace.files.to_import.take())
        {
            self.workspace.take_file(path, ctx);
        }
        if let Some(path) = &self.workspace.session.storage.path
            && self.remembered.as_ref() != Some(path)
            && path.exists()
        {
            self.remembered = Some(path.clone());
            self.workspace.preferences.remember(path);
            self.save_preferences();
        }
        let Workspace { files, preferences, session, .. } = &mut self.workspace;
        if files.exporter.agree_with(preferences, session) {
            self.save_preferences();
        }
        self.watch.update(ctx, &mut self.workspace.session);
        self.autosave.update(ctx, &mut self.workspace.session);
    }

    /// Saves them as they change, so that a crash does not lose them.
    fn keep_arrangement(&mut self) {
        let Preferences { is_dark, dock, .. } = &self.workspace.preferences;
        if (is_dark, dock) != (&self.arranged.0, &self.arranged.1) {
            self.arranged = (*is_dark, dock.clone());
            self.save_preferences();
        }
    }

    fn save_preferences(&self) {
        if let Some(home) = &self.workspace.files.home {
            self.workspace.preferences.save(home);
        }
    }

    /// Holds the window open until unsaved work has been asked about, and keeps its title true.
    fn update_window(&mut self, ctx: &Context) {
        let Workspace { files, session, viewport, .. } = &mut self.workspace;
        self.needs_new_window |= viewport.has_lost_its_context();
        if self.needs_new_window {
            return ctx.send_viewport_cmd(ViewportCommand::Close);
        }
        if ctx.input(|input| input.viewport().close_requested()) && !files.may_close {
            files.leave(Leaving::Quit, session);
            if !files.may_close {
                ctx.send_viewport_cmd(ViewportCommand::CancelClose);
            }
        }
        if files.may_close {
            ctx.send_viewport_cmd(ViewportCommand::Close);
        }
        let title =
            format!("{}{} – Corbel", session.storage.name(), if session.is_dirty { " *" } else { "" });
        if title != self.title {
            ctx.send_viewport_cmd(ViewportCommand::Title(title.clone()));
            self.title = title;
        }
    }

    pub fn show(&mut self, ui: &mut Ui, graphics: &mut dyn Graphics) {
        let ctx = &ui.ctx().clone();
        let old_revision = self.workspace.session.revision;
        let old_selection = self.workspace.session.selection.clone();
        let old_notice = self.workspace.session.notice.clone();
        self.workspace.take_in_model();
        self.drop_old_notice(ctx);

        self.typeahead.pace(ctx, ctx.text_edit_focused());
        self.tabbing.before_widgets(ctx);
        let mut due = self.keyed_commands(ctx);
        let workspace = &mut self.workspace;
        due.extend(self.panels.show(ui, workspace, graphics));
        workspace.preferences.window = (ctx.content_rect().size() * ctx.zoom_factor()).into();
        workspace.files.exporter.cut = workspace.viewport.cutting_plane();
        workspace.files.show(ctx, &mut workspace.session);
        let Workspace { files, session, viewport, .. } = workspace;
        files.pictures.view_shape = viewport.projection().rect.aspect_ratio();
        viewport.picture_shape = files.picture_shape();
        files.pictures.update(session, graphics.gl().as_ref(), viewport.camera, viewport.look);
        // The view shows the picture as it will be, with no handles.
        if viewport.picture_shape.is_some() {
            session.selection.clear();
            workspace.dock().show(Pane::Model);
        }
        workspace.continue_import(ctx);
        for command in &due {
            command.run(workspace, ctx);
        }
        if !ctx.input(|input| input.pointer.any_down()) {
            workspace.session.end_gesture();
            self.keep_arrangement();
        }
        self.follow_files(ctx);
        self.workspace.shows_welcome &= self.workspace.session.revision == old_revision;
        self.focus = Focus::of(ctx);
        self.tabbing.after_widgets(ctx);
        self.update_window(ctx);

        let Workspace { session, files, .. } = &self.workspace;
        self.noticed_at.take_if(|_| session.notice != old_notice);
        // The panels were drawn before some of this changed.
        let has_changed = session.revision != old_revision
            || session.selection != old_selection
            || session.notice != old_notice;
        if has_changed || !due.is_empty() || self.deferred.is_some() {
            self.workspace.take_in_model();
            ctx.request_repaint();
        } else if session.build.busy_for().is_some() || files.is_busy() {
            ctx.request_repaint_after(Duration::from_millis(50));
        }
    }
}

impl eframe::App for App {
    fn ui(&mut self, ui: &mut Ui, frame: &mut eframe::Frame) {
        self.show(ui, frame);
    }

    fn clear_color(&self, _: &Visuals) -> [f32; 4] {
        theme::ground().to_normalized_gamma_f32()
    }

    fn on_exit(&mut self, _: Option<&eframe::glow::Context>) {
        self.workspace.files.exporter.finish();
        self.workspace.files.pictures.finish();
        self.workspace.viewport.release();
        self.save_preferences();
        // If the window was taken away without a question, the copy stays to be recovered.
        if self.workspace.files.may_close {
            self.autosave.clear();
        }
    }
}
