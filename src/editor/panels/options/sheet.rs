//! The options' cards, with the figures that have been chosen, in the order of one.

use super::sweep::{Card, Sweep, THUMBNAIL};
use crate::base::words::rounded;
use crate::editor::{theme, widgets};
use crate::model::Variant;
use eframe::egui::containers::menu::{MenuButton, MenuConfig};
use eframe::egui::*;

const OF_SHAPES: [&str; 5] = ["volume", "area", "length", "items", "height"];
/// How many figures are shown before any are chosen.
const FIRST_FIGURES: usize = 4;

#[derive(Default)]
pub struct Sheet {
    /// `None` until the user chooses.
    figures: Option<Vec<Figure>>,
    sorted_by: Option<Figure>,
    is_rising: bool,
    hides_failures: bool,
}

#[derive(Clone, PartialEq)]
struct Figure {
    output: String,
    /// `None` for an output that is a number.
    measure: Option<&'static str>,
}

impl Figure {
    /// Numbers come first.
    fn all_of(variant: &Variant) -> Vec<Self> {
        let mut figures = Vec::new();
        for (output, measures) in &variant.outputs {
            let own = if measures.value.is_some() { vec![None] } else { OF_SHAPES.map(Some).into() };
            figures.extend(own.into_iter().map(|measure| Self { output: output.clone(), measure }));
        }
        figures.sort_by_key(|figure| figure.measure.is_some());
        figures
    }

    fn name(&self) -> String {
        self.measure.map_or_else(|| self.output.clone(), |measure| format!("{}: {measure}", self.output))
    }

    fn unit(&self) -> &'static str {
        match self.measure {
            Some("volume") => " m³",
            Some("area") => " m²",
            Some("length" | "height") => " m",
            _ => "",
        }
    }

    fn of(&self, variant: &Variant) -> Option<f64> {
        let measures = variant.measure(&self.output).ok()?;
        match self.measure {
            None => measures.value,
            Some("height") => Some(measures.max?[1] - measures.min?[1]),
            Some(measure) => measures.named().into_iter().find(|(name, _)| name == measure)?.1.as_number(),
        }
    }
}

impl Sheet {
    /// `present` is the option that the graph now has. Gives the one that was clicked.
    pub fn show(&mut self, ui: &mut Ui, sweep: &Sweep, present: Option<usize>) -> Option<usize> {
        let built = sweep.cards.iter().find(|card| card.variant.errors.is_empty());
        let all = built.map(|card| Figure::all_of(&card.variant)).unwrap_or_default();
        let shown = self.controls(ui, &all);
        let mut cards: Vec<(usize, &Card)> = sweep.cards.iter().enumerate().collect();
        cards.retain(|(_, card)| !self.hides_failures || card.variant.passes());
        if let Some(figure) = &self.sorted_by {
            let sign = if self.is_rising { 1.0 } else { -1.0 };
            let rank = |card: &Card| figure.of(&card.variant).map_or(f64::INFINITY, |value| sign * value);
            cards.sort_by(|a, b| rank(a.1).total_cmp(&rank(b.1)));
        }
        let passing = sweep.cards.iter().filter(|card| card.variant.passes()).count();
        ui.weak(format!("{passing} of {} pass. Click one to adopt it.", sweep.cards.len()));
        ui.separator();
        let columns = ((ui.available_width() - 12.0) / (THUMBNAIL.x + 22.0)).max(1.0) as usize;
        let mut clicked = None;
        ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            for row in cards.chunks(columns) {
                ui.horizontal_top(|ui| {
                    for &(number, _) in row {
                        clicked = card(ui, sweep, number, &shown, present == Some(number))
                            .then_some(number)
                            .or(clicked);
                    }
                });
            }
        });
        clicked
    }

    /// Gives the figures to show.
    fn controls(&mut self, ui: &mut Ui, all: &[Figure]) -> Vec<Figure> {
        let has_numbers = all.first().is_some_and(|figure| figure.measure.is_none());
        let wanted = if has_numbers { None } else { Some("volume") };
        let usual = all.iter().filter(|figure| figure.measure == wanted);
        let mut shown = self.figures.clone().unwrap_or_else(|| usual.take(FIRST_FIGURES).cloned().collect());
        shown.retain(|figure| all.contains(figure));
        ui.horizontal_wrapped(|ui| {
            let config = MenuConfig::new().close_behavior(PopupCloseBehavior::CloseOnClickOutside);
            MenuButton::new("Figures ⏷").config(config).ui(ui, |ui| {
                ScrollArea::vertical().max_height(360.0).show(ui, |ui| {
                    for figure in all {
                        let mut is_shown = shown.contains(figure);
                        if ui.checkbox(&mut is_shown, figure.name()).changed() {
                            shown.retain(|other| other != figure);
                            shown.extend(is_shown.then(|| figure.clone()));
                            self.figures = Some(shown.clone());
                        }
                    }
                });
            });
            ui.checkbox(&mut self.hides_failures, "Only those that pass");
            ui.separator();
            ui.label("Sort by");
            for figure in &shown {
                let is_sorted = self.sorted_by.as_ref() == Some(figure);
                let arrow = [" ⏷", " ⏶"][usize::from(self.is_rising)];
                let button = ui
                    .add(Button::new(figure.name() + if is_sorted { arrow } else { "" }).selected(is_sorted));
                button.widget_info(|| {
                    WidgetInfo::labeled(WidgetType::Button, true, format!("Sort by {}", figure.name()))
                });
                if button.clicked() {
                    self.is_rising = is_sorted && !self.is_rising;
                    self.sorted_by = Some(figure.clone());
                }
            }
        });
        shown
    }
}

