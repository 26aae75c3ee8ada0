//! A building's mass: a few solid prisms with the outline of its walls.
//!
//! Each wall is taken as an upright prism. Between each two heights at which one starts or ends, their plans are
//! united, and the rooms that they enclose are filled. Layers that are alike are then joined.

use super::exposure::Screen;
use super::stand_ins::*;
use crate::geometry::boolean::{Operation, combine_regions};
use crate::geometry::build::extrude::extrude;
use crate::geometry::finish::Borders;
use crate::geometry::outline::corners::coarse_ring;
use crate::geometry::query::silhouette::silhouette;
use crate::geometry::triangle::{cross, to_side_squared};
use crate::geometry::{Bounds, Mesh, MeshBuilder, Path, Plane, Region, Result, planar};
use crate::shape::{Class, Item, Material, Materials, bucket};
use glam::{DVec2, DVec3};
use indexmap::IndexMap;

/// Walls whose tops differ by less, in metres, end together.
const SAME_HEIGHT: f64 = 0.12;

/// A gap of fewer metres between the walls of two storeys is the edge of a slab, and is closed.
const SLAB: f64 = 0.45;

/// The cosine of the steepest top that counts as level, 3°, and of the steepest on a wall that sags, 14°.
const LEVEL: f64 = 0.9986;
const SAGGING: f64 = 0.97;

/// The foot and the top of a wall that sags lie within this share of its height from its lowest and highest points.
const SAG: f64 = 0.3;

/// Such a wall's mass has a corner every so many metres, until it is simplified.
const SAG_STEP: f64 = 1.5;

pub struct Prism {
    plan: Region,
    heights: [f64; 2],
    /// Points on its foot and on its top, if those are not level.
    rims: Option<[Vec<DVec3>; 2]>,
    material: Material,
}

/// The plan of the mass between two heights.
struct Layer {
    plan: Region,
    heights: [f64; 2],
    /// The numbers of the prisms that stand there.
    prisms: Vec<usize>,
}

pub struct Mass {
    prisms: Vec<Prism>,
    layers: Vec<Layer>,
}

impl Prism {
    /// `None` unless the item is a wall or a large block, with a level top and upright sides.
    pub fn of(item: &Item) -> Result<Option<Self>> {
        let is_block =
            matches!(item.class(), None | Some(Class::Context)) && is_wall_sized(item.rough_bounds());
        if item.class() != Some(Class::Wall) && !is_block {
            return Ok(None);
        }
        let Some(mesh) = item.geometry.surface() else { return Ok(None) };
        let bounds = Bounds::of(points(item));
        let (level, reach) =
            if is_rough(item) { (SAGGING, SAG * bounds.size().y) } else { (LEVEL, SAME_HEIGHT) };
        // The centre and the area of each triangle of its foot or its top.
        let rim = |up: f64, height: f64| -> Vec<(DVec3, f64)> {
            let of_rim = |corners: [DVec3; 3]| {
                let (normal, twice_area) = cross(corners).normalize_and_length();
                let centre = corners.iter().sum::<DVec3>() / 3.0;
                (normal.y * up > level && (centre.y - height).abs() < reach)
                    .then_some((centre, twice_area / 2.0))
            };
            mesh.placed_triangles(item.matrix()).filter_map(of_rim).collect()
        };
        let rims = [rim(-1.0, bounds.min.y), rim(1.0, bounds.max.y)];
        let area = |rim: &[(DVec3, f64)]| rim.iter().map(|(_, area)| area).sum::<f64>();
        let top_area = area(&rims[1]);
        if top_area == 0.0 {
            return Ok(None);
        }
        // A wall that leans covers more ground than its top does.
        let least_share = if item.class() == Some(Class::Wall) { 0.3 } else { 0.8 };
        let plan = silhouette([(mesh, item.matrix())], Plane::Plan)?
            .filter(|plan| top_area >= least_share * plan.area());
        // A block may be hollow, but a table is no mass.
        let has_sides = |plan: &Region| {
            item.class() == Some(Class::Wall)
                || item.area() - 2.0 * top_area >= 0.6 * plan.perimeter() * bounds.size().y
        };
        let mean =
            |rim: &[(DVec3, f64)]| rim.iter().map(|(centre, area)| centre.y * area).sum::<f64>() / area(rim);
        let sags = is_rough(item) && !rims[0].is_empty();
        let heights = [if sags { mean(&rims[0]) } else { bounds.min.y }, mean(&rims[1])];
        let rims = sags.then(|| rims.map(|rim| rim.into_iter().map(|(centre, _)| centre).collect()));
        Ok(plan.filter(has_sides).map(|plan| Self { plan, heights, rims, material: main_material(item) }))
    }

