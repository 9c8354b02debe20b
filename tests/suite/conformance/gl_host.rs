//! In a host's OpenGL context the picture is the same, and the host finds its state as it left it.

#![cfg(all(unix, not(target_os = "macos")))]
#![expect(unsafe_code, reason = "the host calls OpenGL itself")]

pub(crate) mod context;
mod state;

use daybook::glow_0_18::glow::{self, HasContext, RGB10_A2, RGBA8, SRGB8_ALPHA8};
use daybook::{
    Backend, Batching, Blend, BlendMode, Color, DrawError, Effects, Filter, GlApi, Journal,
    Material, Msaa, PixelFormat, Rect, Sampler, Texture,
};

use self::context::Host;
use super::props::{area, art, art_bytes, cell, deep_pixels, shift};
use super::showcase::Showcase;
use crate::support::{Driver, Picture, Pictures, journal_with};

/// Formats and sample counts. The first two are copied, and the others have a layer laid over them.
const FRAMEBUFFERS: [(u32, i32); 5] =
    [(RGBA8, 0), (glow::RGB8, 0), (RGBA8, 4), (RGB10_A2, 0), (SRGB8_ALPHA8, 0)];

#[track_caller]
fn assert_unsupported<T: std::fmt::Debug>(outcome: Result<T, DrawError>, words: &str) {
    let is_right = matches!(&outcome, Err(DrawError::Unsupported(text)) if text.contains(words));
    assert!(is_right, "{outcome:?}");
}

#[test]
fn unusual_state_changes_no_pixel_and_is_left_as_it_was() {
    let coverage = Texture::array([3, 2], 2, PixelFormat::Alpha8, &[9, 99, 200].repeat(4)).unwrap();
    let mipmapped = coverage.with_sampler(Sampler::LINEAR.with_mipmaps(Filter::Linear));
    let draw = |backend: &mut dyn Backend, batching| {
        let mut journal = journal_with(Showcase::SIZE_PX, batching);
        Showcase::new().draw(&mut journal, 0.0);
        journal.draw_rect(area(0, -30, 30, 20), &mipmapped.layer(1).unwrap());
        journal.read_back(backend, None).unwrap()
    };
    for (api, driver, msaa) in
        [(GlApi::Desktop, Driver::Gl, Msaa::X4), (GlApi::Es, Driver::Gles, Msaa::Off)]
    {
        for &batching in Batching::ALL {
            let picture = |pixels| Pictures::from(Picture::new(format!("{api:?}"), pixels));
            let expected = picture(draw(&mut *driver.backend(msaa), batching));
            let host = Host::new(api);
            for samples in [0, 4] {
                let framebuffer = host.framebuffer(Showcase::SIZE_PX, RGBA8, samples);
                host.in_unusual_state(|| {
                    let read_back = draw(&mut host.backend(framebuffer, msaa), batching);
                    picture(read_back).assert_match(&expected, 0);
                });
                host.read(framebuffer).assert_match(&expected, 1);
            }
        }
    }
}

#[test]
fn every_kind_of_framebuffer_keeps_its_pixels_and_gets_ours_on_the_right_rows() {
    for host in Host::each() {
        for msaa in [Msaa::Off, Msaa::X4] {
            let mut backend = host.backend(host.framebuffer([1, 1], RGBA8, 0), msaa);
            for (format, samples) in FRAMEBUFFERS {
                let framebuffer = host.framebuffer([3, 17], format, samples);
                host.paint_bottom_row(framebuffer);
                backend.set_framebuffer(Some(framebuffer.name));
                let mut journal = Journal::new([3, 17]);
                let top = if msaa == Msaa::Off { 10.5 } else { 10.0 };
                journal.draw_rect(Rect::new(0.0, top, 1.0, 3.0), Color::GRAY);
                journal.draw_rect(cell(1, 0), Color::rgba(255, 0, 0, 128));
                journal.draw_rect(cell(2, 0), Color::rgba(255, 0, 0, 0));
                host.in_unusual_state(|| _ = journal.flush(&mut backend).unwrap());

                // OpenGL ES cannot be kept from blending an sRGB framebuffer in linear light.
                let is_linear = (host.api, format) == (GlApi::Es, SRGB8_ALPHA8);
                host.read(framebuffer).assert_each(|x, y| match (x, y) {
                    (0, 10..13) => 0x808080ff,
                    (1, 0) if is_linear => 0xffbbbbff,
                    (1, 0) => 0xff8080ff,
                    (_, 16) => 0x0000ffff,
                    _ => 0xffffffff,
                });
            }
        }
    }
}

