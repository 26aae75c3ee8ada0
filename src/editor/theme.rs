//! Colours and spacing, light and dark.

use crate::engine::Severity;
use crate::node::PortType;
use eframe::egui::{Color32, Context, Theme, vec2};
use std::cell::Cell;

thread_local! {
    /// A window has one thread.
    static IS_DARK: Cell<bool> = const { Cell::new(true) };
}

fn either(dark: u32, light: u32) -> Color32 {
    let [_, red, green, blue] = if IS_DARK.get() { dark } else { light }.to_be_bytes();
    Color32::from_rgb(red, green, blue)
}

macro_rules! colours {
    ($($(#[$help:meta])* $name:ident: $dark:literal, $light:literal;)*) => {$(
        $(#[$help])*
        pub fn $name() -> Color32 {
            either($dark, $light)
        }
    )*};
}

colours! {
    accent: 0xf0a84a, 0xb85c00;
    canvas: 0x1f2124, 0xdcdde0;
    /// The colour that egui-graph-edit gives a node's body.
    card: 0x3f3f3f, 0xffffff;
    text: 0xe4e4e4, 0x1e1e1e;
    faint: 0xa8a8a8, 0x626262;
    expression: 0xb9d9ff, 0x1b559c;
    good: 0x8fd18f, 0x1c752c;
    bad: 0xff8078, 0xc02018;
}

/// Behind a value that can be typed.
pub fn well(is_hovered: bool) -> Color32 {
    if is_hovered { either(0x191919, 0xd6d8dc) } else { either(0x232323, 0xe4e5e8) }
}

pub fn install(ctx: &Context, is_dark: bool) {
    IS_DARK.set(is_dark);
    let theme = if is_dark { Theme::Dark } else { Theme::Light };
    ctx.set_theme(theme);
    ctx.style_mut_of(theme, |style| {
        style.visuals.panel_fill = either(0x2b2d30, 0xf4f4f5);
        style.visuals.window_fill = either(0x303236, 0xfbfbfb);
        style.visuals.widgets.noninteractive.fg_stroke.color = either(0xcccccc, 0x303030);
        style.visuals.widgets.inactive.fg_stroke.color = text();
        style.visuals.widgets.inactive.weak_bg_fill = either(0x484848, 0xdcdde0);
        style.visuals.widgets.inactive.bg_fill = either(0x555555, 0xcfd1d5);
        style.visuals.selection.bg_fill = either(0x9a6622, 0xf5c584);
        style.visuals.selection.stroke.color = either(0xffffff, 0x000000);
        style.visuals.hyperlink_color = expression();
        style.visuals.weak_text_color = Some(faint());
        style.visuals.slider_trailing_fill = true;
        style.spacing.item_spacing = vec2(6.0, 5.0);
        style.spacing.interact_size.y = 20.0;
        style.interaction.selectable_labels = false;
    });
}

pub fn port(carries: Option<PortType>) -> Color32 {
    match carries {
        Some(PortType::Shapes) => either(0x5fc9a7, 0x18906c),
        Some(PortType::Field) => either(0xe8b05c, 0xb87a14),
        Some(PortType::Number) => either(0xa6b4f5, 0x5468d0),
        None => Color32::GRAY,
    }
}

/// For the letters X, Y and Z.
pub fn axis(axis: usize) -> Color32 {
    [either(0xff8f8f, 0xc02828), either(0x8fdc8f, 0x1c7c2c), either(0x9cbcff, 0x2458c8)][axis]
}

pub fn family(name: &str) -> Color32 {
    let [red, green, blue] = match name {
        "Solids" => [0x2f, 0x6f, 0x5f],
        "Outlines" => [0x33, 0x62, 0x8c],
        "Solids from outlines" => [0x2d, 0x6c, 0x7a],
        "Arranging" => [0x6b, 0x5a, 0x94],
        "Spreading" => [0x50, 0x5a, 0x9c],
        "Booleans" => [0x96, 0x4f, 0x3c],
        "Buildings" => [0x8d, 0x6a, 0x2c],
        "Fields" => [0x7d, 0x70, 0x28],
        "Imports" => [0x3f, 0x66, 0x70],
        "Terrain" => [0x4c, 0x74, 0x3c],
        "Finishing" => [0x8c, 0x48, 0x6c],
        "Groups" => [0x55, 0x70, 0x35],
        _ => [0x56, 0x5e, 0x6b],
    };
    Color32::from_rgb(red, green, blue)
}

pub fn severity(severity: Severity) -> Color32 {
    if severity == Severity::Warning { either(0xf2cf63, 0x8a6800) } else { bad() }
}
