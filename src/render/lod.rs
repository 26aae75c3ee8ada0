//! Frustum culling and level of detail. Past a budget of triangles, what is smallest on screen becomes a proxy or is dropped.

use super::proxy::PROXY_TRIANGLES;
use glam::{DMat4, Vec3, Vec4};
use std::ops::Range;

/// A draw call costs as much time as this many triangles.
const COST_OF_CALL: usize = 4000;

/// Anything larger than this many pixels is always drawn at full detail.
const LARGEST_SIMPLIFIED: f32 = 32.0;
/// A solid larger than this many pixels is always drawn, if only as a proxy.
const LARGEST_DROPPED: f32 = 3.0;
/// A solid is dropped when others that are this many times its size become proxies.
const DROPPED_LATER: f32 = 4.0;

/// Creases and frames are dropped when solids that are this many times smaller become proxies.
const DROPPED_SOONER: f32 = 2.0;

/// A view may cost this many budgets, if it would otherwise be all but empty.
const MOST_OVERRUN: usize = 8;

/// The leading bits of a float are its logarithm, in quarters of a doubling.
const BITS_WITHIN_STEP: u32 = 21;

/// What is drawn of something that is too small on screen to be worth its cost.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum CoarseLod {
    /// The mesh is never simplified, as the cells of a study are not.
    Never,
    /// The mesh has few triangles, and stays until it is a speck.
    Itself,
    /// The mesh's proxy stays until it is a speck.
    Proxy,
    /// Creases, frames and railings have no coarse form, and are dropped first.
    Nothing,
}

/// The bounding sphere of a cluster, and how large its instances are.
#[derive(Clone, Copy)]
pub struct ClusterBounds {
    /// The centre of the sphere.
    pub centre: Vec3,
    pub radius: f32,
    /// The diagonal of the largest instance.
    pub size: f32,
    pub coarse: CoarseLod,
}

impl ClusterBounds {
    /// Things under a threshold in pixels are simplified. This gives the largest threshold at which the cluster keeps full
    /// detail, and the largest at which it is still drawn as proxies.
    fn thresholds(&self, pixels_per_metre: f32) -> [f32; 2] {
        let pixels = self.size * pixels_per_metre;
        let lasting = if pixels < LARGEST_DROPPED { DROPPED_LATER * pixels } else { LARGEST_SIMPLIFIED };
        match self.coarse {
            CoarseLod::Never => [LARGEST_SIMPLIFIED, 0.0],
            CoarseLod::Itself => [lasting, 0.0],
            CoarseLod::Proxy => [pixels.min(LARGEST_SIMPLIFIED), lasting],
            CoarseLod::Nothing if pixels < LARGEST_SIMPLIFIED => [pixels / DROPPED_SOONER, 0.0],
            CoarseLod::Nothing => [LARGEST_SIMPLIFIED, 0.0],
        }
    }
}

/// Instances that lie together, both in space and in their buffer.
pub struct Cluster {
    pub instances: Range<u32>,
    pub bounds: ClusterBounds,
}

/// The instances that one draw call draws.
#[derive(Debug, PartialEq)]
pub struct DrawRange {
    pub instances: Range<u32>,
    pub is_proxies: bool,
}

/// The view frustum of a camera or a light.
pub struct Frustum {
    /// The planes of the four sides, facing inward.
    sides: [Vec4; 4],
    /// The dot product with this gives a point's depth, or 1 in a parallel view.
    depth: Vec4,
    /// How many pixels a metre covers at a depth of 1.
    pixels: f32,
}

impl Frustum {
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

    /// The scale on screen at a cluster's nearest point, or `None` if the cluster is out of view.
    fn pixels_per_metre(&self, bounds: &ClusterBounds) -> Option<f32> {
        let centre = bounds.centre.extend(1.0);
        let is_outside = self.sides.iter().any(|side| side.dot(centre) < -bounds.radius);
        let depth = self.depth.dot(centre) - bounds.radius * self.depth.truncate().length();
        (!is_outside).then(|| self.pixels / depth.max(1e-6))
    }
}

