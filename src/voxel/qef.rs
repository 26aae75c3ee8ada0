//! Placing a cell's vertex by minimising its quadratic error function (QEF).

use super::contour::{Contour, Placement};
use super::grid::Grid;
use super::hermite::HermiteSample;
use super::octree::DualVertex;
use crate::geometry::Bounds;
use glam::{DMat3, DVec3};

/// Planes that differ by less than about 16° count as one, or their far-off meeting point would win.
const RANK_THRESHOLD: f64 = 0.02;

/// Normals whose mean is shorter than this, as that of two 45° apart is, make a crease.
const CREASE: f64 = 0.925;

/// How far a point keeps from its cell's faces, in finest cells, so that no two coincide.
pub const CLEARANCE: f64 = 1e-4;

/// The quadratic error function: the sum of squared distances to some planes. It is kept relative to the grid's least corner.
#[derive(Clone, Copy)]
pub struct Qef {
    outer: DMat3,
    moment: DVec3,
    constant: f64,
    points: DVec3,
    normals: DVec3,
    count: f64,
    /// A bit for the lower bound of each axis that cuts the body here, then three for the upper.
    cuts: u8,
    /// Whether any plane comes from the field, and not from the grid's bounds.
    pub has_field_plane: bool,
}

impl Qef {
    pub const NONE: Self = Self {
        outer: DMat3::ZERO,
        moment: DVec3::ZERO,
        constant: 0.0,
        points: DVec3::ZERO,
        normals: DVec3::ZERO,
        count: 0.0,
        cuts: 0,
        has_field_plane: false,
    };

    pub fn add(&mut self, grid: &Grid, &HermiteSample { point, normal, cut }: &HermiteSample) {
        let point = point - grid.bounds.min;
        let level = normal.dot(point);
        self.join(&Self {
            outer: DMat3::from_cols(normal * normal.x, normal * normal.y, normal * normal.z),
            moment: normal * level,
            constant: level * level,
            points: point,
            normals: normal,
            count: 1.0,
            cuts: cut.map_or(0, |axis| 1 << (axis + 3 * u8::from(normal[axis as usize] > 0.0))),
            has_field_plane: cut.is_none(),
        });
    }

    pub fn join(&mut self, other: &Self) {
        self.outer += other.outer;
        self.moment += other.moment;
        self.constant += other.constant;
        self.points += other.points;
        self.normals += other.normals;
        self.count += other.count;
        self.cuts |= other.cuts;
        self.has_field_plane |= other.has_field_plane;
    }

    /// The QEF and the vertex of a cube that only the grid's bounds pass through. No samples are taken.
    pub fn of_cut(grid: &Grid, cube: &Bounds) -> (Self, DualVertex) {
        let interior = grid.interior();
        let mut point = cube.centre();
        let sides = DVec3::from(cube.max.cmpgt(interior.max)) - DVec3::from(cube.min.cmplt(interior.min));
        point = DVec3::select(
            sides.cmpgt(DVec3::ZERO),
            grid.bounds.max,
            DVec3::select(sides.cmplt(DVec3::ZERO), grid.bounds.min, point),
        );
        let mut qef = Self::NONE;
        for axis in (0..3).filter(|&axis| sides[axis] != 0.0) {
            qef.add(grid, &HermiteSample { point, normal: DVec3::AXES[axis] * sides, cut: Some(axis as u8) });
        }
        (
            qef,
            DualVertex { point, normal: sides.normalize_or(DVec3::Y).as_vec3(), is_crease: qef.count > 1.0 },
        )
    }

    /// The root mean square of a point's distances to the planes.
    pub fn error(&self, grid: &Grid, point: DVec3) -> f64 {
        let point = point - grid.bounds.min;
        ((point.dot(self.outer * point - 2.0 * self.moment) + self.constant).max(0.0) / self.count).sqrt()
    }

    /// Puts a point on the bounds that cut here.
    pub fn pinned(&self, grid: &Grid, mut point: DVec3) -> DVec3 {
        for side in (0..6).filter(|side| self.cuts >> side & 1 == 1) {
            point[side % 3] = if side < 3 { grid.bounds.min[side] } else { grid.bounds.max[side - 3] };
        }
        point.clamp(grid.bounds.min, grid.bounds.max)
    }

    pub fn vertex(&self, contour: &Contour, cube: &Bounds) -> DualVertex {
        let grid = contour.grid;
        let mean = self.normals / self.count;
        let interior = cube.grown(-CLEARANCE * grid.unit);
        let within = |point: DVec3| self.pinned(grid, point.clamp(interior.min, interior.max));
        let average = self.pinned(grid, grid.bounds.min + self.points / self.count);
        let is_crease = mean.length() < CREASE || (self.has_field_plane && self.cuts != 0);
        let point = match contour.placement {
            Placement::Centre => within(cube.centre()),
            Placement::Average => within(average),
            Placement::Sharp => match self.best(grid, average, &interior) {
                // A true corner may poke into a cell where it crosses no edge. Its neighbours reach for it, and
                // stop just short, each on its own side.
                best if is_crease && self.is_true_feature(contour, best, cube) => {
                    self.pinned(grid, within(best).lerp(best, 0.998))
                }
                best => within(best),
            },
        };
        DualVertex { point, normal: mean.normalize_or(DVec3::Y).as_vec3(), is_crease }
    }

