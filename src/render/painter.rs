//! A drawing on the GPU: a shadow map, then backdrop, faces, lines and glass, one draw call for each batch.

use super::camera::{Camera, view_axes};
use super::drawing::{Batch, Drawing, Shape};
use crate::base::digest::Digest;
use crate::geometry::Bounds;
use glam::{DMat3, DMat4, DVec3};
use rustc_hash::FxHashMap;
use std::convert::Infallible;
use std::sync::Arc;
use three_d::context::{self as gl, HasContext};
use three_d::core::*;

const SHADOW_TEXELS: u32 = 2048;
/// From the south-west, so that the two sides that the first view shows are lit differently.
const SUN: [f64; 2] = [-32.0, 42.0];

pub type Target = RenderTargetMultisample<[u8; 4], f32>;

struct StoredFaces {
    positions: VertexBuffer<[f32; 3]>,
    normals: VertexBuffer<[f32; 3]>,
    indices: ElementBuffer<u32>,
}

struct StoredShape {
    faces: Vec<StoredFaces>,
    lines: VertexBuffer<[f32; 3]>,
    two_sided: bool,
}

pub struct Painter {
    context: Context,
    faces: Program,
    lines: Program,
    depth: Program,
    backdrop: Program,
    whole_view: VertexBuffer<[f32; 2]>,
    shadow_map: DepthTexture2D,
    to_sun: DMat4,
    shadow_texel: f64,
    drawing: Arc<Drawing>,
    shapes: FxHashMap<Digest, StoredShape>,
    batches: Vec<(Batch, [InstanceBuffer<[f32; 4]>; 5])>,
}

fn matrix(matrix: DMat4) -> Mat4 {
    matrix.as_mat4().to_cols_array_2d().into()
}

fn vector(vector: DVec3) -> Vec3 {
    vector.as_vec3().to_array().into()
}

/// Runs drawing that cannot fail.
fn infallibly(draw: impl FnOnce()) -> impl FnOnce() -> Result<(), Infallible> {
    || {
        draw();
        Ok(())
    }
}

impl Painter {
    pub fn new(context: Context) -> Result<Self, CoreError> {
        let instanced =
            |fragment: &str| Program::from_source(&context, include_str!("shaders/instance.vert"), fragment);
        let lit = |main: &str| [include_str!("shaders/light.glsl"), main].concat();
        let mut painter = Self {
            faces: instanced(&lit(include_str!("shaders/face.frag")))?,
            lines: instanced(include_str!("shaders/line.frag"))?,
            depth: instanced("void main() {}")?,
            backdrop: Program::from_source(
                &context,
                include_str!("shaders/backdrop.vert"),
                &lit(include_str!("shaders/backdrop.frag")),
            )?,
            whole_view: VertexBuffer::new_with_data(&context, &[[-1.0, -1.0], [3.0, -1.0], [-1.0, 3.0]]),
            shadow_map: DepthTexture2D::new::<f32>(
                &context,
                SHADOW_TEXELS,
                SHADOW_TEXELS,
                Wrapping::ClampToEdge,
                Wrapping::ClampToEdge,
            ),
            to_sun: DMat4::IDENTITY,
            shadow_texel: 0.0,
            drawing: Arc::default(),
            shapes: FxHashMap::default(),
            batches: Vec::new(),
            context,
        };
        painter.cast_shadows();
        Ok(painter)
    }

    pub fn target(&self, [width, height]: [u32; 2]) -> Target {
        // SAFETY: it only reads a limit of the current context.
        let most_samples = unsafe { self.context.get_parameter_i32(gl::MAX_SAMPLES) };
        Target::new(&self.context, width, height, most_samples.clamp(1, 4) as u32)
    }

    /// Takes a new drawing. Only the shapes that the last one lacked are uploaded.
    pub fn show(&mut self, drawing: &Arc<Drawing>) {
        if Arc::ptr_eq(drawing, &self.drawing) {
            return;
        }
        let context = &self.context;
        self.shapes.retain(|key, _| drawing.shapes.contains_key(key));
        for (key, shape) in &drawing.shapes {
            self.shapes.entry(*key).or_insert_with(|| store(context, shape));
        }
        let buffers = |instances: &Vec<[[f32; 4]; 5]>| {
            std::array::from_fn(|field| {
                InstanceBuffer::new_with_data(
                    context,
                    &instances.iter().map(|instance| instance[field]).collect::<Vec<_>>(),
                )
            })
        };
        self.batches =
            drawing.batches.iter().map(|(batch, instances)| (*batch, buffers(instances))).collect();
        self.drawing = drawing.clone();
        self.cast_shadows();
    }

