//! The 3D view, and the tools that work in it.
//!
//! `state` holds `Viewport`: the camera, the look and the tool in hand.
//! On each frame `show` has `gpu` paint the model and its `overlay`, and then runs the tool: `sketch`, `tape`, `walk`,
//! or `pointing`, which asks `pick` what lies under the pointer, with the handles of `gizmo`, `points` and `sizes`.
//! Tools draw with egui, through a `projection`, and `snap`
//! settles the points that they place. `marks` has the colours and labels that they share, and `compass` shows the axes.

mod compass;
mod gizmo;
mod gpu;
mod legend;
mod marks;
mod overlay;
mod pick;
mod pointing;
mod points;
mod projection;
mod show;
mod sizes;
mod sketch;
mod snap;
mod state;
mod tape;
mod walk;

pub use show::ViewportRequest;
pub use sketch::SketchKind;
pub use state::Viewport;
