//! The doors and the walls that have been built round a stair's room.

use crate::base::cancel::Cancel;
use crate::geometry::boolean::{self, Operand};
use crate::geometry::build::stair::Design;
use crate::geometry::outline::contact::{seen_along, stretch_of};
use crate::geometry::query::silhouette::silhouette;
use crate::geometry::{Mesh, Plane, Region, Result, SURVEY, planar};
use crate::shape::{Class, Geometry, Item, Shapes, quantised};
use glam::{DAffine3, DVec2, DVec3};

/// A door stands no further than this from the face of its wall, in metres.
pub const THICKEST_WALL: f64 = 0.6;
/// How far above a floor its walls are looked for: under any sill.
const SKIRTING: f64 = 0.1;

/// Each side is in the plan of the room's frame, and has the room on its left.
pub struct Surroundings {
    /// Of this floor and the next.
    pub doorways: Vec<[DVec2; 2]>,
    /// The faces of the walls on this floor, if the stair follows a path. A room knows its own.
    pub walls: Vec<[DVec2; 2]>,
    /// The faces of the walls on the next floor.
    pub walls_above: Vec<[DVec2; 2]>,
}

impl Surroundings {
    /// `room` may be the stair's path instead.
    pub fn find(
        room: &Item,
        frame: &DAffine3,
        &Design { height, width, .. }: &Design,
        among: &Shapes,
        cancel: &Cancel,
    ) -> Result<Self> {
        let plan = silhouette(room.geometry.surface().zip(Some(room.matrix_in(frame))), Plane::Plan)?;
        let plan = plan.map(|plan| plan.straightened());
        let is_path = matches!(room.geometry, Geometry::Path(_));
        let round = room.rough_bounds().grown(THICKEST_WALL + if is_path { width } else { 0.0 });
        let level = frame.translation.y;
        let reach = round.between_heights(level + SKIRTING, level + height + SKIRTING);
        let mut found = Self { doorways: Vec::new(), walls: Vec::new(), walls_above: Vec::new() };
        for item in among.near(&reach) {
            cancel.check()?;
            let Some(mesh) = item.solid() else { continue };
            let matrix = item.matrix_in(frame);
            match item.class() {
                Some(Class::Door) => {
                    let corners = mesh
                        .bounds()
                        .corners()
                        .map(|corner| Plane::Plan.project(matrix.transform_point3(corner)));
                    found.doorways.extend(
                        plan.iter().flat_map(Region::sides).filter_map(|side| doorway(side, &corners)),
                    );
                }
                Some(Class::Wall) => {
                    found.walls_above.extend(faces(mesh, matrix, height)?);
                    if is_path {
                        found.walls.extend(faces(mesh, matrix, 0.0)?);
                    }
                }
                _ => {}
            }
        }
        Ok(found)
    }
}

/// The faces of a wall just above a floor at some level.
fn faces(wall: &Mesh, matrix: DAffine3, level: f64) -> Result<Vec<[DVec2; 2]>> {
    let matrix = DAffine3::from_translation(DVec3::NEG_Y * (level + SKIRTING)) * matrix;
    let cut = boolean::slice(&Operand { matrix, ..Operand::plain(wall) }, Plane::Plan)?;
    Ok(cut
        .iter()
        .flat_map(Region::sides)
        .map(|[from, to]| [to, from].map(|end| end.map(quantised)))
        .collect())
}

/// The stretch of a room's side that a door takes up, if it stands in that side's wall.
pub fn doorway(side: [DVec2; 2], door: &[DVec2]) -> Option<[DVec2; 2]> {
    let [min, max] = planar::extent(door.iter().copied().map(seen_along(side)));
    let span = [min.x.max(0.0), max.x.min(side[0].distance(side[1]))];
    let is_in_the_wall = min.y > -THICKEST_WALL && max.y < SKIRTING && max.x - min.x > max.y - min.y;
    (is_in_the_wall && span[1] - span[0] > SURVEY)
        .then(|| stretch_of(side, span).map(|end| end.map(quantised)))
}
