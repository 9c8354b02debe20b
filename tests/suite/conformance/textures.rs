//! Formats, samplers, views, arrays and updates.

use daybook::glam::{UVec2, Vec2};
use daybook::{
    Blend, Color, DrawError, Filter, Image, Material, Paint, PixelFormat, PixelRect, Rect, Sampler,
    Texture, Wrap,
};

use super::props::{area, art, art_bytes, art_image, cell, pack, texel, unpack};
use crate::support::{Rig, color_of_letter};

const WRAPS: [Wrap; 3] = [Wrap::Clamp, Wrap::Repeat, Wrap::Mirror];
const TILE: [&str; 4] = ["RGBW", "CMYK", "GRKB", "WYCM"];

/// The texel that `wrap` puts at `index`, of four.
fn wrapped(wrap: Wrap, index: i32) -> usize {
    let in_pair = index.rem_euclid(8);
    (match wrap {
        Wrap::Clamp => index.clamp(0, 3),
        Wrap::Repeat => in_pair % 4,
        Wrap::Mirror => in_pair.min(7 - in_pair),
    }) as usize
}

/// Draws `tile`, which shows [`TILE`], twice over from `start` with each pair of wraps.
#[track_caller]
fn check_wrapping(rig: &mut Rig, tile: &Texture, start: i32) {
    let pictures = rig.render_forms([24, 24], |journal, form| {
        for (x, y) in (0..3).flat_map(|x| (0..3).map(move |y| (x, y))) {
            let tile = tile.with_sampler(Sampler::NEAREST.with_wrap(WRAPS[x], WRAPS[y]));
            let paint = Paint::from(&tile).with_uv(area(start, start, 2, 2));
            form.draw(journal, area(x as i32 * 8, y as i32 * 8, 8, 8), paint);
        }
    });
    pictures.assert_each(|x, y| {
        let [u, v] = [x, y].map(|at| wrapped(WRAPS[at as usize / 8], start * 4 + at as i32 % 8));
        color_of_letter(TILE[v].as_bytes()[u].into())
    });
}

fn tile_within_a_sheet() -> Texture {
    let rows = TILE.map(|row| format!("..{row}."));
    let sheet = art(&[".......", &rows[0], &rows[1], &rows[2], &rows[3], "......."]);
    sheet.region(PixelRect::new(2, 1, 4, 4)).unwrap()
}

#[test]
fn each_axis_of_a_texture_or_view_repeats_mirrors_or_clamps() {
    let mut rig = Rig::new();
    for tile in [art(&TILE), tile_within_a_sheet()] {
        check_wrapping(&mut rig, &tile, 0);
        check_wrapping(&mut rig, &tile, -1);
    }
}

#[test]
fn a_filtered_view_equals_a_texture_of_its_pixels() {
    let mut rig = Rig::new();
    let [alone, view] = [art(&TILE), tile_within_a_sheet()].map(|tile| {
        rig.render([96, 29], |journal| {
            for (x, wrap) in (0..).step_by(32).zip(WRAPS) {
                let tile = tile.with_sampler(Sampler::LINEAR.with_wrap(wrap, wrap));
                journal
                    .draw_rect(area(x, 0, 32, 29), Paint::from(&tile).with_uv(area(-1, -1, 3, 3)));
            }
        })
    });
    view.assert_match(&alone, 2);
}

#[test]
fn straight_pixels_are_premultiplied_in_uploads_and_in_updates() {
    let pictures = Rig::new().render([2, 2], |journal| {
        let forms =
            [(PixelFormat::Rgba8, 0xff00ff80_u32), (PixelFormat::Rgba8Premultiplied, 0x80008080)];
        for (x, (format, rgba)) in (0..).zip(forms) {
            journal
                .draw_rect(cell(x, 0), &Texture::new([1, 1], format, &rgba.to_be_bytes()).unwrap());
            let corner = art(&["GG", "GG"]).region(PixelRect::new(1, 1, 1, 1)).unwrap();
            corner.update(format, &rgba.to_be_bytes()).unwrap();
            journal.draw_rect(cell(x, 1), &corner);
        }
    });
    pictures.assert_pixels(&[0x80008080; 4]);
}

