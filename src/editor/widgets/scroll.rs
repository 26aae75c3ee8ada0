//! The wheel and the trackpad, read alike by the canvas and the viewport.

use eframe::egui::*;

/// How far the wheel or a trackpad asks to pan, and to zoom.
pub fn scrolled(ui: &Ui) -> (Vec2, f32) {
    ui.input(|input| {
        let mut pan = Vec2::ZERO;
        let mut zoom = 1.0;
        for event in &input.events {
            match *event {
                Event::MouseWheel { unit: MouseWheelUnit::Point, delta, modifiers, .. }
                    if !modifiers.command =>
                {
                    pan += delta
                }
                Event::MouseWheel { unit: MouseWheelUnit::Point, delta, .. } => {
                    zoom *= (delta.y / 200.0).exp()
                }
                Event::MouseWheel { delta, .. } => zoom *= 1.15_f32.powf(delta.y.clamp(-8.0, 8.0)),
                Event::Zoom(factor) => zoom *= factor,
                _ => {}
            }
        }
        (pan, zoom)
    })
}
