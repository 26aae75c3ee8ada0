use super::*;

const PLOTS: &str = r#"{"type": "FeatureCollection", "features": [
{"type": "Feature", "id": "a", "properties": {"floors": 3, "zip": "007"}, "geometry": {"type": "Polygon", "coordinates": [
  [[500000, 4000000], [500020, 4000000], [500020, 4000010], [500000, 4000010], [500000, 4000000]], [[500005, 4000002], [500005, 4000004], [500009, 4000002]]]}},
{"type": "Feature", "properties": null, "geometry": {"type": "MultiPolygon", "coordinates": [[[[500030, 4000000], [500030, 4000002], [500032, 4000000]]], [[[500040, 4000000], [500042, 4000002], [500042, 4000000], [500040, 4000002]]]]}},
{"type": "Feature", "properties": {"floors": null}, "geometry": {"type": "LineString", "coordinates": [[500000, 4000020], [500030, 4000060]]}},
{"type": "Feature", "properties": {}, "geometry": null},
{"type": "Feature", "properties": {}, "geometry": {"type": "Point", "coordinates": [500000, 4000000]}}
]}"#;

#[test]
fn geojson_has_holes_tags_and_defaults_and_lies_near_the_origin() {
    let (mut model, _folder) = importing(
        "import_outlines",
        "plots.geojson",
        PLOTS,
        r#"defaults: "floors = 1; zip = none", points: false"#,
    );
    mentions(&warnings(&mut model), &["1 closed outline bound", "1 empty feature, 1 point"]);
    let house = keeping(&mut model, "floors == 3 && zip == '007'");
    spans(&house, [0.0, 0.0, -10.0], [20.0, 0.0, 0.0]);
    near(house.area, 196.0);
    assert_eq!((keeping(&mut model, "floors == 1").items, measured(&mut model).area), (3, 2.0));
    model.set("in.east", 500_010).unwrap();
    model.set("in.north", 4_000_000).unwrap();
    near(keeping(&mut model, "floors == 3").min.unwrap()[0], -10.0);
}

#[test]
fn geojson_reads_the_same_however_it_was_written() {
    let digest = |name: &str, content: &[u8], fields| {
        let (mut model, _folder) = importing("import_outlines", name, content, fields);
        keeping(&mut model, "tag('floors', 0) == 3").digest
    };
    let messy = PLOTS
        .replace(": 3,", ": \" 3\",")
        .replace("Polygon", "POLYGON")
        .replace("\"geometry\"", "\"Geometry\"")
        .replace("[500020, 4000000],", "[\"500020\", 4000000, 7], [500020, 4000000],");
    let clean = digest("a.json", PLOTS.as_bytes(), "");
    assert_eq!(digest("Plans à part\\A.GeoJSON", &wide(&messy), ""), clean);
    let commas = PLOTS.replace("[500020, 4000000]", "[\"500020,0\", 4000000]");
    assert_eq!(digest("a.json", commas.as_bytes(), "decimal_comma: true"), clean);
    let (mut model, _folder) = importing("import_outlines", "a.json", commas, "");
    mentions(&model.evaluate().unwrap_err().to_string(), &["a.json", "`decimal_comma`"]);
}

#[test]
fn degrees_become_true_metres_and_small_numbers_are_asked_about() {
    let square = |size: f64| {
        format!(
            r#"{{"type": "Polygon", "coordinates": [[[0, 60], [{size}, 60], [{size}, {0}], [0, {0}]]]}}"#,
            60.0 + size
        )
    };
    // At 60° a degree is 55,800 m east and 111,412 m north, on WGS 84.
    let (mut model, _folder) = importing("import_outlines", "a.geojson", square(0.001), "");
    assert!((measured(&mut model).area / (55.8 * 111.412) - 1.0).abs() < 1e-4);
    let (mut model, _folder) = importing("import_outlines", "a.geojson", square(20.0), "");
    mentions(&model.evaluate().unwrap_err().to_string(), &["a.geojson", "set `unit`"]);
    model.set("in.unit", "ft").unwrap();
    near(measured(&mut model).area, 6.096 * 6.096);
}

#[test]
fn an_origin_that_cannot_be_meant_is_named() {
    let plot = read("tests/fixtures/format-1/plot.geojson");
    let (mut model, _folder) = importing("import_outlines", "plot.geojson", plot, "east: 47.5, north: 8.5");
    mentions(&warnings(&mut model), &["distorted", "its own middle is at east 8.5, north 47.5"]);
    model.set("in.north", 3_722_600).unwrap();
    mentions(&model.evaluate().unwrap_err().to_string(), &["`north` 3722600", "no longitude and latitude"]);
}

