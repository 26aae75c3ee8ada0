//! Everything about the selected node.

use super::problems::folded;
use crate::base::words::{counted, rounded};
use crate::document::{BUNDLED, EXCEPT, KEY, Node, RESERVED, Value, Wire};
use crate::editor::building::fittings::Fittings;
use crate::editor::commands::{Command, named};
use crate::editor::edits::exposing::can_expose;
use crate::editor::edits::{exposing, materials, nodes};
use crate::editor::session::Session;
use crate::editor::theme;
use crate::editor::widgets::{self, EditField, fitted, heading, plain};
use crate::node::{Input, InputType, Spec};
use eframe::egui::*;
use smol_str::SmolStr;

/// A list longer than this is edited as text.
const MOST_ROWS: usize = 64;

const PICTURE: &Command = named("Paint with a picture…");
const NODE_BUTTONS: &[&Command] = &[named("Table of items")];
const CALL_BUTTONS: &[&Command] = &[named("Table of items"), named("Enter the group"), named("Ungroup")];

pub fn show(ui: &mut Ui, session: &mut Session, shows_timings: bool) -> Option<&'static Command> {
    let graph = session.graph().clone();
    let Some((name, node)) = session.selected().and_then(|name| Some((name.clone(), graph.node(&name)?)))
    else {
        heading(ui, "Node");
        ui.weak(match session.selection.len() {
            0 => "Select a node to see its inputs.".to_owned(),
            count => format!("{} are selected.", counted(count, "node")),
        });
        return None;
    };
    let spec = session.typed.spec(&name).cloned();
    heading(ui, spec.as_ref().map_or(node.kind(), |spec| &spec.kind));
    if let Some(spec) = &spec
        && !spec.summary.is_empty()
    {
        ui.weak(plain(&spec.summary));
    }
    let problems = folded(session);
    for problem in problems.iter().filter(|problem| problem.node.as_ref() == Some(&name)) {
        ui.colored_label(theme::severity(problem.severity), plain(&problem.message));
    }
    let remarks = session.evaluated.focus().problems.iter();
    for note in remarks.filter(|remark| remark.node.as_ref() == Some(&name) && session.is_note(remark)) {
        ui.weak(plain(&note.message));
    }
    let (_, rect) = widgets::row(ui, "node", theme::faint());
    if let Some(new) = EditField::text(widgets::node_name_field(&name), "node name", &name).typed(ui, rect) {
        nodes::rename_node(session, &name, &new);
        return None;
    }
    if let Some(spec) = &spec {
        if node.is_group_call() {
            for_each(ui, session, &name, spec);
        }
        if materials::selected_paint(session).is_some() && session.picked().is_none() {
            if let Some(swatch) = super::swatches::show(ui, |swatch| swatch.is_on(node)) {
                materials::apply_swatch(session, &name, swatch);
            }
            if ui.button(PICTURE.name).on_hover_text("Or drop one on the window.").clicked() {
                return Some(PICTURE);
            }
        }
        // Those of a picked fitting stand above, where they change only that.
        let fittings = Fittings::picked(session);
        let above: Vec<SmolStr> =
            fittings.iter().flat_map(|own| own.inputs(session)).map(|input| input.name.clone()).collect();
        // One that is set stays, so that its warning can be acted on.
        let has_effect = |input: &&Input| node.get(&input.name).is_some() || !spec.is_idle(input, node);
        for input in spec.listed_inputs().filter(has_effect).filter(|input| !above.contains(&input.name)) {
            input_rows(ui, session, &name, node, input);
        }
        super::exceptions::show(ui, session, &name, node, spec);
    }
    unknown_fields(ui, session, &name, node, spec.as_deref());
    outputs(ui, session, &name, spec.as_deref());
    figures(ui, session, &name, shows_timings);

    let buttons = if node.is_group_call() { CALL_BUTTONS } else { NODE_BUTTONS };
    let mut chosen = None;
    ui.horizontal_wrapped(|ui| {
        for &command in buttons {
            if ui.button(command.name).clicked() {
                chosen = Some(command);
            }
        }
    });
    chosen
}

