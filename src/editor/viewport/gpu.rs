//! Painting the model into a texture that egui can show.

use crate::render::{
    Camera, Look, Painter, RenderError, Scene, Target, ViewTexture, bind_window_framebuffer,
};
use eframe::egui::{ColorImage, TextureId};
use eframe::glow;
use std::sync::{Arc, Weak};

/// What the view needs of the window that it is in.
pub trait Graphics {
    fn gl(&self) -> Option<Arc<glow::Context>>;

    /// Hands a texture to egui, which can then draw it.
    fn share(&mut self, texture: glow::Texture) -> TextureId;
}

impl Graphics for eframe::Frame {
    fn gl(&self) -> Option<Arc<glow::Context>> {
        Self::gl(self).cloned()
    }

    fn share(&mut self, texture: glow::Texture) -> TextureId {
        self.register_native_glow_texture(texture)
    }
}

/// All that a picture depends on, besides its size.
struct Painted {
    scenes: [Weak<Scene>; 2],
    camera: Camera,
    look: Look,
    is_hurried: bool,
}

impl Painted {
    fn is_of(&self, scenes: [&Arc<Scene>; 2], camera: Camera, look: Look) -> bool {
        let same_scenes = self.scenes.iter().zip(scenes).all(|(old, new)| old.as_ptr() == Arc::as_ptr(new));
        same_scenes && self.camera == camera && self.look == look
    }
}

/// The painter, and the texture through which egui shows what it paints.
pub struct Gpu {
    context: three_d::Context,
    pub painter: Painter,
    texture: ViewTexture,
    pub shown_as: TextureId,
    target: Option<Target>,
    /// What the texture holds, so that it is not painted again while only the panels change.
    painted: Option<Painted>,
    /// Thumbnails have their own painter, so that the model stays uploaded in the first.
    for_thumbnails: Option<Painter>,
}

impl Gpu {
    pub fn new(gl: Arc<glow::Context>, graphics: &mut dyn Graphics) -> Result<Self, RenderError> {
        let context = three_d::Context::from_gl_context(gl)?;
        let painter = Painter::live(context.clone())?;
        let texture = ViewTexture::new(&context).map_err(RenderError::NoOpenGl)?;
        Ok(Self {
            shown_as: graphics.share(texture.texture),
            context,
            painter,
            texture,
            target: None,
            painted: None,
            for_thumbnails: None,
        })
    }

    pub fn thumbnail(
        &mut self,
        scene: &Arc<Scene>,
        camera: Camera,
        look: Look,
        size: [u32; 2],
    ) -> Result<ColorImage, RenderError> {
        let painter = match &mut self.for_thumbnails {
            Some(painter) => painter,
            none => none.insert(Painter::live(self.context.clone())?),
        };
        let target = painter.target(size)?;
        let pixels =
            painter.paint(&target, [scene, &Arc::default()], &camera, &look).and_then(|()| target.pixels());
        bind_window_framebuffer(&self.context);
        let pixels: Vec<u8> =
            pixels?.into_iter().flat_map(|[red, green, blue, _]| [red, green, blue]).collect();
        Ok(ColorImage::from_rgb(size.map(|side| side as usize), &pixels))
    }

    /// A slow painter cuts corners while the user drags or walks, and paints again afterwards.
    pub fn hurry(&mut self, is_moving: bool) {
        let was_hurried = std::mem::replace(&mut self.painter.is_hurried, is_moving && self.painter.is_slow);
        if was_hurried && !is_moving {
            self.painted.take_if(|painted| painted.is_hurried);
        }
    }

    pub fn draw(
        &mut self,
        scenes: [&Arc<Scene>; 2],
        camera: Camera,
        look: Look,
        size @ [width, height]: [u32; 2],
    ) -> Result<(), RenderError> {
        self.target.take_if(|target| target.size() != size);
        if self.target.is_some()
            && self.painted.as_ref().is_some_and(|painted| painted.is_of(scenes, camera, look))
        {
            return Ok(());
        }
        let gl = &self.context;
        let target = match &mut self.target {
            Some(target) => target,
            none => {
                self.texture.resize(gl, size);
                none.insert(self.painter.target(size)?)
            }
        };
        self.painter.paint(target, scenes, &camera, &look)?;
        let resolved = three_d::RenderTarget::from_framebuffer(gl, width, height, self.texture.framebuffer);
        target.samples.resolve_to(&resolved);
        // Dropping it would delete the framebuffer.
        resolved.into_framebuffer();
        self.painted = Some(Painted {
            scenes: scenes.map(Arc::downgrade),
            camera,
            look,
            is_hurried: self.painter.is_hurried,
        });
        Ok(())
    }
}
