//! The signs of all the samples of one chunk, as rows of bits, where the field can estimate them at once.

use super::grid::Grid;
use super::octree::{Signs, corner_offset, ones};
use crate::field::lattice::{Lattice, SIDE};
use crate::field::{Field, Result};
use glam::{UVec3, Vec4};

pub struct SignRows {
    /// At `z * SIDE + y`, a bit for each x that is inside the body. A sample past the bounds is taken on the bounds.
    rows: Vec<u64>,
    /// For each axis, a bit for each place that is within the bounds.
    held: [u64; 3],
}

impl SignRows {
    /// `None` if the field has no estimates. The samples start at `corner`, and are `step` apart.
    pub fn of(field: &Field, grid: &Grid, corner: UVec3, step: u32) -> Result<Option<Self>> {
        let interior = grid.interior();
        let mut lattice = Lattice([[0.0; SIDE]; 3]);
        let mut held = [0; 3];
        for index in 0..SIDE {
            let point = grid.point(corner + index as u32 * step);
            for axis in 0..3 {
                lattice.0[axis][index] = match point[axis] {
                    along if along < interior.min[axis] => grid.bounds.min[axis],
                    along if along > interior.max[axis] => grid.bounds.max[axis],
                    along => {
                        held[axis] |= 1 << index;
                        along
                    }
                };
            }
        }
        let Some(estimates) = field.estimates(&lattice, 0.0) else { return Ok(None) };
        let error = Vec4::splat((estimates.error as f32).next_up());
        let mut rows = Vec::with_capacity(SIDE * SIDE);
        for (index, row) in estimates.rows.iter().enumerate() {
            let mut inside = 0;
            let mut outside = 0;
            for (four, shift) in
                row.as_chunks().0.iter().map(|four| Vec4::from_array(*four)).zip((0..SIDE).step_by(4))
            {
                inside |= u64::from(four.cmplt(-error).bitmask()) << shift;
                outside |= u64::from(four.cmpgt(error).bitmask()) << shift;
            }
            let unsure = !(inside | outside) & ((1 << SIDE) - 1);
            for x in ones(unsure).map(|x| x as usize) {
                inside |= u64::from(field.sample(lattice.point([x, index % SIDE, index / SIDE]))? < 0.0) << x;
            }
            rows.push(inside);
        }
        Ok(Some(Self { rows, held }))
    }

    /// Whether all the samples of a cube are inside the body, if they agree. Its place and its side are in samples.
    pub fn fills(&self, first: UVec3, side: u32) -> Option<bool> {
        let [x, y, z] = first.to_array().map(|along| along as usize);
        let side = side as usize;
        let span = ((2 << side) - 1) << x;
        let wanted = if self.rows[z * SIDE + y] & span == 0 { 0 } else { span };
        let agrees = |z: usize| {
            self.rows[z * SIDE + y..][..=side].iter().fold(0, |others, row| others | row ^ wanted) & span == 0
        };
        (z..=z + side).all(agrees).then_some(wanted != 0)
    }

    /// Visits each crossed edge of a cube that is within the bounds, with its lower end, its axis, and whether that
    /// end is inside. The cube's side must be under 16.
    #[inline]
    pub fn for_each_crossed(&self, first: UVec3, side: u32, mut visit: impl FnMut(UVec3, usize, bool)) {
        let [xs, ys, zs] = [0, 1, 2].map(|axis| ((2 << side) - 1) << first[axis] & self.held[axis]);
        let row = |y: u32, z: u32| self.rows[z as usize * SIDE + y as usize];
        for z in ones(zs) {
            for y in ones(ys) {
                let own = row(y, z);
                let above = row(y + (ys >> (y + 1) & 1) as u32, z);
                let beyond = row(y, z + (zs >> (z + 1) & 1) as u32);
                let crossed = [(own ^ own >> 1) & xs >> 1, own ^ above, own ^ beyond];
                // The three axes in one number, so that one loop serves.
                let all = (0..3).fold(0, |all, axis| all | (crossed[axis] & xs) >> first.x << (16 * axis));
                for bit in ones(all) {
                    let x = first.x + bit % 16;
                    visit(UVec3::new(x, y, z), bit as usize / 16, own >> x & 1 == 1);
                }
            }
        }
    }

    /// What `corners` gives for each of the finest cubes in one of side 2.
    pub fn of_eight(&self, first: UVec3) -> [Signs; 8] {
        // A bit for each of the 27 samples, with four to a row and sixteen to a layer.
        let mut block = 0;
        for z in 0..3 {
            for y in 0..3 {
                block |= (self.held_row(first.y + y, first.z + z) >> first.x & 7) << (4 * y + 16 * z);
            }
        }
        std::array::from_fn(|child| {
            let own = block >> corner_offset(child).dot(UVec3::new(1, 4, 16));
            Signs((own & 3 | own >> 2 & 0x0c | own >> 12 & 0x30 | own >> 14 & 0xc0) as u8)
        })
    }

    /// A row of signs, in which the samples past the bounds are outside.
    fn held_row(&self, y: u32, z: u32) -> u64 {
        let is_held = self.held[1] >> y & self.held[2] >> z & 1;
        (self.rows[z as usize * SIDE + y as usize] & self.held[0]) * is_held
    }

    /// The signs of a cube's corners. Corners past the bounds are outside.
    pub fn corners(&self, first: UVec3, side: u32) -> Signs {
        let pair = |y: u32, z: u32| {
            let row = self.held_row(y, z) >> first.x;
            ((row & 1) | (row >> side & 1) << 1) as u8
        };
        let [near, far] = [first.z, first.z + side].map(|z| pair(first.y, z) | pair(first.y + side, z) << 2);
        Signs(near | far << 4)
    }
}
