//! The rooms that the items of one floor make, each with its tags and its identity.

use crate::base::digest::Digest;
use crate::base::memo::Memoised;
use crate::geometry::build::rooms::{Layout, Stroke};
use crate::geometry::{Bounds, Bvh, Path, Plane, Region};
use crate::kinds::floors::Drawn;
use crate::kinds::{landmarks, operands};
use crate::node::{Context, Result};
use crate::shape::{Floor, Geometry, Item, Placed, Tags, quantised};
use glam::DAffine3;
use std::sync::Arc;

/// A layout in the memo.
#[derive(Clone)]
pub struct KnownLayout {
    /// `None` if what is drawn closes no room.
    pub layout: Option<Arc<Layout>>,
    pub key: Digest,
}

impl Memoised for KnownLayout {
    fn claim_bytes(&self) -> usize {
        // Its lines have about as many points as its rooms.
        2 * self
            .layout
            .iter()
            .flat_map(|layout| &layout.rooms)
            .map(|room| room.plan.heap_bytes())
            .sum::<usize>()
    }
}

/// The end of a path meets a line that is within `reach`.
pub fn layout(cx: &Context, drawn: &Drawn, reach: f64) -> Result<KnownLayout> {
    let lines = drawn.members.iter().map(|(_, item)| *item).filter(|item| !is_label(item));
    let placed: Vec<(&Geometry, DAffine3)> =
        lines.map(|item| (&item.geometry, item.matrix_in(&drawn.frame))).collect();
    let key = cx.key(&(&placed, reach));
    cx.share(key, || {
        let mut strokes = Vec::new();
        for (index, (geometry, matrix)) in placed.iter().enumerate() {
            strokes.extend(strokes_of(&operands::straightened(geometry)?, matrix, index)?);
        }
        Ok(KnownLayout { layout: Layout::new(strokes, reach)?.map(Arc::new), key })
    })
}

fn strokes_of(geometry: &Geometry, matrix: &DAffine3, index: usize) -> Result<Vec<Stroke>> {
    let in_plan = |point| Plane::Plan.project(matrix.transform_point3(point)).map(quantised);
    if let Some(region) = geometry.region() {
        let rings = region.mapped(|point| in_plan(Plane::Plan.lift(point)))?.rings;
        return Ok(rings
            .into_iter()
            .map(|points| Stroke { points, is_closed: true, region: Some(index) })
            .collect());
    }
    let stroke = |path: &Path| Stroke {
        points: path.points.iter().copied().map(in_plan).collect(),
        is_closed: path.closed,
        region: None,
    };
    Ok(geometry.paths().iter().map(stroke).collect())
}

/// A bare frame, which gives its tags to the room that it is in.
fn is_label(item: &Item) -> bool {
    matches!(item.geometry, Geometry::None)
}

/// An item for each room of a layout. One that is a whole region is that region; the others go by where they lie.
pub fn items(drawn: &Drawn, layout: &Layout) -> Vec<Item> {
    let mut rooms = Vec::new();
    for alike in layout.rooms.chunk_by(|a, b| a.region == b.region) {
        let source = drawn.members[alike[0].region.unwrap_or(0)].1;
        if alike.len() == 1 && alike[0].region.is_some() {
            rooms.push(source.clone());
            continue;
        }
        let keys = alike.iter().map(|room| landmarks::of_region(&room.plan, &DAffine3::IDENTITY));
        for (index, key) in landmarks::distinct(keys).enumerate() {
            rooms.push(
                source.child(index, Geometry::None, source.frame, &Tags::default()).known_as(source, key),
            );
        }
    }
    rooms
}

/// Gives each room the tags of the labels in it. Returns the labels that are in no room.
pub fn apply_labels<'a>(drawn: &Drawn<'a>, layout: &Layout, rooms: &mut [Item]) -> Vec<(usize, &'a Item)> {
    let mut labels: Vec<(usize, &Item)> =
        drawn.members.iter().copied().filter(|(_, item)| is_label(item)).collect();
    if labels.is_empty() {
        return labels;
    }
    let tree = Bvh::new(layout.rooms.iter().map(|room| Bounds::of_flat(room.plan.points())));
    labels.retain(|(_, label)| {
        let place = Plane::Plan.project(label.matrix_in(&drawn.frame).translation);
        let near = tree.near(&Bounds::of_flat([place]));
        let room = near.into_iter().find(|&room| layout.rooms[room].plan.contains(place));
        room.into_iter().for_each(|room| rooms[room] = rooms[room].tagged(&label.tags));
        room.is_none()
    });
    labels
}

/// The floor's outline as an item, whose identity outlives changes to its rooms.
pub fn whole(drawn: &Drawn, outline: &Region, tags: Tags) -> Item {
    let first = drawn.first();
    let mut whole = Item { frame: drawn.frame, tags, element: None, ..first.holding(outline.clone().into()) };
    let Some(storey) = &first.storey else { return whole };
    whole.identity = storey.building.child(storey.number);
    // Rooms that `storeys` took for buildings of their own become one.
    let is_of_another = |room: &Item| room.storey.as_ref().is_some_and(|own| own.building != storey.building);
    if drawn.regions().any(is_of_another) {
        let plan = Placed { what: whole.geometry.clone(), matrix: whole.frame };
        whole.storey = Some(Floor { plan, ..Floor::clone(storey) }.into());
    }
    whole
}
