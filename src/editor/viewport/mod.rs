//! The 3D view, and the tools that work in it.

mod compass;
mod gizmo;
mod gpu;
mod lens;
mod overlay;
mod pick;
mod points;
mod sketch;
mod snap;
mod tape;
mod toolbar;

pub use lens::Lens;
pub use sketch::Outline;

use super::actions::Action;
use super::session::Session;
use super::theme;
use crate::document::Table;
use crate::geometry::Bounds;
use crate::render::{Camera, Look, RenderError, Section, Viewpoint};
use eframe::egui::*;
use glam::{DVec2, DVec3};
use gpu::Gpu;
use sketch::Sketch;

/// How far the wheel or a trackpad asks to pan, and to zoom.
pub fn scrolled(ui: &Ui) -> (Vec2, f32) {
    ui.input(|input| {
        let (mut pan, mut zoom) = (Vec2::ZERO, 1.0);
        for event in &input.events {
            match *event {
                Event::MouseWheel { unit: MouseWheelUnit::Point, delta, modifiers, .. }
                    if !modifiers.command =>
                {
                    pan += delta
                }
                Event::MouseWheel { unit: MouseWheelUnit::Point, delta, .. } => {
                    zoom *= (delta.y / 200.0).exp()
                }
                Event::MouseWheel { delta, .. } => zoom *= 1.15_f32.powf(delta.y.clamp(-8.0, 8.0)),
                Event::Zoom(factor) => zoom *= factor,
                _ => {}
            }
        }
        (pan, zoom)
    })
}

/// What the primary button does, besides orbiting.
#[derive(Default)]
enum Tool {
    #[default]
    Select,
    /// With the camera to go back to.
    Sketch(Sketch, Camera),
    Tape(tape::Tape),
}

/// What the view asks the rest of the window for.
pub enum Request {
    Act(Action),
    /// A node that has been drawn, by its name and fields.
    Add(&'static str, Table),
    /// The selection has changed, and should be found on the canvas.
    Reveal,
}

#[derive(Default)]
pub struct Viewport {
    pub camera: Camera,
    pub look: Look,
    pub shows_figure: bool,
    rect: Option<Rect>,
    /// The document whose first model has been framed.
    framed: u64,
    /// While a model is built up from nothing, the view keeps it in frame, until the camera is moved from here.
    following: Option<(Camera, Bounds)>,
    tool: Tool,
    gizmo: gizmo::Gizmo,
    points: points::Points,
    pub overlay: overlay::Overlay,
    /// Set up on the first frame that has OpenGL.
    gpu: Option<Result<Gpu, RenderError>>,
}

impl Viewport {
    pub fn lens(&self) -> Lens {
        Lens {
            camera: self.camera,
            rect: self.rect.unwrap_or(Rect::from_min_size(Pos2::ZERO, vec2(800.0, 500.0))),
        }
    }

    /// Fits the selected nodes' shapes into view, or else the whole model.
    pub fn frame(&mut self, session: &Session, selection: bool) {
        let selected = session.selected_shapes().into_iter().filter(|_| selection);
        let selected = selected.fold(Bounds::EMPTY, |all, shapes| {
            shapes.iter().fold(all, |all, item| all.union(item.rough_bounds()))
        });
        let aspect = self.lens().rect.aspect_ratio().clamp(0.1, 10.0).into();
        self.camera.frame(
            if selected.is_empty() { &session.baked.drawing.extent } else { std::slice::from_ref(&selected) },
            aspect,
        );
    }

    pub fn look_from(&mut self, viewpoint: Viewpoint, session: &Session) {
        self.camera = viewpoint.turn(self.camera);
        self.frame(session, false);
    }

    /// Turns to face the outline's plane, and waits for clicks.
    pub fn start_sketch(&mut self, outline: Outline, session: &Session) {
        self.tool = Tool::Sketch(Sketch::new(outline), self.camera);
        self.camera = outline.camera();
        if outline.is_in_plan() && !session.baked.drawing.bounds.is_empty() {
            self.frame(session, false);
            self.camera.distance = (1.5 * self.camera.distance).max(20.0);
        }
    }

