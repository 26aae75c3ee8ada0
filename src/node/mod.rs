//! What a node is, and what its function is handed. The kinds of node themselves are in `kinds`.
//!
//! One declaration gives the palette, the inspector, range checks and the reference.

mod argument;
mod context;
mod declare;
mod error;
mod flow;
pub mod input;
mod products;
mod reference;
mod registry;
mod spec;
mod work;

pub use argument::{Argument, FromArgument, flat};
pub use context::{Context, Lineage, Passage, Resources, Setting};
pub(crate) use declare::{choices, node};
pub use error::{NodeError, Result};
pub use flow::{Flow, Output, PortType};
pub use input::{Input, InputType, Range};
pub use products::{Product, Products, Remarks, Tally};
pub use registry::Registry;
pub use spec::{Mode, Spec};
pub use work::{Allowance, Ledger, Meter, Work};
