//! What the studies share: sampling the items, in full or for a draft, and giving tags, figures and a map.

use crate::base::digest::Digest;
use crate::base::memo::Memoised;
use crate::base::{limits, memory};
use crate::geometry::Mesh;
use crate::node::{Context, NodeError, Result};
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

/// Outputs, after `shapes`.
const MAP: usize = 1;
const MEAN: usize = 2;
const SHARE: usize = 3;
const LEAST: usize = 4;

pub struct Study<'a> {
    pub quantity: Quantity,
    pub shapes: &'a Shapes,
    pub context: &'a Shapes,
    pub cell: f64,
    pub lift: f64,
    pub threshold: f64,
    pub top: f64,
    pub name: &'a SmolStr,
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
        let to_model = cx.setting.to_model.unwrap_or(DMat3::IDENTITY);
        let key = |is_draft: bool| ((study.shapes, study.context), to_model, is_draft);
        let extent = Extent::of(study)?;
        // Before any draft, which must not hide a refusal.
        let rays = extent.cells * light.direction_count() as f64;
        limits::STUDY_CELLS.check(extent.cells as usize)?;
        limits::STUDY_RAYS.check(rays as usize)?;

        let is_draft = rays > 2.0 * DRAFT_RAYS && cx.settles_for_draft_of::<Values>(&key(false));
        let light = if is_draft { coarse_light() } else { light }.turned(to_model.transpose());
        let size = if is_draft { extent.draft_size(&light).max(study.cell) } else { study.cell };
        let (cells, samples) = sampled(cx, study, size)?;
        limits::STUDY_RAYS.check(samples.len().saturating_mul(light.direction_count()))?;

        let shade =
            cx.share(Digest::of(&("shade", study.context)), || Ok(Arc::new(Shade::of(study.context))))?;
        let cancel = cx.cancel();
        let task = cx.task();
        let values =
            cx.remember(&key(is_draft), |_| Ok(Values(light.on(&samples, &shade, cancel, &task)?.into())))?;
        let up = to_model.transpose() * DVec3::Y;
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
        cx.emit_number(MEAN, mean);
        cx.emit_number(SHARE, share);
        cx.emit_number(LEAST, least.unwrap_or_default());
        if cx.is_wanted(MAP) { self.emit_map(cx, study) } else { Ok(()) }
    }

    /// The scale depends on no result, so that maps of two designs can be compared.
    fn emit_map(&self, cx: &mut Context, study: &Study) -> Result {
        let round = if study.quantity == Quantity::Sky { 20.0 } else { 2.0 };
        let top =
            if study.top > 0.0 { study.top } else { (self.most / round - 0.05).ceil().max(1.0) * round };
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
        let lift = DAffine3::from_translation(DVec3::Z * study.lift.max(LEAST_LIFT));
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
                    MAP,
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
}

impl Extent {
    fn of(study: &Study) -> Result<Self> {
        let mut extent = Self { area: 0.0, cells: 0.0 };
        for (index, item) in study.shapes.iter().enumerate() {
            let faces = surface(index, &item)?.faces.len() as f64;
            extent.area += item.area();
            extent.cells +=
                if study.cell == 0.0 { faces } else { (item.area() / (study.cell * study.cell)).max(1.0) };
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
fn sampled(cx: &mut Context, study: &Study, size: f64) -> Result<(Vec<Arc<Cells>>, Vec<Sample>)> {
    let cancel = cx.cancel();
    let mut cells = Vec::with_capacity(study.shapes.len());
    let mut samples = Vec::new();
    for (index, item) in study.shapes.iter().enumerate() {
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
            let point = item.frame.transform_point3(point + normal * study.lift.max(LEAST_LIFT));
            Sample { point, normal: item.frame.transform_vector3(normal) }
        }));
        cells.push(own);
    }
    Ok((cells, samples))
}
