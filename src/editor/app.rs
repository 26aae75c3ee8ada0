//! The window's panels, and what each action does.

use super::actions::{self, Action};
use super::canvas::{Canvas, Request};
use super::dialogs::{Files, Leaving, Purpose};
use super::palette::{Outcome, Palette};
use super::schedule::ScheduleWindow;
use super::session::Session;
use super::viewport::Viewport;
use super::{inspector, parameters, status, theme};
use crate::document::{Graph, Value, Wire};
use eframe::egui::*;
use smol_str::SmolStr;
use std::path::PathBuf;
use std::time::Duration;

pub struct App {
    pub session: Session,
    pub canvas: Canvas,
    pub viewport: Viewport,
    pub files: Files,
    palette: Option<Palette>,
    schedule: ScheduleWindow,
    node_menu: Option<Pos2>,
    /// An action that waits a frame, for a field that was being typed in to take effect.
    deferred: Option<Action>,
    was_typing: bool,
    title: String,
}

impl App {
    pub fn new(ctx: &Context, file: Option<PathBuf>, use_system_dialogs: bool) -> Self {
        theme::install(ctx);
        let waker = ctx.clone();
        let (mut session, mut files) = (Session::new(move || waker.request_repaint()), Files::default());
        files.use_system = use_system_dialogs;
        match file {
            Some(path) if path.exists() => files.carry_out(Purpose::Open, path, &mut session),
            path => session.start(Graph::default(), path, true),
        }
        Self {
            session,
            files,
            canvas: Canvas::default(),
            viewport: Viewport::default(),
            palette: None,
            schedule: ScheduleWindow::default(),
            node_menu: None,
            deferred: None,
            was_typing: false,
            title: String::new(),
        }
    }

    fn perform(&mut self, action: Action, ctx: &Context) {
        let session = &mut self.session;
        if !action.is_possible(session) {
            return;
        }
        let (selection, pointer) = (session.selection.clone(), ctx.pointer_latest_pos());
        let wire = session.selected().map(|node| Wire { node, output: None });
        let on_canvas = pointer.filter(|pointer| self.canvas.view.rect.contains(*pointer));
        let places = || {
            self.canvas
                .cards
                .iter()
                .map(|card| (card.name.clone(), [card.at.x, card.at.y].map(f64::from)))
                .collect()
        };
        match action {
            Action::New => self.files.leave(Leaving::New, session),
            Action::Open => self.files.leave(Leaving::Open, session),
            Action::Quit => self.files.leave(Leaving::Quit, session),
            Action::Save => self.files.save(None, session),
            Action::SaveAs => self.files.ask(Purpose::Save(None), session),
            Action::Export => self.files.ask(Purpose::Export, session),
            Action::Undo => session.undo(),
            Action::Redo => session.redo(),
            Action::AddNode => {
                self.palette =
                    Some(Palette::new(session, on_canvas.unwrap_or(self.canvas.view.rect.center()), None))
            }
            Action::SelectAll => {
                session.selection = session.graph().nodes().map(|(name, _)| name.clone()).collect()
            }
            Action::Duplicate => {
                let below = |name: &SmolStr| {
                    self.canvas
                        .card(session, name)
                        .map_or([0.0; 2], |card| [card.at.x + 40.0, card.at.y + 40.0].map(f64::from))
                };
                session.duplicate(&selection.iter().map(below).collect::<Vec<_>>());
            }
            Action::Delete => session.edit(|graph| graph.remove_nodes(&selection)),
            Action::Output => wire.iter().for_each(|wire| session.toggle_output(wire)),
            Action::Preview => session.set_preview(wire.filter(|wire| session.preview() != Some(wire))),
            Action::Bypass => session.edit(|graph| {
                let bypass =
                    !selection.iter().all(|name| graph.node(name).is_some_and(|node| node.is_bypassed()));
                selection
                    .iter()
                    .for_each(|name| graph.put_input(name, "bypass", bypass.then_some(Value::Flag(true))));
            }),
            Action::Group => session.group_selection(&places()),
            Action::Ungroup => session.ungroup(&places()),
            Action::Enter => session.follow([session.trail(), &selection].concat()),
            Action::Leave => session.follow(session.trail()[..session.trail().len() - 1].to_vec()),
            Action::Tidy => self.canvas.tidy(session),
            Action::Frame if on_canvas.is_some() => self.canvas.frame(&selection),
            Action::Frame => self.viewport.frame(session),
            Action::Rebuild => session.rebuild(),
            Action::Schedule => self.schedule.is_open ^= true,
        }
    }

