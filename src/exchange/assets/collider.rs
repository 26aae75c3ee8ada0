//! What an asset stops bodies with.

use super::exterior::is_building;
use super::panes;
use super::stand_ins::*;
use crate::geometry::finish::{Borders, convex_pieces, hull_of_points, light_hull};
use crate::geometry::mesh::cuboid;
use crate::geometry::{Bounds, Closure, Mesh, Path, Result};
use crate::shape::{Class, Collision, Item, Material, Materials};
use crate::texture::Colour;
use glam::{DAffine3, DVec3};
use rayon::prelude::*;
use rustc_hash::FxHashSet;

/// How far a collider may lie from what is seen, in metres.
const ERROR: f64 = 0.04;

/// A collider round a flat thing is this many metres thick.
const LEAST_THICKNESS: f64 = 0.02;

/// A part of a building with less area, in square metres, stops nobody.
const LEAST_AREA: f64 = 1.0;

/// A rough solid is simplified to this many triangles before it is cut into convex pieces.
const ROUGH_TRIANGLES: usize = 120;

const COLUMN_TRIANGLES: usize = 28;

pub struct Collider {
    /// In the asset's coordinates.
    pub solids: Vec<Item>,
    /// It is one convex solid.
    pub is_convex: bool,
}

/// It cannot be seen, so a program that does not know a collider by its name does not show it.
pub fn collider_material() -> Material {
    Material {
        name: "collider".into(),
        colour: Colour([0x35, 0xb5, 0x6a]),
        opacity: 0.0,
        ..Material::default()
    }
}

pub fn painted(solids: Vec<Item>, material: Material) -> Vec<Item> {
    let materials = Materials::new([Some(material)]);
    solids.into_iter().map(|solid| Item { materials: materials.clone(), ..solid }).collect()
}

pub fn made(items: &[Item], collision: Collision) -> Result<Option<Collider>> {
    let all_points = || Vec::from_iter(items.iter().flat_map(points));
    let convex =
        |mesh: Mesh| Some(Collider { solids: vec![item_of(mesh, Materials::default())], is_convex: true });
    Ok(match collision {
        _ if items.is_empty() => None,
        Collision::None => None,
        Collision::Box => convex(box_round(&all_points())),
        Collision::Hull => convex(solid_hull(&all_points())),
        Collision::Mesh => {
            let solids =
                if is_building(items) { of_building(items)? } else { lightened(&Vec::from_iter(items))? };
            (!solids.is_empty()).then_some(Collider { solids, is_convex: false })
        }
    })
}

pub fn brought(items: &[Item]) -> Collider {
    Collider { solids: items.to_vec(), is_convex: matches!(items, [only] if convex_whole(only).is_some()) }
}

impl Collider {
    /// As convex solids, which leave open what it does.
    pub fn convex_pieces(&self) -> Result<Vec<Item>> {
        let pieces_of = |item: &Item| {
            if let Some(whole) = convex_whole(item) {
                return Ok(vec![whole]);
            }
            let is_rough = is_rough(item);
            let is_built = matches!(item.class(), Some(Class::Wall | Class::Stair | Class::Slab));
            let light = if is_rough && !is_built {
                simplified(item, ROUGH_TRIANGLES, 5.0 * ERROR, Borders::Free)?
            } else {
                item.clone()
            };
            let Some(mesh) = light.geometry.surface() else { return Ok(Vec::new()) };
            if mesh.closure == Closure::Sheet {
                return Ok(mesh
                    .placed_triangles(light.matrix())
                    .map(|corners| solid_hull(&corners))
                    .collect());
            }
            // Flat faces are followed exactly.
            Ok(convex_pieces(&mesh.transformed(&light.matrix()), if is_rough { ERROR } else { ERROR / 20.0 }))
        };
        let pieces = self.solids.par_iter().map(pieces_of).collect::<Result<Vec<_>>>()?;
        Ok(pieces.into_iter().flatten().map(|piece| item_of(piece, Materials::default())).collect())
    }
}

/// Its hull, if that is hardly larger than the item.
fn convex_whole(item: &Item) -> Option<Mesh> {
    let points = Vec::from_iter(points(item));
    let exact = hull_of_points(&points, 0.0).ok()?;
    let is_filled = if exact.closure == Closure::Sheet {
        item.area() > 0.99 * exact.area()
    } else {
        item.volume() > 0.99 * exact.volume()
    };
    is_filled.then(|| solid_hull(&points))
}

