//! Growing the top of the octree, down to the chunks, on all threads.

use super::chunk::Chunk;
use super::contour::{Anchors, Contour};
use super::forest::{Forest, Top};
use super::merging::Grown;
use super::octree::{Signs, corner_offset};
use super::sampling::{CHUNK, Sampler};
use crate::base::digest::Digest;
use crate::base::limits;
use crate::field::{Field, Result};
use glam::UVec3;
use rayon::prelude::*;
use std::sync::Arc;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

/// The share of the whole work that the chunks take, roughly.
const SHARE: f64 = 0.95;

struct Grower<'a> {
    contour: &'a Contour<'a>,
    anchors: &'a Anchors,
    triangles: AtomicUsize,
}

pub fn grow(contour: &Contour, anchors: &Anchors) -> Result<Forest> {
    let grower = Grower { contour, anchors, triangles: 0.into() };
    let size = contour.grid.size;
    Ok(Forest::new(grower.grow(contour.field, UVec3::ZERO, size, SHARE)?, size))
}

impl Grower<'_> {
    fn grow(&self, field: &Field, corner: UVec3, size: u32, share: f64) -> Result<Top> {
        let Contour { grid, cancel, task, tolerance, .. } = *self.contour;
        cancel.check()?;
        let field = &self.contour.narrowed(field, corner, size);
        let step = grid.finest_in(&grid.cube(corner, size)).min(size);
        if size <= CHUNK * step {
            let chunk = self.chunk(field, corner, size, step)?;
            // Each crossed edge becomes two triangles, unless cells merge.
            let triangles = 2 * chunk.hits / if tolerance > 0.0 { 4 } else { 1 };
            limits::TRIANGLES.check(self.triangles.fetch_add(triangles, Relaxed) + triangles)?;
            task.advance(share);
            return Ok(Top::Chunk(chunk));
        }
        let half = size / 2;
        let place = |child: usize| corner + corner_offset(child) * half;
        let settled = |child| {
            self.contour.settled(field, place(child), half).map(|grown| self.lone(grown, place(child), half))
        };
        let mut children: [Option<Top>; 8] = std::array::from_fn(settled);
        let open = children.iter().filter(|child| child.is_none()).count();
        task.advance(if open == 0 { share } else { 0.0 });
        let grow = |(child, grown): (usize, &mut Option<Top>)| {
            if grown.is_none() {
                *grown = Some(self.grow(field, place(child), half, share / open as f64)?);
            }
            Ok(())
        };
        // All are waited for, so that the fault that is told does not depend on the threads.
        let outcomes: Vec<Result<()>> =
            children.par_iter_mut().enumerate().with_max_len(1).map(grow).collect();
        outcomes.into_iter().collect::<Result<()>>()?;
        Ok(self.joined(children.map(|child| child.expect("each has been grown")), corner, size))
    }

    fn joined(&self, children: [Top; 8], corner: UVec3, size: u32) -> Top {
        let chunks =
            children.each_ref().map(|child| if let Top::Chunk(chunk) = child { Some(chunk) } else { None });
        let each =
            Signs::of_all(chunks.iter().map(|chunk| chunk.and_then(|chunk| chunk.octree.nodes[0].signs)));
        match each.and_then(|each| {
            self.contour.merged(each, chunks.iter().flatten().map(|chunk| &chunk.fit), corner, size)
        }) {
            Some(grown) => self.lone(grown, corner, size),
            None => Top::Branch(Box::new(children)),
        }
    }

    /// One leaf as a chunk.
    fn lone(&self, leaf: Grown, corner: UVec3, size: u32) -> Top {
        Top::Chunk(Arc::new(Chunk::new(self.contour, leaf, corner, size, size, 0)))
    }

    /// It is kept under the field as it is `near` it, unless it has had to ask the whole.
    fn chunk(&self, near: &Field, corner: UVec3, size: u32, step: u32) -> Result<Arc<Chunk>> {
        let Contour { field: whole, grid, memo, placement, normals, tolerance, .. } = *self.contour;
        let make = || Sampler::chunk(self.contour, near, self.anchors, corner, size, step);
        let Some(memo) = memo else { return Ok(Arc::new(make()?.0)) };
        let place = (grid.key_within(&grid.cube(corner, size)), corner.to_array(), size);
        let key = |is_self_contained: bool| {
            let field = if is_self_contained { near } else { whole };
            Digest::of(&(
                ("chunk", field, is_self_contained),
                place,
                (placement as u8, normals as u8, tolerance),
            ))
        };
        if let Some(known) = memo.get(key(true)).or_else(|| memo.get(key(false))) {
            return Ok(known);
        }
        let (chunk, is_self_contained) = make()?;
        Ok(memo.insert(key(is_self_contained), Arc::new(chunk)).0)
    }
}
