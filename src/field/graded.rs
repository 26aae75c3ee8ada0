//! Ground that is shaped into the beds of roads, with banks beside them.

use super::kind::{Field, Kind};
use super::lattice::{Estimates, Lattice};
use super::level::{Column, estimates_by_column, kept};
use crate::base::digest::Digest;
use crate::base::interval::Interval;
use crate::base::memory;
use crate::geometry::outline::Mitred;
use crate::geometry::{Bounds, Bvh, FLUSH, Plane, planar};
use crate::planning::streets::Bed;
use glam::{DVec2, DVec3, I64Vec2};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use std::f64::consts::FRAC_1_SQRT_2;
use std::ops::Range;
use std::sync::{Arc, OnceLock};

const MOST_ROWS: f64 = 4096.0;

/// A straight piece of a bed.
struct Piece {
    facet: Mitred,
    heights: [f64; 2],
    half_width: f64,
    key: Digest,
}

struct Pieces {
    all: Vec<Piece>,
    /// Over how far each reaches, for questions about a box.
    tree: Bvh,
    /// For questions about a point, the pieces that reach each cell of a grid. A row of cells is listed when it is first asked for.
    rows: Vec<OnceLock<Row>>,
    cell: f64,
}

/// The cells of one row that any piece reaches.
struct Row {
    /// By its column, where each has its pieces in the list.
    cells: FxHashMap<i64, Range<usize>>,
    pieces: Vec<u32>,
}

impl Pieces {
    fn cell_of(&self, place: DVec2) -> I64Vec2 {
        ((place - self.tree.bounds().min.truncate()) / self.cell).floor().as_i64vec2()
    }

    fn row(&self, row: i64, falloff: f64) -> Row {
        let Bounds { min, max } = self.tree.bounds();
        let [low, high] = [row, row + 1].map(|row| min.y + row as f64 * self.cell);
        let mut reached: Vec<(i64, u32)> = Vec::new();
        for index in self.tree.near(&Bounds { min: min.with_y(low), max: max.with_y(high) }) {
            let piece = &self.all[index];
            let reach = piece.reach(falloff);
            let [first, last] = planar::extent(piece.facet.ends);
            let [first, last] = [first - reach, last + reach].map(|corner| self.cell_of(corner).x);
            for column in first..=last {
                let middle = DVec2::new(min.x + (column as f64 + 0.5) * self.cell, low.midpoint(high));
                if piece.facet.distance_squared(middle) < (reach + FRAC_1_SQRT_2 * self.cell).powi(2) {
                    reached.push((column, index as u32));
                }
            }
        }
        reached.sort_unstable();
        let mut row = Row { cells: FxHashMap::default(), pieces: Vec::with_capacity(reached.len()) };
        for cell in reached.chunk_by(|a, b| a.0 == b.0) {
            row.cells.insert(cell[0].0, row.pieces.len()..row.pieces.len() + cell.len());
            row.pieces.extend(cell.iter().map(|(_, piece)| piece));
        }
        row
    }

    /// Those that may reach a place, in order.
    fn at(&self, place: DVec2, falloff: f64) -> impl Iterator<Item = &Piece> {
        let cell = self.cell_of(place);
        let row = usize::try_from(cell.y).ok().and_then(|row| self.rows.get(row));
        let row = row.map(|row| row.get_or_init(|| self.row(cell.y, falloff)));
        let found = row.and_then(|row| row.pieces.get(row.cells.get(&cell.x)?.clone()));
        found.unwrap_or_default().iter().map(|&piece| &self.all[piece as usize])
    }
}

impl Piece {
    /// From its line. A mitred corner stands out a little.
    fn reach(&self, falloff: f64) -> f64 {
        1.1 * self.half_width + falloff
    }
}

pub struct Graded {
    part: [Field; 1],
    pieces: Arc<Pieces>,
    falloff: f64,
}

