//! The host decides when things are submitted, dropped and lost, and lends textures of its own.

use daybook::glam::{UVec2, Vec2};
use daybook::mesh::{self, BakeOptions};
use daybook::wgpu_31::HostedWgpuBackend;
use daybook::wgpu_31::wgpu::{self, TextureFormat, TextureUsages};
use daybook::{
    Color, DrawError, Filter, Journal, PixelFormat, PixelRect, Recording, Rect, RenderTarget,
    Sampler, Texture,
};

use super::{Host, Setup, cell, repaint, swatch};

/// A texture of the host's that holds one row of pixels.
fn hosts_row(host: &Host, format: TextureFormat, bytes: &[u8]) -> wgpu::Texture {
    let size_px = UVec2::new(bytes.len() as u32 / 4, 1);
    let usage = TextureUsages::TEXTURE_BINDING | TextureUsages::COPY_DST;
    let texture = host.texture(size_px, format, 1, usage);
    host.queue.write_texture(texture.as_image_copy(), bytes, Default::default(), texture.size());
    texture
}

/// Draws red, green and blue from a texture, a recording and a mesh that has no copy in memory.
fn tricolour() -> impl Fn(&mut Journal) {
    let texture = swatch(Color::RED);
    let recording = Recording::new(|journal| journal.draw_rect(cell(1), Color::GREEN)).unwrap();
    let cube = mesh::cube().bake_with(BakeOptions::default().with_keep(false)).unwrap();
    move |journal| {
        journal.draw_rect(cell(0), &texture);
        journal.draw_recording(&recording);
        journal.translate(cell(2).center());
        journal.scale(Vec2::splat(1.0 / cube.bounds().unwrap().size().x));
        journal.draw_mesh(&cube, Color::BLUE);
        journal.reset();
    }
}

#[test]
fn the_same_handles_draw_on_a_new_device_and_what_lived_on_the_old_is_reported_lost() {
    for setup in [Setup::FULL, Setup::SRGB] {
        let (scene, mut journal) = (tricolour(), Journal::new([5, 1]));
        let (target, hosted) =
            (RenderTarget::new([1, 1]).unwrap(), Texture::hosted([1, 1]).unwrap());
        let fill = |host: &mut Host, journal: &mut Journal| {
            let source = hosts_row(host, TextureFormat::Rgba8Unorm, &[0, 255, 255, 255]);
            host.backend.import_texture(&hosted, &source).unwrap();
            journal.push_target(&target);
            journal.clear(Color::YELLOW);
            journal.pop_target();
        };
        let draw = |journal: &mut Journal| {
            scene(journal);
            journal.draw_rect(cell(3), target.texture());
            journal.draw_rect(cell(4), &hosted);
        };

        let mut old = Host::new(setup, [5, 1]);
        fill(&mut old, &mut journal);
        draw(&mut journal);
        old.show(Color::BLACK, &mut journal).assert_art(&["RGBYC"]);
        old.device.destroy();
        draw(&mut journal);
        let outcome = old.backend.prepare(&mut journal, &mut old.encoder());
        assert!(matches!(outcome, Err(DrawError::ContextLost(_))), "{outcome:?}");
        assert!(matches!(old.backend.read_back(&target), Err(DrawError::ContextLost(_))));

        let mut new = Host::new(setup, [5, 1]);
        assert!(matches!(new.backend.read_back(&target), Err(DrawError::ContentsLost)));
        draw(&mut journal);
        let mut encoder = new.encoder();
        let prepared = new.backend.prepare(&mut journal, &mut encoder).unwrap();
        assert!(matches!(prepared.error(), Some(DrawError::ContentsLost)), "{prepared:?}");
        new.finish(encoder, Color::BLACK, |pass| prepared.render(pass)).assert_art(&["RGBKK"]);
        fill(&mut new, &mut journal);
        draw(&mut journal);
        new.show(Color::BLACK, &mut journal).assert_art(&["RGBYC"]);
    }
}

