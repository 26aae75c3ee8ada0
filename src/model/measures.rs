//! The figures of one output.

use crate::base::cancel::{Cancel, Cancelled};
use crate::node::Flow;
use crate::shape::{Figures, Scalar};
use smol_str::SmolStr;

/// Sums over an output's items, in metres.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Measures {
    /// How many items the output holds.
    pub items: usize,
    /// Every copy counts.
    pub triangles: usize,
    /// Of the solids.
    pub volume: f64,
    /// All round solids, and one side of sheets and regions.
    pub area: f64,
    /// Along paths and around regions.
    pub length: f64,
    /// Every item is a solid whose edges pair up exactly.
    pub closed: bool,
    /// Connected surfaces, cavities included.
    pub shells: usize,
    /// Through-holes.
    pub genus: usize,
    /// The least x, y and z; `None` if there are no items.
    pub min: Option<[f64; 3]>,
    /// The greatest x, y and z.
    pub max: Option<[f64; 3]>,
    /// Of geometry, placement and materials. It is the same warm or cold and on any number of threads, but
    /// may differ between versions of Corbel.
    pub digest: String,
    /// The number, if the output carries one instead of shapes.
    pub value: Option<f64>,
}

impl Measures {
    pub(crate) fn of(flow: &Flow) -> Self {
        let digest = flow.shapes().cloned().unwrap_or_default().fingerprint().to_string();
        let measures = Self::without_digest(flow, &Cancel::default()).expect("nothing else can cancel it");
        Self { digest, ..measures }
    }

    /// All that a check can ask. A city takes a while, and the next edit must not wait for that.
    pub(crate) fn without_digest(flow: &Flow, cancel: &Cancel) -> Result<Self, Cancelled> {
        let (figures, topology) = flow.shapes().cloned().unwrap_or_default().survey(cancel)?;
        let Figures { items, triangles, volume, area, length, bounds } = figures;
        let corner = |corner: glam::DVec3| (!bounds.is_empty()).then(|| (corner + 0.0).to_array());
        Ok(Self {
            items,
            triangles,
            volume,
            area,
            length,
            closed: topology.closed,
            shells: topology.shells,
            genus: topology.genus,
            min: corner(bounds.min),
            max: corner(bounds.max),
            digest: String::new(),
            value: flow.number(),
        })
    }

    /// The names that a check may use.
    pub(crate) fn named(&self) -> Vec<(SmolStr, Scalar)> {
        let mut named: Vec<(SmolStr, Scalar)> = vec![("closed".into(), self.closed.into())];
        let counts = [
            ("items", self.items),
            ("triangles", self.triangles),
            ("shells", self.shells),
            ("genus", self.genus),
        ];
        named.extend(counts.map(|(name, count)| (name.into(), count.into())));
        let numbers = [("volume", self.volume), ("area", self.area), ("length", self.length)].into_iter();
        let corners = [(["min_x", "min_y", "min_z"], self.min), (["max_x", "max_y", "max_z"], self.max)];
        let corners =
            corners.into_iter().flat_map(|(names, corner)| names.into_iter().zip(corner.unwrap_or_default()));
        named.extend(
            numbers
                .chain(corners)
                .chain(self.value.map(|value| ("value", value)))
                .map(|(name, number)| (name.into(), number.into())),
        );
        named
    }
}
