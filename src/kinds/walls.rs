//! Walls along lines, joined where they meet.

use super::{booleans, elements, operands};
use crate::geometry::boolean::{Method, Operation};
use crate::geometry::build::extrude::extrude;
use crate::geometry::build::junctions::{FreeEnd, WallLines};
use crate::geometry::build::wall::{self, Design, EndCut};
use crate::geometry::{Bounds, Bvh, FLUSH, GeometryError, Path, SURVEY};
use crate::node::{Call, Context, Result, Spec, choices, node};
use crate::shape::{Class, Construction, Geometry, Identity, Item, Placed, Record, WallLine, quantised};
use glam::DVec3;
use rustc_hash::FxHashMap;
use std::sync::Arc;

#[derive(Clone, Copy)]
enum Side {
    Inside,
    Centre,
    Outside,
}

choices!(Side { "inside" => Inside, "centre" => Centre, "outside" => Outside });

impl Side {
    /// How far to the left of its line a wall's faces lie.
    fn faces(self, thickness: f64) -> [f64; 2] {
        match self {
            Self::Inside => [-thickness, 0.0],
            Self::Centre => [-thickness / 2.0, thickness / 2.0],
            Self::Outside => [0.0, thickness],
        }
    }
}

pub fn specs() -> Vec<Spec> {
    vec![WallInputs::spec("Buildings")]
}

node! {
    /// An upright wall with mitred corners, around each plan region or along each path. A wall that ends on another
    /// stops at its face, and two that end together fill their corner. Where walls would overlap, the earlier one goes
    /// through.
    Each "wall" ["partition", "parapet", "kerb", "junction", "floor plan"] => wall;
    struct WallInputs<'a> {
        /// Plan regions or paths. An end meets a wall that it lies in, or within 1 cm of.
        shapes: &'a Item = shapes(),
        /// Square to the line.
        thickness: f64 = size(0.3).unkeyed(),
        /// Above the line, which may slope and step.
        height: f64 = size(3.0).unkeyed(),
        /// Where it lies. The inside of a path is on its right.
        side: Side = choice::<Side>().unkeyed(),
        /// A sharp corner is cut off at so many times the distance from the line.
        mitre_limit: Option<f64> = mitre_limit().unkeyed(),
        /// Turned off, the wall takes no notice of the others, and may overlap them.
        join: bool = flag(true).rare().unkeyed(),
        /// First takes out the points that a survey has left within 1 cm of a straight side, as `sides` does.
        straighten: bool = flag(true).rare().unkeyed(),
    }
}

impl WallInputs<'_> {
    /// With both ends square.
    fn design(&self) -> Design {
        let mitre_limit = self.mitre_limit.unwrap_or(f64::INFINITY);
        Design { faces: self.side.faces(self.thickness), height: self.height, mitre_limit, cuts: [None; 2] }
    }
}

fn wall(cx: &mut Context, inputs: WallInputs) -> Result {
    let line = operands::straight(cx, inputs.shapes, inputs.straighten)?;
    if let Some(warning) = plumb_end(&line) {
        cx.warn(warning);
    }
    if inputs.join && cx.setting.subject.len() > 1 {
        let network = cx.survey(Member::of, Network::new);
        if let Some(&index) = network.index_of.get(&line.identity) {
            return network.emit(cx, index);
        }
    }
    let solid = build(cx, &line, inputs.design())?;
    cx.emit(solid)
}

fn build(cx: &mut Context, line: &Item, design: Design) -> Result<Item> {
    let cancel = cx.cancel();
    let rounded =
        |EndCut { point, along }| EndCut { point: point.map(quantised), along: along.map(quantised) };
    let design = Design { cuts: design.cuts.map(|cut| cut.map(rounded)), ..design };
    let Design { faces, height, mitre_limit, cuts } = design;
    let ends = cuts.map(|cut| cut.map(|cut| [cut.point, cut.along]));
    let key = (&line.geometry, (faces, height, mitre_limit), ends);
    let solid = match &line.geometry {
        Geometry::Path(path) => cx.mesh(&key, || wall::along(path, &design, cancel))?,
        _ => {
            let plan = operands::plan("shapes", line)?;
            cx.mesh(&key, || {
                let band = wall::band(&plan, faces, mitre_limit, cancel)?.ok_or(GeometryError::NoArea)?;
                Ok::<_, GeometryError>(extrude(&band, 0.0, height))
            })?
        }
    };
    let lines = vec![Placed::at_origin(Arc::new(WallLine { line: line.geometry.clone(), design }))];
    let record = Record::new(Some(Class::Wall), Default::default(), None)
        .with_construction(Construction { lines, cuttings: Vec::new() }, solid.key());
    Ok(elements::whole(cx, line.holding(solid), record))
}

