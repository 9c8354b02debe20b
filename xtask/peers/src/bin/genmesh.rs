//! genmesh's indexed sphere. As an expert would, this multiplies the transforms together first,
//! reserves its arrays, and takes texture coordinates (which genmesh lacks) from the vertex index.

use std::f32::consts::FRAC_PI_2;

use anyhow::{Result, ensure};
use bench::glam::{Mat3, Mat4, Vec2, Vec3};
use bench::{Contestant, Facts, MeshSummary, SphereSize, Workload};
use genmesh::EmitTriangles;
use genmesh::generators::{IndexedPolygon, SharedVertex, SphereUv};

struct Genmesh {
    size: SphereSize,
    vertices: Vec<(Vec3, Vec3, Vec2)>,
    indices: Vec<u32>,
}

fn main() {
    bench::serve(|job| {
        ensure!(job.workload == Workload::Bake, "makes only `bake`");
        let size = SphereSize::at_scale(job.scale);
        Ok(Box::new(Genmesh { size, vertices: Vec::new(), indices: Vec::new() }))
    });
}

impl Contestant for Genmesh {
    fn frame(&mut self) -> Result<()> {
        let SphereSize { segments, rings } = self.size;
        let sphere = SphereUv::new(segments as usize, rings as usize);
        let poles_on_y = Mat4::from_rotation_x(-FRAC_PI_2);
        let matrix = bench::sphere_transforms().iter().fold(poles_on_y, |all, next| *next * all);
        let normal_matrix = Mat3::from_mat4(matrix).inverse().transpose();
        let step = Vec2::new(segments as f32, rings as f32).recip();

        // The first ring is a single vertex.
        let vertices = (segments - 1..).zip(sphere.shared_vertex_iter()).map(|(index, vertex)| {
            let position = matrix.transform_point3(Vec3::from_array(vertex.pos.into()));
            let normal = (normal_matrix * Vec3::from_array(vertex.normal.into())).normalize();
            (
                position,
                normal,
                Vec2::new((index % segments) as f32, (index / segments) as f32) * step,
            )
        });
        self.vertices.reserve(sphere.shared_vertex_count());
        self.vertices.extend(vertices);

        self.indices.reserve(6 * sphere.indexed_polygon_count());
        for polygon in sphere.indexed_polygon_iter() {
            polygon.emit_triangles(|t| self.indices.extend([t.x as u32, t.y as u32, t.z as u32]));
        }
        Ok(())
    }

    fn between_frames(&mut self) {
        (self.vertices, self.indices) = Default::default();
    }

    fn facts(&mut self) -> Result<Facts> {
        let bytes = size_of_val(&self.vertices[..]) + size_of_val(&self.indices[..]);
        let vertex = |index: usize| (self.vertices[index].0, self.vertices[index].1);
        Ok(Facts { mesh: Some(MeshSummary::new(&self.indices, vertex, bytes)), ..Facts::default() })
    }
}
