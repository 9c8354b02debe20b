//! What is written reads back, and a file is replaced whole or not at all.

use daybook_mesh::ModelFormat::{Glb, Obj, Ply, Stl};
use daybook_mesh::glam::{Mat4, Vec2, Vec3};
use daybook_mesh::{
    AlphaMode, Buffers, Color, Filter, Mesh, Model, ModelErrorKind, ModelFormat, Sampler, Surface,
    Wrap, cube, sphere,
};
use proptest::collection::vec;
use proptest::prelude::*;

use crate::{Folder, corners, read, seeded, strip};

const FORMATS: [ModelFormat; 4] = [Obj, Stl, Ply, Glb];

/// Polygons over random vertices, with any choice of channels.
fn meshes() -> impl Strategy<Value = Mesh> {
    let coordinate = || prop_oneof![-9.0..9.0_f32, -1e-20..1e-20_f32, -1e12..1e12_f32, Just(0.0)];
    let point = || [coordinate(), coordinate(), coordinate()].prop_map(Vec3::from);
    let vertex = (point(), point(), point(), any::<[u8; 4]>(), [-3.0..3.0_f32, -3.0..3.0_f32]);
    let faces = vec(vec(0..12_u32, 3..7), 1..8);
    (vec(vertex, 12), faces, any::<[bool; 4]>()).prop_map(|(vertices, faces, has)| {
        let mut buffers = Buffers::default();
        let data = &mut buffers.vertices;
        for (position, end, normal, [r, g, b, a], uv) in vertices {
            data.positions.push(position);
            data.end_positions.extend(has[0].then_some(end));
            data.normals.extend(has[1].then(|| (normal + 0.01).normalize_or(Vec3::Y)));
            data.colors.extend(has[2].then_some(Color::rgba(r, g, b, a.max(1))));
            data.uvs.extend(has[3].then_some(Vec2::from(uv)));
        }
        data.indices = faces.concat();
        buffers.corner_counts = faces.iter().map(|face| face.len() as u32).collect();
        Mesh::from_buffers(buffers).unwrap()
    })
}

proptest! {
    #![proptest_config(seeded(128))]

    #[test]
    fn what_a_format_can_hold_reads_back(mesh in meshes()) {
        let written = corners(&mesh);
        for format in FORMATS {
            let found = corners(&read(format, mesh.encode(format).unwrap()).mesh());
            let mut written = written.clone();
            if format == Glb {
                // Solid triangles come before translucent ones, which have another material.
                written
                    .as_chunks_mut::<3>()
                    .0
                    .sort_by_key(|triangle| triangle.iter().any(|c| c.color.a < 255));
            }
            prop_assert_eq!(found.len(), written.len());
            for (found, written) in found.iter().zip(&written) {
                prop_assert_eq!(found.position, written.position);
                if format == Stl {
                    continue;
                }
                let alpha = if format == Obj { 255 } else { written.color.a };
                prop_assert_eq!(found.color, Color { a: alpha, ..written.color });
                prop_assert!(found.uv.abs_diff_eq(written.uv, 1e-6));
                let has_normal = written.normal != Vec3::ZERO;
                prop_assert!(!has_normal || found.normal.abs_diff_eq(written.normal, 1e-6));
                // A morph target is stored as a displacement, which rounds.
                let scale = written.position.length().max(written.end_position.length());
                let end = if format == Glb { written.end_position } else { written.position };
                prop_assert!(found.end_position.abs_diff_eq(end, 1e-6 * scale + f32::MIN_POSITIVE));
            }
        }
    }
}

/// Four triangles: two with different textures, one that shares the first's, and one with none.
fn textured() -> Mesh {
    let sampler =
        Sampler::NEAREST.with_mipmaps(Filter::Linear).with_wrap(Wrap::Mirror, Wrap::Repeat);
    let mut buffers = Buffers::default();
    buffers.vertices.positions = vec![Vec3::ZERO, Vec3::X, Vec3::Y];
    buffers.vertices.uvs = vec![Vec2::ZERO, Vec2::X, Vec2::Y];
    buffers.vertices.indices = [0, 1, 2].repeat(4);
    buffers.textures = vec![strip(&[Color::RED]), strip(&[Color::BLUE, Color::TRANSPARENT])];
    buffers.surfaces = vec![
        Surface::default().with_texture(0).with_double_sided(true),
        Surface::default()
            .with_texture(1)
            .with_alpha_mode(AlphaMode::Mask(77))
            .with_sampler(sampler),
        Surface::default().with_texture(0).with_alpha_mode(AlphaMode::Blend),
    ];
    buffers.face_surfaces = vec![0, 1, 2, Buffers::NO_SURFACE];
    Mesh::from_buffers(buffers).unwrap()
}

#[test]
fn a_glb_keeps_textures_and_surfaces() {
    let describe = |mesh: Mesh| {
        let parts = mesh.bake().unwrap().parts().to_vec().into_iter();
        Vec::from_iter(parts.map(|p| {
            let Surface { sampler, alpha_mode, double_sided, .. } = p.surface.unwrap_or_default();
            (p.indices, sampler, alpha_mode, double_sided, p.image)
        }))
    };
    assert_eq!(describe(read(Glb, textured().encode(Glb).unwrap()).mesh()), describe(textured()));
}

