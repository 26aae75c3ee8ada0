//! STL, text or binary. Its length tells which: a binary header may start with "solid" too.

use super::options::MeshOptions;
use super::soup::{FaceGroup, Scene, Soup};
use crate::base::digest::float_key;
use crate::base::text::Decoded;
use crate::exchange::import::error::{Result, malformed};
use crate::exchange::import::imported::Skipped;
use crate::exchange::import::numbers::with_decimal_points;
use glam::{DVec3, Vec3};
use rustc_hash::{FxHashMap, FxHashSet};

const FORMAT: &str = "STL";

const HEADER: usize = 84;

const RECORD: usize = 50;

/// Every triangle has its own corners in the file, so equal ones are made one as they come.
#[derive(Default)]
struct Reader {
    soup: Soup,
    skipped: Skipped,
    known: FxHashMap<[u64; 3], u32>,
}

impl Reader {
    fn vertex(&mut self, point: DVec3) -> u32 {
        *self.known.entry(point.to_array().map(float_key)).or_insert_with(|| {
            self.soup.vertices.push(Soup::plain_vertex(self.soup.positions.len() as u32));
            self.soup.positions.push(point);
            self.soup.positions.len() as u32 - 1
        })
    }

    fn text(&mut self, text: &str, decimal_comma: bool) -> Result<()> {
        let mut ring = Vec::new();
        let mut is_open = false;
        for (number, line) in (1..).zip(text.lines()) {
            let (keyword, rest) = line.trim().split_once(char::is_whitespace).unwrap_or((line.trim(), ""));
            match keyword.to_ascii_lowercase().as_str() {
                "solid" => {
                    is_open = true;
                    // Solids that touch must not share their corners.
                    self.known = FxHashMap::default();
                    self.soup.groups.push(FaceGroup { name: rest.trim().into(), ..FaceGroup::default() });
                }
                "vertex" => {
                    let numbers: Option<Vec<f64>> = with_decimal_points(rest, number, decimal_comma)?
                        .split_whitespace()
                        .map(|word| word.parse().ok())
                        .collect();
                    let point = numbers.and_then(|numbers| <[f64; 3]>::try_from(numbers).ok());
                    let point = point
                        .ok_or_else(|| malformed(FORMAT)(format!("line {number} needs three numbers")))?;
                    ring.push(self.vertex(point.into()));
                }
                "endloop" => self
                    .soup
                    .polygon(&std::mem::take(&mut ring), self.soup.groups.len().saturating_sub(1) as u32),
                "endsolid" | "end" => is_open = false,
                "color" => self.skipped.add("colour", 1),
                "facet" | "outer" | "endfacet" | "" => {}
                _ => return Err(malformed(FORMAT)(format!("line {number} starts with `{keyword}`"))),
            }
        }
        if is_open || self.soup.groups.is_empty() {
            Err(malformed(FORMAT)("it does not end in `endsolid`"))
        } else {
            Ok(())
        }
    }
}

pub fn read(bytes: &[u8], options: &MeshOptions) -> Result<Scene> {
    let mut reader = Reader::default();
    let mut doubtful_encoding = None;
    let count = bytes
        .get(HEADER - 4..HEADER)
        .and_then(|count| Some(u32::from_le_bytes(count.try_into().ok()?) as usize));
    let held = bytes.len().saturating_sub(HEADER) / RECORD;
    // Text can pass for no count below 150 million, and some programs pad their files.
    if let Some(count) = count.filter(|&count| {
        count <= held && (count > 0 || held == 0) && bytes.len() - HEADER - count * RECORD < 1024
    }) {
        // Programs put a colour in a record's last two bytes, but do not agree on how.
        let mut colours = FxHashSet::default();
        for record in bytes[HEADER..].chunks_exact(RECORD).take(count) {
            let corner = |start: usize| {
                Vec3::from([0, 1, 2].map(|axis| f32::from_le_bytes(record[start..].as_chunks().0[axis])))
                    .as_dvec3()
            };
            let triangle = [12, 24, 36].map(|start| reader.vertex(corner(start)));
            reader.soup.triangles.push(triangle);
            colours.insert(&record[RECORD - 2..]);
        }
        reader.skipped.add("colour", if colours.len() > 1 { colours.len() } else { 0 });
    } else {
        let decoded = Decoded::new(bytes);
        if decoded.text.contains('\0') {
            return Err(malformed(FORMAT)(format!(
                "it should have {} triangles, and has {held}",
                count.unwrap_or(0)
            )));
        }
        reader.text(&decoded.text, options.decimal_comma)?;
        doubtful_encoding = decoded.doubtful_encoding();
    }
    Ok(Scene { doubtful_encoding, ..Scene::of(reader.soup, reader.skipped) })
}
