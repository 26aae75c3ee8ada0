//! Handles on the junctions of drawn streets. Dragging one moves every line that meets there.

use super::marks;
use super::projection::Projection;
use crate::editor::building::districts::District;
use crate::editor::building::meetings::{self, Meeting};
use crate::editor::session::Session;
use crate::editor::theme;
use eframe::egui::*;
use glam::DVec3;

/// In metres.
const STEP: f64 = 0.1;
/// On screen. A smaller district has no room for handles.
const NEAREST: f32 = 14.0;

#[derive(Default)]
pub struct Junctions {
    /// With the height of its handle.
    dragged: Option<(Meeting, f64)>,
}

impl Junctions {
    pub fn is_dragging(&self) -> bool {
        self.dragged.is_some()
    }

    pub fn show(&mut self, ui: &Ui, projection: &Projection, session: &mut Session) -> Option<()> {
        self.dragged.take_if(|_| !marks::is_held(ui));
        let district = District::around(session, &session.selected()?)?;
        if let Some((meeting, height)) = &self.dragged {
            let (pointer, is_free) = ui.input(|input| (input.pointer.latest_pos(), input.modifiers.command));
            let step = if is_free { 0.001 } else { STEP };
            let place = (projection.on_plane(pointer?, DVec3::Y * *height, DVec3::Y)? / step).round() * step;
            draw(ui, projection.project(place.with_y(*height))?, true);
            meeting.move_to(session, place);
            return Some(());
        }
        let mut shown: Vec<Pos2> = Vec::new();
        for (number, place) in meetings::junctions(session, &district).into_iter().enumerate() {
            let place = district.on_the_ground(session, place);
            let Some(at) = projection.project(place).filter(|&at| ui.clip_rect().contains(at)) else {
                continue;
            };
            if shown.iter().any(|other| other.distance(at) < NEAREST) {
                continue;
            }
            shown.push(at);
            let response = marks::handle(ui, at, &format!("Drag junction {number}"))
                .on_hover_text("Drag to move the streets that meet here");
            draw(ui, at, response.hovered());
            if response.drag_started_by(PointerButton::Primary) {
                self.dragged = Some((Meeting::at(session, &district, place), place.y));
            }
        }
        Some(())
    }
}

fn draw(ui: &Ui, at: Pos2, is_active: bool) {
    let radius = if is_active { 6.0 } else { 4.5 };
    ui.painter().circle_stroke(at, radius + 4.0, Stroke::new(1.5, theme::HANDLE));
    marks::dot(ui.painter(), at, radius);
}
