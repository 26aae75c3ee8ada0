//! Growing the octree. A cube is divided only while the field's bounds leave its sign open, and cubes merge
//! again on the way back up.

use super::contour::{Anchors, Contour, Placement};
use super::fit::Qef;
use super::grid::HermiteSample;
use super::octree::{Cube, Octree, Signs, corner_offset};
use crate::base::limits;
use crate::field::{Field, Result};
use crate::geometry::Bounds;
use glam::UVec3;
use rayon::prelude::*;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

/// The side, in leaves, of the batch that one thread samples with no point or edge done twice.
const BLOCK: u32 = 16;

const SIDE: usize = BLOCK as usize + 1;

/// The share of the whole work that sampling takes, roughly.
const SHARE: f64 = 0.8;

/// The greatest distance from a merged point to its planes is about this many times the mean.
const PEAK_TO_MEAN: f64 = 3.0;

/// A cube, with what is needed to merge it.
type Grown = (Cube, Qef);

struct Grower<'a> {
    contour: &'a Contour<'a>,
    anchors: &'a Anchors,
    leaves: AtomicUsize,
}

pub fn build(contour: &Contour, anchors: &Anchors) -> Result<Octree> {
    let grower = Grower { contour, anchors, leaves: 0.into() };
    let size = contour.grid.size;
    Ok(Octree::new(grower.grow(contour.field, UVec3::ZERO, size, SHARE)?.0, size))
}

impl Grower<'_> {
    /// The cube, if it can be told without sampling.
    fn settled(&self, field: &Field, corner: UVec3, size: u32) -> Option<Grown> {
        let grid = &self.contour.grid;
        let cube = grid.cube(corner, size);
        if !cube.touches(&grid.interior()) {
            return Some((Cube::Uniform(false), Qef::NONE));
        }
        let reach = cube.grown(1e-3 * grid.unit);
        let clipped = Bounds { min: reach.min.max(grid.bounds.min), max: reach.max.min(grid.bounds.max) };
        let is_inside = field.fills(&clipped)?;
        if is_inside { self.cut_only(corner, size) } else { Some((Cube::Uniform(false), Qef::NONE)) }
    }

    /// A cube that is inside as far as the bounds. It is flat, so it is one leaf whatever the tolerance.
    fn cut_only(&self, corner: UVec3, size: u32) -> Option<Grown> {
        let grid = &self.contour.grid;
        let cube = grid.cube(corner, size);
        match Signs::of(|index| grid.holds(grid.point(corner + corner_offset(index) * size))) {
            Signs(0) => None,
            Signs(255) => Some((Cube::Uniform(true), Qef::NONE)),
            signs => {
                let (fit, vertex) = Qef::of_cut(grid, &cube);
                Some((Cube::Surface(signs, Some(vertex)), fit))
            }
        }
    }

    fn grow(&self, field: &Field, corner: UVec3, size: u32, share: f64) -> Result<Grown> {
        let Contour { grid, cancel, task, .. } = self.contour;
        cancel.check()?;
        let cube = grid.cube(corner, size);
        let field = &field.narrowed(&cube.grown(grid.unit));
        let step = grid.finest_in(&cube).min(size);
        if size <= BLOCK * step {
            let mut block = Block {
                grower: self,
                field,
                corner,
                step,
                values: vec![f64::NAN; SIDE.pow(3)],
                hit_at: vec![0; 3 * SIDE.pow(3)],
                hits: Vec::new(),
            };
            let grown = block.grow(corner, size)?;
            // Each crossed edge becomes two triangles, unless cells merge.
            let triangles = 2 * block.hits.len() / if self.contour.tolerance > 0.0 { 4 } else { 1 };
            limits::TRIANGLES.check(self.leaves.fetch_add(triangles, Relaxed) + triangles)?;
            task.advance(share);
            return Ok(grown);
        }
        let place = |child: usize| corner + corner_offset(child) * (size / 2);
        let mut children: [Option<Grown>; 8] =
            std::array::from_fn(|child| self.settled(field, place(child), size / 2));
        let open = children.iter().filter(|child| child.is_none()).count();
        task.advance(if open == 0 { share } else { 0.0 });
        let grow = |(child, grown): (usize, &mut Option<Grown>)| {
            if grown.is_none() {
                *grown = Some(self.grow(field, place(child), size / 2, share / open as f64)?);
            }
            Ok(())
        };
        // All are waited for, so that the fault that is told does not depend on the threads.
        let outcomes: Vec<Result<()>> = children.par_iter_mut().enumerate().map(grow).collect();
        for outcome in outcomes {
            outcome?;
        }
        Ok(self.joined(children.map(|child| child.expect("each has been grown")), corner, size))
    }

    fn joined(&self, children: [Grown; 8], corner: UVec3, size: u32) -> Grown {
        self.merged(&children, corner, size)
            .unwrap_or_else(|| (Cube::Branch(Box::new(children.map(|child| child.0))), Qef::NONE))
    }

    fn merged(&self, children: &[Grown; 8], corner: UVec3, size: u32) -> Option<Grown> {
        let mut each = [Signs(0); 8];
        for (signs, child) in each.iter_mut().zip(children) {
            *signs = child.0.signs()?;
        }
        if let Some(inside) = each[0].uniform().filter(|_| each.iter().all(|signs| *signs == each[0])) {
            return Some((Cube::Uniform(inside), Qef::NONE));
        }
        let Contour { grid, tolerance, placement, .. } = self.contour;
        let signs = Signs::of(|index| each[index].is_inside(index));
        let is_free = children.iter().any(|child| child.1.is_free);
        if is_free && (*tolerance == 0.0 || *placement == Placement::Centre) {
            return None;
        }
        // The sign in the middle of each edge, of each face and of the cube must be that of one of its corners.
        let agrees = |child: usize, index: usize| {
            let along = child ^ index;
            (0..8).any(|other| {
                other & !along == child & !along && signs.is_inside(other) == each[child].is_inside(index)
            })
        };
        if !signs.is_simple()
            || !each.iter().all(|signs| signs.is_simple())
            || !(0..64).all(|pair| agrees(pair / 8, pair % 8))
        {
            return None;
        }
        if !is_free {
            return self.cut_only(corner, size);
        }
        let mut fit = Qef::NONE;
        let cube = grid.cube(corner, size);
        for child in children {
            fit.join(&child.1);
        }
        let vertex = fit.vertex(self.contour, &cube);
        let is_close = PEAK_TO_MEAN * fit.error(grid, vertex.point) < *tolerance
            && cube.gap_squared(vertex.point) == 0.0;
        is_close.then_some((Cube::Surface(signs, Some(vertex)), fit))
    }
}

