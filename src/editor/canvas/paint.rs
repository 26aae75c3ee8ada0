//! Drawing wires, and the parts of a card that are only read.

use super::View;
use super::cards::{Card, FOOT, GAP, MARGIN, ROW, Role, Row, TITLE, WIDTH};
use crate::base::words::{counted, grouped, rounded};
use crate::editor::session::Session;
use crate::editor::{fields::fitted, theme};
use crate::engine::{NodeState, Problem};
use crate::node::{Flow, InputType};
use eframe::egui::epaint::CubicBezierShape;
use eframe::egui::*;

/// Below this zoom, rows are too small to read.
const READABLE: f32 = 0.42;

pub struct Look {
    pub title: Color32,
    pub border: Option<Color32>,
}

impl Look {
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
    let (origin, stroke) =
        (view.to_screen(Pos2::ZERO), Stroke::new(1.0, theme::faint().gamma_multiply(0.06)));
    let lines = |range: Rangef, through: f32| {
        (0..)
            .map(move |step| range.min + (through - range.min).rem_euclid(pitch) + pitch * step as f32)
            .take_while(move |at| *at < range.max)
    };
    lines(view.rect.x_range(), origin.x).for_each(|x| _ = painter.vline(x, view.rect.y_range(), stroke));
    lines(view.rect.y_range(), origin.y).for_each(|y| _ = painter.hline(view.rect.x_range(), y, stroke));
}

/// The control points of a wire.
pub fn curve([from, to]: [Pos2; 2], zoom: f32) -> [Pos2; 4] {
    let reach = vec2(((to.x - from.x).abs() / 2.0).clamp(30.0 * zoom, 150.0 * zoom), 0.0);
    [from, from + reach, to - reach, to]
}

pub fn wire(painter: &Painter, [from, to]: [Pos2; 2], zoom: f32, colour: Color32) {
    let (points, stroke) = (curve([from, to], zoom), Stroke::new((2.2 * zoom).max(1.0), colour));
    if !painter.clip_rect().intersects(Rect::from_points(&points).expand(2.0)) {
        return;
    }
    if zoom < 0.15 {
        painter.line_segment([from, to], stroke);
    } else {
        painter.add(CubicBezierShape::from_points_stroke(points, false, Color32::TRANSPARENT, stroke));
    }
}

fn font(size: f32, zoom: f32) -> FontId {
    FontId::proportional(size * zoom)
}

/// How many items a wire carries, at its middle.
pub fn count(painter: &Painter, [from, to]: [Pos2; 2], zoom: f32, items: usize) {
    let middle = from.lerp(to, 0.5);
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
        (Role::Value(input), Some(spec)) if spec.inputs[input].takes == InputType::Vector => 0.32,
        (Role::Value(_), _) => 0.42,
        _ => 1.0,
    };
    rect.split_left_right_at_fraction(share).0
}

pub fn paint_label(painter: &Painter, rect: Rect, card: &Card, row: &Row, zoom: f32) {
    let colour = if row.role == Role::Spare { theme::faint() } else { theme::text() };
    fitted(painter, label_rect(rect, card, row), Align::Min, &row.label, font(12.5, zoom), colour);
}

fn row_rect(view: &View, card: &Card, row: usize) -> Rect {
    view.rect_to_screen(Rect::from_min_size(
        card.at + vec2(MARGIN, TITLE + ROW * row as f32),
        vec2(WIDTH - 2.0 * MARGIN, ROW - GAP),
    ))
}

