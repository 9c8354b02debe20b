//! Users' WGSL hooks: what they are given, and that batching does not show through them.

use daybook::glam::{Mat4, Vec2, Vec3, Vec4};
use daybook::{
    Blend, Color, Compare, Journal, Layer, Lighting, Lights, Material, Mesh, Paint, PixelRect,
    Recording, Rect, Sdf, Shader, UniformValue, Vertex,
};

use super::props::{
    Form, area, art, cell, center_of, corners, front_view, pack, panel, panel_buffers, shift,
};
use crate::support::Rig;

fn fragment(body: &str) -> Shader {
    Shader::new(&format!("fn fragment(f: Fragment) -> vec4f {{ {body} }}")).unwrap()
}

fn set_shader(journal: &mut Journal, shader: &Shader) {
    journal.set_material(&Material::new().with_blend(Blend::REPLACE).with_shader(shader));
}

#[test]
fn each_draw_keeps_the_uniforms_it_was_logged_with() {
    let source = "struct Uniforms { level: f32 }
        fn fragment(f: Fragment) -> vec4f { return vec4f(uniforms.level, 0.0, 0.0, 1.0); }";
    let [shader, twin] = [source; 2].map(|source| Shader::new(source).unwrap());
    let row = |journal: &mut Journal, form: Form| {
        set_shader(journal, &shader);
        for (x, level) in [(0, 0.25), (1, 0.75)] {
            journal.set_uniform(&shader, "level", level).unwrap();
            form.draw(journal, cell(x, 0), Color::WHITE);
        }
        set_shader(journal, &twin);
        form.draw(journal, cell(2, 0), Color::WHITE);
        set_shader(journal, &shader);
        form.draw(journal, cell(3, 0), Color::WHITE);
    };
    let recording = Recording::new(|journal| row(journal, Form::Quad)).unwrap();
    let pictures = Rig::new().render([4, 4], |journal| {
        for form in [Form::Quad, Form::Triangles, Form::Mesh] {
            row(journal, form);
            journal.translate(Vec2::Y);
        }
        journal.set_uniform(&shader, "level", 1.0).unwrap();
        journal.draw_recording(&recording);
    });
    pictures.assert_pixels(&[0x400000ff, 0xbf0000ff, 0x000000ff, 0xbf0000ff].repeat(4));
}

// A browser hands buffers back only between its own frames.
#[cfg(not(target_family = "wasm"))]
#[test]
fn a_uniform_lasts_across_flushes_and_animates_without_new_objects() {
    let source = "struct Uniforms { tint: vec4f } fn fragment(f: Fragment) -> vec4f { return uniforms.tint; }";
    let shader = Shader::new(source).unwrap();
    Rig::new().each([1, 1], |canvas| {
        set_shader(&mut canvas.journal, &shader);
        let created = Vec::from_iter((0..100).map(|level| {
            canvas.journal.draw_rect(Rect::UNIT, Color::WHITE);
            canvas.journal.set_uniform(&shader, "tint", Color::rgb(0, level, 0)).unwrap();
            canvas.journal.finish_frame(canvas.backend).unwrap();
            canvas.backend.stats().objects_created
        }));
        assert_eq!(created[9], created[99]);
        canvas.journal.draw_rect(Rect::UNIT, Color::WHITE);
        canvas.read_back(None).assert_pixel(0, 0, 0x006300ff);
    });
}

#[test]
fn every_type_of_uniform_reaches_both_stages() {
    let shader = Shader::new(
        "struct Uniforms {
            a: f32, b: vec3f, c: i32, d: u32, e: vec2f, tints: array<vec4f, 5>, turns: array<mat4x4f, 2>,
        }
        fn read_out(x: f32) -> vec4f {
            let u = uniforms;
            var values = array(vec4f(u.a, u.b), vec4f(f32(-u.c), f32(u.d), u.e), u.tints[u.d], u.turns[1][3]);
            return values[u32(x)] / 255.0;
        }
        fn vertex(v: Vertex) -> Vertex { var out = v; out.custom = read_out(v.color.r * 3.1); return out; }
        fn fragment(f: Fragment) -> vec4f { return select(read_out(f.position.x), f.custom, f.position.y > 1.0); }",
    )
    .unwrap();
    let pictures = Rig::new().render([4, 2], |journal| {
        set_shader(journal, &shader);
        for (name, value) in [
            ("a", 16.0.into()),
            ("b", Vec3::new(32.0, 48.0, 64.0).into()),
            ("c", (-80).into()),
            ("d", 4_u32.into()),
            ("e", Vec2::new(96.0, 112.0).into()),
            ("tints[4]", Vec4::new(128.0, 144.0, 160.0, 176.0).into()),
            ("turns[1]", UniformValue::from(shift(192.0, 208.0, 224.0))),
        ] {
            journal.set_uniform(&shader, name, value).unwrap();
        }
        (0..4).for_each(|x| journal.draw_rect(area(x, 0, 1, 2), Color::rgb(x as u8 * 85, 0, 0)));
    });
    pictures.assert_pixels(&[0x10203040, 0x50046070, 0x8090a0b0, 0xc0d0e001].repeat(2));
}

