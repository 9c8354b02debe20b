//! Sprite sheets: a part never shows its neighbours, and large textures share a draw call.

use daybook::{
    Batching, Color, Filter, Image, Layer, Material, Paint, PixelFormat, PixelRect, Rect, Sampler,
    Texture,
};

use super::props::{area, art, cell};
use crate::support::Rig;

const GREEN: u32 = 0x00ff00ff;

/// Red, but for one green square.
fn sheet(side_px: u32, green: PixelRect) -> Texture {
    let is_green = |x: u32, y: u32| {
        x.wrapping_sub(green.origin.x) < green.size.x
            && y.wrapping_sub(green.origin.y) < green.size.y
    };
    let image =
        Image::from_fn(
            [side_px; 2].into(),
            |x, y| if is_green(x, y) { Color::GREEN } else { Color::RED },
        );
    Texture::from_image(&image.unwrap()).unwrap()
}

#[test]
fn a_tile_picked_by_its_coordinates_shows_no_neighbour_however_it_is_flipped_or_cut() {
    let mut rig = Rig::new();
    for side_px in [12, 600] {
        let (texture, texel) = (sheet(side_px, PixelRect::new(4, 4, 4, 4)), 1.0 / side_px as f32);
        for [from, size] in [[4.0, 4.0], [8.0, -4.0]].map(|texels| texels.map(|it| it * texel)) {
            let pictures = rig.render_forms([16, 16], |journal, form| {
                let paint = Paint::from(&texture).with_uv(Rect::new(from, from, size, size));
                form.draw(journal, area(0, 0, 16, 16), paint);
                journal.push_clip(area(0, 0, 9, 9));
                form.draw(journal, area(0, 0, 16, 16), paint);
            });
            pictures.assert_each(|_, _| GREEN);
        }
    }
}

#[test]
fn a_tile_under_a_second_layer_shows_no_neighbour() {
    let (texture, white) = (sheet(8, PixelRect::new(4, 4, 4, 4)), art(&["W"]));
    let material = Material::new().with_layers([Layer::default(), Layer::new(&white)]);
    let pictures = Rig::new().render_forms([16, 16], |journal, form| {
        journal.set_material(&material);
        form.draw(
            journal,
            area(0, 0, 16, 16),
            Paint::from(&texture).with_uv(Rect::new(0.5, 0.5, 0.5, 0.5)),
        );
    });
    pictures.assert_each(|_, _| GREEN);
}

#[test]
fn a_mipmapped_region_shows_no_neighbour_at_any_size() {
    let mut rig = Rig::new();
    for green in [PixelRect::new(32, 64, 32, 32), PixelRect::new(21, 37, 45, 29)] {
        let smooth = sheet(128, green).with_sampler(Sampler::LINEAR.with_mipmaps(Filter::Linear));
        let tile = smooth.region(green).unwrap();
        for side in [1, 3, 7, 20] {
            let pictures = rig.render([side as u32; 2], |journal| {
                journal.draw_rect(area(0, 0, side, side), &tile);
            });
            pictures.assert_each(|_, _| GREEN);
        }
    }
}

#[test]
fn large_mipmapped_and_updated_textures_share_a_draw_call_with_small_ones_and_solids() {
    let flat = |size_px: [u32; 2], color: Color| {
        Texture::new(
            size_px,
            PixelFormat::Rgba8,
            &color.to_array().repeat((size_px[0] * size_px[1]) as usize),
        )
        .unwrap()
    };
    let updated = flat([2, 2], Color::BLACK);
    updated.update(PixelFormat::Rgba8, &[255; 16]).unwrap();
    let photograph =
        flat([640, 48], Color::BLUE).with_sampler(Sampler::LINEAR.with_mipmaps(Filter::Linear));
    let textures = [
        flat([4096, 2], Color::RED),
        flat([2, 2048], Color::GREEN),
        photograph,
        updated,
        art(&["C"]),
    ];
    Rig::new().each([6, 1], |canvas| {
        for _ in 0..3 {
            (0..)
                .zip(&textures)
                .for_each(|(x, texture)| canvas.journal.draw_rect(cell(x, 0), texture));
            canvas.journal.draw_rect(cell(5, 0), Color::YELLOW);
        }
        let is_merged = canvas.journal.options().batching == Batching::Merged;
        assert_eq!(canvas.flush().draw_calls, if is_merged { 1 } else { 18 });
        canvas.read_back(None).assert_art(&["RGBWCY"]);
    });
}
