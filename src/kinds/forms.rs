//! Solids from outlines.

use super::operands::{self, Drawn, Profile};
use super::{construction, sets};
use crate::document::Table;
use crate::geometry::build::revolve::{self, Turn};
use crate::geometry::build::{self, sweep};
use crate::geometry::{FLUSH, GeometryError};
use crate::node::{Context, NodeError, Result, Spec, TagNames, node};
use crate::shape::{Identity, Item, Shapes, quantised_matrix};
use glam::{DAffine3, DVec3};

pub fn specs() -> Vec<Spec> {
    [ExtrudeInputs::spec, LatheInputs::spec, LoftInputs::spec, SweepInputs::spec]
        .map(|spec| spec("Solids from outlines"))
        .into()
}

node! {
    /// Pushes each region the way it faces.
    Each "extrude" ["push", "pull", "thicken"] => extrude;
    role MakesSolids;
    struct ExtrudeInputs<'a> {
        /// Regions.
        profile: &'a Item = shapes(),
        /// How far; negative goes the other way.
        height: f64 = distance(1.0).handled_as(Handle::Depth),
        /// Goes half the height each way.
        centre: bool = flag(false),
    }
}

fn extrude(cx: &mut Context, ExtrudeInputs { profile, height, centre }: ExtrudeInputs) -> Result {
    if height.abs() < 2.0 * FLUSH {
        return Err(GeometryError::Zero("height").into());
    }
    let region = operands::region("profile", profile)?;
    let low = if centre { -height.abs() / 2.0 } else { height.min(0.0) };
    let solid = cx.mesh(&profile.geometry, || {
        Ok::<_, NodeError>(build::extrude::extrude(&region, low, low + height.abs()))
    })?;
    cx.emit(profile.holding(solid))
}

node! {
    /// Turns each profile around the Y axis. The profile is read where it lies, as radius and height.
    Each "lathe" ["revolve", "spin", "turn"] => lathe;
    role Role::from(MakesSolids)
        .offered_with("lathe", Thing::Profile, Table::record([("smooth", true.into())]));
    struct LatheInputs<'a> {
        /// Regions, or paths in XY, whose ends are closed to the axis.
        profile: &'a Item = shapes(),
        /// Steps in the whole angle.
        segments: usize = segments(32, 1),
        /// Shades it as round; the profile's corners stay sharp.
        smooth: bool = flag(false),
        /// How far it turns, from +X toward +Z.
        angle: f64 = angle(360.0, 0.1, 360.0),
    }
}

fn lathe(cx: &mut Context, LatheInputs { profile, segments, smooth, angle }: LatheInputs) -> Result {
    let read =
        Profile::of(profile).ok_or_else(|| NodeError::wrong_item("profile", Profile::EXPECTED, profile))?;
    let solid = cx.mesh(&(read.geometry, read.place), || {
        let region = match read.drawn()? {
            Drawn::Closed(region) => region,
            Drawn::Open(points) => revolve::closed_to_axis(&points)?,
        };
        revolve::lathe(&region, Turn { segments, degrees: angle, smooth })
    })?;
    cx.emit(Item { frame: DAffine3::IDENTITY, ..profile.holding(solid) })
}

node! {
    /// One solid through a series of regions, in order. Those with equal numbers of points are joined point to point.
    /// Two in one plane make a step.
    Once "loft" ["skin", "blend", "bridge"] => loft;
    role MakesSolids;
    struct LoftInputs<'a> {
        /// Two or more regions, with as many holes as each other between steps. The result has the first one's frame and tags.
        sections: &'a Shapes = shapes(),
        /// Gives one solid for each value of this tag.
        by: TagNames<'a> = text("").unkeyed(),
    }
}

fn loft(cx: &mut Context, LoftInputs { sections, by }: LoftInputs) -> Result {
    let sections = sections.items();
    for (identity, set) in sets::to_join(cx, &sections, by)? {
        loft_through(cx, &set, identity)?;
    }
    Ok(())
}

fn loft_through(cx: &mut Context, sections: &[(usize, &Item)], identity: Identity) -> Result {
    let Some(regions) = operands::sections(cx, sections)? else { return Ok(()) };
    let first = sections[0].1;
    let placed: Vec<_> =
        sections.iter().map(|(_, item)| (&item.geometry, item.matrix_in(&first.frame))).collect();
    let cancel = cx.cancel();
    let solid = cx.mesh(&placed, || {
        let sections: Vec<_> =
            regions.iter().zip(&placed).map(|(region, placed)| (&**region, placed.1)).collect();
        build::loft::loft(&sections, cancel)
    })?;
    operands::warn_if_self_intersecting(cx, &solid);
    cx.emit(sets::as_joined(cx, first.holding(solid), identity))
}

node! {
    /// Carries each profile along each path. The profile's u runs along up × tangent, and its v along tangent × u.
    /// Where the solid would run into itself, as in a tight corner, it is fused.
    Each "sweep" ["rail", "moulding", "cornice", "follow"] => sweep;
    role MakesSolids;
    struct SweepInputs<'a> {
        /// Paths, or regions whose outlines are followed. A closed one gives a ring.
        path: &'a Item = shapes(),
        /// Regions, read where they lie. An open path in XY gives a sheet.
        profile: &'a Shapes = shapes(),
        /// Closes the ends, for a solid.
        cap_ends: bool = flag(true).rare(),
        /// The world direction that the profile's v leans toward.
        up: DVec3 = vector([0.0, 1.0, 0.0]).rare(),
        /// Keeps the section's size around corners. Without it, sections stand square to the chord.
        mitre: bool = flag(true),
        /// Keeps the profile upright. Without it, `up` only starts it off, and it then twists as little as it can.
        upright: bool = flag(true),
    }
}

fn sweep(cx: &mut Context, inputs: SweepInputs) -> Result {
    let SweepInputs { path, profile, cap_ends, up, mitre, upright } = inputs;
    let paths = operands::paths("path", path)?;
    let up =
        quantised_matrix(DAffine3::from_translation(path.frame.matrix3.transpose() * up.normalize_or_zero()))
            .translation;
    cx.announce(profile.len())?;
    for (index, item) in profile.items().iter().enumerate() {
        let read = Profile::of(item)
            .ok_or_else(|| NodeError::bad_operand("profile", Profile::EXPECTED, index, item))?;
        let cancel = cx.cancel();
        let swept = cx.mesh(&(&path.geometry, (read.geometry, read.place), up), || {
            let section = match read.drawn()? {
                Drawn::Closed(region) => sweep::Profile::of_region(&region),
                Drawn::Open(points) => sweep::Profile::of_line(points),
            };
            sweep::sweep(&paths, &section, sweep::Options { up, mitre, cap_ends, upright }, cancel)
        })?;

        let materials =
            if path.materials.paint(0).is_some() { &path.materials } else { &item.materials }.clone();
        let is_numbered = path.seed.is_of_format_1() && index > 0;
        let seed = if is_numbered { path.seed.child(index) } else { path.seed.marked(item.seed.as_mark()) };
        let identity = path.identity.child(item.identity);
        cx.emit(Item { materials, seed, identity, ..construction::along(path, swept) })?;
    }
    Ok(())
}
