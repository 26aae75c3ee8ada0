//! The selected node: its inputs, and what folds away.

use super::sizes::is_a_size;
use super::{briefs, exceptions, results, wires};
use crate::document::{BUNDLED, EXCEPT, KEY, Node, RESERVED, Value};
use crate::editor::commands::{Command, named};
use crate::editor::edits::exposing::can_expose;
use crate::editor::edits::{exposing, materials, nodes};
use crate::editor::panels::command_buttons::{self, Clicked};
use crate::editor::panels::swatches;
use crate::editor::session::Session;
use crate::editor::theme::icons;
use crate::editor::widgets::{self, EditField, Fold, PushButton, Row};
use crate::editor::wording::{in_words, plain, worded};
use crate::editor::workspace::Workspace;
use crate::node::{Handle, Input, InputType, Spec};
use eframe::egui::*;
use smol_str::SmolStr;

/// A list longer than this is edited as text.
const MOST_ROWS: usize = 64;

const PICTURE: &Command = named("Paint with a picture…");
const FOR_A_GROUP: [&Command; 2] = [named("Enter the group"), named("Ungroup")];

/// The inputs that are typed and have an effect, with the sizes first.
fn values<'a>(spec: &'a Spec, node: Node) -> Vec<&'a Input> {
    // One that is set stays, so that its warning can be acted on.
    let has_effect = |input: &&Input| node.get(&input.name).is_some() || !spec.is_idle(input, node);
    let is_typed = |input: &&Input| !matches!(input.takes, InputType::Shapes { .. });
    let mut inputs: Vec<&Input> = spec.listed_inputs().filter(is_typed).filter(has_effect).collect();
    inputs.sort_by_key(|input| {
        (input.handle != Some(Handle::Mix), !is_a_size(input) && input.takes != InputType::Whole)
    });
    inputs
}

/// Its usual inputs.
pub fn inputs(ui: &mut Ui, session: &mut Session, name: &SmolStr) -> Clicked {
    let graph = session.graph().clone();
    let node = graph.node(name)?;
    let spec = session.typed.spec(name).cloned();
    let usual: Vec<&Input> =
        spec.iter().flat_map(|spec| values(spec, node)).filter(|input| !input.rare).collect();
    if usual.is_empty() && spec.is_some() {
        ui.weak("It has nothing to set but its wires.");
    }
    for input in usual {
        if !briefs::table(ui, session, name, node, input) {
            input_rows(ui, session, name, node, input);
        }
    }
    briefs::figures(ui, session, name);
    unknown_fields(ui, session, name, node, spec.as_deref());
    for note in session.evaluated.focus().problems.iter().filter(|remark| remark.node.as_ref() == Some(name))
    {
        if session.is_note(note) {
            widgets::caption(ui, plain(&note.message));
        }
    }
    results::study(ui, session);
    if materials::selected_paint(session).is_none() || session.picked().is_some() {
        return None;
    }
    widgets::heading(ui, "Material");
    if let Some(swatch) = swatches::show(ui, |swatch| swatch.is_on(node)) {
        materials::apply_swatch(session, name, swatch);
    }
    let picture = ui.add(PushButton::plain(PICTURE.name)).on_hover_text("Or drop one on the window.");
    picture.clicked().then_some(PICTURE)
}

pub fn folds(ui: &mut Ui, workspace: &mut Workspace, name: &SmolStr) -> Clicked {
    let session = &mut workspace.session;
    let graph = session.graph().clone();
    let (node, spec) = graph.node(name).zip(session.typed.spec(name).cloned())?;
    let rare: Vec<&Input> = values(&spec, node).into_iter().filter(|input| input.rare).collect();
    if !rare.is_empty() {
        let set = rare.iter().filter(|input| node.get(&input.name).is_some()).count();
        let fold =
            Fold::closed("More inputs").summed_up(if set > 0 { format!("{set} set") } else { String::new() });
        fold.show(ui, |ui| rare.iter().for_each(|input| input_rows(ui, session, name, node, input)));
    }
    exceptions::show(ui, session, name, node, &spec);
    wires::show(ui, session, name, node, &spec);
    let mut clicked = results::show(ui, workspace, name);
    if node.is_group_call() {
        Fold::closed("Group").show(ui, |ui| {
            for_each(ui, &mut workspace.session, name, &spec);
            ui.horizontal(|ui| {
                for command in FOR_A_GROUP {
                    clicked = command_buttons::plain(ui, workspace, command).or(clicked);
                }
            });
        });
    }
    Fold::closed("About").show(ui, |ui| {
        if !spec.summary.is_empty() {
            ui.label(plain(&spec.summary));
        }
        widgets::caption(ui, format!("In the file: {}", spec.kind));
    });
    clicked
}

