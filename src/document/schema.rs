//! Checking that a file's values have the shape of a graph. What a node's fields mean is the engine's concern,
//! so a graph with a faulty node still opens.

use super::origin;
use super::parse::ReadError;
use super::value::{Bracket, Entry, Formatting, Table, Value};
use super::views::View;
use super::wire::Wire;
use crate::base::words::{Unknown, exact, shortened};
use crate::expression::Expression;
use crate::shape::Scalar;
use std::sync::Arc;

/// The version of the file format that is written, and the newest that is read.
pub const FORMAT: u32 = 2;

/// The fields of a graph, in the order in which new ones are put.
pub(super) const SECTIONS: [&str; 12] = [
    "format",
    "random",
    "project",
    "origin",
    "parameters",
    "nodes",
    "outputs",
    "checks",
    "views",
    "groups",
    "notes",
    "layout",
];

/// The one value of a graph's field `random`, which only the migration writes.
pub(super) const RANDOM_OF_FORMAT_1: &str = "format 1";

/// What a parameter's `unit` may be.
pub const UNITS: [&str; 5] = ["m", "m²", "m³", "°", "%"];

type Checked<T = ()> = Result<T, ReadError>;

const GROUP_SECTIONS: [&str; 15] = [
    "help",
    "synonyms",
    "for_each",
    "varies_with",
    "own_north",
    "takes",
    "gives",
    "panels_by",
    "steps",
    "parameters",
    "nodes",
    "outputs",
    "groups",
    "notes",
    "layout",
];

/// Checks a whole file, and puts its sections one entry to a line.
pub fn file(file: &mut Entry) -> Checked<Arc<Table>> {
    let place = file.place;
    let format =
        table(file, "a graph such as (format: 2, nodes: {}, outputs: {})")?.entries.get_mut("format");
    let format = format.ok_or_else(|| place.error("the graph has no `format`; start it with `format: 2`"))?;
    match number(format, "`format`")? {
        version if version == 1.0 || version == f64::from(FORMAT) => {}
        version if version > f64::from(FORMAT) => {
            let cause =
                format!("format {} is newer than this Corbel, which reads format {FORMAT}", exact(version));
            return Err(format.place.error(cause));
        }
        version => return Err(format.place.error(format!("there is no format {}", exact(version)))),
    }
    graph(file, &SECTIONS)?;
    Ok(Arc::new(std::mem::take(table(file, "a graph")?)))
}

fn graph(entry: &mut Entry, sections: &[&str]) -> Checked {
    let fields = record(entry, "a graph", &["nodes", "outputs"], sections)?;
    fields.formatting.expanded = true;
    for (name, section) in &mut fields.entries {
        let check: fn(&str, &mut Entry) -> Checked = match name.as_str() {
            "parameters" => parameter,
            "nodes" => node,
            "outputs" => output,
            "layout" => position,
            "notes" => note,
            "views" => view,
            "groups" => |_, group| graph(group, &GROUP_SECTIONS),
            "help" | "for_each" | "varies_with" | "panels_by" | "project"
                if section.value.as_text().is_none() =>
            {
                return Err(section.place.error(format!("`{name}` must be text")));
            }
            "own_north" if ![true.into(), false.into()].contains(&section.value) => {
                return Err(section.place.error("`own_north` must be true or false"));
            }
            "synonyms" if !is_list_of_texts(&section.value) => {
                return Err(section.place.error("`synonyms` must be a list of texts"));
            }
            "takes" | "gives" if !is_map_of_texts(&section.value) => {
                return Err(section
                    .place
                    .error(format!("`{name}` must be a map of texts, as in {{\"panels\": \"on\"}}")));
            }
            "random" if section.value != RANDOM_OF_FORMAT_1.into() => {
                return Err(section
                    .place
                    .error(format!("`random` must be {RANDOM_OF_FORMAT_1:?}, or left out")));
            }
            "origin" => {
                origin::read(&section.value).map_err(|cause| section.place.error(cause))?;
                continue;
            }
            "checks" | "steps" => {
                let Value::List(list) = &mut section.value else {
                    return Err(section.place.error(format!("`{name}` must be a list in square brackets")));
                };
                let list = Arc::make_mut(list);
                list.formatting.expanded = true;
                list.entries.iter_mut().try_for_each(if name == "checks" { check } else { step })?;
                continue;
            }
            _ => continue,
        };
        let entries = table(section, &format!("`{name}` as a map such as {{\"name\": …}}"))?;
        entries.formatting = Formatting {
            bracket: Bracket::Curly,
            expanded: true,
            name: "".into(),
            ..std::mem::take(&mut entries.formatting)
        };
        for (name, entry) in &mut entries.entries {
            entry.raw_key = false;
            check(name, entry)?;
        }
    }
    Ok(())
}

fn table<'a>(entry: &'a mut Entry, expected: &str) -> Checked<&'a mut Table> {
    let place = entry.place;
    entry.value.as_table_mut().ok_or_else(|| place.error(format!("expected {expected}")))
}

fn record<'a>(entry: &'a mut Entry, what: &str, required: &[&str], known: &[&str]) -> Checked<&'a mut Table> {
    let place = entry.place;
    let fields = table(entry, &format!("{what} with the fields ({}: …)", required.join(": …, ")))?;
    if let Some((name, field)) =
        fields.entries.iter().find(|(name, _)| !name.starts_with('_') && !known.contains(&name.as_str()))
    {
        return Err(field.place.error(Unknown::new("field", name, known.iter().copied())));
    }
    match required.iter().find(|name| fields.get(name).is_none()) {
        Some(name) => Err(place.error(format!("{what} needs `{name}`"))),
        None => Ok(fields),
    }
}