fn for_each(ui: &mut Ui, session: &mut Session, name: &SmolStr, spec: &Spec) {
    const ONCE: &str = "(run once)";
    let lists = spec
        .inputs
        .iter()
        .filter(|input| matches!(input.takes, InputType::Shapes { .. }))
        .map(|input| input.name.as_str());
    let (label, rect) = widgets::row(ui, "for each", theme::text());
    label.on_hover_text("Runs the group once for each item of this input, in that item's frame.");
    let current = session.typed.subject(name).cloned().unwrap_or(ONCE.into());
    if let Some(chosen) =
        widgets::choice(ui, rect, Id::new("for each"), "for each", &current, [ONCE].into_iter().chain(lists))
    {
        nodes::set_for_each(
            session,
            name,
            chosen.as_text().filter(|input| *input != ONCE).map_or("", |input| input),
        );
    }
}

fn input_rows(ui: &mut Ui, session: &mut Session, name: &SmolStr, node: Node, input: &Input) {
    let given = node.get(&input.name);
    let id = Id::new(("inspector", name, &input.name));
    let value = given.unwrap_or(&input.default);
    let (label, mut rect) =
        widgets::row(ui, &input.name, if given.is_some() { theme::text() } else { theme::faint() });
    label.on_hover_ui(|ui| drop(ui.label(plain(&input.explained()))));
    let more = widgets::end_button(ui, &mut rect, "⚙", &format!("More for {}", input.name));
    Popup::menu(&more).close_behavior(PopupCloseBehavior::CloseOnClickOutside).show(|ui| {
        if ui.add_enabled(given.is_some(), Button::new("Reset to the default")).clicked() {
            session.set_input(name, &input.name, None);
            ui.close();
        }
        let as_expression = match (&input.takes, value) {
            (InputType::Flag, Value::Flag(on)) => Some(on.to_string()),
            (InputType::Choice(_), Value::Text(text)) if !text.contains('{') => Some(format!("{{'{text}'}}")),
            _ => None,
        };
        if let Some(text) = as_expression.filter(|_| ui.button("Write as an expression").clicked()) {
            session.set_input(name, &input.name, Some(text.as_str().into()));
            ui.close();
        }
        ui.separator();
        ui.add_enabled_ui(can_expose(input, value), |ui| {
            if let Some(wanted) = parameter_name(ui, id, name, input) {
                exposing::expose(session, name, input, value, &wanted);
                ui.close();
            }
        });
    });

    let mut changed = None;
    if let InputType::Shapes { .. } = input.takes {
        let wires: Vec<_> = value.wires().iter().map(Wire::to_string).collect();
        let text = if wires.is_empty() { "not wired".to_owned() } else { wires.join(", ") };
        fitted(ui.painter(), rect, Align::Min, text, FontId::proportional(12.5), theme::faint());
    } else {
        changed = widgets::input(ui, rect, id, &input.name, input, value);
    }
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

/// Gives the name once the input is to be exposed under it.
fn parameter_name(ui: &mut Ui, id: Id, node: &str, input: &Input) -> Option<String> {
    let id = id.with("parameter name");
    let usual =
        || if input.name.len() == 1 { format!("{node}_{}", input.name) } else { input.name.to_string() };
    let mut name = ui.data(|data| data.get_temp::<String>(id)).unwrap_or_default();
    let field = ui.add(TextEdit::singleline(&mut name).id(id).hint_text(usual()).desired_width(170.0));
    field.widget_info(|| WidgetInfo::labeled(WidgetType::TextEdit, true, "Name of the parameter"));
    let is_entered = field.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter));
    let is_chosen = ui.button("Expose as a parameter").clicked() || is_entered;
    ui.data_mut(|data| data.insert_temp(id, if is_chosen { String::new() } else { name.clone() }));
    is_chosen.then(|| if name.trim().is_empty() { usual() } else { name.trim().to_owned() })
}

