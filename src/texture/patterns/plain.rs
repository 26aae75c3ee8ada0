//! Surfaces with no units. Their patches are faint, since strong ones would show how often they repeat.

use super::noise::{Noise, Unit, wrapped};
use super::texel::{MM, Texel, ramp, tone};
use glam::{FloatExt, Vec2};

/// Floated plaster.
pub fn render(noise: &Noise, place: Vec2) -> Texel {
    let sand = noise.sand(place);
    let grit = noise.at(place, [113; 2], 2);
    let float_marks = noise.clouds(place, 9, 1);
    Texel {
        shade: tone(0.04 * noise.variation * float_marks + 0.035 * grit + 0.045 * sand, 0.0),
        mortar: 0.0,
        height: MM * (1.3 * float_marks + 0.4 * grit + 0.25 * sand),
        roughness: 0.95 + 0.05 * sand,
    }
}

/// Cast against boards of 125 mm, with blowholes.
pub fn concrete(noise: &Noise, place: Vec2) -> Texel {
    let board = Unit::in_bond(place, [1, 8], 0.0);
    let fin = 1.0 - ramp(0.0, 2.5 * MM, board.place.y.min(board.size.y - board.place.y));
    let sand = noise.sand(place);
    let stains = noise.clouds(place, 8, 1);
    let grain = noise.at(place, [7, 173], 4);
    let blowhole = ramp(0.8, 0.95, 0.6 * noise.at(place, [127; 2], 2) + 0.45 * sand);
    let light =
        0.06 * noise.deviation(&board, 0) + 0.1 * noise.variation * stains + 0.03 * grain + 0.045 * sand;
    Texel {
        shade: tone(light - 0.1 * fin - 0.45 * blowhole, 0.01 * stains),
        mortar: 0.0,
        height: MM * (0.7 * fin + 0.15 * grain + 0.1 * sand - 1.5 * blowhole),
        roughness: 0.92 + 0.08 * stains,
    }
}

/// One weathered stone, for blocks that are modelled and for cliffs.
pub fn rock(noise: &Noise, place: Vec2) -> Texel {
    let sand = noise.sand(place);
    let grit = noise.at(place, [83; 2], 2);
    let warped = wrapped(place + 14.0 * MM * noise.at(place, [19; 2], 4) + 2.0 * MM * grit);
    let lumps = noise.clouds(warped, 7, 1);
    // Stone flakes away in steps.
    let ledges = ramp(-0.22, -0.14, lumps) + ramp(0.14, 0.2, lumps);
    let hollows = ramp(0.65, 1.0, 0.7 * grit + 0.4 * sand);
    let light = noise.variation * (0.14 * lumps + 0.04 * ledges) + 0.09 * grit + 0.1 * sand - 0.3 * hollows;
    Texel {
        shade: tone(light, 0.05 * noise.variation * lumps),
        mortar: 0.0,
        height: MM * (11.0 * lumps + 2.2 * ledges + 0.9 * grit + 0.3 * sand - hollows),
        roughness: 0.94 + 0.06 * grit,
    }
}

/// Pebbles of about 20 mm.
pub fn gravel(noise: &Noise, place: Vec2) -> Texel {
    let (pebble, [nearest, next]) = noise.cell(place, 48);
    let standing = ramp(0.0, 0.3, next - nearest);
    let shade = tone(0.3 * noise.variation * noise.random(pebble, 4), 0.07 * noise.random(pebble, 5));
    Texel {
        shade: shade * 0.45.lerp(1.0, standing),
        mortar: 0.0,
        height: MM * (3.0 * standing - 7.0 * nearest * nearest),
        roughness: 0.92 + 0.08 * noise.random(pebble, 6),
    }
}

/// A mown lawn.
pub fn grass(noise: &Noise, place: Vec2) -> Texel {
    let tufts = noise.clouds(place, 14, 1);
    // Blades lie four ways, and the highest hides the others.
    let ways = [
        place,
        place.perp(),
        Vec2::new(place.x + place.y - 1.0, place.x - place.y),
        Vec2::new(place.x - place.y, place.x + place.y - 1.0),
    ];
    let cells = [[251, 41], [241, 37], [173, 29], [179, 31]];
    let blade = |way: usize| noise.at(wrapped(ways[way]), cells[way], 2 + way);
    let blades = blade(0).max(blade(1)).max(blade(2)).max(blade(3)) - 0.45;
    Texel {
        shade: tone(
            0.75 * blades + 0.2 * noise.variation * tufts,
            0.12 * blades + 0.13 * noise.variation * tufts,
        ),
        mortar: 0.0,
        height: MM * (1.6 * blades + 5.0 * tufts),
        roughness: 1.0,
    }
}

/// Sawn timber with no joints. Its grain runs upward.
pub fn wood(noise: &Noise, place: Vec2) -> Texel {
    let drift = noise.at(place, [11, 3], 4);
    let bent = wrapped(place + Vec2::X * MM * (20.0 * drift + 5.0 * noise.at(place, [23, 7], 6)));
    let latewood = ramp(0.0, 0.8, noise.at(bent, [139, 2], 1));
    let streaks = noise.at(bent, [31, 2], 5);
    let pores = noise.at(bent, [256, 23], 2);
    // Timber splits along its grain as it dries.
    let shake = ramp(0.78, 0.92, noise.at(bent, [211, 3], 7)) * ramp(0.0, 0.5, noise.at(place, [17, 2], 8));
    let light = noise.variation * (0.16 * streaks + 0.08 * drift) - 0.3 * latewood + 0.1 * pores;
    Texel {
        shade: tone(light, 0.05 * latewood + 0.04 * streaks) * (1.0 - 0.7 * shake),
        mortar: 0.0,
        height: MM * (0.45 * latewood + 0.18 * pores + 1.2 * streaks - 2.5 * shake),
        roughness: 0.92 - 0.1 * latewood + 0.08 * pores,
    }
}

/// Rolled asphalt, worn until its chippings of about 8 mm show.
pub fn asphalt(noise: &Noise, place: Vec2) -> Texel {
    let (chipping, [nearest, next]) = noise.cell(place, 120);
    let bare = ramp(0.05, 0.35, next - nearest) * ramp(-0.3, 0.9, noise.random(chipping, 4));
    let wear = noise.clouds(place, 6, 1);
    let sand = noise.sand(place);
    Texel {
        shade: tone(
            0.6 * bare + 0.14 * sand + 0.07 * noise.variation * wear,
            0.04 * bare * noise.random(chipping, 5),
        ),
        mortar: 0.0,
        height: MM * (1.1 * bare + 0.3 * sand + 0.8 * wear),
        roughness: 0.96 - 0.08 * bare + 0.04 * wear,
    }
}
