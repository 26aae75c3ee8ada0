//! Pan and zoom: between places on the canvas and points on the screen.

use eframe::egui::*;

pub(super) const ZOOMS: Rangef = Rangef { min: 0.02, max: 2.0 };

#[derive(Clone, Copy)]
pub struct View {
    pub rect: Rect,
    pub(super) pan: Vec2,
    pub zoom: f32,
}

impl Default for View {
    fn default() -> Self {
        Self { rect: Rect::ZERO, pan: Vec2::splat(40.0), zoom: 1.0 }
    }
}

impl View {
    pub fn to_screen(self, place: Pos2) -> Pos2 {
        self.rect.min + self.pan + place.to_vec2() * self.zoom
    }

    pub fn to_canvas(self, point: Pos2) -> Pos2 {
        ((point - self.rect.min - self.pan) / self.zoom).to_pos2()
    }

    pub(super) fn rect_to_screen(self, rect: Rect) -> Rect {
        Rect::from_min_max(self.to_screen(rect.min), self.to_screen(rect.max))
    }

    /// Zooms come in steps, because text is rasterised anew for each size.
    pub fn zoom_about(&mut self, point: Pos2, zoom: f32) {
        let place = self.to_canvas(point);
        self.zoom = ((zoom.log2() * 16.0).round() / 16.0).exp2();
        self.pan += point - self.to_screen(place);
    }
}

/// A place as the document holds it.
pub fn coordinates(place: Pos2) -> [f64; 2] {
    [place.x.into(), place.y.into()]
}
