//! The picture is right in every kind of pass, and the host's own draws are not disturbed.

use daybook::glam::camera::rh::proj::directx::orthographic;
use daybook::glam::{Mat4, Vec3, vec2};
use daybook::paint::{Canvas, Path};
use daybook::wgpu_31::HostedWgpuBackend;
use daybook::wgpu_31::wgpu::{ColorWrites, TextureFormat};
use daybook::{
    Blend, BlendMode, Color, Compare, Depth, DrawError, Effects, Journal, Material, PixelFormat,
    PixelRect, Projection, Rect, RenderTarget, Shader, Texture,
};

use super::{Host, Setup, cell, repaint, swatch};
use crate::support::{Picture, Pictures};

const HALF_RED: Color = Color::rgba(255, 0, 0, 128);

/// Draws a cell at a distance from 0 to 100.
fn draw_deep(journal: &mut Journal, x: u8, distance: f32, depth: Depth, color: Color) {
    let size = journal.size();
    let lens = orthographic(0.0, size.x, size.y, 0.0, 0.0, 100.0);
    journal.set_projection(Projection::new(lens, Mat4::IDENTITY));
    journal.set_material(&Material::new().with_depth(depth));
    journal.set_matrix(Mat4::from_translation(Vec3::NEG_Z * distance));
    journal.draw_rect(cell(x), color);
    journal.reset();
}

/// Clips to a slanted shape that covers all of `cell(x)` and nothing of the next.
fn push_slanted_clip(journal: &mut Journal, x: f32) {
    let corners = [vec2(x - 9.0, 0.5), vec2(x + 1.01, -90.0), vec2(x + 0.99, 90.0)];
    journal.push_clip_shape(&Path::from_iter(corners));
}

#[test]
fn the_hosts_draw_after_ours_is_not_clipped() {
    for setup in Setup::ALL {
        let mut host = Host::new(setup, [3, 2]);
        let (mut journal, mut encoder) = (host.journal(), host.encoder());
        journal.push_viewport(Rect::new(1.0, 0.0, 2.0, 1.0));
        journal.set_material(&Material::new().with_blend(Blend::OVER.with_constant(Color::RED)));
        push_slanted_clip(&mut journal, 0.0);
        journal.draw_rect(Rect::new(0.0, 0.0, 9.0, 9.0), Color::RED);
        let prepared = host.prepare(&mut journal, &mut encoder);
        let picture = host.finish(encoder, Color::BLACK, |pass| {
            // Nor does what the host had set reach ours.
            pass.set_viewport(0.0, 1.0, 1.0, 1.0, 0.0, 1.0);
            pass.set_scissor_rect(0, 1, 1, 1);
            prepared.render(pass);
            host.cover(pass, ColorWrites::BLUE);
        });
        picture.assert_art(&["BMB", "BBB"]);
    }
}

#[test]
fn depth_blending_edits_and_clips_hold_with_two_prepares_before_one_submit() {
    let gain = "struct Uniforms { gain: f32 }
        fn fragment(f: Fragment) -> vec4f { return vec4f(vec3f(uniforms.gain), 1.0); }";
    let shader = Shader::new(gain).unwrap();
    for setup in Setup::ALL {
        let mut host = Host::new(setup, [17, 1]);
        let (mut journal, mut encoder) = (host.journal(), host.encoder());
        let (texture, target) = (swatch(Color::RED), RenderTarget::new([1, 1]).unwrap());

        for (x, compare) in
            (0..).zip([Compare::Never, Compare::Greater, Compare::Always, Compare::Less])
        {
            draw_deep(&mut journal, x, 70.0, Depth::new(Compare::Always, true), Color::GREEN);
            draw_deep(&mut journal, x, 20.0, Depth::new(compare, true), Color::BLUE);
        }
        draw_deep(&mut journal, 4, 20.0, Depth::READ_ONLY, Color::GREEN);
        draw_deep(&mut journal, 4, 70.0, Depth::READ_WRITE, Color::BLUE);
        journal.draw_rect(cell(5), HALF_RED);
        journal.push_target(&target);
        journal.draw_rect(cell(0), HALF_RED);
        journal.pop_target();
        journal.draw_rect(cell(6), target.texture());
        journal.draw_rect(cell(7), Color::BLUE.with_alpha(0.0));
        journal.draw_rect(cell(8), Color::rgb(128, 128, 128));
        journal.draw_rect(cell(9), &texture);
        repaint(&texture, Color::GREEN);
        journal.draw_rect(cell(10), &texture);
        let first = host.prepare(&mut journal, &mut encoder);

        repaint(&texture, Color::BLUE);
        journal.draw_rect(cell(11), &texture);
        journal.push_target(&target);
        journal.clear(Color::YELLOW);
        journal.pop_target();
        journal.draw_rect(cell(12), target.texture());
        journal.set_material(&Material::new().with_shader(&shader));
        for (x, gain) in [(13, 0.25), (14, 0.75)] {
            journal.set_uniform(&shader, "gain", gain).unwrap();
            journal.draw_rect(cell(x), Color::WHITE);
        }
        journal.reset();
        push_slanted_clip(&mut journal, 15.0);
        journal.draw_rect(Rect::new(15.0, 0.0, 2.0, 1.0), Color::BLACK);
        let second = host.prepare(&mut journal, &mut encoder);

        let picture = host.finish(encoder, Color::WHITE, |pass| {
            first.render(pass);
            second.render(pass);
        });
        let [red, green, blue, white] = [0xff0000ff, 0x00ff00ff, 0x0000ffff, 0xffffffff];
        let depths = [green, green, blue, blue, blue];
        let blends = [0xff8080ff, 0xff8080ff, white, 0x808080ff];
        let edits = [red, green, blue, 0xffff00ff, 0x404040ff, 0xbfbfbfff];
        picture.assert_pixels(&[&depths[..], &blends, &edits, &[0x000000ff, white]].concat());
    }
}