fn box_round(points: &[DVec3]) -> Mesh {
    let bounds = Bounds::of(points.iter().copied());
    cuboid(bounds.size().max(DVec3::splat(LEAST_THICKNESS)))
        .transformed(&DAffine3::from_translation(bounds.centre()))
}

/// The hull of points that lie in one plane reaches a little way behind it.
fn solid_hull(points: &[DVec3]) -> Mesh {
    let thickened = |hull: Mesh| {
        if hull.closure != Closure::Sheet {
            return Ok(hull);
        }
        let back = hull.face_normal(0) * -LEAST_THICKNESS;
        light_hull(&Vec::from_iter(hull.positions.iter().flat_map(|&point| [point, point + back])))
    };
    light_hull(points).and_then(thickened).unwrap_or_else(|_| box_round(points))
}

fn lightened(items: &[&Item]) -> Result<Vec<Item>> {
    each_shape_once(items, |item| {
        without_needless_triangles(&unmapped(item), ERROR.min(item.own_bounds().size().length() / 50.0))
    })
}

/// Its doorways are open, and its windows are closed.
fn of_building(items: &[Item]) -> Result<Vec<Item>> {
    let (mut windows, mut others) = panes::divide(items);
    windows.retain(|pane| !pane.is_door);
    let mut solids = fences(&mut others);
    others.retain(|item| match item.class() {
        Some(Class::Door | Class::Mullion) => false,
        Some(Class::Wall | Class::Slab | Class::Stair | Class::Panel | Class::Railing) => true,
        Some(Class::Other) => item.area() >= LEAST_AREA && !is_trim(item),
        None => item.area() >= LEAST_AREA && !is_batten(item),
        Some(_) => item.area() >= LEAST_AREA,
    });
    let mut is_closed = vec![false; windows.len()];
    let mut unchanged = Vec::new();
    for item in others {
        let mut held = Vec::new();
        let closed = with_cuts_closed(item, |cutter| {
            let (holds, before) = (cutter_holds(item, cutter), held.len());
            held.extend((0..windows.len()).filter(|&window| holds(windows[window].centre())));
            held.len() > before
        });
        match closed {
            Some(closed) => {
                held.into_iter().for_each(|window| is_closed[window] = true);
                solids.push(closed);
            }
            None if item.class() == Some(Class::Column) => solids.push(lump(&[item], COLUMN_TRIANGLES)?),
            None => unchanged.push(item),
        }
    }
    solids.extend(lightened(&unchanged)?);
    solids.extend(
        windows.iter().zip(is_closed).filter(|(_, is_closed)| !is_closed).map(|(pane, _)| pane.slab()),
    );
    Ok(solids)
}

/// Whether a solid is both thin and narrow, as a timber on a wall is.
fn is_batten(item: &Item) -> bool {
    const GIRTH: f64 = 0.7;
    is_trim(item) && item.area() < GIRTH * item.own_bounds().size().length()
}

/// Takes out the railings that have a swept handrail, and gives a thin solid under each segment of that.
fn fences(items: &mut Vec<&Item>) -> Vec<Item> {
    const HEIGHT: f64 = 0.9;
    let is_guard =
        |item: &Item| matches!(item.class(), Some(Class::Railing | Class::Balcony)) && is_trim(item);
    let railing = |item: &Item| if is_guard(item) { Some(item.element.as_ref()?.identity) } else { None };
    let mut fenced = FxHashSet::default();
    let mut fences = Vec::new();
    for (rail, identity) in items.iter().filter_map(|item| Some((item, railing(item)?))) {
        for ends in rail.swept_paths().iter().flat_map(Path::segments) {
            let [from, to] = ends.map(|end| rail.frame.transform_point3(end));
            let corners = [from, to, from - DVec3::Y * HEIGHT, to - DVec3::Y * HEIGHT];
            fences.push(item_of(solid_hull(&corners), Materials::default()));
            fenced.insert(identity);
        }
    }
    items.retain(|item| railing(item).is_none_or(|identity| !fenced.contains(&identity)));
    fences
}