fn for_each(ui: &mut Ui, session: &mut Session, name: &SmolStr, spec: &Spec) {
    const HELP: &str = "Runs the group once for each item of this input, in that item's frame.";
    let lists = spec.inputs.iter().filter(|input| matches!(input.takes, InputType::Shapes { .. }));
    let label = |input: &str| if input.is_empty() { "Run once".to_owned() } else { worded(input) };
    let choices =
        [""].into_iter().chain(lists.map(|input| input.name.as_str())).map(|input| (input, label(input)));
    let row = Row::new(ui, "For each").explained("for_each", || HELP.to_owned());
    let current = session.typed.subject(name).cloned().unwrap_or_default();
    let current = (&current.as_str(), &*label(&current));
    if let Some(chosen) = widgets::choice(ui, row.field, Id::new("for each"), "For each", current, choices) {
        nodes::set_for_each(session, name, chosen);
    }
}

fn input_rows(ui: &mut Ui, session: &mut Session, name: &SmolStr, node: Node, input: &Input) {
    let id = Id::new(("inspector", name, &input.name));
    let value = node.get(&input.name).unwrap_or(&input.default);
    let label = worded(&input.name);
    // Three numbers in a row have no room for their unit.
    let has_cells = input.takes == InputType::Vector && !input.unit.is_empty();
    let shown = if has_cells { format!("{label} ({})", input.unit) } else { label.clone() };
    let row = Row::new(ui, &shown).explained(&input.name, || input.explained());
    let mut changed = widgets::input(ui, row.field, id, &label, input, value);
    widgets::form(&row.menu_button(ui, &format!("More for {label}")), |ui| {
        input_menu(ui, session, name, node, input)
    });
    if matches!(input.takes, InputType::Points(_))
        && input.handle.is_none()
        && value.as_list().is_some_and(|points| points.len() <= MOST_ROWS)
    {
        changed = point_rows(ui, id, input, value).or(changed);
    }
    if let Some(value) = changed {
        session.set_input(name, &input.name, Some(value));
    }
}

fn input_menu(ui: &mut Ui, session: &mut Session, name: &SmolStr, node: Node, input: &Input) {
    let given = node.get(&input.name);
    let value = given.unwrap_or(&input.default);
    widgets::strong(ui, worded(&input.name));
    widgets::caption(ui, plain(&input.help));
    if ui
        .add_enabled(given.is_some(), PushButton::plain("Reset to the default").with_icon(icons::RESET))
        .clicked()
    {
        session.set_input(name, &input.name, None);
        ui.close();
    }
    let as_expression = match (&input.takes, value) {
        (InputType::Flag, Value::Flag(on)) => Some(on.to_string()),
        (InputType::Choice(_), Value::Text(text)) if !text.contains('{') => Some(format!("{{'{text}'}}")),
        _ => None,
    };
    if let Some(text) = as_expression
        && ui.add(PushButton::plain("Write as an expression")).clicked()
    {
        session.set_input(name, &input.name, Some(text.as_str().into()));
        ui.close();
    }
    if can_expose(input, value) {
        ui.separator();
        if let Some(wanted) = parameter_name(ui, Id::new((name, &input.name)), name, input) {
            exposing::expose(session, name, input, value, &wanted);
            ui.close();
        }
    }
}

