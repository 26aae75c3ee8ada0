//! From a graph to a plan. A fault here belongs to one node, and spoils no other.

use super::binding::Binding;
use super::group;
use super::library::{self, Library};
use super::plan::{Plan, Planned, Work, break_loops, find_port};
use crate::base::digest::{Digest, Digester};
use crate::base::{limits, words::Unknown};
use crate::document::{Graph, Node, Value, Wire};
use crate::expression::Name;
use crate::node::{InputType, Mode, NodeError, PortType, Registry, Result, Spec};
use rustc_hash::FxHashMap;
use smol_str::SmolStr;
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub fn compile(graph: &Graph, folder: &Path, registry: &Registry, library: &mut Library) -> Plan {
    let mut compiler = Compiler {
        registry,
        library,
        files: FxHashMap::default(),
        groups: FxHashMap::default(),
        calling: Vec::new(),
    };
    compiler.plan(&Home { graphs: vec![graph.clone()], folder: folder.to_owned(), path: Some(Vec::new()) })
}

/// A graph within those that enclose it, outermost first, and the folder of their file.
#[derive(Clone)]
struct Home {
    graphs: Vec<Graph>,
    folder: PathBuf,
    path: Option<Vec<SmolStr>>,
}

type Group = (Arc<Plan>, Result<Arc<Spec>>);

struct Compiler<'a> {
    registry: &'a Registry,
    library: &'a mut Library,
    files: FxHashMap<(PathBuf, SmolStr), Result<Home>>,
    /// By the identity of the body.
    groups: FxHashMap<usize, Group>,
    calling: Vec<(usize, SmolStr)>,
}

