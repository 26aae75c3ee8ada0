//! Keeping a graph's relative paths true when it is saved in another folder.

use crate::base::files;
use crate::document::{BUNDLED, Graph};
use crate::node::InputType;
use std::path::Path;

/// Rewrites every relative path for another folder. One that starts with an expression is left to its author.
pub fn rebase(file: &mut Graph, from: &Path, to: &Path) {
    if files::written_from(to, from).is_empty() {
        return;
    }
    file.edit_all(&|graph| {
        for (name, node) in graph.clone().nodes() {
            let inputs = crate::kinds::registry()
                .find(node.kind())
                .into_iter()
                .flat_map(|spec| &spec.inputs)
                .filter(|input| input.takes == InputType::File);
            for field in inputs.map(|input| input.name.as_str()).chain(node.is_group_call().then_some("file"))
            {
                let written = node
                    .get(field)
                    .and_then(|value| value.as_text())
                    .filter(|text| !text.is_empty() && *text != BUNDLED && !text.starts_with('{'));
                if let Some(written) =
                    written.filter(|written| files::resolve(Path::new(""), written).is_relative())
                {
                    graph.set_input(
                        name,
                        field,
                        files::written_from(to, &files::resolve(from, written)).as_str().into(),
                    );
                }
            }
        }
    });
}
