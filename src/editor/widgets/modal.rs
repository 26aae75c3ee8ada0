//! Boxes that hold up the rest of the window until they are answered.

use eframe::egui::*;

pub fn modal<T>(ctx: &Context, id: Id, width: f32, contents: impl FnOnce(&mut Ui) -> T) -> ModalResponse<T> {
    Modal::new(id).frame(Frame::popup(&ctx.global_style()).inner_margin(16.0)).show(ctx, |ui| {
        ui.set_width(width);
        ui.spacing_mut().item_spacing.y = 10.0;
        ui.spacing_mut().button_padding.x = 12.0;
        contents(ui)
    })
}

/// Gives the index of the answer once there is one. Esc gives the last, which must lose nothing.
pub fn question<const N: usize>(ctx: &Context, title: &str, text: &str, answers: [&str; N]) -> Option<usize> {
    let shown = modal(ctx, Id::new(title), 440.0, |ui| {
        ui.heading(title);
        ui.label(text);
        ui.horizontal(|ui| answers.map(|answer| ui.button(answer).clicked())).inner
    });
    let escapes =
        shown.is_top_modal && ctx.input_mut(|input| input.consume_key(Modifiers::NONE, Key::Escape));
    shown.inner.iter().position(|clicked| *clicked).or(escapes.then_some(N - 1))
}
