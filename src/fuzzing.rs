//! Entry points for `cargo fuzz`. They exist only in its builds.

use crate::base::{digest::Digest, interval::Interval};
use crate::document::Graph;
use crate::engine::{Engine, Request};
use crate::exchange::import::{self, Anchor, Encoding, MeshOptions, OutlineOptions};
use crate::expression::{Expression, Formula, Pattern, Template};
use crate::shape::Scalar;
use crate::texture::Picture;
use smol_str::SmolStr;

/// Whatever is read saves to text that reads as the same, and compiles.
pub fn graph(bytes: &[u8]) {
    let Ok(mut graph) = Graph::parse(&crate::base::text::Decoded::western(bytes).text) else {
        return;
    };
    let saved = graph.to_ron();
    assert_eq!(Graph::parse(&saved).expect(&saved).to_ron(), saved);
    // With no outputs nothing is built, which could honestly take long.
    graph.keep_outputs(&[]).unwrap();
    if !saved.contains("file") {
        Engine::new(crate::kinds::registry(), 0)
            .evaluate(Request::new(&graph, "".as_ref()), &Default::default())
            .unwrap();
    }
}

/// A value is finite, and lies within the bounds that the mesher would trust.
pub fn expression(text: &str) {
    struct Names([(SmolStr, Scalar); 2]);
    impl crate::expression::Scope for Names {
        fn get(&self, name: &crate::expression::Name) -> Option<Scalar> {
            crate::expression::Scope::get(&self.0[..], name)
        }
        fn known(&self) -> Vec<SmolStr> {
            Vec::new()
        }
    }
    let names = Names([("n".into(), 3.0.into()), ("t".into(), "é".into())]);
    Template::parse(text).and_then(|template| template.fill(|_, expression| expression.run(&names))).ok();
    let Ok(formula) =
        Expression::parse(text).and_then(|expression| Formula::new(&expression, text, &["x", "y"], &names))
    else {
        return;
    };
    let bounds = formula.bounds(&[Interval::between(-1.5, 2.0), Interval::between(0.25, 95.0)]);
    for value in [[-1.5, 0.25], [0.0, 90.0], [1.0, 1.0], [2.0, 95.0], [0.3, 7.7]]
        .iter()
        .filter_map(|at| formula.run(at).ok())
    {
        assert!(
            value.is_finite() && bounds.is_none_or(|bounds| bounds.loosened().contains(value)),
            "{value} is not in {bounds:?}"
        );
    }
}

/// The spans cover the length, in order and without gaps.
pub fn pattern(text: &str) {
    let Ok(pattern) = Pattern::parse(text) else { return };
    for (length, spans) in
        [1e-5, 0.07, 1.4].into_iter().filter_map(|length| Some((length, pattern.lay_out(length).ok()?)))
    {
        assert!(
            spans[0].from == 0.0
                && spans[spans.len() - 1].to == length
                && spans.iter().all(|span| span.from < span.to)
        );
        assert!(spans.windows(2).all(|pair| pair[0].to == pair[1].from));
    }
}

/// The first byte picks the format. Whatever is called a solid is closed.
pub fn import(bytes: &[u8]) {
    let [first, bytes @ ..] = bytes else { return };
    let outlines = OutlineOptions {
        unit: None,
        scale: 1.0,
        anchor: Anchor::Graph(None),
        identifies_by_index: false,
        tolerance: 0.002,
        decimal_comma: true,
        swap_axes: false,
        reads_points: true,
        keeps_heights: true,
        defaults: Default::default(),
    };
    // OBJ and MTL pass over each other's statements, so one text serves as both.
    let itself = |_: &str| Ok(bytes.to_vec());
    let meshes = MeshOptions { up: None, unit: None, weld: 0.0, decimal_comma: true, companion: &itself };
    let imported =
        match ["stl", "geojson", "obj", "ply", "dxf", "svg", "gltf", "png", "osm"][usize::from(*first) % 9] {
            "png" => return drop(import::read_heightmap(bytes, Encoding::Grey, 100.0, [0.0, 10.0])),
            ending @ ("geojson" | "osm" | "dxf" | "svg") => import::read_outlines(bytes, ending, &outlines),
            ending => import::read_mesh(bytes.to_vec(), ending, &meshes, Digest::default()),
        };
    for item in imported.iter().flat_map(|imported| &imported.items) {
        assert!(item.area().is_finite() && item.solid().is_none_or(|mesh| mesh.topology().closed));
    }
}

/// A picture that is taken can be decoded again, at the size that it tells.
pub fn picture(bytes: &[u8]) {
    let Ok(picture) = Picture::read("picture", bytes.to_vec(), crate::texture::Values::Profiled) else {
        return;
    };
    let image = picture.decoded();
    assert_eq!([image.width(), image.height()], picture.size);
}
