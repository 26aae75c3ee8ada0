//! What a node is, and what its function is handed. The kinds of node themselves are in `kinds`.
//!
//! One declaration gives the palette, the inspector, range checks and the reference.

mod argument;
mod call;
mod context;
mod declare;
mod error;
mod flow;
pub mod input;
mod needs;
mod products;
mod reads;
mod reference;
mod registry;
mod role;
mod spec;
mod work;

mod conversion;
pub use argument::Argument;
pub use call::{Call, Environment, Lineage, Resources, Setting};
pub use context::{Context, Passage};
pub use conversion::{FromArgument, flat};
pub(crate) use declare::{choices, node, outputs};
pub use error::{NodeError, Result};
pub use flow::{Flow, Output, OutputId, PortType};
pub use input::{Input, InputType, Range};
pub use needs::Needs;
pub use products::{Product, Products, Remarks, Tally};
pub use reads::{
    Compass, Deferred, Dice, Draft, EveryTag, GraphOrigin, ModelAxes, Read, SidePanels, Site, Tag, TagCopier,
    TagNames,
};
pub use registry::Registry;
pub use role::{Handle, Job, Role, Step, Thing};
pub use spec::{Mode, Spec};
pub use work::{Allowance, Ledger, Meter, Work};
