//! A handle for the size that matters most on the selected node: a height, an offset, a pitch or a count of storeys.

use super::marks;
use super::projection::Projection;
use crate::base::words::{counted, rounded};
use crate::editor::edits::exposing;
use crate::editor::session::Session;
use crate::editor::theme;
use crate::editor::widgets;
use crate::editor::wording::worded;
use crate::geometry::Plane;
use crate::node::{Handle, Thing};
use crate::shape::{Geometry, Item};
use eframe::egui::*;
use glam::DVec3;
use smol_str::SmolStr;

/// How a value follows from the length of its handle.
#[derive(Clone, Copy)]
enum Measure {
    /// The handle is so many times as long as the value.
    Length(f64),
    /// A number of storeys, each so high.
    Count(f64),
    /// The angle of a slope that rises over this run.
    Pitch(f64),
}

impl Measure {
    fn length(self, value: f64) -> f64 {
        match self {
            Self::Length(factor) | Self::Count(factor) => factor * value,
            Self::Pitch(run) => run * value.to_radians().tan(),
        }
    }

    /// The value and its unit. A length is rounded to `step`.
    fn value(self, length: f64, step: f64) -> (f64, &'static str) {
        match self {
            Self::Length(factor) => ((length / factor / step).round() * step, " m"),
            Self::Count(height) => ((length / height).round().max(1.0), ""),
            Self::Pitch(run) => ((length / run).atan().to_degrees().round(), "°"),
        }
    }
}

#[derive(Clone)]
struct Grip {
    input: SmolStr,
    /// Where its tip is for a value of zero.
    foot: DVec3,
    direction: DVec3,
    measure: Measure,
    /// Where its line is drawn from.
    root: DVec3,
}

#[derive(Default)]
pub struct Sizes {
    /// The handle as it was when the drag began, and how far past its tip the pointer was.
    dragged: Option<(Grip, f64)>,
}

/// The middle, the outward direction and the length of the side of an outline that shows best.
fn front_side(item: &Item, eye: DVec3) -> Option<(DVec3, DVec3, f64)> {
    let (sides, facing): (Vec<[DVec3; 2]>, DVec3) = match &item.geometry {
        Geometry::Region(region) => {
            let outward = if region.plane == Plane::Plan { -1.0 } else { 1.0 };
            (
                region.sides().map(|ends| ends.map(|end| region.plane.lift(end))).collect(),
                region.plane.facing() * outward,
            )
        }
        Geometry::Path(path) => (path.segments().collect(), DVec3::NEG_Y),
        _ => return None,
    };
    let placed = sides.into_iter().map(|[from, to]| {
        let out = item.frame.transform_vector3((to - from).cross(facing).normalize_or_zero());
        (item.frame.transform_point3(from.midpoint(to)), out, from.distance(to))
    });
    let shown =
        |(middle, out, length): &(DVec3, DVec3, f64)| length * (0.1 + out.dot((eye - middle).normalize()));
    placed.max_by(|a, b| shown(a).total_cmp(&shown(b)))
}

