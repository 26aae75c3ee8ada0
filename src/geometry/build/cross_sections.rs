//! Where a swept profile lies at each point of its path.

use crate::geometry::{GeometryError, Path, Result};
use glam::{DQuat, DVec2, DVec3};

/// A roll at one corner that is too large to spread over the segments beside it.
const SUDDEN_ROLL: f64 = 30_f64.to_radians();

/// A path that bends by no more is following a curve.
const GENTLE_BEND: f64 = 20_f64.to_radians();

/// Slopes that differ by no more were meant to be the same.
const SAME_SLOPE: f64 = 0.25_f64.to_radians();

#[derive(Clone, Copy)]
pub struct Options {
    pub up: DVec3,
    pub mitre: bool,
    pub cap_ends: bool,
    /// Otherwise `up` only starts the frame off, and it then twists as little as it can.
    pub upright: bool,
}

/// Where the profile lies at one point of the path. Its axes are skewed into the plane of a mitre.
#[derive(Clone, Copy)]
pub struct CrossSection {
    pub origin: DVec3,
    pub u: DVec3,
    pub v: DVec3,
}

impl CrossSection {
    /// Where a point of the profile lies.
    pub fn place(&self, point: DVec2) -> DVec3 {
        self.origin + self.u * point.x + self.v * point.y
    }

    /// This section carried without twist to the origin of the next, and cut by that one's plane.
    pub fn carried_to(&self, next: &Self) -> Self {
        let way = next.origin - self.origin;
        let normal = next.u.cross(next.v);
        Self { origin: next.origin, u: skewed(self.u, way, normal), v: skewed(self.v, way, normal) }
    }
}

/// An axis moved along a direction into the plane with this normal.
fn skewed(axis: DVec3, direction: DVec3, normal: DVec3) -> DVec3 {
    axis - direction * (axis.dot(normal) / direction.dot(normal))
}

/// A direction of travel with the profile's u axis.
#[derive(Clone, Copy)]
struct Heading {
    tangent: DVec3,
    u: DVec3,
}

impl Heading {
    /// The u axis after turning to a new tangent without twist.
    fn carried_to(self, tangent: DVec3) -> DVec3 {
        (DQuat::from_rotation_arc(self.tangent, tangent) * self.u).reject_from_normalized(tangent).normalize()
    }

    /// How far the next heading is rolled from where this one would be carried.
    fn roll_to(self, next: Self) -> f64 {
        let carried = self.carried_to(next.tangent);
        carried.cross(next.u).dot(next.tangent).atan2(carried.dot(next.u))
    }

    fn rolled(self, angle: f64) -> Self {
        Self { u: DQuat::from_axis_angle(self.tangent, angle) * self.u, ..self }
    }

    /// The profile's prism along this heading, cut by the plane through `origin` with this normal.
    fn section(self, origin: DVec3, normal: DVec3) -> CrossSection {
        let [u, v] = [self.u, self.tangent.cross(self.u)].map(|axis| skewed(axis, self.tangent, normal));
        CrossSection { origin, u, v }
    }
}

/// The heading for each tangent. Those that cannot or need not be upright carry on from a neighbour.
fn headings(tangents: &[DVec3], options: Options, closed: bool) -> Vec<Heading> {
    let upright =
        |tangent: DVec3| Some(options.up.cross(tangent)).filter(|u| u.length() > 1e-6).map(DVec3::normalize);
    let count = tangents.len();
    let start = tangents.iter().position(|&tangent| upright(tangent).is_some()).unwrap_or(0);
    let east = DVec3::X.reject_from(tangents[start]).try_normalize().unwrap_or(DVec3::Z);
    let mut headings =
        vec![Heading { tangent: tangents[start], u: upright(tangents[start]).unwrap_or(east) }; count];
    let onward = (start + 1..if closed { start + count } else { count })
        .map(|index| (index % count, (index - 1) % count));
    let backward = (0..if closed { 0 } else { start }).rev().map(|index| (index, index + 1));
    for (index, neighbour) in onward.chain(backward) {
        let tangent = tangents[index];
        headings[index] = Heading {
            tangent,
            u: upright(tangent)
                .filter(|_| options.upright)
                .unwrap_or_else(|| headings[neighbour].carried_to(tangent)),
        };
    }
    if closed && !options.upright {
        // A frame carried round a loop comes back rolled, so each segment unwinds a share of that.
        let roll = headings[(start + count - 1) % count].roll_to(headings[start]);
        for step in 1..count {
            let heading = &mut headings[(start + step) % count];
            *heading = heading.rolled(roll * step as f64 / count as f64);
        }
    }
    headings
}

