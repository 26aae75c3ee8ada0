//! The window's panels, and the order of a frame.

use super::actions::{self, Action};
use super::autosave::Autosave;
use super::canvas::{Canvas, Request};
use super::dialogs::{Files, Leaving, Purpose};
use super::palette::{Link, Outcome, Palette};
use super::preferences::Preferences;
use super::schedule::ScheduleWindow;
use super::session::Session;
use super::viewport::{self, Viewport};
use super::watch::Watch;
use super::welcome::{self, Choice};
use super::{checks, completion, inspector, items, parameters, perform, status, theme};
use crate::document::Graph;
use eframe::egui::*;
use smol_str::SmolStr;
use std::path::PathBuf;
use std::time::Duration;

#[derive(Clone, Copy, PartialEq)]
pub enum Pane {
    View,
    Graph,
}

pub struct App {
    pub session: Session,
    pub canvas: Canvas,
    pub viewport: Viewport,
    pub files: Files,
    pub palette: Option<Palette>,
    pub schedule: ScheduleWindow,
    pub preferences: Preferences,
    pub maximised: Option<Pane>,
    pub is_welcoming: bool,
    pub shows_items: bool,
    pub shows_shortcuts: bool,
    autosave: Autosave,
    watch: Watch,
    node_menu: Option<Pos2>,
    /// An action that waits a frame, for a field that was being typed in to take effect.
    deferred: Option<Action>,
    was_typing: bool,
    title: String,
    /// The file that heads the recent ones.
    remembered: Option<PathBuf>,
}

impl App {
    /// `home` is where preferences and unsaved work are kept.
    pub fn new(
        ctx: &Context,
        file: Option<PathBuf>,
        home: Option<PathBuf>,
        use_system_dialogs: bool,
    ) -> Self {
        let (preferences, autosave) = (Preferences::load(home.as_deref()), Autosave::new(home.as_deref()));
        theme::install(ctx, preferences.is_dark);
        let (waker, is_welcoming) = (ctx.clone(), file.is_none());
        let (mut session, mut files) = (Session::new(move || waker.request_repaint()), Files::default());
        (files.use_system, files.home) = (use_system_dialogs, home);
        match file {
            Some(path) if path.exists() => files.carry_out(Purpose::Open, path, &mut session),
            path => session.start(Graph::default(), path, true),
        }
        Self {
            session,
            files,
            preferences,
            autosave,
            is_welcoming,
            canvas: Canvas::default(),
            viewport: Viewport::default(),
            palette: None,
            schedule: ScheduleWindow::default(),
            maximised: None,
            shows_items: false,
            shows_shortcuts: false,
            watch: Watch::new(ctx.clone()),
            node_menu: None,
            deferred: None,
            was_typing: false,
            title: String::new(),
            remembered: None,
        }
    }

    fn keys(&mut self, ctx: &Context) -> Option<Action> {
        if self.files.is_asking()
            || self.autosave.is_asking()
            || self.watch.is_asking()
            || self.palette.is_some()
        {
            return None;
        }
        let is_typing = self.was_typing || ctx.text_edit_focused() || super::fields::is_opening(ctx);
        if !is_typing && !ctx.any_popup_open() && ctx.input(|input| input.key_pressed(Key::Escape)) {
            self.escape();
        }
        let pasted = ctx.input(|input| {
            input
                .events
                .iter()
                .find_map(|event| if let Event::Paste(text) = event { Some(text.clone()) } else { None })
        });
        if let Some(text) = pasted.filter(|_| !is_typing) {
            self.session.paste(&text, perform::numbers(self.canvas.view.to_canvas(self.drop_point(ctx))));
        }
        let action = Action::pressed(ctx, is_typing || self.viewport.is_sketching())?;
        // Tab opens the palette, so it must not also move the focus.
        ctx.memory_mut(|memory| {
            memory.move_focus(FocusDirection::None);
            memory.stop_text_input();
        });
        Some(action)
    }

    /// Ends one thing, the most pressing first.
    fn escape(&mut self) {
        if self.session.busy_for().is_some_and(|busy| busy > status::NOTICEABLE) {
            self.session.stop();
        } else if !(std::mem::take(&mut self.shows_shortcuts)
            || std::mem::take(&mut self.is_welcoming)
            || self.viewport.escape())
        {
            if self.session.preview().is_some() {
                self.session.set_preview(None)
            } else {
                self.session.selection.clear()
            }
        }
    }

    fn side_panel(&mut self, ui: &mut Ui) -> Option<Action> {
        parameters::parameters(ui, &mut self.session);
        ui.separator();
        let action = inspector::show(ui, &mut self.session);
        let mut sought = status::problems(ui, &self.session);
        ui.separator();
        sought = parameters::outputs(ui, &mut self.session).or(sought);
        checks::show(ui, &mut self.session);
        sought.into_iter().for_each(|node| self.find(node));
        action
    }

