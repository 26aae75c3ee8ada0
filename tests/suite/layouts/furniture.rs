//! `furnish`.

use super::*;
use crate::anywhere::{everywhere, warned};

/// Rooms that were drawn by hand, with their walls.
const COTTAGE: &str = r#""plan": (kind: "rectangle", HERE, width: 12.4, height: 8.6),
    "strips": (kind: "split", shapes: (from: "plan"), pattern: "4.6:west | 2.6:middle | ~1:east"),
    "rooms": (kind: "split", shapes: (from: "strips"), axis: "v",
        pattern: "{if(part == 'west', '~1:Living', if(part == 'middle', '2.9:Bathroom | ~1:Hall', '~1:Bedroom | ~1:Kitchen'))}"),
    "walls": (kind: "walls_and_openings", rooms: (from: "rooms"))"#;

fn furnished(name: &str, more: &str) -> String {
    format!(
        r#"{COTTAGE}, "{name}": (kind: "furnish", shapes: (from: "walls", output: "spaces"), avoid: (from: "walls", output: "openings"), {more})"#
    )
}

fn here(nodes: &str) -> String {
    nodes.replace("HERE, ", "")
}

fn height(plan: &Plan) -> f64 {
    plan.item.triangles().flatten().map(|[_, y, _]| y).fold(0.0, f64::max)
}

#[test]
fn rooms_that_were_drawn_get_their_pieces_clear_of_doors_and_windows() {
    let pieces = laid_out(&here(&furnished("out", "")));
    let of = |output: &str| {
        laid_out(&here(&format!(
            r#"{COTTAGE}, "out": (kind: "reroute", shapes: (from: "walls", output: "{output}"))"#
        )))
    };
    let (spaces, doors, windows) = (of("spaces"), of("doors"), of("windows"));
    let wanted = [
        ("Living", "sofa table chair"),
        ("Bedroom", "bed wardrobe"),
        ("Bathroom", "bath wc basin"),
        ("Kitchen", "sink cooker fridge"),
    ];
    for (room, names) in wanted {
        assert!(
            names
                .split(' ')
                .all(|name| pieces.iter().any(|piece| piece.is("room", room) && piece.is("piece", name))),
            "{room}"
        );
    }
    assert_eq!(pieces.iter().filter(|piece| piece.is("piece", "cooker")).count(), 1);
    let between = |one: &Plan, other: &Plan| {
        let from = |one: &Plan, other: &Plan| {
            one.corners()
                .flat_map(|corner| other.sides.iter().map(move |&side| gap(corner, side)))
                .fold(f64::MAX, f64::min)
        };
        from(one, other).min(from(other, one))
    };
    for (index, piece) in pieces.iter().enumerate() {
        let (name, space) = (
            piece.text("piece"),
            spaces.iter().find(|space| space.text("room") == piece.text("room")).unwrap(),
        );
        assert!(
            piece.item.class() == Some("furniture") && piece.corners().all(|corner| space.holds(corner)),
            "{name}"
        );
        assert!(
            !pieces[..index].iter().any(|other| piece.corners().any(|corner| other.holds(corner))),
            "{name}"
        );
        for door in
            doors.iter().filter(|door| door.text("room") == piece.text("room") && door.size()[0] < 0.05)
        {
            // A leaf is 0.76 m wide, and hangs in the middle of a wall of 0.1 m.
            let middle = door.corners().sum::<DVec2>() / door.sides.len() as f64;
            assert!(piece.sides.iter().all(|&side| gap(middle, side) > 0.45), "the {name} is in a doorway");
        }
        let own = windows.iter().filter(|window| {
            window.text("room") == piece.text("room") && window.item.class() == Some("window")
        });
        assert!(
            height(piece) < 0.9 || own.into_iter().all(|window| between(piece, window) > 0.1),
            "the {name} hides a window"
        );
    }
    let bed = pieces.iter().find(|piece| piece.is("piece", "bed")).unwrap();
    bed.size().into_iter().zip([1.5, 2.0]).for_each(|(got, wanted)| within(got, wanted, 1e-6));
}

#[test]
fn rooms_are_furnished_alike_everywhere() {
    let all = everywhere(&furnished("out", "").replace(
        r#"rooms: (from: "rooms")"#,
        r#"rooms: (from: "rooms"), entrance: "none", with_window: "no""#,
    ));
    for measures in &all {
        assert!(measures.closed && measures.items == all[0].items && measures.items > 20);
        within(measures.volume, all[0].volume, 1e-6);
    }
}

#[test]
fn a_studio_s_own_piece_takes_the_place_of_ours_at_its_true_size() {
    let own = |name: &str| {
        format!(
            r#""block": (kind: "box", x: 1.8, y: 0.5, z: 2.1, at: (7, 3, -4)), "own": (kind: "tag", shapes: (from: "block"), name: "piece", value: "'{name}'"), {}"#,
            here(&furnished("out", r#"pieces: (from: "own")"#))
        )
    };
    let pieces = laid_out(&own("double bed"));
    let bed = pieces.iter().find(|piece| piece.is("piece", "bed")).unwrap();
    within(bed.area(), 1.8 * 2.1, 1e-6);
    within(height(bed), 0.5, 1e-6);
    refused(&graph(&own("double bde")), &["`pieces`", "double bed"]);
}

#[test]
fn a_room_with_no_place_for_its_bed_says_so() {
    let nodes = r#""plan": (kind: "rectangle", width: 1.8, height: 1.6), "named": (kind: "tag", shapes: (from: "plan"), name: "room", value: "'Bed'"),
        "out": (kind: "furnish", shapes: (from: "named"))"#;
    warned(nodes, &["no place for a bed", "1.80 by 1.60 m", "`rest`"]);
}

#[test]
fn furniture_is_scheduled_and_is_in_the_ifc() {
    let nodes = format!(
        r#"{}, "out": (kind: "merge", shapes: [(from: "walls"), (from: "pieces")])"#,
        here(&furnished("pieces", ""))
    );
    let folder = Folder::new(&graph(&nodes));
    mentions(&folder.ok("schedule model.ron --by type"), &["Double bed", "Sofa"]);
    folder.ok("export model.ron -o model.ifc");
    let count = laid_out(&here(&furnished("out", ""))).len();
    assert_eq!(folder.read("model.ifc").matches("=IFCFURNITURE(").count(), count);
    mentions(&folder.read("model.ifc"), &["IFCFURNITURETYPE("]);
}

#[test]
fn a_solid_that_crosses_a_room_is_kept_clear() {
    let pieces = laid_out(
        r#""plan": (kind: "rectangle", width: 7, height: 4), "named": (kind: "tag", shapes: (from: "plan"), name: "room", value: "'Bed'"),
        "duct": (kind: "box", x: 40, y: 1, z: 1, at: (12, 0.5, -1.2)), "other": (kind: "box", x: 40, y: 1, z: 0.4, at: (12, 0.5, 1.7)),
        "out": (kind: "furnish", shapes: (from: "named"), avoid: [(from: "duct"), (from: "other")])"#,
    );
    assert!(pieces.iter().any(|piece| piece.is("piece", "bed")));
    assert!(pieces.iter().flat_map(Plan::corners).all(|corner| (-0.7..1.5).contains(&corner.y)));
}
