//! Noise that repeats over the unit square. Every value is from -1 to 1.

use crate::base::digest::Digest;
use glam::{FloatExt, IVec2, Vec2};

/// The side of the table of random numbers, which is also the most cells that can differ.
const TABLE: usize = 256;

pub struct Noise {
    table: Box<[[f32; TABLE]; TABLE]>,
    /// Multiplies how much units and patches differ; 1 is usual.
    pub variation: f32,
}

/// One brick, tile or board of a pattern, as seen from a place in it.
pub struct Unit {
    /// Its column and its course.
    pub id: [usize; 2],
    /// Of columns and of courses.
    pub counts: [usize; 2],
    /// From its lower left corner, in metres.
    pub place: Vec2,
    pub size: Vec2,
}

impl Unit {
    /// In a grid whose odd courses are moved along by `lap` of a unit.
    #[inline]
    pub fn in_bond(place: Vec2, [columns, courses]: [usize; 2], lap: f32) -> Self {
        let size = 1.0 / Vec2::new(columns as f32, courses as f32);
        let (course, up) = split(place.y * courses as f32);
        let (column, along) = split(place.x * columns as f32 + lap * (course % 2) as f32);
        Self {
            id: [column % columns, course % courses],
            counts: [columns, courses],
            place: Vec2::new(along, up) * size,
            size,
        }
    }

    /// To its outline, with the corners rounded by `radius`.
    pub fn depth(&self, radius: f32) -> f32 {
        let beyond = radius - self.place.min(self.size - self.place);
        radius - beyond.max(Vec2::ZERO).length() - beyond.max_element().min(0.0)
    }

    /// From its centre.
    pub fn offset(&self) -> Vec2 {
        self.place - self.size / 2.0
    }
}

/// The whole and the fractional part of a number that is not negative.
#[inline]
pub fn split(number: f32) -> (usize, f32) {
    let whole = number as i32;
    (whole as usize, number - whole as f32)
}

/// The lattice lines on either side of a place, and its eased share of the way between them.
#[inline]
fn between_cells(place: f32, cells: usize) -> (usize, usize, f32) {
    let (cell, share) = split(place * cells as f32);
    let wrapped = |cell: usize| if cell < cells { cell } else { cell - cells };
    (wrapped(cell), wrapped(cell + 1), share * share * (3.0 - 2.0 * share))
}

impl Noise {
    pub fn new(seed: u32, variation: f32) -> Self {
        let mut table = Box::new([[0.0; TABLE]; TABLE]);
        for (index, value) in (0u32..).zip(table.as_flattened_mut()) {
            let bytes = [seed.to_le_bytes(), index.to_le_bytes()];
            *value = 2.0 * Digest::of_bytes(bytes.as_flattened()).share() as f32 - 1.0;
        }
        Self { table, variation }
    }

    /// Another `layer` gives other numbers.
    #[inline]
    pub fn random(&self, [x, y]: [usize; 2], layer: usize) -> f32 {
        self.table[(y + 41 * layer) % TABLE][(x + 97 * layer) % TABLE]
    }

    /// By how much a unit differs from the others. It is set against its neighbours, because a patch of dark ones
    /// would be seen to repeat from across a street.
    #[inline]
    pub fn deviation(&self, unit: &Unit, layer: usize) -> f32 {
        let [column, course] = unit.id;
        let [columns, courses] = unit.counts;
        let before = |at: usize, count: usize| if at == 0 { count - 1 } else { at - 1 };
        let after = |at: usize, count: usize| if at + 1 == count { 0 } else { at + 1 };
        let beside = [before(column, columns), after(column, columns)].map(|column| [column, course]);
        let stacked = [before(course, courses), after(course, courses)].map(|course| [column, course]);
        let around: f32 = beside.into_iter().chain(stacked).map(|id| self.random(id, layer)).sum();
        0.65 * self.variation * (self.random(unit.id, layer) - around / 4.0)
    }

    /// Value noise, with so many cells across and up.
    #[inline(always)]
    pub fn at(&self, place: Vec2, cells: [usize; 2], layer: usize) -> f32 {
        let (left, right, across) = between_cells(place.x, cells[0]);
        let (low, high, up) = between_cells(place.y, cells[1]);
        let row = |y: usize| self.random([left, y], layer).lerp(self.random([right, y], layer), across);
        row(low).lerp(row(high), up)
    }

    /// Three octaves, whose grids do not line up.
    #[inline(always)]
    pub fn clouds(&self, place: Vec2, cells: usize, layer: usize) -> f32 {
        0.55 * self.at(place, [cells; 2], layer)
            + 0.3 * self.at(place, [2 * cells + 1; 2], layer + 7)
            + 0.15 * self.at(place, [5 * cells - 1; 2], layer + 13)
    }

    /// Grains of about 4 mm.
    #[inline]
    pub fn sand(&self, place: Vec2) -> f32 {
        self.at(place, [TABLE; 2], 3)
    }

    /// Cellular noise: the cell whose scattered point is nearest, the distance to that, and to the next, in cells.
    pub fn cell(&self, place: Vec2, cells: i32) -> ([usize; 2], [f32; 2]) {
        let scaled = place * cells as f32;
        let own = scaled.as_ivec2();
        let mut nearest = [0; 2];
        let mut least = [f32::MAX; 2];
        for step in 0..9 {
            let cell = own + IVec2::new(step % 3 - 1, step / 3 - 1);
            let wrapped = |at: i32| {
                if at < 0 {
                    cells - 1
                } else if at == cells {
                    0
                } else {
                    at
                }
            };
            let id = cell.to_array().map(|at| wrapped(at) as usize);
            let point = cell.as_vec2() + 0.5 + 0.42 * Vec2::new(self.random(id, 1), self.random(id, 2));
            let distance = point.distance_squared(scaled);
            least[1] = least[1].min(distance.max(least[0]));
            if distance < least[0] {
                least[0] = distance;
                nearest = id;
            }
        }
        (nearest, least.map(f32::sqrt))
    }
}

/// The same place of the pattern, within the unit square. It must be less than a metre outside.
pub fn wrapped(place: Vec2) -> Vec2 {
    place.map(|along| split(along + 1.0).1)
}
