//! What the studies share: sampling the items, in full or for a draft, and giving tags, figures and a map.

use crate::base::digest::Digest;
use crate::base::memo::Memoised;
use crate::base::{limits, memory};
use crate::geometry::Mesh;
use crate::node::{Context, Draft, ModelAxes, NodeError, Result, outputs};
use crate::shape::{Item, Material, Materials, Shapes, Tags, quantised};
use crate::study::{Cells, Light, Sample, Shade};
use crate::texture::{Legend, Quantity, Scale};
use glam::{DAffine3, DMat3, DVec3};
use smol_str::{SmolStr, format_smolstr};
use std::sync::Arc;

/// About what a draft casts. A study of under twice as many is made in full at once.
const DRAFT_RAYS: f64 = 150_000.0;
/// A sample that is nearer to its surface could be shaded by it, through rounding.
const LEAST_LIFT: f64 = 0.001;
pub const USUAL_LIFT: f64 = 0.1;

/// How many cells a study aims for if it is given no `cell`.
const USUAL_CELLS: f64 = 1024.0;
/// How many it then gives even a small item, so that a garden beside a park has more than one.
const CELLS_OF_SMALL_ITEM: f64 = 32.0;
/// In metres. It chooses no smaller cell.
const LEAST_USUAL_CELL: f64 = 0.25;

outputs! {
    StudyOutput {
        /// The items, in their order.
        Shapes: Shapes,
        /// A coloured item for each cell, with the same tag.
        Map: Shapes,
        /// Over the whole area.
        Mean: Number,
        /// How much of that area reaches `threshold`, from 0 to 1.
        Share: Number,
        /// Of the item that gets least.
        Least: Number,
    }
}

pub struct Study<'a> {
    pub quantity: Quantity,
    pub latitude: f64,
    /// In degrees clockwise from the model's −Z.
    pub true_north: f64,
    pub shapes: &'a Shapes,
    pub context: &'a Shapes,
    pub cell: Option<f64>,
    pub per_face: bool,
    pub self_shade: bool,
    /// `None` lifts a sample only as far as it faces upward.
    pub lift: Option<f64>,
    pub threshold: f64,
    pub top: Option<f64>,
    pub name: &'a SmolStr,
    pub axes: ModelAxes,
    pub draft: Draft,
}

pub struct Survey {
    /// For each item.
    cells: Vec<Arc<Cells>>,
    /// For each cell of each.
    values: Values,
    /// What the best placed cell could get.
    most: f64,
}

#[derive(Clone)]
struct Values(Arc<[f64]>);

impl Memoised for Values {
    fn claim_bytes(&self) -> usize {
        memory::of_slice(&self.0)
    }
}

/// Over some cells, by their areas.
#[derive(Clone, Copy, Default)]
struct Sums {
    area: f64,
    moment: f64,
    reached: f64,
}

impl Sums {
    fn add(&mut self, area: f64, value: f64, threshold: f64) {
        self.area += area;
        self.moment += area * value;
        self.reached += if value >= threshold { area } else { 0.0 };
    }

    /// Both are zero where there is no area.
    fn mean_and_share(self) -> [f64; 2] {
        [self.moment, self.reached].map(|sum| quantised(sum / self.area.max(f64::MIN_POSITIVE)))
    }
}

