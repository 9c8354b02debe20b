//! How many batches and bytes a scene becomes, and why.

use daybook_base::{Color, Sampler, Wrap};
use daybook_journal::glam::{Mat4, Vec2, Vec3};
use daybook_journal::ir::Step;
use daybook_journal::{
    Batching, Blend, BreakReason, Compare, Cull, Depth, Fog, Journal, Layer, Limits, Material,
    Paint, PixelFormat, Projection, Recording, Rect, RenderTarget, Sdf, Shader, Vertex,
};

use crate::{Spy, cell, cube, flush, journal, journal_with, materials, texture};

fn shift(x: f32) -> Mat4 {
    Mat4::from_translation(Vec3::X * x)
}

#[test]
fn nothing_reaches_a_backend_before_the_one_flush() {
    for &batching in Batching::ALL {
        let (mut journal, mut spy, cube) = (journal(batching), Spy::default(), cube());
        let plain = Material::new();
        let fog = Fog::exp(Color::WHITE, 0.1);
        for material in [
            plain.with_depth(Depth::READ_WRITE),
            plain.with_fog(fog),
            plain.with_cull(Cull::Back),
            plain,
        ] {
            journal.set_material(&material);
            journal.draw_rect(cell(0), Color::RED);
            journal.draw_mesh(&cube, Color::GREEN);
            journal.draw_rect(cell(1), &texture(2));
        }
        let stats = journal.flush(&mut spy).unwrap();
        assert_eq!((spy.flushes.len(), stats.passes, stats.entries), (1, 1, 12));
        assert_eq!(
            spy.flushes[0].stream().map(|(_, bytes)| bytes.len()).sum::<usize>(),
            stats.stream_bytes
        );
    }
}

#[test]
fn three_levels_nest_and_print_as_a_tree() {
    let [a, b] = [2, 4].map(|side| Material::new().with_layers([Layer::new(&texture(side))]));
    let c = Material::new().with_layers([2, 4].map(|side| Layer::new(&texture(side))));
    let scene = |batching| {
        let mut journal = journal(batching);
        for (material, x) in
            [(&a, 0.0), (&a, 0.0), (&a, 9.0), (&b, 9.0), (&b, 9.0), (&c, 9.0), (&a, 0.0)]
        {
            journal.set_material(material);
            journal.set_matrix(shift(x));
            journal.draw_rect(cell(0), Color::WHITE);
        }
        journal.batch(&Limits::default()).unwrap().clone()
    };
    assert_eq!(scene(Batching::Unbatched).stats().draw_calls, 7);
    assert_eq!(scene(Batching::Merged).stats().draw_calls, 2);
    let text = scene(Batching::ThreeLevel).to_string();
    let expected = "\
pass: screen 640x480
  layout: streamed, layers 1
    material: blend over, texture 2x2
      draw 2 quads or triangles; ended by: modelview
      draw 1 quads or triangles; ended by: texture
    material: blend over, texture 4x4
      draw 2 quads or triangles; ended by: layout
  layout: streamed, layers 2
    material: blend over, texture 2x2, texture 4x4
      draw 1 quads or triangles; ended by: layout
  layout: streamed, layers 1
    material: blend over, texture 2x2
      draw 1 quads or triangles; ended by: flush
entries: 7 (culled 0, skipped 0)
passes: 1, layouts: 3, materials: 4, draws: 5
";
    assert!(text.starts_with(expected), "{text}");
}

#[test]
fn a_sprite_is_32_bytes_and_a_small_frame_sends_only_its_own() {
    let (mut journal, sprites) = (journal(Batching::Merged), [8, 16, 32].map(texture));
    for count in [100_000, 1] {
        for index in 0..count {
            journal.push_matrix();
            journal.translate(cell(index).center());
            journal.rotate(index as f32);
            journal.draw_rect(Rect::new(-2.0, -2.0, 4.0, 4.0), &sprites[index % 3]);
            journal.pop_matrix();
        }
        let stats = flush(&mut journal);
        assert_eq!((stats.entries, stats.draw_calls), (count, 1));
        assert_eq!(stats.stream_bytes, 32 * (count + count.min(3)));
    }
}

