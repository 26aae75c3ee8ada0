//! One suite for every route, and seeded comparisons between the routes and with Manifold.

use super::*;
use crate::base::cancel::Cancel;
use crate::geometry::build::{extrude::extrude, primitives, revolve::Turn};
use crate::geometry::query::intersects_itself;
use crate::geometry::{Closure, GeometryError, Mesh, Plane, Region};
use fastrand::Rng;
use glam::{DAffine3, DQuat, DVec3, EulerRot, dvec2, dvec3};

const METHODS: [Method; 3] = [Method::Auto, Method::Grid, Method::General];

fn at(mesh: Mesh, x: f64, y: f64, z: f64) -> Mesh {
    mesh.transformed(&DAffine3::from_translation(dvec3(x, y, z)))
}

fn block(x: f64, y: f64, z: f64) -> Mesh {
    primitives::cuboid(dvec3(x, y, z))
}

/// A pentagon of area 1.25 that stands on y = 0, pushed along z.
fn gable(depth: f64) -> Mesh {
    let outline = [(-0.5, 0.0), (0.5, 0.0), (0.5, 1.0), (0.0, 1.5), (-0.5, 1.0)].map(Into::into);
    extrude(&Region::new(Plane::Wall, outline.into(), Vec::new()).unwrap(), -depth / 2.0, depth / 2.0)
}

fn turn(x: f64, y: f64, z: f64) -> DAffine3 {
    DAffine3::from_quat(DQuat::from_euler(EulerRot::ZYX, z.to_radians(), y.to_radians(), x.to_radians()))
}

fn try_combine(
    operands: &[Operand],
    operation: Operation,
    method: Method,
) -> Result<Combined, GeometryError> {
    super::combine(operands, operation, method, &Cancel::default())
}

fn combine(meshes: &[&Mesh], matrix: DAffine3, operation: Operation, method: Method) -> Combined {
    let operands: Vec<_> = meshes.iter().map(|mesh| Operand { matrix, ..Operand::plain(mesh) }).collect();
    let combined = try_combine(&operands, operation, method).unwrap();
    assert!(combined.mesh.topology().closed, "{operation:?} by {method:?} is open");
    combined
}

#[track_caller]
fn near(got: f64, want: f64, tolerance: f64) {
    assert!((got - want).abs() < tolerance, "{got} should be {want}");
}

/// The same volume, area, genus and triangle count by every method, however the whole is turned or mirrored.
#[track_caller]
fn holds(
    meshes: &[Mesh],
    operation: Operation,
    methods: &[Method],
    (volume, area, genus, triangles): (f64, f64, usize, usize),
) {
    let mirror = DAffine3::from_scale(dvec3(-1.0, 1.0, 1.0));
    for matrix in
        [DAffine3::IDENTITY, turn(0.0, 23.0, 0.0), turn(17.0, 41.0, 5.0), turn(80.0, 3.0, 0.0) * mirror]
    {
        for &method in methods {
            let mesh = combine(&meshes.iter().collect::<Vec<_>>(), matrix, operation, method).mesh;
            near(mesh.volume(), volume, 1e-9);
            near(mesh.area(), area, 1e-9);
            assert_eq!((mesh.topology().genus, mesh.triangles.len()), (genus, triangles), "{method:?}");
            for (triangle, vertices) in mesh.triangles.iter().enumerate() {
                let normal = mesh.vertices[vertices[0] as usize].normal.as_dvec3();
                assert!(normal.dot(mesh.cross(triangle).normalize()) > 0.999);
            }
        }
    }
}

#[test]
fn a_window_as_deep_as_its_wall_is_open_even_when_off_by_less_than_a_micrometre() {
    for off in [0.0, 1e-16, 1e-9, -9e-7, 9e-7] {
        holds(
            &[block(4.0, 3.0, 0.3), at(block(1.0, 1.0, 0.3), 0.0, 0.0, off)],
            Operation::Subtract,
            &METHODS,
            (3.3, 27.4, 1, 32),
        );
    }
}

#[test]
fn a_tenth_of_a_millimetre_is_kept() {
    let pocket = at(block(1.0, 1.0, 0.3), 0.0, 0.0, 1e-4);
    holds(&[block(4.0, 3.0, 0.3), pocket], Operation::Subtract, &METHODS, (3.3001, 29.3996, 0, 28));
}

#[test]
fn a_door_on_the_floor_and_abutting_windows() {
    let window = |x| at(block(1.0, 1.2, 0.3), x, 1.6, 0.0);
    let parts = [
        at(block(6.0, 3.0, 0.3), 3.0, 1.5, 0.0),
        at(block(1.0, 2.1, 0.3), 1.0, 1.05, 0.0),
        window(3.0),
        window(4.0),
    ];
    holds(&parts, Operation::Subtract, &METHODS, (4.05, 35.58, 1, 48));
}

