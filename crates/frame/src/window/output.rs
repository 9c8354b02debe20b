//! A window's backend comes and goes: the system suspends the program, a driver resets, a surface
//! is lost. Handles outlive backends, so the answer to all three is to open another.

use daybook_journal::{Backend, DrawError};

use crate::Event;
use crate::driver::{Driver, is_loss};
use crate::error::Result;

/// How many backends in a row may be lost without showing a frame.
const MAX_LOSSES: u32 = 3;

pub(super) type Opened = Result<Box<dyn Backend>, DrawError>;

#[derive(Default)]
pub(super) struct Output {
    backend: Option<Box<dyn Backend>>,
    has_opened: bool,
    losses: u32,
}

impl Output {
    pub(super) fn is_open(&self) -> bool {
        self.backend.is_some()
    }

    /// Opens a backend if there is none: winit may resume twice in a row.
    pub(super) fn resume(&mut self, driver: &mut Driver, open: impl FnOnce() -> Opened) -> Result {
        if !self.is_open() {
            driver.env.backend_description = self.backend.insert(open()?).description();
            driver.env.request_redraw();
            driver.rest();
            if std::mem::replace(&mut self.has_opened, true) {
                driver.send(&Event::Resumed);
            }
        }
        Ok(())
    }

    /// Drops the backend, as Android requires before the suspension is acknowledged.
    pub(super) fn suspend(&mut self, driver: &mut Driver) {
        if self.backend.take().is_some() {
            driver.send(&Event::Suspended);
        }
    }

    /// Draws and presents a frame, if there is a backend.
    pub(super) fn frame(
        &mut self,
        driver: &mut Driver,
        before_present: impl FnOnce(),
        open: impl FnOnce() -> Opened,
    ) -> Result {
        let Some(backend) = self.backend.as_deref_mut() else { return Ok(()) };
        driver.execute()?;
        let shown = driver.flush(backend).and_then(|_| {
            before_present();
            backend.present()
        });
        match shown {
            Err(error) if is_loss(&error) && self.losses < MAX_LOSSES => {
                self.losses += 1;
                // A window can have only one surface at a time.
                self.backend = None;
                self.resume(driver, open)
            }
            result => {
                self.losses = 0;
                Ok(result?)
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use std::cell::RefCell;
    use std::rc::Rc;

    use daybook_journal::ir::Batches;
    use daybook_journal::{Limits, Pixels, RenderTarget};
    use glam::UVec2;

    use super::*;
    use crate::{FrameError, Response, on_event};

    /// A backend whose surface is gone from the start.
    struct Lost;

    impl Backend for Lost {
        fn limits(&self) -> Limits {
            Limits::default()
        }

        fn draw(&mut self, _: &Batches) -> Result<(), DrawError> {
            Err(DrawError::SurfaceLost("unplugged".into()))
        }

        fn read_back(&mut self, _: Option<&RenderTarget>) -> Result<Pixels, DrawError> {
            Err(DrawError::SurfaceLost("unplugged".into()))
        }
    }

    fn open() -> Opened {
        Ok(Box::new(Lost))
    }

    /// An open output, and the events that its tree hears.
    fn start() -> (Output, Driver, Rc<RefCell<Vec<Event>>>) {
        let events = Rc::new(RefCell::new(Vec::new()));
        let log = Rc::clone(&events);
        let root = on_event(move |_, event| {
            log.borrow_mut().push(event.clone());
            Response::Consumed
        });
        let (mut output, mut driver) = (Output::default(), Driver::new(UVec2::ONE, root, || ()));
        output.resume(&mut driver, open).unwrap();
        (output, driver, events)
    }

    #[test]
    fn backends_that_are_lost_again_and_again_end_the_run() {
        let (mut output, mut driver, events) = start();
        let error = (0..10).find_map(|_| output.frame(&mut driver, || (), open).err());
        assert!(matches!(error, Some(FrameError::Draw(DrawError::SurfaceLost(_)))));
        assert_eq!(events.take(), [const { Event::Resumed }; MAX_LOSSES as usize]);
    }

    #[test]
    fn suspending_or_resuming_twice_counts_once_and_no_frame_is_drawn_between() {
        let (mut output, mut driver, events) = start();
        (0..2).for_each(|_| output.suspend(&mut driver));
        output.frame(&mut driver, || (), open).unwrap();
        (0..2).for_each(|_| output.resume(&mut driver, open).unwrap());
        assert_eq!(events.take(), [Event::Suspended, Event::Resumed]);
        assert_eq!(driver.env.frame_count(), 0);
    }
}
