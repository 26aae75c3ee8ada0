//! Sharing out a site among roads, junctions, pavements, islands and blocks.

use super::kerbs::Kerbs;
use super::mosaic::Mosaic;
use super::network::{Arm, Network};
use super::strip::{Bends, StripEdge};
use crate::base::cancel::Cancel;
use crate::geometry::outline::Curve;
use crate::geometry::planar::overlay::{Cover, Overlay};
use crate::geometry::{Partition, Plane, Region, Result, planar, skeleton};
use glam::DVec2;
use std::collections::BTreeSet;

/// Less land is an island.
const LEAST_BLOCK: f64 = 50.0;
const NARROWEST_BLOCK: f64 = 3.0;
/// A link that has less left between its junctions makes one junction of them.
const SHORTEST_ROAD: f64 = 1.0;
/// Roads that run together for longer, as dual carriageways may, are not one junction all the way.
const LONGEST_ARM: f64 = 40.0;
/// From a junction to the middle of a crossing.
const CROSSING: f64 = 2.0;

#[derive(Clone, Copy, PartialEq)]
pub enum Surface {
    Road { link: usize },
    Junction { arms: usize },
    Pavement,
    BridgePavement { link: usize },
    Island,
    Block,
}

pub struct Crossing {
    pub link: usize,
    pub place: DVec2,
    /// Along the road, away from the junction.
    pub way: DVec2,
}

/// One edge of one road or junction, which lies on its right.
pub struct Kerb {
    /// `None` at a junction.
    pub link: Option<usize>,
    pub points: Vec<DVec2>,
    pub is_closed: bool,
}

pub struct Paving {
    /// Those on the ground cover the site once. Those of bridges lie over them.
    pub regions: Vec<(Surface, Region)>,
    pub kerbs: Vec<Kerb>,
    pub crossings: Vec<Crossing>,
}

/// The overlay's layers. After them is one for each link's own road.
#[derive(Clone, Copy)]
enum Layer {
    Site,
    Carriageway,
    Pavement,
    UnderBridge,
    Roundabout,
    FirstRoad,
}

/// What a face of the overlay is.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Use {
    OffSite,
    Road(u32),
    /// Carriageway that is no link's own.
    Junction,
    Pavement,
    UnderBridge,
    Island,
    Land,
    /// Land that no streets enclose, where no site is given.
    Countryside,
}

impl Use {
    fn of(cover: &Cover) -> Self {
        let has = |layer: Layer| cover.winding(layer as u32) > 0;
        let road =
            || cover.layers().find(|&layer| layer >= Layer::FirstRoad as u32 && cover.winding(layer) > 0);
        if !has(Layer::Site) {
            Self::OffSite
        } else if has(Layer::Carriageway) {
            road().map_or(Self::Junction, |layer| Self::Road(layer - Layer::FirstRoad as u32))
        } else if has(Layer::Pavement) {
            Self::Pavement
        } else if has(Layer::UnderBridge) {
            Self::UnderBridge
        } else if has(Layer::Roundabout) {
            Self::Island
        } else {
            Self::Land
        }
    }

    fn link(self) -> Option<usize> {
        if let Self::Road(link) = self { Some(link as usize) } else { None }
    }

    fn is_carriageway(self) -> bool {
        matches!(self, Self::Road(_) | Self::Junction)
    }
}

