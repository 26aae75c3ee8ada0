//! What is most likely to be added next.

use super::catalogue::Addition;
use crate::document::Wire;
use crate::editor::session::Session;

/// The parts that every building has, each with the kinds that make it.
const PARTS: [(&str, &[&str]); 4] = [
    ("storeys", &["storeys"]),
    ("facade", &["facade"]),
    ("slabs", &["slabs"]),
    ("roof", &["roof", "finished_roof"]),
];

/// What fits the picked items, or else what the building that a wire is a part of still lacks.
pub fn suggestions(session: &Session, wire: &Wire) -> Vec<(&'static str, Addition)> {
    let wire = session.picked().map_or(wire, |picked| &picked.wire);
    let mut names = Vec::new();
    let is_on_a_wall = session.carries_panels(wire) || session.picked_bays().is_some();
    if is_on_a_wall {
        names.extend(["door", "balcony"]);
        names.extend(session.facade_of(wire).is_none().then_some("window"));
    }
    if (is_on_a_wall || session.picked().is_some()) && session.roof_of(wire).is_some() {
        names.push("gable");
    }
    if session.kind_of(&wire.node) == "finished_roof" {
        names.extend(["dormer", "chimney"]);
    }
    if !is_on_a_wall {
        let present = session.kinds_on_plan_of(wire);
        let lacks = |kinds: &[&str]| !present.iter().any(|kind| kinds.contains(kind));
        let has_a_plan = session.upstream(wire).any(|wire| session.carries_plans(&wire));
        let is_walled = |part: &str| part != "roof" && !lacks(&["wall", "extrude"]);
        let missing = PARTS.iter().filter(|(part, kinds)| has_a_plan && lacks(kinds) && !is_walled(part));
        names.splice(..0, missing.map(|(part, _)| *part));
        let is_a_house = !lacks(&["facade"]) && !lacks(&["roof", "finished_roof"]);
        let is_alone = session
            .upstream(wire)
            .last()
            .and_then(|plan| session.shapes_on(&plan))
            .is_some_and(|plans| plans.len() == 1);
        names.extend((is_a_house && is_alone && session.trail().is_empty()).then_some("street"));
    }
    names.into_iter().map(|name| (name, Addition::named(name))).collect()
}
