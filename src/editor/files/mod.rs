//! All that the editor reads from and writes to disk on the user's behalf.
//!
//! `manager` holds `Files`, which takes each `purpose` (Open, Import, Save, Export) through its `dialogs`, with a
//! `listing` of the folder and the `export_settings`; `export` and `picture` then write on threads of their own. `autosave` and `watch` run beside it on every
//! frame. `import` picks the node for a file, `plan` asks about a drawing's unit and layers, and
//! `preferences` last from one start to the next.

mod autosave;
mod dialogs;
mod export;
mod export_settings;
mod import;
mod listing;
mod manager;
mod picture;
mod plan;
mod preferences;
mod purpose;
mod watch;

pub use autosave::Autosave;
pub use import::importer;
pub use manager::Files;
pub use plan::{ImportOutcome, PlanImport};
pub use preferences::{Preferences, home};
pub use purpose::{Leaving, Purpose};
pub use watch::Watch;
