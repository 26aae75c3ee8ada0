//! Everything about the selected node.

use super::actions::Action;
use super::fields::{self, Field};
use super::parameters::heading;
use super::session::Session;
use super::theme;
use crate::base::words::{counted, grouped, rounded};
use crate::document::{Node, RESERVED, Value, Wire};
use crate::node::{Input, InputType, Spec};
use eframe::egui::*;
use smol_str::SmolStr;

/// A list longer than this is edited as text.
const MOST_ROWS: usize = 64;

pub fn show(ui: &mut Ui, session: &mut Session) -> Option<Action> {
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
    let spec = session.outline.spec(&name).cloned();
    heading(ui, spec.as_ref().map_or(node.kind(), |spec| &spec.kind));
    spec.iter().filter(|spec| !spec.summary.is_empty()).for_each(|spec| drop(ui.weak(spec.summary.as_str())));
    for problem in
        session.baked.focus().problems.iter().filter(|problem| problem.node.as_ref() == Some(&name))
    {
        ui.colored_label(theme::severity(problem.severity), &problem.message);
    }
    let (_, rect) = fields::row(ui, "name", theme::faint());
    if let Some(new) = Field::text(Id::new(("name", &name)), "node name", &name).typed(ui, rect) {
        session.rename_node(&name, &new);
        return None;
    }
    if let Some(spec) = &spec {
        if node.is_group_call() {
            for_each(ui, session, &name, spec);
        }
        spec.listed_inputs().for_each(|input| input_rows(ui, session, &name, node, input));
    }
    strays(ui, session, &name, node, spec.as_deref());
    outputs(ui, session, &name, spec.as_deref());

    let actions = [Action::Items, Action::Enter, Action::Ungroup].into_iter().take(if node.is_group_call() {
        3
    } else {
        1
    });
    ui.horizontal_wrapped(|ui| {
        actions.fold(None, |chosen, action| ui.button(action.label()).clicked().then_some(action).or(chosen))
    })
    .inner
}

fn for_each(ui: &mut Ui, session: &mut Session, name: &SmolStr, spec: &Spec) {
    const ONCE: &str = "(run once)";
    let lists = spec
        .inputs
        .iter()
        .filter(|input| matches!(input.takes, InputType::Shapes { .. }))
        .map(|input| input.name.as_str());
    let (label, rect) = fields::row(ui, "for each", theme::text());
    label.on_hover_text("Runs the group once for each item of this input, in that item's frame.");
    let current = session.outline.subject(name).cloned().unwrap_or(ONCE.into());
    if let Some(chosen) =
        fields::choice(ui, rect, Id::new("for each"), "for each", &current, [ONCE].into_iter().chain(lists))
    {
        session.set_input(name, "for_each", Some(if chosen == ONCE.into() { "".into() } else { chosen }));
    }
}

fn input_rows(ui: &mut Ui, session: &mut Session, name: &SmolStr, node: Node, input: &Input) {
    let (given, id) = (node.get(&input.name), Id::new(("inspector", name, &input.name)));
    let value = given.unwrap_or(&input.default);
    let (label, mut rect) =
        fields::row(ui, &input.name, if given.is_some() { theme::text() } else { theme::faint() });
    label.on_hover_ui(|ui| drop(ui.label(input.explained())));
    let more = fields::end_button(ui, &mut rect, "⚙", &format!("More for {}", input.name));
    Popup::menu(&more).show(|ui| {
        if ui.add_enabled(given.is_some(), Button::new("Reset to the default")).clicked() {
            session.set_input(name, &input.name, None);
        }
        let as_expression = match (&input.takes, value) {
            (InputType::Flag, Value::Flag(on)) => Some(on.to_string()),
            (InputType::Choice(_), Value::Text(text)) if !text.contains('{') => Some(format!("{{'{text}'}}")),
            _ => None,
        };
        if let Some(text) = as_expression.filter(|_| ui.button("Write as an expression").clicked()) {
            session.set_input(name, &input.name, Some(text.as_str().into()));
        }
        if ui
            .add_enabled(super::exposing::can_expose(input, value), Button::new("Expose as a parameter"))
            .clicked()
        {
            session.expose(name, input, value);
        }
    });

    let mut changed = None;
    if let InputType::Shapes { .. } = input.takes {
        let wires: Vec<_> = value.wires().iter().map(Wire::to_string).collect();
        let text = if wires.is_empty() { "not wired".to_owned() } else { wires.join(", ") };
        fields::fitted(ui.painter(), rect, Align::Min, text, FontId::proportional(12.5), theme::faint());
    } else {
        changed = fields::input(ui, rect, id, &input.name, input, value);
    }
    if matches!(input.takes, InputType::Points(_))
        && value.as_list().is_some_and(|points| points.len() <= MOST_ROWS)
    {
        changed = point_rows(ui, id, input, value).or(changed);
    }
    if let Some(value) = changed {
        session.set_input(name, &input.name, Some(value));
    }
}

