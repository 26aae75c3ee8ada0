//! Fittings: windows, doors and whatever else stands on a panel, which is its host.
//!
//! A node makes them either by running for each panel, as the bundled `window` does, or on panels of its own, as a facade
//! does. Either way a fitting is changed by an exception whose condition finds its host.

use super::exceptions::{self, Choice};
use crate::document::{Value, Wire};
use crate::editor::session::{Picked, Session};
use crate::geometry::Plane;
use crate::node::{Handle, Input, InputType, Job, Mode, Thing};
use crate::shape::{Class, Hand, Item};
use smol_str::SmolStr;

/// How far from its panel a fitting may stand, in metres: as far as a wall is thick.
const REACH: f64 = 0.6;

fn runs_on_panels(session: &Session, node: &str) -> bool {
    let is_placed = session
        .typed
        .spec(node)
        .is_some_and(|spec| spec.mode != Mode::Each && spec.role.job == Job::MakesSolids);
    is_placed && session.typed.subject(node).is_some()
}

/// The wires of the panels on which a node may have stood things.
pub fn hosts_of(session: &Session, node: &str) -> Vec<Wire> {
    let subject = || session.graph().node(node)?.get(session.typed.subject(node)?);
    let mut wires = if runs_on_panels(session, node) {
        subject().map(Value::wires).unwrap_or_default()
    } else {
        Vec::from_iter(session.wire_for(node, Thing::Panels))
    };
    wires.retain(|wire| session.carries_panels(wire));
    wires
}

/// The panel that is near an item, and has handed it the most tags.
pub fn host_of(session: &Session, hosts: &[Wire], item: &Item) -> Option<Item> {
    let bounds = item.rough_bounds();
    let near = hosts
        .iter()
        .filter_map(|wire| session.shapes_on(wire))
        .flat_map(|all| all.near(&bounds.grown(REACH)));
    let misfit = |panel: &Item| {
        let unlike =
            panel.tags.iter().filter(|(name, value)| item.tags.get(name).as_ref() != Some(value)).count();
        unlike as f64 + 1e-3 * panel.rough_bounds().centre().distance(bounds.centre())
    };
    near.filter(|panel| panel.geometry.region().is_some_and(|region| region.plane == Plane::Wall))
        .min_by(|a, b| misfit(a).total_cmp(&misfit(b)))
}

/// The items of a wire that stand on a panel. Of a node that makes the wall too, just those of one class.
pub fn standing_on(
    session: &Session,
    wire: &Wire,
    hosts: &[Wire],
    host: &Item,
    class: Option<Class>,
) -> Vec<Item> {
    let takes_all = runs_on_panels(session, &wire.node);
    let mut near =
        session.shapes_on(wire).map(|all| all.near(&host.rough_bounds().grown(REACH))).unwrap_or_default();
    near.retain(|item| {
        (takes_all || item.class() == class)
            && host_of(session, hosts, item).is_some_and(|own| own.identity == host.identity)
    });
    near
}

/// The inputs of a node that can differ among its fittings of a class.
pub fn inputs_of<'a>(session: &'a Session, node: &str, class: Option<Class>) -> Vec<&'a Input> {
    let takes_all = runs_on_panels(session, node);
    let is_value = |input: &&Input| !matches!(input.takes, InputType::Shapes { .. } | InputType::Field);
    let is_of_it =
        |input: &&Input| takes_all || (input.of == class && class.is_some_and(|class| class != Class::Wall));
    session
        .typed
        .spec(node)
        .into_iter()
        .flat_map(|spec| &spec.inputs)
        .filter(is_value)
        .filter(is_of_it)
        .collect()
}

/// The picked fittings.
#[derive(Clone)]
pub struct Fittings {
    pub node: SmolStr,
    pub class: Option<Class>,
    /// The panel of the last that was clicked.
    pub host: Item,
    picked: Picked,
}

impl Fittings {
    pub fn picked(session: &Session) -> Option<Self> {
        let picked = session.picked()?;
        let host = picked.hosts.as_ref()?.clicked.last()?.clone();
        Some(Self {
            node: picked.wire.node.clone(),
            class: picked.last()?.0.class(),
            host,
            picked: picked.clone(),
        })
    }

    pub fn inputs<'a>(&self, session: &'a Session) -> Vec<&'a Input> {
        inputs_of(session, &self.node, self.class)
    }

    pub fn handled(&self, session: &Session, handle: Handle) -> Option<Input> {
        self.inputs(session).into_iter().find(|input| input.handle == Some(handle)).cloned()
    }

    /// The parts of the last that was clicked.
    pub fn parts(&self, session: &Session) -> Vec<Item> {
        let hosts = self.picked.hosts.as_ref().map_or(&[][..], |hosts| &hosts.wires);
        standing_on(session, &self.picked.wire, hosts, &self.host, self.class)
    }

    pub fn value(&self, session: &Session, input: &str) -> Option<Value> {
        exceptions::value_for(session, &self.node, input, &self.host)
    }

    /// Says why not, if their tags do not tell them from the others.
    pub fn choice(&self, session: &mut Session) -> Option<Choice> {
        let hosts = self.picked.hosts.as_ref()?;
        let all = hosts.wires.iter().flat_map(|wire| session.items_on(wire)).collect();
        let choice = Choice::new(session, &hosts.clicked, self.picked.widening, all);
        if choice.is_none() {
            session.refuse("No tag tells this one from the others, so it cannot differ from them.");
        }
        choice
    }

    pub fn set(&self, session: &mut Session, input: &str, value: Option<Value>) {
        if let Some(choice) = self.choice(session) {
            exceptions::set(session, &self.node, input, value, &choice);
        }
    }

    /// Changes their hinges' side, or the way that they open, to the other.
    pub fn flip(&self, session: &mut Session, handle: Handle) {
        let Some(input) = self.handled(session, handle) else { return };
        let swing = self.picked.last().and_then(|(item, _)| item.swing());
        let is_set = |choice: &str| self.value(session, &input.name) == Some(choice.into());
        let other = match (handle, swing) {
            (Handle::Hand, _) if is_set("left") => "right",
            (Handle::Hand, Some(swing)) if swing.hand == Hand::Left && !is_set("right") => "right",
            (Handle::Hand, _) => "left",
            _ if is_set("out") => "in",
            _ => "out",
        };
        self.set(session, &input.name, Some(other.into()));
    }
}

/// The input by which a node puts a fitting of some class on one of its own panels, or takes it away.
pub fn presence<'a>(session: &'a Session, node: &str, class: Class) -> Option<&'a Input> {
    inputs_of(session, node, Some(class)).into_iter().find(|input| input.handle == Some(Handle::Presence))
}
