//! Making the picture of one sheet.

use super::annotation::{rooms, stairs, swings};
use super::beyond::Beyond;
use super::cut::{self, Cut};
use super::error::DrawingError;
use super::facades::Laid;
use super::faces::{self, Face};
use super::layer::{self, Layer, Line, Pen, StrokeSet};
use super::layout::{Annotation, Layout};
use super::picture::{Facade, Picture, Site, Slope, Walls};
use super::subject::{Subject, part_name};
use super::view::{Sheet, SheetKind};
use super::{lines, site, slopes};
use crate::geometry::boolean::{Operation, combine_regions};
use crate::geometry::{Bounds, Plane, Region};
use crate::shape::{Class, Geometry, Item};
use glam::DVec2;
use rustc_hash::FxHashSet;

/// In metres. A larger model is drawn at too small a scale for strings of dimensions, courses or marks.
const LARGEST_DETAILED: f64 = 400.0;
/// At a smaller scale a window's frame is thinner than the pen, so plans show only its opening.
const SMALLEST_WITH_JOINERY: f64 = 1000.0;

/// The items that one sheet may show, for each output.
struct Drafter<'a> {
    subject: &'a Subject,
    sheet: &'a Sheet,
    layout: &'a Layout,
    items: Vec<Vec<Item>>,
}

#[derive(Default)]
struct CutSide<'a> {
    layers: Vec<Layer>,
    faces: Vec<Face>,
    /// The whole of each solid that is cut.
    solids: Vec<&'a Item>,
    piercing_paths: usize,
}

#[derive(Default)]
struct FarSide {
    layers: Vec<Layer>,
    facade: Facade,
    slopes: Vec<Slope>,
    site: Site,
}

impl Subject {
    pub(super) fn picture(&self, sheet: &Sheet, layout: &Layout) -> Result<Picture, DrawingError> {
        let view = &sheet.view;
        let drafter = Drafter { subject: self, sheet, layout, items: self.items_on(sheet, layout) };
        let cut = if view.is_cut { drafter.cut_side()? } else { CutSide::default() };
        let shows_beyond = view.shows_beyond
            && (layout.shows(Annotation::Beyond) || sheet.kind == SheetKind::Elevation || !view.is_cut);
        let FarSide { mut layers, facade, slopes, site } =
            if shows_beyond { drafter.far_side(&cut)? } else { FarSide::default() };
        let walls = if sheet.kind == SheetKind::FloorPlan && layout.shows(Annotation::Dimensions) {
            drafter.walls(&cut)?
        } else {
            Walls::default()
        };
        layers.extend(cut.layers);
        if layers.is_empty() {
            return Err(if view.shows_beyond { DrawingError::NothingSeen } else { DrawingError::NothingCut });
        }
        let is_labelled = matches!(sheet.kind, SheetKind::FloorPlan | SheetKind::Section)
            && layout.shows(Annotation::Spaces);
        Ok(Picture {
            sheet: sheet.clone(),
            extent: layer::extent(&layers),
            layers,
            hatches: cut.faces.iter().filter_map(|face| face.material.clone()).collect(),
            has_ground: cut.faces.iter().any(|face| face.class == Some(Class::Terrain)),
            solids: cut
                .faces
                .into_iter()
                .filter(|face| face.class != Some(Class::Space))
                .map(|face| face.region)
                .collect(),
            walls,
            rooms: if is_labelled { rooms::outlines(self, view)? } else { Vec::new() },
            facade,
            slopes,
            site,
            warning: if view.shows_beyond { None } else { cut::warning(cut.piercing_paths) },
            levelled: None,
            obstacles: Default::default(),
        })
    }

    pub(super) fn is_too_small_for_joinery(&self, layout: &Layout) -> bool {
        let size = self.built.map_or(0.0, |built| Plane::Plan.project(built.size()).max_element());
        !layout.is_bare && layout.least_scale(size) > SMALLEST_WITH_JOINERY
    }

