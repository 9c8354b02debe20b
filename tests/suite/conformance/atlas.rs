//! Sharing atlas pages saves draw calls and changes no picture.

use daybook::glam::Vec2;
use daybook::{
    Batching, Color, Filter, Journal, Paint, PixelFormat, PixelRect, Rect, Sampler, Texture, Wrap,
};

use super::props::{area, art, cell, noise, stored, texel};
use crate::support::Rig;

#[track_caller]
fn check_atlas_changes_nothing(size_px: [u32; 2], scene: impl Fn(&mut Journal)) {
    let mut rig = Rig::new();
    let [on, off] = [true, false].map(|atlas| {
        rig.render(size_px, |journal| {
            let mut options = journal.options();
            options.atlas = atlas;
            journal.set_options(options);
            scene(journal);
        })
    });
    on.assert_match(&off, 2);
}

#[test]
fn a_grid_of_backgrounds_and_glyphs_takes_at_most_two_draws() {
    let glyph = |bits: u32| [1, 2, 4, 8].map(|bit| if bits & bit == 0 { 0 } else { 255 });
    let glyphs = Vec::from_iter(
        (0..16).map(|bits| Texture::new([2, 2], PixelFormat::Alpha8, &glyph(bits)).unwrap()),
    );
    let background = |x: u32, y: u32| Color::rgb(x as u8 * 3, y as u8 * 5, 0);
    Rig::new().each([160, 100], |canvas| {
        for (x, y) in (0..50).flat_map(|y| (0..80).map(move |x| (x, y))) {
            let place = area(x as i32 * 2, y as i32 * 2, 2, 2);
            canvas.journal.draw_rect(place, background(x, y));
            canvas.journal.draw_rect(place, &glyphs[(x + y * 3) as usize % 16]);
        }
        let draws = canvas.flush().draw_calls;
        assert!(draws <= 2 || canvas.journal.options().batching != Batching::Merged, "{draws}");
        canvas.read_back(None).assert_each(|x, y| {
            let is_ink = glyph((x / 2 + y / 2 * 3) % 16)[(y % 2 * 2 + x % 2) as usize] == 255;
            stored(if is_ink { Color::WHITE } else { background(x / 2, y / 2) })
        });
    });
}

#[test]
fn neighbours_in_the_atlas_never_show() {
    let pictures = Rig::new().render_forms([40, 8], |journal, form| {
        let [red, green] = [0xff0000ff, 0x00ff00ff].map(texel);
        for (x, texture) in [(-0.3, &red), (19.8, &green)] {
            form.draw(
                journal,
                Rect::new(x, -0.4, 20.1, 8.8),
                Paint::from(texture).with_uv(area(-9, -9, 20, 20)),
            );
        }
    });
    pictures.assert_each(|x, _| if x < 20 { 0xff0000ff } else { 0x00ff00ff });
}

#[test]
fn the_atlas_changes_no_kind_of_sampling() {
    let (small, large) = (noise([5, 3], 1), noise([512, 67], 2));
    let repeat = Sampler::LINEAR.with_wrap(Wrap::Repeat, Wrap::Mirror);
    let coverage = Vec::from_iter((0..35_u32).map(|index| (index * 97) as u8));
    let textures = [
        small.clone(),
        large.clone(),
        large.region(PixelRect::new(500, 60, 12, 7)).unwrap(),
        small.with_sampler(repeat),
        large.with_sampler(Sampler::LINEAR.with_mipmaps(Filter::Linear)),
        small.with_sampler(Sampler::NEAREST),
        Texture::new([7, 5], PixelFormat::Alpha8, &coverage).unwrap(),
    ];
    let uvs = [
        Rect::UNIT,
        Rect::new(0.213, 0.31, 0.5, 0.4),
        Rect::new(1.0, 1.0, -1.0, -1.0),
        Rect::new(-1.3, -0.7, 3.1, 2.9),
        Rect::new(0.9961, 0.98, 0.004, 0.02),
    ];
    check_atlas_changes_nothing([7 * 24, 5 * 20], |journal| {
        for (x, texture) in (0..).step_by(24).zip(&textures) {
            for (y, uv) in (0..).step_by(20).zip(uvs) {
                let place = area(x, y, 23, 19).translated(Vec2::new(0.25, 0.375));
                journal.draw_rect(place, Paint::from(texture).with_uv(uv));
            }
        }
    });
}

#[test]
fn the_atlas_can_grow_in_the_middle_of_a_frame() {
    let coverage =
        |seed: usize| Vec::from_iter((0..500 * 500).map(|index| (index % 251 * (seed + 7)) as u8));
    let large = |seed| Texture::new([500, 500], PixelFormat::Alpha8, &coverage(seed)).unwrap();
    let pairs = Vec::from_iter((0..20).map(|seed| [noise([3, 3], seed), large(seed as usize)]));
    check_atlas_changes_nothing([21 * 6, 12], |journal| {
        for (x, pair) in (0..).step_by(6).zip(pairs.iter().chain(&pairs[..1])) {
            journal.draw_rect(area(x, 0, 6, 6), &pair[0]);
            journal.draw_rect(
                area(x, 6, 6, 6),
                Paint::from(&pair[1]).with_uv(Rect::new(0.99, 0.99, 0.01, 0.01)),
            );
        }
    });
}

#[test]
fn freed_space_is_reused_without_disturbing_what_stays() {
    Rig::new().each([2, 1], |canvas| {
        let kept = art(&["G"]);
        let mut textures_alive = Vec::new();
        for frame in 0..40 {
            let level = 10 + frame * 6;
            let passing =
                Texture::new([400, 400], PixelFormat::Rgba8Premultiplied, &vec![level; 640_000])
                    .unwrap();
            canvas.journal.clear(Color::TRANSPARENT);
            canvas.journal.draw_rect(cell(0, 0), &passing);
            canvas.journal.draw_rect(cell(1, 0), &kept);
            canvas.read_back(None).assert_pixels(&[u32::from_be_bytes([level; 4]), 0x00ff00ff]);
            textures_alive.push(canvas.backend.stats().textures);
        }
        let (early, late) = textures_alive.split_at(10);
        assert!(late.iter().max() <= early[5..].iter().max(), "{textures_alive:?}");
    });
}