#[test]
fn a_hook_sees_local_positions_and_its_own_coordinates_under_every_strategy() {
    let report = "vec4f(f.position.xy / 16.0, f.uv)";
    let in_vertex = format!(
        "fn vertex(f: Vertex) -> Vertex {{ var out = f; out.custom = {report}; return out; }}
         fn fragment(f: Fragment) -> vec4f {{ return f.custom; }}"
    );
    let world = "return vec4f(f.world_position / 16.0, 1.0);";
    let (rect, uv) = (area(3, 5, 4, 8), Rect::new(0.25, 0.5, 0.5, 0.25));
    // A quarter turn and a stretch, which put the rectangle over the whole screen.
    let matrix =
        Mat4::from_cols(Vec4::Y * 2.0, Vec4::NEG_X, Vec4::Z, Vec4::new(13.0, -6.0, 8.0, 1.0));
    let view = art(&["RGB", "RGB"]).region(PixelRect::new(1, 1, 2, 1)).unwrap();
    let mut rig = Rig::new();
    let mut render = |shader: Shader| {
        rig.render_forms([8, 8], |journal, form| {
            set_shader(journal, &shader);
            journal.push_clip(area(0, 0, 8, 7));
            journal.transform(matrix);
            form.draw(journal, rect, Paint::from(&view).with_uv(uv));
        })
    };
    let unclipped = |y, color| if y < 7 { pack(color) } else { 0 };
    for shader in [fragment(&format!("return {report};")), Shader::new(&in_vertex).unwrap()] {
        render(shader).assert_each(|x, y| {
            let local = matrix.inverse().transform_point3(center_of(x, y).extend(8.0)).truncate();
            let uv = uv.min + uv.size() * (local - rect.min) / rect.size();
            unclipped(y, Vec4::from((local / 16.0, uv)))
        });
    }
    render(fragment(world))
        .assert_each(|x, y| unclipped(y, Vec4::from((center_of(x, y) / 16.0, 0.5, 1.0))));
}

#[test]
fn a_vertex_hook_can_bring_geometry_into_view_and_over_other_draws() {
    let source = "fn vertex(v: Vertex) -> Vertex {
        return Vertex(v.position + vec3f(40.0, 0.0, 0.0), v.normal, v.color.gbra, 1.0 - v.uv, v.custom);
    }";
    let unbounded = Shader::new(source).unwrap();
    let mut rig = Rig::new();
    for shader in [unbounded.clone(), unbounded.with_margin(40.0)] {
        let pictures = rig.render_forms([200, 1], |journal, form| {
            journal.scale(Vec2::new(4.0, 1.0));
            journal.draw_rect(area(0, 0, 50, 1), Color::WHITE);
            set_shader(journal, &shader);
            form.draw(
                journal,
                area(-40, 0, 4, 1),
                Paint::from(&art(&["WK"])).with_color(Color::RED),
            );
            form.draw(journal, area(6, 0, 4, 1), Color::GREEN);
            journal.set_material(&Material::new());
            journal.draw_rect(area(48, 0, 2, 1), Color::GREEN);
        });
        pictures.assert_each(|x, _| match x / 8 {
            0 => 0x000000ff,
            1 => 0x0000ffff,
            23 => 0xff0000ff,
            24 => 0x00ff00ff,
            _ => 0xffffffff,
        });
    }
}

