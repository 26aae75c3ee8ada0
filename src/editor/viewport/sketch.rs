//! Clicking out a new outline.

use super::marks;
use super::projection::Projection;
use super::snap::{Magnets, Snapped, WorkPlane, right_angles};
use crate::base::words::rounded;
use crate::editor::building::drawn::round_lengths;
use crate::editor::building::sketching::{Outline, SketchKind};
use crate::editor::evaluation::Edition;
use crate::editor::session::Session;
use crate::editor::theme;
use crate::expression::Expression;
use crate::geometry::{FLUSH, Region};
use crate::render::{Camera, Viewpoint};
use eframe::egui::*;
use glam::{DAffine3, DVec2, DVec3};

/// One that faces an outline's plane, at a scale that suits it.
pub fn camera_for(kind: SketchKind) -> Camera {
    let (viewpoint, target, distance) = match kind {
        SketchKind::Footprint | SketchKind::Extension | SketchKind::Wall | SketchKind::Path => {
            (Viewpoint::Plan, DVec3::new(15.0, 0.0, 11.0), 70.0)
        }
        SketchKind::Profile => (Viewpoint::South, DVec3::ZERO, 3.0),
        SketchKind::LatheProfile => (Viewpoint::South, DVec3::Y * 1.3, 7.0),
    };
    viewpoint.turn(Camera { target, distance, ..Camera::default() })
}

pub struct Sketch {
    pub kind: SketchKind,
    points: Vec<DVec2>,
    /// A length that is being typed.
    typed: String,
    /// With the model and the frame for which they were found.
    magnets: Option<((Edition, DAffine3), Magnets)>,
}

impl Sketch {
    pub fn new(kind: SketchKind) -> Self {
        Self { kind, points: Vec::new(), typed: String::new(), magnets: None }
    }

    pub fn hint(&self) -> &'static str {
        match self.points.len() {
            0 if self.kind == SketchKind::Wall => "Click where a wall starts. Esc puts the tool down.",
            _ if self.kind == SketchKind::Wall => {
                "Click, or aim and type a length. The wall ends where it meets another, or with Enter."
            }
            0 if self.kind == SketchKind::Extension => {
                "Click the corners of the extension, from a wall of the house and back to it."
            }
            0 if cfg!(target_os = "macos") => {
                "Click the first point. Cmd turns snapping off, and Esc cancels."
            }
            0 => "Click the first point. Ctrl turns snapping off, and Esc cancels.",
            _ => {
                "Click, or aim and type a length and Enter. Backspace goes back. Enter or the first point finishes."
            }
        }
    }

    /// Gives the outline once it is finished. `frame` is that of the floor that it is drawn on, in the graph's coordinates.
    pub fn show(
        &mut self,
        ui: &Ui,
        response: &Response,
        projection: &Projection,
        session: &mut Session,
        frame: DAffine3,
    ) -> Option<Outline> {
        let work_plane =
            WorkPlane { frame: session.evaluated.focus().host * frame, plane: self.kind.plane() };
        let found_for = (session.evaluated.edition(), frame);
        self.magnets.take_if(|(known, _)| *known != found_for);
        let (_, known) = self.magnets.get_or_insert_with(|| (found_for, work_plane.magnets(session, None)));
        let magnets =
            Magnets { corners: [&known.corners[..], &self.points].concat(), walls: known.walls.clone() };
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
            .and_then(|pointer| work_plane.snap(ui, projection, pointer, &magnets, &lines));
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
        let mut is_done =
            closes || repeats || response.secondary_clicked() || (enter && self.typed.is_empty());
        if let Some(aim) = aim.filter(|_| places && !is_done) {
            self.points.push(aim.point);
            self.typed.clear();
            is_done = self.has_come_to_a_wall(&magnets);
        }
        if !is_done {
            return None;
        }
        self.typed.clear();
        let outline = self.finished(frame, closes).map_err(|reason| session.refuse(reason)).ok()?;
        self.points.clear();
        Some(outline)
    }

    /// A wall ends on any other. A footprint ends on the wall from which it set out, which closes it.
    fn has_come_to_a_wall(&self, magnets: &Magnets) -> bool {
        let [first, between @ .., last] = &self.points[..] else { return false };
        let mut met = magnets.walls_at(*last);
        match self.kind {
            SketchKind::Wall => met.next().is_some(),
            SketchKind::Footprint | SketchKind::Extension if between.len() >= 2 => {
                met.any(|wall| magnets.walls_at(*first).any(|own| own == wall))
            }
            _ => false,
        }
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
            projection.line(ui.painter(), [ends[0], ends[1]], Stroke::new(2.0, theme::HANDLE));
        }
        if let [first, _, .., last] = &all[..]
            && self.kind.is_region()
        {
            projection.line(
                ui.painter(),
                [*last, *first],
                Stroke::new(1.0, theme::HANDLE.gamma_multiply(0.5)),
            );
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

    fn finished(&self, frame: DAffine3, is_closed: bool) -> Result<Outline, String> {
        let plane = self.kind.plane();
        if self.kind.is_region() {
            Region::new(plane, self.points.clone(), Vec::new())
                .map_err(|cause| format!("Not finished: {cause}."))?;
        } else if self.points.len() < 2 {
            return Err("Not finished: a line needs two points.".to_owned());
        }
        let points = self.points.iter().map(|&point| frame.transform_point3(plane.lift(point))).collect();
        Ok(Outline { kind: self.kind, points, is_closed })
    }
}
