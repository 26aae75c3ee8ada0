//! Choosing a route for each operand.

use super::counts::Routes;
use super::grid::{self, Lattice};
use super::{coaxial, crop, general, openings};
use crate::base::cancel::Cancel;
use crate::base::limits;
use crate::geometry::boolean::operand::resolve_inherited;
use crate::geometry::boolean::{Operand, Operation, gather, rounding};
use crate::geometry::{Bounds, Bvh, Closure, GeometryError, Mesh, Partition, Result};
use glam::{DAffine3, DVec3};
use rayon::prelude::*;

/// Openings that touch each other are cut in rounds; past this many, the general route is quicker.
const OPENING_ROUNDS: usize = 8;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Method {
    Auto,
    Grid,
    General,
}

pub struct Combined {
    /// It has no triangles if nothing is left.
    pub mesh: Mesh,
    pub routes: Routes,
}

/// A solid on its way through a boolean; it is not copied until something changes it.
enum Intermediate<'a> {
    Given(Operand<'a>),
    Made(Box<Mesh>),
}

impl Intermediate<'_> {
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

/// Just the mesh of [`combine`], by whichever route suits.
pub fn combined(operands: &[Operand], operation: Operation, cancel: &Cancel) -> Result<Mesh> {
    Ok(combine(operands, operation, Method::Auto, cancel)?.mesh)
}

/// There must be one operand at least.
pub fn combine(
    operands: &[Operand],
    operation: Operation,
    method: Method,
    cancel: &Cancel,
) -> Result<Combined> {
    limits::TRIANGLES.check(operands.iter().map(|operand| operand.mesh.triangles.len()).sum())?;
    // The routes' tolerances need the digits that map coordinates would use up.
    let centre = operands[0].reach().far_centre();
    if centre == DVec3::ZERO {
        return with_large_operands_cropped(operands, operation, method, cancel);
    }
    let shift = DAffine3::from_translation(-centre);
    let shifted: Vec<Operand> =
        operands.iter().map(|operand| Operand { matrix: shift * operand.matrix, ..*operand }).collect();
    let Combined { mesh, routes } = with_large_operands_cropped(&shifted, operation, method, cancel)?;
    let positions = mesh.positions.iter().map(|point| point + centre).collect();
    Ok(Combined { mesh: Mesh { positions, derived: Default::default(), ..mesh }, routes })
}

fn with_large_operands_cropped(
    operands: &[Operand],
    operation: Operation,
    method: Method,
    cancel: &Cancel,
) -> Result<Combined> {
    if operation == Operation::Union || method == Method::Grid || !operands[1..].iter().any(Operand::is_large)
    {
        return with_rounding_allowed_for(operands, operation, method, cancel);
    }
    let crop = |other: &Operand| crop::cropped(other, &operands[0], cancel);
    let parts = operands[1..].iter().map(crop).collect::<Result<Vec<_>>>()?;
    let others =
        operands[1..].iter().zip(&parts).map(|(given, part)| part.as_ref().map_or(*given, Operand::plain));
    let operands: Vec<Operand> = [operands[0]].into_iter().chain(others).collect();
    with_rounding_allowed_for(&operands, operation, method, cancel)
}

fn with_rounding_allowed_for(
    operands: &[Operand],
    operation: Operation,
    method: Method,
    cancel: &Cancel,
) -> Result<Combined> {
    let run = match operation {
        Operation::Union => union,
        Operation::Subtract => subtract,
        Operation::Intersect => intersect,
    };
    let tolerance = operands.iter().map(|operand| operand.mesh.tolerance).fold(0.0, f64::max);
    if tolerance == 0.0 {
        return run(operands, method, cancel);
    }
    let adjusted = rounding::adjusted(operands, operation, tolerance);
    let operands: Vec<Operand> = (operands.iter().zip(&adjusted))
        .map(|(given, adjusted)| {
            adjusted.as_ref().map_or(*given, |mesh| Operand { slots: given.slots, ..Operand::plain(mesh) })
        })
        .collect();
    let mut combined = run(&operands, method, cancel)?;
    combined.mesh.tolerance = tolerance;
    Ok(combined)
}

fn union(operands: &[Operand], method: Method, cancel: &Cancel) -> Result<Combined> {
    let (solid, routes) = Router { method, cancel }.unite(operands)?;
    Ok(solid.finish(&operands[0], routes))
}

fn subtract(operands: &[Operand], method: Method, cancel: &Cancel) -> Result<Combined> {
    let (mut cutters, mut routes) = within_reach(operands);
    let router = Router { method, cancel };
    let mut solid = Intermediate::Given(operands[0]);
    if let Some((mesh, used)) = router.by_grid(&with_first(&solid, &cutters), Operation::Subtract)? {
        routes.grid += remove(&mut cutters, &used);
        solid = Intermediate::made(mesh);
    }
    if method != Method::General {
        let mut waiting = std::mem::take(&mut cutters);
        for _ in 0..OPENING_ROUNDS {
            if waiting.is_empty() || solid.is_empty() {
                break;
            }
            let mut round = take_disjoint(&mut waiting);
            let cut = openings::subtract(&with_first(&solid, &round), cancel)?;
            if let Some((mesh, used)) = cut {
                routes.prism += remove(&mut round, &used);
                solid = Intermediate::made(mesh);
            }
            cutters.extend(round);
        }
        cutters.extend(waiting);
        if !cutters.is_empty()
            && let Some((mesh, used)) = coaxial::combine(&with_first(&solid, &cutters), Operation::Subtract)?
        {
            routes.prism += remove(&mut cutters, &used);
            solid = Intermediate::made(mesh);
        }
    }
    if !cutters.is_empty() && !solid.is_empty() {
        let (all, _) = router.unite(&cutters)?;
        routes.general += cutters.len();
        solid = Intermediate::made(general::combine(
            [solid.operand(), all.operand()],
            Operation::Subtract,
            cancel,
        )?);
    }
    Ok(solid.finish(&operands[0], routes))
}

