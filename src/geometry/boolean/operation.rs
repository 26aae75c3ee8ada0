//! The three boolean operations.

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
    pub(super) fn keeps(self, in_first: bool, in_others: bool) -> bool {
        match self {
            Self::Union => in_first || in_others,
            Self::Subtract => in_first && !in_others,
            Self::Intersect => in_first && in_others,
        }
    }

    /// Whether the faces of this operand face the other way in the result.
    pub(super) fn flips(self, operand: u32) -> bool {
        self == Self::Subtract && operand > 0
    }
}
