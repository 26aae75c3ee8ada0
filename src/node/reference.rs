//! The node reference, written from the declarations.

use super::{Handle, Input, InputType, Mode, Range, Registry, Spec};

impl Input {
    /// Its help and its type, for a tooltip.
    pub fn explained(&self) -> String {
        format!("{}\n{}", self.help, crate::base::words::capitalised(&self.described_type()))
            .trim()
            .to_owned()
    }

    /// Its type, range and unit, in a few words.
    pub fn described_type(&self) -> String {
        let name = match &self.takes {
            InputType::Shapes { optional: false } => "Shapes",
            InputType::Shapes { optional: true } => "Shapes, optional",
            InputType::Field => return "Field".to_owned(),
            InputType::Number => "number",
            InputType::Whole => "whole number",
            InputType::Flag => "true or false",
            InputType::Vector => "(x, y, z)",
            InputType::Matrix => return "16 numbers".to_owned(),
            InputType::Points(_) if self.handle == Some(Handle::Arcs) => {
                return "list of (number, angle)".to_owned();
            }
            InputType::Points(2) => "list of (u, v)",
            InputType::Points(_) => "list of (x, y, z)",
            InputType::Rings => "lists of (u, v)",
            InputType::Scalar | InputType::Formula(_) => "expression",
            InputType::Formulas(_) => "three expressions",
            InputType::Text => "text",
            InputType::File => "file",
            InputType::Colour => "colour",
            InputType::Choice(choices) => return choices.join(", "),
        };
        // A range that only keeps absurd values out is no news.
        let range = self.shown_range();
        let is_telling = range != Range::ANY && range.min > -1e6;
        let described = match (is_telling, self.unit) {
            (true, "" | "°") => format!("{name}, {}{}", range, self.unit),
            (true, unit) => format!("{name}, {} {unit}", range),
            (false, "") => name.to_owned(),
            (false, unit) => format!("{name}, {unit}"),
        };
        if self.may_be_empty { described + ", or empty" } else { described }
    }
}

impl Spec {
    /// Its entry, in Markdown.
    pub fn reference(&self) -> String {
        let mut text = format!("### `{}`\n\n{}", self.kind, self.summary);
        if self.mode == Mode::Make {
            text += " Takes `on` and `at`.";
        }
        if !self.synonyms.is_empty() {
            text += &format!(" Also found as: {}.", self.synonyms.join(", "));
        }
        text += "\n\n| Input | Type | Default | Meaning |\n|---|---|---|---|\n";
        let own = self.inputs.len() - if self.mode == Mode::Make { 2 } else { 0 };
        for input in &self.inputs[..own] {
            let default = if matches!(input.takes, InputType::Shapes { .. }) {
                String::new()
            } else {
                format!("`{}`", input.default)
            };
            let cells =
                [format!("`{}`", input.name), input.described_type(), default, input.help.to_string()];
            text += &format!("| {} |\n", cells.map(|cell| cell.replace('|', "\\|")).join(" | "));
        }
        if self.outputs.iter().any(|output| !output.help.is_empty()) || self.outputs.len() > 1 {
            text += "\n| Output | Type | Meaning |\n|---|---|---|\n";
            for output in &self.outputs {
                text += &format!("| `{}` | {} | {} |\n", output.name, output.carries, output.help);
            }
        }
        text
    }
}

impl Registry {
    /// The whole reference, in Markdown.
    pub fn reference(&self) -> String {
        let mut text = "# Nodes\n\n\
            `corbel nodes` writes this page from the nodes' declarations. Any input may be left out, and any number may be\n\
            an expression or a wire. A node's output is called `shapes` or `field` unless its outputs are listed.\n\
            [The model](model.md) explains items, frames, `on` and `at`.\n\n"
            .to_owned();
        let families = || self.specs().chunk_by(|a, b| a.family == b.family);
        for family in families() {
            let links: Vec<_> = family.iter().map(|spec| format!("[{0}](#{0})", spec.kind)).collect();
            text += &format!("- **{}:** {}\n", family[0].family, links.join(", "));
        }
        for family in families() {
            text += &format!("\n## {}\n", family[0].family);
            family.iter().for_each(|spec| text.extend(["\n", &spec.reference()]));
        }
        text
    }
}
