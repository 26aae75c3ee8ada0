//! Names, values and figures as they are read.

use crate::base::words::{capitalised, grouped, rounded, shortened};
use crate::document::{Value, Wire};
use crate::shape::Class;

/// `Window width` for `window_width`.
pub fn worded(name: &str) -> String {
    capitalised(&spaced(name))
}

/// `window width` for `window_width`, to stand within a sentence.
pub fn spaced(name: &str) -> String {
    let words = name.split(['_', ' ']).filter(|word| !word.is_empty());
    let words: Vec<&str> = words.map(|word| if word == "uv" { "UV" } else { word }).collect();
    let mut text = words.join(" ");
    // A number that only tells namesakes apart stands on its own, unlike that of `x2` or `co2`.
    let stem = text.trim_end_matches(|letter: char| letter.is_ascii_digit());
    if stem.len() < text.len() && stem.chars().rev().take_while(|letter| letter.is_alphabetic()).count() > 2 {
        text.insert(stem.len(), ' ');
    }
    text
}

/// `Storeys`, or `Storeys: top`.
pub fn wire_name(wire: &Wire) -> String {
    match &wire.output {
        Some(output) => format!("{}: {}", worded(&wire.node), spaced(output)),
        None => worded(&wire.node),
    }
}

/// What one element of a class is called.
pub fn class_noun(class: Option<Class>) -> String {
    match class {
        Some(Class::Space) => "room".to_owned(),
        Some(Class::Other) => "part".to_owned(),
        Some(class) => spaced(class.name()),
        None => "shape".to_owned(),
    }
}

pub fn floor_name(number: usize) -> String {
    const ORDINALS: [&str; 11] = [
        "ground", "first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth",
        "tenth",
    ];
    ORDINALS.get(number).map_or_else(|| format!("floor {number}"), |ordinal| format!("{ordinal} floor"))
}

/// A measured number, rounded to the digits that a reader takes in.
pub fn figure(number: f64) -> String {
    match number.abs() {
        size @ 1000.0..1e15 => {
            format!("{}{}", if number < 0.0 { "-" } else { "" }, grouped(size.round() as usize))
        }
        100.0.. => rounded(number, 1),
        1.0.. => rounded(number, 2),
        // Three significant digits.
        size => rounded(number, (2.0 - size.log10().floor()).clamp(0.0, 6.0) as usize),
    }
}

pub fn with_unit(number: String, unit: &str) -> String {
    if matches!(unit, "" | "°") { number + unit } else { format!("{number} {unit}") }
}

/// A value as it is read, not as the file writes it.
pub fn in_words(value: &Value) -> String {
    match (value.as_text(), Wire::of(value)) {
        (Some(text), _) => text.to_string(),
        (_, Some(wire)) => wire.to_string(),
        _ if value.wires().is_empty() => value.to_string(),
        _ => value.parts().map(in_words).collect::<Vec<_>>().join(", "),
    }
}

/// One that is just a parameter's name reads as that does in its own row. Any other stays as it is written.
pub fn expression_in_words(text: &str) -> String {
    let is_a_name = text.len() > 2 && text.chars().all(|letter| letter.is_alphanumeric() || letter == '_');
    if is_a_name { worded(text) } else { text.to_owned() }
}

/// A message or a help text with quotation marks for its backticks, and no word of how a file writes a wire.
pub fn plain(text: &str) -> String {
    let text = text.replace(" such as (from: \"node\")", "");
    let parts = text.split('`').enumerate();
    parts.map(|(index, part)| if index % 2 == 1 { format!("“{part}”") } else { part.to_owned() }).collect()
}

/// `Node “Front wall”: window width 1.2 → 1.5` for a line of a difference. Values stay as they are written.
pub fn edit_in_words(line: &str) -> String {
    let Some((subject, change)) = line.split_once("`: ") else { return capitalised(&plain(line)) };
    let (what, name) = subject.rsplit_once('`').unwrap_or(("", subject));
    let change = match change.split_once(' ') {
        Some((input, values)) if what == "node " => format!("{} {values}", spaced(input)),
        _ => change.to_owned(),
    };
    capitalised(&plain(&format!("{what}`{}`: {change}", worded(name))))
}

/// Why what was typed for a size is not taken.
pub fn no_number(typed: &Value) -> String {
    let text = typed.as_text().map_or_else(|| typed.to_string(), ToString::to_string);
    format!("“{}” is not a number, so nothing has changed.", shortened(&text))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_and_figures_read_well() {
        assert_eq!(
            ["window_width", "uv_scale", "__x", "éave", "plan2", "x2"].map(worded),
            ["Window width", "UV scale", "X", "Éave", "Plan 2", "X2"]
        );
        assert_eq!(
            ["node `front_wall`: window_width 1.2 → \"bay_width\"", "parameter `roof_pitch`: 35 → 40"]
                .map(edit_in_words),
            ["Node “Front wall”: window width 1.2 → \"bay_width\"", "Parameter “Roof pitch”: 35 → 40"]
        );
        assert_eq!([0, 2, 11].map(floor_name), ["ground floor", "second floor", "floor 11"]);
        assert_eq!(
            [56784.57, -1234.5, 135.492, 2.1834, 0.17647, 0.0004, 0.0].map(figure),
            ["56,785", "-1,235", "135.5", "2.18", "0.176", "0.0004", "0"]
        );
    }
}
