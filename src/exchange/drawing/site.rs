//! The ground and the boundary: what a site plan shows, and what the other sheets leave out or cut short.

use super::beyond::{Beyond, Tracing, TracingId};
use super::subject::Subject;
use super::view::View;
use crate::geometry::{Bounds, Plane, planar, triangle};
use crate::shape::{Class, Geometry, Item};
use glam::{DAffine3, DVec2, DVec3};
use std::collections::BTreeMap;

/// In metres. Ground with less relief has no contours, and is drawn by its edges.
const LEAST_RELIEF: f64 = 0.5;
/// The cosine of 80°. A steeper face is a wall or the side of a block, and no ground.
const STEEPEST: f64 = 0.17;
const MOST_CONTOURS: f64 = 25.0;

impl Subject {
    /// On the page: a region or a closed path that is no element, and lies round the buildings.
    pub(super) fn boundary(&self, item: &Item, view: &View) -> Option<Vec<DVec2>> {
        let built = self
            .built
            .filter(|_| matches!(item.class(), None | Some(Class::Context)) && !item.is_map_cell())?;
        let ring: Vec<DVec3> = match &item.geometry {
            Geometry::Region(region) if region.plane == Plane::Plan => {
                region.rings[0].iter().map(|&point| Plane::Plan.lift(point)).collect()
            }
            Geometry::Path(path) if path.closed => path.points.clone(),
            _ => return None,
        };
        // Eaves may hang over it, and the buildings' own plan is none.
        let own = item.rough_bounds();
        let margins = [built.min - own.min, own.max - built.max].map(|margin| Plane::Plan.project(margin));
        let is_around = margins.iter().all(|margin| margin.min_element() > -1.0)
            && margins.iter().any(|margin| margin.max_element() > 1.0);
        is_around.then(|| {
            ring.into_iter().map(|point| view.on_page(item.matrix().transform_point3(point))).collect()
        })
    }

    pub(super) fn is_site(&self, item: &Item) -> bool {
        item.is_context() || self.is_ground(item) || self.boundary(item, &View::outside(DVec3::Y)).is_some()
    }

    pub(super) fn has_relief(&self, item: &Item) -> bool {
        self.is_ground(item)
            && Bounds::of(surface_of(item, item.matrix(), DVec3::Y).flatten()).size().y > LEAST_RELIEF
    }

    /// On the page: the lowest that the ground's surface lies where an upright view cuts it, within a span across.
    pub(super) fn lowest_ground(&self, view: &View, [left, right]: [f64; 2]) -> Option<f64> {
        let items = self.items().filter(|item| self.is_ground(item));
        let mut levels = Vec::new();
        for item in items {
            let cuts = surface_of(&item, item.matrix_in(&view.frame()), DVec3::Y)
                .filter_map(|corners| crossing(corners, 0.0));
            for [from, to] in cuts.filter(|[from, to]| from.x.max(to.x) > left && from.x.min(to.x) < right) {
                let level_at =
                    |across: f64| from.lerp(to, ((across - from.x) / (to.x - from.x)).clamp(0.0, 1.0)).y;
                levels.extend([left, right].map(level_at));
            }
        }
        levels.into_iter().reduce(f64::min)
    }
}

/// The triangles of some ground that face up, after a matrix.
fn surface_of(ground: &Item, matrix: DAffine3, up: DVec3) -> impl Iterator<Item = [DVec3; 3]> {
    let triangles = ground.geometry.surface().into_iter().flat_map(move |mesh| mesh.placed_triangles(matrix));
    triangles.filter(move |corners| triangle::cross(*corners).normalize_or_zero().dot(up) > STEEPEST)
}

/// Where a triangle passes through a value of Z.
fn crossing(corners: [DVec3; 3], z: f64) -> Option<[DVec3; 2]> {
    let crossed = planar::around(&corners).filter(|[from, to]| (from.z > z) != (to.z > z));
    let mut ends = crossed.map(|[from, to]| from.lerp(to, (z - from.z) / (to.z - from.z)));
    Some([ends.next()?, ends.next()?])
}

/// Lays the contours of some ground over a plan, within two corners on the page. Gives each level with its lines.
pub fn lay_contours(beyond: &mut Beyond, ground: &[&Item], crop: [DVec2; 2]) -> Vec<(f64, TracingId)> {
    let crop = Bounds::of_flat(crop.map(|corner| corner - beyond.offset));
    let triangles = ground.iter().flat_map(|item| surface_of(item, item.matrix_in(&beyond.frame), DVec3::Z));
    let triangles: Vec<_> =
        triangles.filter(|corners| crop.touches(&Bounds::of_flat(corners.map(DVec3::truncate)))).collect();
    let relief = Bounds::of(triangles.iter().flatten().copied()).size().z;
    let mut intervals = (-1..9).flat_map(|power| [2.5, 5.0, 10.0].map(|step| step * 10f64.powi(power)));
    let interval = intervals.find(|interval| relief <= MOST_CONTOURS * interval).unwrap_or(relief);
    // Each contour lies a hair over its level, so that a terrace at just that level has none across it.
    let base = beyond.frame.translation.y - 1e-4;
    let mut contours = BTreeMap::<i64, Tracing>::new();
    for corners in triangles {
        let Bounds { min, max } = Bounds::of(corners);
        for number in ((min.z + base) / interval).ceil() as i64..=((max.z + base) / interval).floor() as i64 {
            contours.entry(number).or_default().extend(crossing(corners, number as f64 * interval - base));
        }
    }
    contours
        .into_iter()
        .map(|(number, lines)| (number as f64 * interval, beyond.add_tracing(lines)))
        .collect()
}
