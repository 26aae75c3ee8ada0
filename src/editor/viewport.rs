//! The 3D view.

use super::session::Session;
use super::theme;
use crate::render::{Camera, Drawing, Painter, RenderError, Target};
use eframe::egui::*;
use eframe::glow::{self, HasContext};
use glam::DVec2;
use std::sync::Arc;

/// How far the wheel or a trackpad asks to pan, and to zoom.
pub fn scrolled(ui: &Ui) -> (Vec2, f32) {
    ui.input(|input| {
        let (mut pan, mut zoom) = (Vec2::ZERO, 1.0);
        for event in &input.events {
            match *event {
                Event::MouseWheel { unit: MouseWheelUnit::Point, delta, modifiers, .. }
                    if !modifiers.command =>
                {
                    pan += delta
                }
                Event::MouseWheel { unit: MouseWheelUnit::Point, delta, .. } => {
                    zoom *= (delta.y / 200.0).exp()
                }
                Event::MouseWheel { delta, .. } => zoom *= 1.15_f32.powf(delta.y.clamp(-8.0, 8.0)),
                Event::Zoom(factor) => zoom *= factor,
                _ => {}
            }
        }
        (pan, zoom)
    })
}

#[derive(Default)]
pub struct Viewport {
    pub camera: Camera,
    pub rect: Option<Rect>,
    /// The document whose first model has been framed.
    framed: u64,
    /// Set up on the first frame that has OpenGL.
    gpu: Option<Result<Gpu, RenderError>>,
}

impl Viewport {
    pub fn frame(&mut self, session: &Session) {
        let aspect = self.rect.map_or(1.6, |rect| rect.aspect_ratio().clamp(0.1, 10.0));
        self.camera.frame(&session.baked.drawing.extent, aspect.into());
    }

    /// Drops what lives on the GPU, while there still is one.
    pub fn release(&mut self) {
        self.gpu = None;
    }

    pub fn show(&mut self, ui: &mut Ui, session: &Session, frame: &mut eframe::Frame) {
        let (rect, response) =
            ui.allocate_exact_size(ui.available_size().max(Vec2::splat(8.0)), Sense::CLICK | Sense::DRAG);
        self.rect = Some(rect);
        if self.framed != session.document && !session.baked.drawing.bounds.is_empty() {
            (self.framed, self.camera) = (session.document, Camera::default());
            self.frame(session);
        }
        let in_heights = |by: Vec2| DVec2::new(by.x.into(), by.y.into()) / f64::from(rect.height());
        if response.dragged_by(PointerButton::Primary) && !ui.input(|input| input.modifiers.shift) {
            self.camera.orbit(in_heights(response.drag_delta()) * f64::from(rect.height()) * 0.35);
        } else {
            self.camera.pan(in_heights(response.drag_delta()));
        }
        if let Some(pointer) = response.hover_pos() {
            let (pan, zoom) = scrolled(ui);
            self.camera.pan(in_heights(pan));
            if zoom != 1.0 {
                self.camera.zoom(zoom.into(), in_heights(pointer - rect.center()));
            }
        }
        if response.double_clicked() {
            self.frame(session);
        }

        let painter = ui.painter_at(rect);
        if let Some(gl) = frame.gl().cloned().filter(|_| self.gpu.is_none()) {
            self.gpu = Some(Gpu::new(gl, frame));
        }
        match &mut self.gpu {
            Some(Ok(gpu)) => {
                let pixels = rect.size() * ui.pixels_per_point();
                gpu.draw(
                    &session.baked.drawing,
                    self.camera,
                    [pixels.x, pixels.y].map(|side| (side.round() as u32).clamp(1, 8192)),
                );
                // OpenGL's rows run upward.
                painter.image(
                    gpu.shown_as,
                    rect,
                    Rect::from_min_max(pos2(0.0, 1.0), pos2(1.0, 0.0)),
                    Color32::WHITE,
                );
            }
            Some(Err(error)) => {
                _ = painter.text(
                    rect.center(),
                    Align2::CENTER_CENTER,
                    error,
                    FontId::proportional(14.0),
                    theme::BAD,
                )
            }
            None => {}
        }
        let previewed = session
            .preview()
            .map(|wire| (format!("Previewing {wire}. Esc shows the outputs again."), theme::ACCENT));
        let stale = session
            .baked
            .is_stale
            .then(|| ("This is the last good model: see the problems.".to_owned(), theme::BAD));
        for (line, (text, colour)) in previewed.into_iter().chain(stale).enumerate() {
            let galley = painter.layout_no_wrap(text, FontId::proportional(13.0), colour);
            let place = Rect::from_min_size(rect.min + vec2(14.0, 12.0 + 28.0 * line as f32), galley.size());
            painter.rect_filled(place.expand(5.0), 4.0, Color32::from_black_alpha(200));
            painter.galley(place.min, galley, colour);
        }
    }
}