#[test]
fn a_device_that_is_lost_between_prepare_and_submit_does_no_harm() {
    let mut host = Host::new(Setup::SRGB, [3, 1]);
    let (scene, mut journal, mut encoder) = (tricolour(), host.journal(), host.encoder());
    scene(&mut journal);
    let prepared = host.prepare(&mut journal, &mut encoder);
    host.device.destroy();
    // wgpu tells the host of its own submission. That is not for Daybook to catch.
    host.device.on_uncaptured_error(std::sync::Arc::new(drop));
    host.queue.submit([encoder.finish()]);
    drop(prepared);
    let outcome = host.backend.prepare(&mut journal, &mut host.encoder());
    assert!(matches!(outcome, Err(DrawError::ContextLost(_))), "{outcome:?}");
}

#[test]
fn what_went_into_a_dropped_encoder_is_uploaded_again() {
    for setup in [Setup::FULL, Setup::SRGB] {
        let mut host = Host::new(setup, [3, 1]);
        let (scene, mut journal) = (tricolour(), host.journal());
        for _ in 0..3 {
            scene(&mut journal);
            drop(host.prepare(&mut journal, &mut host.encoder()));
            scene(&mut journal);
            host.show(Color::BLACK, &mut journal).assert_art(&["RGB"]);
        }
    }
}

#[test]
fn a_later_write_does_not_hide_that_an_earlier_one_was_dropped() {
    let mut host = Host::new(Setup::FULL, [2, 1]);
    let mut journal = host.journal();
    let mut options = journal.options();
    options.atlas = false;
    journal.set_options(options);
    let texture = Texture::new([2, 1], PixelFormat::Rgba8, &[255; 8]).unwrap();
    let draw = |journal: &mut Journal| journal.draw_rect(Rect::new(0.0, 0.0, 2.0, 1.0), &texture);

    let (mut dropped, mut submitted) = (host.encoder(), host.encoder());
    draw(&mut journal);
    drop(host.prepare(&mut journal, &mut dropped));
    repaint(&texture.region(PixelRect::new(1, 0, 1, 1)).unwrap(), Color::RED);
    draw(&mut journal);
    drop(host.prepare(&mut journal, &mut submitted));
    drop(dropped);
    host.queue.submit([submitted.finish()]);
    draw(&mut journal);
    host.show(Color::BLACK, &mut journal).assert_art(&["WR"]);
}

#[test]
fn a_prepared_frame_outlasts_later_frames_its_handles_and_its_backend() {
    for setup in [Setup::FULL, Setup::SRGB] {
        let mut host = Host::new(setup, [4, 1]);
        let (mut journal, mut encoder) = (host.journal(), host.encoder());
        let texture = swatch(Color::YELLOW);
        tricolour()(&mut journal);
        journal.draw_rect(cell(3), &texture);
        let kept = host.prepare(&mut journal, &mut encoder);
        host.queue.submit([encoder.finish()]);
        for _ in 0..4 {
            repaint(&texture, Color::CYAN);
            journal.draw_rect(cell(0), &texture);
            host.show(Color::BLACK, &mut journal).assert_art(&["CKKK"]);
        }
        let Host { device, queue, backend, .. } = &mut host;
        *backend = HostedWgpuBackend::new(device, queue, setup.pass_format()).unwrap();
        drop((journal, texture));
        host.finish(host.encoder(), Color::BLACK, |pass| kept.render(pass)).assert_art(&["RGBY"]);
    }
}