impl Compiler<'_> {
    fn plan(&mut self, home: &Home) -> Plan {
        let graph = &home.graphs[home.graphs.len() - 1];
        let (mut nodes, mut inputs) = (Vec::new(), Vec::new());
        for (name, node) in graph.nodes() {
            let mut planned = Planned { name: name.clone(), ..Planned::default() };
            planned.fault = self.identify(home, node, &mut planned, &mut inputs).err();
            nodes.push(planned);
        }
        let specs: Vec<_> = nodes.iter().map(|planned| planned.spec.clone()).collect();
        let port = |wire: &Wire| find_port(graph, |node| specs[node].as_deref(), wire);
        let connect = |wire: &Wire, wanted: PortType| {
            let port = port(wire)?;
            match specs[port.node].as_ref().map(|spec| spec.outputs[port.output].carries) {
                Some(carries) if !wanted.accepts(carries) => Err(NodeError::Expected {
                    expected: format!("a {wanted} wire"),
                    found: format!("`{wire}`, which carries {carries}"),
                }),
                _ => Ok(port),
            }
        };
        let mut may_draft = false;
        let is_tag = |name: &Name| name.tag_only || graph.parameter(&name.text).is_none();
        let (mut tags_read, mut calls_random, mut digester) = (Vec::new(), false, Digester::default());
        for (planned, (name, node)) in nodes.iter_mut().zip(graph.nodes()) {
            if let Some(spec) = planned.spec.clone() {
                let bound = bind(planned, &spec, node, &connect);
                planned.fault = planned.fault.take().or(bound.err());
            }
            if planned.fault.is_some() {
                planned.bindings.clear();
            }
            calls_random |= planned.spec.iter().flat_map(|spec| &spec.inputs).any(|input| input.is_seed);
            may_draft |= planned.spec.iter().flat_map(|spec| &spec.inputs).any(|input| input.drafts);
            let mut own = Digester::default();
            node.fields().fold(own.add(node.kind()), |own, field| own.add(&field));
            planned.reads_files =
                planned.spec.iter().flat_map(|spec| &spec.inputs).any(|input| input.takes == InputType::File);
            own.add(&planned.reads_files.then(|| home.folder.to_string_lossy().into_owned()));
            if let Some(body) = &planned.body {
                planned.reads_files = body.nodes.iter().any(|inner| inner.reads_files);
                own.add(&body.digest);
                tags_read.extend_from_slice(&body.tags_read);
                calls_random |= body.calls_random;
                may_draft |= body.may_draft;
            }
            planned.digest = own.add(&planned.fault.as_ref().map(NodeError::to_string)).finish();
            digester.add(name).add(&planned.digest);
            for binding in &planned.bindings {
                let (before, random) =
                    (tags_read.len(), binding.expressions().any(|expression| expression.calls_random()));
                let names = binding.expressions().flat_map(|expression| expression.names());
                tags_read.extend(names.filter(|name| is_tag(name)).map(|name| name.text.clone()));
                planned.varies.push(random || tags_read.len() > before);
                calls_random |= random;
            }
        }
        break_loops(&mut nodes);
        tags_read.sort_unstable();
        tags_read.dedup();
        graph
            .outputs()
            .fold(&mut digester, |digester, (name, wire)| digester.add(&(name, &wire.node, &wire.output)));
        graph.parameters().fold(&mut digester, |digester, (name, parameter)| {
            digester.add(&(name, parameter.value(), parameter.choices().collect::<Vec<_>>()))
        });
        let outputs = graph.outputs().map(|(name, wire)| (name.clone(), port(&wire))).collect();
        let digest: Digest = digester.add(&graph.for_each()).finish();
        Plan {
            graph: graph.clone(),
            path: home.path.clone(),
            folder: home.folder.clone(),
            nodes,
            outputs,
            inputs,
            tags_read,
            calls_random,
            may_draft,
            digest,
        }
    }

    /// Finds a node's spec and what it does.
    fn identify(
        &mut self,
        home: &Home,
        node: Node,
        planned: &mut Planned,
        inputs: &mut Vec<SmolStr>,
    ) -> Result {
        let text = |field: &str| match node.get(field) {
            None => Ok(None),
            Some(Value::Text(text)) => Ok(Some(text)),
            Some(other) => {
                Err(NodeError::Expected { expected: "text".to_owned(), found: other.to_string() }
                    .in_input(field))
            }
        };
        if node.is_group_input() {
            planned.spec = Some(group::input_spec());
            if home.graphs.len() == 1 {
                return Err(NodeError::Other("an `input` node belongs inside a group".to_owned()));
            }
            let name = text("name")?.cloned().unwrap_or_else(|| group::DEFAULT_INPUT.into());
            planned.work =
                Work::GroupInput(inputs.iter().position(|known| *known == name).unwrap_or_else(|| {
                    inputs.push(name);
                    inputs.len() - 1
                }));
        } else if node.is_group_call() {
            let name = text("group")?.or(text("file")?).ok_or_else(|| {
                NodeError::Other("a `group` node needs `group`, the name of a group, or a `file`".to_owned())
            })?;
            let (body, spec) = self.group(home, name, text("file")?, text("group")?.is_none())?;
            (planned.work, planned.body) = (Work::Group, Some(body.clone()));
            planned.spec = Some(spec?);
            // The group's own choice holds only if that input is wired; otherwise it runs once, at the origin.
            let usual = body.graph.for_each().filter(|each| node.get(each).is_some());
            if let Some(each) = text("for_each")?.or(usual).filter(|each| !each.is_empty()) {
                let unknown = || {
                    NodeError::from(Unknown::new(
                        "Shapes input",
                        each,
                        body.inputs.iter().map(SmolStr::as_str),
                    ))
                    .in_input("for_each")
                };
                planned.subject =
                    Some(body.inputs.iter().position(|input| input == each).ok_or_else(unknown)?);
            }
            if planned.subject.is_some()
                && planned
                    .spec
                    .iter()
                    .flat_map(|spec| &spec.outputs)
                    .any(|output| output.carries == PortType::Field)
            {
                return Err(NodeError::Other(
                    "a group that gives a field cannot run for each item".to_owned(),
                ));
            }
            group::review(name, &body, node, &mut planned.warnings)?;
        } else {
            let spec = self.registry.find(node.kind()).map_err(|unknown| or_bundled(node.kind(), unknown))?;
            planned.subject = spec.first_shapes().filter(|_| matches!(spec.mode, Mode::Each | Mode::Make));
            planned.spec = Some(spec.clone());
        }
        Ok(())
    }

    /// A whole file or a group from it, or else a group from the nearest enclosing graph that has one of that name.
    fn group(
        &mut self,
        home: &Home,
        name: &SmolStr,
        file: Option<&SmolStr>,
        is_whole_file: bool,
    ) -> Result<Group> {
        let mut home = match file {
            None => home.clone(),
            Some(file) => {
                let open = || {
                    self.library.open(file, &home.folder).map(|(graph, folder)| Home {
                        graphs: vec![graph],
                        folder,
                        path: None,
                    })
                };
                self.files.entry((home.folder.clone(), file.clone())).or_insert_with(open).clone()?
            }
        };
        let Some((depth, body)) = home.graphs.iter().enumerate().rev().find_map(|(depth, graph)| {
            Some((depth, if is_whole_file { graph.clone() } else { graph.group(name)? }))
        }) else {
            return Err(or_bundled(
                name,
                Unknown::new("group", name, home.graphs.iter().flat_map(Graph::group_names)),
            ));
        };
        let identity = body.identity();
        if let Some(start) = self.calling.iter().position(|caller| caller.0 == identity) {
            let names: Vec<_> = self.calling[start..]
                .iter()
                .map(|caller| &caller.1)
                .chain([name])
                .map(|name| format!("`{name}`"))
                .collect();
            return Err(NodeError::Other(format!("the group calls itself: {}", names.join(" → "))));
        }
        if !self.groups.contains_key(&identity) {
            limits::GROUP_DEPTH.check(self.calling.len() + 1)?;
            home.graphs.truncate(depth + 1);
            home.graphs.push(body);
            home.path.iter_mut().for_each(|path| drop(path.splice(depth.., [name.clone()])));
            self.calling.push((identity, name.clone()));
            let plan = self.plan(&home);
            self.calling.pop();
            let spec = group::interface(name, &plan).map(Arc::new);
            self.groups.insert(identity, (Arc::new(plan), spec));
        }
        Ok(self.groups[&identity].clone())
    }
}

