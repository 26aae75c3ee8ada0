//! Picking items, and making the `filter` that keeps them.

use super::describing;
use super::picked::{Picked, Target};
use super::state::Session;
use super::widening::Widening;
use crate::document::{Table, Value, Wire};
use crate::geometry::SURVEY;
use crate::shape::Item;
use glam::DVec3;
use smol_str::SmolStr;

/// After an edit, picked items are looked for again only in a list that is no longer than this.
const MOST_FOLLOWED: usize = 50_000;

/// The bundled groups that stand in a bay.
const ON_WALLS: [&str; 4] = ["door", "window", "balcony", "shopfront"];

impl Session {
    pub fn picked(&self) -> Option<&Picked> {
        self.picked.as_ref().filter(|picked| picked.nodes == self.selection)
    }

    pub fn is_picked(&self, target: &Target) -> bool {
        self.picked().is_some_and(|picked| {
            picked.wire == target.wire
                && picked.clicked.iter().any(|(item, _)| item.identity == target.item.identity)
        })
    }

    /// Selects an item and the node that made it. With `adding`, it joins the picked items or leaves them.
    pub fn pick(&mut self, target: Target, maker: SmolStr, adding: bool) {
        let was_picked = self.is_picked(&target);
        let before = self.picked().filter(|_| adding).cloned();
        if let Some(other) = before.as_ref().filter(|picked| picked.wire != target.wire) {
            return self.refuse(format!("Only other items of `{}` can be added to these.", other.wire));
        }
        let widening = before.as_ref().and_then(|picked| picked.widening);
        let mut clicked = before.map(|picked| picked.clicked).unwrap_or_default();
        clicked.retain(|(item, _)| item.identity != target.item.identity);
        if !(adding && was_picked) {
            clicked.push((target.item, target.point));
        }
        self.selection = vec![maker];
        let nodes = self.selection.clone();
        self.set_picked(Picked { wire: target.wire, clicked, widening, items: Vec::new(), nodes });
    }

    pub fn can_widen(&self, widening: Widening) -> bool {
        self.picked().is_some_and(|picked| picked.clicked.iter().all(|(item, _)| widening.suits(item)))
    }

    /// Widens the picked items, or narrows them again if they are widened in this way.
    pub fn widen(&mut self, widening: Widening) {
        if let Some(picked) = self.picked().cloned() {
            let widening = Some(widening).filter(|widening| picked.widening != Some(*widening));
            self.set_picked(Picked { widening, ..picked });
        }
    }

    fn set_picked(&mut self, mut picked: Picked) {
        picked.items = match picked.widening {
            Some(widening) => describing::widened(&picked.seeds(), &self.items_on(&picked.wire), widening),
            None => picked.seeds(),
        };
        self.picked = Some(picked).filter(|picked| !picked.items.is_empty());
    }

    /// Finds the picked items again in a new evaluation.
    pub(super) fn follow_picked(&mut self) {
        let Some(mut picked) = self.picked.take() else { return };
        let Some(shapes) = self.shapes_on(&picked.wire).filter(|shapes| shapes.len() <= MOST_FOLLOWED) else {
            return;
        };
        let anew = |(old, point): (Item, DVec3)| {
            let new = shapes.iter().find(|item| item.identity == old.identity)?;
            let point = (new.frame * old.frame.inverse()).transform_point3(point);
            Some((new, point))
        };
        picked.clicked = picked.clicked.into_iter().filter_map(anew).collect();
        self.set_picked(picked);
    }

    /// Where windows or doors of a facade are picked, the bays that they stand in.
    pub fn picked_bays(&self) -> Option<Picked> {
        let picked = self.picked().filter(|picked| !self.carries_panels(&picked.wire))?;
        let facade = self.upstream(&picked.wire).find(|wire| self.kind_of(&wire.node) == "facade")?;
        let wire = Wire::named(&facade.node, "bays");
        let bay_of = |(item, point): &(Item, DVec3)| {
            let is_its_bay = |bay: &Item| {
                ["storey", "side", "bay", "plan_index"]
                    .iter()
                    .all(|tag| bay.tags.get(tag) == item.tags.get(tag))
            };
            let near = self.shapes_on(&wire)?.near(&item.rough_bounds().grown(1.0));
            Some((near.into_iter().find(is_its_bay)?, *point))
        };
        let clicked = picked.clicked.iter().map(bay_of).collect::<Option<_>>()?;
        Some(Picked {
            wire,
            clicked,
            widening: picked.widening,
            items: Vec::new(),
            nodes: picked.nodes.clone(),
        })
    }

