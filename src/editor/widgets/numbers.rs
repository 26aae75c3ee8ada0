//! Fields for numbers and expressions, alone or side by side.

use super::edit_field::{EditField, FieldEvent, margin_of};
use super::rows::cells;
use super::text::fitted;
use crate::base::words::{exact, readable, rounded};
use crate::document::{Value, Wire};
use crate::editor::theme;
use crate::editor::wording::{expression_in_words, with_unit};
use crate::node::{Input, InputType, Range};
use eframe::egui::*;

/// How a number behaves when it is dragged.
#[derive(Clone, Copy)]
pub struct Scrub {
    pub range: Range,
    pub whole: bool,
    pub unit: &'static str,
    /// What a formula can read besides parameters and tags.
    pub names: &'static [&'static str],
}

impl Scrub {
    pub const FREE: Self = Self { range: Range::ANY, whole: false, unit: "", names: &[] };

    pub fn of(input: &Input) -> Self {
        Self {
            range: input.shown_range(),
            whole: input.takes == InputType::Whole,
            unit: input.unit,
            names: input.own_names(),
        }
    }

    /// How much a point of dragging adds, and the decimals to keep.
    fn pace(self, start: f64, fine: bool) -> (f64, usize) {
        let magnitude = start.abs().max(1.0).log10().floor();
        match (self.whole, self.unit) {
            (true, _) => (0.1 * 10f64.powf((magnitude - 1.0).max(0.0)), 0),
            (_, "°") => (if fine { 0.05 } else { 0.5 }, usize::from(fine)),
            _ => (
                10f64.powf(magnitude) * if fine { 0.001 } else { 0.01 },
                (2.0 - magnitude).max(0.0) as usize + usize::from(fine),
            ),
        }
    }
}

/// A number, an expression or a wire. Empty text gives `fallback`.
pub fn number(
    ui: &mut Ui,
    rect: Rect,
    id: Id,
    label: &str,
    value: &Value,
    scrub: Scrub,
    fallback: &Value,
) -> Option<Value> {
    if let Some(wire) = Wire::of(value) {
        let room = rect.shrink2(vec2(margin_of(rect), 0.0));
        fitted(
            ui.painter(),
            room,
            Align::Min,
            wire,
            TextStyle::Body.resolve(ui.style()),
            theme::expression(),
        );
        return None;
    }
    let text = value.as_text().map_or_else(|| value.to_string(), ToString::to_string);
    let number = value.as_number();
    let shown = match number {
        Some(number) if rect.width() < 2.0 * rect.height() => rounded(number, 2),
        Some(number) => with_unit(readable(number), scrub.unit),
        None if value.is_empty() => "Not set".to_owned(),
        None => expression_in_words(&text),
    };
    let colour = match number {
        Some(_) => theme::text(),
        None if value.is_empty() => theme::faint(),
        None => theme::expression(),
    };
    match (EditField {
        id,
        label,
        shown: &shown,
        text: &text,
        colour,
        scrubs: number.is_some(),
        is_title: false,
        expression: Some(scrub.names),
    })
    .show(ui, rect)
    {
        FieldEvent::Idle => {
            if !ui.ctx().is_being_dragged(id) {
                ui.data_mut(|data| data.remove_temp::<(f64, f64)>(id));
            }
            None
        }
        FieldEvent::Typed(text) => Some(match text.trim() {
            "" => fallback.clone(),
            word @ ("true" | "false") => (word == "true").into(),
            text => text
                .trim_end_matches(scrub.unit)
                .trim_end()
                .parse::<f64>()
                .ok()
                .filter(|number| number.is_finite())
                .map_or_else(|| text.into(), Value::from),
        }),
        FieldEvent::Scrubbed(moved) => {
            // The unrounded value is kept for the length of the drag, or slow drags would never get anywhere.
            let (start, precise) =
                ui.data(|data| data.get_temp(id)).or(number.map(|number| (number, number)))?;
            let (pace, places) = scrub.pace(start, ui.input(|input| input.modifiers.shift));
            let precise = (precise + pace * f64::from(moved)).clamp(scrub.range.min, scrub.range.max);
            ui.data_mut(|data| data.insert_temp(id, (start, precise)));
            let neat: f64 = rounded(precise, places).parse().ok()?;
            (scrub.range.contains(neat) && Some(neat) != number).then_some(neat.into())
        }
    }
}

/// Two or three numbers side by side.
pub fn tuple(ui: &mut Ui, rect: Rect, id: Id, label: &str, value: &Value, input: &Input) -> Option<Value> {
    let mut changed = None;
    for (index, (part, cell)) in value.parts().zip(cells(rect, value.parts().count())).enumerate() {
        let fallback = input
            .default
            .parts()
            .nth(index)
            .filter(|part| part.as_number().is_some())
            .unwrap_or(&Value::Number(0.0));
        let label = format!("{label} {}", ["x", "y", "z"][index % 3]);
        if let Some(part) = number(ui, cell, id.with(index), &label, part, Scrub::of(input), fallback) {
            changed = Some(value.with_part(index, Some(part)));
        }
    }
    changed
}

/// A number that is not set at first.
pub fn optional_number(ui: &mut Ui, rect: Rect, id: Id, label: &str, number: Option<f64>) -> Option<f64> {
    let text = number.map(exact).unwrap_or_default();
    crate::expression::Expression::constant(&EditField::text(id, label, &text).typed(ui, rect)?)?
        .number()
        .ok()
}
