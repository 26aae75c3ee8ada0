//! From text to positioned glyphs, in whichever fonts have its letters.

use crate::exchange::drawing::font::FONT;
use harfrust::{Direction, ShaperData, UnicodeBuffer};
use krilla::Data;
use krilla::text::{Font, GlyphId, KrillaGlyph};
use skrifa::{FontRef, MetadataProvider};
use std::collections::{BTreeMap, BTreeSet};
use unicode_bidi::ParagraphBidiInfo;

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

    /// From left to right, by Unicode's bidirectional algorithm.
    pub fn runs(&self, text: &str) -> Vec<GlyphRun> {
        let bidi = ParagraphBidiInfo::new(text, None);
        let (levels, ranges) =
            if text.is_empty() { Default::default() } else { bidi.visual_runs(0..text.len()) };
        let mut runs = Vec::new();
        for range in ranges {
            let is_reversed = levels[range.start].is_rtl();
            let mut own = self.by_face(&text[range]);
            if is_reversed {
                own.reverse();
            }
            runs.extend(
                own.into_iter().filter_map(|(text, face)| self.faces.get(face)?.shape(text, is_reversed)),
            );
        }
        runs
    }

    /// In the order of reading.
    fn by_face(&self, text: &str) -> Vec<(String, usize)> {
        let mut stretches: Vec<(String, usize)> = Vec::new();
        for letter in text.chars() {
            let face = self.of_letter.get(&letter).copied().unwrap_or(0);
            match stretches.last_mut() {
                Some((stretch, own)) if *own == face => stretch.push(letter),
                _ => stretches.push((letter.to_string(), face)),
            }
        }
        stretches
    }
}

impl Face {
    fn shape(&self, text: String, is_reversed: bool) -> Option<GlyphRun> {
        let font = FontRef::from_index(self.file.as_ref(), self.number).ok()?;
        let shaper = self.tables.shaper(&font).build();
        let mut buffer = UnicodeBuffer::new();
        buffer.push_str(&text);
        buffer.set_direction(if is_reversed { Direction::RightToLeft } else { Direction::LeftToRight });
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_number_in_right_to_left_text_keeps_its_own_order() {
        let text = "חדר 12 ב";
        let runs = Fonts::covering(text.chars().collect()).runs(text);
        let letters = |run: &GlyphRun| {
            String::from_iter(run.glyphs.iter().map(|glyph| &run.text[glyph.text_range.clone()]))
        };
        assert_eq!(
            runs.iter().map(letters).collect::<String>(),
            String::from_iter(['ב', ' ', '1', '2', ' ', 'ר', 'ד', 'ח'])
        );
    }
}
