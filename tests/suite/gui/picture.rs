//! egui's picture beside that of `egui_glow`, which needs the host's EGL context.

#![cfg(all(unix, not(target_os = "macos")))]

use daybook::gui::Painter;
use daybook::gui::egui::{self, Color32, ColorImage, TextureOptions};
use daybook::{Color, GlApi, Journal, Msaa};

use crate::conformance::gl_host::context::Host;
use crate::support::Driver;

const SIZE_PX: [u32; 2] = [480, 360];

fn widgets(ui: &mut egui::Ui, images: &[egui::TextureHandle]) {
    egui::Panel::left("side").show(ui, |ui| {
        ui.heading("Heading");
        _ = (
            ui.button("Button"),
            ui.checkbox(&mut true, "Box"),
            ui.add(egui::Slider::new(&mut 0.3, 0.0..=1.0)),
        );
        // Its stripes add light.
        egui::Grid::new("grid").striped(true).show(ui, |ui| {
            for row in 0..4 {
                ui.colored_label(
                    Color32::from_rgba_unmultiplied(255, 160, 0, 60 * row + 40),
                    "Row",
                );
                ui.end_row();
            }
        });
        let twice = egui::Rect::from_min_max(egui::Pos2::ZERO, egui::pos2(2.0, 2.0));
        images.iter().for_each(|image| {
            _ = ui.add(egui::Image::new((image.id(), egui::vec2(48.0, 48.0))).uv(twice));
        });
    });
    egui::Window::new("Window").default_pos([120.0, 30.0]).max_height(90.0).vscroll(true).show(
        ui,
        |ui| {
            ui.add(egui::ProgressBar::new(0.4).show_percentage());
            ui.label(
                egui::RichText::new("Slanted text that is cut off by the scroll area. ".repeat(9))
                    .italics(),
            );
        },
    );
}

#[test]
fn the_picture_is_that_of_egui_glow_in_a_quarter_of_the_draws() {
    for scale in [1.0, 1.5] {
        let context = egui::Context::default();
        let image = ColorImage::from_gray([2, 2], &[0, 255, 128, 30]);
        let images = [TextureOptions::LINEAR, TextureOptions::NEAREST_REPEAT]
            .map(|options| context.load_texture("", image.clone(), options));
        let mut all = egui::FullOutput::default();
        for second in 0..3 {
            let screen = egui::Rect::from_min_size(
                egui::Pos2::ZERO,
                egui::vec2(SIZE_PX[0] as f32, SIZE_PX[1] as f32) / scale,
            );
            let mut input = egui::RawInput {
                screen_rect: Some(screen),
                time: Some(second.into()),
                ..Default::default()
            };
            input.viewports.entry(egui::ViewportId::ROOT).or_default().native_pixels_per_point =
                Some(scale);
            all.append(context.run_ui(input, |ui| widgets(ui, &images)));
        }
        let primitives = context.tessellate(std::mem::take(&mut all.shapes), scale);

        let expected = {
            let host = Host::new(GlApi::Desktop);
            let framebuffer = host.framebuffer(SIZE_PX, egui_glow::glow::RGBA8, 0);
            let mut painter = host.egui_painter();
            painter.clear(SIZE_PX, [0.2, 0.2, 0.2, 1.0]);
            painter.paint_and_update_textures(
                SIZE_PX,
                scale,
                &primitives,
                &mut all.textures_delta.clone(),
            );
            painter.destroy();
            host.pixels(framebuffer)
        };
        for driver in Driver::ALL {
            let (mut journal, mut backend) = (Journal::new(SIZE_PX), driver.backend(Msaa::Off));
            journal.resize(SIZE_PX, scale);
            journal.clear(Color::rgb(51, 51, 51));
            Painter::default()
                .paint(&mut journal, &primitives, &mut all.textures_delta.clone(), scale)
                .unwrap();
            let draw_calls = journal.flush(&mut *backend).unwrap().draw_calls;
            assert!(draw_calls <= 3, "{draw_calls} for {}", primitives.len());
            let found = backend.read_back(None).unwrap();
            let worst = found.rgba().iter().zip(expected.rgba()).map(|(a, b)| a.abs_diff(*b)).max();
            assert!(worst <= Some(2), "{driver:?} at {scale}: {worst:?}");
        }
        all.drop_without_applying_deltas();
    }
}
