//! Choosing a route for each operand.

use super::grid::{self, Lattice};
use super::operand::{Operand, gather, resolve_inherited};
use super::{Operation, flat, general, punch, slack};
use crate::base::{cancel::Cancel, limits, words::grouped};
use crate::geometry::partition::Partition;
use crate::geometry::{Bounds, Closure, GeometryError, Mesh, Result, bvh::Bvh};
use rayon::prelude::*;
use std::fmt;

/// Openings that touch each other are punched in turns; past this many, the general route is quicker.
const PUNCH_ROUNDS: usize = 8;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Method {
    Auto,
    Grid,
    General,
}

/// How many operands, the first aside, went by each route.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Routes {
    pub grid: usize,
    pub prism: usize,
    pub general: usize,
    /// Those that touch nothing.
    pub apart: usize,
}

impl std::ops::AddAssign for Routes {
    fn add_assign(&mut self, other: Self) {
        self.grid += other.grid;
        self.prism += other.prism;
        self.general += other.general;
        self.apart += other.apart;
    }
}

impl fmt::Display for Routes {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let counts =
            [("grid", self.grid), ("prism", self.prism), ("general", self.general), ("apart", self.apart)];
        let taken: Vec<_> = counts
            .iter()
            .filter(|route| route.1 > 0)
            .map(|(name, count)| format!("{name} {}", grouped(*count)))
            .collect();
        f.write_str(&taken.join(", "))
    }
}

pub struct Combined {
    /// It has no triangles if nothing is left.
    pub mesh: Mesh,
    pub routes: Routes,
}

/// A solid on its way through a boolean; it is not copied until something changes it.
enum Stage<'a> {
    Given(Operand<'a>),
    Made(Box<Mesh>),
}

impl Stage<'_> {
    fn made(mesh: Mesh) -> Self {
        Self::Made(Box::new(mesh))
    }

    fn operand(&self) -> Operand<'_> {
        match self {
            Self::Given(operand) => *operand,
            Self::Made(mesh) => Operand::plain(mesh),
        }
    }

    fn is_empty(&self) -> bool {
        self.operand().mesh.triangles.is_empty()
    }

    fn finish(self, first: &Operand, routes: Routes) -> Combined {
        let mut mesh = match self {
            Self::Given(operand) => gather(&[operand], Closure::Solid),
            Self::Made(mesh) => *mesh,
        };
        resolve_inherited(&mut mesh, first.result_slot(0));
        Combined { mesh, routes }
    }
}

#[derive(Clone, Copy)]
struct Router<'a> {
    method: Method,
    cancel: &'a Cancel,
}

/// There must be one operand at least.
pub fn combine(
    operands: &[Operand],
    operation: Operation,
    method: Method,
    cancel: &Cancel,
) -> Result<Combined> {
    limits::TRIANGLES.check(operands.iter().map(|operand| operand.mesh.triangles.len()).sum())?;
    let run = match operation {
        Operation::Union => union,
        Operation::Subtract => subtract,
        Operation::Intersect => intersect,
    };
    let slack = operands.iter().map(|operand| operand.mesh.slack).fold(0.0, f64::max);
    if slack == 0.0 {
        return run(operands, method, cancel);
    }
    let fitted = slack::fitted(operands, operation, slack);
    let operands: Vec<Operand> = (operands.iter().zip(&fitted))
        .map(|(given, fitted)| {
            fitted.as_ref().map_or(*given, |mesh| Operand { slots: given.slots, ..Operand::plain(mesh) })
        })
        .collect();
    let mut combined = run(&operands, method, cancel)?;
    combined.mesh.slack = slack;
    Ok(combined)
}

fn union(operands: &[Operand], method: Method, cancel: &Cancel) -> Result<Combined> {
    let (stage, routes) = Router { method, cancel }.unite(operands)?;
    Ok(stage.finish(&operands[0], routes))
}

