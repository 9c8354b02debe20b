//! `daybook info`: the figures of a mesh as it is before any morph, and what a model consists of.

use std::fmt::Write;
use std::time::Duration;

use daybook::glam::{DVec3, Mat4, Vec3};
use daybook::mesh::{BakeOptions, Elements, MeshSource, Model};
use daybook::{Bounds, Mesh, VertexArray};
use daybook_builder::{Scene, SceneParam, Value};
use serde_json::json;

use crate::args::Input;
use crate::{Result, load_quietly, print, progress};

struct Figures {
    triangles: usize,
    area: f64,
    /// Only a closed mesh has one.
    volume: Option<f64>,
    params: Vec<SceneParam>,
    /// Relative to the origin.
    bounds: Option<Bounds>,
    model: Model,
    warnings: Vec<String>,
}

pub(crate) fn run(input: &Input, as_json: bool) -> Result {
    let file = &input.file;
    let scene = load_quietly(file, &mut input.loader())?;
    let figures = Figures::of(&scene);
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
    fn of(scene: &Scene) -> Result<Self> {
        let (model, warnings, params) =
            (scene.model()?, scene.warnings().to_vec(), scene.graph().params().to_vec());
        let mesh = model.local_mesh();
        let data = bake(&mesh)?.data()?;
        let volume = mesh.is_closed()?.then(|| mesh.volume()).transpose()?;
        let triangles = data.indices.as_chunks::<3>().0;
        let mut figures = Self {
            triangles: triangles.len(),
            area: 0.0,
            volume,
            params,
            bounds: None,
            model,
            warnings,
        };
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
        figures.bounds = figures
            .bounds
            .into_iter()
            .chain(bounds_of_specks(&figures.model))
            .reduce(Bounds::union);
        if not_finite > 0 {
            let problem = "have a NaN or infinite corner, and count for neither area nor bounds";
            figures.warnings.push(format!("{not_finite} of the triangles {problem}"));
        }
        Ok(figures)
    }

    fn corners(&self) -> Option<[DVec3; 2]> {
        // Through its shortest text, the `f32` nearest to 0.1 stays 0.1.
        let widened = |x: f32| x.to_string().parse().unwrap_or(f64::from(x));
        let corner = |corner: Vec3| self.model.origin + DVec3::from(corner.to_array().map(widened));
        self.bounds.map(|bounds| [bounds.min, bounds.max].map(corner))
    }

    fn json(&self) -> String {
        let model = &self.model;
        let clips =
            model.clips.iter().map(|clip| json!({ "name": clip.name, "seconds": clip.seconds() }));
        let object = json!({
            "triangles": self.triangles,
            "area": self.area,
            "volume": self.volume,
            "closed": self.volume.is_some(),
            "params": Vec::from_iter(self.params.iter().map(|it| {
                json!({ "name": it.name, "value": value(it), "min": it.min, "max": it.max, "help": it.help })
            })),
            "min": self.corners().map(|[min, _]| min.to_array()),
            "max": self.corners().map(|[_, max]| max.to_array()),
            "nodes": Vec::from_iter(model.nodes.iter().map(|node| &node.name)),
            "materials": Vec::from_iter(model.materials.iter().map(|material| &material.name)),
            "clips": Vec::from_iter(clips),
            "warnings": self.warnings,
        });
        format!("{object}\n")
    }

    fn text(&self) -> Result<String> {
        let (mut text, model) = (
            format!("triangles  {}\narea       {}\n", self.triangles, self.area as f32),
            &self.model,
        );
        match self.volume {
            Some(volume) => writeln!(text, "volume     {}\nclosed     yes", volume as f32)?,
            None => writeln!(text, "closed     no")?,
        }
        if let Some([min, max]) = self.corners() {
            writeln!(text, "min        {min}\nmax        {max}")?;
        }
        for param in &self.params {
            let line = format!(
                "param      {} = {}  {}",
                param.name,
                value(param),
                param.help.replace(char::is_control, " ")
            );
            writeln!(text, "{}", line.trim_end())?;
        }
        write_list(
            &mut text,
            "nodes",
            model.nodes.iter().map(|node| (&*node.name, String::new())),
        )?;
        write_list(
            &mut text,
            "materials",
            model.materials.iter().map(|it| (&*it.name, String::new())),
        )?;
        write_list(
            &mut text,
            "clips",
            model.clips.iter().map(|it| (&*it.name, format!(" ({} s)", it.seconds()))),
        )?;
        self.warnings.iter().try_for_each(|warning| writeln!(text, "warning    {warning}"))?;
        Ok(text)
    }
}

fn value(param: &SceneParam) -> serde_json::Value {
    match &param.value {
        Value::Number(number) => json!(number),
        Value::Bool(value) => json!(value),
        Value::Text(text) => json!(text),
        _ => json!(null),
    }
}

/// A line for each named thing, with its place. Of neighbours with one name, only the first has
/// one.
fn write_list<'a>(
    text: &mut String,
    heading: &str,
    items: impl ExactSizeIterator<Item = (&'a str, String)>,
) -> Result {
    if items.len() > 0 {
        writeln!(text, "{heading:10} {}", items.len())?;
    }
    let mut last = "";
    for (index, (name, details)) in items.enumerate() {
        if (!name.is_empty() && name != last) || !details.is_empty() {
            writeln!(text, "  {index:<8} {}{details}", name.escape_debug())?;
        }
        last = name;
    }
    Ok(())
}

/// Around the lines and points, which a model's mesh lacks.
fn bounds_of_specks(model: &Model) -> Option<Bounds> {
    let pose = model.pose();
    let bounds = model.shown().filter_map(|(node, primitive)| match &primitive.geometry {
        MeshSource::Baked(array) if array.elements() != Elements::Triangles => {
            Some(array.bounds()?.transformed(&pose.placement(node, primitive, Mat4::IDENTITY)))
        }
        _ => None,
    });
    bounds.reduce(Bounds::union)
}