    /// One round the panels of each level of a curtain wall.
    pub fn round_panels(panels: &[&Item]) -> Vec<Self> {
        let mut rows = IndexMap::<i64, (Vec<DVec2>, [f64; 2], &Item)>::new();
        for &panel in panels {
            let Bounds { min, max } = Bounds::of(points(panel));
            let row = rows.entry(bucket(min.y, SLAB)).or_insert((Vec::new(), [min.y, max.y], panel));
            row.0.extend(points(panel).map(|point| Plane::Plan.project(point)));
            row.1 = [row.1[0].min(min.y), row.1[1].max(max.y)];
        }
        let prism = |(points, heights, first): (Vec<DVec2>, _, &Item)| {
            let plan = Region::new(Plane::Plan, planar::convex_hull(&points), Vec::new()).ok()?;
            Some(Self { plan, heights, rims: None, material: main_material(first) })
        };
        rows.into_values().filter_map(prism).collect()
    }
}

impl Mass {
    /// `screen` tells rooms from courtyards, which are open to the sky.
    pub fn of(prisms: Vec<Prism>, screen: &Screen) -> Result<Self> {
        let mut layers: Vec<Layer> = Vec::new();
        for &heights @ [low, high] in levels(&prisms).array_windows() {
            let spans = |prism: &Prism| (prism.heights[0]..=prism.heights[1]).contains(&low.midpoint(high));
            let own: Vec<usize> = (0..prisms.len()).filter(|&prism| spans(&prisms[prism])).collect();
            let plans: Vec<Region> = own.iter().map(|&prism| prisms[prism].plan.clone()).collect();
            let Some(walls) = united(plans)? else {
                if high - low < SLAB
                    && let Some(below) = layers.last_mut()
                {
                    below.heights[1] = high;
                }
                continue;
            };
            let is_roofed =
                |void: &Region| !screen.is_clear(inner_point(void) + DVec3::Y * low.midpoint(high), DVec3::Y);
            let rooms: Vec<Region> = voids(&walls).into_iter().filter(is_roofed).collect();
            layers.extend(united([vec![walls], rooms].concat())?.map(|plan| Layer {
                plan,
                heights,
                prisms: own,
            }));
        }
        Ok(Self { prisms, layers })
    }

    /// How many detached buildings it has.
    pub fn pieces(&self) -> Result<usize> {
        let outlines = |plan: &Region| plan.rings.iter().filter(|ring| planar::ring_area(ring) > 0.0).count();
        if self.layers.iter().all(|layer| outlines(&layer.plan) == 1) {
            return Ok(1);
        }
        Ok(united(self.layers.iter().map(|layer| layer.plan.clone()).collect())?.as_ref().map_or(1, outlines))
    }

    /// The height of its foot.
    pub fn foot(&self) -> Option<f64> {
        Some(self.layers.first()?.heights[0])
    }

    /// The height of its top, and the material there.
    pub fn top(&self) -> Option<(f64, &Material)> {
        let layer = self.layers.last()?;
        Some((layer.heights[1], &self.prisms[*layer.prisms.first()?].material))
    }

    /// Its solids, whose sides lie within about `tolerance` of the walls.
    pub fn solids(&self, tolerance: f64) -> Vec<Item> {
        // The lowest and the highest of each run of layers that are alike.
        let mut joined: Vec<[&Layer; 2]> = Vec::new();
        for layer in &self.layers {
            match joined.last_mut() {
                Some([first, last])
                    if last.heights[1] == layer.heights[0] && self.are_alike(first, layer, tolerance) =>
                {
                    *last = layer
                }
                _ => joined.push([layer; 2]),
            }
        }
        joined.into_iter().filter_map(|layers| self.solid(layers, tolerance)).collect()
    }

    fn are_alike(&self, a: &Layer, b: &Layer, tolerance: f64) -> bool {
        let lies_along = |ours: &Region, theirs: &Region| {
            ours.points().all(|point| gap_squared(point, theirs) <= tolerance * tolerance)
        };
        let has_paints_of = |ours: &Layer, theirs: &Layer| {
            ours.plan.sides().all(|[from, to]| {
                self.nearest(ours, from.midpoint(to)).material
                    == self.nearest(theirs, from.midpoint(to)).material
            })
        };
        lies_along(&a.plan, &b.plan) && lies_along(&b.plan, &a.plan) && has_paints_of(a, b)
    }

