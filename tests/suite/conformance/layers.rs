//! Texture layers: how they combine, and where their coordinates come from.

use std::f32::consts::FRAC_PI_2;

use daybook::glam::{Affine2, Vec2};
use daybook::{Blend, Color, Combine, Layer, Material, Operand, Paint, Rect, Sampler, Wrap};

use super::props::{area, art, cell, center_of, texel};
use crate::support::{Rig, color_of_letter};

const BELOW: Operand = Operand::PREVIOUS;
const OWN: Operand = Operand::TEXTURE;

/// Each row holds two layers' texels, the second's rules for colour and alpha, and the result.
#[track_caller]
fn check_combining(rows: &[(u32, u32, [Combine; 2], u32)]) {
    let pictures = Rig::new().render([rows.len() as u32, 1], |journal| {
        for (x, &(first, second, [color, alpha], _)) in (0..).zip(rows) {
            let constant = Color::rgba(255, 0, 128, 0x40);
            let layers = [
                Layer::new(&texel(first))
                    .with_combine(Combine::Replace(OWN), Combine::Replace(OWN)),
                Layer::new(&texel(second)).with_combine(color, alpha).with_constant(constant),
            ];
            journal.set_material(&Material::new().with_blend(Blend::REPLACE).with_layers(layers));
            journal.draw_rect(cell(x, 0), Color::rgba(255, 255, 255, 128));
        }
    });
    pictures.assert_each(|x, _| rows[x as usize].3);
}

fn added(layer: Layer) -> Layer {
    layer.with_combine(Combine::Add(BELOW, OWN), Combine::Add(BELOW, OWN))
}

#[test]
fn combining_gives_the_values_that_cogl_expects() {
    use Combine::*;
    check_combining(&[
        (0x11111111, 0x22222222, [Add(BELOW, OWN); 2], 0x33333333),
        (0x40404040, 0x80808080, [Combine::MODULATE; 2], 0x20202020),
        (0xffffff80, 0xdeadbe40, [Replace(BELOW), Combine::MODULATE], 0xffffff20),
        (0x10101010, 0x20202020, [Interpolate(BELOW, OWN, Operand::DRAW_COLOR); 2], 0x18181818),
        (0x21314151, 0x99999999, [AddSigned(BELOW, OWN); 2], 0x3a4a5a6a),
        (0xfedcba98, 0x11111111, [Subtract(BELOW, OWN); 2], 0xedcba987),
        (0x8899aabb, 0xbbaa9988, [Dot3(BELOW, OWN), Replace(BELOW)], 0x2a2a2abb),
    ]);
}

#[test]
fn operands_can_be_constant_inverted_or_alpha_alone() {
    use Combine::*;
    check_combining(&[
        (0x11223344, 0, [Replace(Operand::CONSTANT); 2], 0x40002040),
        (0x11223344, 0, [Replace(BELOW.inverted()); 2], 0xeeddccbb),
        (0, 0x11223344, [Replace(OWN.alpha()), Replace(OWN.alpha().inverted())], 0x444444bb),
        (0xff0000ff, 0x00003333, [Interpolate(BELOW, OWN, OWN.alpha()); 2], 0x3300295c),
    ]);
}

#[test]
fn each_layer_is_clamped_before_the_next() {
    let grey = texel(0xc0c0c0c0);
    let layers = [Layer::new(&grey), added(Layer::new(&grey)), Layer::new(&texel(0x80808080))];
    let material = Material::new().with_layers(layers);
    let pictures = Rig::new().render([1, 1], |journal| {
        journal.set_material(&material);
        journal.draw_rect(cell(0, 0), Color::WHITE);
    });
    pictures.assert_pixel(0, 0, 0x80808080);
}

