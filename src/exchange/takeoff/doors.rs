//! How a door opens, for plans and IFC.

use super::element::Element;
use crate::geometry::Bounds;
use crate::shape::{Hand, Item, Opens, Operation};

/// In metres. Left to itself, a wider door has two leaves, and one wider than two of the widest has no swing.
const WIDEST_LEAF: f64 = 1.25;

/// Along the door's own axes, which are never mirrored.
pub struct Doorway {
    /// Within its frame.
    pub clear: Bounds,
    /// It is `Auto` only for a door that is too wide to swing.
    pub operation: Operation,
    pub hand: Hand,
    pub opens: Opens,
}

impl Element {
    /// A door must have its size.
    pub fn doorway(&self) -> Doorway {
        let swing = self.filling().map(|filling| filling.swing).unwrap_or_default();
        let leaves = self.leaves().map(|leaf| self.bounds_of_part(leaf));
        let clear = leaves.reduce(Bounds::union).unwrap_or(self.size.bounds);
        let operation = match swing.operation {
            Operation::Auto if self.size.width() >= 2.0 * WIDEST_LEAF => Operation::Auto,
            Operation::Auto if clear.size().x > WIDEST_LEAF => Operation::Double,
            Operation::Auto => Operation::Hinged,
            given => given,
        };
        let is_mirrored = self.parts[0].frame.matrix3.determinant() < 0.0;
        let hand = if is_mirrored { swing.hand.other() } else { swing.hand };
        Doorway { clear, operation, hand, opens: swing.opens }
    }

    /// The parts of a door that lie across the middle of the doorway, within a frame.
    pub fn leaves(&self) -> impl Iterator<Item = &Item> {
        self.parts.iter().filter(|part| {
            let Bounds { min, max } = self.bounds_of_part(part);
            max.x - min.x < self.size.width() - 0.01 && (min.x..max.x).contains(&self.size.bounds.centre().x)
        })
    }

    fn bounds_of_part(&self, part: &Item) -> Bounds {
        part.geometry.bounds().transformed(&part.matrix_in(&self.measuring_frame()))
    }
}
