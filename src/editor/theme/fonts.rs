//! The type: Inter, regular and semibold, in three sizes.

use eframe::egui::epaint::text::VariationCoords;
use eframe::egui::{FontData, FontDefinitions, FontFamily, FontId, FontTweak};
use std::sync::LazyLock;

const SMALL: f32 = 11.0;
const BODY: f32 = 13.0;
const TITLE: f32 = 20.0;

static SEMIBOLD: LazyLock<FontFamily> = LazyLock::new(|| FontFamily::Name("semibold".into()));
static DRAWING: LazyLock<FontFamily> = LazyLock::new(|| FontFamily::Name("drawing".into()));
/// A family of its own, because Inter has glyphs at the icons' code points too.
pub(super) static ICONS: LazyLock<FontFamily> = LazyLock::new(|| FontFamily::Name("icons".into()));

/// For captions.
pub fn small() -> FontId {
    FontId::proportional(SMALL)
}

pub fn body() -> FontId {
    FontId::proportional(BODY)
}

/// For the heading of a section.
pub fn strong() -> FontId {
    FontId::new(BODY, SEMIBOLD.clone())
}

/// For the heading of a dialog or a page.
pub fn title() -> FontId {
    FontId::new(TITLE, SEMIBOLD.clone())
}

/// A font as it is seen on a canvas that is zoomed.
pub fn scaled(font: FontId, zoom: f32) -> FontId {
    FontId { size: font.size * zoom, ..font }
}

/// The lettering of a drawing, as its file will have it.
pub fn drawing_font(size: f32) -> FontId {
    FontId::new(size, DRAWING.clone())
}

/// egui's own fonts stay, for the letters that Inter lacks.
pub(super) fn definitions() -> FontDefinitions {
    let mut fonts = FontDefinitions::default();
    let own = fonts.families[&FontFamily::Proportional].clone();
    let inter = |weight: f32| {
        let tweak = FontTweak { coords: VariationCoords::new([(b"wght", weight)]), ..FontTweak::default() };
        FontData::from_static(damascene_fonts_inter::INTER_VARIABLE).tweak(tweak)
    };
    let families = [
        (FontFamily::Proportional, inter(400.0)),
        (SEMIBOLD.clone(), inter(600.0)),
        (ICONS.clone(), egui_phosphor::Variant::Regular.font_data()),
    ];
    for (family, data) in families {
        let name = family.to_string();
        fonts.font_data.insert(name.clone(), data.into());
        fonts.families.insert(family, [vec![name], own.clone()].concat());
    }
    fonts.families.insert(DRAWING.clone(), own);
    fonts
}