#[test]
fn fills_textures_shapes_triangles_and_clips_share_one_draw() {
    let (mut journal, icons) = (journal(Batching::Merged), [8, 16].map(texture));
    for index in 0..500 {
        let rect = cell(index);
        journal.push_clip(rect.expanded(-1.0));
        journal.draw_rect(rect, Color::GRAY);
        journal.draw_sdf(Sdf::ellipse(rect), Color::RED);
        journal
            .draw_rect(rect, Paint::from(&icons[index % 2]).with_uv(Rect::new(0.0, 0.0, 0.5, 0.5)));
        journal.draw_triangles(
            &[rect.min, rect.max, rect.center() + Vec2::X].map(Vertex::from),
            Color::BLUE,
        );
        journal.pop_clip();
    }
    let stats = flush(&mut journal);
    assert_eq!((stats.entries, stats.culled, stats.draw_calls), (2000, 0, 1));
}

#[test]
fn a_grid_of_backgrounds_and_glyphs_that_share_nothing_is_two_draws() {
    let (mut journal, glyph) = (journal_with(|options| options.atlas = false), texture(8));
    let (background, text) = (Material::new().with_blend(Blend::REPLACE), Material::new());
    for index in 0..80 * 50 {
        journal.set_material(&background);
        journal.draw_rect(cell(index), Color::BLACK);
        journal.set_material(&text);
        journal.draw_rect(cell(index).expanded(-0.5), &glyph);
    }
    assert_eq!(flush(&mut journal).draw_calls, 2);
}

#[test]
fn layers_of_four_materials_a_pixel_apart_are_four_draws_also_when_recorded() {
    let blends = [Blend::OVER, Blend::ADD, Blend::MULTIPLY, Blend::SCREEN];
    let layers = blends.map(|blend| Material::new().with_blend(blend));
    let scene = |journal: &mut Journal| {
        for index in 0..10_000 {
            for (depth, material) in layers.iter().enumerate() {
                journal.set_material(material);
                journal.draw_rect(cell(index).expanded(-0.1 * depth as f32), Color::GRAY);
            }
        }
    };
    let mut journal = journal(Batching::Merged);
    scene(&mut journal);
    assert_eq!(flush(&mut journal).draw_calls, 4);
    journal.draw_recording(&Recording::new(scene).unwrap());
    let stats = flush(&mut journal);
    assert_eq!((stats.draw_calls, stats.stream_bytes), (4, 0));
}

#[test]
fn interleaved_opaque_meshes_are_instanced_unless_ties_must_be_exact() {
    let (meshes, looks) = ([cube(), cube(), cube()], [Material::opaque(), Material::lit()]);
    for (exact_depth_ties, draw_calls) in [(false, 6), (true, 60)] {
        let mut journal = journal_with(|options| options.exact_depth_ties = exact_depth_ties);
        journal.transform(shift(50.0) * Mat4::from_scale(Vec3::splat(20.0)));
        for index in 0..60 {
            journal.set_material(&looks[index % 2]);
            journal.translate(Vec2::X * 0.01);
            journal.draw_mesh(&meshes[index % 3], Color::WHITE);
        }
        assert_eq!(flush(&mut journal).draw_calls, draw_calls);
    }
}

