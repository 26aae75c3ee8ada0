//! PDF, with a page for each drawing and its fonts embedded.

use super::typesetting::{Fonts, GlyphRun};
use crate::base::words::shortened;
use crate::exchange::drawing::layer::{Drawing, Label, StrokeSet};
use glam::DVec2;
use krilla::Document;
use krilla::color::luma;
use krilla::destination::XyzDestination;
use krilla::geom::{PathBuilder, Point, Transform};
use krilla::outline::{Outline, OutlineNode};
use krilla::page::PageSettings;
use krilla::paint::{Fill, FillRule, LineCap, LineJoin, Stroke, StrokeDash};
use krilla::surface::Surface;
use std::io::{self, Write};

const POINTS_PER_MILLIMETRE: f64 = 72.0 / 25.4;

/// Gives a warning if some letters are in no font.
pub fn write(drawings: &[&Drawing], file: &mut dyn Write) -> io::Result<Option<String>> {
    let labels =
        drawings.iter().flat_map(|drawing| drawing.stroke_sets()).flat_map(|stroke_set| &stroke_set.labels);
    let fonts = Fonts::covering(labels.flat_map(|label| label.text.chars()).collect());
    let mut document = Document::new();
    let mut contents = Outline::new();
    for (number, drawing) in drawings.iter().enumerate() {
        let size = (drawing.paper_size() * POINTS_PER_MILLIMETRE).as_vec2();
        let settings =
            PageSettings::from_wh(size.x, size.y).ok_or_else(|| io::Error::other("the page has no size"))?;
        let mut page = document.start_page_with(settings);
        let mut surface = page.surface();
        for stroke_set in drawing.with_hatch_lines(drawing.stroke_sets()) {
            draw(&mut surface, drawing, &stroke_set, &fonts);
        }
        contents.push_child(OutlineNode::new(
            format!("{}  {}", number + 1, drawing.title),
            XyzDestination::new(number, Point::from_xy(0.0, 0.0)),
        ));
    }
    document.set_outline(contents);
    file.write_all(&document.finish().map_err(|cause| io::Error::other(format!("{cause:?}")))?)?;
    let missing = shortened(&fonts.missing.iter().collect::<String>());
    Ok((!missing.is_empty())
        .then(|| format!("no installed font has the letters {missing}, so they are printed as boxes")))
}

/// To a hundredth of a point, which is finer than any printer and far shorter to write.
fn on_page(drawing: &Drawing, point: DVec2) -> glam::Vec2 {
    ((drawing.on_paper(point) * POINTS_PER_MILLIMETRE * 100.0).round() / 100.0).as_vec2()
}

fn draw(surface: &mut Surface, drawing: &Drawing, stroke_set: &StrokeSet, fonts: &Fonts) {
    let fill =
        |grey: u8| Fill { paint: luma::Color::new(grey).into(), rule: FillRule::EvenOdd, ..Fill::default() };
    let trace = |surface: &mut Surface, lines: &mut dyn Iterator<Item = (&Vec<DVec2>, bool)>| {
        let mut path = PathBuilder::new();
        for (points, is_closed) in lines {
            for (index, point) in points.iter().map(|&point| on_page(drawing, point)).enumerate() {
                if index == 0 { path.move_to(point.x, point.y) } else { path.line_to(point.x, point.y) }
            }
            if is_closed {
                path.close();
            }
        }
        path.finish().iter().for_each(|path| surface.draw_path(path));
    };
    let pattern = stroke_set.pen.line_type.pattern().iter();
    let dashes: Vec<f32> = pattern.map(|length| (length * POINTS_PER_MILLIMETRE) as f32).collect();
    surface.set_stroke(Some(Stroke {
        paint: luma::Color::new(stroke_set.pen.ink).into(),
        width: (stroke_set.pen.width * POINTS_PER_MILLIMETRE) as f32,
        line_cap: LineCap::Round,
        line_join: LineJoin::Round,
        dash: (!dashes.is_empty()).then_some(StrokeDash { array: dashes, offset: 0.0 }),
        ..Stroke::default()
    }));
    surface.set_fill(Some(fill(stroke_set.pen.fill)));
    for rings in &stroke_set.solids {
        trace(surface, &mut rings.iter().map(|ring| (ring, true)));
    }
    surface.set_fill(None);
    trace(surface, &mut stroke_set.lines.iter().map(|line| (&line.points, line.is_closed)));
    surface.set_stroke(None);
    surface.set_fill(Some(fill(stroke_set.pen.ink)));
    stroke_set.labels.iter().for_each(|label| draw_label(surface, drawing, label, fonts));
}

fn draw_label(surface: &mut Surface, drawing: &Drawing, label: &Label, fonts: &Fonts) {
    let runs = fonts.runs(&label.text);
    let start = on_page(drawing, label.start(runs.iter().map(GlyphRun::width).sum::<f64>() * label.size));
    let size = label.size * 1000.0 / drawing.scale * POINTS_PER_MILLIMETRE;
    let [cos, sin] = label.along.as_vec2().to_array();
    surface.push_transform(&Transform::from_row(cos, -sin, sin, cos, start.x, start.y));
    let mut along = 0.0;
    for run in runs {
        let start = Point::from_xy(along as f32, 0.0);
        along += run.width() * size;
        surface.draw_glyphs(start, &run.glyphs, run.font, &run.text, size as f32, false);
    }
    surface.pop();
}