fn point_rows(ui: &mut Ui, id: Id, input: &Input, points: &Value) -> Option<Value> {
    let mut changed = None;
    for (index, point) in points.parts().enumerate().filter(|(_, point)| point.parts().count() > 0) {
        let (_, mut rect) = widgets::row(ui, &format!("    {index}"), theme::faint());
        if widgets::end_button(ui, &mut rect, "🗙", &format!("Remove point {index}")).clicked() {
            changed = Some(points.with_part(index, None));
        }
        if widgets::end_button(ui, &mut rect, "➕", &format!("Add a point after {index}")).clicked() {
            let next = points.parts().cycle().nth(index + 1).unwrap_or(point);
            let between = point.parts().zip(next.parts().chain(std::iter::repeat(&Value::Number(0.0))));
            let middle = between.map(|(a, b)| {
                a.as_number().zip(b.as_number()).map_or_else(|| a.clone(), |(a, b)| a.midpoint(b).into())
            });
            changed = Some(points.with_inserted(index + 1, Value::tuple(middle)));
        }
        if let Some(point) =
            widgets::tuple(ui, rect, id.with(("point", index)), &format!("point {index}"), point, input)
        {
            changed = Some(points.with_part(index, Some(point)));
        }
    }
    changed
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
        let (label, mut rect) =
            widgets::row(ui, if field == "salt" { "variation" } else { field }, theme::faint());
        if field == "salt" {
            label.on_hover_text(
                "Another number gives this node other random numbers. The file calls it “salt”.",
            );
        }
        let id = Id::new(("stray", name, field));
        if field != "kind" && widgets::end_button(ui, &mut rect, "🗙", &format!("Remove {field}")).clicked()
        {
            session.set_input(name, field, None);
        }
        let changed = match value.as_text() {
            Some(text) => EditField::text(id, field, text).typed(ui, rect).map(|text| text.as_str().into()),
            None => {
                let (shown, text) = (widgets::in_words(value), value.to_string());
                widgets::written(ui, rect, EditField { shown: &shown, ..EditField::text(id, field, &text) })
            }
        };
        if changed.is_some() {
            session.set_input(name, field, changed);
        }
    }
}

fn outputs(ui: &mut Ui, session: &mut Session, name: &SmolStr, spec: Option<&Spec>) {
    ui.separator();
    for (index, output) in spec.iter().flat_map(|spec| spec.outputs.iter().enumerate()) {
        let wire = Wire { node: name.clone(), output: (index > 0).then(|| output.name.clone()) };
        let (label, rect) = widgets::row(ui, &output.name, theme::port(Some(output.carries)));
        if !output.help.is_empty() {
            label.on_hover_text(plain(&output.help));
        }
        let mut row =
            ui.new_child(UiBuilder::new().max_rect(rect).layout(Layout::left_to_right(Align::Center)));
        if row.selectable_label(session.output_of(&wire).is_some(), "★ Output").clicked() {
            nodes::toggle_output(session, &wire);
        }
        let is_previewed = session.preview() == Some(&wire);
        if output.carries != crate::node::PortType::Number
            && row.selectable_label(is_previewed, "👁 Preview").clicked()
        {
            session.set_preview((!is_previewed).then_some(wire));
        }
    }
}

fn figures(ui: &mut Ui, session: &Session, name: &SmolStr, shows_timings: bool) -> Option<()> {
    let report = session.evaluated.focus().nodes.get(name)?;
    let totals = session.evaluated.node_totals.get(name)?;
    let [items, triangles] = [counted(totals.items, "item"), counted(totals.triangles, "triangle")];
    ui.weak(format!("{items}, {triangles}, {} m³", rounded(totals.volume, 3)));
    if shows_timings {
        let work =
            format!("{} in {:.2} ms; {}", report.state, report.time.as_secs_f64() * 1e3, report.routes);
        ui.weak(work.trim_end_matches([' ', ';']));
    }
    let first = report.flows.first()?.shapes()?.first().filter(|_| session.picked().is_none())?;
    let names: Vec<SmolStr> = first.tags.names().collect();
    (!names.is_empty()).then(|| drop(ui.weak(format!("Tags: {}", names.join(", ")))))
}
