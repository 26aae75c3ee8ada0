//! Drawing wires, and the parts of a card that are only read.

use super::cards::{Card, FOOT, GAP, MARGIN, ROW, Role, Route, Row, TEXT, TITLE, WIDTH};
use super::view::View;
use crate::base::words::{counted, grouped, rounded};
use crate::editor::session::Session;
use crate::editor::theme;
use crate::editor::widgets::{fitted, in_words, plain};
use crate::engine::{NodeState, Problem};
use crate::node::{Flow, InputType};
use eframe::egui::*;

/// Below this zoom, rows are too small to read.
const READABLE: f32 = 0.42;

pub struct CardColours {
    pub title: Color32,
    pub border: Option<Color32>,
}

impl CardColours {
    pub fn of(card: &Card, selected: bool, problem: Option<&Problem>) -> Self {
        let family = card.spec.as_ref().filter(|_| !card.bypassed).map_or("", |spec| spec.family);
        let border = if selected {
            Some(theme::accent())
        } else {
            problem.map(|problem| theme::severity(problem.severity))
        };
        Self { title: theme::family(family), border }
    }
}

pub fn backdrop(painter: &Painter, view: &View) {
    painter.rect_filled(view.rect, 0.0, theme::canvas());
    let pitch = 50.0 * view.zoom * 4f32.powf((0.5 / view.zoom).log(4.0).ceil().max(0.0));
    let origin = view.to_screen(Pos2::ZERO);
    let stroke = Stroke::new(1.0, theme::faint().gamma_multiply(0.06));
    let lines = |range: Rangef, through: f32| {
        (0..)
            .map(move |step| range.min + (through - range.min).rem_euclid(pitch) + pitch * step as f32)
            .take_while(move |at| *at < range.max)
    };
    for x in lines(view.rect.x_range(), origin.x) {
        painter.vline(x, view.rect.y_range(), stroke);
    }
    for y in lines(view.rect.y_range(), origin.y) {
        painter.hline(view.rect.x_range(), y, stroke);
    }
}

/// A wire between two points on screen that is being dragged.
pub fn wire(painter: &Painter, view: &View, ends: [Pos2; 2], colour: Color32) {
    line(painter, view, &Route::Over.line(ends.map(|end| view.to_canvas(end))), colour);
}

/// A wire through places on the canvas.
pub fn line(painter: &Painter, view: &View, course: &[Pos2], colour: Color32) {
    let points = course.iter().map(|&place| view.to_screen(place)).collect();
    painter.line(points, Stroke::new((2.2 * view.zoom).max(1.0), colour));
}

fn font(size: f32, zoom: f32) -> FontId {
    FontId::proportional(size * zoom)
}

/// How many items a wire carries.
pub fn count(painter: &Painter, middle: Pos2, zoom: f32, items: usize) {
    if zoom >= READABLE && painter.clip_rect().contains(middle) {
        let galley = painter.layout_no_wrap(grouped(items), font(12.0, zoom), theme::text());
        let rect = Rect::from_center_size(middle, galley.size());
        painter.rect_filled(rect.expand2(vec2(3.0, 0.0)), 4.0, theme::canvas());
        painter.galley(rect.min, galley, theme::text());
    }
}

/// The part of a row that its label takes.
pub fn label_rect(rect: Rect, card: &Card, row: &Row) -> Rect {
    let share = match (row.role, &card.spec) {
        (Role::Value(input), Some(spec)) if spec.inputs[input].takes == InputType::Vector => 0.27,
        (Role::Value(_), _) if row.label.len() > 9 => 0.6,
        (Role::Value(_), _) => 0.42,
        _ => 1.0,
    };
    rect.split_left_right_at_fraction(share).0
}

pub fn paint_label(painter: &Painter, rect: Rect, card: &Card, row: &Row, zoom: f32) {
    let colour = if row.role == Role::Spare { theme::faint() } else { theme::text() };
    fitted(painter, label_rect(rect, card, row), Align::Min, &row.label, font(TEXT, zoom), colour);
}

