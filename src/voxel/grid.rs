//! The lattice of sample points, and the bounds at which the body is cut off.
//!
//! Samples lie at the centres of the cells that the user sees, so the bounds run through the middle of the
//! octree's cells and their corners come out sharp.

use crate::base::digest::Digest;
use crate::base::limits;
use crate::base::words::rounded;
use crate::field::{Field, FieldError, Result};
use crate::geometry::{Bounds, Bvh};
use glam::{DVec3, UVec3};

/// The most cells along one side that the octree's coordinates allow.
const LONGEST: f64 = (1 << 20) as f64;

pub struct Grid {
    pub bounds: Bounds,
    origin: DVec3,
    /// The side of a finest cell.
    pub unit: f64,
    /// The side of an ordinary cell, in finest ones.
    pub coarse: u32,
    /// The side of the whole octree, in finest cells.
    pub size: u32,
    /// Where cells are to be finest.
    detail: Bvh,
    detail_boxes: Vec<Bounds>,
}

/// How many cells lie in the largest side of a box. The cost of a mesh goes by this, and not by the volume.
pub fn face_cells(bounds: &Bounds, cell: f64) -> f64 {
    let counts = (bounds.size() / cell).max(DVec3::ONE);
    (counts.element_product() / counts.min_element())
        .max(counts.max_element() * limits::VOXEL_CELLS.most as f64 / LONGEST)
}

impl Grid {
    /// Cells that touch a box of `detail` are halved `levels` times.
    pub fn new(bounds: Bounds, cell: f64, detail: &[Bounds], levels: u32) -> Result<Self> {
        if let Some(axis) = (0..3).find(|&axis| bounds.min[axis] >= bounds.max[axis]) {
            return Err(FieldError::NoRoom(['x', 'y', 'z'][axis], bounds.min[axis], bounds.max[axis]));
        }
        let coarse = if detail.is_empty() { 1 } else { 1 << levels };
        let cost = |cell: f64| {
            let within = detail.iter().filter(|other| other.touches(&bounds));
            let clipped =
                within.map(|other| Bounds { min: other.min.max(bounds.min), max: other.max.min(bounds.max) });
            let finer = clipped.map(|other| face_cells(&other, cell / f64::from(coarse))).sum::<f64>();
            face_cells(&bounds, cell).max(finer.min(face_cells(&bounds, cell / f64::from(coarse))))
        };
        if let Err(over) = limits::VOXEL_CELLS.check(cost(cell) as usize) {
            let round_sizes =
                (-5..12).flat_map(|power| [1.0, 1.5, 2.0, 3.0, 5.0].map(|lead| lead * 10f64.powi(power)));
            let fitting = round_sizes
                .into_iter()
                .find(|&cell| cost(cell) <= limits::VOXEL_CELLS.most as f64)
                .unwrap_or(cell);
            return Err(FieldError::TooFine {
                over,
                fitting: rounded(fitting, 6).parse().unwrap_or(fitting),
            });
        }
        let size = ((bounds.size().max_element() / cell).ceil() as u32 + 1).next_power_of_two() * coarse;
        Ok(Self {
            bounds,
            origin: bounds.min - cell / 2.0,
            unit: cell / f64::from(coarse),
            coarse,
            size,
            detail: Bvh::new(detail.iter().copied()),
            detail_boxes: detail.to_vec(),
        })
    }

    pub fn point(&self, index: UVec3) -> DVec3 {
        self.origin + index.as_dvec3() * self.unit
    }

    pub fn cell_at(&self, point: DVec3) -> UVec3 {
        ((point - self.origin) / self.unit).floor().as_uvec3()
    }

    pub fn cube(&self, corner: UVec3, size: u32) -> Bounds {
        Bounds { min: self.point(corner), max: self.point(corner + size) }
    }

    /// A digest of all that the grid decides within a cube.
    pub fn key_within(&self, cube: &Bounds) -> Digest {
        let mut near = Vec::new();
        self.detail.touching(cube, |index| near.push(index));
        near.sort_unstable();
        let boxes = near.into_iter().map(|index| self.detail_boxes[index]).chain([self.bounds]);
        Digest::of(&(
            boxes.map(|bounds| [bounds.min, bounds.max]).collect::<Vec<_>>(),
            self.unit,
            self.coarse,
        ))
    }

    /// The side of the smallest leaves that a cube may hold.
    pub fn finest_in(&self, cube: &Bounds) -> u32 {
        let mut finest = self.coarse;
        if finest > 1 {
            self.detail.touching(cube, |_| finest = 1);
        }
        finest
    }

    /// The bounds, shrunk slightly so that a sample exactly on them is outside.
    pub fn interior(&self) -> Bounds {
        self.bounds.grown(-1e-3 * self.unit)
    }

    pub fn holds(&self, point: DVec3) -> bool {
        self.interior().gap_squared(point) == 0.0
    }

    /// The field's value; past the bounds, where it is not asked, infinity.
    pub fn sample(&self, field: &Field, point: DVec3) -> Result<f64> {
        if self.holds(point) { field.sample(point) } else { Ok(f64::INFINITY) }
    }
}
