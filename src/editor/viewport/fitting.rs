//! The handles of a picked window, door or the like, and its distances to its neighbours.

use super::marks;
use super::projection::Projection;
use super::{rays, storey};
use crate::base::words::rounded;
use crate::editor::building::exceptions;
use crate::editor::building::fittings::Fittings;
use crate::editor::edits::exposing;
use crate::editor::session::Session;
use crate::editor::theme;
use crate::editor::widgets;
use crate::geometry::{Bounds, SURVEY};
use crate::node::{Handle, Input};
use crate::render::Scene;
use crate::shape::{Class, Item};
use eframe::egui::*;
use glam::{DAffine3, DVec3};
use smol_str::SmolStr;

/// In metres: the steps of a drag, the least wall that it leaves at the end of a panel, and how far neighbours are looked for.
const STEPS: [f64; 2] = [0.05, 0.1];
const PIER: f64 = 0.1;
const FURTHEST: f64 = 30.0;
/// On screen: a step is at least so long, and a drag settles on a line that is so near.
const LEAST_STEP: f64 = 3.0;
const PULL: f64 = 4.0;

#[derive(Default)]
pub struct FittingHandles {
    /// Where it was last seen.
    on_screen: Option<Rect>,
    dragged: Option<Dragged>,
}

struct Dragged {
    input: Input,
    /// The way in the panel's frame in which the value grows, and by how much for each metre.
    axis: DVec3,
    rate: f64,
    /// As it was when the drag began.
    start: f64,
    bounds: Bounds,
    /// The changes that would bring it in line with another.
    in_line: Vec<f64>,
    /// When one side is dragged, the input that slides it so that the other side stays, with its value at the start.
    slide: Option<(SmolStr, f64)>,
}

/// A fitting as it is shown.
struct Shown<'a> {
    fittings: &'a Fittings,
    /// Its panel's, in the world.
    frame: DAffine3,
    /// In that frame.
    bounds: Bounds,
    projection: &'a Projection,
}

