//! The outputs as an engine would have them at a distance, or as its physics sees them.

use super::buildings::gather_buildings;
use super::cache::ExportCache;
use super::collider::{collider_material, painted};
use super::sorting::{Found, Sorted};
use super::stand_ins::all_triangles;
use crate::base::digest::Digest;
use crate::geometry::Result;
use crate::shape::{Edit, Item, Material, Shapes};
use rayon::prelude::*;
use smol_str::SmolStr;

/// What is shown in the place of each asset.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum AssetView {
    #[default]
    Full,
    /// Counted from 1. An asset with fewer levels shows its last.
    Level(usize),
    Colliders,
}

/// Those in which the assets of some outputs differ. There are none unless an asset has a level or a collider.
pub fn views(outputs: &[(SmolStr, Shapes)], cache: &ExportCache) -> Vec<AssetView> {
    if !outputs.iter().any(|(_, shapes)| shapes.may_have_assets()) {
        return Vec::new();
    }
    let assets = Sorted::of(outputs, true, cache).assets;
    cache.trim();
    let levels = assets.iter().map(|found| found.asset.level_count()).max().unwrap_or(0);
    let has_colliders = assets.iter().any(|found| found.asset.has_collider());
    let others: Vec<AssetView> =
        (1..=levels).map(AssetView::Level).chain(has_colliders.then_some(AssetView::Colliders)).collect();
    if others.is_empty() { others } else { [vec![AssetView::Full], others].concat() }
}

/// What is in no asset is shown with the levels, and not with the colliders.
pub fn preview(outputs: &[(SmolStr, Shapes)], view: AssetView, cache: &ExportCache) -> Vec<Shapes> {
    let mut sorted = Sorted::of(outputs, true, cache);
    gather_buildings(&mut sorted);
    // An asset that cannot be made is told of when it is exported.
    let assets = sorted.assets.par_iter().filter_map(|found| shown(found, view, cache).ok());
    let mut lists = vec![Shapes::of_runs(assets.collect())];
    if view != AssetView::Colliders {
        lists.extend(sorted.loose.iter().map(|(_, loose)| Shapes::from(loose.items())));
    }
    cache.trim();
    lists
}

fn shown(found: &Found, view: AssetView, cache: &ExportCache) -> Result<Shapes> {
    let description = found.described(cache)?;
    let level = if let AssetView::Level(number) = view { Some(number) } else { None };
    let key = Digest::of(&("preview", description.form, level));
    let items = match cache.get::<Vec<Item>>(key) {
        Some(known) => known,
        None => {
            let items = own_items(found, level)?;
            let bytes = 150 * all_triangles(&items) + size_of_val(&items[..]);
            cache.keep(key, items, bytes)
        }
    };
    let place = Edit::Move(description.pivot.matrix());
    items.iter().map(|item| place.applied_to(item)).collect()
}

/// Of a level, or else of the collider.
fn own_items(found: &Found, level: Option<usize>) -> Result<Vec<Item>> {
    let form = found.form()?;
    if let Some(number) = level {
        return Ok(form.levels()?.into_iter().take(number).next_back().unwrap_or(form.items));
    }
    let solids = form.collider()?.map(|collider| collider.solids).unwrap_or_default();
    Ok(painted(solids, Material { opacity: 1.0, ..collider_material() }))
}
