//! Dialogs, which hold up the rest of the window until they are answered.

use super::buttons::PushButton;
use super::menus::is_menu_open;
use crate::editor::theme::{self, space};
use eframe::egui::*;

const ANSWER: Vec2 = vec2(80.0, space::BAR);

fn framed<T>(
    ctx: &Context,
    modal: Modal,
    title: &str,
    width: f32,
    contents: impl FnOnce(&mut Ui) -> T,
) -> ModalResponse<T> {
    modal.frame(Frame::popup(&ctx.global_style()).inner_margin(space::HUGE)).show(ctx, |ui| {
        ui.set_width(width.min(ctx.content_rect().width() - 4.0 * space::HUGE));
        ui.spacing_mut().item_spacing.y = space::MEDIUM;
        ui.heading(title);
        ui.add_space(space::SMALL);
        contents(ui)
    })
}

pub fn modal<T>(
    ctx: &Context,
    title: &str,
    width: f32,
    contents: impl FnOnce(&mut Ui) -> T,
) -> ModalResponse<T> {
    framed(ctx, Modal::new(Id::new(("dialog", title))).backdrop_color(theme::VEIL), title, width, contents)
}

/// One that stands at the window's right edge, and leaves the model in sight.
pub fn modal_aside<T>(ctx: &Context, title: &str, contents: impl FnOnce(&mut Ui) -> T) -> ModalResponse<T> {
    const WIDTH: f32 = 212.0;
    let id = Id::new(("dialog", title));
    let area =
        Modal::default_area(id).anchor(Align2::RIGHT_TOP, vec2(-space::TINY, space::BAR + space::SMALL));
    framed(ctx, Modal::new(id).area(area).backdrop_color(Color32::TRANSPARENT), title, WIDTH, contents)
}

/// The buttons at a dialog's foot, from the right. A dangerous one stands apart, on the left. Gives which were clicked.
pub fn answers<const N: usize>(ui: &mut Ui, buttons: [PushButton; N]) -> [bool; N] {
    ui.add_space(space::MEDIUM);
    let (_, rect) = ui.allocate_space(vec2(ui.available_width(), ANSWER.y));
    let mut sides =
        [Layout::right_to_left(Align::Center), Layout::left_to_right(Align::Center)].map(|layout| {
            let mut side = ui.new_child(UiBuilder::new().max_rect(rect).layout(layout));
            side.spacing_mut().button_padding.x = space::LARGE;
            side
        });
    buttons.map(|button| sides[usize::from(button.is_dangerous())].add(button.at_least(ANSWER)).clicked())
}

/// Takes a key that answers a dialog. Enter is left to a button that has the focus, and Esc to an open menu.
pub fn is_pressed(ctx: &Context, key: Key) -> bool {
    let is_on_a_button = ctx.memory(|memory| memory.focused().is_some()) && !ctx.text_edit_focused();
    let is_taken = is_menu_open(ctx) || (key == Key::Enter && is_on_a_button);
    !is_taken && ctx.input_mut(|input| input.consume_key(Modifiers::NONE, key))
}

/// Gives the index of the answer once there is one. Esc gives the second, which must lose nothing.
pub fn question<const N: usize>(
    ctx: &Context,
    title: &str,
    text: &str,
    buttons: [PushButton; N],
) -> Option<usize> {
    let shown = modal(ctx, title, 440.0, |ui| {
        ui.label(text);
        answers(ui, buttons)
    });
    let escapes = shown.is_top_modal && is_pressed(ctx, Key::Escape);
    shown.inner.iter().position(|clicked| *clicked).or(escapes.then_some(1))
}
