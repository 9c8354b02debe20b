//! three-d, with an instanced mesh and a physical material for each species. The instances are
//! passed once, and the shadow map is drawn in every frame, as Daybook's is.

use std::sync::Arc;

use anyhow::{Result, bail};
use bench::{Content, Contestant, Facts, Forest, Job, Scene, Species};
use glow::HasContext;
use peers::Headless;
use three_d::{
    AmbientLight, Camera, ClearState, Context, CpuMaterial, CpuMesh, DepthTexture2D,
    DirectionalLight, Gm, InstancedMesh, Instances, Interpolation, PhysicalMaterial, Positions,
    RenderTarget, Srgba, Texture2D, ToneMapping, Viewport, Wrapping, radians,
};

/// The side of the texture that holds all of Daybook's cascades.
const SHADOW_PX: u32 = 4096;

struct ThreeD {
    species: Vec<Gm<InstancedMesh, PhysicalMaterial>>,
    camera: Camera,
    sun: DirectionalLight,
    ambient: AmbientLight,
    color: Texture2D,
    depth: DepthTexture2D,
    clear: ClearState,
    headless: Headless,
}

fn main() {
    bench::serve(|job| Ok(Box::new(ThreeD::new(job)?)));
}

impl ThreeD {
    fn new(job: &Job) -> Result<Self> {
        let Scene { size_px, background, content: Content::Forest(forest), .. } = Scene::new(job)?
        else {
            bail!("takes no part in this workload");
        };
        let headless = Headless::core()?;
        // SAFETY: the context is current, and outlives all that is made in it.
        let gl = unsafe {
            three_d::context::Context::from_loader_function_cstr(|name| headless.function(name))
        };
        let context = Context::from_gl_context(Arc::new(gl))?;

        let [eye, target, sun] =
            [Forest::EYE, Forest::TARGET, Forest::SUN].map(|it| it.to_array().into());
        let ([near, far], [width, height]) = (Forest::DEPTH_RANGE, size_px.to_array());
        let (viewport, lens) =
            (Viewport::new_at_origo(width, height), radians(Forest::FIELD_OF_VIEW_RADIANS));
        let mut camera =
            Camera::new_perspective(viewport, eye, target, [0.0, 1.0, 0.0].into(), lens, near, far);
        camera.tone_mapping = ToneMapping::None;
        let (sharp, clamp) = (Interpolation::Nearest, Wrapping::ClampToEdge);
        let [r, g, b, a] = peers::unit_color(background);
        Ok(Self {
            species: forest.0.iter().map(|species| instanced(&context, species)).collect(),
            camera,
            sun: DirectionalLight::new(&context, Forest::SUN_LUX, Srgba::WHITE, sun),
            ambient: AmbientLight::new(&context, Forest::AMBIENT, Srgba::WHITE),
            color: Texture2D::new_empty::<[u8; 4]>(
                &context, width, height, sharp, sharp, None, clamp, clamp,
            ),
            depth: DepthTexture2D::new::<f32>(&context, width, height, clamp, clamp),
            clear: ClearState::color_and_depth(r, g, b, a, 1.0),
            headless,
        })
    }
}

impl Contestant for ThreeD {
    fn frame(&mut self) -> Result<()> {
        self.sun.generate_shadow_map(SHADOW_PX, &self.species)?;
        RenderTarget::new(self.color.as_color_target(None), self.depth.as_depth_target())
            .clear(self.clear)
            .render(&self.camera, &self.species, &[&self.sun, &self.ambient]);
        // SAFETY: the context is current.
        unsafe { self.headless.gl.finish() };
        Ok(())
    }

    fn facts(&mut self) -> Result<Facts> {
        Ok(peers::facts(&self.headless.gl))
    }

    fn picture(&mut self) -> Result<Vec<u8>> {
        Ok(self.color.as_color_target(None).read::<[u8; 4]>().into_flattened())
    }
}

fn instanced(context: &Context, species: &Species) -> Gm<InstancedMesh, PhysicalMaterial> {
    let positions = Positions::F32(species.corners.iter().map(|it| it.to_array().into()).collect());
    let mut mesh = CpuMesh { positions, ..CpuMesh::default() };
    mesh.compute_normals();
    let transformations = species.places.iter().map(|it| it.to_cols_array_2d().into()).collect();
    let description = CpuMaterial {
        albedo: species.color.into(),
        roughness: Forest::ROUGHNESS,
        ..CpuMaterial::default()
    };
    let mut material = PhysicalMaterial::new_opaque(context, &description);
    material.render_states.cull = three_d::Cull::Back;
    Gm::new(
        InstancedMesh::new(context, &Instances { transformations, ..Instances::default() }, &mesh),
        material,
    )
}
