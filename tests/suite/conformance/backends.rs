//! Backends are interchangeable, and hold no more than the handles that are alive call for.

use daybook::{
    Backend, Batching, Blend, Color, DrawError, Journal, Material, Msaa, Recording, Rect,
    RenderTarget, Texture,
};

use super::props::{area, art, cell, noise, panel, shift};
use super::showcase::Showcase;
use crate::support::{Canvas, Driver, Picture, Pictures, Rig, journal_with};

#[test]
fn one_value_of_batches_gives_the_same_picture_on_every_backend() {
    let mut rig = Rig::new();
    for &batching in Batching::ALL {
        let mut journal = journal_with(Showcase::SIZE_PX, batching);
        Showcase::new().draw(&mut journal, 0.0);
        let batches = journal.batch(&Default::default()).unwrap();
        let draw = |(driver, backend): (Driver, &mut dyn Backend)| {
            backend.draw(batches).unwrap();
            Picture::new(batching.to_string(), backend.read_back(None).unwrap()).labelled(driver)
        };
        let pictures: Pictures = rig.backends().map(draw).collect();
        pictures.assert_pixel(119, 0, 0x203040ff).assert_match_off_edges(&pictures.first(), 1);
    }
}

#[test]
fn the_same_handles_and_journal_draw_the_same_picture_on_a_new_backend() {
    for &batching in Batching::ALL {
        let (showcase, mut journal) = (Showcase::new(), journal_with(Showcase::SIZE_PX, batching));
        // Each backend is gone before the next is made.
        let draw = |driver: Driver| {
            showcase.draw(&mut journal, 0.0);
            let pixels = journal.read_back(&mut *driver.backend(Msaa::Off), None).unwrap();
            Picture::new(batching.to_string(), pixels).labelled(driver)
        };
        let pictures: Pictures =
            [Driver::Gl, Driver::Wgpu, Driver::Gles].map(draw).into_iter().collect();
        pictures.assert_match_off_edges(&pictures.first(), 1);
    }
}

#[test]
fn a_new_backend_reports_targets_and_host_textures_lost_until_they_are_drawn_again() {
    for driver in Driver::ALL {
        let target = RenderTarget::new([1, 1]).unwrap();
        let fill = |journal: &mut Journal| {
            journal.push_target(&target);
            journal.clear(Color::RED);
            journal.pop_target();
        };
        let mut journal = Journal::new([1, 1]);
        fill(&mut journal);
        journal.flush(&mut *driver.backend(Msaa::Off)).unwrap();

        let mut backend = driver.backend(Msaa::Off);
        let mut canvas = Canvas::new([2, 1], driver, &mut *backend, Batching::Merged);
        let outcome = canvas.journal.read_back(canvas.backend, Some(&target));
        assert!(matches!(outcome, Err(DrawError::ContentsLost)), "{outcome:?}");
        for lost in [target.texture(), &Texture::hosted([4, 4]).unwrap()] {
            canvas.journal.clear(Color::BLUE);
            canvas.journal.draw_rect(cell(0, 0), lost);
            canvas.journal.draw_rect(cell(1, 0), Color::GREEN);
            let outcome = canvas.journal.flush(canvas.backend);
            assert!(matches!(outcome, Err(DrawError::ContentsLost)), "{outcome:?}");
            canvas.read_back(None).assert_art(&["BG"]);
        }
        fill(&mut canvas.journal);
        canvas.journal.draw_rect(cell(0, 0), target.texture());
        canvas.read_back(None).assert_art(&["RG"]);
    }
}

#[test]
fn a_warm_frame_creates_nothing_on_the_device() {
    Rig::new().each(Showcase::SIZE_PX, |canvas| {
        let showcase = Showcase::new();
        let created = [0, 1, 2, 3, 4, 5, 6, 7, 8, 9].map(|frame| {
            showcase.draw(&mut canvas.journal, frame as f32 * 0.01);
            canvas.flush();
            canvas.backend.stats().objects_created
        });
        assert!(created[0] > 0 && created[4] == created[9], "{created:?}");
    });
}

