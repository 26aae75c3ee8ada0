//! Four octaves of solid noise at once, bit for bit as the `noise` crate has each.

use super::perlin::{SCALE, Table, cell_of, eased, mix};
use crate::base::{digest::Digest, simd};
use glam::DVec3;
use std::cell::RefCell;
use std::mem::replace;

/// Places on the lattice that are farther out than this do not fit an integer exactly.
pub const FARTHEST: f64 = 1e15;

/// The lattice repeats after this many cells.
const PERIOD: f64 = 256.0;

/// One number for each of four octaves.
pub type Lanes = [f64; 4];

/// A table, and how its lattice lies in the world.
#[derive(Clone)]
pub struct Octave {
    pub table: Table,
    pub frequency: f64,
    pub shift: DVec3,
}

impl Octave {
    /// Its coordinates fit an integer; the crate panics on any that do not.
    #[inline]
    pub fn place(&self, point: DVec3) -> DVec3 {
        match point * self.frequency + self.shift {
            place if place.abs().cmplt(DVec3::splat(FARTHEST)).all() => place,
            place if place.is_finite() => place % PERIOD,
            _ => DVec3::ZERO,
        }
    }
}

/// Four octaves, with their numbers side by side as vector instructions want them.
pub struct FourOctaves {
    octaves: [Octave; 4],
    seeds: [u32; 4],
    /// With `first_slot`, it keeps noises of different seeds apart in [`Recent`].
    track: usize,
    first_slot: usize,
    frequencies: Lanes,
    shifts: [Lanes; 3],
}

impl FourOctaves {
    pub fn new(octaves: [Octave; 4]) -> Self {
        let seeds = octaves.each_ref().map(|octave| octave.table.seed);
        Self {
            seeds,
            // A noise's octaves have seeds in a row, and those of the next noise seed start 64 later.
            track: (seeds[0] / 4 + 3 * (seeds[0] / 64)) as usize % Recent::TRACKS,
            first_slot: Digest::of(&seeds[0]).bits() as usize,
            frequencies: octaves.each_ref().map(|octave| octave.frequency),
            shifts: [0, 1, 2].map(|axis| octaves.each_ref().map(|octave| octave.shift[axis])),
            octaves,
        }
    }

    #[inline(always)]
    pub fn at(&self, point: DVec3) -> Lanes {
        RECENT.with_borrow_mut(|recent| {
            simd::widest(
                #[inline(always)]
                || recent.values(recent.latest[self.track], self, point),
            )
        })
    }

    pub fn at_each(&self, points: &[DVec3]) -> Vec<Lanes> {
        let mut slots = vec![0; points.len()];
        let mut values = vec![[0.0; 4]; points.len()];
        RECENT.with_borrow_mut(|recent| {
            simd::widest(
                #[inline(always)]
                || {
                    // In one loop, each point's gradients could not be fetched until its slot was known.
                    for (slot, &point) in slots.iter_mut().zip(points) {
                        *slot = self.slot_for(point);
                    }
                    for ((value, &slot), &point) in values.iter_mut().zip(&slots).zip(points) {
                        *value = recent.values(slot, self, point);
                    }
                },
            )
        });
        values
    }

    /// Unlike [`Octave::place`], it does not bring far points near.
    #[inline(always)]
    fn place(&self, point: DVec3, axis: usize, lane: usize) -> f64 {
        point[axis] * self.frequencies[lane] + self.shifts[axis][lane]
    }

    /// It moves on at each border of any octave's cells, so near points in different cells seldom share a slot.
    #[inline(always)]
    fn slot_for(&self, point: DVec3) -> usize {
        let mut sums = [0.0; 4];
        for (lane, sum) in sums.iter_mut().enumerate() {
            let cell = |axis: usize| self.place(point, axis, lane).floor();
            *sum = cell(0) + 5.0 * cell(1) + 25.0 * cell(2);
        }
        let sum = (sums[0] + sums[2]) + (sums[1] + sums[3]);
        (sum as i64 as usize).wrapping_add(self.first_slot) % Recent::SLOTS
    }
}

/// A cell of each of four octaves.
#[derive(Clone, Copy)]
#[repr(align(32))]
struct Held {
    seeds: [u32; 4],
    cells: [Lanes; 3],
    /// At each corner, whose bits 2, 1 and 0 are its x, y and z.
    gradients: [[Lanes; 3]; 8],
}

/// The cells that were lately asked about. The next point nearly always lies in some of them.
struct Recent {
    slots: Vec<Held>,
    /// For each track, the slot that was fetched last.
    latest: [usize; Self::TRACKS],
}

thread_local!(static RECENT: RefCell<Recent> = RefCell::new(Recent::new()));

impl Recent {
    const SLOTS: usize = 128;
    const TRACKS: usize = 16;

    fn new() -> Self {
        let nowhere = Held { seeds: [0; 4], cells: [[f64::NAN; 4]; 3], gradients: [[[0.0; 4]; 3]; 8] };
        Self { slots: vec![nowhere; Self::SLOTS], latest: [0; Self::TRACKS] }
    }

