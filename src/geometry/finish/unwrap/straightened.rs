//! A swept mesh as it would be if its path ran straight up +Y.

use crate::geometry::triangle::to_segment_squared;
use crate::geometry::{Bounds, Bvh, Mesh, MeshBuilder, Path, Vertex};
use glam::{DMat3, DVec3};
use rustc_hash::FxHashMap;

/// The cosine of the sharpest bend that a texture follows, 35°. At a sharper one it is mitred.
const GENTLE: f64 = 0.819;

/// A steeper segment, by the cosine of its slope, takes its sideways axis from the one before.
const STEEP: f64 = 0.2;

pub struct Straightened {
    /// It has the same faces, and is torn at sharp corners and where a ring closes.
    pub mesh: Mesh,
    /// For each of its positions, that of the swept mesh.
    origins: Vec<u32>,
}

struct Segment {
    ends: [DVec3; 2],
    tangent: DVec3,
    sideways: DVec3,
    /// The normals of the planes in which it ends: a mitre on a gentle bend, and otherwise square.
    mitres: [DVec3; 2],
    /// How far along its path it starts.
    start: f64,
    /// The first segment of the stretch between sharp corners that it is in.
    run: usize,
    /// The length of its path, if that is a ring.
    lap: Option<f64>,
}

impl Straightened {
    /// The paths are given in the coordinates of the stretched mesh.
    pub fn of(swept: &Mesh, stretch: &DMat3, paths: &[Path]) -> Self {
        let mut segments = Vec::new();
        paths.iter().for_each(|path| add_segments(path, &mut segments));
        let tree = Bvh::new(segments.iter().map(|segment| Bounds::of(segment.ends)));
        let nearest = |point: DVec3, run: Option<usize>| {
            let mut best = (f64::INFINITY, 0);
            tree.nearest(point, f64::INFINITY, |index| {
                let is_wanted = run.is_none_or(|run| segments[index].run == run);
                let distance =
                    if is_wanted { to_segment_squared(point, segments[index].ends) } else { f64::INFINITY };
                if (distance, index) < best {
                    best = (distance, index);
                }
                distance
            });
            &segments[best.1]
        };

        let mut builder = MeshBuilder { faces: swept.faces.clone(), ..MeshBuilder::default() };
        let mut origins = Vec::new();
        let mut positions = FxHashMap::default();
        let mut vertices = FxHashMap::default();
        for (triangle, corners) in swept.triangles.iter().enumerate() {
            let centre = *stretch * swept.points(triangle).iter().sum::<DVec3>() / 3.0;
            let home = nearest(centre, None);
            let corners = corners.map(|index| {
                let vertex = swept.vertices[index as usize];
                let point = *stretch * swept.positions[vertex.position as usize];
                let mut straight = nearest(point, Some(home.run)).straightened(point);
                let laps =
                    home.lap.map_or(0.0, |lap| ((home.straightened(centre).y - straight.y) / lap).round());
                straight.y += laps * home.lap.unwrap_or(0.0);
                let position =
                    *positions.entry((vertex.position, home.run, laps as i8)).or_insert_with(|| {
                        origins.push(vertex.position);
                        builder.position(straight)
                    });
                *vertices.entry((index, position)).or_insert_with(|| {
                    builder.vertices.push(Vertex { position, ..vertex });
                    builder.vertices.len() as u32 - 1
                })
            });
            builder.triangles.push(corners);
        }
        Self { mesh: builder.finish_like(swept), origins }
    }

    /// The swept mesh with the UVs of a straight one, which has these positions.
    pub fn bent_back(&self, straight: Mesh, swept: &Mesh) -> Mesh {
        let Mesh { mut vertices, triangles, faces, .. } = straight;
        vertices.iter_mut().for_each(|vertex| vertex.position = self.origins[vertex.position as usize]);
        MeshBuilder { positions: swept.positions.clone(), vertices, triangles, faces }.finish_like(swept)
    }
}

impl Segment {
    fn straightened(&self, point: DVec3) -> DVec3 {
        let [from, to] = self.ends;
        // Along the segment's own direction, from each of the planes in which it ends.
        let past_start = (point - from).dot(self.mitres[0]) / self.tangent.dot(self.mitres[0]);
        let before_end = (to - point).dot(self.mitres[1]) / self.tangent.dot(self.mitres[1]);
        let length = from.distance(to);
        // Inside a tight bend the two planes cross.
        let share = past_start / (past_start + before_end).max(length / 100.0);
        let across = [self.sideways, self.sideways.cross(self.tangent)].map(|axis| axis.dot(point - from));
        DVec3::new(across[0], self.start + share * length, across[1])
    }
}

fn add_segments(path: &Path, segments: &mut Vec<Segment>) {
    let tangents: Vec<DVec3> = path.segments().map(|[from, to]| (to - from).normalize_or(DVec3::Y)).collect();
    let count = tangents.len();
    let is_gentle = |after: usize| {
        let is_between = path.closed || (1..count).contains(&after);
        is_between && tangents[(after + count - 1) % count].dot(tangents[after % count]) > GENTLE
    };
    let is_smooth_ring = (0..count).all(is_gentle);
    let lap = is_smooth_ring.then(|| path.length());
    // A ring with corners starts at one, so that no run is torn.
    let first = (0..count).find(|&index| !is_gentle(index)).unwrap_or(0);
    let ends: Vec<[DVec3; 2]> = path.segments().collect();
    let mut run = segments.len();
    let mut start = 0.0;
    let mut sideways = DVec3::ZERO;
    for index in (first..count).chain(0..first) {
        let tangent = tangents[index];
        let carried = sideways.reject_from_normalized(tangent).try_normalize();
        let level = DVec3::Y.cross(tangent);
        sideways = if level.length() > STEEP {
            level.normalize() * carried.map_or(1.0, |carried| carried.dot(level).signum())
        } else {
            // The axis of an arch that starts upright.
            let bend = tangents[(index + 1) % count].cross(tangent).try_normalize();
            carried.or(bend).unwrap_or_else(|| DVec3::X.reject_from_normalized(tangent).normalize())
        };
        let mitre = |after: usize, other: usize| {
            if is_gentle(after) { tangent + tangents[other % count] } else { tangent }
        };
        if !is_gentle(index) {
            run = segments.len();
        }
        let mitres = [mitre(index, index + count - 1), mitre(index + 1, index + 1)];
        segments.push(Segment { ends: ends[index], tangent, sideways, mitres, start, run, lap });
        start += ends[index][0].distance(ends[index][1]);
    }
}
