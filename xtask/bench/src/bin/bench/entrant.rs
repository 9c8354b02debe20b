//! Who can be timed, on what, and which program does it.

use std::env::consts::EXE_SUFFIX;
use std::fmt;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use bench::Workload;
use clap::ValueEnum;
use serde::Serialize;

use crate::mode::Mode;
use crate::name;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, ValueEnum)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Renderer {
    /// Daybook with OpenGL
    Gl,
    /// Daybook with wgpu
    Wgpu,
    /// Daybook with no backend: recording and batching, or baking on every core
    None,
    /// `none` on `sprites`, in a debug build whose dependencies are optimised
    NoneDebug,
    /// Daybook baking on one core
    OneThread,
    /// Daybook baking through per-corner queries only
    PerCorner,
    /// Daybook loading OBJ
    Obj,
    /// Daybook loading STL
    Stl,
    /// Daybook loading PLY
    Ply,
    /// Daybook loading GLB
    Glb,
    /// The floor for `sprites`: fill records, upload, draw once
    RawGl,
    /// Cogl
    Cogl,
    /// SDL3's renderer
    Sdl3,
    /// macroquad
    Macroquad,
    /// femtovg, with OpenGL
    Femtovg,
    /// Skia's Ganesh, replaying a picture
    Skia,
    /// three-d, for `forest`
    ThreeD,
    /// egui's own painter, for `egui`
    EguiGlow,
    /// genmesh, for `bake`
    Genmesh,
    /// Manifold, for `drill` and `carve`
    Manifold,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, ValueEnum)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Batching {
    Unbatched,
    ThreeLevel,
    Merged,
}

/// One row's contestant.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub(crate) struct Entrant {
    pub(crate) renderer: Renderer,
    pub(crate) batching: Option<Batching>,
}

impl Renderer {
    pub(crate) const fn with(self, batching: Batching) -> Entrant {
        Entrant { renderer: self, batching: Some(batching) }
    }

    /// Whether it is a library that people use in Daybook's place.
    pub(crate) fn is_peer(self) -> bool {
        matches!(
            self,
            Self::Cogl
                | Self::Sdl3
                | Self::Macroquad
                | Self::Femtovg
                | Self::Skia
                | Self::ThreeD
                | Self::EguiGlow
                | Self::Genmesh
                | Self::Manifold
        )
    }

    pub(crate) fn is_daybook(self) -> bool {
        !self.is_peer() && self != Self::RawGl
    }

    pub(crate) fn takes_part(self, workload: Workload, mode: Mode) -> bool {
        use Workload::{CoglJournal, Layered, Meshes, Mixed, Rotated, Sprites, Ui};
        let is_of_quads =
            matches!(workload, Sprites | Rotated | Mixed | Ui | Layered | CoglJournal);
        let contested = is_of_quads || workload == Meshes;
        match self {
            // Its target is a time on the CPU.
            _ if workload == Workload::Editor => self == Self::Gl && mode == Mode::Cpu,
            Self::EguiGlow => workload == Workload::Egui,
            Self::Gl => workload.draws(),
            Self::None => workload != Workload::Load,
            Self::NoneDebug | Self::RawGl => workload == Workload::Sprites,
            Self::OneThread => matches!(workload, Workload::Bake | Workload::BakeMixed),
            Self::PerCorner | Self::Genmesh => workload == Workload::Bake,
            Self::Obj | Self::Stl | Self::Ply | Self::Glb => workload == Workload::Load,
            Self::Cogl => contested,
            Self::Manifold => workload.is_boolean(),
            Self::ThreeD => workload == Workload::Forest,
            // It has no depth test.
            Self::Sdl3 => is_of_quads || workload == Workload::Sheets,
            Self::Femtovg | Self::Skia => workload.is_figure(),
            // Both crash on the driver that draws nothing.
            Self::Wgpu => workload.draws() && mode != Mode::Cpu,
            Self::Macroquad => contested && mode != Mode::Cpu,
        }
    }

    /// Whether it makes a picture or a mesh that can be compared.
    pub(crate) fn has_result(self, workload: Workload, mode: Mode) -> bool {
        !workload.draws() || (mode != Mode::Cpu && !matches!(self, Self::None | Self::NoneDebug))
    }

    /// What `cargo xtask bench` must build for it, besides Daybook with OpenGL.
    pub(crate) fn build(self) -> Option<String> {
        match self {
            Self::Gl | Self::None | Self::OneThread | Self::PerCorner => None,
            Self::Obj | Self::Stl | Self::Ply | Self::Glb => Some("files".into()),
            _ => Some(name(&self)),
        }
    }
}

impl Entrant {
    /// Whether it is Daybook as users get it, for which the targets are set.
    pub(crate) fn is_daybook_default(self) -> bool {
        let variant = matches!(
            self.renderer,
            Renderer::NoneDebug | Renderer::OneThread | Renderer::PerCorner
        );
        self.renderer.is_daybook()
            && !variant
            && matches!(self.batching, None | Some(Batching::Merged))
    }

    /// The command that starts it. Cargo has put its program beside this one.
    pub(crate) fn command(self) -> Result<Command> {
        let program = match self.renderer {
            Renderer::NoneDebug => "../user-dev/contestant".into(),
            renderer if renderer.is_daybook() => "contestant".into(),
            peer => format!("peer-{}", name(&peer)),
        };
        let this = std::env::current_exe().context("cannot find the contestants")?;
        let program = this.with_file_name(program + EXE_SUFFIX);
        ensure!(program.exists(), "absent");

        let mut command = Command::new(program);
        command.arg(name(&self.renderer)).args(self.batching.as_ref().map(name));
        if self.renderer == Renderer::OneThread {
            command.env("RAYON_NUM_THREADS", "1");
        }
        Ok(command)
    }
}

impl From<Renderer> for Entrant {
    fn from(renderer: Renderer) -> Self {
        Self { renderer, batching: None }
    }
}

impl fmt::Display for Entrant {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let batching = self.batching.map(|batching| format!(" {}", name(&batching)));
        f.pad(&(name(&self.renderer) + &batching.unwrap_or_default()))
    }
}
