//! A wall divided at its corners, as schedules and IFC count it.

use super::wall::{Design, Segment};
use crate::geometry::outline::side_names::{Chain, SideName, side_names};
use crate::geometry::planar::{self, Edge, overlay::Overlay};
use crate::geometry::{Path, Plane, Region, Result};
use glam::DVec2;

/// A wall that turns by fewer degrees runs straight, as nearly as a survey can tell.
const STRAIGHT: f64 = 1.5;
/// A curve is made of segments that turn by fewer degrees, and differ in length by less than this factor.
const CURVED: f64 = 20.0;
const ALIKE: f64 = 3.0;

/// From one corner to the next: straight, or along a curve.
pub struct Side {
    /// No two overlap.
    pub footprint: Region,
    /// Half way between its faces, in plan.
    pub axis: Vec<[DVec2; 2]>,
    pub name: SideName,
}

/// The sides of the wall along some paths. At a very sharp or a very short corner they may leave some of it out.
/// `thickness` is that of the whole wall, so that all its layers are divided alike.
pub fn sides(paths: &[Path], design: &Design, thickness: f64) -> Result<Vec<Side>> {
    let mut runs = Vec::new();
    let mut chains = Vec::new();
    for path in paths {
        let own = runs_of(design.segments(path)?, path.closed, thickness);
        let chord = |run: &Vec<Segment>| run.iter().map(|segment| segment.along).sum();
        // A whole ring has no chord, and so no direction.
        let sides =
            if path.closed && own.len() == 1 { vec![DVec2::X] } else { own.iter().map(chord).collect() };
        chains.push(Chain { sides, is_closed: path.closed });
        runs.extend(own);
    }
    let mut overlay = Overlay::default();
    for (side, run) in (0..).zip(&runs) {
        run.iter().flat_map(|segment| &segment.bases).for_each(|base| overlay.add_ring(side, base));
    }
    overlay.node()?;
    let mut outlines: Vec<Vec<Edge>> = vec![Vec::new(); runs.len()];
    for border in overlay.borders(|cover| cover.layers().next()) {
        for (side, edge) in [(border.left, border.edge), (border.right, planar::reversed(border.edge))] {
            side.into_iter().for_each(|side| outlines[side as usize].push(edge));
        }
    }
    let side = |((run, outline), name): ((Vec<Segment>, Vec<Edge>), SideName)| {
        let footprint = Region::within(Plane::Plan, &outline, |name| overlay.point(name))?;
        Some(Side { footprint, axis: run.iter().map(|segment| segment.axis).collect(), name })
    };
    Ok(runs.into_iter().zip(outlines).zip(side_names(&chains)).filter_map(side).collect())
}

/// A segment that is shorter than half the wall's thickness is a kink, and goes with the one before it.
fn runs_of(segments: Vec<Segment>, is_closed: bool, thickness: f64) -> Vec<Vec<Segment>> {
    let long: Vec<usize> =
        (0..segments.len()).filter(|&index| segments[index].along.length() > thickness / 2.0).collect();
    let joints: Vec<[DVec2; 2]> = (0..long.len())
        .map(|joint| [joint + long.len() - 1, joint].map(|place| segments[long[place % long.len()]].along))
        .collect();
    let turn = |joint: usize| joints[joint][0].angle_to(joints[joint][1]).abs().to_degrees();
    let is_gentle = |joint: usize| {
        let joint = joint % joints.len();
        let ratio = joints[joint][0].length() / joints[joint][1].length();
        (is_closed || joint > 0) && turn(joint) < CURVED && (1.0 / ALIKE..ALIKE).contains(&ratio)
    };
    let is_corner = |&joint: &usize| {
        let is_in_curve = is_gentle(joint) && (is_gentle(joint + 1) || is_gentle(joint + joints.len() - 1));
        (is_closed || joint > 0) && turn(joint) >= STRAIGHT && !is_in_curve
    };
    let corners: Vec<usize> = (0..joints.len()).filter(is_corner).map(|joint| long[joint]).collect();

    let mut runs = vec![Vec::new()];
    for (index, segment) in segments.into_iter().enumerate() {
        if corners.binary_search(&index).is_ok() {
            runs.push(Vec::new());
        }
        let last = runs.len() - 1;
        runs[last].push(segment);
    }
    // A ring may start in the middle of a side.
    if is_closed && runs.len() > 1 {
        let start = runs.remove(0);
        let last = runs.len() - 1;
        runs[last].extend(start);
    }
    runs
}
