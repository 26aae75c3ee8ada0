//! The graph's checks, green or red as it is edited.

use super::fields::{self, Field};
use super::parameters::heading;
use super::session::Session;
use super::theme;
use crate::base::words::exact;
use crate::document::{Table, Value};
use crate::model::Measures;
use eframe::egui::*;

impl Session {
    /// Adds a check that an output stays as it is, for the parameters as they are.
    pub fn pin(&mut self, output: &str) {
        let is_current = self.busy_for().is_none() && !self.is_stopped();
        let Some((_, Some(flow))) =
            self.baked.report.outputs.iter().find(|(name, _)| name == output && is_current)
        else {
            return self.refuse("That output has no result to pin yet.");
        };
        let Measures { items, volume, area, length, closed, genus, value, .. } = Measures::of(flow);
        let near = |name: &str, number: f64| {
            let places = (5.0 - number.abs().max(1e-6).log10().floor()).max(0.0);
            format!(
                "abs({name} - {}) < {}",
                crate::base::words::rounded(number, places as usize),
                exact(1.0 / 10f64.powf(places))
            )
        };
        let mut parts =
            value.map_or_else(|| vec![format!("items == {items}")], |value| vec![near("value", value)]);
        parts.extend((closed && items > 0).then(|| format!("closed && genus == {genus}")));
        parts.extend(
            [("volume", volume), ("area", area), ("length", length)]
                .into_iter()
                .filter(|figure| figure.1 != 0.0)
                .map(|(name, number)| near(name, number)),
        );
        let over = Table::map(
            self.file()
                .parameters()
                .map(|(name, parameter)| (name.as_str(), Value::list([parameter.value().clone()]))),
        );
        let fields = [("output", output.into()), ("that", parts.join(" && ").as_str().into())];
        let check = Table::record(
            fields.into_iter().chain((!over.entries.is_empty()).then(|| ("over", over.into()))),
        );
        self.edit_file(|graph| graph.put_check(usize::MAX, Some(check)));
    }
}

pub fn show(ui: &mut Ui, session: &mut Session) {
    let graph = session.file().clone();
    if graph.checks().next().is_none() {
        return;
    }
    ui.separator();
    heading(ui, "Checks");
    let checked = session.checked.clone().filter(|(_, verdicts)| verdicts.len() == graph.checks().count());
    let is_current = checked.as_ref().is_some_and(|(of, _)| of.evaluates_like(&graph));
    for (index, check) in graph.checks().enumerate() {
        let verdict = checked.as_ref().map(|(_, verdicts)| &verdicts[index]);
        let (colour, word) = verdict.map_or((theme::faint(), "waits"), |verdict| {
            if verdict.is_ok() { (theme::good(), "passes") } else { (theme::bad(), "fails") }
        });
        let colour = colour.gamma_multiply(if is_current { 1.0 } else { 0.6 });
        let (label, mut rect) = fields::row(ui, &format!("     {}", check.output()), colour);
        ui.painter().circle_filled(label.rect.left_center() + vec2(5.0, 0.0), 4.5, colour);
        label.widget_info(|| {
            WidgetInfo::labeled(
                WidgetType::Label,
                true,
                format!("check {index} {}", if is_current { word } else { "waits" }),
            )
        });
        if fields::end_button(ui, &mut rect, "🗙", &format!("Remove check {index}")).clicked() {
            session.edit_file(|graph| graph.put_check(index, None));
        }
        let (id, more) = (
            Id::new(("check", index)),
            fields::end_button(ui, &mut rect, "⚙", &format!("Values for check {index}")),
        );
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
                let (_, rect) = fields::row(ui, name, theme::text());
                match Field::text(id.with(name), &format!("values of {name}"), &listed.unwrap_or_default())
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
        if let Some(that) = Field::text(id, &format!("check {index}"), check.that()).typed(ui, rect) {
            session.edit_file(|graph| graph.put_check(index, Some(check.with("that", that.as_str().into()))));
        }
        if let Some(Err(failure)) = verdict {
            ui.colored_label(colour, format!("It {failure}"));
        }
    }
}
