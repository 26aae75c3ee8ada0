//! Compiling one node by itself.

use super::{exceptions, group, library};
use crate::base::digest::{Digest, Digester};
use crate::base::words::Unknown;
use crate::document::{BUNDLED, EXCEPT, Graph, KEY, KeyPart, Node, Value};
use crate::engine::binding::{Binding, InputWire};
use crate::engine::plan::{Callee, Compiled, Group, Role};
use crate::expression::Expression;
use crate::node::{Argument, Input, InputType, Mode, Needs, NodeError, PortType, Registry, Result, Spec};
use crate::shape::{Scalar, tag_names};
use smol_str::SmolStr;
use std::path::Path;
use std::sync::Arc;

/// Where a node stands.
pub struct NodeContext<'a> {
    pub registry: &'a Registry,
    /// The node's graph. Only the names of its parameters may be looked at, and whether they have an `of`.
    pub graph: &'a Graph,
    pub folder: &'a Path,
    pub is_in_group: bool,
}

/// `group` is what its [`callee`] came to.
pub fn compile(
    name: &SmolStr,
    node: Node,
    group: Option<Result<Arc<Group>>>,
    place: &NodeContext,
) -> Compiled {
    let mut compiled =
        Compiled { name: name.clone(), key: vec![KeyPart::Name(name.clone())], ..Compiled::default() };
    compiled.fault = identify(&mut compiled, node, group, place).err();
    if let Some(spec) = compiled.spec.clone() {
        if node.is_bypassed() {
            compiled.is_bypassed = true;
            compiled.subject = None;
            compiled.fault = None;
        }
        let bound = read_fields(&mut compiled, &spec, node).and_then(|()| bind(&mut compiled, &spec, node));
        compiled.fault = compiled.fault.take().or(bound.err());
        if compiled.fault.is_some() {
            compiled.bindings.clear();
            compiled.input_wires.clear();
        }
        find_needs(&mut compiled, &spec, place.graph);
    }
    compiled.digest = digest(&compiled, node, place.folder);
    compiled.wiring = wiring(&compiled);
    compiled
}

/// `None` if the node is no call. The name of a bundled group serves as a kind.
pub fn callee(node: Node) -> Result<Option<Callee>> {
    if !node.is_group_call() {
        let group = library::bundled_as(node.kind());
        return Ok(group.map(|group| Callee::InFile { file: BUNDLED.into(), group }));
    }
    match (text(node, "group")?.cloned(), text(node, "file")?.cloned()) {
        (Some(group), Some(file)) => Ok(Some(Callee::InFile { file, group })),
        (Some(group), None) => Ok(Some(Callee::Local(group))),
        (None, Some(file)) => Ok(Some(Callee::File(file))),
        (None, None) => {
            Err(NodeError::Other("a `group` node needs `group`, the name of a group, or a `file`".to_owned()))
        }
    }
}

fn text<'a>(node: Node<'a>, field: &str) -> Result<Option<&'a SmolStr>> {
    node.get(field).map(|value| value.as_text().ok_or_else(|| misfit(field, "text", value))).transpose()
}

fn misfit(field: &str, expected: &str, found: &Value) -> NodeError {
    NodeError::Expected { expected: expected.to_owned(), found: found.to_string() }.in_input(field)
}

/// Finds its spec and its role.
fn identify(
    compiled: &mut Compiled,
    node: Node,
    group: Option<Result<Arc<Group>>>,
    place: &NodeContext,
) -> Result {
    if let Some((callee, group)) = callee(node)?.zip(group) {
        compiled.role = Role::Call(callee, group.clone().ok());
        return identify_call(compiled, node, &*group?);
    }
    if node.is_group_input() {
        compiled.spec = Some(group::input_spec(group::type_of_input(node)));
        if !place.is_in_group {
            return Err(NodeError::Other("an `input` node belongs inside a group".to_owned()));
        }
        compiled.role =
            Role::Input(text(node, "name")?.cloned().unwrap_or_else(|| group::DEFAULT_INPUT.into()));
        compiled.gives_neighbours = node.get("neighbours") == Some(&Value::Flag(true));
        return Ok(());
    }
    let spec = place.registry.find(node.kind())?;
    compiled.subject =
        spec.first_shapes().filter(|_| matches!(spec.mode, Mode::Each | Mode::Make | Mode::Pass));
    compiled.spec = Some(spec.clone());
    Ok(())
}

