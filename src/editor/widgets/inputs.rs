//! Fields for choices, flags, colours and text, and which field suits which input.

use super::edit_field::EditField;
use super::layout::fitted;
use super::numbers::{self, Scrub};
use crate::base::words::counted;
use crate::document::Value;
use crate::editor::theme;
use crate::node::{Handle, Input, InputType};
use crate::shape::Colour;
use eframe::egui::*;

pub fn choice<'a>(
    ui: &mut Ui,
    rect: Rect,
    id: Id,
    label: &str,
    current: &str,
    choices: impl Iterator<Item = &'a str>,
) -> Option<Value> {
    let response = ui.interact(rect, id, Sense::click());
    response.widget_info(|| WidgetInfo::labeled(WidgetType::ComboBox, true, label));
    ui.painter().rect_filled(rect, 3.0, ui.style().interact(&response).weak_bg_fill);
    let inner = rect.shrink2(vec2(4.0, 0.0));
    let font = TextStyle::Body.resolve(ui.style());
    fitted(
        ui.painter(),
        inner.with_max_x(inner.right() - rect.height() * 0.6),
        Align::Min,
        current,
        font.clone(),
        theme::text(),
    );
    ui.painter().text(inner.right_center(), Align2::RIGHT_CENTER, "⏷", font, theme::faint());
    let menu = |ui: &mut Ui| {
        choices.fold(None, |chosen, choice| {
            ui.selectable_label(choice.eq_ignore_ascii_case(current), choice)
                .clicked()
                .then(|| choice.into())
                .or(chosen)
        })
    };
    Popup::menu(&response).show(menu)?.inner
}

pub fn flag(ui: &mut Ui, rect: Rect, id: Id, label: &str, mut flag: bool) -> Option<Value> {
    let response = ui
        .new_child(UiBuilder::new().id(id).max_rect(rect).layout(Layout::left_to_right(Align::Center)))
        .add(Checkbox::without_text(&mut flag));
    response.widget_info(|| WidgetInfo::selected(WidgetType::Checkbox, true, flag, label));
    response.changed().then_some(flag.into())
}

pub fn colour(ui: &mut Ui, rect: Rect, id: Id, label: &str, text: &str) -> Option<Value> {
    let (swatch, rest) = rect.split_left_right_at_x(rect.left() + 1.3 * rect.height());
    let typed = EditField::text(id, label, text).typed(ui, rest.with_min_x(rest.left() + 2.0));
    // The swatch stays while the text is wrong, as the way to mend it.
    let Some(Colour(mut channels)) =
        Colour::parse(text).or((!text.contains('{')).then_some(Colour([0x80; 3])))
    else {
        return typed.map(|text| text.as_str().into());
    };
    let mut child = ui.new_child(UiBuilder::new().id(id.with("swatch")).max_rect(swatch));
    child.spacing_mut().interact_size = swatch.size();
    let picked = child.color_edit_button_srgb(&mut channels).changed().then(|| Colour(channels).to_string());
    picked.or(typed).map(|text| text.as_str().into())
}

/// The one-line editor that suits an input.
pub fn input(ui: &mut Ui, rect: Rect, id: Id, label: &str, input: &Input, value: &Value) -> Option<Value> {
    let text = value.as_text().map_or_else(|| value.to_string(), ToString::to_string);
    match (&input.takes, value) {
        (InputType::Flag, Value::Flag(on)) if !input.is_condition => flag(ui, rect, id, label, *on),
        (
            InputType::Number
            | InputType::Whole
            | InputType::Flag
            | InputType::Scalar
            | InputType::Field
            | InputType::Formula(_),
            _,
        ) => {
            let when_cleared = if input.may_be_empty { &Value::empty() } else { &input.default };
            numbers::number(ui, rect, id, label, value, Scrub::of(input), when_cleared)
        }
        (InputType::Vector, _) if value.parts().count() == 3 => {
            numbers::tuple(ui, rect, id, label, value, input)
        }
        (InputType::Choice(choices), _) if !text.contains('{') => {
            choice(ui, rect, id, label, &text, choices.iter().map(|choice| choice.as_str()))
        }
        (InputType::Colour, _) => colour(ui, rect, id, label, &text),
        // A group's parameter is a colour by its default.
        (InputType::Text, _)
            if input.default.as_text().is_some_and(|usual| Colour::parse(usual).is_some()) =>
        {
            colour(ui, rect, id, label, &text)
        }
        (InputType::Text | InputType::File | InputType::Choice(_), _) => {
            let field = EditField {
                colour: if text.contains('{') { theme::expression() } else { theme::text() },
                ..EditField::text(id, label, &text)
            };
            field.typed(ui, rect).map(|text| text.as_str().into())
        }
        (takes, _) => {
            let shown = match takes {
                InputType::Points(_) if input.handle == Some(Handle::Arcs) => {
                    counted(value.parts().count(), "arc")
                }
                InputType::Points(_) => counted(value.parts().count(), "point"),
                InputType::Rings => counted(value.parts().count(), "outline"),
                _ => text.clone(),
            };
            written(ui, rect, EditField { shown: &shown, ..EditField::text(id, label, &text) })
        }
    }
}

/// Any value, typed as RON. What cannot be read is kept as text, so that the node names the fault and nothing is lost.
pub fn written(ui: &mut Ui, rect: Rect, field: EditField) -> Option<Value> {
    field.typed(ui, rect).map(|text| Value::parse(&text).unwrap_or_else(|_| text.as_str().into()))
}
