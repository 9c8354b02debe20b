//! The geometry of OBJ files.

use daybook_mesh::ModelFormat::Obj;
use daybook_mesh::glam::{Vec2, Vec3};
use daybook_mesh::{Color, FaceCollection, Model, ModelErrorKind};

use crate::{Folder, assert_reads_however_saved, assert_refused, each, positions, read, warnings};

const VERTICES: &str = "v 0 0 0\nv 2 0 0\nv 0 1 0\n";
const TRIANGLE: [[f32; 3]; 3] = [[0.0, 0.0, 0.0], [2.0, 0.0, 0.0], [0.0, 1.0, 0.0]];

#[test]
fn an_index_past_the_end_names_the_file_the_line_and_the_cause() {
    let folder = Folder::new();
    let path = folder.write("Broken.OBJ", format!("{VERTICES}{VERTICES}f 4 5 7\nf 1 2 3\n"));
    let error = Model::load(&path).unwrap_err();
    let cause = "a face uses vertex 7, but the file has only 6";
    assert_eq!(error.to_string(), format!("{}:7: {cause}", path.display()));
    assert_eq!((error.path(), error.line()), (Some(&*path), Some(7)));
    assert!(matches!(error.kind(), ModelErrorKind::Malformed(_)));
}

#[test]
fn it_reads_however_it_was_saved() {
    let text =
        format!("{VERTICES}# Größe\nvt 0.5 0.25\nvn 0 0 1\ng a b\nf 1/1/1 \\\n2/1/1 3/1/1\n");
    assert_reads_however_saved(Obj, &text);
}

#[test]
fn every_spelling_of_a_triangle_gives_that_triangle() {
    let texts: [Vec<u8>; 12] = [
        format!("{VERTICES}f 1 2 3").to_uppercase().into(),
        format!("o C:\\models\\\n{VERTICES}f 1 2 3").into(),
        format!("{VERTICES}f 1 \\\r\r\n2 3").into(),
        format!("{VERTICES}f -3 -2 -1\nv 9 9 9").into(),
        format!("f 1 2 3\n{VERTICES}").into(),
        format!("{VERTICES}f 1// 2/ 3/0/0 # a comment").into(),
        format!("# from C:\\models\\\n{VERTICES}usemtl \nf 1 \\ \n 2\\\n3").into(),
        format!("{VERTICES}f 1 2 3 # in C:\\models\\\n").into(),
        format!("{VERTICES}f 1 2 3 \\\n\nv 9 9 9").into(),
        [b"# Gr\xf6\xdfe\no W\xfcrfel\n", VERTICES.as_bytes(), b"f 1 2 3"].concat(),
        "v 0 -0 0. 1\nv +2E+0 0 0 0.5\nv 0 .1e1 0 # top\nf 1 2 3".into(),
        format!("{VERTICES}v nan nan nan\nf 1 2 3").into(),
    ];
    for text in texts {
        let model = read(Obj, &text);
        assert_eq!(positions(&model), TRIANGLE, "{}", text.escape_ascii());
        assert_eq!(model.warnings(), []);
    }
}

#[test]
fn broken_statements_are_refused_with_their_line() {
    for (statement, cause) in [
        ("f 0 1 2", "line 4: a face uses vertex 0"),
        ("f 1 2 -4", "line 4: a face uses vertex -4, but only 3 come before"),
        ("f 1 2 x", "line 4: \"x\" is not a corner"),
        ("f 1 2 /1", "line 4: \"/1\" is not a corner"),
        ("f 1 2 3/1/1/1", "is not a corner"),
        ("f 1 2 99999999999999999999", "is not a corner"),
        ("vt 0 0\nf 1/1 2/1 3/922337203685477580", "line 5: a face uses texture coordinate 9"),
        ("vn 0 0 1\nf 1//1 2//2 3//1", "line 5: a face uses normal 2, but the file has only 1"),
        ("v 1 2", "line 4: a vertex needs x y z"),
        ("v 1,5 0 0", "line 4: \"1,5\" is not a number: decimals take a point"),
        ("v 1 2 3 red 0 0", "line 4: \"red\" is not a number"),
        ("v-1 2 3", "line 4: \"v-1 2 3\" is not a statement"),
        ("f 1 2 3\n1", "line 5: \"1\" is not a statement"),
        ("vn 1 2", "line 4: a normal has too few numbers"),
        ("v 1e99 0 0\nf 1 2 3\nf 1 2 4", "face 2 has a corner at [inf, 0, 0]"),
    ] {
        assert_refused(Obj, format!("{VERTICES}{statement}\n"), cause);
    }
    assert_refused(Obj, "<!DOCTYPE html>\n<p>Not found", "this is not an OBJ file");
    assert_refused(Obj, format!("v9 9 9\n{VERTICES}f 1 2 3"), "line 1: \"v9 9 9\" is not a");
    assert_refused(Obj, [0; 512], "nothing but blanks or zeros");
}

