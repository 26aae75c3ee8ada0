//! From text to positioned glyphs, in whichever fonts have its letters.

use crate::exchange::drawing::font::FONT;
use harfrust::{ShaperData, UnicodeBuffer};
use krilla::Data;
use krilla::text::{Font, GlyphId, KrillaGlyph};
use skrifa::{FontRef, MetadataProvider};
use std::collections::{BTreeMap, BTreeSet};

/// Our own font, and those of the system's that have the letters which it lacks.
#[derive(Default)]
pub struct Fonts {
    faces: Vec<Face>,
    of_letter: BTreeMap<char, usize>,
    pub missing: BTreeSet<char>,
}

struct Face {
    font: Font,
    file: Data,
    /// Its place in that file.
    number: u32,
    tables: ShaperData,
}

/// A stretch of text in one font.
pub struct GlyphRun {
    pub text: String,
    pub font: Font,
    /// From left to right, measured in the font's size.
    pub glyphs: Vec<KrillaGlyph>,
}

impl GlyphRun {
    /// In the font's size.
    pub fn width(&self) -> f64 {
        self.glyphs.iter().map(|glyph| f64::from(glyph.x_advance)).sum()
    }
}

impl Fonts {
    pub fn covering(letters: BTreeSet<char>) -> Self {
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
        let offered = FontRef::from_index(bytes, number).ok()?;
        let glyphs = offered.charmap();
        let has = |letter: &char| glyphs.map(*letter).is_some();
        if self.faces.is_empty() || self.missing.iter().any(has) {
            let file = Data::from(bytes.to_vec());
            let font = Font::new(file.clone(), number)?;
            self.faces.push(Face { font, file, number, tables: ShaperData::new(&offered) });
            self.of_letter
                .extend(self.missing.extract_if(.., has).map(|letter| (letter, self.faces.len() - 1)));
        }
        Some(())
    }

    pub fn runs(&self, text: &str) -> Vec<GlyphRun> {
        let mut runs: Vec<(String, usize)> = Vec::new();
        for letter in text.chars() {
            let face = self.of_letter.get(&letter).copied().unwrap_or(0);
            match runs.last_mut() {
                // A space must not part the words of a script that runs from right to left.
                Some((run, own)) if *own == face || (letter == ' ' && *own > 1) => run.push(letter),
                _ => runs.push((letter.to_string(), face)),
            }
        }
        runs.into_iter().filter_map(|(text, face)| self.faces.get(face)?.shape(text)).collect()
    }
}

impl Face {
    fn shape(&self, text: String) -> Option<GlyphRun> {
        let font = FontRef::from_index(self.file.as_ref(), self.number).ok()?;
        let shaper = self.tables.shaper(&font).build();
        let mut buffer = UnicodeBuffer::new();
        buffer.push_str(&text);
        buffer.guess_segment_properties();
        let shaped = shaper.shape(buffer, &[]);
        // A glyph stands for the text from its own cluster up to the next, which lets a reader copy and search it.
        let clusters: BTreeSet<usize> =
            shaped.glyph_infos().iter().map(|glyph| glyph.cluster as usize).collect();
        let in_size = |units: i32| units as f32 / shaper.units_per_em() as f32;
        let glyphs = shaped.glyph_infos().iter().zip(shaped.glyph_positions()).map(|(glyph, place)| {
            let start = glyph.cluster as usize;
            KrillaGlyph {
                glyph_id: GlyphId::new(glyph.glyph_id),
                text_range: start..clusters.range(start + 1..).next().copied().unwrap_or(text.len()),
                x_advance: in_size(place.x_advance),
                y_advance: in_size(place.y_advance),
                x_offset: in_size(place.x_offset),
                y_offset: in_size(place.y_offset),
                location: None,
            }
        });
        Some(GlyphRun { glyphs: glyphs.collect(), font: self.font.clone(), text })
    }
}