fn point_rows(ui: &mut Ui, id: Id, input: &Input, points: &Value) -> Option<Value> {
    let mut changed = None;
    for (index, point) in points.parts().enumerate().filter(|(_, point)| point.parts().count() > 0) {
        let (_, mut rect) = fields::row(ui, &format!("    {index}"), theme::faint());
        if fields::end_button(ui, &mut rect, "🗙", &format!("Remove point {index}")).clicked() {
            changed = Some(points.with_part(index, None));
        }
        if fields::end_button(ui, &mut rect, "➕", &format!("Add a point after {index}")).clicked() {
            let next = points.parts().cycle().nth(index + 1).unwrap_or(point);
            let between = point.parts().zip(next.parts().chain(std::iter::repeat(&Value::Number(0.0))));
            let middle = between.map(|(a, b)| {
                a.as_number().zip(b.as_number()).map_or_else(|| a.clone(), |(a, b)| a.midpoint(b).into())
            });
            changed = Some(points.with_inserted(index + 1, Value::tuple(middle)));
        }
        if let Some(point) =
            fields::tuple(ui, rect, id.with(("point", index)), &format!("point {index}"), point, input)
        {
            changed = Some(points.with_part(index, Some(point)));
        }
    }
    changed
}

/// The fields that no spec explains, as they are written, so that a faulty node can be mended.
fn strays(ui: &mut Ui, session: &mut Session, name: &SmolStr, node: Node, spec: Option<&Spec>) {
    let is_stray = |field: &str| {
        spec.is_none_or(|spec| {
            spec.input(field).is_none()
                && (!RESERVED.contains(&field) || ["group", "file", "salt"].contains(&field))
        })
    };
    let kind = (&SmolStr::new("kind"), &Value::from(node.kind()));
    for (field, value) in [kind].into_iter().chain(node.fields()).filter(|(field, _)| is_stray(field)) {
        let ((_, mut rect), id) = (fields::row(ui, field, theme::faint()), Id::new(("stray", name, field)));
        if field != "kind" && fields::end_button(ui, &mut rect, "🗙", &format!("Remove {field}")).clicked()
        {
            session.set_input(name, field, None);
        }
        let changed = match value.as_text() {
            Some(text) => Field::text(id, field, text).typed(ui, rect).map(|text| text.as_str().into()),
            None => fields::written(ui, rect, Field::text(id, field, &value.to_string())),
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
        let (label, rect) = fields::row(ui, &output.name, theme::port(Some(output.carries)));
        if !output.help.is_empty() {
            label.on_hover_text(output.help.as_str());
        }
        let mut row =
            ui.new_child(UiBuilder::new().max_rect(rect).layout(Layout::left_to_right(Align::Center)));
        if row
            .selectable_label(session.graph().outputs().any(|(_, other)| other == wire), "★ Output")
            .clicked()
        {
            session.toggle_output(&wire);
        }
        let is_previewed = session.preview() == Some(&wire);
        if output.carries != crate::node::PortType::Number
            && row.selectable_label(is_previewed, "👁 Preview").clicked()
        {
            session.set_preview((!is_previewed).then_some(wire));
        }
    }
    let (report, totals) = (session.baked.focus().nodes.get(name), session.baked.node_totals.get(name));
    if let Some((report, totals)) = report.zip(totals) {
        ui.weak(format!(
            "{}, {} triangles, {} m³",
            counted(totals.items, "item"),
            grouped(totals.triangles),
            rounded(totals.volume, 3)
        ));
        ui.weak(
            format!("{} in {:.2} ms; {}", report.state, report.time.as_secs_f64() * 1e3, report.routes)
                .trim_end_matches([' ', ';']),
        );
        let tags = report.flows.first().and_then(|flow| flow.shapes()?.first()).map(|item| &item.tags);
        tags.into_iter()
            .filter(|tags| tags.iter().len() > 0)
            .for_each(|tags| drop(ui.weak(format!("Tags of the first item: {tags}"))));
    }
}
