//! The solids that are cut, as filled figures on the page.

use super::cut;
use super::hatch::{self, Hatch};
use super::layer::{Pen, StrokeSet};
use super::layout::{Annotation, Layout};
use super::subject::Subject;
use super::view::View;
use crate::base::digest::Digest;
use crate::geometry::planar::overlay::Overlay;
use crate::geometry::query::silhouette::silhouette;
use crate::geometry::{Plane, Region, Result};
use crate::shape::{Class, Item};
use indexmap::IndexMap;
use smol_str::SmolStr;

/// The solids of one output that look alike, as one figure.
pub struct Face {
    pen: Pen,
    pub material: Option<(SmolStr, Hatch)>,
    pub class: Option<Class>,
    pub region: Region,
}

impl Face {
    pub fn is_joinery(&self) -> bool {
        self.pen == Pen::CUT_JOINERY
    }

    pub fn is_structure(&self) -> bool {
        self.pen == Pen::CUT_STRUCTURE
    }

    pub fn with_region(self, region: Region) -> Self {
        Self { region, ..self }
    }

    /// `turn` is that of its hatch, in degrees.
    pub fn filled(&self, layout: &Layout, turn: f64) -> StrokeSet {
        let hatch = self.material.as_ref().map(|(_, hatch)| hatch.turned(turn));
        let pen = match hatch {
            _ if !layout.shows(Annotation::Fills) => Pen { fill: 0xff, ..self.pen },
            Some(hatch) => Pen { width: 0.25, fill: hatch.tone, ..self.pen },
            None => self.pen,
        };
        let solids = self.region.pieces().into_iter().map(|piece| piece.rings).collect();
        StrokeSet { solids, hatch, ..StrokeSet::new(pen) }
    }
}

/// `solids` are the regions in which those are cut, each with the item that it is cut from.
pub fn of_solids(
    subject: &Subject,
    solids: &[(Item, &Item)],
    view: &View,
    layout: &Layout,
) -> Result<Vec<Face>> {
    let is_hatched = layout.shows(Annotation::Fills) && layout.shows(Annotation::Materials);
    let mut alike = IndexMap::<Digest, (Pen, Option<(SmolStr, Hatch)>, Option<Class>, Overlay)>::new();
    for (index, (cut, whole)) in solids.iter().enumerate() {
        let class = if subject.is_ground(whole) { Some(Class::Terrain) } else { whole.class() };
        let pen = match class {
            Some(Class::Wall)
                if is_hatched && hatch::substance(whole).is_some_and(|name| hatch::is_cavity(&name)) =>
            {
                Pen::CUT_JOINERY
            }
            Some(
                Class::Window | Class::Door | Class::Railing | Class::Space | Class::Panel | Class::Furniture,
            ) => Pen::CUT_JOINERY,
            Some(
                Class::Roof | Class::Stair | Class::Terrain | Class::Balcony | Class::Other | Class::Context,
            ) => Pen::CUT_MASS,
            _ => Pen::CUT_STRUCTURE,
        };
        let material = is_hatched.then(|| subject.hatch_of(whole)).flatten();
        // Only these classes matter to what is drawn later.
        let class = class.filter(|class| matches!(class, Class::Wall | Class::Space | Class::Terrain));
        let apart =
            (layout.is_bare.then_some(index), (class == Some(Class::Space)).then_some(whole.identity));
        let name = material.as_ref().map(|(name, _)| name);
        let look = Digest::of(&((pen.fill, class.map(|class| class as u8)), (&whole.materials, name), apart));
        let (.., overlay) = alike.entry(look).or_insert_with(|| (pen, material, class, Overlay::default()));
        cut::rings(cut, view).iter().for_each(|ring| overlay.add_ring(0, ring));
    }
    let mut faces = Vec::new();
    for (pen, material, class, mut overlay) in alike.into_values() {
        overlay.node()?;
        let region = Region::from_outline(Plane::Wall, overlay.outline(|cover| cover.winding(0) != 0));
        faces.extend(region.map(|region| Face { pen, material, class, region }));
    }
    faces.sort_by_key(|face| std::cmp::Reverse(face.pen.fill));
    Ok(faces)
}

/// Some walls from above, as they were before their openings were cut.
pub fn unpierced(walls: &[&Item], view: &View) -> Result<Option<Region>> {
    let frame = view.frame();
    let mut meshes = Vec::new();
    for wall in walls {
        // The cuts of a union are those of several solids.
        let construction = wall.record().map(|record| &record.construction).filter(|own| own.lines.len() < 2);
        meshes.extend(match construction.and_then(|own| own.cuttings.first()) {
            Some(cutting) => {
                let blank = &cutting.what.blank;
                blank.what.surface().zip(Some(wall.frame_in(&frame) * cutting.matrix * blank.matrix))
            }
            None => wall.geometry.surface().zip(Some(wall.matrix_in(&frame))),
        });
    }
    silhouette(meshes, Plane::Wall)
}
