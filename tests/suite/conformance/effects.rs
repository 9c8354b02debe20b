//! Layers, and what is done to them.

use daybook::glam::{Vec2, Vec3, vec2};
use daybook::paint::{Canvas, Shape};
use daybook::{
    BlendMode, Color, ColorMatrix, ColorSpace, Composite, Effect, EffectGraph, EffectInput,
    Effects, Journal, MaskMode, Material, Msaa, PixelFormat, Recording, Rect, RenderTarget, Vertex,
};

use super::props::{area, cell, shift, texel, under};
use crate::support::Rig;

fn layer(journal: &mut Journal, effects: Effects, draw: impl FnOnce(&mut Journal)) {
    journal.push_layer(&effects);
    draw(journal);
    journal.pop_layer();
}

fn half() -> Effects {
    Effects::new().with_opacity(0.5)
}

fn grey(level: u8) -> Color {
    Color::rgb(level, level, level)
}

/// The share of a standard normal distribution that is below `x`.
fn normal_share(x: f32) -> f32 {
    let density = |step: i32| (-(x * (step as f32 + 0.5) / 1000.0).powi(2) / 2.0).exp();
    0.5 + (0..1000).map(density).sum::<f32>() * x / 1000.0 / std::f32::consts::TAU.sqrt()
}

#[test]
fn the_parts_of_a_translucent_layer_do_not_show_through_each_other() {
    let pictures = Rig::new().render([6, 2], |journal| {
        journal.clear(Color::WHITE);
        layer(journal, half(), |journal| {
            journal.draw_rect(area(0, 0, 4, 2), Color::RED);
            journal.draw_rect(area(2, 0, 4, 2), Color::RED);
        });
    });
    pictures.assert_each(|_, _| 0xff8080ff);
}

#[test]
fn layers_nest_and_keep_the_matrix_and_the_clip_whether_recorded_or_flushed_midway() {
    let scene = |journal: &mut Journal, midway: &mut dyn FnMut(&mut Journal)| {
        journal.translate(Vec2::X);
        journal.push_clip(area(0, 0, 3, 1));
        layer(journal, half(), |journal| {
            journal.draw_rect(area(-9, 0, 10, 9), Color::RED);
            layer(journal, half(), |journal| {
                journal.draw_rect(cell(1, 0), Color::GREEN);
                midway(journal);
                journal.draw_rect(area(2, 0, 9, 9), Color::BLUE);
            });
        });
        journal.pop_clip();
    };
    let expected = [0, 0x80000080, 0x00400040, 0x00004040, 0];
    let mut rig = Rig::new();
    rig.render([5, 1], |journal| scene(journal, &mut |_| ())).assert_pixels(&expected);
    let inner = Recording::new(|journal| scene(journal, &mut |_| ())).unwrap();
    let outer = Recording::new(|journal| journal.draw_recording(&inner)).unwrap();
    rig.render([5, 1], |journal| journal.draw_recording(&outer)).assert_pixels(&expected);
    rig.each([5, 1], |canvas| {
        scene(&mut canvas.journal, &mut |journal| _ = journal.flush(canvas.backend).unwrap());
        canvas.read_back(None).assert_pixels(&expected);
    });
}

#[test]
fn a_blurred_edge_follows_the_normal_distribution_along_either_axis() {
    let mut rig = Rig::new();
    for (deviation, axis) in [(1.5, 0), (8.0, 0), (8.0, 1), (100.0, 0), (100.0, 1)] {
        let (mut size_px, middle) = ([4; 2], 4.0 * deviation);
        size_px[axis] = 8 * deviation as u32 + 4;
        let mut side = Rect::default().expanded(1e4);
        side.max[axis] = middle;
        let pictures = rig.render(size_px, |journal| {
            layer(journal, Effects::new().with_blur(deviation), |it| {
                it.draw_rect(side, Color::WHITE);
            });
        });
        for picture in pictures.iter() {
            for (x, y) in picture.positions() {
                let expected =
                    255.0 * normal_share((middle - [x, y][axis] as f32 - 0.5) / deviation);
                let level = (picture.pixel(x, y) & 255) as f32;
                assert!(
                    (level - expected).abs() <= 4.0,
                    "{picture}, {deviation}: {level} at {x}, {y}, not {expected}"
                );
            }
        }
    }
}

