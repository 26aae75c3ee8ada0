//! All raw OpenGL calls: vertex buffers, buffer textures and vertex arrays, which are freed when dropped, and a few queries.
//! three-d's own buffers cannot be written in part.
//!
//! The context must be current on this thread for as long as any of them lives.

#![allow(unsafe_code, reason = "every call into OpenGL is unsafe")]

use super::RenderError;
use super::chunk::Instance;
use super::drawable::AdjacentNormals;
use super::vertex::Vertex;
use bytemuck::{Pod, Zeroable, cast_slice};
use std::cell::Cell;
use std::ops::Range;
use three_d::context::{self as gl, HasContext};
use three_d::{Context, Interpolation, Mipmap, Texture2D, Wrapping};

/// The locations of the inputs of `instance.vert`.
const FIRST_OF_VERTEX: u32 = 0;
const FIRST_OF_INSTANCE: u32 = 3;
const FIRST_TEXEL: u32 = 8;

/// The texture unit of a mesh pool. three-d counts its own up from 0.
pub const POOL_UNIT: u32 = 15;

pub type Texel = [u32; 4];

pub fn renderer_name(context: &Context) -> String {
    // SAFETY: the context is current, and this only reads its name.
    unsafe { context.get_parameter_string(gl::RENDERER) }
}

/// The most samples that a pixel of a multisampled target may have.
pub fn most_samples(context: &Context) -> i32 {
    // SAFETY: the context is current, and this only reads a limit.
    unsafe { context.get_parameter_i32(gl::MAX_SAMPLES) }
}

/// The gravest error since the last check. OpenGL tells of one only when asked, and three-d does not ask.
pub fn check_errors(context: &gl::Context) -> Result<(), RenderError> {
    /// There are few kinds, and a lost context may report its own for ever.
    const MOST_ERRORS: usize = 8;
    // SAFETY: the context is current, and this only takes an error from it.
    let errors = std::iter::repeat_with(|| unsafe { context.get_error() });
    let errors: Vec<u32> = errors.take_while(|&error| error != gl::NO_ERROR).take(MOST_ERRORS).collect();
    match errors[..] {
        [] => Ok(()),
        _ if errors.contains(&gl::CONTEXT_LOST) => Err(RenderError::ContextLost),
        _ if errors.contains(&gl::OUT_OF_MEMORY) => Err(RenderError::OutOfMemory),
        [first, ..] => Err(RenderError::Refused(first)),
    }
}

/// The framebuffer that is being drawn into.
pub fn bound_framebuffer(context: &Context) -> Option<gl::Framebuffer> {
    // SAFETY: the context is current, and this only reads a state of it.
    unsafe { context.get_parameter_framebuffer(gl::DRAW_FRAMEBUFFER_BINDING) }
}

/// Fills the bound framebuffer, which has only depth, from another of this size, or else with the farthest depth.
pub fn start_depth(context: &Context, source: Option<(gl::Framebuffer, [u32; 2])>) {
    // SAFETY: the context is current, the framebuffers are ours, and these calls take no pointers.
    unsafe {
        // Before OpenGL 4.1, it is incomplete until it is told that it has no colour.
        context.bind_framebuffer(gl::READ_FRAMEBUFFER, bound_framebuffer(context));
        context.draw_buffer(gl::NONE);
        context.read_buffer(gl::NONE);
        context.depth_mask(true);
        if let Some((source, size)) = source {
            let [width, height] = size.map(|side| side as i32);
            context.bind_framebuffer(gl::READ_FRAMEBUFFER, Some(source));
            context.blit_framebuffer(
                0,
                0,
                width,
                height,
                0,
                0,
                width,
                height,
                gl::DEPTH_BUFFER_BIT,
                gl::NEAREST,
            );
        } else {
            context.clear_depth(1.0);
            context.clear(gl::DEPTH_BUFFER_BIT);
        }
    }
}

/// An empty texture that repeats and has mipmaps. `format` is one of OpenGL's, since three-d has none for sRGB.
pub fn mipmapped_texture<T: three_d::TextureDataType>(
    context: &Context,
    [width, height]: [u32; 2],
    format: u32,
) -> Texture2D {
    let (smooth, wrap) = (Interpolation::Linear, Wrapping::Repeat);
    let mipmap = Some(Mipmap { filter: smooth, max_levels: u32::MAX, max_ratio: 1 });
    // SAFETY: the context is current, and the callback gives the bound texture the size and levels that it was made for.
    unsafe {
        Texture2D::new_unchecked::<T>(context, width, height, smooth, smooth, mipmap, wrap, wrap, |texture| {
            let levels = texture.number_of_mip_maps() as i32;
            context.tex_storage_2d(gl::TEXTURE_2D, levels, format, width as i32, height as i32);
        })
    }
}

