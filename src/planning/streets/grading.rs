//! The heights of a network's roads: smooth along each link, and level at each junction.

use super::network::{Arm, Link, Network};
use crate::geometry::outline::Curve;
use crate::geometry::{Bounds, Bvh, Partition, SURVEY};
use glam::DVec2;

/// Between the places at which the ground is asked for, and at most between a bed's points.
const STEP: f64 = 4.0;
/// The ground is averaged over so many steps each way.
const SMOOTHING: usize = 4;
/// The length in which a road bends from a junction's level into its slope.
const EASING: f64 = 8.0;
/// Beds that part at a fine angle are kept level with each other for no longer.
const LONGEST_LEVEL: f64 = 25.0;
/// A link that has less left between its junctions' levels puts them at one height.
const SHORTEST_SLOPE: f64 = 1.0;
/// Junctions are brought nearer in height if the link between them would be steeper than this, and much steeper than the hill.
const STEEP: f64 = 0.1;
const ROUNDS: usize = 24;
/// From a road up to the deck that crosses it, and the slope that leads up there.
const HEADROOM: f64 = 5.5;
const RAMP: f64 = 0.07;

/// The ground that is shaped for one link. It is level across.
pub struct Bed {
    pub line: Curve,
    /// Of the line's points.
    pub heights: Vec<f64>,
    pub width: f64,
}

/// Bridges get no bed.
pub fn grade<E>(network: &Network, ground: impl Fn(DVec2) -> Result<f64, E>) -> Result<Vec<Bed>, E> {
    let profile = |index: usize| Profile::of(network, index, &ground);
    let profiles = (0..network.links.len()).map(profile).collect::<Result<Vec<_>, E>>()?;
    let mut heights = node_heights(network, &profiles);
    raise_for_bridges(network, &profiles, &mut heights);
    let mut beds = Vec::new();
    for (index, (link, profile)) in network.links.iter().zip(&profiles).enumerate() {
        let (ends, width) = (link.ends.map(|node| heights[node]), network.street_of(index).width);
        if !link.is_bridge {
            beds.push(profile.bed(link, ends, width));
            continue;
        }
        // A deck goes by the ground at its ends, so one that no road leads to gets a mound there.
        for end in (0..2)
            .filter(|&end| network.nodes[link.ends[end]].iter().all(|arm| network.links[arm.link].is_bridge))
        {
            let (tip, way) = link.leading_from(end, 0.0);
            beds.push(Bed { line: Curve::through([tip, tip - way]), heights: vec![ends[end]; 2], width });
        }
    }
    Ok(beds)
}

/// How a link would rise and fall if it had no junctions.
struct Profile {
    /// At equal steps along it.
    heights: Vec<f64>,
    length: f64,
    /// How far it stays level from each end.
    levels: [f64; 2],
}

impl Profile {
    fn of<E>(network: &Network, index: usize, ground: impl Fn(DVec2) -> Result<f64, E>) -> Result<Self, E> {
        let link = &network.links[index];
        let length = link.line.length();
        let count = if link.is_bridge { 1 } else { (length / STEP).ceil().max(1.0) as usize };
        let distances = (0..=count).map(|step| length * step as f64 / count as f64);
        let heights = if network.street_of(index).follows_ground {
            smoothed(
                &distances
                    .map(|distance| ground(link.line.point_at(distance)))
                    .collect::<Result<Vec<_>, E>>()?,
            )
        } else {
            distances.map(|distance| link.line.value_at(&link.heights, distance)).collect()
        };
        Ok(Self {
            heights,
            length,
            levels: [0, 1].map(|end| level_length(network, Arm { link: index, end })),
        })
    }

    fn at(&self, share: f64) -> f64 {
        let place = share * (self.heights.len() - 1) as f64;
        let step = (place as usize).min(self.heights.len() - 2);
        self.heights[step] + (self.heights[step + 1] - self.heights[step]) * (place - step as f64)
    }