impl Shown<'_> {
    /// A point of the panel's plane.
    fn at(&self, x: f64, y: f64) -> DVec3 {
        self.frame.transform_point3(DVec3::new(x, y, 0.0))
    }

    fn grasp(&self, session: &Session, handle: Handle, axis: DVec3) -> Option<Dragged> {
        let input = self.fittings.handled(session, handle)?;
        let written = exceptions::number_for(session, &self.fittings.node, &input.name, &self.fittings.host)?;
        // A size may be left to its node, or be more than its panel has room for.
        let start = match handle {
            Handle::Width if written <= 0.0 => self.bounds.size().x,
            Handle::Width => written.min(self.bounds.size().x),
            Handle::Height => written.min(self.bounds.size().y),
            _ => written,
        };
        let in_line =
            if handle == Handle::Along { self.in_line(&session.evaluated.scene) } else { Vec::new() };
        let slide = if handle == Handle::Width { self.slide(session) } else { None };
        // Without that, both sides move.
        let rate = if handle == Handle::Width && slide.is_none() { 2.0 } else { 1.0 };
        Some(Dragged { input, axis, rate, start, bounds: self.bounds, in_line, slide })
    }

    /// Many windows together grow about their middles, and so stay in their places.
    fn slide(&self, session: &Session) -> Option<(SmolStr, f64)> {
        if session.picked()?.widening.is_some() {
            return None;
        }
        let input = self.fittings.handled(session, Handle::Along)?.name;
        let start = exceptions::number_for(session, &self.fittings.node, &input, &self.fittings.host)?;
        Some((input, start))
    }

    /// How far it is from the middle of its panel, and from those of the openings above and below.
    fn in_line(&self, scene: &Scene) -> Vec<f64> {
        let reach = DVec3::new(self.fittings.host.geometry.bounds().size().x, FURTHEST, 0.0);
        let around =
            Bounds { min: self.bounds.min - reach, max: self.bounds.max + reach }.transformed(&self.frame);
        let near = rays::items_near(scene, around);
        let others = near.filter(|item| item.class().is_some_and(Class::fills_opening));
        let others =
            others.map(|item| item.geometry.bounds().transformed(&item.matrix_in(&self.frame)).centre());
        let own = self.bounds.centre();
        let others = others
            .filter(|other| (other.y - own.y).abs() > self.bounds.size().y && (other.z - own.z).abs() < 0.2);
        others.map(|other| other.x).chain([0.0]).map(|x| x - own.x).collect()
    }

    /// How far the pointer has gone along an axis of the panel since it was pressed.
    fn travel(&self, ui: &Ui, bounds: &Bounds, axis: DVec3) -> Option<f64> {
        let (pressed, pointer) =
            ui.input(|input| input.pointer.press_origin().zip(input.pointer.latest_pos()))?;
        let origin = self.frame.transform_point3(bounds.centre());
        let on_wall = |at: Pos2| {
            self.projection
                .on_plane(at, origin, self.frame.z_axis)
                .map(|point| self.frame.transform_vector3(axis).dot(point - origin))
        };
        let along = |at: Pos2| self.projection.along(at, origin, self.frame.transform_vector3(axis));
        let is_edge_on = self.projection.ray(pressed).1.dot(self.frame.z_axis).abs() < 0.2;
        if is_edge_on {
            Some(along(pointer)? - along(pressed)?)
        } else {
            Some(on_wall(pointer)? - on_wall(pressed)?)
        }
    }

    /// A drag on its body moves it along its wall, or else up.
    fn grasp_body(&self, ui: &Ui, session: &Session) -> Option<Dragged> {
        let [sideways, upward] =
            [DVec3::X, DVec3::Y].map(|axis| self.travel(ui, &self.bounds, axis).unwrap_or_default().abs());
        let is_seen_upright = self.projection.camera.axes().z_axis.y.abs() < 0.9;
        let raised = self
            .grasp(session, Handle::Sill, DVec3::Y)
            .filter(|_| upward > 2.0 * sideways && is_seen_upright);
        raised.or_else(|| self.grasp(session, Handle::Along, DVec3::X))
    }

    fn size_handles(&self, ui: &Ui, session: &Session) -> Option<Dragged> {
        let Bounds { min, max } = self.bounds;
        let middle = self.bounds.centre();
        let handles = [
            ("Drag the left side", Handle::Width, self.at(min.x, middle.y), DVec3::NEG_X),
            ("Drag the right side", Handle::Width, self.at(max.x, middle.y), DVec3::X),
            ("Drag the top", Handle::Height, self.at(middle.x, max.y), DVec3::Y),
        ];
        let centre = self.projection.project(self.at(middle.x, middle.y))?;
        let mut grasped = None;
        for (label, handle, place, axis) in handles {
            let place = self.projection.project(place).filter(|at| at.distance(centre) > 2.0);
            let Some(edge) = place.filter(|_| self.fittings.handled(session, handle).is_some()) else {
                continue;
            };
            // It stands clear of a small window, whose body must be free to drag.
            let at = edge + (edge - centre).normalized() * 8.0;
            let response = marks::handle(ui, at, label);
            let square = Rect::from_center_size(at, Vec2::splat(if response.hovered() { 11.0 } else { 8.0 }));
            ui.painter().rect(
                square,
                1.0,
                theme::BRIGHT,
                Stroke::new(2.0, theme::HANDLE),
                StrokeKind::Middle,
            );
            if response.drag_started_by(PointerButton::Primary) {
                grasped = self.grasp(session, handle, axis);
            }
        }
        grasped
    }

    fn drag(&self, ui: &Ui, session: &mut Session, dragged: &Dragged) -> Option<()> {
        let Dragged { input, axis, rate, start, bounds, in_line, slide } = dragged;
        let mut change = self.travel(ui, bounds, *axis)? * rate;
        let pixel = self.projection.metres_at(self.frame.translation);
        let is_free = ui.input(|input| input.modifiers.command);
        let step = if is_free { 0.001 } else { STEPS[usize::from(STEPS[0] < LEAST_STEP * pixel)] };
        let line = in_line
            .iter()
            .filter(|line| !is_free && (*line - change).abs() < PULL * pixel)
            .min_by(|a, b| (*a - change).abs().total_cmp(&(*b - change).abs()));
        change = line.copied().unwrap_or(((start + change) / step).round() * step - start);
        let panel = self.fittings.host.geometry.bounds();
        let (least, most) = match input.handle? {
            Handle::Along => (panel.min.x + PIER - bounds.min.x, panel.max.x - PIER - bounds.max.x),
            Handle::Width if slide.is_some() && axis.x > 0.0 => (f64::MIN, panel.max.x - PIER - bounds.max.x),
            Handle::Width if slide.is_some() => (f64::MIN, bounds.min.x - PIER - panel.min.x),
            Handle::Width => (f64::MIN, panel.size().x - 2.0 * PIER - bounds.size().x),
            _ => (f64::MIN, panel.max.y - PIER - bounds.max.y),
        };
        let usual = input.shown_range();
        let new = (start + change.clamp(least.min(0.0), most.max(0.0)))
            .max(if input.handle == Some(Handle::Along) { f64::MIN } else { usual.min });
        let new = (new * 1e3).round() / 1e3 + 0.0;
        let pointer = ui.input(|input| input.pointer.latest_pos())?;
        let told = if input.handle == Some(Handle::Along) {
            format!("moved {} m", rounded((new - start).abs(), 3))
        } else {
            format!("{} {} m", input.handle?.name(), rounded(new, 3))
        };
        widgets::plate(
            ui.painter(),
            pointer - vec2(0.0, 36.0),
            Align2::CENTER_BOTTOM,
            if line.is_some() { told + ", in line" } else { told },
        );
        if let Some((along, from)) = slide {
            self.set(session, along, ((from + axis.x * (new - start) / 2.0) * 1e4).round() / 1e4 + 0.0)?;
        }
        self.set(session, &input.name, new)
    }

    fn set(&self, session: &mut Session, input: &str, new: f64) -> Option<()> {
        let node = &self.fittings.node;
        let old = exceptions::number_for(session, node, input, &self.fittings.host)?;
        if (new - old).abs() > 1e-6 {
            let choice = self.fittings.choice(session)?;
            let usual = session.written(node, input)?;
            let is_usual =
                choice.is_everything() && self.fittings.value(session, input).as_ref() == Some(&usual);
            let value = if is_usual { exposing::moved_number(session, &usual, old, new) } else { new.into() };
            exceptions::set(session, node, input, Some(value), &choice);
        }
        Some(())
    }

    /// How much wall there is on one side, up to the next opening or corner.
    fn pier(&self, scene: &Scene, jamb: f64, way: f64) -> Option<f64> {
        let y = self.bounds.centre().y;
        let is_wall = |item: &Item| matches!(item.class(), None | Some(Class::Wall));
        // Just behind the face lies the next opening or an outer corner, and just before it an inner corner.
        let to_end = |z: f64| {
            let ends = [SURVEY, FURTHEST]
                .map(|gone| self.frame.transform_point3(DVec3::new(jamb + way * gone, y, z)));
            rays::first_face(scene, ends, is_wall).map(|(share, _)| SURVEY + share * (FURTHEST - SURVEY))
        };
        [-2.0 * SURVEY, 2.0 * SURVEY].into_iter().filter_map(to_end).reduce(f64::min)
    }

    fn dimensions(&self, ui: &Ui, scene: &Scene) -> Option<()> {
        let Bounds { min, max } = self.bounds;
        let corners = [[min.x, min.y], [max.x, min.y], [max.x, max.y], [min.x, max.y]];
        let outline: Option<Vec<Pos2>> =
            corners.into_iter().map(|[x, y]| self.projection.project(self.at(x, y))).collect();
        ui.painter().add(Shape::closed_line(outline?, Stroke::new(2.0, theme::HANDLE)));
        for (jamb, way, side) in [(min.x, -1.0, "left"), (max.x, 1.0, "right")] {
            let Some(pier) = self.pier(scene, jamb, way) else { continue };
            let [from, to] = [jamb, jamb + way * pier].map(|x| self.projection.project(self.at(x, min.y)));
            let (from, to) = from.zip(to)?;
            let tick = (to - from).normalized().rot90() * 4.0;
            for ends in [[from, to], [to - tick, to + tick]] {
                ui.painter().line_segment(ends, Stroke::new(1.5, theme::HANDLE));
            }
            let text = format!("{} m", rounded(pier, 2));
            let at = from + (to - from).normalized() * (from.distance(to) / 2.0).max(26.0) + vec2(0.0, 14.0);
            marks::reading(ui, at, &format!("{text} to the {side}"), &text);
        }
        Some(())
    }
}