fn row_rect(view: &View, card: &Card, row: usize) -> Rect {
    view.rect_to_screen(Rect::from_min_size(
        card.at + vec2(MARGIN, TITLE + ROW * row as f32),
        vec2(WIDTH - 2.0 * MARGIN, ROW - GAP),
    ))
}

/// A card's body without widgets, for when it is small or there are many.
pub fn plain_card(painter: &Painter, view: &View, card: &Card, colours: &CardColours, session: &Session) {
    let rect = view.rect_to_screen(card.rect());
    let zoom = view.zoom;
    if zoom < READABLE {
        painter.rect_filled(rect, if zoom < 0.15 { 0.0 } else { 3.0 }, colours.title);
    } else {
        painter.rect_filled(rect, 4.0 * zoom, theme::card());
        painter.rect_filled(rect.with_max_y(rect.top() + (TITLE - 3.0) * zoom), 4.0 * zoom, colours.title);
        for (index, row) in card.rows.iter().enumerate() {
            let rect = row_rect(view, card, index);
            paint_label(painter, rect, card, row, zoom);
            if let Role::Value(input) = row.role
                && let Some(spec) = &card.spec
                && let Some(node) = session.graph().node(&card.name)
            {
                let value = node.get(&row.socket.input).unwrap_or(&spec.inputs[input].default);
                let text = in_words(value);
                fitted(
                    painter,
                    rect.with_min_x(label_rect(rect, card, row).right()),
                    Align::Max,
                    text,
                    font(TEXT, zoom),
                    theme::faint(),
                );
            }
        }
    }
    if zoom >= 0.25 {
        let inlets =
            card.rows.iter().enumerate().filter_map(|(index, row)| Some((card.inlet(index), row.takes?)));
        for (place, carries) in inlets.chain(
            card.outlets.iter().enumerate().map(|(index, outlet)| (card.outlet(index), outlet.carries)),
        ) {
            painter.circle_filled(view.to_screen(place), 5.0 * zoom, theme::port(carries));
        }
    }
}

/// A `reroute`.
pub fn point(painter: &Painter, view: &View, card: &Card, colours: &CardColours) {
    let rect = view.rect_to_screen(card.rect());
    let border = Stroke::new(2.0, colours.border.unwrap_or(Color32::TRANSPARENT));
    painter.rect(
        rect,
        rect.height() / 2.0,
        theme::port(card.outlets[0].carries).gamma_multiply(0.45),
        border,
        StrokeKind::Outside,
    );
    for port in [rect.left_center(), rect.right_center()] {
        painter.circle_filled(port, 5.0 * view.zoom, theme::port(card.outlets[0].carries));
    }
}

/// The name of a card that is too small for its rows. It takes a line for each word, and stays large enough to read.
fn name_alone(painter: &Painter, rect: Rect, name: &str) {
    const SIZES: Rangef = Rangef { min: 10.0, max: 13.0 };
    if rect.width() < 1.6 * SIZES.min {
        return;
    }
    let size = SIZES.clamp((rect.width() / 5.0).round());
    let rows = ((rect.height() / (1.15 * size)) as usize).max(1);
    let words: Vec<&str> = name.splitn(rows, [' ', '_']).collect();
    for (row, word) in words.iter().enumerate() {
        let middle = rect.center().y + 1.15 * size * (row as f32 - (words.len() - 1) as f32 / 2.0);
        // A word is never broken. It may reach into the gaps between the columns.
        let room = Rect::from_center_size(pos2(rect.center().x, middle), vec2(1.35 * rect.width(), size));
        fitted(painter, room, Align::Center, (*word).to_owned(), FontId::proportional(size), Color32::WHITE);
    }
}

