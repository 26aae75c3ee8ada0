//! Fractal Perlin noise. Its values are part of the file format, so the `noise` crate's version is pinned.

use super::kind::Kind;
use crate::base::interval::Interval;
use crate::geometry::Bounds;
use glam::DVec3;
use noise::core::perlin::{perlin_2d, perlin_3d};
use noise::permutationtable::{NoiseHasher, PermutationTable};

/// The steepest that one octave can be, flat and solid. Taking the worst gradient at every corner of a lattice
/// cell gives 3.89 and 4.33.
const STEEPEST: [f64; 2] = [4.0, 4.45];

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

/// The crate's own table and hash, in a form that can be inlined: hashing is a third of the work.
struct Table([u8; 256]);

impl Table {
    fn new(seed: u32) -> Self {
        let table = PermutationTable::new(seed);
        Self(std::array::from_fn(|index| table.hash(&[index as isize]) as u8))
    }
}

impl NoiseHasher for Table {
    #[inline]
    fn hash(&self, corner: &[isize]) -> usize {
        corner.iter().fold(0, |mixed, &along| self.0[usize::from(mixed ^ along as u8)]).into()
    }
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

    /// From −1 to 1.
    fn raw(&self, layer: &Layer, point: DVec3) -> f64 {
        let mut place = point * layer.frequency + layer.shift;
        if !place.abs().cmplt(DVec3::splat(1e15)).all() {
            // The crate panics on what does not fit an integer.
            place = if place.is_finite() { place % PERIOD } else { DVec3::ZERO };
        }
        if self.settings.solid {
            perlin_3d(place.to_array().into(), &layer.table)
        } else {
            perlin_2d([place.x, place.z].into(), &layer.table)
        }
    }

    fn warped(&self, point: DVec3) -> DVec3 {
        self.warps
            .iter()
            .zip(DVec3::AXES)
            .fold(point, |moved, (layer, axis)| moved + axis * layer.amplitude * self.raw(layer, point))
    }
}

impl Kind for Noise {
    fn value(&self, point: DVec3) -> f64 {
        let point = self.warped(point);
        let styled = |raw: f64| match self.settings.style {
            NoiseStyle::Smooth => raw,
            NoiseStyle::Ridged => 1.0 - 2.0 * raw.abs(),
            NoiseStyle::Billowy => 2.0 * raw.abs() - 1.0,
        };
        self.octaves.iter().map(|layer| layer.amplitude * styled(self.raw(layer, point))).sum()
    }

    fn range(&self, within: &Bounds) -> Option<Interval> {
        let NoiseSettings { solid, warp, frequency, style, .. } = self.settings;
        let steepest = STEEPEST[usize::from(solid)];
        let size = within.size();
        let radius = if solid { size } else { size.with_y(0.0) }.length() / 2.0;
        let radius = radius + 3f64.sqrt() * warp * (steepest * frequency * radius).min(2.0);
        let centre = self.warped(within.centre());
        let octave = |layer: &Layer| {
            let change = steepest * layer.frequency * radius;
            let raw =
                Interval::from(if change < 2.0 { self.raw(layer, centre) } else { 0.0 }).widened(change);
            let raw = Interval { low: raw.low.max(-1.0), high: raw.high.min(1.0) };
            let styled = match style {
                NoiseStyle::Smooth => raw,
                NoiseStyle::Ridged => Interval::from(1.0) - raw.abs() * 2.0,
                NoiseStyle::Billowy => raw.abs() * 2.0 - 1.0.into(),
            };
            styled * layer.amplitude
        };
        self.octaves.iter().map(octave).reduce(|a, b| a + b).map(Interval::loosened)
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
