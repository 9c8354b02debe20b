//! Backends, journals and handles go in any order and on any thread that their types allow.

use std::any::Any;
use std::sync::Barrier;
use std::thread;

use daybook::{
    Backend, Color, Journal, Material, Msaa, PixelFormat, Recording, Rect, RenderTarget, Texture,
    VertexArray, glam::Vec3, mesh,
};

use crate::support::{Driver, Picture, Pictures};

/// One handle of each kind, which together draw red, green, blue and yellow.
#[derive(Clone)]
struct Handles(Texture, VertexArray, Recording, RenderTarget);

impl Handles {
    fn new() -> Self {
        let tile = mesh::grid(1, 1).translate(Vec3::new(1.5, 0.5, 0.0)).color(Color::GREEN);
        Self(
            Texture::new([1, 1], PixelFormat::Rgba8, &[255, 0, 0, 255]).unwrap(),
            tile.bake().unwrap(),
            Recording::new(|journal| journal.draw_rect(column(2.0), Color::BLUE)).unwrap(),
            RenderTarget::new([1, 1]).unwrap(),
        )
    }

    fn log(&self, journal: &mut Journal) {
        journal.push_target(&self.3);
        journal.clear(Color::YELLOW);
        journal.pop_target();
        journal.clear(Color::BLACK);
        journal.set_material(&Material::new());
        journal.draw_rect(column(0.0), &self.0);
        journal.draw_mesh(&self.1, Color::WHITE);
        journal.draw_recording(&self.2);
        journal.draw_rect(column(3.0), self.3.texture());
    }
}

fn column(x: f32) -> Rect {
    Rect::new(x, 0.0, 1.0, 1.0)
}

#[track_caller]
fn check(journal: &mut Journal, backend: &mut dyn Backend) {
    let picture = Picture::new("picture", journal.read_back(backend, None).unwrap());
    Pictures::from(picture).assert_art(&["RGBY"]);
}

#[test]
fn things_drop_in_every_order_and_leave_another_backend_alone() {
    for driver in Driver::ALL {
        let (mut bystander, mut its_journal) = (driver.backend(Msaa::Off), Journal::new([4, 1]));
        let its_handles = Handles::new();
        for order in [[0, 1, 2], [0, 2, 1], [1, 0, 2], [1, 2, 0], [2, 0, 1], [2, 1, 0]] {
            let (handles, mut journal) = (Handles::new(), Journal::new([4, 1]));
            let mut backend = driver.backend(Msaa::Off);
            handles.log(&mut journal);
            journal.flush(&mut *backend).unwrap();
            // One frame is in flight, and another is still in the log.
            handles.log(&mut journal);
            let things: [Box<dyn Any>; 3] =
                [Box::new(handles), Box::new(journal), Box::new(backend)];
            let mut things = things.map(Some);
            for index in order {
                things[index] = None;
                its_handles.log(&mut its_journal);
                check(&mut its_journal, &mut *bystander);
            }
        }
    }
}

#[test]
fn handles_and_journals_are_made_and_dropped_on_other_threads() {
    for driver in Driver::ALL {
        let mut backend = driver.backend(Msaa::Off);
        for _ in 0..10 {
            let log = || {
                let (handles, mut journal) = (Handles::new(), Journal::new([4, 1]));
                handles.log(&mut journal);
                (handles, journal)
            };
            let (handles, mut journal) = thread::spawn(log).join().unwrap();
            thread::scope(|scope| {
                scope.spawn(move || drop(handles));
                check(&mut journal, &mut *backend);
                scope.spawn(move || drop(journal));
            });
        }
    }
}

#[test]
fn all_backends_take_turns_with_one_journal_on_one_thread() {
    let (handles, mut journal) = (Handles::new(), Journal::new([4, 1]));
    let mut backends =
        [Driver::ALL; 2].concat().into_iter().map(|it| it.backend(Msaa::Off)).collect::<Vec<_>>();
    for _ in 0..3 {
        for backend in &mut backends {
            handles.log(&mut journal);
            check(&mut journal, &mut **backend);
        }
    }
}

#[test]
fn backends_draw_shared_handles_on_threads_of_their_own() {
    let drivers = [Driver::ALL; 2].concat();
    let (handles, start) = (&Handles::new(), &Barrier::new(drivers.len()));
    thread::scope(|scope| {
        for driver in drivers {
            scope.spawn(move || {
                start.wait();
                let (mut backend, mut journal) = (driver.backend(Msaa::Off), Journal::new([4, 1]));
                for _ in 0..20 {
                    handles.0.update(PixelFormat::Rgba8, &[255, 0, 0, 255]).unwrap();
                    handles.log(&mut journal);
                    check(&mut journal, &mut *backend);
                }
            });
        }
    });
}