/// Gives the name once the input is to be exposed under it.
fn parameter_name(ui: &mut Ui, id: Id, node: &str, input: &Input) -> Option<String> {
    let id = id.with("parameter name");
    let usual =
        || if input.name.len() == 1 { format!("{node}_{}", input.name) } else { input.name.to_string() };
    let mut name = ui.data(|data| data.get_temp::<String>(id)).unwrap_or_default();
    let field = widgets::name_field(ui, id, "Name of the parameter", &mut name, &usual());
    let is_entered = field.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter));
    let is_chosen = ui.add(PushButton::plain("Expose as a parameter")).clicked() || is_entered;
    ui.data_mut(|data| data.insert_temp(id, if is_chosen { String::new() } else { name.clone() }));
    is_chosen.then(|| if name.trim().is_empty() { usual() } else { name.trim().to_owned() })
}

fn point_rows(ui: &mut Ui, id: Id, input: &Input, points: &Value) -> Option<Value> {
    let mut changed = None;
    for (index, point) in points.parts().enumerate().filter(|(_, point)| point.parts().count() > 0) {
        let label = format!("Point {}", index + 1);
        let row =
            Row::new(ui, &if point.parts().count() == 3 { format!("{label} (m)") } else { label.clone() });
        if let Some(point) = widgets::tuple(ui, row.field, id.with(("point", index)), &label, point, input) {
            changed = Some(points.with_part(index, Some(point)));
        }
        widgets::menu(&row.menu_button(ui, &format!("More for {label}")), |ui| {
            if ui.button("Add a point after it").clicked() {
                let next = points.parts().cycle().nth(index + 1).unwrap_or(point);
                changed = Some(points.with_inserted(index + 1, midway(point, next)));
            }
            if ui.button("Remove the point").clicked() {
                changed = Some(points.with_part(index, None));
            }
        });
    }
    changed
}

/// A coordinate that is an expression in either point stays as the first has it.
fn midway(point: &Value, next: &Value) -> Value {
    let pairs = point.parts().zip(next.parts().chain(std::iter::repeat(&Value::Number(0.0))));
    let middle = |(a, b): (&Value, &Value)| match a.as_number().zip(b.as_number()) {
        Some((a, b)) => a.midpoint(b).into(),
        None => a.clone(),
    };
    Value::tuple(pairs.map(middle))
}

/// The fields that no spec explains, as they are written, so that a faulty node can be mended.
fn unknown_fields(ui: &mut Ui, session: &mut Session, name: &SmolStr, node: Node, spec: Option<&Spec>) {
    let is_unknown = |field: &str| {
        spec.is_none_or(|spec| {
            let is_own_group = node.get("file") != Some(&BUNDLED.into());
            let is_edited_here = field == "salt" || (is_own_group && ["group", "file"].contains(&field));
            let is_listed = field == EXCEPT
                && node.get(field).is_some_and(|list| {
                    list.parts().count() == node.exceptions().count() && list.as_list().is_some()
                });
            spec.input(field).is_none()
                && field != KEY
                && !is_listed
                && (!RESERVED.contains(&field) || is_edited_here)
        })
    };
    let kind = (&SmolStr::new("kind"), &Value::from(node.kind()));
    for (field, value) in [kind].into_iter().chain(node.fields()).filter(|(field, _)| is_unknown(field)) {
        let (label, help) = match field.as_str() {
            "salt" => ("Variation".to_owned(), "Another number gives this node other random numbers."),
            field => (worded(field), ""),
        };
        let row = Row::new(ui, &label).explained(field, || help.to_owned());
        let id = Id::new(("stray", name, field));
        let changed = match value.as_text() {
            Some(text) => {
                EditField::text(id, &label, text).typed(ui, row.field).map(|text| text.as_str().into())
            }
            None => {
                let (shown, text) = (in_words(value), value.to_string());
                widgets::written(
                    ui,
                    row.field,
                    EditField { shown: &shown, ..EditField::text(id, &label, &text) },
                )
            }
        };
        if field != "kind" && row.button(ui, icons::CLOSE, &format!("Remove {field}")).clicked() {
            session.set_input(name, field, None);
        }
        if changed.is_some() {
            session.set_input(name, field, changed);
        }
    }
}
