//! Every size limit, in one place. `docs/limits.md` lists them, and a test keeps the two in step.

use super::words::grouped;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Limit {
    pub most: usize,
    /// What is counted, in the plural.
    pub of: &'static str,
    pub advice: &'static str,
}

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("over the limit of {} {}: {}", grouped(.0.most), .0.of, .0.advice)]
pub struct OverLimit(pub &'static Limit);

impl Limit {
    pub fn check(&'static self, count: usize) -> Result<(), OverLimit> {
        if count <= self.most { Ok(()) } else { Err(OverLimit(self)) }
    }
}

macro_rules! limits {
    ($($name:ident: $most:expr, $of:literal, $advice:literal;)*) => {
        $(pub static $name: Limit = Limit { most: $most, of: $of, advice: $advice };)*
        #[cfg(test)]
        pub static ALL: &[&Limit] = &[$(&$name),*];
    };
}

limits! {
    FILE_BYTES: 64 << 20, "bytes in a graph file", "split the graph";
    NESTING: 64, "levels of brackets", "use fewer brackets";
    EXPRESSION_LENGTH: 10_000, "characters in an expression", "work out a part of it in a `tag` node";
    TEXT_LENGTH: 100_000, "bytes in a joined text", "join shorter texts";
    GROUP_DEPTH: 32, "groups within groups", "nest fewer groups";
    ITEMS: 2_000_000, "items on one wire", "lower a count, or widen a spacing";
    POINTS: 1_000_000, "points in one outline or path", "use fewer segments";
    CORNERS: 10_000, "corners in a region to offset or roof", "use fewer segments";
    FLOOR_CORNERS: 1_000, "corners in a floor to lay out", "use fewer segments";
    ROUTE: 100, "straight pieces in a drawn corridor", "use fewer segments";
    CROSSINGS: 8_000_000, "crossings in one boolean", "combine fewer shapes at once, or only `merge` them";
    SEGMENTS: 10_000_000, "segments in the outlines and paths that one node joins", "use fewer segments, or fewer copies";
    ROAD_LENGTH: 5_000_000, "metres of road for one `level`", "level a part of the map";
    FIELD_SIZE: 500, "field nodes behind one field", "use each field in fewer places, and give one `distance` all the solids";
    VOXEL_CELLS: 10_500_000, "cells in the largest side of a voxel grid", "use a larger cell or smaller bounds";
    TRIANGLES: 40_000_000, "triangles of distinct geometry", "use fewer segments, or copy one shape";
    BAKED_TRIANGLES: 100_000_000, "triangles in a format without instances", "export GLB instead";
    DRAWN_TRIANGLES: 30_000_000, "triangles in one drawing, copies included", "draw fewer outputs, or a part of the model";
    STUDY_CELLS: 2_000_000, "cells in one study", "use a larger `cell`, or study fewer surfaces";
    STUDY_RAYS: 4_000_000_000, "rays in one study", "use a larger `cell`, or fewer days, times or patches";
    COORDINATE: 100_000_000, "metres from the origin", "check the sizes and their units";
    IMPORT_BYTES: 2 << 30, "bytes in an imported file", "split or thin out the file";
    IMPORT_POINTS: 20_000_000, "points in an imported drawing", "raise `tolerance`, or split the file";
    PIXELS: 1 << 28, "pixels in a heightmap", "crop or shrink the picture";
    TEXTURE_SIDE: 16_384, "pixels along a side of a texture", "shrink the picture";
    GROUP_RUNS: 1_000_000, "different runs of groups in one evaluation", "nest fewer `for_each` calls, or give more of them equal inputs";
    WORK: 40_000_000, "items made in one evaluation, by all nodes together", "lower a count, or multiply items later in the graph";
    VARIANTS: 100_000, "variants in one command", "list fewer values, or use `--shard`";
    CHECK_RUNS: 100_000, "combinations in one check", "list fewer values in `over`";
}

/// What the memo keeps between evaluations.
pub const MEMO_BYTES: usize = 512 << 20;

/// Past this many cells the box grid gives way to another route.
pub const GRID_CELLS: usize = 1 << 25;
