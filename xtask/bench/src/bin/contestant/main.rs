//! Daybook's entries in the benchmark, written as a user would: `contestant RENDERER [BATCHING]`.

#![forbid(unsafe_code)]

mod draw;
#[cfg(feature = "interfaces")]
mod editor;
mod figure;
mod make;
mod staged;

use anyhow::{Context, Result, bail};
use bench::{Contestant, Job};
use daybook_journal::{Backend, Batching};

use crate::draw::Drawer;

fn main() {
    bench::serve(set_up);
}

fn set_up(job: &Job) -> Result<Box<dyn Contestant>> {
    let mut args = std::env::args().skip(1);
    let renderer = args.next().context("no renderer was named")?;
    if !job.workload.draws() {
        return Ok(Box::new(make::Maker::new(job, &renderer)?));
    }
    #[cfg(feature = "interfaces")]
    if job.workload == bench::Workload::Editor {
        return Ok(Box::new(editor::Browsing::new(
            job,
            backend(&renderer)?.context("needs a backend")?,
        )?));
    }
    let batching: Batching = args.next().context("no strategy was named")?.parse()?;
    Ok(Box::new(Drawer::new(job, backend(&renderer)?, batching)?))
}

fn backend(renderer: &str) -> Result<Option<Box<dyn Backend>>> {
    Ok(match renderer {
        #[cfg(feature = "gl")]
        "gl" => Some(Box::new(daybook_backend_gl::GlBackend::headless(Default::default())?)),
        #[cfg(feature = "wgpu")]
        "wgpu" => Some(Box::new(daybook_backend_wgpu::WgpuBackend::headless(Default::default())?)),
        "none" | "none-debug" => None,
        _ => bail!("was built without `{renderer}`"),
    })
}
