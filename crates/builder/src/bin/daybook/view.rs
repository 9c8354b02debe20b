//! `daybook view`: a live scene under the inspector.

use daybook::Batching;
use daybook::frame::{
    BackendKind, Env, Key, Node, Redraw, Window, group, inspector, on_key, switch,
};
use daybook::glam::UVec2;
use daybook::paint::Fonts;
use daybook_builder::LiveScene;

use crate::args::Input;
use crate::{Result, load_and_bake, render, tell, tell_warnings};

pub(crate) fn run(
    input: &Input,
    size: Option<UVec2>,
    backend: BackendKind,
    batching: Batching,
) -> Result {
    let file = &input.file;
    // The slow first load happens here, under a progress bar, and the loader remembers it.
    let mut loader = input.loader();
    let scene = load_and_bake(file, &mut loader)?;
    let window = Window::new(scene.title())
        .with_size(size.unwrap_or(scene.size()))
        .with_msaa(scene.msaa())
        .with_redraw(Redraw::OnDemand)
        .with_backend(backend);
    drop(scene);

    let name = file.display().to_string();
    let live = LiveScene::open(file, loader)?.on_reload(move |loaded| match loaded {
        Ok(scene) => {
            tell_warnings(scene);
            let (built, all) = (scene.built().count(), scene.graph().nodes().len());
            tell(format_args!("{name}: reloaded, building {built} of {all} nodes"));
        }
        Err(error) => tell(format_args!("error: {error}")),
    });
    let inspector = switch(Key::F3, [inspector(&Fonts::new()), Node::empty()]);
    let root = group([on_key(Key::Escape, Env::quit), Node::new(live).overlay(inspector)]);
    Ok(window.run(render::batched(root, batching))?)
}
