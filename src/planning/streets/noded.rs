//! The streets that are no bridges, split wherever they meet.

use super::snapping::SNAP;
use super::street::Street;
use crate::base::limits::OverLimit;
use crate::geometry::outline::chaining::{Chain, chains};
use crate::geometry::planar::overlay::Overlay;
use crate::geometry::planar::{Edge, point_key, undirected};
use crate::geometry::{FLUSH, Plane};
use glam::{DVec2, DVec3};
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

pub struct Noded {
    overlay: Overlay,
    pieces: Vec<Piece>,
    /// The pieces at each point.
    around: Vec<SmallVec<[u32; 4]>>,
}

struct Piece {
    edge: Edge,
    street: usize,
    /// The segment that it is a part of.
    segment: [DVec3; 2],
}

impl Noded {
    pub fn of(streets: &[Street]) -> Result<Self, OverLimit> {
        let mut overlay = Overlay::default();
        let mut segments = Vec::new();
        for (number, street) in streets.iter().enumerate().filter(|(_, street)| !street.is_bridge) {
            let edges = (1..street.points.len() as u32).map(|end| [end - 1, end]);
            overlay.add(number as u32, street.points.iter().map(|&point| Plane::Plan.project(point)), edges);
            segments.extend(street.points.array_windows::<2>());
        }
        overlay.node()?;
        // Of lines that lie on each other, the widest stays.
        let mut pieces: Vec<Piece> = Vec::new();
        let mut places = FxHashMap::default();
        for own in overlay.edges() {
            let piece =
                Piece { edge: own.edge, street: own.layer as usize, segment: segments[own.origin as usize] };
            let place = *places.entry(undirected(own.edge)).or_insert(pieces.len());
            match pieces.get_mut(place) {
                Some(earlier) if streets[earlier.street].width < streets[piece.street].width => {
                    *earlier = piece
                }
                Some(_) => {}
                None => pieces.push(piece),
            }
        }
        let mut around = vec![SmallVec::<[u32; 4]>::new(); overlay.point_count()];
        for (index, piece) in (0u32..).zip(&pieces) {
            piece.edge.iter().for_each(|&end| around[end as usize].push(index));
        }
        let mut lines = Self { overlay, pieces, around };
        lines.drop_stubs();
        Ok(lines)
    }

    fn length_of(&self, piece: &Piece) -> f64 {
        self.overlay.point(piece.edge[0]).distance(self.overlay.point(piece.edge[1]))
    }

    /// What sticks out of a junction by less than the snapping distance was not meant to.
    fn drop_stubs(&mut self) {
        for index in 0..self.pieces.len() {
            let piece = &self.pieces[index];
            let [one, other] = piece.edge.map(|end| self.around[end as usize].len());
            if one.min(other) == 1 && one.max(other) > 2 && self.length_of(piece) < SNAP + FLUSH {
                for end in piece.edge {
                    self.around[end as usize].retain(|own| *own as usize != index);
                }
            }
        }
    }

    /// The pieces, joined wherever one street merely goes on. `abutments` are the places at which bridges end.
    pub fn courses(&self, streets: &[Street], abutments: &FxHashSet<[u64; 2]>) -> Vec<(usize, Vec<DVec3>)> {
        let street = |piece: u32| &streets[self.pieces[piece as usize].street];
        // A piece's ends are numbered as `chains` has them.
        let end_at = |piece: u32, point: u32| {
            2 * piece as usize + usize::from(self.pieces[piece as usize].edge[1] == point)
        };
        let mut partners = vec![None; 2 * self.pieces.len()];
        for (point, pieces) in (0u32..).zip(&self.around) {
            if let [one, other] = pieces[..]
                && street(one).continues(street(other))
                && !abutments.contains(&point_key(self.overlay.point(point)))
            {
                partners[end_at(one, point)] = Some(end_at(other, point));
                partners[end_at(other, point)] = Some(end_at(one, point));
            }
        }
        let is_kept = |chain: &&Chain| {
            let piece = chain.entries[0] / 2;
            self.around[self.pieces[piece].edge[0] as usize].contains(&(piece as u32))
        };
        let ends: Vec<[DVec3; 2]> = self.pieces.iter().map(|piece| self.ends_of(piece)).collect();
        let course = |chain: &Chain| (self.main_street(chain), chain.points(|piece| &ends[piece]));
        chains(&partners).iter().filter(is_kept).map(course).collect()
    }

    /// With the heights of its segment.
    fn ends_of(&self, piece: &Piece) -> [DVec3; 2] {
        let [from, to] = piece.segment;
        let [start, end] = piece.segment.map(|end| Plane::Plan.project(end));
        let raised = |place: DVec2| {
            Plane::Plan.lift(place).with_y(from.lerp(to, place.distance(start) / end.distance(start)).y)
        };
        piece.edge.map(|name| raised(self.overlay.point(name)))
    }

    /// The street that most of a chain was.
    fn main_street(&self, chain: &Chain) -> usize {
        let pieces: Vec<&Piece> = chain.entries.iter().map(|end| &self.pieces[end / 2]).collect();
        let length = |run: &[&Piece]| run.iter().map(|piece| self.length_of(piece)).sum::<f64>();
        let runs = pieces.chunk_by(|a, b| a.street == b.street);
        runs.rev().max_by(|a, b| length(a).total_cmp(&length(b))).map_or(0, |run| run[0].street)
    }
}
