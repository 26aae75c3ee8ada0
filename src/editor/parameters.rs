//! The graph's parameters and outputs.

use super::fields::{self, Field, Scrub};
use super::session::Session;
use super::theme;
use crate::base::words::readable;
use crate::document::{Parameter, RESERVED, Value, free_name};
use crate::expression::Expression;
use crate::node::Range;
use crate::shape::Colour;
use eframe::egui::*;
use smol_str::SmolStr;

pub fn heading(ui: &mut Ui, title: &str) -> Rect {
    ui.add_space(4.0);
    let (_, rect) = ui.allocate_space(vec2(ui.available_width(), 22.0));
    fields::fitted(
        ui.painter(),
        rect,
        Align::Min,
        title,
        FontId::proportional(15.0),
        ui.visuals().strong_text_color(),
    );
    rect
}

/// Whether expressions can use this as the name of a parameter.
pub fn is_usable(name: &str) -> bool {
    let is_name =
        Expression::parse(name).is_ok_and(|read| matches!(read.names(), [only] if only.text == name));
    is_name && !RESERVED.contains(&name) && !name.starts_with('_')
}

pub fn parameters(ui: &mut Ui, session: &mut Session) {
    let graph = session.graph().clone();
    let mut head = heading(ui, "Parameters");
    let add = fields::end_button(ui, &mut head, "➕", "Add a parameter");
    Popup::menu(&add)
        .close_behavior(PopupCloseBehavior::CloseOnClickOutside)
        .show(|ui| new_parameter(ui, session));
    if graph.parameters().next().is_none() {
        ui.weak("Add one, then use its name in any number.");
    }
    for (name, parameter) in graph.parameters() {
        let (label, mut rect) = fields::row(ui, name, theme::text());
        if !parameter.help().is_empty() {
            label.on_hover_text(parameter.help());
        }
        let more = fields::end_button(ui, &mut rect, "⚙", &format!("Settings of {name}"));
        Popup::menu(&more)
            .close_behavior(PopupCloseBehavior::CloseOnClickOutside)
            .show(|ui| settings(ui, session, name, parameter));
        if let Some(value) = control(ui, rect, name, parameter) {
            session.edit(|graph| graph.set_parameter(name, "value", value));
        }
    }
}

fn control(ui: &mut Ui, mut rect: Rect, name: &str, parameter: Parameter) -> Option<Value> {
    let id = Id::new(("parameter", name));
    let mut number = match parameter.value() {
        Value::Flag(on) => return fields::flag(ui, rect, id, name, *on),
        Value::Text(text) if parameter.choices().next().is_some() => {
            return fields::choice(ui, rect, id, name, text, parameter.choices().map(SmolStr::as_str));
        }
        Value::Text(text) if Colour::parse(text).is_some() => {
            return fields::colour(ui, rect, id, name, text);
        }
        Value::Text(text) => {
            return Field::text(id, name, text).typed(ui, rect).map(|text| text.as_str().into());
        }
        other => other.as_number()?,
    };
    let [min, max, step] = ["min", "max", "step"].map(|field| parameter.number(field));
    let (range, step) = (
        Range { min: min.unwrap_or(f64::MIN), max: max.unwrap_or(f64::MAX) },
        step.filter(|step| *step > 0.0),
    );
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
    let scrub = Scrub { range, whole: step.is_some_and(|step| step.fract() == 0.0), ..Scrub::FREE };
    let typed = fields::number(ui, rect, id, name, parameter.value(), scrub, parameter.value());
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
    objection.into_iter().for_each(|objection| drop(ui.colored_label(theme::bad(), objection)));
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
                ["min", "max", "step"]
                    .into_iter()
                    .zip(bounds)
                    .for_each(|(field, bound)| graph.set_parameter(&wanted, field, (*bound).into()));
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
    for field in ["min", "max", "step"].into_iter().filter(|_| parameter.value().as_number().is_some()) {
        let (_, rect) = fields::row(ui, field, theme::text());
        match (fields::optional_number(ui, rect, id.with(field), field, parameter.number(field)), field) {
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
        let ((_, rect), choices) = (
            fields::row(ui, "choices", theme::text()),
            parameter.choices().map(SmolStr::as_str).collect::<Vec<_>>().join(", "),
        );
        if let Some(typed) = Field::text(id.with("choices"), "choices", &choices).typed(ui, rect) {
            let choices = Value::list(
                typed.split(',').map(str::trim).filter(|choice| !choice.is_empty()).map(Value::from),
            );
            session.edit(|graph| graph.set_parameter(name, "choices", choices));
        }
    }
    let (_, rect) = fields::row(ui, "help", theme::text());
    if let Some(help) = Field::text(id.with("help"), "help", parameter.help()).typed(ui, rect) {
        session.edit(|graph| graph.set_parameter(name, "help", help.as_str().into()));
    }
    if ui.button("Remove the parameter").clicked() {
        session.edit(|graph| graph.remove_parameter(name));
        ui.close();
    }
}

/// Gives the node that was clicked, to be shown.
pub fn outputs(ui: &mut Ui, session: &mut Session) -> Option<SmolStr> {
    let (graph, mut clicked) = (session.graph().clone(), None);
    heading(ui, "Outputs");
    if graph.outputs().next().is_none() {
        ui.weak("Select a node and press O to show and export it.");
    }
    for (name, wire) in graph.outputs() {
        let (id, mut rect) = ui.allocate_space(vec2(ui.available_width(), 20.0));
        if fields::end_button(ui, &mut rect, "🗙", &format!("Remove the output {name}")).clicked() {
            session.edit(|graph| graph.remove_output(name));
        }
        if session.trail().is_empty()
            && fields::end_button(ui, &mut rect, "📌", &format!("Pin the result of {name} as a check"))
                .clicked()
        {
            session.pin(name);
        }
        let (own, source) = rect.split_left_right_at_fraction(0.5);
        match Field::text(Id::new(("output", name)), &format!("output {name}"), name)
            .typed(ui, own)
            .as_deref()
            .map(str::trim)
        {
            Some(new) if graph.outputs().any(|(other, _)| other == new) => {
                session.refuse(format!("There is an output called `{new}` already."))
            }
            Some(new) if !new.is_empty() => session.rename_output(name, new),
            _ => {}
        }
        fields::fitted(
            ui.painter(),
            source.shrink2(vec2(6.0, 0.0)),
            Align::Min,
            format!("from {wire}"),
            FontId::proportional(12.5),
            theme::faint(),
        );
        if ui.interact(source, id, Sense::CLICK).on_hover_cursor(CursorIcon::PointingHand).clicked() {
            clicked = Some(wire.node);
        }
    }
    clicked
}