fn identify_call(compiled: &mut Compiled, node: Node, group: &Group) -> Result {
    let spec = compiled.spec.insert(group.spec.clone()?);
    let list_named = |name: &SmolStr, field: &str| {
        let lists = group.inputs.iter().enumerate().filter(|(_, input)| input.1 == PortType::Shapes);
        let found = lists.clone().find(|(_, input)| input.0 == *name).map(|(index, _)| index);
        let unknown = || Unknown::new("Shapes input", name, lists.map(|(_, input)| input.0.as_str()));
        found.ok_or_else(|| NodeError::from(unknown()).in_input(field))
    };
    // The group's own choice holds only if that input is wired; otherwise it runs once, at the origin.
    let usual = group.plan.graph.for_each().filter(|each| node.get(each).is_some());
    let each = text(node, "for_each")?.or(usual);
    if let Some(list) = group.plan.graph.varies_with().filter(|_| each.is_none()) {
        compiled.varies_with = Some(list_named(list, "varies_with")?);
        if spec.outputs.iter().any(|output| output.carries == PortType::Field) {
            return Err(NodeError::Other("a group that gives a field cannot vary with a list".to_owned()));
        }
    }
    if let Some(each) = each.filter(|each| !each.is_empty()) {
        compiled.subject = Some(list_named(each, "for_each")?);
        if spec.outputs.iter().any(|output| output.carries == PortType::Field) {
            return Err(NodeError::Other("a group that gives a field cannot run for each item".to_owned()));
        }
    }
    group::review(group, node, &mut compiled.warnings)
}

/// Reads the fields that any node may have, and refuses those that mean nothing.
fn read_fields(compiled: &mut Compiled, spec: &Spec, node: Node) -> Result {
    for (field, value) in node.fields() {
        match (field.as_str(), value) {
            ("salt", Value::Number(salt)) => compiled.salt = Some(*salt),
            ("salt", _) => return Err(misfit(field, "a number", value)),
            ("bypass", Value::Flag(_)) => {}
            ("bypass", _) => return Err(misfit(field, "true or false", value)),
            ("group" | "file", _) if node.is_group_call() => {}
            ("for_each", _) if compiled.group().is_some() => {}
            _ if compiled.is_bypassed || spec.input(field).is_some() => {}
            (EXCEPT, _) => {}
            (KEY, _) => {
                compiled.key =
                    node.key().ok_or_else(|| misfit(field, "a number or a text, or a list of them", value))?
            }
            _ => {
                return Err(Unknown::new(
                    "input",
                    field,
                    spec.inputs.iter().map(|input| input.name.as_str()),
                )
                .into());
            }
        }
    }
    Ok(())
}

fn bind(compiled: &mut Compiled, spec: &Spec, node: Node) -> Result {
    for (index, input) in spec.inputs.iter().enumerate() {
        let is_heeded = !compiled.is_bypassed || Some(index) == spec.passed_when_bypassed();
        let given = node.get(&input.name).filter(|_| is_heeded);
        let input_wires_before = compiled.input_wires.len();
        let mut connect = |wire, wants| {
            compiled.input_wires.push(InputWire { wire, wants, input: index });
            compiled.input_wires.len() - 1
        };
        let binding = Binding::new(input, given.unwrap_or(&input.default), &mut connect);
        compiled.bindings.push(binding.map_err(|error| error.in_input(&input.name))?);
        compiled.named.extend((input.is_name && given.is_some()).then_some(index));

        let InputType::Shapes { optional } = input.takes else { continue };
        let is_subject = compiled.subject == Some(index);
        let is_unwired = compiled.input_wires.len() == input_wires_before;
        if optional && is_subject && given.is_none() && compiled.group().is_none() {
            compiled.subject = None;
        } else if is_unwired && !compiled.is_bypassed && (is_subject || !optional) {
            compiled.warnings.push(format!("nothing is wired to `{}`", input.name));
        }
    }
    compiled.exceptions = exceptions::read(compiled, spec, node)?;
    if !compiled.is_bypassed {
        let idle: Vec<String> =
            spec.inputs.iter().filter_map(|input| idle_warning(input, spec, node)).collect();
        compiled.warnings.extend(idle);
    }
    Ok(())
}

