//! Where each room of a floor is best entered.

use super::floor::DividedFloor;
use super::stretches::{Beyond, Panel};
use crate::geometry::build::rooms::{Crossing, ways_in};
use crate::node::EveryTag;
use crate::shape::{Item, Scalar, bucket};
use glam::DVec2;
use std::cmp::Reverse;

/// In metres. A door needs so much wall.
const NARROWEST_DOORWAY: f64 = 0.85;
/// In a wall that is longer than twice this, the middle of a door is so far from one end.
const FROM_CORNER: f64 = 0.65;
/// What a door keeps clear.
const DOORWAY: f64 = 1.0;

/// The costs of going through a door. Each outweighs many of those before it.
const FROM_A_LINK: u32 = 10;
const FROM_A_ROOM: u32 = 100;
/// It is divided by the room's area, so that a way leads through a living room sooner than through a bathroom.
const FROM_A_SMALL_ROOM: f64 = 2000.0;
const INTO_ANOTHER_FLAT: u32 = 10_000;
/// These are added to that, so that a flat is entered from the corridor by its own hall, and a core by its own lobby.
const FROM_A_CORE_INTO_A_FLAT: u32 = 20_000;
const NOT_BY_ITS_HALL: u32 = 90_000;
const OUT_OF_A_FLAT: u32 = 200_000;
const THROUGH_TOO_LITTLE_WALL: u32 = 1_000_000;

/// The tag of a room that leads to others, whatever its name.
pub const LINK: &str = "__link";

pub struct Ways {
    /// For each panel.
    pub is_way_in: Vec<bool>,
    /// For each room, the one from which it is reached in the end, unless that is in the house to which the floor is an extension.
    pub hubs: Vec<Option<usize>>,
    /// For each room: whether it is a hall or the like.
    pub is_link: Vec<bool>,
}

/// Which rooms are there to lead to others.
#[derive(Clone, Copy)]
pub struct Links<'a> {
    /// How their names begin, with commas between.
    pub names: &'a str,
    pub every_tag: EveryTag,
}

impl Links<'_> {
    fn include(self, room: &Item) -> bool {
        let name =
            self.every_tag.get(room, "room").map(|name| name.to_string().to_lowercase()).unwrap_or_default();
        self.every_tag.get(room, LINK) == Some(true.into())
            || self
                .names
                .split(',')
                .map(str::trim)
                .any(|link| !link.is_empty() && name.starts_with(&link.to_lowercase()))
    }
}

struct Search<'a> {
    floor: &'a DividedFloor<'a>,
    panels: &'a [Panel],
    links: Links<'a>,
    is_link: Vec<bool>,
}

impl Ways {
    pub fn find(floor: &DividedFloor, panels: &[Panel], links: Links) -> Self {
        let is_link = floor.rooms.iter().map(|room| links.include(&room.item)).collect();
        let search = Search { floor, panels, links, is_link };
        let (crossings, doors): (Vec<Crossing>, Vec<Option<usize>>) = search.crossings().into_iter().unzip();
        let from_house = search.door_from_house();
        let first_of_extension = from_house.map(|panel| panels[panel].room);
        let ways = ways_in(&search.ranked_hubs(&crossings, first_of_extension), &crossings);

        let mut is_way_in = vec![false; panels.len()];
        let chosen = ways.iter().filter_map(|way| doors[way.crossing?]);
        chosen.chain(from_house).for_each(|panel| is_way_in[panel] = true);
        let hubs =
            ways.iter().map(|way| Some(way.hub).filter(|&hub| Some(hub) != first_of_extension)).collect();
        Self { is_way_in, hubs, is_link: search.is_link }
    }
}

