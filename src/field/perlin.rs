//! Solid Perlin noise: four octaves at a point, bit for bit as the `noise` crate has them, and one estimated on a lattice.

use super::lattice::{BLANK, Lattice, Row, SIDE};
use crate::base::simd;
use glam::DVec3;
use noise::permutationtable::{NoiseHasher, PermutationTable};
use smallvec::SmallVec;
use std::cell::RefCell;
use std::mem::replace;

/// Places on the lattice that are farther out than this do not fit an integer exactly.
pub const FARTHEST: f64 = 1e15;

/// The lattice repeats after this many cells.
const PERIOD: f64 = 256.0;

/// Brings the values to between −1 and 1: 2 / √3.
const SCALE: f64 = 1.154_700_538_379_251_5;

/// Bounds the rounding in an estimate, which takes some twenty operations on numbers up to 2.
pub const ESTIMATE_ERROR: f64 = 1e-5;

/// The crate's, by the last four bits of a corner's hash.
const GRADIENTS: [[f64; 3]; 16] = [
    [1.0, 1.0, 0.0],
    [-1.0, 1.0, 0.0],
    [1.0, -1.0, 0.0],
    [-1.0, -1.0, 0.0],
    [1.0, 0.0, 1.0],
    [-1.0, 0.0, 1.0],
    [1.0, 0.0, -1.0],
    [-1.0, 0.0, -1.0],
    [0.0, 1.0, 1.0],
    [0.0, -1.0, 1.0],
    [0.0, 1.0, -1.0],
    [0.0, -1.0, -1.0],
    [1.0, 1.0, 0.0],
    [-1.0, 1.0, 0.0],
    [0.0, -1.0, 1.0],
    [0.0, -1.0, -1.0],
];

/// The crate's own table and hash, in a form that can be inlined.
#[derive(Clone)]
pub struct Table {
    seed: u32,
    entries: [u8; 256],
}

/// A coordinate, as a cell of the noise's own lattice and a place in that.
#[derive(Clone, Copy)]
struct Place {
    /// The lattice repeats after 256.
    cell: u8,
    within: f64,
    /// The weight of the cell's far side.
    eased: f64,
}

impl Place {
    #[inline(always)]
    fn of(coordinate: f64) -> Self {
        let within = coordinate - cell_of(coordinate);
        Self { cell: cell_of(coordinate) as i64 as u8, within, eased: eased(within) }
    }
}

/// As in the crate, a whole number that is not above zero lies at the far end of the cell before it.
#[inline(always)]
fn cell_of(coordinate: f64) -> f64 {
    coordinate.trunc() - if coordinate <= 0.0 { 1.0 } else { 0.0 }
}

#[inline(always)]
fn eased(within: f64) -> f64 {
    within * within * within * (within * (within * 6.0 - 15.0) + 10.0)
}

#[inline(always)]
fn mix(near: f64, far: f64, weight: f64) -> f64 {
    far * weight + near * (1.0 - weight)
}

impl NoiseHasher for Table {
    #[inline]
    fn hash(&self, corner: &[isize]) -> usize {
        corner.iter().fold(0, |mixed, &along| self.mixed(mixed, along as u8)).into()
    }
}

/// Along one line of the noise's lattice, for each x: the value on it, and its slopes in y and z.
type Line = [Row; 3];

impl Table {
    pub fn new(seed: u32) -> Self {
        let table = PermutationTable::new(seed);
        Self { seed, entries: std::array::from_fn(|index| table.hash(&[index as isize]) as u8) }
    }

    #[inline(always)]
    fn mixed(&self, hash: u8, cell: u8) -> u8 {
        self.entries[usize::from(hash ^ cell)]
    }

    fn gradient(&self, [x, y, z]: [u8; 3]) -> [f64; 3] {
        GRADIENTS[usize::from(self.mixed(self.mixed(self.mixed(0, x), y), z) & 15)]
    }

    /// Adds `shaped` of each value to its row. The noise is interpolated along x once for each of its own lines, then
    /// along z once for each plane of samples, so a sample costs only the last step, along y.
    #[inline(always)]
    pub fn add_estimates(&self, lattice: &Lattice, rows: &mut [Row], shaped: impl Fn(f32) -> f32) {
        let [xs, ys, zs] = lattice.0.map(|axis| axis.map(Place::of));
        // The cells in y that are needed, and for each y the place among them of its own, which the next one follows.
        let mut cells = SmallVec::<[u8; 8]>::new();
        let firsts = ys.map(|y| {
            if !cells.ends_with(&[y.cell, y.cell.wrapping_add(1)]) {
                cells.extend((cells.last() != Some(&y.cell)).then_some(y.cell));
                cells.push(y.cell.wrapping_add(1));
            }
            cells.len() - 2
        });
        let lines_at = |z: u8| cells.iter().map(|&y| self.line(&xs, y, z)).collect::<Vec<Line>>();
        let mut held = (zs[0].cell.wrapping_sub(1), [Vec::new(), lines_at(zs[0].cell)]);
        let mut planes = vec![[BLANK; 2]; cells.len()];
        for (z, rows) in zs.iter().zip(rows.chunks_mut(SIDE)) {
            if z.cell != held.0 {
                let (cell, [_, far]) = held;
                let near = if z.cell == cell.wrapping_add(1) { far } else { lines_at(z.cell) };
                held = (z.cell, [near, lines_at(z.cell.wrapping_add(1))]);
            }
            let [within, eased] = [z.within as f32, z.eased as f32];
            for (([value, slope], near), far) in planes.iter_mut().zip(&held.1[0]).zip(&held.1[1]) {
                for x in 0..BLANK.len() {
                    let on_near = near[0][x] + near[2][x] * within;
                    value[x] = on_near + (far[0][x] + far[2][x] * (within - 1.0) - on_near) * eased;
                    slope[x] = near[1][x] + (far[1][x] - near[1][x]) * eased;
                }
            }
            for ((row, y), first) in rows.iter_mut().zip(&ys).zip(firsts) {
                let [below, above] = [&planes[first], &planes[first + 1]];
                let [lower, upper] = [(1.0 - y.eased) * SCALE, y.eased * SCALE];
                let weights = [lower, lower * y.within, upper, upper * (y.within - 1.0)];
                let [a, b, c, d] =
                    [weights[0] as f32, weights[1] as f32, weights[2] as f32, weights[3] as f32];
                for x in 0..BLANK.len() {
                    let raw = below[0][x] * a + below[1][x] * b + (above[0][x] * c + above[1][x] * d);
                    // `clamp` would keep a NaN, at the cost of two more instructions.
                    let raw = if raw < 1.0 { raw } else { 1.0 };
                    row[x] += shaped(if raw > -1.0 { raw } else { -1.0 });
                }
            }
        }
    }

