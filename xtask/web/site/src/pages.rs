//! Writes the site: a folder for each program, the scenes, and a page that lists them.

use std::fs;
use std::io::Write;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use flate2::Compression;
use flate2::write::GzEncoder;
use wasm_bindgen_cli_support::Bindgen;

/// The most that the README's program may weigh, compressed as a server would.
const MAX_FIRST_BYTES: usize = 1_500_000;

pub(crate) fn write<'a>(
    out: &Path,
    checkout: &Path,
    programs: impl Iterator<Item = &'a Path>,
) -> Result<()> {
    let mut examples = String::new();
    for program in programs {
        // Cargo adds a hash to the name of a test.
        let name = program
            .file_stem()
            .and_then(|stem| stem.to_str()?.split('-').next())
            .context("a program has no name")?;
        let folder = out.join(name);
        let mut bindgen = Bindgen::new();
        bindgen
            .input_path(program)
            .out_name("program")
            .web(true)?
            .omit_default_module_path(false)
            .emit_start(name != "suite")
            .remove_name_section(true);
        bindgen.generate(&folder).with_context(|| format!("cannot bind {name}"))?;
        fs::write(
            folder.join("index.html"),
            if name == "suite" { include_str!("suite.html") } else { include_str!("program.html") },
        )?;
        if name == "first" {
            let bytes = compressed_size(&folder)?;
            println!("The first program takes {:.2} MB with gzip.", bytes as f64 / 1e6);
            ensure!(bytes <= MAX_FIRST_BYTES, "that is past the limit of {MAX_FIRST_BYTES} bytes");
        }
        if !["suite", "player"].contains(&name) {
            examples += &item(name, &format!("{name}/?"));
        }
    }
    copy_folder(&checkout.join("scenes"), &out.join("scenes"))?;
    let scenes: String =
        scenes(out)?.iter().map(|name| item(name, &format!("player/?scene={name}&amp;"))).collect();
    let index =
        include_str!("index.html").replace("$EXAMPLES", &examples).replace("$SCENES", &scenes);
    Ok(fs::write(out.join("index.html"), index)?)
}

fn item(name: &str, url: &str) -> String {
    format!(
        "<li>{name}: <a href=\"{url}backend=gl\">WebGL 2</a>, <a href=\"{url}backend=wgpu\">WebGPU</a>\n"
    )
}

pub(crate) fn scenes(site: &Path) -> Result<Vec<String>> {
    let names = fs::read_dir(site.join("scenes"))?.flatten().map(|entry| entry.file_name());
    let mut names = Vec::from_iter(
        names.filter_map(|name| Some(name.to_str()?.strip_suffix(".toml")?.to_owned())),
    );
    names.sort();
    Ok(names)
}

fn compressed_size(path: &Path) -> Result<usize> {
    if path.is_dir() {
        return fs::read_dir(path)?.map(|entry| compressed_size(&entry?.path())).sum();
    }
    let mut encoder = GzEncoder::new(Vec::new(), Compression::default());
    encoder.write_all(&fs::read(path)?)?;
    Ok(encoder.finish()?.len())
}

fn copy_folder(from: &Path, to: &Path) -> Result<()> {
    fs::create_dir_all(to)?;
    for entry in fs::read_dir(from)? {
        let entry = entry?;
        let (from, to) = (entry.path(), to.join(entry.file_name()));
        if from.is_dir() { copy_folder(&from, &to)? } else { _ = fs::copy(from, to)? }
    }
    Ok(())
}
