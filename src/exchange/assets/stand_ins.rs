//! Lighter things that take the place of single items.

use crate::base::cancel::Cancel;
use crate::base::digest::Digest;
use crate::geometry::boolean::{Operand, Operation, combined};
use crate::geometry::finish::{self, Borders};
use crate::geometry::{Bounds, Closure, Mesh, MeshBuilder, Result};
use crate::shape::{Class, Geometry, Item, Keyed, Material, Materials, Placed};
use crate::texture::Mapping;
use glam::{DAffine3, DVec3};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

/// A box has so many triangles, and no solid is simplified further.
pub const BOX_TRIANGLES: usize = 12;

/// As an `error`, it lets the count of triangles alone decide.
pub const ANY_ERROR: f64 = 1e9;

/// A window may lie this many metres before or behind the cutter that opens one layer of its wall.
const CUTTER_REACH: f64 = 0.6;

/// A part that is less [stout](stoutness), as a gutter is, is trim.
const LEAST_STOUTNESS: f64 = 0.075;

pub fn triangles(item: &Item) -> usize {
    item.geometry.surface().map_or(0, |mesh| mesh.triangles.len())
}

pub fn all_triangles(items: &[Item]) -> usize {
    items.iter().map(triangles).sum()
}

/// Its positions, in the asset's coordinates.
pub fn points(item: &Item) -> impl Iterator<Item = DVec3> {
    let matrix = item.matrix();
    item.geometry
        .surface()
        .into_iter()
        .flat_map(|mesh| &mesh.positions)
        .map(move |&point| matrix.transform_point3(point))
}

/// For a plate its thickness, and for a round bar its radius. A sheet has none.
pub fn stoutness(item: &Item) -> f64 {
    2.0 * item.volume() / item.area().max(f64::MIN_POSITIVE)
}

/// Whether it is a wall, a roof or a panel of a curtain wall.
pub fn is_envelope(item: &Item) -> bool {
    matches!(item.class(), Some(Class::Wall | Class::Roof | Class::Panel))
}

/// Whether something is at least 2 m long and 2 m high.
pub fn is_wall_sized(bounds: Bounds) -> bool {
    let size = bounds.size();
    size.y.min(size.x.max(size.z)) >= 2.0
}

/// The number of a material among some others, to which it is added if it is new.
pub fn slot_of(materials: &mut Vec<Material>, material: &Material) -> usize {
    materials.iter().position(|known| known == material).unwrap_or_else(|| {
        materials.push(material.clone());
        materials.len() - 1
    })
}

pub fn is_trim(item: &Item) -> bool {
    !is_envelope(item) && stoutness(item) < LEAST_STOUTNESS
}

pub fn is_sheet(item: &Item) -> bool {
    item.geometry.surface().is_some_and(|mesh| mesh.closure == Closure::Sheet)
}

/// They are loose for an item that is turned.
pub fn bounds_of<'a>(items: impl IntoIterator<Item = &'a Item>) -> Bounds {
    items.into_iter().map(Item::rough_bounds).fold(Bounds::EMPTY, Bounds::union)
}

/// Whether its faces have been cut into triangles and moved, as by `deform`, so that none is quite flat.
pub fn is_rough(item: &Item) -> bool {
    item.geometry.surface().is_some_and(|mesh| mesh.faces.len() == mesh.triangles.len())
}

/// The item with its textures laid afresh. The seams of its old UVs would stop it from being simplified far.
pub fn unmapped(item: &Item) -> Item {
    let Some(mesh) = item.geometry.surface().filter(|mesh| mesh.is_mapped) else { return item.clone() };
    let mut free = mesh.transformed(&DAffine3::IDENTITY);
    free.is_mapped = false;
    let geometry = Geometry::Mesh(Keyed::new(Digest::of(&("unmapped", &item.geometry)), free));
    Item { geometry, materials: item.materials.changed(laid_anew), ..item.clone() }
}

/// A new mesh as an item at the origin.
pub fn item_of(mesh: Mesh, materials: Materials) -> Item {
    Item { geometry: Geometry::Mesh(Keyed::new(mesh.digest(), mesh)), materials, ..Item::default() }
}

/// The material that covers most of an item, made fit for another shape.
pub fn main_material(item: &Item) -> Material {
    let mut slot = 0;
    if let Some(mesh) = item.geometry.surface().filter(|mesh| mesh.slot_count() > 1) {
        let mut areas = vec![0.0; mesh.slot_count()];
        (0..mesh.faces.len())
            .for_each(|face| areas[mesh.faces[face].slot as usize] += mesh.face_centre(face).1.length());
        slot = (0..areas.len()).max_by(|&a, &b| areas[a].total_cmp(&areas[b])).unwrap_or(0);
    }
    laid_anew(item.materials.look(slot as u32))
}

/// A material for faces that lack the UVs of a deformed mesh.
fn laid_anew(material: &Material) -> Material {
    match material.mapping() {
        Mapping::Deformed(size) => material.mapped(Mapping::World(size)),
        _ => material.clone(),
    }
}