/// Gives whether it was clicked.
fn card(ui: &mut Ui, sweep: &Sweep, number: usize, figures: &[Figure], is_present: bool) -> bool {
    let Card { variant, thumbnail, .. } = &sweep.cards[number];
    let values =
        sweep.variations.combination(number).into_iter().map(|(name, value)| format!("{name} {value}"));
    let title = values.collect::<Vec<_>>().join(", ");
    let builder = UiBuilder::new().id_salt(number).sense(Sense::CLICK).layout(Layout::top_down(Align::Min));
    let shown = ui.scope_builder(builder, |ui| {
        ui.style_mut().interaction.selectable_labels = false;
        ui.spacing_mut().item_spacing.y = 2.0;
        ui.spacing_mut().interact_size.y = 14.0;
        let edge = if is_present {
            ui.visuals().selection.stroke
        } else {
            ui.style().interact(&ui.response()).bg_stroke
        };
        Frame::new()
            .fill(ui.visuals().faint_bg_color)
            .stroke(Stroke::new(2.0, edge.color))
            .corner_radius(4)
            .inner_margin(4)
            .show(ui, |ui| {
                ui.set_width(THUMBNAIL.x);
                match thumbnail {
                    Some(picture) => drop(ui.image((picture.id(), THUMBNAIL))),
                    None => drop(ui.allocate_space(THUMBNAIL)),
                }
                ui.strong(&title);
                for (figure, value) in figures.iter().filter_map(|figure| Some((figure, figure.of(variant)?)))
                {
                    let name = figure.name();
                    let value = rounded(value, if value.abs() < 100.0 { 2 } else { 0 }) + figure.unit();
                    Sides::new().shrink_left().truncate().show(ui, |ui| ui.label(name), |ui| ui.label(value));
                }
                verdict(ui, sweep, variant);
            });
    });
    let response = shown.response.on_hover_cursor(CursorIcon::PointingHand);
    response.widget_info(|| WidgetInfo::labeled(WidgetType::Button, true, format!("Adopt {title}")));
    let why: Vec<&str> = variant.failures().chain(["Click to adopt it."]).collect();
    response.on_hover_text(widgets::plain(&why.join("\n"))).clicked()
}

/// In words as well as in colour.
fn verdict(ui: &mut Ui, sweep: &Sweep, variant: &Variant) {
    let checks = sweep.graph.checks().zip(&variant.verdicts);
    let mut failing: Vec<&str> =
        checks.filter(|(_, verdict)| verdict.is_err()).map(|(check, _)| check.output()).collect();
    failing.dedup();
    match variant.errors.first() {
        Some(error) => drop(ui.colored_label(theme::bad(), widgets::plain(&format!("Not built: {error}")))),
        None if !failing.is_empty() => {
            drop(ui.colored_label(theme::bad(), format!("Fails: {}", failing.join(", "))))
        }
        None if !variant.verdicts.is_empty() => drop(ui.colored_label(theme::good(), "Passes every check")),
        None => {}
    }
}
