//! The options' cards, with the figures that have been chosen, in the order of one. Those that pass come first.

use super::sweep::{Card, Sweep, THUMBNAIL};
use crate::base::words::counted;
use crate::editor::theme::{self, icons, space};
use crate::editor::widgets::{self, PushButton, fitted};
use crate::editor::wording::{self, plain, spaced, with_unit, worded};
use crate::model::Variant;
use eframe::egui::*;

const OF_SHAPES: [&str; 5] = ["volume", "area", "length", "items", "height"];
/// How many figures are shown before any are chosen.
const FIRST_FIGURES: usize = 3;
const NARROWEST_CARD: f32 = 256.0;

#[derive(Default)]
pub struct Sheet {
    /// `None` until the user chooses.
    figures: Option<Vec<Figure>>,
    sorted_by: Option<Figure>,
    is_rising: bool,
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
        self.measure
            .map_or_else(|| worded(&self.output), |measure| format!("{}: {measure}", worded(&self.output)))
    }

    fn unit(&self) -> &'static str {
        match self.measure {
            Some("volume") => "m³",
            Some("area") => "m²",
            Some("length" | "height") => "m",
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
        if let Some(figure) = &self.sorted_by {
            let sign = if self.is_rising { 1.0 } else { -1.0 };
            let rank = |card: &Card| figure.of(&card.variant).map_or(f64::INFINITY, |value| sign * value);
            cards.sort_by(|a, b| rank(a.1).total_cmp(&rank(b.1)));
        }
        let (passing, failing): (Vec<_>, Vec<_>) =
            cards.into_iter().partition(|(_, card)| card.variant.passes());
        let has_checks = sweep.graph.checks().next().is_some() || !failing.is_empty();
        let columns =
            ((ui.available_width() + space::LARGE) / (NARROWEST_CARD + space::LARGE)).floor().max(1.0);
        let width = ((ui.available_width() + space::LARGE) / columns - space::LARGE).floor().min(THUMBNAIL.x);
        let mut clicked = None;
        ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            for (group, verb) in
                [(passing, "pass"), (failing, "fail")].into_iter().filter(|(group, _)| !group.is_empty())
            {
                let title = if has_checks {
                    format!("{} of {} {verb}", group.len(), sweep.cards.len())
                } else {
                    counted(group.len(), "option")
                };
                widgets::heading(ui, &title);
                ui.horizontal_wrapped(|ui| {
                    ui.spacing_mut().item_spacing = Vec2::splat(space::LARGE);
                    for (number, _) in group {
                        let card = card(ui, sweep, number, &shown, width, present == Some(number));
                        if card.gained_focus() {
                            card.scroll_to_me(None);
                        }
                        if card.clicked() {
                            clicked = Some(number);
                        }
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
        ui.horizontal(|ui| {
            widgets::form(&ui.add(PushButton::plain("Figures").opening_a_menu()), |ui| {
                ScrollArea::vertical().max_height(320.0).auto_shrink([false, true]).show(ui, |ui| {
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
            self.order(ui, &shown);
        });
        shown
    }

    fn order(&mut self, ui: &mut Ui, figures: &[Figure]) {
        let label = self.sorted_by.as_ref().map_or("Sort by".to_owned(), Figure::name);
        let button = ui.add(PushButton::plain(&label).named("Sort by").opening_a_menu());
        let choices = figures.iter().map(|figure| (Some(figure.clone()), figure.name()));
        let choices = [(None, "The order tried".to_owned())].into_iter().chain(choices);
        if let Some(chosen) = widgets::choose(&button, &self.sorted_by, choices) {
            self.sorted_by = chosen;
        }
        let direction = if self.is_rising { "Lowest first" } else { "Highest first" };
        if self.sorted_by.is_some() && ui.add(PushButton::quiet(direction)).clicked() {
            self.is_rising ^= true;
        }
    }
}

fn card(
    ui: &mut Ui,
    sweep: &Sweep,
    number: usize,
    figures: &[Figure],
    width: f32,
    is_present: bool,
) -> Response {
    const LINE: f32 = space::ROW - space::SMALL;
    let Card { variant, thumbnail, .. } = &sweep.cards[number];
    let with_its_unit = |(name, value): (&str, &str)| {
        let unit = sweep.graph.parameter(name).map_or("", |parameter| parameter.unit());
        format!("{name} {}", with_unit(value.to_owned(), unit))
    };
    let values = sweep.variations.combination(number).into_iter().map(with_its_unit);
    let title = worded(&values.collect::<Vec<_>>().join(", "));
    let verdict = verdict(sweep, variant);
    let lines = 1 + figures.len() + usize::from(sweep.graph.checks().next().is_some() || verdict.is_some());
    let picture_height = (width * THUMBNAIL.y / THUMBNAIL.x).round();
    let size = vec2(width, picture_height + LINE * lines as f32 + 2.0 * space::MEDIUM);
    let (rect, response) = ui.allocate_exact_size(size, Sense::click());
    response
        .widget_info(|| WidgetInfo::selected(WidgetType::Button, true, is_present, format!("Adopt {title}")));

    let painter = ui.painter();
    let (picture, text) = rect.split_top_bottom_at_y(rect.top() + picture_height);
    painter.rect_filled(rect, space::CARD_CORNER, theme::raised());
    if let Some(thumbnail) = thumbnail {
        let corners = CornerRadius { sw: 0, se: 0, ..space::CARD_CORNER.into() };
        Image::new(thumbnail).corner_radius(corners).paint_at(ui, picture);
    }
    let first = text.shrink2(vec2(space::LARGE, space::MEDIUM));
    let line = |index: usize| first.with_max_y(first.top() + LINE).translate(Vec2::Y * LINE * index as f32);
    fitted(painter, line(0), Align::Min, &title, theme::strong(), theme::text());
    for (index, figure) in figures.iter().enumerate() {
        let Some(value) = figure.of(variant) else { continue };
        let value = with_unit(wording::figure(value), figure.unit());
        let taken = fitted(painter, line(index + 1), Align::Max, value, theme::body(), theme::text());
        let room = line(index + 1).with_max_x(taken.left() - space::SMALL);
        fitted(painter, room, Align::Min, figure.name(), theme::body(), theme::faint());
    }
    if let Some(verdict) = verdict {
        let (icon, colour) =
            if variant.passes() { (icons::GOOD, theme::good()) } else { (icons::BAD, theme::bad()) };
        let last = line(lines - 1);
        icon.paint(painter, last.left_center() + Vec2::X * space::MEDIUM, colour);
        fitted(painter, last.with_min_x(last.left() + LINE), Align::Min, verdict, theme::body(), colour);
    }
    let edge = match (is_present, response.hovered()) {
        (true, _) => Stroke::new(2.0, theme::selected()),
        (_, true) => Stroke::new(2.0, theme::text()),
        _ => Stroke::new(1.0, theme::line()),
    };
    painter.rect_stroke(rect, space::CARD_CORNER, edge, StrokeKind::Inside);
    response.on_hover_cursor(CursorIcon::PointingHand).on_hover_ui(|ui| {
        widgets::strong(ui, title);
        variant.errors.iter().for_each(|error| _ = ui.label(plain(error)));
        for (check, _) in sweep.graph.checks().zip(&variant.verdicts).filter(|(_, verdict)| verdict.is_err())
        {
            ui.label(format!("It fails this check: {}", wording::checks::sentence(&sweep.graph, check)));
        }
        ui.weak("Click to adopt it.");
    })
}

/// In words as well as in colour.
fn verdict(sweep: &Sweep, variant: &Variant) -> Option<String> {
    let checks = sweep.graph.checks().zip(&variant.verdicts);
    let mut failing: Vec<&str> =
        checks.filter(|(_, verdict)| verdict.is_err()).map(|(check, _)| check.output()).collect();
    failing.dedup();
    match variant.errors.first() {
        Some(error) => Some(plain(&format!("Not built: {error}"))),
        None if !failing.is_empty() => Some(format!("Fails on {}", spaced(&failing.join(", ")))),
        None => (!variant.verdicts.is_empty()).then(|| "Passes every check".to_owned()),
    }
}
