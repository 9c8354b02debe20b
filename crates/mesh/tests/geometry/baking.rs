//! What a bake gives, and the ways to run one.

use std::sync::{Arc, Barrier, Once};

use daybook_mesh::glam::Vec3;
use daybook_mesh::*;

use crate::support::*;

/// Several blocks of varied faces.
fn varied() -> Mesh {
    let ball = sphere(300, 200).color_from_normals().texture_faces([swatch(Color::RED)], |face| {
        (face.index() % 1000 < 300).then(|| Surface::default().with_texture(0))
    });
    join([ball, icosphere(5), cube().repeat_at((0..3000).map(|x| Vec3::X * x as f32))])
}

#[test]
fn vertices_are_shared_and_only_channels_in_use_are_stored() {
    let baked = grid(10, 10).bake().unwrap();
    let data = baked.data().unwrap();
    assert_eq!((data.positions.len(), data.indices.len()), (121, 600));
    assert_eq!((data.normals.len(), data.uvs.len()), (121, 121));
    assert!(data.colors.is_empty() && data.end_positions.is_empty() && data.uv_layers.is_empty());
    assert!(grid(400, 400).bake().unwrap().vertex_count() < 401 * 401 * 104 / 100);
}

#[test]
fn faces_are_grouped_by_texture() {
    let (red, blue) = (swatch(Color::RED), swatch(Color::BLUE));
    let at = |x: f32, image| cube().texture(image).translate(Vec3::X * x);
    let mesh = join([at(0.0, &red), at(10.0, &blue), grid(1, 1), at(0.0, &red)]);
    let baked = mesh.bake().unwrap();
    let parts: Vec<_> =
        baked.parts().iter().map(|p| (p.indices.clone(), p.image.clone())).collect();
    assert_eq!(parts, [(0..72, Some(red)), (72..108, Some(blue)), (108..114, None)]);
    let far: Vec<_> =
        triangles(&mesh).iter().map(|triangle| triangle[0].position.x > 5.0).collect();
    assert_eq!(far, [&[false; 24][..], &[true; 12], &[false; 2]].concat());
}

#[test]
fn without_keep_the_data_goes_after_upload_and_can_be_baked_again() {
    for keep in [true, false] {
        let baked =
            torus(2.0, 1.0, 8, 6).bake_with(BakeOptions::default().with_keep(keep)).unwrap();
        let before = VertexData::clone(&baked.data().unwrap());
        let watched = Arc::downgrade(&baked.data().unwrap());
        baked.release();
        assert_eq!(watched.upgrade().is_some(), keep);
        assert_eq!(*baked.data().unwrap(), before);
    }
}

#[cfg(feature = "rayon")]
#[test]
fn the_bytes_are_the_same_for_any_number_of_threads() {
    let [one, two, seven] = [1, 2, 7].map(|threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| varied().bake().unwrap())
    });
    for other in [two, seven] {
        assert!(other.data().unwrap() == one.data().unwrap() && other.parts() == one.parts());
    }
}

#[test]
fn chunks_add_up_to_the_whole() {
    let mesh = varied();
    let chunks: Vec<_> = mesh.bake_chunks(30_000).map(Result::unwrap).collect();
    let whole = mesh.bake().unwrap();
    assert_eq!(chunks.len(), 4);
    assert_eq!(
        chunks.iter().map(VertexArray::triangle_count).sum::<usize>(),
        whole.triangle_count()
    );
    assert_eq!(chunks.iter().filter_map(VertexArray::bounds).reduce(Bounds::union), whole.bounds());
    assert_eq!(mesh.bake_chunks(0).map(|chunk| chunk.is_err()).collect::<Vec<_>>(), [true]);
}

/// A mesh that, on first reaching its lower half, meets the test at `gate` twice.
fn gated(gate: &Arc<Barrier>) -> Mesh {
    let (gate, once) = (Arc::clone(gate), Once::new());
    grid(100, 4000).map_positions(move |position| {
        if position.y < 0.0 {
            once.call_once(|| {
                gate.wait();
                gate.wait();
            });
        }
        position
    })
}

#[test]
fn a_background_bake_reports_progress_and_gives_the_mesh() {
    let gate = Arc::new(Barrier::new(2));
    let progress = BakeProgress::default();
    let job = gated(&gate).bake_in_background(BakeOptions::default().with_progress(&progress));
    gate.wait();
    assert!(!job.is_finished() && (0.3..=0.5).contains(&job.fraction()));
    gate.wait();
    assert_eq!(job.wait().unwrap().triangle_count(), 800_000);
    assert_eq!(progress.fraction(), 1.0);
}

#[test]
fn a_cancelled_bake_stops_and_the_mesh_stays_usable() {
    // The cache is cancelled while it is being prepared.
    for wrap in [Mesh::clone, Mesh::cache] {
        let gate = Arc::new(Barrier::new(2));
        let mesh = wrap(&gated(&gate));
        let job = mesh.bake_in_background(BakeOptions::default());
        gate.wait();
        job.cancel();
        gate.wait();
        assert!(matches!(job.wait(), Err(MeshError::Cancelled)));
        assert_eq!(mesh.bake().unwrap().triangle_count(), 800_000);
    }
}