impl Graded {
    /// The beds are in the world's plan.
    pub fn new(ground: Field, beds: &[Bed], falloff: f64) -> Self {
        let mut pieces = Vec::new();
        for Bed { line, heights, width } in beds {
            pieces.extend(heights.array_windows().enumerate().map(|(index, &heights)| {
                let facet = line.mitred(index);
                Piece {
                    facet,
                    heights,
                    half_width: width / 2.0,
                    key: Digest::of(&([facet.ends, facet.mitres], heights, width)),
                }
            }));
        }
        let tree = Bvh::new(
            pieces.iter().map(|piece| Bounds::of_flat(piece.facet.ends).grown(piece.reach(falloff))),
        );
        let depth = tree.bounds().size().y.max(0.0);
        let cell =
            pieces.iter().map(|piece| piece.reach(falloff) / 3.0).fold(depth / MOST_ROWS, f64::max).max(4.0);
        let rows = (0..=(depth / cell) as usize).map(|_| OnceLock::new()).collect();
        Self { part: [ground], pieces: Arc::new(Pieces { all: pieces, tree, rows, cell }), falloff }
    }

    /// The pieces that may reach a box, in order.
    fn near(&self, within: &Bounds) -> impl Iterator<Item = &Piece> {
        let mut found = SmallVec::<[usize; 32]>::new();
        let flat = Bounds::of_flat([within.min, within.max].map(|corner| Plane::Plan.project(corner)));
        self.pieces.tree.touching(&flat, |piece| found.push(piece));
        found.sort_unstable();
        found.into_iter().map(|piece| &self.pieces.all[piece])
    }

    /// On a bed, that decides alone, and where beds overlap each counts by how far within it the place lies. Beside them, each
    /// counts for more the nearer it is.
    fn column(&self, place: DVec2) -> Column {
        // Each is a weighted sum of heights, and the sum of the weights.
        let [mut on, mut beside] = [DVec2::ZERO; 2];
        let mut nearest = self.falloff;
        for piece @ Piece { facet, heights, half_width, .. } in self.pieces.at(place, self.falloff) {
            let squared = facet.distance_squared(place);
            let reach = if on.y > 0.0 { piece.reach(0.0) } else { piece.reach(self.falloff) };
            if squared > reach * reach {
                continue;
            }
            let [share, across] = facet.locate(place);
            let height = DVec2::new(heights[0] + (heights[1] - heights[0]) * share.clamp(0.0, 1.0), 1.0);
            if (0.0..=1.0).contains(&share) && across.abs() < *half_width {
                on += height * (half_width - across.abs());
            } else {
                let gap = (squared.sqrt() - half_width).clamp(FLUSH, self.falloff);
                beside += height * ((self.falloff - gap) / gap).powi(2);
                nearest = nearest.min(gap);
            }
        }
        if on.y > 0.0 {
            return Column { kept: 0.0, level: on.x / on.y };
        }
        if beside.y == 0.0 {
            return Column::UNTOUCHED;
        }
        let kept = kept(nearest, self.falloff);
        Column { kept, level: beside.x / beside.y * (1.0 - kept) }
    }
}

impl Kind for Graded {
    fn value(&self, point: DVec3) -> f64 {
        let Column { kept, level } = self.column(Plane::Plan.project(point));
        self.part[0].value(point) * kept + point.y * (1.0 - kept) - level
    }

    fn surface(&self, place: DVec2) -> Option<f64> {
        self.column(place).surface(|| self.part[0].kind.surface(place))
    }

    fn range(&self, within: &Bounds) -> Option<Interval> {
        let over = |piece: &Piece| {
            let [one, other] = piece.heights;
            Interval::between(within.min.y, within.max.y) - Interval::between(one.min(other), one.max(other))
        };
        Some(self.near(within).map(over).fold(self.part[0].range(within)?, Interval::hull).loosened())
    }

    fn parts(&self) -> &[Field] {
        &self.part
    }

    fn estimates(&self, lattice: &Lattice, _band: f64) -> Option<Estimates> {
        estimates_by_column(&self.part[0], lattice, |point| self.column(Plane::Plan.project(point)))
    }

    fn narrowed(&self, within: &Bounds, band: f64) -> Option<Field> {
        let near: Vec<Digest> = self.near(within).map(|piece| piece.key).collect();
        if near.is_empty() {
            return Some(self.part[0].narrowed(within, band));
        }
        let ground = self.part[0].narrowed(within, f64::INFINITY);
        Some(Field::derived(
            ("graded", near, self.falloff),
            Self { part: [ground], pieces: self.pieces.clone(), ..*self },
        ))
    }

    fn bytes(&self) -> usize {
        memory::of_vec(&self.pieces.all) + self.pieces.tree.bytes()
    }
}