    pub fn toggle_tape(&mut self) {
        self.tool =
            if matches!(self.tool, Tool::Tape(_)) { Tool::Select } else { Tool::Tape(tape::Tape::default()) };
    }

    pub fn toggle_section(&mut self, session: &Session) {
        let bounds = session.baked.drawing.bounds;
        let level = if bounds.is_empty() {
            1.2
        } else {
            (bounds.min.y.max(0.0) + 1.2).min(bounds.centre().y.max(bounds.min.y))
        };
        self.look.section = self.look.section.xor(Some(Section { axis: 1, level }));
    }

    /// A sketch takes digits, Enter and Backspace for itself.
    pub fn is_sketching(&self) -> bool {
        matches!(self.tool, Tool::Sketch(..))
    }

    /// Puts the tool down. Gives whether there was one.
    pub fn escape(&mut self) -> bool {
        match std::mem::take(&mut self.tool) {
            Tool::Select => return false,
            Tool::Sketch(_, before) => self.camera = before,
            Tool::Tape(_) => {}
        }
        true
    }

    /// Drops what lives on the GPU, while there still is one.
    pub fn release(&mut self) {
        self.gpu = None;
    }

    pub fn show(&mut self, ui: &mut Ui, session: &mut Session, frame: &mut eframe::Frame) -> Option<Request> {
        let action = Frame::new()
            .fill(ui.visuals().panel_fill)
            .inner_margin(Margin::symmetric(6, 3))
            .show(ui, |ui| toolbar::show(ui, self, session))
            .inner;
        ui.add_space(-ui.spacing().item_spacing.y);
        let (rect, response) =
            ui.allocate_exact_size(ui.available_size().max(Vec2::splat(8.0)), Sense::CLICK | Sense::DRAG);
        ui.shrink_clip_rect(rect);
        self.rect = Some(rect);
        if self.framed != session.document && !session.baked.drawing.bounds.is_empty() && !self.is_sketching()
        {
            (self.framed, self.camera) = (session.document, Camera::default());
            self.frame(session, false);
            self.following =
                session.history().can_undo().then_some((self.camera, session.baked.drawing.bounds));
        }
        let (bounds, is_held) = (session.baked.drawing.bounds, ui.input(|input| input.pointer.any_down()));
        if self
            .following
            .is_some_and(|(camera, old)| camera == self.camera && old.union(bounds) != old && !is_held)
        {
            self.frame(session, false);
            self.following = Some((self.camera, bounds));
        }
        self.navigate(ui, &response);
        self.paint(ui, session, frame);
        let request = self.use_tool(ui, &response, session);
        let turned = compass::show(ui, &self.lens()).map(Action::LookFrom);
        self.captions(ui, session);
        action.or(turned).map(Request::Act).or(request)
    }

    fn navigate(&mut self, ui: &Ui, response: &Response) {
        let (lens, drag) = (self.lens(), response.drag_delta());
        // A parallel view is for drawing in, so a drag moves the paper.
        let orbits = !ui.input(|input| input.modifiers.shift)
            && (!self.camera.is_parallel || ui.input(|input| input.modifiers.alt));
        if response.dragged_by(PointerButton::Primary) && orbits {
            self.camera.orbit(DVec2::new(drag.x.into(), drag.y.into()) * 0.35);
        } else {
            self.camera.pan(lens.in_heights(drag));
        }
        if let Some(pointer) =
            ui.input(|input| input.pointer.hover_pos()).filter(|_| ui.rect_contains_pointer(lens.rect))
        {
            let (pan, zoom) = scrolled(ui);
            self.camera.pan(lens.in_heights(pan));
            if zoom != 1.0 {
                self.camera.zoom(zoom.into(), lens.in_heights(pointer - lens.rect.center()));
            }
        }
    }

