//! The patterns that tell materials apart where they are cut.

use crate::shape::{Class, Item, Material};
use crate::texture::Source;
use glam::DVec2;
use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxHashMap;
use smol_str::SmolStr;

/// Lines of one or two directions on a grey.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Hatch {
    /// From black at 0. At a small scale it is all that is drawn.
    pub tone: u8,
    /// In degrees. Where the two are equal, there is one family of lines.
    angles: [f64; 2],
    /// In millimetres on the page, as are the dashes.
    pub spacing: f64,
    /// A dash and the gap after it.
    pub dashes: Option<[f64; 2]>,
}

const fn lines(tone: u8, angles: [f64; 2], spacing: f64) -> Hatch {
    Hatch { tone, angles, spacing, dashes: None }
}

const fn dashed(tone: u8, angle: f64, spacing: f64, dashes: [f64; 2]) -> Hatch {
    Hatch { tone, angles: [angle; 2], spacing, dashes: Some(dashes) }
}

pub const EARTH: &str = "earth";

/// The usual ones, by what a material's name may hold. The first that fits is taken, so plasterboard is no timber.
const CONVENTIONS: [(&[&str], Hatch); 10] = [
    (&["insulation", "wool", "foam"], dashed(0xff, 135.0, 0.55, [0.05, 0.5])),
    (&["brick"], lines(0xb0, [45.0; 2], 0.7)),
    (&["block"], lines(0xd4, [45.0, 135.0], 1.1)),
    (&["concrete"], Hatch { dashes: Some([0.2, 1.1]), ..lines(0xc8, [20.0, 125.0], 0.9) }),
    (&["stone", "ashlar"], dashed(0xe8, 45.0, 0.8, [2.0, 0.5])),
    (&["plaster", "stud", "render"], dashed(0x88, 135.0, 1.0, [0.05, 0.9])),
    (&["timber", "wood", "oak", "plank", "board"], lines(0xe4, [135.0; 2], 0.7)),
    (&["slate", "tile"], lines(0xc0, [90.0; 2], 0.5)),
    (&["steel", "metal"], lines(0x20, [45.0; 2], 0.4)),
    (&[EARTH], dashed(0xf0, 45.0, 1.8, [3.0, 1.5])),
];

/// No two materials have the same one: a second brick has wider lines on a lighter grey.
pub fn assign(names: IndexSet<SmolStr>) -> IndexMap<SmolStr, Hatch> {
    let mut uses = FxHashMap::<Option<usize>, u32>::default();
    let hatch = |name: SmolStr| {
        let words = name.to_lowercase();
        let convention = CONVENTIONS.iter().position(|(own, _)| own.iter().any(|word| words.contains(word)));
        let earlier = *uses.entry(convention).and_modify(|count| *count += 1).or_default();
        (name, convention.map_or_else(|| unusual(earlier), |index| CONVENTIONS[index].1.variant(earlier)))
    };
    names.into_iter().map(hatch).collect()
}

/// For a material that has no convention, after so many others.
fn unusual(earlier: u32) -> Hatch {
    let angle = [110.0, 15.0, 165.0, 70.0, 150.0, 0.0][earlier as usize % 6];
    let second = if (earlier / 6).is_multiple_of(2) { angle } else { angle + 90.0 };
    lines(0xf0 - (earlier * 37 % 0x58) as u8, [angle, second], 0.7 + 0.2 * f64::from(earlier / 12))
}

/// A wall's layer of air is left blank.
pub fn is_cavity(name: &str) -> bool {
    name.to_lowercase().split([' ', '_', '-']).all(|word| ["cavity", "air", "gap", "void"].contains(&word))
}

