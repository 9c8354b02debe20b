//! `daybook batches`: the batches are plain data, so showing them takes a backend but no GPU.

use std::cell::RefCell;
use std::rc::Rc;

use daybook::ir::Batches;
use daybook::{Backend, DrawError, Limits, Pixels, RenderTarget, Texture};

use crate::args::{Input, Shot};
use crate::{Result, load_and_bake, print, render};

pub(crate) fn run(input: &Input, shot: &Shot) -> Result {
    let file = &input.file;
    let scene = load_and_bake(file, &mut input.loader().with_view(shot.look.options()))?;
    let tree = Rc::<RefCell<String>>::default();
    let printer = Printer { tree: Rc::clone(&tree), samples: scene.msaa().samples() };
    render::start(&scene, shot, Box::new(printer))
        .and_then(|mut app| Ok(app.advance(shot.time)?))
        .map_err(|error| format!("{}: {error}", file.display()))?;
    print(tree.take() + "\n")
}

/// Keeps the text of the last frame's batches.
struct Printer {
    tree: Rc<RefCell<String>>,
    samples: u32,
}

impl Backend for Printer {
    fn limits(&self) -> Limits {
        let mut limits = Limits::default();
        limits.max_texture_side_px = Texture::MAX_SIDE_PX;
        limits.max_buffer_bytes = u32::MAX.into();
        limits.screen_samples = self.samples;
        limits
    }

    fn draw(&mut self, batches: &Batches) -> std::result::Result<(), DrawError> {
        self.tree.replace(batches.to_string());
        Ok(())
    }

    fn read_back(&mut self, _: Option<&RenderTarget>) -> std::result::Result<Pixels, DrawError> {
        Err(DrawError::Unsupported("batches are printed, not drawn".into()))
    }

    fn description(&self) -> String {
        "text".into()
    }
}