#[test]
fn a_vertex_hook_reads_the_attributes_of_a_mesh_and_zero_for_those_it_lacks() {
    let shader = Shader::new(
        "struct Attributes { @location(9) heat: f32, @location(9) kind: i32, @location(2) absent: f32 }
        fn vertex(v: Vertex) -> Vertex {
            var out = v;
            // A float could not tell this integer from its neighbours.
            out.color = vec4f(attributes.heat, f32(attributes.kind == -2000000001), attributes.absent, 1.0);
            return out;
        }",
    )
    .unwrap();
    let mut buffers = panel_buffers(area(0, 0, 2, 1));
    buffers.vertices.float_attributes = vec![(1, vec![0.5; 4]), (9, vec![0.0, 0.0, 1.0, 1.0])];
    buffers.vertices.int_attributes = vec![(3, vec![7; 4]), (9, vec![-2_000_000_001; 4])];
    let mesh = Mesh::from_buffers(buffers).unwrap().bake().unwrap();
    let pictures = Rig::new().render_forms([3, 1], |journal, form| {
        set_shader(journal, &shader);
        journal.draw_mesh(&mesh, Color::WHITE);
        form.draw(journal, cell(2, 0), Color::WHITE);
    });
    pictures.assert_pixels(&[0x40ff00ff, 0xbfff00ff, 0x000000ff]);
}

#[test]
fn sample_layer_reads_any_layer_anywhere_in_its_own_texture() {
    let shader =
        fragment("return sample_layer(u32(f.position.y), vec2f(1.25 - f.uv.x * 1.5, 0.5));");
    let view = art(&["KCMK"]).region(PixelRect::new(1, 0, 2, 1)).unwrap();
    let material = Material::new().with_layers([Layer::new(&art(&["RG"])), Layer::new(&view)]);
    let pictures = Rig::new().render_forms([4, 3], |journal, form| {
        journal.set_material(&material.with_shader(&shader));
        form.draw(journal, area(0, 0, 4, 3), Color::BLACK);
    });
    pictures.assert_art(&["GGRR", "MMCC", "WWWW"]);
}

#[test]
fn a_fragment_hook_comes_after_the_layers_and_before_the_alpha_test() {
    let shader = fragment(
        "if f.position.x > 3.0 { discard; }
        return f.color.brga * select(1.0, 0.25, f.position.x < 1.0);",
    );
    let material = Material::new().with_shader(&shader).with_alpha_test(Compare::Greater, 0.5);
    let pictures = Rig::new().render_forms([4, 1], |journal, form| {
        journal.set_material(&material);
        form.draw(journal, area(0, 0, 4, 1), &art(&["WRGW"]));
    });
    pictures.assert_art(&[".GB."]);
}

#[test]
fn derivatives_point_right_and_down_on_every_backend() {
    let shader = fragment("return vec4f(dpdx(f.uv.x), dpdy(f.uv.y), fwidth(f.uv.x), 0.5) + 0.5;");
    let pictures = Rig::new().render_forms([4, 8], |journal, form| {
        set_shader(journal, &shader);
        form.draw(journal, area(0, 0, 4, 8), Color::WHITE);
    });
    pictures.assert_each(|_, _| 0xbf9fbfff);
}

#[test]
fn a_hook_colours_shapes_lines_and_lit_meshes_alike() {
    let shader = fragment("return vec4f(0.0, f.color.r, 0.0, f.color.a);");
    let mesh = panel(cell(2, 0)).bake().unwrap();
    let pictures = Rig::new().render([9, 1], |journal| {
        journal.set_material(&Material::new().with_shader(&shader));
        journal.draw_sdf(Sdf::rounded_rect(area(-9, -9, 10, 20), 2.0), Color::RED);
        journal.draw_lines(
            &corners(Rect::new(4.0, 0.5, 2.0, 0.0)).map(Vertex::from)[1..3],
            Color::RED,
        );
        journal.draw_points(&[Vec2::new(7.5, 0.5).into()], Color::RED);
        journal.set_projection(front_view(journal.size()));
        journal.set_lights(Lights::ambient(Color::WHITE));
        journal.set_material(&Material::new().with_shader(&shader).with_lighting(Lighting::MATTE));
        journal.draw_mesh(&mesh, Color::RED);
    });
    pictures.assert_art(&["G.G.GG.G."]);
}

#[test]
fn a_layer_can_be_sampled_within_a_branch() {
    let shader = fragment(
        "if f.position.x < 2.0 { return sample_layer(0u, vec2f(0.5)); } return f.color.bgra;",
    );
    let texture = art(&["R"]).with_sampler(
        daybook::Sampler::LINEAR.with_wrap(daybook::Wrap::Repeat, daybook::Wrap::Repeat),
    );
    let pictures = Rig::new().render([4, 1], |journal| {
        set_shader(journal, &shader);
        journal.draw_rect(area(0, 0, 4, 1), &texture);
    });
    pictures.assert_art(&["RRBB"]);
}
