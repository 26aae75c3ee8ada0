//! A drawing on its paper, which can be zoomed and moved.

use crate::editor::theme::{self, space};
use crate::editor::widgets;
use crate::exchange::drawing::{Drawing, Label, Pen, StrokeSet};
use crate::geometry::{Plane, Region, planar};
use eframe::egui::{emath::TSTransform, epaint::TextShape, *};
use glam::DVec2;

/// More would make the window slow. Zooming in shows the rest.
const MOST_POINTS: usize = 300_000;

/// What is worked out once: each set of strokes in millimetres on the paper.
pub struct SheetPreview(Vec<Inked>);

struct Inked {
    pen: Pen,
    labels: Vec<Label>,
    fills: Mesh,
    /// Each with its bounds.
    lines: Vec<(Vec<Pos2>, Rect)>,
}

/// The default shows the whole sheet.
#[derive(Default)]
pub struct SheetView {
    /// The natural logarithm of how much larger it is than that.
    zoom: f32,
    /// In millimetres, from the paper's middle to that of the view.
    offset: Vec2,
}

fn on_paper(drawing: &Drawing, point: DVec2) -> Pos2 {
    drawing.on_paper(point).as_vec2().to_array().into()
}

impl SheetPreview {
    pub fn of(drawing: &Drawing) -> Self {
        let stroke_sets = drawing.with_hatch_lines(drawing.stroke_sets());
        Self(stroke_sets.iter().map(|stroke_set| Inked::of(drawing, stroke_set)).collect())
    }
}

impl Inked {
    fn of(drawing: &Drawing, stroke_set: &StrokeSet) -> Self {
        let mut fills = Mesh::default();
        for rings in &stroke_set.solids {
            let mut rings = rings.clone();
            if planar::ring_area(&rings[0]) < 0.0 {
                rings[0].reverse();
            }
            let face = Region { plane: Plane::Wall, rings }.sheet();
            for point in (0..face.triangles.len()).flat_map(|triangle| face.points(triangle)) {
                fills.indices.push(fills.vertices.len() as u32);
                fills.colored_vertex(
                    on_paper(drawing, point.truncate()),
                    Color32::from_gray(stroke_set.pen.fill),
                );
            }
        }
        let line = |(points, is_closed): (&[DVec2], bool)| {
            let points = points.iter().chain(points.first().filter(|_| is_closed));
            let points: Vec<Pos2> = points.map(|&point| on_paper(drawing, point)).collect();
            let bounds = Rect::from_points(&points);
            (points, bounds)
        };
        let lines = stroke_set.polylines().map(line).flat_map(|line| dashed(line, stroke_set.pen)).collect();
        Self { pen: stroke_set.pen, labels: stroke_set.labels.clone(), fills, lines }
    }
}

/// A line as its pen's dashes.
fn dashed(line: (Vec<Pos2>, Rect), pen: Pen) -> Vec<(Vec<Pos2>, Rect)> {
    let pattern = pen.line_type.pattern().as_chunks().0;
    if pattern.is_empty() {
        return vec![line];
    }
    let (dashes, gaps): (Vec<f32>, Vec<f32>) =
        pattern.iter().map(|&[dash, gap]| (dash as f32, gap as f32)).unzip();
    let shapes = Shape::dashed_line_with_offset(&line.0, Stroke::NONE, &dashes, &gaps, 0.0);
    let ends = |shape| {
        if let Shape::LineSegment { points, .. } = shape { Some((points.into(), line.1)) } else { None }
    };
    shapes.into_iter().filter_map(ends).collect()
}

