//! `rooms`.

use super::*;
use crate::anywhere::warned;

/// `entry` is what the link must reach.
#[track_caller]
fn keep_their_rules(rooms: &[&Plan], programme: &str, outline: &Outline, entry: &[Side]) {
    let plot = outline.fields();
    let asked: Vec<Vec<&str>> =
        programme.split('|').map(|entry| entry.split_whitespace().collect()).collect();
    assert_eq!(
        Vec::from_iter(rooms.iter().map(|room| room.text("room"))),
        Vec::from_iter(asked.iter().map(|words| words[0]))
    );
    let link = rooms[asked.iter().position(|words| words[1] == "link").unwrap()];
    assert!(link.contact(entry) >= 1.0, "no entrance in {plot}");
    for (room, words) in rooms.iter().zip(&asked).filter(|(_, words)| words[1] != "link") {
        let ([short, long], name) = (room.size(), words[0]);
        assert!(room.area() >= words[1].parse::<f64>().unwrap() - 1e-6, "{name} is small in {plot}");
        assert!(
            long <= 3.0 * short && room.contact(&link.sides) >= 1.0,
            "{name} is long, or has no door, in {plot}"
        );
        assert_eq!(room.is("day", "1"), words.contains(&"day"));
        assert!(
            !words.contains(&"day") || (short >= 2.1 && room.contact(&outline.sides()) >= 1.5),
            "{name} is dark in {plot}"
        );
    }
}

#[test]
fn every_flat_and_core_gets_its_rooms_and_a_small_hall() {
    for outline in seeds(1).flat_map(plots) {
        let rooms = laid_out(&format!(
            r#"{}, "flats": (kind: "flats", shapes: (from: "floors")), "out": (kind: "rooms", shapes: (from: "flats"), {})"#,
            outline.floors(1),
            usual_programmes()
        ));
        within(rooms.iter().map(Plan::area).sum(), outline.area(), 1e-3);
        assert!(rooms.iter().zip(1..).all(|(room, number)| room.is("number", &number.to_string())));
        let corridor: Vec<Side> = rooms
            .iter()
            .filter(|room| room.is("room", "corridor"))
            .flat_map(|room| room.sides.clone())
            .collect();
        for (name, programme) in PROGRAMMES {
            let own: Vec<&Plan> =
                rooms.iter().filter(|room| room.is("unit", name) || room.is("use", name)).collect();
            for flat in own.chunks(programme.split('|').count()) {
                keep_their_rules(flat, programme, &outline, &corridor);
                let hall = flat[flat.len() - 1].area() / flat.iter().map(|room| room.area()).sum::<f64>();
                assert!(
                    name == "core" || hall < 0.2,
                    "a hall takes {hall} of a {name} in {}",
                    outline.fields()
                );
            }
        }
    }
}

fn houses() -> [Outline; 4] {
    [
        Outline::oblong([0.0; 2], [12.0, 8.0]),
        Outline::ell([13.0, 11.0], 6.5),
        Outline::new(&[
            (0.0, 0.0),
            (15.0, 0.0),
            (15.0, 6.0),
            (10.5, 6.0),
            (10.5, 10.5),
            (4.5, 10.5),
            (4.5, 6.0),
            (0.0, 6.0),
        ]),
        Outline::new(&[(0.4, -0.6), (12.5, 0.5), (11.6, 9.0), (-0.5, 8.2)]),
    ]
}

#[test]
fn a_bungalow_shares_its_spare_area_in_proportion() {
    let (_, programme) = PROGRAMMES[2];
    for outline in houses() {
        let rooms = laid_out(&format!(
            r#""plan": ({}), "out": (kind: "rooms", shapes: (from: "plan"), programme: "{programme}")"#,
            outline.fields()
        ));
        keep_their_rules(&Vec::from_iter(&rooms), programme, &outline, &outline.sides());
        let growths = [26.0, 11.5, 7.5, 7.5].into_iter().zip(&rooms).map(|(least, room)| room.area() / least);
        let mean = rooms[..4].iter().map(Plan::area).sum::<f64>() / 52.5;
        growths.for_each(|growth| within(growth / mean, 1.0, 0.35));
    }
}

