//! Drawing a model, for the viewport and for `corbel render` alike.
//!
//! A [`Scene`] is made from lists of items on any thread, and a [`Painter`] puts it on the GPU. Both work in patches
//! of a few hundred items, and keep those that an edit has not changed.

mod buffers;
mod camera;
mod drawable;
mod headless;
mod look;
mod painter;
mod patch;
mod roster;
mod scene;
mod stage;
#[cfg(test)]
mod tests;
mod tile;

pub use camera::Camera;
pub use headless::to_png;
#[cfg(feature = "probes")]
pub use headless::with_opengl;
pub use look::{Look, Section, Style, Viewpoint};
pub use painter::{Painter, Target};
#[cfg(test)]
pub use patch::SceneLayer;
pub use scene::{Additions, Scene};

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
