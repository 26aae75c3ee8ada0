//! Hermite data: where the surface crosses the grid's edges, and its normals there.

use super::grid::Grid;
use crate::field::{Bracket, Field, Probe, Result};
use glam::DVec3;

/// How exactly a crossing is found, as a share of its edge.
const PRECISION: f64 = 1e-4;

/// Where the surface crosses an edge, and its normal there.
#[derive(Clone, Copy)]
pub struct HermiteSample {
    pub point: DVec3,
    pub normal: DVec3,
    /// The axis that the grid's bounds lie across, if they and not the field end the body here.
    pub cut: Option<u8>,
}

/// An edge whose ends differ in sign.
#[derive(Clone, Copy)]
pub struct CrossedEdge {
    pub axis: usize,
    /// The end that is inside and the end that is outside, with the field's values.
    pub ends: [(DVec3, f64); 2],
}

impl CrossedEdge {
    fn outward(&self) -> DVec3 {
        let [inside, outside] = &self.ends;
        DVec3::AXES[self.axis] * (outside.0[self.axis] - inside.0[self.axis]).signum()
    }

    fn hit(&self, (point, value): (DVec3, f64), rising: Option<DVec3>) -> HermiteSample {
        // Where a field jumps, its slope says nothing about the surface.
        let is_level = value.abs() <= 1e-2 * (self.ends[1].1 - self.ends[0].1);
        HermiteSample {
            point,
            normal: rising.filter(|_| is_level).unwrap_or_else(|| self.outward()),
            cut: None,
        }
    }
}

impl Grid {
    /// A probe for the gradient, whose finite differences stay within the bounds.
    pub fn probe(&self, (point, value): (DVec3, f64)) -> Probe {
        Probe { point, value, step: (self.bounds.centre() - point).signum() * 1e-4 * self.unit }
    }

    /// As [`Self::hit`], for an edge whose ends have not been sampled yet.
    pub fn hit_between(
        &self,
        field: &Field,
        axis: usize,
        [inside, outside]: [DVec3; 2],
    ) -> Result<HermiteSample> {
        let ends = [(inside, self.sample(field, inside)?), (outside, self.sample(field, outside)?)];
        self.hit(field, CrossedEdge { axis, ends })
    }

    pub fn hit(&self, field: &Field, mut edge: CrossedEdge) -> Result<HermiteSample> {
        let (axis, outward) = (edge.axis, edge.outward());
        let (point, value) = &mut edge.ends[1];
        if *value == f64::INFINITY {
            point[axis] = if outward[axis] > 0.0 { self.bounds.max[axis] } else { self.bounds.min[axis] };
            *value = field.sample(*point)?;
            if *value < 0.0 {
                return Ok(HermiteSample { point: *point, normal: outward, cut: Some(axis as u8) });
            }
        }
        let root = field.root(Bracket::new(edge.ends, PRECISION))?;
        Ok(edge.hit(root, field.rising(self.probe(root))))
    }

    /// As [`Self::hit`] for many edges at once, which is quicker. The edges must be within the bounds.
    pub fn hits(&self, field: &Field, edges: &[CrossedEdge]) -> Result<Vec<HermiteSample>> {
        let mut brackets: Vec<_> = edges.iter().map(|edge| Bracket::new(edge.ends, PRECISION)).collect();
        field.find_roots(&mut brackets)?;
        let probes: Vec<_> = brackets.iter().map(|bracket| self.probe(bracket.root)).collect();
        let found = brackets.iter().zip(field.risings(&probes));
        Ok(edges.iter().zip(found).map(|(edge, (bracket, rising))| edge.hit(bracket.root, rising)).collect())
    }
}