#[test]
fn storeys_fuse_into_one_box() {
    let storeys: Vec<_> =
        (0..5).map(|storey| at(block(10.0, 3.1, 8.0), 0.0, 3.1 * f64::from(storey), 0.0)).collect();
    holds(&storeys, Operation::Union, &METHODS, (1240.0, 718.0, 0, 12));
}

#[test]
fn beams_that_lie_across_each_other_fuse() {
    for gap in [0.0, 5e-7, -5e-7] {
        let beams = [block(3.0, 1.0, 1.0), at(block(1.0, 1.0, 3.0), 0.0, 1.0 + gap, 0.0)];
        for method in METHODS {
            let mesh = combine(&[&beams[0], &beams[1]], turn(5.0, 9.0, 0.0), Operation::Union, method).mesh;
            near(mesh.area(), 26.0, 1e-5);
            assert_eq!(mesh.topology().shells, 1);
        }
    }
}

#[test]
fn solids_that_only_touch_have_nothing_in_common_and_equal_ones_everything() {
    let pair = |x| [block(1.0, 1.0, 1.0), at(block(1.0, 1.0, 1.0), x, 0.0, 0.0)];
    holds(&pair(1.0), Operation::Intersect, &METHODS, (0.0, 0.0, 0, 0));
    holds(&pair(1.0), Operation::Subtract, &METHODS, (1.0, 6.0, 0, 12));
    holds(&pair(0.0), Operation::Intersect, &METHODS, (1.0, 6.0, 0, 12));
    holds(&pair(0.0), Operation::Subtract, &METHODS, (0.0, 0.0, 0, 0));
}

#[test]
fn openings_through_a_hollow_house_take_the_fast_routes() {
    let shell = at(block(6.0, 4.0, 5.0), 0.0, 2.0, 0.0);
    let room = at(block(5.0, 3.0, 4.0), 0.0, 2.0, 0.0);
    let parts = [shell, room, at(gable(9.0), 1.0, 1.0, 0.0), at(gable(0.5), -1.0, 0.5, 2.25)];
    let routes = combine(&parts.each_ref(), turn(0.0, 23.0, 0.0), Operation::Subtract, Method::Auto).routes;
    assert_eq!((routes.grid, routes.general), (1, 0));
    let reveal = (3.0 + 2f64.sqrt()) * 0.5;
    let figures = (60.0 - 3.0 * 0.625, 242.0 - 3.0 * (2.5 - reveal), 2, 96);
    holds(&parts, Operation::Subtract, &[Method::Auto, Method::General], figures);
}

#[test]
fn a_result_that_is_still_a_prism_or_boxes_stays_eligible() {
    let cut = |a: &Mesh, b: &Mesh, operation| combine(&[a, b], DAffine3::IDENTITY, operation, Method::Auto);
    let wall = cut(&block(8.0, 3.0, 0.3), &block(1.0, 1.0, 1.0), Operation::Subtract).mesh;
    let wall = cut(&wall, &at(block(1.0, 1.0, 1.0), 2.0, 0.0, 0.0), Operation::Subtract);
    assert_eq!(wall.routes.grid, 1);
    let wall = cut(&wall.mesh, &at(gable(0.3), -3.0, 1.0, 0.0), Operation::Union);
    assert_eq!(wall.routes.prism, 1);
    let wall = cut(&wall.mesh, &at(gable(1.0), -2.0, -2.0, 0.0), Operation::Subtract);
    assert_eq!(wall.routes.prism, 1);
    near(wall.mesh.volume(), 0.3 * (22.0 + 0.75 - 0.75), 1e-12);
}

#[test]
fn cut_faces_keep_their_uvs_and_the_first_paint_shows_where_faces_coincide() {
    let wall = block(4.0, 2.0, 0.5);
    let hole = at(block(1.0, 1.0, 2.0), 0.5, 0.0, 0.0);
    let panel = at(block(2.0, 1.0, 0.5), 2.0, 0.0, 0.0);
    let area_of = |mesh: &Mesh, slot| -> f64 {
        let faces = (0..mesh.faces.len()).filter(|&face| mesh.faces[face].slot == slot);
        faces
            .flat_map(|face| mesh.face_triangles(face))
            .map(|triangle| mesh.cross(triangle).length() / 2.0)
            .sum()
    };
    for method in METHODS {
        let with = |other, slots, operation| {
            try_combine(
                &[Operand::plain(&wall), Operand { slots, ..Operand::plain(other) }],
                operation,
                method,
            )
            .unwrap()
            .mesh
        };
        let cut = with(&hole, &[1], Operation::Subtract);
        near(area_of(&cut, 1), 2.0, 1e-12);
        for vertex in cut.vertices.iter().filter(|vertex| vertex.normal.z > 0.99) {
            let point = cut.positions[vertex.position as usize];
            assert!(vertex.uv.as_dvec2().distance(dvec2(point.x / 4.0, point.y / 2.0) + 0.5) < 1e-6);
        }
        near(area_of(&with(&hole, &[INHERITED_SLOT], Operation::Subtract), 0), 22.0, 1e-12);
        near(area_of(&with(&panel, &[1], Operation::Union), 1), 3.5, 1e-12);
    }
}

