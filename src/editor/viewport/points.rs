//! The handles of a drawn outline: its points are dragged, inserted and deleted, and its segments moved and bent.

use super::marks;
use super::projection::Projection;
use super::snap::{Magnets, WorkPlane, right_angles};
use super::storey::CUT;
use crate::base::words::rounded;
use crate::editor::building::attached::Attached;
use crate::editor::building::drawn::{Ring, round_lengths};
use crate::editor::building::{removing, stairs};
use crate::editor::session::Session;
use crate::editor::theme;
use crate::editor::widgets;
use crate::geometry::outline::curves::bow_of;
use eframe::egui::*;
use glam::{DAffine3, DVec3};
use smol_str::SmolStr;

/// On screen: how near to a segment a drag must start, and how far beside its middle the handle that bends it stands.
const GRIP: f32 = 6.0;
const BEND_ASIDE: f32 = 18.0;
/// In metres.
const MOVE_STEP: f64 = 0.1;
/// In degrees.
const BEND_STEP: f64 = 5.0;
const MOST_BEND: f64 = 270.0;

#[derive(Default)]
pub struct Points {
    /// The node's frame when it last gave an item: a drag may pass through shapes that are faulty.
    frame: Option<(SmolStr, DAffine3)>,
    /// Each straight segment on screen, after its ring and its index.
    segments: Vec<(usize, usize, [Pos2; 2])>,
    /// Of a picked inner wall, on screen: the way up from its line to where a storey is cut.
    rise: Vec2,
    /// On screen, the stair that follows the line. Dragging it moves the whole line.
    stair: Option<Rect>,
    dragged: Option<Dragged>,
}

#[derive(Clone, Copy)]
enum Grip {
    Point,
    /// With its ends as they were.
    Segment([DVec3; 2]),
    /// All the points together, with the first as it was.
    Whole(DVec3),
    /// With how far past the arc's crown the pointer was.
    Bend(f64),
}

struct Dragged {
    grip: Grip,
    ring: usize,
    index: usize,
    magnets: Magnets,
    attached: Attached,
}

/// One ring as it is shown.
struct Shown<'a> {
    ring: &'a Ring,
    number: usize,
    frame: DAffine3,
    projection: &'a Projection,
}

