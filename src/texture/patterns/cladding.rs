//! Coverings whose units overlap or abut.

use super::noise::{Noise, Unit, wrapped};
use super::texel::{MM, Texel, ramp, tone};
use glam::{FloatExt, Vec2, Vec2Swizzles};

/// Pantiles that each show 200 by 250 mm.
pub fn tiles(noise: &Noise, place: Vec2) -> Texel {
    let across = Unit::in_bond(place, [5, 4], 0.0).place.x * 5.0;
    // A roll on the left third, and a pan on the rest.
    let arch = |share: f32| 4.0 * share * (1.0 - share);
    let profile = if across < 0.36 { arch(across / 0.36) } else { -0.55 * arch((across - 0.36) / 0.64) };
    // The tail of a roll is seen to arch over the tile below.
    let unit = Unit::in_bond(wrapped(place - Vec2::Y * 11.0 * MM * (profile + 0.55)), [5, 4], 0.0);
    let sand = noise.sand(place);
    let weather = noise.at(wrapped(place + 0.4 * noise.random(unit.id, 9)), [23, 11], 1);
    let light =
        0.3 * noise.deviation(&unit, 0) + 0.1 * noise.variation * weather + 0.05 * sand + 0.1 * profile;
    let side_lap = 0.45.lerp(1.0, ramp(0.0, 0.07, across.min(1.0 - across)));
    Texel {
        shade: tone(light, 0.09 * noise.deviation(&unit, 1)) * side_lap * shadow_of_lap(&unit, 34.0 * MM),
        mortar: 0.0,
        height: MM * (17.0 * profile + 0.1 * sand) + lap(&unit, 16.0 * MM),
        roughness: 0.88 + 0.12 * weather,
    }
}

/// Slates that each show 250 by 167 mm, in broken bond.
pub fn slate(noise: &Noise, place: Vec2) -> Texel {
    let chips = noise.at(place, [71, 61], 4);
    let unit = Unit::in_bond(wrapped(place + 1.2 * MM * chips), [4, 6], 0.5);
    let sand = noise.sand(place);
    let riven = noise.clouds(wrapped(place + 0.4 * noise.random(unit.id, 9)), 11, 1);
    let closed = ramp(0.8 * MM, 3.0 * MM, unit.place.x.min(unit.size.x - unit.place.x));
    let dressed_edge = 0.22 * (1.0 - ramp(2.0 * MM, 8.0 * MM, unit.place.y));
    let light = 0.2 * noise.deviation(&unit, 0) + 0.14 * riven + 0.04 * sand + dressed_edge;
    let lean = 0.012 * unit.offset().x * noise.random(unit.id, 4);
    Texel {
        shade: tone(light, 0.025 * noise.deviation(&unit, 1))
            * 0.35.lerp(1.0, closed)
            * shadow_of_lap(&unit, 22.0 * MM),
        mortar: 0.0,
        height: MM * (1.3 * riven + 2.5 * closed) + lean + lap(&unit, 7.0 * MM),
        roughness: 0.8 + 0.1 * riven + 0.04 * noise.random(unit.id, 5),
    }
}

/// The height of a unit whose tail rests on the course below.
fn lap(unit: &Unit, thickness: f32) -> f32 {
    thickness * (1.0 - unit.place.y / unit.size.y) * ramp(0.0, thickness / 2.0, unit.place.y)
}

/// The course above darkens the head of a unit.
fn shadow_of_lap(unit: &Unit, reach: f32) -> f32 {
    0.25.lerp(1.0, ramp(0.0, reach, unit.size.y - unit.place.y))
}

/// Sheet metal with a standing seam every 500 mm.
pub fn seams(noise: &Noise, place: Vec2) -> Texel {
    let unit = Unit::in_bond(place, [2, 1], 0.0);
    let from_seam = unit.offset().x.abs();
    let streaks = noise.at(place, [61, 3], 2);
    let patina = noise.clouds(place, 7, 1);
    let foot =
        1.0 - 0.4 * ramp(4.0 * MM, 9.0 * MM, from_seam) * (1.0 - ramp(10.0 * MM, 30.0 * MM, from_seam));
    Texel {
        shade: tone(noise.variation * (0.04 * streaks + 0.06 * patina), 0.0) * foot,
        mortar: 0.0,
        height: MM * (12.0 * (1.0 - ramp(2.0 * MM, 13.0 * MM, from_seam)) + 0.7 * noise.at(place, [6, 3], 5)),
        roughness: 0.85 + 0.15 * patina,
    }
}

/// Level planks of 143 mm.
pub fn planks(noise: &Noise, place: Vec2) -> Texel {
    let unit = Unit::in_bond(place, [1, 7], 0.0);
    let own = wrapped(place + 0.45 * Vec2::new(noise.random(unit.id, 8), noise.random(unit.id, 9)));
    let drift = noise.at(own, [3, 13], 4);
    let rings = noise.at(wrapped(own + Vec2::Y * 22.0 * MM * drift), [2, 151], 1);
    let fibres = noise.at(own, [29, 256], 2);
    let latewood = ramp(0.1, 0.8, rings);
    let closed = ramp(1.5 * MM, 5.0 * MM, unit.place.y.min(unit.size.y - unit.place.y));
    let light = 0.26 * noise.deviation(&unit, 0) + 0.09 * drift - 0.24 * latewood + 0.07 * fibres;
    Texel {
        shade: tone(light, 0.06 * noise.deviation(&unit, 1) + 0.05 * latewood) * 0.2.lerp(1.0, closed),
        mortar: 0.0,
        height: MM * (4.0 * closed + 0.25 * latewood + 0.12 * fibres),
        roughness: 0.92 - 0.1 * latewood + 0.08 * fibres,
    }
}

/// The same, upright.
pub fn boards(noise: &Noise, place: Vec2) -> Texel {
    planks(noise, place.yx())
}

/// Reed in ragged courses of 250 mm.
pub fn thatch(noise: &Noise, place: Vec2) -> Texel {
    let combed = wrapped(place + Vec2::X * 9.0 * MM * noise.at(place, [9, 5], 4));
    let bundles = noise.at(combed, [19, 3], 5);
    let ragged = MM * (45.0 * bundles + 60.0 * noise.at(combed, [149, 1], 6));
    let course = Unit::in_bond(wrapped(combed + Vec2::Y * ragged), [1, 4], 0.0);
    // The reeds of one course do not run on into the next.
    let own = wrapped(combed + Vec2::X * 0.45 * noise.random(course.id, 9));
    let reeds = 0.6 * noise.at(own, [173, 7], 1) + 0.4 * noise.at(own, [256, 19], 2);
    let weather = noise.clouds(place, 5, 3);
    let light = 0.6 * reeds + noise.variation * (0.1 * bundles + 0.12 * weather);
    Texel {
        shade: tone(light, 0.06 * reeds + 0.06 * noise.variation * weather)
            * 0.45.lerp(1.0, shadow_of_lap(&course, 90.0 * MM)),
        mortar: 0.0,
        height: MM * (2.2 * reeds + 5.0 * bundles) + lap(&course, 12.0 * MM),
        roughness: 1.0,
    }
}
