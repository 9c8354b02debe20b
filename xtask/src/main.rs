//! Development commands. Each is a short script over cargo, with no dependencies, so that a
//! fresh checkout starts in seconds.

#![forbid(unsafe_code)]

mod bench;
mod cross;
mod dependencies;
mod examples;
mod features;
mod fuzz;
mod install;
mod package;
mod shell;
mod test;
mod web;

use std::process::ExitCode;

type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

const USAGE: &str = "\
Usage: cargo xtask COMMAND

Commands:
  demo [MODEL] [--backend gl|wgpu]  Show the demo; with no display, render it to a PNG
  test                              Check formatting, lints, tests, docs and dependencies
  web [--out DIR | --test [FILTER]] Serve the examples to a browser; or write, or test, that site
  bench [OPTIONS]                   Time Daybook and its peers (see `bench --help`)
  corpus DIR                        Check the files in DIR against its expected.tsv
  soak [FRAMES]                     Check that memory levels off over many frames
  fuzz [TARGET] [--seconds N]       Fuzz each target, or one, for N seconds [default: 60]
  features                          Check that each feature of each crate builds by itself
  cross                             Type-check for Windows, macOS and WebAssembly
  package                           Package the crates and use them from outside the checkout";

fn main() -> ExitCode {
    let args: Vec<_> = std::env::args_os().skip(1).collect();
    let args: Option<Vec<&str>> = args.iter().map(|arg| arg.to_str()).collect();
    match args.map_or(Err("an argument is not valid Unicode".into()), |args| run(&args)) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}

fn run(args: &[&str]) -> Result {
    match args {
        ["demo", args @ ..] => examples::demo(args),
        ["test"] => test::run(),
        ["web", args @ ..] => web::run(args),
        ["bench", args @ ..] => bench::run(args),
        ["corpus", folder] => examples::corpus(folder.as_ref()),
        ["soak", args @ ..] => examples::soak(args),
        ["fuzz", args @ ..] => fuzz::run(args),
        ["features"] => features::run(),
        ["cross"] => cross::run(),
        ["package"] => package::run(),
        [] | ["help" | "--help" | "-h"] => {
            println!("{USAGE}");
            Ok(())
        }
        _ => Err(format!("`{}` is not a command\n\n{USAGE}", args.join(" ")).into()),
    }
}

/// The value of `--name VALUE` or `--name=VALUE`, among arguments meant for another program.
fn option<'a>(args: &[&'a str], name: &str) -> Option<&'a str> {
    args.iter().enumerate().find_map(|(index, arg)| match arg.strip_prefix(name)? {
        "" => args.get(index + 1).copied(),
        rest => rest.strip_prefix('='),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_option_is_found_in_both_spellings() {
        assert_eq!(option(&["a.obj", "--backend", "wgpu"], "--backend"), Some("wgpu"));
        assert_eq!(option(&["--backends", "--backend=gl"], "--backend"), Some("gl"));
        assert_eq!(option(&["--backend"], "--backend"), None);
    }

    #[test]
    fn an_unknown_command_shows_the_usage() {
        assert!(run(&["corpus"]).unwrap_err().to_string().contains("corpus DIR"));
    }
}