/// A card's body without widgets, for when it is small or there are many.
pub fn plain_card(painter: &Painter, view: &View, card: &Card, look: &Look, session: &Session) {
    let (rect, zoom) = (view.rect_to_screen(card.rect()), view.zoom);
    if zoom < READABLE {
        painter.rect_filled(rect, if zoom < 0.15 { 0.0 } else { 3.0 }, look.title);
    } else {
        painter.rect_filled(rect, 4.0 * zoom, theme::card());
        painter.rect_filled(rect.with_max_y(rect.top() + (TITLE - 3.0) * zoom), 4.0 * zoom, look.title);
        for (index, row) in card.rows.iter().enumerate() {
            let rect = row_rect(view, card, index);
            paint_label(painter, rect, card, row, zoom);
            if let (Role::Value(input), Some(spec), Some(node)) =
                (row.role, &card.spec, session.graph().node(&card.name))
            {
                let value = node.get(&row.socket.input).unwrap_or(&spec.inputs[input].default);
                let text = value.as_text().map_or_else(|| value.to_string(), ToString::to_string);
                fitted(
                    painter,
                    rect.with_min_x(label_rect(rect, card, row).right()),
                    Align::Max,
                    text,
                    font(12.5, zoom),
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

/// The name, the outputs and the report, over either kind of body.
pub fn captions(
    painter: &Painter,
    view: &View,
    card: &Card,
    look: &Look,
    problem: Option<&Problem>,
    session: &Session,
) {
    let (rect, zoom) = (view.rect_to_screen(card.rect()), view.zoom);
    if let Some(border) = look.border {
        painter.rect_stroke(rect, 4.0 * zoom, Stroke::new(2.0, border), StrokeKind::Outside);
    }
    if zoom < READABLE {
        if zoom > 0.15 {
            fitted(
                painter,
                rect.shrink(2.0),
                Align::Center,
                &card.name,
                FontId::proportional(if zoom < 0.25 { 9.0 } else { 11.0 }),
                Color32::WHITE,
            );
        }
        return;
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
    fitted(painter, name, Align::Min, &card.name, font(14.0, zoom), Color32::WHITE);
    fitted(painter, rest, Align::Max, kind, font(11.0, zoom), Color32::from_white_alpha(170));

    let report = session.baked.focus().nodes.get(&card.name);
    for (index, outlet) in card.outlets.iter().enumerate() {
        let rect = row_rect(view, card, card.rows.len() + index);
        let text = match report.and_then(|report| report.flows.get(index)) {
            Some(Flow::Shapes(shapes)) => format!("{}  {}", grouped(shapes.len()), outlet.name),
            Some(Flow::Number(number)) => format!("{}  {}", rounded(*number, 3), outlet.name),
            Some(Flow::Field(_)) | None => outlet.name.to_string(),
        };
        fitted(painter, rect, Align::Max, text, font(12.5, zoom), theme::text());
        let mark = if session.preview() == Some(&card.wire(index)) {
            "👁 preview"
        } else if outlet.published.is_some() {
            "★ output"
        } else {
            ""
        };
        fitted(painter, rect, Align::Min, mark, font(11.0, zoom), theme::accent());
    }

    let foot = rect.with_min_y(rect.bottom() - (FOOT + 1.0) * zoom).shrink2(vec2(9.0, 2.0) * zoom);
    if let Some(problem) = problem {
        let mut job = text::LayoutJob::simple(
            problem.message.clone(),
            font(10.5, zoom),
            theme::severity(problem.severity),
            foot.width(),
        );
        job.wrap.max_rows = 2;
        painter.galley(foot.min, painter.layout_job(job), theme::bad());
    } else if let Some(report) = report {
        let (upper, lower) = foot.split_top_bottom_at_fraction(0.5);
        if let Some(totals) = session.baked.node_totals.get(&card.name).filter(|totals| totals.triangles > 0)
        {
            let text =
                format!("{} · {} m³", counted(totals.triangles, "triangle"), rounded(totals.volume, 3));
            fitted(painter, upper, Align::Min, text, font(10.5, zoom), theme::faint());
        }
        let work = match report.state {
            NodeState::Unused | NodeState::Blocked => report.state.to_string(),
            state => format!("{state} · {:.2} ms · {}", report.time.as_secs_f64() * 1e3, report.routes),
        };
        let colour = if report.state == NodeState::Built { theme::good() } else { theme::faint() };
        fitted(painter, lower, Align::Min, work.trim_end_matches([' ', '·']), font(10.5, zoom), colour);
    }
}
