//! The contours and the boundary of a site plan.

use super::context::Annotating;
use crate::base::words::rounded;
use crate::exchange::drawing::layer::{Label, LineType, Pen, StrokeSet};
use crate::exchange::drawing::lines::polylines;
use crate::geometry::outline::corners_of;
use crate::geometry::planar;

const TEXT: f64 = 2.0;

/// Each has its level on its longest line.
pub fn contours(cx: &mut Annotating) -> Vec<StrokeSet> {
    let [mut lines, mut levels] = [Pen::FAINT, Pen { ink: 0x50, ..Pen::NOTE }].map(StrokeSet::new);
    let boundaries = cx.picture.site.boundaries.iter().flat_map(|ring| planar::around(ring));
    cx.clearance.reserve(&StrokeSet::of_segments(Pen::NOTE, boundaries));
    for (level, segments) in &cx.picture.site.contours {
        let own = polylines(segments);
        let text = format!("{}{}", if *level > 0.0 { "+" } else { "" }, rounded(*level, 2)).replace('-', "−");
        if let Some(longest) = own.iter().map(|line| &line.points).max_by_key(|points| points.len()) {
            let place = |tenths: usize| {
                let at = (longest.len() - 2) * tenths / 10;
                let along = longest[(at + 3).min(longest.len() - 1)] - longest[at.saturating_sub(2)];
                Some(Label::centred(
                    &text,
                    longest[at].midpoint(longest[at + 1]),
                    along.try_normalize()?,
                    TEXT * cx.millimetre,
                ))
            };
            levels
                .labels
                .extend(cx.clearance.place([2, 8, 3, 7, 4, 6, 5, 1, 9].into_iter().filter_map(place)));
        }
        lines.lines.extend(own);
    }
    vec![lines, levels.backing(), levels]
}

/// With its area, and the length of each side that has room for it.
pub fn boundaries(cx: &mut Annotating) -> Vec<StrokeSet> {
    let mut lines = StrokeSet::new(Pen { line_type: LineType::Chain, ..Pen::FIRM });
    let mut lengths = StrokeSet::new(Pen::NOTE);
    let millimetre = cx.millimetre;
    for ring in &cx.picture.site.boundaries {
        let ring = corners_of(ring, |_| false);
        let outward = -planar::ring_area(&ring).signum();
        for [from, to] in planar::around(&ring).filter(|[from, to]| from.distance(*to) > 14.0 * millimetre) {
            let (along, length) = (to - from).normalize_and_length();
            let place = |share: f64| {
                let middle = from.lerp(to, share) + along.perp() * outward * 2.4 * millimetre;
                Label::centred(&format!("{length:.2} m"), middle, along, 2.5 * millimetre)
            };
            lengths.labels.extend(cx.clearance.place([0.5, 0.35, 0.65].into_iter().map(place)));
        }
        let area = format!("Plot {:.0} m²", planar::ring_area(&ring).abs());
        let inside = planar::around(&ring).flat_map(|[from, to]| {
            let along = (to - from).normalize();
            [0.5, 0.25, 0.75].map(|share| {
                Label::centred(
                    &area,
                    from.lerp(to, share) - along.perp() * outward * 4.0 * millimetre,
                    along,
                    3.0 * millimetre,
                )
            })
        });
        lengths.labels.extend(cx.clearance.place(Vec::from_iter(inside).into_iter()));
        lines.outline(ring);
    }
    vec![lines, lengths.backing(), lengths]
}
