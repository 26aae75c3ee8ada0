//! Tables of variants, and reading items from Rust.

use crate::*;
use corbel::Tag;

const BLOCK: &str = r#"(format: 2,
    parameters: {"wide": (value: 2, max: 9), "tall": (value: 1), "note": (value: "a")},
    nodes: {"block": (kind: "box", x: "wide", y: "tall"), "double": (kind: "number", value: "2 * wide")},
    outputs: {"a, b": (from: "block"), "=n": (from: "double")},
    checks: [(output: "a, b", that: "volume < 5", over: {"wide": [1]})])"#;

/// The status, and each row's cells in these columns.
fn table(flags: &str, columns: &[&str]) -> (i32, Vec<String>) {
    let ran = Folder::new(BLOCK).run(&format!("stats model.ron --csv{flags}"));
    let mut reader = csv::Reader::from_reader(ran.out.as_bytes());
    let header = reader.headers().unwrap().clone();
    let place = |name: &&str| {
        header.iter().position(|own| own == *name).unwrap_or_else(|| panic!("{name} in {header:?}"))
    };
    let cells =
        |row: csv::StringRecord| columns.iter().map(|name| &row[place(name)]).collect::<Vec<_>>().join(" ");
    (ran.status, reader.records().map(|row| cells(row.unwrap())).collect())
}

#[test]
fn each_combination_is_a_row_in_order_on_any_threads_and_in_shards() {
    let columns = ["wide", "tall", "a, b.volume", "'=n.value", "checks"];
    let want =
        ["1 1 1 2 pass", "1 3 3 2 pass", "2 1 2 4 pass", "2 3 6 4 fail", "3 1 3 6 pass", "3 3 9 6 fail"];
    let vary = " --vary wide=1..3 --vary tall=1,3";
    for threads in [1, 3] {
        assert_eq!(
            table(&format!("{vary} --threads {threads}"), &columns),
            (0, want.map(String::from).into())
        );
    }
    assert_eq!(table(&format!("{vary} --shard 2/3"), &columns).1, want[2..4]);
    assert_eq!(table("", &columns[2..]).1, ["2 4 pass"]);
    assert_eq!(table(" --vary note=@x,-1", &["note"]).1, ["'@x", "-1"]);
}

#[test]
fn a_variant_that_fails_is_a_row_that_says_why() {
    let (status, rows) = table(" --vary wide=-1,4,6,10", &["a, b.volume", "checks", "why"]);
    assert_eq!((status, rows[1].as_str()), (1, "4 pass "));
    mentions(&rows[0], &[" fail ", "`block`", "-1 is out of its range"]);
    mentions(&rows[2], &["6 fail", "volume < 5", "volume = 6"]);
    mentions(&rows[3], &[" fail ", "`wide`", "9 or less"]);
    assert_eq!(table(" --vary wide=-1", &["a, b.volume", "checks"]).1, [" fail"]);
    for flags in ["--vary wid=1,2", "--vary wide=1 --vary wide=2", "--vary wide=1..3 --json"] {
        let ran = Folder::new(BLOCK).run(&format!("stats model.ron {flags}"));
        assert_eq!((ran.status, ran.out.as_str()), (2, ""), "{flags}");
    }
}

#[test]
fn some_options_of_the_courtyard_pass_and_each_check_fails_others() {
    let mut model = Model::open("graphs/courtyard.ron").unwrap();
    let variants = model.variants(&[("storeys", &[3, 4, 7]), ("south", &[2, 7])]).unwrap();
    assert!(variants[2].passes() && variants[2].values() == ["4", "2"]);
    let failures: String = variants.iter().flat_map(|variant| variant.failures()).collect();
    mentions(&failures, &["`floor-area ratio`", "`sunlit share`", "`worst daylight`"]);
    assert_eq!(variants[2].measure("garden").unwrap(), model.evaluate().unwrap().measure("garden").unwrap());
}

#[test]
fn a_test_reads_items_with_their_tags_and_outward_triangles() {
    let nodes = r#""a": (kind: "box", x: 2, at: (5, 0, 0)), "b": (kind: "tag", shapes: (from: "a"), name: "use", value: "'pier'"),
        "c": (kind: "element", shapes: (from: "b"), class: "column"), "out": (kind: "mirror", shapes: (from: "c"), keep: false)"#;
    let items = Model::parse(&graph(nodes)).unwrap().evaluate().unwrap().items("model").unwrap();
    let [item] = &items[..] else { panic!("{items:?}") };
    assert_eq!((item.class(), item.position(), item.tag("none")), (Some("column"), [-5.0, 0.0, 0.0], None));
    assert!(item.tags().any(|tag| tag == ("use".to_owned(), Tag::Text("pier".to_owned()))));
    near(
        item.triangles().map(|corners| glam::DMat3::from_cols_array_2d(&corners).determinant() / 6.0).sum(),
        2.0,
    );
}

#[test]
fn a_range_of_large_numbers_includes_its_end() {
    let folder = Folder::new(&graph_with(
        r#""out": (kind: "box", at: (0, 0, "-north"))"#,
        r#"parameters: {"north": (value: 0)}"#,
    ));
    for (range, last, count) in
        [("5412345.2..5412345.6:0.1", "5412345.6,", 5), ("4581930.3..4581930.65:0.1", "4581930.6,", 4)]
    {
        let table = folder.ok(&format!("stats model.ron --csv --vary north={range}"));
        assert_eq!(table.lines().count(), count + 1);
        assert!(table.lines().last().unwrap().starts_with(last), "{table}");
    }
}
