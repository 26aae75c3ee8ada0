//! The graph's parameters.

use crate::base::words::{readable, shortened};
use crate::document::{Parameter, Value, free_name};
use crate::editor::edits::names::is_usable;
use crate::editor::edits::parameters;
use crate::editor::session::Session;
use crate::editor::theme;
use crate::editor::widgets::{self, EditField, Scrub, heading};
use crate::expression::Expression;
use crate::node::Range;
use crate::shape::Colour;
use eframe::egui::*;
use smol_str::SmolStr;

pub fn show(ui: &mut Ui, session: &mut Session) {
    let graph = session.graph().clone();
    let mut head = heading(ui, "Parameters");
    let add = widgets::end_button(ui, &mut head, "➕", "Add a parameter");
    Popup::menu(&add)
        .close_behavior(PopupCloseBehavior::CloseOnClickOutside)
        .show(|ui| new_parameter(ui, session));
    if graph.parameters().next().is_none() {
        ui.weak("Add one, then use its name in any number.");
    }
    for (name, parameter) in graph.parameters() {
        let (label, mut rect) = widgets::row(ui, name, theme::text());
        if !parameter.help().is_empty() {
            label.on_hover_text(widgets::plain(parameter.help()));
        }
        let more = widgets::end_button(ui, &mut rect, "⚙", &format!("Settings of {name}"));
        Popup::menu(&more)
            .close_behavior(PopupCloseBehavior::CloseOnClickOutside)
            .show(|ui| settings(ui, session, name, parameter));
        if let Some(text) = given_by_caller(session, name) {
            let label = Label::new(RichText::new(text).color(theme::expression())).truncate();
            ui.new_child(UiBuilder::new().max_rect(rect).layout(Layout::left_to_right(Align::Center)))
                .add(label);
        } else if let Some(value) = control(ui, rect, name, parameter) {
            session.edit(|graph| graph.set_parameter(name, "value", value));
        }
    }
}

/// Inside a group, a parameter that its call sets: the value in this run, and where that comes from.
fn given_by_caller(session: &Session, name: &str) -> Option<String> {
    let (_, given) = session.given.iter().find(|(field, _)| field == name)?;
    let given = widgets::in_words(given);
    let call = session.trail().last()?;
    let value = session
        .evaluated
        .focus()
        .arguments
        .iter()
        .find(|(other, _)| other == name)
        .map(|(_, value)| value.as_number().map_or_else(|| value.to_string(), readable));
    Some(match value.filter(|value| *value != given) {
        Some(value) => format!("{value}, set by {call}: {given}"),
        None => format!("{given}, set by {call}"),
    })
}

fn control(ui: &mut Ui, mut rect: Rect, name: &str, parameter: Parameter) -> Option<Value> {
    let id = Id::new(("parameter", name));
    let mut number = match parameter.value() {
        Value::Flag(on) => return widgets::flag(ui, rect, id, name, *on),
        Value::Text(text) if parameter.choices().next().is_some() => {
            return widgets::choice(ui, rect, id, name, text, parameter.choices().map(SmolStr::as_str));
        }
        Value::Text(text) if Colour::parse(text).is_some() => {
            return widgets::colour(ui, rect, id, name, text);
        }
        Value::Text(text) => {
            return EditField::text(id, name, text).typed(ui, rect).map(|text| text.as_str().into());
        }
        other => other.as_number()?,
    };
    let [min, max, step] = ["min", "max", "step"].map(|field| parameter.number(field));
    let range = Range::of(parameter);
    let step = step.filter(|step| *step > 0.0);
    let mut slid = None;
    if min.is_some() && max.is_some() && (range.max - range.min).is_normal() {
        let (track, rest) = rect.split_left_right_at_x(rect.right() - 48.0);
        let mut child = ui.new_child(UiBuilder::new().id(id.with("slider")).max_rect(track));
        child.spacing_mut().slider_width = track.width() - 6.0;
        let slider =
            Slider::new(&mut number, range.min..=range.max).show_value(false).clamping(SliderClamping::Edits);
        let response = child.add(slider.step_by(step.unwrap_or(0.0)));
        response.widget_info(|| WidgetInfo::slider(true, number, format!("{name} slider")));
        slid = response.changed().then_some(number);
        rect = rest;
    }
    let scrub = Scrub {
        range,
        whole: step.is_some_and(|step| step.fract() == 0.0),
        unit: parameter.unit(),
        ..Scrub::FREE
    };
    let typed = widgets::number(ui, rect, id, name, parameter.value(), scrub, parameter.value());
    let typed = typed.and_then(|value| {
        value.as_number().or_else(|| Expression::constant(value.as_text()?)?.number().ok())
    });
    Some(readable(slid.or(typed)?.max(range.min).min(range.max)).parse::<f64>().ok()?.into())
}