impl Shown<'_> {
    fn on_screen(&self, point: DVec3) -> Option<Pos2> {
        self.projection.project(self.frame.transform_point3(point))
    }

    fn title(&self, index: usize) -> String {
        if self.number == 0 {
            format!("point {index}")
        } else {
            format!("hole {} point {index}", self.number)
        }
    }

    /// How far to the bowing side of a segment the pointer is.
    fn aside(&self, ends: [DVec3; 2], pointer: Pos2) -> Option<f64> {
        let normal = self.frame.transform_vector3(self.ring.plane.facing());
        let point = self.projection.on_plane(pointer, self.frame.transform_point3(ends[0]), normal)?;
        Some((self.frame.inverse().transform_point3(point) - ends[0]).dot(bow_of(ends, self.ring.plane)))
    }

    fn grasp(&self, session: &Session, grip: Grip, index: usize) -> Dragged {
        let level = DAffine3::from_translation(self.ring.points[index] * self.ring.plane.facing());
        let magnets = WorkPlane { frame: self.frame * level, plane: self.ring.plane }
            .magnets(session, Some(&self.ring.node));
        Dragged { grip, ring: self.number, index, magnets, attached: Attached::to(session, self.ring) }
    }

    /// Draws a segment's handles, and gives the one that has been taken hold of.
    fn segment_handles(&self, ui: &Ui, session: &mut Session, index: usize) -> Option<Dragged> {
        let (ends, middle) = self.ring.segment(index).zip(self.ring.middle(index))?;
        let at = self
            .on_screen(middle)
            .filter(|at| self.on_screen(ends[0]).is_some_and(|end| at.distance(end) > 16.0))?;
        let response = marks::handle(ui, at, &format!("Insert after {}", self.title(index)))
            .on_hover_text("Drag to add a point");
        ui.painter().circle_filled(at, if response.hovered() { 5.0 } else { 3.5 }, theme::HANDLE);
        if response.clicked() || response.drag_started_by(PointerButton::Primary) {
            let dragged = self.grasp(session, Grip::Point, index);
            self.ring.insert_after(session, index);
            return Some(Dragged { index: index + 1, attached: dragged.attached.dividing(index), ..dragged });
        }
        let angle = *self.ring.angles.get(index)?;
        let bow = bow_of(ends, self.ring.plane);
        let outward =
            (self.on_screen(middle + bow * 0.01 * if angle > 0.0 { 1.0 } else { -1.0 })? - at).normalized();
        let at = at + outward * BEND_ASIDE;
        let response = marks::handle(ui, at, &format!("Bend after {}", self.title(index)))
            .on_hover_text("Drag to curve it");
        let along = outward.rot90() * 6.0;
        let arch = [at - along - outward * 3.0, at + outward * 7.0, at + along - outward * 3.0];
        for stroke in [
            Stroke::new(5.0, theme::BRIGHT),
            Stroke::new(if response.hovered() { 3.5 } else { 2.0 }, theme::HANDLE),
        ] {
            ui.painter().add(epaint::QuadraticBezierShape::from_points_stroke(
                arch,
                false,
                Color32::TRANSPARENT,
                stroke,
            ));
        }
        let pressed = ui
            .input(|input| input.pointer.press_origin())
            .filter(|_| response.drag_started_by(PointerButton::Primary))?;
        Some(self.grasp(session, Grip::Bend(self.aside(ends, pressed)? - (middle - ends[0]).dot(bow)), index))
    }

    fn point_handle(&self, ui: &Ui, session: &mut Session, index: usize) -> Option<Dragged> {
        let at = self.on_screen(self.ring.points[index])?;
        let response = marks::handle(ui, at, &format!("Drag {}", self.title(index)))
            .on_hover_text("Drag to move it; right-click to delete it");
        marks::dot(ui.painter(), at, if response.hovered() { 6.0 } else { 4.5 });
        if response.secondary_clicked() && self.ring.can_lose_a_point() {
            let attached = Attached::to(session, self.ring).losing(index);
            self.ring.remove(session, index);
            attached.follow(session);
        }
        response.drag_started_by(PointerButton::Primary).then(|| self.grasp(session, Grip::Point, index))
    }

    fn drag(&self, ui: &Ui, session: &mut Session, dragged: &Dragged) -> Option<()> {
        let (ring, index) = (self.ring, dragged.index);
        let (pointer, pressed, is_free) = ui.input(|input| {
            (input.pointer.latest_pos(), input.pointer.press_origin(), input.modifiers.command)
        });
        let pointer = pointer?;
        let tell =
            |text: String| widgets::plate(ui.painter(), pointer + vec2(16.0, 14.0), Align2::LEFT_TOP, text);
        match dragged.grip {
            Grip::Point => {
                let flat = |point: DVec3| ring.plane.project(point);
                let level = *ring.points.get(index)? * ring.plane.facing();
                let work_plane =
                    WorkPlane { frame: self.frame * DAffine3::from_translation(level), plane: ring.plane };
                let beside = |step: isize| {
                    Some(right_angles(
                        flat(ring.neighbour(index, step)?),
                        ring.neighbour(index, 2 * step).map(flat),
                    ))
                };
                let lines: Vec<_> = [-1, 1].into_iter().filter_map(beside).flatten().collect();
                let snapped = work_plane.snap(ui, self.projection, pointer, &dragged.magnets, &lines)?;
                work_plane.explain(ui, self.projection, &snapped, "");
                ring.move_point(session, index, ring.plane.lift(snapped.point) + level);
            }
            Grip::Segment(ends) => {
                let step = if is_free {
                    0.001
                } else {
                    self.projection.step_at(self.frame.transform_point3(ends[0])).min(MOVE_STEP)
                };
                let moved =
                    ((self.aside(ends, pointer)? - self.aside(ends, pressed?)?) / step).round() * step;
                tell(format!("{} m", rounded(moved.abs(), 3)));
                for (end, at) in ends.into_iter().zip([index, (index + 1) % ring.points.len()]) {
                    ring.move_point(session, at, end + bow_of(ends, ring.plane) * moved);
                }
            }
            Grip::Whole(first) => {
                let origin = self.frame.transform_point3(first);
                let on_floor = |at: Pos2| self.projection.on_plane(at, origin, self.frame.y_axis);
                let moved = self.frame.inverse().transform_vector3(on_floor(pointer)? - on_floor(pressed?)?);
                let step = if is_free { 0.001 } else { MOVE_STEP };
                let moved = (moved / step).round() * step;
                tell(format!("{} m", rounded(moved.length(), 2)));
                for (index, point) in ring.points.iter().enumerate() {
                    ring.move_point(session, index, round_lengths(point - ring.points[0] + first + moved));
                }
            }
            Grip::Bend(past) => {
                let ends = ring.segment(index)?;
                let angle = 4.0
                    * (2.0 * (self.aside(ends, pointer)? - past) / ends[0].distance(ends[1]))
                        .atan()
                        .to_degrees();
                let step = if is_free { 1.0 } else { BEND_STEP };
                let angle = ((angle / step).round() * step).clamp(-MOST_BEND, MOST_BEND);
                tell(format!("{}°", angle.abs()));
                ring.bend(session, index, angle);
            }
        }
        dragged.attached.follow(session)
    }
}

/// The rectangle round the first item of the selected node.
fn selection_on_screen(session: &Session, projection: &Projection) -> Option<Rect> {
    let item = session.evaluated.shapes_of(&session.selected()?)?.first()?;
    let corners = item.rough_bounds().transformed(&session.evaluated.focus().host).corners();
    Some(projection.rect_around(corners))
}