impl FittingHandles {
    /// Whether a drag from this place is its own, and not the camera's.
    pub fn claims(&self, pressed: Pos2) -> bool {
        self.dragged.is_some() || self.on_screen.is_some_and(|rect| rect.contains(pressed))
    }

    pub fn show(
        &mut self,
        ui: &Ui,
        response: &Response,
        projection: &Projection,
        session: &mut Session,
    ) -> Option<()> {
        self.dragged.take_if(|_| !marks::is_held(ui));
        let was_at = self.on_screen.take();
        let fittings = &Fittings::picked(session)?;
        let placement = session.evaluated.focus().host * session.picked()?.placement;
        let parts = fittings.parts(session);
        let on_panel =
            |part: &Item| part.geometry.bounds().transformed(&part.matrix_in(&fittings.host.frame));
        let bounds = parts.iter().map(on_panel).fold(Bounds::EMPTY, Bounds::union);
        if bounds.is_empty() {
            return None;
        }
        let shown = Shown { fittings, frame: placement * fittings.host.frame, bounds, projection };
        let placed = |part: Item| Item { frame: placement * part.frame, ..part };
        storey::swings(ui, projection, parts.into_iter().map(placed));
        shown.dimensions(ui, &session.evaluated.scene);
        if [Handle::Along, Handle::Sill].into_iter().any(|handle| fittings.handled(session, handle).is_some())
        {
            let corners = bounds.corners().map(|corner| shown.frame.transform_point3(corner));
            self.on_screen = Some(projection.rect_around(corners).expand(4.0));
        }
        let is_on_it = |at: Option<Pos2>| at.zip(was_at).is_some_and(|(at, rect)| rect.contains(at));
        if is_on_it(response.hover_pos()) {
            ui.ctx().set_cursor_icon(CursorIcon::Move);
        }
        let is_pressed = response.drag_started_by(PointerButton::Primary)
            && is_on_it(ui.input(|input| input.pointer.press_origin()));
        let body = if is_pressed { shown.grasp_body(ui, session) } else { None };
        self.dragged = shown.size_handles(ui, session).or(body).or(self.dragged.take());
        shown.drag(ui, session, self.dragged.as_ref()?)
    }
}
