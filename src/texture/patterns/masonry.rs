//! Units that are bedded in mortar.

use super::noise::{Noise, Unit, split, wrapped};
use super::texel::{MM, Texel, ramp, tone};
use glam::{FloatExt, Vec2, Vec3};

/// In metres.
struct Joint {
    width: f32,
    recess: f32,
    /// How far into a unit its edge is rounded.
    arris: f32,
}

impl Joint {
    /// A unit's face with mortar round it. `depth` is the distance from the middle of the nearest joint.
    fn around(&self, face: Texel, depth: f32, sand: f32) -> Texel {
        let inside = depth - self.width / 2.0;
        let mortar = 1.0 - ramp(-0.7 * MM, 0.7 * MM, inside);
        let standing = ramp(-MM, self.arris, inside);
        // Less of the sky reaches the foot of a unit's edge.
        let occlusion = 1.0 - 0.3 * (1.0 - ramp(0.0, 0.8 * self.recess, inside.abs()));
        Texel {
            shade: face.shade.lerp(Vec3::splat(1.0 + 0.14 * sand), mortar) * occlusion,
            mortar,
            height: (0.3 * MM * sand - self.recess).lerp(face.height, standing),
            roughness: face.roughness.lerp(1.0, mortar),
        }
    }
}

/// Stretcher bond of 240 by 71 mm bricks, twelve courses to the metre.
pub fn brick(noise: &Noise, place: Vec2) -> Texel {
    const JOINT: Joint = Joint { width: 11.0 * MM, recess: 3.5 * MM, arris: 4.0 * MM };
    let unit = Unit::in_bond(place, [4, 12], 0.5);
    let sand = noise.sand(place);
    let creases = noise.at(place, [47, 131], 1);
    // Each brick was fired alone, so its blotches end at its edges.
    let own = wrapped(place + 0.4 * noise.random(unit.id, 9));
    let blotches = noise.at(own, [13, 19], 2);
    let pits = ramp(0.75, 1.0, sand * 0.6 + creases * 0.6);
    let light = 0.42 * noise.deviation(&unit, 0) + 0.14 * noise.variation * blotches;
    let face = Texel {
        shade: tone(
            light + 0.07 * creases + 0.08 * sand - 0.35 * pits,
            0.14 * noise.deviation(&unit, 1) + 0.04 * blotches,
        ),
        mortar: 0.0,
        height: 0.012 * unit.offset().x * noise.random(unit.id, 4)
            + MM * (0.45 * creases + 0.2 * sand - pits),
        roughness: 0.92 + 0.08 * blotches,
    };
    JOINT.around(face, unit.depth(9.0 * MM) + MM * (0.9 * creases + 0.8 * blotches), sand)
}

/// Rubble brought to courses of about 200 mm, with stones 250 to 500 mm long.
pub fn stone(noise: &Noise, place: Vec2) -> Texel {
    const JOINT: Joint = Joint { width: 15.0 * MM, recess: 9.0 * MM, arris: 20.0 * MM };
    let wobble = Vec2::new(noise.at(place, [7, 11], 4), noise.at(place, [9, 7], 5));
    let wobbled = wrapped(place + 11.0 * MM * wobble);
    let (course, up, height) = uneven(wobbled.y, 5, |index| 0.24 * noise.random([index, 0], 6));
    let shift = 0.17 * course as f32 + 0.06 * noise.random([course, 0], 7) + 0.1;
    let count = [3, 2, 3, 4, 3][course];
    let (column, along, length) =
        uneven(split(wobbled.x + shift).1, count, |index| 0.22 * noise.random([index, course], 8));
    let unit = Unit {
        id: [column, course],
        counts: [count, 5],
        place: Vec2::new(along, up),
        size: Vec2::new(length, height),
    };

    let sand = noise.sand(place);
    let bumps = noise.clouds(wrapped(place + 0.4 * noise.random(unit.id, 9)), 17, 1);
    let light = 0.36 * noise.deviation(&unit, 0) + 0.22 * bumps + 0.07 * sand;
    let lean = Vec2::new(noise.random(unit.id, 4), noise.random(unit.id, 5));
    let face = Texel {
        shade: tone(light, 0.1 * noise.deviation(&unit, 1) + 0.04 * wobble.x),
        mortar: 0.0,
        height: 0.03 * lean.dot(unit.offset()) + MM * (6.0 * bumps + 0.3 * sand),
        roughness: 0.93 + 0.07 * bumps,
    };
    JOINT.around(face, unit.depth(38.0 * MM) + 4.0 * MM * bumps, sand)
}

/// Which of `count` parts of a metre holds a place, how far into it that is, and the part's length.
/// `stray` moves the start of a part, by less than half of one.
fn uneven(place: f32, count: usize, stray: impl Fn(usize) -> f32) -> (usize, f32, f32) {
    let start = |index: usize| {
        let stray = if index.is_multiple_of(count) { 0.0 } else { stray(index) };
        (index as f32 + stray) / count as f32
    };
    let index = (1..count).take_while(|&index| start(index) <= place).count();
    (index, place - start(index), start(index + 1) - start(index))
}

/// Dressed blocks of 500 by 250 mm, with fine joints.
pub fn ashlar(noise: &Noise, place: Vec2) -> Texel {
    const JOINT: Joint = Joint { width: 5.0 * MM, recess: 2.5 * MM, arris: 4.0 * MM };
    dressed(noise, place, &Unit::in_bond(place, [2, 4], 0.5), &JOINT, 0.14)
}

/// Setts of 250 by 167 mm.
pub fn paving(noise: &Noise, place: Vec2) -> Texel {
    const JOINT: Joint = Joint { width: 8.0 * MM, recess: 5.0 * MM, arris: 9.0 * MM };
    dressed(noise, place, &Unit::in_bond(place, [4, 6], 0.5), &JOINT, 0.26)
}

fn dressed(noise: &Noise, place: Vec2, unit: &Unit, joint: &Joint, spread: f32) -> Texel {
    let sand = noise.sand(place);
    let own = wrapped(place + 0.4 * noise.random(unit.id, 9));
    let beds = noise.at(own, [5, 37], 2);
    let mottle = noise.at(own, [41, 53], 1);
    let light = spread * noise.deviation(unit, 0) + 0.035 * beds + 0.035 * mottle + 0.05 * sand;
    let face = Texel {
        shade: tone(light, 0.04 * noise.deviation(unit, 1)),
        mortar: 0.0,
        height: MM * (0.3 * mottle + 0.15 * sand),
        roughness: 0.93 + 0.07 * mottle,
    };
    joint.around(face, unit.depth(2.0 * joint.arris) + 0.5 * MM * mottle, sand)
}
