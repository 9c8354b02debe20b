//! The examples and the scenes, as they are seen on the page.

use std::collections::HashSet;
use std::path::Path;
use std::process::Command;
use std::time::Duration;

use anyhow::{Result, ensure};

use super::{BACKENDS, Checks, SIZE_PX};
use crate::browser::{Browser, Picture};
use crate::pages;

/// Two rasterisers filter textures and round edges in their own ways. This share of the pixels may
/// differ by more than so many levels.
const ALLOWANCE: (f64, u8) = (0.01, 8);
/// How WebDriver spells the key.
const RIGHT: &str = "\u{e014}";

pub(super) fn run(
    browser: &Browser,
    site: &Path,
    daybook: &Path,
    checks: &mut Checks<'_>,
) -> Result<()> {
    let folders = std::fs::read_dir(site)?
        .flatten()
        .filter(|entry| entry.path().is_dir())
        .map(|entry| entry.file_name().to_string_lossy().into_owned());
    for example in folders.filter(|name| !["suite", "player", "scenes"].contains(&&**name)) {
        for (backend, context) in BACKENDS {
            checks.check(&format!("example {example} on {backend}"), || {
                let picture = show(browser, &format!("{example}/?backend={backend}"), context)?;
                std::fs::write(site.join(format!("{example}-{backend}.png")), picture.png)?;
                if example == "game" { play(browser) } else { Ok(()) }
            });
        }
    }
    for scene in pages::scenes(site)? {
        checks.check(&format!("scene {scene}"), || {
            let (file, native) = (
                site.join(format!("scenes/{scene}.toml")),
                site.join(format!("{scene}-native.png")),
            );
            let size = format!("--size={}x{}", SIZE_PX[0], SIZE_PX[1]);
            ensure!(
                Command::new(daybook)
                    .arg("render")
                    .arg(file)
                    .arg(size)
                    .arg("-o")
                    .arg(&native)
                    .status()?
                    .success(),
                "it does not render natively"
            );
            let expected = Picture::decode(std::fs::read(native)?)?;
            BACKENDS.into_iter().try_for_each(|(backend, context)| {
                let (found, path) = (
                    show(
                        browser,
                        &format!("player/?scene={scene}&still&backend={backend}"),
                        context,
                    )?,
                    site.join(format!("{scene}-{backend}.png")),
                );
                std::fs::write(&path, &found.png)?;
                let is_off = |(a, b): &(&[u8; 3], &[u8; 3])| {
                    a.iter().zip(*b).any(|(a, b)| a.abs_diff(*b) > ALLOWANCE.1)
                };
                let share = found.pixels.iter().zip(&expected.pixels).filter(is_off).count() as f64
                    / expected.pixels.len() as f64;
                ensure!(
                    found.pixels.len() == expected.pixels.len() && share <= ALLOWANCE.0,
                    "{:.2}% of {} is off",
                    100.0 * share,
                    path.display()
                );
                Ok(())
            })
        });
    }
    checks.check("a scene that is missing says so", || {
        browser.open("player/?scene=none")?;
        let alert = browser.wait_for("an error", || browser.alert())?;
        ensure!(
            alert.contains("none.toml: the server has no such file")
                && browser.console()?.contains("none.toml: the"),
            "{alert}"
        );
        Ok(())
    });
    Ok(())
}

/// Opens a page, and waits for a picture on a canvas with this kind of context.
fn show(browser: &Browser, path: &str, context: &str) -> Result<Picture> {
    browser.open(path)?;
    // An empty page has one colour, and pixel art has only a few.
    let has_colors = |picture: &Picture| HashSet::<&[u8; 3]>::from_iter(&picture.pixels).len() > 4;
    let picture =
        browser.wait_for("a picture", || Ok(Some(browser.screenshot()?).filter(has_colors)))?;
    ensure!(browser.alert()?.is_none(), "{}", browser.console()?);
    ensure!(
        browser
            .run(&format!("return !!document.querySelector('canvas').getContext('{context}')"))?
            == true,
        "it is not on {context}"
    );
    Ok(picture)
}

fn play(browser: &Browser) -> Result<()> {
    // The middle of the cyan in the paddle's row, and how much white the word "Ready" has.
    let look = || {
        let Picture { width, pixels, .. } = browser.screenshot()?;
        let row = |y: usize| &pixels[y * SIZE_PX[1] / 600 * width..][..width];
        let paddle = Vec::from_iter((0..width).filter(|&x| row(560)[x] == [0x67, 0xe8, 0xf9]));
        anyhow::Ok((
            paddle.get(paddle.len() / 2).copied(),
            row(370).iter().filter(|&&pixel| pixel == [255; 3]).count(),
        ))
    };
    let (start, word) = look()?;
    ensure!(
        start.is_some_and(|x| x.abs_diff(SIZE_PX[0] / 2) < 3) && word > 20,
        "the game does not start as it should"
    );
    browser.wait_for("the paddle to move", || {
        browser.press(RIGHT, Duration::from_millis(400))?;
        Ok(look()?.0.filter(|&x| x > SIZE_PX[0] / 2 + 50))
    })?;
    browser.wait_for("the serve", || {
        browser.press(" ", Duration::ZERO)?;
        Ok((look()?.1 < word / 2).then_some(()))
    })
}