/// The clusters of one instance buffer that are in view.
pub struct VisibleClusters {
    /// Each cluster's instances, with its two thresholds.
    clusters: Vec<(Range<u32>, [f32; 2])>,
    /// The cost of one instance at full detail, in triangles.
    cost: usize,
}

impl VisibleClusters {
    pub fn new(clusters: &[Cluster], cost: usize, frustum: &Frustum) -> Self {
        let seen = |cluster: &Cluster| {
            Some((
                cluster.instances.clone(),
                cluster.bounds.thresholds(frustum.pixels_per_metre(&cluster.bounds)?),
            ))
        };
        Self {
            clusters: clusters
                .iter()
                .filter(|cluster| !cluster.instances.is_empty())
                .filter_map(seen)
                .collect(),
            cost,
        }
    }

    /// The calls that draw the clusters, with what is under `least` pixels simplified. A gap that costs less than `bridged`
    /// triangles is drawn too, to save a call.
    fn ranges(&self, least: f32, bridged: usize) -> Vec<DrawRange> {
        let mut ranges: Vec<DrawRange> = Vec::new();
        let mut last_whole = None;
        for (instances, [whole, proxy]) in self.clusters.iter().cloned() {
            let is_proxies = whole < least;
            if is_proxies && proxy < least {
                continue;
            }
            // A range of proxies never bridges instances at full detail, which it would hide.
            let (before, cost) = if is_proxies {
                (ranges.len().checked_sub(1).filter(|&last| ranges[last].is_proxies), PROXY_TRIANGLES)
            } else {
                (last_whole, self.cost)
            };
            match before
                .filter(|&range| (instances.start - ranges[range].instances.end) as usize * cost <= bridged)
            {
                Some(range) => {
                    ranges.truncate(range + 1);
                    ranges[range].instances.end = instances.end;
                }
                None => ranges.push(DrawRange { instances, is_proxies }),
            }
            if !is_proxies {
                last_whole = Some(ranges.len() - 1);
            }
        }
        ranges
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

    /// Gives the size in pixels under which things are simplified, or 0 if nothing is, and the calls for each buffer.
    pub fn spend(self, buffers: &[VisibleClusters]) -> (f32, Vec<Vec<DrawRange>>) {
        let least = self.least_pixels(buffers);
        let mut bridged = COST_OF_CALL;
        loop {
            let ranges: Vec<Vec<DrawRange>> =
                buffers.iter().map(|buffer| buffer.ranges(least, bridged)).collect();
            let extra_calls: usize = ranges.iter().map(|own| own.len().saturating_sub(2)).sum();
            if extra_calls <= self.calls || bridged > self.triangles {
                return ((DROPPED_SOONER * least).min(LARGEST_SIMPLIFIED), ranges);
            }
            bridged *= 4;
        }
    }

    fn least_pixels(self, buffers: &[VisibleClusters]) -> f32 {
        let step_of = |pixels: f32| (pixels.min(LARGEST_SIMPLIFIED).to_bits() >> BITS_WITHIN_STEP) as usize;
        // What each step down to a smaller size adds to the cost.
        let mut added = vec![0; step_of(LARGEST_SIMPLIFIED) + 1];
        for buffer in buffers {
            let mut first_step = 0;
            for (instances, [whole, proxy]) in &buffer.clusters {
                let of_proxy = if *proxy > 0.0 { PROXY_TRIANGLES } else { 0 };
                added[step_of(*proxy)] += instances.len() * of_proxy;
                added[step_of(*whole)] += instances.len() * (buffer.cost - of_proxy);
                first_step = first_step.max(step_of(whole.max(*proxy)));
            }
            // A software renderer's small budget would go on the calls alone.
            added[first_step] +=
                COST_OF_CALL.min(self.triangles / self.calls) * usize::from(!buffer.clusters.is_empty());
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
