//! Going from control to control with Tab.

use super::focus::{open_field, take_request};
use crate::editor::theme::{self, space};
use eframe::egui::output::OutputEvent;
use eframe::egui::*;

/// A part of the window that a key leads to. From there, Tab goes on through all the others.
#[derive(Clone, Copy, Debug, Hash)]
pub enum Landmark {
    Menus,
    Outliner,
    Tools,
    Inspector,
}

impl Landmark {
    pub fn go_to(self, ctx: &Context) {
        open_field(ctx, Id::new(self));
    }

    /// Call it just before the part's first widget, which then takes the focus if it has been asked for.
    pub fn mark(self, ctx: &Context) {
        if take_request(ctx, Id::new(self)) {
            ctx.memory_mut(|memory| memory.move_focus(FocusDirection::Next));
        }
    }
}

fn focused(ctx: &Context) -> Option<Response> {
    ctx.read_response(ctx.memory(|memory| memory.focused())?)
}

/// The contents of a scroll area, which scrolls to the control among them that has just got the focus.
pub fn followed<T>(ui: &mut Ui, contents: impl FnOnce(&mut Ui) -> T) -> T {
    let inner = contents(ui);
    let is_within = |control: &Response| {
        control.layer_id == ui.layer_id() && ui.min_rect().contains(control.rect.center())
    };
    if let Some(control) = focused(ui.ctx()).filter(|control| control.gained_focus() && is_within(control)) {
        ui.scroll_to_rect(control.rect.expand(space::ROW), None);
    }
    inner
}

/// Call it before a menu's entries. Keys then go through those alone, from the first if the focus is still behind the menu.
pub fn keep_in_menu(ui: &Ui, button: Option<&Response>) {
    let is_pointing = ui.input(|input| input.pointer.any_down() || input.pointer.any_released());
    if is_pointing || ui.is_sizing_pass() {
        return;
    }
    let control = focused(ui.ctx());
    if control.is_some() {
        ui.memory_mut(|memory| memory.set_modal_layer(ui.layer_id()));
    }
    if ui.ctx().text_edit_focused() {
        return;
    }
    let is_behind = |control: &Response| {
        control.layer_id.order < Order::Foreground || button.is_some_and(|button| button.id == control.id)
    };
    let is_pressed = |key| ui.input(|input| input.key_pressed(key));
    let direction = match control {
        Some(control) if is_behind(&control) => {
            control.surrender_focus();
            FocusDirection::Next
        }
        // It is in another menu.
        Some(control) if control.layer_id != ui.layer_id() => return,
        _ if is_pressed(Key::ArrowDown) => FocusDirection::Next,
        _ if is_pressed(Key::ArrowUp) => FocusDirection::Previous,
        _ if is_pressed(Key::ArrowLeft) || is_pressed(Key::ArrowRight) => FocusDirection::None,
        _ => return,
    };
    ui.memory_mut(|memory| memory.move_focus(direction));
}

/// Shows where the focus is, and hands it on from what cannot use it.
///
/// egui, the dock and the cards let Tab stop at edges, backgrounds and ports, which only a pointer can work. Those have
/// no name, and so are told by not announcing that they have got the focus.
#[derive(Default)]
pub struct Tabbing {
    is_backward: bool,
    is_passing_on: bool,
}

impl Tabbing {
    pub fn before_widgets(&mut self, ctx: &Context) {
        if ctx.input(|input| input.key_pressed(Key::Tab)) {
            self.is_backward = ctx.input(|input| input.modifiers.shift);
        }
        if self.is_passing_on {
            let direction = if self.is_backward { FocusDirection::Previous } else { FocusDirection::Next };
            ctx.memory_mut(|memory| memory.move_focus(direction));
        }
    }

    pub fn after_widgets(&mut self, ctx: &Context) {
        self.is_passing_on = false;
        // A field that is being typed in has its cursor.
        if ctx.text_edit_focused() {
            return;
        }
        let Some(control) = focused(ctx) else { return };
        let is_announced = ctx
            .output(|output| output.events.iter().any(|event| matches!(event, OutputEvent::FocusGained(_))));
        if control.gained_focus() && !is_announced {
            self.is_passing_on = true;
            ctx.request_repaint();
        } else if control.interact_rect.is_positive() {
            let ring = Stroke::new(2.0, theme::text());
            ctx.layer_painter(control.layer_id).rect_stroke(
                control.interact_rect,
                space::CORNER,
                ring,
                StrokeKind::Inside,
            );
        }
    }
}
