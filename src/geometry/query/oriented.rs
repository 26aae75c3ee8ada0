//! A hierarchy of oriented boxes over a mesh's triangles.
//!
//! Boxes along the axes fit a long, slanting triangle so loosely that each overlaps a fixed share of all the others.
//! These lie along the triangles instead, so the search for pairs stays in step with the mesh.

use crate::geometry::{Bounds, Mesh, planar};
use glam::{DMat3, DVec3};

const LEAF: usize = 8;

/// The fewest triangles that are worth handing to another thread.
const BATCH: usize = 4096;

/// A triangle, and the face that it is part of.
#[derive(Clone, Copy)]
pub struct Entry {
    pub corners: [DVec3; 3],
    pub face: u32,
    pub triangle: u32,
}

pub struct OrientedTree<'a> {
    entries: &'a [Entry],
    bounds: Bounds,
    oriented: OrientedBox,
    /// The face of all its triangles, if they have one.
    face: Option<u32>,
    halves: Option<Box<[Self; 2]>>,
}

impl Entry {
    /// They are given about the mesh's centre, for precision at map coordinates.
    pub fn all_of(mesh: &Mesh) -> Vec<Self> {
        let centre = mesh.far_centre();
        let of_face = |face: usize| {
            let corners = move |triangle| mesh.points(triangle).map(|point| point - centre);
            mesh.face_triangles(face).map(move |triangle| Self {
                corners: corners(triangle),
                face: face as u32,
                triangle: triangle as u32,
            })
        };
        (0..mesh.faces.len()).flat_map(of_face).collect()
    }

    /// Three times its centroid.
    fn place(&self) -> DVec3 {
        self.corners.iter().sum()
    }
}

impl<'a> OrientedTree<'a> {
    /// There must be one entry at least.
    pub fn new(entries: &'a mut [Entry]) -> Self {
        sort(entries);
        Self::of_sorted(entries)
    }

    fn of_sorted(entries: &'a [Entry]) -> Self {
        let halves = (entries.len() > LEAF).then(|| {
            let (low, high) = entries.split_at(entries.len() / 2);
            Box::new(both(entries.len(), || Self::of_sorted(low), || Self::of_sorted(high)).into())
        });
        let face = Some(entries[0].face).filter(|&face| entries.iter().all(|entry| entry.face == face));
        let bounds = match &halves {
            Some::<Box<[Self; 2]>>(halves) => halves[0].bounds.union(halves[1].bounds),
            None => Bounds::of(entries.iter().flat_map(|entry| entry.corners)),
        };
        Self { entries, bounds, oriented: OrientedBox::around(entries), face, halves }
    }

    /// Whether a test holds for any two triangles of different faces that may touch.
    pub fn any_pair(&self, test: &(impl Fn(&Entry, &Entry) -> bool + Sync)) -> bool {
        if self.face.is_some() {
            return false;
        }
        let Some([low, high]) = self.halves.as_deref() else {
            return (1..self.entries.len())
                .any(|at| any_among(&self.entries[..at], &self.entries[at..=at], test));
        };
        let (in_low, in_high) = both(self.entries.len(), || low.any_pair(test), || high.any_pair(test));
        in_low || in_high || low.any_pair_with(high, test)
    }

    fn any_pair_with(&self, other: &Self, test: &impl Fn(&Entry, &Entry) -> bool) -> bool {
        let is_one_face = self.face.is_some() && self.face == other.face;
        if is_one_face || !self.bounds.touches(&other.bounds) || self.oriented.is_clear_of(&other.oriented) {
            return false;
        }
        let [larger, smaller] =
            if self.entries.len() < other.entries.len() { [other, self] } else { [self, other] };
        match &larger.halves {
            Some(halves) => halves.iter().any(|half| half.any_pair_with(smaller, test)),
            None => any_among(larger.entries, smaller.entries, test),
        }
    }
}

/// Each is a leaf, or a part of one.
fn any_among(ours: &[Entry], theirs: &[Entry], test: &impl Fn(&Entry, &Entry) -> bool) -> bool {
    let mut our_bounds = [Bounds::EMPTY; LEAF];
    our_bounds.iter_mut().zip(ours).for_each(|(bounds, our)| *bounds = Bounds::of(our.corners));
    theirs.iter().any(|their| {
        let bounds = Bounds::of(their.corners);
        ours.iter()
            .zip(&our_bounds)
            .any(|(our, own)| our.face != their.face && own.touches(&bounds) && test(our, their))
    })
}

/// Halves the entries again and again, each time across the axis along which they are most spread.
fn sort(entries: &mut [Entry]) {
    let count = entries.len();
    if count > LEAF {
        let axis = Bounds::of(entries.iter().map(Entry::place)).size().max_position();
        entries.select_nth_unstable_by(count / 2, |a, b| a.place()[axis].total_cmp(&b.place()[axis]));
        let (low, high) = entries.split_at_mut(count / 2);
        both(count, || sort(low), || sort(high));
    }
}

fn both<T: Send>(work: usize, a: impl FnOnce() -> T + Send, b: impl FnOnce() -> T + Send) -> (T, T) {
    if work > BATCH { rayon::join(a, b) } else { (a(), b()) }
}

struct OrientedBox {
    /// From the world to the box's axes.
    into_axes: DMat3,
    centre: DVec3,
    half: DVec3,
}

impl OrientedBox {
    /// It lies along the longest edge of one triangle in the middle, and in that triangle's plane.
    fn around(entries: &[Entry]) -> Self {
        let sample @ [a, b, c] = entries[entries.len() / 2].corners;
        let edges = planar::around(&sample).map(|[from, to]| to - from);
        let longest = edges.max_by(|a, b| a.length_squared().total_cmp(&b.length_squared()));
        let along = longest.unwrap_or_default().normalize_or(DVec3::X);
        let across = (b - a).cross(c - a).cross(along).normalize_or(along.any_orthonormal_vector());
        let into_axes = DMat3::from_cols(along, across, along.cross(across)).transpose();
        let bounds =
            Bounds::of(entries.iter().flat_map(|entry| entry.corners).map(|point| into_axes * point));
        Self { into_axes, centre: into_axes.transpose() * bounds.centre(), half: bounds.size() / 2.0 + 1e-9 }
    }

    /// Whether an axis of either box, or the one square to both their long axes, separates them.
    fn is_clear_of(&self, other: &Self) -> bool {
        let offset = other.centre - self.centre;
        let turn = (self.into_axes * other.into_axes.transpose()).abs();
        let skew = self.into_axes.row(0).cross(other.into_axes.row(0));
        let reach = |one: &Self| (one.into_axes * skew).abs().dot(one.half);
        (self.into_axes * offset).abs().cmpgt(self.half + turn * other.half).any()
            || (other.into_axes * offset).abs().cmpgt(other.half + turn.transpose() * self.half).any()
            || offset.dot(skew).abs() > reach(self) + reach(other)
    }
}
