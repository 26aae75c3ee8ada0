//! What is to be meshed, and how.

use super::grid::Grid;
use crate::base::cancel::Cancel;
use crate::base::progress::Task;
use crate::field::Field;
use glam::{DVec3, UVec3};
use rustc_hash::FxHashMap;

#[derive(Clone, Copy, PartialEq)]
pub enum Placement {
    /// A least-squares fit to the tangent planes, which keeps edges and corners.
    Sharp,
    Average,
    Centre,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Normals {
    Field,
    Faces,
}

pub struct Contour<'a> {
    pub field: &'a Field,
    pub grid: Grid,
    pub placement: Placement,
    pub normals: Normals,
    pub tolerance: f64,
    /// Points that a cell takes as its own, if it holds no other.
    pub anchors: &'a [DVec3],
    pub cancel: &'a Cancel,
    pub task: &'a Task<'a>,
}

/// For each finest cell that holds anchors: the anchor, if it is alone.
pub type Anchors = FxHashMap<UVec3, Option<DVec3>>;