/// The painter, and the texture through which egui shows what it paints.
struct Gpu {
    context: three_d::Context,
    painter: Painter,
    texture: glow::Texture,
    framebuffer: glow::Framebuffer,
    shown_as: TextureId,
    target: Option<Target>,
    /// What the texture holds, so that it is not painted again while only the panels change.
    painted: Option<(Arc<Drawing>, Camera)>,
}

impl Gpu {
    fn new(gl: Arc<glow::Context>, frame: &mut eframe::Frame) -> Result<Self, RenderError> {
        let context = three_d::Context::from_gl_context(gl)?;
        let painter = Painter::new(context.clone())?;
        // SAFETY: eframe's context is current while it runs the app, and these calls take no pointers.
        let (texture, framebuffer) = unsafe { (context.create_texture(), context.create_framebuffer()) };
        let (texture, framebuffer) =
            (texture.map_err(RenderError::NoOpenGl)?, framebuffer.map_err(RenderError::NoOpenGl)?);
        Ok(Self {
            shown_as: frame.register_native_glow_texture(texture),
            context,
            painter,
            texture,
            framebuffer,
            target: None,
            painted: None,
        })
    }

    fn draw(&mut self, drawing: &Arc<Drawing>, camera: Camera, size @ [width, height]: [u32; 2]) {
        self.target.take_if(|target| [target.width(), target.height()] != size);
        if self.target.is_some()
            && self
                .painted
                .as_ref()
                .is_some_and(|painted| Arc::ptr_eq(&painted.0, drawing) && painted.1 == camera)
        {
            return;
        }
        let gl = &self.context;
        let target = self.target.get_or_insert_with(|| {
            // SAFETY: the context is current, the texture and framebuffer are ours, and no pixels are passed.
            unsafe {
                gl.bind_texture(glow::TEXTURE_2D, Some(self.texture));
                let none = glow::PixelUnpackData::Slice(None);
                gl.tex_image_2d(
                    glow::TEXTURE_2D,
                    0,
                    glow::RGBA8 as i32,
                    width as i32,
                    height as i32,
                    0,
                    glow::RGBA,
                    glow::UNSIGNED_BYTE,
                    none,
                );
                gl.tex_parameter_i32(glow::TEXTURE_2D, glow::TEXTURE_MIN_FILTER, glow::NEAREST as i32);
                gl.tex_parameter_i32(glow::TEXTURE_2D, glow::TEXTURE_MAG_FILTER, glow::NEAREST as i32);
                gl.bind_framebuffer(glow::FRAMEBUFFER, Some(self.framebuffer));
                gl.framebuffer_texture_2d(
                    glow::FRAMEBUFFER,
                    glow::COLOR_ATTACHMENT0,
                    glow::TEXTURE_2D,
                    Some(self.texture),
                    0,
                );
            }
            self.painter.target(size)
        });
        self.painter.show(drawing);
        self.painter.paint(target, &camera);
        let resolved = three_d::RenderTarget::from_framebuffer(gl, width, height, self.framebuffer);
        target.resolve_to(&resolved);
        // Dropping it would delete the framebuffer.
        resolved.into_framebuffer();
        // SAFETY: it only gives the window's own framebuffer back to egui, which would otherwise draw into ours.
        unsafe { gl.bind_framebuffer(glow::FRAMEBUFFER, None) };
        self.painted = Some((drawing.clone(), camera));
    }
}
