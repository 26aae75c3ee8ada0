//! The field of a colour, and its picker.

use super::edit_field::EditField;
use super::menus::form;
use super::rows::cells;
use super::slider::slider_row;
use crate::document::Value;
use crate::editor::theme::{self, space};
use crate::shape::Colour;
use eframe::egui::ecolor::{hsv_from_rgb, rgb_from_hsv};
use eframe::egui::*;

/// The columns of the picker, in degrees. The first is grey.
const HUES: [(&str, Option<f64>); 10] = [
    ("grey", None),
    ("red", Some(4.0)),
    ("terracotta", Some(18.0)),
    ("ochre", Some(36.0)),
    ("yellow", Some(50.0)),
    ("olive", Some(80.0)),
    ("green", Some(140.0)),
    ("teal", Some(185.0)),
    ("blue", Some(212.0)),
    ("violet", Some(280.0)),
];
/// Its rows, by saturation and brightness.
const TONES: [(&str, f64, f64); 4] =
    [("Pale", 10.0, 94.0), ("Light", 30.0, 80.0), ("Deep", 58.0, 58.0), ("Dark", 55.0, 26.0)];

/// A swatch that opens a picker, and the colour as text.
pub fn colour(ui: &mut Ui, rect: Rect, id: Id, label: &str, text: &str) -> Option<Value> {
    let (swatch, rest) = rect.split_left_right_at_x(rect.left() + rect.height());
    let typed = EditField::text(id, label, text).typed(ui, rest.with_min_x(rest.left() + space::TINY));
    // The swatch stays while the text is wrong, as the way to mend it.
    let current = Colour::parse(text).or((!text.contains('{')).then_some(Colour([0x80; 3])));
    let picked = current.and_then(|current| {
        let button = chip(ui, swatch, id.with("swatch"), &format!("Picker for {label}"), current);
        form(&button, |ui| palette(ui).or(sliders(ui, id.with("sliders"), current)))?
    });
    picked.map(|colour| colour.to_string()).or(typed).map(|text| text.as_str().into())
}

fn chip(ui: &Ui, rect: Rect, id: Id, name: &str, colour: Colour) -> Response {
    let response = ui.interact(rect, id, Sense::click());
    response.widget_info(|| WidgetInfo::labeled(WidgetType::ColorButton, true, name));
    let edge = Stroke::new(1.0, if response.hovered() { theme::text() } else { theme::on() });
    ui.painter().rect(rect, space::CORNER, theme::of_colour(colour), edge, StrokeKind::Inside);
    response
}

fn palette(ui: &mut Ui) -> Option<Colour> {
    let mut picked = None;
    for (tone, saturation, brightness) in TONES {
        let (id, row) = ui.allocate_space(vec2(ui.available_width(), space::ROW));
        ui.add_space(space::TINY - ui.spacing().item_spacing.y);
        for (cell, (name, hue)) in cells(row, HUES.len()).zip(HUES) {
            let colour = mixed(hue.map_or([0.0, 0.0, brightness], |hue| [hue, saturation, brightness]));
            if chip(ui, cell, id.with(name), &format!("{tone} {name}"), colour).clicked() {
                picked = Some(colour);
            }
        }
    }
    ui.add_space(space::MEDIUM);
    picked
}

fn sliders(ui: &mut Ui, id: Id, current: Colour) -> Option<Colour> {
    // A grey has no hue, so the one that the slider was left at is kept.
    let kept = ui.data(|data| data.get_temp::<[f64; 3]>(id)).filter(|kept| mixed(*kept) == current);
    let before = kept.unwrap_or_else(|| {
        let (hue, saturation, brightness) = hsv_from_rgb(current.0.map(|channel| f32::from(channel) / 255.0));
        [360.0 * hue, 100.0 * saturation, 100.0 * brightness].map(|number| f64::from(number.round()))
    });
    let mut after = before;
    let rows = [("Hue", 360.0, "°"), ("Saturation", 100.0, "%"), ("Brightness", 100.0, "%")];
    for ((label, most, unit), number) in rows.into_iter().zip(&mut after) {
        slider_row(ui, label, number, 0.0..=most, unit);
        *number = number.round();
    }
    ui.data_mut(|data| data.insert_temp(id, after));
    (after != before).then(|| mixed(after))
}

/// From degrees and two percentages.
fn mixed([hue, saturation, brightness]: [f64; 3]) -> Colour {
    let shares = [hue / 360.0, saturation / 100.0, brightness / 100.0].map(|share| share as f32);
    Colour(rgb_from_hsv(shares.into()).map(|channel| (255.0 * channel).round() as u8))
}
