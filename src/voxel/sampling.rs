//! Sampling one chunk, with no point or edge sampled twice. A cube is divided only while its sign is unknown, and cubes
//! merge again on the way back up.

use super::cache::ChunkCache;
use super::chunk::Chunk;
use super::contour::{Anchors, Contour};
use super::hermite::{CrossedEdge, HermiteSample};
use super::merging::FittedCube;
use super::octree::{Cube, Signs, corner_offset};
use super::qef::Qef;
use super::signs::SignRows;
use crate::field::lattice::SIDE;
use crate::field::{Field, Result};
use glam::UVec3;

/// The side of a chunk, in its finest leaves.
pub const CHUNK: u32 = SIDE as u32 - 1;

/// The side of a chunk's blocks, in its finest leaves. Smaller cubes are not worth a narrower field or a cache entry.
const BLOCK: u32 = 8;

pub struct Sampler<'a> {
    /// The settings, with the field narrowed to this chunk.
    contour: Contour<'a>,
    /// The field narrowed to the latest block.
    block_field: Field,
    whole_field: &'a Field,
    anchors: &'a Anchors,
    cache: Option<&'a ChunkCache<'a>>,
    corner: UVec3,
    step: u32,
    signs: Option<SignRows>,
    /// The field's value at each point, or NaN until it is sampled. `values` and `hit_at` are empty until needed.
    values: Vec<f64>,
    /// For each point and axis, one more than the index of the hit on the edge that starts there.
    hit_at: Vec<u32>,
    hits: Vec<HermiteSample>,
    /// How many of the hits were found in other fields than the current block's.
    stale_hits: u32,
    has_asked_whole_field: bool,
}

impl<'a> Sampler<'a> {
    /// Builds a chunk from `near`, the field narrowed to it. Gives also whether the whole field was never needed.
    pub fn chunk(
        contour: &Contour,
        near: &Field,
        anchors: &Anchors,
        cache: Option<&ChunkCache>,
        (corner, size): (UVec3, u32),
        step: u32,
    ) -> Result<(Chunk, bool)> {
        let mut sampler = Sampler {
            contour: Contour { field: near, ..*contour },
            block_field: near.clone(),
            whole_field: contour.field,
            anchors,
            cache,
            corner,
            step,
            signs: SignRows::of(near, contour.grid, corner, step)?,
            values: Vec::new(),
            hit_at: Vec::new(),
            hits: Vec::new(),
            stale_hits: 0,
            has_asked_whole_field: false,
        };
        let mut qef = Qef::NONE;
        let root = sampler.subdivide(near, corner, size, &mut qef)?;
        let chunk = Chunk::new(&sampler.contour, (root, qef), corner, size, step);
        Ok((chunk, !sampler.has_asked_whole_field))
    }

    /// A cube's corner within the chunk and its side, both in samples.
    fn place(&self, corner: UVec3, size: u32) -> (UVec3, u32) {
        let shift = self.step.trailing_zeros();
        ((corner - self.corner) >> shift, size >> shift)
    }

    /// Builds the subtree of a cube. `qef` must be empty, and gets the cube's planes if the cube is a leaf.
    fn subdivide(&mut self, field: &Field, corner: UVec3, size: u32, qef: &mut Qef) -> Result<Cube> {
        let grid = self.contour.grid;
        if size <= self.step || (size <= grid.coarse && size <= grid.finest_in(&grid.cube(corner, size))) {
            return self.leaf(field, corner, size, qef);
        }
        let (first, side) = self.place(corner, size);
        let classified = match self.signs.as_ref().map(|signs| (signs, signs.fills(first, side))) {
            Some((_, Some(false))) => return Ok(Cube::Uniform(false)),
            Some((signs, Some(true))) if signs.corners(first, side) == Signs(255) => {
                return Ok(Cube::Uniform(true));
            }
            Some((_, Some(true))) if grid.cube(corner, size).touches(&grid.interior()) => {
                self.contour.cut_only(corner, size)
            }
            Some((_, Some(true))) => return Ok(Cube::Uniform(false)),
            Some((_, None)) => None,
            None => self.contour.classified(field, corner, size),
        };
        if let Some(fitted) = classified {
            return Ok(unpacked(fitted, qef));
        }
        if !(BLOCK..CHUNK).contains(&side) {
            return self.divide(field, corner, size, qef);
        }
        let narrowed = self.contour.narrowed(field, corner, size);
        // A block must depend on its own field alone, whichever of its neighbours come from the cache.
        if side == BLOCK && !narrowed.is_like(&self.block_field) {
            self.stale_hits = self.hits.len() as u32;
            self.block_field = narrowed.clone();
        }
        match self.cache {
            Some(cache) if side == BLOCK && !narrowed.is_like(self.contour.field) => {
                self.cached_block(cache, &narrowed, corner, size, qef)
            }
            _ => self.divide(&narrowed, corner, size, qef),
        }
    }

