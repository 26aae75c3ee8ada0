//! The font of drawings, and how wide a text is in it.

use rustybuzz::ttf_parser::Face;
use std::sync::LazyLock;

pub const FONT: &[u8] = epaint_default_fonts::UBUNTU_LIGHT;

/// The height of capitals, as a share of the font's size.
pub const CAPITALS: f64 = 0.7;

/// In the font's size. A letter that the font lacks counts as a square.
pub fn width(text: &str) -> f64 {
    static FACE: LazyLock<Option<Face>> = LazyLock::new(|| Face::parse(FONT, 0).ok());
    let advance = |letter: char| {
        let face = FACE.as_ref()?;
        Some(f64::from(face.glyph_hor_advance(face.glyph_index(letter)?)?) / f64::from(face.units_per_em()))
    };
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
