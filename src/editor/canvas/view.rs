//! Pan and zoom: between places on the canvas and points on the screen.

use eframe::egui::*;

pub(super) const ZOOMS: Rangef = Rangef { min: 0.02, max: 2.0 };

/// Below this zoom, rows are too small to read.
pub(super) const READABLE: f32 = 0.42;

#[derive(Clone, Copy)]
pub struct View {
    pub rect: Rect,
    pub(super) pan: Vec2,
    pub zoom: f32,
    /// How much wider than tall things are drawn while cards show only their names, so that those fit in a low pane.
    pub(super) stretch: f32,
}

impl Default for View {
    fn default() -> Self {
        Self { rect: Rect::ZERO, pan: Vec2::splat(40.0), zoom: 1.0, stretch: 1.0 }
    }
}

impl View {
    /// Points on screen for each unit of the canvas.
    pub(super) fn scale(self) -> Vec2 {
        vec2((self.zoom * self.stretch).min(READABLE).max(self.zoom), self.zoom)
    }

    pub fn to_screen(self, place: Pos2) -> Pos2 {
        self.rect.min + self.pan + place.to_vec2() * self.scale()
    }

    pub fn to_canvas(self, point: Pos2) -> Pos2 {
        ((point - self.rect.min - self.pan) / self.scale()).to_pos2()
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