    /// A block that depends on less of the field than its chunk does, and so is cached by itself.
    fn cached_block(
        &mut self,
        cache: &ChunkCache,
        field: &Field,
        corner: UVec3,
        size: u32,
        qef: &mut Qef,
    ) -> Result<Cube> {
        if let Some(known) = cache.block(field, corner, size) {
            return Ok(known);
        }
        let block = self.divide(field, corner, size, qef)?;
        // The block may share a hit with an earlier block, which sampled the whole field for it.
        if !self.has_asked_whole_field {
            cache.insert_block(field, corner, size, &block);
        }
        Ok(block)
    }

    fn divide(&mut self, field: &Field, corner: UVec3, size: u32, qef: &mut Qef) -> Result<Cube> {
        if size == BLOCK * self.step && self.step == self.contour.grid.coarse && self.signs.is_some() {
            self.find_hits(field, corner)?;
        }
        let mut children = [const { Cube::Uniform(false) }; 8];
        let mut qefs = [Qef::NONE; 8];
        let (first, side) = self.place(corner, size);
        let known = self.signs.as_ref().filter(|_| side == 2).map(|signs| signs.of_eight(first));
        for (index, (child, qef)) in children.iter_mut().zip(&mut qefs).enumerate() {
            let corner = corner + corner_offset(index) * (size / 2);
            *child = match known {
                Some(signs) => self.leaf_with(signs[index], field, corner, size / 2, qef)?,
                None => self.subdivide(field, corner, size / 2, qef)?,
            };
        }
        let merged = Signs::of_all(children.iter().map(Cube::signs))
            .and_then(|each| Contour { field, ..self.contour }.merged(each, qefs.iter(), corner, size));
        Ok(merged.map_or_else(|| Cube::Branch(Box::new(children)), |fitted| unpacked(fitted, qef)))
    }

    /// Finds in one batch the hits of a block whose leaves are all finest. Edges that pass the bounds or the narrow
    /// band are left to [`Self::hit`].
    fn find_hits(&mut self, field: &Field, corner: UVec3) -> Result<()> {
        self.make_room();
        let Some(signs) = &self.signs else { return Ok(()) };
        let grid = self.contour.grid;
        let point = |place: UVec3| grid.point(self.corner + place * self.step);
        let mut wanted = Vec::with_capacity(256);
        signs.for_each_crossed(self.place(corner, 0).0, BLOCK, |low, axis, rises| {
            if self.hit_at[3 * slot_of(low) + axis] <= self.stale_hits {
                wanted.push((low, axis, rises));
            }
        });
        let (mut slots, mut points) = (Vec::with_capacity(256), Vec::with_capacity(256));
        for &(low, axis, _) in &wanted {
            for end in [low, low + UVec3::AXES[axis]] {
                let value = &mut self.values[slot_of(end)];
                if value.is_nan() {
                    // The placeholder keeps the point from being listed twice.
                    *value = 0.0;
                    slots.push(slot_of(end));
                    points.push(point(end));
                }
            }
        }
        slots.iter().zip(field.samples(&points)?).for_each(|(&slot, value)| self.values[slot] = value);
        let mut edges = Vec::with_capacity(wanted.len());
        for (low, axis, rises) in wanted {
            let end = |is_upper: bool| {
                let place = low + UVec3::AXES[axis] * u32::from(is_upper);
                (point(place), self.values[slot_of(place)])
            };
            let edge = CrossedEdge { axis, ends: [end(!rises), end(rises)] };
            if self.is_within_band(&edge) {
                edges.push(edge);
                self.hit_at[3 * slot_of(low) + axis] = (self.hits.len() + edges.len()) as u32;
            }
        }
        self.hits.extend(grid.hits(field, &edges)?);
        Ok(())
    }

    /// Allocates `values` and `hit_at`, which a chunk that the surface misses never needs.
    fn make_room(&mut self) {
        if self.values.is_empty() {
            self.values = vec![f64::NAN; SIDE.pow(3)];
            self.hit_at = vec![0; 3 * SIDE.pow(3)];
        }
    }

