//! A recording draws what its calls would have drawn, wherever and whenever it is replayed.

use daybook::glam::{Mat4, Vec2};
use daybook::paint::Canvas;
use daybook::{
    Batching, Blend, Color, Journal, Material, Paint, PixelFormat, Recording, Rect, RenderTarget,
    Sdf, Texture, Vertex, VertexArray,
};

use super::props::{area, art, art_bytes, cell, corners, noise, panel, polygons, shift, under};
use crate::support::Rig;

const SIZE_PX: [u32; 2] = [128, 96];

/// A panel of a user interface, with clips of every kind.
struct Widget {
    icon: Texture,
    badge: VertexArray,
}

impl Widget {
    fn new() -> Self {
        Self {
            icon: noise([6, 6], 3),
            badge: panel(area(0, 0, 8, 30)).color(Color::GREEN).bake().unwrap(),
        }
    }

    fn draw(&self, journal: &mut Journal) {
        journal.draw_sdf(Sdf::rounded_rect(area(0, 0, 60, 40), 6.0), Color::hex(0x304060));
        journal.push_clip(area(4, 4, 50, 20));
        journal.draw_rect(area(0, 0, 18, 18), &self.icon);
        under(journal, shift(48.0, 10.0, 0.0), |journal| {
            journal.draw_mesh(&self.badge, Color::WHITE);
        });
        journal.pop_clip();
        journal.push_clip_shape(&polygons(&[&corners(area(10, 22, 32, 16))[..3]]));
        journal.set_material(&Material::new().with_blend(Blend::ADD));
        journal.draw_rect(area(0, 26, 60, 30), Paint::from(&self.icon).with_color(Color::YELLOW));
        journal.set_material(&Material::new());
        journal.pop_clip();
        journal.draw_triangles(
            &corners(area(44, 28, 12, 8)).map(Vertex::from)[..3],
            Color::rgba(255, 0, 0, 99),
        );
    }
}

#[test]
fn a_recording_equals_its_calls_under_any_matrix_and_clip_after_atlas_churn() {
    let widget = Widget::new();
    // It is made on another thread, and drawn by one backend after another.
    let record = || Recording::new(|journal| widget.draw(journal)).unwrap();
    #[cfg(not(target_family = "wasm"))]
    let recording = std::thread::scope(|scope| scope.spawn(record).join().unwrap());
    #[cfg(target_family = "wasm")]
    let recording = record();
    let placements = [
        shift(5.0, 3.0, 0.0),
        shift(50.0, 4.0, 0.0) * Mat4::from_rotation_z(0.5),
        shift(120.3, 20.6, 0.0) * Mat4::from_scale(Vec2::new(-1.7, 1.3).extend(1.0)),
    ];
    Rig::new().each(SIZE_PX, |canvas| {
        for (seed, matrix) in (0..).zip(placements) {
            let [replayed, direct] = [true, false].map(|is_replay| {
                (0..6).for_each(|x| canvas.journal.draw_rect(cell(x, 0), &noise([60, 60], seed)));
                canvas.flush();
                canvas.journal.clear(Color::BLACK);
                canvas.journal.push_clip(Rect::new(12.4, 8.0, 90.0, 50.3));
                under(&mut canvas.journal, matrix, |journal| {
                    if is_replay {
                        journal.draw_recording(&recording);
                    } else {
                        widget.draw(journal);
                    }
                });
                canvas.journal.pop_clip();
                canvas.read_back(None)
            });
            replayed.assert_match_off_edges(&direct, 2);
        }
    });
}

#[test]
fn a_replay_uploads_no_vertices() {
    let recording = Recording::new(|journal| {
        let red = art(&["R"]);
        (0..1000).for_each(|index| journal.draw_rect(cell(index % 40, index / 40), &red));
    });
    let recording = recording.unwrap();
    Rig::new().each([2, 1], |canvas| {
        for frame in 0..2 {
            let before = canvas.backend.stats().upload_bytes;
            canvas.journal.clear(Color::TRANSPARENT);
            under(&mut canvas.journal, shift(frame as f32, 0.0, 0.0), |journal| {
                journal.draw_recording(&recording);
            });
            let stats = canvas.flush();
            assert_eq!(stats.stream_bytes, 0);
            assert!(stats.draw_calls == 1 || canvas.journal.options().batching != Batching::Merged);
            let uploaded = canvas.backend.stats().upload_bytes - before;
            assert!(frame == 0 || uploaded <= stats.uniform_bytes as u64, "{uploaded}");
        }
        canvas.read_back(None).assert_art(&[".R"]);
    });
}

