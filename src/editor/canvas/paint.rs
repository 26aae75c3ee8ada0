//! Drawing wires, and the parts of a card that are only read.

use super::cards::{Card, FOOT, GAP, MARGIN, ROW, Role, Route, Row, TITLE, WIDTH};
use super::view::{READABLE, View};
use crate::base::words::{capitalised, counted, grouped};
use crate::editor::session::Session;
use crate::editor::theme::{self, Icon, icons, space};
use crate::editor::widgets::{fitted, shown_value};
use crate::editor::wording::{figure, plain, worded};
use crate::engine::{NodeState, Problem};
use crate::node::Flow;
use eframe::egui::*;

/// Below this zoom, most names do not fit, so a frame shows its title in place of its cards.
pub const NAMED: f32 = 0.17;

/// Below this zoom, ports are left out.
const PORTED: f32 = 0.25;

/// The ring round a card that is selected or has a problem.
pub fn ring(is_selected: bool, problem: Option<&Problem>) -> Option<Color32> {
    if is_selected {
        Some(theme::selected())
    } else {
        problem.map(|problem| theme::severity(problem.severity))
    }
}

pub fn backdrop(painter: &Painter, view: &View) {
    painter.rect_filled(view.rect, 0.0, theme::ground());
}

/// A wire between two points on screen that is being dragged.
pub fn wire(painter: &Painter, view: &View, ends: [Pos2; 2], colour: Color32) {
    line(painter, view, &Route::Over.line(ends.map(|end| view.to_canvas(end))), colour);
}

/// A wire through places on the canvas.
pub fn line(painter: &Painter, view: &View, course: &[Pos2], colour: Color32) {
    let points = course.iter().map(|&place| view.to_screen(place)).collect();
    painter.line(points, Stroke::new((1.8 * view.zoom).max(1.0), colour));
}

fn body(zoom: f32) -> FontId {
    theme::scaled(theme::body(), zoom)
}

fn small(zoom: f32) -> FontId {
    theme::scaled(theme::small(), zoom)
}

/// How many items a wire carries, unless that is one.
pub fn count(painter: &Painter, middle: Pos2, zoom: f32, items: usize) {
    if items != 1 && zoom >= READABLE && painter.clip_rect().contains(middle) {
        let galley = painter.layout_no_wrap(grouped(items), small(zoom), theme::text());
        let rect = Rect::from_center_size(middle, galley.size());
        painter.rect_filled(rect.expand2(Vec2::X * space::SMALL), space::CORNER, theme::ground());
        painter.galley(rect.min, galley, theme::text());
    }
}

/// The part of a row that its label takes.
pub fn label_rect(rect: Rect, card: &Card, row: &Row) -> Rect {
    let share = match (row.role, &card.spec) {
        (Role::Value(input), Some(spec)) if spec.inputs[input].is_triple() => 0.3,
        (Role::Value(_), _) if row.label.len() > 9 => 0.6,
        (Role::Value(_), _) => 0.42,
        _ => 1.0,
    };
    rect.split_left_right_at_fraction(share).0
}

pub fn paint_label(painter: &Painter, rect: Rect, card: &Card, row: &Row, zoom: f32) {
    let colour = if row.role == Role::Wire { theme::text() } else { theme::faint() };
    fitted(painter, label_rect(rect, card, row), Align::Min, worded(&row.label), body(zoom), colour);
}

fn row_rect(view: &View, card: &Card, row: usize) -> Rect {
    view.rect_to_screen(Rect::from_min_size(
        card.at + vec2(MARGIN, TITLE + ROW * row as f32),
        vec2(WIDTH - 2.0 * MARGIN, ROW - GAP),
    ))
}

/// What lies behind a card's rows.
pub fn background(painter: &Painter, rect: Rect, zoom: f32) {
    let corner = space::CORNER * zoom;
    painter.rect(rect, corner, theme::raised(), Stroke::new(1.0, theme::on()), StrokeKind::Middle);
    painter.hline(
        rect.x_range(),
        rect.top() + (TITLE - space::SMALL) * zoom,
        Stroke::new(1.0, theme::line()),
    );
}

