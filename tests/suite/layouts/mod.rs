//! Flats, rooms and furniture from a brief.

mod flats;
mod furniture;
mod rooms;
mod walking;

use crate::plans::*;
use crate::*;
use glam::{DVec2, dvec2};

/// A floor's outer ring, and perhaps a court.
#[derive(Clone)]
struct Outline(Vec<Vec<DVec2>>);

impl Outline {
    fn new(corners: &[(f64, f64)]) -> Self {
        Self(vec![corners.iter().map(|&corner| corner.into()).collect()])
    }

    fn oblong([left, top]: [f64; 2], [right, bottom]: [f64; 2]) -> Self {
        Self::new(&[(left, top), (right, top), (right, bottom), (left, bottom)])
    }

    fn ell([east, south]: [f64; 2], depth: f64) -> Self {
        Self::new(&[(0.0, 0.0), (east, 0.0), (east, depth), (depth, depth), (depth, south), (0.0, south)])
    }

    fn mapped(&self, mut map: impl FnMut(DVec2) -> DVec2) -> Self {
        Self(self.0.iter().map(|ring| ring.iter().copied().map(&mut map).collect()).collect())
    }

    fn sides(&self) -> Vec<Side> {
        self.0.iter().flat_map(|ring| sides_of(ring)).collect()
    }

    fn area(&self) -> f64 {
        let area = |ring: &Vec<DVec2>| {
            sides_of(ring).iter().map(|[a, b]| (a - ring[0]).perp_dot(b - ring[0])).sum::<f64>().abs() / 2.0
        };
        area(&self.0[0]) - self.0[1..].iter().map(area).sum::<f64>()
    }

    /// The fields of a `polygon`.
    fn fields(&self) -> String {
        let list =
            |ring: &Vec<DVec2>| format!("{:?}", Vec::from_iter(ring.iter().map(|point| (point.x, point.y))));
        let holes: Vec<String> = self.0[1..].iter().map(list).collect();
        format!(r#"kind: "polygon", points: {}, holes: [{}]"#, list(&self.0[0]), holes.join(", "))
    }

    /// The nodes `plan` and `floors`.
    fn floors(&self, count: usize) -> String {
        format!(
            r#""plan": ({}), "floors": (kind: "storeys", shapes: (from: "plan"), count: {count})"#,
            self.fields()
        )
    }
}

const PROGRAMMES: [(&str, &str); 4] = [
    ("1B", "Living 22 day | Bed 11.5 day | Bath 4 | Hall link"),
    ("2B", "Living 24 day | Bed 11.5 day | Bed 7.5 day | Bath 4 | Hall link"),
    ("3B", "Living 26 day | Bed 11.5 day | Bed 7.5 day | Bed 7.5 day | Bath 4 | WC 2 | Hall link"),
    ("core", "Stair 14 | Lift 4 | Lobby link"),
];

/// The field of a `rooms` node that gives flats and cores their programmes.
fn usual_programmes() -> String {
    let exception = |(name, programme)| {
        format!(r#"(where: "unit == '{name}' || use == '{name}'", programme: "{programme}")"#)
    };
    format!("except: [{}]", PROGRAMMES.map(exception).join(", "))
}

/// One of each kind of plot, with sizes of its own.
fn plots(seed: u64) -> Vec<Outline> {
    let mut rng = fastrand::Rng::with_seed(seed);
    let mut between = |low: f64, high: f64| low + (high - low) * rng.f64();
    let (depth, east, south) = (between(14.0, 19.0), between(58.0, 80.0), between(52.0, 60.0));
    let (stem, side) = (between(18.0, 24.0), between(20.0, 27.0));
    let court = [
        Outline::oblong([0.0; 2], [east, south]),
        Outline::oblong([depth; 2], [east - depth, south - depth]),
    ];
    let bend = DVec2::from_angle(between(0.2, 1.1));
    let mitre = dvec2(-depth * bend.y / (1.0 + bend.x), depth);
    vec![
        Outline::oblong([0.0; 2], [east, depth]),
        Outline::oblong([0.0; 2], [east, between(9.5, 11.0)]),
        Outline::oblong([0.0; 2], [side, side + between(0.0, 4.0)]),
        Outline::ell([east, south - 14.0], depth),
        Outline::ell([east, south], between(10.0, 11.5)),
        Outline::ell([east, south], depth)
            .mapped(|point| point + dvec2(between(-1.0, 1.0), between(-1.0, 1.0))),
        Outline::new(&[
            (0.0, 0.0),
            (east, 0.0),
            (east, south),
            (east - depth, south),
            (east - depth, depth),
            (depth, depth),
            (depth, 40.0),
            (0.0, 40.0),
        ]),
        Outline::new(&[
            (0.0, 0.0),
            (east, 0.0),
            (east, depth),
            (stem + depth, depth),
            (stem + depth, south),
            (stem, south),
            (stem, depth),
            (0.0, depth),
        ]),
        Outline(court.into_iter().flat_map(|ring| ring.0).collect()),
        Outline(vec![vec![
            dvec2(-36.0, 0.0),
            DVec2::ZERO,
            bend * 38.0,
            bend * 38.0 + bend.perp() * depth,
            mitre,
            dvec2(-36.0, depth),
        ]]),
    ]
}
