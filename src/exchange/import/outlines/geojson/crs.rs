//! What a GeoJSON file's coordinates are: by its `crs`, by their sizes, or by the user's word.

use crate::base::words::{rounded, shortened};
use crate::exchange::geodesy::{Definition, Grid, WEB_MERCATOR};
use crate::exchange::import::error::{ImportError, Result};
use crate::exchange::import::outlines::feature::{FeatureSet, FileCoordinates};
use crate::exchange::import::outlines::options::{Anchor, DrawingUnit, OutlineOptions};
use crate::geometry::Bounds;
use glam::{DVec2, DVec3, Vec3Swizzles};
use serde_json::Value;

/// EPSG's codes, Esri's, and the one that was used before either.
const WEB_MERCATOR_CODES: [u32; 5] = [WEB_MERCATOR, 3785, 102_100, 102_113, 900_913];

/// No site is wider than this many degrees, and few are narrower than this many metres.
const WIDEST_SITE: f64 = 1.0;

#[derive(Clone, Copy, PartialEq)]
enum System {
    Unnamed,
    Unknown,
    Geographic,
    WebMercator,
    /// With the metres in its unit.
    Projected(f64),
}

/// A coordinate reference system.
pub struct Crs {
    name: String,
    code: Option<u32>,
    system: System,
}

impl Crs {
    pub fn of(member: &Value) -> Self {
        if member.is_null() {
            return Self { name: String::new(), code: None, system: System::Unnamed };
        }
        let named = member.pointer("/properties/name").unwrap_or(member);
        let name = named.as_str().map_or_else(|| named.to_string(), str::to_owned);
        // Of a compound system, the first code is the horizontal one. Well-known text is full of other numbers.
        let mut words = name.split(|letter: char| !letter.is_alphanumeric() && letter != '.');
        let code =
            words.find_map(|word| word.parse().ok().filter(|code| *code >= 2000 && !name.contains('[')));
        let system = match code {
            Some(code) => System::of(code),
            None if ["CRS84", "CRS83", "CRS27", "CRS:84"]
                .iter()
                .any(|word| name.to_uppercase().contains(word)) =>
            {
                System::Geographic
            }
            None => System::Unknown,
        };
        Self { name: shortened(&name), code, system }
    }

    /// Sets the drawing's unit, and leaves its points as east and north in that.
    pub fn apply(&self, drawing: &mut FeatureSet, options: &OutlineOptions) -> Result<()> {
        if let System::Projected(metres) = self.system {
            drawing.grid = self.code.zip(Some(metres));
        }
        if options.swap_axes {
            drawing.map_points(DVec3::yxz);
        }
        if let Some(DrawingUnit::Length(_)) = options.unit {
            drawing.metres = Some(options.metres_or(1.0)?);
            return Ok(());
        }
        if options.unit.is_none()
            && self.system == System::WebMercator
            && let Some(grid) = Grid::of(WEB_MERCATOR)
        {
            // Coordinates that are to stay as they are cannot go by way of degrees.
            if options.anchor == Anchor::Point(DVec2::ZERO) {
                drawing.metres = Some(options.metres_or(1.0)?);
                drawing.distorted_grid = Some(grid);
                return Ok(());
            }
            drawing.unproject(&grid)?;
            drawing.file_coordinates = FileCoordinates::WebMercator;
        }
        let is_known =
            options.unit.is_some() || matches!(self.system, System::Geographic | System::WebMercator);
        if read_as_degrees(drawing, is_known) {
            if !is_known && matches!(self.system, System::Projected(..)) {
                let name = &self.name;
                drawing.warnings.push(format!(
                    "its numbers look like degrees, and were read so despite {name}; set `unit`"
                ));
            }
            return Ok(());
        }
        if options.unit.is_some() {
            return Err(ImportError::Refused(
                "its coordinates are too large for degrees; change `unit`".to_owned(),
            ));
        }
        let bounds = drawing.bounds();
        if self.system == System::Unnamed && is_within(bounds, 180.0, 90.0) {
            let span = rounded(bounds.size().truncate().max_element(), 2);
            return Err(ImportError::Refused(format!(
                "it spans {span} units, which would be no site in degrees; set `unit` to \"m\", or to \"degrees\" if they are"
            )));
        }
        let metres = if let System::Projected(metres) = self.system { metres } else { 1.0 };
        drawing.metres = Some(options.metres_or(metres)?);
        if let Some((code, _)) = drawing.grid {
            drawing.distorted_grid =
                Grid::of(code).filter(|grid| grid.distorts_at(bounds.centre().truncate()));
        }
        drawing.warnings.extend(self.warning_for_lengths());
        Ok(())
    }

    fn warning_for_lengths(&self) -> Option<String> {
        let name = &self.name;
        let doubt = match self.system {
            System::Projected(_) => return None,
            System::Unnamed => "it is not in degrees and names no `crs`".to_owned(),
            System::Unknown => format!("its `crs` {name} is unknown"),
            System::Geographic | System::WebMercator => format!("its coordinates are too large for {name}"),
        };
        Some(format!("{doubt}, so metres are assumed; set `unit`"))
    }
}

impl System {
    fn of(code: u32) -> Self {
        if WEB_MERCATOR_CODES.contains(&code) {
            return Self::WebMercator;
        }
        match Definition::of(code) {
            Some(definition) if definition.is_in_degrees() => Self::Geographic,
            definition => definition.and_then(Definition::metres).map_or(Self::Unknown, Self::Projected),
        }
    }
}

fn is_within(bounds: Bounds, x: f64, y: f64) -> bool {
    bounds.is_empty() || bounds.min.abs().max(bounds.max.abs()).cmple(DVec3::new(x, y, f64::INFINITY)).all()
}

/// Whether the drawing is in degrees. If so, it is left with longitudes first, and in one piece.
fn read_as_degrees(drawing: &mut FeatureSet, is_known: bool) -> bool {
    let bounds = drawing.bounds();
    let Some(first) = drawing.points().next() else { return true };
    let is_swapped = !is_within(bounds, 360.0, 90.0);
    if is_swapped && !is_within(bounds, 90.0, 360.0) {
        return false;
    }
    let turned = |point: DVec3| if is_swapped { point.yxz() } else { point };
    // Longitudes jump by a whole turn at 180°, or at 0° where they are counted to 360°.
    let unwrapped = |point: DVec3| {
        let turns = ((turned(point).x - turned(first).x) / 360.0).round();
        turned(point) - DVec3::X * 360.0 * turns
    };
    if !is_known && Bounds::of(drawing.points().map(unwrapped)).size().truncate().max_element() > WIDEST_SITE
    {
        return false;
    }
    drawing.map_points(unwrapped);
    if is_swapped {
        let warning =
            "its latitudes come before its longitudes, so the two were swapped; `swap_axes` settles that";
        drawing.warnings.push(warning.to_owned());
    }
    true
}
