//! How a window or a door opens, for drawings and IFC.

use super::element::Element;
use crate::geometry::{Bounds, FLUSH};
use crate::shape::{Class, Hand, Item, Opens, Operation};

/// In metres: the narrowest and the widest casement of a window that has mullions.
const CASEMENTS: [f64; 2] = [0.35, 1.15];

/// Along the element's own axes, which are never mirrored.
pub struct Leaves {
    /// Within its frame.
    pub clear: Bounds,
    /// It is `Auto` only for what is too wide to swing, and has not been told how it opens.
    pub operation: Operation,
    /// Of each of two leaves. Where it is less than half of the whole, fixed lights lie between them.
    pub leaf_width: f64,
    pub hand: Hand,
    pub opens: Opens,
}

impl Leaves {
    pub fn has_fixed_middle(&self) -> bool {
        self.clear.size().x - 2.0 * self.leaf_width > CASEMENTS[0] / 2.0
    }
}

impl Element {
    /// It must have its size.
    pub fn leaves(&self) -> Leaves {
        let swing = self.filling().map(|filling| filling.swing).unwrap_or_default();
        let leaves = self.leaf_parts().map(|leaf| self.bounds_of_part(leaf));
        let clear = leaves.reduce(Bounds::union).unwrap_or(self.size.bounds);
        let casement = self.casement(&clear);
        let operation = match swing.operation {
            Operation::Auto if casement.is_some() => Operation::Double,
            other => other.settled(self.is(Class::Door), self.size.width(), clear.size().x),
        };
        let is_mirrored = self.parts[0].frame.matrix3.determinant() < 0.0;
        let hand = if is_mirrored { swing.hand.other() } else { swing.hand };
        Leaves {
            clear,
            operation,
            leaf_width: casement.unwrap_or(clear.size().x / 2.0),
            hand,
            opens: swing.opens,
        }
    }

    /// From a window's jamb to the first mullion that could hold a casement.
    fn casement(&self, clear: &Bounds) -> Option<f64> {
        let frame = self.measuring_frame();
        let meshes = self.meshes().filter(|_| self.is(Class::Window));
        let corners = meshes.flat_map(|(part, mesh, _)| {
            let matrix = part.matrix_in(&frame);
            mesh.positions.iter().map(move |&corner| matrix.transform_point3(corner))
        });
        // The corners of an arch are no mullion's.
        let lower = corners.filter(|corner| corner.y < clear.min.y + CASEMENTS[0]);
        let widest = CASEMENTS[1].min(clear.size().x / 2.0 + FLUSH);
        lower
            .map(|corner| corner.x - clear.min.x)
            .filter(|width| (CASEMENTS[0]..=widest).contains(width))
            .reduce(f64::min)
    }

    /// The parts that lie across the middle of the opening, within a frame.
    pub fn leaf_parts(&self) -> impl Iterator<Item = &Item> {
        self.parts.iter().filter(|part| {
            let Bounds { min, max } = self.bounds_of_part(part);
            max.x - min.x < self.size.width() - 0.01 && (min.x..max.x).contains(&self.size.bounds.centre().x)
        })
    }

    fn bounds_of_part(&self, part: &Item) -> Bounds {
        part.geometry.bounds().transformed(&part.matrix_in(&self.measuring_frame()))
    }
}
