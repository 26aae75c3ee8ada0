//! The nodes that the editor writes by itself to join others. Their names and their inputs are known here, beside the
//! kinds, so that the editor need know none.

use crate::document::{Table, Value, Wire};
use crate::expression::Template;
use crate::geometry::Plane;
use glam::DVec3;

/// The output of a [`filter`] that gives the other items.
pub const REST: &str = "rest";
/// The input of a [`filter`] that holds its condition.
pub const KEEP: &str = "keep";
/// The input of a [`subtract`] that takes the cutters.
pub const CUTTERS: &str = "cutters";
/// The input that takes what a drawn outline or a [`point`] stands on.
pub const ON: &str = "on";
/// The input that moves it from there.
pub const AT: &str = "at";
/// The input of a [`repeat`] that leads from one copy to the next.
pub const STEP: &str = "step";
/// The input of a polygon or a polyline that lists its corners.
pub const POINTS: &str = "points";

fn node<'a>(kind: &str, inputs: impl IntoIterator<Item = (&'a str, Value)>) -> Table {
    Table::record([("kind", kind.into())].into_iter().chain(inputs))
}

pub fn vector(point: DVec3) -> Value {
    Value::tuple(point.to_array().map(Value::from))
}

pub fn filter(shapes: &Wire, keep: &str) -> Table {
    node("filter", [("shapes", shapes.into()), (KEEP, keep.into())])
}

/// It gives each item the tags `index`, `area` and so on, after the prefix.
pub fn inspect(shapes: &Wire, prefix: &str) -> Table {
    node("inspect", [("shapes", shapes.into()), ("prefix", prefix.into())])
}

pub fn merge(lists: &[Wire]) -> Table {
    node("merge", [("shapes", Value::list(lists.iter().map(Value::from)))])
}

pub fn subtract(shapes: &Wire) -> Table {
    node("subtract", [("shapes", shapes.into())])
}

pub fn reroute() -> Table {
    node("reroute", [])
}

pub fn repeat(count: f64, step: Value) -> Table {
    node("repeat", [("count", count.into()), (STEP, step)])
}

pub fn number(expression: &str) -> Table {
    node("number", [("value", expression.into())])
}

pub fn paint() -> Table {
    node("paint", [])
}

/// The panels stand `offset` in front of the sides.
pub fn sides(shapes: &Wire, offset: Option<Value>) -> Table {
    node("sides", [("shapes", shapes.into())].into_iter().chain(offset.map(|offset| ("offset", offset))))
}

pub fn point(on: Option<&Wire>, at: DVec3) -> Table {
    node("point", on.map(|on| (ON, on.into())).into_iter().chain([(AT, vector(at))]))
}

pub fn polygon(points: &[DVec3], plane: Plane) -> Table {
    let points = points.iter().map(|&point| Value::tuple(plane.project(point).to_array().map(Value::from)));
    let plane = (plane == Plane::Wall).then(|| ("plane", "wall".into()));
    node("polygon", [(POINTS, Value::list(points))].into_iter().chain(plane))
}

/// A plan of four corners that can each be dragged, from the origin to a length along x and a depth along z.
pub fn oblong(sides: [impl Into<Value>; 2]) -> Table {
    let ([length, depth], zero) = (sides.map(Into::into), Value::Number(0.0));
    let corners = [[&zero, &zero], [&length, &zero], [&length, &depth], [&zero, &depth]];
    node("polygon", [(POINTS, Value::list(corners.map(|corner| Value::tuple(corner.map(Value::clone)))))])
}

pub fn polyline(points: &[DVec3], is_closed: bool) -> Table {
    let closed = is_closed.then(|| ("closed", true.into()));
    node("polyline", [(POINTS, Value::list(points.iter().copied().map(vector)))].into_iter().chain(closed))
}

pub fn voxel_mesh() -> Table {
    node("voxel_mesh", [])
}

/// A kind that reads files.
pub struct Importer {
    pub kind: &'static str,
    pub endings: &'static [&'static str],
    /// Its files are drawings, with a unit and layers.
    pub reads_plans: bool,
}

pub const IMPORTERS: [Importer; 4] = [
    Importer { kind: "import_outlines", endings: &["geojson", "json", "dxf", "svg"], reads_plans: true },
    Importer { kind: "import_outlines", endings: &["osm"], reads_plans: false },
    Importer { kind: "import_mesh", endings: &["obj", "stl", "ply", "gltf", "glb"], reads_plans: false },
    Importer { kind: "heightmap", endings: &["png"], reads_plans: false },
];

impl Importer {
    pub fn node(&self, path: &str) -> Table {
        node(self.kind, [("path", Template::escaped(path).as_str().into())])
    }
}
