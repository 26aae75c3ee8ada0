//! What an elevation shows of materials, and of how its windows and doors open. Each is first laid over the model, and
//! then read back from what is left of it in view.

use super::beyond::{Beyond, Tracing, TracingId, Visible};
use super::hatch::{self, ruled};
use super::picture::{Courses, Facade};
use crate::exchange::takeoff::{Element, Leaves};
use crate::geometry::{Bounds, planar, triangle};
use crate::shape::{Class, Hand, Material, Opens, Operation, bucket, seen_from};
use crate::texture::{PatternKind, Source};
use glam::{DVec2, DVec3, dvec2};
use indexmap::IndexMap;
use smol_str::SmolStr;

/// No sheet has room for more courses across its picture.
const MOST_COURSES: f64 = 1000.0;
/// So many of a material's largest triangles are tried for a place to name it.
const PLACES: usize = 60;
/// The cosine of the angle within which a face is turned to the viewer.
const FACING: f64 = 0.15;
/// A window or a door that is turned further away is marked in another elevation.
const MARKED: f64 = 0.6;

#[derive(Default)]
pub struct Laid {
    courses: Vec<LaidCourses>,
    /// Each material, with places on it.
    materials: Vec<(SmolStr, TracingId)>,
    fillings: Vec<LaidFilling>,
    opening_out: Option<TracingId>,
    opening_in: Option<TracingId>,
    /// Of the tracings' origin, on the page.
    offset: DVec2,
}

struct LaidCourses {
    lines: TracingId,
    along: DVec2,
    spacing: f64,
}

struct LaidFilling {
    /// It tells how much of the filling is seen.
    diagonal: TracingId,
    element: usize,
    corners: [DVec2; 2],
}

/// The way that a pattern's joints run, and how far apart they are in metres.
fn joints(material: &Material) -> Option<(DVec2, f64)> {
    let texture = material.texture.as_ref()?;
    let Source::Pattern { pattern, .. } = &texture.source else { return None };
    let (along, count) = match pattern.kind {
        PatternKind::Brick => (DVec2::X, 12.0),
        PatternKind::Planks => (DVec2::X, 7.0),
        PatternKind::Slate | PatternKind::Paving => (DVec2::X, 6.0),
        PatternKind::Stone => (DVec2::X, 5.0),
        PatternKind::Ashlar | PatternKind::Tiles => (DVec2::X, 4.0),
        PatternKind::Boards => (DVec2::Y, 7.0),
        PatternKind::Seams => (DVec2::Y, 2.0),
        _ => return None,
    };
    Some((along, texture.repeat()?.y / count))
}

impl Laid {
    /// `size` is that of the buildings, in metres.
    pub fn materials(&mut self, beyond: &mut Beyond, size: f64) {
        let mut courses = IndexMap::<(bool, i64), (DVec2, f64, Tracing)>::new();
        let mut places = IndexMap::<SmolStr, Vec<(f64, DVec3)>>::new();
        for (_, item, matrix) in &beyond.items {
            let is_envelope = matches!(item.class(), None | Some(Class::Wall | Class::Roof | Class::Other));
            let Some(mesh) = item.geometry.surface().filter(|_| is_envelope) else { continue };
            let corners = |index: usize| mesh.placed_points(index, matrix);
            let cross = |index: usize| triangle::cross(corners(index));
            let size = size.max(item.rough_bounds().size().max_element());
            for (face, slot) in mesh.faces.iter().map(|face| face.slot).enumerate() {
                let normal = mesh.face_triangles(face).map(cross).sum::<DVec3>().normalize_or_zero();
                let Some(material) = item.materials.paint(slot).filter(|_| normal.z > FACING) else {
                    continue;
                };
                if let Some(name) = hatch::name_of(material).filter(|_| item.class().is_some()) {
                    let place = |index| (cross(index).z, corners(index).into_iter().sum::<DVec3>() / 3.0);
                    places.entry(name).or_default().extend(mesh.face_triangles(face).map(place));
                }
                let Some((along, spacing)) = joints(material) else { continue };
                // A slope is foreshortened.
                let spacing =
                    spacing * if along == DVec2::X { (1.0 - normal.y * normal.y).sqrt() } else { 1.0 };
                let spacing = spacing * (size / MOST_COURSES / spacing).log2().ceil().max(0.0).exp2();
                let (_, spacing, lines) = courses
                    .entry((along == DVec2::X, bucket(spacing, 1e-3)))
                    .or_insert((along, spacing, Vec::new()));
                let point = |position: u32| matrix.transform_point3(mesh.positions[position as usize]);
                let sides = mesh.outline(face).into_iter().map(|edge| edge.map(|end| point(end).truncate()));
                let origin = corners(mesh.face_triangles(face).start)[0];
                let on_face = |flat: DVec2| {
                    flat.extend(origin.z - (flat - origin.truncate()).dot(normal.truncate()) / normal.z)
                };
                lines.extend(ruled(sides, along, *spacing).into_iter().map(|(_, ends)| ends.map(on_face)));
            }
        }
        self.offset = beyond.offset;
        self.courses.extend(courses.into_values().map(|(along, spacing, lines)| LaidCourses {
            lines: beyond.add_tracing(lines),
            along,
            spacing,
        }));
        for (name, mut places) in places {
            places.sort_by(|a, b| b.0.total_cmp(&a.0));
            self.materials
                .push((name, beyond.add_probes(places.iter().take(PLACES).map(|&(_, place)| place))));
        }
    }