impl Survey {
    pub fn new(
        cx: &mut Context,
        study: &Study,
        light: Light,
        coarse_light: impl FnOnce() -> Light,
    ) -> Result<Self> {
        let to_compass = DMat3::from_rotation_y(study.true_north.to_radians()) * study.axes.to_model;
        let key = |is_draft: bool| ((study.shapes, study.context), (to_compass, study.latitude), is_draft);
        let extent = Extent::of(study)?;
        // Before any draft, which must not hide a refusal.
        let rays = extent.cells * light.direction_count() as f64;
        limits::STUDY_CELLS.check(extent.cells as usize)?;
        limits::STUDY_RAYS.check(rays as usize)?;

        let is_draft = rays > 2.0 * DRAFT_RAYS && cx.settles_for_draft_of::<Values>(study.draft, &key(false));
        let light = if is_draft { coarse_light() } else { light }.turned(to_compass.transpose());
        let least_size = if is_draft { extent.draft_size(&light) } else { 0.0 };
        let (cells, samples) = sampled(cx, study, extent.sizes.iter().map(|size| size.max(least_size)))?;
        limits::STUDY_RAYS.check(samples.len().saturating_mul(light.direction_count()))?;

        let mut obstacles = vec![study.context.clone()];
        obstacles.extend(study.self_shade.then(|| study.shapes.clone()));
        let obstacles = Shapes::of_runs(obstacles);
        let shade = cx.share(Digest::of(&("shade", &obstacles)), || Ok(Arc::new(Shade::of(&obstacles))))?;
        let cancel = cx.cancel();
        let task = cx.task();
        let values =
            cx.remember(&key(is_draft), |_| Ok(Values(light.on(&samples, &shade, cancel, &task)?.into())))?;
        let up = to_compass.transpose() * DVec3::Y;
        let flattest =
            samples.iter().map(|sample| sample.normal).max_by(|a, b| a.dot(up).total_cmp(&b.dot(up)));
        Ok(Self { cells, values, most: light.most(flattest.unwrap_or(up)) })
    }

    pub fn emit(&self, cx: &mut Context, study: &Study) -> Result {
        let names = [study.name.clone(), format_smolstr!("{}_share", study.name)];
        let mut values = self.values.0.iter();
        let mut all = Sums::default();
        let mut least = None;
        for (item, cells) in study.shapes.iter().zip(&self.cells) {
            let mut own = Sums::default();
            for (cell, &value) in cells.cells.iter().zip(&mut values) {
                own.add(cell.area, value, study.threshold);
                all.add(cell.area, value, study.threshold);
            }
            let figures = own.mean_and_share();
            least = Some(figures[0].min(least.unwrap_or(f64::INFINITY)));
            cx.emit(item.tagged(&names.clone().into_iter().zip(figures.map(Into::into)).collect()))?;
        }
        let [mean, share] = all.mean_and_share();
        cx.emit_number(StudyOutput::Mean, mean);
        cx.emit_number(StudyOutput::Share, share);
        cx.emit_number(StudyOutput::Least, least.unwrap_or_default());
        if cx.is_wanted(StudyOutput::Map) { self.emit_map(cx, study) } else { Ok(()) }
    }

    /// The scale depends on no result, so that maps of two designs can be compared.
    fn emit_map(&self, cx: &mut Context, study: &Study) -> Result {
        let round = if study.quantity == Quantity::Sky { 20.0 } else { 2.0 };
        let top = study.top.unwrap_or((self.most / round - 0.05).ceil().max(1.0) * round);
        let scale = Scale { quantity: study.quantity, top };
        let paint = |step: usize| {
            let legend = Some(Legend::Scale(scale));
            Materials::new([Some(Material {
                colour: scale.colour(step),
                roughness: 1.0,
                legend,
                ..Material::default()
            })])
        };
        let paints: Vec<Materials> = (0..Scale::STEPS).map(paint).collect();
        let lift = DAffine3::from_translation(DVec3::Z * study.lift.unwrap_or(USUAL_LIFT).max(LEAST_LIFT));
        // The pointer reads a cell by the usual name.
        let mut names = vec![study.name.clone(), SmolStr::new_static(study.quantity.tag())];
        names.dedup();
        let mut values = self.values.0.iter();
        cx.announce(values.len())?;
        for (item, cells) in study.shapes.iter().zip(&self.cells) {
            cx.cancel().check()?;
            for (index, ((geometry, place), &value)) in cells.shapes().zip(&mut values).enumerate() {
                let tags: Tags = names.iter().map(|name| (name.clone(), value.into())).collect();
                let cell = item.child(index, geometry, item.frame * place * lift, &tags);
                cx.emit_to(
                    StudyOutput::Map,
                    Item { materials: paints[scale.step_of(value)].clone(), element: None, ..cell },
                )?;
            }
        }
        Ok(())
    }
}