impl Points {
    fn segment_at(&self, pointer: Pos2) -> Option<(usize, usize)> {
        let is_near = |[from, to]: [Pos2; 2]| {
            // A point of the wall's face stands for the point of the line below it.
            let across = (to - from).rot90();
            let height = (pointer - from).dot(across) / self.rise.dot(across);
            let pointer =
                if height.is_finite() { pointer - self.rise * height.clamp(0.0, 1.0) } else { pointer };
            let share = ((pointer - from).dot(to - from) / (to - from).length_sq()).clamp(0.0, 1.0);
            from.lerp(to, share).distance(pointer) < GRIP
        };
        self.segments.iter().find(|(.., ends)| is_near(*ends)).map(|&(ring, index, _)| (ring, index))
    }

    fn is_on_stair(&self, at: Pos2) -> bool {
        self.stair.is_some_and(|stair| stair.contains(at))
    }

    /// Whether a drag from this place is its own, and not the camera's.
    pub fn claims(&self, pressed: Pos2) -> bool {
        self.dragged.is_some() || self.segment_at(pressed).is_some() || self.is_on_stair(pressed)
    }

    pub fn show(
        &mut self,
        ui: &Ui,
        response: &Response,
        projection: &Projection,
        session: &mut Session,
    ) -> Option<()> {
        self.dragged.take_if(|_| !marks::is_held(ui));
        let pressed = ui
            .input(|input| input.pointer.press_origin())
            .filter(|_| response.drag_started_by(PointerButton::Primary));
        let grasped = pressed.and_then(|pressed| self.segment_at(pressed));
        let hovered = response.hover_pos().and_then(|pointer| self.segment_at(pointer));
        self.segments.clear();
        let grasps_stair = pressed.is_some_and(|at| self.is_on_stair(at));
        let of_stair = stairs::selected_line(session);
        self.stair = of_stair.as_ref().and_then(|_| selection_on_screen(session, projection));
        let of_wall = removing::inner_wall(session);
        let clicked = session.picked().and_then(|picked| Some(picked.last()?.1));
        let rise =
            |point: DVec3| Some(projection.project(point + DVec3::Y * CUT)? - projection.project(point)?);
        self.rise = of_wall.as_ref().and(clicked).and_then(rise).unwrap_or_default();
        let name = of_stair.or(of_wall).or_else(|| session.selected())?;
        let rings = Ring::all(session, &name)?;
        let known = self.frame.take().filter(|(of, _)| *of == name).map(|(_, frame)| frame);
        let frame = session.frame_of(&name).or(known).unwrap_or_default();
        self.frame = Some((name.clone(), frame));
        for (number, ring) in rings.iter().enumerate() {
            let shown = Shown { ring, number, frame, projection };
            for index in 0..ring.points.len() {
                let course: Vec<Pos2> =
                    ring.course(index).into_iter().filter_map(|point| shown.on_screen(point)).collect();
                self.segments.extend(course.array_windows().map(|&ends| (number, index, ends)));
                ui.painter().line(
                    course,
                    Stroke::new(if hovered == Some((number, index)) { 4.0 } else { 1.5 }, theme::HANDLE),
                );
            }
            if self.stair.is_some()
                && let Some(&(.., [before, head])) = self.segments.last()
            {
                widgets::plate(
                    ui.painter(),
                    head + (head - before).normalized() * 22.0,
                    Align2::CENTER_CENTER,
                    "up".to_owned(),
                );
            }
            if grasps_stair && let Some(&first) = ring.points.first() {
                self.dragged = Some(shown.grasp(session, Grip::Whole(first), 0));
            }
            let free_segments =
                if self.dragged.is_none() && self.stair.is_none() { ring.points.len() } else { 0 };
            for index in 0..free_segments {
                let moved = ring.segment(index).filter(|_| grasped == Some((number, index)));
                let moved = moved.map(|ends| shown.grasp(session, Grip::Segment(ends), index));
                if let Some(dragged) = moved.or_else(|| shown.segment_handles(ui, session, index)) {
                    // A wall that is moved may come to part other rooms, and is then another item.
                    session.selection = vec![name];
                    self.dragged = Some(dragged);
                    return None;
                }
            }
            for index in 0..ring.points.len() {
                if let Some(dragged) = shown.point_handle(ui, session, index) {
                    session.selection = vec![name.clone()];
                    self.dragged = Some(dragged);
                }
            }
        }
        if hovered.is_some() || response.hover_pos().is_some_and(|at| self.is_on_stair(at)) {
            ui.ctx().set_cursor_icon(CursorIcon::Move);
        }
        let dragged = self.dragged.as_ref()?;
        Shown { ring: rings.get(dragged.ring)?, number: dragged.ring, frame, projection }
            .drag(ui, session, dragged)
    }
}
