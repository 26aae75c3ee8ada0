//! The model's own lines in one view, which do not depend on the scale.

use super::annotation::{labels, swings};
use super::cut::{self, Cut};
use super::error::DrawingError;
use super::layer::{Layer, Line, Pen, StrokeSet};
use super::layout::{Annotation, Layout};
use super::lines;
use super::subject::Subject;
use super::view::{Picture, Sheet, View};
use crate::base::digest::Digest;
use crate::geometry::hidden::{self, Body, Scene, Seen, Segment};
use crate::geometry::planar::overlay::Overlay;
use crate::geometry::{self, Bounds, FLUSH, Plane, Region};
use crate::shape::{Class, CuttingPlane, Geometry, Item, Shapes};
use glam::{DAffine3, DVec2};
use indexmap::IndexMap;

/// The solids of one output that are cut and look alike, as one figure on the page.
struct Face {
    pen: Pen,
    standing: Standing,
    region: Region,
}

/// How much dimensions rely on a solid, the most first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Standing {
    /// From a `wall` node, as gables and dormers are not.
    DrawnWall,
    Wall,
    Other,
}

impl Standing {
    fn of(item: &Item) -> Self {
        match item
            .element
            .as_ref()
            .map(|element| &element.record)
            .filter(|record| record.class == Some(Class::Wall))
        {
            Some(record) if record.construction.lines.is_empty() => Self::Wall,
            Some(_) => Self::DrawnWall,
            None => Self::Other,
        }
    }
}

impl Subject {
    pub(super) fn picture(&self, sheet: &Sheet, layout: &Layout) -> Result<Picture, DrawingError> {
        let view = &sheet.view;
        let leaves =
            if layout.shows(Annotation::Swings) { swings::leaves(self, view) } else { Default::default() };
        let is_elevation = !view.is_cut && !view.is_plan();
        let is_shown = |item: &Item| {
            self.draws(item) && !(is_elevation && item.is_context()) && !leaves.contains(&swings::name(item))
        };
        let mut cuts = Vec::new();
        let mut faces = Vec::new();
        let mut piercing_paths = 0;
        for (name, shapes) in self.outputs.iter().filter(|_| view.is_cut) {
            let is_cut = |item: &Item| {
                let is_wanted = match item.geometry {
                    Geometry::Mesh(_) => is_shown(item),
                    _ => layout.shows(Annotation::Outlines) && !item.is_map_cell(),
                };
                is_wanted && view.plane.meets(&item.rough_bounds())
            };
            let shapes: Shapes = shapes.iter().filter(is_cut).collect();
            let cut = Cut::of(name, &shapes, view)?;
            let own = cut_faces(&cut.solids, view, layout)?;
            let filled = |face: &Face| StrokeSet {
                solids: face.region.pieces().into_iter().map(|piece| piece.rings).collect(),
                ..StrokeSet::new(if layout.shows(Annotation::Fills) {
                    face.pen
                } else {
                    Pen { fill: 0xff, ..face.pen }
                })
            };
            let lines = StrokeSet { lines: cut.lines, ..StrokeSet::new(Pen::CUT_LINE) };
            cuts.extend(Layer::of(name.as_str(), own.iter().map(filled).chain([lines])));
            piercing_paths += cut.piercing_paths;
            faces.extend(own);
        }
        // Joinery that lies within a wall must not show through it.
        cuts.sort_by_key(|layer| {
            layer.stroke_sets.iter().any(|stroke_set| stroke_set.pen.fill == Pen::CUT_STRUCTURE.fill)
        });

        let mut layers = Vec::new();
        if view.shows_beyond && (layout.shows(Annotation::Beyond) || !view.is_cut) {
            let regions: Vec<Region> = faces.iter().map(|face| face.region.clone()).collect();
            layers = self.beyond(view, &regions, &cuts, is_shown)?;
        }
        layers.extend(cuts);
        if layers.is_empty() {
            return Err(if view.shows_beyond { DrawingError::NothingSeen } else { DrawingError::NothingCut });
        }
        let surest = faces.iter().map(|face| face.standing).min();
        let walls =
            faces.into_iter().filter(|face| Some(face.standing) == surest).map(|face| face.region).collect();
        let warning = if view.shows_beyond { None } else { cut::warning(piercing_paths) };
        let is_labelled = view.is_cut && layout.shows(Annotation::Spaces);
        let rooms = if is_labelled { labels::rooms(self, view)? } else { Vec::new() };
        Ok(Picture { sheet: sheet.clone(), layers, walls, rooms, warning, levelled: None })
    }

