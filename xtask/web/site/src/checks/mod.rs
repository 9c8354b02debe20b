//! What the site must do in a real browser. One failure does not hide the next.

mod pictures;
mod window;

use std::path::Path;
use std::time::Instant;

use anyhow::{Result, bail, ensure};
use serde_json::json;

use crate::browser::Browser;
use crate::server::Server;

/// Each backend, and the kind of context that its canvas has.
const BACKENDS: [(&str, &str); 2] = [("gl", "webgl2"), ("wgpu", "webgpu")];
const SIZE_PX: [usize; 2] = [640, 360];

struct Checks<'a> {
    filter: &'a str,
    passed: usize,
    failed: Vec<String>,
}

impl Checks<'_> {
    fn check(&mut self, name: &str, check: impl FnOnce() -> Result<()>) {
        if name.contains(self.filter) {
            let (start, outcome) = (Instant::now(), check());
            println!(
                "{name} ... {} in {:.1} s",
                if outcome.is_ok() { "ok" } else { "FAILED" },
                start.elapsed().as_secs_f32()
            );
            match outcome {
                Ok(()) => self.passed += 1,
                Err(error) => self.failed.push(format!("{name}: {error:#}")),
            }
        }
    }
}

/// `daybook` is the native command, whose pictures are the right ones.
pub(crate) fn run(site: &Path, daybook: &Path, filter: &str) -> Result<()> {
    let (server, mut checks) =
        (Server::start(site, 0)?, Checks { filter, passed: 0, failed: Vec::new() });
    let browser = Browser::start(&server.url, 1)?;
    let [width, height] = SIZE_PX;
    browser.devtools(
        "Emulation.setDeviceMetricsOverride",
        json!({ "width": width, "height": height, "deviceScaleFactor": 1, "mobile": false }),
    )?;
    suite(&browser, site, &mut checks)?;
    pictures::run(&browser, site, daybook, &mut checks)?;
    drop(browser);
    window::run(&Browser::start(&server.url, 2)?, &mut checks);

    let Checks { passed, failed, .. } = checks;
    ensure!(
        failed.is_empty() && passed > 0,
        "{} of {} checks failed\n\n{}",
        failed.len(),
        passed + failed.len(),
        failed.join("\n\n")
    );
    println!("All {passed} checks passed in the browser.");
    Ok(())
}

/// The tests of `tests/suite`, each of which draws on both APIs.
fn suite(browser: &Browser, site: &Path, checks: &mut Checks<'_>) -> Result<()> {
    let model = "\u{feff}mtllib http://localhost:1/far.mtl\nmtllib ż.mtl\nusemtl red\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n";
    let files = [
        ("bytes", &Vec::from_iter(0..=255)[..]),
        ("model.obj", model.as_bytes()),
        ("ż.mtl", b"newmtl red\nKd 1 0 0\n"),
    ];
    files
        .into_iter()
        .try_for_each(|(name, bytes)| std::fs::write(site.join("suite").join(name), bytes))?;

    browser.open("suite/")?;
    let names: Vec<String> =
        serde_json::from_value(browser.run("return Object.keys((await suite).exports).sort()")?)?;
    let tests = Vec::from_iter(names.iter().filter_map(|name| name.strip_prefix("test:")));
    ensure!(!tests.is_empty(), "the suite exports no test");
    for test in tests {
        checks.check(test, || run_test(browser, test));
    }
    Ok(())
}

fn run_test(browser: &Browser, name: &str) -> Result<()> {
    // After a panic the program's memory is not to be trusted, and Chromium hangs if one page opens
    // many devices.
    browser.open("suite/")?;
    // The browser tells of a mistake on WebGPU only once the test has returned.
    let outcome = browser.run(&format!(
        "const {{ exports, program }} = await suite;
        await program.prepare();
        exports['test:{name}']();
        await program.conclude()"
    ));
    let console = browser.console()?;
    if outcome.is_err() || ["INVALID_", "WGSL"].iter().any(|word| console.contains(word)) {
        let reason = browser.alert()?.or(outcome.err().map(|error| error.to_string()));
        bail!("{}\n{console}", reason.unwrap_or_default());
    }
    Ok(())
}
