//! What the viewport keeps between frames, and what commands ask of it.

use super::gizmo::Gizmo;
use super::gpu::Gpu;
use super::legend::LegendCard;
use super::overlay::Overlay;
use super::pointing::Pointing;
use super::points::Points;
use super::projection::Projection;
use super::sizes::Sizes;
use super::sketch::{Sketch, SketchKind};
use super::tape::Tape;
use super::walk::Walk;
use crate::editor::session::Session;
use crate::geometry::Bounds;
use crate::render::{Camera, Look, RenderError, Scene, Style, Viewpoint};
use crate::shape::{CuttingPlane, Section, Shapes};
use crate::study::Moment;
use eframe::egui::*;
use std::sync::Arc;

/// What the primary button does, besides orbiting.
#[derive(Default)]
pub(super) enum Tool {
    #[default]
    Select,
    /// With the camera to go back to.
    Sketch(Sketch, Camera),
    Tape(Tape),
    Walk(Walk),
}

#[derive(Default)]
pub struct Viewport {
    /// What a row of the schedule stands for. It is shown in place of the selection.
    pub highlighted: Shapes,
    /// It is drawn in place of the model, as a comparison is.
    pub stand_in: Option<Arc<Scene>>,
    pub camera: Camera,
    pub look: Look,
    /// What the sun goes by, unless it is set by its angles.
    pub moment: Option<Moment>,
    pub shows_figure: bool,
    pub(super) rect: Option<Rect>,
    /// The one that was last on show.
    document: u64,
    /// The document whose first model has been framed.
    framed: u64,
    /// While a model is built up from nothing, the view keeps it in frame, until the camera is moved from here.
    following: Option<(Camera, Bounds)>,
    pub(super) tool: Tool,
    pub(super) gizmo: Gizmo,
    pub(super) points: Points,
    pub(super) sizes: Sizes,
    pub(super) pointing: Pointing,
    pub(super) legend: LegendCard,
    pub overlay: Overlay,
    /// Set up on the first frame that has OpenGL.
    pub(super) gpu: Option<Result<Gpu, RenderError>>,
    /// The address of the scene that was last drawn, and the size of the view then.
    pub(super) last_attempt: (usize, [u32; 2]),
}

impl Viewport {
    pub fn projection(&self) -> Projection {
        Projection {
            camera: self.camera,
            rect: self.rect.unwrap_or(Rect::from_min_size(Pos2::ZERO, vec2(800.0, 500.0))),
        }
    }

    /// Fits the selected nodes' shapes into view, or else the whole model.
    pub fn frame(&mut self, session: &Session, selection: bool) {
        let scene = &session.evaluated.scene;
        let selected = if selection { session.selected_shapes() } else { Vec::new() };
        let items = selected.iter().flat_map(Shapes::iter);
        let selected = items.map(|item| item.rough_bounds()).fold(Bounds::EMPTY, Bounds::union);
        let extent = if selected.is_empty() { scene.extent() } else { vec![selected] };
        let aspect = self.projection().rect.aspect_ratio().clamp(0.1, 10.0).into();
        self.camera.frame(&extent, aspect);
    }

    /// Gives each document a fresh view, frames its first model, and follows one that is being built up from nothing.
    pub(super) fn keep_framed(&mut self, session: &Session, is_pointer_down: bool) {
        let bounds = session.evaluated.scene.bounds;
        if std::mem::replace(&mut self.document, session.document) != session.document && !self.is_sketching()
        {
            self.camera = Camera::default();
            self.look.section = None;
            self.moment = None;
            self.put_tool_down();
            self.following = None;
        }
        if self.framed != session.document && !bounds.is_empty() && !self.is_sketching() {
            self.framed = session.document;
            self.camera = Camera::default();
            self.frame(session, false);
            self.following = session.history().can_undo().then_some((self.camera, bounds));
        }
        let has_outgrown =
            self.following.is_some_and(|(camera, old)| camera == self.camera && old.union(bounds) != old);
        if has_outgrown && !is_pointer_down {
            self.frame(session, false);
            self.following = Some((self.camera, bounds));
        }
    }

