//! The pieces that panels and cards are made of. They know nothing of the session.
//!
//! A widget that edits a value gives the new one when there is one, and keeps none itself.
//!
//! | Files | Job |
//! |---|---|
//! | `buttons`, `menus` | Buttons by their weight, choices side by side, and what they open |
//! | `rows`, `sections`, `table`, `text` | A label with its field; headings and folds; columns; messages and empty states |
//! | `inputs`, `numbers`, `slider`, `colour` | The field that suits a node's input, and those for numbers and colours |
//! | `edit_field`, `completion` | The box that most fields are, and its help while an expression is typed |
//! | `modal` | Dialogs and their answers |
//! | `focus`, `tabbing`, `scroll` | Where the keyboard goes, and reading the wheel |

mod buttons;
mod colour;
mod completion;
mod edit_field;
mod focus;
mod inputs;
mod menus;
mod modal;
mod numbers;
mod rows;
mod scroll;
mod sections;
mod slider;
mod tabbing;
mod table;
mod text;

pub use buttons::{PushButton, Segment, list_entry, named_on_hover, segments};
pub use colour::colour;
pub use completion::offer_names;
pub use edit_field::EditField;
pub use focus::{is_field_opening, node_name_field, open_field, room_name_field, start_typing};
pub use inputs::{choice, flag, input, named_choice, shown_value, written};
pub use menus::{choose, form, is_menu_open, menu, menu_at, menu_entry, submenu};
pub use modal::{answers, is_pressed, modal, modal_aside, question};
pub use numbers::{Scrub, number, optional_number, tuple};
pub use rows::{Row, cells, hover_button, take_row, within, within_from_right};
pub use scroll::scrolled;
pub use sections::{Fold, heading, padded, scrolling, title_bar, title_in, zone};
pub use slider::{slider, slider_row, worded_slider_row};
pub use tabbing::{Landmark, Tabbing, followed};
pub use table::{TableRow, table};
pub use text::{
    caption, empty_state, explanation, fitted, message, name_field, plate, plate_clear_of, strong,
};
