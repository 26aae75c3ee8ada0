//! Roofs.

use super::abutment::{self, Abutment};
use super::chosen::Panels;
use super::parts::{self, Part, Parts};
use super::{elements, operands};
use crate::geometry::Path;
use crate::geometry::build::roof::{self, Design, Lines, Ridge, Style};
use crate::node::{Context, Result, SidePanels, Spec, choices, node};
use crate::shape::{Class, Geometry, Item, Record, Scalar, Shapes, Tags};
use glam::{DAffine3, DVec3};

choices!(Style { "hip" => Hip, "gable" => Gable, "mansard" => Mansard, "shed" => Shed, "flat" => Flat });

choices!(Ridge { "auto" => Auto, "east_west" => EastWest, "north_south" => NorthSouth, "longest" => Longest });

const ON_A_SKELETON: &[&str] = &["hip", "gable", "mansard"];
const SLOPING: &[&str] = &["hip", "gable", "mansard", "shed"];

/// A working tag, by which a rooflight on one of the attic's faces stands on the covering.
const DEPTH: &str = "__roof_depth";
const USUAL_THICKNESS: f64 = 0.25;

pub fn specs() -> Vec<Spec> {
    vec![
        RoofInputs::spec("Buildings")
            .reviewed_by(|cx| Panels::of_review(cx).review(cx))
            .with_outputs_on_demand(),
    ]
}

node! {
    /// A roof on each plan region, courtyards included.
    Each "roof" ["hip", "gable", "mansard", "straight skeleton"] => roof;
    role Role::from(MakesSolids)
        .taking(Thing::Top, "shapes")
        .taking(Thing::Gables, "sides")
        .taking(Thing::Neighbours, "against")
        .giving(Thing::Roofs, "shapes");
    struct RoofInputs<'a> {
        /// Plan regions.
        shapes: &'a Item = shapes(),
        /// Panels, from `sides` or `faces`, on the sides that have a pitch of their own.
        sides: SidePanels<'a> = optional_shapes().only_when("style", ON_A_SKELETON),
        /// Solids or the floors of its house, at which it stops, and plans that it does not hang over. A shed rises toward those that are higher.
        against: &'a Shapes = optional_shapes().rare(),
        /// Of the slopes, from the level.
        pitch: f64 = angle(35.0, 0.1, 89.0).only_when("style", SLOPING).handled_as(Handle::Pitch),
        /// Worked out for each panel. 90 is a gable. Such a side of a mansard has no knee.
        side_pitch: &'a [Scalar] = angle(90.0, 0.1, 90.0).for_each_of("sides").only_with("sides"),
        /// Carries the slopes on down, this far past the outline.
        overhang: f64 = size_or_zero(0.0),
        /// `gable` stands the triangular faces of a `hip` upright.
        style: Style = choice::<Style>(),
        /// Makes the roof a skin of this depth, measured vertically, that lies on the slopes.
        covering: Option<f64> = size(0.0).or_empty().unkeyed(),
        /// How far above the region the roof stands.
        lift: f64 = distance(0.0).unkeyed().handled_as(Handle::Lift),
        /// The lower pitch of a mansard.
        steep: f64 = angle(70.0, 0.1, 89.0).rare().only_when("style", &["mansard"]),
        /// The height at which a mansard's pitch changes.
        knee: f64 = size(2.4).rare().only_when("style", &["mansard"]),
        /// A shed rises away from the longest side; this turns its slope.
        turn: f64 = angle(0.0, -360.0, 360.0).rare().only_when("style", &["shed"]),
        /// Of a flat roof without a covering.
        thickness: f64 = size(USUAL_THICKNESS).rare().only_when("style", &["flat"]),
        /// On a plan of four sides, in its own frame. `auto` runs the long way, or east to west if the plan is square to
        /// within 2 cm; `longest` goes by the least difference.
        ridge: Ridge = choice::<Ridge>().only_when("style", &["gable"]),
        /// A sharp corner of the eaves is cut off at so many times the overhang.
        mitre_limit: Option<f64> = mitre_limit().only_with("overhang"),
    }
    outputs RoofOutput {
        /// The solid roof, or its covering.
        Shapes: Shapes,
        /// The solid under the slopes, within the outline. A flat roof has none.
        Attic: Shapes,
        /// Paths along the foot of the slopes, with the roof on their right.
        Eaves: Shapes,
        /// Paths up and over the gables, likewise.
        Verges: Shapes,
        /// A path for each ridge and hip, for a mansard's knees, and for a shed's top edge.
        Ridges: Shapes,
        /// A panel on each stretch of the outline where a solid in `against` rises above the roof's foot, as high as that.
        Abutments: Shapes,
    }
}

