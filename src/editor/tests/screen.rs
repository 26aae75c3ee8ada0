//! Painting the window with no display: the model as the editor paints it, and the rest by egui's own painter.

use super::*;
use crate::editor::viewport::Graphics;
use eframe::egui::{Context, FullOutput, TextureId, TexturesDelta, Ui};
use eframe::{egui_glow, glow};
use image::RgbaImage;
use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;
use three_d::{ClearState, Interpolation, Texture2D, Wrapping};

pub struct Window {
    pub app: App,
    pub screen: Option<Screen>,
}

impl eframe::App for Window {
    fn ui(&mut self, ui: &mut Ui, frame: &mut eframe::Frame) {
        match &mut self.screen {
            Some(screen) => self.app.show(ui, screen),
            None => self.app.show(ui, frame),
        }
    }
}

#[derive(Clone)]
pub struct Screen(Rc<RefCell<egui_glow::Painter>>);

impl Screen {
    pub fn new(gl: Arc<glow::Context>) -> Self {
        Self(Rc::new(RefCell::new(egui_glow::Painter::new(gl, "", None, false).unwrap())))
    }
}

impl Graphics for Screen {
    fn gl(&self) -> Option<Arc<glow::Context>> {
        Some(self.0.borrow().gl().clone())
    }

    fn share(&mut self, texture: glow::Texture) -> TextureId {
        self.0.borrow_mut().register_native_texture(texture)
    }
}

impl egui_kittest::TestRenderer for Screen {
    fn handle_delta(&mut self, delta: &TexturesDelta) {
        delta.set.iter().for_each(|(id, image)| self.0.borrow_mut().set_texture(*id, image));
    }

    fn render(&mut self, ctx: &Context, output: &FullOutput) -> Result<RgbaImage, String> {
        let mut painter = self.0.borrow_mut();
        let size = ctx.content_rect().size() * output.pixels_per_point;
        let [width, height] = [size.x, size.y].map(|side| side.round() as u32);
        let context =
            three_d::Context::from_gl_context(painter.gl().clone()).map_err(|error| error.to_string())?;
        let (nearest, clamped) = (Interpolation::Nearest, Wrapping::ClampToEdge);
        let texture = Texture2D::new_empty::<[u8; 4]>(
            &context, width, height, nearest, nearest, None, clamped, clamped,
        );
        let primitives = ctx.tessellate(output.shapes.clone(), output.pixels_per_point);
        let paint = || {
            painter.paint_primitives([width, height], output.pixels_per_point, &primitives);
            Ok::<_, std::convert::Infallible>(())
        };
        let target = texture.as_color_target(None);
        let Ok(target) = target.clear(ClearState::color(0.0, 0.0, 0.0, 1.0)).write(paint);
        let opaque =
            target.read::<[u8; 4]>().into_iter().flat_map(|[red, green, blue, _]| [red, green, blue, 255]);
        RgbaImage::from_raw(width, height, opaque.collect())
            .ok_or_else(|| "the picture is short of pixels".to_owned())
    }
}

/// Runs a test with OpenGL, and gives it a small window that is painted.
pub fn with_screen(test: impl FnOnce(Setup)) {
    let run = |gl| {
        test(Setup { gl: Some(gl), ..Setup::SMALL });
        Ok(())
    };
    crate::render::with_bare_opengl(run).unwrap();
}

impl Desk {
    /// The window, with the pointer out of the way.
    pub fn picture(&mut self) -> RgbaImage {
        self.harness.remove_cursor();
        self.settle();
        self.harness.render().unwrap()
    }

    /// Saves the window's picture in the folder that `CORBEL_PICTURES` names, if it names one.
    pub fn keep_picture(&mut self, name: &str) {
        if let Some(folder) = std::env::var_os("CORBEL_PICTURES") {
            self.picture().save(Path::new(&folder).join(format!("{name}.png"))).unwrap();
        }
    }
}