/// One batch, with the samples and hits that it has so far.
struct Block<'a> {
    grower: &'a Grower<'a>,
    field: &'a Field,
    corner: UVec3,
    step: u32,
    /// NaN until it is sampled.
    values: Vec<f64>,
    /// For each point and axis, one more than the index of the hit on the edge that starts there.
    hit_at: Vec<u16>,
    hits: Vec<HermiteSample>,
}

impl Block<'_> {
    fn grow(&mut self, corner: UVec3, size: u32) -> Result<Grown> {
        let grid = &self.grower.contour.grid;
        if size <= self.step || (size <= grid.coarse && size <= grid.finest_in(&grid.cube(corner, size))) {
            return self.leaf(corner, size);
        }
        if let Some(grown) = self.grower.settled(self.field, corner, size) {
            return Ok(grown);
        }
        let mut children = [const { (Cube::Uniform(false), Qef::NONE) }; 8];
        for (index, child) in children.iter_mut().enumerate() {
            *child = self.grow(corner + corner_offset(index) * (size / 2), size / 2)?;
        }
        Ok(self.grower.joined(children, corner, size))
    }

    fn leaf(&mut self, corner: UVec3, size: u32) -> Result<Grown> {
        let Grower { contour, anchors, .. } = self.grower;
        let grid = &contour.grid;
        let shift = self.step.trailing_zeros();
        let first = (corner - self.corner) >> shift;
        let stride = size >> shift;
        let slot = |index: usize| {
            (first + corner_offset(index) * stride).dot(UVec3::new(1, SIDE as u32, (SIDE * SIDE) as u32))
                as usize
        };
        let point = |index: usize| grid.point(corner + corner_offset(index) * size);
        let mut values = [0.0; 8];
        for (index, value) in values.iter_mut().enumerate() {
            let known = &mut self.values[slot(index)];
            if known.is_nan() {
                *known = grid.sample(self.field, point(index))?;
            }
            *value = *known;
        }
        let signs = Signs::of(|index| values[index] < 0.0);
        if let Some(inside) = signs.uniform() {
            return Ok((Cube::Uniform(inside), Qef::NONE));
        }
        let mut fit = Qef::NONE;
        for (low, axis) in signs.crossed_edges() {
            let known = &mut self.hit_at[3 * slot(low) + axis];
            // Only edges of the block's own step are kept.
            let hit = if *known > 0 && stride == 1 {
                self.hits[usize::from(*known) - 1]
            } else {
                let ends = if signs.is_inside(low) { [low, low | 1 << axis] } else { [low | 1 << axis, low] };
                let hit = grid.hit(self.field, axis, ends.map(|index| (point(index), values[index])))?;
                if stride == 1 {
                    self.hits.push(hit);
                    *known = self.hits.len() as u16;
                }
                hit
            };
            fit.add(grid, &hit);
        }
        if !fit.is_free
            && let Some(grown) = self.grower.cut_only(corner, size)
        {
            return Ok(grown);
        }
        let mut vertex = signs.is_simple().then(|| fit.vertex(contour, &grid.cube(corner, size)));
        if let (Some(vertex), Some(&Some(anchor))) = (&mut vertex, anchors.get(&corner)) {
            vertex.point = anchor;
        }
        Ok((Cube::Surface(signs, vertex), fit))
    }
}
