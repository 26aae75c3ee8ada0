//! The graph's checks, green or red as it is edited.

use crate::document::{Check, Table, Value};
use crate::editor::session::Session;
use crate::editor::theme;
use crate::editor::widgets::{self, EditField, heading};
use crate::model::{Measures, checks};
use eframe::egui::*;

pub fn show(ui: &mut Ui, session: &mut Session) {
    let graph = session.file().clone();
    let checked =
        session.build.checked.clone().filter(|(_, verdicts)| verdicts.len() == graph.checks().count());
    let is_current = checked.as_ref().is_some_and(|(of, _)| of.evaluates_like(&graph));
    let verdict = |(index, check): (usize, Check)| {
        let last = checked.as_ref().map(|(_, verdicts)| verdicts[index].clone());
        if is_current { last } else { at_a_glance(session, check).or(last) }
    };
    let verdicts: Vec<_> = graph.checks().enumerate().map(verdict).collect();
    match verdicts.iter().flatten().filter(|verdict| verdict.is_err()).count() {
        0 => heading(ui, "Checks"),
        failing => heading(ui, &format!("Checks: {failing} red")),
    };
    for (index, check) in graph.checks().enumerate() {
        let verdict = verdicts[index].as_ref();
        let (colour, word) = verdict.map_or((theme::faint(), "waits"), |verdict| {
            if verdict.is_ok() { (theme::good(), "passes") } else { (theme::bad(), "fails") }
        });
        let colour = colour.gamma_multiply(if is_current { 1.0 } else { 0.6 });
        let (label, mut rect) = widgets::row(ui, &format!("     {}", check.output()), colour);
        ui.painter().circle_filled(label.rect.left_center() + vec2(5.0, 0.0), 4.5, colour);
        label.widget_info(|| {
            WidgetInfo::labeled(
                WidgetType::Label,
                true,
                format!("check {index} {}", if is_current { word } else { "waits" }),
            )
        });
        label.on_hover_text(check.output());
        if widgets::end_button(ui, &mut rect, "🗙", &format!("Remove check {index}")).clicked() {
            session.edit_file(|graph| graph.put_check(index, None));
        }
        let id = Id::new(("check", index));
        let more = widgets::end_button(ui, &mut rect, "⚙", &format!("Values for check {index}"));
        Popup::menu(&more).close_behavior(PopupCloseBehavior::CloseOnClickOutside).show(|ui| {
            ui.set_width(280.0);
            ui.label(
                "It is tried with every combination of these values. Leave one empty to follow its slider.",
            );
            let over: Vec<(&str, Value)> = check
                .over()
                .into_iter()
                .map(|(name, values)| (name.as_str(), Value::list(values.into_iter().cloned())))
                .collect();
            for (name, _) in graph.parameters() {
                let listed = over
                    .iter()
                    .find(|entry| entry.0 == name)
                    .map(|entry| entry.1.parts().map(Value::to_string).collect::<Vec<_>>().join(", "));
                let (_, rect) = widgets::row(ui, name, theme::text());
                match EditField::text(
                    id.with(name),
                    &format!("values of {name}"),
                    &listed.unwrap_or_default(),
                )
                .typed(ui, rect)
                .map(|typed| Value::parse(&format!("[{typed}]")))
                {
                    Some(Ok(values)) => {
                        let others = over.iter().filter(|entry| entry.0 != name).cloned();
                        let over = Table::map(
                            others.chain((values.parts().count() > 0).then_some((name.as_str(), values))),
                        );
                        session
                            .edit_file(|graph| graph.put_check(index, Some(check.with("over", over.into()))));
                    }
                    Some(Err(_)) => session
                        .refuse("Write the values with commas between them, and text in double quotes."),
                    None => {}
                }
            }
        });
        if let Some(that) = EditField::text(id, &format!("check {index}"), check.that()).typed(ui, rect) {
            session.edit_file(|graph| graph.put_check(index, Some(check.with("that", that.as_str().into()))));
        }
        if !check.over().is_empty() {
            ui.weak(what_it_runs_on(check));
        }
        if let Some(Err(failure)) = verdict {
            ui.colored_label(colour, widgets::plain(&format!("It {failure}")));
        }
    }
    if graph.checks().any(|check| check.that().contains("genus")) {
        ui.weak("“genus” counts the holes right through a solid.");
    }
}

/// A check on a number costs nothing, so it follows a slider, and a draft too.
fn at_a_glance(session: &Session, check: Check) -> Option<Result<(), String>> {
    let (_, flow) = session.evaluated.report.outputs.iter().find(|(name, _)| name == check.output())?;
    let number = flow.as_ref().filter(|flow| flow.number().is_some())?;
    let verdict = checks::holds(&session.evaluated.graph, check.that(), &Measures::of(number));
    // With other values it may yet fail.
    (verdict.is_err() || check.over().is_empty()).then(|| verdict.map_err(|cause| format!("fails: {cause}")))
}

fn what_it_runs_on(check: Check) -> String {
    let listed = |(name, values): (_, Vec<&Value>)| {
        let values: Vec<String> = values.into_iter().map(Value::to_string).collect();
        format!("{name} = {}", values.join(", "))
    };
    let over: Vec<String> = check.over().into_iter().map(listed).collect();
    format!("Run on the model on show, and with {}", over.join("; "))
}
