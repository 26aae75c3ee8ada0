//! The 3D view, and the tools that work in it.
//!
//! `state` holds `Viewport`: the camera, the look and the tool in hand. On each frame `show` has `gpu` paint the model and
//! its `overlay`, and then runs the tool. Tools draw with egui, through a `projection`.
//!
//! | Files | Job |
//! |---|---|
//! | `pointing`, `pick`, `rays` | Hovering and clicking; what a click means; what a ray meets |
//! | `fitting`, `gizmo`, `points`, `sizes` | The handles of a window, of a shape's place, of an outline, and of a height or a pitch |
//! | `sketch`, `snap` | Drawing an outline, and where its points come to rest |
//! | `storey` | The floor that is looked into, with its rooms' names and its doors' swings |
//! | `tape`, `walk` | Measuring and walking |
//! | `marks`, `compass`, `legend` | The labels and handles that tools share, north, and the key to a study |

mod compass;
mod fitting;
mod gizmo;
mod gpu;
mod junctions;
mod legend;
mod marks;
mod overlay;
mod pick;
mod pointing;
mod points;
mod projection;
mod rays;
mod show;
mod sizes;
mod sketch;
mod snap;
mod state;
mod storey;
mod tape;
mod walk;

pub use gpu::Graphics;
pub use pick::pick_item;
pub use show::ViewportRequest;
pub use state::Viewport;
