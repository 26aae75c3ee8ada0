//! The key to a scene's colours, as a picture to lay over a view or a render.

use crate::base::words::rounded;
use crate::texture::{Change, Colour, Legend, Scale};
use ab_glyph::{Font, FontRef, ScaleFont, point};
use glam::{Vec2, vec2};
use image::{Rgb, RgbImage};

/// These are in points.
const MARGIN: f32 = 12.0;
const BAR: Vec2 = vec2(220.0, 12.0);
const LINE: f32 = 19.0;
const SWATCH: f32 = 13.0;
const TEXT_SIZE: f32 = 14.0;

const PAPER: Rgb<u8> = Rgb([0xfc; 3]);

struct Card {
    image: RgbImage,
    pixels_per_point: f32,
    font: FontRef<'static>,
}

/// `None` if there is nothing to explain.
pub fn legend_picture(legends: &[Legend], pixels_per_point: f32) -> Option<RgbImage> {
    let scales: Vec<Scale> = legends
        .iter()
        .filter_map(|legend| if let Legend::Scale(scale) = legend { Some(*scale) } else { None })
        .collect();
    let changes: Vec<Change> =
        Change::ALL.into_iter().filter(|change| legends.contains(&Legend::Change(*change))).collect();
    let width = if scales.is_empty() { 76.0 } else { BAR.x };
    let height = LINE * (3 * scales.len() + changes.len()) as f32;
    let size = ((vec2(width, height - 6.0) + 2.0 * MARGIN) * pixels_per_point).as_uvec2();
    let font =
        FontRef::try_from_slice(epaint_default_fonts::UBUNTU_LIGHT).ok().filter(|_| !legends.is_empty())?;
    let mut card = Card { image: RgbImage::from_pixel(size.x, size.y, PAPER), pixels_per_point, font };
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

impl Card {
    fn scale(&mut self, corner: Vec2, scale: Scale) {
        self.write(corner - vec2(0.0, 2.0), 0.0, scale.quantity.title());
        let bar = corner + vec2(0.0, LINE - 2.0);
        let width = BAR.x / Scale::STEPS as f32;
        for step in 0..Scale::STEPS {
            self.fill(bar + vec2(width * step as f32, 0.0), BAR.with_x(width), scale.colour(step));
        }
        let gap = [1.0, 2.0, 4.0, 10.0].into_iter().find(|gap| scale.top / gap < 7.5).unwrap_or(20.0);
        for value in (0..=(scale.top / gap) as u32).map(|tick| f64::from(tick) * gap) {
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

    /// `before` is the share of the text that lies to the left of its place.
    fn write(&mut self, place: Vec2, before: f32, text: &str) {
        let font = self.font.as_scaled(TEXT_SIZE * self.pixels_per_point);
        let advance = |letter: char| font.h_advance(font.glyph_id(letter));
        let mut pen = place * self.pixels_per_point
            + vec2(-before * text.chars().map(advance).sum::<f32>(), font.ascent());
        for letter in text.chars() {
            let glyph = font
                .glyph_id(letter)
                .with_scale_and_position(font.scale(), point(pen.x.round(), pen.y.round()));
            pen.x += advance(letter);
            let Some(outline) = font.outline_glyph(glyph) else { continue };
            let start = outline.px_bounds().min;
            outline.draw(|x, y, cover| {
                if let Some(pixel) = self.image.get_pixel_mut_checked(start.x as u32 + x, start.y as u32 + y)
                {
                    // The font is light, and would look grey at its true weight.
                    pixel.0 =
                        pixel.0.map(|channel| (f32::from(channel) * (1.0 - cover).max(0.0).powf(1.5)) as u8);
                }
            });
        }
    }
}