#[test]
fn an_obj_keeps_its_textures_beside_it_under_any_name() {
    let images =
        |mesh: Mesh| Vec::from_iter(mesh.bake().unwrap().parts().iter().map(|p| p.image.clone()));
    let mut names = vec!["tile", "my tile", "-s 2 #1", " a.mtl b", "Würfel 100%"];
    names.extend(cfg!(unix).then_some("a\nv 1 2 3\\"));
    for name in names {
        let folder = Folder::new();
        let path = folder.path(&format!("{name}.obj"));
        textured().save(&path).unwrap();
        let model = Model::load(&path).unwrap();
        assert_eq!(model.warnings(), [], "{name:?}");
        assert_eq!(images(model.mesh()), images(textured()), "{name:?}");
        assert_eq!(folder.names().len(), 4, "{name:?}");
    }
}

#[test]
fn saving_replaces_the_file_and_leaves_nothing_else() {
    for format in FORMATS {
        let folder = Folder::new();
        let name = format!("a.{}", format.extension().to_uppercase());
        let path = folder.write(&name, "old");
        cube().save(&path).unwrap();
        assert_eq!(std::fs::read(&path).unwrap(), cube().encode(format).unwrap());
        assert_eq!(folder.names(), [name]);
    }
}

#[test]
fn a_failed_save_leaves_every_old_file() {
    let folder = Folder::new();
    let (path, texture) = (folder.write("a.obj", "old"), folder.write("a-0.png", "old"));
    folder.write("a.mtl/in the way", "");
    for (mesh, cause) in [
        (cube().map_positions(|position| position / 0.0), "NaN or infinite"),
        (sphere(40_000, 40_000), "the limit is"),
        (sphere(0, 0), "sphere"),
        (Mesh::default(), "the mesh is empty"),
        (textured(), "a.mtl: this is read-only, or not a regular file"),
    ] {
        let message = mesh.save(&path).unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
        assert_eq!([&path, &texture].map(|path| std::fs::read(path).unwrap()), [b"old"; 2]);
        assert_eq!(folder.names(), ["a-0.png", "a.mtl", "a.obj"]);
    }
}

#[cfg(unix)]
#[test]
fn saving_keeps_a_link_and_the_permissions() {
    use std::os::unix::fs::{PermissionsExt, symlink};

    let folder = Folder::new();
    let (real, link) = (folder.write("real.stl", "old"), folder.path("link.stl"));
    std::fs::set_permissions(&real, PermissionsExt::from_mode(0o640)).unwrap();
    symlink(&real, &link).unwrap();
    cube().save(&link).unwrap();
    let metadata = std::fs::metadata(&real).unwrap();
    assert!(link.is_symlink());
    assert_eq!((metadata.len(), metadata.permissions().mode() & 0o777), (84 + 12 * 50, 0o640));
}

#[test]
fn a_path_that_cannot_be_used_is_a_typed_error_that_names_it() {
    let folder = Folder::new();
    let (unknown, absent) = (folder.path("a.fbx"), folder.path("gone/a.stl"));
    for error in [cube().save(&unknown).unwrap_err(), Model::load(&unknown).unwrap_err()] {
        assert!(matches!(error.kind(), ModelErrorKind::UnknownFormat));
        assert_eq!(error.path(), Some(&*unknown));
    }
    for error in [cube().save(&absent).unwrap_err(), Model::load(&absent).unwrap_err()] {
        assert!(matches!(error.kind(), ModelErrorKind::Io(_)));
        assert_eq!(error.path(), Some(&*absent));
    }
    assert!(cube().save(folder.path("a.gltf")).unwrap_err().to_string().ends_with("use .glb"));
}

#[cfg(unix)]
#[test]
fn models_and_pictures_are_written_through_a_dangling_link_and_never_in_place() {
    let folder = Folder::new();
    let save = |name: &str| match name {
        "link.stl" => cube().save(folder.path(name)).unwrap(),
        _ => strip(&[Color::RED]).save_png(folder.path(name)).unwrap(),
    };
    for (link, real) in [("link.stl", "real.stl"), ("link.png", "real.png")] {
        std::os::unix::fs::symlink(real, folder.path(link)).unwrap();
        save(link);
        assert!(folder.path(link).is_symlink() && folder.path(real).is_file());

        // A second name for the old file shows whether that file was written to.
        folder.write(real, "old");
        let witness = folder.path(&format!("{real}.old"));
        std::fs::hard_link(folder.path(real), &witness).unwrap();
        save(link);
        assert_eq!(std::fs::read(witness).unwrap(), b"old");
    }
}

#[test]
fn plain_parts_of_a_glb_are_plastic_and_blended_where_they_are_translucent() {
    let mesh = cube().color(Color::rgba(0, 0, 255, 96)).join(cube().color(Color::RED));
    let glb = mesh.encode(Glb).unwrap();
    let length = u32::from_le_bytes(glb[12..16].try_into().unwrap()) as usize;
    let json: serde_json::Value = serde_json::from_slice(&glb[20..20 + length]).unwrap();
    let materials = json["materials"].as_array().unwrap();
    assert!(materials.iter().all(|it| it["pbrMetallicRoughness"]["metallicFactor"] == 0.0));
    assert_eq!(
        Vec::from_iter(materials.iter().map(|it| it["alphaMode"].as_str())),
        [None, Some("BLEND")]
    );
}

#[test]
fn a_glb_keeps_the_normals_at_the_end_of_a_morph() {
    let morph = cube().morph_to(cube().transform(Mat4::from_rotation_x(1.0)));
    let ends = |mesh: &Mesh| mesh.bake().unwrap().data().unwrap().end_normals.clone();
    let (written, found) = (ends(&morph), ends(&read(Glb, morph.encode(Glb).unwrap()).mesh()));
    assert_eq!((written.len(), found.len()), (24, 24));
    assert!(written.iter().zip(found).all(|(written, found)| written.abs_diff_eq(found, 1e-6)));
}
