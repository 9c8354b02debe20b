//! Any bytes, read in any format, are refused or give a mesh that bakes.

#![no_main]

use daybook::mesh::ModelFormat::{Glb, Gltf, Obj, Ply, Stl};
use daybook::mesh::{FaceCollection, Model};

/// Instances multiply, and a larger mesh is slow, not wrong.
const MAX_FACES: u64 = 100_000;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let models = [Obj, Stl, Ply, Gltf, Glb].map(|format| Model::from_bytes(bytes, format));
    for mesh in models.iter().flatten().map(Model::mesh) {
        if mesh.face_count() <= MAX_FACES {
            let data = mesh.bake().unwrap().data().unwrap();
            assert!(data.positions.iter().all(|position| position.is_finite()));
        }
    }
});
