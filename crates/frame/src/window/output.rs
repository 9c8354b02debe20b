//! A window's backend comes and goes: the system suspends the program, a driver resets, a surface
//! is lost. Handles outlive backends, so the answer to all three is to open another.

use std::time::Duration;

use daybook_journal::{Backend, DrawError};

use crate::Event;
use crate::driver::{Driver, is_loss};
use crate::error::Result;

/// How many backends in a row may be lost without showing a frame.
const MAX_LOSSES: u32 = 3;
/// How long to wait before offering a frame to a window that took none.
const RETRY_DELAY: Duration = Duration::from_millis(30);

/// There is no backend yet if the browser has to be waited for.
pub(super) type Opened = Result<Option<Box<dyn Backend>>, DrawError>;

#[derive(Default)]
pub(super) struct Output {
    backend: Option<Box<dyn Backend>>,
    has_opened: bool,
    is_retrying: bool,
}

impl Output {
    pub(super) fn is_open(&self) -> bool {
        self.backend.is_some()
    }

    /// Opens a backend if there is none: winit may resume twice in a row.
    pub(super) fn resume(&mut self, driver: &mut Driver, open: impl FnOnce() -> Opened) -> Result {
        if !self.is_open()
            && let Some(backend) = open()?
        {
            driver.env.describe(&**self.backend.insert(backend));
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

    /// Whether the window did not take the last frame, so that another has been asked for.
    pub(super) fn is_retrying(&self) -> bool {
        self.is_retrying
    }

    /// Draws and presents a frame, if there is a backend.
    ///
    /// After `before_present`, Wayland gives no further frame until one is presented. So it is
    /// called only when the window is ready, and a lost backend's successor draws at once.
    pub(super) fn frame(
        &mut self,
        driver: &mut Driver,
        mut before_present: impl FnMut(),
        mut open: impl FnMut() -> Opened,
    ) -> Result {
        let mut losses = 0;
        while let Some(backend) = self.backend.as_deref_mut() {
            driver.execute()?;
            match show(driver, backend, &mut before_present) {
                Err(error) if is_loss(&error) && losses < MAX_LOSSES => {
                    losses += 1;
                    // A window can have only one surface at a time.
                    self.backend = None;
                    self.resume(driver, &mut open)?;
                }
                shown => {
                    self.is_retrying = !shown?;
                    if self.is_retrying {
                        driver.env.request_redraw_after(RETRY_DELAY);
                    }
                    break;
                }
            }
        }
        Ok(())
    }
}

/// Whether the window took the frame.
fn show(
    driver: &mut Driver,
    backend: &mut dyn Backend,
    before_present: impl FnOnce(),
) -> Result<bool, DrawError> {
    driver.flush(backend)?;
    let is_ready = backend.is_ready_to_present()?;
    if is_ready {
        before_present();
        backend.present()?;
    }
    Ok(is_ready)
}

#[cfg(test)]
mod tests {
    use std::cell::{Cell, RefCell};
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
        Ok(Some(Box::new(Lost)))
    }

    /// A backend whose window takes a frame only if the cell says so, and may then be lost.
    struct Moody {
        is_ready: Rc<Cell<bool>>,
        presents: Rc<Cell<u32>>,
        is_lost: bool,
    }

    impl Backend for Moody {
        fn limits(&self) -> Limits {
            Limits::default()
        }

        fn draw(&mut self, _: &Batches) -> Result<(), DrawError> {
            Ok(())
        }

        fn read_back(&mut self, target: Option<&RenderTarget>) -> Result<Pixels, DrawError> {
            Lost.read_back(target)
        }

        fn is_ready_to_present(&mut self) -> Result<bool, DrawError> {
            Ok(self.is_ready.get())
        }

        fn present(&mut self) -> Result<(), DrawError> {
            if self.is_lost {
                return Err(DrawError::SurfaceLost("unplugged".into()));
            }
            self.presents.update(|count| count + 1);
            Ok(())
        }
    }

    #[test]
    fn a_frame_that_is_not_presented_is_not_announced_and_is_drawn_again() {
        let (is_ready, presents) = (Rc::new(Cell::new(false)), Rc::new(Cell::new(0)));
        let open = |is_lost| -> Opened {
            Ok(Some(Box::new(Moody {
                is_ready: is_ready.clone(),
                presents: presents.clone(),
                is_lost,
            })))
        };
        let (mut output, mut driver) =
            (Output::default(), Driver::new(UVec2::ONE, crate::Node::empty(), || ()));
        output.resume(&mut driver, || open(true)).unwrap();
        output.frame(&mut driver, || panic!("nothing follows"), || open(false)).unwrap();
        assert_eq!((output.is_retrying(), driver.env.next_redraw()), (true, Some(RETRY_DELAY)));

        // Now the surface is lost after the announcement, which the next backend makes good.
        is_ready.set(true);
        output.frame(&mut driver, || (), || open(false)).unwrap();
        assert_eq!((output.is_retrying(), presents.get()), (false, 1));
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
