//! The boundaries to which inserted blocks are clipped, as by AutoCAD's XCLIP.

use super::records::{FORMAT, Record, Value, code};
use crate::exchange::import::error::{Result, malformed};
use crate::exchange::import::outlines::feature::FeatureGeometry;
use crate::geometry::boolean::{Operation, combine_regions};
use crate::geometry::planar::{self, overlay::Overlay};
use crate::geometry::{Plane, Region};
use glam::{DAffine3, DVec2, DVec3};
use rustc_hash::FxHashMap;

const OWNER: i32 = 330;
const MATRICES: i32 = 40;
const IS_ENABLED: i32 = 71;

/// Each boundary, in its block's coordinates, by the handle of the insert that it clips.
pub fn boundaries(objects: &[Record]) -> FxHashMap<u64, Vec<DVec3>> {
    let owner = |record: &Record| record.values(OWNER).next().and_then(Value::handle);
    let dictionaries = objects.iter().filter(|record| record.kind == "DICTIONARY");
    let owners: FxHashMap<u64, u64> =
        dictionaries.filter_map(|record| record.handle().zip(owner(record))).collect();
    // A filter lies in a dictionary within the insert's own.
    let insert = |filter: &Record| owners.get(owners.get(&owner(filter)?)?).copied();
    let filters = objects.iter().filter(|record| record.kind == "SPATIAL_FILTER");
    let enabled = filters.filter(|filter| filter.number(IS_ENABLED) != Some(0.0));
    enabled.filter_map(|filter| Some((insert(filter)?, boundary(filter)))).collect()
}

fn boundary(filter: &Record) -> Vec<DVec3> {
    // Two matrices end the list, each as three rows of four. The first leads into the block.
    let numbers: Vec<f64> = filter.numbers(MATRICES).collect();
    let into_block = numbers.last_chunk::<24>().map_or(DAffine3::IDENTITY, |rows| {
        DAffine3::from_cols_array_2d(&[0, 1, 2, 3].map(|column| [0, 4, 8].map(|row| rows[row + column])))
    });
    let points = match filter.points(code::POINT)[..] {
        [from, to] => vec![from, from.with_x(to.x), to, to.with_x(from.x)],
        ref ring => ring.to_vec(),
    };
    points.into_iter().map(|point| into_block.transform_point3(point)).collect()
}

/// A boundary in the drawing, seen from above.
pub struct Clip {
    /// The region is relative to this, for precision at map coordinates.
    origin: DVec2,
    /// `None` if the boundary holds nothing.
    region: Option<Region>,
}

/// One that is inverted runs round the outside and back, so crossing any line leads in or out.
fn filled(ring: impl Iterator<Item = DVec2>) -> Result<Option<Region>> {
    let mut overlay = Overlay::default();
    overlay.add_ring(0, &Vec::from_iter(ring));
    overlay.node()?;
    Ok(Region::from_outline(Plane::Wall, overlay.outline(|cover| cover.winding(0) % 2 != 0)))
}

impl Clip {
    pub fn new(boundary: &[DVec3], matrix: &DAffine3) -> Result<Self> {
        let points = || boundary.iter().map(|&point| matrix.transform_point3(point).truncate());
        let origin = points().next().unwrap_or_default();
        Ok(Self { origin, region: filled(points().map(|point| point - origin))? })
    }

    /// What is left of a line or of a polygon.
    pub fn applied(&self, geometry: FeatureGeometry) -> Result<Vec<FeatureGeometry>> {
        let Some(region) = &self.region else { return Ok(Vec::new()) };
        let flat = |point: &DVec3| point.truncate() - self.origin;
        let FeatureGeometry::Polygon(rings) = &geometry else {
            let lines = geometry.rings().iter().flat_map(|line| self.pieces_of(region, line));
            return Ok(lines.map(FeatureGeometry::Line).collect());
        };
        let is_within = |[from, to]: [DVec3; 2]| {
            from == to || region.spans_along([flat(&from), flat(&to)]) == [[0.0, 1.0]]
        };
        if region.rings.len() == 1 && rings.iter().all(|ring| planar::around(ring).all(is_within)) {
            return Ok(vec![geometry]);
        }
        let mut regions = Vec::new();
        for ring in rings {
            regions.extend(filled(ring.iter().map(flat))?);
        }
        let Some(whole) = combine_regions(&regions, Operation::Subtract).map_err(malformed(FORMAT))? else {
            return Ok(Vec::new());
        };
        let left =
            combine_regions(&[whole, region.clone()], Operation::Intersect).map_err(malformed(FORMAT))?;
        let lifted = |ring: &Vec<DVec2>| {
            ring.iter().map(|point| (point + self.origin).extend(rings[0][0].z)).collect()
        };
        let polygon = |piece: Region| FeatureGeometry::Polygon(piece.rings.iter().map(lifted).collect());
        Ok(left.iter().flat_map(Region::pieces).map(polygon).collect())
    }

    fn pieces_of(&self, region: &Region, line: &[DVec3]) -> Vec<Vec<DVec3>> {
        let mut pieces: Vec<Vec<DVec3>> = Vec::new();
        for &[from, to] in line.array_windows() {
            for span in region.spans_along([from, to].map(|end| end.truncate() - self.origin)) {
                let [start, end] = span.map(|share| if share == 1.0 { to } else { from.lerp(to, share) });
                match pieces.last_mut().filter(|piece| piece.last() == Some(&start)) {
                    Some(piece) => piece.push(end),
                    None => pieces.push(vec![start, end]),
                }
            }
        }
        pieces
    }
}
