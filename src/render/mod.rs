//! Drawing a model, for the viewport and for `corbel render` alike.
//!
//! A [`Scene`] is made from lists of items on any thread, and a [`Painter`] puts it on the GPU. Both work in patches
//! of a few hundred items, and keep those that an edit has not changed.
//!
//! For one [`shot`], the painter chooses the [`detail`], casts [`shadows`], paints the opaque faces into a [`Target`], darkens their corners by
//! [`occlusion`], and adds lines and glass. An [`Exposure`] makes a large picture of several shots, and adds the
//! [`legend`].

mod block;
mod buffers;
mod camera;
mod corner;
mod detail;
mod drawable;
mod exposure;
mod headless;
mod legend;
mod look;
mod occlusion;
mod painter;
mod patch;
mod roster;
mod scene;
mod shadows;
mod shot;
mod stage;
mod store;
mod target;
#[cfg(test)]
mod tests;
mod textures;
mod tile;

pub use camera::Camera;
pub use exposure::{Exposure, to_png};
pub use headless::with_opengl;
pub use legend::legend_picture;
pub use look::{Look, Section, Style, Viewpoint};
pub use painter::Painter;
#[cfg(test)]
pub use patch::SceneLayer;
pub use scene::{Additions, Scene};
pub use target::Target;

const ADVICE: &str = if cfg!(target_os = "linux") {
    "; on Debian or Ubuntu, install libegl1, libegl-mesa0 and libgl1-mesa-dri"
} else {
    ""
};

#[derive(Debug, thiserror::Error)]
pub enum RenderError {
    #[error("cannot draw without OpenGL 3.3 ({0}){ADVICE}")]
    NoOpenGl(String),
    #[error("OpenGL failed: {0}")]
    Failed(#[from] three_d::CoreError),
    #[error("cannot make the PNG: {0}")]
    Png(#[from] image::ImageError),
}
