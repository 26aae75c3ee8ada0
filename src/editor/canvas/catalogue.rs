//! All that the palette offers, and how well each entry matches what is typed.

use crate::base::words::shortened;
use crate::document::{BUNDLED, Graph, Node, Table};
use crate::editor::session::{Session, bundled_call, hipped_roof};
use crate::editor::widgets::in_words;
use crate::engine::bundled;
use crate::node::{Mode, PortType, Spec};
use smol_str::SmolStr;

/// The family of the bundled groups and of what is made from several nodes.
const PARTS: &str = "Building parts";

/// What choosing an entry does.
#[derive(Clone)]
pub enum Addition {
    /// By its name and fields.
    Node(SmolStr, Table),
    House,
    Gable,
    Street,
}

impl Addition {
    /// What a suggestion stands for.
    pub(super) fn named(name: &str) -> Self {
        match name {
            "gable" => Self::Gable,
            "street" => Self::Street,
            "roof" => Self::Node(name.into(), hipped_roof()),
            _ if bundled().group(name).is_some() => Self::Node(name.into(), bundled_call(name)),
            _ => Self::Node(name.into(), Table::record([("kind", name.into())])),
        }
    }
}

#[derive(Clone)]
pub struct Entry {
    pub name: SmolStr,
    pub family: &'static str,
    pub summary: SmolStr,
    synonyms: Vec<SmolStr>,
    pub takes: Vec<PortType>,
    pub gives: Vec<PortType>,
    /// It works on something, so it is wired after the selected node.
    pub follows: bool,
    pub addition: Addition,
}

impl Entry {
    fn of_shapes(name: &str, summary: &str, addition: Addition) -> Self {
        Self {
            name: name.into(),
            family: PARTS,
            summary: summary.into(),
            synonyms: Vec::new(),
            takes: vec![PortType::Shapes],
            gives: Vec::new(),
            follows: true,
            addition,
        }
    }

    fn also_found_as(self, synonyms: &[&str]) -> Self {
        Self { synonyms: synonyms.iter().map(SmolStr::new).collect(), ..self }
    }

    fn of_spec(spec: &Spec) -> Self {
        let first_port = spec.listed_inputs().next().and_then(|input| input.port());
        Self {
            name: spec.kind.clone(),
            family: spec.family,
            summary: spec.summary.clone(),
            synonyms: spec.synonyms.clone(),
            takes: spec.inputs.iter().filter_map(|input| input.port()).collect(),
            gives: spec.outputs.iter().map(|output| output.carries).collect(),
            follows: spec.mode != Mode::Make && first_port.is_some_and(|port| port != PortType::Number),
            addition: Addition::Node(spec.kind.clone(), Table::record([("kind", spec.kind.as_str().into())])),
        }
    }

    fn of_group(name: &str, body: &Graph, file: Option<&str>) -> Self {
        let has_input = body.nodes().any(|(_, node)| node.is_group_input());
        let own = || Table::record([("kind", "group".into()), ("group", name.into())]);
        let fields = if file.is_some() { bundled_call(name) } else { own() };
        Self {
            family: if file.is_some() { PARTS } else { "Groups" },
            synonyms: body.synonyms().cloned().collect(),
            follows: has_input,
            gives: vec![PortType::Shapes],
            takes: [PortType::Number].into_iter().chain(has_input.then_some(PortType::Shapes)).collect(),
            ..Self::of_shapes(name, body.help(), Addition::Node(name.into(), fields))
        }
    }

    /// Lower is better; `None` is no match.
    pub fn rank(&self, query: &str) -> Option<usize> {
        let name = self.name.replace('_', " ").to_lowercase();
        let mut letters = name.chars();
        let tests = [
            name == query,
            name.starts_with(query),
            self.synonyms.iter().any(|synonym| synonym == query),
            name.contains(query),
            self.synonyms.iter().any(|synonym| synonym.starts_with(query)),
            query.chars().all(|wanted| letters.any(|letter| letter == wanted)),
            strsim::normalized_damerau_levenshtein(query, &name) > 0.65,
            self.summary.replace('_', " ").to_lowercase().contains(query)
                || self.family.to_lowercase().starts_with(query),
        ];
        tests.iter().position(|holds| *holds)
    }
}

/// All that can be added to the graph on the canvas.
pub fn additions(session: &Session) -> Vec<Entry> {
    let mut entries: Vec<Entry> =
        crate::kinds::registry().specs().iter().map(|spec| Entry::of_spec(spec)).collect();
    if !session.trail().is_empty() {
        entries.push(Entry::of_spec(&crate::engine::input_spec(PortType::Shapes)));
    }
    entries.extend([
        Entry::of_shapes("street", "Runs the selected building for each place in a row.", Addition::Street),
        Entry::of_shapes(
            "house",
            "Storeys, a facade, slabs and a roof, on the selected plan or on a new one.",
            Addition::House,
        )
        .also_found_as(&["building", "home", "block", "dwelling"]),
        Entry::of_shapes(
            "gable",
            "Stands the roof upright over the side that you have clicked.",
            Addition::Gable,
        )
        .also_found_as(&["gable end", "pediment"]),
    ]);
    let entered = session.typed.path.as_deref().unwrap_or_default();
    for (graph, file) in [(session.file(), None), (bundled(), Some(BUNDLED))] {
        let names = graph
            .group_names()
            .filter(|name| file.is_some() || !entered.iter().any(|entered| entered == name));
        entries.extend(names.filter_map(|name| Some(Entry::of_group(name, &graph.group(name)?, file))));
    }
    entries
}

/// The nodes that it has, to be found by their names and fields.
pub fn nodes(session: &Session) -> Vec<Entry> {
    let entry = |(name, node): (&SmolStr, Node)| {
        let fields: Vec<_> =
            node.fields().map(|(field, value)| format!("{field}: {}", in_words(value))).collect();
        let summary = shortened(&format!("{}; {}", node.kind(), fields.join(", ")));
        let family = session.typed.spec(name).map_or("", |spec| spec.family);
        Entry { family, ..Entry::of_shapes(name, &summary, Addition::Node(name.clone(), Table::default())) }
    };
    session.graph().nodes().map(entry).collect()
}