    /// For each output.
    fn items_on(&self, sheet: &Sheet, layout: &Layout) -> Vec<Vec<Item>> {
        let view = &sheet.view;
        let lacks_joinery = view.is_plan() && self.is_too_small_for_joinery(layout);
        let leaves = if layout.shows(Annotation::Swings) && !lacks_joinery {
            swings::leaves(self, view)
        } else {
            FxHashSet::default()
        };
        let is_in_window = |item: &Item| {
            let on_page =
                || Bounds::of_flat(item.rough_bounds().corners().map(|corner| view.on_page(corner)));
            sheet.window.is_none_or(|window| Bounds::of_flat(window).touches(&on_page()))
        };
        let is_left_out = |item: &Item| match sheet.kind {
            SheetKind::Elevation => item.is_context(),
            _ if lacks_joinery => matches!(item.class(), Some(Class::Window | Class::Door)),
            _ => item.class() == Some(Class::Door) && leaves.contains(&part_name(item)),
        };
        let of_output = |(name, shapes): &(smol_str::SmolStr, crate::shape::Shapes)| {
            let mut items = match sheet.lowest {
                None => shapes.items().into_owned(),
                Some(lowest) => {
                    let Bounds { min, max } = self.bounds;
                    let mut items = shapes.near(&Bounds {
                        min: min.with_y(lowest),
                        max: max.with_y(view.plane.frame.translation.y),
                    });
                    let roofs = self
                        .of_class(Class::Roof)
                        .filter(|roof| roof.output == *name)
                        .flat_map(|roof| &roof.parts);
                    items.extend(roofs.filter(|part| part.rough_bounds().max.y < lowest).cloned());
                    items
                }
            };
            items.retain(|item| !item.is_map_cell() && !is_left_out(item) && is_in_window(item));
            items
        };
        self.outputs.iter().map(of_output).collect()
    }
}