#[test]
fn a_layer_blends_with_the_hosts_pixels() {
    for (api, msaa) in [(GlApi::Desktop, Msaa::X4), (GlApi::Es, Msaa::Off)] {
        let host = Host::new(api);
        let framebuffer = host.framebuffer([2, 2], RGBA8, 0);
        host.paint_bottom_row(framebuffer);
        let mut journal = Journal::new([2, 2]);
        journal.push_layer(&Effects::new().with_blend_mode(BlendMode::Difference));
        journal.draw_rect(area(1, 0, 1, 2), Color::WHITE);
        journal.pop_layer();
        host.in_unusual_state(|| _ = journal.flush(&mut host.backend(framebuffer, msaa)).unwrap());
        host.read(framebuffer).assert_art(&["WK", "BY"]);
    }
}

#[test]
fn blend_modes_meet_the_hosts_pixels_and_its_depth_hides_nothing() {
    for host in Host::each() {
        let framebuffer = host.framebuffer([2, 2], RGBA8, 0);
        let mut backend = host.backend(framebuffer, Msaa::Off);
        let mut journal = Journal::new([2, 2]);
        journal.set_material(&Material::opaque());
        journal.draw_rect(area(0, 0, 1, 2), Color::YELLOW);
        journal.flush(&mut backend).unwrap();
        host.paint_bottom_row(framebuffer);
        journal.set_material(&Material::new().with_blend(Blend::MULTIPLY));
        journal.draw_rect(area(0, 0, 2, 2), Color::CYAN);
        journal.flush(&mut backend).unwrap();
        host.read(framebuffer).assert_art(&["GC", "BB"]);
    }
}

#[test]
fn a_hosts_texture_is_drawn_the_right_way_up_and_stays_the_hosts() {
    for host in Host::each() {
        let framebuffer = host.framebuffer([3, 2], RGBA8, 0);
        let name = host.texture(RGBA8, [2, 2], &art_bytes(&["RG", "B."]));
        let mut backend = host.backend(framebuffer, Msaa::Off);
        let texture = Texture::hosted([2, 2]).unwrap();
        assert_unsupported(backend.import_texture(&art(&["R"]), name), "Texture::hosted");
        backend.import_texture(&texture, name).unwrap();
        let mut journal = Journal::new([3, 2]);
        let mipmapped = texture.with_sampler(Sampler::NEAREST.with_mipmaps(Filter::Linear));
        journal.draw_rect(area(1, 0, 2, 2), &mipmapped);
        journal.flush(&mut backend).unwrap();
        drop((journal, texture, mipmapped, backend));
        host.read(framebuffer).assert_art(&["WRG", "WBW"]);
        // SAFETY: the context is current.
        assert!(unsafe { host.gl.is_texture(name) });
    }
}

#[test]
fn the_hosts_mistakes_are_named_and_its_pending_errors_are_not_ours() {
    for host in Host::each() {
        let [deleted, good] = [0, 1].map(|_| host.framebuffer([1, 1], RGBA8, 0));
        let mut backend = host.backend(deleted, Msaa::Off);
        let mut flush = |name| {
            let mut journal = Journal::new([1, 1]);
            journal.draw_rect(cell(0, 0), Color::GREEN);
            backend.set_framebuffer(Some(name));
            journal.flush(&mut backend)
        };
        let gl = &host.gl;
        // SAFETY: the context is current.
        unsafe {
            gl.delete_framebuffer(deleted.name);
            assert_unsupported(flush(deleted.name), "not a framebuffer");
            gl.draw_buffers(&[glow::COLOR_ATTACHMENT0, glow::COLOR_ATTACHMENT1]);
            assert_unsupported(flush(good.name), "one draw buffer");
            gl.draw_buffers(&[glow::COLOR_ATTACHMENT0]);
            gl.read_buffer(glow::NONE);
            gl.enable(glow::TRIANGLES);
            flush(good.name).unwrap();
            assert_eq!(gl.get_parameter_i32(glow::READ_BUFFER) as u32, glow::NONE);
            gl.read_buffer(glow::COLOR_ATTACHMENT0);
        }
        host.read(good).assert_art(&["G"]);
    }
}

#[test]
fn a_backend_that_outlived_its_context_deletes_nothing_in_the_next() {
    let texture = art(&["G"]);
    let draw = |host: &Host| {
        let framebuffer = host.framebuffer([1, 1], RGBA8, 0);
        let (mut backend, mut journal) =
            (host.backend(framebuffer, Msaa::Off), Journal::new([1, 1]));
        journal.draw_rect(cell(0, 0), &texture);
        journal.flush(&mut backend).unwrap();
        (backend, journal, framebuffer)
    };
    let (orphan, ..) = draw(&Host::new(GlApi::Desktop));
    let host = Host::new(GlApi::Desktop);
    let (mut backend, mut journal, framebuffer) = draw(&host);
    orphan.abandon();
    journal.clear(Color::RED);
    journal.draw_rect(cell(0, 0), &texture);
    journal.flush(&mut backend).unwrap();
    host.read(framebuffer).assert_art(&["G"]);
}