/// How large a study is, before it is divided.
struct Extent {
    area: f64,
    /// About so many.
    cells: f64,
    /// Of the cells of each item; 0 for one on each face.
    sizes: Vec<f64>,
}

impl Extent {
    fn of(study: &Study) -> Result<Self> {
        let areas: Vec<f64> = study.shapes.iter().map(|item| item.area()).collect();
        let area: f64 = areas.iter().sum();
        let least_cells = (4.0 * USUAL_CELLS / areas.len() as f64).clamp(1.0, CELLS_OF_SMALL_ITEM);
        // A power of two, so that the cells stay put while a slider moves.
        let usual_size = |own_area: f64| {
            let cell_area = (area / USUAL_CELLS).min(own_area / least_cells);
            cell_area.sqrt().log2().round().exp2().max(LEAST_USUAL_CELL)
        };
        let mut extent = Self { area, cells: 0.0, sizes: Vec::with_capacity(areas.len()) };
        for ((index, item), own_area) in study.shapes.iter().enumerate().zip(areas.iter().copied()) {
            let faces = surface(index, &item)?.faces.len() as f64;
            let size = study.cell.unwrap_or(if study.per_face { 0.0 } else { usual_size(own_area) });
            extent.cells += if size == 0.0 { faces } else { (own_area / (size * size)).max(1.0) };
            extent.sizes.push(size);
        }
        Ok(extent)
    }

    /// Of cells that a draft can afford; 0 if it can afford them all. It goes in steps, so that they stay put while a
    /// slider moves.
    fn draft_size(&self, light: &Light) -> f64 {
        let affordable = DRAFT_RAYS / light.direction_count().max(1) as f64;
        if self.cells > affordable { (self.area / affordable).log2().ceil().exp2().sqrt() } else { 0.0 }
    }
}

fn surface(index: usize, item: &Item) -> Result<&Mesh> {
    item.geometry.surface().ok_or_else(|| NodeError::bad_operand("shapes", "a region or a mesh", index, item))
}

/// The cells of each item, and all their samples in the world.
fn sampled(
    cx: &mut Context,
    study: &Study,
    sizes: impl Iterator<Item = f64>,
) -> Result<(Vec<Arc<Cells>>, Vec<Sample>)> {
    let cancel = cx.cancel();
    let mut cells = Vec::with_capacity(study.shapes.len());
    let mut samples = Vec::new();
    for ((index, item), size) in study.shapes.iter().enumerate().zip(sizes) {
        let mesh = surface(index, &item)?;
        let key = Digest::of(&("cells", item.shape_key(), size));
        let own = cx.share(key, || Ok(Arc::new(Cells::of(mesh, &item.stretching(), size, key, cancel)?)))?;
        limits::STUDY_CELLS.check(samples.len() + own.cells.len())?;
        if size == 0.0
            && item.geometry.region().is_some()
            && own.cells.iter().any(|cell| cell.is_sampled_outside())
        {
            cx.warn_of(index, &item, "its one sample, at its centroid, lies outside it; set `cell`");
        }
        samples.extend(own.cells.iter().map(|cell| {
            let Sample { point, normal } = cell.sample;
            let normal = item.frame.transform_vector3(normal);
            let lift = study.lift.unwrap_or(USUAL_LIFT * (study.axes.to_model * normal).y);
            Sample { point: item.frame.transform_point3(point) + normal * lift.max(LEAST_LIFT), normal }
        }));
        cells.push(own);
    }
    Ok((cells, samples))
}
