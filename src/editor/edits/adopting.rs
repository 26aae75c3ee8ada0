//! Copying a library's group into the document, so that it can be edited.

use super::scope::{detached, is_unused, point_calls_at};
use crate::document::free_name;
use crate::editor::session::Session;

/// Copies into the file the outermost library group on the trail, and points its call at the copy.
pub fn adopt_group(session: &mut Session) {
    let mut trail = session.trail().to_vec();
    let Some(depth) =
        (1..=trail.len()).find(|&depth| session.typed_along(trail[..depth].to_vec()).path.is_none())
    else {
        return;
    };
    trail.truncate(depth);
    let mut body = session.typed_along(trail.clone()).graph;
    let caller = session.typed_along(trail[..depth - 1].to_vec());
    let field = |field: &str| caller.graph.node(&trail[depth - 1])?.get(field)?.as_text();
    let Some(file) = field("file") else { return };
    let Some(group) = field("group") else { return };
    let Some(path) = &caller.path else { return };
    point_calls_at(&mut body, file);
    let name = free_name(group, |name| !is_unused(session.file(), name));
    session.edit_file(|graph| {
        graph.set_group(&name, detached(body));
        graph.edit_group(path, |caller| {
            caller.clear_input(&trail[depth - 1], "file");
            caller.set_input(&trail[depth - 1], "group", name.as_str().into());
        });
    });
}
