//! Sampling one chunk, with no point or edge done twice. A cube is divided only while its sign is open, and cubes merge
//! again on the way back up.

use super::chunk::Chunk;
use super::contour::{Anchors, Contour};
use super::fit::Qef;
use super::hermite::{CrossedEdge, HermiteSample};
use super::keeping::Keeper;
use super::merging::Grown;
use super::octree::{Cube, Signs, corner_offset};
use super::signs::SignRows;
use crate::field::lattice::SIDE;
use crate::field::{Field, Result};
use glam::UVec3;

/// The side of a chunk, in its finest leaves.
pub const CHUNK: u32 = SIDE as u32 - 1;

/// The side of a chunk's parts, likewise. Smaller cubes are not worth a narrower field, nor an entry in the memo.
const PART: u32 = 8;

pub struct Sampler<'a> {
    /// With the field as it is near this chunk.
    contour: Contour<'a>,
    /// The field of the latest part.
    part_field: Field,
    whole_field: &'a Field,
    anchors: &'a Anchors,
    keeper: Option<&'a Keeper<'a>>,
    corner: UVec3,
    step: u32,
    signs: Option<SignRows>,
    /// NaN until it is sampled. This and the next are empty until they are needed.
    values: Vec<f64>,
    /// For each point and axis, one more than the index of the hit on the edge that starts there.
    hit_at: Vec<u32>,
    hits: Vec<HermiteSample>,
    /// How many of those were found in other fields than the current one.
    stale_hits: u32,
    has_asked_whole_field: bool,
}

impl<'a> Sampler<'a> {
    /// `near` is the field narrowed to the chunk. Gives also whether that was enough to make it.
    pub fn chunk(
        contour: &Contour,
        near: &Field,
        anchors: &Anchors,
        keeper: Option<&Keeper>,
        (corner, size): (UVec3, u32),
        step: u32,
    ) -> Result<(Chunk, bool)> {
        let mut sampler = Sampler {
            contour: Contour { field: near, ..*contour },
            part_field: near.clone(),
            whole_field: contour.field,
            anchors,
            keeper,
            corner,
            step,
            signs: SignRows::of(near, contour.grid, corner, step)?,
            values: Vec::new(),
            hit_at: Vec::new(),
            hits: Vec::new(),
            stale_hits: 0,
            has_asked_whole_field: false,
        };
        let mut fit = Qef::NONE;
        let root = sampler.grow(near, corner, size, &mut fit)?;
        let chunk = Chunk::new(&sampler.contour, (root, fit), corner, size, step);
        Ok((chunk, !sampler.has_asked_whole_field))
    }

    /// In samples.
    fn place(&self, corner: UVec3, size: u32) -> (UVec3, u32) {
        let shift = self.step.trailing_zeros();
        ((corner - self.corner) >> shift, size >> shift)
    }

    /// `fit` must be empty, and gets the planes of a cube that is a leaf.
    fn grow(&mut self, field: &Field, corner: UVec3, size: u32, fit: &mut Qef) -> Result<Cube> {
        let grid = self.contour.grid;
        if size <= self.step || (size <= grid.coarse && size <= grid.finest_in(&grid.cube(corner, size))) {
            return self.leaf(field, corner, size, fit);
        }
        let (first, side) = self.place(corner, size);
        let settled = match self.signs.as_ref().map(|signs| (signs, signs.fills(first, side))) {
            Some((_, Some(false))) => return Ok(Cube::Uniform(false)),
            Some((signs, Some(true))) if signs.corners(first, side) == Signs(255) => {
                return Ok(Cube::Uniform(true));
            }
            Some((_, Some(true))) if grid.cube(corner, size).touches(&grid.interior()) => {
                self.contour.cut_only(corner, size)
            }
            Some((_, Some(true))) => return Ok(Cube::Uniform(false)),
            Some((_, None)) => None,
            None => self.contour.settled(field, corner, size),
        };
        if let Some(grown) = settled {
            return Ok(unpacked(grown, fit));
        }
        if !(PART..CHUNK).contains(&side) {
            return self.divide(field, corner, size, fit);
        }
        let narrowed = self.contour.narrowed(field, corner, size);
        // A part must depend on its own field alone, whichever of its neighbours come from the memo.
        if side == PART && !narrowed.is_like(&self.part_field) {
            self.stale_hits = self.hits.len() as u32;
            self.part_field = narrowed.clone();
        }
        match self.keeper {
            Some(keeper) if side == PART && !narrowed.is_like(self.contour.field) => {
                self.kept_part(keeper, &narrowed, corner, size, fit)
            }
            _ => self.divide(&narrowed, corner, size, fit),
        }
    }

    /// A part that depends on less than its chunk does, and so may outlive it.
    fn kept_part(
        &mut self,
        keeper: &Keeper,
        field: &Field,
        corner: UVec3,
        size: u32,
        fit: &mut Qef,
    ) -> Result<Cube> {
        if let Some(known) = keeper.part(field, corner, size) {
            return Ok(known);
        }
        let part = self.divide(field, corner, size, fit)?;
        // It may share a hit with an earlier part, which asked the whole field for it.
        if !self.has_asked_whole_field {
            keeper.keep_part(field, corner, size, &part);
        }
        Ok(part)
    }

