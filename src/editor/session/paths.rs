//! Keeping a graph's relative paths true when it is saved in another folder.

use crate::base::files;
use crate::document::{BUNDLED, Graph, Value};
use crate::node::InputType;
use std::path::Path;

/// Rewrites every relative path for another folder. One that starts with an expression is left to its author.
pub fn rebase(file: &mut Graph, from: &Path, to: &Path) {
    if files::written_from(to, from).is_empty() {
        return;
    }
    let moved = |value: Option<&Value>| {
        let written =
            value?.as_text().filter(|text| !text.is_empty() && *text != BUNDLED && !text.starts_with('{'))?;
        let is_relative = files::resolve(Path::new(""), written).is_relative();
        is_relative.then(|| Value::from(files::written_from(to, &files::resolve(from, written)).as_str()))
    };
    file.edit_all(&|graph| {
        for (name, node) in graph.clone().nodes() {
            let inputs = crate::kinds::registry().find(node.kind()).into_iter().flat_map(|spec| &spec.inputs);
            let inputs =
                inputs.filter(|input| input.takes == InputType::File).map(|input| input.name.as_str());
            for field in inputs.chain(node.is_group_call().then_some("file")) {
                moved(node.get(field)).into_iter().for_each(|path| graph.set_input(name, field, path));
                graph.change_exceptions(name, |_, fields| {
                    moved(fields.get(field)).into_iter().for_each(|path| fields.set(field, path));
                });
            }
        }
    });
}
