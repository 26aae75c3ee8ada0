//! What the menus, the keys and the buttons do.
//!
//! To add a command, add one entry to `COMMANDS` in `table`; `command` has what an entry can say. The `menus`,
//! the `keyboard` and the sheet of shortcuts all read it from there, but `docs/editor.md` is written by hand.
//! An effect that changes the document belongs in `edits` or `building`, and any other long one in `effects`.
//! A panel that wants a button for a command finds it with `named`. `typeahead` paces the keys of a slow frame.

mod command;
mod effects;
mod keyboard;
mod menus;
mod table;
mod typeahead;

pub use command::{Command, Menu};
pub use keyboard::{Focus, read_keys};
pub use menus::{entry, menu_bar, menu_entries};
pub use table::{in_menu, named};
pub use typeahead::Typeahead;
