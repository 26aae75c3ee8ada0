//! Walls along lines, joined where they meet.

use super::wall_item::{self, Wall};
use super::{booleans, build_up, operands, party};
use crate::base::digest::Digest;
use crate::document::Table;
use crate::geometry::boolean::{Method, Operation};
use crate::geometry::build::extrude::extrude;
use crate::geometry::build::junctions::{FreeEnd, WallLines};
use crate::geometry::build::wall::{self, Design};
use crate::geometry::query::silhouette::silhouette;
use crate::geometry::{Bounds, Bvh, FLUSH, GeometryError, Path, Plane, SURVEY};
use crate::node::{Call, Context, Result, Spec, choices, node};
use crate::shape::{Geometry, Identity, Item, Keyed, Shapes};
use glam::DVec3;
use rustc_hash::FxHashMap;
use smol_str::SmolStr;

/// What comes out beyond a corner lies within so many times the two walls' thickness.
const STUB_REACH: f64 = 4.0;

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
    Each "wall" ["partition", "parapet", "kerb", "junction", "floor plan", "cavity wall"] => wall;
    role Role::from(MakesSolids)
        .taking(Thing::Lines, "shapes")
        .giving(Thing::Walls, "shapes")
        .offered_with("wall", Thing::Lines, Table::record([("side", "centre".into())]));
    struct WallInputs<'a> {
        /// Plan regions or paths. An end meets a wall that it lies in, or within 1 cm of.
        shapes: &'a Item = shapes(),
        /// Solids, such as a roof. Under them the wall ends at their underside, whatever its `height`.
        up_to: &'a Shapes = optional_shapes(),
        /// Floors, or their walls. The wall of an extension is left out where it lies against its house.
        against: &'a Shapes = optional_shapes().rare(),
        /// Square to the line, unless it has `layers`.
        thickness: f64 = size(0.3).unkeyed(),
        /// Above the line, which may slope and step.
        height: f64 = size(3.0).unkeyed().handled_as(Handle::Rise),
        /// Where it lies. The inside of a path is on its right.
        side: Side = choice::<Side>().unkeyed(),
        /// From the outside in, as in `brick 0.1 | insulation 0.1 | block 0.1`. Each is an item, with a material of that
        /// name and the tags `layer` and `layer_index`.
        layers: &'a SmolStr = text("").unkeyed(),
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
    fn wall_along(&self, line: Item) -> Result<Wall> {
        let layers = build_up::layers("layers", self.layers)?;
        let faces = self.side.faces(if layers.is_empty() { self.thickness } else { layers.thickness() });
        let mitre_limit = self.mitre_limit.unwrap_or(f64::INFINITY);
        let design = Design { faces, height: self.height, mitre_limit, cuts: [None; 2] };
        let over = wall_item::solids_over(&line, &design, self.up_to)?;
        Ok(Wall { house: party::sides_of_house(&line, self.against), line, design, layers, over })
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
    emit_layers(cx, &inputs.wall_along(line.into_owned())?, &[])
}

fn emit_layers(cx: &mut Context, wall: &Wall, cutters: &[Item]) -> Result {
    for layer in build_up::each_layer(&wall.layers) {
        let Some(item) = wall.item(cx, layer)? else { continue };
        let item = build_up::as_layer(item, &wall.layers, layer);
        if cutters.is_empty() {
            cx.emit(item)?;
        } else {
            booleans::combine(cx, &item, cutters, Operation::Subtract, Method::Auto)?;
        }
    }
    Ok(())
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
    wall: Wall,
    paths: Vec<Path>,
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
        Some(Self { wall: inputs.wall_along(line).ok()?, paths })
    }

    fn lines(&self) -> WallLines<'_> {
        let Design { faces, height, .. } = self.wall.design;
        WallLines { paths: &self.paths, faces, height }
    }

    fn reach(&self) -> Bounds {
        let design = &self.wall.design;
        let Bounds { min, max } = self.wall.line.rough_bounds().grown(design.thickness() + SURVEY);
        Bounds { min, max: max + DVec3::Y * design.height }
    }

    fn free_ends(&self) -> Option<[FreeEnd; 2]> {
        FreeEnd::both(self.paths.first()?, self.wall.design.height, !self.wall.layers.is_empty())
    }
}