/// `radius` is that of the kerbs at corners. Without a `site`, only the land that streets enclose makes blocks.
pub fn pave(network: &Network, site: Option<&Region>, radius: f64, cancel: &Cancel) -> Result<Paving> {
    let kerbs = Kerbs::of(network, radius)?;
    cancel.check()?;
    let spans: Vec<Option<[f64; 2]>> =
        (0..network.links.len()).map(|link| own_span(network, &kerbs, link)).collect();
    let bends = Bends::for_radius(radius);
    let mut overlay = Overlay::default();
    let mouths = add_roads(&mut overlay, network, &spans, bends);
    add_outlines(&mut overlay, network, &kerbs, bends);
    match site {
        Some(site) => site.rings.iter().for_each(|ring| overlay.add_ring(Layer::Site as u32, ring)),
        None => {
            let [min, max] =
                planar::extent((0..overlay.point_count() as u32).map(|name| overlay.point(name)));
            overlay.add_ring(Layer::Site as u32, &planar::rectangle(min - 1.0, max + 1.0));
        }
    }
    overlay.node()?;
    cancel.check()?;
    let mut mosaic = Mosaic::of(overlay, Use::of);
    if site.is_none() {
        let outermost: Vec<usize> =
            mosaic.sides().filter(|side| side.right == 0).map(|side| side.left).collect();
        outermost.into_iter().for_each(|face| mosaic.labels[face] = Use::Countryside);
    }
    let junctions = Junctions::of(&mosaic, network, &spans, &mouths);
    mosaic.join(
        |face, own| own == Use::Junction && junctions.counts[face] < 3,
        |own| matches!(own, Use::Road(_)),
    );

    let mut regions = Vec::new();
    for (face, region) in mosaic.regions().into_iter().enumerate() {
        let Some(region) = region else { continue };
        let surface = match mosaic.labels[face] {
            Use::Road(link) => Surface::Road { link: link as usize },
            Use::Junction => Surface::Junction { arms: junctions.counts[face] },
            Use::Pavement => Surface::Pavement,
            Use::Land if !is_a_scrap(&region, cancel) => Surface::Block,
            Use::Land | Use::Island | Use::UnderBridge => Surface::Island,
            Use::OffSite | Use::Countryside => continue,
        };
        regions.push((surface, region));
    }
    cancel.check()?;
    for link in (0..network.links.len()).filter(|&link| network.links[link].is_bridge) {
        regions.extend(deck(network, link, site, bends)?);
    }
    let has_a_kerb = |own| matches!(own, Use::Pavement | Use::Island | Use::Land | Use::Countryside);
    let kerb = |(beside, points, is_closed): (Use, _, _)| Kerb { link: beside.link(), points, is_closed };
    let kerbs = mosaic.lines_between(has_a_kerb, Use::is_carriageway).into_iter().map(kerb).collect();
    Ok(Paving { regions, kerbs, crossings: junctions.crossings(network, &spans, site) })
}

/// The stretch of a link that is not part of a junction. It starts where both its kerbs have come clear.
fn own_span(network: &Network, kerbs: &Kerbs, index: usize) -> Option<[f64; 2]> {
    let link = &network.links[index];
    let length = link.line.length();
    let taken = |end: usize| {
        if network.nodes[link.ends[end]].len() < 3 || link.is_bridge {
            return 0.0;
        }
        let clear_after =
            |span: Option<[f64; 2]>| span.map_or(length, |span| link.counted_from(end, span[end]));
        let [left, right] = kerbs.clear[index].map(clear_after);
        left.max(right).min(LONGEST_ARM)
    };
    let span @ [start, end] = [taken(0), length - taken(1)];
    (end - start >= SHORTEST_ROAD.min(length)).then_some(span)
}

fn ring_of(line: &Curve, half: f64, bends: Bends) -> Vec<DVec2> {
    bends.strip(line, half).into_iter().map(|(point, _)| point).collect()
}

/// Adds each link's own road to an empty overlay. Gives for each edge the arm whose mouth it is, if any.
fn add_roads(
    overlay: &mut Overlay,
    network: &Network,
    spans: &[Option<[f64; 2]>],
    bends: Bends,
) -> Vec<Option<Arm>> {
    let mut mouths = Vec::new();
    for (index, (link, span)) in network.links.iter().zip(spans).enumerate() {
        let (Some(span), false) = (*span, link.is_bridge) else { continue };
        let (ring, edges): (Vec<_>, Vec<_>) =
            bends.strip(&link.line.between(span), network.street_of(index).width / 2.0).into_iter().unzip();
        overlay.add_ring(Layer::FirstRoad as u32 + index as u32, &ring);
        mouths.extend(edges.into_iter().map(|edge| match edge {
            StripEdge::End(end) if network.nodes[link.ends[end]].len() > 2 => Some(Arm { link: index, end }),
            _ => None,
        }));
    }
    mouths
}

/// Adds the carriageway, and all that lies beside it.
fn add_outlines(overlay: &mut Overlay, network: &Network, kerbs: &Kerbs, bends: Bends) {
    let mut add = |layer: Layer, ring: &[DVec2]| overlay.add_ring(layer as u32, ring);
    kerbs.outlines.iter().for_each(|ring| add(Layer::Carriageway, ring));
    kerbs.backs.iter().for_each(|ring| add(Layer::Pavement, ring));
    kerbs.centres.iter().for_each(|ring| add(Layer::Roundabout, ring));
    for (index, link) in network.links.iter().enumerate().filter(|(_, link)| link.is_bridge) {
        add(Layer::UnderBridge, &ring_of(&link.line, network.street_of(index).reach(), bends));
    }
}

