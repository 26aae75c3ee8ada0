//! The rules of buildingSMART's validation service that bear on what we write, each under its published code.

use crate::ifc::{File, attributes};
use crate::*;
use std::collections::{BTreeMap, BTreeSet};

type Rule = fn(&File) -> Result<(), String>;

const RULES: [(&str, Rule); 9] = [
    ("PJS003", ids_are_well_formed_and_distinct),
    ("OJT001", a_typed_object_leaves_its_kind_to_its_type),
    ("BLT001 and BLT003", a_typed_door_or_window_leaves_its_operation_to_its_type),
    ("GEM001 and TAS001", each_edge_of_a_closed_shell_has_two_faces),
    ("GEM002", each_space_has_a_body),
    ("SPS002, SPS003 and SPS007", each_product_has_one_place),
    ("OJP001", a_part_is_placed_within_its_whole),
    ("PSE001, PSE002 and QTY001", standard_sets_are_on_their_own_classes),
    ("IFC105", no_entity_is_left_over),
];

fn require(holds: bool, what: impl std::fmt::Debug) -> Result<(), String> {
    holds.then_some(()).ok_or_else(|| format!("{what:?}"))
}

fn has_id(own: &[String]) -> bool {
    own[0].len() == 24 && own[0].starts_with('\'') && own.len() > 3 && own[1] == "$"
}

impl File {
    fn kind(&self, number: &str) -> &str {
        &self.0[number].0
    }

    fn attribute(&self, number: &str, place: usize) -> &str {
        &self.0[number].1[place]
    }

    /// Each of the many that a kind of relation names, with the one.
    fn related(&self, kind: &str, many: usize, one: usize) -> Vec<(String, &str)> {
        let relations = self.all(kind).into_iter();
        relations
            .flat_map(|own| attributes(&own[many]).into_iter().map(|each| (each, own[one].as_str())))
            .collect()
    }

    fn is_product(&self, number: &str) -> bool {
        let own = &self.0[number].1;
        has_id(own)
            && own
                .get(5)
                .and_then(|placement| self.0.get(placement))
                .is_some_and(|own| own.0 == "IFCLOCALPLACEMENT")
    }
}

fn ids_are_well_formed_and_distinct(file: &File) -> Result<(), String> {
    let mut ids = BTreeSet::new();
    file.0.values().filter(|(_, own)| has_id(own)).try_for_each(|(_, own)| {
        let id = own[0].trim_matches('\'');
        let is_base_64 = id.chars().all(|letter| letter.is_ascii_alphanumeric() || "_$".contains(letter));
        require(is_base_64 && id[..1] <= *"3" && ids.insert(id), id)
    })
}

fn a_typed_object_leaves_its_kind_to_its_type(file: &File) -> Result<(), String> {
    file.related("IFCRELDEFINESBYTYPE", 4, 5).into_iter().try_for_each(|(object, own_type)| {
        let place = match file.kind(&object) {
            "IFCDOOR" | "IFCWINDOW" => 10,
            "IFCSPACE" => 9,
            "IFCSTAIRFLIGHT" => 12,
            _ => 8,
        };
        let is_named = file.attribute(own_type, 9) != ".USERDEFINED." || file.attribute(own_type, 8) != "$";
        let is_of_its_class = file.kind(own_type) == format!("{}TYPE", file.kind(&object));
        require(file.attribute(&object, place) == "$" && is_named && is_of_its_class, object)
    })
}

fn a_typed_door_or_window_leaves_its_operation_to_its_type(file: &File) -> Result<(), String> {
    let fillings = [file.all("IFCDOOR"), file.all("IFCWINDOW")].concat();
    fillings.iter().try_for_each(|own| require(own[11..] == ["$", "$"], own))?;
    let types = [file.all("IFCDOORTYPE"), file.all("IFCWINDOWTYPE")].concat();
    types.iter().try_for_each(|own| require((own[10] == ".USERDEFINED.") == (own[12] != "$"), own))
}

/// The service joins corners by their coordinates, and not by their numbers.
fn each_edge_of_a_closed_shell_has_two_faces(file: &File) -> Result<(), String> {
    for shell in file.all("IFCTRIANGULATEDFACESET").into_iter().filter(|shell| shell[2] == ".T.") {
        let points = attributes(file.attribute(&shell[0], 0));
        let mut edges = BTreeSet::new();
        for triangle in attributes(&shell[3]) {
            let corners = Vec::from_iter(
                attributes(&triangle).iter().map(|corner| &points[corner.parse::<usize>().unwrap() - 1]),
            );
            for edge in (0..3).map(|side| [corners[side], corners[(side + 1) % 3]]) {
                require(edge[0] != edge[1] && edges.insert(edge), edge)?;
            }
        }
        edges.iter().try_for_each(|&[from, to]| require(edges.contains(&[to, from]), [from, to]))?;
    }
    Ok(())
}

fn each_space_has_a_body(file: &File) -> Result<(), String> {
    file.all("IFCSPACE").into_iter().try_for_each(|space| {
        let shapes = file.0.get(&space[6]).map(|shape| attributes(&shape.1[2])).unwrap_or_default();
        require(shapes.iter().any(|shape| file.attribute(shape, 1) == "'Body'"), space)
    })
}

