//! All that the palette offers, and how well each entry matches what is typed.

use crate::base::words::shortened;
use crate::document::{BUNDLED, Node, Table, Value};
use crate::editor::building::offers::{Addition, qualified};
use crate::editor::edits::materials::SWATCHES;
use crate::editor::session::Session;
use crate::editor::wording::in_words;
use crate::node::{Mode, PortType, Spec};
use smol_str::SmolStr;

/// The family of the bundled groups and of what is made from several nodes.
const PARTS: &str = "Building parts";
const MATERIALS: &str = "Materials";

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

    fn of_spec(spec: &Spec, fields: Table) -> Self {
        let first_port = spec.listed_inputs().next().and_then(|input| input.port());
        let family = match fields.get("file").and_then(Value::as_text) {
            Some(file) if file == BUNDLED => PARTS,
            Some(_) => "Libraries",
            None => spec.family,
        };
        Self {
            name: qualified(&spec.kind, &fields),
            family,
            summary: spec.summary.clone(),
            synonyms: spec.synonyms.clone(),
            takes: spec.inputs.iter().filter_map(|input| input.port()).collect(),
            gives: spec.outputs.iter().map(|output| output.carries).collect(),
            follows: spec.mode != Mode::Make && first_port.is_some_and(|port| port != PortType::Number),
            addition: Addition::Node(spec.kind.clone(), fields),
        }
    }

    /// Lower is better; `None` is no match.
    pub fn rank(&self, query: &str) -> Option<usize> {
        let name = self.name.replace('_', " ").to_lowercase();
        let mut letters = name.chars();
        let tests = [
            name == query,
            name.starts_with(query)
                || (self.family == MATERIALS && name.split(' ').any(|word| word == query)),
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
    let entered = session.typed.path.as_deref().unwrap_or_default();
    let mut entries = Vec::new();
    for (fields, spec) in session.libraries.templates() {
        if fields.get("group").is_some() && fields.get("file").is_none() && entered.contains(&spec.kind) {
            continue;
        }
        entries.push(Entry::of_spec(spec, fields.clone()));
        for step in
            spec.role.steps.iter().filter(|step| !spec.kind.replace('_', " ").contains(step.name.as_str()))
        {
            let addition = Addition::Node(step.name.clone(), step.applied_to(fields));
            entries.push(Entry {
                name: qualified(&step.name, fields),
                synonyms: Vec::new(),
                addition,
                ..Entry::of_spec(spec, fields.clone())
            });
        }
    }
    if !session.trail().is_empty() {
        let spec = crate::engine::input_spec(PortType::Shapes);
        entries.push(Entry::of_spec(&spec, Table::record([("kind", spec.kind.as_str().into())])));
    }
    entries.extend([
        Entry::of_shapes(
            "extension",
            "One storey under a lean-to, on a footprint that is drawn against a house.",
            Addition::Extension,
        )
        .also_found_as(&["annex", "garage", "outbuilding"]),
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
    for swatch in SWATCHES {
        let entry = Entry::of_shapes(swatch.name, "Paints what is selected.", Addition::Material(swatch));
        entries.push(Entry {
            family: MATERIALS,
            ..entry.also_found_as(swatch.pattern.map(|kind| kind.name()).as_slice())
        });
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
