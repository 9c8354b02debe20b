//! Every variant of the shader templates is valid WGSL within the varyings of every device.

use std::collections::HashSet;

use daybook_base::{Color, Sampler, Wrap};
use daybook_journal::glam::{Affine2, Vec2};
use daybook_journal::{
    Batching, Combine, Compare, Fog, Gradient, Layer, Lighting, Limits, Material, Operand,
    PixelFormat, PixelRect, PolygonMode, Sdf, Shader, Texture, Vertex,
};
use naga::valid::{Capabilities, ValidationFlags, Validator};

use crate::{cell, cube, journal_with, texture};

#[test]
fn programs_validate_with_each_feature_alone_and_with_all_together() {
    let sheet = texture(8);
    let array = Texture::array([1, 1], 2, PixelFormat::Alpha8, &[0; 2]).unwrap();
    let part = sheet.region(PixelRect::new(1, 1, 2, 2)).unwrap();
    let part = part.with_sampler(Sampler::LINEAR.with_wrap(Wrap::Repeat, Wrap::Mirror));
    let dot = Combine::Dot3(Operand::TEXTURE.inverted(), Operand::CONSTANT.alpha());
    let layers = [
        Layer::new(&array.with_sampler(Sampler::NEAREST)),
        Layer::new(&part).with_matrix(Affine2::from_angle(1.0)),
        Layer::new(&array).with_combine(dot, Combine::Replace(Operand::DRAW_COLOR)),
        Layer::new(&sheet),
    ];
    // The comment would be an error if a hook went through the templates.
    let hook = Shader::new(
        "struct Uniforms { a: f32 } struct Attributes { @location(1) b: i32 } /* $NOPE\n#end\n*/
         fn vertex(v: Vertex) -> Vertex { var out = v; out.custom.x = f32(attributes.b); return out; }
         fn fragment(f: Fragment) -> vec4f { return sample_layer(1u, f.uv) * uniforms.a; }",
    );
    let hook = hook.unwrap();
    let features: [&dyn Fn(&Material) -> Material; _] = [
        &|it| it.with_fog(Fog::linear(Color::RED, 0.0, 1.0)),
        &|it| it.with_fog(Fog::exp2(Color::RED, 1.0)),
        &|it| it.with_alpha_test(Compare::Greater, 0.5),
        &|it| it.with_lighting(Lighting::MATTE),
        &|it| it.with_layers(layers.clone()),
        &|it| it.with_polygon_mode(PolygonMode::Wireframe),
        &|it| it.with_shader(&hook),
    ];
    let mut materials = Vec::from_iter(features.map(|add| add(&Material::new())));
    materials.push(features.iter().fold(Material::new(), |material, add| add(&material)));

    let (mut seen, cube, gradient) = (HashSet::new(), cube(), Gradient::new([]));
    let line = [Vec2::ZERO, Vec2::ONE].map(Vertex::from);
    for (index, material) in materials.iter().enumerate() {
        let mut journal =
            journal_with(|it| (it.batching, it.tint_batches) = (Batching::Merged, index % 2 == 1));
        journal.set_material(material);
        journal.draw_rect(cell(0), Color::RED);
        journal.draw_lines(&line, Color::RED);
        journal.draw_mesh(&cube, gradient.conic(Vec2::ZERO, 0.0));
        journal.clear_depth();
        journal.draw_sdf(Sdf::ellipse(cell(0)), Color::RED);
        let batches = journal.batch(&Limits::default()).unwrap();
        for batch in crate::materials(batches).filter(|batch| seen.insert(batch.pipeline.program)) {
            let wgsl = batch.wgsl();
            let module = naga::front::wgsl::parse_str(&wgsl)
                .unwrap_or_else(|error| panic!("{}", error.emit_to_string(&wgsl)));
            let validated =
                Validator::new(ValidationFlags::all(), Capabilities::empty()).validate(&module);
            validated.unwrap_or_else(|error| panic!("{}", error.emit_to_string(&wgsl)));
            assert!(!wgsl.contains("@location(15)"), "{wgsl}");
        }
    }
    assert_eq!(seen.len(), 4 * materials.len());
}