fn subtract(operands: &[Operand], method: Method, cancel: &Cancel) -> Result<Combined> {
    let (mut cutters, mut routes) = within_reach(operands);
    let (router, mut solid) = (Router { method, cancel }, Stage::Given(operands[0]));
    if let Some((mesh, used)) = router.by_grid(&led_by(&solid, &cutters), Operation::Subtract)? {
        routes.grid += remove(&mut cutters, &used);
        solid = Stage::made(mesh);
    }
    if method != Method::General {
        let mut waiting = std::mem::take(&mut cutters);
        for _ in 0..PUNCH_ROUNDS {
            if waiting.is_empty() || solid.is_empty() {
                break;
            }
            let mut round = take_apart(&mut waiting);
            let punched = punch::subtract(&led_by(&solid, &round), cancel)?;
            if let Some((mesh, used)) = punched {
                routes.prism += remove(&mut round, &used);
                solid = Stage::made(mesh);
            }
            cutters.extend(round);
        }
        cutters.extend(waiting);
        if !cutters.is_empty()
            && let Some((mesh, used)) = flat::combine(&led_by(&solid, &cutters), Operation::Subtract)
        {
            routes.prism += remove(&mut cutters, &used);
            solid = Stage::made(mesh);
        }
    }
    if !cutters.is_empty() && !solid.is_empty() {
        let (all, _) = router.unite(&cutters)?;
        routes.general += cutters.len();
        solid = Stage::made(general::combine([solid.operand(), all.operand()], Operation::Subtract, cancel)?);
    }
    Ok(solid.finish(&operands[0], routes))
}

fn intersect(operands: &[Operand], method: Method, cancel: &Cancel) -> Result<Combined> {
    let (others, mut routes) = within_reach(operands);
    if others.is_empty() {
        return Ok(Combined { mesh: Mesh::default(), routes });
    }
    let router = Router { method, cancel };
    let mesh = match router.at_once(&[&operands[..1], &others].concat(), Operation::Intersect)? {
        Some((mesh, taken)) => {
            routes += taken;
            mesh
        }
        None => {
            routes.general += others.len();
            general::combine([operands[0], router.unite(&others)?.0.operand()], Operation::Intersect, cancel)?
        }
    };
    Ok(Stage::made(mesh).finish(&operands[0], routes))
}