struct Junctions {
    /// For each face, the number of its arms. Those that lie off the site count too.
    counts: Vec<usize>,
    /// Each arm that opens into a face, with that face.
    mouths: BTreeSet<(Arm, usize)>,
}

impl Junctions {
    fn of(mosaic: &Mosaic<Use>, network: &Network, spans: &[Option<[f64; 2]>], arms: &[Option<Arm>]) -> Self {
        let sides = mosaic.sides().filter(|side| mosaic.labels[side.left] == Use::Junction);
        let mouths: BTreeSet<(Arm, usize)> =
            sides.filter_map(|side| Some(((*arms.get(side.origin as usize)?)?, side.left))).collect();
        let mut clusters = Partition::new(network.nodes.len());
        for (link, _) in network.links.iter().zip(spans).filter(|(_, span)| span.is_none()) {
            clusters.join(link.ends[0] as u32, link.ends[1] as u32);
        }
        let mut arms_of_cluster = vec![0; network.nodes.len()];
        for (link, _) in network.links.iter().zip(spans).filter(|(_, span)| span.is_some()) {
            link.ends.iter().for_each(|&node| arms_of_cluster[clusters.first(node as u32) as usize] += 1);
        }
        let within: BTreeSet<(usize, u32)> =
            mouths.iter().map(|&(arm, face)| (face, clusters.first(network.node_of(arm) as u32))).collect();
        let mut counts = vec![0; mosaic.labels.len()];
        within.into_iter().for_each(|(face, cluster)| counts[face] += arms_of_cluster[cluster as usize]);
        Self { counts, mouths }
    }

    fn crossings(
        &self,
        network: &Network,
        spans: &[Option<[f64; 2]>],
        site: Option<&Region>,
    ) -> Vec<Crossing> {
        let mut arms: Vec<Arm> =
            self.mouths.iter().filter(|(_, face)| self.counts[*face] > 2).map(|mouth| mouth.0).collect();
        arms.dedup();
        let crossing = |Arm { link: index, end }: Arm| {
            let link = &network.links[index];
            let span = spans[index].filter(|[start, end]| end - start >= 4.0 * CROSSING)?;
            let (place, way) = link.leading_from(end, link.counted_from(end, span[end]) + CROSSING);
            site.is_none_or(|site| site.contains(place)).then_some(Crossing { link: index, place, way })
        };
        arms.into_iter().filter_map(crossing).collect()
    }
}

fn is_a_scrap(land: &Region, cancel: &Cancel) -> bool {
    let half = NARROWEST_BLOCK / 2.0;
    // No more than this can lie within `half` of its outline.
    let rim = half * land.perimeter() + land.rings.len() as f64 * 4.0 * half * half;
    let is_narrow = || land.area() <= rim && matches!(skeleton::offset(land, -half, cancel), Ok(None));
    land.area() < LEAST_BLOCK || is_narrow()
}

/// The road and the pavements of a bridge.
fn deck(
    network: &Network,
    link: usize,
    site: Option<&Region>,
    bends: Bends,
) -> Result<Vec<(Surface, Region)>> {
    let (street, line) = (network.street_of(link), &network.links[link].line);
    let mut overlay = Overlay::default();
    overlay.add_ring(Layer::Carriageway as u32, &ring_of(line, street.width / 2.0, bends));
    overlay.add_ring(Layer::Pavement as u32, &ring_of(line, street.reach(), bends));
    site.iter().flat_map(|site| &site.rings).for_each(|ring| overlay.add_ring(Layer::Site as u32, ring));
    overlay.node()?;
    let pieces = |surface: Surface, is_road: bool| {
        let rings = overlay.outline(|cover| {
            let has = |layer: Layer| cover.winding(layer as u32) > 0;
            (site.is_none() || has(Layer::Site)) && has(Layer::Pavement) && has(Layer::Carriageway) == is_road
        });
        let pieces =
            Region::from_outline(Plane::Plan, rings).map(|region| region.pieces()).unwrap_or_default();
        pieces.into_iter().map(move |piece| (surface, piece))
    };
    Ok(pieces(Surface::Road { link }, true).chain(pieces(Surface::BridgePavement { link }, false)).collect())
}