    fn divide(&mut self, field: &Field, corner: UVec3, size: u32, fit: &mut Qef) -> Result<Cube> {
        if size == PART * self.step && self.step == self.contour.grid.coarse && self.signs.is_some() {
            self.find_hits(field, corner)?;
        }
        let mut children = [const { Cube::Uniform(false) }; 8];
        let mut fits = [Qef::NONE; 8];
        let (first, side) = self.place(corner, size);
        let known = self.signs.as_ref().filter(|_| side == 2).map(|signs| signs.of_eight(first));
        for (index, (child, fit)) in children.iter_mut().zip(&mut fits).enumerate() {
            let corner = corner + corner_offset(index) * (size / 2);
            *child = match known {
                Some(signs) => self.leaf_with(signs[index], field, corner, size / 2, fit)?,
                None => self.grow(field, corner, size / 2, fit)?,
            };
        }
        let merged = Signs::of_all(children.iter().map(Cube::signs))
            .and_then(|each| Contour { field, ..self.contour }.merged(each, fits.iter(), corner, size));
        Ok(merged.map_or_else(|| Cube::Branch(Box::new(children)), |grown| unpacked(grown, fit)))
    }

    /// Finds ahead, and all at once, the hits of a part whose leaves are all finest. It leaves to [`Self::hit`] the edges
    /// that pass the bounds or the band.
    fn find_hits(&mut self, field: &Field, corner: UVec3) -> Result<()> {
        self.make_room();
        let Some(signs) = &self.signs else { return Ok(()) };
        let grid = self.contour.grid;
        let point = |place: UVec3| grid.point(self.corner + place * self.step);
        let mut wanted = Vec::with_capacity(256);
        signs.for_each_crossed(self.place(corner, 0).0, PART, |low, axis, rises| {
            if self.hit_at[3 * slot_of(low) + axis] <= self.stale_hits {
                wanted.push((low, axis, rises));
            }
        });
        let (mut slots, mut points) = (Vec::with_capacity(256), Vec::with_capacity(256));
        for &(low, axis, _) in &wanted {
            for end in [low, low + UVec3::AXES[axis]] {
                let value = &mut self.values[slot_of(end)];
                if value.is_nan() {
                    // So that it is listed once.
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

    /// A chunk that the surface misses never needs these lists.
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

    fn leaf(&mut self, field: &Field, corner: UVec3, size: u32, fit: &mut Qef) -> Result<Cube> {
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
        self.leaf_with(signs, field, corner, size, fit)
    }

    #[inline(always)]
    fn leaf_with(
        &mut self,
        signs: Signs,
        field: &Field,
        corner: UVec3,
        size: u32,
        fit: &mut Qef,
    ) -> Result<Cube> {
        if let Some(inside) = signs.uniform() {
            return Ok(Cube::Uniform(inside));
        }
        let at = |index: usize| corner + corner_offset(index) * size;
        let (_, side) = self.place(corner, size);
        self.make_room();
        for (low, axis) in signs.crossed_edges().iter() {
            let slot = 3 * self.slot(at(low)) + axis;
            // Only edges of the chunk's own step are kept.
            if self.hit_at[slot] <= self.stale_hits || side > 1 {
                let ends = if signs.is_inside(low) { [low, low | 1 << axis] } else { [low | 1 << axis, low] };
                let hit = self.hit(field, axis, ends.map(at))?;
                if side > 1 {
                    fit.add(self.contour.grid, &hit);
                    continue;
                }
                self.hits.push(hit);
                self.hit_at[slot] = self.hits.len() as u32;
            }
            fit.add(self.contour.grid, &self.hits[self.hit_at[slot] as usize - 1]);
        }
        if !fit.is_free
            && let Some(grown) = self.contour.cut_only(corner, size)
        {
            return Ok(unpacked(grown, fit));
        }
        let mut vertex = signs
            .is_simple()
            .then(|| fit.vertex(&Contour { field, ..self.contour }, &self.contour.grid.cube(corner, size)));
        if let (Some(vertex), Some(&Some(anchor))) = (&mut vertex, self.anchors.get(&corner)) {
            vertex.point = anchor;
        }
        Ok(Cube::Surface(signs, vertex))
    }

    /// The end that is inside comes first. Where the field is too steep for its narrowed values, the whole is asked.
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
        // Even if this is the whole field, another that narrows to it must not take the chunk for its own.
        self.has_asked_whole_field = true;
        if field.is(whole) {
            return Ok(hit);
        }
        grid.hit_between(whole, axis, [inside, outside])
    }

    /// If so, narrowing has left the values at the edge's ends as they are.
    fn is_within_band(&self, edge: &CrossedEdge) -> bool {
        edge.ends.iter().all(|&(_, value)| value.abs() <= self.contour.band() || value == f64::INFINITY)
    }
}

/// For a sample's place in its chunk.
fn slot_of(place: UVec3) -> usize {
    place.dot(UVec3::new(1, SIDE as u32, (SIDE * SIDE) as u32)) as usize
}

fn unpacked((cube, own): Grown, fit: &mut Qef) -> Cube {
    *fit = own;
    cube
}