    /// What feeds a new node, if that is meant for the picked items: a filter that keeps them. A part that belongs to the
    /// whole building is not, and one that goes on a wall takes the bays of picked windows.
    pub fn wire_for_picked(&mut self, fields: &Table) -> Option<Wire> {
        let kind = fields.get("group").or(fields.get("kind"))?.as_text()?.as_str();
        let is_for_the_whole =
            ["storeys", "facade", "slabs", "roof", "finished_roof", "dormer", "chimney", "cornice"];
        let picked = self.picked().filter(|_| !is_for_the_whole.contains(&kind))?;
        if self.shapes_on(&picked.wire)?.len() == 1 {
            return Some(picked.wire.clone());
        }
        let is_stacked = matches!(picked.widening, Some(Widening::Column | Widening::Side));
        if !ON_WALLS.contains(&kind) {
            return self.filter_picked("chosen").map(|filter| Wire::first_of(&filter));
        }
        if let Some(bays) = self.picked_bays() {
            self.set_picked(bays);
        }
        let filter = self.filter_picked(&format!("{kind} bays"))?;
        if kind == "balcony" && is_stacked {
            let keep = self.written(&filter, "keep")?;
            let upstairs = format!("({}) && tag('storey', 1) > 0", keep.as_text()?);
            self.set_input(&filter, "keep", Some(upstairs.as_str().into()));
        }
        Some(Wire::first_of(&filter))
    }

    /// The filters that put a door or the like in a picked bay, and the nodes that make those.
    pub fn fittings_of_picked(&self) -> Vec<SmolStr> {
        let bays = self.picked_bays();
        let Some(picked) = bays.as_ref().or(self.picked()) else { return Vec::new() };
        let takes_bays = |node: &SmolStr| ON_WALLS.contains(&self.kind_of(node));
        let lists = self.graph().nodes().filter_map(|(name, node)| match self.kind_of(name) {
            "facade" => node.get("doors"),
            _ => node.get("on").filter(|_| takes_bays(name)),
        });
        let holds_one = |wire: &Wire| {
            let is_there = |(own, _): &(Item, DVec3)| {
                let near =
                    self.shapes_on(wire).map(|bays| bays.near(&own.rough_bounds())).unwrap_or_default();
                near.iter().any(|bay| bay.frame.translation.distance(own.frame.translation) < SURVEY)
            };
            self.kind_of(&wire.node) == "filter" && picked.clicked.iter().any(is_there)
        };
        let filters: Vec<Wire> = lists.flat_map(Value::wires).filter(holds_one).collect();
        let makers = filters.iter().flat_map(|filter| self.fed_by(filter)).filter(takes_bays);
        makers.chain(filters.iter().map(|filter| filter.node.clone())).collect()
    }

    /// Deletes the selected nodes. Where some of a node's items are picked, that would take far more than is marked, so
    /// it deletes only what has been put on those.
    pub fn delete(&mut self) {
        let made = self.selected_wire().and_then(|maker| self.shapes_on(&maker));
        let is_a_part = |picked: &&Picked| {
            let is_picked = |item: Item| picked.items.iter().any(|own| own.identity == item.identity);
            !made.is_some_and(|made| made.len() == picked.items.len() && made.iter().all(is_picked))
        };
        let Some(wire) = self.picked().filter(is_a_part).map(|picked| picked.wire.clone()) else {
            return self.delete_selection();
        };
        match self.fittings_of_picked() {
            nodes if nodes.is_empty() => self.refuse(format!(
                "That is a part of `{}`. To delete the node, click it in the graph.",
                wire.node
            )),
            nodes => self.edit(|graph| graph.remove_nodes(&nodes)),
        }
    }

    /// Leaves their node selected.
    pub fn drop_picked(&mut self) {
        self.picked = None;
    }

    /// Adds a `filter` that keeps the picked items, and selects it.
    pub fn filter_picked(&mut self, name: &str) -> Option<SmolStr> {
        let picked = self.picked().cloned().filter(|_| self.is_editable())?;
        let all = self.items_on(&picked.wire);
        let source = self.clear_of_facade(&picked.wire);
        Some(self.add_filter(name, &source, &picked.seeds(), &all, picked.widening))
    }

    /// `all` are the items of `source`. Where no tag tells the chosen ones apart, an `inspect` numbers them.
    pub(super) fn add_filter(
        &mut self,
        name: &str,
        source: &Wire,
        chosen: &[Item],
        all: &[Item],
        widening: Option<Widening>,
    ) -> SmolStr {
        let (source, keep) = match describing::condition(chosen, all, widening, self.graph()) {
            Some(keep) => (source.clone(), keep),
            None => {
                let fields =
                    [("kind", "inspect".into()), ("shapes", source.into()), ("prefix", "item_".into())];
                let index = |own: &Item| all.iter().position(|item| item.identity == own.identity);
                let terms: Vec<_> =
                    chosen.iter().filter_map(index).map(|index| format!("item_index == {index}")).collect();
                (Wire::first_of(&self.insert_node("numbered", Table::record(fields))), terms.join(" || "))
            }
        };
        let fields =
            [("kind", "filter".into()), ("shapes", (&source).into()), ("keep", keep.as_str().into())];
        self.insert_node(name, Table::record(fields))
    }
}
