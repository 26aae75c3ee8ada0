//! Handles that move, turn and scale the selected transform, or move a shape's `at`.

use super::marks;
use super::projection::Projection;
use crate::base::words::rounded;
use crate::editor::edits::exposing;
use crate::editor::session::Session;
use crate::editor::theme;
use crate::editor::widgets;
use crate::geometry::Bounds;
use crate::kinds::idioms;
use crate::node::{Job, Mode};
use eframe::egui::*;
use glam::{DAffine3, DQuat, DVec3};
use smol_str::SmolStr;

/// The length of an arrow on screen.
const SIZE: f64 = 72.0;

/// The middle of a longer list is taken from its first items.
const MOST_ITEMS: usize = 2000;

#[derive(Clone, Copy, PartialEq)]
enum Verb {
    Move,
    Turn,
    Scale,
}

/// One number of one input, as a direction in the world.
#[derive(Clone, Copy)]
struct Handle {
    verb: Verb,
    input: &'static str,
    axis: usize,
    origin: DVec3,
    direction: DVec3,
    value: f64,
}

#[derive(Default)]
pub struct Gizmo {
    /// The handle as it was when the drag began, and where along or around it the pointer was.
    dragged: Option<(Handle, f64)>,
}

/// Of what a node gives, in the world. With none, the origin of its first item.
fn middle_of(session: &Session, node: &str, items: usize) -> Option<DVec3> {
    let shapes = session.evaluated.shapes_of(node)?;
    let bounds = shapes.iter().take(items).map(|item| item.rough_bounds()).fold(Bounds::EMPTY, Bounds::union);
    let middle = if bounds.is_empty() { shapes.first()?.frame.translation } else { bounds.centre() };
    Some(session.evaluated.focus().host.transform_point3(middle))
}

/// Whether a transform has been neither turned nor scaled, so that its pivot can still go anywhere.
fn has_free_pivot(session: &Session, node: &str) -> bool {
    let spec = session.typed.spec(node);
    ["rotate", "scale", "pivot"].iter().all(|input| {
        session.written(node, input).as_ref() == spec.and_then(|spec| Some(&spec.input(input)?.default))
    })
}

/// The axes in which a transform works, in the world.
fn space_of(session: &Session, node: &str) -> (DAffine3, bool) {
    let is_local = session
        .written(node, "space")
        .is_some_and(|space| space.as_text().is_some_and(|space| space.eq_ignore_ascii_case("local")));
    let own = session.first_subject(node).filter(|_| is_local).map_or(DAffine3::IDENTITY, |item| item.frame);
    (session.evaluated.focus().host * own, is_local)
}

fn handles(session: &Session, node: &SmolStr) -> Option<Vec<Handle>> {
    let spec = session.typed.spec(node)?;
    let vector = |input: &str| {
        let numbers: Option<Vec<f64>> =
            session.written(node, input)?.parts().map(|part| session.number_in(node, part)).collect();
        <[f64; 3]>::try_from(numbers?).ok().map(DVec3::from)
    };
    let three = |verb, input, origin, directions: [DVec3; 3], values: DVec3| {
        (0..3).map(move |axis| Handle {
            verb,
            input,
            axis,
            origin,
            direction: directions[axis],
            value: values[axis],
        })
    };
    if spec.mode == Mode::Make {
        let frame = session.frame_of(node)?;
        return Some(
            three(
                Verb::Move,
                "at",
                middle_of(session, node, 1)?,
                DVec3::AXES.map(|axis| frame.transform_vector3(axis)),
                vector("at")?,
            )
            .collect(),
        );
    }
    if spec.role.job != Job::Transforms {
        return None;
    }
    let [translate, rotate, scale] = [vector("translate")?, vector("rotate")?, vector("scale")?];
    let (space, is_local) = space_of(session, node);
    let [x, y, z] =
        [0, 1, 2].map(|axis| DQuat::from_axis_angle(DVec3::AXES[axis], rotate[axis].to_radians()));
    let pivot = space.transform_point3(translate + vector("pivot")?);
    let middle = middle_of(session, node, if is_local { 1 } else { MOST_ITEMS }).unwrap_or(pivot);
    let origin = if has_free_pivot(session, node) { middle } else { pivot };
    let is_pivot_set = session.graph().node(node)?.get("pivot").is_some();
    let directions =
        |turns: [DQuat; 3]| [0, 1, 2].map(|axis| space.transform_vector3(turns[axis] * DVec3::AXES[axis]));
    // Each turn is about its axis as the later turns have left it.
    let turns = three(Verb::Turn, "rotate", origin, directions([z * y, z, DQuat::IDENTITY]), rotate);
    Some(
        turns
            .chain(three(
                Verb::Move,
                "translate",
                if is_pivot_set { origin } else { middle },
                directions([DQuat::IDENTITY; 3]),
                translate,
            ))
            .chain(three(Verb::Scale, "scale", origin, directions([z * y * x; 3]), scale))
            .collect(),
    )
}

impl Handle {
    /// A point of a turn's ring, by its angle in radians.
    fn around(&self, angle: f64, radius: f64) -> DVec3 {
        self.origin
            + DQuat::from_axis_angle(self.direction, angle) * self.direction.any_orthonormal_vector() * radius
    }