    /// The length that is left between its junctions' levels.
    fn slope_length(&self) -> f64 {
        self.length - self.levels[0] - self.levels[1]
    }

    /// The height at a distance, once the whole profile is squeezed between the levels and tilted to meet them.
    fn height(&self, [start, end]: [f64; 2], distance: f64) -> f64 {
        let room = self.slope_length().max(SURVEY);
        let [lead, trail] = self.levels.map(|level| level.min(EASING).min(room / 3.0).max(1e-9));
        // The slope grows evenly from nothing over the lead, and dies away over the trail.
        let eased = |along: f64, ease: f64| along.min(ease).powi(2) / (2.0 * ease) + (along - ease).max(0.0);
        let along = (distance - self.levels[0]).clamp(0.0, room);
        let whole = room - (lead + trail) / 2.0;
        let share = if along < room / 2.0 {
            eased(along, lead) / whole
        } else {
            1.0 - eased(room - along, trail) / whole
        };
        self.at(share) + (start - self.at(0.0)) * (1.0 - share) + (end - self.at(1.0)) * share
    }

    fn bed(&self, link: &Link, ends: [f64; 2], width: f64) -> Bed {
        let count = self.heights.len() - 1;
        let steps = (1..count).map(|step| self.length * step as f64 / count as f64);
        let is_clear_of_corners = |&distance: &f64| {
            let facet = link.line.facet_at(distance);
            link.line.distances[facet..=facet + 1].iter().all(|corner| (corner - distance).abs() > STEP / 2.0)
        };
        let mut distances: Vec<f64> =
            steps.filter(is_clear_of_corners).chain(link.line.distances.iter().copied()).collect();
        distances.sort_by(f64::total_cmp);
        Bed {
            line: Curve::through(distances.iter().map(|&distance| link.line.point_at(distance))),
            heights: distances.iter().map(|&distance| self.height(ends, distance)).collect(),
            width,
        }
    }
}

/// By a triangular window. Past its ends the list is turned about them, so an even slope stays as it is.
fn smoothed(heights: &[f64]) -> Vec<f64> {
    let last = heights.len() as isize - 1;
    let reach = last.min(SMOOTHING as isize);
    let at = |index: isize| {
        let end = index.clamp(0, last);
        2.0 * heights[end as usize] - heights[(2 * end - index) as usize]
    };
    let weighted =
        |middle: isize| (-reach..=reach).map(move |step| (reach + 1 - step.abs()) as f64 * at(middle + step));
    (0..=last).map(|middle| weighted(middle).sum::<f64>() / ((reach + 1) * (reach + 1)) as f64).collect()
}

/// How far an arm's bed overlaps those of the other arms of its node.
fn level_length(network: &Network, arm: Arm) -> f64 {
    let way = |arm: Arm| network.links[arm.link].leading_from(arm.end, 0.0).1;
    let overlap = |&other: &Arm| {
        let half = network.street_of(arm.link).width.max(network.street_of(other.link).width) / 2.0;
        (half / (way(arm).angle_to(way(other)).abs() / 2.0).tan()).min(LONGEST_LEVEL)
    };
    let longest = network.nodes[network.node_of(arm)]
        .iter()
        .filter(|other| **other != arm)
        .map(overlap)
        .fold(0.0, f64::max);
    // Rounded, so that a street that turns a little leaves its neighbours as they are.
    ((longest - SURVEY) / 2.0).ceil().max(0.0) * 2.0
}

