//! `daybook export`.

use std::path::Path;

use daybook::mesh::{Elements, MeshSource, ModelFiles, ModelFormat};
use daybook_builder::Unit;

use crate::args::Input;
use crate::outputs::{Interrupts, refuse_inputs};
use crate::{Result, load, progress, tell};

pub(crate) fn run(input: &Input, output: &Path, unit: Option<Unit>) -> Result {
    let Some(format) = ModelFormat::from_path(output).filter(|&format| format != ModelFormat::Gltf)
    else {
        return Err(
            format!("{}: the name must end in .glb, .obj, .stl or .ply", output.display()).into()
        );
    };
    let scene = load(&input.file, &mut input.loader())?;
    let _spinner = progress::spinner(format!("Writing {}", output.display()));
    let mut model = scene.model()?;
    if let Some(scale) = unit
        .or(scene.graph().unit())
        .map(|unit| unit.scale_for(format))
        .filter(|&scale| scale != 1.0)
    {
        model = model.scaled(scale)?;
    }
    let has_specks = model.shown().any(|(_, it)| matches!(&it.geometry, MeshSource::Baked(it) if it.elements() != Elements::Triangles));
    if has_specks && format != ModelFormat::Glb {
        tell("warning: lines and points are left out; only a .glb keeps them");
    }
    let files = ModelFiles::of_model(&model, output)?;
    if format == ModelFormat::Stl && !model.local_mesh().is_closed()? {
        tell(format_args!(
            "warning: {}: the mesh is not closed, so it may not print",
            output.display()
        ));
    }
    refuse_inputs(&scene, files.paths())?;
    Interrupts::new()?.after(|| files.write())
}
