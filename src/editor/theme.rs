//! Colours and spacing.

use crate::engine::Severity;
use crate::node::PortType;
use eframe::egui::{Color32, Context, Theme, vec2};

pub const ACCENT: Color32 = Color32::from_rgb(0xf0, 0xa8, 0x4a);
pub const CANVAS: Color32 = Color32::from_rgb(0x1f, 0x21, 0x24);
/// The colour that egui-graph-edit gives a node's body.
pub const CARD: Color32 = Color32::from_gray(0x3f);
pub const TEXT: Color32 = Color32::from_gray(0xe4);
pub const FAINT: Color32 = Color32::from_gray(0xa8);
pub const EXPRESSION: Color32 = Color32::from_rgb(0xb9, 0xd9, 0xff);
pub const GOOD: Color32 = Color32::from_rgb(0x8f, 0xd1, 0x8f);
pub const BAD: Color32 = Color32::from_rgb(0xff, 0x80, 0x78);

pub fn install(ctx: &Context) {
    ctx.set_theme(Theme::Dark);
    ctx.all_styles_mut(|style| {
        style.visuals.panel_fill = Color32::from_rgb(0x2b, 0x2d, 0x30);
        style.visuals.window_fill = Color32::from_rgb(0x30, 0x32, 0x36);
        style.visuals.widgets.noninteractive.fg_stroke.color = Color32::from_gray(0xcc);
        style.visuals.widgets.inactive.fg_stroke.color = TEXT;
        style.visuals.widgets.inactive.weak_bg_fill = Color32::from_gray(0x48);
        style.visuals.widgets.inactive.bg_fill = Color32::from_gray(0x55);
        style.visuals.selection.bg_fill = Color32::from_rgb(0x9a, 0x66, 0x22);
        style.visuals.selection.stroke.color = Color32::WHITE;
        style.visuals.slider_trailing_fill = true;
        style.spacing.item_spacing = vec2(6.0, 5.0);
        style.spacing.interact_size.y = 20.0;
        style.interaction.selectable_labels = false;
    });
}

pub fn port(carries: Option<PortType>) -> Color32 {
    match carries {
        Some(PortType::Shapes) => Color32::from_rgb(0x5f, 0xc9, 0xa7),
        Some(PortType::Field) => Color32::from_rgb(0xe8, 0xb0, 0x5c),
        Some(PortType::Number) => Color32::from_rgb(0xa6, 0xb4, 0xf5),
        None => Color32::GRAY,
    }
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
        "Terrain" => [0x4c, 0x74, 0x3c],
        "Finishing" => [0x8c, 0x48, 0x6c],
        "Groups" => [0x55, 0x70, 0x35],
        _ => [0x56, 0x5e, 0x6b],
    };
    Color32::from_rgb(red, green, blue)
}

pub fn severity(severity: Severity) -> Color32 {
    if severity == Severity::Warning { Color32::from_rgb(0xf2, 0xcf, 0x63) } else { BAD }
}
