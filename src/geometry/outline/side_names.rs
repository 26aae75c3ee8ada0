//! Names for the sides of an outline that outlive a new corner elsewhere, and new sizes.
//!
//! A side goes by the way that it runs and by whether its two corners are re-entrant. Sides that are alike in both are
//! numbered from the longest down, so those of a new bay or recess come after the old ones.

use crate::geometry::SURVEY;
use glam::DVec2;
use rustc_hash::FxHashMap;
use std::cmp::Reverse;
use std::f64::consts::FRAC_PI_2;

/// The quarters of the compass are parted a little off the diagonals, on which splayed corners lie. It is in radians.
const OFF_DIAGONAL: f64 = 0.013;

pub type SideName = [u32; 2];

/// A name in words, such as `south`, `south right` or `east 2`. The directions are those in which the plan was drawn.
/// `left` and `right` tell on which hand of a wing it lies, as seen from outside, and `middle` is between two wings.
pub fn in_words([kind, rank]: SideName) -> String {
    let way = ["north", "east", "south", "west"][kind as usize % 4];
    let hand = ["", " left", " right", " middle"][kind as usize / 4];
    if rank == 0 { format!("{way}{hand}") } else { format!("{way}{hand} {}", rank + 1) }
}

/// The sides of a ring or an open path in order, each from its start to its end.
pub struct Chain {
    pub sides: Vec<DVec2>,
    pub is_closed: bool,
}

/// A name for each side, chain after chain.
pub fn side_names(chains: &[Chain]) -> Vec<SideName> {
    let mut sides: Vec<(u32, f64)> = Vec::new();
    for Chain { sides: own, is_closed } in chains {
        let is_re_entrant = |corner: usize| {
            let [before, after] = [corner + own.len() - 1, corner].map(|index| own[index % own.len()]);
            (*is_closed || !corner.is_multiple_of(own.len())) && before.perp_dot(after) < 0.0
        };
        for (index, side) in own.iter().enumerate() {
            let quarter = ((side.to_angle() + OFF_DIAGONAL) / FRAC_PI_2).round().rem_euclid(4.0) as u32;
            let corners = u32::from(is_re_entrant(index)) + 2 * u32::from(is_re_entrant(index + 1));
            sides.push((quarter + 4 * corners, side.length()));
        }
    }
    let mut longest_first: Vec<usize> = (0..sides.len()).collect();
    longest_first.sort_by_key(|&index| Reverse((sides[index].1 / SURVEY + OFF_DIAGONAL).round() as u64));
    let mut names = vec![[0; 2]; sides.len()];
    let mut counts = FxHashMap::<u32, u32>::default();
    for index in longest_first {
        let count = counts.entry(sides[index].0).or_default();
        names[index] = [sides[index].0, *count];
        *count += 1;
    }
    names
}
