//! One frame of the viewport: moving the camera, painting the model, and then the tool.

use super::gpu::{Gpu, Graphics};
use super::state::{Tool, Viewport};
use super::walk::{self, Walk};
use super::{compass, marks, rays, storey};
use crate::editor::building::offers::Offer;
use crate::editor::building::placing::Place;
use crate::editor::building::sketching::Outline;
use crate::editor::edits::materials::Swatch;
use crate::editor::session::Session;
use crate::editor::theme::{self, icons, space};
use crate::editor::widgets::{self, scrolled};
use crate::editor::wording::{spaced, wire_name};
use crate::geometry::Plane;
use crate::render::{self, Look, RenderError, Scene, Viewpoint};
use crate::shape::Shapes;
use eframe::egui::*;
use glam::{DAffine3, DVec2, DVec3};
use std::sync::Arc;

/// On screen, how near to an outline's first point a click is meant to close it.
const CLOSING_CLICK: f32 = 12.0;

/// What the view asks the rest of the window for.
pub enum ViewportRequest {
    Drawn(Outline),
    /// The place for this has been clicked.
    Place(Offer, Place),
    /// What has been clicked is to have this material.
    Paint(&'static Swatch),
    /// For what has been picked, at a place on screen.
    Menu(Pos2),
    /// The selection has changed, and should be found on the canvas.
    Reveal,
}

impl Viewport {
    pub fn show(
        &mut self,
        ui: &mut Ui,
        session: &mut Session,
        graphics: &mut dyn Graphics,
    ) -> Option<ViewportRequest> {
        let (rect, response) =
            ui.allocate_exact_size(ui.available_size().max(Vec2::splat(8.0)), Sense::CLICK | Sense::DRAG);
        response.widget_info(|| WidgetInfo::labeled(WidgetType::Image, true, "View of the model"));
        ui.shrink_clip_rect(rect);
        self.rect = Some(rect);
        self.keep_framed(session, ui.input(|input| input.pointer.any_down()));
        match self.tool {
            Tool::Walk(Walk::Walking) => {
                walk::steer(&mut self.camera, ui, &response, &session.evaluated.scene)
            }
            _ => self.navigate(ui, &response, &session.evaluated.scene),
        }
        self.paint(ui, session, graphics);
        let request = self.use_tool(ui, &response, session);
        if compass::show(ui, &self.projection(), session.evaluated.report.true_north()) {
            let is_above = self.viewpoint() == Some(Viewpoint::Plan);
            self.look_from(if is_above { Viewpoint::Perspective } else { Viewpoint::Plan }, session);
            ui.ctx().request_repaint();
        }
        self.picture_guide(ui);
        self.captions(ui, session);
        request
    }

    fn navigate(&mut self, ui: &Ui, response: &Response, scene: &Scene) {
        let projection = self.projection();
        let pressed = ui
            .input(|input| input.pointer.press_origin())
            .filter(|_| response.dragged_by(PointerButton::Primary));
        let is_claimed = !self.has_tool()
            && pressed.is_some_and(|at| {
                self.fitting.claims(at) || self.points.claims(at) || self.junctions.is_dragging()
            });
        let drag = if is_claimed { Vec2::ZERO } else { response.drag_delta() };
        // A parallel view is for drawing in, so a drag moves the paper.
        let orbits = !ui.input(|input| input.modifiers.shift)
            && (!self.camera.is_parallel || ui.input(|input| input.modifiers.alt));
        if response.dragged_by(PointerButton::Primary) && orbits {
            self.camera.orbit(DVec2::new(drag.x.into(), drag.y.into()) * 0.35);
        } else {
            self.camera.pan(projection.in_heights(drag));
        }
        if let Some(pointer) =
            ui.input(|input| input.pointer.hover_pos()).filter(|_| ui.rect_contains_pointer(projection.rect))
        {
            let (pan, zoom) = scrolled(ui);
            self.camera.pan(projection.in_heights(pan));
            // Each step goes a share of the way to what is pointed at, so it never passes through.
            if zoom > 1.0 {
                let item = rays::item_at(scene, &projection, pointer, self.cutting_plane());
                let ground = || projection.on_plane(pointer, DVec3::ZERO, DVec3::Y);
                let is_nearer =
                    |point: &DVec3| self.camera.depth_of(*point) < self.camera.depth_of(self.camera.target);
                let stands_on_ground = scene.bounds.min.y >= -1.0;
                let place = item
                    .map(|hit| hit.point)
                    .or_else(|| ground().filter(|point| stands_on_ground && is_nearer(point)));
                if let Some(place) = place {
                    self.camera.focus_on(place);
                }
            }
            if zoom != 1.0 {
                self.camera.zoom(zoom.into(), projection.in_heights(pointer - projection.rect.center()));
            }
        }
    }

