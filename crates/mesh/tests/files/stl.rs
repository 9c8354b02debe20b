//! STL files, binary and text.

use daybook_mesh::ModelFormat::Stl;
use daybook_mesh::glam::Vec3;

use crate::{assert_reads_however_saved, assert_refused, each, positions, read, warnings};

const TRIANGLE: [[f32; 3]; 3] = [[0.0, 0.0, 0.0], [2.0, 0.0, 0.0], [0.0, 1.0, 0.0]];
pub(crate) const FACET: &str = "facet normal 0 0 0\nouter loop\nvertex 0 0 0\nvertex 2 0 0\nvertex 0 1 0\n\
                     endloop\nendfacet\n";

/// A binary file that claims `count` triangles and has one, with a wrong normal.
fn binary(title: &str, count: u32) -> Vec<u8> {
    let mut bytes = format!("{title:80}").into_bytes();
    bytes.extend(count.to_le_bytes());
    let floats = [1.0, 0.0, 0.0].iter().chain(TRIANGLE.as_flattened());
    bytes.extend(floats.flat_map(|float| float.to_le_bytes()));
    bytes.extend([0, 0]);
    bytes
}

#[test]
fn a_binary_file_may_have_any_title() {
    for title in ["", "solid part", "solid part\n", "solid a\nfacet vertex endsolid\n"] {
        let model = read(Stl, binary(title, 1));
        assert_eq!(positions(&model), TRIANGLE, "{title:?}");
        assert_eq!(each(&model, |c| c.normal), [Vec3::Z; 3]);
    }
}

#[test]
fn a_count_that_the_size_contradicts_is_refused() {
    let cause = "claims 4000000000 triangles, which take 200000000084 bytes, but the file has 100";
    assert_refused(Stl, &binary("solid", 4_000_000_000)[..100], cause);
    assert_refused(Stl, binary("", 2), "claims 2 triangles");
    assert_refused(Stl, "hello", "too short");
}

#[test]
fn padding_after_the_last_triangle_is_allowed() {
    for (padding, warned) in [(2, 0), (77, 1)] {
        let model = read(Stl, [binary("solid part\n", 1), vec![0; padding]].concat());
        assert_eq!((positions(&model), model.warnings().len()), (TRIANGLE.into(), warned));
    }
}

#[test]
fn text_reads_however_it_was_saved() {
    assert_reads_however_saved(Stl, &format!("solid Würfel\n{FACET}endsolid Würfel\n"));
}

#[test]
fn every_solid_is_read_in_every_spelling() {
    let solids = [
        format!("solid\n{FACET}endsolid\n"),
        format!("solid facet vertex\n{FACET}endsolid other\n").to_uppercase(),
        format!("solid a\ncolor 1 0 0\n{}\nend solid a\n", FACET.replace('\n', " ")),
        format!("solid a\n{}endsolid\n", FACET.replace("normal 0 0 0", "normal -1.#IND nan")),
        format!("solid one line {}endsolid one line\n", FACET.replace('\n', " ")),
        "solid empty\nendsolid empty\n".into(),
    ];
    let model = read(Stl, solids.concat());
    assert_eq!(positions(&model), TRIANGLE.repeat(5));
    assert_eq!(model.warnings(), []);
}

#[test]
fn broken_text_is_refused_with_its_line() {
    for (from, to, cause) in [
        ("vertex 2 0 0", "vertex 2 0", "line 5: a vertex needs three numbers"),
        ("vertex 2 0 0", "vertex 2 0 0 7", "line 5: \"7\" does not belong here"),
        ("vertex 2 0 0", "vertex 2,5 0 0", "line 5: \"2,5\" is not a number"),
        ("vertex 2 0 0", "", "line 8: a facet has only 2 vertices"),
        ("vertex 2 0 0", "vertex nan 0 0", "face 1 has a corner at [NaN, 0, 0]"),
        ("endfacet\nendsolid", "", "ends in the middle of a facet"),
    ] {
        assert_refused(Stl, format!("solid a\n{FACET}endsolid").replace(from, to), cause);
    }
    let unfinished = read(Stl, format!("solid a\n{FACET}"));
    assert!(warnings(&unfinished)[0].contains("may have been cut short"));
}
