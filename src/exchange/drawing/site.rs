//! The ground and the boundary: what a site plan shows, and what the other sheets leave out or cut short.

use super::beyond::{Beyond, Overlay};
use super::subject::Subject;
use super::view::View;
use crate::geometry::{Bounds, Plane, planar, triangle};
use crate::shape::{Class, Geometry, Item};
use glam::{DVec2, DVec3};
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
        let relief = |mesh: &crate::geometry::Mesh| {
            let turn = item.matrix().matrix3;
            let placed = (0..mesh.triangles.len()).map(|index| mesh.points(index).map(|point| turn * point));
            let faces_up = |corners: &[DVec3; 3]| {
                triangle::cross(*corners).normalize_or_zero().y * turn.determinant().signum() > STEEPEST
            };
            Bounds::of(placed.filter(faces_up).flatten()).size().y
        };
        self.is_ground(item) && item.geometry.surface().is_some_and(|mesh| relief(mesh) > LEAST_RELIEF)
    }
}

/// Lays the contours of some ground over a plan, within a window on the page. Gives each level with its overlay.
pub fn lay_contours(beyond: &mut Beyond, ground: &[&Item], window: [DVec2; 2]) -> Vec<(f64, usize)> {
    let window = Bounds::of_flat(window.map(|corner| corner - beyond.offset));
    let mut triangles = Vec::new();
    for (item, mesh) in ground.iter().filter_map(|item| Some((item, item.geometry.surface()?))) {
        let matrix = item.matrix_in(&beyond.frame);
        let placed = (0..mesh.triangles.len())
            .map(|index| mesh.points(index).map(|point| matrix.transform_point3(point)));
        let is_seen = |corners: &[DVec3; 3]| {
            let (normal, length) =
                (triangle::cross(*corners) * matrix.matrix3.determinant()).normalize_and_length();
            length > 0.0
                && normal.z > STEEPEST
                && window.touches(&Bounds::of_flat(corners.map(DVec3::truncate)))
        };
        triangles.extend(placed.filter(is_seen));
    }
    let relief = Bounds::of(triangles.iter().flatten().copied()).size().z;
    let intervals = (-1..).flat_map(|power| [2.5, 5.0, 10.0].map(|step| step * 10f64.powi(power)));
    let interval = intervals.into_iter().find(|interval| relief <= MOST_CONTOURS * interval).unwrap_or(1.0);
    // Each contour lies a hair over its level, so that a terrace at just that level has none across it.
    let base = beyond.frame.translation.y - 1e-4;
    let mut contours = BTreeMap::<i64, Overlay>::new();
    for corners in triangles {
        let Bounds { min, max } = Bounds::of(corners);
        for number in ((min.z + base) / interval).ceil() as i64..=((max.z + base) / interval).floor() as i64 {
            let level = number as f64 * interval - base;
            let crossed = planar::around(&corners).filter(|[from, to]| (from.z > level) != (to.z > level));
            let mut ends = crossed.map(|[from, to]| from.lerp(to, (level - from.z) / (to.z - from.z)));
            contours.entry(number).or_default().extend(ends.next().zip(ends.next()).map(<[DVec3; 2]>::from));
        }
    }
    contours
        .into_iter()
        .map(|(number, lines)| (number as f64 * interval, beyond.add_overlay(lines)))
        .collect()
}
