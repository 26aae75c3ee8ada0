//! Items as they are seen from above, measured from their triangles and apart from the program's own figures.

use crate::*;
use corbel::{Evaluation, Item, Tag};
use glam::{DVec2, dvec2};

pub type Side = [DVec2; 2];

/// An item as it is seen from above.
pub struct Plan {
    pub item: Item,
    /// Those that face up.
    pub triangles: Vec<[DVec2; 3]>,
    pub sides: Vec<Side>,
}

pub fn sides_of(corners: &[DVec2]) -> Vec<Side> {
    (0..corners.len()).map(|index| [corners[index], corners[(index + 1) % corners.len()]]).collect()
}

pub fn gap(point: DVec2, [from, to]: Side) -> f64 {
    point.distance(from.lerp(to, ((point - from).dot(to - from) / from.distance_squared(to)).clamp(0.0, 1.0)))
}

impl Plan {
    pub fn of(item: Item) -> Self {
        let flat = item.triangles().map(|corners| corners.map(|[x, _, z]| dvec2(x, z)));
        let triangles: Vec<[DVec2; 3]> = flat.filter(|[a, b, c]| (b - a).perp_dot(c - a) < -1e-10).collect();
        let edges: Vec<Side> = triangles.iter().flat_map(|corners| sides_of(corners)).collect();
        let sides = edges.iter().copied().filter(|&[from, to]| !edges.contains(&[to, from])).collect();
        Self { item, triangles, sides }
    }

    pub fn text(&self, tag: &str) -> String {
        match self.item.tag(tag) {
            Some(Tag::Text(text)) => text,
            other => other.and_then(|tag| tag.number()).map(|number| number.to_string()).unwrap_or_default(),
        }
    }

    pub fn is(&self, tag: &str, value: &str) -> bool {
        self.text(tag) == value
    }

    pub fn area(&self) -> f64 {
        self.triangles.iter().map(|[a, b, c]| (c - a).perp_dot(b - a) / 2.0).sum()
    }

    pub fn holds(&self, point: DVec2) -> bool {
        let is_within = |[from, to]: Side| (to - from).perp_dot(point - from) <= 1e-9;
        self.triangles.iter().any(|corners| sides_of(corners).into_iter().all(is_within))
    }

    pub fn corners(&self) -> impl Iterator<Item = DVec2> {
        self.sides.iter().map(|side| side[0])
    }

    /// A point well within it.
    pub fn inner_point(&self) -> DVec2 {
        let area = |[a, b, c]: &&[DVec2; 3]| (c - a).perp_dot(b - a);
        self.triangles.iter().max_by(|a, b| area(a).total_cmp(&area(b))).unwrap().iter().sum::<DVec2>() / 3.0
    }

    /// The length of its outline that lies on some lines.
    pub fn contact(&self, lines: &[Side]) -> f64 {
        let shared = |[from, to]: Side, line: &Side| {
            let (way, length) = (to - from).normalize_and_length();
            let [first, second] = line.map(|end| way.dot(end - from).clamp(0.0, length));
            let is_on_it = [first, second].iter().all(|&at| gap(from + way * at, *line) < 1e-3);
            if is_on_it { (first - second).abs() } else { 0.0 }
        };
        self.sides.iter().flat_map(|&side| lines.iter().map(move |line| shared(side, line))).sum()
    }

    /// The short and the long side of the smallest rectangle round it that is square to one of its sides.
    pub fn size(&self) -> [f64; 2] {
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

pub fn plans(evaluation: &Evaluation, output: &str) -> Vec<Plan> {
    evaluation.items(output).unwrap().into_iter().map(Plan::of).collect()
}

/// The node `out`, where there must be no warning.
#[track_caller]
pub fn laid_out(nodes: &str) -> Vec<Plan> {
    let evaluation = Model::parse(&graph(nodes)).unwrap().evaluate().unwrap();
    assert_eq!(evaluation.warnings().next(), None, "{nodes}");
    plans(&evaluation, "model")
}