fn intersect(operands: &[Operand], method: Method, cancel: &Cancel) -> Result<Combined> {
    let (others, mut routes) = within_reach(operands);
    if others.is_empty() {
        return Ok(Combined { mesh: Mesh::default(), routes });
    }
    let router = Router { method, cancel };
    let mesh = match router.by_one_route(&[&operands[..1], &others].concat(), Operation::Intersect)? {
        Some((mesh, taken)) => {
            routes += taken;
            mesh
        }
        None => {
            routes.general += others.len();
            general::combine([operands[0], router.unite(&others)?.0.operand()], Operation::Intersect, cancel)?
        }
    };
    Ok(Intermediate::made(mesh).finish(&operands[0], routes))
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
    fn by_one_route(self, operands: &[Operand], operation: Operation) -> Result<Option<(Mesh, Routes)>> {
        let count = operands.len() - 1;
        Ok(match self.by_grid(operands, operation)? {
            Some((mesh, _)) => Some((mesh, Routes { grid: count, ..Routes::default() })),
            None if self.method == Method::General => None,
            None => coaxial::combine(operands, operation)?
                .map(|(mesh, _)| (mesh, Routes { prism: count, ..Routes::default() })),
        })
    }

    /// Unites each cluster of touching operands by itself, and sets the clusters side by side.
    fn unite<'a>(self, operands: &[Operand<'a>]) -> Result<(Intermediate<'a>, Routes)> {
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
        for (_, taken) in &united {
            routes += *taken;
        }
        let parts: Vec<Operand> = united.iter().map(|(solid, _)| solid.operand()).collect();
        Ok((Intermediate::made(gather(&parts, Closure::Solid)), routes))
    }

    fn unite_touching<'a>(self, operands: &[Operand<'a>]) -> Result<(Intermediate<'a>, Routes)> {
        self.cancel.check()?;
        if let [only] = operands {
            return Ok((Intermediate::Given(*only), Routes::default()));
        }
        if let Some((mesh, routes)) = self.by_one_route(operands, Operation::Union)? {
            return Ok((Intermediate::made(mesh), routes));
        }
        // Halving keeps the order, which decides whose paint shows where faces coincide.
        let (earlier, later) = operands.split_at(middle(operands));
        let (earlier, later) = rayon::join(|| self.unite(earlier), || self.unite(later));
        let (earlier, mut routes) = earlier?;
        let (later, taken) = later?;
        routes += taken;
        // Parts that were apart within their half are joined now.
        routes.general += 1 + std::mem::take(&mut routes.apart);
        let mesh = general::combine([earlier.operand(), later.operand()], Operation::Union, self.cancel)?;
        Ok((Intermediate::made(mesh), routes))
    }
}

/// The later operands whose bounds touch the first's.
fn within_reach<'a>(operands: &[Operand<'a>]) -> (Vec<Operand<'a>>, Routes) {
    let reach = operands[0].reach();
    let near: Vec<_> = operands[1..].iter().filter(|other| other.reach().touches(&reach)).copied().collect();
    let apart = operands.len() - 1 - near.len();
    (near, Routes { apart, ..Routes::default() })
}

fn with_first<'a>(solid: &'a Intermediate, others: &[Operand<'a>]) -> Vec<Operand<'a>> {
    [&[solid.operand()], others].concat()
}

/// Removes the cutters at rising indices of the list that [`with_first`] made, and counts them.
fn remove(cutters: &mut Vec<Operand>, used: &[usize]) -> usize {
    let before = cutters.len();
    let mut index = 0;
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

/// Where to halve a union. An operand that touches many others, as a slab does its columns, is set apart early, so
/// that it is cut once rather than at every halving.
fn middle(operands: &[Operand]) -> usize {
    const MANY: usize = 32;
    if operands.len() <= MANY {
        return operands.len() / 2;
    }
    let (reaches, tree) = reaches(operands);
    let mut total = 0;
    let weigh = |reach: &Bounds| {
        let mut touched = 0;
        tree.touching(reach, |_| touched += 1);
        total += if touched > MANY { touched * touched } else { 1 };
        total
    };
    let totals: Vec<usize> = reaches.iter().map(weigh).collect();
    totals.partition_point(|&so_far| 2 * so_far <= total).clamp(1, operands.len() - 1)
}

fn clusters(operands: &[Operand]) -> Vec<Vec<u32>> {
    let (reaches, tree) = reaches(operands);
    let mut clusters = Partition::new(operands.len());
    for (index, reach) in (0u32..).zip(&reaches) {
        tree.touching(reach, |other| clusters.join(index, other as u32));
    }
    clusters.sets()
}

/// Takes out operands of which no two touch, preferring the earlier.
fn take_disjoint<'a>(operands: &mut Vec<Operand<'a>>) -> Vec<Operand<'a>> {
    let (reaches, tree) = reaches(operands);
    let mut waits = vec![false; operands.len()];
    for (index, reach) in reaches.iter().enumerate() {
        if !waits[index] {
            tree.touching(reach, |other| waits[other] |= other != index);
        }
    }
    let mut waits = waits.into_iter();
    operands.extract_if(.., |_| waits.next() == Some(false)).collect()
}
