//! The command line, and who races on what because of it.

use std::num::{NonZeroU8, NonZeroU32};
use std::path::PathBuf;

use anyhow::{Result, ensure};
use bench::Workload;
use clap::{Parser, ValueEnum};

use crate::entrant::{Batching, Entrant, Renderer};
use crate::mode::Mode;

/// Times Daybook and its peers on the same scenes, and holds the ratios against the targets.
///
/// Fails if Daybook does, or draws a wrong picture. A missed target is shown but is no failure,
/// since a busy machine misses them too.
#[derive(Debug, Parser)]
#[command(bin_name = "cargo xtask bench")]
pub(crate) struct Options {
    /// The driver [default: `gpu` if there is one, else `software`]
    #[arg(long)]
    pub(crate) mode: Option<Mode>,
    /// Only these workloads [default: all but `load`, and in `software` mode `overlap`]
    #[arg(long, value_delimiter = ',', value_name = "WORKLOADS")]
    only: Vec<Workload>,
    /// Only these contestants; no others are built [default: all but `none-debug`]
    #[arg(long, value_delimiter = ',', value_name = "RENDERERS")]
    renderer: Vec<Renderer>,
    /// Only these of Daybook's strategies [default: all]
    #[arg(long, value_delimiter = ',', value_name = "STRATEGIES")]
    batching: Vec<Batching>,
    /// Repeat each scene in place, and show how Daybook's time and memory grow
    #[arg(long, default_value = "1")]
    pub(crate) scale: NonZeroU8,
    /// How many turns each contestant gets
    #[arg(long, default_value = "9")]
    pub(crate) rounds: NonZeroU32,
    /// Draw the paths of this file as `drawing` and `drawing-zoom`
    #[arg(long, value_name = "FILE")]
    pub(crate) svg: Option<PathBuf>,
    /// Write the results as JSON
    #[arg(long, value_name = "FILE")]
    pub(crate) json: Option<PathBuf>,
    /// Write a chart as SVG
    #[arg(long, value_name = "FILE")]
    pub(crate) chart: Option<PathBuf>,
    /// Keep each contestant's picture as a PNG
    #[arg(long, value_name = "DIR")]
    pub(crate) pictures: Option<PathBuf>,
    /// Only print what must be built besides Daybook with OpenGL
    #[arg(long, hide = true)]
    pub(crate) plan: bool,
}

impl Options {
    /// Each workload that has entrants, with Daybook's plainest way to do it first.
    pub(crate) fn programme(&self, mode: Mode) -> Result<Vec<(Workload, Vec<Entrant>)>> {
        let by_default = |workload| match workload {
            Workload::Load => false,
            // Its frames fill nine billion pixels.
            Workload::Overlap => mode != Mode::Software,
            _ => true,
        };
        let programme: Vec<_> = chosen(&self.only, by_default)
            .map(|workload| (workload, self.entrants(workload, mode)))
            .filter(|(_, entrants)| !entrants.is_empty())
            .collect();
        ensure!(!programme.is_empty(), "no chosen renderer takes part in a chosen workload");
        Ok(programme)
    }

    fn entrants(&self, workload: Workload, mode: Mode) -> Vec<Entrant> {
        let mut entrants = Vec::new();
        let renderers = chosen(&self.renderer, |renderer| renderer != Renderer::NoneDebug);
        for renderer in renderers.filter(|renderer| renderer.takes_part(workload, mode)) {
            if renderer.is_daybook() && workload.draws() {
                let strategies =
                    chosen(&self.batching, |it| it == Batching::Merged || !workload.is_interface());
                entrants.extend(strategies.map(|batching| renderer.with(batching)));
            } else {
                entrants.push(renderer.into());
            }
        }
        // A peer's time counts only if its result is Daybook's, so there must be one to compare.
        let has = |daybook: bool| {
            let mut renderers = entrants.iter().map(|entrant| entrant.renderer);
            renderers.any(|it| it.is_daybook() == daybook && it.has_result(workload, mode))
        };
        if has(false) && !has(true) {
            let drawing = Renderer::Gl.with(Batching::Merged);
            entrants.insert(0, if workload.draws() { drawing } else { Renderer::None.into() });
        }
        entrants
    }
}

/// The values in `list`, or else the default ones, each once and in their declared order.
fn chosen<T: ValueEnum + Copy + PartialEq>(
    list: &[T],
    by_default: impl Fn(T) -> bool,
) -> impl Iterator<Item = T> {
    let wanted =
        move |value: &T| if list.is_empty() { by_default(*value) } else { list.contains(value) };
    T::value_variants().iter().copied().filter(wanted)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn line_up(mode: Mode, args: &str) -> Result<String> {
        let options = Options::try_parse_from(["bench"].into_iter().chain(args.split(' ')))?;
        let entrants = options.programme(mode)?.into_iter().flat_map(|(_, entrants)| entrants);
        Ok(entrants.map(|entrant| entrant.to_string()).collect::<Vec<_>>().join(", "))
    }

    #[test]
    fn filters_choose_the_entrants() {
        for (mode, args, expected) in [
            (
                Mode::Cpu,
                "--only sprites --renderer raw-gl,gl --batching merged",
                "gl merged, raw-gl",
            ),
            (
                Mode::Cpu,
                "--only ui --renderer none",
                "none unbatched, none three-level, none merged",
            ),
            (Mode::Cpu, "--only ui --renderer raw-gl,cogl,macroquad", "cogl"),
            (Mode::Cpu, "--only bake", "none, one-thread, per-corner, genmesh"),
        ] {
            assert_eq!(line_up(mode, args).unwrap(), expected);
        }
    }

    #[test]
    fn daybook_joins_a_peer_whose_result_must_be_checked() {
        assert_eq!(
            line_up(Mode::Software, "--only ui --renderer sdl3").unwrap(),
            "gl merged, sdl3"
        );
        assert_eq!(line_up(Mode::Cpu, "--renderer genmesh").unwrap(), "none, genmesh");
    }

    #[test]
    fn a_choice_that_leaves_nothing_to_time_is_an_error() {
        for args in ["--only bake --renderer cogl", "--scale 0", "--rounds 0", "--only sprite"] {
            assert!(line_up(Mode::Cpu, args).is_err(), "{args}");
        }
    }
}
