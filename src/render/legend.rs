//! The key to a scene's colours and the credit for its map, as pictures to lay over a render.

use crate::base::words::rounded;
use crate::texture::{Change, Colour, Legend, Scale};
use ab_glyph_rasterizer::{Point, Rasterizer, point};
use glam::{UVec2, Vec2, vec2};
use image::{Rgb, RgbImage};
use skrifa::instance::{LocationRef, Size};
use skrifa::outline::OutlinePen;
use skrifa::{FontRef, GlyphId, MetadataProvider};

/// The legend's sizes are in points.
const MARGIN: f32 = 12.0;
const BAR: Vec2 = vec2(220.0, 12.0);
const LINE: f32 = 19.0;
const SWATCH: f32 = 13.0;
const TEXT_SIZE: f32 = 12.5;

const PAPER: Rgb<u8> = Rgb([0xfc; 3]);

struct Card {
    image: RgbImage,
    pixels_per_point: f32,
    font: FontRef<'static>,
}

/// `None` if there is nothing to explain.
pub fn legend_picture(legends: &[Legend], pixels_per_point: f32) -> Option<RgbImage> {
    if legends.is_empty() {
        return None;
    }
    let scales: Vec<Scale> = legends
        .iter()
        .filter_map(|legend| if let Legend::Scale(scale) = legend { Some(*scale) } else { None })
        .collect();
    let changes: Vec<Change> =
        Change::ALL.into_iter().filter(|change| legends.contains(&Legend::Change(*change))).collect();
    let width = if scales.is_empty() { 76.0 } else { BAR.x };
    let height = LINE * (3 * scales.len() + changes.len()) as f32;
    let mut card = Card::new(vec2(width, height - 6.0) + 2.0 * MARGIN, pixels_per_point)?;
    let mut corner = Vec2::splat(MARGIN);
    for scale in scales {
        card.scale(corner, scale);
        corner.y += 3.0 * LINE;
    }
    for change in changes {
        card.fill(corner, Vec2::splat(SWATCH), change.colour());
        card.write(corner + vec2(LINE, -1.0), 0.0, change.name());
        corner.y += LINE;
    }
    Some(card.image)
}

/// One line of text, made smaller if it would be wider than `most_pixels`.
pub fn credit_picture(credit: &str, pixels_per_point: f32, most_pixels: u32) -> Option<RgbImage> {
    let corner = vec2(4.0, 2.0);
    let size = vec2(Card::new(Vec2::ZERO, 1.0)?.width_of(credit) + 2.0 * corner.x, LINE);
    let mut card = Card::new(size, pixels_per_point.min(most_pixels as f32 / size.x))?;
    card.write(corner, 0.0, credit);
    Some(card.image)
}

impl Card {
    fn new(size: Vec2, pixels_per_point: f32) -> Option<Self> {
        let size = (size * pixels_per_point).as_uvec2().max(UVec2::ONE);
        let font = FontRef::new(epaint_default_fonts::UBUNTU_LIGHT).ok()?;
        Some(Self { image: RgbImage::from_pixel(size.x, size.y, PAPER), pixels_per_point, font })
    }

    fn scale(&mut self, corner: Vec2, scale: Scale) {
        self.write(corner - vec2(0.0, 2.0), 0.0, scale.quantity.title());
        let bar = corner + vec2(0.0, LINE - 2.0);
        let width = BAR.x / Scale::STEPS as f32;
        for step in 0..Scale::STEPS {
            self.fill(bar + vec2(width * step as f32, 0.0), BAR.with_x(width), scale.colour(step));
        }
        for value in scale.ticks() {
            let tick = bar + vec2((BAR.x - 1.0) * (value / scale.top) as f32, BAR.y);
            self.fill(tick, vec2(1.0, 3.0), Colour([0x40; 3]));
            self.write(tick + vec2(0.0, 4.0), 0.5, &rounded(value, 0));
        }
    }

