//! One wall as an item, with the record of its line.

use super::{elements, operands};
use crate::base::digest::Digest;
use crate::geometry::boolean::Operand;
use crate::geometry::build::extrude::extrude;
use crate::geometry::build::wall::{self, Design, EndCut};
use crate::geometry::build::{shell, soffit};
use crate::geometry::{GeometryError, SURVEY};
use crate::node::{Context, NodeError, Result};
use crate::shape::{
    Class, Construction, Geometry, Item, Layers, Placed, Record, Shapes, WallLine, quantised,
};
use glam::DVec2;
use std::sync::Arc;

/// No wall looks further up for what it ends under, in metres.
const HIGHEST: f64 = 1e4;

#[derive(Clone)]
pub struct Wall {
    /// A plan region or a path.
    pub line: Item,
    pub design: Design,
    pub layers: Layers,
    /// The sides of the house to which its plan is an extension.
    pub house: Vec<[DVec2; 2]>,
    /// The solids under which it ends.
    pub over: Vec<Item>,
}

/// Those of some solids that may lie over a wall along a line.
pub fn solids_over(line: &Item, design: &Design, solids: &Shapes) -> Result<Vec<Item>> {
    if solids.is_empty() {
        return Ok(Vec::new());
    }
    if let Some(index) = solids.first_not_solid() {
        return Err(NodeError::bad_operand(
            "up_to",
            "a solid",
            index,
            &solids.get(index).unwrap_or_default(),
        ));
    }
    let foot = line.rough_bounds();
    let reach = foot.grown(design.thickness());
    Ok(solids.near(&reach.between_heights(foot.min.y + SURVEY, reach.max.y + HIGHEST)))
}

impl Wall {
    /// One of its layers, or all of it. `None` if nothing is left of it.
    pub fn item(&self, cx: &mut Context, layer: Option<usize>) -> Result<Option<Item>> {
        let line = &self.line;
        let rounded =
            |EndCut { point, along }| EndCut { point: point.map(quantised), along: along.map(quantised) };
        let cuts = self.design.cuts.map(|cut| cut.map(rounded));
        let design = Design { cuts, height: self.greatest_height(), ..self.design };
        let whole = WallLine {
            layers: self.layers.clone(),
            layer,
            is_external: line.geometry.region().map(|_| true),
            ..WallLine::plain(line.geometry.clone(), design)
        };
        let legs = line.geometry.region().filter(|_| !self.house.is_empty());
        let legs = legs.and_then(|plan| shell::legs(plan, &self.house));
        if legs.as_ref().is_some_and(Vec::is_empty) {
            return Ok(None);
        }
        let solid = match self.solid(cx, &whole.own_design(), legs.as_deref()) {
            // The outer layers may fill a small plan.
            Err(NodeError::Geometry(GeometryError::NoArea)) if layer > Some(0) => return Ok(None),
            solid => solid?,
        };
        let solid = self.ended(cx, solid)?;
        if solid.surface().is_none_or(|mesh| mesh.triangles.is_empty()) {
            return Ok(None);
        }
        let key = Digest::of(&(&solid, &self.layers, layer));
        let of_leg = |leg: &shell::Leg| WallLine {
            line: leg.path.clone().into(),
            design: Design { cuts: leg.cuts, ..design },
            ..whole.clone()
        };
        let lines = legs.map_or_else(|| vec![whole.clone()], |legs| legs.iter().map(of_leg).collect());
        Ok(Some(as_element(cx, line.holding(solid), lines, key)))
    }

    /// It is built past all that lies over it, and then cut back.
    fn greatest_height(&self) -> f64 {
        let top =
            |solid: &Item| solid.geometry.bounds().transformed(&solid.matrix_in(&self.line.frame)).max.y;
        let foot = self.line.geometry.bounds().min.y;
        self.over.iter().map(|solid| (top(solid) - foot).ceil()).fold(self.design.height, f64::max)
    }

    fn solid(&self, cx: &mut Context, design: &Design, legs: Option<&[shell::Leg]>) -> Result<Geometry> {
        let cancel = cx.cancel();
        let Design { faces, height, mitre_limit, cuts } = *design;
        let ends = cuts.map(|cut| cut.map(|cut| [cut.point, cut.along]));
        let key = (&self.line.geometry, (faces, height, mitre_limit), (ends, legs.map(|_| &self.house)));
        if let Geometry::Path(path) = &self.line.geometry {
            return cx.mesh(&key, || wall::along(path, design, cancel));
        }
        let plan = operands::plan("shapes", &self.line)?;
        cx.mesh(&key, || {
            let footprint = shell::footprint(&plan, legs, design, cancel)?.ok_or(GeometryError::NoArea)?;
            Ok::<_, GeometryError>(extrude(&footprint, 0.0, height))
        })
    }

    fn ended(&self, cx: &mut Context, solid: Geometry) -> Result<Geometry> {
        let Some(mesh) = solid.surface().filter(|_| !self.over.is_empty()) else { return Ok(solid) };
        let placed: Vec<_> =
            self.over.iter().map(|over| (&over.geometry, over.matrix_in(&self.line.frame))).collect();
        let otherwise = self.line.geometry.bounds().max.y + self.design.height;
        let cancel = cx.cancel();
        cx.mesh(&(&solid, &placed, otherwise), || {
            let operands = placed.iter().filter_map(|(over, matrix)| {
                Some(Operand { matrix: *matrix, ..Operand::plain(over.surface()?) })
            });
            soffit::up_to(mesh, &operands.collect::<Vec<_>>(), otherwise, cancel)
        })
    }
}

/// `key` must stand for the lines.
pub fn as_element(cx: &Context, solid: Item, lines: Vec<WallLine>, key: Digest) -> Item {
    let lines = lines.into_iter().map(|line| Placed::at_origin(Arc::new(line))).collect();
    let record = Record::new(Some(Class::Wall), Default::default(), None)
        .with_construction(Construction { lines, ..Construction::default() }, key);
    elements::whole(cx, solid, record)
}