    fn slot(&self, corner: UVec3) -> usize {
        slot_of(self.place(corner, 0).0)
    }

    fn value(&mut self, field: &Field, corner: UVec3) -> Result<f64> {
        self.make_room();
        let slot = self.slot(corner);
        if self.values[slot].is_nan() {
            self.values[slot] = self.contour.grid.sample(field, self.contour.grid.point(corner))?;
        }
        Ok(self.values[slot])
    }

    fn leaf(&mut self, field: &Field, corner: UVec3, size: u32, qef: &mut Qef) -> Result<Cube> {
        let at = |index: usize| corner + corner_offset(index) * size;
        let (first, side) = self.place(corner, size);
        let signs = match &self.signs {
            Some(signs) => signs.corners(first, side),
            None => {
                let add = |bits: u8, index| {
                    self.value(field, at(index)).map(|value| bits | u8::from(value < 0.0) << index)
                };
                Signs((0..8).try_fold(0, add)?)
            }
        };
        self.leaf_with(signs, field, corner, size, qef)
    }

    #[inline(always)]
    fn leaf_with(
        &mut self,
        signs: Signs,
        field: &Field,
        corner: UVec3,
        size: u32,
        qef: &mut Qef,
    ) -> Result<Cube> {
        if let Some(inside) = signs.uniform() {
            return Ok(Cube::Uniform(inside));
        }
        let at = |index: usize| corner + corner_offset(index) * size;
        let (_, side) = self.place(corner, size);
        self.make_room();
        for (low, axis) in signs.crossed_edges().iter() {
            let slot = 3 * self.slot(at(low)) + axis;
            // Only hits on the finest edges are shared between leaves.
            if self.hit_at[slot] <= self.stale_hits || side > 1 {
                let ends = if signs.is_inside(low) { [low, low | 1 << axis] } else { [low | 1 << axis, low] };
                let hit = self.hit(field, axis, ends.map(at))?;
                if side > 1 {
                    qef.add(self.contour.grid, &hit);
                    continue;
                }
                self.hits.push(hit);
                self.hit_at[slot] = self.hits.len() as u32;
            }
            qef.add(self.contour.grid, &self.hits[self.hit_at[slot] as usize - 1]);
        }
        if !qef.has_field_plane
            && let Some(fitted) = self.contour.cut_only(corner, size)
        {
            return Ok(unpacked(fitted, qef));
        }
        let mut vertex = signs
            .is_simple()
            .then(|| qef.vertex(&Contour { field, ..self.contour }, &self.contour.grid.cube(corner, size)));
        if let (Some(vertex), Some(&Some(anchor))) = (&mut vertex, self.anchors.get(&corner)) {
            vertex.point = anchor;
        }
        Ok(Cube::Surface(signs, vertex))
    }

    /// The Hermite sample on an edge, whose end inside the body comes first. Where the narrowed field is too steep to
    /// be trusted, the whole field is sampled.
    fn hit(&mut self, field: &Field, axis: usize, ends: [UVec3; 2]) -> Result<HermiteSample> {
        let grid = self.contour.grid;
        let [inside, outside] = ends.map(|end| grid.point(end));
        let values = [self.value(field, ends[0])?, self.value(field, ends[1])?];
        let edge = CrossedEdge { axis, ends: [(inside, values[0]), (outside, values[1])] };
        let hit = grid.hit(field, edge)?;
        let whole = self.whole_field;
        if hit.cut.is_some() || self.is_within_band(&edge) {
            return Ok(hit);
        }
        // Even if `field` is the whole field, another field that narrows to it must not reuse the chunk.
        self.has_asked_whole_field = true;
        if field.is(whole) {
            return Ok(hit);
        }
        grid.hit_between(whole, axis, [inside, outside])
    }

    /// Whether the values at an edge's ends are in the narrow band, where narrowing leaves them unchanged.
    fn is_within_band(&self, edge: &CrossedEdge) -> bool {
        edge.ends.iter().all(|&(_, value)| value.abs() <= self.contour.band() || value == f64::INFINITY)
    }
}

/// The index of a sample's place in its chunk.
fn slot_of(place: UVec3) -> usize {
    place.dot(UVec3::new(1, SIDE as u32, (SIDE * SIDE) as u32)) as usize
}

fn unpacked((cube, own): FittedCube, qef: &mut Qef) -> Cube {
    *qef = own;
    cube
}