/// The name and the outputs, over either kind of body.
pub fn captions(painter: &Painter, view: &View, card: &Card, colours: &CardColours, session: &Session) {
    let rect = view.rect_to_screen(card.rect());
    let zoom = view.zoom;
    if let Some(border) = colours.border {
        painter.rect_stroke(rect, 4.0 * zoom, Stroke::new(2.0, border), StrokeKind::Outside);
    }
    if zoom < READABLE {
        return name_alone(painter, rect, &card.name);
    }
    let head = rect.with_max_y(rect.top() + (TITLE - 3.0) * zoom).shrink2(vec2(9.0 * zoom, 0.0));
    let kind = if card.bypassed {
        "bypassed"
    } else if card.name.starts_with(card.kind.as_str()) {
        ""
    } else {
        &card.kind
    };
    let (name, rest) = head.split_left_right_at_fraction(if kind.is_empty() { 1.0 } else { 0.6 });
    fitted(painter, name, Align::Min, &card.name, font(15.0, zoom), Color32::WHITE);
    fitted(painter, rest, Align::Max, kind, font(12.0, zoom), Color32::from_white_alpha(170));

    let report = session.evaluated.focus().nodes.get(&card.name);
    let is_on_demand = session.typed.spec(&card.name).is_some_and(|spec| spec.makes_outputs_on_demand);
    for (index, outlet) in card.outlets.iter().enumerate() {
        let rect = row_rect(view, card, card.rows.len() + index);
        let text = match report.and_then(|report| report.flows.get(index)) {
            Some(Flow::Shapes(shapes)) if outlet.name == "shapes" => counted(shapes.len(), "shape"),
            // It is not made until something takes it.
            Some(Flow::Shapes(shapes)) if shapes.is_empty() && is_on_demand => outlet.name.to_string(),
            Some(Flow::Shapes(shapes)) => format!("{}: {}", outlet.name, grouped(shapes.len())),
            Some(Flow::Number(number)) => format!("{}: {}", outlet.name, rounded(*number, 3)),
            Some(Flow::Field(_)) | None => outlet.name.to_string(),
        };
        fitted(painter, rect, Align::Max, text, font(TEXT, zoom), theme::text());
        let mark = if session.preview() == Some(&card.wire(index)) {
            "👁 preview"
        } else if outlet.published.is_some() {
            "★ output"
        } else {
            ""
        };
        fitted(painter, rect, Align::Min, mark, font(12.0, zoom), theme::accent());
    }
}

/// A card's problem, or else its size and, if they are asked for, its timings.
pub fn footer(
    painter: &Painter,
    view: &View,
    card: &Card,
    problem: Option<&Problem>,
    session: &Session,
    shows_timings: bool,
) {
    let zoom = view.zoom;
    let rect = view.rect_to_screen(card.rect());
    let foot = rect.with_min_y(rect.bottom() - (FOOT + 1.0) * zoom).shrink2(vec2(9.0, 2.0) * zoom);
    let Some(report) = session.evaluated.focus().nodes.get(&card.name).filter(|_| zoom >= READABLE) else {
        return;
    };
    let line = |text: &str, colour| fitted(painter, foot, Align::Min, text, font(12.0, zoom), colour);
    let totals = session.evaluated.node_totals.get(&card.name).filter(|totals| totals.triangles > 0);
    match (problem, report.state, totals) {
        (Some(problem), ..) => line(&plain(&problem.message), theme::severity(problem.severity)),
        (None, NodeState::Unused | NodeState::Blocked, _) => line(&report.state.to_string(), theme::faint()),
        (None, state, _) if shows_timings => {
            let work = format!("{state} · {:.2} ms · {}", report.time.as_secs_f64() * 1e3, report.routes);
            let colour = if state == NodeState::Built { theme::good() } else { theme::faint() };
            line(work.trim_end_matches([' ', '·']), colour);
        }
        (None, _, Some(totals)) if totals.volume > 0.0 => {
            line(&format!("{} m³", rounded(totals.volume, 2)), theme::faint())
        }
        _ => {}
    }
}
