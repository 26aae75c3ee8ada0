//! The points at which sharp edges meet, and which way each sector between those edges draws back.

use crate::base::angle::sin_cos;
use crate::geometry::finish::polygons::Polygons;
use crate::geometry::{FLUSH, Mesh};
use glam::DVec3;
use smallvec::SmallVec;

/// A narrower bevel would have faces too small to tell apart.
const NARROWEST: f64 = 20.0 * FLUSH;

/// A bevel changes its width over so many times that width.
pub const RUN_OUT: f64 = 2.0;

/// The sine of 12°. An edge that is nearer to a sharp one is no guide to slide along.
const LEAST_SLIDE_ANGLE: f64 = 0.2;

/// A polygon that is so many times larger than another of its sector must stay flat.
const DOMINANT: f64 = 8.0;

/// A corner is left sharp if a sector of it can draw back by less of its width.
const LEAST_RETREAT: f64 = 0.2;

#[derive(Clone, Copy)]
pub struct Bevel {
    /// Along each face.
    pub width: f64,
    pub segments: usize,
    /// In degrees. Edges that turn by no more are left.
    pub crease: f64,
}

/// One fan of polygons round a point.
pub struct Corner {
    pub position: u32,
    /// The sides that start there, counter-clockwise. The first is sharp if any is.
    pub sides: Vec<usize>,
    pub width: f64,
}

impl Corner {
    pub fn narrow(&mut self, share: f64) {
        self.width = Some(self.width * share).filter(|&width| width >= NARROWEST).unwrap_or(0.0);
    }
}

/// The polygons between two sharp edges of a corner. They keep one point in common.
pub struct Sector {
    pub corner: usize,
    /// How that point moves for each metre of width.
    pub retreat: DVec3,
}

pub struct Corners {
    pub polygons: Polygons,
    pub corners: Vec<Corner>,
    pub sectors: Vec<Sector>,
    /// For each side, the sector in which it starts.
    pub sector_of: Vec<usize>,
    /// For each side.
    pub is_sharp: Vec<bool>,
}

impl Corners {
    pub fn of(mesh: &Mesh, bevel: Bevel) -> Self {
        let mut corners = Self::find(Polygons::of(mesh), bevel);
        let dead_ends: Vec<usize> =
            corners.sharp_sides().filter(|&side| corners.corner(side).width == 0.0).collect();
        if dead_ends.is_empty() {
            return corners;
        }
        // A bevel that cannot turn a corner runs out just before it, and not over the whole edge.
        for side in dead_ends {
            let [from, to] = corners.polygons.ends(side);
            let share = RUN_OUT * bevel.width / from.distance(to);
            if let Some(twin) = corners.polygons.sides[side].twin.filter(|_| share < 0.5) {
                corners.polygons.split(side, twin, share);
            }
        }
        Self::find(corners.polygons, bevel)
    }

    pub fn find(polygons: Polygons, Bevel { width, crease, .. }: Bevel) -> Self {
        // An angle that equals the crease must not fall either way by rounding.
        let cosine = (sin_cos(crease).1 - 1e-9).min(1.0 - 1e-7);
        let count = polygons.sides.len();
        let is_sharp = |side: usize| {
            polygons.sides[side]
                .twin
                .is_some_and(|twin| polygons.normal(side).dot(polygons.normal(twin)) < cosine)
        };
        let is_sharp = (0..count).map(is_sharp).collect();
        let mut found = Self {
            polygons,
            corners: Vec::new(),
            sectors: Vec::new(),
            sector_of: vec![usize::MAX; count],
            is_sharp,
        };
        for side in 0..count {
            if found.sector_of[side] == usize::MAX {
                found.add_corner(side, width);
            }
        }
        found
    }

    fn add_corner(&mut self, first: usize, width: f64) {
        let onward = |&side: &usize| {
            self.polygons.rotated(side).filter(|&next| next != first && self.sector_of[next] == usize::MAX)
        };
        let mut sides: Vec<usize> = std::iter::successors(Some(first), onward).collect();
        let is_closed = self.polygons.rotated(sides[sides.len() - 1]) == Some(first);
        let moves = is_closed && sides.iter().filter(|&&side| self.is_sharp[side]).count() >= 2;
        let first_sharp = sides.iter().position(|&side| self.is_sharp[side]).unwrap_or(0);
        sides.rotate_left(first_sharp);
        for sector in sides.chunk_by(|_, &side| !self.is_sharp[side]) {
            let retreat = if moves {
                in_planes(&self.polygons, sector, retreat(&self.polygons, sector))
            } else {
                DVec3::ZERO
            };
            sector.iter().for_each(|&side| self.sector_of[side] = self.sectors.len());
            self.sectors.push(Sector { corner: self.corners.len(), retreat });
        }
        let is_stuck =
            sides.iter().any(|&side| self.sectors[self.sector_of[side]].retreat.length() < LEAST_RETREAT);
        let mut corner = Corner { position: self.polygons.sides[first].from, sides, width };
        corner.narrow(f64::from(!is_stuck));
        self.corners.push(corner);
    }

    pub fn sharp_sides(&self) -> impl Iterator<Item = usize> + '_ {
        (0..self.is_sharp.len()).filter(|&side| self.is_sharp[side])
    }

    /// The index of the one at which a side starts.
    pub fn corner_of(&self, side: usize) -> usize {
        self.sectors[self.sector_of[side]].corner
    }

    pub fn corner(&self, side: usize) -> &Corner {
        &self.corners[self.corner_of(side)]
    }

    /// How far the start of a side moves.
    pub fn shift(&self, side: usize) -> DVec3 {
        self.sectors[self.sector_of[side]].retreat * self.corner(side).width
    }
}

/// The step that is one metre from both sharp edges. `sides` start in the sector, the first along a sharp edge.
fn retreat(polygons: &Polygons, sides: &[usize]) -> DVec3 {
    let closing = polygons.sides[sides[sides.len() - 1]].previous;
    let [a, b] = [sides[0], closing].map(|side| polygons.normal(side).cross(polygons.direction(side)));
    // Sliding along a gentle edge keeps both of its polygons flat.
    let clearance = |way: &DVec3| way.dot(a).min(way.dot(b));
    let gentle = sides[1..].iter().map(|&side| polygons.direction(side));
    let slide = gentle.max_by(|one, other| clearance(one).total_cmp(&clearance(other)));
    match slide.filter(|way| clearance(way) > LEAST_SLIDE_ANGLE) {
        Some(way) => way * 2.0 / way.dot(a + b),
        None => (a + b) / (1.0 + a.dot(b)).max(1e-6),
    }
}

/// The part of a step that lifts no large polygon of a sector. A wall must not bulge for a sliver at its corner.
fn in_planes(polygons: &Polygons, sides: &[usize], step: DVec3) -> DVec3 {
    let around = || sides.iter().map(|&side| &polygons.polygons[polygons.sides[side].polygon]);
    let least = around().map(|polygon| polygon.area).fold(f64::INFINITY, f64::min);
    let mut barred = SmallVec::<[DVec3; 3]>::new();
    let free =
        |barred: &[DVec3], way: DVec3| barred.iter().fold(way, |way, &axis| way.reject_from_normalized(axis));
    for polygon in around().filter(|polygon| polygon.area > DOMINANT * least) {
        let further = free(&barred, polygon.normal);
        barred.extend((further.length() > 1e-4).then(|| further.normalize()));
    }
    free(&barred, step)
}
