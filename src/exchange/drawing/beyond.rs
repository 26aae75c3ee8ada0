//! The lines that are seen past the cut.

use super::error::DrawingError;
use super::view::View;
use crate::base::cancel::Cancel;
use crate::base::digest::Digest;
use crate::geometry::hidden::{self, Body, Scene, Seen, Segment};
use crate::geometry::{Bounds, FLUSH, Region};
use crate::shape::{Class, CuttingPlane, Geometry, Item};
use glam::{DAffine3, DVec2, DVec3};

/// In metres. A tracing lies this much nearer than the face that it is drawn on.
const LIFT: f64 = 0.002;

/// Segments that are drawn on the model, and are hidden as its own edges are. They are in the frame of their [`Beyond`].
pub type Tracing = Vec<[DVec3; 2]>;

#[derive(Clone, Copy)]
pub struct TracingId(usize);

/// What lies past a view's plane. The work is done near the origin, for precision at map coordinates.
pub struct Beyond<'a> {
    /// The page's X and Y, and Z toward the viewer.
    pub frame: DAffine3,
    /// Of that frame's origin, on the page.
    pub offset: DVec2,
    /// Each after the number of its output, and with its matrix into the frame.
    pub items: Vec<(usize, &'a Item, DAffine3)>,
    tracings: Vec<Tracing>,
}

/// On the page.
pub struct Visible {
    /// The model's own lines, for each output.
    pub edges: Vec<Vec<[DVec2; 2]>>,
    pub tracings: Vec<Vec<[DVec2; 2]>>,
}

impl Visible {
    /// What is seen of a tracing.
    pub fn take(&mut self, tracing: TracingId) -> Vec<[DVec2; 2]> {
        std::mem::take(&mut self.tracings[tracing.0])
    }
}

impl<'a> Beyond<'a> {
    /// `bounds` are the whole model's.
    pub fn new(view: &View, bounds: &Bounds, items: impl Iterator<Item = (usize, &'a Item)>) -> Self {
        let frame = View { plane: plane_near(view, bounds), ..*view }.frame();
        let placed = items.map(|(output, item)| (output, item, item.matrix_in(&frame)));
        // What lies in the plane is drawn with the cut.
        let items =
            placed.filter(|(_, item, matrix)| item.geometry.bounds().transformed(matrix).min.z < -FLUSH);
        Self { frame, offset: view.on_page(frame.translation), items: items.collect(), tracings: Vec::new() }
    }

    pub fn add_tracing(&mut self, tracing: Tracing) -> TracingId {
        self.tracings.push(tracing);
        TracingId(self.tracings.len() - 1)
    }

    /// A tracing of marks so short that each is either seen or hidden.
    pub fn add_probes(&mut self, places: impl IntoIterator<Item = DVec3>) -> TracingId {
        self.add_tracing(places.into_iter().map(|place| [place, place + DVec3::X * LIFT / 4.0]).collect())
    }

    /// `faces` are those of the cut, and `drawn` its lines.
    pub fn visible(
        &self,
        outputs: usize,
        faces: &[Region],
        drawn: &[[DVec2; 2]],
        cancel: &Cancel,
    ) -> Result<Visible, DrawingError> {
        let bodies: Vec<Body> =
            self.items.iter().filter_map(|&(output, item, matrix)| body(output, item, matrix)).collect();
        let mut paths: Vec<Segment> =
            self.items.iter().flat_map(|(output, item, matrix)| path(*output, item, matrix)).collect();
        for (owner, tracing) in (outputs as u32..).zip(&self.tracings) {
            let lifted = tracing.iter().map(|ends| ends.map(|end| end + DVec3::Z * LIFT));
            paths.extend(lifted.map(|ends| Segment { ends, owner, is_path: true }));
        }
        // Only a face with no area fails to move, and that hides nothing.
        let faces: Vec<Region> =
            faces.iter().filter_map(|face| face.mapped(|point| point - self.offset).ok()).collect();
        let seen = hidden::visible_lines(&Scene::new(&bodies, &paths, &faces, cancel)?, cancel)?;
        let (edges, traced): (Vec<Seen>, Vec<Seen>) =
            seen.into_iter().partition(|seen| (seen.owner as usize) < outputs);
        let drawn: Vec<[DVec2; 2]> = drawn.iter().map(|ends| ends.map(|end| end - self.offset)).collect();
        let mut by_owner = vec![Vec::new(); outputs + self.tracings.len()];
        for Seen { ends, owner } in hidden::without_overlaps(&drawn, &edges).into_iter().chain(traced) {
            by_owner[owner as usize].push(ends.map(|end| end + self.offset));
        }
        Ok(Visible { tracings: by_owner.split_off(outputs), edges: by_owner })
    }
}

/// The view's plane about the model's middle. One that cuts nothing is put in front of it all.
fn plane_near(view: &View, bounds: &Bounds) -> CuttingPlane {
    let middle = if bounds.is_empty() { DVec3::ZERO } else { bounds.centre().round() };
    if view.is_cut {
        return view.plane.beside(middle);
    }
    let out = view.plane.normal();
    CuttingPlane::new(middle + out * (bounds.size().length().min(1e9).ceil() + 2.0), out)
}

fn body(output: usize, item: &Item, matrix: DAffine3) -> Option<Body<'_>> {
    let mesh = item.geometry.surface()?;
    // A region keeps its outline, whatever it lies on.
    let apart = item.geometry.region().map(|_| item.identity);
    let paint = |slot: usize| Digest::of(&(item.materials.look(slot as u32), apart)).bits();
    let paints = (0..mesh.slot_count()).map(paint).collect();
    let is_never_curved = item.class() == Some(Class::Roof);
    Some(Body { mesh, key: item.geometry.key(), matrix, paints, owner: output as u32, is_never_curved })
}

fn path(output: usize, item: &Item, matrix: &DAffine3) -> Vec<Segment> {
    let Geometry::Path(path) = &item.geometry else { return Vec::new() };
    let placed = |ends: [DVec3; 2]| Segment {
        ends: ends.map(|end| matrix.transform_point3(end)),
        owner: output as u32,
        is_path: true,
    };
    path.segments().map(placed).collect()
}
