//! PLY files, as text and in both byte orders.

use daybook_mesh::ModelFormat::Ply;
use daybook_mesh::glam::{Vec2, Vec3};
use daybook_mesh::{AlphaMode, Color};

use crate::{
    Folder, assert_reads_however_saved, assert_refused, each, positions, read, strip, warnings,
};

const TRIANGLE: [[f32; 3]; 3] = [[0.0, 0.0, 0.0], [2.0, 0.0, 0.0], [0.0, 1.0, 0.0]];

/// A triangle whose vertices and face have further properties, with these values.
pub(crate) fn triangle(vertex: (&str, &str), face: (&str, &str)) -> String {
    let declare = |properties: &str| -> String {
        properties.split_terminator(", ").map(|p| format!("property {p}\n")).collect()
    };
    format!(
        "ply\nformat ascii 1.0\ncomment Größe\nelement vertex 3\n{}{}element face 1\n{}{}\
         end_header\n0 0 0 {v}\n2. 0 0 {v}\n0 .1e1 0 {v}\n3 0 1 2 {f}\n",
        declare("float x, float y, float z"),
        declare(vertex.0),
        declare("list uchar int vertex_indices"),
        declare(face.0),
        v = vertex.1,
        f = face.1,
    )
}

fn plain() -> String {
    triangle(("", ""), ("", ""))
}

#[test]
fn text_reads_however_it_was_saved() {
    assert_reads_however_saved(Ply, &plain());
    assert_eq!(positions(&read(Ply, plain())), TRIANGLE);
}

#[test]
fn binary_reads_in_both_byte_orders_whatever_its_first_byte() {
    for (order, line_end) in [("little", "\n"), ("big", "\n"), ("little", "\r\n"), ("big", "\r")] {
        let header = format!(
            "ply\nformat binary_{order}_endian 1.0\nelement other 1\nproperty uchar tag\n\
             element face 1\nproperty list uint8 uint16 vertex_index\nelement vertex 3\n\
             property double y\nproperty short x\nproperty float32 z\nend_header\n"
        );
        let mut bytes = header.replace('\n', line_end).into_bytes();
        let mut push = |big_endian: &[u8]| match order {
            "big" => bytes.extend(big_endian),
            _ => bytes.extend(big_endian.iter().rev()),
        };
        push(b"\n");
        push(&[3]);
        (0..3_u16).for_each(|index| push(&index.to_be_bytes()));
        for [x, y, z] in TRIANGLE {
            push(&f64::from(y).to_be_bytes());
            push(&(x as i16).to_be_bytes());
            push(&z.to_be_bytes());
        }
        let model = read(Ply, &bytes);
        assert_eq!((positions(&model), model.warnings()), (TRIANGLE.into(), &[][..]));
        assert_eq!(positions(&read(Ply, [b"\xef\xbb\xbf", &bytes[..]].concat())), TRIANGLE);
        let as_utf16 = bytes.iter().flat_map(|&byte| [byte, 0]);
        assert_refused(Ply, Vec::from_iter([0xff, 0xfe].into_iter().chain(as_utf16)), "as text");
        assert_refused(Ply, &bytes[..bytes.len() - 1], "ends after 2 of its 3 `vertex` elements");
    }
}

#[test]
fn colours_are_read_from_vertices_or_faces_in_every_type() {
    let orange = Color::rgb(255, 128, 0);
    for (properties, values, color) in [
        ("uchar red, uchar green, uchar blue", "255 128 0", orange),
        ("uchar blue, uchar green, uchar red", "0 1 2", Color::rgb(2, 1, 0)),
        ("float r, float g, float b", "1 0.502 0", orange),
        ("float red, float green, float blue", "255 128 0", orange),
        ("ushort diffuse_red, ushort diffuse_green, ushort diffuse_blue", "65535 32896 0", orange),
        ("uchar red, uchar green, uchar blue, uchar alpha", "255 128 0 0", orange),
        ("uchar red, uchar green, uchar blue, uchar alpha", "255 128 0 51", orange.with_alpha(0.2)),
    ] {
        let (given, none) = ((properties, values), ("", ""));
        for text in [triangle(given, none), triangle(none, given)] {
            let model = read(Ply, &text);
            assert_eq!(each(&model, |c| c.color), [color; 3], "{text}");
            let surface = model.mesh().bake().unwrap().parts()[0].surface;
            assert_eq!(surface.is_some_and(|s| s.alpha_mode == AlphaMode::Blend), color.a < 255);
        }
    }
}

