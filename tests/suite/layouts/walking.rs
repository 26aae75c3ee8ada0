//! A walk through the example, on a grid, past its real walls and furniture.

use super::*;
use corbel::Item;

/// In metres: the side of a cell, and half of the walker's width.
const CELL: f64 = 0.1;
const BODY: f64 = 0.25;
/// The grid starts so far north and west of the origin, and has so many cells each way.
const MARGIN: f64 = 6.0;
const CELLS: usize = 700;

fn middle_of([x, z]: [usize; 2]) -> DVec2 {
    dvec2(x as f64, z as f64) * CELL - MARGIN
}

fn cells_near(points: &[DVec2], reach: f64) -> impl Iterator<Item = [usize; 2]> + use<> {
    let cell = |point: DVec2| ((point + MARGIN) / CELL).as_usizevec2();
    let [min, max] = [
        cell(points.iter().fold(DVec2::MAX, |a, b| a.min(*b)) - reach),
        cell(points.iter().fold(DVec2::MIN, |a, b| a.max(*b)) + reach),
    ];
    (min.x..=max.x + 1).flat_map(move |x| (min.y..=max.y + 1).map(move |z| [x, z]))
}

/// Where the faces of some items cross a height.
fn cut(items: &[Item], height: f64) -> Vec<Side> {
    let crossing = |corners: [[f64; 3]; 3]| {
        let on_edge = |edge: usize| {
            let [from, to] = [corners[edge], corners[(edge + 1) % 3]];
            ((from[1] < height) != (to[1] < height)).then(|| {
                dvec2(from[0], from[2]).lerp(dvec2(to[0], to[2]), (height - from[1]) / (to[1] - from[1]))
            })
        };
        Side::try_from(Vec::from_iter((0..3).filter_map(on_edge))).ok()
    };
    items.iter().flat_map(Item::triangles).filter_map(crossing).collect()
}

fn reached(obstacles: &[Side], starts: Vec<[usize; 2]>) -> Vec<[usize; 2]> {
    let mut is_closed = vec![[false; CELLS]; CELLS];
    for side in obstacles {
        cells_near(side, BODY)
            .filter(|&cell| gap(middle_of(cell), *side) < BODY)
            .for_each(|[x, z]| is_closed[x][z] = true);
    }
    let (mut pending, mut all) = (starts, Vec::new());
    while let Some([x, z]) = pending.pop() {
        if x < CELLS && z < CELLS && !std::mem::replace(&mut is_closed[x][z], true) {
            all.push([x, z]);
            pending.extend([[x + 1, z], [x.wrapping_sub(1), z], [x, z + 1], [x, z.wrapping_sub(1)]]);
        }
    }
    all.sort_unstable();
    all
}

#[test]
fn one_can_walk_from_the_street_to_every_room() {
    let evaluation = Model::open("graphs/flats.ron").unwrap().evaluate().unwrap();
    assert_eq!(evaluation.warnings().next(), None);
    let items = |output: &str| evaluation.items(output).unwrap();
    let (rooms, stairs) = (plans(&evaluation, "rooms"), plans(&evaluation, "stairs"));
    let cells_of = |room: &Plan| {
        Vec::from_iter(
            cells_near(&Vec::from_iter(room.corners()), 0.0).filter(|&cell| room.holds(middle_of(cell))),
        )
    };
    let mut starts = vec![[0, 0]];
    for storey in 0..5 {
        let level = 3.0 * f64::from(storey);
        let obstacles = [
            cut(&items("walls"), level + 0.5),
            cut(&items("windows"), level + 0.5),
            cut(&items("furniture"), level + 0.44),
        ]
        .concat();
        let reached = reached(&obstacles, std::mem::take(&mut starts));
        let own: Vec<&Plan> = rooms.iter().filter(|room| room.is("storey", &storey.to_string())).collect();
        assert!(own.len() > 60);
        for room in own {
            let cells = cells_of(room);
            assert!(
                cells.iter().any(|cell| reached.binary_search(cell).is_ok()),
                "{:?} cannot be reached",
                room.item
            );
            if stairs.iter().any(|stair| stair.text("number") == room.text("number")) {
                starts.extend(cells);
            }
        }
    }
    // Each core has a door to the street.
    let is_entrance = |door: &&Plan| door.is("external", "1") && door.is("room", "Lobby");
    let doors = plans(&evaluation, "doors");
    for lobby in rooms.iter().filter(|room| room.is("room", "Lobby") && room.is("storey", "0")) {
        assert!(doors.iter().filter(is_entrance).any(|door| door.text("number") == lobby.text("number")));
    }
}