fn roof(cx: &mut Context, inputs: RoofInputs) -> Result {
    let RoofInputs { shapes, sides, pitch, side_pitch, overhang, style, covering, lift, .. } = inputs;
    let RoofInputs { against, steep, knee, turn, thickness, ridge, mitre_limit, .. } = inputs;
    let plan = operands::plan("shapes", shapes)?;
    let outline = || roof::outline(&plan, style);
    let side_pitches = &if sides.shapes().is_empty() {
        Vec::new()
    } else {
        Panels(sides).values_by_side(shapes, &outline()?, side_pitch)?
    };
    let mitre_limit = mitre_limit.unwrap_or(f64::INFINITY);
    if covering.is_some() && style == Style::Flat && thickness != USUAL_THICKNESS {
        cx.warn("`thickness` has no effect where there is a `covering`");
    }
    let (thickness, covering) =
        if style == Style::Flat { (covering.unwrap_or(thickness), None) } else { (thickness, covering) };
    let cancel = cx.cancel();
    let frame = shapes.frame * DAffine3::from_translation(DVec3::Y * lift);
    let abutment =
        Abutment::find(&Item { frame, ..shapes.clone() }, &plan, [lift, overhang], against, cancel)?;
    let turn = match abutment.toward_house().filter(|_| style == Style::Shed) {
        Some(way) => turn + outline()?.longest_side().perp().angle_to(way).to_degrees(),
        None => turn,
    };
    let design =
        Design { style, pitch, overhang, steep, knee, turn, thickness, side_pitches, ridge, mitre_limit };
    let solid_with = |cx: &mut Context, overhang: f64| {
        let key = (&shapes.geometry, side_pitches, [overhang, thickness, turn]);
        cx.mesh(&key, || roof::roof(&outline()?, &Design { overhang, ..design }, cancel))
    };
    let stopped = |cx: &mut Context, solid: Geometry| match solid.surface().filter(|_| !abutment.is_empty()) {
        Some(mesh) => cx.mesh(&(&solid, &abutment), || {
            abutment::cut_solid(mesh, &abutment.cutters(&plan, overhang)?, cancel)
        }),
        None => Ok(solid),
    };

    let solid = solid_with(cx, overhang)?;
    operands::warn_if_self_intersecting(cx, &solid);
    let Some(mesh) = solid.surface() else { return Ok(()) };
    let shown = match covering {
        Some(covering) => cx.mesh(&(&solid, covering), || roof::covering(mesh, covering, cancel))?,
        None => solid.clone(),
    };
    let record = Record::new(Some(Class::Roof), Default::default(), None);
    let shown = stopped(cx, shown)?;
    if shown.surface().is_some_and(|mesh| mesh.triangles.is_empty()) {
        cx.warn("nothing of the roof is outside of what it stands `against`");
        return Ok(());
    }
    elements::emit_whole(cx, Item { frame, ..shapes.holding(shown) }, record)?;
    if cx.is_wanted(RoofOutput::Attic) && style != Style::Flat {
        let mut attic = solid_with(cx, 0.0)?;
        if abutment.has_solids() {
            attic = stopped(cx, attic)?;
        }
        let depth = Tags::from([(DEPTH, covering.unwrap_or_default().into())]);
        cx.emit_to(RoofOutput::Attic, Item { frame, element: None, ..shapes.holding(attic).tagged(&depth) })?;
    }
    if cx.is_wanted(RoofOutput::Abutments) {
        let panels: Parts =
            abutment.backs().into_iter().map(|(ends, levels)| parts::panel_on(ends, levels)).collect();
        panels.emit(cx, RoofOutput::Abutments, shapes, &frame)?;
    }
    for (kind, output) in [RoofOutput::Eaves, RoofOutput::Verges, RoofOutput::Ridges].into_iter().enumerate()
    {
        if cx.is_wanted(output) {
            let lines = Parts::remembered(cx, &(&solid, kind, &abutment), || {
                let Lines { eaves, verges, ridges } = Lines::of(mesh);
                let part = |path: Path| Part { geometry: path.into(), ..Part::default() };
                let mut lines = [eaves, verges, ridges].into_iter().nth(kind).unwrap_or_default();
                if !abutment.is_empty() {
                    let cutters = abutment.cutters(&plan, overhang)?;
                    lines = lines.iter().flat_map(|line| abutment::cut_line(line, &cutters)).collect();
                }
                Ok(lines.into_iter().map(part).collect())
            })?;
            lines.emit(cx, output, shapes, &frame)?;
        }
    }
    Ok(())
}
