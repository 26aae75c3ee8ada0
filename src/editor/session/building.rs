//! Fitting a new part to the building that it is added to: a facade to the floors, a roof on top, a door in its wall.

use super::arrival::Arrival;
use super::state::Session;
use super::wiring::Socket;
use crate::document::{BUNDLED, Node, Table, Value, Wire};
use crate::node::Spec;
use crate::shape::Geometry;
use smol_str::SmolStr;

/// Each kind of roof, with its inputs for the plan and for the sides that are gables.
pub(super) const ROOFS: [(&str, &str, &str); 2] =
    [("roof", "shapes", "sides"), ("finished_roof", "plan", "gables")];

/// Those that raise a plan by their `height`.
const RAISERS: [&str; 2] = ["wall", "extrude"];

/// What a facade without `storeys` takes for the height of its walls.
const ONE_STOREY: f64 = 3.0;

/// The fields of a call of a bundled group.
pub fn bundled_call(group: &str) -> Table {
    Table::record([("kind", "group".into()), ("file", BUNDLED.into()), ("group", group.into())])
}

pub(super) fn is_roof(kind: &str) -> bool {
    ROOFS.iter().any(|(roof, ..)| *roof == kind)
}

impl Session {
    /// The wire that a node should be fed by, when it is added after any part of a building. A bare plan gets
    /// `storeys` if the node needs floors.
    pub(super) fn find_or_add_source(&mut self, spec: &Spec, after: &Wire) -> Wire {
        let kind = spec.kind.as_str();
        let wants_floors = ["facade", "slabs", "bays"].contains(&kind);
        let are_floors =
            self.kind_of(&after.node) == "storeys" && after.output.as_deref() != Some("terraces");
        let is_a_bare_plan = self.carries_plans(after) && !are_floors;
        let roof = self.upstream(after).find(|wire| self.kind_of(&wire.node) == "finished_roof");
        match (kind, self.storeys_of(after), roof) {
            ("storeys", ..) if self.carries_plans_and_paths(after) => self.without_paths(after),
            ("dormer", _, Some(roof)) => Wire::named(&roof.node, "slopes"),
            ("chimney", _, Some(roof)) => Wire::named(&roof.node, "attic"),
            ("cornice", Some(storeys), _) if !is_a_bare_plan => Wire::named(&storeys, "top"),
            // A plan that was made from the storeys, such as a terrace, is meant itself.
            _ if is_a_bare_plan && self.upstream(after).any(|wire| self.kind_of(&wire.node) == "storeys") => {
                after.clone()
            }
            (_, Some(storeys), _) if is_roof(kind) => Wire::named(&storeys, "top"),
            (_, Some(storeys), _) if wants_floors => Wire::first_of(&storeys),
            (_, None, _) if wants_floors => {
                let plan = self.plan_of(after);
                let fields = Table::record([("kind", "storeys".into())]);
                let storeys =
                    self.add_node("storeys", fields, Arrival { source: Some(&plan), ..Arrival::default() });
                storeys.map_or(plan, |storeys| Wire::first_of(&storeys))
            }
            _ if is_roof(kind) || (kind == "storeys" && is_roof(self.kind_of(&after.node))) => {
                self.plan_of(after)
            }
            _ => after.clone(),
        }
    }

    /// As a site's file has footprints and roads.
    fn carries_plans_and_paths(&self, wire: &Wire) -> bool {
        let has = |wanted: fn(&Geometry) -> bool| {
            self.shapes_on(wire).is_some_and(|all| all.iter().any(|item| wanted(&item.geometry)))
        };
        has(|geometry| matches!(geometry, Geometry::Path(_))) && has(|geometry| geometry.region().is_some())
    }

    fn without_paths(&mut self, wire: &Wire) -> Wire {
        let fields = [("kind", "inspect".into()), ("shapes", wire.into()), ("prefix", "plan_".into())];
        let measured = Wire::first_of(&self.insert_node("measured", Table::record(fields)));
        let fields =
            [("kind", "filter".into()), ("shapes", (&measured).into()), ("keep", "plan_area > 0".into())];
        Wire::first_of(&self.insert_node("footprints", Table::record(fields)))
    }

    /// Joins a new node to the other parts of its building.
    pub(super) fn build_in(&mut self, name: &SmolStr, spec: &Spec, source: &Wire) {
        match spec.kind.as_str() {
            kind if is_roof(kind) => self.seat_roof(name),
            "storeys" | "wall" | "extrude" => {
                let roofs: Vec<SmolStr> =
                    self.fed_by(source).filter(|node| is_roof(self.kind_of(node))).collect();
                roofs.iter().for_each(|roof| self.seat_roof(roof));
            }
            "dormer" if source.output.as_deref() == Some("slopes") => self.pierce_roof(name, &source.node),
            "door" | "window" | "shopfront" | "balcony" => self.set_into_wall(name, spec, source),
            _ => {}
        }
    }

