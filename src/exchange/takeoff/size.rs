//! Measuring elements.

use super::distinct::map_distinct;
use super::element::{Element, Size, WallSide};
use super::error::TakeoffError;
use super::guess;
use crate::base::cancel::Cancel;
use crate::base::digest::Digest;
use crate::geometry::boolean::{self, Operand};
use crate::geometry::query::silhouette::{long_axis, silhouette};
use crate::geometry::{Bounds, Mesh, Path, Plane, Region, Result, planar};
use crate::shape::{Class, Geometry, Item, Placed, Swept};
use glam::{DAffine3, DMat3, DQuat, DVec2, DVec3};

/// Gives the `wanted` elements their sizes.
pub fn measure(
    elements: &mut [Element],
    wanted: impl Fn(&Element) -> bool + Sync,
    cancel: &Cancel,
) -> std::result::Result<(), TakeoffError> {
    let key = |element: &Element| {
        let is_on_a_frame = element.record().is_some_and(|record| record.foot.is_some());
        let kind = (element.class.map(|class| class as u8), is_on_a_frame);
        wanted(element).then(|| Digest::of(&(element.shape_key(), element.build_key(), kind)))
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
        (size.length, size.area) = along_axis(element, side)?;
        size.thickness = side.thickness.min(size.bounds.size().z);
        return Ok(size);
    }
    match element.class {
        None => return Ok(size),
        Some(class) if class.is_measured_in_plan() => in_plan(element, &mut size)?,
        Some(_) => in_elevation(element, &mut size)?,
    }
    if element.is(Class::Stair) {
        size.area = seen(element, size.turn, Plane::Plan)?.as_ref().map_or(0.0, Region::area);
    }
    if element.is(Class::Wall) || element.is(Class::Slab) {
        let uncut = uncut(element).map_or(Ok(size), |uncut| size_of(&uncut))?;
        size.thickness = if uncut.area > 0.0 { uncut.volume / uncut.area } else { 0.0 };
    }
    Ok(size)
}

/// `turn` leads from the axes of the view to the element's frame.
fn seen(element: &Element, turn: DMat3, plane: Plane) -> Result<Option<Region>> {
    let back = DAffine3::from_mat3(turn.transpose());
    silhouette(element.meshes().map(|(_, mesh, matrix)| (mesh, back * matrix)), plane)
}

fn in_plan(element: &Element, size: &mut Size) -> Result<()> {
    let turn = if element.is(Class::Slab) { tilt(element).unwrap_or(size.turn) } else { size.turn };
    let plan = seen(element, turn, Plane::Plan)?;
    size.area = plan.as_ref().map_or(0.0, Region::area);
    size.length = size.width();
    if let Some(plan) = plan.filter(|_| !element.is(Class::Balcony)) {
        let outer = plan.rings.iter().filter(|ring| planar::ring_area(ring) > 0.0);
        size.outer_perimeter = outer.flat_map(|ring| planar::around(ring)).map(|[a, b]| a.distance(b)).sum();
        size.length = plan.perimeter();
    }
    if element.is(Class::Roof) {
        let is_rained_on = |normal: &DVec3| normal.y > 1e-6 * normal.length();
        size.slope_area = face_normals(element).filter(is_rained_on).map(DVec3::length).sum();
    }
    Ok(())
}

/// Of each triangle, as long as its area.
fn face_normals(element: &Element) -> impl Iterator<Item = DVec3> {
    element.meshes().flat_map(|(_, mesh, matrix)| {
        let cofactors = matrix.matrix3.inverse().transpose() * matrix.matrix3.determinant().abs();
        (0..mesh.triangles.len()).map(move |triangle| cofactors * mesh.cross(triangle) / 2.0)
    })
}

/// Axes whose Y is square to a ramp. A slab that is only laid to a fall has a level underside, and is none.
fn tilt(slab: &Element) -> Option<DMat3> {
    let largest = |way: f64| {
        let facing = face_normals(slab).filter(|normal| normal.y * way > 0.0);
        facing.max_by(|a, b| a.length_squared().total_cmp(&b.length_squared())).map(DVec3::normalize)
    };
    let (up, down) = (largest(1.0)?, largest(-1.0)?);
    let is_ramp = (0.1..1.0 - 1e-9).contains(&up.y) && up.dot(down) < 1e-9 - 1.0;
    is_ramp.then(|| DMat3::from_quat(DQuat::from_rotation_arc(DVec3::Y, up)))
}

fn in_elevation(element: &Element, size: &mut Size) -> Result<()> {
    size.area = seen(element, size.turn, Plane::Wall)?.as_ref().map_or(0.0, Region::area);
    let is_member =
        matches!(element.class, Some(Class::Column | Class::Beam | Class::Railing | Class::Mullion));
    let known = match swept_length(element) {
        None if element.meshes().next().is_none() => Some(element.parts.iter().map(Item::length).sum()),
        None if element.is(Class::Mullion) => Some(element.parts[0].own_bounds().size().max_element()),
        None if element.is(Class::Other) => board_length(element),
        None if is_member => guess::tilted_length(element),
        swept => swept,
    };
    size.length = known.unwrap_or(if element.is(Class::Column) { size.height() } else { size.width() });
    let may_bend = element.is(Class::Wall) || (known.is_none() && is_member && !element.is(Class::Column));
    if may_bend
        && let Some(plan) = seen(element, size.turn, Plane::Plan)?
        && let Some(length) = guess::strip_length(&plan, size.bounds.size().z)
    {
        size.length = known.unwrap_or(length);
        if element.is(Class::Wall) && size.volume > 0.0 {
            size.area = size.volume * length / plan.area();
        }
    }
    Ok(())
}