#[test]
fn a_one_channel_texture_of_odd_width_is_exact() {
    let coverage: Vec<u8> = (0..25).map(|index| index * 10 + 3).collect();
    let mut rig = Rig::new();
    // A texture that repeats stays out of the atlas, and is uploaded with one byte to the pixel.
    for wrap in [Wrap::Clamp, Wrap::Repeat] {
        let texture = Texture::new([5, 5], PixelFormat::Alpha8, &coverage).unwrap();
        let texture = texture.with_sampler(Sampler::LINEAR.with_wrap(wrap, wrap));
        let pictures = rig.render_forms([5, 5], |journal, form| {
            form.draw(journal, area(0, 0, 5, 5), Paint::from(&texture).with_color(Color::YELLOW));
        });
        for picture in pictures.iter() {
            let expected =
                coverage.iter().map(|&level| u32::from_be_bytes([level, level, 0, level]));
            assert!(picture.positions().map(|(x, y)| picture.pixel(x, y)).eq(expected));
        }
    }
}

#[test]
fn updates_fall_between_the_draws_around_them() {
    let pictures = Rig::new().render_forms([12, 2], |journal, form| {
        let texture = art(&["RRR", "RRR"]);
        let updates = [
            (PixelRect::new(1, 1, 2, 1), PixelFormat::Rgba8, art_bytes(&["GB"])),
            (PixelRect::new(0, 0, 1, 2), PixelFormat::Alpha8, vec![255, 0]),
            (PixelRect::new(0, 0, 3, 2), PixelFormat::Rgba8, art_bytes(&["CMY", "KKW"])),
        ];
        form.draw(journal, area(0, 0, 3, 2), &texture);
        for (x, (region, format, bytes)) in (3..).step_by(3).zip(updates) {
            texture.region(region).unwrap().update(format, &bytes).unwrap();
            form.draw(journal, area(x, 0, 3, 2), &texture);
        }
    });
    pictures.assert_art(&["RRRRRRWRRCMY", "RRRRGB.GBKKW"]);
}

#[test]
fn many_updates_over_many_flushes_all_arrive() {
    Rig::new().each([7, 9], |canvas| {
        let texture = Texture::new([7, 9], PixelFormat::Alpha8, &[0; 63]).unwrap();
        canvas.journal.set_material(&Material::new().with_blend(Blend::REPLACE));
        for index in 0..63 {
            let pixel = texture.region(PixelRect::new(index % 7, index / 7, 1, 1)).unwrap();
            pixel.update(PixelFormat::Alpha8, &[index as u8 * 4]).unwrap();
            if index % 10 == 2 {
                canvas.journal.draw_rect(area(0, 0, 7, 9), &texture);
                canvas.flush();
            }
        }
        canvas.read_back(None).assert_each(|x, y| (y * 7 + x) * 0x04040404);
    });
}

#[test]
fn magnifying_and_minifying_each_have_their_filter() {
    use Filter::{Linear, Nearest};
    let pictures = Rig::new().render([5, 2], |journal| {
        for (y, (min, mag)) in (0..).zip([(Nearest, Linear), (Linear, Nearest)]) {
            let texture = art(&["KW"]).with_sampler(Sampler::LINEAR.with_filters(min, mag));
            journal.draw_rect(area(0, y, 4, 1), &texture);
            // Two texels to the pixel, whose centre is a quarter of the way from black to white.
            journal.draw_rect(
                cell(4, y),
                Paint::from(&texture).with_uv(Rect::new(-0.125, 0.0, 1.0, 1.0)),
            );
        }
    });
    let greys = [0x00, 0x40, 0xbf, 0xff, 0x00, 0x00, 0x00, 0xff, 0xff, 0x40];
    pictures.assert_pixels(&greys.map(|grey| grey * 0x01010100 + 0xff));
}

#[test]
fn mipmaps_average_and_follow_updates() {
    // One column in four is lit, and none of them is near the centre of a pixel.
    let stripes = |letter| art_bytes(&[&format!("K{letter}KK").repeat(4 * 16)]);
    let pictures = Rig::new().render([8, 2], |journal| {
        for (y, between_levels) in (0..).zip([Filter::Nearest, Filter::Linear]) {
            let texture = Texture::new([16, 16], PixelFormat::Rgba8, &stripes('R')).unwrap();
            let mipmapped = texture.with_sampler(Sampler::LINEAR.with_mipmaps(between_levels));
            journal.draw_rect(area(0, y, 2, 1), &texture);
            journal.draw_rect(area(2, y, 3, 1), &mipmapped);
            texture.update(PixelFormat::Rgba8, &stripes('G')).unwrap();
            journal.draw_rect(area(5, y, 3, 1), &mipmapped);
        }
    });
    pictures.assert_each(|x, _| [0x000000ff, 0x400000ff, 0x004000ff][(x as usize + 1) / 3]);
}

