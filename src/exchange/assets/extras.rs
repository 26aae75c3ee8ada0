//! The parts that a lighter level has only if there is room for them.

use super::exterior::Seen;
use super::stand_ins::*;
use crate::geometry::finish::Borders;
use crate::geometry::{Bounds, Bvh, Partition, Result};
use crate::shape::{Item, bucket};

/// A chimney or a dormer as one lump has no more triangles.
pub const LUMP_TRIANGLES: usize = 16;

/// A lump has at most this many times the volume of its parts.
const MOST_AIR: f64 = 6.0;

/// One that is longer than this many metres must fit its parts closely, or it would bridge a court.
const SMALL: f64 = 6.0;
const LITTLE_AIR: f64 = 1.05;

/// A colonnade has at least so many columns.
const COLONNADE: usize = 6;

pub struct Extra {
    item: Item,
    /// Of what is seen of it.
    seen_area: f64,
    /// Equal ones come or go together, so that no row of them has gaps.
    kind: i64,
    /// If its row does not fit, one block stands for that.
    is_in_colonnade: bool,
}

impl Extra {
    pub fn standing_for(part: &Seen, item: Item) -> Self {
        Self::of(item, &[part])
    }

    fn of(item: Item, parts: &[&Seen]) -> Self {
        let kind = bucket(parts.iter().map(|part| part.item.area()).sum::<f64>().ln(), 0.05);
        Self { item, seen_area: parts.iter().map(|part| part.area).sum(), kind, is_in_colonnade: false }
    }

    pub fn in_colonnade(self) -> Self {
        Self { is_in_colonnade: true, ..self }
    }

    pub fn triangles(&self) -> usize {
        triangles(&self.item)
    }
}

/// Adds to a level what its budget allows, first what shows most for its triangles.
pub fn with_extras(mut level: Vec<Item>, mut extras: Vec<Extra>, budget: usize) -> Result<Vec<Item>> {
    let cost = |row: &[Extra]| row.iter().map(Extra::triangles).sum::<usize>();
    let worth = |row: &[Extra]| row.iter().map(|extra| extra.seen_area).sum::<f64>() / cost(row) as f64;
    extras.sort_by_key(|extra| extra.kind);
    let mut rows: Vec<(f64, &[Extra])> =
        extras.chunk_by(|a, b| a.kind == b.kind).map(|row| (worth(row), row)).collect();
    rows.sort_by(|a, b| b.0.total_cmp(&a.0));
    let mut spent = all_triangles(&level);
    for (_, row) in rows {
        let items: Vec<&Item> = row.iter().map(|extra| &extra.item).collect();
        let before = level.len();
        if spent + cost(row) <= budget {
            level.extend(items.into_iter().cloned());
        } else if row[0].is_in_colonnade && row.len() >= COLONNADE {
            level.extend(
                Some(lump(&items, LUMP_TRIANGLES)?).filter(|block| spent + triangles(block) <= budget),
            );
        }
        spent += all_triangles(&level[before..]);
    }
    Ok(level)
}

/// Parts that touch, such as those of a chimney or a dormer, as one lump. Where that would be mostly air, as round a
/// porch, each part stands alone.
pub fn clumps(parts: &[&Seen]) -> Vec<Extra> {
    let bounds: Vec<Bounds> = parts.iter().map(|part| part.item.rough_bounds().grown(0.01)).collect();
    let tree = Bvh::new(bounds.iter().copied());
    let mut touching = Partition::new(parts.len());
    for (index, own) in bounds.iter().enumerate() {
        tree.touching(own, |other| touching.join(index as u32, other as u32));
    }
    let as_one = |parts: &[&Seen]| {
        let items: Vec<&Item> = parts.iter().map(|part| &part.item).collect();
        let volume: f64 = items.iter().map(|item| item.volume()).sum();
        let size = bounds_of(items.iter().copied()).size();
        let most = volume * if size.x.max(size.z) < SMALL { MOST_AIR } else { LITTLE_AIR };
        let hull = || lump(&items, usize::MAX).ok().filter(|hull| hull.volume() <= most);
        let whole = match items[..] {
            [only] if triangles(only) <= LUMP_TRIANGLES => only.clone(),
            _ => simplified(&hull()?, LUMP_TRIANGLES, ANY_ERROR, Borders::Free).ok()?,
        };
        Some(Extra::of(whole, parts))
    };
    let mut extras = Vec::new();
    for set in touching.sets() {
        let clump: Vec<&Seen> = set.iter().map(|&part| parts[part as usize]).collect();
        match as_one(&clump) {
            None if clump.len() > 1 => extras.extend(clump.iter().filter_map(|part| as_one(&[part]))),
            whole => extras.extend(whole),
        }
    }
    extras
}