impl Search<'_> {
    fn area(&self, room: usize) -> f64 {
        self.floor.layout.rooms[room].plan.area()
    }

    fn tag(&self, room: usize, name: &str) -> Scalar {
        self.links.every_tag.get(&self.floor.rooms[room].item, name).unwrap_or(Scalar::EMPTY)
    }

    /// Each with the number of its panel, unless it has no wall.
    fn crossings(&self) -> Vec<(Crossing, Option<usize>)> {
        let mut crossings = Vec::new();
        for (index, panel) in self.panels.iter().enumerate() {
            if let Beyond::Room(from) = panel.beyond {
                crossings
                    .push((Crossing { from, into: panel.room, cost: self.cost(from, panel) }, Some(index)));
            }
        }
        for line in self.floor.divisions.iter().filter(|own| own.is_open()).map(|own| &own.line) {
            let ways = line.other.into_iter().flat_map(|other| [[line.room, other], [other, line.room]]);
            crossings.extend(ways.map(|[from, into]| (Crossing { from, into, cost: 0 }, None)));
        }
        crossings
    }

    fn cost(&self, from: usize, panel: &Panel) -> u32 {
        let flat = |room: usize| (self.tag(room, "flat"), self.tag(room, "use") == "core".into());
        let mut cost = if self.is_link[from] {
            FROM_A_LINK
        } else {
            FROM_A_ROOM + (FROM_A_SMALL_ROOM / self.area(from).max(1.0)) as u32
        };
        let [(flat_left, leaves_core), (flat_entered, _)] = [flat(from), flat(panel.room)];
        if flat(from) != flat(panel.room) {
            cost += INTO_ANOTHER_FLAT;
            cost += FROM_A_CORE_INTO_A_FLAT * u32::from(leaves_core && flat_entered != Scalar::EMPTY);
            cost += NOT_BY_ITS_HALL * u32::from(!self.is_link[panel.room]);
            cost += OUT_OF_A_FLAT * u32::from(flat_left != Scalar::EMPTY);
        }
        cost + THROUGH_TOO_LITTLE_WALL * u32::from(panel.stretch.width() < NARROWEST_DOORWAY)
    }

    /// The panel through which an extension is entered from its house.
    fn door_from_house(&self) -> Option<usize> {
        let shared = self
            .panels
            .iter()
            .enumerate()
            .filter(|(_, panel)| panel.beyond.shared_wall(self.floor).is_some());
        let merit = |(_, panel): &(usize, &Panel)| {
            let width = panel.stretch.width();
            let is_from_link =
                panel.beyond.room(self.floor).is_some_and(|other| self.links.include(&other.item));
            Reverse((width >= NARROWEST_DOORWAY, self.is_link[panel.room], is_from_link, bucket(width, 1e-3)))
        };
        shared.min_by_key(merit).map(|(index, _)| index)
    }

    /// All the rooms, from the best to arrive in down.
    fn ranked_hubs(&self, crossings: &[Crossing], first: Option<usize>) -> Vec<usize> {
        let count = self.floor.rooms.len();
        let mut exits = vec![0; count];
        crossings.iter().for_each(|crossing| exits[crossing.from] += 1);
        // Upstairs one may arrive in any room.
        let is_upstairs = self.floor.whole.storey.as_ref().is_some_and(|storey| storey.number > 0);
        let mut may_arrive = vec![is_upstairs; count];
        self.panels.iter().for_each(|panel| may_arrive[panel.room] |= panel.beyond == Beyond::Outdoors);
        let mut hubs: Vec<usize> = (0..count).collect();
        hubs.sort_by_cached_key(|&room| {
            let is_hall = self.is_link[room] && may_arrive[room];
            Reverse((
                Some(room) == first,
                is_hall && self.tag(room, "flat") == Scalar::EMPTY,
                is_hall,
                may_arrive[room],
                exits[room],
                bucket(self.area(room), 0.01),
            ))
        });
        hubs
    }
}

impl Panel {
    /// Where the middle of a door would best be, on the room's face of the wall. In a long wall that is by a corner, which
    /// leaves the rest for furniture or a stair. All such doors lie toward the south or the west of the floor's frame.
    pub fn door(&self) -> DVec2 {
        let [from, to] = self.stretch.face;
        let middle = from.midpoint(to);
        let is_straight = self.stretch.bow.is_none();
        let slack = if is_straight { (self.stretch.width() / 2.0 - FROM_CORNER).max(0.0) } else { 0.0 };
        // The direction is no diagonal, along which a wall might well run.
        let end = if (to - from).dot(DVec2::new(-0.3, 1.0)) > 0.0 { to } else { from };
        middle.move_towards(end, slack)
    }

    /// What that door takes up of each face of the wall. Each has its own room on its left.
    pub fn doorways(&self) -> [[DVec2; 2]; 2] {
        let along = (self.stretch.face[1] - self.stretch.face[0]).normalize();
        let half = along * DOORWAY.min(self.stretch.width()) / 2.0;
        let [near, far] = [self.door(), self.door() - along.perp() * self.stretch.thickness];
        [[near - half, near + half], [far + half, far - half]]
    }
}