/// It is contained in a storey or the site, or is a part of a whole, or voids an element.
fn each_product_has_one_place(file: &File) -> Result<(), String> {
    let mut places = BTreeMap::<String, usize>::new();
    for (part, whole) in file.related("IFCRELAGGREGATES", 5, 4) {
        let parts: &[&str] = match file.kind(whole) {
            "IFCPROJECT" => &["IFCSITE"],
            "IFCSITE" => &["IFCBUILDING", "IFCSPACE"],
            "IFCBUILDING" => &["IFCBUILDINGSTOREY"],
            "IFCBUILDINGSTOREY" => &["IFCSPACE"],
            "IFCSTAIR" => &["IFCSTAIRFLIGHT", "IFCSLAB"],
            "IFCRAMP" => &["IFCRAMPFLIGHT", "IFCSLAB"],
            "IFCCURTAINWALL" => &["IFCPLATE", "IFCMEMBER"],
            _ => &[],
        };
        require(parts.contains(&file.kind(&part)), (&part, whole))?;
        *places.entry(part).or_default() += 1;
    }
    let contained =
        file.related("IFCRELCONTAINEDINSPATIALSTRUCTURE", 4, 5).into_iter().map(|(element, _)| element);
    let voiding = file.all("IFCRELVOIDSELEMENT").into_iter().map(|relation| relation[5].clone());
    contained.chain(voiding).for_each(|element| *places.entry(element).or_default() += 1);
    file.0
        .keys()
        .filter(|number| file.is_product(number))
        .try_for_each(|number| require(places.get(number) == Some(&1), number))
}

fn a_part_is_placed_within_its_whole(file: &File) -> Result<(), String> {
    let parts =
        file.related("IFCRELAGGREGATES", 5, 4).into_iter().filter(|(_, whole)| file.is_product(whole));
    parts.into_iter().try_for_each(|(part, whole)| {
        require(file.attribute(file.attribute(&part, 5), 0) == file.attribute(whole, 5), part)
    })
}

/// `scripts/outside-readers` holds their members against the standard's own templates.
fn standard_sets_are_on_their_own_classes(file: &File) -> Result<(), String> {
    file.related("IFCRELDEFINESBYPROPERTIES", 4, 5).into_iter().try_for_each(|(object, set)| {
        let name = file.attribute(set, 2).trim_matches('\'').to_uppercase();
        let class = &file.kind(&object)[3..];
        let is_standard = match file.kind(set) {
            "IFCPROPERTYSET" => name == format!("PSET_{class}COMMON"),
            _ if class == "CURTAINWALL" => name == "QTO_CURTAINWALLQUANTITIES",
            _ => name == format!("QTO_{class}BASEQUANTITIES") && file.attribute(set, 4) == "'BaseQuantities'",
        };
        require(is_standard || name.starts_with("CORBEL_"), (name, class))
    })
}

fn no_entity_is_left_over(file: &File) -> Result<(), String> {
    // These are reached from what they name.
    const INVERSE: [&str; 5] = [
        "IFCSTYLEDITEM",
        "IFCINDEXEDCOLOURMAP",
        "IFCMATERIALDEFINITIONREPRESENTATION",
        "IFCMAPCONVERSION",
        "IFCGEOMETRICREPRESENTATIONSUBCONTEXT",
    ];
    let references =
        file.0.values().flat_map(|(_, own)| own).filter(|own| own.starts_with('#') || own.starts_with("(#"));
    let named: BTreeSet<&str> = references.flat_map(|own| own.split(['(', ',', ')'])).collect();
    file.0.iter().try_for_each(|(number, (kind, own))| {
        require(
            has_id(own) || INVERSE.contains(&kind.as_str()) || named.contains(number.as_str()),
            (number, kind),
        )
    })
}

#[track_caller]
fn assert_conforms(folder: &Folder, name: &str) {
    let file = File::of(folder, "");
    for (code, rule) in RULES {
        assert_eq!(rule(&file), Ok(()), "{name} breaks {code}");
    }
}

#[test]
fn the_examples_keep_the_rules() {
    for name in
        ["house", "apartments", "curtain_wall", "gatehouse", "paris", "stair", "temple", "tower", "zoning"]
    {
        assert_conforms(&Folder::new(&read(format!("graphs/{name}.ron"))), name);
    }
}

#[test]
fn solids_that_touch_along_an_edge_keep_the_rules() {
    let nodes = r#""one": (kind: "box"), "other": (kind: "box", at: (1, 0, 1)), "ball": (kind: "sphere", radius: 0.6, at: (0, 0.8, 0)),
        "bridge": (kind: "box", x: 2, z: 2, y: 0.2, at: (0.5, -0.6, 0.5)),
        "out": (kind: "union", shapes: [(from: "one"), (from: "other"), (from: "ball"), (from: "bridge")])"#;
    assert_conforms(&Folder::new(&graph(nodes)), "the union");
}

#[test]
fn the_header_names_the_view_and_the_maker_the_program_and_its_version() {
    let folder = Folder::new(&graph(r#""out": (kind: "box")"#));
    File::of(&folder, "");
    let text = folder.read("a.ifc");
    mentions(
        &text,
        &["FILE_DESCRIPTION(('ViewDefinition [ReferenceView_V1.2]'),'2;1');", "FILE_SCHEMA(('IFC4'));"],
    );
    let name = text.lines().find_map(|line| line.strip_prefix("FILE_NAME")?.strip_suffix(';')).unwrap();
    let system = attributes(name).remove(5);
    assert_eq!(
        Vec::from_iter(system.trim_matches('\'').split(" - ")),
        ["Corbel", "Corbel", env!("CARGO_PKG_VERSION")]
    );
}
