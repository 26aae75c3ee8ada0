//! Choosing the parameters to vary, and their values.

use crate::base::words::readable;
use crate::document::{Graph, Parameter, Value};
use crate::editor::theme::space;
use crate::editor::widgets::{self, Row, Scrub};
use crate::editor::wording::worded;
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

fn can_vary(parameter: Parameter) -> bool {
    listed_values(parameter).is_none_or(|values| !values.is_empty())
}

pub fn has_any(graph: &Graph) -> bool {
    graph.parameters().any(|(_, parameter)| can_vary(parameter))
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
        for (name, parameter) in graph.parameters().filter(|(_, parameter)| can_vary(*parameter)) {
            let mut is_varied = self.0.contains_key(name);
            let tick = ui.checkbox(&mut is_varied, worded(name));
            tick.widget_info(|| {
                WidgetInfo::selected(WidgetType::Checkbox, true, is_varied, format!("Vary {}", worded(name)))
            });
            if !is_varied {
                self.0.remove(name);
                continue;
            }
            let span = self.0.entry(name.clone()).or_insert_with(|| Span::of(parameter));
            if listed_values(parameter).is_none() {
                fields(ui, name, span, parameter);
            }
            widgets::caption(
                ui,
                listed_values(parameter).unwrap_or_else(|| span.values(parameter)).join(", "),
            );
            ui.add_space(space::SMALL);
        }
    }
}

fn fields(ui: &mut Ui, name: &str, span: &mut Span, parameter: Parameter) {
    let mut field = |label: &str, number: f64, scrub: Scrub| {
        let rect = Row::full(ui, label).field;
        let spoken = format!("{label}, for {name}");
        let typed =
            widgets::number(ui, rect, Id::new(&spoken), &spoken, &number.into(), scrub, &number.into());
        typed
            .and_then(|typed| typed.as_number())
            .map_or(number, |new| new.max(scrub.range.min).min(scrub.range.max))
    };
    let Range { min, max } = Range::of(parameter);
    let range = Range { min: min.max(-1e9), max: max.min(1e9) };
    let ends = Scrub { range, unit: parameter.unit(), ..Scrub::FREE };
    span.from = field("From", span.from, ends);
    span.to = field("To", span.to, ends);
    let count = Scrub { range: Range { min: 2.0, max: 32.0 }, whole: true, ..Scrub::FREE };
    span.count = field("Values", span.count as f64, count) as usize;
}
