//! PDF, with a page for each drawing and its fonts embedded.

use crate::base::words::shortened;
use crate::exchange::drawing::font::FONT;
use crate::exchange::drawing::layer::{Drawing, Inking, Label};
use glam::DVec2;
use krilla::color::luma;
use krilla::destination::XyzDestination;
use krilla::geom::{PathBuilder, Point, Transform};
use krilla::outline::{Outline, OutlineNode};
use krilla::page::PageSettings;
use krilla::paint::{Fill, FillRule, LineCap, LineJoin, Stroke};
use krilla::surface::Surface;
use krilla::text::{Font, TextDirection};
use krilla::{Data, Document};
use rustybuzz::{Face, UnicodeBuffer};
use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, Write};

const POINTS_PER_MILLIMETRE: f64 = 72.0 / 25.4;

/// Gives a warning if some letters are in no font.
pub fn write(drawings: &[&Drawing], file: &mut dyn Write) -> io::Result<Option<String>> {
    let labels = drawings.iter().flat_map(|drawing| drawing.inkings()).flat_map(|inking| &inking.labels);
    let fonts = Fonts::covering(labels.flat_map(|label| label.text.chars()).collect());
    let mut document = Document::new();
    let mut contents = Outline::new();
    for (number, drawing) in drawings.iter().enumerate() {
        let size = (drawing.paper_size() * POINTS_PER_MILLIMETRE).as_vec2();
        let settings =
            PageSettings::from_wh(size.x, size.y).ok_or_else(|| io::Error::other("the page has no size"))?;
        let mut page = document.start_page_with(settings);
        let mut surface = page.surface();
        for inking in drawing.inkings() {
            draw(&mut surface, drawing, inking, &fonts);
        }
        contents.push_child(OutlineNode::new(
            drawing.title.clone(),
            XyzDestination::new(number, Point::from_xy(0.0, 0.0)),
        ));
    }
    document.set_outline(contents);
    file.write_all(&document.finish().map_err(|cause| io::Error::other(format!("{cause:?}")))?)?;
    let missing = shortened(&fonts.missing.iter().collect::<String>());
    Ok((!missing.is_empty())
        .then(|| format!("no installed font has the letters {missing}, so they are printed as boxes")))
}

fn on_page(drawing: &Drawing, point: DVec2) -> glam::Vec2 {
    (drawing.on_paper(point) * POINTS_PER_MILLIMETRE).as_vec2()
}

fn draw(surface: &mut Surface, drawing: &Drawing, inking: &Inking, fonts: &Fonts) {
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
    surface.set_stroke(Some(Stroke {
        paint: luma::Color::new(inking.pen.ink).into(),
        width: (inking.pen.width * POINTS_PER_MILLIMETRE) as f32,
        line_cap: LineCap::Round,
        line_join: LineJoin::Round,
        ..Stroke::default()
    }));
    surface.set_fill(Some(fill(inking.pen.fill)));
    for rings in &inking.solids {
        trace(surface, &mut rings.iter().map(|ring| (ring, true)));
    }
    surface.set_fill(None);
    trace(surface, &mut inking.lines.iter().map(|line| (&line.points, line.is_closed)));
    surface.set_stroke(None);
    surface.set_fill(Some(fill(inking.pen.ink)));
    inking.labels.iter().for_each(|label| fonts.draw(surface, drawing, label));
}

/// Our own font, and those of the system's that have the letters which it lacks.
#[derive(Default)]
struct Fonts {
    /// Each with its file and its number there.
    faces: Vec<(Font, Data, u32)>,
    of_letter: BTreeMap<char, usize>,
    missing: BTreeSet<char>,
}

impl Fonts {
    fn covering(letters: BTreeSet<char>) -> Self {
        let mut fonts = Self { missing: letters, ..Self::default() };
        fonts.offer(FONT, 0);
        fonts.offer(epaint_default_fonts::NOTO_EMOJI_REGULAR, 0);
        if !fonts.missing.is_empty() {
            let mut installed = fontdb::Database::new();
            installed.load_system_fonts();
            let mut faces: Vec<_> = installed.faces().collect();
            faces.sort_by_key(|face| {
                (
                    face.style != fontdb::Style::Normal,
                    face.weight.0.abs_diff(400),
                    face.monospaced,
                    &face.post_script_name,
                )
            });
            for face in faces {
                if !fonts.missing.is_empty() {
                    installed.with_face_data(face.id, |bytes, number| fonts.offer(bytes, number));
                }
            }
        }
        fonts
    }

    /// Takes a font if it is the first, or has a letter that is missing.
    fn offer(&mut self, bytes: &[u8], number: u32) -> Option<()> {
        let face = rustybuzz::ttf_parser::Face::parse(bytes, number).ok()?;
        let has = |letter: &char| face.glyph_index(*letter).is_some();
        if self.faces.is_empty() || self.missing.iter().any(has) {
            let data = Data::from(bytes.to_vec());
            self.faces.push((Font::new(data.clone(), number)?, data, number));
            self.of_letter
                .extend(self.missing.extract_if(.., has).map(|letter| (letter, self.faces.len() - 1)));
        }
        Some(())
    }

    /// The stretches of a text that are in one font, each with that font and its width in the font's size.
    fn runs(&self, text: &str) -> Vec<(String, Font, f64)> {
        let mut runs: Vec<(String, usize)> = Vec::new();
        for letter in text.chars() {
            let face = self.of_letter.get(&letter).copied().unwrap_or(0);
            match runs.last_mut() {
                // A space must not part the words of a script that runs from right to left.
                Some((run, own)) if *own == face || (letter == ' ' && *own > 1) => run.push(letter),
                _ => runs.push((letter.to_string(), face)),
            }
        }
        let measured = |(text, face): (String, usize)| {
            let (font, data, number) = self.faces.get(face)?;
            let face = Face::from_slice(data.as_ref(), *number)?;
            let mut buffer = UnicodeBuffer::new();
            buffer.push_str(&text);
            let advance: i32 = rustybuzz::shape(&face, &[], buffer)
                .glyph_positions()
                .iter()
                .map(|glyph| glyph.x_advance)
                .sum();
            Some((text, font.clone(), f64::from(advance) / f64::from(face.units_per_em())))
        };
        runs.into_iter().filter_map(measured).collect()
    }

    fn draw(&self, surface: &mut Surface, drawing: &Drawing, label: &Label) {
        let runs = self.runs(&label.text);
        let start = on_page(drawing, label.start(runs.iter().map(|run| run.2).sum::<f64>() * label.size));
        let size = label.size * 1000.0 / drawing.scale * POINTS_PER_MILLIMETRE;
        let [cos, sin] = label.along.as_vec2().to_array();
        surface.push_transform(&Transform::from_row(cos, -sin, sin, cos, start.x, start.y));
        let mut along = 0.0;
        for (text, font, width) in runs {
            surface.draw_text(
                Point::from_xy(along as f32, 0.0),
                font,
                size as f32,
                &text,
                false,
                TextDirection::Auto,
            );
            along += width * size;
        }
        surface.pop();
    }
}