    /// How far along the handle the pointer is, or around it in degrees.
    fn reading(&self, projection: &Projection, pointer: Pos2) -> Option<f64> {
        if self.verb != Verb::Turn {
            return projection.along(pointer, self.origin, self.direction);
        }
        let spoke = projection.on_plane(pointer, self.origin, self.direction)? - self.origin;
        let zero = self.direction.any_orthonormal_vector();
        Some(zero.cross(spoke).dot(self.direction).atan2(zero.dot(spoke)).to_degrees())
    }

    /// Draws it, and gives the place on screen to take hold of.
    fn draw(&self, ui: &Ui, projection: &Projection, pointer: Option<Pos2>) -> Option<Pos2> {
        let painter = ui.painter();
        let colour = theme::AXES[self.axis];
        let size = SIZE * projection.metres_at(self.origin);
        let centre = projection.project(self.origin)?;
        if self.verb == Verb::Turn {
            let ring: Vec<Pos2> = (0..96)
                .map(|step| {
                    projection
                        .project(self.around(f64::from(step) * std::f64::consts::TAU / 96.0, 1.25 * size))
                })
                .collect::<Option<_>>()?;
            let grip = ring.iter().copied().min_by_key(|at| at.distance(pointer.unwrap_or(centre)) as u32)?;
            let is_edge_on = self.direction.dot(projection.ray(centre).1).abs() < 0.1;
            let width = if pointer.is_some_and(|pointer| pointer.distance(grip) < 7.5) { 3.0 } else { 1.3 };
            return (!is_edge_on)
                .then(|| (painter.add(Shape::closed_line(ring, Stroke::new(width, colour))), grip).1);
        }
        let tip = projection
            .project(self.origin + self.direction * size * if self.verb == Verb::Move { 1.0 } else { 0.55 })
            .filter(|tip| tip.distance(centre) > 12.0)?;
        let along = (tip - centre).normalized();
        if self.verb == Verb::Move {
            painter.line_segment([centre, tip], Stroke::new(2.5, colour));
            painter.add(Shape::convex_polygon(
                vec![
                    tip + along * 8.0,
                    tip - along * 5.0 - along.rot90() * 5.5,
                    tip - along * 5.0 + along.rot90() * 5.5,
                ],
                colour,
                Stroke::NONE,
            ));
        } else {
            painter.rect(
                Rect::from_center_size(tip, Vec2::splat(9.0)),
                1.0,
                colour,
                Stroke::new(1.0, theme::BRIGHT),
                StrokeKind::Outside,
            );
        }
        Some(tip)
    }
}

impl Gizmo {
    pub fn show(&mut self, ui: &Ui, projection: &Projection, session: &mut Session) -> Option<()> {
        let (pointer, pressed_at, is_free) = ui.input(|input| {
            (input.pointer.latest_pos(), input.pointer.press_origin(), input.modifiers.command)
        });
        self.dragged.take_if(|_| !marks::is_held(ui));
        let node =
            session.selected().filter(|_| session.picked().is_none_or(|picked| picked.hosts.is_none()))?;
        let handles = handles(session, &node)?;
        for handle in &handles {
            let Some(grip) = handle.draw(ui, projection, pressed_at.or(pointer)) else { continue };
            let label = format!("Drag {} {}", handle.input, ["x", "y", "z"][handle.axis]);
            if marks::handle(ui, grip, &label).on_hover_text(label).drag_started_by(PointerButton::Primary) {
                self.dragged =
                    pressed_at.and_then(|at| handle.reading(projection, at)).map(|start| (*handle, start));
            }
        }
        let (held, start) = self.dragged?;
        let now = held.reading(projection, pointer?)?;
        let (change, step) = match held.verb {
            Verb::Move => (now - start, projection.step_at(held.origin)),
            Verb::Turn => ((now - start + 180.0).rem_euclid(360.0) - 180.0, 5.0),
            Verb::Scale => (held.value * ((now / start).max(0.05) - 1.0), 0.05),
        };
        let step = if is_free { step / 50.0 } else { step };
        let new = Some(held.value + (change / step).round() * step)
            .filter(|new| new.is_finite() && (held.verb != Verb::Scale || new.abs() > 1e-3))?;
        widgets::plate(
            ui.painter(),
            pointer? + vec2(16.0, 14.0),
            Align2::LEFT_TOP,
            format!("{} {} = {}", held.input, ["x", "y", "z"][held.axis], rounded(new, 3)),
        );
        let old = handles.iter().find(|handle| (handle.input, handle.axis) == (held.input, held.axis))?.value;
        let vector = session.written(&node, held.input)?;
        ((new - old).abs() > 1e-6).then_some(())?;
        if held.verb != Verb::Move && has_free_pivot(session, &node) {
            let moved = handles.iter().filter(|handle| handle.verb == Verb::Move).map(|handle| handle.value);
            let pivot = space_of(session, &node).0.inverse().transform_point3(held.origin)
                - DVec3::from_slice(&Vec::from_iter(moved));
            let pivot = (pivot * 1e3).round() / 1e3 + 0.0;
            session.set_input(&node, "pivot", (pivot != DVec3::ZERO).then(|| idioms::vector(pivot)));
        }
        let part = exposing::moved_number(session, vector.parts().nth(held.axis)?, old, new);
        session.set_input(&node, held.input, Some(vector.with_part(held.axis, Some(part))));
        Some(())
    }
}