    fn line(&self, xs: &[Place; SIDE], y: u8, z: u8) -> Line {
        let gradient = |x: u8| self.gradient([x, y, z]);
        let mut line = [BLANK; 3];
        for (index, x) in xs.iter().enumerate() {
            let [near, far] = [gradient(x.cell), gradient(x.cell.wrapping_add(1))];
            line[0][index] = mix(near[0] * x.within, far[0] * (x.within - 1.0), x.eased) as f32;
            line[1][index] = mix(near[1], far[1], x.eased) as f32;
            line[2][index] = mix(near[2], far[2], x.eased) as f32;
        }
        line
    }
}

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
    frequencies: Lanes,
    shifts: [Lanes; 3],
}

impl FourOctaves {
    pub fn new(octaves: [Octave; 4]) -> Self {
        Self {
            seeds: octaves.each_ref().map(|octave| octave.table.seed),
            frequencies: octaves.each_ref().map(|octave| octave.frequency),
            shifts: [0, 1, 2].map(|axis| octaves.each_ref().map(|octave| octave.shift[axis])),
            octaves,
        }
    }

    /// Hands their values at a point to `then`, which runs with the same instructions.
    #[inline(always)]
    pub fn at<T>(&self, point: DVec3, then: impl FnOnce(Lanes) -> T) -> T {
        HELD.with_borrow_mut(|all| {
            let held = &mut all[(self.seeds[0] / 4 + self.seeds[0] / 64) as usize % 8];
            simd::widest(
                #[inline(always)]
                || {
                    let places = held.follow(self, point);
                    then(held.at(&places))
                },
            )
        })
    }
}

/// The cells that four octaves were last asked about. The next point nearly always lies in the same ones.
#[derive(Clone, Copy)]
struct Held {
    seeds: [u32; 4],
    cells: [Lanes; 3],
    /// At each corner, whose bits 2, 1 and 0 are its x, y and z.
    gradients: [[Lanes; 3]; 8],
}

thread_local! {
    /// Several, for fields that are made of several noises.
    static HELD: RefCell<[Held; 8]> =
        const { RefCell::new([Held { seeds: [0; 4], cells: [[f64::NAN; 4]; 3], gradients: [[[0.0; 4]; 3]; 8] }; 8]) };
}

impl Held {
    /// Gives the point's place on each octave's lattice.
    #[inline(always)]
    fn follow(&mut self, four: &FourOctaves, point: DVec3) -> [Lanes; 3] {
        let mut places = [[0.0; 4]; 3];
        let mut has_moved = self.seeds != four.seeds;
        for (axis, places) in places.iter_mut().enumerate() {
            for (lane, place) in places.iter_mut().enumerate() {
                *place = point[axis] * four.frequencies[lane] + four.shifts[axis][lane];
                has_moved |= cell_of(*place) != self.cells[axis][lane];
            }
        }
        // A place that is too far out is in no cell that is held.
        if has_moved { self.move_to(four, point) } else { places }
    }

    #[inline(never)]
    fn move_to(&mut self, four: &FourOctaves, point: DVec3) -> [Lanes; 3] {
        let mut places = [[0.0; 4]; 3];
        for (lane, octave) in four.octaves.iter().enumerate() {
            let place = octave.place(point);
            let mut has_moved = replace(&mut self.seeds[lane], octave.table.seed) != octave.table.seed;
            let mut cell = [0u8; 3];
            for axis in 0..3 {
                let own = cell_of(place[axis]);
                places[axis][lane] = place[axis];
                has_moved |= replace(&mut self.cells[axis][lane], own) != own;
                cell[axis] = own as i64 as u8;
            }
            if has_moved {
                self.take_gradients(lane, &octave.table, cell);
            }
        }
        places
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
    fn at(&self, places: &[Lanes; 3]) -> Lanes {
        let mut values = [0.0; 4];
        for (lane, value) in values.iter_mut().enumerate() {
            let within = |axis: usize| places[axis][lane] - self.cells[axis][lane];
            let [x, y, z] = [within(0), within(1), within(2)];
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