/// Its own name, or else its pattern's. A name such as `roof` does not say what it is made of.
pub fn name_of(material: &Material) -> Option<SmolStr> {
    /// The bundled groups name their paints after these.
    const PARTS: [&str; 11] = [
        "battlement",
        "chimney",
        "chimney pot",
        "coping",
        "cornice",
        "dormer",
        "fascia",
        "gutter",
        "shopfront",
        "sill",
        "tread",
    ];
    let name = material.name.as_str();
    let says_nothing = name.is_empty() || Class::named(name).is_some() || PARTS.contains(&name);
    match material.texture.as_ref().map(|texture| &texture.source) {
        _ if !says_nothing => Some(material.name.clone()),
        Some(Source::Pattern { pattern, .. }) => Some(pattern.kind.name().into()),
        _ => None,
    }
}

/// What a solid is made of. A layer of a wall keeps its name under any paint.
pub fn substance(item: &Item) -> Option<SmolStr> {
    let layer =
        item.wall_lines().first().and_then(|line| Some(line.what.layers[line.what.layer?].name.clone()));
    layer.or_else(|| name_of(item.materials.paint(0)?))
}

impl Hatch {
    fn variant(self, number: u32) -> Self {
        let tone = u32::from(self.tone) + 0x20 * number;
        Self { tone: tone.min(0xff) as u8, spacing: self.spacing * (1.0 + 0.6 * f64::from(number)), ..self }
    }

    /// By so many degrees, so that its lines do not run along the walls of a building that is turned.
    pub fn turned(self, degrees: f64) -> Self {
        Self { angles: self.angles.map(|angle| angle + degrees.round()), ..self }
    }

    pub fn angles(&self) -> &[f64] {
        &self.angles[..if self.angles[0] == self.angles[1] { 1 } else { 2 }]
    }

    /// For a CAD program, which knows a pattern by its name.
    pub fn name(&self) -> String {
        format!("CORBEL_{}_{}_{:.0}_{:02X}", self.angles[0], self.angles[1], self.spacing * 100.0, self.tone)
    }

    /// Its lines within some rings. `millimetre` is in the rings' own unit.
    pub fn within(&self, rings: &[Vec<DVec2>], millimetre: f64) -> Vec<[DVec2; 2]> {
        let sides = || rings.iter().flat_map(|ring| crate::geometry::planar::around(ring));
        let mut segments = Vec::new();
        for along in self.angles().iter().map(|angle| DVec2::from_angle(angle.to_radians())) {
            for (row, [from, to]) in ruled(sides(), along, self.spacing * millimetre) {
                let Some([dash, gap]) = self.dashes.map(|lengths| lengths.map(|length| length * millimetre))
                else {
                    segments.push([from, to]);
                    continue;
                };
                // Each row is shifted by half a dash and its gap.
                let period = dash + gap;
                let (length, lead) =
                    (from.distance(to), (from.dot(along) + row as f64 * period / 2.0).rem_euclid(period));
                let starts =
                    (0..).map(|count| f64::from(count) * period - lead).take_while(|&start| start < length);
                let spans = starts
                    .map(|start| [start.max(0.0), (start + dash).min(length)])
                    .filter(|[start, end]| start < end);
                segments.extend(spans.map(|span| span.map(|distance| from + along * distance)));
            }
        }
        segments
    }
}

/// Parallel lines within closed outlines, each after the number of its row. Row 0 passes through the origin.
pub fn ruled(sides: impl Iterator<Item = [DVec2; 2]>, along: DVec2, spacing: f64) -> Vec<(i64, [DVec2; 2])> {
    let mut crossings: Vec<(i64, f64, DVec2)> = Vec::new();
    for [from, to] in sides {
        let [start, end] = [from, to].map(|point| along.perp_dot(point) / spacing);
        for row in start.min(end).ceil() as i64..start.max(end).ceil() as i64 {
            let point = from.lerp(to, (row as f64 - start) / (end - start));
            crossings.push((row, point.dot(along), point));
        }
    }
    crossings.sort_unstable_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)));
    crossings.as_chunks().0.iter().map(|[from, to]| (from.0, [from.2, to.2])).collect()
}
