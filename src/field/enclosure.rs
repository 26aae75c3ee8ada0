//! Which points of a lattice lie within some solids. It goes through the triangles, which costs far less than a distance
//! for each point near them.

use super::lattice::{BLANK, Estimates, Lattice, SIDE};
use crate::geometry::query::Solid;
use crate::geometry::{Bounds, FLUSH, planar, triangle};
use glam::{DAffine3, DVec3, Vec3Swizzles};

pub struct Enclosure<'a> {
    lattice: &'a Lattice,
    /// For each column, at `z * SIDE + x`, a bit for each y that is inside.
    inside: Vec<u64>,
    /// Likewise, for those that are too near a surface to tell.
    unsure: Vec<u64>,
}

/// Where a triangle passes through a column.
struct Passage {
    column: usize,
    height: f64,
    /// What it adds to the winding number of the points below.
    winding: i32,
}

impl<'a> Enclosure<'a> {
    pub fn new(lattice: &'a Lattice) -> Self {
        Self { lattice, inside: vec![0; SIDE * SIDE], unsure: vec![0; SIDE * SIDE] }
    }

    pub fn add(&mut self, solid: &Solid, frame: &DAffine3) {
        let mut shaft = self.lattice.bounds().grown(FLUSH);
        shaft.max.y = f64::INFINITY;
        let mut passages = Vec::new();
        solid.triangles_where(
            |bounds| bounds.transformed(frame).touches(&shaft),
            |corners| self.add_triangle(corners.map(|corner| frame.transform_point3(corner)), &mut passages),
        );
        let outward = if frame.matrix3.determinant() < 0.0 { -1 } else { 1 };
        passages.sort_unstable_by_key(|passage| passage.column);
        for column in passages.chunk_by(|a, b| a.column == b.column) {
            for (index, &y) in self.lattice.0[1].iter().enumerate() {
                let above = column.iter().filter(|passage| passage.height > y);
                let is_inside = outward * above.map(|passage| passage.winding).sum::<i32>() > 0;
                self.inside[column[0].column] |= u64::from(is_inside) << index;
            }
        }
    }

    fn add_triangle(&mut self, corners: [DVec3; 3], passages: &mut Vec<Passage>) {
        let bounds = Bounds::of(corners);
        let reach = bounds.grown(FLUSH);
        let [xs, ys, zs] = [0, 1, 2].map(|axis| {
            let is_within =
                |&index: &usize| (reach.min[axis]..=reach.max[axis]).contains(&self.lattice.0[axis][index]);
            (0..SIDE).filter(is_within).collect::<smallvec::SmallVec<[usize; 8]>>()
        });
        let normal = triangle::cross(corners).normalize_or_zero();
        let plan = corners.map(|corner| corner.zx());
        for (&z, &x) in zs.iter().flat_map(|z| xs.iter().map(move |x| (z, x))) {
            let column = z * SIDE + x;
            let foot = self.lattice.point([x, 0, z]).with_y(corners[0].y);
            let off_plane = normal.dot(foot - corners[0]);
            for &y in &ys {
                let is_near = (off_plane + normal.y * (self.lattice.0[1][y] - foot.y)).abs() <= FLUSH;
                self.unsure[column] |= u64::from(is_near) << y;
            }
            // This test is exact, so no edge counts twice.
            let winding = planar::winding(planar::around(&plan), foot.zx());
            if winding != 0 {
                // Rounding may put the plane of an upright triangle anywhere. `clamp` would keep a NaN.
                let height = (foot.y - off_plane / normal.y).max(bounds.min.y).min(bounds.max.y);
                passages.push(Passage { column, height, winding });
            }
        }
    }

    /// Just signs, except where `distance` has to be asked.
    pub fn estimates(self, distance: impl Fn(DVec3) -> f64) -> Option<Estimates> {
        let mut rows = vec![BLANK.map(|_| 1.0); SIDE * SIDE];
        for (column, (inside, unsure)) in self.inside.into_iter().zip(self.unsure).enumerate() {
            let [x, z] = [column % SIDE, column / SIDE];
            for y in (0..SIDE).filter(|y| (inside | unsure) >> y & 1 == 1) {
                let value = if unsure >> y & 1 == 1 { distance(self.lattice.point([x, y, z])) } else { -1.0 };
                rows[z * SIDE + y][x] = value.clamp(-1.0, 1.0) as f32;
            }
        }
        Estimates { rows, error: 0.0, reach: 1.0 }.rounded_again(0.0)
    }
}
