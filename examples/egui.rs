//! An egui panel that changes a 3D scene, which is shown in the panel beside it.

use std::cell::RefCell;
use std::rc::Rc;

use daybook::frame::{
    Env, FrameError, MainLoopItem, Node, OrbitCamera, Pane, Redraw, Window, render,
};
use daybook::glam::Mat4;
use daybook::gui::{egui, gui};
use daybook::{Color, Journal, Msaa, mesh};

struct Ring {
    name: String,
    thickness: f32,
    tilt: f32,
    color: [u8; 3],
}

fn main() -> Result<(), FrameError> {
    Window::new("egui").with_redraw(Redraw::OnDemand).run(scene())
}

fn scene() -> Node {
    let mut ring =
        Ring { name: "A ring".into(), thickness: 0.3, tilt: 30.0, color: [245, 158, 11] };
    // The camera stays while what it shows is replaced.
    let shown = Rc::new(RefCell::new(ring.node()));
    let mut pane = Pane::new(Node::new(Shared(Rc::clone(&shown))).camera(OrbitCamera::default()));
    pane.set_msaa(Msaa::X4);
    gui(move |ui, host| {
        egui::Panel::left("settings").show(ui, |ui| {
            ui.heading("Settings");
            ui.text_edit_singleline(&mut ring.name);
            let thickness =
                ui.add(egui::Slider::new(&mut ring.thickness, 0.05..=0.8).text("Thickness"));
            let tilt = ui.add(egui::Slider::new(&mut ring.tilt, 0.0..=90.0).text("Tilt"));
            if (thickness | tilt | ui.color_edit_button_srgb(&mut ring.color)).changed() {
                *shown.borrow_mut() = ring.node();
            }
        });
        egui::CentralPanel::default().show(ui, |ui| {
            ui.label(format!("{}. Drag to orbit, and scroll to zoom.", ring.name));
            host.pane(ui, &mut pane);
        });
    })
}

impl Ring {
    fn node(&self) -> Node {
        let [red, green, blue] = self.color;
        let torus = mesh::torus(1.0, self.thickness, 96, 32).color(Color::rgb(red, green, blue));
        render(torus).transform(Mat4::from_rotation_x(self.tilt.to_radians()))
    }
}

struct Shared(Rc<RefCell<Node>>);

impl MainLoopItem for Shared {
    fn execute(&mut self, env: &mut Env, journal: &mut Journal) -> Result<(), FrameError> {
        self.0.borrow_mut().execute(env, journal)
    }
}
