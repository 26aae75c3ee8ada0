//! Clicking out a new outline.

use super::marks::{self, INK};
use super::projection::Projection;
use super::snap::{Snapped, WorkPlane, right_angles, round_lengths};
use crate::base::words::rounded;
use crate::document::{Table, Value};
use crate::editor::session::Session;
use crate::expression::Expression;
use crate::geometry::{FLUSH, Plane, Region};
use crate::render::{Camera, Viewpoint};
use eframe::egui::*;
use glam::{DVec2, DVec3};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum SketchKind {
    Footprint,
    Path,
    /// A closed section, for a sweep or an extrusion.
    Profile,
    /// A line of radii and heights.
    LatheProfile,
}

impl SketchKind {
    pub fn is_in_plan(self) -> bool {
        matches!(self, Self::Footprint | Self::Path)
    }

    fn is_region(self) -> bool {
        matches!(self, Self::Footprint | Self::Profile)
    }

    /// One that faces its plane, at a scale that suits it.
    pub fn camera(self) -> Camera {
        let (viewpoint, target, distance) = match self {
            Self::Footprint | Self::Path => (Viewpoint::Plan, DVec3::new(15.0, 0.0, 11.0), 70.0),
            Self::Profile => (Viewpoint::South, DVec3::ZERO, 3.0),
            Self::LatheProfile => (Viewpoint::South, DVec3::Y * 1.3, 7.0),
        };
        viewpoint.turn(Camera { target, distance, ..Camera::default() })
    }
}

pub struct Sketch {
    kind: SketchKind,
    points: Vec<DVec2>,
    /// A length that is being typed.
    typed: String,
    corners: Option<Vec<DVec2>>,
}

impl Sketch {
    pub fn new(kind: SketchKind) -> Self {
        Self { kind, points: Vec::new(), typed: String::new(), corners: None }
    }