impl Router<'_> {
    /// The grid's result and the operands that it used, unless it would have too many cells to pay.
    fn by_grid(self, operands: &[Operand], operation: Operation) -> Result<Option<(Mesh, Vec<usize>)>> {
        if self.method == Method::General || operands.len() < 2 {
            return Ok(None);
        }
        let lattice = Lattice::new(operands, operation);
        let members = lattice.as_ref().map_or(0, |lattice| lattice.members.len());
        if self.method == Method::Grid && members < operands.len() {
            return Err(GeometryError::NotBoxes);
        }
        let Some(lattice) = lattice.filter(|_| members > 1) else { return Ok(None) };
        let faces: usize = lattice.members.iter().map(|member| member.outlines.len()).sum();
        let worthwhile = if self.method == Method::Grid { usize::MAX } else { (32 * faces).max(1 << 18) };
        if lattice.node_count() > worthwhile.min(limits::GRID_CELLS) {
            return Ok(None);
        }
        let used = lattice.members.iter().map(|member| member.operand as usize).collect();
        Ok(Some((grid::combine(operands, &lattice, operation, self.cancel)?, used)))
    }

    /// A union or an intersection of all the operands by one fast route.
    fn at_once(self, operands: &[Operand], operation: Operation) -> Result<Option<(Mesh, Routes)>> {
        let count = operands.len() - 1;
        Ok(match self.by_grid(operands, operation)? {
            Some((mesh, _)) => Some((mesh, Routes { grid: count, ..Routes::default() })),
            None if self.method == Method::General => None,
            None => flat::combine(operands, operation)
                .map(|(mesh, _)| (mesh, Routes { prism: count, ..Routes::default() })),
        })
    }

    /// Unites each cluster of touching operands by itself, and sets the clusters side by side.
    fn unite<'a>(self, operands: &[Operand<'a>]) -> Result<(Stage<'a>, Routes)> {
        if self.method == Method::Grid
            && operands.len() > 1
            && Lattice::new(operands, Operation::Union).is_none()
        {
            return Err(GeometryError::NotBoxes);
        }
        let clusters = clusters(operands);
        let unite = |cluster: &Vec<u32>| {
            self.unite_touching(&cluster.iter().map(|&index| operands[index as usize]).collect::<Vec<_>>())
        };
        let mut united = clusters.par_iter().map(unite).collect::<Result<Vec<_>>>()?;
        if united.len() == 1 {
            return Ok(united.remove(0));
        }
        let mut routes = Routes { apart: united.len() - 1, ..Routes::default() };
        united.iter().for_each(|(_, taken)| routes += *taken);
        let parts: Vec<Operand> = united.iter().map(|(stage, _)| stage.operand()).collect();
        Ok((Stage::made(gather(&parts, Closure::Solid)), routes))
    }

    fn unite_touching<'a>(self, operands: &[Operand<'a>]) -> Result<(Stage<'a>, Routes)> {
        self.cancel.check()?;
        if let [only] = operands {
            return Ok((Stage::Given(*only), Routes::default()));
        }
        if let Some((mesh, routes)) = self.at_once(operands, Operation::Union)? {
            return Ok((Stage::made(mesh), routes));
        }
        // Halving keeps the order, which decides whose paint shows where faces coincide.
        let (earlier, later) = operands.split_at(operands.len() / 2);
        let (earlier, later) = rayon::join(|| self.unite(earlier), || self.unite(later));
        let ((earlier, mut routes), (later, taken)) = (earlier?, later?);
        routes += taken;
        // Parts that were apart within their half are joined now.
        routes.general += 1 + std::mem::take(&mut routes.apart);
        Ok((
            Stage::made(general::combine(
                [earlier.operand(), later.operand()],
                Operation::Union,
                self.cancel,
            )?),
            routes,
        ))
    }
}

/// The later operands whose bounds touch the first's.
fn within_reach<'a>(operands: &[Operand<'a>]) -> (Vec<Operand<'a>>, Routes) {
    let reach = operands[0].reach();
    let near: Vec<_> = operands[1..].iter().filter(|other| other.reach().touches(&reach)).copied().collect();
    let apart = operands.len() - 1 - near.len();
    (near, Routes { apart, ..Routes::default() })
}

fn led_by<'a>(solid: &'a Stage, others: &[Operand<'a>]) -> Vec<Operand<'a>> {
    [&[solid.operand()], others].concat()
}

/// Removes the cutters at rising indices of the list that [`led_by`] made, and counts them.
fn remove(cutters: &mut Vec<Operand>, used: &[usize]) -> usize {
    let (before, mut index) = (cutters.len(), 0);
    cutters.retain(|_| {
        index += 1;
        used.binary_search(&index).is_err()
    });
    before - cutters.len()
}

fn reaches(operands: &[Operand]) -> (Vec<Bounds>, Bvh) {
    let reaches: Vec<_> = operands.iter().map(Operand::reach).collect();
    let tree = Bvh::new(reaches.iter().copied());
    (reaches, tree)
}

fn clusters(operands: &[Operand]) -> Vec<Vec<u32>> {
    let ((reaches, tree), mut clusters) = (reaches(operands), Partition::new(operands.len()));
    for (index, reach) in (0u32..).zip(&reaches) {
        tree.touching(reach, |other| clusters.join(index, other as u32));
    }
    clusters.sets()
}

/// Takes out operands of which no two touch, preferring the earlier.
fn take_apart<'a>(operands: &mut Vec<Operand<'a>>) -> Vec<Operand<'a>> {
    let ((reaches, tree), mut waits) = (reaches(operands), vec![false; operands.len()]);
    for (index, reach) in reaches.iter().enumerate() {
        if !waits[index] {
            tree.touching(reach, |other| waits[other] |= other != index);
        }
    }
    let mut waits = waits.into_iter();
    operands.extract_if(.., |_| waits.next() == Some(false)).collect()
}
