//! A window that says all that happens to it, in a browser whose scale factor is 2.

use std::time::Duration;

use anyhow::{Result, ensure};
use serde_json::json;

use super::{BACKENDS, Checks};
use crate::browser::Browser;

/// How WebDriver spells the key.
const CONTROL: char = '\u{e009}';

pub(super) fn run(browser: &Browser, checks: &mut Checks<'_>) {
    for (backend, context) in BACKENDS {
        checks.check(&format!("window: input, size and a bake on {backend}"), || {
            follows_the_page(browser, backend)
        });
        checks.check(&format!("window: a lost context and an error on {backend}"), || {
            recovers(browser, backend, context)
        });
    }
    checks.check("window: without WebGPU it falls back, and a panic is shown", || {
        start(browser, "wgpu", "delete Navigator.prototype.gpu")?;
        hear(browser, "WebGL")?;
        browser.press("p", Duration::ZERO)?;
        shows_error(browser, "a test of panics")
    });
}

fn start(browser: &Browser, backend: &str, script: &str) -> Result<()> {
    browser.open(&format!("suite/?backend={backend}"))?;
    let canvas =
        "document.body.innerHTML = '<canvas id=daybook style=display:block;outline:none></canvas>'";
    browser.run(&format!("{canvas}; {script}; (await suite).program.run_window()"))?;
    sees(browser, [0, 0], [255, 0, 0])
}

fn hear(browser: &Browser, text: &str) -> Result<()> {
    let script = format!(
        "const at = said.findIndex((line) => line.includes({})); said.splice(0, at + 1); return at >= 0",
        json!(text)
    );
    browser.wait_for(text, || Ok((browser.run(&script)? == true).then_some(())))
}

fn sees(browser: &Browser, [x, y]: [usize; 2], color: [u8; 3]) -> Result<()> {
    browser.wait_for(&format!("{color:?} at {x}, {y}"), || {
        let picture = browser.screenshot()?;
        Ok((picture.pixels[y * picture.width + x] == color).then_some(()))
    })
}

fn shows_error(browser: &Browser, text: &str) -> Result<()> {
    let alert = browser.wait_for("an error", || browser.alert())?;
    ensure!(alert.contains(text) && browser.console()?.contains(text), "{alert}");
    Ok(())
}

fn follows_the_page(browser: &Browser, backend: &str) -> Result<()> {
    start(browser, backend, "")?;
    sees(browser, [399, 199], [0, 0, 255])?;
    browser.run("daybook.style.width = '300px'")?;
    hear(browser, "Resized { size_px: UVec2(600, 200) }")?;
    sees(browser, [599, 199], [0, 0, 255])?;

    let tap = [
        json!({ "type": "pointerMove", "x": 30, "y": 20 }),
        json!({ "type": "pointerDown", "button": 0 }),
        json!({ "type": "pointerUp", "button": 0 }),
    ];
    for (kind, event) in [
        ("mouse", "PointerDown { button: Left, position: Vec2(30.0, 20.0) }"),
        ("touch", "phase: Started, position: Vec2(30.0, 20.0)"),
    ] {
        browser.act(json!({ "type": "pointer", "id": kind, "parameters": { "pointerType": kind }, "actions": tap }))?;
        hear(browser, event)?;
    }
    browser.act(json!({ "type": "wheel", "id": "wheel", "actions": [{ "type": "scroll", "x": 30, "y": 20, "deltaX": 0, "deltaY": 50 }] }))?;
    hear(browser, "Wheel { delta: Vec2(-0.0, -")?;
    browser.press("A", Duration::ZERO)?;
    hear(browser, "KeyDown { key: A, character: Some('a')")?;
    hear(browser, "Text(\"A\")")?;

    // Text is copied from elsewhere on the page.
    browser.run("const field = document.body.appendChild(document.createElement('input')); field.value = 'żółw'; field.select()")?;
    browser.press(&format!("{CONTROL}c"), Duration::ZERO)?;
    browser.run("daybook.focus()")?;
    browser.press(&format!("{CONTROL}v"), Duration::ZERO)?;
    hear(browser, "pasted Some(\"żółw\")")?;

    browser.press("b", Duration::ZERO)?;
    hear(browser, "baking 0.")?;
    hear(browser, "baking 0.")?;
    sees(browser, [300, 100], [0, 255, 0])
}

fn recovers(browser: &Browser, backend: &str, context: &str) -> Result<()> {
    start(browser, backend, "")?;
    browser.run(&match backend {
        "gl" => format!("const it = daybook.getContext('{context}').getExtension('WEBGL_lose_context'); it.loseContext(); setTimeout(() => it.restoreContext(), 300)"),
        _ => format!("const {{ device }} = daybook.getContext('{context}').getConfiguration(); device.destroy(); await device.lost"),
    })?;
    browser.press(" ", Duration::ZERO)?;
    hear(browser, "Resumed")?;
    sees(browser, [0, 0], [255, 255, 0])?;
    browser.press("e", Duration::ZERO)?;
    shows_error(browser, "pop_matrix")
}