/// A path that starts or ends straight up or down has no wall there.
fn plumb_end(line: &Item) -> Option<GeometryError> {
    let Geometry::Path(path) = &line.geometry else { return None };
    let is_plumb =
        |&index: &usize| !path.closed && wall::is_riser([path.points[index], path.points[index + 1]]);
    [0, path.points.len() - 2].into_iter().find(is_plumb).map(GeometryError::PathIsPlumb)
}

/// The walls of one node that may join.
struct Network {
    members: Vec<Member>,
    index_of: FxHashMap<Identity, usize>,
    /// Over the members' reaches.
    tree: Bvh,
}

struct Member {
    line: Item,
    paths: Vec<Path>,
    design: Design,
}

impl Member {
    fn of(call: Call) -> Option<Self> {
        let inputs = WallInputs::of(call);
        if !inputs.join {
            return None;
        }
        let mut line = inputs.shapes.clone();
        if inputs.straighten {
            line.geometry = operands::straightened(&line.geometry).ok()?;
        }
        let paths = operands::paths("shapes", &line).ok()?.into_owned();
        Some(Self { line, paths, design: inputs.design() })
    }

    fn lines(&self) -> WallLines<'_> {
        WallLines { paths: &self.paths, faces: self.design.faces, height: self.design.height }
    }

    fn reach(&self) -> Bounds {
        let Design { faces, height, .. } = self.design;
        let Bounds { min, max } = self.line.rough_bounds().grown(faces[1] - faces[0] + SURVEY);
        Bounds { min, max: max + DVec3::Y * height }
    }
}

impl Network {
    fn new(members: Vec<Member>) -> Self {
        let index_of = members.iter().map(|member| member.line.identity).zip(0..).collect();
        Self { tree: Bvh::new(members.iter().map(Member::reach)), index_of, members }
    }

    /// The others that may meet a member, in order.
    fn near(&self, index: usize) -> Vec<usize> {
        let mut near = Vec::new();
        self.tree
            .touching(&self.members[index].reach(), |other| near.extend((other != index).then_some(other)));
        near.sort_unstable();
        near
    }

    /// A member's wall, with its ends cut to the walls that they meet.
    fn build(&self, cx: &mut Context, index: usize) -> Result<Item> {
        let Member { line, paths, design } = &self.members[index];
        let Some(ends) = paths.first().and_then(|path| FreeEnd::both(path, design.height)) else {
            return build(cx, line, *design);
        };
        let placed =
            |other: usize| (self.members[other].lines(), self.members[other].line.matrix_in(&line.frame));
        let others: Vec<_> = self.near(index).into_iter().map(placed).collect();
        let cuts = ends.map(|end| end.cut_by(others.iter().map(|(lines, matrix)| (lines, *matrix))));
        build(cx, line, Design { cuts, ..*design })
    }

    /// Emits a member's wall, less the earlier walls that it overlaps.
    fn emit(&self, cx: &mut Context, index: usize) -> Result {
        let wall = self.build(cx, index)?;
        // Walls that only touch, as those of two storeys do, need no boolean.
        let within = wall.rough_bounds().grown(-FLUSH);
        let mut cutters = Vec::new();
        for earlier in self.near(index).into_iter().take_while(|&other| other < index) {
            match self.build(cx, earlier) {
                Ok(other) if other.rough_bounds().touches(&within) => {
                    cutters.push(Item { materials: Default::default(), ..other });
                }
                Err(error) if error.fails_whole_node() => return Err(error),
                // A faulty wall is told of when its own turn comes.
                Ok(_) | Err(_) => {}
            }
        }
        if cutters.is_empty() {
            return cx.emit(wall);
        }
        booleans::combine(cx, &wall, &cutters, Operation::Subtract, Method::Auto)
    }
}