#[test]
fn each_blend_mode_gives_its_known_level() {
    use BlendMode::*;
    let levels = [
        (Normal, 191),
        (Multiply, 48),
        (Screen, 207),
        (Overlay, 96),
        (Darken, 64),
        (Lighten, 191),
        (ColorDodge, 255),
        (ColorBurn, 0),
        (HardLight, 159),
        (SoftLight, 96),
        (Difference, 127),
        (Exclusion, 159),
        (Hue, 64),
        (Saturation, 64),
        (Color, 64),
        (Luminosity, 191),
        (PlusLighter, 255),
    ];
    assert_eq!(levels.map(|(mode, _)| mode), BlendMode::ALL);
    let scene = |journal: &mut Journal| {
        journal.draw_rect(area(0, 0, 17, 1), grey(64));
        for (x, (mode, _)) in (0..).zip(levels) {
            layer(journal, Effects::new().with_blend_mode(mode), |it| {
                it.draw_rect(area(x, 0, 1, 2), grey(191));
            });
        }
    };
    // Over nothing, every mode is the normal one.
    let expected = |x: u32, y| if y == 0 { levels[x as usize].1 } else { 191 } * 0x01010100 + 0xff;
    for msaa in [Msaa::Off, Msaa::X4] {
        let mut rig = Rig::multisampled(msaa);
        rig.render([17, 2], scene).assert_each(expected);
        rig.render([17, 2], |journal| layer(journal, Effects::new(), scene)).assert_each(expected);
        let in_target = rig.render([17, 2], |journal| {
            let target = RenderTarget::multisampled([17, 2], msaa).unwrap();
            journal.push_target(&target);
            scene(journal);
            journal.pop_target();
            journal.draw_rect(area(0, 0, 17, 2), target.texture());
        });
        in_target.assert_each(expected);
    }
}

#[test]
fn the_modes_that_trade_hue_and_luminosity_keep_the_other() {
    let modes = [BlendMode::Hue, BlendMode::Saturation, BlendMode::Color, BlendMode::Luminosity];
    let pictures = Rig::new().render([4, 1], |journal| {
        journal.clear(Color::rgb(100, 150, 200));
        for (x, mode) in (0..).zip(modes) {
            layer(journal, Effects::new().with_blend_mode(mode), |it| {
                it.draw_rect(cell(x, 0), Color::rgb(160, 100, 100));
            });
        }
    });
    // The luminosities are 140.5 and 118, and the saturations 100 and 60.
    pictures.assert_pixels(&[0xd26e6eff, 0x7492b0ff, 0xb67a7aff, 0x4e80b2ff]);
}

#[test]
fn a_shadow_is_cast_from_outside_the_clip_and_fades_with_its_layer() {
    let pictures = Rig::new().render([4, 1], |journal| {
        journal.resize([4, 1], 2.0);
        let effects = half().with_shadow(Vec2::X, 0.0, Color::BLUE);
        layer(journal, effects, |journal| {
            journal.draw_rect(Rect::new(-1.0, 0.0, 1.5, 1.0), Color::RED);
        });
    });
    pictures.assert_pixels(&[0x80000080, 0x00008080, 0x00008080, 0]);
}

#[test]
fn a_colour_matrix_works_on_colours_that_are_not_premultiplied() {
    let matrices = [
        ColorMatrix::saturation(0.0),
        ColorMatrix::contrast(-1.0),
        ColorMatrix::brightness(0.5).then(ColorMatrix::contrast(-1.0)),
        ColorMatrix::luminance_to_alpha(),
    ];
    let pictures = Rig::new().render([4, 1], |journal| {
        for (x, matrix) in (0..).zip(matrices) {
            layer(journal, Effects::new().with_color_matrix(matrix), |it| {
                it.draw_rect(cell(x, 0), Color::rgba(255, 0, 0, 128));
            });
        }
    });
    pictures.assert_pixels(&[0x1b1b1b80, 0x00808080, 0x40808080, 0x00000036]);
}

#[test]
fn masks_count_by_alpha_or_by_luminance_and_multiply() {
    let mut rig = Rig::new();
    let mut masked = |modes: &[MaskMode]| {
        rig.render([3, 1], |journal| {
            layer(journal, Effects::new(), |journal| {
                journal.draw_rect(area(0, 0, 3, 1), Color::RED);
                for &mode in modes {
                    journal.start_mask(mode);
                    journal.draw_rect(cell(0, 0), Color::WHITE.with_alpha(0.5));
                    journal.draw_rect(cell(1, 0), grey(128));
                }
            });
        })
    };
    masked(&[MaskMode::Alpha]).assert_pixels(&[0x80000080, 0xff0000ff, 0]);
    masked(&[MaskMode::LinearLuminance]).assert_pixels(&[0x80000080, 0x37000037, 0]);
    masked(&[MaskMode::Luminance; 2]).assert_pixels(&[0x40000040, 0x40000040, 0]);
}

