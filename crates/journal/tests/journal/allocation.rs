//! A warm frame allocates nothing, and memory levels off however many handles come and go.

use daybook_base::Color;
use daybook_journal::glam::{Mat4, Vec2};
use daybook_journal::{
    Batching, Blend, BlendMode, Effects, Journal, Layer, Limits, Material, Paint, Recording, Rect,
    RenderTarget, Sdf, Shader, Vertex,
};

use crate::{cell, cube, journal, texture};

fn batch(journal: &mut Journal) {
    journal.batch(&Limits::default()).unwrap();
}

#[test]
fn a_warm_frame_of_every_kind_of_draw_allocates_nothing() {
    let (icons, large, cube) = ([4, 8].map(texture), texture(600), cube());
    let (glow, lit) = (Material::new().with_blend(Blend::ADD), Material::lit());
    let two_layers = Material::new().with_layers([Layer::new(&icons[0]), Layer::new(&large)]);
    let target = RenderTarget::new([32, 32]).unwrap();
    let corners = [Vec2::ZERO, Vec2::X * 90.0, Vec2::Y * 90.0];
    let widget = |journal: &mut Journal, index: usize| {
        journal.push_clip(cell(index).expanded(-0.5));
        journal.draw_sdf(Sdf::rounded_rect(cell(index), 1.0), Color::GRAY);
        journal.draw_rect(
            cell(index),
            Paint::from(&icons[index % 2]).with_uv(Rect::new(0.0, 0.0, 0.5, 1.0)),
        );
        journal.pop_clip();
    };
    let recording = Recording::new(|journal| widget(journal, 0)).unwrap();
    let effects = [
        Effects::new().with_opacity(0.5),
        Effects::new().with_shadow(Vec2::Y, 2.0, Color::BLACK),
        Effects::new().with_blend_mode(BlendMode::Hue),
    ];
    let frame = |journal: &mut Journal| {
        journal.reset();
        journal.clear(Color::BLACK);
        journal.push_target(&target);
        journal.draw_rect(cell(0), &large);
        journal.pop_target();
        for index in 0..200 {
            journal.set_material([&glow, &two_layers, &lit][index % 3]);
            journal.push_layer(&effects[index % 3]);
            widget(journal, index);
            journal.pop_layer();
            journal.push_matrix();
            journal.transform(Mat4::from_translation(cell(index).center().extend(0.0)));
            journal.draw_mesh(&cube, Color::WHITE);
            journal.pop_matrix();
        }
        journal.push_viewport(Rect::new(0.0, 0.0, 99.0, 99.0));
        journal.clear(Color::RED);
        journal.push_clip_sdf(Sdf::ellipse(Rect::new(0.0, 0.0, 90.0, 60.0)));
        journal.draw_lines(&corners.map(Vertex::from), Color::RED);
        journal.draw_rect(cell(1), target.texture());
        journal.draw_recording(&recording);
        batch(journal);
    };
    for &batching in Batching::ALL {
        let mut journal = journal(batching);
        (0..3).for_each(|_| frame(&mut journal));
        let counted = allocation_counter::measure(|| (0..70).for_each(|_| frame(&mut journal)));
        assert_eq!(counted.count_total, 0, "{batching}");
    }
}

#[test]
fn animating_a_uniform_in_two_journals_allocates_nothing() {
    let source = "struct Uniforms { t: f32 } fn fragment(f: Fragment) -> vec4f { return f.color * uniforms.t; }";
    let shader = Shader::new(source).unwrap();
    let material = Material::new().with_shader(&shader);
    let mut journals = [Batching::Merged, Batching::ThreeLevel].map(journal);
    let mut frame = |number: u16| {
        for journal in &mut journals {
            journal.set_material(&material);
            journal.set_uniform(&shader, "t", f32::from(number)).unwrap();
            journal.draw_rect(cell(0), Color::WHITE);
            batch(journal);
        }
    };
    (0..3).for_each(&mut frame);
    assert_eq!(allocation_counter::measure(|| (0..10_000).for_each(frame)).count_total, 0);
}

#[test]
fn memory_levels_off_while_textures_materials_and_targets_come_and_go() {
    let mut journal = journal(Batching::Merged);
    let mut frames = |count: u32| {
        for number in 0..count {
            journal.push_target(&RenderTarget::new([8, 8]).unwrap());
            journal.set_material(
                &Material::new().with_layers([Layer::new(&texture(1 + number % 40))]),
            );
            journal.draw_rect(cell(0), Color::WHITE);
            journal.pop_target();
            batch(&mut journal);
        }
    };
    frames(1000);
    let kept_bytes = allocation_counter::measure(|| frames(10_000)).bytes_current;
    assert!(kept_bytes < 20_000, "{kept_bytes}");
}