fn new_parameter(ui: &mut Ui, session: &mut Session) {
    let id = Id::new("new parameter");
    let mut name = ui.data(|data| data.get_temp::<String>(id)).unwrap_or_default();
    let typing = ui.add(
        TextEdit::singleline(&mut name)
            .id(id.with("name"))
            .hint_text("Name, such as storeys")
            .desired_width(170.0),
    );
    let entered = typing.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter));
    if ui.memory(|memory| memory.focused().is_none()) && !ui.input(|input| input.pointer.any_down()) {
        typing.request_focus();
    }
    let wanted = if name.trim().is_empty() {
        free_name("size", |name| session.graph().parameter(name).is_some())
    } else {
        name.trim().into()
    };
    let objection = match session.graph().parameter(&wanted) {
        Some(_) => Some("That name is taken."),
        None => (!is_usable(&wanted)).then_some("Use letters, digits and _, and no reserved word."),
    };
    if let Some(objection) = objection {
        ui.colored_label(theme::bad(), objection);
    }
    let kinds: [(&str, Value, &[f64]); 5] = [
        ("Number", 1.0.into(), &[0.0, 10.0]),
        ("Whole number", 3.0.into(), &[0.0, 20.0, 1.0]),
        ("On or off", true.into(), &[]),
        ("Colour", "#c8bfa8".into(), &[]),
        ("Text", "".into(), &[]),
    ];
    for (index, (label, value, bounds)) in kinds.into_iter().enumerate() {
        if (ui.add_enabled(objection.is_none(), Button::new(label)).clicked() || (entered && index == 0))
            && objection.is_none()
        {
            session.edit(|graph| {
                graph.set_parameter(&wanted, "value", value);
                for (field, bound) in ["min", "max", "step"].into_iter().zip(bounds) {
                    graph.set_parameter(&wanted, field, (*bound).into());
                }
            });
            name.clear();
            ui.memory_mut(|memory| memory.surrender_focus(typing.id));
            ui.close();
        }
    }
    ui.data_mut(|data| data.insert_temp(id, name));
}

fn settings(ui: &mut Ui, session: &mut Session, name: &str, parameter: Parameter) {
    ui.set_width(240.0);
    let id = Id::new(("settings", name));
    let (_, rect) = widgets::row(ui, "name", theme::text());
    if let Some(new) = EditField::text(id.with("name"), "parameter name", name).typed(ui, rect) {
        return parameters::rename_parameter(session, name, new.trim());
    }
    for field in ["min", "max", "step"].into_iter().filter(|_| parameter.value().as_number().is_some()) {
        let (_, rect) = widgets::row(ui, field, theme::text());
        match (widgets::optional_number(ui, rect, id.with(field), field, parameter.number(field)), field) {
            (Some(min), "min") if parameter.number("max").is_some_and(|max| min > max) => {
                session.refuse("`min` cannot be above `max`.")
            }
            (Some(max), "max") if parameter.number("min").is_some_and(|min| min > max) => {
                session.refuse("`max` cannot be below `min`.")
            }
            (Some(bound), _) => session.edit(|graph| graph.set_parameter(name, field, bound.into())),
            (None, _) => {}
        }
    }
    if parameter.value().as_text().is_some() {
        let (_, rect) = widgets::row(ui, "choices", theme::text());
        let choices = parameter.choices().map(SmolStr::as_str).collect::<Vec<_>>().join(", ");
        if let Some(typed) = EditField::text(id.with("choices"), "choices", &choices).typed(ui, rect) {
            let choices = Value::list(
                typed.split(',').map(str::trim).filter(|choice| !choice.is_empty()).map(Value::from),
            );
            session.edit(|graph| graph.set_parameter(name, "choices", choices));
        }
    }
    let (_, rect) = widgets::row(ui, "help", theme::text());
    if let Some(help) = EditField::text(id.with("help"), "help", parameter.help()).typed(ui, rect) {
        session.edit(|graph| graph.set_parameter(name, "help", help.as_str().into()));
    }
    if is_removed(ui, id.with("asks"), || parameters::users_of(session, name)) {
        session.edit(|graph| graph.remove_parameter(name));
        ui.close();
    }
}

/// It asks first if any node uses the parameter.
fn is_removed(ui: &mut Ui, id: Id, users: impl Fn() -> Vec<SmolStr>) -> bool {
    // The question lapses when its menu closes.
    let pass = ui.ctx().cumulative_pass_nr();
    let was_asking = ui.data(|data| data.get_temp::<u64>(id)).is_some_and(|last| last + 1 >= pass);
    if !was_asking && !ui.button("Remove the parameter").clicked() {
        return false;
    }
    let users = users();
    if users.is_empty() {
        return true;
    }
    ui.data_mut(|data| data.insert_temp(id, pass));
    ui.colored_label(theme::bad(), format!("It is used by {}.", shortened(&users.join(", "))));
    ui.button("Remove it all the same").clicked()
}