fn node_heights(network: &Network, profiles: &[Profile]) -> Vec<f64> {
    let links = || network.links.iter().zip(profiles);
    let mut clusters = Partition::new(network.nodes.len());
    for (link, _) in
        links().filter(|(_, profile)| profile.slope_length() < SHORTEST_SLOPE.min(profile.length / 2.0))
    {
        clusters.join(link.ends[0] as u32, link.ends[1] as u32);
    }
    let cluster_of: Vec<usize> =
        (0..network.nodes.len() as u32).map(|node| clusters.first(node) as usize).collect();
    // For each cluster, the sum of its arms' heights and their number: of all, and of those with heights of their own.
    let mut sums = vec![(0.0, 0.0); network.nodes.len()];
    let mut given = sums.clone();
    for (link, profile) in links() {
        for (node, share) in link.ends.into_iter().zip([0.0, 1.0]) {
            let add =
                |(sum, count): &mut (f64, f64)| (*sum, *count) = (*sum + profile.at(share), *count + 1.0);
            add(&mut sums[cluster_of[node]]);
            if !network.streets[link.street].follows_ground {
                add(&mut given[cluster_of[node]]);
            }
        }
    }
    // Where a street that has heights of its own meets one that follows the ground, it has its way.
    let mean = |(sum, count): (f64, f64)| sum / count.max(1.0);
    let mut heights: Vec<f64> =
        sums.iter().zip(&given).map(|(&all, &own)| mean(if own.1 > 0.0 { own } else { all })).collect();
    // A cluster gives way by less the more arms it has, and not at all if its height was given.
    let yielding =
        |cluster: usize| if given[cluster].1 > 0.0 { 0.0 } else { 1.0 / f64::max(sums[cluster].1, 2.0) };
    for _ in 0..ROUNDS {
        let before = heights.clone();
        for (link, profile) in links() {
            let [start, end] = link.ends.map(|node| cluster_of[node]);
            let hill = (profile.at(1.0) - profile.at(0.0)).abs() / profile.length;
            let most = STEEP.max(1.5 * hill) * profile.slope_length().max(0.0);
            let rise = before[end] - before[start];
            let excess = rise - rise.clamp(-most, most);
            heights[start] += excess * yielding(start);
            heights[end] -= excess * yielding(end);
        }
    }
    cluster_of.iter().map(|&cluster| heights[cluster]).collect()
}

/// Raises the ends of each bridge that would be too low over a road, and ramps the roads that lead there.
fn raise_for_bridges(network: &Network, profiles: &[Profile], heights: &mut [f64]) {
    let Network { links, nodes, .. } = network;
    if !links.iter().any(|link| link.is_bridge) {
        return;
    }
    let bounds = |link: &Link| Bounds::of_flat(link.line.points.iter().copied());
    let tree = Bvh::new(links.iter().map(bounds));
    let mut is_pinned = vec![false; nodes.len()];
    let mut pending: Vec<(usize, f64)> = Vec::new();
    for (index, bridge) in links.iter().enumerate().filter(|(_, link)| link.is_bridge) {
        let height = |link: usize, distance| {
            profiles[link].height(links[link].ends.map(|node| heights[node]), distance)
        };
        for road in tree.near(&bounds(bridge)).into_iter().filter(|&road| !links[road].is_bridge) {
            let is_clear_of_its_ends =
                |[over, _]: &[f64; 2]| (1.0..bridge.line.length() - 1.0).contains(over);
            for [over, under] in bridge.line.crossings(&links[road].line).filter(is_clear_of_its_ends) {
                links[road].ends.iter().for_each(|&node| is_pinned[node] = true);
                pending.extend(
                    bridge.ends.map(|node| (node, height(road, under) + HEADROOM - height(index, over))),
                );
            }
        }
    }
    let mut lifts = vec![0.0; nodes.len()];
    while let Some((node, lift)) = pending.pop() {
        if lift > lifts[node] + SURVEY && !is_pinned[node] {
            lifts[node] = lift;
            let beyond = |arm: &Arm| {
                (links[arm.link].ends[1 - arm.end], lift - RAMP * profiles[arm.link].slope_length().max(0.0))
            };
            pending.extend(nodes[node].iter().map(beyond));
        }
    }
    heights.iter_mut().zip(lifts).for_each(|(height, lift)| *height += lift);
}