#[test]
fn a_quad_covers_the_same_rows_in_the_hosts_pass_and_in_a_target() {
    let bar = Rect::new(0.0, 10.5, 1.0, 3.0);
    let expected = |_, y| if (10..13).contains(&y) { 0xff0000ff } else { 0 };
    for setup in Setup::ALL.into_iter().filter(|&Setup(.., samples)| samples == 1) {
        let mut host = Host::new(setup, [1, 16]);
        let (mut journal, target) = (host.journal(), RenderTarget::new([1, 16]).unwrap());
        journal.draw_rect(bar, Color::RED);
        journal.push_target(&target);
        journal.draw_rect(bar, Color::RED);
        host.show(Color::TRANSPARENT, &mut journal).assert_each(expected);
        let pixels = host.backend.read_back(&target).unwrap();
        Pictures::from(Picture::new("target", pixels)).assert_each(expected);
    }
}

#[test]
fn a_clear_replaces_the_hosts_colour_and_an_empty_journal_keeps_it() {
    for setup in Setup::ALL {
        let mut host = Host::new(setup, [2, 1]);
        let mut journal = host.journal();
        journal.draw_rect(cell(1), Color::RED);
        journal.clear(Color::TRANSPARENT);
        journal.draw_rect(cell(0), Color::GREEN);
        host.show(Color::BLUE, &mut journal).assert_art(&["G."]);
        host.show(Color::BLUE, &mut journal).assert_art(&["BB"]);
        // Nothing is left of the first frame.
        journal.draw_rect(cell(1), Color::RED);
        host.show(Color::BLUE, &mut journal).assert_art(&["BR"]);
    }
}

#[test]
fn a_direct_frame_meets_the_hosts_depth_and_colour_even_across_a_texture_update() {
    let mut host = Host::new(Setup::FULL, [5, 1]);
    let (mut journal, mut encoder, texture) = (host.journal(), host.encoder(), swatch(Color::RED));
    draw_deep(&mut journal, 0, 20.0, Depth::READ_WRITE, Color::GREEN);
    draw_deep(&mut journal, 1, 70.0, Depth::READ_WRITE, Color::GREEN);
    journal.set_material(&Material::new().with_blend(Blend::MULTIPLY));
    journal.draw_rect(cell(2), &texture);
    repaint(&texture, Color::CYAN);
    journal.draw_rect(cell(3), &texture);
    journal.push_clip(cell(4));
    journal.clear(Color::TRANSPARENT);
    let prepared = host.prepare(&mut journal, &mut encoder);
    assert!(prepared.is_direct());
    let picture = host.finish(encoder, Color::RED, |pass| {
        host.cover(pass, ColorWrites::BLUE);
        prepared.render(pass);
    });
    picture.assert_art(&["GMRB."]);
}

