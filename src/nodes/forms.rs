use super::operands::{self, Drawn, Profile};
use crate::geometry::revolve::{self, Turn};
use crate::geometry::{FLUSH, GeometryError, extrude::extrude, loft::loft, sweep};
use crate::node::{NodeError, nodes};
use crate::shape::{Item, Shapes, steadied};
use glam::{DAffine3, DVec3};

nodes! {
    family "Solids from outlines";

    /// Pushes each region the way it faces.
    Each "extrude" ["push", "pull", "thicken"] (
        /// Regions.
        profile: &Item = shapes(),
        /// How far; negative goes the other way.
        height: f64 = distance(1.0),
        /// Goes half the height each way.
        centre: bool = flag(false),
    ) |cx| {
        if height.abs() < 2.0 * FLUSH {
            return Err(GeometryError::Zero("height").into());
        }
        let region = operands::region("profile", profile)?;
        let low = if centre { -height.abs() / 2.0 } else { height.min(0.0) };
        let solid = cx.mesh(&profile.geometry, || Ok(extrude(&region, low, low + height.abs())))?;
        cx.emit(profile.holding(solid))
    }

    /// Turns each profile around the Y axis. The profile is read where it lies, as radius and height.
    Each "lathe" ["revolve", "spin", "turn"] (
        /// Regions, or paths in XY, whose ends are closed to the axis.
        profile: &Item = shapes(),
        /// Steps in the whole angle.
        segments: usize = segments(32, 1),
        /// Shades it as round; the profile's corners stay sharp.
        smooth: bool = flag(false),
        /// How far it turns, from +X toward +Z.
        angle: f64 = angle(360.0, 0.1, 360.0),
    ) |cx| {
        let read = Profile::of(profile).ok_or_else(|| NodeError::wrong_item("profile", Profile::EXPECTED, profile))?;
        let solid = cx.mesh(&(read.geometry, read.place), || {
            let region = match read.drawn()? {
                Drawn::Closed(region) => region,
                Drawn::Open(points) => revolve::closed_to_axis(&points)?,
            };
            revolve::lathe(&region, Turn { segments, degrees: angle, smooth })
        })?;
        cx.emit(Item { frame: DAffine3::IDENTITY, ..profile.holding(solid) })
    }

    /// One solid through a series of regions, in order. Those with equal numbers of points are joined point to point.
    Once "loft" ["skin", "blend", "bridge"] (
        /// Two or more regions, with as many holes as each other. The result has the first one's frame and tags.
        sections: &Shapes = shapes(),
    ) |cx| {
        let [first, _, ..] = &sections[..] else {
            if !sections.is_empty() {
                cx.warn("a loft needs two sections or more");
            }
            return Ok(());
        };
        let read = |(index, item)| operands::region("sections", item).map_err(|_| NodeError::bad_operand("sections", "a region", index, item));
        let regions = sections.iter().enumerate().map(read).collect::<Result<Vec<_>, _>>()?;
        let placed: Vec<_> = sections.iter().map(|item| (&item.geometry, item.matrix_in(&first.frame))).collect();
        let cancel = cx.cancel();
        let solid = cx.mesh(&placed, || loft(&regions.iter().zip(&placed).map(|(region, placed)| (&**region, placed.1)).collect::<Vec<_>>(), cancel))?;
        operands::warn_if_tangled(cx, &solid);
        cx.emit(first.holding(solid))
    }

    /// Carries each profile along each path. The profile's u runs along up × tangent, and its v along tangent × u.
    Each "sweep" ["rail", "moulding", "cornice", "follow"] (
        /// Paths, or regions whose outlines are followed. A closed one gives a ring.
        path: &Item = shapes(),
        /// Regions, read where they lie. An open path in XY gives a sheet.
        profile: &Shapes = shapes(),
        /// Closes the ends, for a solid.
        cap_ends: bool = flag(true).rare(),
        /// The world direction that the profile's v leans toward.
        up: DVec3 = vector([0.0, 1.0, 0.0]).rare(),
        /// Keeps the section's size around corners. Without it, sections stand square to the chord.
        mitre: bool = flag(true),
        /// Keeps the profile upright. Without it, `up` only starts it off, and it then twists as little as it can.
        upright: bool = flag(true),
    ) |cx| {
        let paths = operands::paths("path", path)?;
        let up = steadied(DAffine3::from_translation(path.frame.matrix3.transpose() * up.normalize_or_zero())).translation;
        cx.announce(profile.len())?;
        for (index, item) in profile.iter().enumerate() {
            let read = Profile::of(item).ok_or_else(|| NodeError::bad_operand("profile", Profile::EXPECTED, index, item))?;
            let cancel = cx.cancel();
            let swept = cx.mesh(&(&path.geometry, (read.geometry, read.place), up), || {
                let section = match read.drawn()? {
                    Drawn::Closed(region) => sweep::Profile::of_region(&region),
                    Drawn::Open(points) => sweep::Profile::of_line(points),
                };
                sweep::sweep(&paths, &section, sweep::Options { up, mitre, cap_ends, upright }, cancel)
            })?;
            operands::warn_if_tangled(cx, &swept);
            let materials = if path.materials.paint(0).is_some() { &path.materials } else { &item.materials }.clone();
            let id = if index == 0 { path.id } else { path.id.child(index) };
            cx.emit(Item { materials, id, ..path.holding(swept) })?;
        }
        Ok(())
    }
}
