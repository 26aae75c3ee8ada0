//! Dressing egui's own widgets.

use super::colours::{self, IS_DARK};
use super::{fonts, space};
use eframe::egui::style::{HandleShape, ScrollStyle};
use eframe::egui::*;

pub fn install(ctx: &Context, is_dark: bool) {
    IS_DARK.set(is_dark);
    let theme = if is_dark { Theme::Dark } else { Theme::Light };
    ctx.set_fonts(fonts::definitions());
    ctx.set_theme(theme);
    ctx.style_mut_of(theme, |style| {
        style.text_styles = [
            (TextStyle::Small, fonts::small()),
            (TextStyle::Body, fonts::body()),
            (TextStyle::Button, fonts::body()),
            (TextStyle::Heading, fonts::title()),
            (TextStyle::Monospace, FontId::monospace(fonts::body().size)),
        ]
        .into();
        style.interaction.selectable_labels = false;
        set_spacing(&mut style.spacing);
        set_visuals(&mut style.visuals);
    });
}

fn set_spacing(spacing: &mut Spacing) {
    spacing.item_spacing = vec2(space::MEDIUM, space::SMALL);
    spacing.button_padding = vec2(space::MEDIUM, space::TINY);
    spacing.interact_size.y = space::ROW;
    spacing.menu_margin = space::MEDIUM.into();
    spacing.window_margin = space::LARGE.into();
    spacing.icon_spacing = space::MEDIUM;
    spacing.slider_rail_height = space::SMALL;
    spacing.tooltip_width = 320.0;
    // A bar that shows while the pointer is elsewhere tells that there is more.
    spacing.scroll =
        ScrollStyle { dormant_handle_opacity: 0.3, bar_width: space::MEDIUM, ..ScrollStyle::floating() };
}

fn set_visuals(visuals: &mut Visuals) {
    let edge = Stroke::new(1.0, colours::line());
    let shadow = Color32::from_black_alpha(if colours::is_dark() { 110 } else { 36 });
    visuals.panel_fill = colours::panel();
    visuals.window_fill = colours::raised();
    visuals.window_stroke = edge;
    visuals.extreme_bg_color = colours::control();
    visuals.faint_bg_color = colours::raised();
    visuals.weak_text_color = Some(colours::faint());
    visuals.selection.bg_fill = colours::on();
    visuals.selection.stroke = Stroke::new(1.0, colours::text());
    visuals.text_cursor.stroke.color = colours::text();
    visuals.window_corner_radius = space::CARD_CORNER.into();
    visuals.menu_corner_radius = space::CARD_CORNER.into();
    visuals.popup_shadow = Shadow { offset: [0, 4], blur: 16, spread: 0, color: shadow };
    visuals.window_shadow = visuals.popup_shadow;
    if colours::is_dark() {
        // egui's own curve for light text thickens it so much that the two weights look alike.
        visuals.text_options.color_transfer_function = epaint::FontColorTransferFunction::Gamma(0.85);
    }
    visuals.handle_shape = HandleShape::Circle;
    let widgets = &mut visuals.widgets;
    for (state, fill) in [
        (&mut widgets.noninteractive, colours::control()),
        (&mut widgets.inactive, colours::control()),
        (&mut widgets.hovered, colours::hovered()),
        (&mut widgets.active, colours::hovered()),
        (&mut widgets.open, colours::hovered()),
    ] {
        state.weak_bg_fill = fill;
        state.bg_fill = colours::on();
        state.bg_stroke = Stroke::NONE;
        state.fg_stroke = Stroke::new(1.5, colours::text());
        state.corner_radius = space::CORNER.into();
        state.expansion = 0.0;
    }
    widgets.noninteractive.bg_stroke = edge;
}

pub fn menu_style(style: &mut Style) {
    style.spacing.item_spacing.y = 0.0;
    style.visuals.widgets.inactive.weak_bg_fill = Color32::TRANSPARENT;
}

/// Around whatever floats over a pane.
pub fn floating(style: &Style) -> Frame {
    Frame::popup(style).inner_margin(space::MEDIUM)
}