    pub fn fillings(&mut self, beyond: &mut Beyond, elements: &[Element]) {
        let [mut opening_out, mut opening_in] = [Vec::new(), Vec::new()];
        for (index, element) in elements.iter().enumerate().filter(|(_, element)| element.fills_opening()) {
            let matrix = seen_from(&beyond.frame, &element.measuring_frame());
            if matrix.z_axis.z < MARKED {
                continue;
            }
            let Bounds { min, max } = element.size.bounds;
            let on_front = |point: DVec2| matrix.transform_point3(point.extend(max.z));
            let diagonal = [min, max].map(|corner| on_front(corner.truncate()));
            let corners = planar::extent(diagonal.map(|corner| corner.truncate() + beyond.offset));
            self.fillings.push(LaidFilling {
                diagonal: beyond.add_tracing(vec![diagonal]),
                element: index,
                corners,
            });
            let leaves = element.leaves();
            let slides = matches!(leaves.operation, Operation::Sliding | Operation::Sash);
            let lines = symbol(element, &leaves).into_iter().map(|ends| ends.map(on_front));
            if leaves.opens == Opens::In && !slides { &mut opening_in } else { &mut opening_out }
                .extend(lines);
        }
        self.opening_out = Some(beyond.add_tracing(opening_out));
        self.opening_in = Some(beyond.add_tracing(opening_in));
    }

    pub fn seen(self, visible: &mut Visible) -> Facade {
        let mut facade = Facade::default();
        for LaidCourses { lines, along, spacing } in self.courses {
            let numbered =
                |ends: [DVec2; 2]| ((along.perp_dot(ends[0] - self.offset) / spacing).round() as i64, ends);
            facade
                .courses
                .push(Courses { spacing, lines: visible.take(lines).into_iter().map(numbered).collect() });
        }
        for (name, places) in self.materials {
            facade.materials.push((name, visible.take(places).into_iter().map(|[place, _]| place).collect()));
        }
        for LaidFilling { diagonal, element, corners } in self.fillings {
            let seen: f64 = visible.take(diagonal).iter().map(|[from, to]| from.distance(*to)).sum();
            facade
                .fillings
                .extend((seen > 0.4 * corners[0].distance(corners[1])).then_some((element, corners)));
        }
        facade.opening_out = self.opening_out.map(|lines| visible.take(lines)).unwrap_or_default();
        facade.opening_in = self.opening_in.map(|lines| visible.take(lines)).unwrap_or_default();
        facade
    }
}

/// Two lines that meet at the hinges, or an arrow the way that it slides. They are in the element's own plane.
fn symbol(element: &Element, leaves: &Leaves) -> Vec<[DVec2; 2]> {
    let [min, mut max] = [leaves.clear.min, leaves.clear.max].map(DVec3::truncate);
    let is_arched = element.size.area < 0.97 * element.size.width() * element.size.height();
    if is_arched {
        max.y = (max.y - (max.x - min.x) / 2.0).max(min.y.midpoint(max.y));
    }
    let leaf = leaves.leaf_width / (max.x - min.x);
    // As shares of the width and the height, for the left hand.
    let lines: &[&[[f64; 2]]] = match leaves.operation {
        Operation::Hinged => &[&[[1.0, 0.0], [0.0, 0.5], [1.0, 1.0]]],
        Operation::Double => {
            &[&[[leaf, 0.0], [0.0, 0.5], [leaf, 1.0]], &[[1.0 - leaf, 0.0], [1.0, 0.5], [1.0 - leaf, 1.0]]]
        }
        Operation::TopHung => &[&[[0.0, 0.0], [0.5, 1.0], [1.0, 0.0]]],
        Operation::Sliding => &[&[[0.9, 0.4], [0.6, 0.4]], &[[0.68, 0.44], [0.6, 0.4], [0.68, 0.36]]],
        Operation::Sash => &[&[[0.3, 0.1], [0.3, 0.4]], &[[0.24, 0.33], [0.3, 0.4], [0.36, 0.33]]],
        Operation::Auto | Operation::Fixed => &[],
    };
    let place = |[across, up]: [f64; 2]| {
        min + (max - min) * dvec2(if leaves.hand == Hand::Left { across } else { 1.0 - across }, up)
    };
    lines.iter().flat_map(|line| line.array_windows()).map(|ends| ends.map(place)).collect()
}