    fn keys(&mut self, ctx: &Context) -> Option<Action> {
        if self.files.is_asking() || self.palette.is_some() {
            return None;
        }
        let is_typing = self.was_typing || ctx.text_edit_focused();
        if !is_typing && !ctx.any_popup_open() && ctx.input(|input| input.key_pressed(Key::Escape)) {
            if self.session.busy_for().is_some() {
                self.session.stop()
            } else {
                self.session.set_preview(None)
            }
        }
        let action = Action::pressed(ctx, is_typing)?;
        // Tab opens the palette, so it must not also move the focus.
        ctx.memory_mut(|memory| {
            memory.move_focus(FocusDirection::None);
            memory.stop_text_input();
        });
        Some(action)
    }

    fn side_panel(&mut self, ui: &mut Ui) -> Option<Action> {
        parameters::parameters(ui, &mut self.session);
        ui.separator();
        let mut sought = parameters::outputs(ui, &mut self.session);
        ui.separator();
        let action = inspector::show(ui, &mut self.session);
        sought = status::problems(ui, &self.session).or(sought);
        if let Some(node) = sought.filter(|node| self.session.graph().node(node).is_some()) {
            self.session.selection = vec![node];
            self.canvas.frame(&self.session.selection);
        }
        action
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
            ui.colored_label(theme::ACCENT, "This group belongs to a library.");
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
            Request::Palette(at, source) => self.palette = Some(Palette::new(&self.session, at, source)),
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
            Some(Outcome::Add(name, fields, at, source)) => {
                let place = self.canvas.free_place(self.canvas.view.to_canvas(at));
                self.session.add_node(&name, fields, [place.x.into(), place.y.into()], source.as_ref());
                self.canvas.reveal(place);
                self.palette = None;
            }
            Some(Outcome::Closed) => self.palette = None,
            Some(Outcome::Open) | None => {}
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
        let (ctx, revision) = (ui.ctx().clone(), self.session.revision);
        self.session.poll();
        let mut actions = vec![self.deferred.take()];
        match self.keys(&ctx) {
            pressed if self.was_typing => self.deferred = pressed,
            pressed => actions.push(pressed),
        }
        actions.push(self.popups(&ctx));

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
        Panel::right("inspector").default_size(310.0).size_range(250.0..=600.0).show(ui, |ui| {
            actions.push(ScrollArea::vertical().auto_shrink(false).show(ui, |ui| self.side_panel(ui)).inner);
        });
        let (height, bare) = (ui.available_height(), Frame::new().fill(ui.visuals().panel_fill));
        let graph = Panel::bottom("graph")
            .resizable(true)
            .default_size(height * 0.5)
            .size_range(120.0..=(height - 80.0).max(120.0));
        actions.push(graph.frame(bare).show(ui, |ui| self.graph_panel(ui)).inner);
        CentralPanel::no_frame().show(ui, |ui| self.viewport.show(ui, &self.session, frame));
        self.schedule.show(&ctx, &self.session, &mut self.files);
        self.files.show(&ctx, &mut self.session);

        let acted = actions.iter().any(Option::is_some);
        actions.into_iter().flatten().for_each(|action| self.perform(action, &ctx));
        if !ctx.input(|input| input.pointer.any_down()) {
            self.session.end_gesture();
        }
        self.was_typing = ctx.text_edit_focused();
        self.window(&ctx);
        if acted || self.deferred.is_some() || revision != self.session.revision {
            self.session.poll();
            ctx.request_repaint();
        } else if self.session.busy_for().is_some() || self.files.is_busy() {
            ctx.request_repaint_after(Duration::from_millis(50));
        }
    }

    fn on_exit(&mut self, _: Option<&eframe::glow::Context>) {
        self.files.finish();
        self.viewport.release();
    }
}
