//! Every kind of node. They are thin: the mathematics is in `geometry`.
//!
//! A kind is a `node!` declaration, a plain function, and an entry in its file's `specs`, which names its family in
//! the palette. A new file also goes into [`registry`].
//!
//! Eight files declare no kind. `operands` checks what an item is, `sets` groups items by their tags, `chosen` finds the
//! sides that panels stand on, `parts` keeps what an item falls into, `files` reads what a node names,
//! `materials` makes one of a node's inputs, `fabric` carries walls' lines and openings through booleans, and
//! `surveying` does the work of the studies.

mod apart;
mod arrange;
mod asking;
mod booleans;
mod chosen;
mod cladding;
mod elements;
mod fabric;
mod facades;
mod fields;
mod files;
mod fit;
mod forms;
mod imports;
mod materials;
mod neighbours;
mod operands;
mod outlines;
mod paint;
mod parts;
mod plans;
mod reshape;
mod roofs;
mod sets;
mod shading;
mod solids;
mod spread;
mod studies;
mod surveying;
mod terrain;
mod values;
mod walls;

use crate::node::Registry;
use std::sync::LazyLock;

pub fn registry() -> &'static Registry {
    static REGISTRY: LazyLock<Registry> = LazyLock::new(|| {
        let families = [
            solids::specs,
            outlines::specs,
            forms::specs,
            arrange::specs,
            spread::specs,
            fit::specs,
            booleans::specs,
            asking::specs,
            neighbours::specs,
            studies::specs,
            apart::specs,
            plans::specs,
            walls::specs,
            facades::specs,
            cladding::specs,
            roofs::specs,
            elements::specs,
            fields::specs,
            terrain::specs,
            paint::specs,
            shading::specs,
            reshape::specs,
            values::specs,
            imports::specs,
        ];
        Registry::new(families.iter().flat_map(|family| family()))
    });
    &REGISTRY
}
