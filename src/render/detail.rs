//! Choosing what a pass draws: only what is in its view, and past a budget, less of what is smallest on screen.

use super::block::BLOCK_TRIANGLES;
use glam::{DMat4, Vec3, Vec4};
use std::ops::Range;

/// A draw call costs as much time as this many triangles.
const COST_OF_CALL: usize = 4000;

/// In pixels. What is larger is always whole.
const LARGEST_SIMPLIFIED: f32 = 32.0;
/// In pixels. A larger solid is always there, if only as a block.
const LARGEST_DROPPED: f32 = 3.0;
/// A solid is dropped when others that are this many times its size become blocks.
const DROPPED_LATER: f32 = 4.0;

/// Creases and frames are dropped when solids that are this many times smaller become blocks.
const DROPPED_SOONER: f32 = 2.0;

/// A view may cost this many budgets, if it would otherwise be all but empty.
const MOST_OVERRUN: usize = 8;

/// The leading bits of a float are its logarithm, in quarters of a doubling.
const BITS_WITHIN_STEP: u32 = 21;

/// What is drawn of something that is too small on screen to be worth its cost.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Coarse {
    /// It is never simplified, as the cells of a study are not.
    Never,
    /// It has few triangles, and stays until it is a speck.
    Itself,
    /// Its block stays until it is a speck.
    Block,
    /// Creases, frames and railings. They go first.
    Nothing,
}

/// Where some copies lie, and how large each is.
#[derive(Clone, Copy)]
pub struct Spread {
    /// Of a sphere round them all.
    pub centre: Vec3,
    pub radius: f32,
    /// The diagonal of the largest.
    pub size: f32,
    pub coarse: Coarse,
}

impl Spread {
    /// When things under some size on screen are simplified: the largest such size at which it is whole, and the
    /// largest at which it is a block.
    fn ranks(&self, pixels_per_metre: f32) -> [f32; 2] {
        let pixels = self.size * pixels_per_metre;
        let lasting = if pixels < LARGEST_DROPPED { DROPPED_LATER * pixels } else { LARGEST_SIMPLIFIED };
        match self.coarse {
            Coarse::Never => [LARGEST_SIMPLIFIED, 0.0],
            Coarse::Itself => [lasting, 0.0],
            Coarse::Block => [pixels.min(LARGEST_SIMPLIFIED), lasting],
            Coarse::Nothing if pixels < LARGEST_SIMPLIFIED => [pixels / DROPPED_SOONER, 0.0],
            Coarse::Nothing => [LARGEST_SIMPLIFIED, 0.0],
        }
    }
}

/// Copies that lie together in a buffer of instances.
pub struct Span {
    pub instances: Range<u32>,
    pub spread: Spread,
}

/// What one draw call shows of a buffer of instances.
#[derive(Debug, PartialEq)]
pub struct Run {
    pub instances: Range<u32>,
    pub is_blocks: bool,
}

/// The view of a camera or a light.
pub struct Sight {
    /// Its four sides, facing inward.
    sides: [Vec4; 4],
    /// Gives a point's depth, or 1 in a parallel view.
    depth: Vec4,
    /// For a metre at a depth of 1.
    pixels: f32,
}

impl Sight {
    /// `width` is in pixels.
    pub fn new(to_clip: DMat4, width: u32) -> Self {
        let [x, y, depth] = [0, 1, 3].map(|row| to_clip.row(row));
        let sides = [depth + x, depth - x, depth + y, depth - y];
        Self {
            sides: sides.map(|side| (side / side.truncate().length()).as_vec4()),
            depth: depth.as_vec4(),
            pixels: (x.truncate().length() * f64::from(width) / 2.0) as f32,
        }
    }

    /// At its nearest point. `None` if it is out of view.
    fn pixels_per_metre(&self, spread: &Spread) -> Option<f32> {
        let centre = spread.centre.extend(1.0);
        let is_outside = self.sides.iter().any(|side| side.dot(centre) < -spread.radius);
        let depth = self.depth.dot(centre) - spread.radius * self.depth.truncate().length();
        (!is_outside).then(|| self.pixels / depth.max(1e-6))
    }
}

/// The spans of one buffer that are in view.
pub struct InView {
    /// Each with its ranks.
    spans: Vec<(Range<u32>, [f32; 2])>,
    /// Of one whole instance, in triangles.
    cost: usize,
}