    fn find(&mut self, node: SmolStr) {
        if self.session.graph().node(&node).is_some() {
            self.session.selection = vec![node];
            self.canvas.frame(&self.session.selection);
        }
    }

    fn view_panel(&mut self, ui: &mut Ui, frame: &mut eframe::Frame) -> Option<Action> {
        if self.is_welcoming {
            match welcome::show(ui, &self.preferences.recent)? {
                Choice::Act(action) => return Some(action),
                Choice::Example(index) => self.files.leave(Leaving::Example(index), &mut self.session),
                Choice::File(path) => self.files.leave_for(path, &mut self.session),
            }
            return None;
        }
        match self.viewport.show(ui, &mut self.session, frame)? {
            viewport::Request::Act(action) => return Some(action),
            viewport::Request::Add(name, fields) => {
                self.add_node(name, fields, self.canvas.view.rect.min + vec2(30.0, 20.0), &Link::Nothing)
            }
            viewport::Request::Reveal => self
                .session
                .selection
                .iter()
                .for_each(|node| self.canvas.bring_into_view(&self.session, node)),
        }
        None
    }

    fn panes(&mut self, ui: &mut Ui, frame: &mut eframe::Frame) -> [Option<Action>; 2] {
        let (height, bare) = (ui.available_height(), Frame::new().fill(ui.visuals().panel_fill));
        match self.maximised {
            Some(Pane::Graph) => {
                [CentralPanel::no_frame().frame(bare).show(ui, |ui| self.graph_panel(ui)).inner, None]
            }
            Some(Pane::View) => {
                [CentralPanel::no_frame().show(ui, |ui| self.view_panel(ui, frame)).inner, None]
            }
            None => {
                let graph = Panel::bottom("graph")
                    .resizable(true)
                    .default_size(height * self.preferences.graph_share)
                    .size_range(120.0..=(height - 100.0).max(120.0));
                let shown = graph.frame(bare).show(ui, |ui| self.graph_panel(ui));
                self.preferences.graph_share = shown.response.rect.height() / height;
                [shown.inner, CentralPanel::no_frame().show(ui, |ui| self.view_panel(ui, frame)).inner]
            }
        }
    }

    /// Takes files that are dropped on the window, and keeps the list of recent ones.
    fn follow_files(&mut self, ctx: &Context) {
        for path in ctx.input(|input| {
            input.raw.dropped_files.iter().filter_map(|file| file.path.clone()).collect::<Vec<_>>()
        }) {
            match super::paths::importer(&path, &self.session.folder()) {
                Some((kind, fields)) => self.add_node(kind, fields, self.drop_point(ctx), &Link::Nothing),
                None if crate::base::files::has_ending(&path, "ron") => {
                    self.files.leave_for(path, &mut self.session)
                }
                None => self.session.refuse(format!(
                    "{} is no graph, drawing, mesh or PNG that Corbel reads.",
                    path.display()
                )),
            }
        }
        if let Some(path) =
            self.session.path.as_ref().filter(|path| self.remembered.as_ref() != Some(path) && path.exists())
        {
            self.preferences.remember(self.remembered.insert(path.clone()));
            self.files.home.iter().for_each(|home| self.preferences.save(home));
        }
        self.watch.update(ctx, &mut self.session);
        self.autosave.update(ctx, &mut self.session);
    }

    fn breadcrumb(&mut self, ui: &mut Ui) {
        let trail = self.session.trail().to_vec();
        for (depth, name) in [&self.session.name().into()].into_iter().chain(&trail).enumerate() {
            if depth > 0 {
                ui.weak("›");
            }
            if ui.add(Button::selectable(depth > 0 && depth == trail.len(), SmolStr::as_str(name))).clicked()
                && depth < trail.len()
            {
                self.session.follow(trail[..depth].to_vec());
            }
        }
        if self.session.outline.path.is_none() {
            ui.colored_label(theme::accent(), "This group belongs to a library.");
            if ui.button("Copy it into this graph to edit it").clicked() {
                self.session.adopt_group();
            }
        }
    }

    fn graph_panel(&mut self, ui: &mut Ui) -> Option<Action> {
        Frame::new()
            .inner_margin(Margin::symmetric(6, 3))
            .show(ui, |ui| ui.horizontal(|ui| self.breadcrumb(ui)));
        match self.canvas.show(ui, &mut self.session)? {
            Request::Palette(at, link) => self.palette = Some(Palette::new(&self.session, at, link)),
            Request::NodeMenu(at) => self.node_menu = Some(at),
            Request::Enter(node) => {
                self.session.selection = vec![node];
                return Some(Action::Enter);
            }
        }
        None
    }

