//! Where the vertices of faces and lines lie on the GPU.
//!
//! A large mesh, or one with many copies, has buffers of its own. The others lie on shelves: buffers with slots of one
//! size, which the vertex shader reads by itself. So one draw call shows any number of different meshes.

use super::block::{BLOCK_TRIANGLES, FEW_TRIANGLES};
use super::buffers::{Buffer, BufferTexture, Texel, Vertices};
use super::corner::Corner;
use super::drawable::{Drawable, Faces};
use rustc_hash::FxHashMap;
use std::cell::RefCell;
use std::ops::Range;
use std::rc::{Rc, Weak};
use three_d::Context;

/// Triangles or lines. On a shelf they cannot share their vertices, which large meshes need to.
const MOST_SHELVED: usize = 2048;
/// So many copies in one patch are worth a draw call.
const MANY_COPIES: usize = 48;

/// In texels. Each shelf for slots of one size is larger than the last, so a small model takes little memory.
const SHELF_SIZES: [usize; 5] = [1 << 14, 1 << 16, 1 << 18, 1 << 20, 1 << 22];

/// The vertices that one draw call can reach.
pub struct Store {
    pub vertices: Vertices,
    pub is_lines: bool,
    /// The vertices of one instance. Those of its block come before them.
    pub whole: Range<usize>,
    /// The first texels of a shelf's empty slots.
    free: RefCell<Vec<u32>>,
}

impl Store {
    /// Of drawing one instance whole, in triangles. A line counts as one.
    pub fn cost(&self) -> usize {
        self.whole.len() / if self.is_lines { 2 } else { 3 }
    }
}

/// The faces in one slot of a drawable, or its lines, on the GPU.
pub struct Stored {
    pub store: Rc<Store>,
    pub first_texel: u32,
}

impl Drop for Stored {
    fn drop(&mut self) {
        self.store.free.borrow_mut().push(self.first_texel);
    }
}

pub struct Shelves {
    context: Context,
    /// By whether they hold lines, and by how many lines or triangles fit a slot.
    shelves: FxHashMap<(bool, usize), Vec<Weak<Store>>>,
}

impl Shelves {
    pub fn new(context: &Context) -> Self {
        Self { context: context.clone(), shelves: FxHashMap::default() }
    }

    /// `faces` is an index into the drawable's, or `None` for its lines.
    pub fn upload(&mut self, drawable: &Drawable, faces: Option<usize>, copies: usize) -> Stored {
        let count = drawable.count(faces);
        let faces = faces.map(|index| &drawable.faces[index]);
        if count > MOST_SHELVED || copies >= MANY_COPIES {
            return Stored { store: Rc::new(self.own_store(drawable, faces)), first_texel: 0 };
        }
        let room = slot_size(count);
        let (mut texels, whole): (Vec<Texel>, _) = match faces {
            Some(faces) => {
                let start = if room > FEW_TRIANGLES { 3 * BLOCK_TRIANGLES } else { 0 };
                let own = faces.indices.iter().map(|&index| faces.corners[index as usize]);
                let corners = block_corners(faces).take(start).chain(own);
                (corners.flat_map(packed_corner).collect(), start..start + 3 * room)
            }
            None => (packed_lines(drawable).collect(), 0..2 * room),
        };
        // What is left of the slot has no size, and covers no pixel.
        texels.resize(whole.end * if faces.is_some() { 2 } else { 1 }, Texel::default());
        let stored = self.slot((faces.is_none(), room), whole, texels.len());
        stored.store.vertices.write(stored.first_texel as usize, &texels);
        stored
    }

    fn own_store(&self, drawable: &Drawable, faces: Option<&Faces>) -> Store {
        let context = &self.context;
        let (vertices, whole) = match faces {
            Some(faces) => {
                let start = 3 * BLOCK_TRIANGLES;
                let corners: Vec<Corner> =
                    faces.corners.iter().copied().chain(block_corners(faces)).collect();
                let block = (faces.corners.len() as u32..).take(start);
                let indices: Vec<u32> = block.chain(faces.indices.iter().copied()).collect();
                let vertices = Vertices::Faces {
                    corners: Buffer::new(context, &corners),
                    indices: Buffer::new(context, &indices),
                };
                (vertices, start..indices.len())
            }
            None => {
                let ends = Buffer::new(context, &drawable.lines);
                (
                    Vertices::Lines { ends, flanks: Buffer::new(context, &drawable.flanks) },
                    0..drawable.lines.len(),
                )
            }
        };
        Store { vertices, is_lines: faces.is_none(), whole, free: RefCell::default() }
    }

    /// An empty one, of so many texels.
    fn slot(&mut self, kind: (bool, usize), whole: Range<usize>, texels: usize) -> Stored {
        let shelves = self.shelves.entry(kind).or_default();
        shelves.retain(|shelf| shelf.strong_count() > 0);
        let take_slot = |store: Rc<Store>| {
            let first_texel = store.free.borrow_mut().pop()?;
            Some(Stored { store, first_texel })
        };
        shelves.iter().filter_map(Weak::upgrade).find_map(take_slot).unwrap_or_else(|| {
            let size = SHELF_SIZES[shelves.len().min(SHELF_SIZES.len() - 1)];
            let slots = size.min(BufferTexture::most_texels(&self.context)) / texels;
            let store = Rc::new(Store {
                vertices: Vertices::Shelf(BufferTexture::new(&self.context, slots * texels)),
                is_lines: kind.0,
                whole,
                free: RefCell::new((1..slots).rev().map(|slot| (slot * texels) as u32).collect()),
            });
            shelves.push(Rc::downgrade(&store));
            Stored { store, first_texel: 0 }
        })
    }
}

/// Rounds up to one of four sizes in each doubling, so that a tenth of a slot is empty on average.
fn slot_size(count: usize) -> usize {
    count.max(1).next_multiple_of((count.next_power_of_two() / 8).max(2))
}

/// Blank if it has no block.
fn block_corners(faces: &Faces) -> impl Iterator<Item = Corner> {
    let corners = faces.block.into_iter().flat_map(|block| block.corners(&faces.corners));
    corners.chain(std::iter::repeat(Corner::default())).take(3 * BLOCK_TRIANGLES)
}

/// As `instance.vert` reads it.
fn packed_corner([position, normal, uv]: Corner) -> [Texel; 2] {
    let [x, y, z] = normal.map(|part| u32::from(((part * f32::from(i16::MAX)) as i16).cast_unsigned()));
    [texel(position, x << 16 | y), texel(uv, z << 16)]
}

/// Each end of a line carries one of its flanks.
fn packed_lines(drawable: &Drawable) -> impl Iterator<Item = Texel> {
    let ends = drawable.lines.iter().zip(&drawable.flanks).enumerate();
    ends.map(|(index, (end, flanks))| {
        texel(*end, u32::from_be_bytes(flanks[index % 2].map(i8::cast_unsigned)))
    })
}

fn texel([x, y, z]: [f32; 3], bits: u32) -> Texel {
    [x.to_bits(), y.to_bits(), z.to_bits(), bits]
}
