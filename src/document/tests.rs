use super::*;

const TIDY: &str = r#"// A wall.

// With windows.
(
    format: 2,
    parameters: {
        "windows": (value: 4, min: 0, max: 10, step: 1), // Per row.
    },
    nodes: {
        /* Measured /* on */ site. */
        "wall": (kind: "box", x: 0.30000000000000004, at: (0, 1e-9, "1 + 1")),

        "Fenêtre \"窓\"\n": (
            kind: "gargoyle",
            // Sharp.
            teeth: [Some(1), None, 'x', Fang(length: 2), {1: 2}, ()],
            // More to come.
        ),
    },
    outputs: {
        "wall": (from: "wall"),
    },
)
// The end.
"#;

#[test]
fn a_tidy_file_is_saved_byte_for_byte_and_is_valid_ron() {
    assert_eq!(Graph::parse(TIDY).unwrap().to_ron(), TIDY);
    ron::from_str::<ron::Value>(TIDY).unwrap();
    ron::from_str::<ron::Value>(&Graph::default().to_ron()).unwrap();
}

#[test]
fn one_edited_value_changes_one_line_however_long_it_is() {
    let mut graph = Graph::parse(TIDY).unwrap();
    graph.set_input("wall", "y", "1 + ".repeat(50).as_str().into());
    let saved = Graph::parse(&graph.to_ron()).unwrap().to_ron();
    assert_eq!(saved.lines().count(), TIDY.lines().count());
    assert_eq!(saved.lines().zip(TIDY.lines()).filter(|(new, old)| new != old).count(), 1);
}

#[test]
fn an_untidy_file_keeps_every_comment_and_settles_at_once() {
    let text = "/*a*/(format/*b*/:/*c*/1.0/*d*/,nodes:{/*e*/\"n\":(kind:r#\"box\"#,/*f*/x:0x10,y:1_000//g\n)},outputs:{/*h*/})//i";
    let once = Graph::parse(text).unwrap().to_ron();
    assert!("abcdefh".chars().all(|letter| once.contains(&format!("/*{letter}*/"))), "{once}");
    assert!(["//g", "//i", "x: 16,", "y: 1000,"].iter().all(|kept| once.contains(kept)), "{once}");
    assert_eq!(Graph::parse(&once).unwrap().to_ron(), once);
}

#[test]
fn faults_give_their_place_and_cause() {
    let graph = |body: &str| format!("(format: 2, outputs: {{}},\n{body})");
    for (text, words) in [
        (graph("nodes: {\"é\": (kind: \"box\" x: 1)}"), "line 2, column 27: expected `,`"),
        (graph("nodes: {\"a\": (kind: \"box\"), \"a\": (kind: \"box\")}"), "`a` appears twice"),
        (graph("nodes: {\"a\": (kind: \"box\", x: 1,5)}"), "with a point"),
        (graph("nodes: {\"a\": (kind: \"box\", x: 90cm)}"), "double quotes"),
        (graph("nodes: {\"a\": (x: 1)}"), "needs a kind"),
        (graph("nodes: {}, check: []"), "did you mean `checks`"),
        (graph("nodes: {}, parameters: {\"p\": (value: NaN)}"), "finite"),
        (graph(&"[".repeat(100_000)), "levels"),
        (graph(""), "needs `nodes`"),
        ("(format: 99, shapes: [])".to_owned(), "format 99 is newer"),
        (String::new(), "found the end of the file"),
    ] {
        let message = Graph::parse(&text).unwrap_err().to_string();
        assert!(message.contains(words), "{message}");
    }
}

#[test]
fn a_damaged_file_is_refused_or_settles_and_never_panics() {
    let letters = TIDY.chars().collect::<Vec<_>>();
    let mut rng = fastrand::Rng::with_seed(5);
    let mut opened = 0;
    for _ in 0..10_000 {
        let mut damaged = letters.clone();
        for _ in 0..rng.usize(1..4) {
            let at = rng.usize(..damaged.len() - 2);
            damaged.splice(at..at + rng.usize(..3), rng.bool().then(|| letters[rng.usize(..letters.len())]));
        }
        if let Ok(graph) = Graph::parse(&damaged.iter().collect::<String>()) {
            assert_eq!(Graph::parse(&graph.to_ron()).unwrap().to_ron(), graph.to_ron());
            opened += 1;
        }
    }
    assert!(opened > 1000);
}