#[test]
fn a_backdrop_is_blurred_within_the_clip_alone_and_does_not_fade_at_the_targets_edge() {
    let pictures = Rig::new().render([64, 8], |journal| {
        journal.clear(Color::BLACK);
        journal.draw_rect(area(0, 0, 32, 8), Color::WHITE);
        journal.push_clip(area(0, 0, 64, 4));
        layer(journal, Effects::new().with_backdrop_blur(6.0), |it| {
            it.draw_rect(cell(0, 0), Color::RED);
        });
        journal.pop_clip();
    });
    pictures.assert_pixel(0, 0, 0xff0000ff).assert_where(|x, y| match (x, y) {
        (0, 0) | (12..52, ..4) => None,
        _ => Some(if x < 32 { 0xffffffff } else { 0x000000ff }),
    });
    for (picture, x) in pictures.iter().flat_map(|picture| (12..52).map(move |x| (picture, x))) {
        let expected = 255.0 * normal_share((31.5 - x as f32) / 6.0);
        assert!(((picture.pixel(x, 1) >> 24) as f32 - expected).abs() <= 4.0, "{picture} at {x}");
    }
}

#[test]
fn the_steps_of_a_graph_feed_each_other_within_their_regions() {
    let (all, srgb) = (area(0, 0, 5, 1), ColorSpace::Srgb);
    let mut graph = EffectGraph::new(all);
    let moved =
        graph.add(Effect::Offset { input: EffectInput::CONTENT, offset: Vec2::X }, all, srgb);
    let flood = graph.add(Effect::Flood(Color::GREEN), area(2, 0, 9, 1), srgb);
    let either = graph.add(
        Effect::Composite { above: moved, below: flood, rule: Composite::Xor },
        all,
        srgb,
    );
    let mean = Composite::Arithmetic([0.0, 0.5, 0.5, 0.0]);
    let mixed = Effect::Composite { above: flood, below: moved, rule: mean };
    let mixed = graph.add(mixed, cell(2, 0), ColorSpace::Linear);
    graph.add(Effect::Merge(vec![EffectInput::CONTENT_ALPHA, either, mixed]), all, srgb);
    let pictures = Rig::new().render([6, 1], |journal| {
        layer(journal, Effects::new().with_graph(graph.clone()), |it| {
            it.draw_rect(area(0, 0, 2, 1), Color::RED);
        });
    });
    pictures.assert_pixels(&[0x000000ff, 0xff0000ff, 0xbcbc00ff, 0x00ff00ff, 0x00ff00ff, 0]);
}

#[test]
fn a_layer_has_depths_of_its_own_and_the_samples_of_its_target() {
    let scene = |journal: &mut Journal| {
        journal.set_material(&Material::opaque().with_cull(daybook::Cull::None));
        let corners = [Vec3::ZERO, Vec3::X * 16.0, Vec3::Y * 7.0].map(Vertex::new);
        under(journal, shift(0.0, 0.0, 5.0), |it| it.draw_triangles(&corners, Color::RED));
        journal.draw_rect(area(0, 0, 8, 8), Color::BLUE);
    };
    let mut rig = Rig::multisampled(Msaa::X4);
    let direct = rig.render([16, 8], scene);
    let layered = rig.render([16, 8], |journal| {
        journal.set_material(&Material::opaque());
        under(journal, shift(0.0, 0.0, 99.0), |it| it.draw_rect(area(0, 0, 8, 8), Color::GREEN));
        layer(journal, Effects::new(), scene);
    });
    layered.assert_match(&direct, 1);
}

#[test]
fn layers_that_share_a_page_keep_their_own_clips_and_revisions_of_a_texture() {
    let pictures = Rig::new().render([40, 8], |journal| {
        let swatch = texel(0xff0000ff);
        for x in [0, 8, 16, 24, 32] {
            layer(journal, Effects::new(), |journal| {
                journal.push_clip_shape(Shape::circle(vec2(x as f32 + 4.0, 4.0), 3.0));
                journal.draw_rect(area(-99, -99, 999, 999), &swatch);
                if x == 16 {
                    swatch.update(PixelFormat::Rgba8, &[0, 0, 255, 255]).unwrap();
                }
                journal.draw_rect(area(x, 4, 8, 4), &swatch);
                journal.pop_clip();
            });
        }
    });
    pictures.assert_where(|x, y| match (x % 8, y) {
        (0 | 7, _) | (_, 0 | 7) => Some(0),
        (3 | 4, 3 | 4) => Some(if x / 8 + y / 4 > 2 { 0x0000ffff } else { 0xff0000ff }),
        _ => None,
    });
}
