//! glTF files whose triangle is packed by meshopt or by Draco, whole and damaged.

use daybook_mesh::{Model, ModelFormat};
use draco_core::{
    DataType, EncoderBuffer, EncoderOptions, FaceIndex, GeometryAttributeType, MeshEncoder,
    PointAttribute,
};
use optimesh::{indexcodec, vertexcodec};
use serde_json::json;

use crate::gltf::{Document, SQUARE, float_bytes};
use crate::positions;

fn meshopt_streams() -> [Vec<u8>; 2] {
    let (mut vertices, mut indices) = (vec![0; 1024], vec![0; 1024]);
    let length = vertexcodec::encode_vertex_buffer(
        &mut vertices,
        &float_bytes(SQUARE.as_flattened()),
        4,
        12,
    );
    vertices.truncate(length);
    let length = indexcodec::encode_index_buffer(&mut indices, &[0, 1, 2]);
    indices.truncate(length);
    [vertices, indices]
}

fn with_meshopt([vertices, indices]: [&[u8]; 2]) -> Document {
    let mut document = Document::new();
    document.0["accessors"][1]["componentType"] = 5123.into();
    for (view, (packed, mode, count, stride)) in
        [(vertices, "ATTRIBUTES", 4, 12), (indices, "TRIANGLES", 3, 2)].into_iter().enumerate()
    {
        let packing = json!({ "buffer": document.view(packed), "byteLength": packed.len(), "mode": mode, "count": count, "byteStride": stride });
        document.0["buffers"][view] = json!({ "byteLength": count * stride, "extensions": { "EXT_meshopt_compression": { "fallback": true } } });
        document.0["bufferViews"][view] = json!({ "buffer": view, "byteLength": count * stride, "extensions": { "EXT_meshopt_compression": packing } });
    }
    document.0["extensionsRequired"] = json!(["EXT_meshopt_compression"]);
    document
}

fn draco_stream() -> Vec<u8> {
    let (mut mesh, mut position) = (draco_core::Mesh::new(), PointAttribute::new());
    position.init(GeometryAttributeType::Position, 3, DataType::Float32, false, 3);
    position.buffer_mut().write(0, &float_bytes(SQUARE[..3].as_flattened()));
    mesh.add_attribute(position);
    mesh.set_num_faces(1);
    mesh.set_face(FaceIndex(0), [0_u32, 1, 2].map(Into::into));
    let (mut encoder, mut buffer) = (MeshEncoder::new(), EncoderBuffer::new());
    encoder.set_mesh(mesh);
    encoder.encode(&EncoderOptions::new(), &mut buffer).unwrap();
    buffer.data().to_vec()
}

fn with_draco(packed: &[u8]) -> Document {
    let mut document = Document::new();
    let packing = json!({ "bufferView": document.view(packed), "attributes": { "POSITION": 0 } });
    document.primitive()["extensions"] = json!({ "KHR_draco_mesh_compression": packing });
    document.0["accessors"] = json!([
        { "componentType": 5126, "type": "VEC3", "count": 3 },
        { "componentType": 5123, "type": "SCALAR", "count": 3 },
    ]);
    document.0["extensionsRequired"] = json!(["KHR_draco_mesh_compression"]);
    document
}

#[test]
fn a_packed_triangle_reads_like_a_plain_one() {
    let [vertices, indices] = meshopt_streams();
    for document in [with_meshopt([&vertices, &indices]), with_draco(&draco_stream())] {
        let (model, mut expected) = (document.read(), SQUARE[..3].to_vec());
        let found = positions(&model);
        expected.rotate_left(SQUARE.iter().position(|&corner| corner == found[0]).unwrap());
        assert_eq!((found, model.warnings()), (expected, &[][..]));
    }
}

#[test]
fn any_packed_byte_may_be_wrong_or_missing() {
    let [vertices, indices] = meshopt_streams();
    type Wrap<'a> = &'a dyn Fn(&[u8]) -> Document;
    let forms: [(&[u8], Wrap<'_>); 3] = [
        (&vertices, &|bytes| with_meshopt([bytes, &indices])),
        (&indices, &|bytes| with_meshopt([&vertices, bytes])),
        (&draco_stream(), &with_draco),
    ];
    for (whole, document) in forms {
        let changed = |(at, byte)| [&whole[..at], &[byte], &whole[at + 1..]].concat();
        let wrong =
            (0..whole.len()).flat_map(|at| [0, 1, 0x7f, 0xff].map(|byte| (at, byte))).map(changed);
        let damaged = wrong.chain((1..whole.len()).map(|length| whole[..length].to_vec()));
        let outcomes = damaged.map(|bytes| {
            Model::from_bytes(document(&bytes).0.to_string().as_bytes(), ModelFormat::Gltf)
        });
        let refused = outcomes
            .filter(|it| it.as_ref().inspect(|model| _ = positions(model)).is_err())
            .count();
        assert!(refused >= whole.len() - 1);
    }
}