    fn is_true_feature(&self, contour: &Contour, point: DVec3, cube: &Bounds) -> bool {
        let grid = contour.grid;
        let field = contour.field;
        let gap = cube.gap_squared(point).sqrt();
        gap > 0.05 * grid.unit
            && gap < cube.size().x
            && self.error(grid, point) < 1e-3 * grid.unit
            && grid.holds(point)
            && {
                let step = self.normals.normalize_or_zero() * 0.02 * grid.unit;
                field.value(point - step) < 0.0 && field.value(point + step) > 0.0
            }
    }

    /// The minimiser that is nearest to `start`. Where the minimisers are a line, one in `interior` is preferred.
    fn best(&self, grid: &Grid, start: DVec3, interior: &Bounds) -> DVec3 {
        let is_free = |axis: u8| f64::from((self.cuts | self.cuts >> 3) >> axis & 1 == 0);
        let free = DVec3::new(is_free(0), is_free(1), is_free(2));
        let mask = DMat3::from_diagonal(free);
        let outer = if self.cuts == 0 { self.outer } else { mask * self.outer * mask };
        let pull = (self.moment - self.outer * (start - grid.bounds.min)) * free;
        let mean = (self.normals * free).normalize_or_zero();
        let trace = outer.x_axis.x + outer.y_axis.y + outer.z_axis.z;
        let along_mean = mean.dot(outer * mean);
        if along_mean > (1.0 - RANK_THRESHOLD) * trace {
            return start + mean * mean.dot(pull) / along_mean;
        }
        let (values, vectors) = eigen(outer);
        let is_firm = |index: &usize| values[*index] > RANK_THRESHOLD * values.max_element().max(1.0);
        let best = (0..3).filter(is_firm).fold(start, |point, index| {
            point + vectors.col(index) * vectors.col(index).dot(pull) / values[index]
        });
        let mut loose = (0..3)
            .filter(|index| !is_firm(index))
            .map(|index| vectors.col(index))
            .filter(|way| (way * free).length() > 0.5);
        let (Some(way), None) = (loose.next(), loose.next()) else { return best };
        let [near, far] = [interior.min, interior.max].map(|corner| (corner - best) / way);
        let bounding = free.cmpgt(DVec3::ZERO);
        let enters = DVec3::select(bounding, near.min(far), DVec3::NEG_INFINITY).max_element();
        let leaves = DVec3::select(bounding, near.max(far), DVec3::INFINITY).min_element();
        if enters <= leaves && !(enters..=leaves).contains(&0.0) {
            best + way * enters.midpoint(leaves)
        } else {
            best
        }
    }
}

/// The eigenvalues and eigenvectors of a symmetric matrix, by Jacobi's rotations.
fn eigen(mut matrix: DMat3) -> (DVec3, DMat3) {
    let mut vectors = DMat3::IDENTITY;
    for _ in 0..5 {
        rotate::<0, 1>(&mut matrix, &mut vectors);
        rotate::<0, 2>(&mut matrix, &mut vectors);
        rotate::<1, 2>(&mut matrix, &mut vectors);
    }
    (DVec3::new(matrix.x_axis.x, matrix.y_axis.y, matrix.z_axis.z), vectors)
}

/// Turns the axes `P` and `Q` so that the entry between them is zero. As constants, they keep the matrix in registers.
#[inline(always)]
fn rotate<const P: usize, const Q: usize>(matrix: &mut DMat3, vectors: &mut DMat3) {
    let off = matrix.col(P)[Q];
    let [a, b] = [matrix.col(P)[P], matrix.col(Q)[Q]];
    if off.abs() > 1e-12 * (a + b) && off != 0.0 {
        let ratio = (b - a) / (2.0 * off);
        let tan = ratio.signum() / (ratio.abs() + (ratio * ratio + 1.0).sqrt());
        let cos = 1.0 / (tan * tan + 1.0).sqrt();
        let sin = tan * cos;
        let turned = |mut columns: DMat3| {
            let [p, q] = [columns.col(P), columns.col(Q)];
            *columns.col_mut(P) = p * cos - q * sin;
            *columns.col_mut(Q) = p * sin + q * cos;
            columns
        };
        *matrix = turned(turned(matrix.transpose()).transpose());
        *vectors = turned(*vectors);
    }
}
