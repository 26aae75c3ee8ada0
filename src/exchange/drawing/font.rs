//! The font of drawings, and how wide a text is in it.

use skrifa::charmap::Charmap;
use skrifa::instance::{LocationRef, Size};
use skrifa::metrics::GlyphMetrics;
use skrifa::{FontRef, MetadataProvider};
use std::sync::LazyLock;

pub const FONT: &[u8] = epaint_default_fonts::UBUNTU_LIGHT;

/// The height of capitals, as a share of the font's size.
pub const CAPITALS: f64 = 0.7;

/// In the font's size. A letter that the font lacks counts as a square.
pub fn width(text: &str) -> f64 {
    static METRICS: LazyLock<(Charmap, GlyphMetrics, f64)> = LazyLock::new(|| {
        let font = FontRef::new(FONT).expect("the bundled font is sound");
        let (size, location) = (Size::unscaled(), LocationRef::default());
        (font.charmap(), font.glyph_metrics(size, location), font.metrics(size, location).units_per_em.into())
    });
    let (glyphs, metrics, units_per_em) = &*METRICS;
    let advance = |letter: char| Some(f64::from(metrics.advance_width(glyphs.map(letter)?)?) / units_per_em);
    text.chars().map(|letter| advance(letter).unwrap_or(1.0)).sum()
}

/// A text and a size at which it is no wider than `room`. It shrinks to two thirds, and is then cut short.
pub fn fitted(text: &str, size: f64, room: f64) -> (String, f64) {
    let size = (room / width(text)).clamp(size * 2.0 / 3.0, size);
    if width(text) * size <= room * (1.0 + 1e-9) {
        return (text.to_owned(), size);
    }
    let mut used = width("…");
    let fits = |letter: &char| {
        used += width(letter.encode_utf8(&mut [0; 4]));
        used * size <= room
    };
    (text.chars().take_while(fits).chain(['…']).collect(), size)
}