    fn solid(&self, ends @ [layer, last]: [&Layer; 2], tolerance: f64) -> Option<Item> {
        let hull = || {
            let ring = coarse_ring(&planar::convex_hull(&Vec::from_iter(layer.plan.points())), tolerance);
            Region::new(Plane::Plan, ring, Vec::new()).ok()
        };
        // A thin wall does not bear much coarsening.
        let keeps_area = |coarse: &Region| (coarse.area() / layer.plan.area() - 1.0).abs() < 0.35;
        let plan = [tolerance, tolerance / 4.0]
            .into_iter()
            .find_map(|own| layer.plan.coarsened(own).filter(keeps_area))
            .or_else(hull)?;
        let sags = layer.prisms.iter().any(|&prism| self.prisms[prism].rims.is_some());
        let mesh = extrude(&if sags { divided(&plan) } else { plan }, layer.heights[0], last.heights[1]);
        let mut materials = Vec::new();
        let wall_at = |face: usize| self.nearest(layer, Plane::Plan.project(mesh.face_centre(face).0));
        let slots = Vec::from_iter(
            (0..mesh.faces.len()).map(|face| slot_of(&mut materials, &wall_at(face).material) as u32),
        );
        let materials = Materials::new(materials.into_iter().map(Some));
        let mesh = mesh.with_slots(slots);
        if !sags {
            return Some(item_of(mesh, materials));
        }
        simplified(&item_of(self.sagged(&mesh, ends), materials), 0, tolerance, Borders::Free).ok()
    }

    /// A prism whose foot and top follow the walls of its lowest and its highest layer.
    fn sagged(&self, prism: &Mesh, ends: [&Layer; 2]) -> Mesh {
        let moved = |&point: &DVec3| {
            let end = usize::from(point.y > prism.bounds().centre().y);
            let wall = self.nearest(ends[end], Plane::Plan.project(point));
            if (wall.heights[end] - point.y).abs() >= SLAB {
                return point;
            }
            let rim = wall.rims.iter().flat_map(|rims| &rims[end]);
            let gap = |other: &&DVec3| (**other - point).with_y(0.0).length_squared();
            point.with_y(rim.min_by(|a, b| gap(a).total_cmp(&gap(b))).map_or(point.y, |nearest| nearest.y))
        };
        let mut builder = MeshBuilder {
            positions: prism.positions.iter().map(moved).collect(),
            vertices: prism.vertices.clone(),
            ..MeshBuilder::default()
        };
        for (index, &triangle) in prism.triangles.iter().enumerate() {
            builder.triangles.push(triangle);
            builder.end_face(prism.faces[prism.face_of(index)].slot);
        }
        builder.finish_like(prism)
    }

    fn nearest(&self, layer: &Layer, point: DVec2) -> &Prism {
        let gaps = layer.prisms.iter().map(|&prism| (gap_squared(point, &self.prisms[prism].plan), prism));
        &self.prisms[gaps.min_by(|a, b| a.0.total_cmp(&b.0)).map_or(0, |nearest| nearest.1)]
    }
}

/// The same region, with points along its sides.
fn divided(plan: &Region) -> Region {
    let ring = |outline: Path| {
        outline.divided(SAG_STEP).into_iter().map(|point| plan.plane.project(point)).collect()
    };
    Region { plane: plan.plane, rings: plan.outlines().into_iter().map(ring).collect() }
}

/// The heights at which prisms start or end, rising. Of several that are nearly the same, the lowest stands for the
/// foot of the building, and otherwise the highest.
fn levels(prisms: &[Prism]) -> Vec<f64> {
    let mut heights: Vec<f64> = prisms.iter().flat_map(|prism| prism.heights).collect();
    heights.sort_by(f64::total_cmp);
    let mut levels: Vec<[f64; 2]> = Vec::new();
    for height in heights {
        match levels.last_mut() {
            Some([lowest, highest]) if height - *lowest < SAME_HEIGHT => *highest = height,
            _ => levels.push([height; 2]),
        }
    }
    levels.iter().enumerate().map(|(index, range)| range[usize::from(index > 0)]).collect()
}

fn united(mut regions: Vec<Region>) -> Result<Option<Region>> {
    if regions.len() < 2 { Ok(regions.pop()) } else { combine_regions(&regions, Operation::Union) }
}

/// The areas that a region encloses.
fn voids(region: &Region) -> Vec<Region> {
    let [min, max] = region.extent();
    let surround = planar::rectangle(min - 1.0, max + 1.0).to_vec();
    let reversed = region.rings.iter().map(|ring| ring.iter().rev().copied().collect());
    let complement = Region { plane: region.plane, rings: [surround].into_iter().chain(reversed).collect() };
    complement.pieces().split_off(1)
}

/// A point well within a plan.
fn inner_point(plan: &Region) -> DVec3 {
    let sheet = plan.sheet();
    let size = |&triangle: &usize| sheet.cross(triangle).length_squared();
    let largest = (0..sheet.triangles.len()).max_by(|a, b| size(a).total_cmp(&size(b)));
    largest.map_or(DVec3::ZERO, |triangle| sheet.points(triangle).iter().sum::<DVec3>() / 3.0)
}

/// From a point to a region's outlines.
fn gap_squared(point: DVec2, region: &Region) -> f64 {
    region.sides().map(|side| to_side_squared(point, side)).fold(f64::INFINITY, f64::min)
}
