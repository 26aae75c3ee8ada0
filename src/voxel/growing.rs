//! Growing the top of the octree, down to the chunks, on all threads.

use super::chunk::Chunk;
use super::contour::{Anchors, Contour};
use super::forest::{Forest, Top};
use super::keeping::Keeper;
use super::merging::Grown;
use super::octree::{Signs, corner_offset};
use super::sampling::{CHUNK, Sampler};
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
        let Contour { grid, cancel, task, .. } = *self.contour;
        cancel.check()?;
        let field = &self.contour.narrowed(field, corner, size);
        let step = grid.finest_in(&grid.cube(corner, size)).min(size);
        if size <= CHUNK * step {
            let chunk = self.chunk(field, corner, size, step)?;
            // An open edge becomes two triangles, but both chunks beside it may list it.
            let triangles = chunk.shaded.triangles.len() + chunk.open_edges.len();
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

    fn lone(&self, leaf: Grown, corner: UVec3, size: u32) -> Top {
        Top::Chunk(Arc::new(Chunk::lone(self.contour, leaf, corner, size)))
    }

    /// It is kept under the field as it is `near` it, unless it has had to ask the whole.
    fn chunk(&self, near: &Field, corner: UVec3, size: u32, step: u32) -> Result<Arc<Chunk>> {
        let whole = self.contour.field;
        let keeper = Keeper::new(self.contour, corner, size);
        let make = || Sampler::chunk(self.contour, near, self.anchors, keeper.as_ref(), (corner, size), step);
        let Some(keeper) = &keeper else { return Ok(Arc::new(make()?.0)) };
        if let Some(known) = keeper.chunk(near, true).or_else(|| keeper.chunk(whole, false)) {
            return Ok(known);
        }
        let (chunk, is_self_contained) = make()?;
        Ok(keeper.keep_chunk(if is_self_contained { near } else { whole }, is_self_contained, chunk))
    }
}