fn is_list_of_texts(value: &Value) -> bool {
    value.as_list().is_some_and(|mut list| list.all(|part| part.as_text().is_some()))
}

fn is_map_of_texts(value: &Value) -> bool {
    value.as_table().is_some_and(|map| map.iter().all(|(_, value)| value.as_text().is_some()))
}

/// A number, which may have been written as text such as `"90cm"`.
fn number(entry: &mut Entry, what: &str) -> Checked<f64> {
    if let Some(Scalar::Number(number)) = entry.value.as_text().and_then(|text| Expression::constant(text)) {
        entry.value = number.into();
    }
    entry.value.as_number().ok_or_else(|| entry.place.error(format!("{what} must be a number")))
}

fn parameter(name: &str, entry: &mut Entry) -> Checked {
    let what = format!("the parameter `{}`", shortened(name));
    let place = entry.place;
    let fields = record(
        entry,
        &what,
        &["value"],
        &["value", "min", "max", "step", "unit", "choices", "help", "adjusted", "of", "handle"],
    )?;
    let is_bounded = ["min", "max", "step"].iter().any(|field| fields.get(field).is_some());
    for (field, entry) in &mut fields.entries {
        let expected = match field.as_str() {
            "min" | "max" | "step" | "value" if is_bounded => {
                number(entry, &format!("`{field}` of {what}"))?;
                continue;
            }
            "value" if entry.value.as_scalar().is_none() => "a finite number, true, false or text",
            "choices" if !is_list_of_texts(&entry.value) => "a list of texts",
            "help" | "adjusted" | "of" | "handle" if entry.value.as_text().is_none() => "text",
            "unit" if !entry.value.as_text().is_some_and(|unit| UNITS.contains(&unit.as_str())) => {
                &format!("one of {}", UNITS.map(|unit| format!("\"{unit}\"")).join(", "))
            }
            _ => continue,
        };
        return Err(entry.place.error(format!("`{field}` of {what} must be {expected}")));
    }
    match ["min", "max"].map(|field| fields.get(field).and_then(Value::as_number)) {
        [Some(min), Some(max)] if min > max => {
            Err(place.error(format!("`min` of {what} is above its `max`")))
        }
        _ => Ok(()),
    }
}

fn node(name: &str, entry: &mut Entry) -> Checked {
    match entry.value.as_table().and_then(|fields| fields.get("kind")?.as_text()) {
        Some(_) => Ok(()),
        None => Err(entry
            .place
            .error(format!("the node `{}` needs a kind, as in (kind: \"box\")", shortened(name)))),
    }
}

fn output(name: &str, entry: &mut Entry) -> Checked {
    let cause = || {
        format!(
            "the output `{}` must be one wire, as in (from: \"node\") or (from: \"node\", context: true)",
            shortened(name)
        )
    };
    if Wire::of_output(&entry.value).is_some() { Ok(()) } else { Err(entry.place.error(cause())) }
}

fn position(name: &str, entry: &mut Entry) -> Checked {
    match entry.value.as_list() {
        Some(parts) if parts.len() == 2 && parts.clone().all(|part| part.as_number().is_some()) => Ok(()),
        _ => Err(entry.place.error(format!("the position of `{}` must be two numbers", shortened(name)))),
    }
}

fn note(name: &str, entry: &mut Entry) -> Checked {
    let fields =
        record(entry, &format!("the note `{}`", shortened(name)), &["text"], &["text", "at", "around"])?;
    for (field, entry) in &mut fields.entries {
        match field.as_str() {
            "at" => position(name, entry)?,
            "text" if entry.value.as_text().is_none() => {
                return Err(entry.place.error("a note's `text` must be text"));
            }
            "around" if !is_list_of_texts(&entry.value) => {
                return Err(entry.place.error("a note's `around` must be a list of nodes' names"));
            }
            _ => {}
        }
    }
    Ok(())
}

fn view(name: &str, entry: &mut Entry) -> Checked {
    record(entry, &format!("the view `{}`", shortened(name)), &["eye", "target"], View::FIELDS)?;
    View::read(name, entry).map(drop)
}

fn check(entry: &mut Entry) -> Checked {
    let fields = record(entry, "a check", &["output", "that"], &["output", "that", "over"])?;
    for (field, entry) in &fields.entries {
        let has_values = |(_, values): (_, &Value)| values.parts().next().is_some();
        let expected = match field.as_str() {
            "output" | "that" if entry.value.as_text().is_none() => "text",
            "over" if !entry.value.as_table().is_some_and(|over| over.iter().all(has_values)) => {
                "a map such as {\"name\": [1, 2]}"
            }
            _ => continue,
        };
        return Err(entry.place.error(format!("a check's `{field}` must be {expected}")));
    }
    Ok(())
}

fn step(entry: &mut Entry) -> Checked {
    let fields = record(entry, "a step", &["name", "after"], &["name", "after", "with"])?;
    for (field, entry) in &fields.entries {
        let expected = match field.as_str() {
            "name" | "after" if entry.value.as_text().is_none() => "text",
            "with" if entry.value.as_table().is_none() => "some inputs, as in (width: 0.9)",
            _ => continue,
        };
        return Err(entry.place.error(format!("a step's `{field}` must be {expected}")));
    }
    Ok(())
}
