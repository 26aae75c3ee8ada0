//! Clearing a finished skeleton of what rounding leaves where several events were meant to be one.

use super::wavefront::Wavefront;
use crate::geometry::planar::{self, Edge, noding};
use crate::geometry::{FLUSH, Partition};
use smallvec::SmallVec;

impl Wavefront {
    /// Leaves no arc shorter than `shortest`. Nodes may move by that much.
    pub fn tidy(&mut self, shortest: f64) {
        self.collapse_short_arcs(shortest);
        while self.remove_idle_nodes() {
            self.collapse_short_arcs(shortest);
        }
        self.faces.retain(|face| !face.edges.is_empty());
    }

    pub fn shortest_arc(&self) -> f64 {
        let length = |&[from, to]: &Edge| self.nodes[from as usize].distance(self.nodes[to as usize]);
        self.faces.iter().flat_map(|face| &face.edges).map(length).fold(f64::INFINITY, f64::min)
    }

    fn collapse_short_arcs(&mut self, shortest: f64) {
        let outline = self.nodes.iter().map(|node| node.z).fold(0.0, f64::min);
        let mut same = Partition::new(self.nodes.len());
        for &edge @ [from, to] in self.faces.iter().flat_map(|face| &face.edges) {
            let [start, end] = edge.map(|node| self.nodes[node as usize]);
            // The outline keeps its own details.
            let shortest = if start.z.min(end.z) > outline { shortest } else { FLUSH };
            if start.distance(end) < shortest {
                same.join(from, to);
            }
        }
        self.rename(|node| same.first(node));
    }

    /// Two faces meet in one straight line. So a node that has just two arcs either lies along that or is the tip of
    /// a spike, where a ridge ran on between sides that had all but met. Gives whether there were any.
    fn remove_idle_nodes(&mut self) -> bool {
        let mut neighbours = vec![SmallVec::<[u32; 4]>::new(); self.nodes.len()];
        for [from, to] in noding::distinct(self.faces.iter().flat_map(|face| &face.edges).copied()) {
            neighbours[from as usize].push(to);
            neighbours[to as usize].push(from);
        }
        let outline = self.nodes.iter().map(|node| node.z).fold(0.0, f64::min);
        let mut target: Vec<u32> = (0..self.nodes.len() as u32).collect();
        let mut is_pinned = vec![false; self.nodes.len()];
        let mut found = false;
        for (node, around) in neighbours.iter().enumerate() {
            if let [first, second] = around[..]
                && !is_pinned[node]
                && self.nodes[node].z > outline
            {
                target[node] = first;
                is_pinned[first as usize] = true;
                is_pinned[second as usize] = true;
                found = true;
            }
        }
        self.rename(|node| target[node as usize]);
        found
    }

    /// Edges that come to have no length go, and so do those that then run there and back.
    fn rename(&mut self, mut name: impl FnMut(u32) -> u32) {
        for face in &mut self.faces {
            face.edges.as_flattened_mut().iter_mut().for_each(|node| *node = name(*node));
            planar::cancel(&mut face.edges);
        }
    }
}
