//! Vertex storage on the GPU, with mesh pools for vertex pulling.
//!
//! A large mesh, or one with many copies, has buffers of its own. The others lie in pools: buffer textures with slots of one
//! size, which the vertex shader reads by itself. So one draw call shows any number of different meshes.

use super::drawable::{Drawable, Faces};
use super::opengl::{Buffer, BufferTexture, Texel, Vertices};
use super::proxy::{FEW_TRIANGLES, PROXY_TRIANGLES};
use super::vertex::Vertex;
use rustc_hash::FxHashMap;
use std::cell::RefCell;
use std::ops::Range;
use std::rc::{Rc, Weak};
use three_d::Context;

/// The most triangles or lines of a pooled mesh. A pool has no indices, and large meshes need to share their vertices.
const MOST_POOLED: usize = 2048;
/// A mesh with so many copies in one chunk is worth a draw call of its own.
const MANY_COPIES: usize = 48;

/// The sizes of pools, in texels. Each pool for one slot size is larger than the last, so a small model takes little memory.
const POOL_SIZES: [usize; 5] = [1 << 14, 1 << 16, 1 << 18, 1 << 20, 1 << 22];

/// The vertices that one draw call can reach.
pub struct VertexStore {
    pub vertices: Vertices,
    pub is_lines: bool,
    /// The vertices of one instance at full detail. Those of its proxy come before them.
    pub whole: Range<usize>,
    /// The first texel of each of a pool's empty slots.
    free: RefCell<Vec<u32>>,
}

impl VertexStore {
    /// The cost of drawing one instance at full detail, in triangles. A line counts as one.
    pub fn cost(&self) -> usize {
        self.whole.len() / if self.is_lines { 2 } else { 3 }
    }
}

/// A submesh on the GPU. Dropping it frees its slot.
pub struct GpuMesh {
    pub store: Rc<VertexStore>,
    pub first_texel: u32,
}

impl Drop for GpuMesh {
    fn drop(&mut self) {
        self.store.free.borrow_mut().push(self.first_texel);
    }
}

pub struct MeshPools {
    context: Context,
    /// The pools, by whether they hold lines, and by how many lines or triangles fit a slot.
    pools: FxHashMap<(bool, usize), Vec<Weak<VertexStore>>>,
}

impl MeshPools {
    pub fn new(context: &Context) -> Self {
        Self { context: context.clone(), pools: FxHashMap::default() }
    }

    /// `faces` is an index into the drawable's, or `None` for its lines.
    pub fn upload(&mut self, drawable: &Drawable, faces: Option<usize>, copies: usize) -> GpuMesh {
        let count = drawable.count(faces);
        let faces = faces.map(|index| &drawable.faces[index]);
        if count > MOST_POOLED || copies >= MANY_COPIES {
            return GpuMesh { store: Rc::new(self.own_store(drawable, faces)), first_texel: 0 };
        }
        let room = slot_size(count);
        let (mut texels, whole): (Vec<Texel>, _) = match faces {
            Some(faces) => {
                let start = if room > FEW_TRIANGLES { 3 * PROXY_TRIANGLES } else { 0 };
                let own = faces.indices.iter().map(|&index| faces.vertices[index as usize]);
                let vertices = proxy_vertices(faces).take(start).chain(own);
                (vertices.flat_map(packed_vertex).collect(), start..start + 3 * room)
            }
            None => (packed_lines(drawable).collect(), 0..2 * room),
        };
        // The rest of the slot is filled with degenerate vertices, which cover no pixel.
        texels.resize(whole.end * if faces.is_some() { 2 } else { 1 }, Texel::default());
        let gpu_mesh = self.slot((faces.is_none(), room), whole, texels.len());
        gpu_mesh.store.vertices.write(gpu_mesh.first_texel as usize, &texels);
        gpu_mesh
    }

    fn own_store(&self, drawable: &Drawable, faces: Option<&Faces>) -> VertexStore {
        let context = &self.context;
        let (vertices, whole) = match faces {
            Some(faces) => {
                let start = 3 * PROXY_TRIANGLES;
                let vertices: Vec<Vertex> =
                    faces.vertices.iter().copied().chain(proxy_vertices(faces)).collect();
                let proxy = (faces.vertices.len() as u32..).take(start);
                let indices: Vec<u32> = proxy.chain(faces.indices.iter().copied()).collect();
                let vertices = Vertices::Faces {
                    vertices: Buffer::new(context, &vertices),
                    indices: Buffer::new(context, &indices),
                };
                (vertices, start..indices.len())
            }
            None => {
                let ends = Buffer::new(context, &drawable.lines);
                (
                    Vertices::Lines { ends, normals: Buffer::new(context, &drawable.normals) },
                    0..drawable.lines.len(),
                )
            }
        };
        VertexStore { vertices, is_lines: faces.is_none(), whole, free: RefCell::default() }
    }

    /// Allocates an empty slot of so many texels.
    fn slot(&mut self, kind: (bool, usize), whole: Range<usize>, texels: usize) -> GpuMesh {
        let pools = self.pools.entry(kind).or_default();
        pools.retain(|pool| pool.strong_count() > 0);
        let take_slot = |store: Rc<VertexStore>| {
            let first_texel = store.free.borrow_mut().pop()?;
            Some(GpuMesh { store, first_texel })
        };
        pools.iter().filter_map(Weak::upgrade).find_map(take_slot).unwrap_or_else(|| {
            let size = POOL_SIZES[pools.len().min(POOL_SIZES.len() - 1)];
            let slots = size.min(BufferTexture::most_texels(&self.context)) / texels;
            let store = Rc::new(VertexStore {
                vertices: Vertices::Pool(BufferTexture::new(&self.context, slots * texels)),
                is_lines: kind.0,
                whole,
                free: RefCell::new((1..slots).rev().map(|slot| (slot * texels) as u32).collect()),
            });
            pools.push(Rc::downgrade(&store));
            GpuMesh { store, first_texel: 0 }
        })
    }
}

/// Rounds up to one of four sizes in each doubling, so that a tenth of a slot is empty on average.
fn slot_size(count: usize) -> usize {
    count.max(1).next_multiple_of((count.next_power_of_two() / 8).max(2))
}

/// The vertices of a mesh's proxy, or degenerate ones if it has none.
fn proxy_vertices(faces: &Faces) -> impl Iterator<Item = Vertex> {
    let vertices = faces.proxy.into_iter().flat_map(|proxy| proxy.vertices(&faces.vertices));
    vertices.chain(std::iter::repeat(Vertex::default())).take(3 * PROXY_TRIANGLES)
}

/// Packs a vertex as `instance.vert` reads it.
fn packed_vertex([position, normal, uv]: Vertex) -> [Texel; 2] {
    let [x, y, z] = normal.map(|part| u32::from(((part * f32::from(i16::MAX)) as i16).cast_unsigned()));
    [texel(position, x << 16 | y), texel(uv, z << 16)]
}

/// Packs lines so that each end carries the normal of one adjacent face.
fn packed_lines(drawable: &Drawable) -> impl Iterator<Item = Texel> {
    let ends = drawable.lines.iter().zip(&drawable.normals).enumerate();
    ends.map(|(index, (end, normals))| {
        texel(*end, u32::from_be_bytes(normals[index % 2].map(i8::cast_unsigned)))
    })
}

fn texel([x, y, z]: [f32; 3], bits: u32) -> Texel {
    [x.to_bits(), y.to_bits(), z.to_bits(), bits]
}