#[test]
fn a_stair_keeps_its_place_on_every_storey_and_fits_there() {
    let programmes = [
        "Living 20 day | Kitchen 10 day | WC 2 | Stair 8 | Hall link",
        "Bed 12 day | Bed 10 day | Bed 8 day | Bath 5 | Stair 8 | Landing link",
    ];
    for outline in houses() {
        let nodes = |name: &str| {
            format!(
                r#"{}, "{name}": (kind: "rooms", shapes: (from: "floors"), programme: "{}", except: [(where: "storey > 0", programme: "{}")])"#,
                outline.floors(3),
                programmes[0],
                programmes[1]
            )
        };
        let rooms = laid_out(&nodes("out"));
        let stairs: Vec<&Plan> = rooms.iter().filter(|room| room.is("room", "Stair")).collect();
        for (storey, floor) in rooms.chunk_by(|a, b| a.text("storey") == b.text("storey")).enumerate() {
            let entry = if storey == 0 { outline.sides() } else { stairs[storey].sides.clone() };
            keep_their_rules(&Vec::from_iter(floor), programmes[storey.min(1)], &outline, &entry);
            within(stairs[storey].contact(&stairs[0].sides), stairs[0].contact(&stairs[0].sides), 1e-4);
        }
        let flights = laid_out(&format!(
            r#"{}, "walls": (kind: "walls_and_openings", rooms: (from: "rooms")),
            "out": (kind: "stair", shapes: (from: "walls", output: "spaces"), except: [(where: "room != 'Stair'", omit: true)])"#,
            nodes("rooms")
        ));
        assert_eq!(flights.len(), 2);
    }
}

#[test]
fn flats_that_were_drawn_or_filtered_still_find_their_corridor() {
    let (_, programme) = PROGRAMMES[1];
    let outline = Outline::oblong([0.0; 2], [22.0, 9.0]);
    let drawn = laid_out(&format!(
        r#"{}, "rows": (kind: "split", shapes: (from: "floors"), axis: "v", pattern: "1.6:corridor | ~1:flats"),
        "units": (kind: "split", shapes: (from: "rows"), pattern: "{{if(part == 'flats', '~1:flat | ~1:flat', '~1:corridor')}}"),
        "out": (kind: "rooms", shapes: (from: "units"), except: [(where: "part == 'flat'", programme: "{programme}")])"#,
        outline.floors(1)
    ));
    assert!(drawn.len() == 11 && drawn[0].is("room", "corridor"));
    Vec::from_iter(&drawn[1..])
        .chunks(5)
        .for_each(|flat| keep_their_rules(flat, programme, &outline, &drawn[0].sides));

    let outline = Outline::oblong([0.0; 2], [50.0, 16.0]);
    let filtered = laid_out(&format!(
        r#""plan": ({}), "flats": (kind: "flats", shapes: (from: "plan")), "some": (kind: "filter", shapes: (from: "flats"), keep: "unit == '2B'"),
        "out": (kind: "rooms", shapes: (from: "some"), programme: "{programme}")"#,
        outline.fields()
    ));
    let corridor = Outline::oblong([2.0, 7.2], [48.0, 8.8]).sides();
    assert!(filtered.len() >= 15);
    Vec::from_iter(&filtered)
        .chunks(5)
        .for_each(|flat| keep_their_rules(flat, programme, &outline, &corridor));
}

#[test]
fn with_no_link_the_rooms_open_off_the_first() {
    let rooms = laid_out(
        r#""plan": (kind: "rectangle", width: 8, height: 6), "out": (kind: "rooms", shapes: (from: "plan"), programme: "Living room 20 day | Bed 9 day | Bath 4")"#,
    );
    within(rooms.iter().map(Plan::area).sum(), 48.0, 1e-6);
    assert!(
        rooms.len() == 3
            && rooms[0].is("room", "Living room")
            && rooms[1..].iter().all(|room| room.contact(&rooms[0].sides) >= 1.0)
    );
}