    fn use_tool(
        &mut self,
        ui: &mut Ui,
        response: &Response,
        session: &mut Session,
    ) -> Option<ViewportRequest> {
        let projection = self.projection();
        let cut = self.cutting_plane();
        if !matches!(self.tool, Tool::Select | Tool::Place(..) | Tool::Brush(_)) {
            self.pointing.forget();
        }
        let floor = self.chosen_floor(session);
        floor.iter().for_each(|floor| storey::annotate(ui, &projection, session, floor));
        match &mut self.tool {
            Tool::Sketch(sketch, ..) => {
                let floor = floor.filter(|_| sketch.kind.plane() == Plane::Plan);
                let frame = floor.map_or(DAffine3::IDENTITY, |floor| floor.item.frame);
                let outline = sketch.show(ui, response, &projection, session, frame)?;
                if outline.kind.is_region() && !outline.is_closed && response.clicked() {
                    self.first_point = projection
                        .project(session.evaluated.focus().host.transform_point3(outline.points[0]));
                }
                Some(ViewportRequest::Drawn(outline))
            }
            Tool::Place(offer, place) => {
                let is_clicked = self.pointing.show(ui, response, &projection, session, cut);
                is_clicked.then(|| ViewportRequest::Place(offer.clone(), *place))
            }
            Tool::Brush(swatch) => {
                // A second click on a bay would pick its whole wall.
                if response.clicked() {
                    session.selection.clear();
                }
                let is_clicked = self.pointing.show(ui, response, &projection, session, cut);
                (is_clicked && response.clicked() && session.picked().is_some())
                    .then_some(ViewportRequest::Paint(swatch))
            }
            Tool::Tape(tape) => {
                tape.show(ui, response, &projection, &session.evaluated.scene, cut);
                None
            }
            Tool::Walk(walk) => {
                let place = match walk {
                    Walk::ChoosingPlace if response.clicked() => response.interact_pointer_pos()?,
                    Walk::ChoosingPlace if widgets::is_pressed(ui.ctx(), Key::Enter) => {
                        projection.rect.center()
                    }
                    _ => return None,
                };
                self.camera = walk::standing_at(&session.evaluated.scene, &projection, place, cut)?;
                self.look.section = None;
                *walk = Walk::Walking;
                ui.ctx().request_repaint();
                None
            }
            Tool::Select => {
                if response.clicked()
                    && let Some((first, click)) = self.first_point.take().zip(response.interact_pointer_pos())
                    && first.distance(click) < CLOSING_CLICK
                {
                    return None;
                }
                self.gizmo.show(ui, &projection, session);
                self.points.show(ui, response, &projection, session);
                self.junctions.show(ui, &projection, session);
                self.sizes.show(ui, &projection, session);
                self.fitting.show(ui, response, &projection, session);
                let is_clicked = self.pointing.show(ui, response, &projection, session, cut);
                let menu = response.interact_pointer_pos().filter(|_| response.secondary_clicked());
                is_clicked.then(|| menu.map_or(ViewportRequest::Reveal, ViewportRequest::Menu))
            }
        }
    }

    /// Shades what a picture will leave out. It has all of the view's height.
    fn picture_guide(&self, ui: &Ui) {
        let Some(shape) = self.picture_shape else { return };
        let view = self.projection().rect;
        let kept = Rect::from_center_size(view.center(), vec2(view.height() * shape, view.height()));
        for lost in [view.with_max_x(kept.left()), view.with_min_x(kept.right())] {
            ui.painter().rect_filled(lost, 0.0, theme::VEIL);
        }
        ui.painter().rect_stroke(kept, 0.0, Stroke::new(2.0, theme::BRIGHT), StrokeKind::Inside);
        let text = if kept.width() > view.width() + 1.0 {
            "The picture is wider than this"
        } else {
            "This will be in the picture"
        };
        marks::reading(ui, view.center_top() + vec2(0.0, 16.0), text, text);
    }

