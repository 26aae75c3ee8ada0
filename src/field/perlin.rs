//! Solid Perlin noise as the `noise` crate defines it, and its estimate on a lattice.

use super::lattice::{BLANK, Lattice, Row, SIDE};
use noise::permutationtable::{NoiseHasher, PermutationTable};
use smallvec::SmallVec;

/// Brings the values to between −1 and 1: 2 / √3.
pub const SCALE: f64 = 1.154_700_538_379_251_5;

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
    pub seed: u32,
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
pub fn cell_of(coordinate: f64) -> f64 {
    coordinate.trunc() - if coordinate <= 0.0 { 1.0 } else { 0.0 }
}

#[inline(always)]
pub fn eased(within: f64) -> f64 {
    within * within * within * (within * (within * 6.0 - 15.0) + 10.0)
}

#[inline(always)]
pub fn mix(near: f64, far: f64, weight: f64) -> f64 {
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

    pub fn gradient(&self, [x, y, z]: [u8; 3]) -> [f64; 3] {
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
        // Of the value and the slope below each y, and of those above.
        let weights = ys.map(|y| {
            let [lower, upper] = [(1.0 - y.eased) * SCALE, y.eased * SCALE];
            [lower, lower * y.within, upper, upper * (y.within - 1.0)].map(|weight| weight as f32)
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
            for ((plane, near), far) in planes.iter_mut().zip(&held.1[0]).zip(&held.1[1]) {
                // Filled apart, as the compiler cannot tell that the lists do not overlap.
                let [mut value, mut slope] = [BLANK; 2];
                for x in 0..BLANK.len() {
                    let on_near = near[0][x] + near[2][x] * within;
                    value[x] = on_near + (far[0][x] + far[2][x] * (within - 1.0) - on_near) * eased;
                    slope[x] = near[1][x] + (far[1][x] - near[1][x]) * eased;
                }
                *plane = [value, slope];
            }
            for ((row, &[a, b, c, d]), &first) in rows.iter_mut().zip(&weights).zip(&firsts) {
                let [below, above] = [&planes[first], &planes[first + 1]];
                let mut sums = *row;
                for x in 0..BLANK.len() {
                    let raw = below[0][x] * a + below[1][x] * b + (above[0][x] * c + above[1][x] * d);
                    // `clamp` would keep a NaN, at the cost of two more instructions.
                    let raw = if raw < 1.0 { raw } else { 1.0 };
                    sums[x] += shaped(if raw > -1.0 { raw } else { -1.0 });
                }
                *row = sums;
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
