//! The names and areas of spaces, and the marks of windows and doors.

use crate::exchange::drawing::cut::{self, Cut};
use crate::exchange::drawing::error::DrawingError;
use crate::exchange::drawing::font;
use crate::exchange::drawing::layer::{Layer, Pen, StrokeSet};
use crate::exchange::drawing::subject::Subject;
use crate::exchange::drawing::view::{Picture, View};
use crate::exchange::takeoff::{Element, TakeoffError};
use crate::geometry::query::silhouette::silhouette;
use crate::geometry::{Bounds, Bvh, FLUSH, Plane, Region, planar, triangle};
use crate::shape::Class;
use glam::{DVec2, DVec3};

const NAME_SIZE: f64 = 3.0;
const AREA_SIZE: f64 = 2.4;
const MARK_SIZE: f64 = 2.0;
/// In metres: a space that is only a plan is taken to be so high, and a window to stand so deep in its wall.
const ROOM_HEIGHT: f64 = 2.4;
const REVEAL: f64 = 0.2;
/// How many places are tried each way for a space's name.
const TRIES: usize = 21;

/// Each stands outside its window or door.
pub fn marks(subject: &Subject, view: &View, millimetre: f64) -> StrokeSet {
    let mut stroke_set = StrokeSet::new(Pen::NOTE);
    for element in subject.takeoff.elements.iter().filter(|element| element.fills_opening()) {
        let frame = element.measuring_frame();
        let is_legible = font::width(&element.mark) * MARK_SIZE * millimetre < 1.5 * element.size.width();
        if is_legible && view.plane.meets(&element.bounds) && frame.y_axis.y > 0.99 {
            let bounds = element.size.bounds;
            let outside = bounds.centre().with_z(bounds.max.z + REVEAL + MARK_SIZE * 0.7 * millimetre);
            let middle = view.on_page(frame.transform_point3(outside));
            stroke_set.centred_label(
                &element.mark,
                middle,
                view.along_page(frame.x_axis).normalize(),
                MARK_SIZE * millimetre,
            );
        }
    }
    stroke_set
}

/// They keep clear of the picture's lines, and of the `earlier` notes.
pub fn spaces(subject: &Subject, picture: &Picture, earlier: &[Layer], millimetre: f64) -> Vec<StrokeSet> {
    let view = &picture.sheet.view;
    let mut stroke_set = StrokeSet::new(Pen::NOTE);
    let rooms = &picture.rooms;
    if rooms.is_empty() {
        return Vec::new();
    }
    let stroke_sets = picture.layers.iter().chain(earlier).flat_map(|layer| &layer.stroke_sets);
    let outlines = rooms.iter().flat_map(|(_, room)| room.sides());
    let clutter = Clutter::new(stroke_sets.flat_map(StrokeSet::segments).chain(outlines));
    for (space, room) in rooms {
        let space = &subject.takeoff.elements[*space];
        let [min, max] = room.extent();
        let area = view.is_plan().then(|| (format!("{:.1} m²", space.size.area), AREA_SIZE));
        let lines: Vec<_> = space.room_name().map(|name| (name, NAME_SIZE)).into_iter().chain(area).collect();
        let widest =
            lines.iter().map(|(text, size)| font::width(text) * size * millimetre).fold(0.0, f64::max);
        // In a narrow room the text shrinks, and then runs up the page.
        let size = max - min;
        let along = if size.x < 0.75 * widest && size.y > size.x { DVec2::Y } else { DVec2::X };
        let room_for_text = (0.92 * size.dot(along)).max(12.0 * millimetre);
        let middle = clutter.clearest(room, (widest / 2.0).min(room_for_text / 2.0) + 2.0 * millimetre);
        for (index, (text, size)) in lines.iter().enumerate() {
            let (text, size) = font::fitted(text, size * millimetre, room_for_text);
            let rise = ((lines.len() - 1) as f64 / 2.0 - index as f64) * 3.6 * millimetre;
            stroke_set.centred_label(&text, middle + along.perp() * rise, along, size);
        }
    }
    let mut backs = StrokeSet::new(Pen::PAPER);
    stroke_set.labels.iter().for_each(|label| backs.solid(label.corners()));
    vec![backs, stroke_set]
}

/// The spaces that a view cuts, each by its number in the take-off, with its outline on the page.
pub fn rooms(subject: &Subject, view: &View) -> Result<Vec<(usize, Region)>, DrawingError> {
    let mut rooms = Vec::new();
    for (index, space) in subject.takeoff.elements.iter().enumerate() {
        if space.is(Class::Space) {
            rooms.extend(outline(space, view)?.map(|room| (index, room)));
        }
    }
    Ok(rooms)
}

/// On the page, if the view cuts the space.
fn outline(space: &Element, view: &View) -> Result<Option<Region>, DrawingError> {
    let Bounds { min, max } = space.bounds;
    let top = if max.y - min.y < FLUSH { min.y + ROOM_HEIGHT } else { max.y };
    if !view.plane.meets(&Bounds { min, max: max.with_y(top - 2.0 * FLUSH) }) {
        return Ok(None);
    }
    if view.is_plan() {
        let frame = view.frame();
        let meshes = space.meshes().map(|(part, mesh, _)| (mesh, part.matrix_in(&frame)));
        return Ok(silhouette(meshes, Plane::Wall).map_err(|cause| TakeoffError::of(space, cause))?);
    }
    let cut = Cut::of(&space.output, &space.parts.iter().cloned().collect(), view)?;
    let rings = cut.solids.iter().flat_map(|solid| cut::rings(solid, view));
    let extents = rings.chain(cut.lines.into_iter().map(|line| line.points)).map(planar::extent);
    let widest = extents.max_by(|a, b| (a[1].x - a[0].x).total_cmp(&(b[1].x - b[0].x)));
    Ok(widest.map(|[from, to]| Region::between(Plane::Wall, from, to.with_y(to.y.max(from.y + ROOM_HEIGHT)))))
}

/// Lines to keep clear of.
struct Clutter {
    segments: Vec<[DVec3; 2]>,
    tree: Bvh,
}

impl Clutter {
    fn new(segments: impl Iterator<Item = [DVec2; 2]>) -> Self {
        let segments: Vec<_> = segments.map(|ends| ends.map(|end| end.extend(0.0))).collect();
        Self { tree: Bvh::new(segments.iter().map(|ends| Bounds::of(*ends))), segments }
    }

    /// The place nearest to the middle of a room that is `enough` from every line, or else the one that is farthest.
    fn clearest(&self, room: &Region, enough: f64) -> DVec2 {
        let [min, max] = room.extent();
        let middle = min.midpoint(max);
        let merit = |place: DVec2| {
            let point = place.extend(0.0);
            let gap = |index: usize| triangle::to_segment_squared(point, self.segments[index]);
            self.tree.nearest(point, enough * enough, gap).sqrt() - 0.02 * place.distance(middle)
        };
        let shares =
            (0..TRIES * TRIES).map(|cell| DVec2::new((cell % TRIES) as f64, (cell / TRIES) as f64) + 0.5);
        let places = shares.map(|share| min + (max - min) * share / TRIES as f64);
        let inside = places.filter(|&place| room.contains(place));
        inside
            .map(|place| (merit(place), place))
            .max_by(|a, b| a.0.total_cmp(&b.0))
            .map_or(middle, |best| best.1)
    }
}