/// A name that is unknown here may be that of a bundled group.
fn or_bundled(name: &str, unknown: Unknown) -> NodeError {
    match library::bundled().group(name) {
        Some(_) => NodeError::Other(format!(
            "`{name}` is a bundled group: write (kind: \"group\", file: \"{}\", group: \"{name}\")",
            library::BUNDLED
        )),
        None => unknown.into(),
    }
}

fn bind(planned: &mut Planned, spec: &Spec, node: Node, connect: super::binding::Connect) -> Result {
    let misfit = |field: &str, expected: &str, found: &Value| {
        NodeError::Expected { expected: expected.to_owned(), found: found.to_string() }.in_input(field)
    };
    let bypassed = node.is_bypassed();
    if bypassed {
        (planned.work, planned.subject, planned.fault) = (Work::Bypass, None, None);
    }
    for (field, value) in node.fields() {
        match (field.as_str(), value) {
            ("salt", Value::Number(salt)) => planned.salt = *salt,
            ("salt", _) => return Err(misfit(field, "a number", value)),
            ("bypass", Value::Flag(_)) => {}
            ("bypass", _) => return Err(misfit(field, "true or false", value)),
            ("group" | "for_each" | "file", _) if node.is_group_call() => {}
            _ if bypassed || spec.input(field).is_some() => {}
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
    for (index, input) in spec.inputs.iter().enumerate() {
        let given = node.get(&input.name).filter(|_| !bypassed || Some(index) == spec.passed_when_bypassed());
        let binding = Binding::new(input, given.unwrap_or(&input.default), connect)
            .map_err(|error| error.in_input(&input.name))?;
        match input.takes {
            InputType::Shapes { optional: true }
                if given.is_none() && planned.subject == Some(index) && !node.is_group_call() =>
            {
                planned.subject = None
            }
            InputType::Shapes { optional }
                if !bypassed
                    && binding.ports().next().is_none()
                    && (!optional || planned.subject == Some(index)) =>
            {
                planned.warnings.push(format!("nothing is wired to `{}`", input.name));
            }
            _ => {}
        }
        planned.bindings.push(binding);
    }
    Ok(())
}