impl SheetView {
    pub fn show(&mut self, ui: &mut Ui, drawing: &Drawing, preview: &SheetPreview) {
        let (response, painter) = ui.allocate_painter(ui.available_size(), Sense::click_and_drag());
        response.widget_info(|| {
            WidgetInfo::labeled(WidgetType::Image, true, format!("{} at 1:{}", drawing.title, drawing.scale))
        });
        let paper = Rect::from_min_size(Pos2::ZERO, drawing.paper_size().as_vec2().to_array().into());
        let to_screen = self.moved(ui, &response, paper);
        painter.add(ui.visuals().popup_shadow.as_shape(to_screen * paper, 0.0));
        painter.rect_filled(to_screen * paper, 0.0, Color32::WHITE);
        let in_view = to_screen.inverse() * response.rect;
        let mut points_left = MOST_POINTS;
        for inked in &preview.0 {
            let mut fills = Shape::mesh(inked.fills.clone());
            fills.transform(to_screen);
            painter.add(fills);
            let ink = Color32::from_gray(inked.pen.ink);
            let stroke = Stroke::new((inked.pen.width as f32 * to_screen.scaling).max(0.6), ink);
            let is_seen = |bounds: &Rect| {
                bounds.intersects(in_view) && bounds.size().max_elem() * to_screen.scaling > 0.3
            };
            for (points, _) in inked.lines.iter().filter(|(_, bounds)| is_seen(bounds)) {
                points_left = points_left.saturating_sub(points.len());
                // A mitre at a sharp turn would stand out as a spike.
                for &ends in points.array_windows().filter(|_| points_left > 0) {
                    painter.line_segment(ends.map(|end: Pos2| to_screen * end), stroke);
                }
            }
            inked.labels.iter().for_each(|label| text(&painter, drawing, label, to_screen, ink));
        }
        if points_left == 0 {
            let note = "Zoom in to see every line. The file will have them all.";
            widgets::plate(
                &painter,
                response.rect.center_top() + Vec2::Y * space::LARGE,
                Align2::CENTER_TOP,
                note,
            );
        }
        response.on_hover_cursor(CursorIcon::Grab);
    }

    /// The wheel zooms about the pointer, a drag moves, and a double click shows all.
    fn moved(&mut self, ui: &Ui, response: &Response, paper: Rect) -> TSTransform {
        let fitting = ((response.rect.size() - Vec2::splat(space::HUGE)) / paper.size()).min_elem().max(0.01);
        let before = fitting * self.zoom.exp();
        if let Some(pointer) = response.hover_pos() {
            let change = ui.input(|input| input.smooth_scroll_delta.y / 200.0 + input.zoom_delta().ln());
            self.zoom = (self.zoom + change).clamp(0.0, 3.0);
            self.offset +=
                (pointer - response.rect.center()) * (1.0 / before - 1.0 / (fitting * self.zoom.exp()));
        }
        if response.double_clicked() {
            *self = Self::default();
        }
        let scaling = fitting * self.zoom.exp();
        let reach = paper.size() / 2.0 * (1.0 - (-self.zoom).exp());
        self.offset = (self.offset - response.drag_delta() / scaling).clamp(-reach, reach);
        TSTransform::new(response.rect.center() - (paper.center() + self.offset) * scaling, scaling)
    }
}

fn text(painter: &Painter, drawing: &Drawing, label: &Label, to_screen: TSTransform, ink: Color32) {
    /// How far below the top of a line of text its baseline lies, in the font's size.
    const ASCENT: f64 = 0.93;
    let pixels = (label.size * 1000.0 / drawing.scale) as f32 * to_screen.scaling;
    if !painter.clip_rect().expand(20.0 * pixels).contains(to_screen * on_paper(drawing, label.at)) {
        return;
    }
    // Each size takes room among the font's glyphs, so there are few.
    let font = theme::drawing_font(((pixels * 2.0).round() / 2.0).max(1.0));
    let galley = painter.layout_no_wrap(label.text.clone(), font, ink);
    let corner = label.start(f64::from(galley.size().x / pixels) * label.size)
        + label.along.perp() * ASCENT * label.size;
    let shape = TextShape::new(to_screen * on_paper(drawing, corner), galley, ink);
    painter.add(shape.with_angle(-label.along.to_angle() as f32));
}
