//! Fractal Perlin noise. Its values are part of the file format, so the `noise` crate's version is pinned.

use super::kind::Kind;
use super::lattice::{BLANK, Estimates, Lattice, SIDE};
use super::octaves::{FARTHEST, FourOctaves, Octave};
use super::perlin::{ESTIMATE_ERROR, Table};
use crate::base::interval::Interval;
use crate::base::simd;
use crate::geometry::Bounds;
use glam::{DVec3, Vec3Swizzles};
use noise::core::perlin::perlin_2d;

/// The steepest that one octave can be, flat and solid. Taking the worst gradient at every corner of a lattice
/// cell gives 3.89 and 4.33.
const STEEPEST: [f64; 2] = [4.0, 4.45];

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
    octave: Octave,
    amplitude: f64,
}

struct Layers {
    each: Vec<Layer>,
    /// For solid noise, the same in fours. The last is repeated to fill its four.
    fours: Vec<FourOctaves>,
}

impl Layers {
    fn new(each: Vec<Layer>, solid: bool) -> Self {
        let four = |layers: &[Layer]| {
            FourOctaves::new(std::array::from_fn(|lane| layers[lane.min(layers.len() - 1)].octave.clone()))
        };
        Self { fours: each.chunks(4).filter(|_| solid).map(four).collect(), each }
    }

    /// Folds each layer with its value, from −1 to 1.
    #[inline(always)]
    fn fold_raw<T>(&self, point: DVec3, start: T, add: impl Fn(T, &Layer, f64) -> T) -> T {
        if self.fours.is_empty() {
            return self.each.iter().fold(start, |sum, layer @ Layer { octave, .. }| {
                add(sum, layer, perlin_2d(octave.place(point).xz().to_array().into(), &octave.table))
            });
        }
        self.fours.iter().zip(self.each.chunks(4)).fold(start, |sum, (four, layers)| {
            layers.iter().zip(&four.at(point)).fold(sum, |sum, (layer, &raw)| add(sum, layer, raw))
        })
    }

    fn bytes(&self) -> usize {
        size_of_val(&self.each[..]) + size_of_val(&self.fours[..])
    }
}

pub struct Noise {
    settings: NoiseSettings,
    octaves: Layers,
    /// One for each axis, or none.
    warps: Layers,
}

impl Noise {
    pub fn new(settings: NoiseSettings) -> Self {
        let NoiseSettings { frequency, lacunarity, gain, .. } = settings;
        let layer = |index: u32, frequency, amplitude| Layer {
            octave: Octave {
                table: Table::new(settings.seed.wrapping_mul(64).wrapping_add(index)),
                shift: SHIFT * f64::from(index + 1),
                frequency,
            },
            amplitude,
        };
        let steps = std::iter::successors(Some((frequency, 1.0)), |(frequency, weight)| {
            Some((frequency * lacunarity, weight * gain))
        });
        let steps = steps.take(settings.octaves);
        let total: f64 = steps.clone().map(|step| step.1).sum();
        let octaves = (0..)
            .zip(steps)
            .map(|(index, (frequency, weight))| layer(index, frequency, settings.amplitude * weight / total));
        let warps =
            (32..35).filter(|_| settings.warp > 0.0).map(|index| layer(index, frequency, settings.warp));
        Self {
            settings,
            octaves: Layers::new(octaves.collect(), settings.solid),
            warps: Layers::new(warps.collect(), settings.solid),
        }
    }

    fn is_plain_solid(&self) -> bool {
        self.settings.solid && self.warps.each.is_empty()
    }

    #[inline(always)]
    fn styled(&self, raw: f64) -> f64 {
        match self.settings.style {
            NoiseStyle::Smooth => raw,
            NoiseStyle::Ridged => 1.0 - 2.0 * raw.abs(),
            NoiseStyle::Billowy => 2.0 * raw.abs() - 1.0,
        }
    }

    /// `None` if the lattice is too far out.
    #[inline(always)]
    fn summed(&self, lattice: &Lattice) -> Option<Estimates> {
        let mut rows = vec![BLANK; SIDE * SIDE];
        for Layer { octave: Octave { table, shift, frequency }, amplitude } in &self.octaves.each {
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
        let reach: f64 = self.octaves.each.iter().map(|layer| layer.amplitude.abs()).sum();
        Estimates { rows, error: 2.0 * ESTIMATE_ERROR * reach, reach }.rounded_again(0.0)
    }

    #[inline(always)]
    fn warped(&self, point: DVec3) -> DVec3 {
        if self.warps.each.is_empty() {
            return point;
        }
        let push = |(mut moved, axis): (DVec3, usize), layer: &Layer, raw: f64| {
            moved[axis] += layer.amplitude * raw;
            (moved, axis + 1)
        };
        self.warps.fold_raw(point, (point, 0), push).0
    }
}

impl Kind for Noise {
    fn value(&self, point: DVec3) -> f64 {
        let point = self.warped(point);
        self.octaves.fold_raw(point, -0.0, |sum, layer, raw| sum + layer.amplitude * self.styled(raw))
    }

    fn values(&self, points: &[DVec3]) -> Vec<f64> {
        if !self.is_plain_solid() {
            return points.iter().map(|&point| self.value(point)).collect();
        }
        let mut sums = vec![-0.0; points.len()];
        for (four, layers) in self.octaves.fours.iter().zip(self.octaves.each.chunks(4)) {
            let raws = four.at_each(points);
            for (lane, layer) in layers.iter().enumerate() {
                sums.iter_mut()
                    .zip(&raws)
                    .for_each(|(sum, raws)| *sum += layer.amplitude * self.styled(raws[lane]));
            }
        }
        sums
    }

    fn range(&self, within: &Bounds) -> Option<Interval> {
        let NoiseSettings { solid, warp, frequency, style, .. } = self.settings;
        let steepest = STEEPEST[usize::from(solid)];
        let size = within.size();
        let radius = if solid { size } else { size.with_y(0.0) }.length() / 2.0;
        let radius = radius + 3f64.sqrt() * warp * (steepest * frequency * radius).min(2.0);
        let centre = self.warped(within.centre());
        let sum = self.octaves.fold_raw(centre, Interval::from(0.0), |sum, layer, raw| {
            let change = steepest * layer.octave.frequency * radius;
            let raw = Interval::from(if change < 2.0 { raw } else { 0.0 }).widened(change);
            let raw = Interval { low: raw.low.max(-1.0), high: raw.high.min(1.0) };
            let styled = match style {
                NoiseStyle::Smooth => raw,
                NoiseStyle::Ridged => Interval::from(1.0) - raw.abs() * 2.0,
                NoiseStyle::Billowy => raw.abs() * 2.0 - 1.0.into(),
            };
            sum + styled * layer.amplitude
        });
        Some(sum.loosened())
    }

    fn estimates(&self, lattice: &Lattice, _band: f64) -> Option<Estimates> {
        if !self.is_plain_solid() {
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
        self.octaves.bytes() + self.warps.bytes()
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
