//! Times each contestant in a process of its own, in turns, and judges the result.
//! `cargo xtask bench` builds the contestants and then starts this.

#![forbid(unsafe_code)]

mod chart;
mod entrant;
mod mode;
mod options;
mod picture;
mod process;
mod race;
mod report;
mod svg;
mod targets;

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;
use std::process::ExitCode;

use anyhow::{Context, Result, ensure};
use clap::{Parser, ValueEnum};
use indicatif::{ProgressBar, ProgressStyle};

use crate::mode::Mode;
use crate::options::Options;
use crate::race::Race;
use crate::report::Report;

fn main() -> ExitCode {
    match run(&Options::parse()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}

fn run(options: &Options) -> Result<()> {
    if options.plan {
        // The two modes that are ever detected need the same programs.
        let programme = options.programme(options.mode.unwrap_or(Mode::Gpu))?;
        let entrants = programme.iter().flat_map(|(_, entrants)| entrants);
        let mut builds: BTreeSet<_> =
            entrants.filter_map(|entrant| entrant.renderer.build()).collect();
        for (workload, _) in programme
            .iter()
            .filter(|(workload, entrants)| workload.is_interface() && !entrants.is_empty())
        {
            builds.insert("interfaces".into());
            builds.extend((*workload == bench::Workload::Egui).then(|| "egui-glow".into()));
        }
        builds.iter().for_each(|build| println!("{build}"));
        return Ok(());
    }

    let report = measure(options)?;
    println!("{report}");
    if let Some(path) = &options.json {
        write(path, serde_json::to_string_pretty(&report)? + "\n")?;
    }
    if let Some(path) = &options.chart {
        write(path, chart::Chart(&report).to_string())?;
    }
    let failures = report.rows.iter().filter(|row| row.is_daybook() && row.note.is_some()).count();
    ensure!(failures == 0, "Daybook failed in {failures} rows; their notes say why");
    Ok(())
}

fn measure(options: &Options) -> Result<Report> {
    let mode = options.mode.unwrap_or_else(Mode::detect);
    let programme = options.programme(mode)?;
    let style = ProgressStyle::with_template("{bar:30} {pos}/{len} {elapsed} {msg}")?;
    let drawing = options.svg.as_deref().map(svg::read).transpose()?;
    let mut rows = Vec::new();
    for (place, (workload, entrants)) in (1..).zip(&programme) {
        eprintln!("[{place}/{}] {}", programme.len(), name(workload));
        let progress = ProgressBar::no_length().with_style(style.clone());
        rows.extend(
            Race { workload: *workload, drawing: drawing.as_ref(), mode, options, progress }
                .run(entrants)?,
        );
    }
    Ok(Report::new(mode, options.scale.get().into(), rows))
}

fn write(path: &Path, text: String) -> Result<()> {
    fs::write(path, text).with_context(|| format!("cannot write {}", path.display()))
}

/// The name of a value, as on the command line.
fn name(value: &impl ValueEnum) -> String {
    value.to_possible_value().expect("no value is hidden").get_name().to_owned()
}