#[test]
fn a_view_chooses_and_updates_one_layer_of_an_array() {
    let pictures = Rig::new().render_forms([8, 1], |journal, form| {
        let array =
            Texture::array([2, 1], 3, PixelFormat::Rgba8, &art_bytes(&["RG", "BW", "CM"])).unwrap();
        for layer in 0..3 {
            form.draw(journal, area(layer * 2, 0, 2, 1), &array.layer(layer as u32).unwrap());
        }
        let middle = array.layer(1).unwrap();
        middle
            .region(PixelRect::new(1, 0, 1, 1))
            .unwrap()
            .update(PixelFormat::Rgba8, &art_bytes(&["Y"]))
            .unwrap();
        form.draw(journal, area(6, 0, 2, 1), &middle);
    });
    pictures.assert_art(&["RGBWCMBY"]);
}

#[test]
fn arrays_of_one_and_of_six_square_layers_are_still_arrays() {
    let pictures = Rig::new().render([2, 1], |journal| {
        for (x, letters) in (0..).zip(["R", "KKKKKG"]) {
            let layers = letters.len() as u32;
            let array =
                Texture::array([1, 1], layers, PixelFormat::Rgba8, &art_bytes(&[letters])).unwrap();
            let array = array.with_sampler(Sampler::LINEAR.with_mipmaps(Filter::Linear));
            journal.draw_rect(cell(x, 0), &array.layer(layers - 1).unwrap());
        }
    });
    pictures.assert_art(&["RG"]);
}

#[test]
fn png_and_jpeg_files_draw_the_right_way_up() {
    let png = art_image(&["R.", "BW"]).encode_png().unwrap();
    let mut jpeg = Vec::new();
    let bright_top = [[200; 64], [50; 64]].concat();
    let mut encoder = image::codecs::jpeg::JpegEncoder::new_with_quality(&mut jpeg, 100);
    encoder.encode(&bright_top, 8, 16, image::ExtendedColorType::L8).unwrap();
    let pictures = Rig::new().render([3, 2], |journal| {
        for (place, file) in [(area(0, 0, 2, 2), &png), (area(2, 0, 1, 2), &jpeg)] {
            journal.draw_rect(place, &Texture::from_image(&Image::decode(file).unwrap()).unwrap());
        }
    });
    pictures.assert_pixels(&[0xff0000ff, 0, 0xc8c8c8ff, 0x0000ffff, 0xffffffff, 0x323232ff]);
}

#[test]
fn one_call_draws_many_rectangles_each_with_its_coordinates() {
    let half = |x| Rect::from_min_size(Vec2::new(x, 0.0), Vec2::new(0.5, 1.0));
    let rects = [(cell(0, 0), half(0.5)), (cell(1, 0), half(0.0)), (area(4, 0, -2, 1), Rect::UNIT)];
    let tint = Color::rgba(255, 255, 255, 51);
    let pictures = Rig::new().render([4, 1], |journal| {
        journal.draw_rects(rects, Paint::from(&art(&["RG"])).with_color(tint));
    });
    pictures.assert_each(|x, _| pack(unpack(color_of_letter(['G', 'R'][x as usize % 2])) * 0.2));
}

#[test]
fn a_texture_beyond_the_devices_limits_is_an_error_and_the_rest_is_drawn() {
    assert!(matches!(
        Texture::new(UVec2::X, PixelFormat::Alpha8, &[]),
        Err(DrawError::ZeroSize { .. })
    ));
    Rig::new().each([2, 1], |canvas| {
        let limits = canvas.backend.limits();
        let (width, layers) = (limits.max_texture_side_px + 1, limits.max_array_layers + 1);
        for texture in [
            Texture::new([width, 1], PixelFormat::Alpha8, &vec![255; width as usize]),
            Texture::array([1, 1], layers, PixelFormat::Alpha8, &vec![255; layers as usize]),
        ] {
            canvas.journal.draw_rect(cell(1, 0), &texel(0x00ff00ff));
            // Daybook's own limit may be the lower one.
            let outcome = texture.and_then(|texture| {
                canvas.journal.draw_rect(cell(0, 0), &texture);
                canvas.journal.flush(canvas.backend)
            });
            assert!(matches!(outcome, Err(DrawError::LimitExceeded { .. })), "{outcome:?}");
            canvas.read_back(None).assert_art(&[".G"]);
        }
    });
}
