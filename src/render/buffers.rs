//! OpenGL's buffers and vertex arrays, which are freed when dropped. three-d's own cannot be written in part.
//!
//! The context must be current on this thread for as long as any of them lives.

use super::drawable::{Corner, Drawable, Faces, Flanks};
use super::patch::Instance;
use bytemuck::{Pod, cast_slice};
use std::rc::Rc;
use three_d::Context;
use three_d::context::{self as gl, HasContext};

/// The locations of the inputs of `instance.vert`.
const FIRST_OF_CORNER: u32 = 0;
const FIRST_OF_INSTANCE: u32 = 3;

struct Buffer {
    context: Context,
    /// `None` if the driver gave none; nothing is drawn from it then.
    name: Option<gl::Buffer>,
}

impl Buffer {
    fn new<T: Pod>(context: &Context, values: &[T]) -> Self {
        // SAFETY: the context is current, and the slice gives its own length.
        unsafe {
            let name = context.create_buffer().ok();
            context.bind_buffer(gl::ARRAY_BUFFER, name);
            context.buffer_data_u8_slice(gl::ARRAY_BUFFER, cast_slice(values), gl::STATIC_DRAW);
            Self { context: context.clone(), name }
        }
    }

    fn feed_corners(&self) {
        for (location, offset) in
            (FIRST_OF_CORNER..).zip((0..size_of::<Corner>()).step_by(size_of::<[f32; 3]>()))
        {
            self.feed(location, 3, gl::FLOAT, size_of::<Corner>(), offset);
        }
    }

    /// Feeds an input of the bound vertex array with `count` numbers from each stride. Bytes become shares of 127.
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

struct FaceBuffers {
    corners: Buffer,
    indices: Buffer,
    index_count: usize,
}

/// A drawable on the GPU.
pub struct Uploaded {
    faces: Vec<FaceBuffers>,
    lines: Buffer,
    flanks: Buffer,
    line_ends: usize,
    pub two_sided: bool,
}

impl Uploaded {
    pub fn new(context: &Context, drawable: &Drawable) -> Self {
        let upload = |faces: &Faces| FaceBuffers {
            corners: Buffer::new(context, &faces.corners),
            indices: Buffer::new(context, &faces.indices),
            index_count: faces.indices.len(),
        };
        Self {
            faces: drawable.faces.iter().map(upload).collect(),
            lines: Buffer::new(context, &drawable.lines),
            flanks: Buffer::new(context, &drawable.flanks),
            line_ends: drawable.lines.len(),
            two_sided: drawable.two_sided,
        }
    }
}

/// Some faces of a drawable, or its lines, with room for instances of them.
pub struct Instanced {
    pub uploaded: Rc<Uploaded>,
    faces: Option<usize>,
    array: Option<gl::VertexArray>,
    instances: Buffer,
    capacity: usize,
}

impl Instanced {
    pub fn new(context: &Context, uploaded: Rc<Uploaded>, faces: Option<usize>) -> Self {
        let instances = Buffer::new::<Instance>(context, &[]);
        // SAFETY: the context is current, and these calls take no pointers.
        unsafe {
            let array = context.create_vertex_array().ok();
            context.bind_vertex_array(array);
            if let Some(faces) = faces.map(|faces| &uploaded.faces[faces]) {
                faces.corners.feed_corners();
                context.bind_buffer(gl::ELEMENT_ARRAY_BUFFER, faces.indices.name);
            } else {
                uploaded.lines.feed(FIRST_OF_CORNER, 3, gl::FLOAT, 0, 0);
                for (location, offset) in (FIRST_OF_CORNER + 1..).zip([0, size_of::<Flanks>() / 2]) {
                    uploaded.flanks.feed(location, 3, gl::BYTE, size_of::<Flanks>(), offset);
                }
            }
            let offsets = (0..size_of::<Instance>()).step_by(size_of::<[f32; 4]>());
            for (location, offset) in (FIRST_OF_INSTANCE..).zip(offsets) {
                instances.feed(location, 4, gl::FLOAT, size_of::<Instance>(), offset);
                context.vertex_attrib_divisor(location, 1);
            }
            context.bind_vertex_array(None);
            Self { uploaded, faces, array, instances, capacity: 0 }
        }
    }

    pub fn capacity(&self) -> usize {
        self.capacity
    }

    /// Forgets its instances, and makes room for so many.
    pub fn reserve(&mut self, capacity: usize) {
        let context = &self.instances.context;
        // OpenGL counts bytes in an `i32`.
        self.capacity = capacity.min(i32::MAX as usize / size_of::<Instance>());
        // SAFETY: the context is current, and no data is passed.
        unsafe {
            context.bind_buffer(gl::ARRAY_BUFFER, self.instances.name);
            context.buffer_data_size(
                gl::ARRAY_BUFFER,
                (self.capacity * size_of::<Instance>()) as i32,
                gl::DYNAMIC_DRAW,
            );
        }
    }

    /// What would lie past the capacity is left out.
    pub fn write(&self, first: usize, instances: &[Instance]) {
        let context = &self.instances.context;
        let Some(room) = self.capacity.checked_sub(first) else { return };
        let bytes = cast_slice(&instances[..instances.len().min(room)]);
        // SAFETY: the context is current, and the slice gives its own length.
        unsafe {
            context.bind_buffer(gl::ARRAY_BUFFER, self.instances.name);
            context.buffer_sub_data_u8_slice(gl::ARRAY_BUFFER, (first * size_of::<Instance>()) as i32, bytes);
        }
    }

    /// Draws its first instances with the program that is in use. Gives whether there was anything to draw.
    pub fn draw(&self, count: usize) -> bool {
        let context = &self.instances.context;
        let count = count.min(self.capacity) as i32;
        let corners =
            self.faces.map_or(self.uploaded.line_ends, |faces| self.uploaded.faces[faces].index_count) as i32;
        if corners == 0 || self.array.is_none() {
            return false;
        }
        // SAFETY: the context is current, and the array's buffers hold this many corners and instances.
        unsafe {
            context.bind_vertex_array(self.array);
            match self.faces {
                Some(_) => {
                    context.draw_elements_instanced(gl::TRIANGLES, corners, gl::UNSIGNED_INT, 0, count)
                }
                None => context.draw_arrays_instanced(gl::LINES, 0, corners, count),
            }
        }
        true
    }
}

impl Drop for Instanced {
    fn drop(&mut self) {
        if let Some(array) = self.array {
            // SAFETY: the context is current, and the array is ours alone.
            unsafe { self.instances.context.delete_vertex_array(array) };
        }
    }
}

/// A vertex array with nothing in it. three-d switches off the inputs of whichever is bound when it has drawn.
pub struct Scratch {
    context: Context,
    array: Option<gl::VertexArray>,
}

impl Scratch {
    pub fn new(context: &Context) -> Self {
        // SAFETY: the context is current, and this call takes no pointers.
        Self { context: context.clone(), array: unsafe { context.create_vertex_array() }.ok() }
    }

    pub fn bind(&self) {
        // SAFETY: the context is current, and the array is ours.
        unsafe { self.context.bind_vertex_array(self.array) };
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        if let Some(array) = self.array {
            // SAFETY: the context is current, and the array is ours alone.
            unsafe { self.context.delete_vertex_array(array) };
        }
    }
}
