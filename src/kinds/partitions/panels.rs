//! A floor's panels as items.

use super::floor::DividedFloor;
use super::stretches::Panel;
use super::ways::{LINK, Ways};
use crate::geometry::build::rooms::Stretch;
use crate::geometry::outline::side_names::{Chain, in_words, side_names};
use crate::geometry::{FLUSH, Plane, Region, SURVEY, planar};
use crate::node::Compass;
use crate::shape::{Identity, Item, Scalar, Tags, quantised};
use glam::{DAffine3, DVec3, dvec2};
use rustc_hash::FxHashMap;

pub struct Panels<'a> {
    pub floor: &'a DividedFloor<'a>,
    pub panels: &'a [Panel],
    pub ways: &'a Ways,
    pub compass: Compass,
    /// The number of the floor's first room among those of all the floors.
    pub first_room: usize,
}

impl Panels<'_> {
    pub fn items(&self) -> Vec<Item> {
        let mut items = Vec::with_capacity(self.panels.len());
        // Two bedrooms may each have a wall to the south, and an exception must be able to tell those apart.
        let mut twins: FxHashMap<_, Vec<usize>> = FxHashMap::default();
        for alike in self.panels.chunk_by(|a, b| (a.room, a.beyond) == (b.room, b.beyond)) {
            let (room, other) = (&self.floor.rooms[alike[0].room], alike[0].beyond.room(self.floor));
            let shared = self.shared_tags(&alike[0]);
            let chain = |own: &Panel| Chain {
                sides: vec![own.stretch.face[1] - own.stretch.face[0]],
                is_closed: false,
            };
            let names = side_names(&alike.iter().map(chain).collect::<Vec<_>>());
            for (rank, name) in names.into_iter().enumerate() {
                let key = Identity::of(&(other.map(|other| other.item.identity), name));
                let words = in_words(name);
                let shared = shared.under(&Tags::from([("side_name", words.as_str().into())]));
                twins
                    .entry((&room.name, other.map(|other| &other.name), words))
                    .or_default()
                    .push(items.len());
                let item = self.item(items.len(), rank == 0, &shared);
                items.push(Item {
                    identity: room.item.identity.child(key),
                    seed: room.item.seed.child(key),
                    ..item
                });
            }
        }
        for twins in twins.values().filter(|twins| twins.len() > 1) {
            for (twin, &index) in twins.iter().enumerate() {
                items[index] = items[index].tagged(&Tags::from([("twin", twin.into())]));
            }
        }
        items
    }

    /// Of all the panels between one room and one thing beyond it.
    fn shared_tags(&self, &Panel { room, beyond, .. }: &Panel) -> Tags {
        let other = beyond.room(self.floor);
        let hub = self.ways.hubs[room];
        let area = self.floor.fabric.spaces[room].as_ref().map_or(0.0, Region::area);
        // The working tags are for `walls_and_openings`, whose comments explain them.
        let own = Tags::from([
            ("external", other.is_none().into()),
            ("height", self.floor.shell.clear_height.into()),
            ("__room", (self.first_room + room).into()),
            ("__hub", hub.map_or(Scalar::from(-1.0), |hub| (self.first_room + hub).into())),
            (LINK, self.ways.is_link[room].into()),
            ("__area", quantised(area).into()),
        ]);
        let theirs = other.map(|other| other.as_other.clone()).unwrap_or_default();
        self.floor.outdoors.under(&theirs).under(&own)
    }

    fn item(&self, index: usize, is_widest: bool, shared: &Tags) -> Item {
        let panel = &self.panels[index];
        let Stretch { face: [from, to], thickness, bow } = panel.stretch;
        let (right, width) = (from - to).normalize_and_length();
        let (width, middle) = (quantised(width), from.midpoint(to));
        let foot = middle + right.perp() * thickness;
        let [across, out] = [right, right.perp()].map(|way| Plane::Plan.lift(way));
        let frame =
            self.floor.whole.frame * DAffine3::from_cols(across, DVec3::Y, out, Plane::Plan.lift(foot));

        let beyond = foot + right.perp() * (bow.unwrap_or_default() + 3.0 * SURVEY);
        let holes = self.floor.layout.outline.rings.iter().filter(|ring| planar::ring_area(ring) < 0.0);
        let is_on_court = planar::winding(holes.flat_map(|ring| planar::around(ring)), beyond) != 0;
        let [min, max] = self.floor.layout.rooms[panel.room].plan.extent();
        let tags = [
            ("thickness", quantised(thickness).into()),
            ("width", width.into()),
            ("court", is_on_court.into()),
            ("widest", is_widest.into()),
            ("way_in", self.ways.is_way_in[index].into()),
            ("door_along", quantised((panel.door() - middle).dot(right)).into()),
            ("__room_is_right", ((min.midpoint(max) - panel.door()).dot(right) > -FLUSH).into()),
        ];
        let tags: Tags = tags.into_iter().chain(bow.map(|bow| ("bow", quantised(bow).into()))).collect();
        let region = Region::between(
            Plane::Wall,
            dvec2(-width / 2.0, 0.0),
            dvec2(width / 2.0, self.floor.shell.clear_height),
        );
        let tags = shared.under(&tags).under(&self.compass.tags(frame.z_axis));
        self.floor.rooms[panel.room].item.child(0, region.into(), frame, &tags)
    }
}
