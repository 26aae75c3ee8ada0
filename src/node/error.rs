//! Why a node, or one of its items, fails.

use super::Range;
use crate::base::cancel::Cancelled;
use crate::base::limits::OverLimit;
use crate::base::words::{Unknown, readable, shortened};
use crate::expression::{ExpressionError, PatternError};
use crate::field::FieldError;
use crate::geometry::GeometryError;
use crate::shape::{Item, Tags};
use smol_str::SmolStr;

pub type Result<T = ()> = std::result::Result<T, NodeError>;

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum NodeError {
    #[error("input `{0}`: {1}")]
    Input(SmolStr, Box<NodeError>),
    #[error("{0}: {1}")]
    Item(String, Box<NodeError>),
    #[error("{} is out of its range, {}", readable(*.0), .1)]
    OutOfRange(f64, Range),
    #[error("0 is out of its range, {0}; to do without it, leave it empty")]
    ZeroForEmpty(Range),
    #[error("it cannot be empty")]
    Empty,
    #[error("expected {expected}, found {}", shortened(.found))]
    Expected { expected: String, found: String },
    /// An item of a list that the node takes whole. No result would be right without it.
    #[error("input `{input}`, {item}: expected {expected}, found {found}")]
    BadOperand { input: &'static str, item: String, expected: &'static str, found: &'static str },
    /// The node as a whole makes more than the limits allow.
    #[error(transparent)]
    TooMuch(OverLimit),
    /// The evaluation as a whole has done more than the limits allow.
    #[error(transparent)]
    Overworked(OverLimit),
    #[error("cannot read {}: {}", .0.display(), .1)]
    Unreadable(std::path::PathBuf, String),
    #[error("{0}")]
    Other(String),
    #[error(transparent)]
    Unknown(#[from] Unknown),
    #[error(transparent)]
    Expression(#[from] ExpressionError),
    #[error(transparent)]
    Pattern(#[from] PatternError),
    #[error(transparent)]
    Geometry(#[from] GeometryError),
    #[error(transparent)]
    Field(FieldError),
}

impl NodeError {
    pub fn in_input(self, name: &str) -> Self {
        Self::Input(name.into(), Box::new(self))
    }

    /// For one item of a list that is taken whole.
    pub fn in_item(self, index: usize, item: &Item) -> Self {
        Self::Item(describe_item(index, &item.tags), Box::new(self))
    }

    /// The item that the node works on has the wrong kind of geometry.
    pub fn wrong_item(input: &str, expected: &str, item: &Item) -> Self {
        Self::Expected { expected: expected.to_owned(), found: item.geometry.noun().to_owned() }
            .in_input(input)
    }

    pub fn bad_operand(input: &'static str, expected: &'static str, index: usize, item: &Item) -> Self {
        Self::bad_tag(input, expected, item.geometry.noun(), index, item)
    }

    pub fn bad_tag(
        input: &'static str,
        expected: &'static str,
        found: &'static str,
        index: usize,
        item: &Item,
    ) -> Self {
        Self::BadOperand { input, item: describe_item(index, &item.tags), expected, found }
    }

    /// It is no fault of one item, so the others need not be tried.
    pub fn fails_whole_node(&self) -> bool {
        matches!(self, Self::BadOperand { .. } | Self::TooMuch(_) | Self::Unreadable(..))
            || self.is_interruption()
    }

    /// It says nothing of the node and its inputs, so it must not be kept as their result.
    pub fn is_interruption(&self) -> bool {
        matches!(self, Self::Overworked(_) | Self::Geometry(GeometryError::Cancelled(_)))
    }
}

impl From<Cancelled> for NodeError {
    fn from(cancelled: Cancelled) -> Self {
        Self::Geometry(cancelled.into())
    }
}

impl From<FieldError> for NodeError {
    fn from(error: FieldError) -> Self {
        if let FieldError::Cancelled(cancelled) = error { cancelled.into() } else { Self::Field(error) }
    }
}

impl From<OverLimit> for NodeError {
    fn from(over: OverLimit) -> Self {
        Self::Geometry(over.into())
    }
}

/// So many tags tell an item from its neighbours.
const TAGS_TOLD: usize = 6;

/// `item 7 (i = 7, part = 'bay')`. Of many tags it gives the latest.
pub(super) fn describe_item(index: usize, tags: &Tags) -> String {
    let names: Vec<SmolStr> = tags.names().collect();
    match names.len() {
        0 => format!("item {index}"),
        1..=TAGS_TOLD => format!("item {index} ({tags})"),
        count => format!("item {index} (…, {})", tags.only(&names[count - TAGS_TOLD..])),
    }
}