#[test]
fn a_recording_keeps_its_pixels_and_its_place_among_other_draws() {
    let texture = art(&["RG"]);
    let inner = Recording::new(|journal| journal.draw_rect(area(0, 0, 2, 1), &texture)).unwrap();
    texture.update(PixelFormat::Rgba8, &art_bytes(&["BW"])).unwrap();
    let outer = Recording::new(|journal| {
        journal.draw_rect(area(0, 0, 2, 1), &texture);
        journal.translate(Vec2::X);
        journal.push_clip(cell(0, 0));
        journal.draw_recording(&inner);
        journal.pop_clip();
    });
    let outer = outer.unwrap();
    let pictures = Rig::new().render([8, 1], |journal| {
        journal.draw_rect(area(0, 0, 8, 1), Color::YELLOW);
        journal.draw_recording(&outer);
        under(journal, shift(3.0, 0.0, 0.0), |journal| journal.draw_recording(&inner));
        journal.draw_rect(area(4, 0, 2, 1), &texture);
        under(journal, shift(6.0, 0.0, 0.0), |journal| journal.draw_recording(&inner));
        journal.draw_rect(cell(6, 0), Color::CYAN);
    });
    pictures.assert_art(&["BRYRBWCG"]);
}

#[test]
fn a_recording_samples_a_target_as_it_is_at_each_replay() {
    let pictures = Rig::new().render([2, 1], |journal| {
        let target = RenderTarget::new([1, 1]).unwrap();
        let recording =
            Recording::new(|journal| journal.draw_rect(Rect::UNIT, target.texture())).unwrap();
        for color in [Color::RED, Color::GREEN] {
            journal.push_target(&target);
            journal.clear(color);
            journal.pop_target();
            journal.draw_recording(&recording);
            journal.translate(Vec2::X);
        }
    });
    pictures.assert_art(&["RG"]);
}

#[test]
fn a_recorded_clip_keeps_the_pixels_whose_centres_are_inside_at_any_zoom() {
    let pictures = Rig::new().render_forms([6, 2], |journal, form| {
        let recording = Recording::new(|recorder| {
            recorder.push_clip(area(1, 0, 9, 9));
            recorder.push_clip(area(0, 0, 3, 1));
            form.draw(recorder, area(-9, -9, 99, 99), Color::RED);
        });
        journal.scale(Vec2::new(1.5, 1.2));
        journal.draw_recording(&recording.unwrap());
    });
    pictures.assert_art(&[".RRR..", "......"]);
}

#[test]
fn many_recordings_share_one_draw_call_and_one_copy_of_their_sheet_with_live_draws() {
    let sheet = Texture::new([600, 600], PixelFormat::Alpha8, &vec![255; 600 * 600]).unwrap();
    let record = |x| Recording::new(|journal| journal.draw_rect(cell(x % 4, 0), &sheet)).unwrap();
    let recordings = Vec::from_iter((0..200).map(record));
    let mut rig = Rig::new();
    for (driver, backend) in rig.backends() {
        let mut journal = Journal::new([5, 1]);
        let uploads = [(); 3].map(|()| {
            let before = backend.stats().upload_bytes;
            recordings.iter().for_each(|recording| journal.draw_recording(recording));
            journal.draw_rect(cell(4, 0), &sheet);
            assert_eq!(journal.flush(backend).unwrap().draw_calls, 2, "{driver:?}");
            backend.stats().upload_bytes - before
        });
        assert!(uploads[0] < 2 * 600 * 600 && uploads[2] < 40_000, "{driver:?}: {uploads:?}");
        assert_eq!(backend.read_back(None).unwrap().rgba(), [255; 20]);
    }
}

#[test]
fn a_recording_and_a_live_draw_of_an_updated_texture_upload_nothing_when_warm() {
    let texture =
        Texture::new([600, 1], PixelFormat::Rgba8, &art_bytes(&["R"]).repeat(600)).unwrap();
    let recording = Recording::new(|journal| journal.draw_rect(cell(0, 0), &texture)).unwrap();
    texture.update(PixelFormat::Rgba8, &art_bytes(&["G"]).repeat(600)).unwrap();
    Rig::new().each([2, 1], |canvas| {
        let [_, (uploaded, stats)] = [(); 2].map(|()| {
            let before = canvas.backend.stats().upload_bytes;
            canvas.journal.draw_recording(&recording);
            canvas.journal.draw_rect(cell(1, 0), &texture);
            let stats = canvas.flush();
            (canvas.backend.stats().upload_bytes - before, stats)
        });
        assert_eq!(uploaded, (stats.stream_bytes + stats.uniform_bytes) as u64);
        canvas.read_back(None).assert_art(&["RG"]);
    });
}
