//! Meshes from a user's own collection or buffers, which are checked before they are trusted.

use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};

use daybook_mesh::glam::{Vec2, Vec3};
use daybook_mesh::*;

use crate::support::*;

/// Three triangles. The second shows the second of two textures; `odd_one` alone has a colour.
#[derive(Default)]
struct Counted {
    prepares: AtomicU32,
    images: AtomicU32,
    odd_one: Option<u64>,
}

impl FaceCollection for Counted {
    fn prepare(&self) -> Result<(), MeshError> {
        self.prepares.fetch_add(1, Ordering::Relaxed);
        Ok(())
    }
    fn face_count(&self) -> u64 {
        3
    }
    fn corner_count(&self, _: u64) -> usize {
        3
    }
    fn position_at(&self, face: u64, corner: usize) -> Vec3 {
        Vec3::AXES[corner] * face as f32
    }
    fn uv_at(&self, _: u64, corner: usize) -> Option<Vec2> {
        Some(Vec2::splat(corner as f32))
    }
    fn color_at(&self, face: u64, _: usize) -> Option<Color> {
        (self.odd_one == Some(face)).then_some(Color::RED)
    }
    fn texture_count(&self) -> usize {
        2
    }
    fn texture_image(&self, index: usize) -> Result<Image, MeshError> {
        self.images.fetch_add(1, Ordering::Relaxed);
        Ok(swatch([Color::RED, Color::BLUE][index]))
    }
    fn face_surface(&self, face: u64) -> Option<Surface> {
        (face == 1).then(|| Surface::default().with_texture(1))
    }
}

#[test]
fn three_methods_make_an_indexed_mesh_with_positions_only() {
    let baked = Mesh::new(Bare(cube())).bake().unwrap();
    assert_eq!((baked.vertex_count(), baked.triangle_count()), (8, 12));
    assert_eq!(baked.channels(), &Channels::default());
}

#[test]
fn a_shared_collection_is_prepared_once_and_makes_only_the_textures_in_use() {
    let counted = Arc::new(Counted::default());
    let shared = Mesh::from(Arc::clone(&counted) as Arc<dyn FaceCollection>);
    let parents = [shared.flip(), shared.join(&shared), shared.color(Color::RED)];
    std::thread::scope(|scope| {
        for parent in &parents {
            scope.spawn(|| parent.prepare().unwrap());
        }
    });
    assert_eq!(counted.images.load(Ordering::Relaxed), 0);
    let baked = join(parents).bake().unwrap();
    let images: Vec<_> = baked.parts().iter().map(|part| part.image.clone()).collect();
    assert_eq!(images, [None, Some(swatch(Color::BLUE))]);
    assert!(baked.channels().uv);
    assert_eq!([&counted.prepares, &counted.images].map(|n| n.load(Ordering::Relaxed)), [1, 1]);
}

#[test]
fn a_channel_that_only_some_corners_have_is_never_lost_silently() {
    let with_odd = |face| Mesh::new(Counted { odd_one: Some(face), ..Counted::default() });
    assert_eq!(with_odd(0).color_at(2, 0), Some(Color::WHITE));
    assert!(failure(&with_odd(2)).contains("list it in `channels`"));
}

#[test]
fn buffers_that_contradict_themselves_are_refused() {
    type Damage = fn(&mut Buffers);
    let cases: [(Damage, &str); 6] = [
        (|buffers| buffers.vertices.indices[3] = 24, "index 24 is past the end"),
        (|buffers| buffers.vertices.uvs.truncate(5), "24 positions but 5 values"),
        (|buffers| buffers.corner_counts[0] = 5, "25 corners but 24 indices"),
        (|buffers| buffers.face_surfaces = vec![0], "6 faces but 1 face surfaces"),
        (|buffers| buffers.face_surfaces = vec![0; 6], "surface 0, which is missing"),
        (|buffers| buffers.corner_counts[0] = u32::MAX, "corners in one face"),
    ];
    for (damage, expected) in cases {
        let mut buffers = cube().faces(0..6).unwrap();
        damage(&mut buffers);
        let message = Mesh::from_buffers(buffers).unwrap_err().to_string();
        assert!(message.contains(expected), "{message}");
    }
}

#[test]
fn asking_for_what_does_not_exist_is_harmless() {
    let two_textures = Mesh::new(Counted::default());
    for mesh in
        [cube(), cube().flat_normals(), sphere(0, 0), two_textures.texture(&swatch(Color::RED))]
    {
        assert_eq!((mesh.corner_count(u64::MAX), mesh.position_at(6, 0)), (0, Vec3::ZERO));
        assert_eq!((mesh.normal_at(0, 4), mesh.face_surface(6)), (None, None));
        assert!(mesh.faces(0..7).is_err() && mesh.texture_image(1).is_err());
    }
    let missing = cube().texture_faces([], |_| Some(Surface::default().with_texture(0)));
    assert!(failure(&missing).contains("no texture 0"));
}
