//! Fractal Perlin noise. Its values are part of the file format, so the `noise` crate's version is pinned.

use super::kind::Kind;
use super::lattice::{BLANK, Estimates, Lattice, SIDE};
use super::perlin::{self, ESTIMATE_ERROR, Table};
use crate::base::interval::Interval;
use crate::base::simd;
use crate::geometry::Bounds;
use glam::{DVec3, Vec3Swizzles};
use noise::core::perlin::perlin_2d;

/// The steepest that one octave can be, flat and solid. Taking the worst gradient at every corner of a lattice
/// cell gives 3.89 and 4.33.
const STEEPEST: [f64; 2] = [4.0, 4.45];

/// Places on the lattice that are farther out than this do not fit an integer exactly.
const FARTHEST: f64 = 1e15;

/// The lattice repeats after this many cells.
const PERIOD: f64 = 256.0;

/// Between the origins of one layer and the next, so that the zeros of their lattices do not line up.
const SHIFT: DVec3 = DVec3::new(17.31, 41.57, 73.19);

#[derive(Clone, Copy, PartialEq)]
pub enum NoiseStyle {
    Smooth,
    Ridged,
    Billowy,
}

#[derive(Clone, Copy)]
pub struct NoiseSettings {
    pub frequency: f64,
    pub amplitude: f64,
    pub octaves: usize,
    pub lacunarity: f64,
    pub gain: f64,
    pub seed: u32,
    /// It varies with y too.
    pub solid: bool,
    pub style: NoiseStyle,
    /// How far more noise pushes each point about first.
    pub warp: f64,
}

struct Layer {
    table: Table,
    shift: DVec3,
    frequency: f64,
    amplitude: f64,
}

pub struct Noise {
    settings: NoiseSettings,
    octaves: Vec<Layer>,
    /// One for each axis, or none.
    warps: Vec<Layer>,
}

impl Noise {
    pub fn new(settings: NoiseSettings) -> Self {
        let NoiseSettings { frequency, lacunarity, gain, .. } = settings;
        let layer = |index: u32, frequency, amplitude| Layer {
            table: Table::new(settings.seed.wrapping_mul(64).wrapping_add(index)),
            shift: SHIFT * f64::from(index + 1),
            frequency,
            amplitude,
        };
        let steps = std::iter::successors(Some((frequency, 1.0)), |(frequency, weight)| {
            Some((frequency * lacunarity, weight * gain))
        });
        let steps = steps.take(settings.octaves);
        let total: f64 = steps.clone().map(|step| step.1).sum();
        Self {
            settings,
            octaves: (0..)
                .zip(steps)
                .map(|(index, (frequency, weight))| {
                    layer(index, frequency, settings.amplitude * weight / total)
                })
                .collect(),
            warps: (32..35)
                .filter(|_| settings.warp > 0.0)
                .map(|index| layer(index, frequency, settings.warp))
                .collect(),
        }
    }

    /// Shows each layer with its value, from −1 to 1.
    #[inline(always)]
    fn for_each_raw(&self, layers: &[Layer], point: DVec3, mut visit: impl FnMut(&Layer, f64)) {
        let place = |layer: &Layer| {
            let place = point * layer.frequency + layer.shift;
            if place.abs().max_element() < FARTHEST && !place.is_nan() { place } else { brought_near(place) }
        };
        if !self.settings.solid {
            return layers.iter().for_each(|layer| {
                visit(layer, perlin_2d(place(layer).xz().to_array().into(), &layer.table))
            });
        }
        for four in layers.chunks(4) {
            let layer = |lane: usize| &four[lane.min(four.len() - 1)];
            let [a, b, c, d] = [place(layer(0)), place(layer(1)), place(layer(2)), place(layer(3))];
            let places = [[a.x, b.x, c.x, d.x], [a.y, b.y, c.y, d.y], [a.z, b.z, c.z, d.z]];
            let tables = [&layer(0).table, &layer(1).table, &layer(2).table, &layer(3).table];
            let raws = perlin::four_at(tables, &places);
            four.iter().zip(raws).for_each(|(layer, raw)| visit(layer, raw));
        }
    }

