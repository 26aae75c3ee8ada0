//! Measuring elements.

use super::distinct::map_distinct;
use super::element::{Element, Size, WallSide};
use super::error::TakeoffError;
use crate::base::cancel::Cancel;
use crate::base::digest::Digest;
use crate::geometry::boolean::{self, Operand};
use crate::geometry::query::silhouette::{long_axis, silhouette};
use crate::geometry::{Bounds, Mesh, Plane, Region, Result, planar};
use crate::shape::{Class, Geometry, Item};
use glam::{DAffine3, DMat3, DVec2, DVec3};

/// Gives the `wanted` elements their sizes.
pub fn measure(
    elements: &mut [Element],
    wanted: impl Fn(&Element) -> bool + Sync,
    cancel: &Cancel,
) -> std::result::Result<(), TakeoffError> {
    let key = |element: &Element| {
        wanted(element).then(|| Digest::of(&(element.shape_key(), element.class.map(|class| class as u8))))
    };
    let sizes = map_distinct(elements, key, |element, _| {
        cancel.check()?;
        size_of(element)
    })?;
    for (element, size) in elements.iter_mut().zip(sizes) {
        element.size = size.unwrap_or_default();
    }
    Ok(())
}

fn size_of(element: &Element) -> Result<Size> {
    let mut size = boxed(element);
    if let Some(side) = &element.side {
        (size.length, size.area) = along_axis(element, side, size.volume)?;
        return Ok(size);
    }
    let Some(class) = element.class else { return Ok(size) };
    let back = DAffine3::from_mat3(size.turn.transpose());
    let seen = |plane| silhouette(element.meshes().map(|(_, mesh, matrix)| (mesh, back * matrix)), plane);
    let area = |region: &Option<Region>| region.as_ref().map_or(0.0, Region::area);
    if class.is_measured_in_plan() {
        let plan = seen(Plane::Plan)?;
        size.area = area(&plan);
        size.length =
            plan.as_ref().filter(|_| class != Class::Balcony).map_or(size.width(), Region::perimeter);
        return Ok(size);
    }
    size.area = area(&seen(Plane::Wall)?);
    size.length = match class {
        _ if element.meshes().next().is_none() => element.parts.iter().map(Item::length).sum(),
        Class::Column | Class::Beam | Class::Railing if let Some(length) = tilted_length(element) => {
            return Ok(Size { length, ..size });
        }
        Class::Column => size.height(),
        _ => size.width(),
    };
    if matches!(class, Class::Wall | Class::Beam | Class::Railing)
        && let Some(plan) = seen(Plane::Plan)?
        && let Some(length) = strip_length(&plan, size.bounds.size().z)
    {
        size.length = length;
        if class == Class::Wall && size.volume > 0.0 {
            size.area = size.volume * length / plan.area();
        }
    }
    Ok(size)
}

/// With its turn, its bounds and its volume.
fn boxed(element: &Element) -> Size {
    let mut points: Vec<DVec3> = Vec::new();
    for part in &element.parts {
        let matrix = part.matrix_in(&element.frame);
        let own = match &part.geometry {
            Geometry::Path(path) => &path.points[..],
            other => other.surface().map_or(&[][..], |mesh| &mesh.positions),
        };
        points.extend(own.iter().map(|&point| matrix.transform_point3(point)));
    }
    let along = match element.side {
        Some(_) => DVec2::X,
        None => long_axis(&points.iter().map(|&point| Plane::Plan.project(point)).collect::<Vec<_>>()),
    };
    let right = Plane::Plan.lift(along);
    let mut turn = DMat3::from_cols(right, DVec3::Y, right.cross(DVec3::Y));
    let mut bounds = Bounds::of(points.iter().map(|&point| turn.transpose() * point));
    // A window faces the way of its frame, unless it was drawn well askew in that.
    let unturned = Bounds::of(points.iter().copied());
    let plan_area = |bounds: &Bounds| bounds.size().x * bounds.size().z;
    if element.fills_opening() && plan_area(&unturned) <= plan_area(&bounds) * (1.0 + 1e-6) {
        turn = DMat3::IDENTITY;
        bounds = unturned;
    }
    Size { turn, bounds, volume: element.parts.iter().map(Item::volume).sum(), ..Size::default() }
}

