//! What the page calls besides the tests, and the tests that only a browser can run.

#![expect(unreachable_pub, reason = "the page calls them")]

use std::cell::RefCell;
use std::rc::Rc;

use daybook::frame::{
    Camera, Key, Node, Redraw, Response, Window, draw, group, on_event, on_key,
    render_in_background, show_error, switch,
};
use daybook::glow_0_18::{HostedGlBackend, glow};
use daybook::ir::{Batches, Topology};
use daybook::mesh::{Model, ModelWarning, sphere};
use daybook::{
    Backend, BackendOptions, BackendStats, Color, DrawError, Journal, Limits, Material, Msaa,
    Pixels, Rect, RenderTarget, VertexArray, WgpuBackend,
};
use wasm_bindgen::prelude::*;

/// A test cannot wait for a device, so it finds this many of each kind open.
const SPARE_BACKENDS: usize = 3;

thread_local! {
    static SPARE: RefCell<Vec<(Msaa, WgpuBackend)>> = RefCell::default();
    static USED: RefCell<Vec<Lent>> = RefCell::default();
}

#[wasm_bindgen(inline_js = "export function say(line) { said.push(line); }
    export function pause() { return new Promise((resolve) => setTimeout(resolve, 10)); }
    export function webgl() { return new OffscreenCanvas(2, 1).getContext('webgl2'); }")]
extern "C" {
    fn say(line: &str);
    async fn pause();
    fn webgl() -> web_sys::WebGl2RenderingContext;
}

/// Runs before each test.
#[wasm_bindgen]
pub async fn prepare() {
    std::panic::set_hook(Box::new(|panic| show_error(panic)));
    for msaa in [Msaa::Off, Msaa::X4] {
        while SPARE.with_borrow(|spare| spare.iter().filter(|it| it.0 == msaa).count())
            < SPARE_BACKENDS
        {
            let mut options = BackendOptions::default();
            options.msaa = msaa;
            let backend = WgpuBackend::headless(options).await.unwrap();
            SPARE.with_borrow_mut(|spare| spare.push((msaa, backend)));
        }
    }
}

/// Runs after each test, and fails if WebGPU has had anything to say since.
#[wasm_bindgen]
pub async fn conclude() -> Result<(), JsError> {
    pause().await;
    Ok(USED.take().into_iter().try_for_each(|mut backend| backend.wait())?)
}

pub(crate) fn wgpu_backend(msaa: Msaa) -> Box<dyn Backend> {
    let spare = SPARE.with_borrow_mut(|spare| spare.extract_if(.., |it| it.0 == msaa).next());
    let backend =
        Lent(Rc::new(RefCell::new(spare.expect("a test needs no more backends than are spare").1)));
    USED.with_borrow_mut(|used| used.push(backend.clone()));
    Box::new(backend)
}

/// A backend that outlives its test.
#[derive(Clone)]
struct Lent(Rc<RefCell<WgpuBackend>>);

impl Backend for Lent {
    fn limits(&self) -> Limits {
        self.0.borrow().limits()
    }

    fn draw(&mut self, batches: &Batches) -> Result<(), DrawError> {
        self.0.borrow_mut().draw(batches)
    }

    fn has_mesh(&self, mesh: &VertexArray, topology: Topology) -> bool {
        self.0.borrow().has_mesh(mesh, topology)
    }

    fn read_back(&mut self, target: Option<&RenderTarget>) -> Result<Pixels, DrawError> {
        self.0.borrow_mut().read_back(target)
    }

    fn present(&mut self) -> Result<(), DrawError> {
        self.0.borrow_mut().present()
    }

    fn wait(&mut self) -> Result<(), DrawError> {
        self.0.borrow_mut().wait()
    }

    fn stats(&self) -> BackendStats {
        self.0.borrow().stats()
    }
}

/// A window that says what happens to it. Space changes its mark, B starts a bake, and E and P end
/// it badly.
#[wasm_bindgen]
pub fn run_window() {
    let marks = [Color::RED, Color::YELLOW].map(|color| {
        draw(move |env, journal| {
            say(env.backend_description());
            journal.draw_rect(Rect::new(0.0, 0.0, 8.0, 8.0), color);
            journal.draw_rect(Rect::spanning(env.size() - 4.0, env.size()), Color::BLUE);
        })
    });
    let events = on_event(|env, event| {
        say(&format!("{event:?}"));
        if event.is_press_of(Key::V) {
            say(&format!("pasted {:?}", env.clipboard_text().unwrap()));
        }
        Response::Ignored
    });
    let ball = render_in_background(sphere(1000, 500).color(Color::GREEN), |_, _, share| {
        say(&format!("baking {share:.3}"));
    });
    let bake =
        switch(Key::B, [Node::empty(), ball.material(Material::new()).camera(Camera::default())]);
    let mistake = switch(
        Key::E,
        [Node::empty(), draw(|_, journal| (0..9).for_each(|_| journal.pop_matrix()))],
    );
    let root = group([
        bake,
        switch(Key::Space, marks),
        mistake,
        on_key(Key::P, |_| panic!("a test of panics")),
        events,
    ]);
    Window::new("Test").with_size([200, 100]).with_redraw(Redraw::OnDemand).run(root).unwrap();
}

#[test]
fn files_load_by_url_and_a_model_reaches_no_other_server() {
    assert_eq!(daybook::read_file("bytes").unwrap(), Vec::from_iter(0..=255));
    assert_eq!(daybook::read_file("none").unwrap_err().kind(), std::io::ErrorKind::NotFound);
    let model = Model::load("model.obj").unwrap();
    assert_eq!(model.mesh().bake().unwrap().triangle_count(), 1);
    assert!(
        matches!(
            model.warnings(),
            [ModelWarning::OutsideRoot { .. } | ModelWarning::MissingFile(_)]
        ),
        "{:?}",
        model.warnings()
    );
    assert!(
        !model.files().iter().any(|file| file.to_string_lossy().contains("localhost")),
        "{:?}",
        model.files()
    );
}

#[test]
fn a_hosts_canvas_is_drawn_on() {
    let context = webgl();
    context.clear_color(0.0, 0.0, 1.0, 1.0);
    context.clear(glow::COLOR_BUFFER_BIT);
    #[expect(unsafe_code, reason = "a host has to promise")]
    // SAFETY: a WebGL context is always current.
    let mut backend = unsafe {
        HostedGlBackend::new(
            glow::Context::from_webgl2_context(context.clone()).into(),
            None,
            BackendOptions::default(),
        )
    }
    .unwrap();
    let mut journal = Journal::new([2, 1]);
    journal.draw_rect(Rect::UNIT, Color::RED);
    journal.flush(&mut backend).unwrap();
    let mut rgba = [0; 8];
    context
        .read_pixels_with_opt_u8_array(0, 0, 2, 1, glow::RGBA, glow::UNSIGNED_BYTE, Some(&mut rgba))
        .unwrap();
    assert_eq!(rgba, [255, 0, 0, 255, 0, 0, 255, 255]);
}
