//! The node graph on screen. It is a view: every change goes through the session.
//!
//! `state` holds `Canvas`, and `view` maps its places to the screen. `notes` draws and edits notes and frames.
//! After an edit, `contents` turns the nodes into `cards`, `layout` places those that have no position, in
//! `layers`, and `routing` leads the wires around them.
//! On each frame `show` calls `draw`, which uses `widget` for cards that can be edited and `paint` for the rest,
//! and then `gesture`, which asks `hit` what is under the pointer. The `palette` adds and finds nodes:
//! it lists the `catalogue`, with what fits the selection first. `carried` tells what is on the wire under the pointer.

mod cards;
mod carried;
mod catalogue;
mod contents;
mod draw;
mod gesture;
mod hit;
mod layers;
mod layout;
mod link;
mod notes;
mod paint;
mod palette;
mod routing;
mod show;
mod state;
mod view;
mod widget;

pub use link::Link;
pub use notes::note_field;
pub use palette::{Palette, PaletteOutcome};
pub use state::{Canvas, CanvasRequest};
pub use view::coordinates;

#[cfg(test)]
pub use {cards::Card, cards::course, contents::cards_of};
