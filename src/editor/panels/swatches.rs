//! The materials on offer.

use crate::base::words::capitalised;
use crate::editor::edits::materials::{SWATCHES, Swatch};
use crate::editor::theme::{self, space};
use crate::texture::{Colour, Maps, Pattern};
use eframe::egui::*;

const SIDE: f32 = 26.0;

/// A pattern is made this large for its thumbnail, of which a quarter is shown.
const TEXELS: u32 = 128;

/// Gives the one that was clicked.
pub fn show(ui: &mut Ui, is_on: impl Fn(&Swatch) -> bool) -> Option<&'static Swatch> {
    let mut clicked = None;
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing = Vec2::splat(space::SMALL);
        for swatch in SWATCHES {
            let (rect, response) = ui.allocate_exact_size(Vec2::splat(SIDE), Sense::click());
            let is_on = is_on(swatch);
            response.widget_info(|| WidgetInfo::selected(WidgetType::Button, true, is_on, swatch.name));
            Image::new(&thumbnail(ui.ctx(), swatch)).corner_radius(space::CORNER).paint_at(ui, rect);
            let edge = if is_on || response.hovered() {
                Stroke::new(2.0, theme::text())
            } else {
                Stroke::new(1.0, theme::line())
            };
            ui.painter().rect_stroke(rect, space::CORNER, edge, StrokeKind::Middle);
            if response.on_hover_text(capitalised(swatch.name)).clicked() {
                clicked = Some(swatch);
            }
        }
    });
    clicked
}

/// Made once, and kept by the context.
fn thumbnail(ctx: &Context, swatch: &Swatch) -> TextureHandle {
    let id = Id::new(("swatch", swatch.name));
    ctx.data(|data| data.get_temp(id)).unwrap_or_else(|| {
        let handle = ctx.load_texture(swatch.name, picture(swatch), TextureOptions::LINEAR);
        ctx.data_mut(|data| data.insert_temp(id, handle.clone()));
        handle
    })
}

fn picture(swatch: &Swatch) -> ColorImage {
    let maps = swatch.pattern.map(|kind| Maps::of_pattern(Pattern::new(kind, 0, 0.5), TEXELS));
    let pattern = maps.and_then(|maps| maps.tinted(swatch.colour, Colour::MORTAR));
    let side = TEXELS / 2;
    let pixel = |index: u32| {
        let (x, y) = (index % side, index / side);
        let [red, green, blue] = pattern.as_ref().map_or(swatch.colour.0, |pattern| pattern[(x, y)].0);
        // A band of light across it shows how glossy it is.
        let is_in_band = pattern.is_none() && (x + y).abs_diff(3 * side / 4) < side / 5;
        let sheen = if is_in_band { 0.5 * (1.0 - swatch.roughness as f32).powi(2) } else { 0.0 };
        Color32::from_rgb(red, green, blue).lerp_to_gamma(Color32::WHITE, sheen)
    };
    ColorImage::new([side as usize; 2], (0..side * side).map(pixel).collect())
}
