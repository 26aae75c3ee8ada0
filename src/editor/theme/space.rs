//! The scale of distances, in points.

/// Between the parts of one control.
pub const TINY: f32 = 2.0;
/// Between controls.
pub const SMALL: f32 = 4.0;
/// Between groups of controls, and inside a button.
pub const MEDIUM: f32 = 8.0;
/// At the edge of a panel.
pub const LARGE: f32 = 12.0;
/// At the edge of a dialog or a page.
pub const HUGE: f32 = 24.0;

/// The height of a row, a field or a button.
pub const ROW: f32 = 24.0;
/// The height of a bar, or of a button in a dialog.
pub const BAR: f32 = 32.0;

/// The radius of a control's corners.
pub const CORNER: f32 = SMALL;
/// The radius of a card's or a dialog's corners.
pub const CARD_CORNER: f32 = MEDIUM;
