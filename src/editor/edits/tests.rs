//! Edits that add groups or move calls must leave every call its meaning. Each test weighs the model to see.

use super::{adding, clipboard, grouping, nodes};
use crate::Model;
use crate::document::{Graph, Table};
use crate::editor::session::disk;
use crate::editor::session::{Positions, Session};
use smol_str::SmolStr;

/// The sections of a graph that is one box of this volume.
fn solid(volume: u32) -> String {
    format!(r#"nodes: {{"box": (kind: "box", x: {volume})}}, outputs: {{"model": (from: "box")}}"#)
}

/// The sections of a graph that merges a call of each of `calls`. `lib:NAME` is a group of the library.
fn calling(calls: &[&str], groups: &[(&str, String)]) -> String {
    let mut nodes = String::new();
    let mut wires = String::new();
    for call in calls {
        let file = if call.starts_with("lib:") { r#"file: "lib.ron", "# } else { "" };
        let group = call.trim_start_matches("lib:");
        nodes += &format!(r#""{call}": (kind: "group", {file}group: "{group}"), "#);
        wires += &format!(r#"(from: "{call}"), "#);
    }
    let groups: String = groups.iter().map(|(name, body)| format!(r#""{name}": ({body}), "#)).collect();
    format!(
        r#"nodes: {{{nodes}"all": (kind: "merge", shapes: [{wires}])}},
        outputs: {{"model": (from: "all")}}, groups: {{{groups}}}"#
    )
}

struct Document {
    session: Session,
    folder: tempfile::TempDir,
}

impl Document {
    fn new(sections: &str) -> Self {
        Self::with_library(sections, &solid(1))
    }

    fn with_library(sections: &str, library: &str) -> Self {
        let folder = tempfile::tempdir().unwrap();
        std::fs::write(folder.path().join("lib.ron"), format!("(format: 2, {library})")).unwrap();
        let graph = Graph::parse(&format!("(format: 2, {sections})")).unwrap();
        let mut session = Session::new(|| {});
        session.start(graph, Some(folder.path().join("model.ron")), true);
        Self { session, folder }
    }

    /// Enters every call of the trail but the last, which it selects.
    fn select(&mut self, trail: &[&str]) -> &mut Session {
        let mut trail: Vec<SmolStr> = trail.iter().map(SmolStr::new).collect();
        let node = trail.pop();
        self.session.follow(trail);
        self.session.selection = Vec::from_iter(node);
        &mut self.session
    }

    fn ungroup(&mut self, trail: &[&str]) {
        super::ungrouping::ungroup(self.select(trail), &Positions::default());
        assert_eq!(self.session.notice, None);
        assert!(!self.session.selection.is_empty());
    }

    fn copy(&mut self, trail: &[&str]) -> String {
        super::clipboard::copied(self.select(trail), &Positions::default())
    }

    /// Pastes one node, and adds it to the merge of the graph on the canvas.
    fn paste(&mut self, text: &str) {
        clipboard::paste(&mut self.session, text, [0.0; 2]);
        let pasted = self.session.selected_wire().unwrap();
        let merged = self.session.graph().node("all").unwrap().get("shapes").unwrap();
        let merged = merged.with_inserted(0, (&pasted).into());
        self.session.set_input("all", "shapes", Some(merged));
    }

    fn volume(&self) -> f64 {
        let path = self.folder.path().join("model.ron");
        std::fs::write(&path, self.session.file().to_ron()).unwrap();
        Model::open(&path).unwrap().evaluate().unwrap().measure("model").unwrap().volume.round()
    }

    fn groups(&self) -> Vec<&str> {
        self.session.file().group_names().collect()
    }
}

#[test]
fn ungrouping_replaces_no_group() {
    let house = calling(&["part"], &[("part", solid(10))]);
    let mut document = Document::new(&calling(&["part", "house"], &[("part", solid(1)), ("house", house)]));
    document.ungroup(&["house"]);
    assert_eq!(document.volume(), 11.0);
    assert_eq!(document.groups(), ["part", "part2"]);
}

#[test]
fn ungrouping_shares_an_equal_group() {
    let house = calling(&["part"], &[("part", solid(1))]);
    let mut document = Document::new(&calling(&["part", "house"], &[("part", solid(1)), ("house", house)]));
    document.ungroup(&["house"]);
    assert_eq!(document.volume(), 2.0);
    assert_eq!(document.groups(), ["part"]);
}

#[test]
fn ungrouping_hides_no_outer_group() {
    let house = calling(&["part"], &[("part", solid(10))]);
    let street = calling(&["part", "house"], &[("house", house)]);
    let mut document = Document::new(&calling(&["street"], &[("part", solid(1)), ("street", street)]));
    document.ungroup(&["street", "house"]);
    assert_eq!(document.volume(), 11.0);
}

#[test]
fn an_ungrouped_call_is_not_caught_by_a_nearer_group() {
    let street = calling(&["part", "house"], &[("part", solid(10))]);
    let groups = [("part", solid(1)), ("house", calling(&["part"], &[])), ("street", street)];
    let mut document = Document::new(&calling(&["street"], &groups));
    document.ungroup(&["street", "house"]);
    assert_eq!(document.volume(), 11.0);
}

#[test]
fn ungrouping_a_library_call_keeps_the_documents_group_of_that_name() {
    let library = calling(&[], &[("part", solid(10))]);
    let mut document = Document::with_library(&calling(&["lib:part"], &[("part", solid(1))]), &library);
    document.ungroup(&["lib:part"]);
    assert_eq!(document.volume(), 10.0);
    assert_eq!(document.groups(), ["part"]);
}

#[test]
fn a_new_group_hides_no_outer_group() {
    let house = r#"nodes: {"call": (kind: "group", group: "group")}, outputs: {"model": (from: "call")}"#;
    let street = calling(&["house"], &[("group", solid(1)), ("house", house.to_owned())]);
    let mut document = Document::new(&calling(&["street"], &[("street", street)]));
    let positions = Positions::from_iter([("call".into(), [0.0; 2])]);
    super::grouping::group_selection(document.select(&["street", "house", "call"]), &positions);
    assert_eq!(document.session.selection, ["group2"]);
    assert_eq!(document.volume(), 1.0);
}

#[test]
fn an_adopted_group_is_not_hidden_and_keeps_its_own_calls() {
    let wing = calling(&["room"], &[("room", calling(&["cell", "leaf"], &[])), ("cell", solid(10))]);
    let library = calling(&[], &[("part", calling(&["wing"], &[("wing", wing)])), ("leaf", solid(100))]);
    let street = calling(&["house"], &[("part", solid(1)), ("house", calling(&["lib:part"], &[]))]);
    let mut document = Document::with_library(&calling(&["street"], &[("street", street)]), &library);
    super::adopting::adopt_group(document.select(&["street", "house", "lib:part", "all"]));
    assert_eq!(document.groups(), ["street", "part2"]);
    assert_eq!(document.volume(), 110.0);
}

#[test]
fn an_adopted_group_can_be_edited_while_the_librarys_is_still_called() {
    let library = calling(&[], &[("part", solid(1))]);
    let sections = calling(&["lib:part", "house"], &[("house", calling(&["lib:part"], &[]))]);
    let mut document = Document::with_library(&sections, &library);
    super::adopting::adopt_group(document.select(&["house", "lib:part", "box"]));
    document.session.set_input("box", "x", Some(10.0.into()));
    assert_eq!(document.volume(), 11.0);
}

#[test]
fn a_pasted_group_that_only_looks_the_same_keeps_what_it_calls() {
    let with_part =
        |volume| calling(&["house"], &[("house", calling(&["part"], &[])), ("part", solid(volume))]);
    let text = Document::new(&with_part(10)).copy(&["house"]);
    let mut document = Document::new(&with_part(1));
    document.paste(&text);
    assert_eq!(document.volume(), 11.0);

    let mut same = Document::new(&with_part(10));
    same.paste(&text);
    assert_eq!(same.groups(), ["house", "part"]);
}

#[test]
fn a_pasted_group_that_differs_only_in_for_each_is_another() {
    let each = format!(r#"for_each: "shapes", {}"#, solid(1));
    let mut document = Document::new(&calling(&["part"], &[("part", solid(1))]));
    document.paste(&Document::new(&calling(&["part"], &[("part", each)])).copy(&["part"]));
    assert_eq!(document.groups(), ["part", "part2"]);
}

#[test]
fn renaming_a_pasted_group_spares_calls_of_an_inner_one() {
    let inner = calling(&["part"], &[("part", solid(100))]);
    let house = calling(&["part", "inner"], &[("inner", inner)]);
    let text = Document::new(&calling(&["house"], &[("house", house), ("part", solid(10))])).copy(&["house"]);
    let mut document = Document::new(&calling(&["part"], &[("part", solid(1))]));
    document.paste(&text);
    assert_eq!(document.volume(), 111.0);
}

#[test]
fn copying_and_pasting_see_every_enclosing_graph() {
    let with_part = |volume| {
        let street = calling(&["house"], &[("part", solid(volume)), ("house", calling(&["part"], &[]))]);
        calling(&["street"], &[("street", street)])
    };
    let text = Document::new(&with_part(10)).copy(&["street", "house", "part"]);
    let mut document = Document::new(&with_part(1));
    document.select(&["street", "house", "all"]);
    document.paste(&text);
    assert_eq!(document.volume(), 11.0);
}

#[test]
fn a_call_copied_from_a_library_still_means_the_librarys_group() {
    let library = calling(&[], &[("house", calling(&["part"], &[])), ("part", solid(10))]);
    let mut document = Document::with_library(&calling(&["lib:house"], &[("part", solid(1))]), &library);
    let text = document.copy(&["lib:house", "part"]);
    document.select(&["all"]);
    document.paste(&text);
    assert_eq!(document.volume(), 20.0);
}

#[test]
fn a_group_that_calls_itself_is_pasted_once() {
    let text = Document::new(&calling(&["part"], &[("part", calling(&["part"], &[]))])).copy(&["part"]);
    let mut document = Document::new(&calling(&["part"], &[("part", solid(1))]));
    document.paste(&text);
    assert_eq!(document.groups(), ["part", "part2"]);
}

/// Each item of the output `model` is as tall as a random number.
const EXTRUDED: &str =
    r#"nodes: {"tall": (kind: "extrude", height: "random(1, 9)")}, outputs: {"model": (from: "tall")}"#;

impl Document {
    fn heights(&self) -> Vec<f64> {
        let evaluation = Model::parse(&self.session.file().to_ron()).unwrap().evaluate().unwrap();
        evaluation.report.shapes()[0].1.iter().map(|item| item.rough_bounds().size().y).collect()
    }

    fn feed(&mut self, node: &str) {
        let mut wires: Vec<_> = self.session.graph().node("tall").unwrap().wires();
        wires.push(crate::document::Wire { node: node.into(), output: None });
        self.session.set_input(
            "tall",
            "profile",
            Some(crate::document::Value::list(wires.iter().map(Into::into))),
        );
    }
}

#[test]
fn footprints_that_are_drawn_copied_or_pasted_draw_their_own_numbers_and_keep_them_in_a_group() {
    let mut document = Document::new(EXTRUDED);
    adding::add_node(
        &mut document.session,
        "plot",
        Table::record([("kind", "polygon".into())]),
        adding::Arrival::default(),
    );
    document.feed("plot");
    nodes::duplicate(&mut document.session, &[[0.0; 2]]);
    document.feed(&document.session.selected().unwrap());
    let text = document.copy(&["plot"]);
    clipboard::paste(&mut document.session, &text, [0.0; 2]);
    document.feed(&document.session.selected().unwrap());
    let heights = document.heights();
    assert!(heights[0] != heights[1] && heights[1] != heights[2] && heights[0] != heights[2], "{heights:?}");

    document.session.select_all();
    grouping::group_selection(&mut document.session, &Positions::default());
    assert_eq!(document.heights(), heights);
    nodes::duplicate(&mut document.session, &[[0.0; 2]]);
    let copy = document.session.selected_wire().unwrap();
    document.session.edit(|graph| graph.set_output("model", &copy));
    let others = document.heights();
    assert!(others.iter().all(|height| !heights.contains(height)));
    document.ungroup(&[&copy.node]);
    assert_eq!(document.heights(), others);
}

#[test]
fn a_field_that_is_wired_into_a_new_group_stays_a_field() {
    let mut document = Document::new(
        r#"nodes: {"slope": (kind: "formula", value: "x"), "post": (kind: "repeat", count: 3, step: (1, 0, 0)),
        "sampled": (kind: "sample", shapes: (from: "post"), field: (from: "slope")),
        "box": (kind: "box", on: (from: "sampled"), y: "1 + value")}, outputs: {"model": (from: "box")}"#,
    );
    super::grouping::group_selection(document.select(&["sampled"]), &Positions::default());
    assert_eq!((document.groups(), document.volume()), (vec!["group"], 1.0 + 2.0 + 3.0));
    document.ungroup(&["group"]);
    assert_eq!(document.volume(), 6.0);
}

#[test]
fn a_graph_in_a_code_page_is_saved_in_utf_8_with_any_letters() {
    let folder = tempfile::tempdir().unwrap();
    let [old, copy] = ["old.ron", "copy.ron"].map(|name| folder.path().join(name));
    let comment = b"// T\xfcr\n";
    std::fs::write(&old, [&comment[..], b"(format: 2, nodes: {}, outputs: {})"].concat()).unwrap();
    let mut session = Session::new(|| {});
    assert!(disk::open(&mut session, &old).is_ok());
    session
        .edit(|graph| drop(graph.add_node("窓", crate::document::Table::record([("kind", "box".into())]))));
    disk::save_to(&mut session, &copy).unwrap();
    let saved = std::fs::read_to_string(&copy).unwrap();
    assert!(saved.starts_with("// Tür\n") && saved.contains("窓"), "{saved}");
}