impl InView {
    pub fn new(spans: &[Span], cost: usize, sight: &Sight) -> Self {
        let seen = |span: &Span| {
            Some((span.instances.clone(), span.spread.ranks(sight.pixels_per_metre(&span.spread)?)))
        };
        Self {
            spans: spans.iter().filter(|span| !span.instances.is_empty()).filter_map(seen).collect(),
            cost,
        }
    }

    /// The calls that draw it, with what is under `least` pixels simplified. A gap that costs less than `bridged`
    /// triangles is drawn too, to save a call.
    fn runs(&self, least: f32, bridged: usize) -> Vec<Run> {
        let mut runs: Vec<Run> = Vec::new();
        let mut last_whole = None;
        for (instances, [whole, block]) in self.spans.iter().cloned() {
            let is_blocks = whole < least;
            if is_blocks && block < least {
                continue;
            }
            // Blocks never reach over what is whole, which they would hide.
            let (before, cost) = match is_blocks {
                true => (runs.len().checked_sub(1).filter(|&last| runs[last].is_blocks), BLOCK_TRIANGLES),
                false => (last_whole, self.cost),
            };
            match before.filter(|&run| (instances.start - runs[run].instances.end) as usize * cost <= bridged)
            {
                Some(run) => {
                    runs.truncate(run + 1);
                    runs[run].instances.end = instances.end;
                }
                None => runs.push(Run { instances, is_blocks }),
            }
            if !is_blocks {
                last_whole = Some(runs.len() - 1);
            }
        }
        runs
    }
}

/// What a pass may cost.
#[derive(Clone, Copy)]
pub struct Budget {
    pub triangles: usize,
    pub calls: usize,
}

impl Budget {
    pub const UNLIMITED: Self = Self { triangles: usize::MAX, calls: usize::MAX };

    pub fn divided_by(self, parts: usize) -> Self {
        Self { triangles: self.triangles / parts, calls: self.calls / parts }
    }

    /// The size in pixels under which things are simplified, or 0 if nothing is; and the calls for each buffer.
    pub fn spend(self, buffers: &[InView]) -> (f32, Vec<Vec<Run>>) {
        let least = self.least_pixels(buffers);
        let mut bridged = COST_OF_CALL;
        loop {
            let runs: Vec<Vec<Run>> = buffers.iter().map(|buffer| buffer.runs(least, bridged)).collect();
            let extra_calls: usize = runs.iter().map(|own| own.len().saturating_sub(2)).sum();
            if extra_calls <= self.calls || bridged > self.triangles {
                return ((DROPPED_SOONER * least).min(LARGEST_SIMPLIFIED), runs);
            }
            bridged *= 4;
        }
    }

    fn least_pixels(self, buffers: &[InView]) -> f32 {
        let step_of = |pixels: f32| (pixels.min(LARGEST_SIMPLIFIED).to_bits() >> BITS_WITHIN_STEP) as usize;
        // What each step down to a smaller size adds to the cost.
        let mut added = vec![0; step_of(LARGEST_SIMPLIFIED) + 1];
        for buffer in buffers {
            let mut first_step = 0;
            for (instances, [whole, block]) in &buffer.spans {
                let of_block = if *block > 0.0 { BLOCK_TRIANGLES } else { 0 };
                added[step_of(*block)] += instances.len() * of_block;
                added[step_of(*whole)] += instances.len() * (buffer.cost - of_block);
                first_step = first_step.max(step_of(whole.max(*block)));
            }
            // A software renderer's small budget would go on the calls alone.
            added[first_step] +=
                COST_OF_CALL.min(self.triangles / self.calls) * usize::from(!buffer.spans.is_empty());
        }
        let mut cost = added.pop().unwrap_or(0);
        for (step, more) in added.into_iter().enumerate().rev().filter(|(_, more)| *more > 0) {
            let is_nearly_empty = cost < self.triangles / MOST_OVERRUN;
            cost += more;
            if cost / if is_nearly_empty { MOST_OVERRUN } else { 1 } > self.triangles {
                return f32::from_bits((step as u32 + 1) << BITS_WITHIN_STEP);
            }
        }
        0.0
    }
}