    fn use_tool(&mut self, ui: &mut Ui, response: &Response, session: &mut Session) -> Option<Request> {
        let (lens, knife) = (self.lens(), self.look.section.map(|section| section.knife(&self.camera)));
        match &mut self.tool {
            Tool::Sketch(sketch, _) => {
                let (name, fields) = sketch.show(ui, response, &lens, session)?;
                self.escape();
                Some(Request::Add(name, fields))
            }
            Tool::Tape(tape) => {
                tape.show(ui, response, &lens, &session.baked.drawing, knife);
                None
            }
            Tool::Select => {
                self.gizmo.show(ui, &lens, session);
                self.points.show(ui, &lens, session);
                let pointer = response.interact_pointer_pos().filter(|_| response.clicked())?;
                let hit = pick::item_at(&session.baked.drawing, &lens, pointer, knife);
                session.selection = hit.and_then(|hit| pick::maker(session, hit.item)).into_iter().collect();
                Some(Request::Reveal)
            }
        }
    }

    fn paint(&mut self, ui: &Ui, session: &Session, frame: &mut eframe::Frame) {
        let rect = self.lens().rect;
        self.overlay.update(
            ui.ctx(),
            session,
            self.look.section.map(|section| section.knife(&self.camera)),
            self.shows_figure,
        );
        if let Some(gl) = frame.gl().cloned().filter(|_| self.gpu.is_none()) {
            self.gpu = Some(Gpu::new(gl, frame));
        }
        match &mut self.gpu {
            Some(Ok(gpu)) => {
                let pixels = rect.size() * ui.pixels_per_point();
                let size = [pixels.x, pixels.y].map(|side| (side.round() as u32).clamp(1, 8192));
                gpu.draw([&session.baked.drawing, &self.overlay.drawing], self.camera, self.look, size);
                // OpenGL's rows run upward.
                ui.painter().image(
                    gpu.shown_as,
                    rect,
                    Rect::from_min_max(pos2(0.0, 1.0), pos2(1.0, 0.0)),
                    Color32::WHITE,
                );
            }
            Some(Err(error)) => {
                let text = format!(
                    "{error}.\nThe graph can still be edited, and these need no OpenGL: corbel stats, export, check, replay."
                );
                ui.painter().text(
                    rect.center(),
                    Align2::CENTER_CENTER,
                    text,
                    FontId::proportional(14.0),
                    theme::bad(),
                );
            }
            None => {}
        }
    }

    fn captions(&self, ui: &Ui, session: &Session) {
        let share =
            self.gpu.iter().flatten().map(|gpu| gpu.painter.stage.share_shown).find(|share| *share < 1.0);
        let hint = match &self.tool {
            Tool::Sketch(sketch, _) => Some(sketch.hint()),
            Tool::Tape(_) => Some("Click two points to measure between them. Esc puts the tape away."),
            Tool::Select => None,
        };
        let captions = [
            hint.map(str::to_owned),
            session.preview().map(|wire| format!("Previewing {wire}. Esc shows the outputs again.")),
            session.baked.is_stale.then(|| "This is the last good model: see the problems.".to_owned()),
            share.map(|share| {
                format!(
                    "Only {:.1}% of the copies are drawn, to keep the window live. Exports have all.",
                    100.0 * share
                )
            }),
        ];
        for (line, text) in captions.into_iter().flatten().enumerate() {
            lens::tag(
                ui.painter(),
                self.lens().rect.min + vec2(14.0, 12.0 + 26.0 * line as f32),
                Align2::LEFT_TOP,
                text,
            );
        }
    }
}

/// The colours of X, Y and Z.
const AXES: [Color32; 3] = [
    Color32::from_rgb(0xe0, 0x45, 0x45),
    Color32::from_rgb(0x3f, 0xa8, 0x3f),
    Color32::from_rgb(0x3d, 0x74, 0xe8),
];

/// A length as it should stand in a file: rounded to a hundredth of a millimetre.
fn neat(point: DVec3) -> DVec3 {
    (point * 1e5).round() / 1e5 + 0.0
}
