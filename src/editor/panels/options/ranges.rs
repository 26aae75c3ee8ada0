//! Choosing the parameters to vary, and their values.

use crate::base::words::{readable, rounded};
use crate::document::{Graph, Parameter, Value};
use crate::model::Variations;
use crate::node::Range;
use eframe::egui::*;
use rustc_hash::FxHashMap;
use smol_str::SmolStr;

/// Of those that are ticked.
#[derive(Default)]
pub struct Ranges(FxHashMap<SmolStr, Span>);

#[derive(Clone, Copy)]
struct Span {
    from: f64,
    to: f64,
    count: usize,
}

impl Span {
    fn of(parameter: Parameter) -> Self {
        let now = parameter.value().as_number().unwrap_or_default();
        let reach = (now.abs() / 4.0).max(1.0);
        let from = parameter.number("min").unwrap_or(now - reach);
        let to = parameter.number("max").unwrap_or(now + reach);
        // Every whole number, if there are few.
        let steps =
            step_of(parameter).map(|step| ((to - from) / step).round() as usize).filter(|&steps| steps < 8);
        Self { from, to, count: steps.map_or(4, |steps| steps + 1).max(2) }
    }

    /// They lie on the parameter's steps.
    fn values(self, parameter: Parameter) -> Vec<String> {
        let Range { min, max } = Range::of(parameter);
        let start = parameter.number("min").unwrap_or_default();
        let value = |index: usize| {
            let value = self.from + (self.to - self.from) * index as f64 / (self.count - 1) as f64;
            let stepped = match step_of(parameter) {
                Some(step) => start + ((value - start) / step).round() * step,
                None if self.to == self.from => value,
                None => {
                    let unit = 10f64.powf((self.to - self.from).abs().log10().floor() - 2.0);
                    (value / unit).round() * unit
                }
            };
            readable(stepped.max(min).min(max))
        };
        let mut values: Vec<String> = (0..self.count).map(value).collect();
        values.dedup();
        values
    }
}

fn step_of(parameter: Parameter) -> Option<f64> {
    parameter.number("step").filter(|step| *step > 0.0)
}

/// `None` for a number. Free text has none.
fn listed_values(parameter: Parameter) -> Option<Vec<String>> {
    match parameter.value() {
        Value::Flag(_) => Some(vec!["false".to_owned(), "true".to_owned()]),
        Value::Text(_) => Some(parameter.choices().map(SmolStr::to_string).collect()),
        _ => None,
    }
}

impl Ranges {
    pub fn variations(&self, graph: &Graph) -> Variations {
        let varied = |(name, parameter): (&SmolStr, Parameter)| {
            let span = self.0.get(name)?;
            Some((name.to_string(), listed_values(parameter).unwrap_or_else(|| span.values(parameter))))
        };
        Variations(graph.parameters().filter_map(varied).collect())
    }

    pub fn show(&mut self, ui: &mut Ui, graph: &Graph) {
        let can_vary = |(_, parameter): &(_, Parameter)| {
            listed_values(*parameter).is_none_or(|values| !values.is_empty())
        };
        if !graph.parameters().any(|entry| can_vary(&entry)) {
            ui.weak("Add a parameter to the graph, and it can be varied here.");
        }
        for (name, parameter) in graph.parameters().filter(can_vary) {
            let mut is_varied = self.0.contains_key(name);
            let tick = ui.checkbox(&mut is_varied, name.as_str());
            tick.widget_info(|| {
                WidgetInfo::selected(WidgetType::Checkbox, true, is_varied, format!("Vary {name}"))
            });
            if !is_varied {
                self.0.remove(name);
                continue;
            }
            let span = self.0.entry(name.clone()).or_insert_with(|| Span::of(parameter));
            ui.indent(name, |ui| {
                if listed_values(parameter).is_none() {
                    ui.horizontal(|ui| fields(ui, span, parameter));
                }
                ui.weak(listed_values(parameter).unwrap_or_else(|| span.values(parameter)).join(", "));
            });
        }
    }
}

fn fields(ui: &mut Ui, span: &mut Span, parameter: Parameter) {
    let Range { min, max } = Range::of(parameter);
    let speed = step_of(parameter).unwrap_or(0.1) / 8.0;
    let end = |value| {
        DragValue::new(value)
            .range(min.max(-1e9)..=max.min(1e9))
            .speed(speed)
            .custom_formatter(|end, _| rounded(end, 3))
    };
    ui.add(end(&mut span.from));
    ui.label("to");
    ui.add(end(&mut span.to));
    ui.add(DragValue::new(&mut span.count).range(2..=32).speed(0.1).suffix(" values"));
}