fn grip(session: &Session, node: &str, eye: DVec3) -> Option<Grip> {
    let number = |handle: Handle| session.handled_number(node, handle);
    let sizes = [Handle::Depth, Handle::Rise, Handle::Storeys, Handle::Offset, Handle::Pitch];
    let input = sizes.into_iter().find_map(|handle| session.handled(node, handle))?;
    let subject = session.shapes_on(&session.subject_wire(node)?)?.first()?;
    let subject = Item { frame: session.evaluated.focus().host * subject.frame, ..subject };
    let (middle, out, width) = front_side(&subject, eye)?;
    let up = subject.frame.transform_vector3(DVec3::Y);
    let from_side = |direction, measure| Grip {
        input: input.name.clone(),
        foot: middle,
        direction,
        measure,
        root: middle,
    };
    Some(match input.handle? {
        Handle::Depth => {
            let is_centred = session.written(node, "centre") == Some(true.into());
            let facing = subject.frame.transform_vector3(subject.geometry.region()?.plane.facing());
            from_side(facing, Measure::Length(if is_centred { 0.5 } else { 1.0 }))
        }
        Handle::Rise => from_side(up, Measure::Length(1.0)),
        Handle::Storeys => from_side(up, Measure::Count(number(Handle::StoreyHeight)?)),
        Handle::Offset => from_side(out, Measure::Length(1.0)),
        Handle::Pitch if session.written(node, "style") != Some("flat".into()) => {
            let run = (width / 4.0).min(2.5);
            let root = middle + up * number(Handle::Lift).unwrap_or_default();
            Grip { foot: root - out * run, root, ..from_side(up, Measure::Pitch(run)) }
        }
        _ => return None,
    })
}

impl Sizes {
    pub fn show(&mut self, ui: &Ui, projection: &Projection, session: &mut Session) -> Option<()> {
        self.dragged.take_if(|_| !marks::is_held(ui));
        // A facade is what shows of its storeys.
        let floors = |node: &SmolStr| {
            let is_facade =
                session.wire_for(node, Thing::Panels).and(session.wire_for(node, Thing::Walls)).is_some();
            session.subject_wire(node).filter(|floors| is_facade && session.gives(floors, Thing::Floors))
        };
        let node =
            session.selected().filter(|_| session.picked().is_none_or(|picked| picked.hosts.is_none()));
        let node = node.map(|node| floors(&node).map_or(node, |floors| floors.node))?;
        let held = self.dragged.as_ref().map(|(handle, _)| handle.clone());
        let handle = held.or_else(|| grip(session, &node, projection.camera.eye()))?;
        let value = session.written(&node, &handle.input)?;
        let old = session.number_in(&node, &value)?;
        let length = handle.measure.length(old);
        let tip = handle.foot + handle.direction * length;
        let at = projection.project(tip)?;

        let response = marks::handle(ui, at, &format!("Drag {}", handle.input));
        projection.line(ui.painter(), [handle.root, tip], Stroke::new(2.0, theme::HANDLE));
        ui.painter().circle(
            at,
            if response.hovered() { 8.0 } else { 6.5 },
            theme::HANDLE,
            Stroke::new(2.0, theme::BRIGHT),
        );
        let (_, unit) = handle.measure.value(length, 1.0);
        let text = match handle.measure {
            Measure::Count(_) => counted(old as usize, "storey"),
            _ => format!("{} {}{unit}", worded(&handle.input), rounded(old, 3)),
        };
        widgets::plate(ui.painter(), at + vec2(16.0, 0.0), Align2::LEFT_CENTER, text);

        let reading = |pointer: Option<Pos2>| projection.along(pointer?, handle.foot, handle.direction);
        if response.drag_started_by(PointerButton::Primary) {
            self.dragged =
                Some((handle.clone(), reading(ui.input(|input| input.pointer.press_origin()))? - length));
        }
        let past = self.dragged.as_ref()?.1;
        let is_free = ui.input(|input| input.modifiers.command);
        let step = projection.step_at(tip) / if is_free { 50.0 } else { 1.0 };
        let (new, _) =
            handle.measure.value(reading(ui.input(|input| input.pointer.latest_pos()))? - past, step);
        let range = session.typed.spec(&node)?.input(&handle.input)?.shown_range();
        // A height of nothing is a fault, which a drag should not pass through.
        let is_flat = new.abs() < step / 2.0
            && session.handled(&node, Handle::Offset).is_none()
            && matches!(handle.measure, Measure::Length(_));
        if range.contains(new) && !is_flat && (new - old).abs() > 1e-6 {
            let moved = exposing::moved_number(session, &value, old, new);
            session.set_input(&node, &handle.input, Some(moved));
        }
        Some(())
    }
}