    /// `None` if the lattice is too far out.
    #[inline(always)]
    fn summed(&self, lattice: &Lattice) -> Option<Estimates> {
        let mut rows = vec![BLANK; SIDE * SIDE];
        for Layer { table, shift, frequency, amplitude } in &self.octaves {
            let own =
                Lattice([0, 1, 2].map(|axis| lattice.0[axis].map(|along| along * frequency + shift[axis])));
            own.0.as_flattened().iter().all(|along| along.abs() < FARTHEST).then_some(())?;
            let amplitude = *amplitude as f32;
            match self.settings.style {
                NoiseStyle::Smooth => table.add_estimates(&own, &mut rows, |raw| amplitude * raw),
                NoiseStyle::Ridged => {
                    table.add_estimates(&own, &mut rows, |raw| amplitude * (1.0 - 2.0 * raw.abs()))
                }
                NoiseStyle::Billowy => {
                    table.add_estimates(&own, &mut rows, |raw| amplitude * (2.0 * raw.abs() - 1.0))
                }
            }
        }
        let reach: f64 = self.octaves.iter().map(|layer| layer.amplitude.abs()).sum();
        Estimates { rows, error: 2.0 * ESTIMATE_ERROR * reach, reach }.rounded_again(0.0)
    }

    #[inline(always)]
    fn warped(&self, point: DVec3) -> DVec3 {
        let mut moved = point;
        let mut axis = 0;
        self.for_each_raw(&self.warps, point, |layer, raw| {
            moved[axis] += layer.amplitude * raw;
            axis += 1;
        });
        moved
    }
}

/// The crate panics on what does not fit an integer.
#[cold]
fn brought_near(place: DVec3) -> DVec3 {
    if place.is_finite() { place % PERIOD } else { DVec3::ZERO }
}

impl Kind for Noise {
    fn value(&self, point: DVec3) -> f64 {
        let point = self.warped(point);
        let styled = |raw: f64| match self.settings.style {
            NoiseStyle::Smooth => raw,
            NoiseStyle::Ridged => 1.0 - 2.0 * raw.abs(),
            NoiseStyle::Billowy => 2.0 * raw.abs() - 1.0,
        };
        let mut sum = -0.0;
        self.for_each_raw(&self.octaves, point, |layer, raw| sum += layer.amplitude * styled(raw));
        sum
    }

    fn range(&self, within: &Bounds) -> Option<Interval> {
        let NoiseSettings { solid, warp, frequency, style, .. } = self.settings;
        let steepest = STEEPEST[usize::from(solid)];
        let size = within.size();
        let radius = if solid { size } else { size.with_y(0.0) }.length() / 2.0;
        let radius = radius + 3f64.sqrt() * warp * (steepest * frequency * radius).min(2.0);
        let centre = self.warped(within.centre());
        let mut sum = Interval::from(0.0);
        self.for_each_raw(&self.octaves, centre, |layer, raw| {
            let change = steepest * layer.frequency * radius;
            let raw = Interval::from(if change < 2.0 { raw } else { 0.0 }).widened(change);
            let raw = Interval { low: raw.low.max(-1.0), high: raw.high.min(1.0) };
            let styled = match style {
                NoiseStyle::Smooth => raw,
                NoiseStyle::Ridged => Interval::from(1.0) - raw.abs() * 2.0,
                NoiseStyle::Billowy => raw.abs() * 2.0 - 1.0.into(),
            };
            sum = sum + styled * layer.amplitude;
        });
        Some(sum.loosened())
    }

    fn estimates(&self, lattice: &Lattice, _band: f64) -> Option<Estimates> {
        if !self.settings.solid || !self.warps.is_empty() {
            return None;
        }
        simd::widest(
            #[inline(always)]
            || self.summed(lattice),
        )
    }

    fn extent(&self) -> Bounds {
        Bounds::of([DVec3::ZERO]).grown(1.5 / self.settings.frequency)
    }

    fn ignores_y(&self) -> bool {
        !self.settings.solid
    }

    fn bytes(&self) -> usize {
        (self.octaves.len() + self.warps.len()) * size_of::<Layer>()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use noise::{NoiseFn, Perlin};

    #[test]
    fn octaves_are_the_crates_perlin_noise_summed() {
        let settings = NoiseSettings {
            frequency: 0.3,
            amplitude: 6.0,
            octaves: 2,
            lacunarity: 2.0,
            gain: 0.5,
            seed: 3,
            solid: true,
            style: NoiseStyle::Smooth,
            warp: 0.0,
        };
        for point in (-20..20).map(|step| DVec3::new(1.7, -31.3, 9.1) * f64::from(step)) {
            let wanted = 4.0 * Perlin::new(192).get((point * 0.3 + SHIFT).to_array())
                + 2.0 * Perlin::new(193).get((point * 0.6 + 2.0 * SHIFT).to_array());
            assert_eq!(Noise::new(settings).value(point), wanted);
        }
    }
}
