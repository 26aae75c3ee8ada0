//! What the viewport keeps between frames, and what commands ask of it.

use super::fitting::FittingHandles;
use super::gizmo::Gizmo;
use super::gpu::Gpu;
use super::junctions::Junctions;
use super::overlay::Overlay;
use super::pointing::Pointing;
use super::points::Points;
use super::projection::Projection;
use super::sizes::Sizes;
use super::sketch::{self, Sketch};
use super::storey;
use super::tape::Tape;
use super::walk::Walk;
use crate::editor::building::floors::{self, Floor};
use crate::editor::building::offers::Offer;
use crate::editor::building::placing::Place;
use crate::editor::building::sketching::SketchKind;
use crate::editor::edits::materials::{SWATCHES, Swatch};
use crate::editor::session::Session;
use crate::geometry::{Bounds, Plane, SURVEY};
use crate::render::{Camera, Look, RenderError, Scene, Style, Viewpoint};
use crate::shape::{Class, CuttingPlane, Section, Shapes};
use crate::study::Moment;
use eframe::egui::*;
use std::sync::Arc;

/// The pitch, in degrees, from which the floors of an open storey are seen.
const OVER_THE_WALLS: f64 = 50.0;

/// What the primary button does, besides orbiting.
#[derive(Default)]
pub(super) enum Tool {
    #[default]
    Select,
    /// With the camera and the section to go back to.
    Sketch(Sketch, Camera, Option<Section>),
    /// It waits for a click on the place where something is to be added.
    Place(Offer, Place),
    /// Each click paints what is under it.
    Brush(&'static Swatch),
    Tape(Tape),
    Walk(Walk),
}

/// What settles how much of a model is seen.
#[derive(Clone, Copy, PartialEq)]
struct Framing {
    camera: Camera,
    aspect: f64,
    /// The level at which a chosen storey is cut open.
    top: Option<f64>,
}

impl Framing {
    /// Boxes round what is left of the model.
    fn extent(&self, scene: &Scene) -> Vec<Bounds> {
        let top = self.top.unwrap_or(f64::INFINITY);
        let below = scene.extent().into_iter().filter(|own| own.min.y <= top);
        below.map(|own| Bounds { max: own.max.with_y(own.max.y.min(top)), ..own }).collect()
    }

    fn shows_all(&self, scene: &Scene) -> bool {
        let is_seen = |corner| {
            self.camera.project(corner).is_some_and(|at| at.x.abs() <= self.aspect / 2.0 && at.y.abs() <= 0.5)
        };
        self.extent(scene).iter().flat_map(Bounds::corners).all(is_seen)
    }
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
    /// As the last frame ended.
    last_framing: Option<Framing>,
    pub(super) tool: Tool,
    /// The shape of a picture that is about to be exported, as its width over its height.
    pub picture_shape: Option<f32>,
    pub(super) fitting: FittingHandles,
    pub(super) gizmo: Gizmo,
    pub(super) points: Points,
    pub(super) junctions: Junctions,
    /// The camera as it was before walls were drawn in plan.
    outdoors: Option<Camera>,
    /// Where on screen a footprint began that has just ended on a wall. A click there, out of habit, picks nothing.
    pub(super) first_point: Option<Pos2>,
    pub(super) sizes: Sizes,
    pub(super) pointing: Pointing,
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

    fn aspect(&self) -> f64 {
        self.projection().rect.aspect_ratio().clamp(0.1, 10.0).into()
    }

    /// Fits the selected nodes' shapes into view, or else the whole model.
    pub fn frame(&mut self, session: &Session, selection: bool) {
        let selected = if selection { session.selected_shapes() } else { Vec::new() };
        let items = selected.iter().flat_map(Shapes::iter);
        let selected = items.map(|item| item.rough_bounds()).fold(Bounds::EMPTY, Bounds::union);
        let extent = if selected.is_empty() {
            self.framing(session).extent(&session.evaluated.scene)
        } else {
            vec![selected]
        };
        self.camera.frame(&extent, self.aspect());
    }

    fn framing(&self, session: &Session) -> Framing {
        let top = match self.look.section {
            Some(Section::Across { level, .. }) if !self.is_cut_by_hand(session) => Some(level),
            _ => None,
        };
        Framing { camera: self.camera, aspect: self.aspect(), top }
    }

    /// A model that was all in view stays so when a pane opens beside it, or another storey is chosen.
    fn keep_all_in_view(&mut self, session: &Session) {
        let now = self.framing(session);
        let Some(before) = self.last_framing.replace(now) else { return };
        // In plan, storeys are compared by flipping between them.
        let is_other_storey = before.top != now.top && !now.camera.is_parallel;
        let has_changed = is_other_storey || before.aspect != now.aspect;
        if !has_changed
            || before.camera != now.camera
            || self.is_sketching()
            || !before.shows_all(&session.evaluated.scene)
        {
            return;
        }
        match now.top {
            Some(_) if is_other_storey => self.camera.pitch = self.camera.pitch.max(OVER_THE_WALLS),
            None if self.camera.pitch == OVER_THE_WALLS => self.camera.pitch = Camera::default().pitch,
            _ => {}
        }
        self.frame(session, false);
        if let Some((followed, _)) = self.following.as_mut().filter(|(camera, _)| *camera == now.camera) {
            *followed = self.camera;
        }
        self.last_framing = Some(Framing { camera: self.camera, ..now });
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
        self.keep_all_in_view(session);
        let has_outgrown =
            self.following.is_some_and(|(camera, old)| camera == self.camera && old.union(bounds) != old);
        if has_outgrown && !is_pointer_down {
            self.frame(session, false);
            self.following = Some((self.camera, bounds));
        }
    }

