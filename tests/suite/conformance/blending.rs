//! How a draw's colour meets what is in the target.

use daybook::glam::{BVec4A, Vec4};
use daybook::{
    Blend, BlendFactor, BlendRule, Color, ColorMask, Journal, Material, Paint, RenderTarget,
};

use super::props::{Form, area, cell, pack, texel, unpack};
use crate::support::Rig;

const SOURCE: u32 = 0x6030_1080;
const DESTINATION: u32 = 0x2050_a0c0;

/// Each row holds a source, a destination, the material that joins them, and the result.
#[track_caller]
fn check(rows: &[(u32, u32, Material, u32)]) {
    let pictures = Rig::new().render([rows.len() as u32, 1], |journal| {
        for (x, (source, destination, material, _)) in (0..).zip(rows) {
            journal.set_material(&blending(Blend::REPLACE));
            journal.draw_rect(cell(x, 0), &texel(*destination));
            journal.set_material(material);
            journal.draw_rect(cell(x, 0), &texel(*source));
        }
    });
    pictures.assert_each(|x, _| rows[x as usize].3);
}

#[track_caller]
fn check_formulas(formulas: impl IntoIterator<Item = (Material, Vec4)>) {
    let row = |(material, result)| (SOURCE, DESTINATION, material, pack(result));
    check(&Vec::from_iter(formulas.into_iter().map(row)));
}

fn blending(blend: Blend) -> Material {
    Material::new().with_blend(blend)
}

#[test]
fn blending_gives_the_values_that_cogl_expects() {
    use BlendFactor::{Constant, OneMinusSourceAlpha, SourceAlpha, Zero};
    let by_constant = Blend::sum(Constant, Zero).with_constant(Color::rgba(255, 255, 255, 128));
    let straight = Blend::sum(SourceAlpha, OneMinusSourceAlpha);
    check(&[
        (0xff0000ff, 0xffffffff, blending(Blend::REPLACE), 0xff0000ff),
        (0x11223344, 0x11223344, blending(Blend::ADD), 0x22446688),
        (0x80808080, 0xffffffff, blending(by_constant), 0x40404040),
        (0x80000080, 0x40000000, blending(straight), 0x60000040),
    ]);
}

#[test]
fn named_modes_and_equations_follow_their_formulas() {
    use BlendFactor::{One, Zero};
    let (s, d) = (unpack(SOURCE), unpack(DESTINATION));
    let both = |rule| Blend::new(rule, rule);
    let formulas = [
        (Blend::OVER, s + d * (1.0 - s.w)),
        (Blend::MULTIPLY, s * d + d * (1.0 - s.w)),
        (Blend::SCREEN, s + d - s * d),
        (Blend::ERASE, d * (1.0 - s.w)),
        (both(BlendRule::Subtract(One, One)), s - d),
        (both(BlendRule::ReverseSubtract(One, One)), d - s),
        (both(BlendRule::Min), s.min(d)),
        (both(BlendRule::Max), s.max(d)),
        (Blend::new(BlendRule::Max, BlendRule::Add(One, Zero)), s.max(d).with_w(s.w)),
    ];
    check_formulas(formulas.map(|(blend, result)| (blending(blend), result)));
}

#[test]
fn every_factor_weighs_as_it_says() {
    use BlendFactor::*;
    let (s, d) = (unpack(SOURCE), unpack(DESTINATION));
    let pairs = [
        (One, Zero, Vec4::ONE, Color::BLACK),
        (Source, OneMinusSource, s, Color::BLACK),
        (OneMinusSourceAlpha, SourceAlpha, Vec4::splat(1.0 - s.w), Color::BLACK),
        (Destination, OneMinusDestination, d, Color::BLACK),
        (DestinationAlpha, OneMinusDestinationAlpha, Vec4::splat(d.w), Color::BLACK),
        // These two differ in nothing but the constant.
        (Constant, OneMinusConstant, unpack(0x800033ff), Color::hex(0x800033)),
        (Constant, OneMinusConstant, unpack(0x00330033), Color::rgba(0, 255, 0, 0x33)),
    ];
    check_formulas(pairs.map(|(source, destination, weight, constant)| {
        let blend = Blend::sum(source, destination).with_constant(constant);
        (blending(blend), s * weight + d * (1.0 - weight))
    }));
}

#[test]
fn a_colour_mask_keeps_the_other_channels() {
    let masks =
        [0b1000, 0b0100, 0b0011, 0b0000].map(|bits| [8, 4, 2, 1].map(|bit| bits & bit != 0));
    check_formulas(masks.map(|[r, g, b, a]| {
        let material = blending(Blend::REPLACE).with_color_mask(ColorMask { r, g, b, a });
        (material, Vec4::select(BVec4A::new(r, g, b, a), unpack(SOURCE), unpack(DESTINATION)))
    }));
}

#[test]
fn a_clear_ignores_the_mask_and_blending_of_the_draw_before() {
    let mut rig = Rig::new();
    for clip in [area(0, 0, 2, 1), cell(1, 0)] {
        let pictures = rig.render([2, 1], |journal| {
            journal.clear(Color::WHITE);
            journal.set_material(&blending(Blend::ADD).with_color_mask(ColorMask::NONE));
            journal.draw_rect(area(0, 0, 2, 1), Color::GREEN);
            journal.push_clip(clip);
            journal.clear(Color::rgba(255, 0, 0, 128));
        });
        pictures.assert_pixel(1, 0, 0x80000080);
    }
}

#[test]
fn translucency_is_the_same_directly_and_through_a_target() {
    let scene = |journal: &mut Journal, form: Form| {
        form.draw(journal, cell(0, 0), Color::rgba(255, 0, 0, 128));
        form.draw(journal, cell(1, 0), Color::rgba(0, 255, 0, 0));
        form.draw(
            journal,
            cell(2, 0),
            Paint::from(&texel(0x0000ffff)).with_color(Color::WHITE.with_alpha(0.0)),
        );
        form.draw(journal, cell(3, 0), Color::GRAY);
    };
    let pictures = Rig::new().render_forms([4, 2], |journal, form| {
        journal.clear(Color::WHITE);
        scene(journal, form);
        let target = RenderTarget::new([4, 1]).unwrap();
        journal.push_target(&target);
        scene(journal, form);
        journal.pop_target();
        journal.draw_rect(area(0, 1, 4, 1), target.texture());
    });
    pictures.assert_pixels(&[0xff8080ff, 0xffffffff, 0xffffffff, 0x808080ff].repeat(2));
}