    fn fill(&mut self, corner: Vec2, size: Vec2, colour: Colour) {
        let [from, to] =
            [corner, corner + size].map(|place| (place * self.pixels_per_point).round().as_uvec2());
        for (x, y) in (from.y..to.y).flat_map(|y| (from.x..to.x).map(move |x| (x, y))) {
            self.image.get_pixel_mut_checked(x, y).into_iter().for_each(|pixel| *pixel = Rgb(colour.0));
        }
    }

    fn text_size(&self) -> Size {
        Size::new(TEXT_SIZE * self.pixels_per_point)
    }

    /// Each with its advance, in pixels.
    fn glyphs(&self, text: &str) -> impl Iterator<Item = (GlyphId, f32)> {
        let metrics = self.font.glyph_metrics(self.text_size(), LocationRef::default());
        let glyphs = text.chars().filter_map(|letter| self.font.charmap().map(letter));
        glyphs.map(move |glyph| (glyph, metrics.advance_width(glyph).unwrap_or(0.0)))
    }

    /// In pixels.
    fn width_of(&self, text: &str) -> f32 {
        self.glyphs(text).map(|(_, advance)| advance).sum()
    }

    /// `before` is the share of the text that lies to the left of its place.
    fn write(&mut self, place: Vec2, before: f32, text: &str) {
        let size = self.text_size();
        let ascent = self.font.metrics(size, LocationRef::default()).ascent;
        let mut origin = place * self.pixels_per_point + vec2(-before * self.width_of(text), ascent);
        let mut pen = Pen::new(self.image.dimensions());
        for (glyph, advance) in self.glyphs(text) {
            pen.origin = origin.round();
            origin.x += advance;
            if let Some(outline) = self.font.outline_glyphs().get(glyph) {
                outline.draw(size, &mut pen).ok();
            }
        }
        pen.coverage.for_each_pixel_2d(|x, y, cover| {
            // The font is light, and would look grey at its true weight.
            let light = (1.0 - cover).max(0.0).powf(1.5);
            let pixel = self.image.get_pixel_mut(x, y);
            pixel.0 = pixel.0.map(|channel| (f32::from(channel) * light).round() as u8);
        });
    }
}

/// Fills the outlines of glyphs.
struct Pen {
    coverage: Rasterizer,
    /// The glyph's origin, in pixels.
    origin: Vec2,
    start: Point,
    last: Point,
}

impl Pen {
    fn new((width, height): (u32, u32)) -> Self {
        let coverage = Rasterizer::new(width as usize, height as usize);
        Self { coverage, origin: Vec2::ZERO, start: Point::default(), last: Point::default() }
    }

    /// A glyph's y runs up, and the picture's down. The rasteriser takes no point outside the picture.
    fn pixel(&self, x: f32, y: f32) -> Point {
        let (width, height) = self.coverage.dimensions();
        let pixel = (self.origin + vec2(x, -y)).min(vec2(width as f32, height as f32) - 1.0).max(Vec2::ZERO);
        point(pixel.x, pixel.y)
    }

    /// Gives the two ends of the step.
    fn step_to(&mut self, x: f32, y: f32) -> [Point; 2] {
        let to = self.pixel(x, y);
        [std::mem::replace(&mut self.last, to), to]
    }
}

impl OutlinePen for Pen {
    fn move_to(&mut self, x: f32, y: f32) {
        self.start = self.pixel(x, y);
        self.last = self.start;
    }

    fn line_to(&mut self, x: f32, y: f32) {
        let [from, to] = self.step_to(x, y);
        self.coverage.draw_line(from, to);
    }

    fn quad_to(&mut self, control_x: f32, control_y: f32, x: f32, y: f32) {
        let [from, to] = self.step_to(x, y);
        self.coverage.draw_quad(from, self.pixel(control_x, control_y), to);
    }

    fn curve_to(&mut self, first_x: f32, first_y: f32, second_x: f32, second_y: f32, x: f32, y: f32) {
        let [from, to] = self.step_to(x, y);
        self.coverage.draw_cubic(from, self.pixel(first_x, first_y), self.pixel(second_x, second_y), to);
    }

    fn close(&mut self) {
        self.coverage.draw_line(self.last, self.start);
    }
}
