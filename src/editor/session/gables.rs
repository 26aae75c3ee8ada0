//! Standing the side of a roof upright where it is pointed at.

use super::building::{ROOFS, is_roof};
use super::state::Session;
use super::wiring::Socket;
use crate::document::{Table, Wire};
use crate::geometry::Plane;
use crate::shape::{Identity, Item, Tags};
use glam::{DVec2, DVec3};
use smol_str::SmolStr;

/// A side of a plan, with the tags that `sides` gives it.
struct Side {
    item: Item,
    /// On the ground.
    ends: [DVec2; 2],
}

impl Side {
    fn distance_to(&self, point: DVec3) -> f64 {
        let [from, to] = self.ends;
        let point = Plane::Plan.project(point);
        let (along, length) = (to - from).normalize_and_length();
        point.distance(from + along * along.dot(point - from).clamp(0.0, length))
    }
}

fn sides_of(plans: &[Item]) -> Vec<Side> {
    let mut sides = Vec::new();
    for plan in plans {
        let Some(region) = plan.geometry.region().and_then(|region| region.without_collinear_points().ok())
        else {
            continue;
        };
        for (index, ends) in region.sides().enumerate() {
            let on_ground = |end| Plane::Plan.moved(end, &plan.frame);
            // The roof's plan is on one storey only, so that needs no saying.
            let kept: Vec<SmolStr> = plan.tags.names().filter(|name| name != "storey").collect();
            let tags = plan.tags.only(&kept).under(&Tags::from([("side", index.into())]));
            let item = Item { tags, identity: Identity::of(&sides.len()), ..plan.clone() };
            sides.push(Side { item, ends: ends.map(on_ground) });
        }
    }
    sides
}

impl Session {
    /// The roof that a wire comes from, or that stands on the same building.
    pub fn roof_of(&self, wire: &Wire) -> Option<SmolStr> {
        let is_roof = |node: &SmolStr| is_roof(self.kind_of(node));
        let plan =
            self.storeys_of(wire).map_or_else(|| self.plan_of(wire), |storeys| Wire::named(&storeys, "top"));
        let beside =
            || self.upstream(wire).chain([plan.clone()]).find_map(|wire| self.fed_by(&wire).find(is_roof));
        self.upstream(wire).map(|wire| wire.node).find(is_roof).or_else(beside)
    }

    /// Makes a gable of each side that has a picked item on it, or else an item of the wire.
    pub fn add_gables(&mut self, wire: &Wire) {
        let Some((roof, plan)) =
            self.roof_of(wire).and_then(|roof| Some((roof.clone(), self.subject_wire(&roof)?)))
        else {
            return self.refuse("A gable needs a roof. Add one first.");
        };
        // A panel's frame is at the middle of its foot, which is clear of the corners.
        let foot = |item: &Item| item.geometry.region().map(|_| item.frame.translation);
        let places: Vec<DVec3> = match self.picked() {
            Some(picked) => picked.clicked.iter().map(|(item, point)| foot(item).unwrap_or(*point)).collect(),
            None if self.carries_panels(wire) => self.items_on(wire).iter().filter_map(foot).collect(),
            None => Vec::new(),
        };
        let sides = sides_of(&self.items_on(&plan));
        let nearest = |place: &DVec3| {
            sides.iter().min_by(|a, b| a.distance_to(*place).total_cmp(&b.distance_to(*place)))
        };
        let chosen: Vec<Item> = places.iter().filter_map(nearest).map(|side| side.item.clone()).collect();
        if chosen.is_empty() {
            return self.refuse("Click the wall or the slope that should be a gable first.");
        }

        let known = self.fed_by(&plan).find(|node| self.kind_of(node) == "sides");
        let fields = Table::record([("kind", "sides".into()), ("shapes", (&plan).into())]);
        let panels = known.unwrap_or_else(|| self.insert_node("roof sides", fields));
        let all: Vec<Item> = sides.into_iter().map(|side| side.item).collect();
        let filter = self.add_filter("gable", &Wire::first_of(&panels), &chosen, &all, None);
        let input = ROOFS.iter().find(|(kind, ..)| *kind == self.kind_of(&roof)).map_or("", |roof| roof.2);
        self.feed(&filter, &Socket { node: roof.clone(), input: input.into(), index: usize::MAX });
        self.selection = vec![roof];
    }
}