    /// Adds storeys, a facade, slabs and a roof to a plan, or to a new one.
    pub fn add_house(&mut self, plan: Option<&Wire>) -> Option<()> {
        let plan = match plan.filter(|plan| self.carries_plans(plan)) {
            Some(plan) => plan.clone(),
            None => {
                let corners = [[0.0, 0.0], [10.0, 0.0], [10.0, 7.0], [0.0, 7.0]];
                let points = Value::list(corners.map(|corner| Value::tuple(corner.map(Value::from))));
                let fields = Table::record([("kind", "polygon".into()), ("points", points)]);
                Wire::first_of(&self.add_node("plan", fields, Arrival::default())?)
            }
        };
        let arrival = Arrival { source: Some(&plan), ..Arrival::default() };
        let mut facade = bundled_call("facade");
        facade.set("pattern", "brick".into());
        self.add_node("facade", facade, arrival)?;
        self.add_node("slabs", bundled_call("slabs"), arrival)?;
        let mut roof = hipped_roof();
        roof.set("pattern", "slate".into());
        roof.set("wall_pattern", "brick".into());
        self.add_node("roof", roof, arrival).map(drop)
    }

    /// The `storeys` that a wire comes from, or that stand on it.
    pub(super) fn storeys_of(&self, wire: &Wire) -> Option<SmolStr> {
        let is_storeys = |node: &SmolStr| self.kind_of(node) == "storeys";
        let before = self.upstream(wire).map(|wire| wire.node).find(is_storeys);
        let plan = self.plan_of(wire);
        let is_on_plan = |node: &SmolStr| self.upstream(&Wire::first_of(node)).any(|wire| wire == plan);
        before.or_else(|| {
            self.graph()
                .nodes()
                .map(|(name, _)| name)
                .find(|node| is_storeys(node) && is_on_plan(node))
                .cloned()
        })
    }

    /// The facade that a wire comes from, or that stands on the same floors.
    pub fn facade_of(&self, wire: &Wire) -> Option<SmolStr> {
        let is_facade = |node: &SmolStr| self.kind_of(node) == "facade";
        self.upstream(wire).find_map(|wire| self.fed_by(&wire).find(is_facade))
    }

    /// The kinds of the nodes behind a wire, and of those that stand on the same plan or floors.
    pub fn kinds_on_plan_of(&self, wire: &Wire) -> Vec<&str> {
        let floors =
            self.storeys_of(wire).map(|storeys| [Wire::first_of(&storeys), Wire::named(&storeys, "top")]);
        let wires: Vec<Wire> = self.upstream(wire).chain(floors.into_iter().flatten()).collect();
        let nodes = self.graph().nodes().map(|(name, _)| name);
        let standing =
            nodes.filter(|node| self.subject_wire(node).is_some_and(|source| wires.contains(&source)));
        standing.map(|node| self.kind_of(node)).collect()
    }

    /// The nearest plan behind a wire, or else the wire itself.
    pub(super) fn plan_of(&self, wire: &Wire) -> Wire {
        self.upstream(wire).find(|wire| self.carries_plans(wire)).unwrap_or_else(|| wire.clone())
    }

    /// Puts a roof on top of whatever stands on its plan, unless it has been lifted by hand.
    fn seat_roof(&mut self, roof: &SmolStr) {
        let Some(plan) = self.subject_wire(roof) else { return };
        if self.graph().node(roof).is_some_and(|node| node.get("lift").is_some()) {
            return;
        }
        let standing = |kinds: &[&str]| self.fed_by(&plan).find(|node| kinds.contains(&self.kind_of(node)));
        if let Some(storeys) = standing(&["storeys"]) {
            let input = ROOFS.iter().find(|(kind, ..)| *kind == self.kind_of(roof)).map_or("", |roof| roof.1);
            self.set_input(roof, input, Some((&Wire::named(&storeys, "top")).into()));
        } else if let Some(raiser) = standing(&RAISERS) {
            let height = self.shared_value(&raiser, "height", "wall_height");
            self.set_input(roof, "lift", height);
        } else if standing(&["facade"]).is_some() {
            self.set_input(roof, "lift", Some(ONE_STOREY.into()));
        }
    }

    /// An input's value for another node to use too. A number becomes a parameter, so that the two stay in step.
    fn shared_value(&mut self, node: &str, input: &str, parameter: &str) -> Option<Value> {
        let input = self.typed.spec(node)?.input(input)?.clone();
        let value = self.written(node, &input.name)?;
        if value.as_number().is_some() {
            self.expose(node, &input, &value, parameter);
        }
        self.graph().node(node)?.get(&input.name).cloned()
    }

