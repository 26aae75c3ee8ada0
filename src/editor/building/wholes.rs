//! Adding several nodes at once: a house, an extension, or a street of houses.

use super::exceptions;
use super::floors::{self, Floor};
use super::parts::{Building, PLAN};
use super::{joining, painting, placing};
use crate::document::{Table, Value, Wire, free_name};
use crate::editor::edits::adding::{self, Arrival};
use crate::editor::edits::{exposing, nodes, repeating};
use crate::editor::session::{Positions, Session};
use crate::kinds::idioms;
use crate::node::{Handle, Input, InputType, Spec, Thing};
use crate::shape::{Class, Item};
use smol_str::SmolStr;

/// In metres. With these, a lean-to stays under the sills of the floor above.
const EXTENSION_HEIGHT: f64 = 2.4;
const LEAN_TO_RISE: f64 = 0.85;

/// The sides of a new house's plan, in metres.
const SIDES: [(&str, f64); 2] = [("length", 10.0), ("depth", 7.0)];

fn set(fields: &mut Table, spec: &Spec, handle: Handle, class: Option<Class>, value: impl Into<Value>) {
    if let Some(input) = spec.inputs.iter().find(|input| input.handle == Some(handle) && input.of == class) {
        fields.set(&input.name, value.into());
    }
}

/// Adds storeys, a facade, slabs and a roof to a plan, or to a new one.
pub fn add_house(session: &mut Session, plan: Option<&Wire>) -> Option<()> {
    let plan = match plan.filter(|plan| session.carries_plans(plan)) {
        Some(plan) => plan.clone(),
        None => {
            let outline = idioms::oblong(SIDES.map(|(_, metres)| metres));
            Wire::first_of(&adding::add_node(session, PLAN, outline, Arrival::default())?)
        }
    };
    build_on(session, &plan)
}

fn build_on(session: &mut Session, plan: &Wire) -> Option<()> {
    for (after, gives) in
        [(Thing::Floors, Thing::Walls), (Thing::Floors, Thing::Slabs), (Thing::Top, Thing::Roofs)]
    {
        let (name, mut fields, spec) = session.libraries.step(after, gives)?;
        set(&mut fields, &spec, Handle::Pattern, Some(Class::Wall), "brick");
        set(&mut fields, &spec, Handle::Pattern, Some(Class::Roof), "slate");
        placing::add(session, &name, fields, Arrival::after(plan), false)?;
    }
    Some(())
}

/// Adds a house to an empty graph, with sliders for its main sizes.
pub fn start_house(session: &mut Session) -> Option<()> {
    session.edit(|graph| {
        for (name, metres) in SIDES {
            let fields = [("value", metres), ("min", 4.0), ("max", 24.0), ("step", 0.1)];
            fields.into_iter().for_each(|(field, number)| graph.set_parameter(name, field, number.into()));
            graph.set_parameter(name, "unit", "m".into());
        }
    });
    let outline = idioms::oblong(SIDES.map(|(name, _)| name));
    let plan = Wire::first_of(&adding::add_node(session, PLAN, outline, Arrival::default())?);
    build_on(session, &plan)?;
    let roof = session.selected_wire()?;
    let storeys = Building::of(session, &roof).storeys?;
    for (node, handle, name, number) in
        [(&storeys, Handle::Storeys, "storeys", 2.0), (&roof.node, Handle::Pitch, "roof_pitch", 35.0)]
    {
        let input = session.handled(node, handle)?.clone();
        exposing::expose(session, node, &input, &number.into(), name);
    }
    session.edit(|graph| graph.set_parameter("storeys", "min", 1.0.into()));
    session.selection.clear();
    Some(())
}

/// The floor of the house that a bare plan lies against.
pub fn house_beside(session: &Session, plan: &Wire) -> Option<Floor> {
    let is_bare = session.carries_plans(plan) && Building::of(session, plan).storeys.is_none();
    if is_bare { floors::touched_by(session, plan).into_iter().next() } else { None }
}