#[test]
fn what_is_outside_the_view_or_the_clip_is_dropped() {
    let (mut journal, cube) = (journal(Batching::Merged), cube());
    journal.draw_rect(Rect::new(-9.0, 0.0, 8.0, 8.0), Color::RED);
    journal.push_clip(cell(0));
    journal.draw_rect(cell(2), Color::RED);
    assert!(journal.is_visible(cell(0)) && !journal.is_visible(cell(2)));
    journal.pop_clip();
    let lens = daybook_journal::glam::camera::rh::proj::directx::perspective(1.0, 1.0, 0.1, 100.0);
    journal.set_projection(Projection::new(lens, Mat4::IDENTITY));
    // Behind, beside, beyond, around the eye, and ahead.
    for place in
        [Vec3::Z * 5.0, Vec3::new(50.0, 0.0, -5.0), Vec3::Z * -200.0, Vec3::ZERO, Vec3::Z * -5.0]
    {
        journal.set_matrix(Mat4::from_translation(place));
        journal.draw_mesh(&cube, Color::WHITE);
    }
    let stats = flush(&mut journal);
    assert_eq!((stats.entries, stats.culled, stats.draw_calls), (7, 5, 1));
}

#[test]
fn each_change_names_its_reason() {
    let (plain, picture, cube) = (Material::new(), texture(4), cube());
    let source = "struct Uniforms { a: f32 } fn fragment(f: Fragment) -> vec4f { return f.color * uniforms.a; }";
    let shader = Shader::new(source).unwrap();
    let tiled = picture.with_sampler(Sampler::LINEAR.with_wrap(Wrap::Repeat, Wrap::Repeat));
    let recording = Recording::new(|journal| journal.draw_rect(cell(0), Color::RED)).unwrap();
    let base = plain.with_layers([Layer::new(&picture)]).with_shader(&shader);
    let set =
        |material: Material| Box::new(move |journal: &mut Journal| journal.set_material(&material));
    type Change<'a> = Box<dyn Fn(&mut Journal) + 'a>;
    let cases: [(BreakReason, Change<'_>); _] = [
        (BreakReason::Layout, Box::new(|journal| journal.draw_mesh(&cube, Color::RED))),
        (BreakReason::Shader, set(base.with_alpha_test(Compare::Greater, 0.5))),
        (BreakReason::Texture, set(base.with_layers([Layer::new(&tiled)]))),
        (BreakReason::Blend, set(base.with_blend(Blend::ADD))),
        (BreakReason::Depth, set(base.with_depth(Depth::READ_ONLY))),
        (BreakReason::Cull, set(base.with_cull(Cull::Back))),
        (BreakReason::Fog, set(base.with_fog(Fog::exp(Color::RED, 1.0)))),
        (BreakReason::Projection, Box::new(|journal| journal.push_viewport(cell(1)))),
        (BreakReason::Recording, Box::new(|journal| journal.draw_recording(&recording))),
        (BreakReason::Pass, Box::new(Journal::clear_depth)),
        (
            BreakReason::TextureUpdate,
            Box::new(|_| picture.update(PixelFormat::Alpha8, &[0; 16]).unwrap()),
        ),
    ];
    for (reason, change) in cases {
        let mut journal = journal(Batching::Merged);
        journal.set_material(&base);
        journal.draw_rect(cell(0), Color::RED);
        change(&mut journal);
        journal.draw_rect(cell(0), Color::RED);
        let batches = journal.batch(&Limits::default()).unwrap();
        assert_eq!(batches.draws(materials(batches).next().unwrap())[0].ended_by, reason);
        let stats = batches.stats();
        assert_eq!(stats.breaks().map(|(_, count)| count).sum::<usize>(), stats.draw_calls);
    }
}

#[test]
fn an_overlap_is_named_when_it_alone_keeps_draws_apart() {
    let mut journal = journal(Batching::Merged);
    for blend in [Blend::OVER, Blend::ADD, Blend::OVER] {
        journal.set_material(&Material::new().with_blend(blend));
        journal.draw_rect(cell(0), Color::GRAY);
    }
    let expected = [(BreakReason::Flush, 1), (BreakReason::Overlap, 1), (BreakReason::Blend, 1)];
    assert_eq!(Vec::from_iter(flush(&mut journal).breaks()), expected);
}

#[test]
fn a_target_is_drawn_ahead_of_the_screen_without_splitting_it() {
    let (mut journal, target) = (journal(Batching::Merged), RenderTarget::new([8, 8]).unwrap());
    journal.draw_rect(cell(0), Color::RED);
    journal.push_target(&target);
    journal.draw_rect(cell(0), Color::GREEN);
    journal.pop_target();
    journal.draw_rect(cell(1), Color::RED);
    journal.draw_rect(cell(2), target.texture());
    let batches = journal.batch(&Limits::default()).unwrap();
    let is_target = |step: &Step| matches!(step, Step::Pass(pass) if pass.target.is_some());
    assert_eq!(Vec::from_iter(batches.steps().iter().map(is_target)), [true, false]);
    assert_eq!(batches.stats().draw_calls, 2);
}

#[test]
fn the_atlas_reuses_the_space_of_dropped_textures() {
    let mut journal = journal(Batching::Merged);
    // Each frame fills most of a page, so a page that kept its tiles would need a second draw.
    for _ in 0..20 {
        (0..48).for_each(|index| journal.draw_rect(cell(index), &texture(256)));
        assert_eq!(flush(&mut journal).draw_calls, 1);
    }
}

#[test]
fn a_flush_lets_go_of_every_handle() {
    let (mut journal, large, cube) = (journal(Batching::Merged), texture(600), cube());
    let alive = [large.storage().liveness(), (&cube).into()];
    journal.set_material(&Material::new().with_layers([Layer::new(&large)]));
    journal.draw_mesh(&cube, Color::WHITE);
    journal.reset();
    drop((large, cube));
    assert!(alive.iter().all(|it| it.is_alive()));
    flush(&mut journal);
    assert!(!alive.iter().any(|it| it.is_alive()));
}

#[test]
fn a_uniform_that_differs_for_each_sprite_costs_no_draw_call() {
    let source = "struct Uniforms { a: f32 } fn fragment(f: Fragment) -> vec4f { return f.color * uniforms.a; }";
    let (mut journal, shader) = (journal(Batching::Merged), Shader::new(source).unwrap());
    journal.set_material(&Material::new().with_shader(&shader));
    for index in 0..100 {
        journal.set_uniform(&shader, "a", index as f32).unwrap();
        journal.draw_rect(cell(index), Color::RED);
    }
    assert_eq!(flush(&mut journal).draw_calls, 1);
}

#[test]
fn many_sprites_are_spared_the_shader_of_one_shape() {
    let mut journal = journal(Batching::Merged);
    (0..5000).for_each(|index| journal.draw_rect(cell(index), Color::RED));
    journal.draw_sdf(Sdf::ellipse(cell(0)), Color::GREEN);
    let batches = journal.batch(&Limits::default()).unwrap();
    let is_heavy = materials(batches).map(|material| material.wgsl().contains("db_shape_coverage"));
    assert_eq!(Vec::from_iter(is_heavy), [false, true]);
}

#[test]
fn a_sprite_with_a_z_is_48_bytes() {
    let (mut journal, sprite) = (journal(Batching::Merged), texture(8));
    let [few, many] = [10, 110].map(|count| {
        for index in 0..count {
            journal.set_matrix(Mat4::from_translation(Vec3::Z * (index + 1) as f32));
            journal.draw_rect(cell(index), &sprite);
        }
        flush(&mut journal).stream_bytes
    });
    assert_eq!(many - few, 4800);
}

#[test]
fn depths_are_kept_only_if_a_later_pass_may_need_them() {
    let (mut journal, mut spy) = (journal(Batching::Merged), Spy::default());
    journal.set_material(&Material::opaque());
    for ends_frame in [false, true] {
        for _ in 0..2 {
            journal.clear_depth();
            journal.draw_rect(cell(0), Color::RED);
        }
        if ends_frame { journal.finish_frame(&mut spy) } else { journal.flush(&mut spy) }.unwrap();
    }
    let kept =
        spy.flushes.iter().flat_map(|batches| batches.passes()).map(|pass| pass.depth.is_kept);
    assert_eq!(Vec::from_iter(kept), [false, true, false, false]);
}
