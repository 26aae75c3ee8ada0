//! What is worked out from a mesh on first use, and then kept with it.

use crate::base::digest::Digest;
use crate::geometry::bvh::Occluder;
use crate::geometry::planar::Edge;
use crate::geometry::{Bounds, Bvh};
use glam::DVec3;
use std::sync::OnceLock;

#[derive(Default)]
pub struct Derived {
    pub(super) bounds: OnceLock<Bounds>,
    pub(super) volume: OnceLock<f64>,
    pub(super) area: OnceLock<f64>,
    pub(super) topology: OnceLock<Topology>,
    pub(super) digest: OnceLock<Digest>,
    pub(super) tree: OnceLock<Box<Bvh>>,
    pub(super) occluder: OnceLock<Box<Occluder>>,
    pub(super) slots: OnceLock<usize>,
    pub is_self_intersecting: OnceLock<bool>,
    /// The ways in which the mesh is a prism; a box is one in three ways.
    pub prisms: OnceLock<Vec<Prism>>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Topology {
    /// Every edge is matched by one that runs the other way.
    pub closed: bool,
    /// Connected surfaces, cavities included.
    pub shells: usize,
    /// Through-holes; zero unless closed.
    pub genus: usize,
}

/// A mesh seen as a flat base that is extruded along an axis.
pub struct Prism {
    pub axis: DVec3,
    pub length: f64,
    /// The faces at the near and the far end of the axis.
    pub caps: [u32; 2],
    /// The points of the near cap.
    pub base: Vec<DVec3>,
    /// Edges between those, counter-clockwise about the axis, each with the face that stands on it.
    pub sides: Vec<(Edge, u32)>,
    /// Along the longest of those edges.
    pub longest: DVec3,
}
