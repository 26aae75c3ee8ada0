//! Heights on a grid, blended between its points and carried straight on past its edges.

use super::kind::Kind;
use crate::base::interval::Interval;
use crate::geometry::Bounds;
use glam::{DVec2, DVec3, USizeVec2, Vec3Swizzles};

/// The side, in points, of the smallest square whose range is kept.
const TILE: usize = 4;

pub struct Heightmap {
    /// Row by row, from the north.
    samples: Vec<u32>,
    counts: USizeVec2,
    /// The height of a sample of zero, and of each one more.
    heights: [f64; 2],
    pitch: f64,
    /// The least and greatest sample in squares of `TILE` points, then of twice that, and so on.
    pyramid: Vec<Vec<[u32; 2]>>,
}

impl Heightmap {
    /// It is centred, and `size` runs between the outer points of its longer side.
    pub fn new(samples: Vec<u32>, counts: [usize; 2], heights: [f64; 2], size: f64) -> Self {
        let counts = USizeVec2::from(counts);
        let mut pyramid = Vec::new();
        let shrunk = |finer: &mut dyn Iterator<Item = [u32; 2]>, width: usize, rows: usize, by: usize| {
            let mut coarser = vec![[u32::MAX, 0]; width.div_ceil(by) * rows.div_ceil(by)];
            for (index, [low, high]) in finer.enumerate() {
                let range = &mut coarser[index / width / by * width.div_ceil(by) + index % width / by];
                *range = [range[0].min(low), range[1].max(high)];
            }
            coarser
        };
        pyramid.push(shrunk(&mut samples.iter().map(|&sample| [sample; 2]), counts.x, counts.y, TILE));
        while let Some(finer) = pyramid.last().filter(|level| level.len() > 1) {
            let side = TILE << (pyramid.len() - 1);
            pyramid.push(shrunk(
                &mut finer.iter().copied(),
                counts.x.div_ceil(side),
                counts.y.div_ceil(side),
                2,
            ));
        }
        Self { samples, counts, heights, pitch: size / (counts.max_element() - 1).max(1) as f64, pyramid }
    }

    /// A point's column and row, in fractions.
    fn place(&self, point: DVec3) -> DVec2 {
        let last = (self.counts - 1).as_dvec2();
        (point.xz() / self.pitch + last / 2.0).clamp(DVec2::ZERO, last)
    }

    fn blended(&self, place: DVec2) -> f64 {
        let first = place.as_usizevec2();
        let share = place.fract();
        let at = |right: usize, down: usize| {
            let index = (first + USizeVec2::new(right, down)).min(self.counts - 1);
            f64::from(self.samples[index.y * self.counts.x + index.x])
        };
        let [north, south] = [0, 1].map(|down| at(0, down) + (at(1, down) - at(0, down)) * share.x);
        north + (south - north) * share.y
    }
}

impl Kind for Heightmap {
    fn value(&self, point: DVec3) -> f64 {
        self.heights[0] + self.heights[1] * self.blended(self.place(point))
    }

    fn range(&self, within: &Bounds) -> Option<Interval> {
        let [min, max] = [within.min, within.max].map(|corner| self.place(corner));
        let first = min.as_usizevec2();
        let last = max.ceil().as_usizevec2();
        let span = (last - first).max_element();
        let samples = if span <= TILE {
            // Between the grid's lines the blend is extreme at corners.
            let stops = |axis: usize| {
                (first[axis]..=last[axis]).map(move |line| (line as f64).clamp(min[axis], max[axis]))
            };
            stops(0)
                .flat_map(|x| stops(1).map(move |z| Interval::from(self.blended(DVec2::new(x, z)))))
                .reduce(Interval::hull)?
        } else {
            let level = ((span / TILE).ilog2() as usize).min(self.pyramid.len() - 1);
            let side = TILE << level;
            let tiles = &self.pyramid[level];
            let range = |x: usize, z: usize| tiles[z * self.counts.x.div_ceil(side) + x].map(f64::from);
            let ranges = (first.x / side..=last.x / side)
                .flat_map(|x| (first.y / side..=last.y / side).map(move |z| range(x, z)));
            ranges.map(|[low, high]| Interval { low, high }).reduce(Interval::hull)?
        };
        Some(Interval::from(self.heights[0]) + samples.loosened() * self.heights[1])
    }

    fn extent(&self) -> Bounds {
        let half = (self.counts - 1).as_dvec2() * self.pitch / 2.0;
        Bounds { min: DVec3::new(-half.x, 0.0, -half.y), max: DVec3::new(half.x, 0.0, half.y) }
    }

    fn ignores_y(&self) -> bool {
        true
    }

    fn bytes(&self) -> usize {
        size_of_val(&self.samples[..]) * 7 / 6
    }
}
