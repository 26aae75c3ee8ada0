//! Why a shape cannot be made.

use crate::base::cancel::Cancelled;
use crate::base::limits::OverLimit;
use crate::base::words::rounded;
use glam::DVec2;

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum GeometryError {
    #[error("the outline crosses itself at ({}, {})", rounded(.0.x, 4), rounded(.0.y, 4))]
    OutlineCrosses(DVec2),
    #[error("the outline overlaps itself, or a hole lies outside it or on another hole")]
    OutlineOverlaps,
    #[error("an outline needs three points that enclose an area")]
    NoArea,
    #[error("a path needs two different points")]
    NoLength,
    #[error("the path turns straight back on itself at point {0}")]
    PathReverses(usize),
    #[error(
        "segment {0} of the path is vertical, so no wall can stand along it; a point of two numbers is (x, y), so in plan write (x, 0, z)"
    )]
    PathIsPlumb(usize),
    #[error("the outline has details too fine to tell apart; merge points that all but coincide")]
    NoSkeleton,
    #[error("a part of the plan has only gables round it, so no slope covers it")]
    NoSlope,
    #[error("the path bends too tightly to be moved so far to that side")]
    NoOffset,
    #[error("section {0} has another number of pieces or holes than the first")]
    RingsDiffer(usize),
    #[error("section {0} lies in the plane of the one before it, or is edge-on to it; move it along")]
    SectionsLevel(usize),
    #[error("the profile reaches radius {}, across the axis; keep it on one side", rounded(*.0, 4))]
    ProfileCrossesAxis(f64),
    #[error("each step turns through half a circle or more; use more `segments`")]
    TooFewSegments,
    #[error("`{0}` must be less than `{1}`")]
    MustBeLess(&'static str, &'static str),
    #[error("`{0}` must not be zero")]
    Zero(&'static str),
    #[error("the transform flattens the shape: no scale may be zero")]
    Flattened,
    #[error("method \"grid\" needs boxes on shared axes; use \"auto\" for other solids")]
    NotBoxes,
    #[error("a solid crosses itself; pass it through a `repair` node first")]
    SelfIntersecting,
    #[error(
        "the solids have details of about a micrometre where they meet, too fine to join; make those larger or leave them out"
    )]
    TooFine,
    #[error("the surface cannot be repaired: {0}")]
    BeyondRepair(String),
    #[error(transparent)]
    OverLimit(#[from] OverLimit),
    #[error(transparent)]
    Cancelled(#[from] Cancelled),
}

pub type Result<T> = std::result::Result<T, GeometryError>;
