//! The graph's parameters.

use crate::base::words::{readable, shortened};
use crate::document::{Parameter, Value, free_name};
use crate::editor::edits::names::is_usable;
use crate::editor::edits::parameters;
use crate::editor::session::Session;
use crate::editor::theme::{self, icons, space};
use crate::editor::widgets::{self, EditField, Fold, PushButton, Row, Scrub};
use crate::editor::wording::{in_words, no_number, spaced, worded};
use crate::engine::Severity;
use crate::expression::Expression;
use crate::node::Range;
use crate::shape::Colour;
use eframe::egui::*;
use smol_str::SmolStr;
use std::ops::RangeInclusive;

/// Under a number's row.
const SLIDER_HEIGHT: f32 = space::LARGE;

fn fold() -> Fold<'static> {
    Fold::open("Parameters")
}

/// The ends of its slider, if it has one.
fn slider_range(parameter: Parameter) -> Option<RangeInclusive<f64>> {
    parameter.value().as_number()?;
    let (min, max) = parameter.number("min").zip(parameter.number("max"))?;
    ((max - min).is_normal() && min < max).then_some(min..=max)
}

/// What it needs to show them all.
pub fn height(ctx: &Context, session: &Session) -> f32 {
    let row =
        |(_, parameter)| space::ROW + space::SMALL + slider_range(parameter).map_or(0.0, |_| SLIDER_HEIGHT);
    let rows: f32 = session.graph().parameters().map(row).sum();
    space::BAR + if fold().is_open(ctx) && rows > 0.0 { rows + space::SMALL } else { 0.0 }
}

pub fn show(ui: &mut Ui, session: &mut Session) {
    let graph = session.graph().clone();
    let bar = widgets::title_bar(ui);
    let (title, end) = bar.split_left_right_at_x(bar.right() - space::ROW + space::SMALL);
    let count = graph.parameters().count();
    let is_open = fold().summed_up(if count == 0 { "None yet" } else { "" }).header(ui, title);
    let add = widgets::hover_button(ui, end, true, icons::ADD, "Add a parameter");
    widgets::form(&add, |ui| new_parameter(ui, session));
    if is_open && count > 0 {
        widgets::scrolling(ui, session.document, |ui| {
            graph.parameters().for_each(|(name, parameter)| rows(ui, session, name, parameter));
        });
    }
}

fn rows(ui: &mut Ui, session: &mut Session, name: &str, parameter: Parameter) {
    let label = worded(name);
    let given = given_by_caller(session, name);
    let is_short = given.is_none() && parameter.value().as_text().is_none();
    let row = if is_short { Row::short(ui, &label) } else { Row::new(ui, &label) };
    let row = row.explained(name, || parameter.help().to_owned());
    let mut changed = None;
    match &given {
        Some(text) => {
            let label = Label::new(RichText::new(text).color(theme::expression())).truncate();
            widgets::within(ui, row.field).add(label);
        }
        None => changed = control(ui, row.field, session, name, parameter),
    }
    widgets::form(&row.menu_button(ui, &format!("Settings of {label}")), |ui| {
        settings(ui, session, name, parameter)
    });
    if let Some((range, number)) = slider_range(parameter).zip(parameter.value().as_number()) {
        ui.add_space(-space::SMALL);
        let (_, track) = ui.allocate_space(vec2(row.field.right() - ui.max_rect().left(), SLIDER_HEIGHT));
        if given.is_none() {
            let step = parameter.number("step").unwrap_or_default().max(0.0);
            let slid = widgets::slider(ui, track, &format!("{label} slider"), number, range, step);
            changed = slid.and_then(|number| within_range(parameter, number)).or(changed);
        }
    }
    if let Some(value) = changed {
        session.edit(|graph| graph.set_parameter(name, "value", value));
    }
}

fn within_range(parameter: Parameter, number: f64) -> Option<Value> {
    let range = Range::of(parameter);
    Some(readable(number.max(range.min).min(range.max)).parse::<f64>().ok()?.into())
}

