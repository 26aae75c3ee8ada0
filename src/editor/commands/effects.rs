//! The conditions and effects of commands that take more than a line.

use crate::document::Wire;
use crate::editor::building::fittings::Fittings;
use crate::editor::building::rooms::Room;
use crate::editor::building::{filters, floors};
use crate::editor::canvas::{self, Link};
use crate::editor::dock::Pane;
use crate::editor::edits::{clipboard, nodes, repeating};
use crate::editor::files::Leaving;
use crate::editor::session::Session;
use crate::editor::viewport::Viewport;
use crate::editor::widgets::Landmark;
use crate::editor::workspace::Workspace;
use crate::editor::{theme, widgets};
use crate::node::Handle;
use crate::render::Viewpoint;
use crate::shape::Class;
use eframe::egui::Context;
use glam::DVec2;
use smol_str::SmolStr;

pub fn any_selected(session: &Session) -> bool {
    !session.selection.is_empty()
}

pub fn one_selected(session: &Session) -> bool {
    session.selected().is_some()
}

pub fn call_selected(session: &Session) -> bool {
    session.selected_call().is_some()
}

pub fn copy(workspace: &mut Workspace, ctx: &Context) {
    ctx.copy_text(clipboard::copied(&mut workspace.session, &workspace.canvas.positions()));
}

pub fn cut(workspace: &mut Workspace, ctx: &Context) {
    copy(workspace, ctx);
    nodes::delete_selection(&mut workspace.session);
}

pub fn add_node(workspace: &mut Workspace, ctx: &Context) {
    let first = workspace.session.selection.first().map(|node| Wire::first_of(node));
    let link = workspace.session.selected_wire_in_use().or(first).map_or(Link::Nothing, Link::After);
    workspace.open_palette(workspace.drop_point(ctx), link);
}

pub fn run_for_each(workspace: &mut Workspace, _: &Context) {
    workspace.viewport.follow(&workspace.session);
    repeating::run_for_each(&mut workspace.session, &workspace.canvas.positions());
    workspace.show_selected_node();
}

pub fn filter_picked(workspace: &mut Workspace, _: &Context) {
    if let Some(picked) = workspace.session.picked().cloned() {
        filters::of_picked(&mut workspace.session, &picked, "chosen");
    }
    workspace.show_selected_node();
}

pub fn add_note(workspace: &mut Workspace, ctx: &Context) {
    workspace.dock().show(Pane::Graph);
    let position = workspace.drop_position(ctx);
    let around = workspace.session.selection.clone();
    let text = if around.is_empty() { "A note" } else { "A frame" };
    workspace.session.edit(|graph| {
        let note = graph.add_note(text, position, &around);
        widgets::open_field(ctx, canvas::note_field(&note));
    });
}

pub fn toggle_output(workspace: &mut Workspace, _: &Context) {
    if let Some(wire) = workspace.session.selected_wire_to_show() {
        nodes::toggle_output(&mut workspace.session, &wire);
    }
}

pub fn toggle_preview(workspace: &mut Workspace, _: &Context) {
    let session = &mut workspace.session;
    session.set_preview(session.selected_wire_to_show().filter(|wire| session.preview() != Some(wire)));
}

pub fn rename(workspace: &mut Workspace, ctx: &Context) {
    workspace.dock().maximised = None;
    if Room::picked(&workspace.session).is_some() {
        widgets::open_field(ctx, widgets::room_name_field());
    } else if let Some(node) = workspace.session.selected() {
        workspace.session.set_picked(None);
        widgets::open_field(ctx, widgets::node_name_field(&node));
    }
}

pub fn duplicate(workspace: &mut Workspace, _: &Context) {
    let positions = workspace.canvas.positions();
    let below =
        |name: &SmolStr| positions.get(name).map_or([0.0; 2], |position| position.map(|along| along + 40.0));
    let copies: Vec<_> = workspace.session.selection.iter().map(below).collect();
    nodes::duplicate(&mut workspace.session, &copies);
}

pub fn can_flip(session: &Session, handle: Handle) -> bool {
    Fittings::picked(session)
        .is_some_and(|own| own.class == Some(Class::Door) && own.handled(session, handle).is_some())
}

pub fn flip(workspace: &mut Workspace, handle: Handle) {
    if let Some(fittings) = Fittings::picked(&workspace.session) {
        fittings.flip(&mut workspace.session, handle);
    }
}

