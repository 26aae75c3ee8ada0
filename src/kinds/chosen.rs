//! Choosing sides of a plan by the panels that stand on them.

use super::operands;
use crate::geometry::{Bounds, Plane, Region, SURVEY};
use crate::node::{Context, NodeError, Result, SidePanels};
use crate::shape::{Item, Scalar};
use glam::DVec2;

/// Higher than anything in a model. A panel chooses its side at any height.
const ANY_HEIGHT: f64 = 1e9;

/// The panels that are wired to a node's input `sides`.
#[derive(Clone, Copy)]
pub struct Panels<'a>(pub SidePanels<'a>);

impl<'a> Panels<'a> {
    /// For a review, where the arguments that differ from item to item are not at hand.
    pub fn of_review(cx: &Context<'a, '_>) -> Self {
        let call = cx.call();
        let sides = call.setting.inputs.iter().position(|input| input.name == "sides");
        Self(call.argument(sides.expect("a test runs every declaration")))
    }

    /// For each side of an item's outline, the value of the panel on it that is nearest to its level, or the last of
    /// those. It is empty if no side is chosen.
    pub fn values_by_side(
        self,
        item: &Item,
        outline: &Region,
        values: &[Scalar],
    ) -> Result<Vec<Option<f64>>> {
        let mut by_side: Vec<Option<(f64, usize)>> = Vec::new();
        for (index, panel) in self.0.shapes().near_with_indices(&column_over(item)) {
            let rise = panel.matrix_in(&item.frame).translation.y.abs();
            for side in self.sides_under(&panel, item, outline) {
                by_side.resize(outline.points().count(), None);
                if by_side[side].is_none_or(|(least, _)| rise < least + SURVEY) {
                    by_side[side] = Some((rise, index));
                }
            }
        }
        let value = |(_, index): (f64, usize)| Ok(values[index].number()?);
        by_side.into_iter().map(|chosen| chosen.map(value).transpose()).collect()
    }

    /// Tells of the panels that choose nothing.
    pub fn review(self, cx: &mut Context) -> Result {
        for (index, panel) in self.0.shapes().iter().enumerate() {
            let is_under = |plan: &Item| {
                operands::plan("shapes", plan)
                    .is_ok_and(|region| self.sides_under(&panel, plan, &region).next().is_some())
            };
            if panel.geometry.region().is_none() {
                cx.reject(
                    index,
                    &panel,
                    &NodeError::wrong_item("sides", "a panel from `sides` or `faces`", &panel),
                );
            } else if !cx.setting.subject.near(&column_over(&panel)).iter().any(is_under) {
                cx.warn_of(index, &panel, "a panel of `sides` stands on no side");
            }
        }
        Ok(())
    }

    /// The sides that face the way a panel does, and share its line for half their length or half its width.
    fn sides_under(self, panel: &Item, plan: &Item, outline: &Region) -> impl Iterator<Item = usize> {
        let is_panel = outline.plane == Plane::Plan
            && !self.0.is_of_another_storey(panel, plan)
            && panel.geometry.region().is_some_and(|region| region.plane == Plane::Wall);
        let matrix = panel.matrix_in(&plan.frame);
        let Bounds { min, max } = panel.geometry.bounds();
        let ends = [min, min.with_x(max.x)].map(|end| Plane::Plan.project(matrix.transform_point3(end)));
        let out = Plane::Plan.project(matrix.z_axis).normalize_or_zero();
        let stands_on = move |[from, to]: [DVec2; 2]| {
            let (along, length) = (to - from).normalize_and_length();
            let [first, second] = ends.map(|end| (end - from).dot(along));
            let shared = [first.min(second).max(0.0), first.max(second).min(length)];
            let middle = from + along * shared[0].midpoint(shared[1]);
            out.dot(-along.perp()) > 0.99
                && shared[1] - shared[0] > length.min(max.x - min.x) / 2.0
                && (middle - ends[0]).dot(out).abs() < 2.0 * SURVEY
        };
        outline
            .sides()
            .enumerate()
            .filter(move |(_, ends)| is_panel && stands_on(*ends))
            .map(|(side, _)| side)
    }
}

fn column_over(item: &Item) -> Bounds {
    item.rough_bounds().grown(2.0 * SURVEY).between_heights(-ANY_HEIGHT, ANY_HEIGHT)
}
