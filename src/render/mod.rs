//! Drawing a model, for the viewport and for `corbel render` alike.
//!
//! This is a forward renderer for OpenGL 3.3 that draws everything by instancing. A [`Scene`] is prepared from lists of
//! items on any thread, and a [`Painter`] uploads it. Both work in [`chunk`]s of a few hundred items, and keep those that an
//! edit has not changed. Small meshes share a [`mesh_pool`], so one call draws a whole [`draw_list`] of different meshes.
//!
//! For each frame the painter culls, chooses a level of detail ([`lod`]), casts cascaded [`shadows`], paints the opaque faces
//! into a [`Target`], adds ambient [`occlusion`], and then lines and glass. A [`TiledPicture`] makes a large picture of
//! several frames, and adds the [`legend`]. Rooms from a brief are coloured by their [`uses`].

mod camera;
mod chunk;
mod chunk_tree;
mod draw_list;
mod drawable;
mod frame_view;
mod gpu_scenes;
mod headless;
mod legend;
mod lod;
mod look;
mod mesh_pool;
mod occlusion;
mod opengl;
mod painter;
mod proxy;
mod scene;
mod shadows;
mod target;
#[cfg(test)]
mod tests;
mod textures;
mod tiled_picture;
mod uses;
mod vertex;

pub use camera::Camera;
#[cfg(test)]
pub use chunk::SceneLayer;
#[cfg(test)]
pub use headless::with_bare_opengl;
pub use headless::with_opengl;
use legend::{credit_picture, legend_picture};
pub use look::{Look, Style, Viewpoint};
pub use opengl::{ViewTexture, bind_window_framebuffer, check_errors};
pub use painter::Painter;
pub use scene::{Additions, Scene};
pub use target::Target;
pub use tiled_picture::{TiledPicture, to_png};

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
    #[error("OpenGL ran out of memory; close other programs, or draw a smaller picture")]
    OutOfMemory,
    #[error("the graphics driver was reset")]
    ContextLost,
    #[error("OpenGL failed with its error {0:#x}")]
    Refused(u32),
    #[error("cannot make the PNG: {0}")]
    Png(#[from] image::ImageError),
}
