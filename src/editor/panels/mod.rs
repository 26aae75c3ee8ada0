//! What the window shows. `arrangement` says where each panel goes.
//!
//! | Place | Files |
//! |---|---|
//! | The top and the bottom line | `top_bar`, `status` |
//! | The left column, about the model | `model_column`, which orders `outliner`, `parameters` and `checks` |
//! | The tools | `rail` |
//! | The right column, about the selection | `inspector`, over the `next_steps` |
//! | The tabs in the middle | `tabs`, which holds the rest |
//! | The model's tab | `view_pane`, with its `toolbar`, `sun`, `views`, `view_bar`, `model_menu` and `tutorial` |
//! | The other tabs | `graph_pane`, `schedule`, `drawings` with its `sheet`, `options`, `changes`, `items` |
//! | In place of all, or over it | `welcome`, `shortcuts` |
//!
//! To add a panel, write a file with a `show` function, and build it of `widgets`; `items` is a short one to copy. It
//! edits through the session, or gives back a command to be run at the end of the frame. A tab also needs a
//! `dock::Pane`, and a command that switches it.

mod arrangement;
mod changes;
mod checks;
mod command_buttons;
mod drawings;
mod graph_pane;
mod inspector;
mod items;
mod model_column;
mod model_menu;
mod next_steps;
mod options;
mod outliner;
mod parameters;
mod rail;
mod schedule;
mod sheet;
mod shortcuts;
mod status;
mod sun;
mod swatches;
mod tabs;
mod toolbar;
mod top_bar;
mod tutorial;
mod view_bar;
mod view_pane;
mod views;
mod welcome;

pub use arrangement::Panels;
