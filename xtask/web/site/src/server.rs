//! Serves a folder to this machine alone.

use std::path::{Component, Path};

use anyhow::{Result, anyhow};
use tiny_http::{Header, Request, Response};

pub(crate) struct Server {
    pub(crate) url: String,
}

impl Server {
    /// It runs until the program ends. Port 0 is any that is free.
    pub(crate) fn start(folder: &Path, port: u16) -> Result<Self> {
        let server =
            tiny_http::Server::http(("127.0.0.1", port)).map_err(|error| anyhow!(error))?;
        let (url, folder) = (format!("http://{}/", server.server_addr()), folder.to_owned());
        std::thread::spawn(move || {
            server.incoming_requests().for_each(|request| _ = answer(request, &folder));
        });
        Ok(Self { url })
    }
}

fn answer(request: Request, folder: &Path) -> std::io::Result<()> {
    let header = |name: &str, value: &str| {
        Header::from_bytes(name, value).map_err(|()| std::io::Error::other("not a header"))
    };
    let (name, query) =
        request.url().split_at(request.url().find('?').unwrap_or(request.url().len()));
    let decoded = percent_encoding::percent_decode_str(name).decode_utf8_lossy();
    let relative = Path::new(decoded.trim_start_matches('/'));
    let mut path = folder.join(relative);
    if !relative.components().all(|step| matches!(step, Component::Normal(_))) {
        return request.respond(Response::empty(404));
    }
    if path.is_dir() && !name.ends_with('/') {
        let location = header("Location", &format!("/{}/{query}", relative.display()))?;
        return request.respond(Response::empty(301).with_header(location));
    }
    path.extend(path.is_dir().then_some("index.html"));
    let media_type = match path.extension().and_then(|ending| ending.to_str()) {
        Some("html") => "text/html",
        Some("js") => "text/javascript",
        Some("wasm") => "application/wasm",
        _ => "application/octet-stream",
    };
    match std::fs::File::open(path) {
        Ok(file) => request
            .respond(Response::from_file(file).with_header(header("Content-Type", media_type)?)),
        Err(_) => request.respond(Response::empty(404)),
    }
}
