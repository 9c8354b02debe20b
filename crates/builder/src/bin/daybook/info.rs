//! `daybook info`: the figures of a mesh as it is before any morph.

use std::fmt::Write;
use std::time::Duration;

use daybook::glam::Vec3;
use daybook::mesh::BakeOptions;
use daybook::{Bounds, Mesh, VertexArray};

use crate::args::Input;
use crate::{Result, load_quietly, print, progress};

#[derive(Default)]
struct Figures {
    triangles: usize,
    area: f64,
    bounds: Option<Bounds>,
    warnings: Vec<String>,
}

pub(crate) fn run(input: &Input, as_json: bool) -> Result {
    let file = &input.file;
    let scene = load_quietly(file, &mut input.loader())?;
    let figures = Figures::of(&scene.mesh(), scene.warnings().to_vec());
    let figures = figures.map_err(|error| format!("{}: {error}", file.display()))?;
    print(if as_json { figures.json() } else { figures.text()? })
}

fn bake(mesh: &Mesh) -> Result<VertexArray> {
    let (job, bar) =
        (mesh.bake_in_background(BakeOptions::default()), progress::Share::new("Baking"));
    while !job.is_finished() {
        bar.set(job.fraction());
        std::thread::sleep(Duration::from_millis(2));
    }
    Ok(job.wait()?)
}

impl Figures {
    fn of(mesh: &Mesh, warnings: Vec<String>) -> Result<Self> {
        let data = bake(mesh)?.data()?;
        let triangles = data.indices.as_chunks::<3>().0;
        let mut figures = Self { triangles: triangles.len(), warnings, ..Self::default() };
        let mut not_finite = 0;
        for triangle in triangles {
            let corners = triangle.map(|vertex| data.positions[vertex as usize]);
            if !corners.iter().all(|corner| corner.is_finite()) {
                not_finite += 1;
                continue;
            }
            let [a, b, c] = corners.map(Vec3::as_dvec3);
            figures.area += (b - a).cross(c - a).length() / 2.0;
            let both = figures.bounds.into_iter().chain(Bounds::from_points(corners));
            figures.bounds = both.reduce(Bounds::union);
        }
        if not_finite > 0 {
            let problem = "have a NaN or infinite corner, and count for neither area nor bounds";
            figures.warnings.push(format!("{not_finite} of the triangles {problem}"));
        }
        Ok(figures)
    }

    fn json(&self) -> String {
        // Through its shortest text, the `f32` nearest to 0.1 stays 0.1.
        let corner = |corner: Vec3| corner.to_array().map(|x| x.to_string().parse::<f64>().ok());
        let object = serde_json::json!({
            "triangles": self.triangles,
            "area": self.area,
            "min": self.bounds.map(|bounds| corner(bounds.min)),
            "max": self.bounds.map(|bounds| corner(bounds.max)),
            "warnings": self.warnings,
        });
        format!("{object}\n")
    }

    fn text(&self) -> Result<String> {
        let mut text = format!("triangles  {}\narea       {}\n", self.triangles, self.area as f32);
        if let Some(Bounds { min, max }) = self.bounds {
            writeln!(text, "min        {min}\nmax        {max}")?;
        }
        self.warnings.iter().try_for_each(|warning| writeln!(text, "warning    {warning}"))?;
        Ok(text)
    }
}
