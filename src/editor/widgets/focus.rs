//! Handing the keyboard to a field, which takes more than one pass of egui.

use eframe::egui::text::{CCursor, CCursorRange};
use eframe::egui::*;

/// Gives a text field the focus, with all its text selected.
pub fn start_typing(ui: &Ui, id: Id, text: &str) {
    let mut state = TextEdit::load_state(ui.ctx(), id).unwrap_or_default();
    state.cursor.set_char_range(Some(CCursorRange::two(CCursor::new(0), CCursor::new(text.chars().count()))));
    state.store(ui.ctx(), id);
    ui.memory_mut(|memory| memory.request_focus(id));
    ui.ctx().request_repaint();
}

const OPENED_IN: &str = "the pass in which a field opened";

/// In passes: a new panel may need some to find its size.
pub(super) const REQUEST_LIFETIME: u64 = 3;

/// The pass in which something was asked to open.
#[derive(Clone, Copy, Default)]
struct Asked(u64);

/// Makes the `EditField` with this id start typing when it is next shown.
pub fn open_field(ctx: &Context, id: Id) {
    let asked = Asked(ctx.cumulative_pass_nr());
    ctx.data_mut(|data| [id, Id::new(OPENED_IN)].map(|id| data.insert_temp(id, asked)));
    ctx.request_repaint();
}

/// A request lapses, so that a field that was out of sight does not take the keys when it shows much later.
pub(super) fn is_asked(ctx: &Context, id: Id, passes: u64) -> bool {
    ctx.data(|data| data.get_temp(id)).is_some_and(|Asked(pass)| pass + passes >= ctx.cumulative_pass_nr())
}

pub(super) fn take_request(ctx: &Context, id: Id) -> bool {
    is_asked(ctx, id, REQUEST_LIFETIME) && ctx.data_mut(|data| data.remove_temp::<Asked>(id)).is_some()
}

/// A field takes the focus one pass after it opens. On a slow machine keys come before that, and are no shortcuts.
pub fn is_field_opening(ctx: &Context) -> bool {
    is_asked(ctx, Id::new(OPENED_IN), 1)
}

/// The field in which a node is renamed.
pub fn node_name_field(node: &str) -> Id {
    Id::new(("name", node))
}

/// The field in which the picked room is named.
pub fn room_name_field() -> Id {
    Id::new("name of the room")
}
