//! A finished evaluation, with what the window needs to show it.

use crate::document::Graph;
use crate::engine::Report;
use crate::exchange::assets::AssetView;
use crate::render::Scene;
use crate::shape::{Shapes, Totals};
use rustc_hash::FxHashMap;
use smol_str::SmolStr;
use std::sync::{Arc, Weak};

/// A finished evaluation, ready to show.
#[derive(Default)]
pub struct Evaluated {
    pub document: u64,
    pub graph: Graph,
    pub report: Report,
    /// Of the first output of each node of the graph being looked at.
    pub node_totals: FxHashMap<SmolStr, Totals>,
    pub scene: Arc<Scene>,
    /// Of what is drawn, and of what is hidden.
    pub totals: Totals,
    /// The levels and colliders that could be shown, if the model has any.
    pub asset_views: Vec<AssetView>,
    /// Of what the scene holds.
    pub shown_triangles: usize,
    /// Some of the scene is the last good model, because an error blocks the present one.
    pub is_stale: bool,
}

/// Tells one evaluation from another.
pub struct Edition(Weak<Scene>);

impl PartialEq for Edition {
    fn eq(&self, other: &Self) -> bool {
        self.0.ptr_eq(&other.0)
    }
}

impl Evaluated {
    pub fn edition(&self) -> Edition {
        Edition(Arc::downgrade(&self.scene))
    }

    /// The report on the graph being looked at.
    pub fn focus(&self) -> &Report {
        self.report.inner.as_deref().unwrap_or(&self.report)
    }

    /// The first output of a node of the graph being looked at.
    pub fn shapes_of(&self, node: &str) -> Option<&Shapes> {
        self.focus().nodes.get(node)?.flows.first()?.shapes()
    }
}