#[test]
fn what_is_left_out_is_a_warning() {
    for (statement, warning) in [
        ("f 1 2\nf 1 2 3", "faces with fewer than three corners were left out"),
        ("cstype bezier\nf 1 2 3", "free-form curves and surfaces were left out"),
        ("vx 1\nf 1 2 3", "unknown statements were left out, from \"vx\" on line 4"),
        ("f 1//1 2//2 3//3", "faces use a normal, but the file has none"),
    ] {
        let model = read(Obj, format!("{VERTICES}{statement}"));
        assert_eq!(positions(&model), TRIANGLE);
        assert_eq!(warnings(&model), [warning]);
    }
    assert_eq!(warnings(&read(Obj, "o nothing")), ["the model has no faces"]);
}

#[test]
fn a_concave_face_stays_one_face_and_keeps_its_area() {
    let text = "v 2 1 0\nv 1 1 0\nv 1 2 0\nv 0 2 0\nv 0 0 0\nv 2 0 0\nf 1 2 3 4 5 6";
    let mesh = read(Obj, text).mesh();
    assert_eq!((mesh.face_count(), mesh.area().unwrap()), (1, 3.0));
}

#[test]
fn faces_do_not_borrow_the_normals_or_coordinates_of_others() {
    let faces = "vt 0.25 0.25\nvt 0.5\nvn 3 0 0\nf 1 2 3\nf 1/1/1 2/2/1 3/1/1\nf 3 2 1";
    let model = read(Obj, format!("{VERTICES}{faces}"));
    assert_eq!(each(&model, |c| c.normal), [[Vec3::Z; 3], [Vec3::X; 3], [-Vec3::Z; 3]].concat());
    let given = [Vec2::new(0.25, 0.75), Vec2::new(0.5, 1.0), Vec2::new(0.25, 0.75)];
    assert_eq!(each(&model, |c| c.uv), [[Vec2::ZERO; 3], given, [Vec2::ZERO; 3]].concat());
}

#[test]
fn unusable_normals_become_the_faces_own() {
    let normals = "vn 0 0 0\nvn -1.#IND00 -nan(ind) nan\nvn 0 1 0\nf 1//1 2//2 3//3";
    let model = read(Obj, format!("{VERTICES}{normals}"));
    assert_eq!(each(&model, |c| c.normal), [Vec3::Z, Vec3::Z, Vec3::Y]);
}

#[test]
fn a_smoothing_group_shares_normals_across_its_edges() {
    let first_normal = |first: &str, second: &str| {
        let vertices = "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1";
        let model = read(Obj, format!("{vertices}\ns {first}\nf 1 2 3\ns {second}\nf 1 3 4"));
        each(&model, |c| c.normal)[0]
    };
    assert!(first_normal("1", "1").abs_diff_eq((Vec3::X + Vec3::Z).normalize(), 1e-6));
    assert_eq!(first_normal("1", "2"), Vec3::Z);
    assert_eq!(first_normal("off", "off"), Vec3::Z);
}

#[test]
fn vertex_colours_run_to_1_or_to_255_and_may_be_absent() {
    for (one, half) in [("1", "0.502"), ("255", "128")] {
        let text = format!("v 0 0 0\nv 2 0 0 {one} 0 0\nv 0 1 0 {half} {half} {half} 1\nf 1 2 3");
        assert_eq!(each(&read(Obj, text), |c| c.color), [Color::WHITE, Color::RED, Color::GRAY]);
    }
}

/// Enough triangles for several of the pieces that a file is read in.
const MANY: usize = 12_000;

#[test]
fn a_smoothing_group_reaches_across_a_large_file() {
    let (along_z, along_x) = ("f 1 2 3\n".repeat(MANY), "f -4 -2 -1\n".repeat(MANY));
    let vertices = "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1";
    let model = read(Obj, format!("{vertices}\ns 1\n{along_z}f 4 4\n{along_x}"));
    let shared = (Vec3::X + Vec3::Z).normalize();
    let normals = each(&model, |c| c.normal);
    assert_eq!(normals.len(), 6 * MANY);
    assert!(normals.iter().step_by(3).all(|normal| normal.abs_diff_eq(shared, 1e-6)));
    assert_eq!(model.mesh().bake().unwrap().data().unwrap().positions.len(), 4);
}

#[test]
fn a_large_file_may_begin_its_lists_late_and_have_faces_before_their_vertices() {
    let faces = |corners: &str| format!("f {corners}\n").repeat(MANY);
    let text = [
        VERTICES,
        &faces("1 2 3"),
        "vt 0.25 1\nvn 1 0 0\n",
        &faces("1/1/1 2/1/1 3/1/1"),
        &faces("4/2/2 2/2/2 3/2/2"),
        "v 0 0 5 1 0 0\nvt 0.5 1\nvn 0 1 0",
    ];
    let firsts = [
        (Vec3::ZERO, Vec3::Z, 0.0, Color::WHITE),
        (Vec3::ZERO, Vec3::X, 0.25, Color::WHITE),
        (5.0 * Vec3::Z, Vec3::Y, 0.5, Color::RED),
    ];
    let corners = each(&read(Obj, text.concat()), |c| (c.position, c.normal, c.uv.x, c.color));
    let expected = firsts.into_iter().flat_map(|first| std::iter::repeat_n(first, MANY));
    assert!(corners.into_iter().step_by(3).eq(expected));
}