    /// `faces` are those of the cut, and `cuts` what is drawn of it.
    fn beyond(
        &self,
        view: &View,
        faces: &[Region],
        cuts: &[Layer],
        is_shown: impl Fn(&Item) -> bool,
    ) -> Result<Vec<Layer>, DrawingError> {
        // The work is done near the origin, for precision at map coordinates.
        let near = View { plane: plane_near(view, &self.bounds), ..*view };
        let frame = near.frame();
        let offset = view.on_page(frame.translation);
        let mut items: Vec<(u32, Item, DAffine3)> = Vec::new();
        for (owner, (_, shapes)) in (0..).zip(&self.outputs) {
            for item in shapes.iter().filter(&is_shown) {
                let matrix = item.matrix_in(&frame);
                // What lies in the plane is drawn with the cut.
                if item.geometry.bounds().transformed(&matrix).min.z < -FLUSH {
                    items.push((owner, item, matrix));
                }
            }
        }
        let bodies: Vec<Body> =
            items.iter().filter_map(|(owner, item, matrix)| body(*owner, item, *matrix)).collect();
        let paths: Vec<Segment> =
            items.iter().flat_map(|(owner, item, matrix)| path(*owner, item, matrix)).collect();
        // Only a face with no area fails to move, and that hides nothing.
        let faces: Vec<Region> =
            faces.iter().filter_map(|face| face.mapped(|point| point - offset).ok()).collect();
        let seen = hidden::visible_lines(&Scene::new(&bodies, &paths, &faces, &self.cancel)?, &self.cancel)?;

        let drawn = cuts.iter().flat_map(|layer| &layer.stroke_sets).flat_map(StrokeSet::segments);
        let drawn: Vec<[DVec2; 2]> = drawn.map(|ends| ends.map(|end| end - offset)).collect();
        let mut by_output: Vec<Vec<[DVec2; 2]>> = vec![Vec::new(); self.outputs.len()];
        for Seen { ends, owner } in hidden::without_overlaps(&drawn, &seen) {
            by_output[owner as usize].push(ends);
        }
        let layer = |((name, _), segments): (&(smol_str::SmolStr, Shapes), Vec<[DVec2; 2]>)| {
            let mut lines: Vec<Line> = lines::polylines(&segments);
            lines.iter_mut().flat_map(|line| &mut line.points).for_each(|point| *point += offset);
            Layer::of(format!("{name}-beyond"), [StrokeSet { lines, ..StrokeSet::new(Pen::BEYOND) }])
        };
        Ok(self.outputs.iter().zip(by_output).filter_map(layer).collect())
    }
}

/// The view's plane about the model's middle. One that cuts nothing is put in front of it all.
fn plane_near(view: &View, bounds: &Bounds) -> CuttingPlane {
    let middle = if bounds.is_empty() { glam::DVec3::ZERO } else { bounds.centre().round() };
    let out = view.plane.normal();
    match view.is_cut {
        true => view.plane.beside(middle),
        false => CuttingPlane::new(middle + out * (bounds.size().length().min(1e9).ceil() + 2.0), out),
    }
}

fn body<'a>(owner: u32, item: &'a Item, matrix: DAffine3) -> Option<Body<'a>> {
    let mesh = item.geometry.surface()?;
    // A region keeps its outline, whatever it lies on.
    let apart = item.geometry.region().map(|_| item.identity);
    let paint = |slot: usize| Digest::of(&(item.materials.look(slot as u32), apart)).bits();
    let paints = (0..mesh.slot_count()).map(paint).collect();
    Some(Body {
        mesh,
        key: item.geometry.key(),
        matrix,
        paints,
        owner,
        is_never_curved: item.class() == Some(Class::Roof),
    })
}

fn path(owner: u32, item: &Item, matrix: &DAffine3) -> Vec<Segment> {
    let Geometry::Path(path) = &item.geometry else { return Vec::new() };
    let placed = |ends: [glam::DVec3; 2]| Segment {
        ends: ends.map(|end| matrix.transform_point3(end)),
        owner,
        is_path: true,
    };
    path.segments().map(placed).collect()
}

fn cut_faces(solids: &[Item], view: &View, layout: &Layout) -> geometry::Result<Vec<Face>> {
    let mut alike = IndexMap::<_, (Pen, Overlay)>::new();
    for (index, solid) in solids.iter().enumerate() {
        let pen = match solid.class() {
            Some(Class::Window | Class::Door | Class::Railing | Class::Space | Class::Panel) => {
                Pen::CUT_JOINERY
            }
            Some(
                Class::Roof | Class::Stair | Class::Terrain | Class::Balcony | Class::Other | Class::Context,
            ) => Pen::CUT_MASS,
            _ => Pen::CUT_STRUCTURE,
        };
        let room = (solid.class() == Some(Class::Space)).then_some(solid.identity);
        let apart = layout.is_bare.then_some(index);
        let look = (pen.fill, Standing::of(solid), Digest::of(&(&solid.materials, room, apart)));
        let (_, overlay) = alike.entry(look).or_insert_with(|| (pen, Overlay::default()));
        cut::rings(solid, view).iter().for_each(|ring| overlay.add_ring(0, ring));
    }
    let mut faces = Vec::new();
    for ((_, standing, _), (pen, mut overlay)) in alike {
        overlay.node()?;
        let region = Region::from_outline(Plane::Wall, overlay.outline(|cover| cover.winding(0) != 0));
        faces.extend(region.map(|region| Face { pen, standing, region }));
    }
    faces.sort_by_key(|face| std::cmp::Reverse(face.pen.fill));
    Ok(faces)
}
