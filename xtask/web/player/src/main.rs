//! Shows the scene that the page's URL names: `?scene=gears`. With `&still`, its clock stays at
//! zero.

#![forbid(unsafe_code)]

use std::error::Error;
use std::time::Duration;

use daybook::Rect;
use daybook::frame::{Node, Pane, Redraw, Window, draw, show_error};
use daybook::glam::Vec2;
use daybook_builder::Scene;

fn main() {
    play().unwrap_or_else(show_error);
}

fn play() -> Result<(), Box<dyn Error>> {
    let search =
        web_sys::window().and_then(|window| window.location().search().ok()).unwrap_or_default();
    let query = web_sys::UrlSearchParams::new_with_str(&search)
        .map_err(|_| "the URL is not well formed")?;
    let name = query
        .get("scene")
        .filter(|name| name.chars().all(|it| it.is_alphanumeric() || "_-".contains(it)));
    let scene = Scene::load(format!(
        "../scenes/{}.toml",
        name.ok_or("name a scene, as in `?scene=gears`")?
    ))?;
    let window = Window::new(scene.title())
        .with_background(scene.background())
        .with_redraw(Redraw::OnDemand);
    Ok(match query.has("still") {
        true => window.run(still(&scene)?),
        false => window.with_msaa(scene.msaa()).run(scene.view()?),
    }?)
}

fn still(scene: &Scene) -> Result<Node, Box<dyn Error>> {
    let mut pane = Pane::new(scene.view()?);
    pane.set_background(scene.background());
    pane.set_msaa(scene.msaa());
    pane.hold_time(Some(Duration::ZERO));
    Ok(draw(move |env, journal| match pane.draw(env, journal, env.size_px()).cloned() {
        Ok(picture) => journal.draw_rect(Rect::from_min_size(Vec2::ZERO, env.size()), &picture),
        Err(error) => show_error(error),
    }))
}