/// One square for each set of properties, in a row.
fn squares([x, y]: [f64; 2], side: f64, crs: &str, properties: &[&str]) -> String {
    let feature = |(index, properties): (usize, &&str)| {
        let west = x + 2.0 * side * index as f64;
        let ring = [[west, y], [west + side, y], [west + side, y + side], [west, y + side]];
        format!(
            r#"{{"type": "Feature", "properties": {{{properties}}}, "geometry": {{"type": "Polygon", "coordinates": [{ring:?}]}}}}"#
        )
    };
    let features: Vec<String> = properties.iter().enumerate().map(feature).collect();
    let crs =
        if crs.is_empty() { "null".to_owned() } else { format!(r#"{{"properties": {{"name": "{crs}"}}}}"#) };
    format!(r#"{{"type": "FeatureCollection", "crs": {crs}, "features": [{}]}}"#, features.join(","))
}

fn square(corner: [f64; 2], side: f64, crs: &str, fields: &str) -> (Measures, String) {
    outlines("a.geojson", squares(corner, side, crs, &[""]), fields)
}

#[test]
fn a_grid_is_read_in_its_own_unit_or_named() {
    let survey_foot = 1200.0 / 3937.0;
    for (crs, metres) in [
        ("urn:ogc:def:crs:EPSG::2263", survey_foot),
        ("http://www.opengis.net/def/crs/EPSG/0/2229", survey_foot),
        ("EPSG:6539+6360", survey_foot),
        ("urn:ogc:def:crs:EPSG:6.6:2222", 0.3048),
        ("epsg:27700", 1.0),
    ] {
        let (found, told) = square([987_000.0, 212_000.0], 100.0, crs, "");
        near(found.length, 400.0 * metres);
        assert!(!told.contains("assumed"), "{told}");
    }
    for (crs, words) in [
        ("ESRI:102718", "ESRI:102718 is unknown"),
        ("EPSG:4326", "too large for EPSG:4326"),
        ("", "names no `crs`"),
    ] {
        mentions(&square([987_000.0, 212_000.0], 100.0, crs, "").1, &[words]);
    }
}

#[test]
fn web_mercator_has_true_lengths_under_every_code() {
    // Its scale is the hyperbolic cosine of the northing in radii. The ellipsoid adds a little.
    let side = 100.0 / (6_891_050.0_f64 / 6_378_137.0).cosh();
    for crs in ["EPSG:3857", "EPSG:102100", "ESRI:102113", "EPSG:3785", "EPSG:900913"] {
        let (found, _) = square([1_491_000.0, 6_891_000.0], 100.0, crs, "east: 1491000, north: 6891000");
        within_share(found.area, side * side, 3e-3);
        assert!(found.min.unwrap()[0].abs() < 0.01 && found.max.unwrap()[2].abs() < 0.01);
    }
}

#[test]
fn a_map_of_the_world_comes_in_at_true_size() {
    // The radii of curvature of WGS 84 at 60°, across and along the meridian.
    let (radius, across, along) = (6_378_137.0, 6_394_209.17, 6_383_453.86);
    let mercator = across * 0.5 / radius;
    for (crs, north, [width, depth]) in [
        ("EPSG:3395", 8_362_698.55, [mercator, mercator]),
        ("EPSG:4087", 6_679_169.45, [mercator, along / radius]),
        // Both keep areas, Mollweide's on the sphere. Its auxiliary angle is 0.8669923 there.
        ("EPSG:6933", 6_351_420.0, [mercator / 0.866_751, 0.866_751 / mercator]),
        ("ESRI:54009", 6_876_759.0, [mercator / 0.582_615, 0.582_615 / 0.5 * along / radius]),
    ] {
        for fields in ["", "east: 0, north: 0"] {
            let (found, told) = square([-50.0, north - 50.0], 100.0, crs, fields);
            let [min, max] = [found.min.unwrap(), found.max.unwrap()];
            within_share(max[0] - min[0], 100.0 * width, 1e-4);
            within_share(max[2] - min[2], 100.0 * depth, 1e-4);
            within(min[2].midpoint(max[2]), if fields.is_empty() { 0.0 } else { -north }, 150.0);
            assert!(!told.contains("distort"), "{told}");
        }
    }
    // The Antarctic grid is true at 71° south, and has the scale 0.972769 at the pole.
    within_share(square([20_000.0, 0.0], 100.0, "EPSG:3031", "").0.length, 400.0 / 0.972_769, 1e-4);
    // A national grid is taken as it is, even where it stretches by 0.3%.
    near(square([-32_000.0, 6_734_000.0], 100.0, "EPSG:25833", "").0.area, 1e4);
}

#[test]
fn a_grid_that_runs_west_and_south_comes_in_with_north_up() {
    let (found, _) = square([0.0, 2_900_000.0], 100.0, "EPSG:2053", "east: 0, north: 2900000");
    for (got, want) in found.min.unwrap().into_iter().zip([-100.0, 0.0, 0.0]) {
        within(got, want, 0.01);
    }
}

#[test]
fn the_latitude_is_the_sites_even_if_it_is_not_centred() {
    // Each is the grid's own point for 60° north.
    for (crs, corner, side) in [
        ("EPSG:32633", [500_000.0, 6_651_411.19], 10.0),
        ("EPSG:3857", [0.0, 8_399_737.89], 10.0),
        ("", [170.0, 60.0], 0.0001),
    ] {
        let text = r#"(format: 1, nodes: {"in": (kind: "import_outlines", path: "a.geojson", centre: false)},
            outputs: {"model": (from: "in", output: "latitude")})"#;
        let folder = Folder::new(text);
        folder.write("a.geojson", squares(corner, side, crs, &[""]));
        within(measured(&mut Model::open(folder.path("model.ron")).unwrap()).value.unwrap(), 60.0, 1e-3);
    }
}

#[test]
fn a_site_goes_out_at_the_degrees_where_it_lies() {
    for (crs, corner, side, degrees) in [
        ("", [151.2, -33.9], 0.05, [151.2, -33.9]),
        ("", [179.9995, 60.0], 0.001, [179.9995, 60.0]),
        ("EPSG:32633", [500_000.0, 6_651_411.190], 10.0, [15.0, 60.0]),
        ("EPSG:3395", [0.0, 8_362_698.549], 10.0, [0.0, 60.0]),
    ] {
        let (_, folder) = importing("import_outlines", "a.geojson", squares(corner, side, crs, &[""]), "");
        let ring = &crate::exports::features(&folder)[0]["geometry"]["coordinates"][0];
        let ring: Vec<[f64; 3]> = serde_json::from_value(ring.clone()).unwrap();
        let gap =
            |point: &[f64; 3]| ((point[0] - degrees[0]) % 360.0).abs().max((point[1] - degrees[1]).abs());
        assert!(ring.iter().any(|point| gap(point) < 2e-8), "{crs}: {ring:?}");
        assert!(ring.iter().all(|point| (point[0] - ring[0][0]).abs() < 0.06), "{crs}: {ring:?}");
    }
}

#[test]
fn a_plot_has_one_size_however_its_degrees_are_counted() {
    let area = 55.8 * 111.412;
    for west in [-122.0, 238.0, 179.9995] {
        within_share(square([west, 60.0], 0.001, "", "").0.area, area, 1e-4);
    }
    for [west, east] in [[179.9995, -179.9995], [359.9995, 0.0005]] {
        let ring = [[west, 60.0], [east, 60.0], [east, 60.001], [west, 60.001]];
        let text = format!(r#"{{"type": "Polygon", "coordinates": [{ring:?}]}}"#);
        within_share(outlines("a.geojson", text, "").0.area, area, 1e-4);
    }
    let (found, told) = square([60.0, -122.0], 0.001, "", "");
    within_share(found.area, area, 1e-4);
    mentions(&told, &["swapped"]);
    within_share(square([60.0, 10.0], 0.001, "", "swap_axes: true").0.area, area, 1e-4);
}

#[test]
fn codes_stay_as_written_and_numerals_still_count() {
    let properties = [
        r#""parcel": "12.1", "tall": "7.50", "osm": 1234567890123"#,
        r#""parcel": "12.10", "tall": "10", "osm": 1234567890124"#,
        r#""parcel": "12E3", "tall": "7.5", "osm": 5"#,
    ];
    let (mut model, folder) =
        importing("import_outlines", "a.json", squares([5e5, 0.0], 10.0, "", &properties), "");
    assert_eq!(column(&folder, "parcel"), ["12.1", "12.10", "12E3"]);
    assert_eq!(column(&folder, "tall"), ["7.5", "7.50", "10"]);
    assert_eq!(column(&folder, "osm"), ["5", "1234567890123", "1234567890124"]);
    for (keep, items) in
        [("parcel == '12.10'", 1), ("tall == 7.5", 2), ("tall * 2 > 16", 1), ("osm != 1234567890123", 2)]
    {
        assert_eq!(keeping(&mut model, keep).items, items, "{keep}");
    }
}

#[test]
fn heights_are_counted_and_a_guessed_code_page_is_named() {
    let line = r#"{"type": "LineString", "coordinates": [[8, 47, 400], [8.001, 47, 410]]}"#;
    mentions(&outlines("a.geojson", line, "").1, &["left out 2 corner heights"]);
    let text = squares([8.0, 47.0], 0.001, "", &[r#""name": "Городская библиотека""#]);
    let (mut model, folder) =
        importing("import_outlines", "a.json", encoding_rs::WINDOWS_1251.encode(&text).0, "");
    assert_eq!(column(&folder, "name"), ["Городская библиотека"]);
    mentions(&warnings(&mut model), &["read as windows-1251"]);
}
