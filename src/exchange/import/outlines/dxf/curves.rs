//! The curves of DXF as lists of points, in each entity's own plane.

use glam::{DAffine3, DVec3, DVec4};
use std::f64::consts::TAU;

/// No piece of a curve turns by more than this, however small it is: a whole circle has at least 32.
const WIDEST_STEP: f64 = TAU / 32.0;

/// An entity's own coordinate system, by the format's arbitrary axis algorithm.
pub fn own_axes(normal: DVec3) -> DAffine3 {
    let normal = normal.normalize_or(DVec3::Z);
    let x = if normal.x.abs().max(normal.y.abs()) < 1.0 / 64.0 { DVec3::Y } else { DVec3::Z }
        .cross(normal)
        .normalize();
    DAffine3::from_cols(x, normal.cross(x), normal, DVec3::ZERO)
}

/// Part of an ellipse with these half axes, both ends included. Angles are in radians.
pub fn arc(
    centre: DVec3,
    [x, y]: [DVec3; 2],
    start: f64,
    sweep: f64,
    tolerance: f64,
) -> impl Iterator<Item = DVec3> {
    let step = (8.0 * tolerance / x.length().max(y.length())).sqrt().clamp(TAU / 1024.0, WIDEST_STEP);
    let pieces = ((sweep.abs() / step - 1e-9).ceil() as usize).clamp(1, 1024);
    (0..=pieces)
        .map(move |piece| (start + sweep * piece as f64 / pieces as f64).sin_cos())
        .map(move |(sin, cos)| centre + x * cos + y * sin)
}

/// The turn from one angle on to another; equal angles make a whole one.
pub fn sweep(start: f64, end: f64) -> f64 {
    Some((end - start).rem_euclid(TAU)).filter(|sweep| *sweep > 1e-9).unwrap_or(TAU)
}

/// Points each with the bulge of the piece after it: the tangent of a quarter of that piece's angle.
pub fn bulged(vertices: &[(DVec3, f64)], is_closed: bool, tolerance: f64) -> Vec<DVec3> {
    let mut points = Vec::new();
    for (index, &(from, bulge)) in vertices.iter().enumerate() {
        points.push(from);
        let next =
            if is_closed { vertices.get((index + 1) % vertices.len()) } else { vertices.get(index + 1) };
        if let Some(&(to, _)) = next.filter(|(to, _)| bulge.abs() > 1e-9 && *to != from) {
            let centre =
                from.midpoint(to) + DVec3::Z.cross(to - from) * (1.0 - bulge * bulge) / (4.0 * bulge);
            points.extend(
                arc(
                    centre,
                    [from - centre, DVec3::Z.cross(from - centre)],
                    0.0,
                    4.0 * bulge.atan(),
                    tolerance,
                )
                .skip(1),
            );
            points.pop();
        }
    }
    points
}

/// A NURBS curve.
pub struct Spline {
    pub degree: usize,
    pub knots: Vec<f64>,
    /// Each multiplied by its weight, which is its fourth coordinate.
    pub controls: Vec<DVec4>,
}

impl Spline {
    /// `None` if its counts do not agree.
    pub fn points(&self, tolerance: f64) -> Option<Vec<DVec3>> {
        let Self { degree, ref knots, ref controls } = *self;
        let is_sound = (1..=25).contains(&degree)
            && controls.len() > degree
            && knots.len() == controls.len() + degree + 1;
        if !is_sound || !knots.is_sorted() {
            return None;
        }
        // De Boor's algorithm.
        let at = |span: usize, parameter: f64| {
            let mut blend = controls[span - degree..=span].to_vec();
            for (round, index) in
                (1..=degree).flat_map(|round| (round..=degree).rev().map(move |index| (round, index)))
            {
                let from = knots[span - degree + index];
                let to = knots[span + 1 + index - round];
                blend[index] = blend[index - 1].lerp(blend[index], (parameter - from) / (to - from));
            }
            blend[degree].truncate() / blend[degree].w
        };
        let mut points = Vec::new();
        for span in (degree..controls.len()).filter(|&span| knots[span] < knots[span + 1]) {
            let along = |share: f64| at(span, knots[span] + (knots[span + 1] - knots[span]) * share);
            let five = [0.0, 0.25, 0.5, 0.75, 1.0].map(along);
            let stray = five
                .windows(3)
                .map(|three| three[1].distance(three[0].midpoint(three[2])))
                .fold(0.0, f64::max);
            let pieces = if degree == 1 {
                1
            } else {
                ((2.5 * (stray / tolerance).sqrt()).ceil() as usize).clamp(4, 256)
            };
            points.extend(
                (usize::from(!points.is_empty())..=pieces).map(|piece| along(piece as f64 / pieces as f64)),
            );
        }
        points.iter().all(|point| point.is_finite()).then_some(points)
    }
}