/// The warning for an input that was set and has no effect.
fn idle_warning(input: &Input, spec: &Spec, node: Node) -> Option<String> {
    let (other, choices) = input.needs?;
    if *node.get(&input.name)? == input.default || !spec.is_idle(input, node) {
        return None;
    }
    let name = &input.name;
    if choices.is_empty() {
        return Some(format!("`{name}` has no effect without `{other}`"));
    }
    let choice = node.get(other).unwrap_or(&spec.input(other)?.default);
    Some(format!("`{name}` has no effect where `{other}` is {choice}"))
}

fn find_needs(compiled: &mut Compiled, spec: &Spec, graph: &Graph) {
    if let Some(group) = compiled.group().cloned() {
        compiled.needs.add(&group.needs);
        let names = group.adjustments.iter().flat_map(|adjustment| adjustment.expression.names());
        let tags = names.filter(|name| name.tag_only || group.plan.graph.parameter(&name.text).is_none());
        tags.for_each(|name| compiled.needs.add_tag(&name.text));
    }
    compiled.needs.add(&spec.needs);
    compiled.needs.draws_numbers |= spec.inputs.iter().any(|input| input.is_seed);
    let exceptions = compiled.exceptions.clone();
    for expression in exceptions.iter().flat_map(|exception| exception.expressions()) {
        note_reads(compiled, expression, graph);
    }
    super::exceptions::find_exceptable(compiled, graph);
    let bindings = std::mem::take(&mut compiled.bindings);
    for (index, (input, binding)) in spec.inputs.iter().zip(&bindings).enumerate() {
        let mut varies = false;
        for expression in binding.expressions() {
            varies |= note_reads(compiled, expression, graph);
        }
        let others = || exceptions.iter().filter_map(|exception| exception.binding(index));
        varies |= input.of.is_none() && others().next().is_some();
        varies |= !compiled.exceptable_in(index).is_empty() && compiled.has_items_for(input);
        if compiled.input_wires.iter().any(|wire| wire.input == index) {
            input.tags_if_wired.iter().for_each(|name| compiled.needs.add_tag(name));
        }
        others().chain([binding]).for_each(|binding| note_value(&mut compiled.needs, input, binding));
        if varies && input.for_each_of.is_none() && !input.is_deferred {
            compiled.varying.push(index);
        }
    }
    compiled.bindings = bindings;
}

/// Notes the tags and the parameters that an expression reads, and gives whether it differs from item to item.
fn note_reads(compiled: &mut Compiled, expression: &Expression, graph: &Graph) -> bool {
    let mut varies = expression.calls_random();
    compiled.needs.draws_numbers |= varies;
    for name in expression.names() {
        if name.tag_only || graph.parameter(&name.text).is_none() {
            varies = true;
            compiled.needs.add_tag(&name.text);
        } else {
            compiled.parameters.push(name.text.clone());
        }
    }
    varies
}

/// Notes the files and the tags that an input's value names.
fn note_value(needs: &mut Needs, input: &Input, binding: &Binding) {
    needs.reads_files |= input.takes == InputType::File && !matches!(binding, Binding::Fixed(_));
    match binding {
        _ if !input.names_tags => {}
        Binding::Fixed(Argument::Scalar(Scalar::Text(names))) => {
            tag_names(names).for_each(|name| needs.add_tag(name))
        }
        _ => {
            needs.reads_any_tag = true;
            needs.reads_compass_tags = true;
        }
    }
}

fn digest(compiled: &Compiled, node: Node, folder: &Path) -> Digest {
    let mut digester = Digester::default();
    digester.add(&compiled.name).add(node.kind());
    for field in node.fields() {
        digester.add(&field);
    }
    digester.add(&compiled.needs.reads_files.then_some(folder.as_os_str().as_encoded_bytes()));
    digester.add(&compiled.group().map(|group| group.digest));
    digester.add(&compiled.fault.as_ref().map(NodeError::to_string)).finish()
}

fn wiring(compiled: &Compiled) -> Digest {
    let mut digester = Digester::default();
    digester
        .add(&compiled.name)
        .add(&compiled.key)
        .add(&compiled.makes_identities())
        .add(&compiled.input_wires.len());
    let Some(spec) = &compiled.spec else { return digester.finish() };
    for InputWire { wire, wants, input } in &compiled.input_wires {
        digester.add(&wire.node).add(&wire.output).add(&(*wants as u8));
        digester.add(&spec.inputs[*input].name).add(&compiled.passes_on(*input));
    }
    for output in &spec.outputs {
        digester.add(&output.name).add(&(output.carries as u8));
    }
    digester.finish()
}