    fn paint(&mut self, ui: &mut Ui, session: &mut Session, graphics: &mut dyn Graphics) {
        let rect = self.projection().rect;
        let hovered = Shapes::from_iter(self.pointing.hovered.clone());
        self.overlay.update(
            ui.ctx(),
            session,
            [hovered, self.highlighted.clone()],
            self.cutting_plane(),
            self.shows_figure,
        );
        let scene = self.stand_in.as_ref().unwrap_or(&session.evaluated.scene).clone();
        self.draw(ui, &scene, graphics);
        match &self.gpu {
            Some(Ok(gpu)) => {
                // OpenGL's rows run upward.
                let flipped = Rect::from_min_max(pos2(0.0, 1.0), pos2(1.0, 0.0));
                ui.painter().image(gpu.shown_as, rect, flipped, Color32::WHITE);
            }
            Some(Err(error)) => {
                let advice =
                    format!("The graph can still be edited, checked and exported. The cause: {error}.");
                widgets::empty_state(
                    &mut widgets::zone(ui, "no view", rect),
                    icons::WARNING,
                    "The model cannot be shown",
                    &advice,
                );
            }
            None => {}
        }
        super::legend::show(ui, rect, &scene.legends);
    }

    /// After a failure it starts afresh with the next model or size of view, which may need less.
    fn draw(&mut self, ui: &Ui, scene: &Arc<Scene>, graphics: &mut dyn Graphics) {
        let Some(gl) = graphics.gl() else { return };
        let pixels = self.projection().rect.size() * ui.pixels_per_point();
        let size = [pixels.x, pixels.y].map(|side| (side.round() as u32).clamp(1, 8192));
        // An error of egui's own is none of the view's.
        if let Err(lost @ RenderError::ContextLost) = render::check_errors(&gl) {
            self.gpu = Some(Err(lost));
            return;
        }
        let look = self.look_on_screen();
        let attempt = (Arc::as_ptr(scene).addr(), size);
        if std::mem::replace(&mut self.last_attempt, attempt) != attempt {
            self.gpu.take_if(|gpu| gpu.is_err());
        }
        if let Ok(gpu) = self.gpu.get_or_insert_with(|| Gpu::new(gl.clone(), graphics)) {
            gpu.painter.line_pixels = ui.pixels_per_point().into();
            gpu.hurry(ui.input(|input| input.pointer.any_down() || !input.keys_down.is_empty()));
            if let Err(error) = gpu.draw([scene, &self.overlay.scene], self.camera, look, size) {
                self.gpu = Some(Err(error));
            }
        }
        render::bind_window_framebuffer(&gl);
    }

    /// The backdrop suits the theme. In a floor's plan the sun stands overhead, so that no shadow lies across the rooms.
    fn look_on_screen(&self) -> Look {
        let is_plan =
            self.look.section.is_some() && self.moment.is_none() && self.viewpoint() == Some(Viewpoint::Plan);
        let [bearing, height] = self.look.sun;
        let has_dark_backdrop = theme::is_dark() && self.picture_shape.is_none();
        Look { sun: [bearing, if is_plan { 90.0 } else { height }], has_dark_backdrop, ..self.look }
    }

    fn captions(&self, ui: &Ui, session: &Session) {
        // What is smaller than a pixel is not missed.
        let least = self.gpu.iter().flatten().map(|gpu| gpu.painter.least_pixels).find(|least| *least > 1.0);
        let hint = match &self.tool {
            Tool::Sketch(sketch, ..) => Some(sketch.hint().to_owned()),
            Tool::Place(offer, place) => Some(format!(
                "Click the {} where the {} should go. Esc cancels.",
                place.noun(),
                spaced(&offer.name)
            )),
            Tool::Brush(swatch) => {
                Some(format!("Click what should be {}. Esc puts the brush away.", swatch.name))
            }
            Tool::Tape(_) => {
                Some("Click two points to measure between them. Esc puts the tape away.".to_owned())
            }
            Tool::Walk(walk) => Some(walk.hint().to_owned()),
            Tool::Select => None,
        };
        let captions = [
            hint,
            session
                .preview()
                .map(|wire| format!("Previewing “{}”. Esc shows the outputs again.", wire_name(wire))),
            session
                .picked()
                .filter(|_| !session.trail().is_empty())
                .map(|_| "The choice is shown on the group's first run, and holds for them all.".to_owned()),
            session.evaluated.is_stale.then(|| "This is the last good model: see the problems.".to_owned()),
            session.evaluated.report.is_draft.then(|| {
                let what = if session.evaluated.scene.legends.is_empty() { "model" } else { "study" };
                format!("This is a coarse {what}; the full one follows.")
            }),
            least.map(|least| {
                format!(
                    "Parts under {} pixels are simplified here. Pictures and exports have all.",
                    least.ceil()
                )
            }),
        ];
        let mut at = self.projection().rect.min + vec2(space::LARGE + space::SMALL, space::LARGE);
        for text in captions.into_iter().flatten() {
            at.y = widgets::plate(ui.painter(), at, Align2::LEFT_TOP, text).bottom() + space::MEDIUM;
        }
    }
}
