//! How a new node is joined to the graph.

use crate::document::Wire;

#[derive(Clone, Copy, Default)]
pub struct Arrival<'a> {
    /// What feeds it.
    pub source: Option<&'a Wire>,
    /// Whatever the source feeds is fed by the new node instead.
    pub takes_over: bool,
    /// It is made for one socket, and so is no output.
    pub is_hidden: bool,
    /// With none, the canvas finds it a place.
    pub position: Option<[f64; 2]>,
}
