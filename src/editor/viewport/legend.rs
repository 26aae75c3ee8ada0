//! The key to the colours on show.

use crate::render::legend_picture;
use crate::texture::Legend;
use eframe::egui::*;

#[derive(Default)]
pub struct LegendCard {
    /// With the pixels to a point.
    painted_for: (Vec<Legend>, f32),
    picture: Option<TextureHandle>,
}

impl LegendCard {
    /// In the upper right corner of the view.
    pub fn show(&mut self, ui: &Ui, view: Rect, legends: &[Legend]) {
        let density = ui.pixels_per_point();
        if self.painted_for.0 != legends || self.painted_for.1 != density {
            self.painted_for = (legends.to_vec(), density);
            self.picture = legend_picture(legends, density).map(|picture| {
                let size = [picture.width(), picture.height()].map(|side| side as usize);
                ui.ctx().load_texture("legend", ColorImage::from_rgb(size, &picture), TextureOptions::NEAREST)
            });
        }
        if let Some(picture) = &self.picture {
            let place =
                Align2::RIGHT_TOP.align_size_within_rect(picture.size_vec2() / density, view.shrink(12.0));
            Image::new(picture).corner_radius(4).paint_at(ui, place);
        }
    }
}