    /// Keeps the model in frame as it grows, until the camera is moved.
    pub fn follow(&mut self, session: &Session) {
        self.following = Some((self.camera, session.evaluated.scene.bounds));
    }

    /// The section plane, if it is on.
    pub fn cutting_plane(&self) -> Option<CuttingPlane> {
        self.look.cutting_plane(&self.camera)
    }

    pub fn next_style(&mut self) {
        self.look.style = Style::ALL[(self.look.style as usize + 1) % Style::ALL.len()].0;
    }

    pub fn look_from(&mut self, viewpoint: Viewpoint, session: &Session) {
        self.camera = viewpoint.turn(Camera { lens: Camera::default().lens, ..self.camera });
        if self.is_walking() {
            self.tool = Tool::Select;
        }
        self.frame(session, false);
    }

    /// Turns to face the outline's plane, and waits for clicks.
    pub fn start_sketch(&mut self, kind: SketchKind, session: &Session) {
        self.tool = Tool::Sketch(Sketch::new(kind), self.camera);
        self.camera = kind.camera();
        if kind.is_in_plan() && !session.evaluated.scene.bounds.is_empty() {
            self.frame(session, false);
            self.camera.distance = (1.5 * self.camera.distance).max(20.0);
        }
    }

    pub fn is_measuring(&self) -> bool {
        matches!(self.tool, Tool::Tape(_))
    }

    pub fn toggle_tape(&mut self) {
        self.tool = if self.is_measuring() { Tool::Select } else { Tool::Tape(Tape::default()) };
    }

    pub fn is_walking(&self) -> bool {
        matches!(self.tool, Tool::Walk(_))
    }

    /// A camera that is at about eye level already walks on from there.
    pub fn toggle_walk(&mut self) {
        let is_standing = self.camera.lens <= Camera::WIDE_LENS
            && self.camera.pitch.abs() < 30.0
            && !self.camera.is_parallel;
        let walk = if is_standing { Walk::Walking } else { Walk::ChoosingPlace };
        self.tool = if self.is_walking() { Tool::Select } else { Tool::Walk(walk) };
    }

    pub fn go_to(&mut self, camera: Camera, look: Look) {
        self.put_tool_down();
        self.camera = camera;
        self.look = look;
        self.moment = None;
    }

    /// Whether the tool in hand takes plain keys for itself.
    pub fn takes_keys(&self) -> bool {
        matches!(self.tool, Tool::Sketch(..) | Tool::Walk(Walk::Walking))
    }

    pub fn toggle_section(&mut self, session: &Session) {
        let bounds = session.evaluated.scene.bounds;
        let level = if bounds.is_empty() {
            1.2
        } else {
            (bounds.min.y.max(0.0) + 1.2).min(bounds.centre().y.max(bounds.min.y))
        };
        self.look.section = self.look.section.xor(Some(Section::Across { axis: 1, level }));
    }

    /// A sketch takes digits, Enter and Backspace for itself.
    pub fn is_sketching(&self) -> bool {
        matches!(self.tool, Tool::Sketch(..))
    }

    /// Whether a click does something other than select.
    pub fn has_tool(&self) -> bool {
        !matches!(self.tool, Tool::Select)
    }

    pub fn put_tool_down(&mut self) {
        if let Tool::Sketch(_, before) = std::mem::take(&mut self.tool) {
            self.camera = before;
        }
    }

    /// A small picture of another model, in the view's own look. `None` without OpenGL.
    pub fn thumbnail(&mut self, scene: &Arc<Scene>, camera: Camera, size: [u32; 2]) -> Option<ColorImage> {
        let look = Look { shows_grid: false, section: None, ..self.look };
        self.gpu.as_mut()?.as_mut().ok()?.thumbnail(scene, camera, look, size).ok()
    }

    pub fn has_lost_its_context(&self) -> bool {
        matches!(self.gpu, Some(Err(RenderError::ContextLost)))
    }

    /// The same view, with nothing that belongs to one window.
    pub fn for_another_window(&self) -> Self {
        Self { camera: self.camera, look: self.look, moment: self.moment, ..Self::default() }
    }

    /// Drops what lives on the GPU, while there still is one.
    pub fn release(&mut self) {
        self.gpu = None;
    }
}