/// Along the paths that its parts follow. The rails of a railing run side by side, so only the longest counts.
fn swept_length(element: &Element) -> Option<f64> {
    let is_linear = !element.fills_opening() && !element.is(Class::CurtainWall);
    let parts = element.parts.iter().filter(|_| is_linear);
    let lengths = parts.filter_map(|part| {
        let paths = &part.record()?.construction.paths;
        paths.iter().map(|swept| member_length(part, swept, paths.len() == 1)).reduce(|a, b| a + b)
    });
    lengths.reduce(|a, b| if element.is(Class::Railing) { a.max(b) } else { a + b })
}

/// Of a fascia, a skirting or the like, which has been made as a wall along some lines.
fn board_length(element: &Element) -> Option<f64> {
    let lines = element.parts.iter().flat_map(Item::wall_lines);
    let lengths = lines.filter(|line| line.what.layer.unwrap_or(0) == 0).filter_map(|line| {
        Some(Item { geometry: line.what.line.clone(), ..Item::default() }.placed(line.matrix).ok()?.length())
    });
    lengths.reduce(|a, b| a + b)
}

fn member_length(part: &Item, swept: &Placed<Swept>, is_alone: bool) -> f64 {
    let paths = swept.what.path.paths();
    let segments = paths.iter().flat_map(Path::segments);
    let segments: Vec<DVec3> = segments.map(|[from, to]| swept.matrix.transform_vector3(to - from)).collect();
    let whole: f64 = segments.iter().map(|segment| segment.length()).sum();
    match (&segments[..], part.geometry.surface()) {
        // A straight member may have been cut short.
        (&[only], Some(mesh)) if is_alone && part.geometry.key() != swept.what.solid => {
            let along =
                |&point: &DVec3| DVec3::X * part.stretching().transform_point3(point).dot(only / whole);
            Bounds::of(mesh.positions.iter().map(along)).size().x.min(whole)
        }
        _ => whole,
    }
}

/// The element before anything was subtracted from it, if something was.
fn uncut(element: &Element) -> Option<Element> {
    let blank = |part: &Item| {
        let construction = &part.record()?.construction;
        // The cuts of a union are those of several solids.
        let cutting = construction.cuttings.first().filter(|_| construction.lines.len() < 2)?;
        let Placed { what, matrix } = cutting.what.blank.moved(&cutting.matrix);
        Item { geometry: what, ..Item::default() }.placed(part.frame * matrix).ok()
    };
    let parts = element.parts.iter().map(blank).collect::<Option<_>>()?;
    Some(Element { parts, ..element.clone() })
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
    // A window, or a balcony that was made on a frame, faces the way of that, unless it was drawn well askew in it.
    let is_balcony =
        element.is(Class::Balcony) && element.record().is_some_and(|record| record.foot.is_some());
    let has_front = element.fills_opening() || element.is(Class::Panel) || is_balcony;
    let unturned = Bounds::of(points.iter().copied());
    let plan_area = |bounds: &Bounds| bounds.size().x * bounds.size().z;
    if has_front && plan_area(&unturned) <= plan_area(&bounds) * (1.0 + 1e-6) {
        turn = DMat3::IDENTITY;
        bounds = unturned;
    }
    let offsets = points.iter().map(|&point| (turn.transpose() * point - bounds.centre()).truncate().abs());
    let spread = offsets.sum::<DVec2>() / points.len().max(1) as f64;
    Size { turn, bounds, spread, volume: element.parts.iter().map(Item::volume).sum(), ..Size::default() }
}

/// A wall's length and area are those of the surface half way between its faces.
fn along_axis(element: &Element, side: &WallSide) -> Result<(f64, f64)> {
    let solids =
        || element.parts.iter().filter_map(|part| Some((part.geometry.surface()?, part.stretching())));
    let up = side.blank.matrix.y_axis.normalize();
    if let &[[from, to]] = &side.axis[..]
        && let Some(out) = (to - from).cross(up).try_normalize()
    {
        let into_middle = DAffine3::from_cols(up.cross(out), up, out, from).inverse();
        let mut sections = Vec::new();
        for (mesh, matrix) in solids() {
            let solid = Operand { matrix: into_middle * matrix, ..Operand::plain(mesh) };
            sections.extend(boolean::slice(&solid, Plane::Wall)?);
        }
        if let Some(section) = sections.into_iter().max_by(|a, b| a.area().total_cmp(&b.area())) {
            let [min, max] = section.extent();
            return Ok((max.x - min.x, section.area()));
        }
    }
    let blank = &side.blank;
    let blank_length = length_within(&side.axis, blank.what.surface().map(|mesh| (mesh, blank.matrix)))?;
    let blank_height = blank.what.bounds().size().y * blank.matrix.y_axis.length();
    let area = element.volume_of_side() / blank.volume() * blank_length * blank_height;
    Ok((length_within(&side.axis, solids())?, area))
}

/// Of the part of a line that lies under or over some solids.
fn length_within<'a>(
    line: &[[DVec3; 2]],
    solids: impl IntoIterator<Item = (&'a Mesh, DAffine3)>,
) -> Result<f64> {
    let Some(plan) = silhouette(solids, Plane::Plan)? else { return Ok(0.0) };
    let within = |&[start, end]: &[DVec3; 2]| {
        let spans = plan.spans_along([start, end].map(|point| Plane::Plan.project(point)));
        spans.iter().map(|[low, high]| high - low).sum::<f64>() * start.distance(end)
    };
    Ok(line.iter().map(within).sum())
}