#[test]
fn the_depths_of_one_frame_hide_nothing_in_the_next() {
    for host in Host::each() {
        let framebuffer = host.framebuffer([1, 1], RGBA8, 0);
        let (mut backend, mut journal) =
            (host.backend(framebuffer, Msaa::Off), Journal::new([1, 1]));
        journal.set_projection(deep_pixels(journal.size()));
        journal.set_material(&Material::opaque());
        for (z, color) in [(-10.0, Color::RED), (-90.0, Color::GREEN)] {
            journal.set_matrix(shift(0.0, 0.0, z));
            journal.draw_rect(cell(0, 0), color);
            journal.flush(&mut backend).unwrap();
        }
        host.read(framebuffer).assert_art(&["G"]);
    }
}

fn draw_half_red(host: &Host) -> Pictures {
    let framebuffer = host.framebuffer([1, 1], RGBA8, 0);
    let mut journal = Journal::new([1, 1]);
    journal.draw_rect(cell(0, 0), Color::rgba(255, 0, 0, 128));
    journal.flush(&mut host.backend(framebuffer, Msaa::Off)).unwrap();
    host.read(framebuffer)
}

#[test]
fn the_blend_state_of_a_second_draw_buffer_is_left_alone() {
    let host = Host::new(GlApi::Desktop);
    let gl = &host.gl;
    // SAFETY: the context is current, and each parameter is one integer.
    unsafe {
        gl.enable_draw_buffer(glow::BLEND, 1);
        gl.blend_func_draw_buffer(1, glow::DST_COLOR, glow::SRC_ALPHA);
        gl.blend_equation_draw_buffer(1, glow::MAX);
        draw_half_red(&host).assert_pixel(0, 0, 0xff7f7fff);
        let names =
            [glow::BLEND, glow::BLEND_SRC_RGB, glow::BLEND_DST_RGB, glow::BLEND_EQUATION_RGB];
        let state = [0, 1]
            .map(|buffer| names.map(|name| gl.get_parameter_indexed_i32(name, buffer) as u32));
        assert_eq!(
            state,
            [
                [0, glow::ONE, glow::ZERO, glow::FUNC_ADD],
                [1, glow::DST_COLOR, glow::SRC_ALPHA, glow::MAX]
            ]
        );
    }
}

#[test]
fn an_advanced_blend_equation_changes_no_pixel_and_comes_back() {
    const COLOR_DODGE: u32 = 0x9299;
    for host in Host::each() {
        // SAFETY: the context is current, and the parameter is one integer.
        unsafe {
            host.gl.enable(glow::BLEND);
            host.gl.blend_equation(COLOR_DODGE);
            assert_eq!(host.gl.get_error(), glow::NO_ERROR, "the driver has advanced equations");
            draw_half_red(&host).assert_pixel(0, 0, 0xff7f7fff);
            assert_eq!(host.gl.get_parameter_i32(glow::BLEND_EQUATION_RGB) as u32, COLOR_DODGE);
        }
    }
}

#[test]
fn an_imported_srgb_texture_keeps_its_bytes() {
    for host in Host::each() {
        let framebuffer = host.framebuffer([1, 1], RGBA8, 0);
        let name = host.texture(SRGB8_ALPHA8, [1, 1], &[128, 128, 128, 255]);
        let (mut backend, texture) =
            (host.backend(framebuffer, Msaa::Off), Texture::hosted([1, 1]).unwrap());
        backend.import_texture(&texture, name).unwrap();
        let mut journal = Journal::new([1, 1]);
        journal.draw_rect(cell(0, 0), &texture);
        journal.flush(&mut backend).unwrap();
        host.read(framebuffer).assert_pixel(0, 0, 0x808080ff);
    }
}

#[test]
fn one_label_asks_the_host_few_questions() {
    for (host, most) in Host::each().zip([74, 55]) {
        let (mut backend, texture) =
            (host.backend(host.framebuffer([64, 64], RGBA8, 0), Msaa::Off), art(&["G"]));
        let mut journal = Journal::new([64, 64]);
        let [_, before, after] = [(); 3].map(|()| {
            journal.draw_rect(cell(9, 9), &texture);
            journal.flush(&mut backend).unwrap();
            backend.stats().queries
        });
        assert!((1..=most).contains(&(after - before)), "{:?}: {}", host.api, after - before);
    }
}