/// A wall's length and area are those of the surface half way between its faces.
fn along_axis(element: &Element, side: &WallSide, volume: f64) -> Result<(f64, f64)> {
    let wall = &element.parts[0];
    let up = side.blank.matrix.y_axis.normalize();
    if let (&[[from, to]], Some(mesh)) = (&side.axis[..], wall.geometry.surface())
        && let Some(out) = (to - from).cross(up).try_normalize()
    {
        let middle = DAffine3::from_cols(up.cross(out), up, out, from);
        let solid = Operand { matrix: middle.inverse() * wall.stretching(), ..Operand::plain(mesh) };
        if let Some(section) = boolean::slice(&solid, Plane::Wall)? {
            let [min, max] = section.extent();
            return Ok((max.x - min.x, section.area()));
        }
    }
    let blank = &side.blank;
    let blank_length = length_within(&side.axis, blank.what.surface().map(|mesh| (mesh, blank.matrix)))?;
    let length = length_within(&side.axis, wall.geometry.surface().map(|mesh| (mesh, wall.stretching())))?;
    let blank_height = blank.what.bounds().size().y * blank.matrix.y_axis.length();
    Ok((length, volume / blank.volume() * blank_length * blank_height))
}

/// Of the part of a line that lies under or over a solid.
fn length_within(line: &[[DVec3; 2]], solid: Option<(&Mesh, DAffine3)>) -> Result<f64> {
    let Some(plan) = silhouette(solid, Plane::Plan)? else { return Ok(0.0) };
    let within = |&[start, end]: &[DVec3; 2]| {
        let [from, to] = [start, end].map(|point| Plane::Plan.project(point));
        let crossing = |[a, b]: [DVec2; 2]| (a - from).perp_dot(b - a) / (to - from).perp_dot(b - a);
        let is_near =
            |&[a, b]: &[DVec2; 2]| (a.min(b).cmple(from.max(to)) & a.max(b).cmpge(from.min(to))).all();
        let mut breaks: Vec<f64> =
            plan.sides().filter(is_near).map(crossing).filter(|share| (0.0..1.0).contains(share)).collect();
        breaks.extend([0.0, 1.0]);
        breaks.sort_by(f64::total_cmp);
        let is_inside =
            |[low, high]: &&[f64; 2]| planar::winding(plan.sides(), from.lerp(to, low.midpoint(*high))) != 0;
        breaks.array_windows().filter(is_inside).map(|[low, high]| high - low).sum::<f64>()
            * start.distance(end)
    };
    Ok(line.iter().map(within).sum())
}

/// The length of a strip of even width that bends, since length + width = perimeter / 2, and length × width = area.
/// `None` if it runs straight.
fn strip_length(plan: &Region, depth: f64) -> Option<f64> {
    let half_way = plan.perimeter() / 2.0;
    let width = plan.area() / half_way;
    if depth < 2.5 * width {
        return None;
    }
    let is_ring = plan.rings.iter().any(|ring| planar::ring_area(ring) < 0.0);
    Some(if is_ring {
        half_way
    } else {
        (half_way + (half_way * half_way - 4.0 * plan.area()).max(0.0).sqrt()) / 2.0
    })
}

/// A rafter or a raking strut is as long as it is in its own frame.
fn tilted_length(element: &Element) -> Option<f64> {
    let [only] = &element.parts[..] else { return None };
    (only.frame.y_axis.y.abs() < 1.0 - 1e-9).then(|| only.own_bounds().size().max_element())
}
