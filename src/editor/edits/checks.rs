//! Pinning an output: a check that it stays as it is.

use crate::base::words::exact;
use crate::document::{Table, Value};
use crate::editor::session::Session;
use crate::model::Measures;

/// Adds a check that an output stays as it is, for the parameters as they are.
pub fn pin(session: &mut Session, output: &str) {
    let is_current = session.build.busy_for().is_none() && !session.build.is_stopped();
    let Some((_, Some(flow))) =
        session.evaluated.report.outputs.iter().find(|(name, _)| name == output && is_current)
    else {
        return session.refuse("That output has no result to pin yet.");
    };
    let Measures { items, volume, area, length, closed, genus, value, .. } = Measures::of(flow);
    let near = |name: &str, number: f64| {
        let places = (5.0 - number.abs().max(1e-6).log10().floor()).max(0.0);
        format!(
            "abs({name} - {}) < {}",
            crate::base::words::rounded(number, places as usize),
            exact(1.0 / 10f64.powf(places))
        )
    };
    let mut parts =
        value.map_or_else(|| vec![format!("items == {items}")], |value| vec![near("value", value)]);
    parts.extend((closed && items > 0).then(|| format!("closed && genus == {genus}")));
    parts.extend(
        [("volume", volume), ("area", area), ("length", length)]
            .into_iter()
            .filter(|figure| figure.1 != 0.0)
            .map(|(name, number)| near(name, number)),
    );
    let over = Table::map(
        session
            .file()
            .parameters()
            .map(|(name, parameter)| (name.as_str(), Value::list([parameter.value().clone()]))),
    );
    let fields = [("output", output.into()), ("that", parts.join(" && ").as_str().into())];
    let check =
        Table::record(fields.into_iter().chain((!over.entries.is_empty()).then(|| ("over", over.into()))));
    session.edit_file(|graph| graph.put_check(usize::MAX, Some(check)));
}
