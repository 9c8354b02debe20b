//! Image files mean what their makers meant: all their bits, their profile, and all their rows.

use daybook_mesh::{Color, FaceCollection, Image, height_field_from_image};
use image::codecs::jpeg::JpegEncoder;
use image::codecs::png::PngEncoder;
use image::{ExtendedColorType, ImageEncoder};
use moxcms::ColorProfile;
use serde_json::json;

use crate::Folder;

fn png(
    pixels: &[u8],
    width: u32,
    color: ExtendedColorType,
    profile: Option<ColorProfile>,
) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut encoder = PngEncoder::new(&mut bytes);
    if let Some(profile) = profile {
        encoder.set_icc_profile(profile.encode().unwrap()).unwrap();
    }
    encoder.write_image(pixels, width, 1, color).unwrap();
    bytes
}

#[test]
fn a_height_map_keeps_sixteen_bits() {
    let levels: Vec<u8> = (0..64_u16).flat_map(|x| (32768 + 16 * x).to_ne_bytes()).collect();
    let image = Image::decode(&png(&levels, 64, ExtendedColorType::L16, None)).unwrap();
    let data = height_field_from_image(&image).bake().unwrap().data().unwrap();
    for position in &data.positions {
        let x = ((position.x + 0.5) * 63.0).round();
        assert_eq!(position.y, (32768.0 + 16.0 * x) / 65535.0);
    }
}

#[test]
fn colours_are_converted_from_their_profile_but_levels_are_not() {
    let decode = |profile| {
        Image::decode(&png(&[200, 100, 60], 1, ExtendedColorType::Rgb8, Some(profile))).unwrap()
    };
    let wide = decode(ColorProfile::new_display_p3());
    let found = wide.pixel(0, 0).to_array();
    assert!(found.iter().zip([215, 93, 47, 255]).all(|(&a, b)| a.abs_diff(b) <= 1), "{found:?}");
    assert_eq!(wide.level(0, 0), 120.0 / 255.0);
    assert_eq!(decode(ColorProfile::new_srgb()).pixel(0, 0), Color::rgb(200, 100, 60));

    let linear = Some(ColorProfile::new_gray_with_gamma(1.0));
    let grey = Image::decode(&png(&[128], 1, ExtendedColorType::L8, linear)).unwrap();
    assert!(grey.pixel(0, 0).g.abs_diff(188) <= 1, "{:?}", grey.pixel(0, 0));
}

#[test]
fn a_gltf_texture_ignores_its_profile() {
    let folder = Folder::new();
    let profile = Some(ColorProfile::new_display_p3());
    folder.write("a.png", png(&[200, 100, 60], 1, ExtendedColorType::Rgb8, profile));
    folder.write("a.bin", [0; 36]);
    let gltf = json!({
        "asset": { "version": "2.0" },
        "meshes": [{ "primitives": [{ "attributes": { "POSITION": 0 }, "material": 0 }] }],
        "materials": [{ "pbrMetallicRoughness": { "baseColorTexture": { "index": 0 } } }],
        "textures": [{ "source": 0 }],
        "images": [{ "uri": "a.png" }],
        "buffers": [{ "byteLength": 36, "uri": "a.bin" }],
        "bufferViews": [{ "buffer": 0, "byteLength": 36 }],
        "accessors": [{ "bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3" }],
    });
    let mesh = folder.load("a.gltf", gltf.to_string()).mesh();
    assert_eq!(mesh.texture_image(0).unwrap().pixel(0, 0), Color::rgb(200, 100, 60));
}

#[test]
fn a_jpeg_that_is_cut_short_is_an_error_and_one_with_a_trailer_is_not() {
    let pixels: Vec<u8> = (0..64 * 64 * 3_u32).map(|at| (at * at / 7) as u8).collect();
    let mut whole = Vec::new();
    JpegEncoder::new(&mut whole).write_image(&pixels, 64, 64, ExtendedColorType::Rgb8).unwrap();
    for length in [whole.len() / 2, whole.len() * 9 / 10, whole.len() - 40] {
        let message = Image::decode(&whole[..length]).unwrap_err().to_string();
        assert_eq!(message, "the JPEG is cut short");
    }
    let expected = Image::decode(&whole).unwrap();
    assert_eq!(Image::decode(&[&whole[..], b"a film follows"].concat()).unwrap(), expected);
    assert_eq!(Image::decode(&whole[..whole.len() - 2]).unwrap(), expected);
}
