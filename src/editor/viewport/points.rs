//! Dragging, inserting and deleting the points of the selected polygon or polyline.

use super::marks::{self, INK};
use super::projection::Projection;
use super::snap::{WorkPlane, right_angles, round_lengths};
use crate::document::Value;
use crate::editor::session::Session;
use crate::geometry::Plane;
use crate::node::InputType;
use eframe::egui::*;
use glam::{DAffine3, DVec2, DVec3};
use smol_str::SmolStr;

/// A longer list has no handles.
const MOST_POINTS: usize = 400;

#[derive(Default)]
pub struct Points {
    /// The node's frame when it last gave an item: a drag may pass through shapes that are faulty.
    frame: Option<(SmolStr, DAffine3)>,
    dragged: Option<Dragged>,
}

struct Dragged {
    ring: usize,
    index: usize,
    corners: Vec<DVec2>,
}

/// One list of points: the node's own, or one of its holes.
struct Ring {
    input: SmolStr,
    /// Its place in the input, if that holds several.
    within: Option<(usize, Value)>,
    value: Value,
    /// In the node's frame.
    points: Vec<DVec3>,
    is_solid: bool,
    is_closed: bool,
    plane: Plane,
}

impl Ring {
    fn all(session: &Session, name: &str) -> Option<Vec<Self>> {
        let node = session.graph().node(name)?;
        let spec = session.typed.spec(name)?;
        let on_wall = node
            .get("plane")
            .and_then(Value::as_text)
            .is_some_and(|plane| plane.eq_ignore_ascii_case("wall"));
        let mut rings = Vec::new();
        for input in &spec.inputs {
            let whole = node.get(&input.name).unwrap_or(&input.default);
            let is_solid = input.takes == InputType::Points(3);
            let lists: Vec<_> = match input.takes {
                InputType::Points(_) => vec![(None, whole)],
                InputType::Rings => whole
                    .parts()
                    .enumerate()
                    .map(|(index, ring)| (Some((index, whole.clone())), ring))
                    .collect(),
                _ => continue,
            };
            for (within, value) in
                lists.into_iter().filter(|(_, value)| (1..=MOST_POINTS).contains(&value.parts().count()))
            {
                let point = |point: &Value| {
                    let mut numbers = point.as_list()?.map(|part| session.number_in(name, part));
                    Some(DVec3::new(numbers.next()??, numbers.next()??, numbers.next().unwrap_or(Some(0.0))?))
                };
                let mut points: Vec<DVec3> = value.parts().map(point).collect::<Option<_>>()?;
                // A path is moved in its own upright plane if it has one, and otherwise in plan.
                let is_upright = points.iter().all(|point| point.z == points[0].z)
                    && points.iter().any(|point| point.y != points[0].y);
                let plane = if (is_solid && is_upright) || on_wall { Plane::Wall } else { Plane::Plan };
                if !is_solid {
                    for point in &mut points {
                        *point = plane.lift(point.truncate());
                    }
                }
                let is_closed = !is_solid || node.get("closed") == Some(&true.into());
                rings.push(Self {
                    input: input.name.clone(),
                    within,
                    value: value.clone(),
                    points,
                    is_solid,
                    is_closed,
                    plane,
                });
            }
        }
        Some(rings)
    }

    fn numbers(&self, point: DVec3) -> Vec<f64> {
        if self.is_solid { point.to_array().into() } else { self.plane.project(point).to_array().into() }
    }

    fn write(&self, session: &mut Session, node: &str, points: Value) {
        let whole = self
            .within
            .as_ref()
            .map_or(points.clone(), |(index, whole)| whole.with_part(*index, Some(points)));
        session.set_input(node, &self.input, Some(whole));
    }

    fn neighbour(&self, index: usize, step: isize) -> Option<DVec3> {
        let other = index as isize + step;
        self.points
            .get(if self.is_closed { other.rem_euclid(self.points.len() as isize) } else { other } as usize)
            .copied()
    }
}

