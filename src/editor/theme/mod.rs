//! The design system. No other part of the editor names a colour, a font or an icon of its own.
//!
//! `colours` each have one meaning, in a light and a dark shade. `fonts` has two weights and three sizes, `space` is the
//! one scale of distances, and `icons` come from Phosphor. `style` dresses egui's own widgets in them. The kinds of
//! button are in `widgets::PushButton`.

mod colours;
mod fonts;
pub mod icons;
pub mod space;
mod style;

pub use colours::*;
pub use fonts::{body, drawing_font, scaled, small, strong};
pub use icons::Icon;
pub use style::{floating, install, menu_style};