/// A card's body without widgets, for when it is small or there are many.
pub fn plain_card(painter: &Painter, view: &View, card: &Card, session: &Session) {
    let rect = view.rect_to_screen(card.rect());
    let zoom = view.zoom;
    if rect.width() < Icon::SIZE {
        painter.rect_filled(rect, 0.0, theme::on());
    } else if zoom < READABLE {
        painter.rect_filled(rect.expand(1.0), space::TINY, theme::on());
        painter.rect_filled(rect, 0.0, theme::raised());
    } else {
        background(painter, rect, zoom);
        for (index, row) in card.rows.iter().enumerate() {
            let rect = row_rect(view, card, index);
            paint_label(painter, rect, card, row, zoom);
            if let Role::Value(input) = row.role
                && let Some(spec) = &card.spec
                && let Some(node) = session.graph().node(&card.name)
            {
                let value = node.get(&row.socket.input).unwrap_or(&spec.inputs[input].default);
                let text = shown_value(&spec.inputs[input], value);
                fitted(
                    painter,
                    rect.with_min_x(label_rect(rect, card, row).right()),
                    Align::Max,
                    text,
                    body(zoom),
                    theme::text(),
                );
            }
        }
    }
}

/// They lie over a card's ring, and over the ports of its widget, which would turn white under the pointer.
pub fn ports(painter: &Painter, view: &View, card: &Card, pointer: Option<Pos2>) {
    if view.zoom < PORTED {
        return;
    }
    let inlets =
        card.rows.iter().enumerate().filter_map(|(index, row)| Some((card.inlet(index), row.takes?)));
    let outlets = card.outlets.iter().enumerate().map(|(index, outlet)| (card.outlet(index), outlet.carries));
    for (place, carries) in inlets.chain(outlets) {
        let at = view.to_screen(place);
        let is_hovered = pointer.is_some_and(|pointer| pointer.distance(at) < 10.0 * view.zoom);
        painter.circle_filled(at, if is_hovered { 7.0 } else { 5.0 } * view.zoom, theme::port(carries));
    }
}

