//! What a pattern is at one place.

use glam::Vec3;

/// In metres.
pub const MM: f32 = 0.001;

#[derive(Clone, Copy)]
pub struct Texel {
    /// Multiplies the colour, in linear light. It is about 1.
    pub shade: Vec3,
    /// The share of it that is mortar.
    pub mortar: f32,
    /// Out of the surface, in metres.
    pub height: f32,
    /// Multiplies the material's.
    pub roughness: f32,
}

/// A shade that is `light` brighter than 1, and `warm` redder.
pub fn tone(light: f32, warm: f32) -> Vec3 {
    (Vec3::new(1.0 + warm, 1.0, 1.0 - warm) * (1.0 + light)).max(Vec3::splat(0.05))
}

/// Rises smoothly from 0 at `from` to 1 at `to`.
pub fn ramp(from: f32, to: f32, value: f32) -> f32 {
    let share = ((value - from) / (to - from)).clamp(0.0, 1.0);
    share * share * (3.0 - 2.0 * share)
}
