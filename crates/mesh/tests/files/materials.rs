//! MTL libraries, and finding the files that a model names.

use daybook_mesh::glam::Vec2;
use daybook_mesh::{AlphaMode, Color, Image, Model, ModelFormat, ModelWarning, Part, Wrap};

use crate::{Folder, each, positions, read, strip, warnings};

const FACE: &str = "v 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0.25 0.25\nf 1/1 2/1 3/1\n";

fn texture() -> Image {
    strip(&[Color::RED, Color::BLUE])
}

/// A triangle with this material, in a folder that also has `wood grain.png`.
fn with_material(folder: &Folder, statements: &str) -> Model {
    folder.write("wood grain.png", texture().encode_png().unwrap());
    folder.write("a.mtl", format!("newmtl Material #25\n{statements}"));
    folder.load("a.obj", format!("mtllib a.mtl\nusemtl Material #25\n{FACE}"))
}

fn only_part(model: &Model) -> Part {
    let [part] = model.mesh().bake().unwrap().parts().to_vec().try_into().unwrap();
    part
}

#[test]
fn a_missing_library_or_texture_is_a_warning_and_the_geometry_loads() {
    let folder = Folder::new();
    folder.write("here.mtl", "newmtl red\nKd 1 0 0\nmap_Kd gone.png");
    let model = folder.load("a.obj", format!("mtllib gone.mtl here.mtl\nusemtl red\n{FACE}"));
    let missing = ["gone.mtl", "gone.png"].map(|name| ModelWarning::MissingFile(folder.path(name)));
    assert_eq!(model.warnings(), missing);
    assert_eq!(each(&model, |c| c.color), [Color::RED; 3]);
    assert_eq!(
        model.files(),
        ["a.obj", "gone.mtl", "here.mtl", "gone.png"].map(|n| folder.path(n))
    );
}

#[test]
fn a_model_in_memory_opens_no_file() {
    let library = Folder::new();
    let path = library.write("a.mtl", "newmtl red\nKd 1 0 0");
    let model = read(ModelFormat::Obj, format!("mtllib {}\nusemtl red\n{FACE}", path.display()));
    assert_eq!(each(&model, |c| c.color), [Color::WHITE; 3]);
    assert!(matches!(model.warnings(), [ModelWarning::MissingFile(_)]));
    assert!(model.files().is_empty());
}

#[test]
fn libraries_are_found_under_the_names_that_exporters_write() {
    for name in [
        "Sub Folder/my lib.mtl",
        "Sub\\ Folder/my\\ lib.mtl",
        ".\\Sub Folder\\my lib.mtl",
        "\"Sub Folder/my lib.mtl\"",
        "sub folder/MY LIB.MTL # a comment",
    ] {
        let folder = Folder::new();
        folder.write("Sub Folder/my lib.mtl", "\u{feff}newmtl a b\r\n\tmap_kd\tt.png\r\n");
        folder.write("Sub Folder/t.png", texture().encode_png().unwrap());
        let model = folder.load("a.obj", format!("usemtl\ta b # why\n{FACE}mtllib\t{name}"));
        assert_eq!(model.warnings(), [], "{name}");
        assert_eq!(only_part(&model).image, Some(texture()), "{name}");
    }
}

#[test]
fn textures_are_found_under_the_names_that_exporters_write() {
    for name in [
        "wood grain.png",
        "WOOD GRAIN.PNG",
        "-bm 1 -blendu off -mm 0 1 wood grain.png # oak",
        "C:\\\\Users\\\\artist\\\\wood grain.png",
        "\\\\studio\\share\\wood grain.png",
    ] {
        let model = with_material(&Folder::new(), &format!("map_Kd {name}"));
        assert_eq!(model.warnings(), [], "{name}");
        assert_eq!(only_part(&model).image, Some(texture()), "{name}");
    }
}

#[test]
fn a_materials_colour_and_opacity_reach_its_faces() {
    for (statements, color) in [
        ("Kd 0.502", Color::GRAY),
        ("Ns high\nillum 2.0\nKd 0 0 1 # blue", Color::BLUE),
        ("Kd 255 0 0", Color::RED),
        ("Kd 0 0 0", Color::BLACK),
        ("Kd 0 0 0\nmap_Kd wood grain.png", Color::WHITE),
        ("d 0.25", Color::WHITE.with_alpha(0.25)),
        ("Tr 0.25", Color::WHITE.with_alpha(0.75)),
        ("d 1\nTr 0.5", Color::WHITE),
        ("Tr 1", Color::WHITE),
    ] {
        let model = with_material(&Folder::new(), statements);
        assert_eq!(each(&model, |c| c.color), [color; 3], "{statements}");
        let blends = only_part(&model).surface.is_some_and(|s| s.alpha_mode == AlphaMode::Blend);
        assert_eq!(blends, color.a < 255, "{statements}");
        assert_eq!(model.warnings(), []);
    }
}

#[test]
fn faces_that_share_vertices_keep_their_own_materials() {
    let folder = Folder::new();
    folder.write("a.mtl", "newmtl r\nKd 1 0 0\nnewmtl g\nKd 0 1 0");
    let text = format!("mtllib a.mtl\nusemtl g\n{FACE}usemtl r\nf 1 2 3\nusemtl b\nf 1 2 3");
    let model = folder.load("a.obj", text);
    let colors = [[Color::GREEN; 3], [Color::RED; 3], [Color::WHITE; 3]];
    assert_eq!(each(&model, |c| c.color), colors.concat());
    assert_eq!(warnings(&model), ["the material \"b\" is not defined"]);
}

#[test]
fn a_textures_options_move_and_clamp_it() {
    let model = with_material(&Folder::new(), "map_Kd -s 2 3 1 -o 0.25 -clamp on wood grain.png");
    assert_eq!(each(&model, |c| c.uv), [Vec2::new(0.75, 0.25); 3]);
    assert_eq!(only_part(&model).surface.unwrap().sampler.wrap_u, Wrap::Clamp);
}

#[test]
fn an_alpha_map_is_merged_into_the_texture() {
    let folder = Folder::new();
    folder.write("mask.png", strip(&[Color::GRAY]).encode_png().unwrap());
    let part = only_part(&with_material(&folder, "map_Kd wood grain.png\nmap_d mask.png"));
    assert_eq!(
        part.image,
        Some(strip(&[Color::rgba(255, 0, 0, 128), Color::rgba(0, 0, 255, 128)]))
    );
    assert_eq!(part.surface.unwrap().alpha_mode, AlphaMode::Blend);
}

#[test]
fn a_damaged_texture_or_statement_is_a_warning_that_names_its_file() {
    let folder = Folder::new();
    folder.write("bad.png", "not an image");
    let model = with_material(&folder, "Kd 1 0\nmap_Kd bad.png");
    let [statement, image] = warnings(&model).try_into().unwrap();
    assert!(statement.ends_with("a.mtl:2: a colour needs one number or three"), "{statement}");
    assert!(image.contains("bad.png could not be read"), "{image}");
    assert_eq!(positions(&model).len(), 3);
}
