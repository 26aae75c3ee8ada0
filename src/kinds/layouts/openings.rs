//! A space as its furniture sees it, with the doors and windows that stand in its walls.

use crate::geometry::outline::contact::contact;
use crate::geometry::{Bounds, Plane, Region, planar};
use crate::kinds::stairs::{sides_in, walled_sides};
use crate::kinds::surroundings::{THICKEST_WALL, doorway};
use crate::node::Result;
use crate::planning::furniture::{Door, Room, Window};
use crate::planning::pose::{Pose, in_steps};
use crate::planning::shapes::{Rect, Side, direction, length, middle};
use crate::shape::{Class, Item, Opens, Operation, Shapes};
use glam::{DAffine3, DVec2, DVec3};

/// In metres. What is kept clear before a doorway that no leaf swings out of.
const APPROACH: f64 = 0.7;
/// An opening whose sill is lower can be walked through.
const THRESHOLD: f64 = 0.3;
/// What is wholly higher, or lower, is not in the furniture's way.
const HEIGHTS: [f64; 2] = [0.05, 2.0];
/// What a door's frame takes of its width.
const JAMB: f64 = 0.07;

/// One part of a door or a window, on the face of its wall.
struct Opening {
    side: Side,
    sill: f64,
    /// Of the floor that a door needs.
    depth: f64,
    is_door: bool,
}

/// Of the floor before a door. `faces_room` tells whether its front, which is its +Z, is toward the room.
fn swept_depth(part: &Item, width: f64, faces_room: bool) -> f64 {
    let swing = part.swing().unwrap_or_default();
    let leaf = match swing.operation.settled(true, width, width - 2.0 * JAMB) {
        Operation::Hinged => width - JAMB,
        Operation::Double => width / 2.0,
        _ => 0.0,
    };
    // A door that brings no record might open either way.
    let opens_inward =
        part.record().is_none_or(|record| record.foot.is_none()) || (swing.opens == Opens::Out) == faces_room;
    if opens_inward { leaf.max(APPROACH) } else { APPROACH }
}

/// `plan` is the space's, in the plan of `frame`. The room is given in the axes of `pose`.
pub fn room(space: &Item, (plan, frame, pose): (&Region, &DAffine3, Pose), avoid: &Shapes) -> Result<Room> {
    let plan = pose.seen_region(plan)?;
    let reach = space.rough_bounds().grown(THICKEST_WALL);
    let [low, high] = HEIGHTS.map(|height| frame.translation.y + height);
    let (mut openings, mut obstacles) = (Vec::new(), Vec::new());
    for item in avoid.near(&reach.between_heights(low, high)) {
        let matrix = item.matrix_in(frame);
        let corners = item.geometry.bounds().corners().map(|corner| matrix.transform_point3(corner));
        let points = corners.map(|corner| pose.seen(Plane::Plan.project(corner)));
        let sill = Bounds::of(corners).min.y;
        match item.class() {
            // Only a wall that stands free is in the way.
            Some(Class::Wall) => {
                let is_free = points.iter().all(|&point| plan.contains(point));
                obstacles.extend(is_free.then(|| Rect::around(points)));
            }
            Some(Class::Slab | Class::Roof | Class::Space | Class::Balcony) => {}
            class @ Some(Class::Door | Class::Window | Class::Opening) => {
                let front = pose.seen(Plane::Plan.project(matrix.transform_vector3(DVec3::Z)))
                    - pose.seen(DVec2::ZERO);
                for side in plan.sides().filter_map(|side| doorway(side, &points)) {
                    let is_door = class != Some(Class::Window);
                    let faces_room = front.dot(direction(side).perp()) > 0.0;
                    let depth = if is_door { swept_depth(&item, length(side), faces_room) } else { APPROACH };
                    openings.push(Opening { side, sill, depth, is_door });
                }
            }
            _ => {
                let rect = Rect::around(points);
                // What encloses the whole room has no edge in it.
                let edges = rect.grown(-0.01).corners();
                let is_inside = planar::around(&edges).any(|edge| !plan.spans_along(edge).is_empty());
                obstacles.extend(is_inside.then_some(rect));
            }
        }
    }
    let seen = |chosen| pose.seen_sides(&sides_in(space, frame, chosen));
    let open_sides = seen(|room| &room.open_sides);
    let (mut doors, windows) = whole(openings);
    let plain = |side: Side| Door { side, depth: APPROACH + 0.1, is_way_through: true };
    if !doors.iter().any(|door| door.is_way_through) {
        doors.extend(seen(|room| &room.doorways).into_iter().map(plain));
    }
    // Of an open side, only a way through its middle is kept clear.
    doors.extend(open_sides.iter().map(|&side| {
        plain([-0.5, 0.5].map(|by| middle(side) + direction(side) * by * length(side).min(1.0)))
    }));
    doors.sort_by_key(|door| {
        (!door.is_way_through, middle(door.side).to_array().map(|along| in_steps(along, 0.01)))
    });
    Ok(Room { walls: walled_sides(&plan, &open_sides), plan, doors, windows, obstacles })
}

/// The widest part of each door or window stands for it.
fn whole(mut parts: Vec<Opening>) -> (Vec<Door>, Vec<Window>) {
    parts.sort_by_key(|part| {
        (-in_steps(length(part.side), 0.01), middle(part.side).to_array().map(|along| in_steps(along, 0.01)))
    });
    let mut kept: Vec<Opening> = Vec::new();
    for part in parts {
        let holds = |wider: &Opening| {
            contact(wider.side, [part.side[1], part.side[0]]).is_some() && wider.sill <= part.sill + THRESHOLD
        };
        if !kept.iter().any(holds) {
            kept.push(part);
        }
    }
    let rounded = |figure: f64| (figure * 1e6).round() / 1e6;
    let doors = kept.iter().filter(|own| own.sill < THRESHOLD);
    let doors =
        doors.map(|own| Door { side: own.side, depth: rounded(own.depth), is_way_through: own.is_door });
    let windows = kept.iter().filter(|own| own.sill >= THRESHOLD || !own.is_door);
    (doors.collect(), windows.map(|own| Window { side: own.side, sill: rounded(own.sill) }).collect())
}