#[test]
fn a_programme_that_is_faulty_or_does_not_fit_says_so() {
    let rooms = |[width, height]: [f64; 2], programme: &str| {
        format!(
            r#""plan": (kind: "rectangle", width: {width}, height: {height}), "out": (kind: "rooms", shapes: (from: "plan"), programme: "{programme}")"#
        )
    };
    warned(&rooms([6.0, 5.0], PROGRAMMES[2].1), &["need 58.5 m²", "has 30 m²", "`rest`"]);
    warned(&rooms([20.0, 2.0], "Living 20 day | Hall link"), &["`Living`", "`rest`"]);
    refused(&graph(&rooms([9.0; 2], "Living large day")), &["input `programme`", "entry 1", "`large`"]);
    refused(&graph(&rooms([9.0; 2], "Hall link | Bed 9 | Lobby link")), &["entry 3", "only one"]);
    refused(&graph(&rooms([9.0; 2], "Living 20 day | Bed")), &["entry 2", "a name and an area"]);
    refused(&graph(&rooms([9.0; 2], "Bed 9 | Hall 4,5 link")), &["entry 2", "`4,5`"]);
    refused(&graph(&rooms([9.0; 2], "Bed -3")), &["entry 1", "from 0.5"]);
}

#[test]
fn every_door_of_a_flat_opens_off_its_hall() {
    // In each, the corridor ends in a notch of a flat, where a hall could touch it only round a corner.
    let notched = [
        Outline::new(&[
            (44.19, 17.6),
            (40.65, 0.0),
            (-3.75, 0.0),
            (3.75, 37.38),
            (21.36, 37.38),
            (17.38, 17.6),
        ]),
        Outline::new(&[
            (-0.63, 0.97),
            (56.22, 0.23),
            (55.43, 12.93),
            (13.13, 13.04),
            (15.09, 48.57),
            (0.54, 48.65),
        ]),
    ];
    for outline in notched {
        let doors = laid_out(&format!(
            r#"{}, "flats": (kind: "flats", shapes: (from: "floors")), "rooms": (kind: "rooms", shapes: (from: "flats"), {}),
            "walls": (kind: "walls_and_openings", rooms: (from: "rooms")), "out": (kind: "merge", shapes: (from: "walls", output: "doors"))"#,
            outline.floors(1),
            usual_programmes()
        ));
        let of_flats = Vec::from_iter(doors.iter().filter(|door| door.is("use", "flat")));
        assert!(of_flats.len() > 40);
        for door in of_flats {
            assert!(door.is("room", "Hall") || door.is("other_room", "Hall"), "{:?}", door.item);
            assert!(!door.is("other_use", "core"), "{:?}", door.item);
        }
    }
}

#[test]
fn a_podium_with_one_stair_under_two_towers_says_so() {
    let nodes = r#""podium": (kind: "rectangle", width: 20, height: 7),
        "west": (kind: "rectangle", width: 8, height: 7, at: (-6, 3, 0)), "east": (kind: "rectangle", width: 8, height: 7, at: (6, 3, 0)),
        "out": (kind: "rooms", shapes: [(from: "podium"), (from: "west"), (from: "east")], programme: "Living 20 day | Bath 4 | Stair 8 | Hall link")"#;
    warned(nodes, &["more rooms like `Stair`", "`rest`"]);
}

#[test]
fn a_flat_has_one_front_door_whatever_its_link_is_called() {
    let doors = laid_out(&format!(
        r#"{}, "flats": (kind: "flats", shapes: (from: "floors"), mix: "1B 50 100%"),
        "rooms": (kind: "rooms", shapes: (from: "flats"), except: [(where: "use == 'flat'", programme: "Bed 11.5 day | Bath 4 | Living 24 day link")]),
        "walls": (kind: "walls_and_openings", rooms: (from: "rooms")), "out": (kind: "merge", shapes: (from: "walls", output: "doors"))"#,
        Outline::oblong([0.0; 2], [40.0, 15.0]).floors(1)
    ));
    let front =
        Vec::from_iter(doors.iter().filter(|door| door.is("use", "flat") && !door.is("other_use", "flat")));
    assert!(front.len() >= 7 && front.iter().all(|door| door.is("room", "Living")));
}
