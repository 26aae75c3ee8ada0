//! What a node is. One declaration gives the palette, the inspector, range checks and the reference.

mod argument;
mod context;
mod declare;
mod error;
pub mod input;
mod reference;
mod spec;

pub use argument::{Argument, FromArgument, flat};
pub use context::{Context, Product, Products, Tally, Workshop};
pub(crate) use declare::{choices, nodes};
pub use error::{NodeError, describe_item};
pub use input::{Input, InputType, Range};
pub use spec::{Flow, Mode, Output, PortType, Registry, Spec};

pub type Result<T = ()> = std::result::Result<T, NodeError>;
