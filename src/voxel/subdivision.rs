//! Subdividing the top of the octree down to the chunks, on all threads.

use super::cache::ChunkCache;
use super::chunk::Chunk;
use super::chunk_tree::{ChunkTree, Subtree};
use super::contour::{Anchors, Contour};
use super::merging::FittedCube;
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

struct Subdivider<'a> {
    contour: &'a Contour<'a>,
    anchors: &'a Anchors,
    triangles: AtomicUsize,
}

pub fn subdivide(contour: &Contour, anchors: &Anchors) -> Result<ChunkTree> {
    let subdivider = Subdivider { contour, anchors, triangles: 0.into() };
    let size = contour.grid.size;
    Ok(ChunkTree::new(subdivider.subdivide(contour.field, UVec3::ZERO, size, SHARE)?, size))
}

impl Subdivider<'_> {
    fn subdivide(&self, field: &Field, corner: UVec3, size: u32, share: f64) -> Result<Subtree> {
        let Contour { grid, cancel, task, .. } = *self.contour;
        cancel.check()?;
        let field = &self.contour.narrowed(field, corner, size);
        let step = grid.finest_in(&grid.cube(corner, size)).min(size);
        if size <= CHUNK * step {
            let chunk = self.chunk(field, corner, size, step)?;
            // An open edge becomes two triangles, but both chunks beside it may list it.
            let triangles = chunk.submesh.triangles.len() + chunk.open_edges.len();
            limits::TRIANGLES.check(self.triangles.fetch_add(triangles, Relaxed) + triangles)?;
            task.advance(share);
            return Ok(Subtree::Chunk(chunk));
        }
        let half = size / 2;
        let place = |child: usize| corner + corner_offset(child) * half;
        let classified = |child| {
            self.contour
                .classified(field, place(child), half)
                .map(|fitted| self.single_leaf(fitted, place(child), half))
        };
        let mut children: [Option<Subtree>; 8] = std::array::from_fn(classified);
        let open = children.iter().filter(|child| child.is_none()).count();
        task.advance(if open == 0 { share } else { 0.0 });
        let subdivide = |(child, fitted): (usize, &mut Option<Subtree>)| {
            if fitted.is_none() {
                *fitted = Some(self.subdivide(field, place(child), half, share / open as f64)?);
            }
            Ok(())
        };
        // Every child is waited for, so that which error is reported does not depend on the threads.
        let outcomes: Vec<Result<()>> =
            children.par_iter_mut().enumerate().with_max_len(1).map(subdivide).collect();
        outcomes.into_iter().collect::<Result<()>>()?;
        Ok(self.joined(children.map(|child| child.expect("each has been built")), corner, size))
    }

    fn joined(&self, children: [Subtree; 8], corner: UVec3, size: u32) -> Subtree {
        let chunks = children
            .each_ref()
            .map(|child| if let Subtree::Chunk(chunk) = child { Some(chunk) } else { None });
        let each =
            Signs::of_all(chunks.iter().map(|chunk| chunk.and_then(|chunk| chunk.octree.nodes[0].signs)));
        match each.and_then(|each| {
            self.contour.merged(each, chunks.iter().flatten().map(|chunk| &chunk.qef), corner, size)
        }) {
            Some(fitted) => self.single_leaf(fitted, corner, size),
            None => Subtree::Branch(Box::new(children)),
        }
    }

    fn single_leaf(&self, leaf: FittedCube, corner: UVec3, size: u32) -> Subtree {
        Subtree::Chunk(Arc::new(Chunk::single_leaf(self.contour, leaf, corner, size)))
    }

    /// A chunk from the cache, or a new one. Its key is the field `near` it, unless it has sampled the whole field.
    fn chunk(&self, near: &Field, corner: UVec3, size: u32, step: u32) -> Result<Arc<Chunk>> {
        let whole = self.contour.field;
        let cache = ChunkCache::new(self.contour, corner, size);
        let make = || Sampler::chunk(self.contour, near, self.anchors, cache.as_ref(), (corner, size), step);
        let Some(cache) = &cache else { return Ok(Arc::new(make()?.0)) };
        if let Some(known) = cache.chunk(near, true).or_else(|| cache.chunk(whole, false)) {
            return Ok(known);
        }
        let (chunk, is_self_contained) = make()?;
        Ok(cache.insert_chunk(if is_self_contained { near } else { whole }, is_self_contained, chunk))
    }
}