/// Runs `draw` with triangles drawn as their edges.
pub fn as_wireframe(context: &Context, draw: impl FnOnce()) {
    // SAFETY: the context is current, and this only sets a state of it.
    let set_mode = |mode| unsafe { context.polygon_mode(gl::FRONT_AND_BACK, mode) };
    set_mode(gl::LINE);
    draw();
    set_mode(gl::FILL);
}

/// Gives the window's own framebuffer back to egui, which would otherwise draw into the last one that was painted.
pub fn bind_window_framebuffer(context: &gl::Context) {
    // SAFETY: the context is current, and the default framebuffer always exists.
    unsafe { context.bind_framebuffer(gl::FRAMEBUFFER, None) };
}

/// A texture that egui can show, with a framebuffer that draws into it. Both last as long as the context.
pub struct ViewTexture {
    pub texture: gl::Texture,
    pub framebuffer: gl::Framebuffer,
}

impl ViewTexture {
    pub fn new(context: &Context) -> Result<Self, String> {
        // SAFETY: the context is current, and these calls take no pointers.
        let (texture, framebuffer) = unsafe { (context.create_texture(), context.create_framebuffer()) };
        Ok(Self { texture: texture?, framebuffer: framebuffer? })
    }

    /// Discards the texture's pixels, and gives it this size.
    pub fn resize(&self, context: &Context, size: [u32; 2]) {
        let [width, height] = size.map(|side| side as i32);
        let (flat, texture) = (gl::TEXTURE_2D, Some(self.texture));
        let none = gl::PixelUnpackData::Slice(None);
        // SAFETY: the context is current, the texture and framebuffer are ours, and no pixels are passed.
        unsafe {
            context.bind_texture(flat, texture);
            context.tex_image_2d(
                flat,
                0,
                gl::RGBA8 as i32,
                width,
                height,
                0,
                gl::RGBA,
                gl::UNSIGNED_BYTE,
                none,
            );
            context.tex_parameter_i32(flat, gl::TEXTURE_MIN_FILTER, gl::NEAREST as i32);
            context.tex_parameter_i32(flat, gl::TEXTURE_MAG_FILTER, gl::NEAREST as i32);
            context.bind_framebuffer(gl::FRAMEBUFFER, Some(self.framebuffer));
            context.framebuffer_texture_2d(gl::FRAMEBUFFER, gl::COLOR_ATTACHMENT0, flat, texture, 0);
        }
    }
}

pub struct Buffer {
    context: Context,
    /// OpenGL's handle, or `None` if the driver gave none. Nothing is drawn from the buffer then.
    name: Option<gl::Buffer>,
}

impl Buffer {
    pub fn new<T: Pod>(context: &Context, values: &[T]) -> Self {
        // SAFETY: the context is current, and the slice gives its own length.
        unsafe {
            let name = context.create_buffer().ok();
            context.bind_buffer(gl::ARRAY_BUFFER, name);
            context.buffer_data_u8_slice(gl::ARRAY_BUFFER, cast_slice(values), gl::STATIC_DRAW);
            Self { context: context.clone(), name }
        }
    }

    /// Discards the buffer's contents, and makes room for `count` values.
    fn reserve<T>(&self, count: usize) {
        // SAFETY: the context is current, and no data is passed.
        unsafe {
            self.context.bind_buffer(gl::ARRAY_BUFFER, self.name);
            self.context.buffer_data_size(
                gl::ARRAY_BUFFER,
                (count * size_of::<T>()) as i32,
                gl::DYNAMIC_DRAW,
            );
        }
    }

    fn write<T: Pod>(&self, first: usize, values: &[T]) {
        let offset = (first * size_of::<T>()) as i32;
        // SAFETY: the context is current, and the slice gives its own length.
        unsafe {
            self.context.bind_buffer(gl::ARRAY_BUFFER, self.name);
            self.context.buffer_sub_data_u8_slice(gl::ARRAY_BUFFER, offset, cast_slice(values));
        }
    }