#[test]
fn warm_frames_create_nothing_even_if_the_last_is_kept_until_the_next() {
    for setup in [Setup::FULL, Setup::SRGB] {
        let mut host = Host::new(setup, [4, 1]);
        let (scene, mut journal, texture) = (tricolour(), host.journal(), swatch(Color::RED));
        let mut kept = None;
        let created = Vec::from_iter((0..20).map(|frame| {
            scene(&mut journal);
            repaint(&texture, Color::rgb(frame, 0, 0));
            journal.draw_rect(cell(3), &texture);
            let mut encoder = host.encoder();
            let prepared = kept.insert(host.prepare(&mut journal, &mut encoder));
            let picture = host.finish(encoder, Color::BLACK, |pass| prepared.render(pass));
            picture.assert_pixel(3, 0, u32::from(frame) << 24 | 0xff);
            host.backend.stats().objects_created
        }));
        assert_eq!(created[8], created[19], "{created:?}");
    }
}

#[test]
fn a_hosts_texture_is_drawn_with_its_bytes_as_they_are() {
    use TextureFormat::{Bgra8Unorm, Rgba8Unorm, Rgba8UnormSrgb};
    let mut host = Host::new(Setup::FULL, [2, 1]);
    let (mut journal, hosted) = (host.journal(), Texture::hosted([2, 1]).unwrap());
    for (format, first) in
        [(Rgba8Unorm, 0x804020ff), (Rgba8UnormSrgb, 0x804020ff), (Bgra8Unorm, 0x204080ff)]
    {
        let source = hosts_row(&host, format, &[0x80, 0x40, 0x20, 0xff, 0, 0x80, 0, 0x80]);
        host.backend.import_texture(&hosted, &source).unwrap();
        let mipmapped = hosted.with_sampler(Sampler::LINEAR.with_mipmaps(Filter::Linear));
        for texture in [&hosted, &mipmapped] {
            journal.draw_rect(Rect::new(0.0, 0.0, 2.0, 1.0), texture);
            host.show(Color::WHITE, &mut journal).assert_pixels(&[first, 0x7fff7fff]);
        }
    }
}

#[test]
fn a_texture_that_cannot_be_shown_is_refused_when_it_is_imported() {
    let mut host = Host::new(Setup::FULL, [1, 1]);
    let (hosted, sampled) = (Texture::hosted([1, 1]).unwrap(), TextureUsages::TEXTURE_BINDING);
    let drawn = sampled | TextureUsages::RENDER_ATTACHMENT;
    for (texture, side, format, samples, usage) in [
        (&swatch(Color::RED), 1, TextureFormat::Rgba8Unorm, 1, sampled),
        (&hosted, 2, TextureFormat::Rgba8Unorm, 1, sampled),
        (&hosted, 1, TextureFormat::Rgba8Uint, 1, sampled),
        (&hosted, 1, TextureFormat::Depth32Float, 1, sampled),
        (&hosted, 1, TextureFormat::Rgba8Unorm, 4, drawn),
        (&hosted, 1, TextureFormat::Rgba8Unorm, 1, TextureUsages::COPY_DST),
    ] {
        let source = host.texture(UVec2::splat(side), format, samples, usage);
        let outcome = host.backend.import_texture(texture, &source);
        assert!(matches!(outcome, Err(DrawError::Unsupported(_))), "{source:?}: {outcome:?}");
    }
}

#[test]
fn a_mistake_leaves_out_only_its_own_draw() {
    let mut host = Host::new(Setup::FULL, [2, 1]);
    let (mut journal, mut encoder) = (host.journal(), host.encoder());
    let side = host.backend.limits().max_texture_side_px + 1;
    let too_wide = Texture::new([side, 1], PixelFormat::Alpha8, &vec![255; side as usize]).unwrap();
    journal.draw_rect(cell(0), &too_wide);
    journal.draw_rect(cell(1), Color::GREEN);
    let prepared = host.backend.prepare(&mut journal, &mut encoder).unwrap();
    assert!(matches!(prepared.error(), Some(DrawError::LimitExceeded { .. })), "{prepared:?}");
    host.finish(encoder, Color::BLACK, |pass| prepared.render(pass)).assert_art(&["KG"]);
}