/// Inside a group, a parameter that its call sets: the value in this run, and where that comes from.
fn given_by_caller(session: &Session, name: &str) -> Option<String> {
    let (_, given) = session.given.iter().find(|(field, _)| field == name)?;
    let given = in_words(given);
    let call = spaced(session.trail().last()?);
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

fn control(
    ui: &mut Ui,
    rect: Rect,
    session: &mut Session,
    name: &str,
    parameter: Parameter,
) -> Option<Value> {
    let id = Id::new(("parameter", name));
    let label = &worded(name);
    match parameter.value() {
        Value::Flag(on) => widgets::flag(ui, rect, id, label, *on),
        Value::Text(text) if parameter.choices().next().is_some() => {
            widgets::named_choice(ui, rect, id, label, text, parameter.choices().map(SmolStr::as_str))
        }
        Value::Text(text) if Colour::parse(text).is_some() => widgets::colour(ui, rect, id, label, text),
        Value::Text(text) => {
            EditField::text(id, label, text).typed(ui, rect).map(|text| text.as_str().into())
        }
        value => {
            value.as_number()?;
            let whole = parameter.number("step").is_some_and(|step| step > 0.0 && step.fract() == 0.0);
            let scrub = Scrub { range: Range::of(parameter), whole, unit: parameter.unit(), ..Scrub::FREE };
            let typed = widgets::number(ui, rect, id, label, value, scrub, value)?;
            let number = typed.as_number().or_else(|| Expression::constant(typed.as_text()?)?.number().ok());
            if number.is_none() {
                session.refuse(no_number(&typed));
            }
            within_range(parameter, number?)
        }
    }
}

fn new_parameter(ui: &mut Ui, session: &mut Session) {
    let id = Id::new("new parameter");
    let mut name = ui.data(|data| data.get_temp::<String>(id)).unwrap_or_default();
    widgets::strong(ui, "New parameter");
    widgets::caption(ui, "Any number in the graph can then use its name.");
    let typing = widgets::name_field(
        ui,
        id.with("name"),
        "Name of the new parameter",
        &mut name,
        "Name, such as storeys",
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
        widgets::message(ui, Severity::Error, objection);
    }
    let kinds: [(&str, Value, &[f64]); 5] = [
        ("Number", 1.0.into(), &[0.0, 10.0]),
        ("Whole number", 3.0.into(), &[0.0, 20.0, 1.0]),
        ("On or off", true.into(), &[]),
        ("Colour", "#c8bfa8".into(), &[]),
        ("Text", "".into(), &[]),
    ];
    let button = |ui: &mut Ui, label| ui.add_enabled(objection.is_none(), PushButton::plain(label)).clicked();
    let clicked = ui.horizontal_wrapped(|ui| kinds.each_ref().map(|(label, ..)| button(ui, label))).inner;
    for (index, (_, value, bounds)) in kinds.into_iter().enumerate() {
        if clicked[index] || (entered && index == 0 && objection.is_none()) {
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
    let id = Id::new(("settings", name));
    let rect = Row::full(ui, "Name").field;
    if let Some(new) = EditField::text(id.with("name"), "Parameter name", name).typed(ui, rect) {
        return parameters::rename_parameter(session, name, new.trim());
    }
    let bounds = [("min", "Minimum"), ("max", "Maximum"), ("step", "Step")];
    for &(field, label) in if parameter.value().as_number().is_some() { &bounds[..] } else { &[] } {
        let rect = Row::full(ui, label).field;
        match (widgets::optional_number(ui, rect, id.with(field), label, parameter.number(field)), field) {
            (Some(min), "min") if parameter.number("max").is_some_and(|max| min > max) => {
                session.refuse("The minimum cannot be above the maximum.")
            }
            (Some(max), "max") if parameter.number("min").is_some_and(|min| min > max) => {
                session.refuse("The maximum cannot be below the minimum.")
            }
            (Some(bound), _) => session.edit(|graph| graph.set_parameter(name, field, bound.into())),
            (None, _) => {}
        }
    }
    if parameter.value().as_text().is_some() {
        let rect = Row::full(ui, "Choices").field;
        let choices = parameter.choices().map(SmolStr::as_str).collect::<Vec<_>>().join(", ");
        if let Some(typed) = EditField::text(id.with("choices"), "Choices", &choices).typed(ui, rect) {
            let choices = Value::list(
                typed.split(',').map(str::trim).filter(|choice| !choice.is_empty()).map(Value::from),
            );
            session.edit(|graph| graph.set_parameter(name, "choices", choices));
        }
    }
    let rect = Row::full(ui, "Help").field;
    if let Some(help) = EditField::text(id.with("help"), "Help", parameter.help()).typed(ui, rect) {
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
    if !was_asking && !ui.add(PushButton::dangerous("Remove the parameter")).clicked() {
        return false;
    }
    let users = users();
    if users.is_empty() {
        return true;
    }
    ui.data_mut(|data| data.insert_temp(id, pass));
    widgets::message(ui, Severity::Warning, &format!("It is used by {}.", shortened(&users.join(", "))));
    ui.add(PushButton::dangerous("Remove it all the same")).clicked()
}