    /// Puts a roof's covering, with the holes of its dormers, in the place of the whole one.
    fn pierce_roof(&mut self, dormer: &SmolStr, roof: &str) {
        let earlier = self
            .fed_by(&Wire::named(roof, "slopes"))
            .filter(|other| other != dormer && self.kind_of(other) == "dormer")
            .last();
        let covering =
            earlier.as_ref().map_or(Wire::named(roof, "covering"), |earlier| Wire::named(earlier, "roof"));
        let pierced = Wire::named(dormer, "roof");
        self.set_input(dormer, "roof", Some((&covering).into()));
        if earlier.is_some() {
            return self.hand_over(&covering, &pierced);
        }
        let parts = Value::list([pierced, Wire::named(roof, "trim")].iter().map(Value::from));
        let merge =
            self.insert_node("pierced roof", Table::record([("kind", "merge".into()), ("shapes", parts)]));
        self.hand_over(&Wire::first_of(roof), &Wire::first_of(&merge));
    }

    /// A facade's own bays cannot be wired back into it, so this gives the same ones from a `bays` beside it.
    pub(super) fn clear_of_facade(&mut self, wire: &Wire) -> Wire {
        let is_its_bays = self.kind_of(&wire.node) == "facade" && wire.output.as_deref() == Some("bays");
        let facade = self.graph().node(&wire.node).filter(|_| is_its_bays);
        let Some(floors) = facade.and_then(|facade| facade.get("floors").cloned()) else {
            return wire.clone();
        };
        let mut fields = bundled_call("bays");
        fields.set("floors", floors);
        for (input, parameter) in [("spacing", "bay_spacing"), ("thickness", "wall_thickness")] {
            if let Some(value) = self.shared_value(&wire.node, input, parameter) {
                fields.set(input, value);
            }
        }
        let is_alike = |node: &Node| fields.iter().all(|(field, value)| node.get(field) == Some(value));
        let known = self.graph().nodes().find(|(_, node)| is_alike(node)).map(|(name, _)| name.clone());
        match known {
            Some(bays) => Wire::first_of(&bays),
            None => Wire::first_of(&self.insert_node("bays", fields)),
        }
    }

    /// Makes the opening for a door or the like in the wall that its bays lie on. A facade has doors of its
    /// own, so a `door` node gives way to it.
    fn set_into_wall(&mut self, name: &SmolStr, spec: &Spec, bays: &Wire) {
        let standing = |kinds: &[&str]| {
            let mut nodes = self.upstream(bays).flat_map(|wire| self.fed_by(&wire).collect::<Vec<_>>());
            nodes.find(|node| {
                kinds.contains(&self.kind_of(node)) && !self.graph().depends_on(&bays.node, node)
            })
        };
        let has_panels =
            self.upstream(bays).any(|wire| ["sides", "bays"].contains(&self.kind_of(&wire.node)));
        let cutter = Wire::named(name, "cutter");
        let list = |node: &SmolStr, input: &str| Socket {
            node: node.clone(),
            input: input.into(),
            index: usize::MAX,
        };
        match (spec.kind.as_str(), standing(&["facade"]), standing(&["wall"])) {
            _ if !has_panels => {}
            ("door", Some(facade), _) => {
                self.connect(bays, &list(&facade, "doors"));
                self.edit(|graph| graph.remove_nodes(std::slice::from_ref(name)));
                self.selection = vec![facade];
            }
            ("balcony", Some(facade), _) => self.connect(bays, &list(&facade, "doors")),
            (_, Some(facade), _) => {
                self.cut_through(name, &facade);
                self.connect(&cutter, &list(&facade, "cutters"));
            }
            (kind, None, Some(wall)) if kind != "balcony" => {
                self.cut_through(name, &wall);
                let subtract = self.subtract_after(&Wire::first_of(&wall));
                self.connect(&cutter, &list(&subtract, "cutters"));
            }
            _ => {}
        }
    }

    /// Makes an opening as deep as its wall is thick.
    fn cut_through(&mut self, opening: &str, wall: &str) {
        let thickness = self.shared_value(wall, "thickness", "wall_thickness");
        self.set_input(opening, "depth", thickness);
    }

    fn subtract_after(&mut self, wall: &Wire) -> SmolStr {
        let known = self.fed_by(wall).find(|node| self.kind_of(node) == "subtract");
        known.unwrap_or_else(|| {
            let fields = Table::record([("kind", "subtract".into()), ("shapes", wall.into())]);
            let subtract = self.insert_node("pierced", fields);
            self.hand_over(wall, &Wire::first_of(&subtract));
            subtract
        })
    }
}

/// A finished roof with no gable yet, so that each can be put where it is wanted.
pub fn hipped_roof() -> Table {
    let mut fields = bundled_call("finished_roof");
    fields.set("style", "hip".into());
    fields
}