    /// `likely` is the slot to try first.
    #[inline(always)]
    fn values(&mut self, likely: usize, four: &FourOctaves, point: DVec3) -> Lanes {
        let held = &self.slots[likely];
        match held.within(four, point) {
            Some(within) => held.at(&within),
            None => {
                let slot = four.slot_for(point);
                let within = self.fetch(slot, four, point);
                self.slots[slot].at(&within)
            }
        }
    }

    /// Makes a slot hold the point, and makes it the latest. The one before mostly has the coarser octaves' cells already.
    #[inline(never)]
    fn fetch(&mut self, slot: usize, four: &FourOctaves, point: DVec3) -> [Lanes; 3] {
        let before = replace(&mut self.latest[four.track], slot);
        self.slots[slot].within(four, point).unwrap_or_else(|| {
            self.slots.copy_within(before..=before, slot);
            self.slots[slot].move_to(four, point)
        })
    }
}

impl Held {
    /// A point's place in each cell, if it is clear of all their borders. One that is too far out never is.
    #[inline(always)]
    fn within(&self, four: &FourOctaves, point: DVec3) -> Option<[Lanes; 3]> {
        let mut within = [[0.0; 4]; 3];
        let mut is_inside = [true; 4];
        for (axis, within) in within.iter_mut().enumerate() {
            for lane in 0..4 {
                within[lane] = four.place(point, axis, lane) - self.cells[axis][lane];
                is_inside[lane] &= (within[lane] - 0.5).abs() < 0.5;
            }
        }
        (is_inside[0] & is_inside[1] & is_inside[2] & is_inside[3] && self.seeds == four.seeds)
            .then_some(within)
    }

    /// Gives the point's place in each cell.
    fn move_to(&mut self, four: &FourOctaves, point: DVec3) -> [Lanes; 3] {
        let mut within = [[0.0; 4]; 3];
        for (lane, octave) in four.octaves.iter().enumerate() {
            let place = octave.place(point);
            let mut has_moved = replace(&mut self.seeds[lane], octave.table.seed) != octave.table.seed;
            let mut cell = [0u8; 3];
            for axis in 0..3 {
                let own = cell_of(place[axis]);
                within[axis][lane] = place[axis] - own;
                has_moved |= replace(&mut self.cells[axis][lane], own) != own;
                cell[axis] = own as i64 as u8;
            }
            if has_moved {
                self.take_gradients(lane, &octave.table, cell);
            }
        }
        within
    }

    fn take_gradients(&mut self, lane: usize, table: &Table, [x, y, z]: [u8; 3]) {
        for (gradients, corner) in self.gradients.iter_mut().zip(0u8..) {
            let own = table.gradient([
                x.wrapping_add(corner >> 2),
                y.wrapping_add(corner >> 1 & 1),
                z.wrapping_add(corner & 1),
            ]);
            (0..3).for_each(|axis| gradients[axis][lane] = own[axis]);
        }
    }

    #[inline(always)]
    fn at(&self, within: &[Lanes; 3]) -> Lanes {
        let mut values = [0.0; 4];
        for (lane, value) in values.iter_mut().enumerate() {
            let [x, y, z] = [within[0][lane], within[1][lane], within[2][lane]];
            let corner = |corner: usize, [x, y, z]: [f64; 3]| {
                let [a, b, c] = &self.gradients[corner];
                a[lane] * x + b[lane] * y + c[lane] * z
            };
            let edge = |first: usize, x, y| {
                mix(corner(first, [x, y, z]), corner(first + 1, [x, y, z - 1.0]), eased(z))
            };
            let near = mix(edge(0, x, y), edge(2, x, y - 1.0), eased(y));
            let far = mix(edge(4, x - 1.0, y), edge(6, x - 1.0, y - 1.0), eased(y));
            *value = (mix(near, far, eased(x)) * SCALE).clamp(-1.0, 1.0);
        }
        values
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use noise::{NoiseFn, Perlin};

    #[test]
    fn points_on_the_borders_of_cells_have_the_crates_values_in_any_order() {
        let octave = |seed: u32| Octave {
            table: Table::new(seed),
            frequency: f64::from(1 << seed),
            shift: DVec3::ZERO,
        };
        let four = FourOctaves::new([0, 1, 2, 3].map(octave));
        let mut rng = fastrand::Rng::with_seed(1);
        let mut along = || f64::from(rng.i32(-40..40)) / 32.0;
        let points: Vec<DVec3> = (0..3000).map(|_| DVec3::new(along(), along(), along())).collect();
        let theirs = [0, 1, 2, 3].map(Perlin::new);
        for (&point, values) in points.iter().zip(four.at_each(&points)) {
            let wanted = [0, 1, 2, 3].map(|lane| theirs[lane].get((point * f64::from(1 << lane)).to_array()));
            assert_eq!([values, four.at(point)], [wanted; 2], "{point}");
        }
    }
}