#[test]
fn a_frame_is_direct_only_if_the_pass_has_what_it_uses() {
    let direct = Setup::ALL.map(|setup| {
        let mut host = Host::new(setup, [2, 1]);
        let scenes: [fn(&mut Journal); 3] = [
            |_| (),
            |journal| journal.set_material(&Material::new().with_depth(Depth::READ_WRITE)),
            |journal| push_slanted_clip(journal, 0.0),
        ];
        let letters = scenes.map(|scene| {
            let mut journal = host.journal();
            scene(&mut journal);
            journal.draw_rect(cell(0), Color::RED);
            if host.prepare(&mut journal, &mut host.encoder()).is_direct() { 'D' } else { '-' }
        });
        String::from_iter(letters)
    });
    assert_eq!(direct, ["DDD", "---", "D-D", "DDD", "D-D", "DDD", "---", "---"]);
}

#[test]
fn many_updates_of_a_large_texture_do_not_each_cost_a_copy() {
    let mut host = Host::new(Setup::FULL, [40, 1]);
    let mut journal = host.journal();
    let large = Texture::new([1024, 1024], PixelFormat::Rgba8Premultiplied, &[0; 4 << 20]).unwrap();
    let corner = large.region(PixelRect::new(0, 0, 1, 1)).unwrap();
    for x in 0..40 {
        repaint(&corner, Color::rgb(x, 0, 0));
        journal.draw_rect(cell(x), &corner);
    }
    host.show(Color::WHITE, &mut journal).assert_each(|x, _| x << 24 | 0xff);
    assert!(host.backend.stats().textures < 10, "{:?}", host.backend.stats());
}

#[test]
fn a_pass_that_cannot_be_drawn_into_is_refused_at_once() {
    let Host { device, queue, .. } = &Host::new(Setup::FULL, [1, 1]);
    for setup in [
        Setup(TextureFormat::Rgba8Uint, None, 1),
        Setup(TextureFormat::Depth32Float, None, 1),
        Setup(TextureFormat::Rgba8Unorm, Some(TextureFormat::R8Unorm), 1),
        Setup(TextureFormat::Rgba8Unorm, None, 3),
        Setup(TextureFormat::Rgba8Unorm, None, 0),
    ] {
        let outcome = HostedWgpuBackend::new(device, queue, setup.pass_format());
        assert!(matches!(outcome, Err(DrawError::Unsupported(_))), "{setup:?}: {outcome:?}");
    }
}

#[test]
fn a_layer_blends_with_what_the_flush_has_drawn() {
    for setup in Setup::ALL {
        let mut host = Host::new(setup, [3, 1]);
        let (mut journal, mut encoder) = (host.journal(), host.encoder());
        journal.draw_rect(cell(0), Color::YELLOW);
        journal.push_layer(&Effects::new().with_blend_mode(BlendMode::Multiply));
        journal.draw_rect(Rect::new(0.0, 0.0, 2.0, 1.0), Color::CYAN);
        journal.pop_layer();
        let prepared = host.prepare(&mut journal, &mut encoder);
        host.finish(encoder, Color::RED, |pass| prepared.render(pass)).assert_art(&["GCR"]);
    }
}

#[test]
fn a_tree_of_nodes_runs_over_the_hosts_picture_on_the_hosts_events() {
    use daybook::frame::{Event, FrameError, Hosted, Key, MainLoopItem, Node, draw, group, switch};
    struct Failing;
    impl MainLoopItem for Failing {
        fn execute(
            &mut self,
            _: &mut daybook::frame::Env,
            _: &mut Journal,
        ) -> Result<(), FrameError> {
            Err(FrameError::other("a test"))
        }
    }
    let mark = |x| draw(move |_, journal| journal.draw_rect(cell(x), Color::RED));
    let mut tree = Hosted::new(
        [3, 1],
        switch(Key::Space, [mark(0), group([mark(1), Node::new(Failing)]), mark(2)]),
        || (),
    );
    let (mut host, frame) = (Host::new(Setup::FULL, [3, 1]), std::time::Duration::from_millis(16));
    host.show(Color::BLUE, tree.advance(frame).unwrap()).assert_art(&["RBB"]);
    assert!(tree.send(Event::key_down(Key::Space)).is_consumed() && tree.advance(frame).is_err());
    tree.send(Event::key_down(Key::Space));
    host.show(Color::BLUE, tree.advance(frame).unwrap()).assert_art(&["BBR"]);
}
