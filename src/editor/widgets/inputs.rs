//! Fields for choices, flags, colours and text, and which field suits which input.

use super::colour::colour;
use super::edit_field::{EditField, margin_of};
use super::menus::choose;
use super::numbers::{self, Scrub};
use super::text::fitted;
use crate::base::words::{counted, readable};
use crate::document::Value;
use crate::editor::theme::{self, icons, space};
use crate::editor::wording::{expression_in_words, in_words, with_unit, worded};
use crate::node::{Handle, Input, InputType};
use crate::shape::Colour;
use eframe::egui::*;

/// A field that opens a list of labelled values. Gives the one that is chosen.
pub fn choice<T: PartialEq>(
    ui: &mut Ui,
    rect: Rect,
    id: Id,
    label: &str,
    (current, shown): (&T, &str),
    choices: impl IntoIterator<Item = (T, String)>,
) -> Option<T> {
    let response = ui.interact(rect, id, Sense::click());
    response.widget_info(|| WidgetInfo {
        current_text_value: Some(shown.to_owned()),
        ..WidgetInfo::labeled(WidgetType::ComboBox, true, label)
    });
    let painter = ui.painter();
    painter.rect_filled(
        rect,
        space::CORNER,
        if response.hovered() { theme::hovered() } else { theme::control() },
    );
    let (text, caret) = rect.split_left_right_at_x(rect.right() - 0.8 * rect.height());
    let text = text.with_min_x(text.left() + margin_of(rect));
    fitted(painter, text, Align::Min, shown, TextStyle::Body.resolve(ui.style()), theme::text());
    icons::DOWN.paint_scaled(painter, caret.center(), 0.7 * rect.height() / space::ROW, theme::faint());
    choose(&response, current, choices)
}

/// A [`choice`] among the names that a file may give.
pub fn named_choice<'a>(
    ui: &mut Ui,
    rect: Rect,
    id: Id,
    label: &str,
    current: &str,
    names: impl Iterator<Item = &'a str>,
) -> Option<Value> {
    let choices = names.map(|name| (Value::from(name), worded(name)));
    choice(ui, rect, id, label, (&current.into(), &worded(current)), choices)
}

pub fn flag(ui: &mut Ui, rect: Rect, id: Id, label: &str, mut flag: bool) -> Option<Value> {
    let response = ui
        .new_child(UiBuilder::new().id(id).max_rect(rect).layout(Layout::left_to_right(Align::Center)))
        .add(Checkbox::without_text(&mut flag));
    response.widget_info(|| WidgetInfo::selected(WidgetType::Checkbox, true, flag, label));
    response.changed().then_some(flag.into())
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
        (InputType::Vector | InputType::Formulas(_), _) if value.parts().count() == 3 => {
            numbers::tuple(ui, rect, id, label, value, input)
        }
        (InputType::Choice(choices), _) if !text.contains('{') => {
            named_choice(ui, rect, id, label, &text, choices.iter().map(|choice| choice.as_str()))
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
        _ => written(
            ui,
            rect,
            EditField { shown: &shown_value(input, value), ..EditField::text(id, label, &text) },
        ),
    }
}

/// An input's value where it is only read.
pub fn shown_value(input: &Input, value: &Value) -> String {
    let count = value.parts().count();
    match (&input.takes, value) {
        (InputType::Points(_), _) if input.handle == Some(Handle::Arcs) => counted(count, "arc"),
        (InputType::Points(_), _) => counted(count, "point"),
        (InputType::Rings, _) => counted(count, "outline"),
        (InputType::Choice(_), Value::Text(name)) if !name.contains('{') => worded(name),
        (InputType::Number | InputType::Whole, Value::Text(text)) => expression_in_words(text),
        (_, Value::Number(number)) => with_unit(readable(*number), input.unit),
        (_, Value::Flag(is_on)) => if *is_on { "Yes" } else { "No" }.to_owned(),
        _ => in_words(value),
    }
}

/// Any value, typed as RON. What cannot be read is kept as text, so that the node names the fault and nothing is lost.
pub fn written(ui: &mut Ui, rect: Rect, field: EditField) -> Option<Value> {
    field.typed(ui, rect).map(|text| Value::parse(&text).unwrap_or_else(|_| text.as_str().into()))
}
