//! What the last evaluation says about the nodes on the canvas.

use super::session::Session;
use crate::base::words::rounded;
use crate::document::{Value, Wire};
use crate::expression::Expression;
use crate::node::Flow;
use crate::shape::{Item, Scalar, Shapes};
use glam::DAffine3;
use smol_str::SmolStr;

impl Session {
    pub fn flow(&self, wire: &Wire) -> Option<&Flow> {
        let output = self.outline.spec(&wire.node)?.output(wire.output.as_deref()).ok()?;
        self.baked.focus().nodes.get(&wire.node)?.flows.get(output)
    }

    /// The first output of each selected node, in the world.
    pub fn selected_shapes(&self) -> Vec<Shapes> {
        let report = self.baked.focus();
        let firsts = self.selection.iter().filter_map(|node| report.nodes.get(node)?.flows.first()?.shapes());
        let placed = |shapes: &Shapes| {
            shapes
                .iter()
                .map(|item| Item { frame: report.host * item.frame, ..item.clone() })
                .collect::<Vec<_>>()
                .into()
        };
        firsts
            .map(|shapes| if report.host == DAffine3::IDENTITY { shapes.clone() } else { placed(shapes) })
            .collect()
    }

    /// The frame of a node's first item, in the world.
    pub fn frame_of(&self, node: &str) -> Option<DAffine3> {
        let report = self.baked.focus();
        Some(report.host * report.nodes.get(node)?.flows.first()?.shapes()?.first()?.frame)
    }

    /// The first of the items that a node works on one by one.
    pub fn first_subject(&self, node: &str) -> Option<&Item> {
        let wires = self.graph().node(node)?.get(self.outline.subject(node)?)?.wires();
        wires.iter().find_map(|wire| self.flow(wire)?.shapes()?.first())
    }

    /// The names that a node's expressions can read, with their values for its first item.
    pub fn names_for(&self, node: &str) -> Vec<(SmolStr, Scalar)> {
        let arguments = &self.baked.focus().arguments;
        let parameters = self.graph().parameters().filter_map(|(name, parameter)| {
            let given = arguments.iter().find(|given| given.0 == *name).map(|given| given.1.clone());
            Some((name.clone(), given.or_else(|| parameter.value().as_scalar())?))
        });
        let tags = self.first_subject(node).into_iter().flat_map(|item| item.tags.iter().cloned());
        parameters.chain(tags).collect()
    }

    /// What a number, an expression or a wire comes to for a node's first item.
    pub fn number_in(&self, node: &str, value: &Value) -> Option<f64> {
        match (value, Wire::of(value).and_then(|wire| self.flow(&wire))) {
            (_, Some(Flow::Number(number))) => Some(*number),
            (Value::Text(text), _) => {
                Expression::parse(text).ok()?.run(&self.names_for(node)[..]).ok()?.number().ok()
            }
            _ => value.as_number(),
        }
    }

    /// A value that has been dragged from one number to another. A parameter's name moves the parameter, any other
    /// expression is kept with a number added to it, and a wire stays as it is.
    pub fn moved_number(&mut self, value: &Value, old: f64, new: f64) -> Value {
        let neat = |number: f64| (number * 1e5).round() / 1e5;
        let Value::Text(text) = value else {
            return if Wire::of(value).is_some() { value.clone() } else { neat(new).into() };
        };
        if let Some(parameter) = self.graph().parameter(text.trim()).filter(|_| self.trail().is_empty()) {
            let [min, max] = [("min", f64::MIN), ("max", f64::MAX)]
                .map(|(bound, none)| parameter.number(bound).unwrap_or(none));
            self.edit(|graph| graph.set_parameter(text.trim(), "value", neat(new).max(min).min(max).into()));
            return value.clone();
        }
        if Expression::constant(text).is_some() {
            return neat(new).into();
        }
        let added = |sign: &str| {
            text.rsplit_once(sign).and_then(|(rest, number)| {
                Some((rest, number.parse::<f64>().ok()? * if sign == " + " { 1.0 } else { -1.0 }))
            })
        };
        let (base, before) = added(" + ").or_else(|| added(" - ")).unwrap_or((text, 0.0));
        match neat(before + new - old) {
            0.0 => base.into(),
            offset => format!("{base} {} {}", if offset > 0.0 { '+' } else { '-' }, rounded(offset.abs(), 5))
                .as_str()
                .into(),
        }
    }
}
