//! The colours, by what they mean.

use crate::engine::Severity;
use crate::node::PortType;
use crate::shape::Colour;
use eframe::egui::Color32;
use std::cell::Cell;

thread_local! {
    /// A window has one thread.
    pub(super) static IS_DARK: Cell<bool> = const { Cell::new(true) };
}

pub fn is_dark() -> bool {
    IS_DARK.get()
}

const fn rgb(colour: u32) -> Color32 {
    let [_, red, green, blue] = colour.to_be_bytes();
    Color32::from_rgb(red, green, blue)
}

/// Each entry has the shade for the dark theme, and then that for the light one.
macro_rules! colours {
    ($($(#[$help:meta])* $name:ident: $dark:literal, $light:literal;)*) => {$(
        $(#[$help])*
        pub fn $name() -> Color32 {
            rgb(if is_dark() { $dark } else { $light })
        }
    )*};
}

colours! {
    /// Behind everything: the graph's canvas, and the desk under a drawing.
    ground: 0x131417, 0xe9eaed;
    panel: 0x1c1d21, 0xf9f9fa;
    /// What lies on top: a card, a menu or a dialog.
    raised: 0x24262b, 0xffffff;
    /// A field or a plain button.
    control: 0x2e3137, 0xebecef;
    /// A control under the pointer.
    hovered: 0x393c44, 0xdfe1e6;
    /// A control that is switched on.
    on: 0x484c56, 0xd0d3da;
    /// The edge between two surfaces.
    line: 0x33363c, 0xd6d8dd;

    text: 0xeaebee, 0x1b1d21;
    /// Text that matters less.
    faint: 0xaab0ba, 0x555a64;

    /// What is selected, and its handles.
    selected: 0xf59a38, 0xd96400;
    /// Behind the row of what is selected.
    selected_row: 0x4b3319, 0xfde2c2;
    /// The step to take next, which is the primary button.
    primary: 0x2b6be0, 0x1f5fd0;
    primary_hovered: 0x235dc8, 0x184eae;
    /// A value that is worked out: an expression, or a wire of numbers.
    expression: 0xc4b0ff, 0x6238bd;

    good: 0x7fd693, 0x16682b;
    warning: 0xefd264, 0x745a00;
    bad: 0xff948c, 0xb01e16;

    shapes_wire: 0x8f98a8, 0x76808f;
    field_wire: 0x4fc7d4, 0x0b7f8c;
}

/// Text on a primary button or on a [`PLATE`], and the rim of a handle.
pub const BRIGHT: Color32 = Color32::WHITE;
/// Behind text that lies over the model, which may have any colour.
pub const PLATE: Color32 = Color32::from_rgba_premultiplied(18, 19, 22, 225);
/// Over what is out of use: the window behind a dialog, or the view outside a picture.
pub const VEIL: Color32 = Color32::from_black_alpha(140);
/// [`selected`], over the model. It is the same in both themes, as the model is.
pub const HANDLE: Color32 = rgb(0xf07000);
/// Lines that are drawn on the model, such as the swing of a door.
pub const SYMBOL: Color32 = rgb(0x747a86);
/// The arrows that move a shape along X, Y and Z.
pub const AXES: [Color32; 3] = [rgb(0xe04545), rgb(0x3fa83f), rgb(0x3d74e8)];

pub fn port(carries: Option<PortType>) -> Color32 {
    match carries {
        Some(PortType::Shapes) => shapes_wire(),
        Some(PortType::Field) => field_wire(),
        Some(PortType::Number) => expression(),
        None => on(),
    }
}

pub fn severity(severity: Severity) -> Color32 {
    if severity == Severity::Warning { warning() } else { bad() }
}

/// One of the model's colours, on screen.
pub fn of_colour(Colour([red, green, blue]): Colour) -> Color32 {
    Color32::from_rgb(red, green, blue)
}

#[cfg(test)]
mod tests {
    use super::*;
    use eframe::egui::Rgba;

    /// As WCAG 2.2 defines it.
    fn contrast(one: Color32, other: Color32) -> f32 {
        let luminance = |colour: Rgba| 0.2126 * colour.r() + 0.7152 * colour.g() + 0.0722 * colour.b() + 0.05;
        let [one, other] = [one, other].map(|colour| luminance(colour.into()));
        one.max(other) / one.min(other)
    }

    #[test]
    fn text_meets_wcag_aa_on_every_surface_in_both_themes() {
        assert!((contrast(Color32::BLACK, Color32::WHITE) - 21.0).abs() < 1e-3);
        for is_dark in [true, false] {
            IS_DARK.set(is_dark);
            let surfaces = [ground(), panel(), raised(), control(), hovered(), selected_row()];
            let inks = [text(), faint(), expression(), good(), warning(), bad()];
            let pairs = inks.iter().flat_map(|ink| surfaces.map(|surface| (*ink, surface)));
            let others = [
                (text(), on()),
                (panel(), text()),
                (BRIGHT, primary()),
                (BRIGHT, primary_hovered()),
                (BRIGHT, Color32::WHITE.blend(PLATE)),
            ];
            for (ink, surface) in pairs.chain(others) {
                assert!(contrast(ink, surface) >= 4.5, "{ink:?} on {surface:?}");
            }
            for mark in [selected(), shapes_wire(), field_wire()] {
                assert!(contrast(mark, ground()) >= 3.0, "{mark:?}");
            }
        }
    }
}