impl Network {
    fn new(members: Vec<Member>) -> Self {
        let index_of = members.iter().map(|member| member.wall.line.identity).zip(0..).collect();
        Self { tree: Bvh::new(members.iter().map(Member::reach)), index_of, members }
    }

    /// The others that may meet a member, in order.
    fn near(&self, index: usize) -> Vec<usize> {
        let mut near = self.tree.near(&self.members[index].reach());
        near.retain(|&other| other != index);
        near
    }

    /// A member's wall, with its ends cut to the walls that they meet.
    fn joined(&self, index: usize) -> Wall {
        let member = &self.members[index];
        let mut wall = member.wall.clone();
        if let Some(ends) = member.free_ends() {
            let placed = |other: &Member| other.wall.line.matrix_in(&wall.line.frame);
            let others = self.near(index).into_iter().map(|other| &self.members[other]);
            let others: Vec<_> = others.map(|other| (other.lines(), placed(other))).collect();
            wall.design.cuts =
                ends.map(|end| end.cut_by(others.iter().map(|(lines, matrix)| (lines, *matrix))));
        }
        wall
    }

    /// A member's wall with all its layers. A faulty one is told of when its own turn comes.
    fn whole(&self, cx: &mut Context, index: usize) -> Result<Option<Item>> {
        match self.joined(index).item(cx, None) {
            Err(error) if error.fails_whole_node() => Err(error),
            item => Ok(item.ok().flatten().map(|item| Item { materials: Default::default(), ..item })),
        }
    }

    /// Emits a member's wall, less the earlier walls that it overlaps.
    fn emit(&self, cx: &mut Context, index: usize) -> Result {
        let mut cutters = Vec::new();
        let near = self.near(index);
        if !near.is_empty()
            && let Some(own) = self.whole(cx, index)?
        {
            // Walls that only touch, as those of two storeys do, need no boolean.
            let within = own.rough_bounds().grown(-FLUSH);
            for &earlier in near.iter().take_while(|&&other| other < index) {
                cutters
                    .extend(self.whole(cx, earlier)?.filter(|other| other.rough_bounds().touches(&within)));
            }
            for end in self.members[index].free_ends().into_iter().flatten() {
                for &other in &near {
                    cutters.extend(self.stub(cx, (index, &own), &end, other)?);
                }
            }
        }
        emit_layers(cx, &self.joined(index), &cutters)
    }

    /// A cutter for what comes out beyond another member, where an end lies in a corner of that.
    fn stub(
        &self,
        cx: &mut Context,
        (index, own): (usize, &Item),
        end: &FreeEnd,
        other: usize,
    ) -> Result<Option<Item>> {
        let member = &self.members[other];
        let matrix = member.wall.line.matrix_in(&own.frame);
        if !end.is_in_corner(&member.lines(), &matrix) {
            return Ok(None);
        }
        let Some(other) = self.whole(cx, other)? else { return Ok(None) };
        let reach =
            STUB_REACH * (member.wall.design.thickness() + self.members[index].wall.design.thickness());
        let stub: Geometry =
            cx.remember(&((&own.geometry, &other.geometry), matrix, end.point()), |key| {
                let footprint =
                    |wall: &Item, matrix| silhouette(wall.geometry.surface().zip(Some(matrix)), Plane::Plan);
                let Some((ours, theirs)) =
                    footprint(own, Default::default())?.zip(footprint(&other, matrix)?)
                else {
                    return Ok(Geometry::None);
                };
                let Bounds { min, max } = own.geometry.bounds();
                let solid = |stub| Keyed::new(Digest::of(&key), extrude(&stub, min.y, max.y));
                Ok(end.beyond(ours, theirs, reach)?.map(solid).map_or(Geometry::None, Geometry::Mesh))
            })?;
        Ok(stub.surface().is_some().then(|| Item { geometry: stub, frame: own.frame, ..Item::default() }))
    }
}