impl Points {
    pub fn show(&mut self, ui: &Ui, projection: &Projection, session: &mut Session) -> Option<()> {
        self.dragged.take_if(|_| !ui.input(|input| input.pointer.primary_down()));
        let name = session.selected()?;
        let rings = Ring::all(session, &name)?;
        let known = self.frame.take().filter(|(of, _)| *of == name).map(|(_, frame)| frame);
        let frame = session.frame_of(&name).or(known).unwrap_or_default();
        self.frame = Some((name.clone(), frame));
        for (number, ring) in rings.iter().enumerate() {
            let title = if number == 0 { "point".to_owned() } else { format!("hole {number} point") };
            for (index, &point) in ring.points.iter().enumerate() {
                let Some(at) = projection.project(frame.transform_point3(point)) else { continue };
                if let Some(next) = ring.neighbour(index, 1) {
                    projection.line(
                        ui.painter(),
                        [point, next].map(|end| frame.transform_point3(end)),
                        Stroke::new(1.5, INK),
                    );
                    if let Some(middle) = projection
                        .project(frame.transform_point3(point.midpoint(next)))
                        .filter(|middle| middle.distance(at) > 16.0 && self.dragged.is_none())
                    {
                        let response = marks::handle(ui, middle, &format!("Insert after {title} {index}"))
                            .on_hover_text("Drag to add a point");
                        ui.painter().circle_filled(middle, if response.hovered() { 5.0 } else { 3.0 }, INK);
                        if response.clicked() || response.drag_started_by(PointerButton::Primary) {
                            let numbers = ring
                                .numbers(round_lengths(point.midpoint(next)))
                                .into_iter()
                                .map(Value::from);
                            ring.write(
                                session,
                                &name,
                                ring.value.with_inserted(index + 1, Value::tuple(numbers)),
                            );
                            self.dragged = Some(Dragged {
                                ring: number,
                                index: index + 1,
                                corners: WorkPlane { frame, plane: ring.plane }.corners(session),
                            });
                            return None;
                        }
                    }
                }
                let response = marks::handle(ui, at, &format!("Drag {title} {index}"))
                    .on_hover_text("Drag to move it; right-click to delete it");
                marks::dot(ui.painter(), at, if response.hovered() { 6.0 } else { 4.5 });
                if response.drag_started_by(PointerButton::Primary) {
                    self.dragged = Some(Dragged {
                        ring: number,
                        index,
                        corners: WorkPlane { frame, plane: ring.plane }.corners(session),
                    });
                } else if response.secondary_clicked() && ring.points.len() > 2 + usize::from(ring.is_closed)
                {
                    ring.write(session, &name, ring.value.with_part(index, None));
                }
            }
        }
        let Dragged { ring, index, corners } = self.dragged.as_ref()?;
        let ring = rings.get(*ring)?;
        let index = *index;
        let old = *ring.points.get(index)?;
        let flat = |point: DVec3| ring.plane.project(point);
        let level = old * ring.plane.facing();
        let work_plane = WorkPlane { frame: frame * DAffine3::from_translation(level), plane: ring.plane };
        let beside = |step: isize| {
            Some(right_angles(flat(ring.neighbour(index, step)?), ring.neighbour(index, 2 * step).map(flat)))
        };
        let lines: Vec<_> = [-1, 1].into_iter().filter_map(beside).flatten().collect();
        let snapped = work_plane.snap(
            ui,
            projection,
            ui.input(|input| input.pointer.latest_pos())?,
            corners,
            &lines,
        )?;
        work_plane.explain(ui, projection, &snapped, "");
        let mut written = ring.value.parts().nth(index)?.clone();
        let changes = ring
            .numbers(old)
            .into_iter()
            .zip(ring.numbers(ring.plane.lift(snapped.point) + level))
            .enumerate();
        for (axis, (old, new)) in changes.filter(|(_, (old, new))| (old - new).abs() > 1e-6) {
            let part = written.parts().nth(axis).cloned().unwrap_or(0.0.into());
            written = written.with_part(axis, Some(session.moved_number(&part, old, new)));
        }
        let points = ring.value.with_part(index, Some(written));
        (points != ring.value).then(|| ring.write(session, &name, points))
    }
}
