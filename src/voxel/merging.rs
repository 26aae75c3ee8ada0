//! Octree simplification: cubes that need no samples, and the topology-safe merging of eight leaves into one.

use super::contour::{Contour, Placement};
use super::octree::{Cube, Signs, corner_offset};
use super::qef::Qef;
use crate::field::Field;
use crate::geometry::Bounds;
use glam::UVec3;

/// The greatest distance from a merged point to its planes is about this many times the mean.
const PEAK_TO_MEAN: f64 = 3.0;

/// A cube with its QEF, which merging it further needs.
pub type FittedCube = (Cube, Qef);

impl Contour<'_> {
    /// The cube as a leaf, if the field's bounds prove that it is all inside or all outside.
    pub(super) fn classified(&self, field: &Field, corner: UVec3, size: u32) -> Option<FittedCube> {
        let grid = self.grid;
        let cube = grid.cube(corner, size);
        if !cube.touches(&grid.interior()) {
            return Some((Cube::Uniform(false), Qef::NONE));
        }
        let reach = cube.grown(1e-3 * grid.unit);
        let clipped = Bounds { min: reach.min.max(grid.bounds.min), max: reach.max.min(grid.bounds.max) };
        let is_inside = field.fills(&clipped)?;
        if is_inside { self.cut_only(corner, size) } else { Some((Cube::Uniform(false), Qef::NONE)) }
    }

    /// The leaf for a cube that the body fills as far as the grid's bounds. Its surface is flat, so it is one leaf
    /// whatever the tolerance.
    pub(super) fn cut_only(&self, corner: UVec3, size: u32) -> Option<FittedCube> {
        let grid = self.grid;
        match Signs::of(|index| grid.holds(grid.point(corner + corner_offset(index) * size))) {
            Signs(0) => None,
            Signs(255) => Some((Cube::Uniform(true), Qef::NONE)),
            signs => {
                let (qef, vertex) = Qef::of_cut(grid, &grid.cube(corner, size));
                Some((Cube::Surface(signs, Some(vertex)), qef))
            }
        }
    }

    /// Eight leaves as one, if that keeps the topology and the tolerance. `each` has their signs.
    pub(super) fn merged<'f>(
        &self,
        each: [Signs; 8],
        qefs: impl Iterator<Item = &'f Qef> + Clone,
        corner: UVec3,
        size: u32,
    ) -> Option<FittedCube> {
        if let Some(inside) = each[0].uniform().filter(|_| each.iter().all(|signs| *signs == each[0])) {
            return Some((Cube::Uniform(inside), Qef::NONE));
        }
        let has_field_plane = qefs.clone().any(|qef| qef.has_field_plane);
        if has_field_plane && (self.tolerance == 0.0 || self.placement == Placement::Centre) {
            return None;
        }
        let signs = Signs::of(|index| each[index].is_inside(index));
        // The sign in the middle of each edge, of each face and of the cube must be that of one of its corners.
        let agrees = |child: usize, index: usize| {
            let along = child ^ index;
            (0..8).any(|other| {
                other & !along == child & !along && signs.is_inside(other) == each[child].is_inside(index)
            })
        };
        if !signs.is_simple()
            || !each.iter().all(|signs| signs.is_simple())
            || !(0..64).all(|pair| agrees(pair / 8, pair % 8))
        {
            return None;
        }
        if !has_field_plane {
            return self.cut_only(corner, size);
        }
        let mut qef = Qef::NONE;
        qefs.for_each(|child| qef.join(child));
        let cube = self.grid.cube(corner, size);
        let vertex = qef.vertex(self, &cube);
        let is_close = PEAK_TO_MEAN * qef.error(self.grid, vertex.point) < self.tolerance
            && cube.gap_squared(vertex.point) == 0.0;
        is_close.then_some((Cube::Surface(signs, Some(vertex)), qef))
    }
}
