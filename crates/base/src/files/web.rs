//! Files on a server.

use std::io;
use std::path::{Path, PathBuf};

use wasm_bindgen::prelude::*;

#[wasm_bindgen(module = "/src/files/web.js")]
extern "C" {
    #[wasm_bindgen(catch)]
    fn download(path: &str) -> Result<Vec<u8>, JsValue>;
    #[wasm_bindgen(catch)]
    fn measure(path: &str) -> Result<f64, JsValue>;
    #[wasm_bindgen(catch)]
    fn resolve(path: &str) -> Result<String, JsValue>;
}

pub(super) fn read(path: &Path) -> io::Result<Vec<u8>> {
    download(&path.to_string_lossy()).map_err(failure)
}

pub(super) fn size(path: &Path) -> io::Result<u64> {
    Ok(measure(&path.to_string_lossy()).map_err(failure)? as u64)
}

pub(super) fn real(path: &Path) -> io::Result<PathBuf> {
    Ok(resolve(&path.to_string_lossy()).map_err(failure)?.into())
}

/// What is thrown is the server's status, or else the browser's own complaint.
fn failure(thrown: JsValue) -> io::Error {
    match thrown.as_f64() {
        Some(404.0) => io::Error::new(io::ErrorKind::NotFound, "the server has no such file"),
        Some(status) => io::Error::other(format!("the server answered with status {status}")),
        None => {
            io::Error::other("the server cannot be reached, or does not allow this page to read it")
        }
    }
}
