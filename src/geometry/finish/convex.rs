//! Convex decomposition by a solid-leaf BSP tree, after Thibault and Naylor, "Set Operations on Polyhedra Using Binary
//! Space Partitioning Trees" (1987).
//!
//! Space is cut along the planes of the mesh's faces, the hollow ones first. The cells that lie behind are the pieces.
//! They do not overlap, and for a solid with flat faces they fill just that solid, so a doorway stays open.

use super::hull::light_hull;
use crate::geometry::{Bounds, Mesh, face_axes, planar};
use glam::DVec3;

/// How many of the largest faces are tried for each cut.
const TRIED: usize = 16;

/// The half-space behind a plane.
#[derive(Clone, Copy, PartialEq)]
struct HalfSpace {
    normal: DVec3,
    offset: f64,
}

/// What is left of a triangle within a cell.
struct Fragment {
    corners: Vec<DVec3>,
    plane: HalfSpace,
    /// Of the whole face that it is from.
    face_area: f64,
}

/// Of a solid. Faces that lie within `tolerance` of one plane are taken as one.
pub fn convex_pieces(mesh: &Mesh, tolerance: f64) -> Vec<Mesh> {
    let bounds = mesh.bounds();
    let sides = DVec3::AXES
        .into_iter()
        .flat_map(|axis| [HalfSpace::through(bounds.max, axis), HalfSpace::through(bounds.min, -axis)]);
    let mut pieces = Vec::new();
    let mut cells = vec![(Vec::from_iter(sides), fragments(mesh))];
    while let Some((cell, fragments)) = cells.pop() {
        let Some(cut) = best_cut(&fragments, tolerance) else {
            let hull = Some(corners_of(&cell, &bounds))
                .filter(|corners| corners.len() > 3)
                .map(|corners| light_hull(&corners));
            pieces.extend(
                hull.and_then(Result::ok).filter(|piece| piece.volume() > piece.area() * tolerance / 20.0),
            );
            continue;
        };
        let [behind, before] = divided(fragments, cut, tolerance);
        if !before.is_empty() {
            cells.push(([&cell[..], &[cut.opposite()]].concat(), before));
        }
        cells.push(([&cell[..], &[cut]].concat(), behind));
    }
    pieces
}

/// The mesh's triangles, those of the largest faces first.
fn fragments(mesh: &Mesh) -> Vec<Fragment> {
    let mut all = Vec::new();
    for face in 0..mesh.faces.len() {
        let (centre, cross) = mesh.face_centre(face);
        let Some(normal) = cross.try_normalize() else { continue };
        let plane = HalfSpace::through(centre, normal);
        let fragment =
            |triangle| Fragment { corners: mesh.points(triangle).into(), plane, face_area: cross.length() };
        all.extend(mesh.face_triangles(face).map(fragment));
    }
    all.sort_by(|a, b| b.face_area.total_cmp(&a.face_area));
    all
}

/// Of the planes that have something before them, the one that cuts the fewest fragments. Failing that, any.
fn best_cut(fragments: &[Fragment], tolerance: f64) -> Option<HalfSpace> {
    let planes = fragments.chunk_by(|a, b| a.plane == b.plane);
    let cuts = planes.take(TRIED).filter_map(|face| {
        let plane = face[0].plane;
        let before = fragments.iter().map(|other| other.reach(plane)).filter(|[_, most]| *most > tolerance);
        let (count, cut) = before
            .fold((0, 0), |(count, cut), [least, _]| (count + 1, cut + usize::from(least < -tolerance)));
        (count > 0).then_some((cut, plane))
    });
    cuts.min_by_key(|(cut, _)| *cut).map(|(_, plane)| plane).or(fragments.first().map(|first| first.plane))
}

/// What lies behind a plane, and what lies before it. What lies in it and faces its way is used up.
fn divided(fragments: Vec<Fragment>, cut: HalfSpace, tolerance: f64) -> [Vec<Fragment>; 2] {
    let [mut behind, mut before] = [Vec::new(), Vec::new()];
    for fragment in fragments.into_iter().filter(|fragment| fragment.plane != cut) {
        let [least, most] = fragment.reach(cut);
        match (least < -tolerance, most > tolerance) {
            (false, false) if fragment.plane.normal.dot(cut.normal) > -0.5 => {}
            (true, false) => behind.push(fragment),
            (false, _) => before.push(fragment),
            (true, true) => {
                behind.push(Fragment { corners: cut.clipped(&fragment.corners), ..fragment });
                before.push(Fragment { corners: cut.opposite().clipped(&fragment.corners), ..fragment });
            }
        }
    }
    [behind, before]
}

/// The corners of a cell that lies within some bounds. Most come more than once.
fn corners_of(cell: &[HalfSpace], bounds: &Bounds) -> Vec<DVec3> {
    let face = |(index, side): (usize, &HalfSpace)| {
        let middle = bounds.centre() - side.normal * side.height(bounds.centre());
        let [right, up] = face_axes(side.normal).map(|axis| axis * bounds.size().length());
        let square = vec![middle - right - up, middle + right - up, middle + right + up, middle - right + up];
        let others = cell[..index].iter().chain(&cell[index + 1..]);
        // The slack keeps a face from being clipped away by another in its own plane.
        others.fold(square, |face, other| HalfSpace { offset: other.offset + 1e-9, ..*other }.clipped(&face))
    };
    cell.iter().enumerate().flat_map(face).collect()
}

impl Fragment {
    /// The least and the greatest height of its corners above a plane.
    fn reach(&self, plane: HalfSpace) -> [f64; 2] {
        let heights = self.corners.iter().map(|&corner| plane.height(corner));
        heights.fold([f64::INFINITY, f64::NEG_INFINITY], |[least, most], height| {
            [least.min(height), most.max(height)]
        })
    }
}

impl HalfSpace {
    fn through(point: DVec3, normal: DVec3) -> Self {
        Self { normal, offset: normal.dot(point) }
    }

    fn opposite(self) -> Self {
        Self { normal: -self.normal, offset: -self.offset }
    }

    fn height(self, point: DVec3) -> f64 {
        self.normal.dot(point) - self.offset
    }

    /// The part of a convex polygon that lies in it.
    fn clipped(self, polygon: &[DVec3]) -> Vec<DVec3> {
        let mut kept = Vec::with_capacity(polygon.len() + 1);
        for ends @ [from, to] in planar::around(polygon) {
            let [at_from, at_to] = ends.map(|end| self.height(end));
            if at_from <= 0.0 {
                kept.push(from);
            }
            if (at_from <= 0.0) != (at_to <= 0.0) {
                kept.push(from.lerp(to, at_from / (at_from - at_to)));
            }
        }
        kept
    }
}
