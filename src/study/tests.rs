use super::*;
use crate::geometry::mesh::cuboid;
use crate::geometry::triangle;
use crate::shape::{Geometry, Item, Keyed, Shapes};
use glam::{DAffine3, DQuat, DVec3};

#[test]
fn the_sun_is_where_pvlib_has_it() {
    let cases = [
        ([51.5, -0.1], [6, 21], [14.5, 1.0], [219.3305, 57.2513]),
        ([-33.9, 151.2], [11, 3], [8.25, 11.0], [89.6463, 28.0912]),
        ([64.1, -21.9], [2, 11], [15.0, 0.0], [199.3037, 10.5824]),
        ([1.9, -157.4], [9, 23], [9.0, 14.0], [91.4558, 39.4203]),
    ];
    for ([latitude, longitude], [month, day], [hour, zone], [bearing, height]) in cases {
        let clock = Some(Clock { longitude, zone });
        let got = Moment { latitude, date: Date::new(month, day).unwrap(), hour, clock }.sun();
        assert!((got[0] - bearing).abs().max((got[1] - height).abs()) < 0.03, "{got:?} at {latitude}");
    }
}

#[test]
fn dates_are_those_of_the_calendar() {
    assert_eq!(Date::new(3, 21), Ok(Date::EQUINOX));
    assert_eq!(Date::new(12, 31).unwrap().later_by(60).to_string(), "1 March");
    assert!(
        [(0, 1), (13, 1), (2, 30), (4, 31), (5, 0)]
            .iter()
            .all(|&(month, day)| Date::new(month, day).is_err())
    );
}

#[test]
fn the_trees_stop_just_the_rays_that_meet_a_triangle() {
    let mut random = fastrand::Rng::with_seed(7);
    let mut vector = || DVec3::new(random.f64(), random.f64(), random.f64()) * 2.0 - 1.0;
    let far = DVec3::new(512_345.0, 100.0, -5_412_345.0);
    let mut lumps = crate::geometry::MeshBuilder::default();
    for _ in 0..40 {
        let place = DAffine3::from_rotation_translation(DQuat::from_scaled_axis(vector()), vector() * 3.0);
        lumps.append(&cuboid(vector().abs() + 0.01), &place, |slot| slot);
    }
    let mesh = Keyed::new(Default::default(), lumps.finish(Default::default()));
    let item = |_| Item {
        geometry: Geometry::Mesh(mesh.clone()),
        frame: DAffine3::from_rotation_translation(DQuat::from_scaled_axis(vector()), far + vector() * 20.0),
        ..Item::default()
    };
    let items: Shapes = (0..12).map(item).collect();
    let placed = |item: Item| {
        let mesh = mesh.clone();
        (0..mesh.triangles.len())
            .map(move |index| mesh.points(index).map(|point| item.frame.transform_point3(point)))
    };
    let triangles: Vec<[DVec3; 3]> = items.iter().flat_map(placed).collect();
    let shade = Shade::of(&items);
    let mut stopped = 0;
    let mut last = None;
    for _ in 0..600 {
        let (origin, way) = (far + vector() * 15.0, vector());
        last = shade.obstacle(origin, way, &[], last);
        let meets = |corners: &[DVec3; 3]| {
            triangle::along_line(*corners, origin, way).is_some_and(|distance| distance > 0.0)
        };
        assert_eq!(last.is_some(), triangles.iter().any(meets), "from {origin} along {way}");
        stopped += usize::from(last.is_some());
    }
    assert!(stopped > 20);
}