pub fn select(workspace: &mut Workspace, find: fn(&Session) -> Option<SmolStr>) {
    workspace.session.selection = Vec::from_iter(find(&workspace.session));
    workspace.show_selected_node();
}

/// Opens the building at the next floor up or down. Above the highest, it is whole again.
pub fn step_floor(workspace: &mut Workspace, step: isize) {
    let floors = floors::to_choose_from(&workspace.session);
    let now =
        workspace.viewport.chosen_floor(&workspace.session).map_or(floors.len(), |floor| floor.number());
    workspace.viewport.choose_floor(floors.get(now.saturating_add_signed(step)), &workspace.session);
}

pub fn look_from(workspace: &mut Workspace, viewpoint: Viewpoint) {
    workspace.viewport.look_from(viewpoint, &workspace.session);
}

pub fn frame_selection(workspace: &mut Workspace, ctx: &Context) {
    match workspace.active_pane(ctx) {
        Pane::Graph => workspace.canvas.frame(&workspace.session.selection),
        _ => workspace.viewport.frame(&workspace.session, true),
    }
}

pub fn frame_all(workspace: &mut Workspace, ctx: &Context) {
    match workspace.active_pane(ctx) {
        Pane::Graph => workspace.canvas.frame(&[]),
        _ => workspace.viewport.frame(&workspace.session, false),
    }
}

pub fn toggle_maximised(workspace: &mut Workspace, ctx: &Context) {
    let pane = workspace.dock().pane_at(ctx.pointer_latest_pos());
    workspace.dock().toggle_maximised(pane);
}

pub fn toggle_theme(workspace: &mut Workspace, ctx: &Context) {
    workspace.preferences.is_dark ^= true;
    theme::install(ctx, workspace.preferences.is_dark);
}

/// The view, brought to the front for a tool to be used in it.
pub fn view(workspace: &mut Workspace) -> &mut Viewport {
    workspace.dock().show(Pane::Model);
    &mut workspace.viewport
}

pub fn toggle_brush(workspace: &mut Workspace, _: &Context) {
    workspace.session.selection.clear();
    view(workspace).toggle_brush();
}

pub fn toggle_section(workspace: &mut Workspace, _: &Context) {
    workspace.dock().show(Pane::Model);
    // The handles of what is cut away would float in the air.
    if workspace.session.picked().is_some() {
        workspace.session.selection.clear();
    }
    workspace.viewport.toggle_section(&workspace.session);
}

/// Turns the camera round its target by steps to the right and upward.
pub fn orbit(workspace: &mut Workspace, steps: [f64; 2]) {
    const DEGREES: f64 = 15.0;
    workspace.viewport.camera.orbit(DVec2::from(steps) * DVec2::new(-DEGREES, DEGREES));
}

pub fn zoom(workspace: &mut Workspace, factor: f64) {
    workspace.viewport.camera.zoom(factor, DVec2::ZERO);
}

pub fn find_node(workspace: &mut Workspace, ctx: &Context) {
    workspace.dock().show(Pane::Graph);
    workspace.open_palette(workspace.drop_point(ctx), Link::Find);
}

pub fn enter_group(workspace: &mut Workspace, _: &Context) {
    workspace.dock().show(Pane::Graph);
    workspace.session.enter_group();
}

pub fn is_output(workspace: &Workspace) -> bool {
    let session = &workspace.session;
    session.selected_wire_to_show().is_some_and(|wire| session.output_of(&wire).is_some())
}

pub fn is_previewed(workspace: &Workspace) -> bool {
    let session = &workspace.session;
    session.preview().is_some_and(|wire| session.selection.contains(&wire.node))
}

pub fn is_bypassed(workspace: &Workspace) -> bool {
    let session = &workspace.session;
    session
        .selection
        .first()
        .and_then(|node| session.graph().node(node))
        .is_some_and(|node| node.is_bypassed())
}

/// Gives the keyboard to one of the columns, which a pane that fills the window would hide.
pub fn go_to(workspace: &mut Workspace, ctx: &Context, landmark: Landmark) {
    workspace.dock().maximised = None;
    landmark.go_to(ctx);
}

/// Its first step needs an empty graph.
pub fn start_tutorial(workspace: &mut Workspace, _: &Context) {
    workspace.tutorial = Some(0);
    workspace.dock().show(Pane::Model);
    if workspace.session.graph().nodes().next().is_some() {
        workspace.files.leave(Leaving::New, &mut workspace.session);
    }
}