    /// `None` in a parallel view that has been turned by hand.
    pub fn viewpoint(&self) -> Option<Viewpoint> {
        if !self.camera.is_parallel {
            return Some(Viewpoint::Perspective);
        }
        Viewpoint::ALL
            .into_iter()
            .map(|(viewpoint, _)| viewpoint)
            .find(|own| own.turn(self.camera) == self.camera)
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

    /// Turns to face the outline's plane, and waits for clicks. A building is opened at the storey that has been chosen or
    /// pointed at, or else at its lowest.
    pub fn start_sketch(&mut self, kind: SketchKind, session: &Session) {
        self.put_tool_down();
        if self.look.section.is_none() || !self.camera.is_parallel {
            self.outdoors = None;
        }
        self.tool = Tool::Sketch(Sketch::new(kind), self.camera, self.look.section);
        self.camera = sketch::camera_for(kind);
        if kind.plane() != Plane::Plan || session.evaluated.scene.bounds.is_empty() {
            return;
        }
        let floors = floors::to_choose_from(session);
        let pointed = session
            .picked()
            .and_then(|picked| picked.last()?.0.storey.clone())
            .filter(|_| !kind.is_footprint());
        let pointed =
            floors.iter().find(|floor| pointed.as_ref().is_some_and(|own| own.number == floor.number()));
        let floor = self.chosen_floor(session).or(pointed.or(floors.first()).cloned());
        floor.iter().for_each(|floor| self.choose_floor(Some(floor), session));
        self.frame(session, false);
        if kind == SketchKind::Wall
            && let Some(floor) = floor
        {
            // An extension's floor lies against it.
            let beside = floors::near(session, &floor.item.rough_bounds().grown(SURVEY));
            let level = beside
                .iter()
                .map(|floor| floor.item.rough_bounds())
                .fold(floor.item.rough_bounds(), Bounds::union);
            self.camera
                .frame(&[level.transformed(&session.evaluated.focus().host).grown(1.0)], self.aspect());
        } else {
            self.camera.distance = (1.5 * self.camera.distance).max(20.0);
        }
    }

    /// The storey stays open and in plan when the sketch ends, until the whole building is shown again.
    pub fn stay_indoors(&mut self) {
        if let Tool::Sketch(_, camera, section) = &mut self.tool {
            *section = self.look.section;
            self.outdoors.get_or_insert(*camera);
        }
    }

    pub fn start_placing(&mut self, offer: Offer, place: Place, session: &Session) {
        self.put_tool_down();
        self.tool = Tool::Place(offer, place);
        if place.is_indoors() && self.chosen_floor(session).is_none() {
            self.choose_floor(floors::to_choose_from(session).first(), session);
        }
    }

    pub fn chosen_floor(&self, session: &Session) -> Option<Floor> {
        storey::chosen(session, self.look.section)
    }

    /// Whether there is a section, and not just where choosing a floor puts it.
    pub fn is_cut_by_hand(&self, session: &Session) -> bool {
        let at_floor = self.chosen_floor(session).map(|floor| storey::section_through(session, &floor));
        self.look.section.is_some() && self.look.section != at_floor
    }

    /// Hides what is above a floor, or shows all again.
    pub fn choose_floor(&mut self, floor: Option<&Floor>, session: &Session) {
        self.look.section = floor.map(|floor| storey::section_through(session, floor));
        if floor.is_none()
            && let Some(camera) = self.outdoors.take()
            && self.camera.is_parallel
        {
            self.camera = camera;
        }
    }

    pub fn is_drawing(&self, kind: SketchKind) -> bool {
        matches!(&self.tool, Tool::Sketch(sketch, ..) if sketch.kind == kind)
    }

    pub fn is_measuring(&self) -> bool {
        matches!(self.tool, Tool::Tape(_))
    }

    pub fn toggle_tape(&mut self) {
        self.toggle_tool(self.is_measuring(), Tool::Tape(Tape::default()));
    }

    fn toggle_tool(&mut self, is_in_hand: bool, tool: Tool) {
        self.put_tool_down();
        if !is_in_hand {
            self.tool = tool;
        }
    }

    pub fn is_placing(&self, class: Class) -> bool {
        matches!(&self.tool, Tool::Place(offer, _) if offer.name == class.name())
    }

    /// The material that a click paints with, while that tool is in hand.
    pub fn brush(&self) -> Option<&'static Swatch> {
        if let Tool::Brush(swatch) = self.tool { Some(swatch) } else { None }
    }

    pub fn take_brush(&mut self, swatch: &'static Swatch) {
        self.toggle_tool(false, Tool::Brush(swatch));
    }

    pub fn toggle_brush(&mut self) {
        self.toggle_tool(self.brush().is_some(), Tool::Brush(&SWATCHES[0]));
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
        self.toggle_tool(self.is_walking(), Tool::Walk(walk));
    }

    pub fn go_to(&mut self, camera: Camera, look: Look, moment: Option<Moment>) {
        self.put_tool_down();
        self.camera = camera;
        self.look = look;
        self.moment = moment;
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
        self.look.section = (!self.is_cut_by_hand(session)).then_some(Section::Across { axis: 1, level });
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
        if let Tool::Sketch(_, camera, section) = std::mem::take(&mut self.tool) {
            self.look.section = section;
            if self.outdoors.is_none() {
                self.camera = camera;
            }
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
