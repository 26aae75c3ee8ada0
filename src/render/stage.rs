//! Drawings on the GPU: each shape is uploaded once, and each batch is one draw call.

use super::drawing::{Batch, Drawing, Shape};
use crate::base::digest::Digest;
use rustc_hash::FxHashMap;
use std::sync::Arc;
use three_d::context::{self as gl, HasContext};
use three_d::core::*;

struct StoredFaces {
    positions: VertexBuffer<[f32; 3]>,
    normals: VertexBuffer<[f32; 3]>,
    uvs: VertexBuffer<[f32; 2]>,
    indices: ElementBuffer<u32>,
}

struct StoredShape {
    faces: Vec<StoredFaces>,
    lines: VertexBuffer<[f32; 3]>,
    two_sided: bool,
}

/// One buffer for each row of a [`super::drawing::Instance`].
type Instances = [InstanceBuffer<[f32; 4]>; 5];

/// Work done so far.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Counts {
    pub uploads: usize,
    pub draw_calls: usize,
}

pub struct Stage {
    context: Context,
    /// The model, and what is laid over it.
    pub drawings: [Arc<Drawing>; 2],
    shapes: FxHashMap<Digest, StoredShape>,
    batches: [Vec<(Batch, Instances)>; 2],
    /// The most triangles of copies to draw, so that the window stays live.
    pub budget: usize,
    /// The share of the model's copies that fit it.
    pub share_shown: f64,
    pub counts: std::cell::Cell<Counts>,
}

impl Stage {
    pub fn new(context: Context) -> Self {
        Self {
            context,
            drawings: Default::default(),
            shapes: FxHashMap::default(),
            batches: Default::default(),
            budget: usize::MAX,
            share_shown: 1.0,
            counts: Default::default(),
        }
    }

    /// Takes the drawings. Only the shapes that the last ones lacked are uploaded.
    pub fn show(&mut self, drawings: [&Arc<Drawing>; 2]) {
        for (index, drawing) in drawings.into_iter().enumerate() {
            if Arc::ptr_eq(drawing, &self.drawings[index]) {
                continue;
            }
            self.shapes.retain(|key, _| drawings.iter().any(|drawing| drawing.shapes.contains_key(key)));
            for (key, shape) in &drawing.shapes {
                self.shapes.entry(*key).or_insert_with(|| {
                    self.counts.get_mut().uploads += 1;
                    store(&self.context, shape)
                });
            }
            let cost = |(batch, copies): (&Batch, &Vec<_>)| {
                (copies.len() - 1)
                    * batch
                        .faces
                        .map_or(4, |faces| drawing.shapes[&batch.shape].faces[faces].indices.len() / 3)
            };
            let share =
                (self.budget as f64 / drawing.batches.iter().map(cost).sum::<usize>().max(1) as f64).min(1.0);
            let buffers = |instances: &[[[f32; 4]; 5]]| {
                let shown = &instances[..(instances.len() as f64 * share).ceil() as usize];
                std::array::from_fn(|field| {
                    InstanceBuffer::new_with_data(
                        &self.context,
                        &shown.iter().map(|instance| instance[field]).collect::<Vec<_>>(),
                    )
                })
            };
            self.batches[index] =
                drawing.batches.iter().map(|(batch, instances)| (*batch, buffers(instances))).collect();
            self.drawings[index] = drawing.clone();
            self.share_shown = if index == 0 { share } else { self.share_shown };
        }
    }

    pub fn draw(
        &self,
        program: &Program,
        states: RenderStates,
        [width, height]: [u32; 2],
        wanted: impl Fn(&Batch) -> bool,
    ) {
        let viewport = Viewport::new_at_origo(width, height);
        for (batch, buffers) in self.batches.iter().flatten().filter(|(batch, _)| wanted(batch)) {
            let (shape, copies) = (&self.shapes[&batch.shape], buffers[0].instance_count());
            let faces = batch.faces.map(|index| &shape.faces[index]);
            if faces.is_none() && shape.lines.count() == 0 {
                continue;
            }
            self.counts.update(|counts| Counts { draw_calls: counts.draw_calls + 1, ..counts });
            for (name, buffer) in
                ["row_x", "row_y", "row_z", "instance_colour", "instance_finish"].into_iter().zip(buffers)
            {
                if program.requires_attribute(name) {
                    program.use_instance_attribute(name, buffer);
                }
            }
            program.use_vertex_attribute("position", faces.map_or(&shape.lines, |faces| &faces.positions));
            if program.requires_attribute("normal") {
                program.use_vertex_attribute("normal", faces.map_or(&shape.lines, |faces| &faces.normals));
            }
            let Some(faces) = faces else {
                // SAFETY: three-d has bound the program and buffers that hold this many vertices and instances.
                let lines = || unsafe {
                    self.context.draw_arrays_instanced(
                        gl::LINES,
                        0,
                        shape.lines.vertex_count() as i32,
                        copies as i32,
                    )
                };
                program.draw_with(states, viewport, lines);
                continue;
            };
            if program.requires_attribute("uv") {
                program.use_vertex_attribute("uv", &faces.uvs);
            }
            program.use_uniform_if_required("mirrored", f32::from(batch.mirrored));
            let cull = match (shape.two_sided, batch.mirrored) {
                (true, _) => Cull::None,
                (_, true) => Cull::Front,
                _ => Cull::Back,
            };
            program.draw_elements_instanced(
                RenderStates { cull, ..states },
                viewport,
                &faces.indices,
                copies,
            );
        }
    }
}

fn store(context: &Context, shape: &Shape) -> StoredShape {
    let faces = shape.faces.iter().map(|faces| StoredFaces {
        positions: VertexBuffer::new_with_data(context, &faces.positions),
        normals: VertexBuffer::new_with_data(context, &faces.normals),
        uvs: VertexBuffer::new_with_data(context, &faces.uvs),
        indices: ElementBuffer::new_with_data(context, &faces.indices),
    });
    StoredShape {
        faces: faces.collect(),
        lines: VertexBuffer::new_with_data(context, &shape.lines),
        two_sided: shape.two_sided,
    }
}