    fn feed_instances(&self, first: usize) {
        let stride = size_of::<PooledInstance>();
        let offsets = (first * stride..).step_by(size_of::<[f32; 4]>());
        for (location, offset) in (FIRST_OF_INSTANCE..FIRST_TEXEL).zip(offsets) {
            self.feed(location, 4, gl::FLOAT, stride, offset);
        }
        // A pool has fewer texels than a float can count exactly.
        self.feed(FIRST_TEXEL, 1, gl::UNSIGNED_INT, stride, first * stride + size_of::<Instance>());
    }

    fn feed_vertices(&self) {
        for (location, offset) in
            (FIRST_OF_VERTEX..).zip((0..size_of::<Vertex>()).step_by(size_of::<[f32; 3]>()))
        {
            self.feed(location, 3, gl::FLOAT, size_of::<Vertex>(), offset);
        }
    }

    /// Points an attribute of the bound vertex array at `count` numbers in each stride. Bytes are normalised to ±1.
    fn feed(&self, location: u32, count: i32, kind: u32, stride: usize, offset: usize) {
        // SAFETY: the context is current, and the offset is into the buffer that is bound here.
        unsafe {
            self.context.bind_buffer(gl::ARRAY_BUFFER, self.name);
            self.context.enable_vertex_attrib_array(location);
            self.context.vertex_attrib_pointer_f32(
                location,
                count,
                kind,
                kind == gl::BYTE,
                stride as i32,
                offset as i32,
            );
        }
    }
}

impl Drop for Buffer {
    fn drop(&mut self) {
        if let Some(name) = self.name {
            // SAFETY: the context is current, and the buffer is ours alone.
            unsafe { self.context.delete_buffer(name) };
        }
    }
}

/// A buffer that a shader reads at any index.
pub struct BufferTexture {
    buffer: Buffer,
    name: Option<gl::Texture>,
}

impl BufferTexture {
    pub fn most_texels(context: &Context) -> usize {
        // SAFETY: the context is current, and this only reads a limit.
        unsafe { context.get_parameter_i32(gl::MAX_TEXTURE_BUFFER_SIZE) as usize }
    }

    pub fn new(context: &Context, texels: usize) -> Self {
        let buffer = Buffer::new::<Texel>(context, &[]);
        buffer.reserve::<Texel>(texels);
        // SAFETY: the context is current, and these calls take no pointers.
        unsafe {
            let name = context.create_texture().ok();
            context.bind_texture(gl::TEXTURE_BUFFER, name);
            context.tex_buffer(gl::TEXTURE_BUFFER, gl::RGBA32I, buffer.name);
            context.bind_texture(gl::TEXTURE_BUFFER, None);
            Self { name, buffer }
        }
    }

    fn bind(&self) {
        let context = &self.buffer.context;
        // SAFETY: the context is current, and the texture is ours.
        unsafe {
            context.active_texture(gl::TEXTURE0 + POOL_UNIT);
            context.bind_texture(gl::TEXTURE_BUFFER, self.name);
            context.active_texture(gl::TEXTURE0);
        }
    }
}

impl Drop for BufferTexture {
    fn drop(&mut self) {
        if let Some(name) = self.name {
            // SAFETY: the context is current, and the texture is ours alone.
            unsafe { self.buffer.context.delete_texture(name) };
        }
    }
}

pub enum Vertices {
    Faces { vertices: Buffer, indices: Buffer },
    Lines { ends: Buffer, normals: Buffer },
    Pool(BufferTexture),
}

impl Vertices {
    /// How many texels the shader fetches for a vertex.
    pub fn texels_each(&self, is_lines: bool) -> i32 {
        match self {
            Self::Pool(_) if is_lines => 1,
            Self::Pool(_) => 2,
            _ => 0,
        }
    }

    /// Fills a slot of a mesh pool.
    pub fn write(&self, first: usize, texels: &[Texel]) {
        if let Self::Pool(pool) = self {
            pool.buffer.write(first, texels);
        }
    }
}

/// An instance, and where in a pool its mesh lies.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct PooledInstance {
    pub instance: Instance,
    pub first_texel: u32,
}

impl PooledInstance {
    /// An instance of zero size, which covers no pixel.
    pub const BLANK: Self = Self { instance: [[0.0; 4]; 5], first_texel: 0 };
}

/// A buffer of instances, with the vertex array that joins it to some vertices.
pub struct InstanceBuffer {
    array: Option<gl::VertexArray>,
    instances: Buffer,
    capacity: usize,
    /// The instance that the array starts at. OpenGL 3.3 cannot start a draw call at another.
    first: Cell<u32>,
}