#[test]
fn a_cut_through_a_smooth_ball_keeps_its_normals() {
    let ball = primitives::sphere(1.0, Turn::full(32, true)).unwrap();
    let dented = combine(
        &[&block(3.0, 3.0, 3.0), &at(ball, 1.4, 0.1, 0.2)],
        DAffine3::IDENTITY,
        Operation::Subtract,
        Method::Auto,
    )
    .mesh;
    let round: Vec<_> =
        dented.vertices.iter().filter(|vertex| vertex.normal.abs().max_element() < 0.999).collect();
    assert!(round.len() > 100);
    for vertex in round {
        let inward = (dvec3(1.4, 0.1, 0.2) - dented.positions[vertex.position as usize]).normalize();
        assert!(vertex.normal.as_dvec3().dot(inward) > 0.9999);
    }
}

#[test]
fn scattered_boxes_give_way_to_another_route_and_a_ball_is_no_box() {
    let mut rng = Rng::with_seed(3);
    let mut parts = vec![block(90.0, 90.0, 90.0)];
    parts.extend(
        (0..400).map(|_| at(block(0.01, 0.01, 0.01), rng.f64() * 40.0, rng.f64() * 40.0, rng.f64() * 40.0)),
    );
    let voids =
        combine(&parts.iter().collect::<Vec<_>>(), DAffine3::IDENTITY, Operation::Subtract, Method::Grid);
    assert_eq!((voids.routes.grid, voids.mesh.topology().shells), (0, 401));
    let ball = primitives::sphere(1.0, Turn::full(8, false)).unwrap();
    let refused =
        try_combine(&[Operand::plain(&parts[0]), Operand::plain(&ball)], Operation::Union, Method::Grid);
    assert_eq!(refused.err(), Some(GeometryError::NotBoxes));
}

#[test]
fn a_cancelled_boolean_stops() {
    let cancel = Cancel::default();
    let parts = [block(2.0, 2.0, 2.0), block(1.0, 1.0, 3.0)];
    cancel.cancel();
    for method in METHODS {
        let stopped =
            super::combine(&parts.each_ref().map(Operand::plain), Operation::Subtract, method, &cancel);
        assert!(matches!(stopped, Err(GeometryError::Cancelled(_))));
    }
}

#[test]
fn repair_fuses_overlapping_shells_and_turns_one_that_is_inside_out() {
    let a = block(2.0, 2.0, 2.0);
    let b = at(block(2.0, 2.0, 2.0), 1.0, 1.0, 1.0);
    let mut inside_out = at(block(2.0, 2.0, 2.0), 9.0, 0.0, 0.0);
    for triangle in &mut inside_out.triangles {
        triangle.reverse();
    }
    for (parts, volume, area) in [(vec![&a, &b], 15.0, 42.0), (vec![&a, &b, &inside_out], 23.0, 66.0)] {
        let overlapping =
            gather(&parts.into_iter().map(Operand::plain).collect::<Vec<_>>(), Closure::SelfIntersecting);
        assert!(intersects_itself(&overlapping, &Cancel::default()).unwrap());
        let sound = repair(&overlapping, &Cancel::default()).unwrap();
        assert!(sound.topology().closed && !intersects_itself(&sound, &Cancel::default()).unwrap());
        near(sound.volume(), volume, 1e-9);
        near(sound.area(), area, 1e-9);
    }
}

#[test]
fn a_plane_slices_and_trims() {
    let tube = primitives::tube(2.0, 1.0, 2.0, Turn::full(4, false)).unwrap();
    for (level, area) in [(0.3, 6.0), (1.0, 6.0), (-1.0, 6.0), (1.1, 0.0)] {
        let solid = Operand { matrix: DAffine3::from_translation(DVec3::Y * level), ..Operand::plain(&tube) };
        near(slice(&solid, Plane::Plan).unwrap().map_or(0.0, |region| region.area()), area, 1e-12);
    }
    let half = trim(&Operand::plain(&block(1.0, 1.0, 1.0)), DVec3::ONE.normalize(), 0.0, &Cancel::default())
        .unwrap()
        .mesh;
    near(half.volume(), 0.5, 1e-12);
    near(half.area(), 3.0 + 0.75 * 3f64.sqrt(), 1e-12);
}