/// A `reroute`.
pub fn point(painter: &Painter, view: &View, card: &Card, ring: Option<Color32>) {
    let rect = view.rect_to_screen(card.rect());
    let border = Stroke::new(2.0, ring.unwrap_or(Color32::TRANSPARENT));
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

/// Names a card that is too small for its rows, with a line for each word, under its icon if there is room.
fn name_alone(painter: &Painter, rect: Rect, name: &str, icon: Icon) {
    let pitch = 1.15 * theme::small().size;
    let rows = (((rect.height() - space::SMALL) / pitch) as usize).max(1);
    let name = worded(name);
    let words: Vec<&str> = name.splitn(rows, ' ').collect();
    let mut middle_row = (words.len() - 1) as f32 / 2.0;
    if rows > words.len() {
        middle_row -= 0.55;
        icon.paint_scaled(painter, rect.center() - Vec2::Y * pitch * (middle_row + 1.1), 0.8, theme::faint());
    }
    for (row, word) in words.into_iter().enumerate() {
        let middle = rect.center() + Vec2::Y * pitch * (row as f32 - middle_row);
        let line = Rect::from_center_size(middle, vec2(rect.width() - space::TINY, pitch));
        fitted(painter, line, Align::Center, word, theme::small(), theme::text());
    }
}

/// The name and the outputs, over either kind of body.
pub fn captions(painter: &Painter, view: &View, card: &Card, ring: Option<Color32>, session: &Session) {
    let rect = view.rect_to_screen(card.rect());
    let zoom = view.zoom;
    if let Some(border) = ring {
        painter.rect_stroke(rect, space::CORNER * zoom, Stroke::new(2.0, border), StrokeKind::Outside);
    }
    let icon = icons::of_family(card.spec.as_ref().map_or("", |spec| spec.family));
    if zoom < READABLE {
        if view.scale().x >= NAMED && rect.height() >= theme::small().size {
            name_alone(painter, rect, &card.name, icon);
        } else if rect.size().min_elem() >= Icon::SIZE {
            icon.paint_scaled(painter, rect.center(), 0.75, theme::text());
        }
        return;
    }
    let head =
        rect.with_max_y(rect.top() + (TITLE - space::SMALL) * zoom).shrink2(Vec2::X * space::MEDIUM * zoom);
    let (sign, head) = head.split_left_right_at_x(head.left() + (Icon::SIZE + space::MEDIUM) * zoom);
    icon.paint_scaled(painter, sign.center() - Vec2::X * space::TINY * zoom, zoom, theme::faint());
    let name = fitted(
        painter,
        head,
        Align::Min,
        worded(&card.name),
        theme::scaled(theme::strong(), zoom),
        theme::text(),
    );
    let kind = if card.bypassed { "bypassed" } else { &card.kind };
    let rest = head.with_min_x(name.right() + space::MEDIUM * zoom);
    if !card.name.starts_with(kind) && rest.width() > space::HUGE * zoom {
        fitted(painter, rest, Align::Max, worded(kind), small(zoom), theme::faint());
    }

    let report = session.evaluated.focus().nodes.get(&card.name);
    let is_on_demand = session.typed.spec(&card.name).is_some_and(|spec| spec.makes_outputs_on_demand);
    for (index, outlet) in card.outlets.iter().enumerate() {
        let rect = row_rect(view, card, card.rows.len() + index);
        let text = match report.and_then(|report| report.flows.get(index)) {
            Some(Flow::Shapes(shapes)) if outlet.name == "shapes" => counted(shapes.len(), "shape"),
            // It is not made until something takes it.
            Some(Flow::Shapes(shapes)) if shapes.is_empty() && is_on_demand => worded(&outlet.name),
            Some(Flow::Shapes(shapes)) => format!("{}: {}", worded(&outlet.name), grouped(shapes.len())),
            Some(Flow::Number(number)) => format!("{}: {}", worded(&outlet.name), figure(*number)),
            Some(Flow::Field(_)) | None => worded(&outlet.name),
        };
        let taken = fitted(painter, rect, Align::Max, text, body(zoom), theme::text());
        let mark = if session.preview() == Some(&card.wire(index)) {
            "Preview"
        } else if outlet.published.is_some() {
            "Output"
        } else {
            continue;
        };
        badge(painter, rect.with_max_x(taken.left()), mark, zoom);
    }
}

/// A word on a pill, at the left of some room.
fn badge(painter: &Painter, room: Rect, word: &str, zoom: f32) {
    let galley = painter.layout_no_wrap(word.to_owned(), small(zoom), theme::text());
    let pill = Align2::LEFT_CENTER
        .align_size_within_rect(galley.size() + vec2(space::LARGE, space::TINY) * zoom, room);
    painter.rect_filled(pill, pill.height() / 2.0, theme::on());
    painter.galley(pill.center() - galley.size() / 2.0, galley, theme::text());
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
    let foot = rect.with_min_y(rect.bottom() - (FOOT + 1.0) * zoom).shrink2(vec2(MARGIN, space::TINY) * zoom);
    let Some(report) = session.evaluated.focus().nodes.get(&card.name).filter(|_| zoom >= READABLE) else {
        return;
    };
    let line = |text: &str, colour| _ = fitted(painter, foot, Align::Min, text, small(zoom), colour);
    let totals = session.evaluated.node_totals.get(&card.name).filter(|totals| totals.triangles > 0);
    match (problem, report.state, totals) {
        (Some(problem), ..) => {
            line(&capitalised(&plain(&problem.message)), theme::severity(problem.severity))
        }
        (None, NodeState::Unused | NodeState::Blocked, _) => {
            line(&capitalised(&report.state.to_string()), theme::faint())
        }
        (None, state, _) if shows_timings => {
            let work = format!("{state} · {:.2} ms · {}", report.time.as_secs_f64() * 1e3, report.routes);
            let colour = if state == NodeState::Built { theme::text() } else { theme::faint() };
            line(work.trim_end_matches([' ', '·']), colour);
        }
        (None, _, Some(totals)) if totals.volume > 0.0 => {
            line(&format!("{} m³", figure(totals.volume)), theme::faint())
        }
        _ => {}
    }
}