#[test]
fn four_layers_each_have_their_own_texture_and_coordinates() {
    let material = Material::new().with_layers([
        Layer::new(&art(&["RRKK"])),
        added(Layer::new(&art(&["KKKKGKGK"]))),
        added(Layer::new(&art(&["B", "K"]))),
        Layer::new(&art(&["WWW.", "WWWW"])),
    ]);
    let uvs = [Rect::UNIT, Rect::new(0.5, 0.0, 0.5, 1.0), Rect::new(0.0, 1.0, 1.0, -1.0)];
    let pictures = Rig::new().render_forms([4, 2], |journal, form| {
        journal.set_material(&material);
        form.draw(journal, area(0, 0, 4, 2), Paint::from(Color::WHITE).with_layer_uvs(&uvs));
    });
    pictures.assert_art(&["YRG.", "WMCB"]);
}

#[test]
fn the_texture_of_a_paint_takes_the_place_of_the_first_layers() {
    let material =
        Material::new().with_layers([Layer::new(&art(&["R"])), added(Layer::new(&art(&["B"])))]);
    let pictures = Rig::new().render_forms([2, 1], |journal, form| {
        journal.set_material(&material);
        form.draw(journal, cell(0, 0), Color::WHITE);
        form.draw(journal, cell(1, 0), &art(&["G"]));
    });
    pictures.assert_art(&["MC"]);
}

#[test]
fn a_texture_matrix_moves_turns_and_scales_its_own_layer() {
    let tiles =
        art(&["RG", "BK"]).with_sampler(Sampler::NEAREST.with_wrap(Wrap::Repeat, Wrap::Repeat));
    let matrices = [
        Affine2::from_translation(Vec2::new(0.5, 0.0)),
        Affine2::from_angle_translation(FRAC_PI_2, Vec2::X),
        Affine2::from_scale(Vec2::new(0.5, 1.0)),
    ];
    let pictures = Rig::new().render_forms([6, 2], |journal, form| {
        for (x, matrix) in (0..).step_by(2).zip(matrices) {
            let layers = [Layer::new(&tiles).with_matrix(matrix), Layer::new(&art(&["WW", "W."]))];
            journal.set_material(&Material::new().with_layers(layers));
            form.draw(journal, area(x, 0, 2, 2), Color::WHITE);
        }
    });
    pictures.assert_art(&["GRGKRR", "K.R.B."]);
}

#[test]
fn a_texture_matrix_applies_after_the_paints_coordinates_and_within_an_atlas_entry() {
    let layer = Layer::new(&art(&["RGBW"])).with_matrix(Affine2::from_scale(Vec2::new(2.0, 1.0)));
    let material = Material::new().with_layers([layer]);
    let pictures = Rig::new().render_forms([4, 1], |journal, form| {
        journal.set_material(&material);
        let paint = Paint::from(Color::WHITE).with_uv(Rect::new(0.25, 0.0, 0.5, 1.0));
        form.draw(journal, area(0, 0, 4, 1), paint);
    });
    pictures.assert_art(&["BWWW"]);
}

#[test]
fn mapped_coordinates_follow_the_local_position() {
    let ramp = art(&["RGBW"]);
    let mut rig = Rig::new();
    let mut render = |paint: Paint<'_>| {
        rig.render_forms([12, 9], |journal, form| {
            journal.translate(Vec2::new(5.0, 3.0));
            form.draw(journal, area(-5, -3, 12, 9), paint);
        })
    };
    let local = |x, y| center_of(x, y) - Vec2::new(5.0, 3.0);
    let band = |along: f32| color_of_letter(['R', 'G', 'B', 'W'][(along as usize).min(3)]);
    let quarter = Affine2::from_scale(Vec2::splat(0.25));
    render(Paint::from(&ramp).with_mapping(quarter)).assert_each(|x, y| band(local(x, y).x));
    let colors = [Color::RED, Color::GREEN, Color::BLUE, Color::WHITE];
    let steps =
        (0..8_u8).map(|end| (f32::from(end.div_ceil(2)) / 4.0, colors[usize::from(end / 2)]));
    render(daybook::Gradient::new(steps).radial(Vec2::ZERO, 4.0))
        .assert_each(|x, y| band(local(x, y).length()));
}
