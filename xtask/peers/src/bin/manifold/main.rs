//! Manifold, from the `manifold3d` package. It makes its own primitives, which have only positions,
//! where Daybook's also carry normals and texture coordinates.

use anyhow::Result;
use bench::glam::Vec3;
use bench::{Contestant, Facts, Job, MeshSummary, Solids};
use peers::script::Script;
use serde_json::json;

struct Manifold(Script);

fn main() {
    bench::serve(set_up);
}

fn set_up(job: &Job) -> Result<Box<dyn Contestant>> {
    let mut script = Script::start("manifold", include_str!("cut.py"))?;
    script.ask(&json!(Solids::new(job)))?;
    Ok(Box::new(Manifold(script)))
}

impl Contestant for Manifold {
    fn frame(&mut self) -> Result<()> {
        self.0.ask(&json!("frame")).map(drop)
    }

    fn facts(&mut self) -> Result<Facts> {
        let (positions, indices, peak_bytes): (Vec<Vec3>, Vec<u32>, _) =
            serde_json::from_str(&self.0.ask(&json!("facts"))?)?;
        let bytes = size_of_val(&positions[..]) + size_of_val(&indices[..]);
        let mesh = MeshSummary::new(&indices, |index| (positions[index], Vec3::ZERO), bytes);
        Ok(Facts { mesh: Some(mesh), peak_bytes, ..Facts::default() })
    }
}