#[test]
fn normals_and_coordinates_are_found_among_other_properties() {
    let properties = "float scalar_Light_(PCV), list uchar int seen_by, \
                      char nx, char ny, char nz, float s, float t";
    let model = read(Ply, triangle((properties, "nan 2 7 8 0 127 0 0.25 0.25"), ("", "")));
    assert_eq!(each(&model, |c| (c.normal, c.uv)), [(Vec3::Y, Vec2::new(0.25, 0.75)); 3]);
}

#[test]
fn meshlabs_textures_and_corner_coordinates_are_read() {
    let folder = Folder::new();
    folder.write("Red Tile.png", strip(&[Color::RED]).encode_png().unwrap());
    let text = triangle(("", ""), ("list uchar float texcoord, int texnumber", "6 0 0 1 0 0 1 1"));
    let comments = "comment TextureFile gone.png\ncomment TextureFile Red Tile.png";
    let model = folder.load("a.ply", text.replace("comment Größe", comments));
    assert_eq!(each(&model, |c| c.uv), [Vec2::Y, Vec2::ONE, Vec2::ZERO]);
    assert_eq!(model.mesh().bake().unwrap().parts()[0].image, Some(strip(&[Color::RED])));
    assert_eq!(model.warnings().len(), 1);

    let text = text.replace("Größe", "TextureFile Red Tile.png").replace("0 1 1\n", "0 1 -1\n");
    assert_eq!(folder.load("b.ply", text).mesh().bake().unwrap().parts()[0].image, None);
}

#[test]
fn strips_keep_their_winding() {
    let text = plain().replace("face", "tristrips").replace("vertex 3", "vertex 4");
    let model = read(Ply, text.replace("3 0 1 2", "2 1 0\n8 0 1 2 3 -1 0 1 2"));
    assert_eq!(each(&model, |c| c.normal), [Vec3::Z; 9]);
}

#[test]
fn broken_files_are_refused_with_the_cause() {
    for (from, to, cause) in [
        ("3 0 1 2", "3 0 1 3", "line 14: a face uses vertex 3, but there are only 3"),
        ("3 0 1 2", "3 0 1 -1", "line 14: -1 is not an index"),
        ("3 0 1 2", "4000000000 0 1 2", "line 14: this face has 4 numbers, but needs 4000000001"),
        ("2. 0 0", "2 0 0 7", "line 12: this vertex has 4 numbers, but needs 3"),
        ("face 1", "face 4000000000", "the file ends after 1 of its 4000000000 `face` elements"),
        ("vertex 3", "vertex 4000000000", "4000000000 vertices, and the limit is"),
        ("float z", "float w", "needs the properties x, y and z"),
        ("float z", "float x", "declares an element or a property twice"),
        ("float z", "half z", "line 7: \"property half z\" is not a valid header line"),
        ("vertex_indices", "corners", "has no list `vertex_indices`"),
        ("format ascii 1.0\n", "", "No format line"),
        ("end_header", "", "no `end_header`"),
        ("ply\n", "", "not a PLY file"),
    ] {
        assert_refused(Ply, plain().replace(from, to), cause);
    }
}

#[test]
fn what_is_left_out_is_a_warning() {
    for (from, to, warning) in [
        ("comment", "Created by", "line 3 of the header was left out"),
        ("3 0 1 2", "3 0 1 2\n3 0 1 2", "data after the last element"),
        ("3 0 1 2", "2 0 1", "faces with fewer than three corners"),
    ] {
        let model = read(Ply, plain().replace(from, to));
        assert!(warnings(&model)[0].starts_with(warning), "{:?}", model.warnings());
    }
    let endless = "element nothing 9000000000000000000\nend_header";
    assert_eq!(positions(&read(Ply, plain().replace("end_header", endless))), TRIANGLE);
}
