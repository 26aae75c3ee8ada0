//! Drawing a model, for the viewport and for `corbel render` alike.
//!
//! A [`Drafter`] turns items into a [`Drawing`] on any thread, and a [`Painter`] puts that on the GPU.

mod camera;
mod drawing;
mod headless;
mod look;
mod painter;
mod stage;

pub use camera::Camera;
pub use drawing::{Drafter, Drawing, Layer};
pub use headless::to_png;
#[cfg(feature = "probes")]
pub use headless::with_opengl;
pub use look::{Look, Section, Style, Viewpoint};
pub use painter::{Painter, Target};

#[derive(Debug, thiserror::Error)]
pub enum RenderError {
    #[error(
        "cannot draw without OpenGL 3.3 ({0}); on Debian or Ubuntu, install libegl1, libegl-mesa0 and libgl1-mesa-dri"
    )]
    NoOpenGl(String),
    #[error("OpenGL failed: {0}")]
    Failed(#[from] three_d::CoreError),
    #[error("cannot make the PNG: {0}")]
    Png(#[from] png::EncodingError),
}
