//! The second half of `cargo xtask web`, which has built the programs:
//! `site write OUT CHECKOUT WASM...`, `site serve OUT` and `site test OUT DAYBOOK [FILTER]`.

#![forbid(unsafe_code)]

mod browser;
mod checks;
mod pages;
mod server;

use std::path::Path;

use anyhow::{Result, bail};

fn main() -> Result<()> {
    let args = Vec::from_iter(std::env::args().skip(1));
    match &Vec::from_iter(args.iter().map(String::as_str))[..] {
        ["write", out, checkout, programs @ ..] => {
            pages::write(out.as_ref(), checkout.as_ref(), programs.iter().map(Path::new))
        }
        ["serve", out] => {
            let server = server::Server::start(out.as_ref(), 8000)
                .or_else(|_| server::Server::start(out.as_ref(), 0))?;
            println!("The site is at {}. Ctrl+C ends it.", server.url);
            loop {
                std::thread::park();
            }
        }
        ["test", out, daybook, filter @ ..] => {
            checks::run(out.as_ref(), daybook.as_ref(), filter.first().unwrap_or(&""))
        }
        _ => bail!("run this through `cargo xtask web`"),
    }
}