    fn popups(&mut self, ctx: &Context) -> Option<Action> {
        match self.palette.as_mut().map(|palette| palette.show(ctx)) {
            Some(Outcome::Open) | None => {}
            Some(outcome) => {
                self.palette = None;
                match outcome {
                    Outcome::Add(name, fields, at, link) => self.add_node(&name, fields, at, &link),
                    Outcome::Found(node) => self.find(node),
                    Outcome::Open | Outcome::Closed => {}
                }
            }
        }
        let (at, mut is_open) = (self.node_menu?, true);
        let menu = Popup::new(Id::new("node menu"), ctx.clone(), at, LayerId::background())
            .kind(PopupKind::Menu)
            .open_bool(&mut is_open);
        let chosen = menu
            .style(containers::menu::menu_style)
            .layout(Layout::top_down_justified(Align::Min))
            .show(|ui| actions::menu(ui, actions::NODE_MENU, &self.session));
        self.node_menu = is_open.then_some(at);
        chosen?.inner
    }

    fn window(&mut self, ctx: &Context) {
        if ctx.input(|input| input.viewport().close_requested()) && !self.files.may_close {
            self.files.leave(Leaving::Quit, &mut self.session);
            if !self.files.may_close {
                ctx.send_viewport_cmd(ViewportCommand::CancelClose);
            }
        }
        if self.files.may_close {
            ctx.send_viewport_cmd(ViewportCommand::Close);
        }
        let title =
            format!("{}{} – Corbel", self.session.name(), if self.session.is_dirty { " *" } else { "" });
        if title != self.title {
            ctx.send_viewport_cmd(ViewportCommand::Title(title.clone()));
            self.title = title;
        }
    }
}

impl eframe::App for App {
    fn ui(&mut self, ui: &mut Ui, frame: &mut eframe::Frame) {
        let (ctx, before) = (ui.ctx().clone(), (self.session.revision, self.session.selection.clone()));
        self.session.poll();
        let mut actions = vec![self.deferred.take()];
        match self.keys(&ctx) {
            pressed if self.was_typing => self.deferred = pressed,
            pressed => actions.push(pressed),
        }
        actions.push(self.popups(&ctx));
        completion::offer(&ctx, self.session.names_for(&self.session.selected().unwrap_or_default()));
        Panel::top("menus").show(ui, |ui| {
            MenuBar::new().ui(ui, |ui| {
                for (title, menu) in actions::MENUS {
                    actions.push(
                        ui.menu_button(title, |ui| actions::menu(ui, menu, &self.session)).inner.flatten(),
                    );
                }
            })
        });
        Panel::bottom("status").show(ui, |ui| status::line(ui, &self.session));
        let side = Panel::right("inspector")
            .default_size(self.preferences.side_width)
            .size_range(250.0..=600.0)
            .show(ui, |ui| {
                actions
                    .push(ScrollArea::vertical().auto_shrink(false).show(ui, |ui| self.side_panel(ui)).inner);
            });
        (self.preferences.side_width, self.preferences.window) =
            (side.response.rect.width(), (ctx.content_rect().size() * ctx.zoom_factor()).into());
        actions.extend(self.panes(ui, frame));
        self.schedule.show(&ctx, &self.session, &mut self.files);
        items::show(&ctx, &mut self.shows_items, &self.session);
        welcome::shortcuts(&ctx, &mut self.shows_shortcuts);
        self.files.exporter.knife =
            self.viewport.look.section.map(|section| section.knife(&self.viewport.camera));
        self.files.show(&ctx, &mut self.session);

        let acted = actions.iter().any(Option::is_some);
        actions.into_iter().flatten().for_each(|action| self.perform(action, &ctx));
        if !ctx.input(|input| input.pointer.any_down()) {
            self.session.end_gesture();
        }
        self.follow_files(&ctx);
        self.is_welcoming &= before.0 == self.session.revision;
        self.was_typing = ctx.text_edit_focused();
        self.window(&ctx);
        if acted
            || self.deferred.is_some()
            || (before.0, &before.1) != (self.session.revision, &self.session.selection)
        {
            self.session.poll();
            ctx.request_repaint();
        } else if self.session.busy_for().is_some() || self.files.is_busy() {
            ctx.request_repaint_after(Duration::from_millis(50));
        }
    }

    fn on_exit(&mut self, _: Option<&eframe::glow::Context>) {
        self.files.exporter.finish();
        self.viewport.release();
        self.files.home.iter().for_each(|home| self.preferences.save(home));
        // If the window was taken away without a question, the copy stays to be recovered.
        if self.files.may_close {
            self.autosave.clear();
        }
    }
}
