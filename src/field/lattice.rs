//! A field's values on a whole lattice at once, in `f32`. Most samples need only a sign, which these settle.

use crate::base::simd;
use crate::geometry::Bounds;
use glam::DVec3;

/// The points along each side.
pub const SIDE: usize = 33;

/// The values along X, and then padding up to whole vectors.
pub type Row = [f32; SIDE.next_multiple_of(8)];

pub const BLANK: Row = [0.0; SIDE.next_multiple_of(8)];

/// The coordinates along each axis, which need not be evenly spaced.
pub struct Lattice(pub [[f64; SIDE]; 3]);

pub struct Estimates {
    /// At `z * SIDE + y`.
    pub rows: Vec<Row>,
    /// No true value is farther from its estimate, except that both may be past the band that was asked for.
    pub error: f64,
    /// No estimate is larger than this.
    pub reach: f64,
}

impl Lattice {
    pub fn bounds(&self) -> Bounds {
        Bounds::of((0..SIDE).map(|index| self.point([index; 3])))
    }

    pub fn point(&self, index: [usize; 3]) -> DVec3 {
        DVec3::from([0, 1, 2].map(|axis| self.0[axis][index[axis]]))
    }
}

impl Estimates {
    /// Of something that is the same all the way up. `None` if it lacks a value.
    pub fn of_heights(lattice: &Lattice, value: impl Fn(DVec3) -> f64) -> Option<Self> {
        let mut rows = Vec::with_capacity(SIDE * SIDE);
        let mut reach = 0.0;
        for z in 0..SIDE {
            let mut row = BLANK;
            for (x, estimate) in row[..SIDE].iter_mut().enumerate() {
                let value = Some(value(lattice.point([x, 0, z]))).filter(|value| value.is_finite())?;
                reach = value.abs().max(reach);
                *estimate = value as f32;
            }
            rows.extend([row; SIDE]);
        }
        Self { rows, error: 0.0, reach }.rounded_again(0.0)
    }

    /// Of something that changes by at most a metre in a metre. Only what is within `band` of zero is sampled.
    pub fn of_distances(lattice: &Lattice, band: f64, value: impl Fn(DVec3) -> f64) -> Option<Self> {
        let reach = Some(2.0 * band + 1.0).filter(|reach| reach.is_finite())?;
        let mut rows = vec![BLANK; SIDE * SIDE];
        // Boxes of samples, each by its first and its last.
        let mut pending = vec![[[0; 3], [SIDE - 1; 3]]];
        while let Some([first, last]) = pending.pop() {
            let [from, to] = [lattice.point(first), lattice.point(last)];
            let distance = value(from.midpoint(to));
            let axis = (0..3).max_by_key(|&axis| last[axis] - first[axis])?;
            if first == last || distance.abs() > (band + from.distance(to) / 2.0) * (1.0 + 1e-9) + 1e-7 {
                for z in first[2]..=last[2] {
                    let rows = &mut rows[z * SIDE..][first[1]..=last[1]];
                    rows.iter_mut()
                        .for_each(|row| row[first[0]..=last[0]].fill(distance.clamp(-reach, reach) as f32));
                }
            } else {
                let [mut lower, mut upper] = [[first, last]; 2];
                lower[1][axis] = first[axis].midpoint(last[axis]);
                upper[0][axis] = lower[1][axis] + 1;
                pending.extend([lower, upper]);
            }
        }
        Self { rows, error: 0.0, reach }.rounded_again(0.0)
    }

    /// Changes each value, given the index of its y. The change may stretch a difference by no more than `slope`, and
    /// add no more than `shift`.
    #[inline(always)]
    pub fn mapped(mut self, slope: f64, shift: f64, change: impl Fn(usize, f32) -> f32) -> Option<Self> {
        simd::widest(
            #[inline(always)]
            || {
                for (row, y) in self.rows.iter_mut().zip((0..SIDE).cycle()) {
                    row.iter_mut().for_each(|value| *value = change(y, *value));
                }
            },
        );
        Self { error: self.error * slope, reach: self.reach * slope, ..self }.rounded_again(shift)
    }

    /// After a few more operations in `f32`. `None` once they could overflow.
    pub fn rounded_again(self, shift: f64) -> Option<Self> {
        let reach = self.reach + shift;
        let error = self.error + 4.0 * f64::from(f32::EPSILON) * reach + f64::from(f32::MIN_POSITIVE);
        (reach < 1e30).then_some(Self { rows: self.rows, error, reach })
    }
}