#[test]
fn pipelines_and_bindings_do_not_grow_with_the_number_of_quads() {
    let textures = [art(&["R"]), art(&["G"])];
    Rig::new().each([4, 4], |canvas| {
        let [few, many] = [10, 1000].map(|count| {
            for _ in 0..4 {
                for (index, texture) in (0..count).zip(textures.iter().cycle()) {
                    canvas.journal.set_matrix(shift(index as f32 / 500.0, 0.0, 0.0));
                    canvas.journal.draw_rect(Rect::UNIT, texture);
                }
                canvas.journal.finish_frame(canvas.backend).unwrap();
            }
            (canvas.backend.stats().pipelines, canvas.backend.stats().bindings)
        });
        assert!(many.0 == few.0 && many.1 <= few.1, "{few:?} became {many:?}");
    });
}

#[test]
fn objects_on_the_device_go_with_their_last_handle() {
    let census = |backend: &dyn Backend| {
        let stats = backend.stats();
        stats.buffers + stats.textures + stats.pipelines + stats.bindings
    };
    Rig::new().each([1, 1], |canvas| {
        let alive = Vec::from_iter((0..120).map(|frame| {
            let target = RenderTarget::new([2, 2]).unwrap();
            let recording = Recording::new(|journal| journal.draw_rect(Rect::UNIT, &art(&["G"])));
            canvas.journal.push_target(&target);
            canvas.journal.draw_mesh(&panel(Rect::UNIT).bake().unwrap(), &noise([2, 2], frame));
            canvas.journal.draw_recording(&recording.unwrap());
            canvas.journal.pop_target();
            canvas.journal.draw_rect(area(0, 0, 2, 2), target.texture());
            canvas.flush();
            census(canvas.backend)
        }));
        assert!(alive[60..].iter().max() <= alive[30..60].iter().max(), "{alive:?}");
        canvas.read_back(None).assert_art(&["G"]);
    });
}

#[test]
fn the_tint_view_gives_each_draw_call_its_own_colour() {
    Rig::new().each([5, 1], |canvas| {
        let mut options = canvas.journal.options();
        options.tint_batches = true;
        canvas.journal.set_options(options);
        for (x, blend) in (0..).zip([Blend::OVER, Blend::OVER, Blend::ADD, Blend::OVER]) {
            canvas.journal.set_material(&Material::new().with_blend(blend));
            canvas.journal.draw_rect(cell(x, 0), Color::WHITE);
        }
        let draws = canvas.flush().draw_calls;
        for picture in canvas.read_back(None).assert_pixel(4, 0, 0).iter() {
            let tints =
                std::collections::HashSet::<u32>::from_iter((0..4).map(|x| picture.pixel(x, 0)));
            assert!(tints.len() == draws && !tints.contains(&!0), "{draws} draws in {tints:08x?}");
        }
    });
}

#[test]
fn a_frame_after_warming_up_makes_no_program_and_a_warm_one_asks_the_driver_nothing() {
    let (showcase, options) = (Showcase::new(), daybook::BackendOptions::default());
    let gl: Box<dyn Backend> = Box::new(daybook::GlBackend::headless(options).unwrap());
    for mut backend in [gl, Box::new(daybook::WgpuBackend::headless(options).unwrap())] {
        let mut journal = daybook::Journal::new(Showcase::SIZE_PX);
        showcase.draw(&mut journal, 0.0);
        journal.warm_up(&mut *backend).unwrap();
        let pipelines = backend.stats().pipelines;
        assert!(backend.read_back(None).unwrap().rgba().iter().all(|&byte| byte == 0));
        let [.., before, after] = [(); 4].map(|()| {
            showcase.draw(&mut journal, 0.0);
            journal.finish_frame(&mut *backend).unwrap();
            backend.stats()
        });
        assert_eq!((after.pipelines, after.queries), (pipelines, before.queries));
    }
}