/// A shape on a coarse grid of sizes, places and angles, so that faces, edges and corners often coincide.
fn snapped_shape(rng: &mut Rng, variety: u8) -> Mesh {
    let size = DVec3::from([(); 3].map(|()| f64::from(rng.u8(3..=12)) * 0.3));
    let mesh = match rng.u8(..variety) {
        0..=2 => primitives::cuboid(size),
        3 => primitives::frustum(size.x / 2.0, size.x / 2.0, size.y, Turn::full(12, rng.bool())).unwrap(),
        4 => primitives::prism(size, rng.bool()),
        5 => primitives::frustum(size.x / 2.0, 0.0, size.y, Turn::full(8, false)).unwrap(),
        _ => primitives::sphere(size.x / 2.0, Turn::full(8, rng.bool())).unwrap(),
    };
    let angles: &[f64] = if variety > 3 { &[0.0, 0.0, 0.0, 90.0, 30.0, 45.0] } else { &[0.0, 90.0] };
    let spin = turn(if rng.u8(..4) == 0 { 90.0 } else { 0.0 }, angles[rng.usize(..angles.len())], 0.0);
    let place = DVec3::from([(); 3].map(|()| f64::from(rng.i8(-4..=4)) * 0.15));
    mesh.transformed(&(DAffine3::from_translation(place) * spin))
}

fn seeds() -> std::ops::Range<u64> {
    0..std::env::var("CORBEL_TEST_SEEDS").map_or(150, |count| count.parse().unwrap())
}

/// The chains run in differently turned frames, so a skin that rounding leaves in one shows against the other.
#[test]
fn routes_agree_along_random_chains() {
    for seed in seeds() {
        let mut rng = Rng::with_seed(seed);
        let variety = [3, 5, 7][seed as usize % 3];
        let tilt = turn(rng.f64() * 90.0, rng.f64() * 90.0, 0.0);
        let mut auto = snapped_shape(&mut rng, variety);
        let mut general = auto.transformed(&tilt);
        for step in 0..8 {
            let others: Vec<_> = (0..rng.usize(1..3)).map(|_| snapped_shape(&mut rng, variety)).collect();
            let operation = [Operation::Union, Operation::Subtract, Operation::Intersect]
                [[0, 0, 0, 0, 1, 1, 1, 2][rng.usize(..8)]];
            let next = |first: &Mesh, matrix, method| {
                let others: Vec<_> = others.iter().map(|other| other.transformed(&matrix)).collect();
                combine(
                    &[first].into_iter().chain(&others).collect::<Vec<_>>(),
                    DAffine3::IDENTITY,
                    operation,
                    method,
                )
                .mesh
            };
            auto = next(&auto, DAffine3::IDENTITY, Method::Auto);
            general = next(&general, tilt, Method::General);
            let gaps = [auto.volume() - general.volume(), auto.area() - general.area()];
            assert!(gaps.iter().all(|gap| gap.abs() < 2e-5), "seed {seed}, step {step}: {gaps:?}");
            if auto.triangles.is_empty() {
                break;
            }
        }
    }
}

#[test]
fn union_and_intersection_add_up_and_manifold_finds_the_same_volume() {
    use manifold_rust::{manifold::Manifold, types::MeshGL64};
    let peer = |mesh: &Mesh| {
        Manifold::from_mesh_gl64(&MeshGL64 {
            num_prop: 3,
            vert_properties: mesh.positions.iter().flat_map(|point| point.to_array()).collect(),
            tri_verts: (0..mesh.triangles.len())
                .flat_map(|triangle| mesh.corners(triangle))
                .map(u64::from)
                .collect(),
            ..Default::default()
        })
    };
    for seed in seeds() {
        let mut rng = Rng::with_seed(seed);
        let [a, b] = [(); 2].map(|()| snapped_shape(&mut rng, 7));
        let tilt = turn(rng.f64() * 90.0, rng.f64() * 90.0, 0.0);
        for method in [Method::Auto, Method::General] {
            let volume = |operation| combine(&[&a, &b], tilt, operation, method).mesh.volume();
            near(volume(Operation::Union) + volume(Operation::Intersect), a.volume() + b.volume(), 1e-6);
            near(volume(Operation::Subtract), peer(&a).difference(&peer(&b)).volume(), 1e-6);
        }
    }
}
