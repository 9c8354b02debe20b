//! The workloads that make a mesh. A frame builds the lazy graph anew, so nothing is remembered
//! from the frame before.

use anyhow::{Context, Result};
use bench::glam::{Quat, Vec2, Vec3};
use bench::{Contestant, Facts, Job, MeshSummary, Solids, SphereSize, Workload};
use daybook_mesh::{
    Color, Corner, FaceCollection, Forward, Mesh, MeshError, VertexArray, VertexData, cuboid,
    cylinder, difference, join, sphere, torus,
};

pub(crate) struct Maker {
    recipe: Box<dyn Fn() -> Result<Mesh>>,
    baked: Option<VertexArray>,
}

impl Maker {
    pub(crate) fn new(job: &Job, renderer: &str) -> Result<Self> {
        let size = SphereSize::at_scale(job.scale);
        let recipe: Box<dyn Fn() -> Result<Mesh>> = match (job.workload, renderer) {
            #[cfg(feature = "files")]
            (Workload::Load, extension) => {
                use daybook_mesh::{Model, ModelFormat};
                let format = ModelFormat::from_path(format!("model.{extension}"));
                let format = format.context("that is no format")?;
                let bytes = sphere(size.segments, size.rings / 2).encode(format)?;
                Box::new(move || Ok(Model::from_bytes(&bytes, format)?.mesh()))
            }
            (Workload::Bake, "per-corner") => {
                Box::new(move || Ok(Mesh::new(PerCorner(transformed_sphere(size)))))
            }
            (Workload::Bake, _) => Box::new(move || Ok(transformed_sphere(size))),
            (Workload::BakeMixed, _) => Box::new(move || Ok(mixed(size))),
            (Workload::Drill | Workload::Carve, _) => {
                let solids = Solids::new(job);
                Box::new(move || Ok(cut(&solids)))
            }
            _ => anyhow::bail!("was built without `files`"),
        };
        Ok(Self { recipe, baked: None })
    }
}

impl Contestant for Maker {
    fn frame(&mut self) -> Result<()> {
        self.baked = Some((self.recipe)()?.bake()?);
        Ok(())
    }

    fn between_frames(&mut self) {
        self.baked = None;
    }

    fn facts(&mut self) -> Result<Facts> {
        let data = self.baked.as_ref().context("nothing is baked")?.data()?;
        let VertexData { positions, end_positions, normals, colors, uvs, indices, .. } = &*data;
        let bytes = size_of_val(&positions[..])
            + size_of_val(&end_positions[..])
            + size_of_val(&normals[..])
            + size_of_val(&colors[..])
            + size_of_val(&uvs[..])
            + size_of_val(&indices[..]);
        let vertex =
            |index: usize| (positions[index], normals.get(index).copied().unwrap_or_default());
        Ok(Facts { mesh: Some(MeshSummary::new(indices, vertex, bytes)), ..Facts::default() })
    }
}

fn transformed_sphere(size: SphereSize) -> Mesh {
    let transforms = bench::sphere_transforms().into_iter();
    transforms.fold(sphere(size.segments, size.rings), |mesh, matrix| mesh.transform(matrix))
}

fn cut(solids: &Solids) -> Mesh {
    match *solids {
        Solids::Plate { size, ref holes, radius, segments } => difference([
            cuboid(size),
            cylinder(radius, 2.0 * size.y, segments).repeat_at(holes.clone()),
        ]),
        Solids::Spheres { triangles, offset } => {
            let rings = (f64::from(triangles) / 4.0).sqrt().ceil() as u32;
            let ball = sphere(2 * rings, rings);
            difference([ball.clone(), ball.translate(offset)])
        }
    }
}

/// As many faces as the sphere, a quarter from each kind of node that a real model mixes.
fn mixed(size: SphereSize) -> Mesh {
    let (segments, rings) = (size.segments / 2, size.rings / 2);
    let (ball, ring) = (sphere(segments, rings), torus(1.0, 0.3, segments, rings));
    let beads = (0..100).map(|index| Vec3::X * index as f32 * 0.1);
    join([
        ball.map_positions(|point| point * (1.0 + 0.1 * point.y)).color(Color::RED),
        ring.mirror(Vec3::X).rotate(Quat::from_rotation_x(0.5)).color_from_normals(),
        sphere(segments / 10, rings / 10).scale(Vec3::splat(0.05)).repeat_at(beads),
        ball.wrap(Inflate).translate(Vec3::Y * 3.0),
    ])
    .scale(Vec3::new(1.0, 2.0, 1.0))
}

/// A user's wrapper, which decides one corner at a time.
struct Inflate;

impl Forward for Inflate {
    fn position(&self, corner: &Corner) -> Vec3 {
        corner.position() + corner.normal() * 0.1
    }
}

/// Hides a mesh's bulk path.
struct PerCorner(Mesh);

impl FaceCollection for PerCorner {
    fn prepare(&self) -> Result<(), MeshError> {
        self.0.prepare()
    }

    fn face_count(&self) -> u64 {
        self.0.face_count()
    }

    fn corner_count(&self, face: u64) -> usize {
        self.0.corner_count(face)
    }

    fn position_at(&self, face: u64, corner: usize) -> Vec3 {
        self.0.position_at(face, corner)
    }

    fn normal_at(&self, face: u64, corner: usize) -> Option<Vec3> {
        self.0.normal_at(face, corner)
    }

    fn uv_at(&self, face: u64, corner: usize) -> Option<Vec2> {
        self.0.uv_at(face, corner)
    }
}
