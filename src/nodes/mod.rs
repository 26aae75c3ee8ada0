//! Every kind of node, one file for each family. They are thin: the mathematics is in `geometry`.

mod arrange;
mod booleans;
mod buildings;
mod fields;
mod finish;
mod forms;
mod imports;
mod operands;
mod outlines;
mod solids;
mod spread;
mod terrain;
mod values;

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
            booleans::specs,
            buildings::specs,
            fields::specs,
            terrain::specs,
            finish::specs,
            values::specs,
            imports::specs,
        ];
        Registry::new(families.iter().flat_map(|family| family()))
    });
    &REGISTRY
}
