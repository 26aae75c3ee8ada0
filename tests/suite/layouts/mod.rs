//! Flats, rooms and furniture from a brief. Results are measured from their triangles, apart from the program's own figures.

mod flats;
mod furniture;
mod rooms;
mod walking;

use crate::*;
use corbel::{Evaluation, Item, Tag};
use glam::{DVec2, dvec2};

type Side = [DVec2; 2];

/// An item as it is seen from above.
struct Plan {
    item: Item,
    /// Those that face up.
    triangles: Vec<[DVec2; 3]>,
    sides: Vec<Side>,
}

fn sides_of(corners: &[DVec2]) -> Vec<Side> {
    (0..corners.len()).map(|index| [corners[index], corners[(index + 1) % corners.len()]]).collect()
}

fn gap(point: DVec2, [from, to]: Side) -> f64 {
    point.distance(from.lerp(to, ((point - from).dot(to - from) / from.distance_squared(to)).clamp(0.0, 1.0)))
}

impl Plan {
    fn of(item: Item) -> Self {
        let flat = item.triangles().map(|corners| corners.map(|[x, _, z]| dvec2(x, z)));
        let triangles: Vec<[DVec2; 3]> = flat.filter(|[a, b, c]| (b - a).perp_dot(c - a) < -1e-10).collect();
        let edges: Vec<Side> = triangles.iter().flat_map(|corners| sides_of(corners)).collect();
        let sides = edges.iter().copied().filter(|&[from, to]| !edges.contains(&[to, from])).collect();
        Self { item, triangles, sides }
    }

    fn text(&self, tag: &str) -> String {
        match self.item.tag(tag) {
            Some(Tag::Text(text)) => text,
            other => other.and_then(|tag| tag.number()).map(|number| number.to_string()).unwrap_or_default(),
        }
    }

    fn is(&self, tag: &str, value: &str) -> bool {
        self.text(tag) == value
    }

    fn area(&self) -> f64 {
        self.triangles.iter().map(|[a, b, c]| (c - a).perp_dot(b - a) / 2.0).sum()
    }

    fn holds(&self, point: DVec2) -> bool {
        let is_within = |[from, to]: Side| (to - from).perp_dot(point - from) <= 1e-9;
        self.triangles.iter().any(|corners| sides_of(corners).into_iter().all(is_within))
    }

    fn corners(&self) -> impl Iterator<Item = DVec2> {
        self.sides.iter().map(|side| side[0])
    }

    /// A point well within it.
    fn inner_point(&self) -> DVec2 {
        let area = |[a, b, c]: &&[DVec2; 3]| (c - a).perp_dot(b - a);
        self.triangles.iter().max_by(|a, b| area(a).total_cmp(&area(b))).unwrap().iter().sum::<DVec2>() / 3.0
    }

    /// The length of its outline that lies on some lines.
    fn contact(&self, lines: &[Side]) -> f64 {
        let shared = |[from, to]: Side, line: &Side| {
            let (way, length) = (to - from).normalize_and_length();
            let [first, second] = line.map(|end| way.dot(end - from).clamp(0.0, length));
            let is_on_it = [first, second].iter().all(|&at| gap(from + way * at, *line) < 1e-3);
            if is_on_it { (first - second).abs() } else { 0.0 }
        };
        self.sides.iter().flat_map(|&side| lines.iter().map(move |line| shared(side, line))).sum()
    }

    /// The short and the long side of the smallest rectangle round it that is square to one of its sides.
    fn size(&self) -> [f64; 2] {
        let extent = |way: DVec2| {
            let along = || self.corners().map(|corner| corner.dot(way));
            along().fold(f64::MIN, f64::max) - along().fold(f64::MAX, f64::min)
        };
        let ways = self.sides.iter().map(|[from, to]| (to - from).normalize());
        let sizes = ways.map(|way| dvec2(extent(way), extent(way.perp())));
        let size = sizes.min_by(|a, b| a.element_product().total_cmp(&b.element_product())).unwrap();
        [size.min_element(), size.max_element()]
    }
}

fn plans(evaluation: &Evaluation, output: &str) -> Vec<Plan> {
    evaluation.items(output).unwrap().into_iter().map(Plan::of).collect()
}

/// The node `out`, where there must be no warning.
#[track_caller]
fn laid_out(nodes: &str) -> Vec<Plan> {
    let evaluation = Model::parse(&graph(nodes)).unwrap().evaluate().unwrap();
    assert_eq!(evaluation.warnings().next(), None, "{nodes}");
    plans(&evaluation, "model")
}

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