/// Sections square to the chord between each point's neighbours.
pub fn squared(path: &Path, options: Options) -> Result<Vec<CrossSection>> {
    let points = &path.points;
    let count = path.points.len();
    let chord = |index: usize| {
        let (before, after) = if path.closed {
            ((index + count - 1) % count, (index + 1) % count)
        } else {
            (index.max(1) - 1, (index + 1).min(count - 1))
        };
        (points[after] - points[before]).try_normalize().ok_or(GeometryError::PathReverses(index))
    };
    let tangents = (0..count).map(chord).collect::<Result<Vec<_>>>()?;
    Ok(headings(&tangents, options, path.closed)
        .iter()
        .zip(points)
        .map(|(heading, &point)| heading.section(point, heading.tangent))
        .collect())
}

/// A point of the path with the segments before and after it.
struct Corner {
    point: DVec3,
    headings: [Heading; 2],
    /// Of the shorter segment.
    room: f64,
}

/// How a sweep gets round a corner. Unless one segment's frame carries straight on into the next, their prisms have
/// different sections on the mitre.
enum Joint {
    /// Each segment twists by half the difference. Along a curve, the twists at its two ends cancel.
    Rolled,
    /// The section stands plumb, and so do the sides of both segments.
    Plumb,
    /// Each segment keeps its own section up to the mitre, where there is a step.
    Stepped,
}

impl Corner {
    fn slopes(&self, up: DVec3) -> [f64; 2] {
        self.headings.map(|heading| heading.tangent.dot(up).clamp(-1.0, 1.0).asin())
    }

    /// `height` is how far the profile reaches along v.
    fn joint(&self, options: Options, height: f64, may_step: bool) -> Joint {
        let [before, after] = self.headings;
        let roll = before.roll_to(after).abs();
        if !options.upright || roll < 1e-9 {
            return Joint::Rolled;
        }
        let slopes @ [first, second] = self.slopes(options.up);
        let is_gentle = before.tangent.angle_between(after.tangent) <= GENTLE_BEND;
        let keeps_slope = (first - second).abs() <= SAME_SLOPE;
        let keeps_height = (first.cos() / second.cos() - 1.0).abs() < 0.005;
        // A plumb section slants back along a sloping segment, and must stay clear of the next.
        let has_room = slopes.iter().all(|slope| height * slope.tan().abs() < self.room / 4.0);
        let is_curve = is_gentle && slopes.iter().all(|slope| slope.abs() > 1e-6);
        if roll > SUDDEN_ROLL {
            if may_step { Joint::Stepped } else { Joint::Rolled }
        } else if has_room && (keeps_slope || (keeps_height && (is_gentle || !may_step))) {
            Joint::Plumb
        } else if keeps_slope || is_curve || !may_step {
            Joint::Rolled
        } else {
            Joint::Stepped
        }
    }

    /// It is as tall as the flatter segment's plumb cut, so a landing keeps just its size.
    fn plumb_section(&self, up: DVec3) -> CrossSection {
        let across = self.headings[0].u + self.headings[1].u;
        let [first, second] = self.slopes(up).map(f64::cos);
        CrossSection {
            origin: self.point,
            u: across * 2.0 / across.length_squared(),
            v: up / first.max(second),
        }
    }
}

/// Runs of mitred sections. Where there is a step, one run ends on the mitre and the next starts there.
pub fn mitred(path: &Path, options: Options, height: f64, may_step: bool) -> Result<Vec<Vec<CrossSection>>> {
    let (tangents, lengths): (Vec<_>, Vec<_>) =
        path.segments().map(|[from, to]| (to - from).normalize_and_length()).unzip();
    let headings = headings(&tangents, options, path.closed);
    let last = headings.len() - 1;
    let mut runs = Vec::new();
    let mut run = Vec::new();
    for (index, &point) in path.points.iter().enumerate() {
        let segments = [index.checked_sub(1).unwrap_or(if path.closed { last } else { 0 }), index.min(last)];
        let [before, after] = segments.map(|segment| headings[segment]);
        let mitre = before.tangent + after.tangent;
        if mitre.length() < 1e-4 {
            return Err(GeometryError::PathReverses(index));
        }
        let corner =
            Corner { point, headings: [before, after], room: lengths[segments[0]].min(lengths[segments[1]]) };
        match corner.joint(options, height, may_step) {
            Joint::Rolled => run.push(before.rolled(before.roll_to(after) / 2.0).section(point, mitre)),
            Joint::Plumb => run.push(corner.plumb_section(options.up)),
            Joint::Stepped => {
                run.push(before.section(point, mitre));
                runs.push(std::mem::replace(&mut run, vec![after.section(point, mitre)]));
            }
        }
    }
    if path.closed && !runs.is_empty() {
        run.extend(runs.remove(0));
    }
    runs.push(run);
    Ok(runs)
}
