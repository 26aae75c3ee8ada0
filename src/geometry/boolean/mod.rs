//! Union, subtraction and intersection that are right on flush faces.
//!
//! Three routes lead to the same solid: [`grid`] for boxes on shared axes, [`punch`] and [`flat`] for cuts
//! that are really 2D, and [`general`] for anything. Each describes its result as patches of the operands'
//! faces, and [`patchwork`] sews those into a mesh. [`route`] chooses among them.

mod contact;
mod crossing;
mod flat;
mod general;
mod grid;
mod mend;
mod operand;
mod patchwork;
mod prism;
mod punch;
mod regions;
mod repair;
mod route;
mod section;
mod slack;
mod surface;
#[cfg(test)]
mod tests;

pub use operand::{INHERITED_SLOT, Operand, gather};
pub use prism::Prisms;
pub use regions::combine_regions;
pub use repair::repair;
pub use route::{Combined, Method, Routes, combine};
pub use section::{slice, trim};

use super::{Closure, Mesh};
use contact::crosses_itself;

impl Mesh {
    /// Whether it is closed and passes through itself.
    pub fn is_tangled(&self) -> bool {
        if self.closure != Closure::Unproven {
            return self.closure == Closure::Tangled;
        }
        // The test runs on the pool, where waiting for another thread's answer could deadlock.
        let known = self.derived.is_tangled.get().copied();
        let answer = known.unwrap_or_else(|| crosses_itself(self, &Default::default()).unwrap_or(true));
        *self.derived.is_tangled.get_or_init(|| answer)
    }
}

/// Marks a solid as tangled if it passes through itself.
pub fn judged(mut mesh: Mesh, cancel: &crate::base::cancel::Cancel) -> super::Result<Mesh> {
    if mesh.closure == Closure::Solid && (mesh.volume() <= 0.0 || crosses_itself(&mesh, cancel)?) {
        mesh.closure = Closure::Tangled;
    }
    Ok(mesh)
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operation {
    Union,
    /// The first operand less all the others.
    Subtract,
    /// What the first operand shares with any of the others.
    Intersect,
}

impl Operation {
    /// Whether a place is in the result, given that it is in the first operand and in any other.
    fn keeps(self, in_first: bool, in_others: bool) -> bool {
        match self {
            Self::Union => in_first || in_others,
            Self::Subtract => in_first && !in_others,
            Self::Intersect => in_first && in_others,
        }
    }

    /// Whether the faces of this operand face the other way in the result.
    fn flips(self, operand: u32) -> bool {
        self == Self::Subtract && operand > 0
    }
}