/// The item with no more than `most` triangles, as far as `error` and its topology allow.
pub fn simplified(item: &Item, most: usize, error: f64, borders: Borders) -> Result<Item> {
    let most = most.max(BOX_TRIANGLES);
    let Some(mesh) = item.geometry.surface().filter(|mesh| mesh.triangles.len() > most) else {
        return Ok(item.clone());
    };
    let light =
        finish::simplify(&mesh.transformed(&item.stretching()), most, error, borders, &Cancel::default())?;
    let key = Digest::of(&(item.shape_key(), (most, error), borders == Borders::Locked));
    Ok(item.holding(Geometry::Mesh(Keyed::new(key, light))))
}

/// Ground is laid in tiles, which must not part.
pub fn borders_of(item: &Item) -> Borders {
    if is_sheet(item) || item.class() == Some(Class::Terrain) { Borders::Locked } else { Borders::Free }
}

/// The item without the triangles that move its surface by less than `error`, if it has many or has been divided finely.
pub fn without_needless_triangles(item: &Item, error: f64) -> Result<Item> {
    const MANY: usize = 100;
    // A wall that is as it was built has none to spare.
    if is_rough(item) || (triangles(item) > MANY && item.wall_lines().is_empty()) {
        simplified(item, 0, error, borders_of(item))
    } else {
        Ok(item.clone())
    }
}

/// Each item with the geometry that `change` gives for the first of its shape.
pub fn each_shape_once(items: &[&Item], change: impl Fn(&Item) -> Result<Item> + Sync) -> Result<Vec<Item>> {
    let key = |item: &Item| Digest::of(&item.shape_key());
    let firsts: FxHashMap<Digest, &Item> = items.iter().rev().map(|&item| (key(item), item)).collect();
    let changed: FxHashMap<Digest, Item> =
        firsts.into_par_iter().map(|(key, item)| Ok((key, change(item)?))).collect::<Result<_>>()?;
    let like = |item: &&Item| {
        let Item { geometry, stretch, .. } = changed[&key(item)].clone();
        Item { geometry, stretch, ..Item::clone(item) }
    };
    Ok(items.iter().map(like).collect())
}

/// The convex hull of some items, in at most so many triangles. Each face has the main material of the nearest item.
pub fn lump(items: &[&Item], most: usize) -> Result<Item> {
    let mut builder = MeshBuilder::default();
    let mut materials = Vec::new();
    for (item, mesh) in items.iter().filter_map(|item| Some((item, item.geometry.surface()?))) {
        let slot = slot_of(&mut materials, &main_material(item));
        builder.append(mesh, &item.matrix(), |_| slot as u32);
    }
    let hull = item_of(
        finish::hull(&builder.finish(Closure::Unproven))?,
        Materials::new(materials.into_iter().map(Some)),
    );
    simplified(&hull, most, ANY_ERROR, Borders::Free)
}

/// Whether a cutter of an item holds a point, or would if it went through all the layers of its wall.
pub fn cutter_holds(item: &Item, cutter: &Placed<Geometry>) -> impl Fn(DVec3) -> bool + use<> {
    let into_cutter = (item.frame * cutter.matrix).inverse();
    let Bounds { min, max } = cutter.what.bounds();
    let reach = DVec3::Z * CUTTER_REACH / cutter.matrix.matrix3.z_axis.length();
    move |point| {
        Bounds { min: min - reach, max: max + reach }.gap_squared(into_cutter.transform_point3(point)) == 0.0
    }
}

/// A wall or a roof as it would be without the cuts that `is_closed` chooses. `None` if there are none, or if the item
/// has been changed since it was cut.
pub fn with_cuts_closed(item: &Item, mut is_closed: impl FnMut(&Placed<Geometry>) -> bool) -> Option<Item> {
    let cuttings = &item.record()?.construction.cuttings;
    let blank = cuttings.first().map(|first| first.what.blank.moved(&first.matrix))?;
    let cutters = cuttings
        .iter()
        .flat_map(|cutting| cutting.what.cutters.iter().map(|cutter| cutter.solid.moved(&cutting.matrix)));
    let (closed, staying): (Vec<_>, Vec<_>) = cutters.partition(|cutter| is_closed(cutter));
    if closed.is_empty() {
        return None;
    }
    let blank_mesh = blank.what.surface()?;
    let mesh = if staying.is_empty() {
        blank_mesh.transformed(&blank.matrix)
    } else {
        let cutters = staying.iter().filter_map(|solid| {
            Some(Operand { matrix: solid.matrix, ..Operand::plain(solid.what.surface()?) })
        });
        let first = Operand { matrix: blank.matrix, ..Operand::plain(blank_mesh) };
        let operands: Vec<Operand> = [first].into_iter().chain(cutters.map(Operand::inheriting)).collect();
        combined(&operands, Operation::Subtract, &Cancel::default()).ok()?
    };
    let [old, new] = [item.own_bounds(), mesh.bounds()];
    let matches_item = old.min.abs_diff_eq(new.min, 1e-3)
        && old.max.abs_diff_eq(new.max, 1e-3)
        && mesh.volume() >= item.volume();
    let closed = item_of(mesh, Materials::new([Some(main_material(item))]));
    matches_item.then(|| Item { materials: closed.materials, ..item.holding(closed.geometry) })
}
