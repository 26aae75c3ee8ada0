//! Standing in the model at eye height, and walking through it.

use super::projection::Projection;
use super::rays;
use crate::editor::widgets::scrolled;
use crate::render::{Camera, Scene};
use crate::shape::{Class, CuttingPlane, Item};
use eframe::egui::*;
use glam::{DVec2, DVec3};

/// In metres.
const EYE_HEIGHT: f64 = 1.6;
const HIGHEST_STEP: f64 = 0.6;
/// How near to a wall the walker comes.
const ELBOW_ROOM: f64 = 0.25;
/// How far from a wall a click on it puts the walker.
const STANDING_OFF: f64 = 2.5;
/// Who would start nearer than this to the wall ahead is turned away from it.
const LEAST_VIEW: f64 = 1.5;
/// How far ahead the camera's target is, round which a later orbit turns.
const GAZE: f64 = 6.0;

/// In metres a second.
const PACE: f64 = 2.5;
const RUNNING: f64 = 4.0;
/// In degrees a second, and for each point of a drag.
const TURNING: f64 = 90.0;
const LOOKING: f64 = 0.2;

#[derive(Clone, Copy, PartialEq)]
pub enum Walk {
    ChoosingPlace,
    Walking,
}

impl Walk {
    pub fn hint(self) -> &'static str {
        match self {
            Self::ChoosingPlace => {
                "Click where to stand, or press Enter for the middle of the view. With a storey chosen, that can be indoors."
            }
            Self::Walking => {
                "Drag to look. W A S D or the arrows walk, Shift runs, Q and E go down and up. Esc stops."
            }
        }
    }
}

/// The camera of someone who stands where the pointer is, and faces the same way if no wall is in the way.
pub fn standing_at(
    scene: &Scene,
    projection: &Projection,
    pointer: Pos2,
    cut: Option<CuttingPlane>,
) -> Option<Camera> {
    let floor = match rays::item_at(scene, projection, pointer, cut) {
        Some(hit) => {
            let normal = crate::geometry::triangle::cross(hit.corners).normalize_or(DVec3::Y);
            let outward = normal.with_y(0.0) * -normal.dot(projection.ray(pointer).1).signum();
            if normal.y.abs() > 0.5 { hit.point } else { on_floor(scene, hit.point + outward * STANDING_OFF) }
        }
        None => projection.on_plane(pointer, DVec3::ZERO, DVec3::Y)?,
    };
    let level = Camera {
        pitch: 0.0,
        distance: GAZE,
        lens: Camera::WIDE_LENS,
        is_parallel: false,
        ..projection.camera
    };
    let standing = Camera { target: level.target + floor + DVec3::Y * EYE_HEIGHT - level.eye(), ..level };
    let turned = |degrees: f64| {
        let mut camera = standing;
        camera.look_round(DVec2::X * degrees);
        camera
    };
    let has_a_view = |camera: &Camera| {
        let ahead = camera.eye().lerp(camera.target, LEAST_VIEW / GAZE);
        rays::first_face(scene, [camera.eye(), ahead], |item| !item.is_air()).is_none()
    };
    Some([0.0, 90.0, -90.0, 180.0].map(turned).into_iter().find(has_a_view).unwrap_or(standing))
}

/// The highest surface under a point, or else the ground.
fn on_floor(scene: &Scene, point: DVec3) -> DVec3 {
    point.with_y(rays::height_below(scene, point).unwrap_or(point.y.min(0.0)))
}

/// As much of a step as walls allow: the walker slides along them. Doors let one through, since they do not open.
fn past_walls(scene: &Scene, feet: DVec3, mut step: DVec3) -> DVec3 {
    let is_solid = |item: &Item| !item.is_air() && item.class() != Some(Class::Door);
    // After sliding along one wall it may meet another, in a corner.
    for _ in 0..3 {
        let ahead = step + step.normalize_or_zero() * ELBOW_ROOM;
        let wall_at = |height: f64| {
            let from = feet + DVec3::Y * height;
            rays::first_face(scene, [from, from + ahead], is_solid)
                .filter(|(_, normal)| normal.y.abs() < 0.5 && normal.dot(step) < 0.0)
        };
        let Some((_, normal)) = [HIGHEST_STEP + 0.05, EYE_HEIGHT].into_iter().find_map(wall_at) else {
            return step;
        };
        step = step.reject_from(normal.with_y(0.0));
    }
    DVec3::ZERO
}

/// Floors, stairs and hills are followed.
pub fn steer(camera: &mut Camera, ui: &Ui, response: &Response, scene: &Scene) {
    let is_typing = ui.ctx().text_edit_focused();
    let held = |keys: &[Key]| {
        let is_down =
            |input: &InputState| !input.modifiers.command && keys.iter().any(|&key| input.key_down(key));
        f64::from(!is_typing && ui.input(is_down))
    };
    let onward = held(&[Key::W, Key::ArrowUp]) - held(&[Key::S, Key::ArrowDown]);
    let aside = held(&[Key::D]) - held(&[Key::A]);
    let upward = held(&[Key::E]) - held(&[Key::Q]);
    let turn = held(&[Key::ArrowRight]) - held(&[Key::ArrowLeft]);
    if [onward, aside, upward, turn] != [0.0; 4] {
        ui.ctx().request_repaint();
    }
    let (seconds, runs) = ui.input(|input| (f64::from(input.stable_dt.min(0.25)), input.modifiers.shift));
    let drag = response.drag_delta();
    let look = DVec2::new(drag.x.into(), drag.y.into()) * LOOKING + DVec2::X * turn * TURNING * seconds;
    if look != DVec2::ZERO {
        camera.look_round(look);
    }

    let stride = seconds * PACE * if runs { RUNNING } else { 1.0 };
    let wheel = if response.hovered() { GAZE * f64::from(scrolled(ui).1).ln() } else { 0.0 };
    let right = camera.axes().x_axis;
    let step = right * aside * stride + DVec3::Y.cross(right) * (onward * stride + wheel);
    let step = past_walls(scene, camera.eye() - DVec3::Y * EYE_HEIGHT, step);
    camera.target += step + DVec3::Y * upward * stride;
    if step != DVec3::ZERO && upward == 0.0 {
        let feet = camera.eye() - DVec3::Y * EYE_HEIGHT;
        let rise = on_floor(scene, feet + DVec3::Y * HIGHEST_STEP).y - feet.y;
        // Whoever has flown up, or stepped off an edge, stays there.
        if rise.abs() < HIGHEST_STEP {
            camera.target.y += rise;
        }
    }
}
