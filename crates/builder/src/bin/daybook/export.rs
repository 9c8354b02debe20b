//! `daybook export`.

use std::path::Path;

use daybook_builder::{Export, Unit};

use crate::args::Input;
use crate::interrupts::Interrupts;
use crate::{Result, load, progress, tell};

pub(crate) fn run(input: &Input, output: &Path, unit: Option<Unit>) -> Result {
    Export::format_of(output)?;
    let scene = load(&input.file, &mut input.loader())?;
    let _spinner = progress::spinner(format!("Writing {}", output.display()));
    let export = scene.export(output, unit)?;
    export
        .warnings
        .iter()
        .for_each(|warning| tell(format_args!("warning: {}: {warning}", output.display())));
    Interrupts::new()?.after(|| export.files.write())
}