impl InstanceBuffer {
    pub fn new(context: &Context, vertices: &Vertices) -> Self {
        let instances = Buffer::new::<PooledInstance>(context, &[]);
        // SAFETY: the context is current, and these calls take no pointers.
        unsafe {
            let array = context.create_vertex_array().ok();
            context.bind_vertex_array(array);
            match vertices {
                Vertices::Faces { vertices, indices } => {
                    vertices.feed_vertices();
                    context.bind_buffer(gl::ELEMENT_ARRAY_BUFFER, indices.name);
                }
                Vertices::Lines { ends, normals } => {
                    ends.feed(FIRST_OF_VERTEX, 3, gl::FLOAT, 0, 0);
                    for (location, offset) in
                        (FIRST_OF_VERTEX + 1..).zip([0, size_of::<AdjacentNormals>() / 2])
                    {
                        normals.feed(location, 3, gl::BYTE, size_of::<AdjacentNormals>(), offset);
                    }
                }
                Vertices::Pool(_) => {}
            }
            instances.feed_instances(0);
            (FIRST_OF_INSTANCE..=FIRST_TEXEL).for_each(|location| context.vertex_attrib_divisor(location, 1));
            context.bind_vertex_array(None);
            Self { array, instances, capacity: 0, first: Cell::new(0) }
        }
    }

    pub fn capacity(&self) -> usize {
        self.capacity
    }

    /// Discards the instances, and makes room for `capacity` of them.
    pub fn reserve(&mut self, capacity: usize) {
        // OpenGL counts bytes in an `i32`.
        self.capacity = capacity.min(i32::MAX as usize / size_of::<PooledInstance>());
        self.instances.reserve::<PooledInstance>(self.capacity);
    }

    /// Writes instances from index `first` on. Those that would lie past the capacity are left out.
    pub fn write(&self, first: usize, instances: &[PooledInstance]) {
        if let Some(room) = self.capacity.checked_sub(first) {
            self.instances.write(first, &instances[..instances.len().min(room)]);
        }
    }

    /// Draws with the program that is in use. `range` indexes `vertices`, which must be those that the buffer was made for.
    pub fn draw(&self, vertices: &Vertices, is_lines: bool, range: Range<usize>, instances: Range<u32>) {
        let context = &self.instances.context;
        let copies = instances.end.min(self.capacity as u32).saturating_sub(instances.start) as i32;
        if copies == 0 || self.array.is_none() {
            return;
        }
        let (first, count) = (range.start as i32, range.len() as i32);
        let mode = if is_lines { gl::LINES } else { gl::TRIANGLES };
        // SAFETY: the context is current, and the array's buffers hold these vertices and instances.
        unsafe {
            context.bind_vertex_array(self.array);
            if self.first.replace(instances.start) != instances.start {
                self.instances.feed_instances(instances.start as usize);
            }
            if let Vertices::Pool(pool) = vertices {
                pool.bind();
            }
            match vertices {
                Vertices::Faces { .. } => {
                    let offset = first * size_of::<u32>() as i32;
                    context.draw_elements_instanced(mode, count, gl::UNSIGNED_INT, offset, copies);
                }
                _ => context.draw_arrays_instanced(mode, first, count, copies),
            }
        }
    }
}

impl Drop for InstanceBuffer {
    fn drop(&mut self) {
        if let Some(array) = self.array {
            // SAFETY: the context is current, and the array is ours alone.
            unsafe { self.instances.context.delete_vertex_array(array) };
        }
    }
}

/// A vertex array with nothing in it. three-d switches off the inputs of whichever is bound when it has drawn.
pub struct EmptyVertexArray {
    context: Context,
    array: Option<gl::VertexArray>,
}

impl EmptyVertexArray {
    pub fn new(context: &Context) -> Self {
        // SAFETY: the context is current, and this call takes no pointers.
        Self { context: context.clone(), array: unsafe { context.create_vertex_array() }.ok() }
    }

    pub fn bind(&self) {
        // SAFETY: the context is current, and the array is ours.
        unsafe { self.context.bind_vertex_array(self.array) };
    }
}

impl Drop for EmptyVertexArray {
    fn drop(&mut self) {
        if let Some(array) = self.array {
            // SAFETY: the context is current, and the array is ours alone.
            unsafe { self.context.delete_vertex_array(array) };
        }
    }
}