    fn cast_shadows(&mut self) {
        let (Drawing { bounds, origin, .. }, axes) = (&*self.drawing, view_axes(SUN[0], SUN[1]).transpose());
        let bounds = if bounds.is_empty() { Bounds::of([DVec3::ZERO]) } else { *bounds };
        let seen = Bounds::of(bounds.corners().map(|corner| axes * (corner - origin)));
        let half = seen.size() * 0.51 + 0.01;
        self.to_sun = DMat4::from_scale(DVec3::new(1.0, 1.0, -1.0) / half)
            * DMat4::from_translation(-seen.centre())
            * DMat4::from_mat3(axes);
        self.shadow_texel = 2.0 * half.x.max(half.y) / f64::from(SHADOW_TEXELS);
        self.place(&self.depth, self.to_sun, DVec3::ZERO, 0.0);
        let states = RenderStates { write_mask: WriteMask::DEPTH, ..RenderStates::default() };
        let draw = || {
            self.draw(&self.depth, states, [SHADOW_TEXELS; 2], |batch| batch.faces.is_some() && !batch.clear)
        };
        let Ok(_) = self.shadow_map.as_depth_target().clear(ClearState::depth(1.0)).write(infallibly(draw));
    }

    pub fn paint(&self, target: &Target, camera: &Camera) {
        let (size, origin) = ([target.width(), target.height()], self.drawing.origin);
        let aspect = f64::from(size[0]) / f64::from(size[1]);
        let bounds =
            if self.drawing.bounds.is_empty() { Bounds::of([camera.target]) } else { self.drawing.bounds };
        let (to_clip, eye) = (camera.clip_from(origin, aspect, &bounds), camera.eye() - origin);
        let draw = || {
            let spread = Camera::spread(aspect).extend(1.0);
            self.light(&self.backdrop, eye);
            self.backdrop.use_uniform(
                "to_world",
                Mat3::from((camera.axes() * DMat3::from_diagonal(spread)).as_mat3().to_cols_array_2d()),
            );
            self.backdrop.use_uniform("ground_level", -origin.y as f32);
            self.backdrop.use_uniform("spacing", 10f32.powf((camera.distance as f32 / 20.0).log10().floor()));
            self.backdrop.use_uniform("haze", (3.0 * camera.distance + camera.eye().y.abs()) as f32);
            self.backdrop.use_vertex_attribute("corner", &self.whole_view);
            let behind = RenderStates {
                write_mask: WriteMask::COLOR,
                depth_test: DepthTest::Always,
                ..RenderStates::default()
            };
            self.backdrop.draw_arrays(behind, Viewport::new_at_origo(size[0], size[1]), 3);

            self.light(&self.faces, eye);
            self.place(&self.faces, to_clip, eye, 0.0);
            self.draw(&self.faces, RenderStates::default(), size, |batch| {
                batch.faces.is_some() && !batch.clear
            });
            let over = RenderStates {
                write_mask: WriteMask::COLOR,
                blend: Blend::TRANSPARENCY,
                depth_test: DepthTest::LessOrEqual,
                cull: Cull::None,
            };
            let pixels_per_metre = f64::from(size[1]) / (2.0 * spread.y * camera.distance);
            self.lines.use_uniform("strength", (pixels_per_metre / 25.0).clamp(0.3, 1.0) as f32);
            self.place(&self.lines, to_clip, eye, 0.4 / f64::from(size[1]));
            self.draw(&self.lines, over, size, |batch| batch.faces.is_none());
            self.draw(&self.faces, over, size, |batch| batch.clear);
        };
        let Ok(_) =
            target.clear(ClearState::color_and_depth(0.0, 0.0, 0.0, 1.0, 1.0)).write(infallibly(draw));
    }

    fn light(&self, program: &Program, eye: DVec3) {
        program.use_uniform("eye", vector(eye));
        program.use_uniform_if_required("sun", vector(view_axes(SUN[0], SUN[1]).z_axis));
        program.use_uniform("to_sun", matrix(self.to_sun));
        program.use_uniform("shadow_texel", self.shadow_texel as f32);
        program.use_depth_texture("shadow_map", &self.shadow_map);
    }

    fn place(&self, program: &Program, to_clip: DMat4, eye: DVec3, lift: f64) {
        program.use_uniform("to_clip", matrix(to_clip));
        program.use_uniform("eye", vector(eye));
        program.use_uniform("lift", lift as f32);
    }

    fn draw(
        &self,
        program: &Program,
        states: RenderStates,
        [width, height]: [u32; 2],
        wanted: impl Fn(&Batch) -> bool,
    ) {
        let viewport = Viewport::new_at_origo(width, height);
        for (batch, buffers) in self.batches.iter().filter(|(batch, _)| wanted(batch)) {
            let (shape, copies) = (&self.shapes[&batch.shape], buffers[0].instance_count());
            let faces = batch.faces.map(|index| &shape.faces[index]);
            if faces.is_none() && shape.lines.count() == 0 {
                continue;
            }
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
        indices: ElementBuffer::new_with_data(context, &faces.indices),
    });
    StoredShape {
        faces: faces.collect(),
        lines: VertexBuffer::new_with_data(context, &shape.lines),
        two_sided: shape.two_sided,
    }
}