/// Builds one storey under a lean-to on a plan that lies against a house, in the house's materials.
pub fn add_extension(session: &mut Session, drawn: &Wire) -> Option<()> {
    let floor = house_beside(session, drawn)?;
    let house = Building::of(session, &floor.wire);
    let outline = session.shapes_on(drawn)?.first()?;
    let mut plan = drawn.clone();
    if floors::overlaps(&outline, &floor) {
        joining::cut(session, drawn, &house.plan);
        let rest = session.fed_by(drawn).next()?;
        plan = Wire::first_of(&rest);
    }
    let (name, mut fields, spec) = session.libraries.step(Thing::Plan, Thing::Floors)?;
    set(&mut fields, &spec, Handle::Storeys, None, 1.0);
    set(&mut fields, &spec, Handle::StoreyHeight, None, EXTENSION_HEIGHT);
    let floors = Wire::first_of(&placing::add(
        session,
        &format!("extension {name}"),
        fields,
        Arrival::after(&plan),
        false,
    )?);
    let thickness = joining::wall_thickness(session, &house);
    for (after, gives) in
        [(Thing::Floors, Thing::Walls), (Thing::Floors, Thing::Slabs), (Thing::Extension, Thing::Roofs)]
    {
        let (name, mut fields, spec) = session.libraries.step(after, gives)?;
        if let Some(model) = house.giving(session, gives).first() {
            copy_look(session, &model.node, &floor.item, &spec, &mut fields);
        }
        if let Some(thickness) = thickness.clone() {
            set(&mut fields, &spec, Handle::WallThickness, None, thickness);
        }
        if after == Thing::Extension {
            let pitch = (LEAN_TO_RISE / depth_beyond(&outline, &floor.item)).atan().to_degrees().floor();
            set(&mut fields, &spec, Handle::Pitch, None, pitch.clamp(5.0, 25.0));
        }
        let name = if after == Thing::Extension { name } else { format!("extension {name}").into() };
        let node = placing::add(session, &name, fields, Arrival::after(&floors), false)?;
        session.selection = vec![node];
    }
    painting::match_gables(session, &Building::of(session, &floors), None);
    name_as_extension(session, &drawn.node);
    Some(())
}

/// Renames a plan that still has the name that drawing gave it.
fn name_as_extension(session: &mut Session, plan: &SmolStr) {
    if plan.trim_end_matches(|letter: char| letter.is_ascii_digit()) == PLAN {
        let name = free_name("extension plan", |name| session.graph().node(name).is_some());
        let selection = session.selection.clone();
        nodes::rename_node(session, plan, &name);
        session.selection = selection;
    }
}

/// Takes over what a node of the same group has for a floor. Of a roof, that is only its materials.
fn copy_look(session: &Session, model: &str, floor: &Item, spec: &Spec, fields: &mut Table) {
    let is_same_group = session
        .graph()
        .node(model)
        .is_some_and(|node| ["file", "group"].iter().all(|field| node.get(field) == fields.get(field)));
    let is_roof = spec.role.output_for(Thing::Roofs).is_some();
    let is_copied = |input: &&Input| {
        let is_material = matches!(input.handle, Some(Handle::Colour | Handle::Pattern));
        is_same_group && !matches!(input.takes, InputType::Shapes { .. }) && (is_material || !is_roof)
    };
    for input in spec.inputs.iter().filter(is_copied) {
        let value =
            exceptions::value_for(session, model, &input.name, floor).filter(|value| *value != input.default);
        value.into_iter().for_each(|value| fields.set(&input.name, value));
    }
}

/// How far a plan reaches from a floor, in metres.
fn depth_beyond(plan: &Item, floor: &Item) -> f64 {
    let sides = super::sides::of_items(std::slice::from_ref(floor));
    let corners =
        super::sides::of_items(std::slice::from_ref(plan)).into_iter().map(|(side, _)| side.ends[0]);
    corners
        .filter_map(|corner| Some(super::sides::nearest(&sides, corner)?.0.distance_to(corner)))
        .fold(1.0, f64::max)
}

/// Runs the whole building that a wire is a part of for each place in a row.
pub fn make_street(session: &mut Session, wire: &Wire, positions: &Positions) {
    let Some(plan) = session.upstream(wire).last() else { return };
    let graph = session.graph();
    let names = || graph.nodes().map(|(name, _)| name);
    // An extension has a plan of its own, on which its house depends too.
    let built: Vec<&SmolStr> = names().filter(|node| graph.depends_on(node, &plan.node)).collect();
    let plans: Vec<SmolStr> = built
        .iter()
        .filter_map(|node| session.upstream(&Wire::first_of(node)).last())
        .map(|wire| wire.node)
        .collect();
    session.selection =
        names().filter(|node| plans.iter().any(|plan| graph.depends_on(node, plan))).cloned().collect();
    session.set_picked(None);
    repeating::run_for_each(session, positions);
}
