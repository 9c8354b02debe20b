//! One scene that takes every path through a backend.

use daybook::glam::camera::rh::proj::directx::perspective;
use daybook::glam::camera::rh::view::look_at_mat4;
use daybook::glam::{Mat4, Vec2, Vec3};
use daybook::mesh::{self, BakeOptions};
use daybook::{
    Blend, Color, Fog, Journal, Layer, Lighting, Material, Msaa, Projection, Recording,
    RenderTarget, Sdf, Shader, Texture, VertexArray,
};

use super::props::{area, noise, shift, under};

/// A bit of everything, with the handles that a program would keep from frame to frame.
pub(super) struct Showcase {
    textures: [Texture; 2],
    meshes: [VertexArray; 2],
    shader: Shader,
    recording: Recording,
    target: RenderTarget,
}

impl Showcase {
    pub(super) const SIZE_PX: [u32; 2] = [120, 90];

    pub(super) fn new() -> Self {
        let textures = [noise([4, 4], 1), noise([3, 5], 2)];
        let released = BakeOptions::default().with_keep(false);
        let meshes = [mesh::sphere(16, 8), mesh::cube()]
            .map(|mesh| mesh.bake_with(released.clone()).unwrap());
        let shader = "struct Uniforms { gain: f32 }
            fn fragment(f: Fragment) -> vec4f { return f.color * f.uv.x * uniforms.gain; }";
        let recording = Recording::new(|journal| {
            journal.draw_rect(area(0, 0, 20, 12), &textures[1]);
            journal.draw_sdf(Sdf::ellipse(area(8, 4, 20, 16)), Color::rgba(0, 255, 255, 150));
        });
        let (shader, recording) = (Shader::new(shader).unwrap(), recording.unwrap());
        let target = RenderTarget::multisampled([30, 20], Msaa::X4).unwrap();
        Self { textures, meshes, shader, recording, target }
    }

    pub(super) fn draw(&self, journal: &mut Journal, time: f32) {
        journal.reset();
        journal.clear(Color::hex(0x203040));
        journal.push_target(&self.target);
        journal.clear(Color::TRANSPARENT);
        journal.draw_recording(&self.recording);
        journal.pop_target();

        let view = look_at_mat4(Vec3::new(1.0, 3.0, 7.0), Vec3::ZERO, Vec3::Y);
        journal.set_projection(Projection::new(perspective(0.8, 4.0 / 3.0, 1.0, 20.0), view));
        let glossy = Material::opaque().with_lighting(Lighting::glossy(0.5, 8.0));
        journal.set_material(&glossy.with_fog(Fog::exp(Color::GRAY, 0.05)));
        for (x, mesh) in (-2..2).zip(self.meshes.iter().cycle()) {
            let matrix = shift(x as f32 * 1.9 + 0.8, 0.0, 0.0) * Mat4::from_rotation_y(time + 0.4);
            under(journal, matrix, |journal| {
                journal.draw_mesh(mesh, Color::hsv(x as f32 * 0.2, 0.6, 1.0));
            });
        }

        journal.reset();
        journal.draw_rect(area(85, 65, 30, 20), self.target.texture());
        journal.set_material(&Material::new().with_shader(&self.shader));
        journal.set_uniform(&self.shader, "gain", 0.9 - time * 0.1).unwrap();
        journal.draw_rect(area(2, 2, 60, 9), Color::YELLOW);
        journal.set_material(
            &Material::new()
                .with_blend(Blend::ADD)
                .with_layers(self.textures.each_ref().map(Layer::new)),
        );
        journal.translate(Vec2::new(10.0, 55.0));
        journal.rotate(0.2 + time);
        journal.push_clip(area(2, 2, 40, 20));
        journal.draw_rect(area(0, 0, 50, 30), Color::WHITE);
        journal.draw_recording(&self.recording);
        journal.pop_clip();
    }
}
