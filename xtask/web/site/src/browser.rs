//! Headless Chromium, driven through WebDriver.

use std::io::{BufRead, BufReader, Cursor};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};
use base64::Engine;
use serde_json::{Value, json};

/// Only a failing check waits this long.
const PATIENCE: Duration = Duration::from_secs(180);

/// Both APIs on SwiftShader, so that the pictures are the same on every machine.
const FLAGS: &str = "--headless --enable-unsafe-swiftshader --enable-unsafe-webgpu --enable-features=Vulkan \
    --use-vulkan=swiftshader --use-angle=swiftshader --disable-dev-shm-usage --disable-gpu-watchdog --disable-quic \
    --no-first-run --disable-background-networking --disable-component-update --disable-sync";

pub(crate) struct Browser {
    driver: Child,
    agent: ureq::Agent,
    /// The URL of the session.
    session: String,
    site: String,
}

/// Rows of RGB.
pub(crate) struct Picture {
    pub(crate) width: usize,
    pub(crate) pixels: Vec<[u8; 3]>,
    pub(crate) png: Vec<u8>,
}

impl Picture {
    pub(crate) fn decode(png: Vec<u8>) -> Result<Self> {
        let mut reader = png::Decoder::new(Cursor::new(&png)).read_info()?;
        let mut bytes = vec![0; reader.output_buffer_size().context("the picture is too large")?];
        let frame = reader.next_frame(&mut bytes)?;
        let pixels = bytes
            .chunks(frame.color_type.samples())
            .filter_map(|pixel| pixel.first_chunk().copied())
            .collect();
        drop(reader);
        Ok(Self { width: frame.width as usize, pixels, png })
    }
}

impl Browser {
    pub(crate) fn start(site: &str, scale_factor: u32) -> Result<Self> {
        let mut driver = Command::new("chromedriver")
            .arg("--port=0")
            .stdout(Stdio::piped())
            .spawn()
            .context("cannot start chromedriver")?;
        let mut lines = BufReader::new(driver.stdout.take().context("chromedriver is silent")?)
            .lines()
            .map_while(Result::ok);
        let port = lines.find_map(|line| {
            line.split_once("successfully on port ")?.1.trim_end_matches('.').parse::<u16>().ok()
        });
        std::thread::spawn(move || lines.count());
        let agent =
            ureq::Agent::config_builder().http_status_as_error(false).proxy(None).build().into();
        let session =
            format!("http://127.0.0.1:{}/session", port.context("chromedriver did not start")?);
        let mut browser = Self { driver, agent, session, site: site.to_owned() };

        let mut flags = Vec::from_iter(FLAGS.split_whitespace().map(str::to_owned));
        flags.push(format!("--force-device-scale-factor={scale_factor}"));
        // Chromium will not start as root with its sandbox on.
        if Command::new("id").arg("-u").output().is_ok_and(|id| id.stdout.trim_ascii() == b"0") {
            flags.push("--no-sandbox".to_owned());
        }
        let wishes = json!({
            "goog:chromeOptions": { "args": flags },
            "goog:loggingPrefs": { "browser": "WARNING" },
            "timeouts": { "script": PATIENCE.as_millis() },
        });
        let reply = browser.post("", json!({ "capabilities": { "alwaysMatch": wishes } }))?;
        browser.session +=
            &format!("/{}", reply["sessionId"].as_str().context("there is no session")?);
        Ok(browser)
    }

    fn post(&self, path: &str, body: Value) -> Result<Value> {
        let mut response =
            self.agent.post(format!("{}{path}", self.session)).send(body.to_string())?;
        let mut reply: Value = serde_json::from_reader(response.body_mut().as_reader())?;
        ensure!(
            response.status().is_success(),
            "{}",
            reply["value"]["message"].as_str().unwrap_or("the driver refused")
        );
        Ok(reply["value"].take())
    }

    pub(crate) fn devtools(&self, command: &str, params: Value) -> Result<Value> {
        self.post("/goog/cdp/execute", json!({ "cmd": command, "params": params }))
    }

    pub(crate) fn open(&self, path: &str) -> Result<()> {
        self.post("/url", json!({ "url": "about:blank" }))?;
        self.console()?;
        self.post("/url", json!({ "url": format!("{}{path}", self.site) })).map(drop)
    }

    /// Runs the body of an async function.
    pub(crate) fn run(&self, script: &str) -> Result<Value> {
        self.post(
            "/execute/sync",
            json!({ "script": format!("return (async () => {{ {script} }})()"), "args": [] }),
        )
    }

    /// The warnings and errors since the last call.
    pub(crate) fn console(&self) -> Result<String> {
        let entries = self.post("/se/log", json!({ "type": "browser" }))?;
        Ok(Vec::from_iter(
            entries.as_array().into_iter().flatten().filter_map(|entry| entry["message"].as_str()),
        )
        .join("\n"))
    }

    /// Has one device, as WebDriver describes it, do its actions.
    pub(crate) fn act(&self, device: Value) -> Result<()> {
        self.post("/actions", json!({ "actions": [device] })).map(drop)
    }

    /// Holds down the keys of `chord` together.
    pub(crate) fn press(&self, chord: &str, time: Duration) -> Result<()> {
        let each = |kind| chord.chars().map(move |key| json!({ "type": kind, "value": key }));
        let actions = each("keyDown")
            .chain([json!({ "type": "pause", "duration": time.as_millis() })])
            .chain(each("keyUp").rev());
        self.act(json!({ "type": "key", "id": "keys", "actions": Vec::from_iter(actions) }))
    }

    pub(crate) fn screenshot(&self) -> Result<Picture> {
        let shot = self.devtools("Page.captureScreenshot", json!({}))?;
        Picture::decode(
            base64::prelude::BASE64_STANDARD
                .decode(shot["data"].as_str().context("there is no screenshot")?)?,
        )
    }

    pub(crate) fn alert(&self) -> Result<Option<String>> {
        Ok(self
            .run("return document.querySelector('[role=alert]')?.textContent")?
            .as_str()
            .map(str::to_owned))
    }

    /// Asks until there is an answer. An error on the page ends the wait.
    pub(crate) fn wait_for<T>(
        &self,
        what: &str,
        mut ask: impl FnMut() -> Result<Option<T>>,
    ) -> Result<T> {
        let start = Instant::now();
        while start.elapsed() < PATIENCE {
            let alert = self.alert()?;
            match (ask()?, alert) {
                (Some(answer), _) => return Ok(answer),
                (None, Some(alert)) => bail!("the page says: {alert}"),
                (None, None) => std::thread::sleep(Duration::from_millis(100)),
            }
        }
        bail!("waited in vain for {what}\n{}", self.console()?)
    }
}

impl Drop for Browser {
    fn drop(&mut self) {
        _ = self.agent.delete(&self.session).call();
        _ = self.driver.kill();
        _ = self.driver.wait();
    }
}
