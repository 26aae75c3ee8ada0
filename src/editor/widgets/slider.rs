//! A thin slider.

use super::edit_field::EditField;
use super::rows::Row;
use crate::base::words::rounded;
use crate::editor::theme::{self, space};
use crate::editor::wording::with_unit;
use eframe::egui::*;
use std::ops::RangeInclusive;

const KNOB_RADIUS: f32 = 5.0;

/// Gives the number when it is moved. `step` is zero for none.
pub fn slider(
    ui: &mut Ui,
    rect: Rect,
    name: &str,
    mut number: f64,
    range: RangeInclusive<f64>,
    step: f64,
) -> Option<f64> {
    // egui's slider does the dragging, the keys and the round numbers, unseen.
    let mut unseen = ui.new_child(UiBuilder::new().id_salt(name).max_rect(rect));
    unseen.set_opacity(0.0);
    unseen.spacing_mut().slider_width = rect.width();
    unseen.spacing_mut().interact_size.y = rect.height();
    let slider = Slider::new(&mut number, range.clone()).show_value(false).clamping(SliderClamping::Edits);
    let response = unseen.add(slider.step_by(step));
    response.widget_info(|| WidgetInfo::slider(true, number, name));

    let track = Rect::from_center_size(rect.center(), vec2(rect.width(), space::TINY));
    let share = remap_clamp(number, range, 0.0..=1.0) as f32;
    let knob = pos2(lerp(track.x_range().shrink(KNOB_RADIUS), share), track.center().y);
    let radius = if response.hovered() || response.dragged() { KNOB_RADIUS + 1.0 } else { KNOB_RADIUS };
    ui.painter().rect_filled(track, space::TINY, theme::on());
    ui.painter().rect_filled(track.with_max_x(knob.x), space::TINY, theme::faint());
    ui.painter().circle(knob, radius, theme::BRIGHT, Stroke::new(1.0, theme::faint()));
    response.changed().then_some(number)
}

/// A row with a slider, and a field to type the same number in.
pub fn slider_row(ui: &mut Ui, label: &str, number: &mut f64, range: RangeInclusive<f64>, unit: &str) {
    let shown = with_unit(rounded(*number, 2), unit);
    let read = |text: &str| text.trim().trim_end_matches(unit).trim().parse().ok();
    worded_slider_row(ui, label, number, range, &shown, read);
}

/// A [`slider_row`] whose number is `shown` in a way of its own, and `read` back from that.
pub fn worded_slider_row(
    ui: &mut Ui,
    label: &str,
    number: &mut f64,
    range: RangeInclusive<f64>,
    shown: &str,
    read: impl Fn(&str) -> Option<f64>,
) {
    const LABEL: f32 = 88.0;
    const FIELD: f32 = 72.0;
    let row = Row::divided(ui, label, LABEL);
    let (track, field) = row.field.split_left_right_at_x(row.field.right() - FIELD);
    let track = track.with_max_x(track.right() - space::MEDIUM);
    let slid = slider(ui, track, &format!("{label} slider"), *number, range.clone(), 0.0);
    let typed = EditField::text(Id::new(("slider", label)), label, shown).typed(ui, field);
    if let Some(new) = slid.or(typed.and_then(|text| read(&text))).filter(|new| new.is_finite()) {
        *number = new.max(*range.start()).min(*range.end());
    }
}
