//! STL, text or binary. Its length tells which: a binary header may start with "solid" too.

use super::soup::{Batch, MeshOptions, Scene, Soup};
use super::{Result, Skipped, malformed, with_points};
use crate::base::{digest::float_key, files};
use glam::{DVec3, Vec3};
use rustc_hash::FxHashMap;

const FORMAT: &str = "STL";
const HEADER: usize = 84;
const RECORD: usize = 50;

/// Every triangle has its own corners in the file, so equal ones are made one as they come.
#[derive(Default)]
struct Reader {
    soup: Soup,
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
        let (mut ring, mut is_open) = (Vec::new(), false);
        for (number, line) in (1..).zip(text.lines()) {
            let (keyword, rest) = line.trim().split_once(char::is_whitespace).unwrap_or((line.trim(), ""));
            match keyword.to_ascii_lowercase().as_str() {
                "solid" => {
                    is_open = true;
                    self.soup.batches.push(Batch { name: rest.trim().into(), material: None });
                }
                "vertex" => {
                    let numbers: Option<Vec<f64>> = with_points(rest, number, decimal_comma)?
                        .split_whitespace()
                        .map(|word| word.parse().ok())
                        .collect();
                    let point = numbers.and_then(|numbers| <[f64; 3]>::try_from(numbers).ok());
                    ring.push(
                        self.vertex(
                            point
                                .ok_or_else(|| {
                                    malformed(FORMAT)(format!("line {number} needs three numbers"))
                                })?
                                .into(),
                        ),
                    );
                }
                "endloop" => self
                    .soup
                    .polygon(&std::mem::take(&mut ring), self.soup.batches.len().saturating_sub(1) as u32),
                "endsolid" | "end" => is_open = false,
                "facet" | "outer" | "endfacet" | "color" | "" => {}
                _ => return Err(malformed(FORMAT)(format!("line {number} starts with `{keyword}`"))),
            }
        }
        if is_open || self.soup.batches.is_empty() {
            Err(malformed(FORMAT)("it does not end in `endsolid`"))
        } else {
            Ok(())
        }
    }
}

pub fn read(bytes: &[u8], options: &MeshOptions) -> Result<Scene> {
    let mut reader = Reader::default();
    let count = bytes
        .get(HEADER - 4..HEADER)
        .and_then(|count| Some(u32::from_le_bytes(count.try_into().ok()?) as usize));
    let held = bytes.len().saturating_sub(HEADER) / RECORD;
    // Text can pass for no count below 150 million, and some programs pad their files.
    if let Some(count) = count.filter(|&count| {
        count <= held && (count > 0 || held == 0) && bytes.len() - HEADER - count * RECORD < 1024
    }) {
        for record in bytes[HEADER..].chunks_exact(RECORD).take(count) {
            let corner = |start: usize| {
                Vec3::from([0, 1, 2].map(|axis| f32::from_le_bytes(record[start..].as_chunks().0[axis])))
                    .as_dvec3()
            };
            let triangle = [12, 24, 36].map(|start| reader.vertex(corner(start)));
            reader.soup.triangles.push(triangle);
        }
    } else {
        let text = files::decode(bytes).ok().filter(|text| !text.contains('\0'));
        let cut_off =
            || malformed(FORMAT)(format!("it should have {} triangles, and has {held}", count.unwrap_or(0)));
        reader.text(&text.ok_or_else(cut_off)?, options.decimal_comma)?;
    }
    Ok(Scene::of(reader.soup, Skipped::default()))
}
