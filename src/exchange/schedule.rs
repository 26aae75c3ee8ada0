//! Quantities summed by tags or material, and their CSV.

use crate::base::words::{Unknown, rounded};
use crate::shape::{Item, Scalar, Shapes};
use glam::DMat3;
use indexmap::{IndexMap, IndexSet};
use smol_str::SmolStr;
use std::cmp::Ordering;
use std::io::{self, Write};

/// The column that groups by material. A tag of that name is asked for as `tag:material`.
pub const MATERIAL: &str = "material";

#[derive(Clone, Debug, Default)]
pub struct Row {
    pub output: SmolStr,
    /// One for each column that is grouped by; `None` where items lack the tag.
    pub keys: Vec<Option<Scalar>>,
    pub count: usize,
    /// Length, area and volume.
    pub sums: [f64; 3],
}

#[derive(Clone, Default)]
pub struct Schedule {
    pub by: Vec<SmolStr>,
    pub rows: Vec<Row>,
}

/// Whatever the outputs could be grouped by.
pub fn columns(outputs: &[(SmolStr, Shapes)]) -> Vec<SmolStr> {
    let tags: IndexSet<&SmolStr> = outputs
        .iter()
        .flat_map(|(_, shapes)| shapes.iter())
        .flat_map(|item| item.tags.iter().map(|tag| &tag.0))
        .collect();
    let column = |tag: &SmolStr| if tag == MATERIAL { "tag:material".into() } else { tag.clone() };
    [MATERIAL.into()].into_iter().chain(tags.into_iter().map(column)).collect()
}

impl Schedule {
    /// By material, an item's area is shared among its paints, and the rest of it goes with the first.
    pub fn new(outputs: &[(SmolStr, Shapes)], by: &[SmolStr]) -> Result<Self, Unknown> {
        let known = columns(outputs);
        if let Some(column) = by
            .iter()
            .find(|column| !known.contains(column) && outputs.iter().any(|(_, shapes)| !shapes.is_empty()))
        {
            return Err(Unknown::new("tag", column, known.iter().map(SmolStr::as_str)));
        }
        let mut schedule = Self { by: by.to_vec(), rows: Vec::new() };
        for (output, shapes) in outputs {
            let mut rows: IndexMap<_, Row> = IndexMap::new();
            for item in shapes.iter() {
                let areas = if by.iter().any(|column| column == MATERIAL) {
                    areas_by_slot(item)
                } else {
                    vec![item.area()]
                };
                for (slot, area) in (0u32..).zip(areas).filter(|&(slot, area)| slot == 0 || area > 0.0) {
                    let key = |column: &SmolStr| match column.as_str() {
                        MATERIAL => Some(item.materials.look(slot).label().as_str().into()),
                        "tag:material" => item.tags.get(MATERIAL).cloned(),
                        tag => item.tags.get(tag).cloned(),
                    };
                    let keys: Vec<Option<Scalar>> = by.iter().map(key).collect();
                    // Numbers that read the same are one row.
                    let name: Vec<_> = keys.iter().map(|key| key.as_ref().map(Scalar::to_string)).collect();
                    let row = rows.entry(name).or_insert_with(|| Row {
                        output: output.clone(),
                        keys,
                        ..Row::default()
                    });
                    let sums =
                        if slot == 0 { [item.length(), area, item.volume()] } else { [0.0, area, 0.0] };
                    row.count += usize::from(slot == 0);
                    row.sums = [0, 1, 2].map(|column| row.sums[column] + sums[column]);
                }
            }
            rows.sort_by(|_, a, _, b| {
                a.keys
                    .iter()
                    .zip(&b.keys)
                    .map(|(a, b)| compare(a.as_ref(), b.as_ref()))
                    .fold(Ordering::Equal, Ordering::then)
            });
            schedule.rows.extend(rows.into_values());
        }
        Ok(schedule)
    }

    pub fn write_csv(&self, file: &mut dyn Write) -> io::Result<()> {
        let mut writer = csv::Writer::from_writer(file);
        let names = ["output"]
            .into_iter()
            .chain(self.by.iter().map(SmolStr::as_str))
            .chain(["count", "length", "area", "volume"]);
        writer.write_record(names.map(inert))?;
        for row in &self.rows {
            let keys = row.keys.iter().map(|key| match key {
                Some(Scalar::Text(text)) => inert(text),
                number => number.as_ref().map(Scalar::to_string).unwrap_or_default(),
            });
            writer.write_record(
                [inert(&row.output)]
                    .into_iter()
                    .chain(keys)
                    .chain([row.count.to_string()])
                    .chain(row.sums.map(|sum| rounded(sum, 6))),
            )?;
        }
        writer.flush()
    }
}

/// Text that a spreadsheet would run gets an apostrophe, also after a `;` or a tab, where some of them split cells.
fn inert(text: &str) -> String {
    let runs = |piece: &str| {
        piece
            .trim_start_matches(|letter: char| letter.is_whitespace() || letter == '"')
            .starts_with(['=', '+', '-', '@'])
    };
    text.split_inclusive([';', '\t', '\r', '\n'])
        .flat_map(|piece| [if runs(piece) { "'" } else { "" }, piece])
        .collect()
}

/// Numbers in order, then text, then what is missing.
fn compare(a: Option<&Scalar>, b: Option<&Scalar>) -> Ordering {
    match (a, b) {
        (Some(Scalar::Number(a)), Some(Scalar::Number(b))) => a.total_cmp(b),
        (Some(Scalar::Text(a)), Some(Scalar::Text(b))) => a.cmp(b),
        _ => {
            let rank = |key: Option<&Scalar>| key.map_or(2, |key| u8::from(matches!(key, Scalar::Text(_))));
            rank(a).cmp(&rank(b))
        }
    }
}

fn areas_by_slot(item: &Item) -> Vec<f64> {
    let Some(mesh) = item.geometry.surface().filter(|mesh| mesh.slot_count() > 1) else {
        return vec![item.area()];
    };
    let stretch: DMat3 = item.stretching().matrix3;
    let (cofactors, mut areas) =
        (stretch.inverse().transpose() * stretch.determinant(), vec![0.0; mesh.slot_count()]);
    for (index, face) in mesh.faces.iter().enumerate() {
        areas[face.slot as usize] += mesh
            .face_triangles(index)
            .map(|triangle| (cofactors * mesh.cross(triangle)).length() / 2.0)
            .sum::<f64>();
    }
    areas
}