impl Drafter<'_> {
    fn cut_side(&self) -> Result<CutSide<'_>, DrawingError> {
        let Self { subject, sheet, layout, .. } = *self;
        // A plan shows a stair by its symbol, and not where it happens to be cut.
        let has_symbols = sheet.kind == SheetKind::FloorPlan && layout.shows(Annotation::Stairs);
        let symbols = if has_symbols { stairs::parts(subject, &sheet.view) } else { FxHashSet::default() };
        let is_cut = |item: &&Item| {
            let is_wanted = match item.geometry {
                Geometry::Mesh(_) => {
                    subject.draws(item)
                        && !(item.class() == Some(Class::Stair) && symbols.contains(&part_name(item)))
                }
                _ => layout.shows(Annotation::Outlines),
            };
            is_wanted && sheet.view.plane.meets(&item.rough_bounds())
        };
        let mut side = CutSide::default();
        let mut is_structure = Vec::new();
        for ((name, _), items) in subject.outputs.iter().zip(&self.items) {
            let cut = Cut::of(name, &Vec::from_iter(items.iter().filter(is_cut)), &sheet.view)?;
            let mut faces = faces::of_solids(subject, &cut.solids, &sheet.view, layout)?;
            if let Some([min, max]) = sheet.window {
                for face in std::mem::take(&mut faces) {
                    let left = combine_regions(
                        &[face.region.clone(), Region::between(Plane::Wall, min, max)],
                        Operation::Intersect,
                    )?;
                    faces.extend(left.map(|region| face.with_region(region)));
                }
            }
            let lines = StrokeSet { lines: self.cropped(cut.lines), ..StrokeSet::new(Pen::CUT_LINE) };
            let layer = Layer::of(name.as_str(), faces.iter().map(|face| face.filled(layout)).chain([lines]));
            is_structure.extend(layer.map(|layer| (faces.iter().any(Face::is_structure), layer)));
            side.piercing_paths += cut.piercing_paths;
            side.solids.extend(cut.solids.iter().map(|(_, whole)| whole));
            side.faces.extend(faces);
        }
        // Joinery that lies within a wall must not show through it.
        is_structure.sort_by_key(|(is_structure, _)| *is_structure);
        side.layers = is_structure.into_iter().map(|(_, layer)| layer).collect();
        Ok(side)
    }

    fn far_side(&self, cut: &CutSide) -> Result<FarSide, DrawingError> {
        let Self { subject, sheet, layout, .. } = *self;
        let items = self
            .items
            .iter()
            .enumerate()
            .flat_map(|(output, items)| items.iter().map(move |item| (output, item)));
        let mut site = Site::default();
        let mut ground = Vec::new();
        let mut has_edges = |item| {
            let boundary = (sheet.kind == SheetKind::SitePlan).then(|| subject.boundary(item, &sheet.view));
            match boundary {
                Some(Some(ring)) => site.boundaries.push(ring),
                Some(None) if subject.has_relief(item) => ground.push(item),
                _ => return subject.draws(item),
            }
            false
        };
        let mut beyond =
            Beyond::new(&sheet.view, &subject.bounds, items.filter(|(_, item)| has_edges(*item)));
        let contours =
            sheet.window.map(|window| site::lay_contours(&mut beyond, &ground, window)).unwrap_or_default();
        let mut laid = Laid::default();
        if sheet.kind == SheetKind::Elevation && self.size() < LARGEST_DETAILED {
            if layout.shows(Annotation::Materials) {
                laid.materials(&mut beyond, self.size());
            }
            laid.fillings(&mut beyond, &subject.takeoff.elements);
        }

        let has_falls = sheet.kind == SheetKind::RoofPlan && self.size() < LARGEST_DETAILED;
        let slopes = if has_falls { slopes::lay(&mut beyond) } else { Vec::new() };

        let faces: Vec<Region> = cut.faces.iter().map(|face| face.region.clone()).collect();
        let drawn: Vec<[DVec2; 2]> =
            cut.layers.iter().flat_map(|layer| &layer.stroke_sets).flat_map(StrokeSet::segments).collect();
        let mut visible = beyond.visible(subject.outputs.len(), &faces, &drawn, &subject.cancel)?;
        for segments in visible.edges.iter_mut().chain(&mut visible.overlays) {
            *segments = self.within_window(std::mem::take(segments));
        }
        site.contours = contours
            .into_iter()
            .map(|(level, overlay)| (level, std::mem::take(&mut visible.overlays[overlay])))
            .collect();
        let mut layers = Vec::new();
        for (((name, _), segments), items) in subject.outputs.iter().zip(&visible.edges).zip(&self.items) {
            let is_faint = sheet.kind == SheetKind::SitePlan && items.iter().all(Item::is_context);
            let stroke_set = StrokeSet {
                lines: lines::polylines(segments),
                ..StrokeSet::new(if is_faint { Pen::FAINT } else { Pen::BEYOND })
            };
            layers.extend(Layer::of(format!("{name}-beyond"), [stroke_set]));
        }
        let seen = slopes.into_iter().filter(|(overlay, _)| !visible.overlays[*overlay].is_empty());
        let slopes = seen.map(|(_, slope)| slope).collect();
        Ok(FarSide { layers, facade: laid.seen(&mut visible), slopes, site })
    }

    fn walls(&self, cut: &CutSide) -> Result<Walls, DrawingError> {
        let has_walls = cut.faces.iter().any(|face| face.class == Some(Class::Wall));
        let counts = |class: Option<Class>| {
            if has_walls { class == Some(Class::Wall) } else { class != Some(Class::Terrain) }
        };
        let faces = cut
            .faces
            .iter()
            .filter(|face| counts(face.class) && (has_walls || !face.is_joinery() || cut.faces.len() == 1));
        let regions: Vec<Region> = faces.map(|face| face.region.clone()).collect();
        let walls: Vec<&Item> = cut.solids.iter().copied().filter(|solid| counts(solid.class())).collect();
        let unpierced = match self.size() {
            LARGEST_DETAILED.. => None,
            _ if has_walls => faces::unpierced(&walls, &self.sheet.view)?,
            _ => combine_regions(&regions, Operation::Union)?,
        };
        Ok(Walls { cut: regions, unpierced })
    }

    /// Of the buildings, or else of all.
    fn size(&self) -> f64 {
        self.subject.built.unwrap_or(self.subject.bounds).size().max_element()
    }

    fn within_window(&self, segments: Vec<[DVec2; 2]>) -> Vec<[DVec2; 2]> {
        let Some([min, max]) = self.sheet.window else { return segments };
        let window = Region::between(Plane::Wall, min, max);
        let inside = |[from, to]: [DVec2; 2]| {
            window.spans_along([from, to]).into_iter().map(move |span| span.map(|share| from.lerp(to, share)))
        };
        segments.into_iter().flat_map(inside).collect()
    }

    fn cropped(&self, lines: Vec<Line>) -> Vec<Line> {
        if self.sheet.window.is_none() {
            return lines;
        }
        lines::polylines(
            &self.within_window(StrokeSet { lines, ..StrokeSet::new(Pen::NOTE) }.segments().collect()),
        )
    }
}