    pub fn hint(&self) -> &'static str {
        match self.points.len() {
            0 if cfg!(target_os = "macos") => {
                "Click the first point. Cmd turns snapping off, and Esc gives up."
            }
            0 => "Click the first point. Ctrl turns snapping off, and Esc gives up.",
            _ => {
                "Click, or aim and type a length and Enter. Backspace goes back. Enter or the first point finishes."
            }
        }
    }

    /// Gives a node's name and fields once the outline is finished.
    pub fn show(
        &mut self,
        ui: &Ui,
        response: &Response,
        projection: &Projection,
        session: &mut Session,
    ) -> Option<(&'static str, Table)> {
        let work_plane = WorkPlane {
            frame: session.evaluated.focus().host,
            plane: if self.kind.is_in_plan() { Plane::Plan } else { Plane::Wall },
        };
        let corners =
            [&self.corners.get_or_insert_with(|| work_plane.corners(session))[..], &self.points].concat();
        let first = self.points.first().map(|&first| right_angles(first, self.points.get(1).copied()));
        let mut earlier = self.points.iter().rev().copied();
        let lines: Vec<_> = earlier
            .next()
            .map(|last| right_angles(last, earlier.next()))
            .into_iter()
            .chain(first)
            .flatten()
            .collect();
        let mut aim = response
            .hover_pos()
            .and_then(|pointer| work_plane.snap(ui, projection, pointer, &corners, &lines));
        let enter = self.read_keys(ui);
        if let Some(Snapped { point, .. }) = &mut aim
            && let Some(&last) = self.points.last()
            && let Some(length) = self.typed_length()
        {
            *point = round_lengths((last + (*point - last).normalize_or(DVec2::X) * length).extend(0.0))
                .truncate();
        }
        self.draw(ui, projection, &work_plane, aim.as_ref());
        response.clone().on_hover_cursor(CursorIcon::Crosshair);
        let is_at = |point: Option<&DVec2>| {
            point.zip(aim.as_ref()).is_some_and(|(point, aim)| point.distance(aim.point) < FLUSH)
        };
        let places = response.clicked() || (enter && self.typed_length().is_some());
        let closes = places && is_at(self.points.first()) && self.points.len() > 2;
        let repeats = places && is_at(self.points.last());
        if closes || repeats || response.secondary_clicked() || (enter && self.typed.is_empty()) {
            self.typed.clear();
            return self.finished(work_plane.plane, closes).map_err(|reason| session.refuse(reason)).ok();
        }
        if let Some(aim) = aim.filter(|_| places) {
            self.points.push(aim.point);
            self.typed.clear();
        }
        None
    }

    fn typed_length(&self) -> Option<f64> {
        Expression::constant(&self.typed)?.number().ok().filter(|length| (FLUSH..1e6).contains(&length.abs()))
    }

    /// Gives whether Enter was pressed.
    fn read_keys(&mut self, ui: &Ui) -> bool {
        let mut enter = false;
        for event in
            ui.input(|input| input.events.clone()).into_iter().filter(|_| !ui.ctx().text_edit_focused())
        {
            match event {
                // A length starts with a digit, so the key that began the sketch is not taken for one.
                Event::Text(text)
                    if !self.points.is_empty()
                        && (!self.typed.is_empty()
                            || text.starts_with(|first: char| first.is_ascii_digit() || first == '.')) =>
                {
                    self.typed += &text
                }
                Event::Key { key: Key::Backspace, pressed: true, .. } if self.typed.is_empty() => {
                    _ = self.points.pop()
                }
                Event::Key { key: Key::Backspace, pressed: true, .. } => _ = self.typed.pop(),
                Event::Key { key: Key::Enter, pressed: true, .. } => enter = true,
                _ => {}
            }
        }
        enter
    }

    fn draw(&self, ui: &Ui, projection: &Projection, work_plane: &WorkPlane, aim: Option<&Snapped>) {
        let all: Vec<DVec3> = self
            .points
            .iter()
            .copied()
            .chain(aim.map(|aim| aim.point))
            .map(|point| work_plane.lift(point))
            .collect();
        for ends in all.windows(2) {
            projection.line(ui.painter(), [ends[0], ends[1]], Stroke::new(2.0, INK));
        }
        if let [first, _, .., last] = &all[..]
            && self.kind.is_region()
        {
            projection.line(ui.painter(), [*last, *first], Stroke::new(1.0, INK.gamma_multiply(0.5)));
        }
        for at in all.iter().filter_map(|&point| projection.project(point)) {
            marks::dot(ui.painter(), at, 4.0);
        }
        if let Some(aim) = aim {
            let length = self.points.last().map(|last| {
                if self.typed.is_empty() {
                    rounded(last.distance(aim.point), 3) + " m"
                } else {
                    self.typed.clone() + "|"
                }
            });
            work_plane.explain(ui, projection, aim, &length.map(|length| length + "   ").unwrap_or_default());
        }
    }

    fn finished(&self, plane: Plane, closes: bool) -> Result<(&'static str, Table), String> {
        let is_region = self.kind.is_region();
        if is_region {
            Region::new(plane, self.points.clone(), Vec::new())
                .map_err(|cause| format!("Not finished: {cause}."))?;
        } else if self.points.len() < 2 {
            return Err("Not finished: a path needs two points.".to_owned());
        }
        let written = |&point: &DVec2| match self.kind {
            SketchKind::Path => Value::tuple(plane.lift(point).to_array().map(Value::from)),
            _ => Value::tuple(point.to_array().map(Value::from)),
        };
        let mut fields = vec![
            ("kind", if is_region { "polygon" } else { "polyline" }.into()),
            ("points", Value::list(self.points.iter().map(written))),
        ];
        fields.extend((self.kind == SketchKind::Profile).then(|| ("plane", "wall".into())));
        fields.extend((closes && !is_region).then(|| ("closed", true.into())));
        let name = match self.kind {
            SketchKind::Footprint => "plan",
            SketchKind::Path => "path",
            SketchKind::Profile | SketchKind::LatheProfile => "profile",
        };
        Ok((name, Table::record(fields)))
    }
}
