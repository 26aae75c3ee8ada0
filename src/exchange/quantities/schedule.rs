//! Quantities summed by tags or material.

use crate::base::words::Unknown;
use crate::exchange::air::without_context;
use crate::shape::{Item, Scalar, Shapes};
use glam::DMat3;
use indexmap::{IndexMap, IndexSet};
use smol_str::{SmolStr, format_smolstr};
use std::cmp::Ordering;

/// The column that groups by material. A tag of that name is asked for as `tag:material`.
pub const MATERIAL: &str = "material";

/// Only spaces have a gross area, and only roofs a sloping one.
pub const SUMS: [&str; 5] = ["length", "area", "volume", "gross_area", "slope_area"];

pub type Sums = [f64; SUMS.len()];

#[derive(Clone, Debug, Default)]
pub struct Row {
    /// An output or a class.
    pub heading: SmolStr,
    /// One for each column that is grouped by; `None` where items lack the tag.
    pub keys: Vec<Option<Scalar>>,
    pub count: usize,
    /// As in [`SUMS`].
    pub sums: Sums,
    /// The numbers in their take-off of the elements that it counts.
    pub elements: Vec<usize>,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Counts {
    #[default]
    Elements,
    Items,
}

#[derive(Clone, Default)]
pub struct Schedule {
    pub counts: Counts,
    pub by: Vec<SmolStr>,
    pub rows: Vec<Row>,
}

/// Whatever the outputs could be grouped by.
pub fn columns(outputs: &[(SmolStr, Shapes)]) -> Vec<SmolStr> {
    let tags: IndexSet<SmolStr> =
        outputs.iter().flat_map(|(_, shapes)| shapes.iter()).flat_map(|item| item.tags.names()).collect();
    [MATERIAL.into()].into_iter().chain(tags.into_iter().map(|tag| tag_column(tag, &[MATERIAL]))).collect()
}

impl Schedule {
    pub fn new(outputs: &[(SmolStr, Shapes)], by: &[SmolStr]) -> Result<Self, Unknown> {
        let outputs = &without_context(outputs);
        let known = columns(outputs);
        if let Some(column) = by
            .iter()
            .find(|column| !known.contains(column) && outputs.iter().any(|(_, shapes)| !shapes.is_empty()))
        {
            return Err(Unknown::new("tag", column, known.iter().map(SmolStr::as_str)));
        }
        let mut schedule = Self { counts: Counts::Items, by: by.to_vec(), rows: Vec::new() };
        for (output, shapes) in outputs {
            let mut tally = Tally::new(output.clone());
            for item in shapes.iter() {
                tally.add_item(&item, by, |column| {
                    item.tags.get(if column == "tag:material" { MATERIAL } else { column })
                });
            }
            schedule.rows.extend(tally.sorted());
        }
        Ok(schedule)
    }

    /// The numbers of the [`SUMS`] that it has a column for: the first three, and any other that a row has.
    pub fn sums(&self) -> Vec<usize> {
        (0..SUMS.len()).filter(|&sum| sum < 3 || self.rows.iter().any(|row| row.sums[sum] > 0.0)).collect()
    }
}

impl Counts {
    /// Of the first column.
    pub fn heading(self) -> &'static str {
        match self {
            Self::Items => "output",
            Self::Elements => "class",
        }
    }
}

impl Row {
    /// To its first sums.
    pub fn add(&mut self, count: usize, sums: &[f64]) {
        self.count += count;
        self.sums.iter_mut().zip(sums).for_each(|(sum, more)| *sum += more);
    }
}

/// The rows under one heading.
pub(super) struct Tally {
    heading: SmolStr,
    rows: IndexMap<Vec<Option<String>>, Row>,
}

impl Tally {
    pub fn new(heading: SmolStr) -> Self {
        Self { heading, rows: IndexMap::new() }
    }

    /// Numbers that read the same are one row.
    pub fn row(&mut self, keys: Vec<Option<Scalar>>) -> &mut Row {
        let name = keys.iter().map(|key| key.as_ref().map(Scalar::to_string)).collect();
        self.rows.entry(name).or_insert_with(|| Row { heading: self.heading.clone(), keys, ..Row::default() })
    }

    /// By material, an item's area is shared among its paints, and the rest of it goes with the first.
    /// `cell` gives its value in any other column.
    pub fn add_item(
        &mut self,
        item: &Item,
        by: &[SmolStr],
        cell: impl Fn(&str) -> Option<Scalar>,
    ) -> &mut Row {
        let keys = |slot: u32| {
            let key = |column: &SmolStr| match column.as_str() {
                MATERIAL => Some(item.materials.look(slot).label().as_str().into()),
                other => cell(other),
            };
            by.iter().map(key).collect()
        };
        let is_by_material = by.iter().any(|column| column == MATERIAL);
        let areas = if is_by_material { areas_by_slot(item) } else { vec![item.area()] };
        for (slot, &area) in (0..).zip(&areas).skip(1).filter(|(_, area)| **area > 0.0) {
            self.row(keys(slot)).add(0, &[0.0, area]);
        }
        let row = self.row(keys(0));
        row.add(1, &[item.length(), areas[0], item.volume()]);
        row
    }

    pub fn sorted(mut self) -> impl Iterator<Item = Row> {
        self.rows.sort_by(|_, a, _, b| {
            let columns = a.keys.iter().zip(&b.keys);
            columns.map(|(a, b)| compare(a.as_ref(), b.as_ref())).fold(Ordering::Equal, Ordering::then)
        });
        self.rows.into_values()
    }
}

/// How a tag is asked for, where columns of these names mean something else.
pub(super) fn tag_column(tag: SmolStr, reserved: &[&str]) -> SmolStr {
    if reserved.contains(&tag.as_str()) { format_smolstr!("tag:{tag}") } else { tag }
}

/// Numbers and numerals in order, then other text, then what is missing.
fn compare(a: Option<&Scalar>, b: Option<&Scalar>) -> Ordering {
    let (Some(a), Some(b)) = (a, b) else { return a.is_none().cmp(&b.is_none()) };
    let by_value = match (a.as_number(), b.as_number()) {
        (Some(a), Some(b)) => a.total_cmp(&b),
        (a, b) => a.is_none().cmp(&b.is_none()),
    };
    by_value.then_with(|| a.to_string().cmp(&b.to_string()))
}

fn areas_by_slot(item: &Item) -> Vec<f64> {
    let Some(mesh) = item.geometry.surface().filter(|mesh| mesh.slot_count() > 1) else {
        return vec![item.area()];
    };
    let stretch: DMat3 = item.stretching().matrix3;
    let cofactors = stretch.inverse().transpose() * stretch.determinant();
    let mut areas = vec![0.0; mesh.slot_count()];
    for (index, face) in mesh.faces.iter().enumerate() {
        areas[face.slot as usize] += mesh
            .face_triangles(index)
            .map(|triangle| (cofactors * mesh.cross(triangle)).length() / 2.0)
            .sum::<f64>();
    }
    areas
}
